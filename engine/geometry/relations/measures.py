"""The measures that relations grade, one value an instance. Lengths are in units, and y points down."""

import numpy as np
import shapely

from inklogic.core.arrays import (
    EPSILON,
    Bools,
    Floats,
    Geometries,
    as_complex,
    cross,
    degrees_between,
    dot,
    max_by,
    measure_segment_offsets,
    norm,
    normalize_vectors,
)
from inklogic.geometry.relations.figures import FigureRows

MIN_REACH, MAX_REACH = 0.15, 0.8
HALF_RIGHT_ANGLE = 45
ON_HULL_PROTRUSION, OUTER_POINT_FACTOR = 0.6, 3


def compute_reach(first_size: Floats, second_size: Floats) -> Floats:
    """Return the gap at which two figures no longer appear to touch, which grows with their size."""
    gaps: Floats = np.minimum(np.maximum(0.55 * np.sqrt(first_size * second_size), MIN_REACH), MAX_REACH)
    return gaps


def measure_reach(a: FigureRows, b: FigureRows) -> Floats:
    return compute_reach(a.size, b.size)


def measure_gap(a: FigureRows, b: FigureRows) -> Floats:
    """Return the shortest distance between two figures, in reaches."""
    ratios: Floats = shapely.distance(a.geometry, b.geometry) / measure_reach(a, b)
    return ratios


def measure_center_gap(a: FigureRows, b: FigureRows) -> Floats:
    """Return the distance between two centers, in reaches."""
    ratios: Floats = norm(a.center - b.center) / measure_reach(a, b)
    return ratios


def measure_tilt(a: FigureRows) -> Floats:
    return measure_axis_tilt(a.axis)


def measure_axis_tilt(axis: Floats) -> Floats:
    """Return degrees from the horizontal, from -90 to 90; positive when rising to the right."""
    degrees: Floats = (np.degrees(np.arctan2(-axis[:, 1], axis[:, 0])) + 90) % 180 - 90
    return degrees


def measure_slope(a: FigureRows) -> Floats:
    """Return degrees from the nearer of horizontal and vertical, with the sign of the tilt."""
    degrees = measure_tilt(a)
    signed: Floats = np.sign(degrees) * (HALF_RIGHT_ANGLE - np.abs(np.abs(degrees) - HALF_RIGHT_ANGLE))
    return signed


def measure_angle(a: FigureRows, b: FigureRows) -> Floats:
    """Return the angle between two undirected axes, from 0 to 90 degrees."""
    degrees = degrees_between(a.axis, b.axis)
    folded: Floats = np.minimum(degrees, 180 - degrees)
    return folded


def measure_contrast(a: Floats, b: Floats) -> Floats:
    ratios: Floats = (a - b) / (a + b)
    return ratios


def measure_box_offset(a: FigureRows, b: FigureRows, right: int, down: int) -> Floats:
    """Return how far the center of `a` is outside the box of `b` in direction (right, down), in reaches.

    A zero component requires the center to be within the box on that axis.
    """
    before, after = b.low - a.center, a.center - b.high
    scale = measure_reach(a, b)
    margins = [
        after[:, axis]
        if sign > 0
        else before[:, axis]
        if sign
        else scale - np.maximum(before, after)[:, axis]
        for axis, sign in enumerate((right, down))
    ]
    ratios: Floats = np.minimum(*margins) / scale
    return ratios


def measure_center_offset(a: FigureRows, b: FigureRows, axis: int) -> Floats:
    """Return how far the center of `a` is right of (axis 0) or below (axis 1) that of `b`, in reaches."""
    ratios: Floats = (a.center - b.center)[:, axis] / measure_reach(a, b)
    return ratios


def measure_misalignment(a: FigureRows, b: FigureRows, axis: int) -> Floats:
    """Return the center offset across `axis`, in reaches; 1 unless `a` is past `b` along `axis`."""
    offsets: Floats = np.where(
        measure_center_offset(a, b, axis) > 0, np.abs(measure_center_offset(a, b, 1 - axis)), 1.0
    )
    return offsets


def _mask_geometries(geometries: Geometries, is_kept: Bools) -> Geometries:
    """Return a copy with None where `is_kept` is false, which shapely's operations skip."""
    masked = geometries.copy()
    masked[~is_kept] = None
    return masked


def _compute_hulls(a: FigureRows) -> Geometries:
    rows, inverse = np.unique(a.rows, return_inverse=True)
    hulls: Geometries = shapely.convex_hull(FigureRows(a.figures, rows).geometry)[inverse]
    return hulls


