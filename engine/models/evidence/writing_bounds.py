"""Bounds handwriting logits where a described shape must be able to overrule them."""

from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Ints, norm
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.tangles import find_tangled_strokes
from inklogic.models.evidence.strokes import StrokeEvidence

MAX_LOGIT = 7
MAX_ISOLATED_LOGIT = 4  # under CERTAIN_WRITING_LOGIT, so that shapes are searched for in a lone character
MAX_OVERSIZED_LOGIT, MAX_OVERSIZED_LINE_LOGIT = 2, -5
MIN_OVERSIZED_EXTENT = 0.8  # in units
MIN_OVERSIZED_RATIO = 2.5  # to the median extent of the written strokes
MAX_BRIDGING_LOGIT = -3
MAX_END_GAP, MIN_BRIDGING_SPAN = 0.25, 0.8  # in units
MIN_STRAIGHTNESS = 0.9


def bound_writing_logits(evidence: StrokeEvidence, page: Page, has_wires: bool) -> StrokeEvidence:
    is_written = evidence.writing > 0
    word_pairs = evidence.pairs[is_written[evidence.pairs].all(axis=1) & (evidence.affinity > 0.5)]
    limits = np.where(np.isin(np.arange(len(page)), word_pairs), MAX_LOGIT, MAX_ISOLATED_LOGIT)
    if is_written.any():
        oversized_limits = np.where(_are_straight(page), MAX_OVERSIZED_LINE_LOGIT, MAX_OVERSIZED_LOGIT)
        limits = np.where(_find_oversized_strokes(page, is_written), oversized_limits, limits)
    if has_wires:
        limits = np.where(_find_bridging_strokes(page), limits.clip(max=MAX_BRIDGING_LOGIT), limits)
    return replace(evidence, writing=evidence.writing.clip(-MAX_LOGIT, limits))


def find_hatching(page: Page) -> Bools:
    """Return a mask of the long straight strokes in tangles, whose density a network may take for writing."""
    is_line = _are_straight(page) & (page.extents > MIN_OVERSIZED_EXTENT)
    return is_line & find_tangled_strokes(page, is_line)


def _are_straight(page: Page) -> Bools:
    is_straight: Bools = norm(page.ends[:, 1] - page.ends[:, 0]) > MIN_STRAIGHTNESS * page.lengths
    return is_straight


def _find_oversized_strokes(page: Page, is_written: Bools) -> Bools:
    """Return a mask of the strokes that are far larger than letters and, unlike a fraction bar, near none."""
    letter_extent = float(np.median(page.extents[is_written]))
    is_large: Bools = page.extents > max(MIN_OVERSIZED_EXTENT, MIN_OVERSIZED_RATIO * letter_extent)
    large = np.flatnonzero(is_large & is_written)
    tree = shapely.STRtree(page.geometry[is_written & ~is_large])
    is_large[large[tree.query(page.geometry[large], "dwithin", letter_extent)[0]]] = False
    return is_large


def _find_bridging_strokes(page: Page) -> Bools:
    """Return a mask of the strokes whose ends are far apart and both at other ink, as a component's are."""
    is_bridging: Bools = norm(page.ends[:, 1] - page.ends[:, 0]) > MIN_BRIDGING_SPAN
    is_bridging[is_bridging] = are_attached_at_both_ends(page, np.flatnonzero(is_bridging), MAX_END_GAP)
    return is_bridging


def are_attached_at_both_ends(page: Page, strokes: Ints, max_gap: float) -> Bools:
    """Return whether each end of each of `strokes` is within `max_gap` units of another stroke."""
    ends = shapely.points(page.ends[strokes].reshape(-1, 2))
    end, other = shapely.STRtree(page.geometry).query(ends, "dwithin", distance=max_gap)
    is_attached: Bools = np.bincount(end, other != strokes[end // 2], len(ends)).reshape(-1, 2).all(axis=1)
    return is_attached
