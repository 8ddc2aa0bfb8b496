"""Flattens SVG paths and basic shapes into polylines."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Arc, CubicBezier, Move, Path, QuadraticBezier

from inklogic.core.arrays import Floats
from inklogic.formats.outlines import (
    ROUND_STEPS,
    close_polygon,
    flatten_bezier,
    make_circle_points,
    make_ellipse,
    make_rectangle,
)
from inklogic.formats.svg_tree import parse_length
from inklogic.formats.xml_parsing import get_tag

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def flatten_element(element: Element, view: Sequence[float]) -> list[Floats]:
    """Return a polyline for each subpath, in the element's own coordinates."""

    def get_pair(x_name: str, y_name: str) -> Floats:
        return np.array(
            [parse_length(element.get(x_name), view[2]), parse_length(element.get(y_name), view[3])]
        )

    match get_tag(element):
        case "path":
            return _flatten_path(element.get("d", ""))
        case "line":
            return [np.array([get_pair("x1", "y1"), get_pair("x2", "y2")])]
        case "rect":
            return [
                _make_rounded_rectangle(get_pair("width", "height"), get_pair("rx", "ry"))
                + get_pair("x", "y")
            ]
        case "circle" | "ellipse":
            radii = get_pair("r", "r") if get_tag(element) == "circle" else get_pair("rx", "ry")
            return [make_ellipse(*2 * radii) + get_pair("cx", "cy") - radii]
    numbers = _NUMBER.findall(element.get("points", ""))
    points = np.array(numbers[: len(numbers) // 2 * 2], dtype=float).reshape(-1, 2)
    return [close_polygon(points) if get_tag(element) == "polygon" else points]


def _make_rounded_rectangle(size: Floats, radii: Floats) -> Floats:
    if not radii.any():
        return make_rectangle(*size)
    radii = np.minimum(np.where(radii > 0, radii, radii.max()), size / 2)
    quarter = np.linspace(0, np.pi / 2, ROUND_STEPS // 4 + 1)
    centers = make_rectangle(*size - 2 * radii)[:4] + radii
    return close_polygon(
        np.vstack(
            [
                make_circle_points(quarter + (index + 2) * np.pi / 2) * radii + center
                for index, center in enumerate(centers)
            ]
        )
    )


def _flatten_path(data: str) -> list[Floats]:
    strokes: list[list[Sequence[float]]] = []
    for segment in Path(data):
        if isinstance(segment, Move):
            strokes.append([])
        if isinstance(segment, CubicBezier | QuadraticBezier):
            controls = [(control.x, control.y) for control in segment]
            strokes[-1] += flatten_bezier(controls, 12 if isinstance(segment, CubicBezier) else 6)
        elif isinstance(segment, Arc) and segment.sweep:
            steps = int(abs(segment.sweep) * ROUND_STEPS / (2 * np.pi)) + 2
            strokes[-1] += segment.npoint(np.linspace(0, 1, steps + 1)[1:]).tolist()
        else:
            strokes[-1].append((segment.end.x, segment.end.y))
    # A move that nothing follows is a dot if it is all that there is.
    return [np.array(item, dtype=float) for item in strokes if len(item) > 1 or len(strokes) == 1]
