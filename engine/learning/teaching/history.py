"""Records each saved change to a domain's directory, so that it can be undone."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from inklogic.core.errors import DomainError, InklogicError
from inklogic.core.files import read_bytes
from inklogic.learning.teaching.transaction import read_if_present, write_all_or_nothing

HISTORY_FILE = ".teach-history.json"
HISTORY_VERSION = 1
MAX_STEPS = 20
MAX_HISTORY_MEGABYTES = 200
_ENCODING = ("utf-8", "surrogateescape")  # restores any bytes


class _FileChange(NamedTuple):
    name: str  # relative to the directory
    previous: str | None  # None if the change created the file
    digest: str  # of the content that the change wrote


def save_with_history(directory: Path, contents: Mapping[Path, bytes]) -> None:
    """Write `contents` as one transaction, and record it if it changes anything."""
    step = []
    for path, content in contents.items():
        if (previous := read_if_present(path)) != content:
            text = None if previous is None else previous.decode(*_ENCODING)
            step.append(_FileChange(path.relative_to(directory).as_posix(), text, _compute_digest(content)))
    if step:
        history = _serialize_steps([*_read_steps(directory), step][-MAX_STEPS:])
        write_all_or_nothing(
            {directory / HISTORY_FILE: history, **contents}
        )  # first, so a kill can be undone


def undo_last_step(directory: Path) -> list[str]:
    """Restore the files of the last recorded change, and return what was done to each, in words."""
    if not (steps := _read_steps(directory)):
        raise InklogicError(f"{directory}: there is no teaching to undo")
    contents: dict[Path, bytes | None] = {}
    for name, previous, digest in reversed(steps.pop()):
        path = directory / name
        contents[path] = None if previous is None else previous.encode(*_ENCODING)
        current = read_if_present(path)
        if current != contents[path] and (current is None or _compute_digest(current) != digest):
            raise InklogicError(f"{path} has changed since it was taught, so nothing was undone")
    write_all_or_nothing({**contents, directory / HISTORY_FILE: _serialize_steps(steps) if steps else None})
    return [
        f"{'removed' if content is None else 'restored'} {path.relative_to(directory)}"
        for path, content in contents.items()
    ]


def _read_steps(directory: Path) -> list[list[_FileChange]]:
    path = directory / HISTORY_FILE
    if not path.exists():
        return []
    try:
        match json.loads(read_bytes(path, MAX_HISTORY_MEGABYTES, DomainError)):
            case {"version": version, "steps": list(steps)} if version == HISTORY_VERSION:
                return [[_parse_change(change, directory) for change in step] for step in steps]
    except ValueError, TypeError, RecursionError:
        pass
    raise DomainError(
        f"{path}: not a teaching history of version {HISTORY_VERSION}; delete it to start a new one"
    )


def _parse_change(change: object, directory: Path) -> _FileChange:
    match change:
        case [str(name), str() | None as previous, str(digest)] if name.endswith((".shapes", ".inkml")):
            if not Path(name).is_absolute() and (directory / name).parent.resolve().is_relative_to(
                directory.resolve()
            ):
                return _FileChange(name, previous, digest)
    raise ValueError(f"not a change to a file in {directory}: {change!r}")


def _serialize_steps(steps: list[list[_FileChange]]) -> bytes:
    return json.dumps({"version": HISTORY_VERSION, "steps": steps}).encode()


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
