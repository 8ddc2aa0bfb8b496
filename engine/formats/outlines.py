"""Polylines for the ready-made shapes of drawing apps."""

from collections.abc import Sequence
from functools import cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inklogic.core.arrays import Floats
from inklogic.core.resampling import compute_arc_lengths, interpolate_columns
from inklogic.core.sketch import Pen
from inklogic.formats.raw_page import RawPage

ROUND_STEPS = 64
_CURVE_STEPS = 12


def close_polygon(corners: ArrayLike) -> Floats:
    points = np.array(corners, dtype=float)
    return np.vstack([points, points[:1]])


def make_rectangle(width: float, height: float) -> Floats:
    return close_polygon([(0, 0), (width, 0), (width, height), (0, height)])


def make_diamond(width: float, height: float) -> Floats:
    return close_polygon([(width / 2, 0), (width, height / 2), (width / 2, height), (0, height / 2)])


def make_circle_points(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def make_ellipse(width: float, height: float) -> Floats:
    return close_polygon(
        (make_circle_points(np.arange(ROUND_STEPS) * 2 * np.pi / ROUND_STEPS) + 1) * (width / 2, height / 2)
    )


def rotate_points(points: Floats, angle: float, center: ArrayLike = (0, 0)) -> Floats:
    """Return `points` rotated by `angle` radians, clockwise on the page."""
    if not angle:
        return points
    cos, sin, pivot = np.cos(angle), np.sin(angle), np.asarray(center)
    result: Floats = (points - pivot) @ np.array([[cos, sin], [-sin, cos]]) + pivot
    return result


def interpolate_spline(points: Floats) -> Floats:
    """Return the Catmull-Rom curve through `points`, or `points` if they are already dense."""
    if not 2 < len(points) < 100:
        return points
    padded = np.vstack([points[:1], points, points[-1:]])
    a, b, c, d = (padded[offset : offset + len(points) - 1, None] for offset in range(4))
    t = np.arange(_CURVE_STEPS)[:, None] / _CURVE_STEPS
    curve = b + t * ((c - a) + t * ((2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a))) / 2
    return np.vstack([curve.reshape(-1, 2), points[-1:]])


@cache
def _make_bezier_basis(degree: int, step_count: int) -> Floats:
    steps, powers = np.linspace(0, 1, step_count + 1)[1:, None], np.arange(degree + 1)
    basis: Floats = (
        [comb(degree, power) for power in range(degree + 1)] * steps**powers * (1 - steps) ** powers[::-1]
    )
    return basis


def flatten_bezier(controls: Sequence[Any], step_count: int) -> list[Any]:
    """Return the points of a Bezier curve after its first. A line gives only its end."""
    if len(controls) < 3:
        return [controls[-1]]
    points: list[Any] = (_make_bezier_basis(len(controls) - 1, step_count) @ controls).tolist()
    return points


def interpolate_points(points: Floats, fractions: ArrayLike) -> Floats:
    """Return the points at these fractions of a stroke's arc length."""
    lengths = compute_arc_lengths(points)
    return interpolate_columns(points[:, :2], lengths, np.multiply(fractions, lengths[-1]))


# The tip is at the origin, and the shaft comes from the left.
_POINTED = np.array([(-1, -0.5), (0, 0), (-1, 0.5)])
_HEADS = {
    **dict.fromkeys(("arrow", "triangle", "triangle_outline"), _POINTED),
    **dict.fromkeys(("dot", "circle", "circle_outline"), make_ellipse(0.6, 0.6) - 0.3),
    **dict.fromkeys(("diamond", "diamond_outline"), make_diamond(1, 0.6) - (1, 0.3)),
    **dict.fromkeys(("bar", "pipe"), np.array([(0, -0.5), (0, 0.5)])),
    "square": make_rectangle(0.6, 0.6) - (0.6, 0.3),
}


def add_arrowheads(
    raw_page: RawPage,
    shaft: Floats,
    heads: tuple[str | None, str | None],
    size: float,
    pen: Pen,
    kind: str | None,
) -> None:
    """Add a stroke for the arrowhead at the start of `shaft`, if any, and then one for that at its end."""
    length = compute_arc_lengths(shaft)[-1] if len(shaft) else 0
    size = min(size, length / 3)
    for head, points in zip(heads, (shaft, shaft[::-1]), strict=True):
        if head in _HEADS and size > 0:
            x, y = points[0] - interpolate_points(points, [size / length])[0]
            outline = rotate_points(_HEADS[head] * size, np.arctan2(y, x)) + points[0]
            raw_page.add_stroke(outline, pen._replace(is_dashed=False, is_ready_made=True), kind)
        elif head not in (None, "none"):
            raw_page.skipped[f"{str(head)[:30]} arrowhead"] += 1
