"""`LiveDiagram` on real sketches: python -m benchmarks.live [--sketches N] [--untimed] [DOMAIN...]

Speed is that of the last strokes drawn on a page of 300, tiled from `dev` sketches, and of erasing some.
Agreement is between the provisional diagram and a batch run, at intervals as a sketch is replayed with no
`finish`.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

import inklogic
from benchmarks.timer import get_cpu_seconds
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.recognition.live.live_diagram import LiveDiagram
from tests.support.held_out import HELD_OUT

INK_DIRECTORY = Path(__file__).parents[2] / "shared" / "ink"
DATASETS = {name: name for name in ("flowchart", "family_tree", "circuit", "logic")} | {
    "whiteboard": "flowchart"
}
PAGE_STROKES, ADDED_STROKES, REMOVED_STROKES = 300, 100, 30
SKETCH_COUNT = 60  # in each domain, at most; a few sketches do not measure 98%
COMPARISON_INTERVAL = 15  # strokes, counted back from the last


def load_sketches(domain, count=None):
    files = sorted((INK_DIRECTORY / DATASETS[domain] / "dev").glob("*.inkml"))
    return [
        inklogic.read_inkml(file).strokes for file in files[:: max(1, len(files) // (count or len(files)))]
    ][:count]


def build_tiled_page(domain):
    """Return sketches at one scale, side by side, one after another in time."""
    strokes, left, clock = [], 0, 0
    for sketch in load_sketches(domain, 12) * 3:
        points, scale = np.vstack(sketch), 100 / estimate_unit(sketch)
        factors = np.array([scale, scale, 1])[: points.shape[1]]
        start = np.array([left, 0, clock])[: points.shape[1]]
        strokes += [(stroke - points.min(axis=0)) * factors + start for stroke in sketch]
        left, clock = left + np.ptp(points[:, 0]) * scale + 150, clock + np.ptp(points[:, -1]) + 1000
    return strokes[: PAGE_STROKES + ADDED_STROKES // 2]


def measure_latency(domain):
    """Return CPU milliseconds per update while the page grows from 250 strokes to 350 and then loses some."""
    strokes, latencies = build_tiled_page(domain), {}
    live = LiveDiagram(HELD_OUT.get(domain, domain), strokes[:-ADDED_STROKES])
    erased = np.random.default_rng(0).integers(0, PAGE_STROKES, REMOVED_STROKES).tolist()
    for change, arguments in ((live.add, strokes[-ADDED_STROKES:]), (live.remove, erased)):
        times = []
        for argument in arguments:
            start = get_cpu_seconds()
            change(argument)
            times.append(1000 * (get_cpu_seconds() - start))
        name = change.__name__
        latencies[f"{name}: median"], latencies[f"{name}: p95"] = np.quantile(times, [0.5, 0.95])
    return latencies


def extract_assertions(diagram, domain):
    """Return sets of assertions by kind. A symbol is identified by its label and strokes, not its id."""
    signatures = {
        symbol.id: (symbol.label, frozenset(span.stroke for span in symbol.ink)) for symbol in diagram.symbols
    }
    shapes = [symbol for symbol in diagram.symbols if symbol.label in domain.symbol_labels]
    point_counts = [Counter() for _ in diagram.sketch.strokes]
    for symbol in diagram.symbols:
        for stroke, first, last in symbol.ink:
            point_counts[stroke][symbol.label] += last - first + 1
    return {
        "strokes": {
            (index, labels.most_common(1)[0][0]) for index, labels in enumerate(point_counts) if labels
        },
        "symbols": {signatures[symbol.id] for symbol in shapes},
        "links": {
            (signatures[symbol.id], signatures.get(symbol.source), signatures.get(symbol.target))
            for symbol in shapes
            if symbol.label in domain.links
        },
        "owners": {
            (span.stroke, signatures[symbol.owner])
            for symbol in diagram.symbols
            if symbol.owner
            for span in symbol.ink
        },
        "nets": {
            frozenset((signatures[symbol], port) for symbol, port in net.terminals)
            for net in diagram.nets
            if len(net.terminals) > 1
        },
    }


def measure_agreement(domain, count=None):
    """Return the F1 of each kind of assertion against the batch run, in percent."""
    loaded, shared, total = inklogic.load_domain(HELD_OUT.get(domain, domain)), Counter(), Counter()
    for strokes in load_sketches(domain, count):
        live = LiveDiagram(loaded)
        for stroke_count, stroke in enumerate(strokes, 1):
            provisional = live.add(stroke)
            if (len(strokes) - stroke_count) % COMPARISON_INTERVAL == 0:
                batch = inklogic.recognize(strokes[:stroke_count], loaded, transcribe=False)
                actual, expected = (extract_assertions(diagram, loaded) for diagram in (provisional, batch))
                for kind in expected:
                    shared[kind] += 2 * len(actual[kind] & expected[kind])
                    total[kind] += len(actual[kind]) + len(expected[kind])
    return {kind: 100 * shared[kind] / total[kind] for kind in total if total[kind]}


def generate_rows(domains=tuple(DATASETS), count=SKETCH_COUNT, is_timed=True):
    """Yield a title and a result for each domain's speed and, unless `count` is 0, for its agreement."""
    for domain in domains:
        if is_timed:
            latencies = ", ".join(f"{name} {value:.0f}" for name, value in measure_latency(domain).items())
            yield f"a live stroke, {domain}", f"{latencies} ms"
        if count:
            scores = ", ".join(f"{kind} {f1:.1f}%" for kind, f1 in measure_agreement(domain, count).items())
            yield f"live against batch, {domain}", scores


def print_report(domains=tuple(DATASETS), count=SKETCH_COUNT, is_timed=True):
    for title, result in generate_rows(domains, count, is_timed):
        print(f"{title}: {result}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="*", default=list(DATASETS))
    parser.add_argument("--sketches", type=int, default=SKETCH_COUNT, help="replayed in each domain")
    parser.add_argument("--untimed", action="store_true", help="measure only the agreement")
    options = parser.parse_args()
    print_report(options.domains, options.sketches, not options.untimed)
