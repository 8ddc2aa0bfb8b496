"""Detection of frames: outlines around other outlines, which would inflate the page's unit."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from inklogic.core.arrays import EPSILON, Bools, Floats, Ints, measure_box_sides, norm

MAX_JOINT_GAP = 0.25  # at a joint, relative to the extent of the smaller stroke
MIN_BOX_FILL = 0.88  # of the bounding box; an ellipse fills 0.79
MAX_INNER_RATIO = 0.85
CLEARANCE = 1.5  # in extents of the outline; a round letter has open strokes nearer than this
MAX_OUTLINES = 1000


def remove_frames(strokes: Sequence[Floats]) -> list[Floats]:
    """Return the strokes, except closed outlines that contain a closed outline other than a letter."""
    paths = [stroke[:, :2] for stroke in strokes if len(stroke) > 1]
    if len(paths) < 2:
        return list(strokes)
    lines = np.array([shapely.LineString(path) for path in paths])
    outline, is_closed = _join_outlines(
        np.array([path[[0, -1]] for path in paths]), norm(measure_box_sides(lines))
    )
    order = np.argsort(outline, kind="stable")
    hulls = shapely.convex_hull(shapely.multilinestrings(lines[order], indices=outline[order]))
    extents = norm(measure_box_sides(hulls))
    closed = np.flatnonzero(is_closed & (shapely.area(hulls) > 0))
    closed = closed[np.argsort(-extents[closed], kind="stable")[:MAX_OUTLINES]]
    tree = shapely.STRtree(hulls)
    outer, inner = tree.query(hulls[closed], "contains")
    outer = closed[outer]
    is_smaller = extents[inner] < MAX_INNER_RATIO * extents[outer]
    outer, inner = outer[is_smaller], inner[is_smaller]

    query, other = tree.query(hulls[closed], "dwithin", distance=CLEARANCE * extents[closed])
    is_peer = ~is_closed[other] & (np.abs(np.log(extents[other] / extents[closed[query]] + EPSILON)) < 1.2)
    is_shape = np.zeros(len(hulls), dtype=bool)
    is_shape[closed] = (
        (np.bincount(outer, minlength=len(hulls))[closed] > 1)
        | (shapely.area(hulls[closed]) > MIN_BOX_FILL * shapely.area(shapely.envelope(hulls[closed])))
        | (np.bincount(query, is_peer, len(closed)) == 0)
    )
    is_frame = np.isin(outline, outer[is_shape[inner]])
    return [path for path, is_excluded in zip(paths, is_frame, strict=True) if not is_excluded]


def _join_outlines(ends: Floats, extents: Floats) -> tuple[Ints, Bools]:
    """Return each stroke's outline index, joining strokes end to end, and whether each outline is closed."""
    points = ends.reshape(-1, 2)
    end_index = np.arange(len(points))
    gaps, nearest = cKDTree(points).query(points, 2)
    partner = np.where(nearest[:, 0] == end_index, nearest[:, 1], nearest[:, 0])
    is_joined = gaps[:, 1] < MAX_JOINT_GAP * np.minimum(extents[end_index // 2], extents[partner // 2])
    joints = end_index[is_joined] // 2, partner[is_joined] // 2
    count, outline = connected_components(
        coo_array((is_joined[is_joined], joints), (len(ends),) * 2), directed=False
    )
    return outline, np.bincount(outline[end_index // 2], ~is_joined, count) == 0
