"""CPU time of taught shapes: python -m benchmarks.taught_speed SHARED_DIRECTORY"""

import gzip
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.timer import measure_cpu_seconds
from inklogic import classify, load_domain, recognize, teach
from inklogic.formats.inkml_writer import serialize_strokes

FEW, MANY = 20, 200


def compare_with_dollarpy(shared, episodes=3):
    """Return the milliseconds per query among 20 taught letters, for us and for dollarpy."""
    sys.path[:0] = [str(shared / "tools"), str(shared / "peers")]
    import judge
    import oneshot_peer

    totals, query_count = defaultdict(float), 0
    for examples, queries in judge.episodes(shared / "ink/symbols/omniglot.jsonl.gz", episodes, 1, 0):
        with tempfile.TemporaryDirectory() as directory:
            teach(directory, [(sample["label"], sample["strokes"]) for sample in examples])
            domain = load_domain(directory)
            classifiers = {
                "dollarpy": oneshot_peer.dollarp(examples),
                "classify": lambda query, domain=domain: classify(query["strokes"], domain).to_dict(
                    brief=True
                ),
                "with every mismatch": lambda query, domain=domain: classify(
                    query["strokes"], domain
                ).to_dict(),
            }
            for name, classifier in classifiers.items():
                classifier(examples[0])
                totals[name] += measure_cpu_seconds(
                    lambda classifier=classifier, queries=queries: list(map(classifier, queries)), repeats=1
                )
        query_count += len(queries)
    return {name: 1000 * total / query_count for name, total in totals.items()}


def load_doodles(shared):
    """Return two drawings of each class."""
    classes = defaultdict(list)
    with gzip.open(shared / "ink/symbols/quickdraw.jsonl.gz", "rt") as lines:
        for sample in map(json.loads, lines):
            classes[sample["label"]].append([np.array(stroke, float)[:, :2] for stroke in sample["strokes"]])
    return {label: sorted(drawings, key=len)[3:5] for label, drawings in classes.items() if drawings[4:]}


def arrange_page(drawings):
    strokes = []
    for index, drawing in enumerate(drawings):
        points, offset = np.vstack(drawing), 250 * np.array(divmod(index, 4))
        strokes += [
            100 * (stroke - points.min(axis=0)) / np.ptp(points, axis=0).max() + offset for stroke in drawing
        ]
    return strokes


def compare_shape_counts(shared, directory):
    """Return each task's milliseconds with 20 shapes and with 200."""
    classes = list(load_doodles(shared).items())[:MANY]
    queries = [drawings[1] for _, drawings in classes[:FEW]]
    page = arrange_page(queries)
    (directory / "classify.inkml").write_bytes(serialize_strokes(queries[0]))
    (directory / "recognize.inkml").write_bytes(serialize_strokes(page))
    times = defaultdict(list)
    for count in (FEW, MANY):
        path = directory / f"{count} shapes"
        if not path.exists():
            teach(path, [(label, drawings[0]) for label, drawings in classes[:count]])
        domain = load_domain(path)
        tasks = {
            "classify()": (
                lambda domain=domain: [classify(query, domain) for query in queries],
                len(queries),
            ),
            "recognize()": (lambda domain=domain: recognize(page, domain), 1),
        }
        for verb in ("classify", "recognize"):
            command = [sys.executable, "-m", "inklogic", verb, "--domain", path, directory / f"{verb}.inkml"]
            tasks[f"inklogic {verb}"] = (
                lambda c=command: subprocess.run(c, check=True, capture_output=True),
                1,
            )
        for name, (function, items) in tasks.items():
            times[name].append(1000 * measure_cpu_seconds(function) / items)
    return dict(times)


def format_report(shared):
    """Yield the lines of the report."""
    times = compare_with_dollarpy(shared)
    for name, milliseconds in times.items():
        ratio = milliseconds / times["dollarpy"]
        yield f"{name}, 20 taught shapes: {milliseconds:.1f} ms a query, {ratio:.2f} of dollarpy's"
    with tempfile.TemporaryDirectory() as directory:
        for name, (few, many) in compare_shape_counts(shared, Path(directory)).items():
            yield f"{name}: {few:.1f} ms with {FEW} shapes, {many:.1f} with {MANY}, ratio {many / few:.2f}"


if __name__ == "__main__":
    for line in format_report(Path(sys.argv[1])):
        print(line, flush=True)
