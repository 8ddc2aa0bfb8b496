"""Xournal's .xoj and Xournal++'s .xopp. Neither stores which layers are hidden."""

from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.colors import WHITE, parse_hex_color
from inklogic.core.errors import InkError
from inklogic.core.limits import check_ink_size
from inklogic.core.sketch import Pen, validate_stroke
from inklogic.formats.compression import GZIP, ZIP, ZipArchive, decompress_gzip
from inklogic.formats.raw_page import ERASER, HIGHLIGHTER, PageReaders, RawPage, estimate_text_size
from inklogic.formats.xml_parsing import parse_xml
lazy from inklogic.formats.xournal_neat import count_generated_elements, is_generated

NEAT_LAYER = "Neat (inklogic)"  # an export's copy of the ink under it, and so read only if it is picked
ZIP_MEMBER = "content.xml"
_COLORS = {
    "black": "#000000",
    "blue": "#3333cc",
    "red": "#ff0000",
    "green": "#008000",
    "gray": "#808080",
    "lightblue": "#00c0ff",
    "lightgreen": "#00ff00",
    "magenta": "#ff00ff",
    "orange": "#ff8000",
    "yellow": "#ffff00",
    "white": "#ffffff",
}
_PAPER_COLORS = {
    "blue": "#a0e8ff",
    "pink": "#ffc0d4",
    "green": "#80ffc0",
    "orange": "#ffc080",
    "yellow": "#ffff80",
}
_KINDS = {"eraser": ERASER, "highlighter": HIGHLIGHTER}
_NOUNS = {"teximage": "LaTeX formula"}
_BACKGROUNDS = {"pdf": "PDF background", "pixmap": "background image"}


def parse_document(content: bytes) -> Element:
    """Return the root element of a gzip, zip or plain file."""
    if content.startswith(ZIP):
        return parse_xml(ZipArchive(content).read(ZIP_MEMBER))
    return parse_xml(decompress_gzip(content) if content.startswith(GZIP) else content)


def load_pages(root: Element) -> PageReaders:
    return [partial(_read_page, page) for page in root.findall("page")]


def _read_page(page: Element, raw_page: RawPage) -> None:
    strokes = page.findall("layer/stroke")
    check_ink_size(len(strokes), sum((stroke.text or "").count(" ") for stroke in strokes) / 2)
    for background in page.findall("background"):
        if noun := _BACKGROUNDS.get(background.get("type", "")):
            raw_page.skipped[noun] += 1
        else:
            raw_page.paper_color = (
                _PAPER_COLORS.get(background.get("color", "")) or _parse_color(background) or WHITE
            )
            raw_page.is_paper_plain = not any(map(_may_be_under_ink, page.iterfind("layer/*")))
    for layer in page.findall("layer"):
        generated = _find_generated(layer, raw_page) if layer.get("name") == NEAT_LAYER else set()
        raw_page.enter_layer(layer, layer.get("name", ""))
        for element in layer:
            raw_page.enter_layer(layer, layer.get("name", ""), is_hidden=element in generated)
            if element.tag == "stroke":
                _read_stroke(element, raw_page)
            elif element.tag in ("text", "link"):
                _read_text(element, raw_page)
            elif element.tag != "timestamp":
                raw_page.skipped[_NOUNS.get(element.tag, element.tag)] += 1


def _may_be_under_ink(element: Element) -> bool:
    """Return whether `element` paints an area on which a pen of the paper's color would show."""
    return element.tag == "image" or int(element.get("fill", -1)) > 127


def _find_generated(layer: Element, raw_page: RawPage) -> set[Element]:
    """Return the elements of a neat layer that the export wrote."""
    if marked := set(filter(is_generated, layer)):
        return marked
    elements = [element for element in layer if element.tag in ("stroke", "text")]
    points = [
        _parse_points(item, raw_page) if item.tag == "stroke" else _get_text_box(item) for item in elements
    ]
    ink = [mark.points for mark in raw_page.strokes if not mark.layer.is_hidden]
    ink += [np.reshape(caption[1:5], (2, 2)) for caption, _ in raw_page.captions]
    return set(elements[: count_generated_elements(elements, points, ink)])


def _parse_color(element: Element) -> str | None:
    name = element.get("color", "")
    return _COLORS.get(name) or parse_hex_color(name)


def _parse_points(element: Element, raw_page: RawPage) -> Floats:
    numbers = np.fromstring(element.text or "", sep=" ") if (element.text or "").strip() else np.empty(0)
    if len(numbers) % 2:
        raise InkError(f"stroke {len(raw_page.strokes)} has an x with no y")
    return validate_stroke(numbers.reshape(-1, 2), f"stroke {len(raw_page.strokes)}")


def _read_stroke(element: Element, raw_page: RawPage) -> None:
    width = float(element.get("width", "").strip().partition(" ")[0] or 0)  # then one for each segment
    pen = Pen(_parse_color(element), width, element.get("style", "plain") != "plain")
    raw_page.add_stroke(_parse_points(element, raw_page), pen, _KINDS.get(element.get("tool", "")))


def _get_text(element: Element) -> str:
    return element.text or unquote(element.get("text", ""))


def _get_text_box(element: Element) -> Floats:
    corner = np.array([element.attrib["x"], element.attrib["y"]], dtype=float)
    size = estimate_text_size(_get_text(element), float(element.get("size", 12)))
    return validate_stroke([corner, corner + size], "the position of a text")


def _read_text(element: Element, raw_page: RawPage) -> None:
    raw_page.add_caption(_get_text(element), _get_text_box(element), _parse_color(element))
