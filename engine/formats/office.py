"""Ink in PowerPoint and Word files: InkML parts, each scaled into a frame. Coordinates are points.

The vertical position of ink that Word anchors to a paragraph is an estimate.
"""

import posixpath
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.formats.compression import ZipArchive
from inklogic.formats.inkml import InkmlDocument
from inklogic.formats.outlines import make_rectangle, rotate_points
from inklogic.formats.raw_page import PageReaders, RawPage, estimate_text_size
from inklogic.formats.refusals import NotInkError
from inklogic.formats.xml_parsing import get_tag, parse_xml

PRESENTATION, WORD_DOCUMENT = "ppt/presentation.xml", "word/document.xml"
_EMU_PER_POINT = 12_700
_POINTS_PER_HIMETRIC = 72 / 2540
_WORD_MARGIN, _WORD_PARAGRAPH_HEIGHT, _WORD_LINE_HEIGHT, _WORD_LINE_LENGTH = 72, 22.5, 14.5, 100
_SLIDE_FONT_SIZE = 18
_SKIPPED_NOUNS = {"pic": "image", "graphicFrame": "table or chart", "cxnSp": "connector", "wsp": "shape"}


class _Part:
    """An XML part of the package, and the parts that it refers to."""

    def __init__(self, archive: ZipArchive, name: str) -> None:
        self.archive, self.root = archive, parse_xml(archive.read(name))
        directory, file_name = posixpath.split(name)
        index_name = f"{directory}/_rels/{file_name}.rels"
        self._targets = {
            link.get("Id"): posixpath.normpath(posixpath.join(directory, link.attrib["Target"])).lstrip("/")
            for link in (parse_xml(archive.read(index_name)) if index_name in archive.names else ())
        }

    def get_target(self, element: Element) -> str:
        return self._targets[next((value for key, value in element.items() if key.endswith("}id")), None)]


def load_pages(archive: ZipArchive) -> PageReaders:
    if not any("/ink/" in name for name in archive.names):
        raise NotInkError("an Office file with no ink; only strokes drawn with its pens are read")
    if PRESENTATION in archive.names:
        presentation = _Part(archive, PRESENTATION)
        slides = presentation.root.iterfind("{*}sldIdLst/{*}sldId")
        return [partial(_read_slide, archive, presentation.get_target(slide)) for slide in slides]
    document = _Part(archive, WORD_DOCUMENT)
    return [partial(_read_word_page, document, drawings) for drawings in _paginate_drawings(document.root)]


def _read_slide(archive: ZipArchive, name: str, raw_page: RawPage) -> None:
    slide = _Part(archive, name)
    _read_shapes(slide, slide.root, np.eye(3), raw_page)


def _iterate_chosen(element: Element) -> Iterator[Element]:
    """Yield the descendants outside `Fallback`, which repeats ink as a picture, and outside drawings."""
    for child in element:
        if get_tag(child) != "Fallback":
            yield child
            if get_tag(child) not in ("anchor", "inline"):
                yield from _iterate_chosen(child)


def _paginate_drawings(root: Element) -> list[list[tuple[Element, float]]]:
    """Return each page's drawings, with the estimated y of the paragraph that anchors each."""
    pages: list[list[tuple[Element, float]]] = [[]]
    top = bottom = float(_WORD_MARGIN)
    is_page_empty = True
    for element in _iterate_chosen(root):
        name = get_tag(element)
        if name == "lastRenderedPageBreak" or (name == "br" and "page" in element.attrib.values()):
            if name == "br" or not is_page_empty:  # Word writes both for an explicit break
                pages.append([])
            top, bottom, is_page_empty = (
                _WORD_MARGIN,
                _WORD_MARGIN + _WORD_PARAGRAPH_HEIGHT * (name != "br"),
                True,
            )
        elif name == "p":
            top, bottom = bottom, bottom + _WORD_PARAGRAPH_HEIGHT
        elif name == "t":
            bottom += len(element.text or "") // _WORD_LINE_LENGTH * _WORD_LINE_HEIGHT
            is_page_empty = False
        elif name in ("anchor", "inline"):
            pages[-1].append((element, top if name == "anchor" else bottom - _WORD_PARAGRAPH_HEIGHT))
            bottom += _get_pair(element, "extent", "cx", "cy")[1] * (name == "inline")
            is_page_empty = False
    return pages


