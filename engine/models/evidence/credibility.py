"""Per-label weights and confusion matrices of the evidence sources, fitted on held-out writers."""

from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.methods import MEASURED, RECOGNIZERS
from inklogic.models.network import compute_sigmoid

SOURCES = (*RECOGNIZERS, "parts", *(f"{name}_break" for name in RECOGNIZERS), "prior")
COST_EPSILON, PROBABILITY_EPSILON = 0.02, 1e-4


class Credibility(NamedTuple):
    labels: tuple[str, ...]
    weights: Floats  # shaped (source, label)
    # Shaped (recognizer, true label, predicted label). The last column is MISSED and the last row SPURIOUS.
    measured: Floats
    predicted: Floats
    calibration: Floats  # logistic regression over `compute_calibration_features`; the intercept is last

    def get_confusion_matrices(self, kind: str) -> Floats:
        return self.measured if kind == MEASURED else self.predicted

    def confidence(self, probability: float, evidence_cost: float, other_cost: float) -> float:
        """Return the calibrated probability that a chosen symbol is correct."""
        return float(
            compute_sigmoid(
                np.dot(
                    self.calibration,
                    [*compute_calibration_features(probability, evidence_cost, other_cost), 1],
                )
            )
        )


def compute_calibration_features(probability: float, evidence_cost: float, other_cost: float) -> list[float]:
    """Return the calibration inputs; `probability` is the scorer's for the symbol's label."""
    return [
        np.log(1 - probability + PROBABILITY_EPSILON),
        np.log(max(evidence_cost, 0) + COST_EPSILON),
        np.log1p(max(other_cost, 0)),
    ]


def _smooth_counts(confusions: Floats) -> Floats:
    counts: Floats = confusions + 0.5 / confusions.shape[-1] + 0.5 * np.eye(confusions.shape[-1])
    return counts


def compute_label_posterior(confusions: Floats) -> Floats:
    """Return P(true label | predicted label), smoothed to be positive (Cates 2009, equation 4.5)."""
    counts = _smooth_counts(confusions)
    posterior: Floats = counts / counts.sum(axis=-2, keepdims=True)
    return posterior


def compute_product_factors(confusions: Floats) -> Floats:
    """Return factors shaped like `confusions` whose product over recognizers is the naive Bayes posterior.

    Each recognizer's posterior contains the prior, so their plain product would count it once for each. A
    factor keeps only its share of the prior, and is normalized over the true label.
    """
    priors = _smooth_counts(confusions).sum(axis=-1, keepdims=True)
    weights = compute_label_posterior(confusions) / priors ** (1 - 1 / len(confusions))
    factors: Floats = weights / weights.sum(axis=-2, keepdims=True)
    return factors


def compute_distinctness(confusions: Floats) -> Floats:
    """Return each label's F1 score, from 0 to 1."""
    correct = np.diagonal(confusions, axis1=-2, axis2=-1)
    f1_scores: Floats = 2 * correct / (confusions.sum(axis=-1) + confusions.sum(axis=-2) + 1e-9)
    return f1_scores[..., :-1]
