"""The drawable elements of an SVG, each with its inherited style and transform."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Length, Matrix, Viewbox

from inklogic.core.arrays import Floats
from inklogic.core.limits import MAX_NESTING_DEPTH, check_ink_size, check_limit
from inklogic.formats.css import StyleSheet, parse_paint
from inklogic.formats.xml_parsing import get_tag

MAX_ELEMENTS = 100_000
MAX_NUMBERS = 1_000_000
SHAPES = ("path", "polyline", "line", "rect", "circle", "ellipse", "polygon")
_NON_SHAPES = ("text", "image", "foreignObject", "flowRoot")
_CONTAINERS = ("svg", "g", "a", "switch", "use")
_INHERITED = (
    *(
        "fill",
        "fill-opacity",
        "stroke",
        "stroke-width",
        "stroke-opacity",
        "stroke-dasharray",
        "color",
        "fill-rule",
    ),
    *("visibility", "marker", "marker-start", "marker-end", "font-size", "text-anchor"),
)
_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
_RMC_ROOT_ID = "CrdtId(0, 1)"
_LINK = "{http://www.w3.org/1999/xlink}href"
_IS_NUMERAL = np.isin(np.arange(256), list(b"0123456789."))


class SvgNode(NamedTuple):
    element: Element
    style: dict[str, str]
    matrix: Floats  # a point is [x, y, 1] @ matrix
    opacity: float = 1
    is_hidden: bool = False
    layer: Element | None = None
    is_copy: bool = False

    def to_page(self, points: Floats) -> Floats:
        transformed: Floats = points @ self.matrix[:2, :2] + self.matrix[2, :2]
        return transformed

    def get_paint(self, name: str) -> tuple[str | None, float]:
        """Return the color and opacity of the "fill" or "stroke"."""
        text = self.style.get(name, "black" if name == "fill" else "none")
        color, opacity = parse_paint(
            self.style.get("color", "black") if text.lower() == "currentcolor" else text
        )
        return color, opacity * parse_length(self.style.get(f"{name}-opacity", "1"), 1)

    @property
    def is_visible(self) -> bool:
        is_hidden = self.is_hidden or self.style.get("visibility") in ("hidden", "collapse")
        return bool(self.opacity) and not is_hidden

    @property
    def scale(self) -> float:
        (a, b), (c, d) = self.matrix[:2, :2].tolist()
        return float(abs(a * d - b * c) ** 0.5)


def parse_length(text: str | None, reference: float = 100) -> float:
    try:
        return float(text or 0)
    except ValueError:
        return float(Length(text).value(ppi=96, relative_length=reference, font_size=16, font_height=8))


def get_layer_name(layer: Element) -> str:
    return layer.get(f"{_INKSCAPE}label") or layer.get("id", "")


def _parse_transform(transform: str) -> Floats:
    matrix = Matrix(transform, ppi=96)
    return np.array([[matrix.a, matrix.b, 0], [matrix.c, matrix.d, 0], [matrix.e, matrix.f, 1]], dtype=float)


class SvgTree:
    """An SVG document. Coordinates are those of the outermost viewBox."""

    def __init__(self, root: Element) -> None:
        elements = list(root.iter())
        check_limit(len(elements), MAX_ELEMENTS, "SVG elements")
        self.root = root
        self.by_id = {item.get("id"): item for item in elements}
        self.styles = StyleSheet(root)
        self.has_layers = any(item.get(f"{_INKSCAPE}groupmode") == "layer" for item in elements)
        self.is_from_rmc = _RMC_ROOT_ID in self.by_id  # rmc converts reMarkable pages
        self.hidden_layers: set[Element] = set()
        self.broken_link_count = 0  # `use` elements with no target
        view = [float(item) for item in root.get("viewBox", "").replace(",", " ").split()]
        self.view = (
            view
            if len(view) == 4
            else [0, 0, parse_length(root.get("width")), parse_length(root.get("height"))]
        )
        self._sizes: dict[Element, tuple[int, int, int]] = {}
        self._count_expanded(root, 1)
        self._get_matrix = cache(_parse_transform)

    def resolve_link(self, reference: str) -> Element | None:
        match = re.search(r"^(?:url\(['\"]?)?#([^)'\"]+)", reference)
        return self.by_id.get(match[1]) if match else None

    def _get_children(self, element: Element) -> list[Element]:
        if get_tag(element) == "use":
            target = self.resolve_link(element.get("href") or element.get(_LINK, ""))
            return [] if target is None else [target]
        children = [child for child in element if get_tag(child) in (*SHAPES, *_NON_SHAPES, *_CONTAINERS)]
        if get_tag(element) == "switch":
            return [child for child in children if get_tag(child) != "foreignObject"][:1]
        return children if get_tag(element) in (*_CONTAINERS, "symbol") else []

    def _count_expanded(self, element: Element, depth: int) -> tuple[int, int, int]:
        """Check and return the counts of elements, strokes and numbers with every `use` expanded."""
        check_limit(depth, MAX_NESTING_DEPTH, "levels of nesting")
        if element not in self._sizes:
            data = element.get("d") or element.get("points") or ""
            elements, strokes, numbers = 1, int(get_tag(element) in SHAPES), _count_numbers(data)
            for child in self._get_children(element):
                child_counts = self._count_expanded(child, depth + 1)
                elements, strokes, numbers = (
                    elements + child_counts[0],
                    strokes + child_counts[1],
                    numbers + child_counts[2],
                )
                check_ink_size(strokes)
            check_limit(elements, MAX_ELEMENTS, "SVG elements")
            check_limit(numbers, MAX_NUMBERS, "numbers in SVG paths")
            self._sizes[element] = elements, strokes, numbers
        return self._sizes[element]

    def iterate_nodes(self) -> Iterator[SvgNode]:
        pending = [self._make_child_node(self.root, SvgNode(self.root, {}, np.eye(3)))]
        while pending:
            node = pending.pop()
            children = self._get_children(node.element)
            self.broken_link_count += get_tag(node.element) == "use" and not children
            pending += [self._make_child_node(child, node) for child in reversed(children)]
            if get_tag(node.element) in (*SHAPES, *_NON_SHAPES) or node.element is node.layer:
                yield node

    def _make_child_node(self, element: Element, parent: SvgNode) -> SvgNode:
        own = self.styles.get_style(element)
        style = parent.style | {
            name: own[name] for name in _INHERITED if own.get(name, "inherit") != "inherit"
        }
        matrix, layer, is_hidden = parent.matrix, parent.layer, own.get("display") == "none"
        for transform in (own.get("transform"), self._get_viewport_transform(element, parent.element)):
            matrix = self._get_matrix(transform) @ matrix if transform else matrix
        if layer is None and self._is_layer(element, parent.element):
            layer = element
            if is_hidden:
                self.hidden_layers.add(layer)
                is_hidden = False
        opacity = parent.opacity * parse_length(own.get("opacity", "1"), 1)
        is_copy = parent.is_copy or get_tag(element) == "use"
        return SvgNode(element, style, matrix, opacity, parent.is_hidden or is_hidden, layer, is_copy)

    def _is_layer(self, element: Element, parent: Element) -> bool:
        """Return whether `element` is an Inkscape layer or, in other apps' files, a named top-level group."""
        if self.has_layers:
            return element.get(f"{_INKSCAPE}groupmode") == "layer"
        if self.is_from_rmc:
            return parent.get("id") == _RMC_ROOT_ID and get_tag(element) == "g"
        return parent is self.root and get_tag(element) == "g" and "id" in element.attrib

    def _get_viewport_transform(self, element: Element, parent: Element) -> str:
        """Return the transform that the element's position and viewBox imply."""
        if get_tag(element) not in ("use", "svg", "symbol"):
            return ""
        width, height = self.view[2:]
        x, y = parse_length(element.get("x"), width), parse_length(element.get("y"), height)
        sized = parent if get_tag(parent) == "use" and parent.get("width") else element
        size = (
            parse_length(sized.get("width", "100%"), width),
            parse_length(sized.get("height", "100%"), height),
        )
        aspect = element.get("preserveAspectRatio")
        if element is self.root:
            is_stretched = aspect == "none" and all((*size, width, height))
            return f"scale(1, {size[1] / height * width / size[0]})" if is_stretched else ""
        if "viewBox" not in element.attrib or not all(size):
            return f"translate({x}, {y})"
        view = Viewbox(element.get("viewBox"))
        return str(Viewbox.viewbox_transform(x, y, *size, view.x, view.y, view.width, view.height, aspect))


def _count_numbers(data: str) -> int:
    """Return the approximate count of numbers, weighted if there are arcs, which give many points."""
    weight = 5 if "a" in data or "A" in data else 1
    if len(data) < 200:
        return weight * len(data) // 4
    is_numeral = _IS_NUMERAL[np.frombuffer(data.encode(), np.uint8)]
    return weight * max(int(np.count_nonzero(is_numeral[1:] > is_numeral[:-1])), data.count("."))
