"""The Muon optimizer: momentum with orthogonalized steps for large matrices, and Adam for the rest."""

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.models.evidence.graph_network import Weights

MATRIX_RATE, ADAM_RATE = 0.018, 0.003
MOMENTUM, WEIGHT_DECAY, MAX_GRADIENT_NORM = 0.87, 0.05, 2
MAX_ADAM_WIDTH = 16
WARMUP_STEPS, DECAY_FRACTION = 30, 0.7
# A polynomial that, applied a few times, takes every singular value to about 1.
NEWTON_SCHULZ_COEFFICIENTS, NEWTON_SCHULZ_STEPS = (3.4445, -4.775, 2.0315), 4


class MuonOptimizer:
    """Updates `weights` in place, with a learning rate schedule of `step_count` steps."""

    def __init__(self, weights: Weights, step_count: int, rate_factor: float = 1) -> None:
        self.rate_factor = rate_factor
        self.weights, self.step_count, self.step_index = weights, step_count, 0
        self.momenta, self.squares = (
            {name: 0 * matrix for name, matrix in weights.items()} for _ in range(2)
        )

    def step(self, gradients: Weights) -> None:
        self.step_index += 1
        schedule = self.rate_factor * min(
            1, self.step_index / WARMUP_STEPS, (1 - (self.step_index - 1) / self.step_count) / DECAY_FRACTION
        )
        gradient_norm = sum(float(np.vdot(matrix, matrix)) for matrix in gradients.values()) ** 0.5
        for name, weights in self.weights.items():
            gradient, momentum = (
                gradients[name] / max(1, gradient_norm / MAX_GRADIENT_NORM),
                self.momenta[name],
            )
            momentum += (1 - MOMENTUM) * (gradient - momentum)
            if min(weights.shape) > MAX_ADAM_WIDTH:
                rate, direction = MATRIX_RATE, _orthogonalize(gradient + MOMENTUM * (momentum - gradient))
                direction *= max(1, weights.shape[1] / weights.shape[0]) ** 0.5
            else:
                self.squares[name] += (gradient**2 - self.squares[name]) * max(0.01, 1 / self.step_index)
                rate, direction = ADAM_RATE, momentum / (np.sqrt(self.squares[name]) + 1e-8)
            weights -= schedule * rate * (direction + WEIGHT_DECAY * weights)


def _orthogonalize(matrix: Floats) -> Floats:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    (a, b, c), matrix = NEWTON_SCHULZ_COEFFICIENTS, matrix / (float(np.linalg.norm(matrix)) + 1e-9)
    for _ in range(NEWTON_SCHULZ_STEPS):
        square = matrix @ matrix.T
        matrix = a * matrix + (b * square + c * square @ square) @ matrix
    return matrix
