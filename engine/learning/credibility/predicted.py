"""Confusion matrices predicted from distances between instances (Cates 2009, section 4.2.2)."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from inklogic.core.arrays import EPSILON, Bools, Floats
from inklogic.core.methods import CONCEPTUAL, RECOGNIZERS
from inklogic.learning.credibility.distances import measure_distances
from inklogic.learning.credibility.instances import SymbolInstance

TEMPERATURE = 0.25  # of the softmax, as a fraction of the mean distance between labels
# Per 100 drawings. Distances do not predict these two counts.
ASSUMED_MISSED, ASSUMED_SPURIOUS = 20, 3


def compute_mean_distances(instances: Mapping[str, list[SymbolInstance]], labels: Sequence[str]) -> Floats:
    """Return distances shaped (recognizer, label, label); infinite where a label has no instance."""
    table = np.full((len(RECOGNIZERS), len(labels), len(labels)), np.inf)
    table[:, range(len(labels)), range(len(labels))] = 0
    for a, b in combinations_with_replacement(range(len(labels)), 2):
        row_instances, column_instances = instances[labels[a]], instances[labels[b]]
        if pair_distances := [
            measure_distances(*pair)
            for pair in (
                combinations(row_instances, 2) if a == b else product(row_instances, column_instances)
            )
        ]:
            table[:, a, b] = table[:, b, a] = [
                np.mean([pair_distance[name] for pair_distance in pair_distances]) for name in RECOGNIZERS
            ]
    return table


def estimate_confusion_rates(table: Floats, is_known: Bools) -> Floats:
    """Return P(predicted label | true label) from one representation's mean distances `table`.

    It uses the energy distance, which subtracts the two labels' own spreads. By mean distance alone, a
    variable symbol is nearer to any simple one than to its own label.
    """
    spreads = np.diagonal(table)
    energy = (table - (spreads[:, None] + spreads) / 2).clip(0)
    between = energy[np.isfinite(energy) & ~np.eye(len(table), dtype=bool)]
    scale = TEMPERATURE * between.sum() / max(len(between), 1) + EPSILON
    weights = np.exp(-energy / scale) * np.outer(is_known, is_known)
    rates: Floats = weights / (weights.sum(axis=1, keepdims=True) + EPSILON)
    return rates


def predict_confusions(
    instances: Mapping[str, list[SymbolInstance]],
    labels: Sequence[str],
    fitted: Collection[str],
    described: Collection[str],
) -> Floats:
    """Return counts in the layout of `Credibility.predicted`.

    The conceptual recognizer misses every label outside `described`, and the others every label outside
    `fitted`.
    """
    counts = np.zeros((len(RECOGNIZERS), len(labels) + 1, len(labels) + 1))
    for matrix, name, table in zip(
        counts, RECOGNIZERS, compute_mean_distances(instances, labels), strict=True
    ):
        is_known = np.array([label in (described if name == CONCEPTUAL else fitted) for label in labels])
        matrix[:-1, :-1] = (100 - ASSUMED_MISSED) * estimate_confusion_rates(table, is_known)
        matrix[:-1, -1] = np.where(is_known, ASSUMED_MISSED, 100)
        matrix[-1] = *(ASSUMED_SPURIOUS * is_known), ASSUMED_SPURIOUS * len(labels) * (len(RECOGNIZERS) - 1)
    return counts.round(2)
