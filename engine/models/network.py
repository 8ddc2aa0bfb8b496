"""A multilayer perceptron stored as plain arrays."""

from dataclasses import dataclass

import numpy as np

from inklogic.core.arrays import Floats

FEATURE_LIMIT = 6  # in standard deviations; bounds the output for out-of-distribution ink


@dataclass(frozen=True, eq=False)
class Network:
    mean: Floats
    std: Floats
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def compute_logits(self, features: Floats) -> Floats:
        values = standardize_features(features, self.mean, self.std)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = np.maximum(values @ weights + biases, 0)
        logits: Floats = values @ self.weights[-1] + self.biases[-1]
        return logits


def standardize_features(features: Floats, mean: Floats, std: Floats) -> Floats:
    scaled: Floats = np.clip((features.astype(np.float32) - mean) / std, -FEATURE_LIMIT, FEATURE_LIMIT)
    return scaled


def predict_probabilities(ensemble: tuple[Network, ...], features: Floats) -> Floats:
    """Return the softmax of the ensemble's mean logits, shaped (example, class)."""
    return compute_softmax(np.mean([network.compute_logits(features) for network in ensemble], 0, float))


# These two keep joint recognition from needing scipy.special, whose import takes 35 ms.
def compute_softmax(logits: Floats) -> Floats:
    """Return probabilities that sum to 1 along the last axis."""
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


def compute_sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -logits))
    return probabilities
