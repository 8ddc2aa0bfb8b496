"""CPU time and memory for ten times the ink: python -m benchmarks.scaling INK_DIRECTORY"""

import gzip
import json
import re
import subprocess
import sys
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from unittest import mock

import numpy as np

import inklogic
from benchmarks.timer import get_cpu_seconds
from inklogic.core.solver.backend import SOLVER_PROCESS
from inklogic.geometry.primitives.page import estimate_unit
from tests.support.drawing import SketchBuilder

SIZES, HANDWRITING_SIZES = (1_000, 10_000), (1_300, 13_000)
TILE_STROKES, LINE_WIDTH = 100, 4_000
PAGES = (
    ("flowchart", "tiled"),
    ("flowchart", "connected"),
    ("circuit", "tiled"),
    ("logic", "tiled"),
    ("flowchart", "handwriting"),
)


def tile_sketches(directory, size):
    """Return a page that repeats a few real sketches, so that every size has the same kind of ink."""
    sketches = []
    for file in sorted(directory.glob("*.inkml"))[::3]:
        if sum(map(len, sketches)) < TILE_STROKES:
            strokes = [stroke[:, :2] for stroke in inklogic.read_inkml(file).strokes]
            low, unit = np.concatenate(strokes).min(axis=0), estimate_unit(strokes)
            sketches.append([(stroke - low) / unit for stroke in strokes])
    step, page = max(np.concatenate(sketch).max() for sketch in sketches) + 3, []
    for index, sketch in zip(count(), cycle(sketches)):
        if len(page) >= size:
            return page
        page += [stroke + step * np.array([index % 12, index // 12]) for stroke in sketch]
    raise AssertionError


def draw_connected_chart(size):
    """One generated flow chart: a grid of boxes, each joined to those before it."""
    page, columns = SketchBuilder(seed=7), max(2, round((size / 10) ** 0.5))
    for row, column in (divmod(index, columns) for index in count()):
        if len(page.strokes) >= size:
            return page.strokes
        x, y = 300 * column, 190 * row
        page.text("SUM", x, y, page.process(x, y))
        if column:
            page.arrow((x - 216, y), (x - 84, y))
        if row:
            page.arrow((x, y - 152), (x, y - 38))
    raise AssertionError


def write_notes(file, size):
    """Return a page of real handwritten words in lines and paragraphs. Every size repeats the same words."""
    words = []
    with gzip.open(file, "rt") as lines:
        for line in islice(lines, 0, None, 37):
            strokes = [np.array(stroke, dtype=float) for stroke in json.loads(line)["strokes"]]
            words.append([stroke - np.concatenate(strokes).min(axis=0) for stroke in strokes])
            if sum(map(len, words)) >= HANDWRITING_SIZES[0]:
                break
    page, left, row = [], 0, 0
    for word in cycle(words):
        if len(page) >= size:
            return page
        page += [stroke + np.array([left, 170 * (row + row // 6)]) for stroke in word]
        left += np.concatenate(word)[:, 0].max() + 70
        if left > LINE_WIDTH:
            left, row = 0, row + 1
    raise AssertionError


def build_page(ink, name, kind, size):
    if kind == "handwriting":
        return write_notes(ink / "handwriting" / "words.jsonl.gz", size)
    return tile_sketches(ink / name / "dev", size) if kind == "tiled" else draw_connected_chart(size)


def read_peak_megabytes(process_id):
    """Return a process's peak resident memory. A child's `ru_maxrss` would include that of its parent."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process_id}/status").read_text())[1]) / 1024


def measure_page(ink, name, kind, size):
    """Return the strokes, CPU seconds, peak megabytes and optimality. The peak needs a fresh process."""
    domain, strokes = inklogic.load_domain(name), build_page(ink, name, kind, size)
    inklogic.recognize(build_page(ink, name, kind, 10), domain)
    times, solver_peaks, stop_solver = [], [], SOLVER_PROCESS.stop

    def record_and_stop_solver():  # a large page renews the solver's process
        if SOLVER_PROCESS.process:
            solver_peaks.append(read_peak_megabytes(SOLVER_PROCESS.process.pid))
        stop_solver()

    with mock.patch.object(SOLVER_PROCESS, "stop", record_and_stop_solver):
        for repeat in range(3 if size < 2_000 else 1):
            moved = [stroke[:, :2] + repeat + 1 for stroke in strokes]  # so that no transcription is cached
            start = get_cpu_seconds()
            is_proven = inklogic.recognize(moved, domain).optimal
            times.append(get_cpu_seconds() - start)
        SOLVER_PROCESS.stop()
    return len(strokes), median(times), read_peak_megabytes("self") + max(solver_peaks), is_proven


def measure_growth(ink, name, kind):
    """Return the figures of the larger page, and its time as a multiple of that for a tenth of its ink."""
    (small_count, small_seconds, _, _), (stroke_count, seconds, megabytes, is_proven) = (
        json.loads(
            subprocess.check_output([sys.executable, "-m", __spec__.name, str(ink), name, kind, str(size)])
        )
        for size in (HANDWRITING_SIZES if kind == "handwriting" else SIZES)
    )
    ratio = 10 * (seconds / stroke_count) / (small_seconds / small_count)
    return {
        "strokes": stroke_count,
        "seconds": seconds,
        "ratio": ratio,
        "megabytes": megabytes,
        "proven": is_proven,
    }


def generate_rows(ink, pages=PAGES):
    """Yield a title and a result for each kind of page."""
    for name, kind in pages:
        result = "{ratio:.1f} times, {seconds:.1f} s, {megabytes:.0f} MB".format_map(
            figures := measure_growth(ink, name, kind)
        )
        title = f"ten times the ink, {name}, {kind}, to {figures['strokes']:,} strokes"
        yield title, result + ("" if figures["proven"] else ", not proven optimal")


def print_report(ink, pages=PAGES):
    for title, result in generate_rows(ink, pages):
        print(f"{title}: {result}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print(json.dumps(measure_page(Path(sys.argv[1]), *sys.argv[2:4], int(sys.argv[4]))))
    else:
        print_report(Path(sys.argv[1]))
