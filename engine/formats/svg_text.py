"""SVG's typed text, whose size is estimated from the font size."""

from xml.etree.ElementTree import Element

import numpy as np

from inklogic.formats.outlines import make_rectangle
from inklogic.formats.raw_page import HIDDEN, RawPage, estimate_text_size
from inklogic.formats.svg_tree import SvgNode, SvgTree, parse_length
from inklogic.formats.xml_parsing import get_tag

_SPANS = ("tspan", "textPath", "a")
_FONT_SIZE = 16


def read_text_node(node: SvgNode, tree: SvgTree, raw_page: RawPage) -> None:
    if not node.is_visible:
        raw_page.skipped[f"{HIDDEN} text"] += 1
        return
    style, attributes, text = node.style, node.element.attrib, _extract_text(node.element)
    first = next((child for child in node.element if get_tag(child) in _SPANS), None)
    if first is not None and not (node.element.text or "").strip():
        style, attributes = style | tree.styles.get_style(first), attributes | first.attrib
    size = parse_length(style.get("font-size"), _FONT_SIZE) or _FONT_SIZE
    width, height = estimate_text_size(text, size)
    left = _parse_first_length(attributes.get("x", ""), tree.view[2])
    left -= width * {"middle": 0.5, "end": 1}.get(style.get("text-anchor", ""), 0)
    top = _parse_first_length(attributes.get("y", ""), tree.view[3]) - size
    raw_page.add_caption(
        text, node.to_page(make_rectangle(width, height) + np.array([left, top])), node.get_paint("fill")[0]
    )


def _parse_first_length(lengths: str, reference: float) -> float:
    """Return the first of a list of lengths: each character may have its own position."""
    return parse_length(lengths.replace(",", " ").strip().partition(" ")[0], reference)


def _extract_text(element: Element) -> str:
    lines = [[element.text or ""]]
    for child in element:
        if "y" in child.attrib or {"x", "dy"} <= child.attrib.keys():
            lines.append([])
        lines[-1] += [*(child.itertext() if get_tag(child) in _SPANS else ()), child.tail or ""]
    return "\n".join(filter(None, (" ".join("".join(line).split()) for line in lines)))
