"""Rnote's .rnote files, from version 0.5. The whole canvas is one page."""

from functools import partial
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.colors import WHITE
from inklogic.core.limits import check_ink_size
from inklogic.core.sketch import Pen
from inklogic.formats.outlines import (
    add_arrowheads,
    close_polygon,
    flatten_bezier,
    make_ellipse,
    make_rectangle,
)
from inklogic.formats.raw_page import HIDDEN, HIGHLIGHTER, PageReaders, RawPage, estimate_text_size

Record = dict[str, Any]

_SNAPSHOT_KEYS = ("engine_snapshot", "store_snapshot")  # from version 0.6, and before it
_CONTROL_KEYS = ("start", "cp", "cp1", "cp2", "end", "tip", "element")


def is_rnote(data: Record) -> bool:
    return isinstance(data.get("data"), dict) and any(key in data["data"] for key in _SNAPSHOT_KEYS)


def load_pages(data: Record) -> PageReaders:
    return [partial(_read_page, data["data"])]


def _read_page(data: Record, raw_page: RawPage) -> None:
    snapshot = next(data[key] for key in _SNAPSHOT_KEYS if key in data)
    document = snapshot.get("document") or data.get("document") or data.get("sheet") or {}
    raw_page.paper_color = (
        _parse_color(document.get("config", document).get("background", {}).get("color")) or WHITE
    )
    # Both lists are slot maps with the same keys. A free slot has no value.
    slots = zip(snapshot["stroke_components"], snapshot["chrono_components"], strict=False)
    items = [(stroke["value"], chrono["value"] or {}) for stroke, chrono in slots if stroke["value"]]
    check_ink_size(len(items) // 2)
    for item, chrono in sorted(items, key=lambda pair: pair[1].get("t", 0)):
        ((item_type, body),) = item.items()
        layer = chrono.get("layer")
        raw_page.enter_layer(layer.get("user_layer") if isinstance(layer, dict) else None)
        if item_type in ("brushstroke", "shapestroke"):
            _read_stroke(body, layer == "highlighter", raw_page)
        elif item_type == "textstroke":
            style = body["text_style"]
            width, height = estimate_text_size(body["text"], style["font_size"])
            corners = make_rectangle(min(width, style.get("max_width") or width), height)
            raw_page.add_caption(body["text"], _apply_affine(corners, body), _parse_color(style.get("color")))
        else:
            raw_page.skipped["image" if item_type.endswith("image") else item_type[:30]] += 1


def _parse_color(color: Record | None) -> str | None:
    if not color or not color.get("a", 1):
        return None
    return "#" + bytes(round(255 * min(max(color[channel], 0), 1)) for channel in "rgb").hex()


def _apply_affine(points: Floats, owner: Record) -> Floats:
    """Apply a column-major matrix, which is 2 by 3 from version 0.15 and 3 by 3 before it."""
    matrix = np.array(owner.get("transform", owner)["affine"], dtype=float).reshape(3, -1)[:, :2]
    transformed: Floats = points @ matrix[:2] + matrix[2]
    return transformed


def _read_stroke(body: Record, is_highlighter: bool, raw_page: RawPage) -> None:
    ((style_name, style),) = body["style"].items()
    color = _parse_color(style.get("stroke_color")) or _parse_color(style.get("fill_color"))
    is_dashed = style.get("line_style", "solid") != "solid"
    pen = Pen(color, style.get("stroke_width"), is_dashed, "shape" in body)
    kind = HIGHLIGHTER if is_highlighter or style_name == "marker" else None if color else HIDDEN
    if "path" in body:
        raw_page.add_stroke(_flatten_pen_path(body["path"]), pen, kind)
        return
    ((name, shape),) = body["shape"].items()
    if (points := _make_outline(name, shape)) is None:
        raw_page.skipped[name[:30]] += 1
        return
    raw_page.add_stroke(points, pen, kind)
    if name == "arrow":
        add_arrowheads(raw_page, points, (None, "arrow"), 10 + 2 * (pen.width or 0), pen, kind)


def _get_controls(segment: Record) -> list[list[float]]:
    controls = (segment[key] for key in _CONTROL_KEYS if key in segment)
    return [control["pos"] if isinstance(control, dict) else control for control in controls]


def _flatten_pen_path(path: Record | list[Record]) -> list[list[float]]:
    """Return the points of a path. Before version 0.5.9 it is a list of segments, each with its start."""
    segments = path if isinstance(path, list) else path.get("segments", [])
    check_ink_size(point_count=len(segments))
    points = [] if isinstance(path, list) else _get_controls(path)
    for (segment,) in (variant.values() for variant in segments):
        controls = _get_controls(segment)
        points = points or controls[:1]
        points += flatten_bezier([points[-1], *controls["start" in segment :]], 4)
    return points


def _make_outline(name: str, shape: Record) -> Floats | None:
    match name:
        case "line" | "arrow" | "quadbez" | "cubbez":
            controls = _get_controls(shape)
            return np.array([controls[0], *flatten_bezier(controls, 32)], dtype=float)
        case "rect":
            radii = np.array(shape["cuboid"]["half_extents"], dtype=float)
            return _apply_affine(make_rectangle(*2 * radii) - radii, shape)
        case "ellipse":
            radii = np.array(shape["radii"], dtype=float)
            return _apply_affine(make_ellipse(*2 * radii) - radii, shape)
        case "polyline" | "polygon":
            points = np.array([shape["start"], *shape["path"]], dtype=float)
            return close_polygon(points) if name == "polygon" else points
    return None
