"""A domain's text files, for an editor."""

from os import PathLike
from pathlib import Path

from inklogic.core.errors import DomainError
from inklogic.core.files import read_bytes, write_atomically
from inklogic.language.directories import (
    MAX_FILE_MEGABYTES,
    list_text_files,
    require_file_inside,
    resolve_domain_directory,
)
from inklogic.learning.authoring.bundled import check_not_bundled


def rule_files(domain: str | PathLike[str]) -> list[Path]:
    """Return the paths of the domain's own rule files, whether or not they load."""
    return [
        path
        for extension in ("shapes", "lp")
        for path in list_text_files(resolve_domain_directory(domain), extension)
    ]


def read_rules(file: str | PathLike[str]) -> str:
    """Return the file's text, with its line endings unchanged."""
    path = Path(file)
    try:
        return read_bytes(require_file_inside(path, path.parent), MAX_FILE_MEGABYTES, DomainError).decode(
            "utf-8-sig"
        )
    except UnicodeDecodeError:
        raise DomainError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def write_rules(file: str | PathLike[str], text: str) -> None:
    """Write `text` atomically, even if it has errors, so that no work is lost."""
    check_not_bundled(file)
    write_atomically(Path(file).resolve(), text.encode())
