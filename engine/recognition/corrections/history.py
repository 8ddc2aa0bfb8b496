"""Snapshots of a corrections file, for undo: one correction may absorb or replace earlier ones."""

from os import fspath

from inklogic.core.errors import InklogicError
from inklogic.core.files import lock_directory, read_bytes, write_atomically
from inklogic.formats.labeled_inkml import FilePath
from inklogic.recognition.corrections.store import MAX_CORRECTIONS_MEGABYTES, get_corrections_path


def corrections_state(file: FilePath) -> bytes | None:
    """Return the content of the corrections file of the ink `file`, or None if there is none."""
    path = get_corrections_path(fspath(file))
    return read_bytes(path, MAX_CORRECTIONS_MEGABYTES, InklogicError) if path.exists() else None


def restore_corrections(file: FilePath, state: bytes | None, expected: bytes | None) -> None:
    """Write `state` back. Raise InklogicError unless the current state is `expected`."""
    path = get_corrections_path(fspath(file))
    with lock_directory(path.parent):
        if corrections_state(file) != expected:
            raise InklogicError(f"{path}: something else has changed it since, so it is left as it is")
        if state is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, state)
