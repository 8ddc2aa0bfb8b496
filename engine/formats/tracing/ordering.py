"""Puts traced strokes in an order and direction in which a person might have drawn them."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from inklogic.core.arrays import Floats, label_components, norm

_MAX_SMALL_EXTENT = 0.4  # of the length-weighted mean extent
_MAX_HEAD_DISTANCE = 3  # pen widths


def order_strokes(strokes: list[Floats], width: float) -> list[Floats]:
    """Return the strokes from top to bottom, words from left to right, and each head after its shaft."""
    if not strokes:
        return []
    strokes = list(strokes)
    low, high = (np.array([reduce(stroke, axis=0) for stroke in strokes]) for reduce in (np.min, np.max))
    extents = norm(high - low) + width
    is_small = extents < _MAX_SMALL_EXTENT * np.average(extents, weights=extents)
    shafts = _find_shafts(strokes, extents, is_small, width)
    # Small strokes that lie side by side are a line of text.
    letters = np.array([index for index in np.flatnonzero(is_small) if index not in shafts], dtype=int)
    groups = np.arange(len(strokes))
    if len(letters):
        gap, inset = 0.5 * np.median(extents[letters]), 0.2 * (high - low)[letters, 1]
        (left, top), (right, bottom) = low[letters].T, high[letters].T
        boxes = shapely.box(left - gap, top + inset - width / 2, right + gap, bottom - inset + width / 2)
        groups[letters] = len(strokes) + label_components(len(letters), shapely.STRtree(boxes).query(boxes).T)
    for head, shaft in shafts.items():
        groups[head] = shaft
    tops = np.full(2 * len(strokes), np.inf)
    np.minimum.at(tops, groups, low[:, 1] + 0.3 * low[:, 0])
    return [strokes[index] for index in np.lexsort((low[:, 0], is_small, groups, tops[groups]))]


def _find_shafts(strokes: list[Floats], extents: Floats, is_small: Floats, width: float) -> dict[int, int]:
    """Return the shaft that ends at each small stroke, and reverse shafts in place to end at their heads."""
    ends = np.array([stroke[[0, -1]] for stroke in strokes])
    is_open = norm(ends[:, 1] - ends[:, 0]) > 0.5 * extents
    candidates = np.flatnonzero(
        is_open & (extents > 8 * width) & ~(is_small & (extents < 2 * np.median(extents)))
    )
    if not len(candidates):
        return {}
    tree = KDTree(ends[candidates].reshape(-1, 2))
    shafts, votes = {}, np.zeros(len(strokes))
    for head in np.setdiff1d(np.flatnonzero(is_small), candidates).tolist():
        distances, nearest = tree.query(strokes[head], distance_upper_bound=_MAX_HEAD_DISTANCE * width)
        if np.isfinite(distances.min()):
            position, side = divmod(nearest[distances.argmin()], 2)
            shafts[head] = int(candidates[position])
            votes[shafts[head]] += extents[head] * (1 if side else -1)
    for shaft in np.flatnonzero(votes < 0):
        strokes[shaft] = strokes[shaft][::-1]
    return shafts
