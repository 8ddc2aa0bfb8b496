"""Prints 40 seeded why and why-not answers over all domains, and saves their pictures, for a reader to judge.

python -m benchmarks.readability INK_DIRECTORY OUTPUT_DIRECTORY [SEED]
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from inklogic import bundled_domains, domains, explanation_svg, recognize, why
from tests.support import military
from tests.support.drawing import SketchBuilder
from tests.support.held_out import HELD_OUT

QUESTION_COUNT = 40
PAGES_PER_DOMAIN = 2


def recognize_pages(name, ink_directory, rng):
    """Return diagrams of real ink by unseen writers where there is some, and otherwise of generated ink."""
    if name == "military":
        page = SketchBuilder(seed=int(rng.integers(1000)), tremor=1.4)
        for index, label in enumerate(rng.permutation(list(military.SYMBOLS))[:6].tolist()):
            military.draw_symbol(page, label, 330 * (index % 3), 240 * (index // 3))
        inks = [page.strokes]
    elif files := sorted(
        (ink_directory / {"whiteboard": "flowchart"}.get(name, name) / "dev").glob("*.inkml")
    ):
        inks = [files[index] for index in rng.choice(len(files), PAGES_PER_DOMAIN, replace=False)]
    else:
        inks = sorted((domains.DIRECTORY / name / "examples").glob("*.inkml"))[:PAGES_PER_DOMAIN]
    return [recognize(ink, HELD_OUT.get(name, name), transcribe=False) for ink in inks]


def main(ink_directory, output_directory, seed):
    rng, names = np.random.default_rng(seed), sorted(bundled_domains())
    diagrams = {name: recognize_pages(name, ink_directory, rng) for name in names}
    asked = defaultdict(set)
    output_directory.mkdir(parents=True, exist_ok=True)
    for number in range(QUESTION_COUNT):
        name = names[number // 2 % len(names)]
        diagram = diagrams[name][rng.integers(len(diagrams[name]))]
        unasked = diagram.solution.solved_symbols.keys() - asked[diagram]
        symbols = [symbol for symbol in diagram.symbols if symbol.id in (unasked or asked[diagram])]
        label = rng.choice(sorted({symbol.label for symbol in symbols}))  # or most would be text and wires
        symbols = [symbol for symbol in symbols if symbol.label == label]
        symbol = symbols[rng.integers(len(symbols))]
        asked[diagram].add(symbol.id)
        others = sorted({*diagram.domain.symbol_labels, *diagram.domain.bulk_labels} - {symbol.label})
        answer = why(diagram, symbol, str(rng.choice(others)) if number % 2 else None)
        (output_directory / f"{number:02}.svg").write_text(explanation_svg(answer))
        print(f"--- {number}: {name}, {Path(diagram.sketch.name).name}\n{answer}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
