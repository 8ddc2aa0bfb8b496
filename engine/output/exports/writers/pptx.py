"""A PowerPoint presentation with a slide for each page: native shapes, their text, and glued connectors.

A symbol is the preset that its look declares, or else a freeform with a connection site wherever a line meets
it. A line that no preset connector follows closely is a freeform with a short glued connector at each end.
"""

import io
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import degrees, remainder, tau
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsuri
from pptx.util import Emu, Pt

from inklogic.core.arrays import Floats, norm
from inklogic.core.printable import printable
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from inklogic.output.exports.neat.picture import Connector, Path, Picture, Style, TextBlock
from inklogic.output.exports.writers.pptx_routes import ConnectorRoute, fit_route
from inklogic.output.exports.writers.pptx_shapes import (
    ShapeGeometry,
    build_custom_geometry,
    build_figure_geometry,
    build_preset,
)

BLANK_LAYOUT = 6  # of python-pptx's default template
MARGIN = 0.05  # of the slide, on each side
MAX_EMU_PER_PIXEL = 1.5 * 9525  # a small diagram is enlarged by at most half
MIN_ROUTE_TOLERANCE, ROUTE_TOLERANCE_FRACTION = 12, 0.1  # in pixels, and of the line's length
EXACT_ROUTE_TOLERANCE = 2  # pixels
STUB_LENGTH = 10  # pixels
FONT = "Arial"

Anchor = tuple[str, int]  # the key of a shape, and the index of one of its connection sites


def write_page(context: ExportContext) -> tuple[Picture, set[str]]:
    """Return the picture, and the ids of the lines whose exact path matters: wires and zigzags."""
    picture = build_picture(context)
    return picture, {
        line.id
        for line in picture.connectors
        if line.symbol.label not in context.domain.links or context.get_look(line.symbol).jagged
    }


def write_document(pages: Sequence[tuple[Picture, set[str]]]) -> bytes:
    presentation = Presentation()
    properties = presentation.core_properties
    properties.author = properties.last_modified_by = "inklogic"
    properties.title = properties.comments = ""
    slide_size = np.array([presentation.slide_width, presentation.slide_height])
    for picture, exact_ids in pages:
        slide = presentation.slides.add_slide(presentation.slide_layouts[BLANK_LAYOUT])
        _SlideWriter(slide.shapes, picture, slide_size).write(exact_ids)
    content = io.BytesIO()
    presentation.save(content)
    return _repack_archive(content)


def _repack_archive(content: io.BytesIO) -> bytes:
    """Return the archive with fixed timestamps, and with the comment that marks an unedited export."""
    output = io.BytesIO()
    with ZipFile(content) as source, ZipFile(output, "w") as archive:
        archive.comment = b'creator="inklogic"'
        for name in source.namelist():
            archive.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return output.getvalue()


