"""Scores sketches alone, and three at a time among notes: python -m benchmarks.pages INK_DIRECTORY [PAGES]

The directory has DOMAIN/dev for each domain. The notes are the handwriting of its flow charts.
"""

import sys
from pathlib import Path
from statistics import mean

import numpy as np

from inklogic import Report, load_domain, recognize
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.recognition.layout.zoning import estimate_diagram_unit
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import load_recognizer
from tests.support.held_out import HELD_OUT
from tests.support.notebook import compose_page, extract_texts

UNITS, LETTERS = (40, 200, 1000), (20, 60, 200)


def generate_pages(examples, writers, count):
    random, writers = np.random.default_rng(0), list(filter(extract_texts, writers))
    for index in range(count):
        page_examples = examples[3 * index : 3 * index + 3]
        texts = extract_texts(writers[random.integers(len(writers))])
        yield compose_page(page_examples, random.permutation(UNITS), texts, LETTERS[index % 3])


def measure_note_recall(diagram, page):
    written = {span.stroke for symbol in diagram.symbols if symbol.label == "text" for span in symbol.ink}
    return mean(span.stroke in written for span in page.symbols[0].ink)


def score_pages(diagrams, pages, domain):
    report = Report.from_trials([(d, p.symbols[1:]) for d, p in zip(diagrams, pages, strict=True)], domain)
    return report.figures["located_recall"], round(100 * mean(map(measure_note_recall, diagrams, pages)), 1)


def main(directory, max_pages):
    writers = list(map(read_labeled, sorted((directory / "flowchart/dev").glob("*.inkml"))))
    print("domain: % of symbols located alone; (that, % of notes left as text) on a page; at one scale")
    for name in ("flowchart", "family_tree", "circuit", "logic"):
        domain, files = load_domain(HELD_OUT[name]), sorted((directory / name / "dev").glob("*.inkml"))
        count = min(max_pages, len(files) // 3)
        examples = list(map(read_labeled, files[:: len(files) // (3 * count)][: 3 * count]))
        alone = Report.from_trials(
            [(recognize(page.sketch, domain), page.symbols) for page in examples], domain
        )
        pages = list(generate_pages(examples, writers, count))
        zoned = [recognize(page.sketch, domain) for page in pages]
        recognizer = load_recognizer(domain)
        flat = [
            run_pipeline(page.sketch, recognizer, scale=estimate_diagram_unit(page.sketch.strokes, domain))
            for page in pages
        ]
        print(
            f"{name}:",
            alone.figures["located_recall"],
            *(score_pages(d, pages, domain) for d in (zoned, flat)),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100)
