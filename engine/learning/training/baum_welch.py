"""Fits one hidden Markov model by the Baum-Welch algorithm."""

from collections.abc import Sequence

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.models.temporal.hmm import MIN_PROBABILITY, Hmms, build_padded_indices

STATE_COUNT = 8
ITERATION_COUNT = 12
PSEUDO_COUNT = 0.05
ADDED_VARIANCE = 0.04  # a floor, so that a state does not rule out an unseen value of a binary feature


def fit_hmm(sequences: Sequence[Floats], seed: int) -> Hmms:
    observations, lengths = np.concatenate(sequences), np.array([len(sequence) for sequence in sequences])
    model = Hmms(
        np.full((1, STATE_COUNT), 1 / STATE_COUNT),
        np.full((1, STATE_COUNT, STATE_COUNT + 1), 1 / (STATE_COUNT + 1)),
        np.random.default_rng(seed).choice(observations, (1, STATE_COUNT)),
        np.tile(observations.var(axis=0) + ADDED_VARIANCE, (1, STATE_COUNT, 1)),
    )
    for _ in range(ITERATION_COUNT):
        model = run_em_step(model, observations, lengths, PSEUDO_COUNT, ADDED_VARIANCE)
    return model


def run_em_step(
    model: Hmms, observations: Floats, lengths: Ints, pseudo_count: float, variance: float
) -> Hmms:
    """Return `model` after one expectation-maximization step on concatenated sequences of `lengths`."""
    rows, emissions = build_padded_indices(lengths, lengths.max()), model.compute_emissions(observations)[0]
    alphas = [filtered[0].T for filtered, _ in model.run_forward(emissions, rows)]
    transitions, exits = model.transitions[0, :, :-1], model.transitions[0, :, -1]
    occupancy = np.zeros((len(observations), len(exits)))
    counts = np.full_like(model.transitions[0], pseudo_count)
    backward = np.zeros((len(lengths), len(exits)))  # scaled likelihood of the later steps, by next state
    for step in reversed(range(rows.shape[1])):
        is_ending, is_continuing = lengths == step + 1, lengths > step + 1
        betas = np.where(is_ending[:, None], exits, backward @ transitions.T)
        total = (alphas[step] * betas).sum(axis=1, keepdims=True) + MIN_PROBABILITY
        posteriors = alphas[step] * betas / total
        occupancy[rows[is_ending | is_continuing, step]] = posteriors[is_ending | is_continuing]
        counts[:, -1] += posteriors[is_ending].sum(axis=0)
        counts[:, :-1] += transitions * ((alphas[step] / total)[is_continuing].T @ backward[is_continuing])
        backward = betas * emissions[rows[:, step], 0]
        backward /= backward.sum(axis=1, keepdims=True) + MIN_PROBABILITY
    starts = occupancy[rows[:, 0]].sum(axis=0) + pseudo_count
    weights = occupancy.T / (occupancy.sum(axis=0)[:, None] + MIN_PROBABILITY)
    means = weights @ observations
    variances = weights @ observations**2 - means**2 + variance
    fitted = starts / starts.sum(), counts / counts.sum(axis=1, keepdims=True), means, variances
    return Hmms(*(array[None] for array in fitted))
