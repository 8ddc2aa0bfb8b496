"""Semi-Markov segmentation of a page's fragment sequence into symbols, by forward-backward."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
lazy from scipy.special import log_softmax

from inklogic.core.arrays import Floats, Ints, concatenate_ranges, flatten_sets, sum_by
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.models.network import Network, compute_softmax
from inklogic.models.temporal.hmm import MIN_PROBABILITY, Hmms, build_padded_indices
from inklogic.models.temporal.observations import compute_observations
from inklogic.models.temporal.tagger import compute_tagger_features, score_tagged_segments

MAX_SYMBOL_FRAGMENTS = 20
MIN_SEGMENT_PROBABILITY = 0.01
# A fragment's observations are correlated, so the unscaled likelihoods are overconfident.
LIKELIHOOD_SCALE = 0.5
HMM_WEIGHT = 0.3  # beside the tagger's weight of 1
MAX_LOG_MAGNITUDE = 1e12  # stands for the infinite score of a forbidden segment
BATCH_SIZE = 1000


class SymbolModels(NamedTuple):
    labels: tuple[str, ...]
    log_priors: Floats
    hmms: Hmms
    tagger: Network | None = None  # parameters.npz version 4 has none


def compute_segment_posteriors(scores: Floats) -> Floats:
    """Return the posterior of each segment from log `scores` shaped (first, length - 1, label)."""
    count, max_length, _ = scores.shape
    firsts, steps = np.ogrid[:count, :max_length]
    peaks = scores.max(axis=2).clip(min=-MAX_LOG_MAGNITUDE)
    label_weights = scores - peaks[..., None]
    np.exp(label_weights, out=label_weights)
    peaks[firsts + steps >= count] = -np.inf
    any_label = peaks + np.log(label_weights.sum(axis=2) + MIN_PROBABILITY)
    # The backward pass is the forward pass of the reversed sequence, so one loop runs both.
    ending = np.where(steps <= firsts, any_label[(firsts - steps).clip(0), steps], -np.inf)
    terms = np.stack([ending, any_label[::-1]], axis=1)[..., ::-1]
    totals = np.full((2, count + max_length), -np.inf)
    totals[:, max_length - 1] = 0
    for position, term in enumerate(terms):
        stop = position + max_length
        totals[:, stop] = np.logaddexp.reduce(totals[:, position:stop] + term, axis=1)
    forward, backward = totals[0, max_length - 1 :], totals[1, ::-1]
    label_weights *= np.exp(peaks + forward[firsts] + backward[firsts + steps + 1] - backward[0])[..., None]
    posteriors: Floats = label_weights
    return posteriors


class SegmentLattice:
    def __init__(
        self,
        fragments: Fragments,
        order: Ints,
        models: SymbolModels,
        bounds: Sequence[Ints],
        use_tagger: bool = False,
    ) -> None:
        """`order` lists the fragments to decode. No segment spans two groups of any grouping in `bounds`.

        `use_tagger` needs every stroke split into fragments, handwriting included, as in the tagger's
        training data.
        """
        self.fragments, self.order, self.models, self.bounds = fragments, order, models, bounds
        self.observations = compute_observations(fragments, order)
        self.tagger = models.tagger if use_tagger else None

    def _score_sequences(self, sequences: Ints) -> Floats:
        batches = []
        for start in range(0, len(sequences), BATCH_SIZE):
            used, rows = np.unique(sequences[start : start + BATCH_SIZE], return_inverse=True)
            log_likelihoods = self.models.hmms.compute_log_likelihoods(self.observations[used], rows)
            batches.append(LIKELIHOOD_SCALE * log_likelihoods + self.models.log_priors)
        scores: Floats = np.concatenate(batches)
        return scores

    @cached_property
    def _segments(self) -> tuple[Ints, Ints, Ints, Floats]:
        """The first position, length, label index and posterior of each probable segment."""
        count = len(self.order)
        sequences = np.minimum(np.arange(count)[:, None] + np.arange(MAX_SYMBOL_FRAGMENTS), count - 1)
        scores = self._score_sequences(sequences)
        if self.tagger:
            logits = self.tagger.compute_logits(compute_tagger_features(self.fragments)[self.order])
            scores = HMM_WEIGHT * scores + score_tagged_segments(log_softmax(logits, axis=1), sequences)
        for groups in self.bounds:
            spanned = groups[self.order][sequences]
            scores[np.logical_or.accumulate(spanned != spanned[:, :1], axis=1)] = -np.inf
        probabilities = compute_segment_posteriors(scores)
        first, step, label = np.nonzero(probabilities > MIN_SEGMENT_PROBABILITY / 100)
        return first, step + 1, label, probabilities[first, step, label]

    def iterate_segments(self) -> Iterator[tuple[str, frozenset[int], float]]:
        """Yield the label, fragments and posterior of each probable segment."""
        order = self.order.tolist()
        for first, length, label, probability in zip(
            *(array.tolist() for array in self._segments), strict=True
        ):
            if probability > MIN_SEGMENT_PROBABILITY:
                yield self.models.labels[label], frozenset(order[first : first + length]), probability

    def compute_fragment_probabilities(self, label: str) -> Floats:
        """Return each fragment's probability of lying in a segment with `label`."""
        first, length, labels, probabilities = self._segments
        position, segment = concatenate_ranges(first, length)
        weights = probabilities * np.array([name == label for name in self.models.labels])[labels]
        return sum_by(self.order[position], weights[segment, None], len(self.fragments))[:, 0].clip(0, 1)

    def compute_label_probabilities(self, inks: Sequence[frozenset[int]]) -> Floats:
        """Return probabilities shaped (ink, label). An ink's fragments need not be consecutive."""
        owner, indices = flatten_sets(inks)
        lengths = np.bincount(owner)
        positions = np.searchsorted(self.order, indices).clip(max=len(self.order) - 1)
        scores = self._score_sequences(positions[build_padded_indices(lengths, MAX_SYMBOL_FRAGMENTS)])
        return compute_softmax(scores[np.arange(len(inks)), lengths.clip(max=MAX_SYMBOL_FRAGMENTS) - 1])
