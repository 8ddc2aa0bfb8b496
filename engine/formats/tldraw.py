"""tldraw's .tldr files and snapshots. Frames are layers.

Strokes are numbered from back to front.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_NESTING_DEPTH, MAX_STROKES, check_ink_size, check_limit
from inklogic.core.sketch import Pen
from inklogic.formats.elbows import ElbowEnd, get_side_direction, route_elbow
from inklogic.formats.outlines import add_arrowheads, interpolate_points, make_rectangle, rotate_points
from inklogic.formats.raw_page import HIDDEN, HIGHLIGHTER, PageReaders, RawPage
from inklogic.formats.tldraw_points import LATEST_DRAW_VERSION, count_points, decode_segment
from inklogic.formats.tldraw_shapes import (
    make_arc_shaft,
    make_geo_strokes,
    make_line_points,
    trim_shaft_start,
)
from inklogic.formats.tldraw_text import get_text, make_label_box, make_text_box
from inklogic.formats.values import coerce_numbers

Record = dict[str, Any]

_COLORS = {
    "black": "#1d1d1d",
    "grey": "#9fa8b2",
    "white": "#ffffff",
    "blue": "#4465e9",
    "light-blue": "#4ba1f1",
    "green": "#099268",
    "light-green": "#4cb05e",
    "red": "#e03131",
    "light-red": "#f87777",
    "violet": "#ae3ec9",
    "light-violet": "#e085f4",
    "orange": "#e16919",
    "yellow": "#f1ac4b",
}
_WIDTHS = {"s": 2, "m": 3.5, "l": 5, "xl": 10}
_NOTE_SIDE = 200
_ELBOW_MARGINS = {"s": 28, "m": 36, "l": 44, "xl": 66}
_NUMERIC_FIELDS = ("x", "y", "rotation", "opacity")
_NUMERIC_PROPS = ("w", "h", "growY", "scale", "scaleX", "scaleY", "bend", "labelPosition", "elbowMidPoint")
_ENDS = ("start", "end")
# A letter that gives the length of a whole number, the number, and a fraction that does not end in 0.
_VALID_INDEX = re.compile(r"[a-zA-Z][0-9a-zA-Z]+(?<!^a.0)(?<!^a..0)")


class _PositionedShape(NamedTuple):
    record: Record
    origin: Floats
    angle: float
    frame: Record | None
    is_hidden: bool

    def to_page(self, points: Floats) -> Floats:
        return rotate_points(points, self.angle) + self.origin


def is_tldraw(data: Record) -> bool:
    document = data.get("document")
    if isinstance(document, dict) and "pageStates" in document:
        raise InkError("a file of tldraw 1; open it in the present tldraw and save it again")
    snapshot = document if isinstance(document, dict) else data
    return "tldrawFileFormatVersion" in data or {"store", "schema"} <= snapshot.keys()


def load_pages(data: Record) -> PageReaders:
    data = data if "records" in data else data.get("document", data)
    store = _RecordStore(
        data["records"] if "records" in data else list(data["store"].values()), data.get("schema", {})
    )
    return [partial(store.read_page, page) for page in _sort_by_index(store.pages)]


def _sort_by_index(records: list[Record]) -> list[Record]:
    """Return the records in drawing order, or in file order unless all have valid fractional indices."""
    is_valid = all(_VALID_INDEX.fullmatch(record.get("index", "")) for record in records)
    return sorted(records, key=lambda record: record["index"]) if is_valid else records


class _RecordStore:
    def __init__(self, records: list[Record], schema: Record) -> None:
        self.version = schema.get("sequences", {}).get("com.tldraw.shape.draw", 0)
        if self.version > LATEST_DRAW_VERSION:
            raise InkError(f"its strokes are in version {self.version} of tldraw's format, which is too new")
        self.pages = [item for item in records if item["typeName"] == "page"]
        self.children: dict[str, list[Record]] = defaultdict(list)
        self.bindings: dict[tuple[str, str], Record] = {}
        for record in records:
            if record["typeName"] == "shape":
                shape = coerce_numbers(record, _NUMERIC_FIELDS)
                shape["props"] = coerce_numbers(record["props"], _NUMERIC_PROPS)
                self.children[record["parentId"]].append(shape)
            elif record["typeName"] == "binding" and record["type"] == "arrow":
                props = record["props"]
                self.bindings[record["fromId"], props["terminal"]] = props | {"boundShapeId": record["toId"]}
        self.orphan_count = sum(
            len(self.children[item]) for item in self.children.keys() - {other["id"] for other in records}
        )

    def _iterate_shapes(self, parent: _PositionedShape, depth: int = 1) -> Iterator[_PositionedShape]:
        check_limit(depth, MAX_NESTING_DEPTH, "levels of nesting")
        children = self.children.pop(parent.record["id"], [])  # so that a repeated id repeats nothing
        check_limit(len(children), 2 * MAX_STROKES, "strokes and texts")
        for record in _sort_by_index(children):
            shape = _PositionedShape(
                record,
                parent.to_page(np.array([record["x"], record["y"]], dtype=float)),
                parent.angle + record.get("rotation", 0),
                parent.frame or (record if record["type"] == "frame" else None),
                parent.is_hidden or record.get("opacity") == 0,
            )
            yield shape
            yield from self._iterate_shapes(shape, depth + 1)

    def read_page(self, page: Record, raw_page: RawPage) -> None:
        shapes = list(self._iterate_shapes(_PositionedShape(page, np.zeros(2), 0, None, False)))
        segments = [segment for shape in shapes for segment in shape.record["props"].get("segments", ())]
        stroke_count = sum(shape.record["type"] in ("draw", "geo", "line", "arrow") for shape in shapes)
        check_ink_size(stroke_count, sum(count_points(segment) for segment in segments))
        by_id = {shape.record["id"]: shape for shape in shapes}
        raw_page.skipped["pageless shape"], self.orphan_count = self.orphan_count, 0
        for shape in shapes:
            frame = shape.frame or {}
            raw_page.enter_layer(frame.get("id"), str(frame.get("props", {}).get("name", "")))
            self._read_shape(shape, by_id, raw_page)

    def _make_strokes(self, record: Record) -> list[Floats]:
        """Return the shape's strokes in its local coordinates."""
        props = record["props"]
        match record["type"]:
            case "draw":
                parts = [decode_segment(segment) for segment in props["segments"]]
                scales = props.get("scaleX", 1), props.get("scaleY", 1)
                points = np.vstack([np.empty((0, 2)), *parts]) * scales
                return [np.vstack([points, points[:1]]) if props.get("isClosed") else points]
            case "geo":
                size = np.array([max(props["w"], 1), max(props["h"] + props.get("growY", 0), 1)])
                is_flipped = [bool(props.get("flipX")), bool(props.get("flipY"))]
                strokes = make_geo_strokes(props["geo"], *size.tolist())
                return [np.where(is_flipped, size - stroke, stroke) for stroke in strokes]
            case "note":
                return [
                    make_rectangle(_NOTE_SIDE, _NOTE_SIDE + props.get("growY", 0)) * props.get("scale", 1)
                ]
            case "line":
                return [make_line_points(props)]
        return []

    def _get_outline(self, record: Record) -> Floats:
        """Return the shape's outline, or else its bounding box."""
        if (strokes := self._make_strokes(record)) and len(strokes[0]):
            return strokes[0]
        props = record["props"]
        return (
            make_text_box(props)
            if record["type"] == "text"
            else make_rectangle(props.get("w", 0), props.get("h", 0))
        )

    def _get_end(self, arrow: Record, name: str) -> Record:
        """Return the binding record of an end, or the end itself, which holds the binding in older files."""
        end: Record = self.bindings.get((arrow["id"], name), arrow["props"][name])
        return end

    def _make_shaft(self, arrow: _PositionedShape, by_id: dict[str, _PositionedShape]) -> Floats:
        """Return an arrow's shaft. A bound end comes from its target, since the stored position is stale."""
        props, ends, outlines = arrow.record["props"], [], []
        for name in _ENDS:
            end = self._get_end(arrow.record, name)
            if target := by_id.get(end.get("boundShapeId", "")):
                points = self._get_outline(target.record)
                anchor = end["normalizedAnchor"] if end.get("isPrecise", True) else {"x": 0.5, "y": 0.5}
                point = target.to_page(points.min(axis=0) + np.ptp(points, axis=0) * _parse_point(anchor))
                outline = target.to_page(points)
                side = get_side_direction(rotate_points(_parse_point(anchor) - 0.5, target.angle))
                ends.append(ElbowEnd(point, np.array([outline.min(axis=0), outline.max(axis=0)]), side))
                outlines.append(None if end.get("isExact") else outline)
            else:
                point = arrow.to_page(_parse_point(props[name]))
                ends.append(ElbowEnd(point, np.array([point, point])))
                outlines.append(None)
        if props.get("kind") == "elbow":
            margin = _ELBOW_MARGINS.get(props.get("size"), _ELBOW_MARGINS["m"]) * props.get("scale", 1)
            shaft = route_elbow(ends[0], ends[1], margin, props.get("elbowMidPoint", 0.5))
        else:
            shaft = make_arc_shaft(ends[0].point, ends[1].point, props.get("bend", 0))
        for boundary in outlines:
            shaft = (shaft if boundary is None else trim_shaft_start(shaft, boundary))[::-1]
        return shaft

    def _read_shape(
        self, shape: _PositionedShape, by_id: dict[str, _PositionedShape], raw_page: RawPage
    ) -> None:
        name, props = shape.record["type"], shape.record["props"]
        kind, scale = HIDDEN if shape.is_hidden else None, props.get("scale", 1)
        width = _WIDTHS.get(props.get("size"), _WIDTHS["m"]) * scale
        pen = Pen(
            _COLORS.get(props.get("color")), width, props.get("dash") in ("dashed", "dotted"), name != "draw"
        )
        strokes = [shape.to_page(stroke) for stroke in self._make_strokes(shape.record)]
        for stroke in strokes:
            raw_page.add_stroke(stroke, pen, kind)
        shape_id, label_id = shape.record["id"], (shape.record["id"], "label")
        if strokes:
            raw_page.identify_element(shape_id, strokes[0])
        if name == "highlight":
            raw_page.add_stroke([], pen, HIGHLIGHTER)
        elif name == "arrow":
            raw_page.add_stroke(shaft := self._make_shaft(shape, by_id), pen, kind)
            raw_page.identify_element(shape_id, shaft)
            target_ids = [self._get_end(shape.record, end).get("boundShapeId") for end in _ENDS]
            raw_page.bind_arrow(shape_id, shaft, target_ids)
            heads = props.get("arrowheadStart"), props.get("arrowheadEnd")
            add_arrowheads(raw_page, shaft, heads, 5 * width, pen, kind)
        elif not strokes and name not in ("text", "group", "frame"):
            raw_page.skipped[str(props.get("geo", name))[:30]] += 1
        if not (text := get_text(props)).strip():
            return
        corners, color = shape.to_page(self._get_outline(shape.record)), _COLORS.get(props.get("labelColor"))
        if kind:
            raw_page.skipped[f"{kind} text"] += 1
        elif name == "text":
            raw_page.add_caption(text, corners, pen.colour, shape_id)
        elif name == "arrow":
            raw_page.add_caption(
                text,
                make_label_box(props, interpolate_points(shaft, [props.get("labelPosition", 0.5)])[0]),
                color,
                label_id,
            )
        else:
            low, high = corners.min(axis=0), corners.max(axis=0)
            raw_page.add_caption(
                text, make_label_box(props, (low + high) / 2, 0.8 * (high - low)), color, label_id
            )
        raw_page.bind_label(label_id, shape_id)


def _parse_point(position: Record) -> Floats:
    return np.array([position["x"], position["y"]], dtype=float)
