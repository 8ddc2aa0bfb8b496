"""InkML files with labeled groups, for training, teaching and evaluation."""

from collections.abc import Iterable
from dataclasses import replace
from os import fspath
from pathlib import Path
from xml.etree.ElementTree import Element

from inklogic.core.errors import InkError
from inklogic.core.picking import ALL_INK, Pick
from inklogic.core.sketch import LabeledSketch, Sketch, Symbol
from inklogic.formats.detection import load_document, load_page_readers
from inklogic.formats.inkml import InkmlDocument, get_annotations
from inklogic.formats.raw_page import RawPage
from inklogic.formats.sources import FilePath as FilePath
from inklogic.formats.sources import prefix_read_errors, read_content, read_picked_pages
from inklogic.formats.xml_parsing import get_tag


def read_inkml(path: FilePath) -> Sketch:
    """Return the strokes of an InkML file, without reading its labels."""
    file = fspath(path)
    root = _load_inkml_root(file)
    return read_picked_pages(load_page_readers(root), file, ALL_INK)[0]


def _read_optional_labels(path: FilePath) -> LabeledSketch:
    return _read_labeled_page(_load_inkml_root(fspath(path)), fspath(path), ALL_INK)


def read_labeled(path: FilePath) -> LabeledSketch:
    labeled = _read_optional_labels(path)
    if not labeled.symbols:
        raise InkError(f"{fspath(path)}: no traceGroup has a 'truth' annotation, so nothing is labelled")
    return labeled


def read_labeled_pages(path: FilePath, selection: Pick = ALL_INK) -> list[LabeledSketch]:
    """Return the pages of a file in any format. Only InkML has labels."""
    file = fspath(path)
    content = read_content(file)
    with prefix_read_errors(file):
        document = load_document(content)
        pages = load_page_readers(document)
    if isinstance(document, Element) and get_tag(document) == "ink":
        return [_read_labeled_page(document, file, selection)]
    return [LabeledSketch(sketch, (), file) for sketch in read_picked_pages(pages, file, selection)]


def list_inkml_files(path: FilePath) -> list[str]:
    """Return the file itself, or the .inkml files of a directory."""
    try:
        if not Path(path).is_dir():
            return [fspath(path)]
        files = sorted(str(child) for child in Path(path).glob("[!.]*") if child.suffix.lower() == ".inkml")
    except OSError as cause:
        raise InkError(f"{path}: {cause.strerror}") from None
    if not files:
        raise InkError(f"{path}: no .inkml file in this directory")
    return files


def read_all_labeled(paths: Iterable[FilePath]) -> list[LabeledSketch]:
    return [read_labeled(file) for path in paths for file in list_inkml_files(path)]


def _load_inkml_root(file: str) -> Element:
    content = read_content(file)
    with prefix_read_errors(file):
        root = load_document(content)
        if not isinstance(root, Element) or get_tag(root) != "ink":
            raise InkError("not InkML; 'inklogic convert' makes that from other ink")
    return root


def _read_labeled_page(root: Element, file: str, selection: Pick) -> LabeledSketch:
    symbols: list[Symbol] = []

    def read_page(raw_page: RawPage) -> None:
        document = InkmlDocument(root)
        document.read_page(raw_page)
        symbols.extend(document.iterate_symbols())

    (sketch,) = read_picked_pages([read_page], file, selection)
    picked = (
        replace(symbol, ink=tuple(span for span in symbol.ink if len(sketch.strokes[span.stroke])))
        for symbol in symbols
    )
    return LabeledSketch(
        sketch, tuple(symbol for symbol in picked if symbol.ink), get_annotations(root).get("writer", file)
    )
