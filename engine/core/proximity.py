"""Finds the pairs of geometries that are near each other. STRtree's own `dwithin` is slower."""

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Geometries, Ints

MAX_DENSE_PAIR_COUNT = 200_000  # up to this, comparing all pairs is faster than building a tree


def find_overlapping_boxes(queries: Floats, targets: Floats, margins: Floats | float) -> tuple[Ints, Ints]:
    """Return, sorted, the (query, target) indices of the boxes that meet once the query grows by its margin.

    A box is a row of left, top, right and bottom.
    """
    left, top, right, bottom = queries.T + np.outer([-1, -1, 1, 1], margins)
    if len(queries) * len(targets) > MAX_DENSE_PAIR_COUNT:
        rows, columns = shapely.STRtree(shapely.box(*targets.T)).query(shapely.box(left, top, right, bottom))
        keys = np.sort(rows * len(targets) + columns)
    else:
        sides = np.ascontiguousarray(targets.T)
        meets = (left[:, None] <= sides[2]) & (top[:, None] <= sides[3])
        meets &= (right[:, None] >= sides[0]) & (bottom[:, None] >= sides[1])
        keys = np.flatnonzero(meets)
    query_indices, target_indices = np.divmod(keys, len(targets))
    return query_indices, target_indices


def find_box_neighbors(
    queries: Geometries, targets: Geometries, margins: Floats | float
) -> tuple[Ints, Ints]:
    """Return what `find_overlapping_boxes` does for the bounding boxes of geometries."""
    return find_overlapping_boxes(shapely.bounds(queries), shapely.bounds(targets), margins)


def find_neighbors(
    queries: Geometries, targets: Geometries, radii: Floats | float
) -> tuple[Ints, Ints, Floats]:
    """Return the (query, target) indices that are within the query's radius, and their distances."""
    query_indices, target_indices = find_box_neighbors(queries, targets, radii)
    distances = shapely.distance(queries[query_indices], targets[target_indices])
    is_near = distances <= np.broadcast_to(radii, len(queries))[query_indices]
    return query_indices[is_near], target_indices[is_near], distances[is_near]
