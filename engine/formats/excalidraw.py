"""Excalidraw's scenes, clipboards and libraries. A library's items are pages, and frames are layers.

Rounded corners are read as sharp. An elbow arrow whose stored points miss its bound sides is routed again.
"""

from functools import partial
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats, get_box_center
from inklogic.core.colors import WHITE
from inklogic.core.limits import MAX_STROKES, check_ink_size, check_limit
from inklogic.core.sketch import Pen
from inklogic.formats.css import parse_paint
from inklogic.formats.elbows import ElbowEnd, get_side_direction, route_elbow
from inklogic.formats.excalidraw_embedded import TEXT_OVERRIDES
from inklogic.formats.outlines import (
    add_arrowheads,
    interpolate_points,
    interpolate_spline,
    make_diamond,
    make_ellipse,
    make_rectangle,
    rotate_points,
)
from inklogic.formats.raw_page import DELETED, HIDDEN, PageReaders, RawPage, estimate_text_size
from inklogic.formats.values import coerce_numbers

Element = dict[str, Any]

HEAD_SIZE = 22
# Corners are rounded by default, and that says nothing about the shape.
_OUTLINES = {"rectangle": make_rectangle, "diamond": make_diamond, "ellipse": make_ellipse}
_LINES = ("freedraw", "draw", "line", "arrow")
_NUMERIC_FIELDS = ("x", "y", "width", "height", "angle", "strokeWidth", "opacity", "fontSize")
_ELBOW_MARGIN = 40
_MAX_BINDING_GAP = 20
_FRAMES = ("frame", "magicframe")


def load_pages(data: dict[str, Any]) -> PageReaders:
    if texts := data.get(TEXT_OVERRIDES):
        for element in data["elements"]:
            if element["type"] == "text" and element.get("id") in texts:
                element["originalText"] = texts[element["id"]]
    items = data.get("libraryItems", data.get("library", [data]))
    paper = parse_paint((data.get("appState") or {}).get("viewBackgroundColor") or "#ffffff")[0]
    return [
        partial(_read_page, item["elements"] if isinstance(item, dict) else item, paper) for item in items
    ]


def _read_page(elements: list[Element], paper_color: str | None, raw_page: RawPage) -> None:
    check_limit(len(elements), 2 * MAX_STROKES, "strokes and texts")
    drawn = [element for element in elements if element["type"] in _LINES or element["type"] in _OUTLINES]
    check_ink_size(len(drawn), sum(len(element.get("points", ())) for element in drawn))
    elements = [coerce_numbers(element, _NUMERIC_FIELDS) for element in elements]
    by_id = {element.get("id"): element for element in elements}
    for element in elements:
        if element.get("elbowed") and len(element["points"]) > 1:
            element["points"] = _get_elbow_points(element, by_id)
    raw_page.paper_color = paper_color or WHITE
    raw_page.is_paper_plain = all(
        element["type"] != "image" and element.get("backgroundColor", "") in ("", "transparent")
        for element in elements
    )
    frames = [element for element in elements if element["type"] in _FRAMES and not element.get("isDeleted")]
    for frame in frames:
        raw_page.enter_layer(frame["id"], str(frame.get("name") or ""))
    frame_ids = {frame["id"] for frame in frames}
    for element in elements:
        raw_page.enter_layer(element["frameId"] if element.get("frameId") in frame_ids else None)
        element_type = element["type"]
        if element_type == "text":
            _read_text(element, by_id.get(element.get("containerId") or ""), raw_page)
        elif element_type in _LINES or element_type in _OUTLINES:
            _read_shape(element, raw_page)
        elif not (element_type in _FRAMES or element.get("isDeleted")):
            raw_page.skipped[str(element_type)[:30]] += 1


