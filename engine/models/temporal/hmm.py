"""Batched hidden Markov models with diagonal Gaussian emissions and an explicit exit transition."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints

MIN_PROBABILITY = 1e-300


class Hmms(NamedTuple):
    """The first axis of each array is the model, and the second its state."""

    starts: Floats
    transitions: Floats  # to each state and, in the last column, to the exit
    means: Floats
    variances: Floats

    @classmethod
    def concatenate(cls, models: Sequence[Hmms]) -> Hmms:
        return cls(*map(np.concatenate, zip(*models, strict=True)))

    def compute_emissions(self, observations: Floats) -> tuple[Floats, Floats]:
        """Return densities shaped (observation, model, state), divided by each model's peak, and the log
        peaks.
        """
        precision = 1 / self.variances
        log_values = -0.5 * (
            np.tensordot(observations**2, precision, (1, 2))
            - 2 * np.tensordot(observations, self.means * precision, (1, 2))
            + (self.means**2 * precision + np.log(2 * np.pi * self.variances)).sum(axis=2)
        )
        peaks = log_values.max(axis=2)
        return np.exp(log_values - peaks[..., None]), peaks

    def run_forward(self, emissions: Floats, sequences: Ints) -> Iterator[tuple[Floats, Floats]]:
        """Yield each step's filtered probabilities, shaped (model, state, sequence), and scale factors."""
        by_state = np.ascontiguousarray(emissions.transpose(1, 2, 0))  # the longest axis last is the fastest
        moves, predicted = self.transitions[..., :-1].mT.copy(), self.starts[..., None]
        for indices in sequences.T:
            alphas = predicted * by_state.take(indices, axis=2)
            scales = alphas.sum(axis=1) + MIN_PROBABILITY
            alphas /= scales[:, None]
            yield alphas, scales
            predicted = moves @ alphas

    def compute_log_likelihoods(self, observations: Floats, sequences: Ints) -> Floats:
        """Return the log-likelihood of each prefix of each row of indices: (sequence, length - 1, model)."""
        emissions, peaks = self.compute_emissions(observations)
        to_exit = self.transitions[:, None, :, -1].copy()
        steps = [
            ((to_exit @ alphas)[:, 0], scales) for alphas, scales in self.run_forward(emissions, sequences)
        ]
        log_exits, log_scales = np.log(np.array(steps) + MIN_PROBABILITY).transpose(1, 3, 0, 2)
        log_values: Floats = (log_scales + peaks[sequences]).cumsum(axis=1) + log_exits
        return log_values


def build_padded_indices(lengths: Ints, max_length: int) -> Ints:
    """Return a row of consecutive indices for each sequence, padded by repeating the last."""
    steps = np.arange(min(lengths.max(), max_length))
    rows: Ints = (np.cumsum(lengths) - lengths)[:, None] + np.minimum(steps, lengths[:, None] - 1)
    return rows
