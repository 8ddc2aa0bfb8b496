"""Run the trained CTC network with numpy alone."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile

import numpy as np

from inklogic.core.arrays import Floats, Ints

MAX_BATCH_SIZE = 64


class CtcNetwork:
    """Residual convolutions, bidirectional LSTM layers and a softmax, from arrays with PyTorch's names."""

    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        weights = {name: np.asarray(array, dtype=np.float32) for name, array in arrays.items()}
        self._embedding = weights["embedding.weight"].T, weights["embedding.bias"]
        self._output = 2 * weights["output.weight"].T, weights["output.bias"]
        self._convolutions = [
            (weights[f"convolutions.{index}.weight"].T, weights[f"convolutions.{index}.bias"])
            for index in takewhile(lambda index: f"convolutions.{index}.bias" in weights, count())
        ]
        self._recurrent_layers = [
            _BidirectionalLstm(weights, f"recurrent.{index}")
            for index in takewhile(lambda index: f"recurrent.{index}.bias_ih_l0" in weights, count())
        ]

    def predict_proba(self, lines: Sequence[Floats]) -> list[Floats]:
        """Map each line's (frame_count, FEATURE_COUNT) to (frame_count + 1, len(ALPHABET) + 1) probabilities.

        The extra row belongs to a frame of zeros that marks the end of the line, as in training.
        """
        order = sorted(range(len(lines)), key=lambda index: -len(lines[index]))
        outputs: dict[int, Floats] = {}
        for start in range(0, len(order), MAX_BATCH_SIZE):
            indices = order[start : start + MAX_BATCH_SIZE]
            outputs.update(
                zip(indices, self._predict_batch([lines[index] for index in indices]), strict=True)
            )
        return [outputs[index] for index in range(len(lines))]

    def _predict_batch(self, lines: list[Floats]) -> list[Floats]:
        """Run `lines`, which are sorted by decreasing length, as one concatenated sequence."""
        lengths = np.array([len(frames) + 1 for frames in lines])
        ends = np.cumsum(lengths)
        end_marker = np.zeros_like(lines[0][:1])
        hidden = np.concatenate([part for frames in lines for part in (frames, end_marker)])
        hidden = np.maximum(hidden @ self._embedding[0] + self._embedding[1], 0)
        for weight, bias in self._convolutions:
            current = _normalize_rows(hidden)
            previous, following = np.roll(current, 1, axis=0), np.roll(current, -1, axis=0)
            previous[ends - lengths] = following[ends - 1] = 0
            hidden += np.maximum(np.concatenate([previous, current, following], axis=1) @ weight + bias, 0)
        hidden = _normalize_rows(hidden)
        for index, layer in enumerate(self._recurrent_layers):
            states = layer.compute_states(hidden, lengths)
            hidden = hidden + states if index else states
        logits = hidden @ self._output[0] + self._output[1]
        probabilities = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.split(probabilities / probabilities.sum(axis=1, keepdims=True), ends[:-1])


class _BidirectionalLstm:
    """One layer, whose two directions advance in the same loop."""

    def __init__(self, weights: Mapping[str, Floats], prefix: str) -> None:
        def stack_directions(name: str) -> Floats:
            return np.stack([weights[f"{prefix}.{name}_l0{suffix}"] for suffix in ("", "_reverse")])

        self._size = stack_directions("bias_ih").shape[1] // 4
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so one tanh serves the input, forget, cell and output gates.
        scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], dtype=np.float32), self._size)
        self._input_weight = stack_directions("weight_ih").transpose(0, 2, 1) * scale
        self._state_weight = stack_directions("weight_hh").transpose(0, 2, 1) * scale
        self._bias = ((stack_directions("bias_ih") + stack_directions("bias_hh")) * scale)[:, None]

    def compute_states(self, inputs: Floats, lengths: Ints) -> Floats:
        """Return both directions' states for concatenated sequences of non-increasing `lengths`."""
        size, ends = self._size, np.cumsum(lengths)
        steps, sequences = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        rows = np.stack([(ends - lengths)[sequences] + steps, ends[sequences] - 1 - steps])
        projections = inputs[rows] @ self._input_weight + self._bias
        states = np.empty((2, len(inputs), size), dtype=np.float32)
        state, cell = np.zeros((2, 2, len(lengths), size), dtype=np.float32)
        start = 0
        for active_count in np.bincount(steps).tolist():
            gates = np.tanh(
                state[:, :active_count] @ self._state_weight + projections[:, start : start + active_count]
            )
            sigmoids = gates * 0.5 + 0.5
            cell = sigmoids[..., size : 2 * size] * cell[:, :active_count]
            cell += sigmoids[..., :size] * gates[..., 2 * size : 3 * size]
            state = states[:, start : start + active_count] = sigmoids[..., 3 * size :] * np.tanh(cell)
            start += active_count
        outputs = np.empty((len(inputs), 2 * size), dtype=np.float32)
        outputs[rows[0], :size], outputs[rows[1], size:] = states
        return outputs


def _normalize_rows(hidden: Floats) -> Floats:
    centered = hidden - hidden.mean(axis=1, keepdims=True)
    normalized: Floats = centered / np.sqrt((centered * centered).mean(axis=1, keepdims=True) + 1e-5)
    return normalized
