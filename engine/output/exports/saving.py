"""Writes exports atomically, and refuses to overwrite ink."""

import os
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from inklogic.core.errors import InklogicError
from inklogic.core.files import write_atomically
from inklogic.output.exports.formats import EXTENSIONS, export, find_format_by_extension
from inklogic.recognition.corrections.store import CORRECTIONS_SUFFIX
from inklogic.recognition.diagram import Diagram

_INKML_EXTENSIONS = (".inkml", ".xml")
_DRAWING_EXTENSIONS = (".xopp", ".xoj", ".rm", ".tldr", ".excalidraw", ".excalidrawlib", ".drawio", ".pptx")
# An app replaces this name with its own when it saves, so it identifies an unedited export.
_CREATOR_MARK = re.compile(rb'(creator=|host=|"source": )"inklogic"')
_HEADER_BYTES = 512


def save_export(diagram: Diagram, path: str | PathLike[str], format: str | None = None) -> Path:
    """Write the diagram and return the path. The extension selects the format by default."""
    output = Path(path)
    if not (format := format or find_format_by_extension(output)):
        defaults = ", ".join(dict.fromkeys(extensions[0] for extensions in EXTENSIONS.values()))
        raise InklogicError(f"{output}: name a format, or use one of the endings {defaults}")
    check_output(output, [diagram.sketch.file] if diagram.sketch.file else [], allow_inkml=format == "inkml")
    write_atomically(output, export(diagram, format))
    return output


def check_output(output: Path, inputs: Sequence[str], allow_inkml: bool = False) -> None:
    """Raise InklogicError if writing `output` could destroy ink, corrections or an edited drawing."""
    extension, exists = output.suffix.lower(), os.path.isfile(output)  # noqa: PTH113 (Path's can raise)
    if (
        (extension in _INKML_EXTENSIONS and (exists or not allow_inkml))
        or output.name.endswith(CORRECTIONS_SUFFIX)
        or (exists and any(_is_same_file(output, file) for file in inputs))
    ):
        raise InklogicError(
            f"{output}: that is the name of ink or of its corrections, which is not written over"
        )
    if exists and extension in _DRAWING_EXTENSIONS and not _is_untouched_export(output):
        raise InklogicError(f"{output}: that is a drawing, which is not written over; choose another name")


def _is_same_file(output: Path, file: str) -> bool:
    with suppress(OSError):
        return os.path.samestat(output.stat(), os.fstat(0) if file == "-" else Path(file).stat())
    return False


def _is_untouched_export(path: Path) -> bool:
    with suppress(OSError, zlib.error, zipfile.BadZipFile), path.open("rb") as file:
        header = file.read(4 * _HEADER_BYTES)
        if header.startswith(b"\x1f\x8b"):
            header = zlib.decompressobj(wbits=31).decompress(header, _HEADER_BYTES)
        elif header.startswith(b"PK"):
            header = zipfile.ZipFile(file).comment
        return bool(_CREATOR_MARK.search(header[:_HEADER_BYTES]))
    return False
