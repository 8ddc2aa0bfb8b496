"""Approximates a line by one of PowerPoint's preset connectors (ECMA-376, presetShapeDefinitions.xml)."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats, rotation_matrix

MIN_EXTENT = 0.5  # pixels; an adjustment is a fraction of the extent, which therefore cannot be 0
SEGMENT_PENALTY = 3  # pixels of error that one more segment must save
MAX_BEND_CHOICES = 4  # along each axis


class ConnectorRoute(NamedTuple):
    """A preset from (0, 0) to `span`, in a frame that is rotated by `angle` radians."""

    preset: str
    angle: float
    span: Floats
    adjustments: tuple[float, ...]  # the position of each inner segment, as a fraction of `span`
    error: float  # the Hausdorff distance to the line, in pixels


def fit_route(points: Floats, is_smooth: bool) -> ConnectorRoute:
    """Return the preset that joins the ends of the polyline `points` and follows it best."""
    offsets = points - points[0]
    straight_error = _measure_error(offsets[[0, -1]], offsets)
    best, best_cost = ConnectorRoute("straightConnector1", 0, offsets[-1], (), straight_error), straight_error
    for angle in (0, np.pi / 2):
        local = offsets @ rotation_matrix(angle)
        span = np.copysign(np.maximum(np.abs(local[-1]), MIN_EXTENT), local[-1])
        for bends in _list_bends(local):
            if (penalty := SEGMENT_PENALTY * (len(bends) + 1)) >= best_cost:
                break
            corners = _build_corners(bends, span)
            error = _measure_error(_round_corners(corners) if is_smooth else corners, local)
            if error + penalty < best_cost:
                preset = f"{'curved' if is_smooth else 'bent'}Connector{len(bends) + 2}"
                adjustments = tuple(bend / span[index % 2] for index, bend in enumerate(bends))
                best, best_cost = ConnectorRoute(preset, angle, span, adjustments, error), error + penalty
    return best


def _list_bends(points: Floats) -> Iterator[tuple[float, ...]]:
    """Yield coordinates for up to three inner segments, which alternate between x and y. Shortest first."""
    inner = points[1:-1] if len(points) > 2 else points
    quantiles = np.quantile(inner, np.linspace(0, 1, MAX_BEND_CHOICES), axis=0, method="nearest")
    xs, ys = (np.unique(column).tolist() for column in quantiles.T)
    for count in range(4):
        yield from product(*(xs, ys, xs)[:count])


def _build_corners(bends: tuple[float, ...], span: Floats) -> Floats:
    """Return the polyline of a bent connector, whose first segment is horizontal."""
    corners = np.zeros((len(bends) + 3, 2))
    for index, coordinate in enumerate([*bends, span[len(bends) % 2]]):
        corners[index + 1 :, index % 2] = coordinate
    corners[-1] = span
    return corners


def _round_corners(corners: Floats) -> Floats:
    """Return points of the curved preset: one cubic Bézier around each corner, between segment midpoints."""
    joints = np.r_[corners[:1], (corners[1:-2] + corners[2:-1]) / 2, corners[-1:]][:, None]
    start, corner, end = joints[:-1], corners[1:-1, None], joints[1:]
    t = np.linspace(0, 1, 7)[:, None]
    first, second = (start + corner) / 2, (corner + end) / 2
    curves: Floats = (1 - t) ** 3 * start + 3 * (1 - t) * t * ((1 - t) * first + t * second) + t**3 * end
    return curves.reshape(-1, 2)


def _measure_error(route: Floats, points: Floats) -> float:
    return float(shapely.hausdorff_distance(shapely.linestrings(route), shapely.linestrings(points)))
