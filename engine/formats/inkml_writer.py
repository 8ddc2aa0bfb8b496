"""Writes strokes, pens, typed text and labels as InkML."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.sketch import Caption, Pen, Sketch, Symbol
from inklogic.core.xml_text import sanitize_text, serialize_xml

_ID = "xml:id"
_ANNOTATIONS = ("source", "target", "owner", "text", "value")


def serialize_strokes(strokes: Sequence[Floats], symbols: Sequence[Symbol] = ()) -> bytes:
    return serialize_sketch(Sketch(tuple(strokes)), symbols)


def serialize_sketch(sketch: Sketch, symbols: Sequence[Symbol] = (), writer: str | None = None) -> bytes:
    """Return lossless InkML. Times are kept if all strokes have them."""
    strokes = sketch.strokes
    channels = "XYT"[: min((stroke.shape[1] for stroke in strokes if len(stroke)), default=2)]
    root = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    trace_format = SubElement(root, "traceFormat")
    for name in channels:
        SubElement(trace_format, "channel", name=name, type="decimal")
    if sketch.is_traced:
        SubElement(root, "annotation", type="traced").text = "true"
    if writer is not None:
        SubElement(root, "annotation", type="writer").text = sanitize_text(writer)
    brushes = _append_brushes(root, sketch.pens)
    for index, stroke in enumerate(strokes):
        trace = SubElement(root, "trace", {_ID: f"t{index}"} if symbols else {})
        trace.text = ",".join(" ".join(map(_format_number, point[: len(channels)])) for point in stroke)
        if brush := brushes.get(sketch.get_pen(index)):
            trace.set("brushRef", f"#{brush}")
    for caption in sketch.captions:
        _append_caption(root, caption)
    for symbol in symbols:
        group = SubElement(root, "traceGroup", {_ID: symbol.id})
        annotations = {"truth": symbol.label} | {name: getattr(symbol, name) for name in _ANNOTATIONS}
        for kind, annotation in annotations.items():
            if annotation is not None:
                SubElement(group, "annotation", type=kind).text = sanitize_text(annotation)
        for stroke_index, first, last in symbol.ink:
            is_whole = last - first + 1 == len(strokes[stroke_index])
            part = {} if is_whole else {"from": str(first + 1), "to": str(last + 1)}
            SubElement(group, "traceView", part, traceDataRef=f"#t{stroke_index}")
    return serialize_xml(root)


def _format_number(value: float) -> str:
    return np.format_float_positional(value, trim="-")


def _append_brushes(root: Element, pens: Iterable[Pen]) -> dict[Pen, str]:
    """Define a brush for each pen and return their ids. Widths are in the units of the points."""
    names = {
        pen: f"b{index}"
        for index, pen in enumerate(dict.fromkeys(candidate for candidate in pens if candidate != Pen()))
    }
    definitions = SubElement(root, "definitions") if names else root
    for pen, name in names.items():
        brush = SubElement(definitions, "brush", {_ID: name})
        properties = {
            "color": pen.colour,
            "width": None if pen.width is None else _format_number(pen.width),
            "dashed": "true" if pen.is_dashed else None,
            "readyMade": "true" if pen.is_ready_made else None,
        }
        for kind, value in properties.items():
            if value is not None:
                SubElement(brush, "brushProperty", name=kind, value=value)
    return names


def _append_caption(root: Element, caption: Caption) -> None:
    bounds = {side: _format_number(getattr(caption, side)) for side in ("left", "top", "right", "bottom")}
    color = {"color": caption.colour} if caption.colour else {}
    annotation = SubElement(root, "annotationXML", type="caption")
    SubElement(annotation, "caption", bounds | color, xmlns="").text = sanitize_text(caption.text)
