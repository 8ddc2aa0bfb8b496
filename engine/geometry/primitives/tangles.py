"""Detection of tangles: hatching and heaps of strokes, whose ends join in too many combinations to search."""

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import Bools, label_components
from inklogic.geometry.primitives.page import Page

MIN_EXTENT, CROWD_RADIUS = 0.12, 0.45
MIN_CROWD_SIZE = 5  # ends within CROWD_RADIUS of one end
MIN_TANGLE_STROKES = 100  # the densest component of a real diagram has two thirds as many
MAX_TANGLED_FRACTION = 0.25  # of a zone's drawing strokes; above it, the whole zone counts as tangled


def find_tangled_strokes(page: Page, is_drawing: Bools) -> Bools:
    """Return a mask of the strokes that are in tangles."""
    is_tangled, strokes = (
        np.zeros(len(page), dtype=bool),
        np.flatnonzero(is_drawing & (page.extents > MIN_EXTENT)),
    )
    if len(strokes) >= MIN_TANGLE_STROKES:
        ends = page.ends[strokes].reshape(-1, 2)
        pairs = cKDTree(ends).query_pairs(CROWD_RADIUS, output_type="ndarray")
        is_dense = (
            np.bincount(pairs.ravel(), minlength=len(ends)).reshape(-1, 2).max(axis=1) >= MIN_CROWD_SIZE
        )
        component = label_components(len(strokes), pairs[is_dense[pairs // 2].all(axis=1)] // 2)
        is_tangled[strokes] = np.bincount(component)[component] >= MIN_TANGLE_STROKES
        counts = np.bincount(page.zone, is_tangled), np.bincount(page.zone, is_drawing)
        is_tangled |= (counts[0] > MAX_TANGLED_FRACTION * counts[1])[page.zone]
    return is_tangled
