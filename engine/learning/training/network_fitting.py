"""Fits one multilayer perceptron with scikit-learn."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from inklogic.core.arrays import Floats, Ints
from inklogic.models.network import Network, standardize_features

BATCH_SIZE = 256
MIN_STEPS, MAX_STEPS = 300, 2000
MAX_PASSES = 3  # over the rows, for each learning rate
LEARNING_RATES = (2e-3, 2e-3, 1e-3, 1e-3, 5e-4, 5e-4, 2e-4, 1e-4)
INPUT_DROPOUT = 0.1
ABSENT_CLASS_LOGIT = -10
CHUNK_SIZE = 20_000


def fit_network(
    features: Floats, targets: Ints, class_count: int, hidden_sizes: tuple[int, ...], seed: int
) -> Network:
    rng = np.random.default_rng(seed)
    mean = features.mean(axis=0, dtype=float).astype(np.float32)
    std = features[:: len(features) // CHUNK_SIZE + 1].astype(np.float32).std(axis=0) + np.float32(0.05)
    present_classes, class_rows = np.unique(targets, return_index=True)  # each epoch must have every class
    min_rows, max_rows = (steps * BATCH_SIZE // len(LEARNING_RATES) for steps in (MIN_STEPS, MAX_STEPS))
    row_count = max(min_rows, min(MAX_PASSES * len(features), max_rows))  # for each learning rate
    model = MLPClassifier(
        hidden_sizes,
        alpha=0.02,
        batch_size=BATCH_SIZE,
        max_iter=1,
        warm_start=True,
        shuffle=False,
        random_state=seed,
    )
    epoch = np.empty((row_count, features.shape[1]), np.float32)
    for learning_rate in LEARNING_RATES:
        rows = np.resize(rng.permutation(len(features)), row_count)
        rows[: len(class_rows)] = class_rows
        rng.shuffle(rows)
        for start in range(0, len(rows), CHUNK_SIZE):  # in chunks, to save memory
            chunk = standardize_features(features[rows[start : start + CHUNK_SIZE]], mean, std)
            chunk *= rng.integers(256, size=chunk.shape, dtype=np.uint8) >= 256 * INPUT_DROPOUT
            epoch[start : start + CHUNK_SIZE] = chunk / (1 - INPUT_DROPOUT)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.set_params(learning_rate_init=learning_rate).fit(epoch, targets[rows])

    # scikit-learn has outputs only for the classes present, and for only the second of two.
    weights, biases = (
        np.zeros((hidden_sizes[-1], class_count), np.float32),
        np.full(class_count, ABSENT_CLASS_LOGIT, np.float32),
    )
    biases[present_classes] = 0
    if len(present_classes) > 1:
        scored = present_classes[1:] if len(present_classes) == 2 else present_classes
        weights[:, scored], biases[scored] = model.coefs_[-1], model.intercepts_[-1]
    return Network(mean, std, (*model.coefs_[:-1], weights), (*model.intercepts_[:-1], biases))