class _SlideWriter:
    def __init__(self, tree: Any, picture: Picture, slide_size: Floats) -> None:
        self.tree, self.picture, (low, high) = tree, picture, picture.bounds
        tree.turbo_add_enabled = True  # otherwise each new shape scans the slide for a free id
        self.scale = min(MAX_EMU_PER_PIXEL, *((1 - 2 * MARGIN) * slide_size / np.maximum(high - low, 1)))
        self.origin = (low + high - slide_size / self.scale) / 2
        self.shapes: dict[str, Any] = {}
        self.geometries: dict[str, ShapeGeometry] = {}
        self.straight_lines: set[frozenset[Anchor | None]] = set()

    def write(self, exact_ids: set[str]) -> None:
        picture, contacts, owned = self.picture, defaultdict(list), defaultdict(list)
        for connector in picture.connectors:
            for figure_id, point in zip(connector.ends, connector.points[[0, -1]], strict=True):
                contacts[figure_id].append(point)
        for key, figure in picture.figures.items():
            outline = build_figure_geometry(figure, contacts[key])
            self._add_shape(key, figure.symbol.label, outline, figure.style, figure.look.filled)
        for connector in picture.connectors:
            self._add_line(connector, connector.id in exact_ids)
        for group in picture.ink_groups:
            for index, (style, strokes) in enumerate(groupby(group.strokes, lambda stroke: stroke.style), 1):
                outline = build_custom_geometry([Path(stroke.points) for stroke in strokes])
                shape = self._add_shape(f"{group.symbol.id}-{index}", group.symbol.label, outline, style)
                owned[group.symbol.owner].append(shape)
        for text in picture.texts:
            geometry = self.geometries.get(text.owner or "")
            if text.is_inside and text.owner and geometry and abs(remainder(geometry.angle, tau)) < tau / 6:
                self._set_text(self.shapes[text.owner], text)
            else:
                box = self.tree.add_textbox(*self._to_emu_box(text.center, text.size))
                self._set_text(box, text)
                owned[text.owner].append(box)
        for key in picture.figures:
            if owned[key]:  # so that they move together
                self.tree.add_group_shape([self.shapes[key], *owned[key]]).name = f"{key} group"

    def _to_emu_box(self, center: Floats, size: Floats) -> list[Emu]:
        """Return the left, top, width and height on the slide."""
        return [Emu(round(self.scale * value)) for value in (*(center - size / 2 - self.origin), *size)]

    def _add_shape(
        self,
        key: str,
        label: str,
        geometry: ShapeGeometry,
        style: Style,
        is_filled: bool = False,
        heads: Sequence[bool] = (False, False),
    ) -> Any:
        shape = self.tree.add_shape(MSO_SHAPE.RECTANGLE, *self._to_emu_box(geometry.center, geometry.size))
        shape.name, shape.rotation = printable(f"{key} {label}"), degrees(geometry.angle)
        shape.element.flipH = geometry.is_flipped
        fill = _build_fill(style) if is_filled else Element("a:noFill")
        _set_properties(shape, geometry.element, fill, self._build_outline(style, heads))
        self.shapes[key], self.geometries[key] = shape, geometry
        return shape

    def _find_anchor(self, key: str | None, point: Floats) -> Anchor | None:
        return (key, self.geometries[key].find_site(point)) if key else None

    def _add_line(self, connector: Connector, is_exact: bool) -> None:
        """Add one preset connector if that follows the line closely enough, and otherwise a freeform."""
        drawn = connector.line.flat
        anchors = [self._find_anchor(*end) for end in zip(connector.ends, drawn[[0, -1]], strict=True)]
        points = drawn.copy()
        for end, anchor in zip((0, -1), anchors, strict=True):
            points[end] = self.geometries[anchor[0]].sites[anchor[1]] if anchor else points[end]
        # The neighbor of a moved end follows it, if their segment was horizontal or vertical.
        for end, neighbor in ((0, 1), (-1, -2)) if len(points) > 2 else ():
            is_aligned = np.abs(drawn[end] - drawn[neighbor]) < 1e-6
            points[neighbor, is_aligned] = points[end, is_aligned]
        if len(points) == 2 and all(anchors):
            # Two straight lines between the same sites would hide each other, so the second stays as drawn.
            points = drawn if frozenset(anchors) in self.straight_lines else points
            self.straight_lines.add(frozenset(anchors))
        route = fit_route(points, connector.is_smooth)
        length = norm(np.diff(points, axis=0)).sum()
        tolerance = max(MIN_ROUTE_TOLERANCE, ROUTE_TOLERANCE_FRACTION * length)
        if route.error <= (EXACT_ROUTE_TOLERANCE if is_exact or not any(anchors) else tolerance):
            self._add_connector(connector, route, points[[0, -1]], anchors, connector.heads)
        else:
            self._add_freeform_line(connector, points, anchors)

    def _add_freeform_line(self, connector: Connector, points: Floats, anchors: list[Anchor | None]) -> None:
        """Add the line as a shape. Only connectors can be glued, so a short one joins each end."""
        stubs, heads = [], list(connector.heads)
        for end, anchor in enumerate(anchors):
            if anchor:
                tip, neighbor = points[[0, 1]] if end == 0 else points[[-1, -2]]
                joint = tip + (neighbor - tip) * min(
                    0.5, STUB_LENGTH / max(float(norm(neighbor - tip)), 1e-6)
                )
                stubs.append((anchor, np.array([tip, joint]), heads[end]))
                points[-end], heads[end] = joint, False
        geometry = build_custom_geometry([Path(points)], [ends[1] for _, ends, _ in stubs])
        key = f"{connector.id} line"
        self._add_shape(key, connector.symbol.label, geometry, connector.style, heads=heads)
        for anchor, ends, has_head in stubs:
            stub_anchors = [anchor, self._find_anchor(key, ends[1])]
            self._add_connector(connector, fit_route(ends, False), ends, stub_anchors, (has_head, False))

    def _add_connector(
        self,
        connector: Connector,
        route: ConnectorRoute,
        ends: Floats,
        anchors: Sequence[Anchor | None],
        heads: Sequence[bool],
    ) -> None:
        shape = self.tree.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0)
        shape.name = printable(f"{connector.id} {connector.symbol.label}")
        shape.left, shape.top, shape.width, shape.height = self._to_emu_box(
            ends.mean(axis=0), abs(route.span)
        )
        shape.rotation = degrees(route.angle)
        shape.element.flipH, shape.element.flipV = (route.span < 0).tolist()
        adjustments = {f"adj{index}": value for index, value in enumerate(route.adjustments, 1)}
        _set_properties(
            shape, build_preset(route.preset, adjustments), self._build_outline(connector.style, heads)
        )
        # python-pptx's begin_connect knows only the four sites of a rectangle, and moves the end there.
        for tag, anchor in zip(("a:stCxn", "a:endCxn"), anchors, strict=True):
            if anchor:
                connection = Element(tag, id=str(self.shapes[anchor[0]].shape_id), idx=str(anchor[1]))
                shape.element.nvCxnSpPr.cNvCxnSpPr.append(_parse_element(connection))

    def _build_outline(self, style: Style, heads: Sequence[bool]) -> Element:
        outline = Element("a:ln", w=str(min(round(style.width * self.scale), Pt(1584))), cap="rnd")
        outline.append(_build_fill(style))
        SubElement(outline, "a:prstDash", val="dash" if style.is_dashed else "solid")
        SubElement(outline, "a:round")
        for tag, has_head in zip(("a:headEnd", "a:tailEnd"), heads, strict=True):
            SubElement(outline, tag, type="triangle" if has_head else "none")
        return outline

    def _set_text(self, shape: Any, text: TextBlock) -> None:
        frame = shape.text_frame
        frame.text = "\n".join(text.lines)
        frame.word_wrap, frame.vertical_anchor = False, MSO_ANCHOR.MIDDLE
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        for paragraph in frame.paragraphs:
            paragraph.alignment = PP_ALIGN.CENTER if text.align == "center" else PP_ALIGN.LEFT
            for run in paragraph.runs:
                run.font.name = FONT
                run.font.color.rgb = RGBColor.from_string(text.colour[1:])  # type: ignore[no-untyped-call]
                run.font.size = Emu(round(np.clip(text.font_size * self.scale, Pt(1), Pt(4000))))


def _build_fill(style: Style) -> Element:
    fill = Element("a:solidFill")
    SubElement(fill, "a:srgbClr", val=style.color[1:].upper())
    return fill


def _parse_element(element: Element) -> Any:
    """Return `element`, whose tags have the prefix of DrawingML, as a python-pptx element."""
    element.set("xmlns:a", nsuri("a"))
    return parse_xml(tostring(element))


def _set_properties(shape: Any, *elements: Element) -> None:
    """Replace the shape's geometry by `elements`, and remove the theme's style, which adds a shadow."""
    properties = shape.element.spPr
    properties[1:] = list(map(_parse_element, elements))  # after a:xfrm
    shape.element.remove(*shape.element.xpath("p:style"))
