"""Measures of a closed path as a whole, for outlines that have no corners to split them into parts."""

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, Ints, cross, max_by, norm, signed_angle
from inklogic.core.resampling import resample_path
from inklogic.geometry.relations.figures import FigureRows

MAX_OUTLINE_LENGTH = 1.2  # relative to the perimeter of the hull; a longer path is less boxy
PROBE_RADIUS = 0.2  # the largest corner radius that is measured, relative to the mean side
NOTCH_SAMPLES, NOTCH_WINDOW, MIN_NOTCH_DEGREES = 120, 2, 32


def _list_outlines(rows: FigureRows) -> tuple[list[Floats], Ints]:
    """Return the distinct paths, and the index of each row's path."""
    indices, inverse = np.unique(rows.rows, return_inverse=True)
    return [rows.figures.paths[index] for index in indices.tolist()], inverse


def measure_box_fill(outline: FigureRows) -> Floats:
    """Return the area of the convex hull over that of the smallest enclosing box."""
    paths, inverse = _list_outlines(outline)
    lines = np.array([shapely.linestrings(path) for path in paths])
    hulls = shapely.convex_hull(lines)
    excess = np.maximum(1, shapely.length(lines) / (MAX_OUTLINE_LENGTH * shapely.length(hulls) + EPSILON))
    fills: Floats = shapely.area(hulls) / (shapely.area(shapely.oriented_envelope(hulls)) + EPSILON) / excess
    return fills[inverse]


def measure_corner_radius(outline: FigureRows) -> Floats:
    """Return the mean radius of the two sharpest corners, over the enclosing box's mean side."""
    paths, inverse = _list_outlines(outline)
    hulls = shapely.convex_hull([shapely.linestrings(path) for path in paths])
    boxes, ratios = shapely.oriented_envelope(hulls), np.zeros(len(paths))
    has_area = shapely.area(boxes) >= EPSILON
    hulls, boxes = hulls[has_area], boxes[has_area]
    corners, sides = shapely.get_coordinates(boxes).reshape(-1, 5, 2)[:, :4], np.sqrt(shapely.area(boxes))
    radii = np.minimum(PROBE_RADIUS * sides, 0.45 * norm(np.diff(corners, axis=1)).min(axis=1))
    rounded = shapely.buffer(shapely.buffer(hulls, -radii, quad_segs=16), radii, quad_segs=16)
    points, owner = shapely.get_coordinates(hulls, return_index=True)
    protrusions = np.nan_to_num(shapely.distance(shapely.points(points), rounded[owner]))
    corner_of = 4 * owner + norm(points[:, None] - corners[owner]).argmin(axis=1)
    sharpest = np.sort(max_by(corner_of, protrusions, 4 * len(hulls)).reshape(-1, 4))[:, -2:]
    ratios[has_area] = np.maximum(0, radii - sharpest.mean(axis=1) / (np.sqrt(2) - 1)) / sides
    return ratios[inverse]


def count_notches(outline: FigureRows) -> Floats:
    """Return the number of corners that point into the outline."""
    paths, inverse = _list_outlines(outline)
    points = np.array([resample_path(np.vstack([path, path[:1]]), NOTCH_SAMPLES + 1)[:-1] for path in paths])
    incoming = points - np.roll(points, NOTCH_WINDOW, axis=1)
    turns = np.degrees(signed_angle(incoming, np.roll(incoming, -NOTCH_WINDOW, axis=1)))
    orientations = np.sign(cross(points - points.mean(axis=1, keepdims=True), incoming).sum(axis=1))
    is_notch = turns * orientations[:, None] < -MIN_NOTCH_DEGREES
    counts: Floats = np.count_nonzero(is_notch & ~np.roll(is_notch, 1, axis=1), axis=1)
    return counts[inverse]
