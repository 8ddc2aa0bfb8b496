"""Times `doubts` against `recognize`. Usage: python -m benchmarks.doubts INK_DIRECTORY"""

import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from inklogic import doubts, load_domain, read_page, recognize
from tests.support.drawing import SketchBuilder

SKETCH_COUNT = 6


def draw_grid(stroke_count):
    """Return one connected flow chart: a grid of labeled boxes with arrows to the right and down."""
    page, columns = SketchBuilder(), 12
    for index in range(stroke_count):
        x, y = 330 * (index % columns), 220 * (index // columns)
        page.text("SUM", x, y, page.process(x, y))
        if index % columns:
            page.arrow((x - 247, y), (x - 83, y))
        if index >= columns:
            page.arrow((x, y - 182), (x, y - 38))
        if len(page.strokes) >= stroke_count:
            break
    return page.strokes


def measure_seconds(inks, domain):
    doubts(recognize(draw_grid(10), domain))
    seconds = []
    for ink in inks:
        start = perf_counter()
        diagram = recognize(ink, domain)
        middle = perf_counter()
        doubts(diagram)
        seconds.append((middle - start, perf_counter() - middle))
    return "recognize {:.2f} s, doubts {:.2f} s".format(*np.mean(seconds, axis=0))


if __name__ == "__main__":
    for name in ("flowchart", "family_tree", "circuit", "logic"):
        files = sorted(Path(sys.argv[1], name, "dev").glob("*.inkml"))
        sketches = map(read_page, files[:: len(files) // SKETCH_COUNT][:SKETCH_COUNT])
        print(f"{name}:", measure_seconds(sketches, load_domain(name)), flush=True)
    print("1,500 connected strokes:", measure_seconds([draw_grid(1500)], load_domain("flowchart")))
