"""Format detection by content: standard input has no name, and formats share file extensions."""

import json
import re
from xml.etree.ElementTree import Element

from inklogic.core.errors import InkError
from inklogic.formats.compression import GZIP, ZIP, ZipArchive, decompress_gzip
from inklogic.formats.excalidraw_embedded import extract_embedded_scene
from inklogic.formats.raw_page import PageReaders
from inklogic.formats.refusals import NotInkError, refuse_other_files
from inklogic.formats.xml_parsing import get_tag, parse_xml
lazy from inklogic.formats import images, inkml, json_files, office, pdf, remarkable, svg, tables, xournal

_REMARKABLE = b"reMarkable .lines file"
_PDF_START = re.compile(rb"\s{0,1000}%PDF-")
_IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|\0\0..ftyp(hei|hev|m..1|avi)",
    re.DOTALL,
)
_JSON_START = re.compile(r'\s*(\[\s*([-\d\[\]{"]|$)|\{)')


def load_document(content: bytes) -> Element | str | bytes:
    """Return the root element of XML, the text of another text format, or the bytes of a binary one."""
    if content.startswith(GZIP):
        content = decompress_gzip(content)
    if (scene := extract_embedded_scene(content)) is not None:
        return scene
    if content.startswith((ZIP, _REMARKABLE)) or _PDF_START.match(content) or _IMAGE_START.match(content):
        return content
    refuse_other_files(content)
    encoding = json.detect_encoding(content)
    if content[:4096].decode(encoding, "replace").lstrip().startswith("<"):
        return parse_xml(content)
    text = content.decode(encoding, "replace")
    if not text or text.isspace():
        raise InkError("the file is empty")
    if text.startswith(("```", "//", "/*")):
        raise NotInkError("it starts with a comment or a Markdown fence; remove that and leave the data")
    return text


def load_page_readers(document: Element | str | bytes) -> PageReaders:
    if isinstance(document, bytes):
        if document.startswith(ZIP):
            return _load_archive(ZipArchive(document))
        if document.startswith(_REMARKABLE):
            return remarkable.load_pages(document)
        return pdf.load_pages(document) if _PDF_START.match(document) else images.load_pages(document)
    if isinstance(document, str):
        return json_files.load_pages(document) if _JSON_START.match(document) else tables.load_pages(document)
    match get_tag(document):
        case "ink":
            return inkml.load_pages(document)
        case "xournal":
            return xournal.load_pages(document)
        case "svg":
            return svg.load_pages(document)
    raise NotInkError(f"not InkML, Xournal or SVG: the root element is <{get_tag(document)[:40]}>")


def _load_archive(archive: ZipArchive) -> PageReaders:
    if xournal.ZIP_MEMBER in archive.names:
        return load_page_readers(parse_xml(archive.read(xournal.ZIP_MEMBER)))
    if office.PRESENTATION in archive.names or office.WORD_DOCUMENT in archive.names:
        return office.load_pages(archive)
    if index_name := next((name for name in archive.names if name.endswith(".content")), None):
        return remarkable.load_notebook(archive, index_name)
    raise NotInkError("a zip archive, but not of Xournal++, reMarkable, PowerPoint or Word; unzip it first")


def check_is_ink(content: bytes) -> None:
    """Raise a NotInkError for a file of another kind, parsing as little as possible."""
    document = load_document(content)
    if isinstance(document, str) and not _JSON_START.match(document):
        tables.parse_header(document)
    else:
        load_page_readers(document)
