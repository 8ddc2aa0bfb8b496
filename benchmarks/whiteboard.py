"""Scores the whiteboard domain on labelled flow charts: python -m benchmarks.whiteboard DIRECTORY"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from inklogic import load_domain, recognize
from inklogic.formats.labeled_inkml import read_labeled

EQUIVALENT_SHAPES = {
    "process": {"rectangle", "square"},
    "data": {"parallelogram"},
    "decision": {"diamond"},
    "terminator": {"ellipse", "rounded_rectangle"},
    "connection": {"circle"},
    "arrow": {"arrow"},
    "text": {"text"},
}


def measure_recall(files):
    """For each label, the share of its symbols whose every stroke gets the shape that it looks like."""
    domain, hits = load_domain("whiteboard"), defaultdict(list)
    for labelled in map(read_labeled, files):
        predicted = defaultdict(set)
        for symbol in recognize(labelled.sketch, domain).symbols:
            for span in symbol.ink:
                predicted[span.stroke].add(symbol.label)
        for symbol in (symbol for symbol in labelled.symbols if symbol.label in EQUIVALENT_SHAPES):
            hits[symbol.label].append(
                all(predicted[span.stroke] <= EQUIVALENT_SHAPES[symbol.label] for span in symbol.ink)
            )
    return {label: mean(hits[label]) for label in EQUIVALENT_SHAPES}


if __name__ == "__main__":
    for label, share in measure_recall(sorted(Path(sys.argv[1]).glob("*.inkml"))).items():
        print(f"{label:12}{100 * share:6.1f}")
