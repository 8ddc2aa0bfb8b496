"""Scores the GEDCOM export of real family trees against tests/labels/family_ties.json.

Usage: python -m benchmarks.families INK_DIRECTORY [DOMAIN]

Each sketch is read by the fold of DOMAIN (by default the bundled one) that was fitted without its writer.
"""

import sys
from pathlib import Path

from inklogic import load_domain
from tests.support.families import score_families

if __name__ == "__main__":
    domain = load_domain(sys.argv[2] if len(sys.argv) > 2 else "family_tree")
    for split in ("dev", "train"):
        files = sorted(Path(sys.argv[1], "family_tree", split).glob("*.inkml"))
        scores = {file.stem: score_families(file, domain) for file in files}
        correct, expected, exported = map(sum, zip(*scores.values(), strict=True))
        print(f"{split}: {correct} of {expected} families right, {exported} exported")
        print(*(f"  {name}: {score}" for name, score in scores.items() if len(set(score)) > 1), sep="\n")
