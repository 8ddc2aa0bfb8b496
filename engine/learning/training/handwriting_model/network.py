"""The PyTorch network and its optimiser. `inklogic.models.handwriting.network` is its numpy counterpart."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inklogic.models.handwriting.alphabet import ALPHABET
from inklogic.models.handwriting.features import FEATURE_COUNT

CHANNEL_COUNT = 160
HIDDEN_SIZE = 128
CONVOLUTION_COUNT = 2
RECURRENT_LAYER_COUNT = 2


class TrainableNetwork(nn.Module):  # type: ignore[misc]
    """Residual convolutions of width 3, then bidirectional LSTM layers, then a softmax over the alphabet."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Linear(FEATURE_COUNT, CHANNEL_COUNT)
        self.convolutions = nn.ModuleList(
            nn.Linear(3 * CHANNEL_COUNT, CHANNEL_COUNT) for _ in range(CONVOLUTION_COUNT)
        )
        self.recurrent = nn.ModuleList(
            nn.LSTM(2 * HIDDEN_SIZE if index else CHANNEL_COUNT, HIDDEN_SIZE, bidirectional=True)
            for index in range(RECURRENT_LAYER_COUNT)
        )
        self.output = nn.Linear(2 * HIDDEN_SIZE, len(ALPHABET) + 1)

    def forward(self, frames: Tensor) -> Tensor:
        """Map (frame_count, batch_size, FEATURE_COUNT) to log probabilities over the alphabet."""
        hidden = functional.relu(self.embedding(frames))
        for convolution in self.convolutions:
            padded = functional.pad(functional.layer_norm(hidden, (CHANNEL_COUNT,)), (0, 0, 0, 0, 1, 1))
            hidden = hidden + functional.relu(
                convolution(torch.cat([padded[:-2], padded[1:-1], padded[2:]], dim=2))
            )
        hidden = functional.layer_norm(hidden, (CHANNEL_COUNT,))
        for index, layer in enumerate(self.recurrent):
            states = layer(self._apply_dropout(hidden))[0]
            hidden = hidden + states if index else states
        return functional.log_softmax(self.output(self._apply_dropout(hidden) * 2), dim=2)

    def _apply_dropout(self, hidden: Tensor, rate: float = 0.1) -> Tensor:
        """Drop the same channels in every frame of a sample, which costs less than a mask for each frame."""
        return hidden * functional.dropout(torch.ones_like(hidden[:1]), rate) if self.training else hidden

    def save_weights(self, path: Path) -> None:
        """Write the parameters to `path` as float16 arrays, under their PyTorch names."""
        np.savez(
            path, **{name: tensor.numpy().astype(np.float16) for name, tensor in self.state_dict().items()}
        )


class Muon:
    """Momentum with orthogonalised updates (Jordan et al. 2024), in float32: CPUs emulate bfloat16 slowly."""

    def __init__(self, matrices: Sequence[Tensor], weight_decay: float, momentum: float = 0.9) -> None:
        self._matrices = matrices
        self._buffers = [torch.zeros_like(matrix) for matrix in matrices]
        self._weight_decay = weight_decay
        self._momentum = momentum

    def update_parameters(self, learning_rate: float) -> None:
        """Apply one update, scaled so that `learning_rate` has the same meaning as in AdamW."""
        for matrix, buffer in zip(self._matrices, self._buffers, strict=True):
            buffer.mul_(self._momentum).add_(matrix.grad)
            update = _orthogonalize_matrix(matrix.grad.add(buffer, alpha=self._momentum))
            matrix.data.mul_(1 - learning_rate * self._weight_decay)
            matrix.data.add_(update, alpha=-learning_rate * 0.2 * max(matrix.shape) ** 0.5)


def _orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Approximate the nearest semi-orthogonal matrix by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize_matrix(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
