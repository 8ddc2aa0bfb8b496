"""A message-passing network over pieces of ink, with gated neighbor messages and stroke pooling."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from inklogic.core.arrays import Bools, Floats, Ints

Weights = dict[str, Floats]  # the last row of each is the bias


class LayerSizes(NamedTuple):
    rounds: int
    state: int
    hidden: int
    edge: int
    gates: int


class GraphBatch(NamedTuple):
    """The network's input: one or more graphs as arrays."""

    pieces: Floats  # shaped (piece, feature)
    edges: Floats  # shaped (piece, neighbor, feature)
    neighbors: Ints
    is_edge: Bools
    stroke: Ints
    stroke_fractions: Floats  # each piece's fraction of its stroke's length


class GraphOperations:
    """The operations of the forward pass. Training overrides them to record gradients."""

    def __init__(self, weights: Weights, batch: GraphBatch) -> None:
        self.weights, self.batch, count = weights, batch, len(batch.stroke)
        self._target_rows = 2 * batch.neighbors + 1  # among the halves of the pieces' rows
        starts = np.searchsorted(batch.stroke, np.arange(batch.stroke[-1] + 2))
        self.averaging = csr_array(
            (batch.stroke_fractions, np.arange(count), starts), (len(starts) - 1, count)
        )

    def apply_dense(self, name: str, values: Floats) -> Floats:
        weights = self.weights[name]
        sums: Floats = values.reshape(-1, values.shape[-1]) @ weights[:-1]
        sums += weights[-1]
        return sums.reshape(*values.shape[:-1], -1)

    def apply_relu(self, values: Floats) -> Floats:
        """Apply ReLU in place."""
        return np.maximum(values, 0, out=values)

    def add(self, a: Floats, b: Floats) -> Floats:
        """Return the sum, which may overwrite `a`."""
        return np.add(a, b, out=a)

    def concatenate(self, *blocks: Floats) -> Floats:
        return np.hstack(blocks)

    def normalize(self, values: Floats) -> Floats:
        return np.divide(values, compute_rms(values))

    def pool_strokes(self, values: Floats) -> Floats:
        means: Floats = (self.averaging @ values).take(self.batch.stroke, axis=0)
        return means

    def add_endpoints(self, edges: Floats, pieces: Floats) -> Floats:
        """Add to each edge, in place, the first half of its source's values and the second half of its
        target's.
        """
        width = edges.shape[2]
        edges += pieces[:, None, :width]
        edges += pieces.reshape(-1, width).take(self._target_rows, axis=0)
        return edges

    def compute_gates(self, logits: Floats) -> Floats:
        gates: Floats = (np.tanh(logits) + 1) * (self.batch.is_edge[..., None] * np.float32(0.25))
        return gates

    def aggregate(self, gates: Floats, messages: Floats) -> Floats:
        sums: Floats = gates.transpose(0, 2, 1) @ messages
        return sums.reshape(len(gates), -1)


def get_layer_shapes(
    piece_size: int, edge_size: int, class_count: int, sizes: LayerSizes
) -> dict[str, tuple[int, int]]:
    """Return the input and output size of each dense layer, by name."""
    rounds, state, hidden, edge, gates = sizes
    exchange = {"edge": (edge, edge), "pair": (state, 2 * edge)}
    round_layers = exchange | {
        "gate": (edge, gates),
        "in": (2 * state + gates * edge, hidden),
        "out": (hidden, state),
    }
    start = {"in": (piece_size, hidden), "out": (hidden, state), "edge": (edge_size, edge)}
    stages = {"start": start, **{str(index): round_layers for index in range(rounds)}, "end": exchange}
    named = {f"{stage}/{name}": shape for stage, layers in stages.items() for name, shape in layers.items()}
    return named | {"part": (state, class_count), "bond": (edge, 1)}


def compute_rms(values: Floats) -> Floats:
    roots: Floats = np.sqrt(np.einsum("ij,ij->i", values, values)[:, None] / values.shape[1] + 1e-6)
    return roots


def compute_logits(operations: GraphOperations) -> tuple[Floats, Floats]:
    """Return label logits shaped (piece, class), and same-symbol logits shaped (piece, neighbor, 1)."""
    dense, relu = operations.apply_dense, operations.apply_relu

    def compute_messages(name: str, edges: Floats, pieces: Floats) -> Floats:
        return relu(operations.add_endpoints(dense(f"{name}/edge", edges), dense(f"{name}/pair", pieces)))

    state = dense("start/out", relu(dense("start/in", operations.batch.pieces)))
    edges = relu(dense("start/edge", operations.batch.edges))
    for round_index in range(sum(name.endswith("/gate") for name in operations.weights)):
        pieces = operations.normalize(state)
        messages = compute_messages(str(round_index), edges, pieces)
        aggregated = operations.aggregate(
            operations.compute_gates(dense(f"{round_index}/gate", messages)), messages
        )
        hidden = relu(
            dense(
                f"{round_index}/in",
                operations.concatenate(pieces, operations.pool_strokes(pieces), aggregated),
            )
        )
        state, edges = (
            operations.add(state, dense(f"{round_index}/out", hidden)),
            operations.add(edges, messages),
        )
        del messages  # they would double the peak memory of the next round
    pieces = operations.normalize(state)
    return dense("part", pieces), dense("bond", compute_messages("end", edges, pieces))
