"""Approximates a pen path by a few straight segments or a smooth curve."""

from itertools import pairwise

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, degrees_between, norm
from inklogic.core.resampling import resample_path
from inklogic.geometry.primitives.fitting import measure_chord_offsets

MAX_SAMPLES = 200
STEP = 0.05  # like the other lengths here, in units
STRAIGHT_SHARE = 0.05
SMOOTHING = 0.02
MAX_STRAIGHT_DETOUR = 1.06  # path length over chord length
MIN_SHARPNESS, MIN_ELBOW_SHARPNESS = 0.75, 0.55
FREE_SLOPE, ATTACHED_SLOPE = 0.1, 0.26  # sines of the steepest slopes at which a link is made level
WOBBLE = 0.1
MAX_AXIS_OFFSET = 0.12
MAX_ERROR_SHARE = 0.05  # of a link's length
TURN_COST = 0.1
SLANT_COST = 0.42  # the sine of the steepest slope that is taken as level
LINK_SLANT_COST = 0.5
HORIZONTAL, VERTICAL, SLANTED = range(3)


def measure_length(path: Floats) -> float:
    return float(norm(np.diff(path, axis=0)).sum())


def resample_by_step(path: Floats, step: float) -> Floats:
    return resample_path(path, lambda length: int(np.clip(length / (step + EPSILON), 1, MAX_SAMPLES)) + 1)


def sample_paths(paths: list[Floats], count: int) -> Floats:
    """Return about `count` points, evenly spread over `paths`."""
    step = sum(map(measure_length, paths)) / count
    return np.concatenate([resample_by_step(path, step) for path in paths])


def simplify_path(path: Floats, tolerance: float) -> Floats:
    line = shapely.linestrings(np.r_[path[:1], path])
    points: Floats = shapely.get_coordinates(shapely.simplify(line, tolerance, preserve_topology=False))
    return points


def measure_distances(points: Floats, paths: list[Floats]) -> Floats:
    lines = shapely.MultiLineString([np.r_[path[:1], path] for path in paths])
    gaps: Floats = shapely.distance(shapely.points(points), lines)
    return gaps


def is_straight_line(path: Floats, unit: float) -> bool:
    """Return whether `path` is a straight line, and neither a bow nor a wave."""
    chord_length = float(norm(path[-1] - path[0]))
    tolerance = min(STRAIGHT_SHARE * chord_length + SMOOTHING * unit, 2 * WOBBLE * unit)
    is_wavy = (
        measure_length(simplify_path(path, 2 * SMOOTHING * unit))
        > MAX_STRAIGHT_DETOUR * chord_length + SMOOTHING * unit
    )
    return bool(measure_chord_offsets(path).max() < tolerance) and not is_wavy


def find_constant_axis(direction: Floats, unit: float = 0, max_slope: float = SLANT_COST) -> int | None:
    """Return the coordinate that hardly changes along `direction`, if there is one."""
    axis = int(np.abs(direction).argmin())
    return axis if abs(direction[axis]) < max(max_slope * norm(direction), MAX_AXIS_OFFSET * unit) else None


def orthogonalize_path(path: Floats, unit: float, slant_cost: float = SLANT_COST) -> Floats:
    """Return the corners of horizontal, vertical and slanted segments. Hops and rounding are removed."""
    points = resample_by_step(path, STEP * unit)
    steps = np.diff(points, axis=0) / unit
    states = _decode_states(np.column_stack([np.abs(steps[:, ::-1]), slant_cost * norm(steps)]))
    cuts = [0, *(np.flatnonzero(np.diff(states)) + 1).tolist(), len(states)]
    corners = [points[0].copy()]
    for first, last in pairwise(cuts):
        piece = points[first : last + 1]
        if states[first] == SLANTED:
            corners += list(simplify_path(piece, WOBBLE * unit)[1:])
            continue
        corners.append(piece[-1].copy())
        if len(cuts) > 2:
            axis = int(states[first] == HORIZONTAL)
            corners[-2][axis] = corners[-1][axis] = np.median(piece[:, axis])
    return simplify_path(np.array(corners), 0.02 * unit)


def _decode_states(costs: Floats) -> list[int]:
    """Return the Viterbi path through `costs` (steps, states), at TURN_COST for each change of state."""
    totals, previous = [0.0] * costs.shape[1], []
    for row in costs.tolist():
        best = totals.index(min(totals))
        changed = totals[best] + TURN_COST
        previous.append([state if total <= changed else best for state, total in enumerate(totals)])
        totals = [min(total, changed) + cost for total, cost in zip(totals, row, strict=True)]
    states = [totals.index(min(totals))]
    for choices in previous[:0:-1]:
        states.append(choices[states[-1]])
    return states[::-1]


def route_link(path: Floats, unit: float, is_attached: bool) -> tuple[Floats, bool]:
    """Return the points of a link, and whether a smooth curve runs through them.

    A link that `is_attached` at both ends means a connection, so it may deviate more from its ink.
    """
    if is_straight_line(path, unit):
        return path[[0, -1]], False
    length = measure_length(path)
    if is_attached:
        corners = orthogonalize_path(path, max(unit, length / 4), LINK_SLANT_COST)
        if (
            all(find_constant_axis(side) is not None for side in np.diff(corners, axis=0))
            and _measure_deviation(corners, path) < max(2.5 * WOBBLE * unit, MAX_ERROR_SHARE * length)
            and _measure_sharpness(corners, path) > MIN_ELBOW_SHARPNESS
        ):
            return corners, False
    corners = simplify_path(path, min(1.2 * WOBBLE * unit, MAX_ERROR_SHARE * length))
    if (
        len(corners) > 2
        and all(
            is_straight_line(side, unit)
            for side in np.split(path, _find_nearest(corners[1:-1], path))
            if len(side) > 1
        )
        and _measure_sharpness(corners, path) > MIN_SHARPNESS
    ):
        return corners, False
    tolerance = np.clip(SMOOTHING * length, SMOOTHING * unit, WOBBLE * unit / 2)
    segment_count = 3
    while True:
        points = resample_by_step(path, length / (segment_count + 0.5))
        if segment_count > MAX_SAMPLES or _measure_deviation(points, path) < tolerance:
            return points, True
        segment_count += 1 + segment_count // 4


def _measure_deviation(corners: Floats, path: Floats) -> float:
    return float(shapely.hausdorff_distance(shapely.linestrings(corners), shapely.linestrings(path)))


def _find_nearest(points: Floats, path: Floats) -> list[int]:
    return sorted(norm(points[:, None] - path).argmin(axis=1).tolist())


def _measure_sharpness(corners: Floats, path: Floats) -> float:
    """Return the share of the polyline's turning that the ink does near the corners: 1 if all are sharp."""
    if len(corners) < 3:
        return 0.0
    sides, line = np.diff(corners, axis=0), shapely.linestrings(path)
    positions = shapely.line_locate_point(line, shapely.points(corners[1:-1]))
    previous, at, after = (
        shapely.get_coordinates(shapely.line_interpolate_point(line, (positions + offsets).clip(0)))
        for offsets in (-0.2 * norm(sides[:-1]), 0, 0.2 * norm(sides[1:]))
    )
    turning = degrees_between(sides[:-1], sides[1:]).sum()
    return float(degrees_between(at - previous, after - at).sum() / (turning + EPSILON))
