"""Fits the domain classifier on `train`, or scores `--domain auto` on `dev` with held-out parameters.

Usage: python -m benchmarks.domain_choice INK_DIRECTORY [--fit]
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

from inklogic import read_page
from inklogic.core.methods import Method
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.models.domain_classifier import CLASSIFIER_PATH
from inklogic.recognition.domain_choice import split_by_domain
from inklogic.recognition.recognizer import load_recognizer
from tests.support.held_out import HELD_OUT
lazy from inklogic.learning.training.domain_classifier import fit_domain_classifier

DATA_SETS = {name: [name] for name in ("flowchart", "family_tree", "circuit")} | {
    "logic": ["logic", "logic_nets"]
}


@cache
def load_held_out(name):
    return load_recognizer(HELD_OUT.get(name, name), Method(transcribe=False))


def fit_classifier(directory):
    examples = {
        name: list(read_all_labeled([directory / data_set / "train" for data_set in data_sets]))
        for name, data_sets in DATA_SETS.items()
    }
    np.savez_compressed(CLASSIFIER_PATH, **vars(fit_domain_classifier(examples)))


def score_choices(directory):
    for name, data_sets in DATA_SETS.items():
        files = [
            file for data_set in data_sets for file in sorted((directory / data_set / "dev").glob("*.inkml"))
        ]
        choices = {file.stem: list(split_by_domain(read_page(file), load_held_out)) for file in files}
        errors = {stem: chosen for stem, chosen in choices.items() if chosen != [name]}
        print(f"{name}: {len(files) - len(errors)} of {len(files)} right", errors or "", flush=True)


if __name__ == "__main__":
    (fit_classifier if "--fit" in sys.argv else score_choices)(Path(sys.argv[1]))
