"""How many symbols change when other ink is added: python -m benchmarks.stability INK_DIRECTORY [STEP]

The additions are two unknown symbols in free space, or a block of real equations beside the page.
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from inklogic import load_domain, recognize
from inklogic.core.resampling import resample_path
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.learning.training.augmentation.doodles import generate_doodle
from tests.support.held_out import HELD_OUT

EQUATION_COUNT = 12
CASES = [(name, name) for name in ("flowchart", "family_tree", "circuit", "logic")] + [
    ("whiteboard", "flowchart")
]


def draw_doodles(strokes, unit, rng):
    """Return two doodles, each at the most central of some random positions that are clear of ink."""
    added = []
    for _ in range(2):
        points = np.vstack([*strokes, *added])
        low, high = points.min(axis=0), points.max(axis=0)
        positions = rng.uniform(low - 2 * unit, high + 2 * unit, (300, 2))
        free = positions[KDTree(points).query(positions)[0] > 1.1 * unit]
        position = free[np.abs(free - (low + high) / 2).max(axis=1).argmin()]
        added += [position + 1.4 * unit * stroke for stroke in generate_doodle(rng)]
    return added


def draw_equations(strokes, unit, rng, equations):
    points, added = np.vstack(strokes), []
    for row, index in enumerate(rng.choice(len(equations), EQUATION_COUNT)):
        corner = points[:, 0].max() + unit, points[:, 1].min() + row * 0.9 * unit
        paths = json.loads(equations[index])["strokes"]
        added += [corner + resample_path(np.array(path, float), 30) * 0.006 * unit for path in paths]
    return added


def list_symbols(strokes, domain, stroke_count):
    """Return (label, strokes) of each shape in the first `stroke_count` strokes, and the count of all."""
    symbols = [
        (symbol.label, frozenset(span.stroke for span in symbol.ink))
        for symbol in recognize(strokes, domain, transcribe=False).symbols
        if symbol.label in domain.symbol_labels
    ]
    return [symbol for symbol in symbols if min(symbol[1]) < stroke_count], len(symbols)


def count_changes(before, after):
    return sum(
        not any(
            label == other and 2 * len(ink & other_ink) > len(ink | other_ink) for other, other_ink in after
        )
        for label, ink in before
    )


def main(ink, step=1):
    with gzip.open(Path(ink, "handwriting/math.jsonl.gz"), "rt") as file:
        equations = file.readlines()
    for name, ink_name in CASES:
        domain, rng, rows = load_domain(HELD_OUT.get(name, name)), np.random.default_rng(0), []
        for path in sorted(Path(ink, ink_name, "dev").glob("*.inkml"))[:: int(step)]:
            strokes = [stroke[:, :2] for stroke in read_labeled(path).sketch.strokes]
            unit, (before, _) = estimate_unit(strokes), list_symbols(strokes, domain, len(strokes))
            additions = draw_doodles(strokes, unit, rng), draw_equations(strokes, unit, rng, equations)
            (doodled, _), (annotated, total) = (
                list_symbols(strokes + added, domain, len(strokes)) for added in additions
            )
            changes = count_changes(before, doodled), count_changes(before, annotated)
            rows.append([len(before), *changes, total - len(annotated)])
        total, worst = np.sum(rows, axis=0), np.max(rows, axis=0)
        print(
            f"{name}: of {total[0]} shapes on {len(rows)} pages, unknown symbols change {total[1]} "
            f"(at most {worst[1]} a page) and equations {total[2]} ({worst[2]}); "
            f"{total[3]} shapes are found in the equations",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
