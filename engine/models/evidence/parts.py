"""Per-fragment label probabilities, and the probability that two fragments are in one symbol."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched

import numpy as np
from scipy.sparse import csr_array

from inklogic.core.arrays import EPSILON, Bools, Floats, Ints, concatenate_ranges, flatten_sets
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.models.evidence.regions import Regions

NEGLIGIBLE_PROBABILITY = 0.01
MAX_DOT_LENGTH = 0.12  # in units
BATCH_SIZE = 2000  # regions


@dataclass(frozen=True, eq=False)
class PartPredictions:
    labels: tuple[str, ...]
    probabilities: Floats  # shaped (fragment, 1 + label); column 0 is "no known label"
    pairs: Ints
    edge_probabilities: Floats  # for each pair, the probability that it lies within one symbol

    @cached_property
    def adjacency(self) -> csr_array:
        """The symmetric matrix of edge probabilities."""
        source, target = np.r_[self.pairs, self.pairs[:, ::-1]].T
        return csr_array(
            (np.tile(self.edge_probabilities, 2) + EPSILON, (source, target)), (len(self.probabilities),) * 2
        )

    def pool_probabilities(self, inks: Sequence[frozenset[int]], fragments: Fragments) -> Floats:
        """Return each ink's length-weighted mean label probabilities, shaped (ink, label)."""
        owner, indices = flatten_sets(inks)
        lengths, starts = fragments.lengths[indices] + 1e-6, owner.searchsorted(np.arange(len(inks) + 1))
        shares = lengths / np.bincount(owner, lengths)[owner]
        means: Floats = csr_array((shares, indices, starts), (len(inks), len(fragments))) @ self.probabilities
        return means[:, 1:]

    def are_plausible(
        self, inks: Sequence[frozenset[int]], fragments: Fragments, labels: frozenset[str]
    ) -> list[bool]:
        """Return whether each ink can be one whole symbol: no confident edge or label contradicts it."""
        is_foreign = self.sum_probabilities(labels) < NEGLIGIBLE_PROBABILITY
        is_foreign &= fragments.lengths > MAX_DOT_LENGTH
        batches = (Regions(batch, fragments) for batch in batched(inks, BATCH_SIZE, strict=False))
        return [
            count == 0
            for regions in batches
            for count in self._count_contradictions(regions, is_foreign).tolist()
        ]

    def _count_contradictions(self, regions: Regions, is_foreign: Bools) -> Floats:
        lengths, (region, member, neighbor, probability) = regions.fragments.lengths, self.get_edges(regions)
        is_inner = regions.members.contains(region, neighbor)
        is_contradicted = np.where(
            is_inner,
            probability < NEGLIGIBLE_PROBABILITY,
            (probability > 1 - NEGLIGIBLE_PROBABILITY) & (lengths[neighbor] > MAX_DOT_LENGTH),
        )
        is_contradicted &= lengths[member] > MAX_DOT_LENGTH
        counts: Floats = np.bincount(regions.region_indices, is_foreign[regions.fragment_indices])
        return counts + np.bincount(region, is_contradicted, regions.count)

    def get_edges(self, regions: Regions) -> tuple[Ints, Ints, Ints, Floats]:
        """Return four arrays over all edges of each region: region, member, neighbor and probability."""
        graph = self.adjacency
        edge, member = concatenate_ranges(
            graph.indptr[regions.fragment_indices], np.diff(graph.indptr)[regions.fragment_indices]
        )
        return (
            regions.region_indices[member],
            regions.fragment_indices[member],
            graph.indices[edge],
            graph.data[edge],
        )

    def sum_probabilities(self, labels: frozenset[str] | set[str]) -> Floats:
        """Return each fragment's probability of having any of `labels`."""
        probabilities: Floats = self.probabilities[:, 1:] @ np.array(
            [label in labels for label in self.labels]
        )
        return probabilities
