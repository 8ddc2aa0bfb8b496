"""Fits one graph network by minibatch gradient descent."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.special import expit, softmax

from inklogic.core.arrays import EPSILON, Floats, Ints
from inklogic.learning.training.gradients import RecordingOperations
from inklogic.learning.training.graph_dataset import GraphDataset
from inklogic.learning.training.optimizer import MuonOptimizer
from inklogic.learning.training.targets import NO_TARGET
from inklogic.models.evidence.graph_features import EDGE_FEATURE_COUNT
from inklogic.models.evidence.graph_network import LayerSizes, Weights, compute_logits, get_layer_shapes

LAYER_SIZES = LayerSizes(rounds=4, state=48, hidden=96, edge=24, gates=3)
MIN_BATCH_PIECES = 350
MIN_STEPS = 150
INPUT_DROPOUT = 0.08
CLASS_BALANCE = 0.3  # at 1, every label would have the same total weight
EDGE_LOSS_WEIGHT = 0.25
SCALING_SAMPLE_SIZE = 10_000


def fit_graph_network(
    dataset: GraphDataset,
    held_out_fold: int | None,
    initial: Weights,
    epochs: float,
    seed: int,
    rate_factor: float = 1,
) -> Weights:
    """Return `initial` fitted on all folds but `held_out_fold`. `rate_factor` scales the learning rates.

    Both sets of weights apply to unscaled features.
    """
    rng, graphs = np.random.default_rng(seed), np.flatnonzero(dataset.folds != held_out_fold)
    weights, class_count = {name: matrix.copy() for name, matrix in initial.items()}, initial["part"].shape[1]
    rows = np.flatnonzero(np.repeat(dataset.folds != held_out_fold, dataset.sizes))
    scalings = _compute_input_scalings(dataset)
    for name, (mean, std) in scalings.items():
        weights[name][-1] += mean @ weights[name][:-1]
        weights[name][:-1] *= std[:, None]
    class_sizes = np.bincount(dataset.classes[rows].clip(0), dataset.weights[rows], class_count) + 30
    class_weights = (class_sizes**-CLASS_BALANCE).astype(np.float32)

    def standardize(values: Floats, scaling: Floats) -> None:
        values -= scaling[0]
        values /= scaling[1]

    batches = _generate_batches(graphs, dataset.sizes, rng)
    steps = [*islice(batches, MIN_STEPS)]
    remaining = epochs * len(rows) - sum(dataset.sizes[step].sum() for step in steps)
    while remaining > 0:
        steps.append(next(batches))
        remaining -= dataset.sizes[steps[-1]].sum()
    optimizer = MuonOptimizer(weights, len(steps), rate_factor)
    for graph_indices in steps:
        batch, batch_rows = dataset.build_batch(graph_indices)
        standardize(batch.pieces, scalings["start/in"])
        standardize(batch.edges, scalings["start/edge"])
        is_kept = rng.random(batch.pieces.shape, np.float32) > INPUT_DROPOUT
        batch.pieces[:] *= is_kept / np.float32(1 - INPUT_DROPOUT)
        operations, expected, edge_targets = (
            RecordingOperations(weights, batch),
            dataset.classes[batch_rows],
            dataset.edge_targets[batch_rows, :, None],
        )
        logits, loss_weights = (
            compute_logits(operations),
            dataset.weights[batch_rows] * class_weights[expected],
        )
        loss_weights = loss_weights[:, None] / (loss_weights.sum() + EPSILON)
        label_gradient = (
            softmax(logits[0], axis=1) - (expected[:, None] == np.arange(class_count))
        ) * loss_weights
        edge_gradient = (
            (expit(logits[1]) - edge_targets)
            * (edge_targets != NO_TARGET)
            * (EDGE_LOSS_WEIGHT * loss_weights[..., None])
        )
        optimizer.step(operations.backpropagate(logits, (label_gradient, edge_gradient)))
    return _fold_in_scalings(weights, scalings)


def initialize_graph_network(dataset: GraphDataset, class_count: int, seed: int) -> Weights:
    """Return random weights that suit the scale of the features in `dataset`."""
    rng = np.random.default_rng(seed)
    sizes = get_layer_shapes(dataset.pieces.shape[1], EDGE_FEATURE_COUNT, class_count, LAYER_SIZES)
    weights = {name: _initialize_layer(*size, rng) for name, size in sizes.items()}
    return _fold_in_scalings(weights, _compute_input_scalings(dataset))


def _compute_input_scalings(dataset: GraphDataset) -> dict[str, Floats]:
    """Return the mean and deviation of the features, by the name of the layer that takes them."""
    step = len(dataset.pieces) // SCALING_SAMPLE_SIZE + 1
    return {
        "start/in": _compute_scaling(dataset.pieces[::step]),
        "start/edge": _compute_scaling(dataset.edges[::step].reshape(-1, EDGE_FEATURE_COUNT)),
    }


def _fold_in_scalings(weights: Weights, scalings: dict[str, Floats]) -> Weights:
    for name, (mean, std) in scalings.items():
        weights[name][:-1] /= std[:, None]
        weights[name][-1] -= mean @ weights[name][:-1]
    return weights


def _initialize_layer(input_size: int, output_size: int, rng: np.random.Generator) -> Floats:
    return np.vstack(
        [rng.normal(0, 0.7 / input_size**0.5, (input_size, output_size)), np.zeros(output_size)]
    ).astype(np.float32)


def _compute_scaling(sample: Floats) -> Floats:
    return np.array([sample.mean(axis=0, dtype=float), sample.std(axis=0, dtype=float) + 0.05], np.float32)


def _generate_batches(graphs: Ints, sizes: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    indices: list[int] = []
    while True:
        for graph in rng.permutation(graphs).tolist():
            indices.append(graph)
            if sizes[indices].sum() >= MIN_BATCH_PIECES:
                yield np.array(indices)
                indices = []
