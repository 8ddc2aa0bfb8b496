"""Many sets of fragments in flat arrays."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, concatenate_ranges, flatten_sets
from inklogic.core.pairs import PairSet
from inklogic.geometry.primitives.fragments import Fragments


class Regions:
    """Region `region_indices[n]` contains fragment `fragment_indices[n]`."""

    def __init__(self, inks: Sequence[frozenset[int]], fragments: Fragments) -> None:
        self.fragments, self.page, self.count = fragments, fragments.page, len(inks)
        self.region_indices, self.fragment_indices = flatten_sets(inks)
        self.length: Floats = (
            np.bincount(self.region_indices, fragments.lengths[self.fragment_indices]) + EPSILON
        )
        firsts = np.searchsorted(self.region_indices, np.arange(self.count))
        self.low: Floats = np.minimum.reduceat(fragments.boxes[0][self.fragment_indices], firsts)
        self.high: Floats = np.maximum.reduceat(fragments.boxes[1][self.fragment_indices], firsts)

    @cached_property
    def points(self) -> tuple[Ints, Ints]:
        """The index of each point that starts a step, and its region."""
        first, last = self.fragments.first[self.fragment_indices], self.fragments.last[self.fragment_indices]
        point, entry = concatenate_ranges(first, last - first)
        return point, self.region_indices[entry]

    @cached_property
    def members(self) -> PairSet:
        """The (region, fragment) pairs."""
        return PairSet(self.region_indices, self.fragment_indices, (self.count, len(self.fragments)))
