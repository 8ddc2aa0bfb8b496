"""Detects changes to files. It imports no numeric library, so that the TUI's process can use it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

type FileSignature = frozenset[tuple[Path, int, int]]

DOMAIN_FILE_PATTERNS = ("[!.]*.shapes", "[!.]*.lp", "*/[!.]*.lp", "*.npz", "*.toml")


def read_file_signature(files: Iterable[Path]) -> FileSignature:
    """Return the path, modification time and size of those `files` that exist."""
    entries = set()
    for file in files:
        with suppress(OSError):
            status = file.stat()
            entries.add((file, status.st_mtime_ns, status.st_size))
    return frozenset(entries)


def read_domain_signature(directories: Iterable[Path]) -> FileSignature:
    return read_file_signature(
        file
        for directory in directories
        for pattern in DOMAIN_FILE_PATTERNS
        for file in directory.glob(pattern, case_sensitive=False)
    )
