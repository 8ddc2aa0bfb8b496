"""Entry points for reading ink: from strokes, a file in any format, a directory or standard input."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from inklogic.core.errors import InkError, InklogicError, LimitError
from inklogic.core.files import read_bytes
from inklogic.core.limits import MAX_FILE_MEGABYTES, MAX_NESTING_DEPTH, MAX_PAGES, check_limit
from inklogic.core.picking import ALL_INK, Pick
from inklogic.core.printable import counted, printable
from inklogic.core.sketch import Sketch
from inklogic.formats.detection import check_is_ink, load_document, load_page_readers
from inklogic.formats.excalidraw_embedded import extract_embedded_scene
from inklogic.formats.filtering import build_sketch, describe_empty_pick
from inklogic.formats.raw_page import PageReaders, RawPage
from inklogic.formats.refusals import NotInkError

FilePath = str | PathLike[str]
Ink = Sketch | FilePath | Iterable[ArrayLike]

STANDARD_INPUT = "-"
_APP_EXTENSIONS = (
    ".inkml",
    ".xopp",
    ".xoj",
    ".rm",
    ".rmdoc",
    ".rnote",
    ".excalidraw",
    ".excalidrawlib",
    ".tldr",
)
_PICTURE_EXTENSIONS = (
    *(".svg", ".svgz", ".pdf", ".png", ".jpg", ".jpeg"),
    *(".heic", ".heif", ".avif", ".webp", ".tif", ".tiff", ".bmp"),
)
# Files with these extensions may be of another kind, so their content decides.
_SHARED_EXTENSIONS = (".xml", ".ndjson", ".jsonl", ".json", ".csv", ".tsv", ".pptx", ".docx", ".md")


def load_sketch(ink: Ink) -> Sketch:
    if isinstance(ink, Sketch):
        return ink
    return read_page(ink) if isinstance(ink, str | PathLike) else Sketch.from_strokes(ink)


def read_pages(path: FilePath, selection: Pick = ALL_INK) -> list[Sketch]:
    """Return each picked page of a file, including blank ones. The path "-" is standard input."""
    file = fspath(path)
    content = read_content(file)
    with prefix_read_errors(file):
        pages = load_page_readers(load_document(content))
    return read_picked_pages(pages, file, selection)


def read_picked_pages(pages: PageReaders, file: str, selection: Pick) -> list[Sketch]:
    with prefix_read_errors(file):
        check_limit(len(selection.pages or pages), MAX_PAGES, "pages at a time; pick some with --page")
        if not pages:
            raise InkError("it has no pages")
        for number in selection.pages:
            if not 1 <= number <= len(pages):
                raise InkError(f"no page {number}; it has {counted(len(pages), 'page')}")
    raw_pages, sketches = [], []
    for number in selection.pages or range(1, len(pages) + 1):
        page = number if len(pages) > 1 else None
        with prefix_read_errors(Sketch((), file, page=page).name):
            raw_pages.append(RawPage())
            pages[number - 1](raw_pages[-1])
            sketches.append(build_sketch(raw_pages[-1], selection, file, page))
    if (selection.layers or selection.region or selection.colours) and all(map(_is_blank, sketches)):
        raise InkError(f"{file}: {describe_empty_pick(raw_pages, selection)}")
    return sketches


def read_page(path: FilePath, selection: Pick = ALL_INK) -> Sketch:
    """Return the only picked page that has ink."""
    pages = read_pages(path, selection)
    nonblank = [page for page in pages if not _is_blank(page)] or pages[:1]
    if len(nonblank) > 1:
        raise InkError(
            f"{fspath(path)}: {len(nonblank)} pages have ink; pick one with --page, or use read_pages"
        )
    return nonblank[0]


def _is_blank(sketch: Sketch) -> bool:
    return not (sketch.captions or any(map(len, sketch.strokes)))


def ink_files(path: FilePath) -> list[str]:
    """Return the file itself, or the ink files of a directory. Skipped entries are logged as a warning."""
    try:
        if fspath(path) == STANDARD_INPUT or not Path(path).is_dir():
            return [fspath(path)]
        return _list_ink_files(path)
    except OSError as cause:
        raise InkError(f"{path}: {cause.strerror}") from None


def _list_ink_files(path: FilePath) -> list[str]:
    listing = sorted(Path(path).iterdir(), key=str)
    entries = [
        entry for entry in listing if not (entry.name.startswith(".") or ".corrections." in entry.name)
    ]
    app_file_names = {
        name
        for entry in entries
        if entry.suffix.lower() in _APP_EXTENSIONS or entry.name.endswith(".excalidraw.md")
        for name in (entry.stem, entry.name)
    }
    is_ink = {entry: _is_ink_file(entry, app_file_names) for entry in entries}
    if skipped := [entry.name + "/" * entry.is_dir() for entry in entries if not is_ink[entry]]:
        listed = ", ".join(skipped[:5]) + f" and {len(skipped) - 5} more" * (len(skipped) > 5)
        if len(skipped) == len(entries):
            raise InkError(f"{path}: no ink file in this directory, which has {listed}")
        logging.getLogger("inklogic").warning(printable(f"inklogic: {path}: passed over {listed}"))
    if not entries:
        raise InkError(f"{path}: no ink file in this directory")
    return [str(entry) for entry in entries if is_ink[entry]]


def _is_ink_file(path: Path, app_file_names: set[str]) -> bool:
    """Return whether to read `path`. An image named like an app's file is an export of it, and is skipped."""
    extension = path.suffix.lower()
    if path.is_dir() or extension not in (*_APP_EXTENSIONS, *_PICTURE_EXTENSIONS, *_SHARED_EXTENSIONS):
        return False
    if extension in _PICTURE_EXTENSIONS:
        return path.stem not in app_file_names
    try:
        with prefix_read_errors(str(path)):
            if extension == ".md":
                return extract_embedded_scene(read_content(str(path))) is not None
            if extension in _SHARED_EXTENSIONS:
                check_is_ink(read_content(str(path)))
    except InklogicError as error:
        return not isinstance(error, NotInkError)  # damaged ink gets its message when it is read
    return True


def read_content(file: str) -> bytes:
    if file != STANDARD_INPUT:
        return read_bytes(Path(file), MAX_FILE_MEGABYTES, InkError)
    try:
        content = sys.stdin.buffer.read(MAX_FILE_MEGABYTES * 2**20 + 1)
    except AttributeError, OSError:
        raise InkError(f"{file}: standard input cannot be read") from None
    with prefix_read_errors(file):
        check_limit(-(-len(content) // 2**20), MAX_FILE_MEGABYTES, "MB")
    return content


@contextmanager
def prefix_read_errors(name: str) -> Iterator[None]:
    """Prefix errors with `name`, and turn a reader's failure on a malformed file into an InkError."""
    try:
        with np.errstate(all="ignore"):  # what overflows is refused as not a number
            yield
    except (InkError, LimitError) as error:
        raise type(error)(f"{name}: {error}") from None
    except RecursionError:
        raise LimitError(f"{name}: past the limit of {MAX_NESTING_DEPTH} levels of nesting") from None
    except KeyError as cause:
        raise InkError(f"{name}: the file is damaged: {str(cause)[:60]} is missing or unknown") from cause
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as cause:
        raise InkError(f"{name}: the file is damaged ({str(cause)[:120]})") from cause


@contextmanager
def prefix_limit_errors(sketch: Sketch) -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        raise LimitError(f"{sketch.name}: {error}") from None
