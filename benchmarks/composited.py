"""What the data sets cannot show, on composited real ink: python -m benchmarks.composited INK_DIRECTORY"""

import sys
from dataclasses import replace
from pathlib import Path

from inklogic import Report, load_domain, recognize
from inklogic.formats.labeled_inkml import read_all_labeled
from tests.support import composites
from tests.support.held_out import HELD_OUT

DOMAINS = ("family_tree", "flowchart", "circuit", "logic")


def score_examples(examples, domain):
    return Report.from_trials(
        [(recognize(example.sketch, domain), example.symbols) for example in examples], domain
    )


def extract_writing(example):
    indices = [span.stroke for symbol in example.symbols if symbol.label == "text" for span in symbol.ink]
    return replace(example.sketch, strokes=tuple(example.sketch.strokes[index] for index in sorted(indices)))


def main(directory):
    held_out = {name: read_all_labeled([directory / name / "dev"]) for name in DOMAINS}
    domains = {name: load_domain(HELD_OUT[name]) for name in DOMAINS}
    for name in ("circuit", "logic"):
        pages = list(composites.paste_captions(held_out[name], held_out["flowchart"]))
        report = score_examples(pages, domains[name])
        recall = composites.measure_text_recall(report, pages)
        print(f"{name} with pasted labels: text recall {recall:.1f}%, located {report.figures['located']}")
    gates = score_examples(
        map(composites.convert_to_buffers_and_xnors, held_out["logic"]), domains["logic"]
    ).to_dict()["labels"]
    for label in ("buffer", "xnor"):
        print(f"{label}: {gates[label]['located_recall']}% of {gates[label]['symbols']} located")
    for name, domain in domains.items():
        pages = [extract_writing(example) for example in held_out["flowchart"]]
        stroke_count = sum(len(page.strokes) for page in pages)
        false_count = sum(
            symbol.label in domain.symbol_labels
            for page in pages
            for symbol in recognize(page, domain).symbols
        )
        print(f"{name} on writing alone: {false_count} symbols in {stroke_count} strokes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
