"""A Xournal++ document: the original, and the neat drawing on a new layer above it."""

import gzip
import zipfile
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path as File
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import InkError
from inklogic.core.files import read_bytes
from inklogic.core.limits import MAX_FILE_MEGABYTES
from inklogic.formats import xournal
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.lettering import build_caption_text
from inklogic.output.exports.neat.neatening import build_picture, get_default_width
from inklogic.output.exports.neat.picture import Path, Picture, Style, TextBlock
from inklogic.output.exports.writers.paths import format_number

POINTS_PER_PIXEL = 0.75
MARGIN = 30
A4 = np.array([595.28, 841.89])
_EXTENSIONS = (".xopp", ".xoj")
_CONTENT = "content.xml"


class XournalPage(NamedTuple):
    """A new layer for a page of the user's own document, or else a whole new page."""

    element: Element
    original: File | None = None
    page: int = 1


def write_page(context: ExportContext) -> XournalPage:
    picture, sketch = build_picture(context), context.diagram.sketch
    if sketch.file and File(sketch.file).suffix.lower() in _EXTENSIONS:
        return XournalPage(
            _build_neat_layer(picture, np.zeros(2), 1 / picture.scale), File(sketch.file), sketch.page or 1
        )
    strokes = {
        index: stroke[:, :2] * picture.scale for index, stroke in enumerate(sketch.strokes) if len(stroke)
    }
    all_points = np.concatenate([picture.bounds, *strokes.values()])
    origin = all_points.min(axis=0) - MARGIN
    width, height = np.maximum(A4, (all_points.max(axis=0) + MARGIN - origin) * POINTS_PER_PIXEL)
    page = Element("page", width=format_number(width), height=format_number(height))
    SubElement(page, "background", type="solid", color="#ffffffff", style="plain")
    original = _Layer("Original", origin, POINTS_PER_PIXEL)
    for stroke, points in strokes.items():
        original.add_stroke(
            Path(points), Style.from_pen(context.get_stroke_pen(stroke), get_default_width(context))
        )
    for caption in sketch.captions:
        original.add_text(build_caption_text(context, caption))
    page.extend([original.element, _build_neat_layer(picture, origin, POINTS_PER_PIXEL)])
    return XournalPage(page)


def write_document(entries: Sequence[XournalPage]) -> bytes:
    """Return one document from pages that all come from one file."""
    file = entries[0].original
    if file is None:
        root = Element("xournal")
        root.extend(entry.element for entry in entries)
    else:
        root = xournal.parse_document(read_bytes(file, MAX_FILE_MEGABYTES, InkError))
        pages = root.findall("page")
        if root.tag != "xournal" or len(pages) < entries[-1].page:
            raise InkError(f"{file}: this is not the Xournal document that was read")
        for entry in entries:
            pages[entry.page - 1].append(entry.element)
    root.attrib = {"creator": "inklogic", "fileversion": root.get("fileversion", "4")}
    if file and zipfile.is_zipfile(file):
        return _repack_zip(file, _serialize_xml(root))
    if file:
        _resolve_backgrounds(root, file.absolute())
    return gzip.compress(_serialize_xml(root), compresslevel=6, mtime=0)


def _serialize_xml(root: Element) -> bytes:
    content: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return content + b"\n"


def _repack_zip(file: File, content: bytes) -> bytes:
    """Return the archive with new content, and its images and PDFs unchanged."""
    packed = BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(packed, "w") as new:
        for entry in old.infolist():
            new.writestr(entry, content if entry.filename == _CONTENT else old.read(entry))
    return packed.getvalue()


def _resolve_backgrounds(root: Element, file: File) -> None:
    """Make background paths absolute, since they are relative to the original file."""
    for background in root.iterfind("page/background[@filename]"):
        name, kind = background.attrib["filename"], background.get("domain")
        if kind in ("attach", "absolute"):
            path = f"{file}.{name}" if kind == "attach" else str(file.parent / name)
            background.attrib |= {"domain": "absolute", "filename": path}


class _Layer:
    def __init__(self, name: str, origin: Floats, scale: float) -> None:
        self.element, self.origin, self.scale = Element("layer", name=name), origin, scale

    def add_stroke(self, path: Path, style: Style) -> None:
        """Append `path` as a stroke. A dot's point is repeated, since Xournal++ requires two."""
        points = (np.repeat(path.flat, 1 + (len(path.flat) == 1), axis=0) - self.origin) * self.scale
        stroke = SubElement(self.element, "stroke", tool="pen", color=f"{style.color}ff")
        stroke.set("width", format_number(style.width * self.scale))
        stroke.attrib |= {"fill": "255"} if path.is_filled else {"style": "dash"} if style.is_dashed else {}
        stroke.text, stroke.tail = " ".join(map(format_number, points.ravel().tolist())), "\n"

    def add_text(self, text: TextBlock) -> None:
        x, y = (text.center - text.size / 2 - self.origin) * self.scale
        position = {
            "x": format_number(x),
            "y": format_number(y),
            "size": format_number(text.font_size * self.scale),
        }
        element = SubElement(self.element, "text", position, font="Sans", color=f"{text.colour}ff")
        element.text, element.tail = "\n".join(text.lines), "\n"


def _build_neat_layer(picture: Picture, origin: Floats, scale: float) -> Element:
    layer = _Layer(xournal.NEAT_LAYER, origin, scale)
    for _, path, style in picture.iterate_paths():
        layer.add_stroke(path, style)
    for text in picture.texts:
        layer.add_text(text)
    return layer.element
