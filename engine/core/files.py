"""Reading and writing files, with failures as one-line errors."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock

from inklogic.core.errors import InklogicError, LimitError

LOCK_NAME = ".inklogic.lock"


def read_bytes(path: Path, max_megabytes: int, error: type[InklogicError]) -> bytes:
    max_bytes = max_megabytes * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from None
    if len(content) > max_bytes:
        raise LimitError(f"{path}: larger than the limit of {max_megabytes} MB")
    return content


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` atomically: readers see the old content or the new."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Replace the files in the order given, but only after all the new contents are on the disk."""
    temporary_paths = {path: path.parent / f".inklogic-{uuid.uuid4().hex}.tmp" for path in contents}
    with ExitStack() as cleanup:
        for path, temporary_path in temporary_paths.items():
            with _translate_write_errors(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with temporary_path.open("xb") as file:
                    cleanup.callback(temporary_path.unlink, missing_ok=True)
                    if path.exists():
                        shutil.copymode(path, temporary_path)
                    file.write(contents[path])
                    file.flush()
                    os.fsync(file.fileno())
        for path, temporary_path in temporary_paths.items():
            with _translate_write_errors(path):
                temporary_path.replace(path)


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Hold an exclusive lock on `directory` for a read-modify-write. The lock is released on a kill."""
    lock, is_new = directory / LOCK_NAME, not directory.exists()
    with ExitStack() as stack:
        with _translate_write_errors(directory):
            stack.enter_context(FileLock(lock))
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()  # a waiting process detects this and creates a new lock file
                if is_new:
                    directory.rmdir()  # only if nothing was written


@contextmanager
def _translate_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise InklogicError(f"{path}: cannot write: {cause.strerror}") from None
