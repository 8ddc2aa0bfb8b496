"""SVG paths, shapes and text as strokes and captions."""

from functools import partial
from xml.etree.ElementTree import Element

import numpy as np

from inklogic.core.colors import WHITE
from inklogic.core.errors import InkError
from inklogic.core.limits import check_ink_size
from inklogic.core.sketch import Pen
from inklogic.formats.outlines import add_arrowheads
from inklogic.formats.raw_page import HIDDEN, PAPER, PageReaders, RawPage, VectorPath
from inklogic.formats.svg_paths import flatten_element
from inklogic.formats.svg_text import read_text_node
from inklogic.formats.svg_tree import SHAPES, SvgNode, SvgTree, get_layer_name, parse_length
from inklogic.formats.vector import BACKGROUND, EVEN_ODD_FILL, NONZERO_FILL, extract_strokes, is_sliver
from inklogic.formats.xml_parsing import get_tag

_FILLABLE = ("rect", "circle", "ellipse", "polygon", "path", "image")
_NOUNS = {"foreignObject": "HTML block", "flowRoot": "flowed text"}


def load_pages(root: Element) -> PageReaders:
    return [partial(_read_page, root)]


def _read_page(root: Element, raw_page: RawPage) -> None:
    tree, subpaths = SvgTree(root), []
    nodes = list(tree.iterate_nodes())
    stroked = (node.element.get("d", "") for node in nodes if node.style.get("stroke", "none") != "none")
    check_ink_size(sum(data.count("M") + data.count("m") for data in stroked))
    for node in nodes:
        _enter_layer(node, tree, raw_page)
        if (name := get_tag(node.element)) == "text":
            read_text_node(node, tree, raw_page)
        elif name not in SHAPES:
            raw_page.skipped[_NOUNS.get(name, name)] += node.element is not node.layer
        elif isinstance(result := _get_subpaths(node, tree), str):
            raw_page.skipped[result] += 1
        else:
            subpaths += result
    raw_page.is_paper_plain = tree.is_from_rmc
    if nodes and get_tag(nodes[0].element) in SHAPES and _get_subpaths(nodes[0], tree) == BACKGROUND:
        is_filled = (get_tag(node.element) in _FILLABLE and node.get_paint("fill")[1] for node in nodes[1:])
        raw_page.paper_color, raw_page.is_paper_plain = (
            nodes[0].get_paint("fill")[0] or WHITE,
            not any(is_filled),
        )
    if raw_page.skipped["image"] and not subpaths:
        raise InkError("an SVG that holds a picture and no strokes; supply the picture itself")
    raw_page.skipped.update(
        {"style rule": tree.styles.unsupported_count, "broken link": tree.broken_link_count}
    )
    for stroke in extract_strokes(subpaths, np.array(tree.view[2:]), raw_page, tree.is_from_rmc):
        node, pen = stroke.owner, stroke.pen
        _enter_layer(node, tree, raw_page)
        raw_page.add_stroke(stroke.points, pen, stroke.kind)
        heads = _get_arrowhead(node, "marker-start", tree), _get_arrowhead(node, "marker-end", tree)
        if any(heads) and stroke.kind != PAPER:
            add_arrowheads(raw_page, stroke.points, heads, 8 * (pen.width or 1), pen, stroke.kind)


def _enter_layer(node: SvgNode, tree: SvgTree, raw_page: RawPage) -> None:
    name = "" if node.layer is None else get_layer_name(node.layer)
    raw_page.enter_layer(node.layer, name, node.layer in tree.hidden_layers)


def _get_subpaths(node: SvgNode, tree: SvgTree) -> list[VectorPath] | str:
    """Return the node's subpaths, or the noun under which it is skipped."""
    (color, opacity), (fill, fill_opacity) = node.get_paint("stroke"), node.get_paint("fill")
    name, width = get_tag(node.element), abs(parse_length(node.style.get("stroke-width", "1"))) * node.scale
    is_stroked = bool(opacity and width)
    is_filled = bool(fill_opacity) and name != "line"
    kind = HIDDEN if not node.is_visible or not (is_stroked or is_filled) else None
    is_freehand = name in ("path", "polyline")
    is_outline = is_freehand and is_filled and not is_stroked
    if is_outline and kind:
        return f"{HIDDEN} filled area"
    if is_outline and node.is_copy and node.element.get("id", "glyph").lower().startswith("glyph"):
        return "glyph"
    paint_server = tree.resolve_link(node.style.get("fill", ""))
    if not is_stroked and paint_server is not None and get_tag(paint_server) == "pattern":
        return BACKGROUND
    strokes = [node.to_page(points) for points in flatten_element(node.element, tree.view)]
    if is_filled and not is_stroked and all(tree.view[2:]) and strokes and len(strokes[0]):
        extent = np.ptp(strokes[0], axis=0)
        if (extent >= 0.999 * np.array(tree.view[2:])).all() and not (is_freehand and len(strokes[0]) > 6):
            return BACKGROUND
    is_solid = is_filled and (fill == color or not is_stroked)
    if is_outline or (
        is_solid and (is_freehand or name == "polygon") and strokes and all(map(is_sliver, strokes))
    ):
        kind = kind or (EVEN_ODD_FILL if node.style.get("fill-rule") == "evenodd" else NONZERO_FILL)
        opacity = fill_opacity * node.opacity
        return [VectorPath(points, Pen(fill), opacity, kind, node.layer, node) for points in strokes]
    if is_filled and not is_stroked:
        if fill == WHITE:
            return BACKGROUND
        color, opacity, width = fill, fill_opacity, 0
    dashes = node.style.get("stroke-dasharray", "none")
    pen = Pen(color, width, any(digit in dashes for digit in "123456789"), not is_freehand)
    return [VectorPath(points, pen, opacity * node.opacity, kind, node.layer, node) for points in strokes]


def _get_arrowhead(node: SvgNode, end: str, tree: SvgTree) -> str | None:
    marker = tree.resolve_link(node.style.get(end, node.style.get("marker", "")))
    if marker is None:
        return None
    shapes = {get_tag(element) for element in marker.iter()}
    return "dot" if shapes & {"circle", "ellipse"} else "square" if "rect" in shapes else "arrow"
