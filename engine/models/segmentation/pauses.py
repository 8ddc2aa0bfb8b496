"""The temporal segmenter: clusters by the ratio of pause to drawing time (Cates 2009, section 3.2.2)."""

import heapq

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, norm
from inklogic.geometry.primitives.fragments import Fragments

DEFAULT_RATIO, STRONG_RATIO = 0.45, 3.0
DEFAULT_UNTIMED_RATIO, STRONG_UNTIMED_RATIO = 0.5, 1.5


def group_by_pauses(fragments: Fragments, chosen: Ints, strong: bool) -> Ints:
    """Return each chosen fragment's group. Without timestamps, pen travel substitutes for time."""
    page = fragments.page
    strokes, stroke_of = np.unique(fragments.stroke[chosen], return_inverse=True)
    if page.pauses is None:
        gaps = norm(page.ends[strokes[1:], 0] - page.ends[strokes[:-1], 1])
        durations, ratios = page.lengths[strokes], (DEFAULT_UNTIMED_RATIO, STRONG_UNTIMED_RATIO)
    else:
        start_times, end_times = page.times[page.first[strokes]], page.times[page.last[strokes]]
        gaps, durations, ratios = (
            start_times[1:] - end_times[:-1],
            end_times - start_times,
            (DEFAULT_RATIO, STRONG_RATIO),
        )
    groups: Ints = _merge_across_gaps(gaps, durations, ratios[strong])[stroke_of]
    return groups


def _merge_across_gaps(gaps: Floats, durations: Floats, max_ratio: float) -> Ints:
    """Return each stroke's group, closing the relatively shortest gap first. Gap `g` follows stroke `g`."""
    elapsed, pauses = np.r_[0, np.cumsum(durations)].tolist(), gaps.tolist()
    before, after = list(range(-1, len(pauses))), list(range(1, len(pauses) + 2))
    is_open, median_duration = [True] * len(pauses), float(np.median(durations)) + EPSILON

    def get_ratio(gap: int) -> float:
        # Relative to the shorter group; otherwise a long one would absorb all that follows it.
        shorter = min(elapsed[after[gap] + 1] - elapsed[gap + 1], elapsed[gap + 1] - elapsed[before[gap] + 1])
        return float(pauses[gap] / (shorter + median_duration))

    queue = [(get_ratio(gap), gap) for gap in range(len(pauses))]
    heapq.heapify(queue)
    while queue and queue[0][0] < max_ratio:
        _, gap = heapq.heappop(queue)
        if is_open[gap]:
            is_open[gap], left, right = False, before[gap], after[gap]
            after[left], before[right] = right, left
            for neighbor in (left, right):
                if 0 <= neighbor < len(pauses):
                    heapq.heappush(queue, (get_ratio(neighbor), neighbor))
    return np.cumsum([0, *is_open])