def _get_elbow_points(arrow: Element, by_id: dict[Any, Element]) -> Any:
    """Return the stored points, or a new route if they are diagonal or miss the bound sides."""
    origin = np.array([arrow["x"], arrow["y"]])
    points = np.array([point[:2] for point in arrow["points"]], dtype=float) + origin
    is_stale, ends = np.abs(np.diff(points, axis=0)).min(axis=1).max() > 1, []
    for name, stored in (("startBinding", points[0]), ("endBinding", points[-1])):
        binding = arrow.get(name) or {}
        target = by_id.get(binding.get("elementId", ""))
        if not target or target.get("isDeleted") or not binding.get("fixedPoint") or "width" not in target:
            ends.append(ElbowEnd(stored, np.array([stored, stored])))
            continue
        size = np.array([target["width"], target["height"]])
        corners, angle = _transform_to_page(make_rectangle(*size), target), target.get("angle", 0)
        offset = np.array(binding["fixedPoint"], dtype=float) - 0.5
        point = corners[:4].mean(axis=0) + rotate_points(offset * size, angle)
        bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
        ends.append(ElbowEnd(point, bounds, get_side_direction(rotate_points(offset, angle))))
        is_stale |= np.abs(point - stored).max() > _MAX_BINDING_GAP
    return (route_elbow(ends[0], ends[1], _ELBOW_MARGIN) - origin).tolist() if is_stale else arrow["points"]


def _get_appearance(element: Element) -> tuple[str | None, str | None]:
    """Return the element's color, and the reason if it is invisible."""
    color, opacity = parse_paint(element.get("strokeColor") or "")
    if not opacity and element["type"] in _OUTLINES:
        color, opacity = parse_paint(element.get("backgroundColor") or "none")
    is_hidden = not opacity or element.get("opacity") == 0
    return color, DELETED if element.get("isDeleted") else HIDDEN if is_hidden else None


def _transform_to_page(points: Floats, element: Element) -> Floats:
    center = get_box_center(points) if len(points) else (0, 0)
    corner: Floats = np.array([element["x"], element["y"]], dtype=float)
    return rotate_points(points, element.get("angle") or 0, center) + corner


def _make_outline(element: Element) -> Floats:
    if element["type"] in _OUTLINES:
        return _transform_to_page(_OUTLINES[element["type"]](element["width"], element["height"]), element)
    points = np.array([point[:2] for point in element["points"]], dtype=float).reshape(-1, 2)
    is_round = element.get("roundness") or element.get("strokeSharpness") == "round"
    is_curve = is_round and element["type"] != "freedraw" and not element.get("elbowed")
    return _transform_to_page(interpolate_spline(points) if is_curve else points, element)


def _read_shape(element: Element, raw_page: RawPage) -> None:
    color, kind = _get_appearance(element)
    is_dashed = element.get("strokeStyle") in ("dashed", "dotted")
    pen = Pen(color, element.get("strokeWidth"), is_dashed, element["type"] not in ("freedraw", "draw"))
    raw_page.add_stroke(points := _make_outline(element), pen, kind)
    raw_page.identify_element(element.get("id"), points)
    target_ids = [(element.get(name) or {}).get("elementId") for name in ("startBinding", "endBinding")]
    raw_page.bind_arrow(element.get("id"), points, target_ids)
    if element["type"] == "arrow":
        heads = element.get("startArrowhead"), element.get("endArrowhead", "arrow")
        add_arrowheads(raw_page, points, heads, HEAD_SIZE, pen, kind)


def _read_text(element: Element, container: Element | None, raw_page: RawPage) -> None:
    color, kind = _get_appearance(element)
    if kind:
        raw_page.skipped[f"{kind} text"] += 1
        return
    text = element.get("originalText") or element["text"]  # without the line ends of wrapping
    width, height = estimate_text_size(text, element.get("fontSize", 20))
    corners = _transform_to_page(
        make_rectangle(element.get("width") or width, element.get("height") or height), element
    )
    if container and container["type"] == "arrow" and len(container["points"]) < 100:
        # The app puts it at the middle point or segment, and does not keep its stored position up to date.
        shaft, count = _make_outline(container), len(container["points"])
        step = (len(shaft) - 1) // max(count - 1, 1)
        middle = shaft[(count - 1) // 2 * step : count // 2 * step + 1]
        corners += interpolate_points(middle, [0.5]) - corners[:4].mean(axis=0)
    raw_page.add_caption(text, corners, color, element.get("id"))
    raw_page.bind_label(element.get("id"), element.get("containerId"))
