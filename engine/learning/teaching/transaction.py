"""Writes several files of a domain as one transaction."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from inklogic.core.files import write_together


def write_all_or_nothing(contents: Mapping[Path, bytes | None]) -> None:
    """Write `contents`, where None deletes a file. Any exception, Ctrl-C included, rolls every file back."""
    previous = {path: read_if_present(path) for path in reversed(list(contents))}
    new_directories = {path.parent for path in contents if not path.parent.exists()}
    try:
        _apply_contents(contents)
    except BaseException:
        _apply_contents(previous)
        for directory in sorted(new_directories, reverse=True):
            with suppress(OSError):
                directory.rmdir()
        raise


def read_if_present(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _apply_contents(contents: Mapping[Path, bytes | None]) -> None:
    changed = {path: content for path, content in contents.items() if read_if_present(path) != content}
    write_together({path: content for path, content in changed.items() if content is not None})
    for path, content in changed.items():
        if content is None:
            path.unlink()
