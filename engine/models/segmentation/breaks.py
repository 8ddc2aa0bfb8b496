"""The three segmenters' groups of one page, and the test of whether ink spans two groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inklogic.core.arrays import EPSILON, Bools, Ints, flatten_sets, max_by
from inklogic.core.methods import CONCEPTUAL, RECOGNIZERS, SPATIAL, TEMPORAL
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.models.segmentation.cuts import group_by_min_cuts
from inklogic.models.segmentation.density import group_by_density
from inklogic.models.segmentation.pauses import group_by_pauses

SEGMENTERS = {SPATIAL: group_by_density, TEMPORAL: group_by_pauses, CONCEPTUAL: group_by_min_cuts}
NEGLIGIBLE_FRACTION = 0.08  # a hook on the far side of a break does not span it
UNGROUPED = -1


def find_breaks(
    fragments: Fragments, chosen: Ints, segmenters: Sequence[str], strong: bool
) -> dict[str, Ints]:
    """Return, by segmenter, each fragment's group index; UNGROUPED for those outside `chosen`."""
    groupings = {}
    for name in segmenters if len(chosen) else ():
        groupings[name] = np.full(len(fragments), UNGROUPED)
        groupings[name][chosen] = SEGMENTERS[name](fragments, chosen, strong)
    return groupings


@dataclass(frozen=True, eq=False)
class FragmentSegmentation:
    """All three segmenters' groups of the `chosen` fragments, computed on first use."""

    fragments: Fragments
    chosen: Ints

    @cached_property
    def groups(self) -> dict[str, Ints]:
        return find_breaks(self.fragments, self.chosen, RECOGNIZERS, strong=False)


def combine_breaks(groupings: Sequence[Ints]) -> Ints:
    """Return the grouping that has the breaks of all `groupings`."""
    groups: Ints = np.unique(groupings, axis=1, return_inverse=True)[1].ravel()
    return groups


def spans_break(inks: Sequence[frozenset[int]], groups: Ints, fragments: Fragments) -> Bools:
    """Return whether each ink has more than a negligible length outside its largest group."""
    owner, indices = flatten_sets(inks)
    lengths, width = fragments.lengths[indices] + EPSILON, groups.max() + 2
    keys, part = np.unique(owner * width + groups[indices] - UNGROUPED, return_inverse=True)
    largest = max_by(keys // width, np.bincount(part, lengths), len(inks))
    spans: Bools = largest < (1 - NEGLIGIBLE_FRACTION) * np.bincount(owner, lengths, len(inks))
    return spans