def _read_word_page(document: _Part, drawings: list[tuple[Element, float]], raw_page: RawPage) -> None:
    paragraph_tops = set()
    for drawing, paragraph_top in drawings:
        matrix = np.eye(3)
        for axis, (name, origin) in enumerate((("positionH", _WORD_MARGIN), ("positionV", paragraph_top))):
            position = drawing.find("{*}" + name)
            reference = "paragraph" if position is None else position.get("relativeFrom", "")
            offset = float(drawing.findtext(f"{{*}}{name}/{{*}}posOffset") or 0) / _EMU_PER_POINT
            matrix[2, axis] = offset + {"page": 0, "margin": _WORD_MARGIN}.get(reference, origin)
        if drawing.find(".//{*}contentPart") is not None:
            paragraph_tops.add(paragraph_top if reference in ("paragraph", "line") else None)
        _read_shapes(document, drawing, matrix, raw_page, _get_pair(drawing, "extent", "cx", "cy"))
    if len(paragraph_tops) > 1:
        raw_page.notices.append(
            "ink is anchored to several paragraphs, so its vertical position is an estimate"
        )


def _get_pair(parent: Element | None, name: str, x_name: str, y_name: str) -> Floats:
    child = None if parent is None else parent.find("{*}" + name)
    values = (0, 0) if child is None else (child.get(x_name, 0), child.get(y_name, 0))
    vector: Floats = np.array(values, dtype=float) / _EMU_PER_POINT
    return vector


def _make_frame_matrix(frame: Element | None, origin: Floats, size: Floats, default_size: Floats) -> Floats:
    """Return the matrix that maps the box at `origin` of `size` into an `xfrm`. A point is [x, y, 1]."""
    extent = _get_pair(frame, "ext", "cx", "cy")
    extent = extent if extent.any() else default_size
    attributes = {} if frame is None else frame.attrib
    signs = [-1 if attributes.get(name) in ("1", "true") else 1 for name in ("flipH", "flipV")]
    scales = np.divide(extent, size, out=np.ones(2), where=size > 0) * signs
    linear = rotate_points(np.diag(scales), np.radians(float(attributes.get("rot", 0)) / 60_000))
    translation = _get_pair(frame, "off", "x", "y") + extent / 2 - (origin + size / 2) @ linear
    return np.column_stack([np.vstack([linear, translation]), (0, 0, 1)])


def _read_shapes(
    part: _Part, parent: Element, matrix: Floats, raw_page: RawPage, extent: Floats | None = None
) -> None:
    for element in parent:
        name = get_tag(element)
        if name == "contentPart":
            _read_ink(part, element, matrix, raw_page, extent)
        elif name == "sp":
            _read_text_box(element, matrix, raw_page)
        elif name in _SKIPPED_NOUNS:
            raw_page.skipped[_SKIPPED_NOUNS[name]] += 1
        elif name in ("grpSp", "wgp"):
            frame = element.find("{*}grpSpPr/{*}xfrm")
            origin, size = _get_pair(frame, "chOff", "x", "y"), _get_pair(frame, "chExt", "cx", "cy")
            _read_shapes(part, element, _make_frame_matrix(frame, origin, size, size) @ matrix, raw_page)
        elif name != "Fallback":
            _read_shapes(part, element, matrix, raw_page, extent)


def _read_ink(
    part: _Part, element: Element, matrix: Floats, raw_page: RawPage, extent: Floats | None
) -> None:
    ink = RawPage()
    InkmlDocument(parse_xml(part.archive.read(part.get_target(element)))).read_page(ink)
    strokes = [stroke for stroke in ink.strokes if len(stroke.points)]
    if not strokes:
        return
    points = np.vstack([stroke.points[:, :2] for stroke in strokes]) * _POINTS_PER_HIMETRIC
    size = np.ptp(points, axis=0)
    frame = element.find("{*}xfrm")
    matrix = _make_frame_matrix(frame, points.min(axis=0), size, size if extent is None else extent) @ matrix
    for stroke in strokes:
        # The times of different parts have different origins, so they are dropped.
        positioned = stroke.points[:, :2] * _POINTS_PER_HIMETRIC @ matrix[:2, :2] + matrix[2, :2]
        width = stroke.pen.width and stroke.pen.width * _POINTS_PER_HIMETRIC
        raw_page.add_stroke(positioned, stroke.pen._replace(width=width), stroke.kind)


def _read_text_box(shape: Element, matrix: Floats, raw_page: RawPage) -> None:
    paragraphs = shape.iterfind("{*}txBody/{*}p")
    text = "\n".join(
        "".join(run.text or "" for run in paragraph.iterfind(".//{*}t")) for paragraph in paragraphs
    )
    frame = shape.find("{*}spPr/{*}xfrm")
    if frame is None or shape.find(".//{*}cNvSpPr[@txBox]") is None:
        raw_page.skipped["shape"] += 1
        return
    size = _get_pair(frame, "ext", "cx", "cy")
    matrix = _make_frame_matrix(frame, np.zeros(2), size, size) @ matrix
    text_size = np.minimum(estimate_text_size(text, _SLIDE_FONT_SIZE), size)
    is_centered = shape.find(".//{*}pPr[@algn='ctr']") is not None
    corners = make_rectangle(*text_size) + (size - text_size) * (is_centered / 2, 0)
    raw_page.add_caption(text, corners @ matrix[:2, :2] + matrix[2, :2])
