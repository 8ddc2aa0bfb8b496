"""A draw.io file. Edges are connected to their vertices, and text moves with what it labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import degrees
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import shapely

from inklogic.core.arrays import Floats, get_box_center
from inklogic.core.xml_text import serialize_xml
from inklogic.output.exports.context import ENDS, ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from inklogic.output.exports.neat.picture import Connector, Figure, Path, Picture, Style, TextBlock
from inklogic.output.exports.writers.drawio_branches import extend_connectors
from inklogic.output.exports.writers.drawio_shapes import build_stencil, build_vertex, format_point
from inklogic.output.exports.writers.paths import format_number
from inklogic.recognition.interpretation.link_ends import get_caption_id

LAYER_ID = "1"
MARGIN = 40
CONTAINER_STYLE = "container=1;collapsible=0;"


def write_page(context: ExportContext) -> Element:
    """Return one page. No style has html=1, so labels are plain text."""
    picture, page_number = build_picture(context), context.diagram.sketch.page or 1
    page = Element("diagram", id=f"page-{page_number}", name=f"Page {page_number}")
    model = _GraphModel(SubElement(SubElement(page, "mxGraphModel", grid="0", page="0"), "root"), picture)
    input_counts = Counter(
        symbol_id
        for net in context.diagram.nets
        for symbol_id, port in net.terminals
        if port in (context.get_look(context.symbols[symbol_id]).inputs or ())
    )
    containers = {node.id: node.owner for node in context.nodes if node.owner in picture.figures}

    def get_depth(figure_id: str) -> int:
        return 1 + get_depth(containers[figure_id]) if figure_id in containers else 0

    for figure_id in sorted(picture.figures, key=get_depth):
        model.add_figure(
            figure_id, picture.figures[figure_id], input_counts[figure_id], containers.get(figure_id)
        )
    text_ends = []
    for connector, ends in extend_connectors(context, picture):
        model.add_edge(connector)
        text_ends += [(connector.id, role, end) for role, end in zip(ENDS, ends, strict=True) if end]
    for group in picture.ink_groups:
        for index, (style, strokes) in enumerate(groupby(group.strokes, lambda stroke: stroke.style), 1):
            paths = [Path(stroke.points) for stroke in strokes]
            points = np.concatenate([path.points for path in paths])
            corner, size = points.min(axis=0), np.maximum(np.ptp(points, axis=0), 1)
            stencil = build_stencil([path.translate(-corner) for path in paths], size)
            cell_style = f"{stencil};connectable=0;{_format_pen(style)}"
            model.add_vertex(f"{group.symbol.id}-{index}", cell_style, corner, size, group.symbol.owner)
    for index, text in enumerate(picture.texts, 1):
        model.add_text(f"t{index}", text)
    centers = {
        get_caption_id(index): np.reshape(caption[1:5], (2, 2)).mean(axis=0) * context.scale
        for index, (caption, _) in enumerate(context.captions)
    }
    for edge_id, role, end in text_ends:
        if end in context.symbols:
            points = np.concatenate(context.get_ink(context.symbols[end]))
            centers[end] = get_box_center(points)
        if end in centers:
            model.connect_to_text(edge_id, role, centers[end])
    return page


def write_document(pages: Sequence[Element]) -> bytes:
    root = Element("mxfile", host="inklogic")
    root.extend(pages)
    return serialize_xml(root)


class _GraphModel:
    def __init__(self, root: Element, picture: Picture) -> None:
        self.root, self.origin = root, picture.bounds[0] - MARGIN
        self.vertices = {figure_id: build_vertex(figure) for figure_id, figure in picture.figures.items()}
        self.cells: dict[str, Element] = {}
        self.text_boxes: dict[str, shapely.Geometry] = {}  # of the vertices that are not figures
        self.edge_lines = defaultdict[str | None, dict[str, shapely.Geometry]](dict)  # by symbol and edge id
        SubElement(root, "mxCell", id="0")
        SubElement(root, "mxCell", {"id": LAYER_ID, "parent": "0"})

    def _add_cell(self, cell_id: str, parent: str, **attributes: str) -> Element:
        self.cells[cell_id] = SubElement(
            self.root, "mxCell", {"id": cell_id, "parent": parent, "value": ""} | attributes
        )
        return self.cells[cell_id]

    def _find_edge(self, symbol_id: str | None, point: Floats) -> tuple[str, dict[str, str]]:
        """Return the symbol's edge that is nearest to `point`, and the offset of `point` from its middle."""
        lines = self.edge_lines[symbol_id]
        edge_id = min(lines, key=lambda edge_id: lines[edge_id].distance(shapely.points(point)))
        middle = shapely.get_coordinates(lines[edge_id].interpolate(0.5, normalized=True))[0]
        return edge_id, format_point(point - middle) | {"as": "offset"}

    def add_vertex(
        self, cell_id: str, style: str, corner: Floats, size: Floats, owner: str | None = None
    ) -> Element:
        geometry = Element(
            "mxGeometry",
            {"width": format_number(size[0]), "height": format_number(size[1]), "as": "geometry"},
        )
        if cell_id not in self.vertices:
            self.text_boxes[cell_id] = shapely.box(*corner, *corner + size)
        parent, position = LAYER_ID, format_point(corner - self.origin)
        if owner in self.vertices:
            parent, box = owner, self.vertices[owner]
            position = format_point(corner - (box.center - box.size / 2))
        elif owner in self.edge_lines:
            (parent, offset), position = self._find_edge(owner, corner), {"relative": "1"}
            SubElement(geometry, "mxPoint", offset)
        geometry.attrib = position | geometry.attrib
        cell = self._add_cell(cell_id, parent, style=style, vertex="1")
        cell.append(geometry)
        return cell

    def add_figure(self, figure_id: str, figure: Figure, input_count: int, container: str | None) -> None:
        vertex = self.vertices[figure_id]
        style = vertex.style.replace("{inputs}", str(input_count))
        style += f";{_format_pen(figure.style, figure.look.filled)}"
        style += f"rotation={format_number(degrees(vertex.angle))};" if vertex.angle else ""
        style += "".join(f"flip{axis}=1;" for axis, sign in zip("HV", vertex.flip, strict=True) if sign < 0)
        self.add_vertex(figure_id, style, vertex.center - vertex.size / 2, vertex.size, container)
        if container and CONTAINER_STYLE not in self.cells[container].attrib["style"]:
            self.cells[container].attrib["style"] += CONTAINER_STYLE

    def connect_to_text(self, edge_id: str, role: str, center: Floats) -> None:
        """Connect the source or target of an edge to the text or ink cell that is drawn at `center`."""
        if self.text_boxes:
            cell_id = list(self.text_boxes)[
                shapely.distance(
                    shapely.centroid(list(self.text_boxes.values())), shapely.Point(center)
                ).argmin()
            ]
            if self.text_boxes[cell_id].intersects(shapely.Point(center)):
                self.cells[edge_id].set(role, cell_id)
                self.cells[cell_id].set(
                    "style", self.cells[cell_id].attrib["style"].replace("connectable=0;", "")
                )

    def add_edge(self, connector: Connector) -> None:
        start, end = ("classic" if has_head else "none" for has_head in connector.heads)
        style = f"startArrow={start};endArrow={end};rounded=0;curved={int(connector.is_smooth)};"
        cell = self._add_cell(connector.id, LAYER_ID, edge="1")
        self.edge_lines[connector.symbol.id][connector.id] = shapely.linestrings(connector.points)
        geometry = SubElement(cell, "mxGeometry", {"relative": "1", "as": "geometry"})
        for role, key, figure_id, point in zip(
            ("source", "target"), ("exit", "entry"), connector.ends, connector.points[[0, -1]], strict=True
        ):
            SubElement(geometry, "mxPoint", format_point(point - self.origin) | {"as": f"{role}Point"})
            if figure_id:
                cell.set(role, figure_id)
                x, y = self.vertices[figure_id].to_relative(point)
                style += f"{key}X={x:.3f};{key}Y={y:.3f};{key}Perimeter=0;"
        cell.set("style", style + _format_pen(connector.style))
        if len(connector.points) > 2:
            waypoints = SubElement(geometry, "Array", {"as": "points"})
            waypoints.extend(
                Element("mxPoint", format_point(point - self.origin)) for point in connector.points[1:-1]
            )

    def add_text(self, cell_id: str, text: TextBlock) -> None:
        """Make it the label of its owner if that has none and would show it upright, or else a child."""
        cell = None
        if text.is_inside and text.owner and abs(self.vertices[text.owner].angle) < np.pi / 3:
            cell = self.cells[text.owner]
        elif text.owner in self.edge_lines and text.owner not in self.vertices:
            edge_id, offset = self._find_edge(text.owner, text.center)
            if not self.cells[edge_id].get("value"):
                cell = self.cells[edge_id]
                SubElement(cell[0], "mxPoint", offset)
        if cell is None:
            cell = self.add_vertex(cell_id, "text;", text.center - text.size / 2, text.size, text.owner)
        font = f"fontSize={format_number(text.font_size)};fontColor={text.colour};"
        style = f"{cell.attrib['style']}align={text.align};spacing=0;verticalAlign=middle;{font}"
        cell.attrib |= {"value": "\n".join(text.lines), "style": style}


def _format_pen(style: Style, is_filled: bool = False) -> str:
    return (
        f"strokeColor={style.color};strokeWidth={format_number(style.width)};dashed={int(style.is_dashed)};"
        f"fillColor={style.color if is_filled else 'none'};"
    )
