"""Checks and times why and why not: python -m benchmarks.asking INK_DIRECTORY [QUESTIONS [FILE_STEP]]"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.timer import get_cpu_seconds
from inklogic import load_domain, recognize, why
from tests.support import questions
from tests.support.held_out import HELD_OUT


def generate_rows(directory, question_count=200, file_step=1):
    """Yield a title and a result: the CPU time of each kind of question, and the check of the reasons."""
    diagrams = []
    for name in ("flowchart", "family_tree", "circuit", "logic"):
        domain = load_domain(HELD_OUT[name])
        diagrams += [
            recognize(file, domain)
            for file in sorted((directory / name / "dev").glob("*.inkml"))[::file_step]
        ]
    times, causes, sufficient_count = [], Counter(), 0
    for diagram, name, label in questions.sample_questions(diagrams, question_count):
        start = get_cpu_seconds()
        why(diagram, name)
        middle = get_cpu_seconds()
        refusal = why(diagram, name, label).why_not
        times.append((middle - start, get_cpu_seconds() - middle))
        causes[refusal.cause] += 1
        if questions.has_minimal_reasons(diagram, name, refusal):
            sufficient_count += 1
        else:
            print("not minimal and sufficient:", diagram.sketch.file, name, label, file=sys.stderr)
    yield "why not, minimal and sufficient reasons", f"{sufficient_count} of {len(times)}; {dict(causes)}"
    for title, (median, high) in zip(
        ("why", "why not"), 1000 * np.percentile(times, [50, 95], axis=0).T, strict=True
    ):
        yield title, (f"median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    for row in generate_rows(Path(sys.argv[1]), *map(int, sys.argv[2:])):
        print(*row, sep=": ")
