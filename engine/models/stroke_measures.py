"""Measurements of whole strokes and of neighboring pairs."""

from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, Ints, mask_top_k, max_by, norm, signed_angle
from inklogic.geometry.primitives.page import STEP, Page

NEIGHBOR_DISTANCE = 0.5
MAX_NEIGHBORS = 24


def compute_page_features(page: Page, row_count: int) -> Floats:
    """Return `row_count` copies of the stroke count and size quantiles, which qualify the page's unit."""
    sizes = np.quantile(log_length(page.extents), [0.25, 0.5])
    return np.tile([np.log(min(len(page), 40)), *sizes], (row_count, 1))


def log_length(lengths: Floats) -> Floats:
    logs: Floats = np.log(lengths + STEP)
    return logs


class StrokeMeasures:
    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def turning(self) -> Floats:
        """Shaped (stroke, 3): the net, absolute and squared turning, in radians."""
        page = self.page
        ahead = page.points[page.offset_indices(2)] - page.points
        behind = page.points - page.points[page.offset_indices(-2)]
        angle = np.where(np.minimum(norm(ahead), norm(behind)) > EPSILON, signed_angle(behind, ahead), 0) / 2
        totals = np.add.reduceat(np.column_stack([angle, np.abs(angle), angle**2]), page.first)
        magnitudes: Floats = np.abs(totals)
        return magnitudes

    @cached_property
    def pairs(self) -> Ints:
        """Neighboring strokes, shaped (pair, 2), with the larger first."""
        page = self.page
        a, b = shapely.STRtree(page.geometry).query(page.geometry, "dwithin", distance=NEIGHBOR_DISTANCE)
        bigger = (page.extents[a] > page.extents[b]) | ((page.extents[a] == page.extents[b]) & (a < b))
        a, b = a[bigger], b[bigger]
        nearest = mask_top_k(b, norm(page.centers[a] - page.centers[b]), MAX_NEIGHBORS)
        return np.column_stack([a[nearest], b[nearest]])

    @cached_property
    def bridges(self) -> Floats:
        """Shaped (pair, stroke, xy): the point of each stroke that is nearest to the other."""
        a, b = self.page.geometry[self.pairs.T]
        points: Floats = shapely.get_coordinates(shapely.shortest_line(a, b)).reshape(-1, 2, 2)
        return points

    def measure_barriers(self, weights: Floats) -> Floats:
        """Return, for each pair, the largest `weights` of a third stroke between their centers."""
        page = self.page
        heavy = np.flatnonzero(weights.max(axis=1) > 0.1)
        lines = shapely.linestrings(page.centers[self.pairs])
        stroke, pair = shapely.STRtree(lines).query(page.geometry[heavy], "intersects")
        third = (self.pairs[pair] != heavy[stroke, None]).all(axis=1)
        return max_by(pair[third], weights[heavy[stroke[third]]], len(self.pairs))
