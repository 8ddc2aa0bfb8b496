"""Confusion matrices from each recognizer's results on labelled ink (Cates 2009, section 4.2.1)."""

from collections.abc import Sequence

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.methods import CONCEPTUAL, RECOGNIZERS, Method
from inklogic.core.sketch import LabeledSketch
from inklogic.language.domain import Domain
from inklogic.learning.evaluation.comparison import compare_diagram
from inklogic.models.evidence.parameters import Parameters
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import Recognizer

LabelPairs = dict[str, list[tuple[str | None, str | None]]]  # (true label, predicted label), by recognizer


def collect_label_pairs(example: LabeledSketch, domain: Domain, parameters: Parameters | None) -> LabelPairs:
    """Run each recognizer on `example`; without fitted models, only the conceptual one."""
    pairs: LabelPairs = {}
    for name in RECOGNIZERS if parameters and parameters.temporal else [CONCEPTUAL]:
        method = Method(name, transcribe=False)
        recognizer = Recognizer(domain, None if name == CONCEPTUAL else parameters, method)
        diagram = run_pipeline(example.sketch, recognizer)
        comparison = compare_diagram(diagram, example.symbols, domain.bulk_labels)
        pairs[name] = [
            (outcome.truth.label, outcome.found.label if outcome.found else None)
            for outcome in comparison.outcomes
        ]
        pairs[name] += [(None, symbol.label) for symbol in comparison.spurious]
    return pairs


def count_confusions(sketches: Sequence[LabelPairs], labels: Sequence[str]) -> Floats:
    """Return counts in the layout of `Credibility.measured`.

    A recognizer's true negatives, in the last cell, are the spurious symbols of the other recognizers.
    """
    indices: dict[str | None, int] = {label: index for index, label in enumerate(labels)}
    counts = np.zeros((len(RECOGNIZERS), len(labels) + 1, len(labels) + 1))
    for sketch in sketches:
        for name, pairs in sketch.items():
            for truth, predicted in pairs:
                counts[RECOGNIZERS.index(name), indices.get(truth, -1), indices.get(predicted, -1)] += 1
    spurious = counts[:, -1, :-1].sum(axis=1)
    counts[:, -1, -1] = spurious.sum() - spurious
    return counts
