"""The outlines of tldraw's ready-made shapes and arrows."""

from typing import Any

import numpy as np
import shapely

from inklogic.core.arrays import Floats, norm
from inklogic.core.limits import MAX_COORDINATE
from inklogic.formats.outlines import (
    ROUND_STEPS,
    close_polygon,
    interpolate_spline,
    make_circle_points,
    make_diamond,
    make_ellipse,
    make_rectangle,
    rotate_points,
)

_SLANT, _NECK = 0.38, 0.16
_SIDES = {"pentagon": 5, "hexagon": 6, "octagon": 8}
_MIN_BEND = 8


def make_geo_strokes(name: str, width: float, height: float) -> list[Floats]:
    """Return the outline and any inner strokes, or nothing for an unknown shape."""
    slant, side = _SLANT * min(width, height), min(width, height)
    match name:
        case "rectangle":
            return [make_rectangle(width, height)]
        case "x-box":
            corners = make_rectangle(width, height)
            return [corners, corners[[0, 2]], corners[[1, 3]]]
        case "check-box":
            tick = (np.array([(0.25, 0.52), (0.45, 0.82), (0.82, 0.22)]) - 0.5) * 0.82 * side
            return [make_rectangle(width, height), tick + np.array([width, height]) / 2]
        case "ellipse":
            return [make_ellipse(width, height)]
        case "oval":
            circle = make_circle_points((np.arange(ROUND_STEPS) + 0.5) * 2 * np.pi / ROUND_STEPS)
            return [
                close_polygon(circle * side / 2 + (circle > 0) * (width - side, height - side) + side / 2)
            ]
        case "diamond":
            return [make_diamond(width, height)]
        case "triangle":
            return [close_polygon([(width / 2, 0), (width, height), (0, height)])]
        case "rhombus":
            return [close_polygon([(slant, 0), (width, 0), (width - slant, height), (0, height)])]
        case "rhombus-2":
            return [close_polygon([(0, 0), (width - slant, 0), (width, height), (slant, height)])]
        case "trapezoid":
            return [close_polygon([(slant, 0), (width - slant, 0), (width, height), (0, height)])]
        case "pentagon" | "hexagon" | "octagon":
            return [_fit_to_size(_make_regular_polygon(_SIDES[name]), width, height)]
        case "star":
            return [_fit_to_size(_make_regular_polygon(10) * np.tile([1, 0.5], 5)[:, None], width, height)]
        case "cloud":
            bumps = 1 + 0.15 * np.abs(np.sin(np.arange(120) * np.pi / 12))
            return [_fit_to_size(_make_regular_polygon(120) * bumps[:, None], width, height)]
        case "heart":
            half = interpolate_spline(np.array([(0, 0.22), (0.25, 0), (0.5, 0.3), (0.33, 0.66), (0, 1)]))
            return [_fit_to_size(np.vstack([half, half[-2:0:-1] * (-1, 1)]), width, height)]
        case "arrow-left" | "arrow-right":
            return [
                _fit_to_size(
                    _make_block_arrow(slant / width) * (1 if name == "arrow-left" else -1), width, height
                )
            ]
        case "arrow-up" | "arrow-down":
            upwards = _make_block_arrow(slant / height)[:, ::-1]
            return [_fit_to_size(upwards * (1 if name == "arrow-up" else -1), width, height)]
    return []


def _make_regular_polygon(count: int) -> Floats:
    return make_circle_points(np.arange(count) * 2 * np.pi / count - np.pi / 2)


def _make_block_arrow(head: float) -> Floats:
    near, far = _NECK, 1 - _NECK
    return np.array([(0, 0.5), (head, 0), (head, near), (1, near), (1, far), (head, far), (head, 1)])


def _fit_to_size(points: Floats, width: float, height: float) -> Floats:
    return close_polygon((points - points.min(axis=0)) / np.ptp(points, axis=0) * (width, height))


def make_line_points(props: dict[str, Any]) -> Floats:
    handles = props["points"] if "points" in props else props["handles"]
    ordered = sorted(
        handles.values() if isinstance(handles, dict) else handles, key=lambda handle: handle.get("index", "")
    )
    points = np.array([(handle["x"], handle["y"]) for handle in ordered], dtype=float).reshape(-1, 2)
    return interpolate_spline(points) if props.get("spline") == "cubic" else points


def make_arc_shaft(start: Floats, end: Floats, bend: float) -> Floats:
    chord = end - start
    if abs(bend) < _MIN_BEND or not chord.any():
        return np.array([start, end])
    half = norm(chord) / 2
    sweep = 2 * np.arctan(bend / half)
    angles = np.linspace(-sweep, sweep, ROUND_STEPS + 1)
    arc = np.column_stack([np.sin(angles), np.cos(angles) - np.cos(sweep)]) * half / np.sin(sweep)
    shaft: Floats = rotate_points(arc, np.arctan2(chord[1], chord[0])) + (start + end) / 2
    return shaft


def trim_shaft_start(shaft: Floats, outline: Floats) -> Floats:
    """Return `shaft` without the part at its start that is inside `outline`."""
    if not np.abs(np.vstack([shaft, outline])).max() < MAX_COORDINATE:
        return shaft
    hull = shapely.convex_hull(shapely.multipoints(outline))
    is_inside = shapely.intersects_xy(hull, *shaft.T)
    if not is_inside[0] or is_inside.all():
        return shaft
    first = is_inside.argmin()
    clipped = shapely.get_coordinates(hull.intersection(shapely.LineString(shaft[first - 1 : first + 1])))
    edge = min(clipped, key=lambda point: float(norm(point - shaft[first])), default=shaft[first - 1])
    return np.vstack([edge, shaft[first:]])
