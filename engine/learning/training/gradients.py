"""Reverse-mode differentiation of the graph network's operations.

The vector-Jacobian products are written out because a forward and backward pass takes 2.5 times as long with
the autograd package.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csc_array

from inklogic.core.arrays import Floats
from inklogic.models.evidence.graph_network import GraphBatch, GraphOperations, Weights, compute_rms


class RecordingOperations(GraphOperations):
    """Runs the forward pass and records a tape for `backpropagate`."""

    def __init__(self, weights: Weights, batch: GraphBatch) -> None:
        super().__init__(weights, batch)
        self._tape: list[tuple[Floats, Sequence[Floats], Callable[[Floats], Sequence[Floats]]]] = []
        self._weight_gradients: Weights = {}
        self._to_neighbors = _build_sum_matrix(batch.neighbors.ravel(), len(batch.stroke))
        self._to_strokes = _build_sum_matrix(batch.stroke, batch.stroke[-1] + 1)

    def _record(
        self, result: Floats, backward: Callable[[Floats], Sequence[Floats]], *inputs: Floats
    ) -> Floats:
        """Return `result`. `backward` maps the gradient of `result` to the gradients of `inputs`."""
        self._tape.append((result, inputs, backward))
        return result

    def backpropagate(self, results: Sequence[Floats], result_gradients: Sequence[Floats]) -> Weights:
        """Return the gradient of each weight matrix, given the gradients of `results`."""
        gradients = dict(zip(map(id, results), result_gradients, strict=True))
        while self._tape:
            result, inputs, backward = self._tape.pop()
            for values, gradient in zip(inputs, backward(gradients.pop(id(result))), strict=False):
                gradients[id(values)] = (
                    gradients[id(values)] + gradient if id(values) in gradients else gradient
                )
        return self._weight_gradients

    def apply_dense(self, name: str, values: Floats) -> Floats:
        def backward(gradient: Floats) -> list[Floats]:
            rows = gradient.reshape(-1, gradient.shape[-1])
            self._weight_gradients[name] = np.vstack(
                [values.reshape(len(rows), -1).T @ rows, np.ones(len(rows), rows.dtype) @ rows]
            )
            is_input = values is self.batch.pieces or values is self.batch.edges
            return [] if is_input else [np.dot(rows, self.weights[name][:-1].T).reshape(values.shape)]

        return self._record(super().apply_dense(name, values), backward, values)

    def apply_relu(self, values: Floats) -> Floats:
        return self._record(super().apply_relu(values), lambda gradient: [gradient * (values > 0)], values)

    def add(self, a: Floats, b: Floats) -> Floats:
        return self._record(a + b, lambda gradient: [gradient, gradient], a, b)

    def concatenate(self, *blocks: Floats) -> Floats:
        bounds = np.cumsum([block.shape[1] for block in blocks[:-1]])
        return self._record(
            super().concatenate(*blocks), lambda gradient: np.split(gradient, bounds, axis=1), *blocks
        )

    def normalize(self, values: Floats) -> Floats:
        result = super().normalize(values)

        def backward(gradient: Floats) -> list[Floats]:
            projection = np.einsum("ij,ij->i", gradient, result)[:, None] / result.shape[1]
            return [(gradient - projection * result) / compute_rms(values)]

        return self._record(result, backward, values)

    def pool_strokes(self, values: Floats) -> Floats:
        def backward(gradient: Floats) -> list[Floats]:
            return [
                (self._to_strokes @ gradient).take(self.batch.stroke, axis=0)
                * self.batch.stroke_fractions[:, None]
            ]

        return self._record(super().pool_strokes(values), backward, values)

    def add_endpoints(self, edges: Floats, pieces: Floats) -> Floats:
        def backward(gradient: Floats) -> list[Floats]:
            source_gradient = np.ones(gradient.shape[1], gradient.dtype) @ gradient
            return [
                gradient,
                np.hstack([source_gradient, self._to_neighbors @ gradient.reshape(-1, gradient.shape[2])]),
            ]

        return self._record(super().add_endpoints(edges, pieces), backward, edges, pieces)

    def compute_gates(self, logits: Floats) -> Floats:
        result = super().compute_gates(logits)
        return self._record(result, lambda gradient: [gradient * result * (2 - 4 * result)], logits)

    def aggregate(self, gates: Floats, messages: Floats) -> Floats:
        def backward(gradient: Floats) -> list[Floats]:
            by_gate = np.ascontiguousarray(gradient).reshape(len(gates), gates.shape[2], -1)
            return [messages @ by_gate.transpose(0, 2, 1), gates @ by_gate]

        return self._record(super().aggregate(gates, messages), backward, gates, messages)


def _build_sum_matrix(owner: Floats, count: int) -> csc_array:
    return csc_array((np.ones(len(owner), np.float32), owner, np.arange(len(owner) + 1)), (count, len(owner)))
