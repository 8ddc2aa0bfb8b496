"""How a shape with no training ink fares in a trained domain, when it is written or taught once.

    python -m benchmarks.untrained FLOWCHART_INK_DIRECTORY

In each chart, every other process box gets a generated bar, which makes it a subroutine.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely

from inklogic import load_domain, recognize, teach
from inklogic.formats.labeled_inkml import read_labeled
from tests.support.drawing import SketchBuilder
from tests.support.held_out import HELD_OUT

SUBROUTINE = """
shape subroutine is process:
    line bar
    meets bar.start top       required
    meets bar.end bottom      required
    vertical bar              required
"""


def write_subroutine(directory):
    (directory / "subroutine.shapes").write_text(SUBROUTINE)


def teach_subroutine(directory):
    page = SketchBuilder(seed=1)
    page.process(0, 0)
    teach(directory, [("subroutine", [*page.strokes, page.pen((-58, -35), (-58, 35))])])


def draw_bar(strokes, random):
    """Return a stroke across the outline that `strokes` make, near its left side."""
    hull = shapely.MultiPoint(np.concatenate(strokes)[:, :2]).convex_hull
    left, top, right, bottom = hull.bounds
    x = left + random.uniform(0.25, 0.4) * min(bottom - top, (right - left) / 2)
    ends = shapely.get_coordinates(hull.intersection(shapely.LineString([(x, top), (x, bottom)])))[[0, -1]]
    ends += random.normal(0, 0.025 * (bottom - top), (2, 2))
    bow = random.normal(0, 0.015 * (bottom - top)) * np.sin(np.linspace(0, np.pi, 20))
    return np.linspace(*ends, 20) + bow[:, None] * [1, 0]


def count_results(domain, files):
    counts, random = Counter(), np.random.default_rng(0)
    for file in files:
        example = read_labeled(file)
        strokes, expected = list(example.sketch.strokes), {}
        for index, symbol in enumerate(symbol for symbol in example.symbols if symbol.label == "process"):
            if index % 2 == 0:
                strokes.append(draw_bar([strokes[span.stroke] for span in symbol.ink], random))
                expected[symbol.id] = "subroutine"
        actual = {
            span.stroke: symbol.label
            for symbol in recognize(strokes, domain, transcribe=False).symbols
            for span in symbol.ink
        }
        for symbol in example.symbols:
            longest = max(symbol.ink, key=lambda span: span.last - span.first).stroke
            label = expected.get(symbol.id, symbol.label)
            counts[label if label in ("subroutine", "process") else "other", actual[longest] == label] += 1
    return counts


def main(ink_directory, step=1):
    files = sorted(Path(ink_directory).glob("*.inkml"))[:: int(step)]
    for add_shape in (write_subroutine, teach_subroutine):
        with TemporaryDirectory() as temporary:
            directory = shutil.copytree(HELD_OUT["flowchart"], Path(temporary) / "domain")
            add_shape(directory)
            counts = count_results(load_domain(directory), files)
        results = (
            f"{label} {counts[label, True]} of {counts[label, True] + counts[label, False]}"
            for label in ("subroutine", "process", "other")
        )
        print(f"{add_shape.__name__}: {', '.join(results)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
