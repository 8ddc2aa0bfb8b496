"""Routes for elbow arrows, which a file stores only as two ends and the shapes that they are bound to."""

from itertools import product
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats

_DIRECTIONS = np.array([(1.0, 0), (-1, 0), (0, 1), (0, -1)])


class ElbowEnd(NamedTuple):
    point: Floats
    bounds: Floats  # shape (2, 2): the minimum and maximum corner of the bound shape, or `point` twice
    direction: Floats | None = None  # the outward normal of the bound side, or None for any side


def get_side_direction(offset: Floats) -> Floats | None:
    """Return the outward normal of the side nearest to an anchor, given as an offset from the center."""
    if np.abs(offset).max() < 1e-6:
        return None
    direction: Floats = _DIRECTIONS[(_DIRECTIONS @ offset).argmax()]
    return direction


def route_elbow(start: ElbowEnd, end: ElbowEnd, margin: float, midpoint: float = 0.5) -> Floats:
    """Return the corners of an orthogonal path that leaves by the bound sides and avoids both shapes."""
    gaps = np.maximum(end.bounds[0] - start.bounds[1], start.bounds[0] - end.bounds[1])
    is_forward = end.point >= start.point
    near = np.where(is_forward, start.bounds[1], start.bounds[0])
    far = np.where(is_forward, end.bounds[0], end.bounds[1])
    corners = np.vstack([start.bounds, end.bounds])
    channels = near + (far - near) * midpoint, corners.min(axis=0) - margin, corners.max(axis=0) + margin
    if start.direction is None and end.direction is None and gaps.max() > 0:
        axis = int(gaps[1] >= gaps[0] + 1)
        facing = _DIRECTIONS[2 * axis + int(not is_forward[axis])]
        start, end = start._replace(direction=facing), end._replace(direction=-facing)
    leg = min(margin, gaps.max() / 3) if gaps.max() > 0 else margin
    routes = []
    for first, last, channel, axis in product(_get_exits(start, leg), _get_exits(end, leg), channels, (0, 1)):
        is_axis = np.arange(2) == axis
        bends = np.where(is_axis, channel, first), np.where(is_axis, channel, last)
        routes.append(_simplify_route(np.array([start.point, first, *bends, last, end.point])))
    for first, last in product(_get_exits(start, leg), _get_exits(end, leg)):
        for bend in ((first[0], last[1]), (last[0], first[1])):
            routes.append(_simplify_route(np.array([start.point, first, bend, last, end.point])))
    return min(routes, key=lambda route: _compute_route_cost(route, start, end))


def _get_exits(end: ElbowEnd, leg: float) -> list[Floats]:
    """Return the points `leg` outside the shape at which the route may first turn."""
    directions = _DIRECTIONS if end.direction is None else [end.direction]
    return [
        np.where(direction == 0, end.point, end.bounds[int(direction.sum() > 0)] + leg * direction)
        for direction in directions
    ]


def _simplify_route(points: Floats) -> Floats:
    points = points[np.r_[True, np.abs(np.diff(points, axis=0)).max(axis=1) > 1e-6]]
    if len(points) < 3:
        return points
    headings = np.sign(np.diff(points, axis=0).round(6))
    corners: Floats = points[np.r_[True, (headings[1:] != headings[:-1]).any(axis=1), True]]
    return corners


def _compute_route_cost(route: Floats, start: ElbowEnd, end: ElbowEnd) -> tuple[int, int, float]:
    """Return the count of reversals and shape crossings, the corner count and the length."""
    steps = np.diff(route, axis=0)
    low, high = np.minimum(route[:-1], route[1:]), np.maximum(route[:-1], route[1:])
    fault_count = int(((steps[1:] * steps[:-1]).sum(axis=1) < 0).sum())
    for bounds, others in ((start.bounds, slice(1, None)), (end.bounds, slice(None, -1))):
        fault_count += int(((low < bounds[1]) & (high > bounds[0])).all(axis=1)[others].sum())
    return fault_count, len(route), round(float(np.abs(steps).sum()), 3)