def measure_protrusion(a: FigureRows, b: FigureRows) -> Floats:
    """Return how far `a` extends outside the convex hull of `b`, in reaches.

    If its center is outside, the result is 1; for a point it rises to 1 from ON_HULL_PROTRUSION.
    """
    hulls = _compute_hulls(b)
    is_inside, is_point = shapely.contains_xy(hulls, *a.center.T), (a.low == a.high).all(axis=1)
    points, owner = shapely.get_coordinates(_mask_geometries(a.geometry, is_inside), return_index=True)
    farthest = max_by(owner, shapely.distance(shapely.points(points), hulls[owner]), len(hulls))
    reaches = measure_reach(a, b)
    protrusions = np.where(is_inside, farthest / reaches, 1.0)
    if len(outer := np.flatnonzero(is_point & ~is_inside)):
        gaps = shapely.distance(shapely.points(a.center[outer]), hulls[outer]) / reaches[outer]
        protrusions[outer] = np.minimum(ON_HULL_PROTRUSION + OUTER_POINT_FACTOR * gaps, 1)
    return protrusions


def measure_crossing_depth(a: FigureRows, b: FigureRows) -> Floats:
    """Return the distance from the intersection to the nearest end, in reaches; 0 if there is none."""
    crossings = shapely.intersection(
        _mask_geometries(a.geometry, shapely.intersects(a.geometry, b.geometry)), b.geometry
    )
    points, owner = shapely.get_coordinates(crossings, return_index=True)
    distances = [shapely.distance(shapely.points(points), _get_endpoints(figure)[owner]) for figure in (a, b)]
    deepest = np.zeros(len(crossings))
    np.maximum.at(deepest, owner, np.nan_to_num(np.fmin(*distances), nan=MAX_REACH))
    ratios: Floats = deepest / measure_reach(a, b)
    return ratios


def _get_endpoints(a: FigureRows) -> Geometries:
    """Return each figure's end points; None for an ellipse."""
    is_ellipse = np.isin(a.rows, np.flatnonzero(a.figures.kinds == "ellipse"))
    return _mask_geometries(shapely.boundary(a.geometry), ~is_ellipse)


def measure_overlap_depth(a: FigureRows, b: FigureRows) -> Floats:
    """Return the width of the intersection of two convex hulls, in reaches; 0 if one contains the other."""
    first, second = _compute_hulls(a), _compute_hulls(b)
    is_overlap = shapely.overlaps(first, second)
    shared = shapely.intersection(_mask_geometries(first, is_overlap), second)
    width = 3 * shapely.area(shared) / (shapely.length(shared) + EPSILON)
    widths: Floats = np.where(is_overlap, width / measure_reach(a, b), 0.0)
    return widths


def measure_tangent_gap(line: FigureRows, other: FigureRows) -> Floats:
    """Return how far `line` is from being tangent to `other`, in reaches."""
    points, owner = shapely.get_coordinates(other.geometry, return_index=True)
    side = cross(line.axis[owner], points - line.center[owner])
    starts = np.searchsorted(owner, np.arange(len(line.rows)))
    graze = np.minimum(np.abs(np.minimum.reduceat(side, starts)), np.abs(np.maximum.reduceat(side, starts)))
    gaps: Floats = np.maximum(graze / measure_reach(line, other), measure_gap(line, other))
    return gaps


def measure_opening(a: FigureRows) -> Floats:
    """Return the gap between a primitive's ends, divided by its length; 0 if they overlap."""
    samples = as_complex(a.figures.samples[a.rows]).T
    third = len(samples) // 3
    gaps = [
        np.abs(measure_segment_offsets(path[0], path[-third:-1], np.diff(path[-third:], axis=0))).min(axis=0)
        for path in (samples, samples[::-1])
    ]
    ratios: Floats = np.minimum(*gaps) / a.length
    return ratios


def measure_winding(a: FigureRows) -> Floats:
    """Return a primitive's total absolute turning in degrees, excluding tremor and hooks."""
    samples = a.figures.samples[a.rows, 1:-1]
    paths = shapely.simplify(shapely.linestrings(samples), 0.04 + 0.02 * a.length, preserve_topology=False)
    points, owner = shapely.get_coordinates(paths, return_index=True)
    steps, within = np.diff(points, axis=0), owner[2:] == owner[:-2]
    return np.bincount(owner[2:], degrees_between(steps[:-1], steps[1:]) * within, len(paths))


def measure_end_angle(a: FigureRows, b: FigureRows) -> Floats:
    """Return the angle between the inward tangents of two ends, from 0 to 180 degrees."""
    return degrees_between(a.axis, b.axis)


def measure_setback(a: FigureRows, end: FigureRows) -> Floats:
    """Return the offset of the center of `a` along the inward tangent of `end`, in reaches."""
    ratios: Floats = dot(a.center - end.center, end.axis) / measure_reach(a, end)
    return ratios


def measure_left_offset(a: FigureRows, end: FigureRows) -> Floats:
    """Return how far the center of `a` is to the left, looking from `end` at the other end, in reaches."""
    samples = end.figures.samples[end.figures.primitive_of[end.rows]]
    ahead = normalize_vectors(samples[:, 0] + samples[:, -1] - 2 * end.center)
    ratios: Floats = cross(a.center - end.center, ahead) / measure_reach(a, end)
    return ratios
