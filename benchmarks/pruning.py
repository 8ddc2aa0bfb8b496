"""Whether pruning drops a candidate that would win: python -m benchmarks.pruning INK_DIRECTORY [STEP]

On every STEP-th `dev` sketch that is proven optimal, it asks why some nodes are not each other label, and
counts the answers with a cheaper page. It also solves the sketch again with every matched candidate.
"""

import sys
from dataclasses import replace
from pathlib import Path

from inklogic import recognize, why_not
from inklogic.recognition.interpretation.scene import build_scene
from inklogic.recognition.interpretation.solution import solve_page
from tests.support.held_out import HELD_OUT

DOMAINS = ("flowchart", "family_tree", "circuit", "logic")
SYMBOL_STEP = 3


def list_cheaper_alternatives(diagram):
    """Return the number of questions, and (symbol id, label, margin) for each answer with a cheaper page."""
    labels = diagram.domain.shape_labels.difference(diagram.domain.links)
    nodes = [symbol for symbol in diagram.symbols if symbol.label in labels][::SYMBOL_STEP]
    answers = [
        (symbol.id, label, why_not(diagram, label, symbol.ink))
        for symbol in nodes
        for label in sorted(labels - {symbol.label})
    ]
    return len(answers), [
        (name, label, answer.alternative.margin)
        for name, label, answer in answers
        if answer.cause != "never proposed" and answer.alternative and answer.alternative.margin < 0
    ]


def measure_shortlist_loss(diagram):
    """Return by how much the optimum is cheaper without the shortlist, in solver units."""
    # The diagram's own scene may have wiring costs, which are charged to shortlisted candidates alone.
    scene = build_scene(diagram.solution.scene.fragments.page, diagram.recognizer)
    matched = [index for index, candidate in enumerate(scene.candidates) if candidate.match]
    complete = replace(scene, shortlist=sorted({*scene.shortlist, *matched}))
    return solve_page(scene).answer.cost - solve_page(complete).answer.cost


def main(ink_directory, step=1):
    for name in DOMAINS:
        page_count = question_count = cheaper_count = loss_count = 0
        for file in sorted(Path(ink_directory, name, "dev").glob("*.inkml"))[:: int(step)]:
            if (diagram := recognize(file, HELD_OUT[name], transcribe=False)).optimal:
                count, cheaper = list_cheaper_alternatives(diagram)
                loss = measure_shortlist_loss(diagram)
                page_count, question_count = page_count + 1, question_count + count
                cheaper_count, loss_count = cheaper_count + len(cheaper), loss_count + (loss > 0)
                if cheaper or loss > 0:
                    print(f"  {file.name}: shortlist loss {loss}, cheaper answers {cheaper}")
        print(
            f"{name}: {cheaper_count} of {question_count} why-not answers have a cheaper page; "
            f"the shortlist costs {loss_count} of {page_count} pages their optimum",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
