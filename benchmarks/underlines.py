"""Counts the underlined real words that the tutorial's domain, or `state_machine`, reads as a link.

python -m benchmarks.underlines INK_DIRECTORY [SEED]

Each word is a label of a `dev` flow chart. It is placed, with a generated underline, beside a state of a
generated automaton, so that a false link could attach.
"""

import sys
import tempfile
from pathlib import Path

from inklogic import load_domain
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.learning.training.augmentation.handwriting import extract_handwriting
from tests.support import automaton

WORD_COUNT = 48


def main(ink_directory, seed):
    words = extract_handwriting(read_all_labeled([ink_directory / "flowchart" / "dev"]), ["text"], seed)
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "a.shapes").write_text(automaton.read_tutorial_shapes(), encoding="utf-8")
        for name, domain in (("tutorial", directory), ("state_machine", "state_machine")):
            failures = automaton.find_linked_underlines(words[:WORD_COUNT], load_domain(domain), seed)
            print(f"{name}: {len(failures)} of {WORD_COUNT}", *failures)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
