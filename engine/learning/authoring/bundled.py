"""The bundled domains and examples, which are read-only. This module loads no numeric library."""

from os import PathLike
from pathlib import Path

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.core.files import write_atomically

DEFAULT_DOMAIN = domains.DEFAULT


def bundled_domains() -> dict[str, Path]:
    """Return the directory of each bundled domain, by name."""
    return {name: domains.DIRECTORY / name for name in domains.list_domain_names()}


def bundled_examples() -> list[tuple[str, Path]]:
    """Return `(domain name, path)` for each generated sketch, whole pages first."""
    examples = [
        (name, path) for name, directory in bundled_domains().items() for path in directory.glob("examples/*")
    ]
    return sorted(
        examples,
        key=lambda example: (
            example[1].name != domains.DEMO_SKETCH.name,
            example[0] != domains.DEMO,
            example,
        ),
    )


def is_bundled(path: str | PathLike[str]) -> bool:
    """Return whether `path` is within a bundled domain."""
    return Path(path).resolve().is_relative_to(domains.DIRECTORY.resolve())


def check_not_bundled(path: str | PathLike[str]) -> None:
    """Raise InklogicError if `path` is within a bundled domain, which is read-only."""
    if is_bundled(path):
        raise InklogicError(f"{path}: this comes with inklogic and is never changed; work on a copy")


def copy_example(example: str | PathLike[str], copy: str | PathLike[str]) -> None:
    """Copy the file `example` to the new, writable path `copy`."""
    check_not_bundled(copy)
    if Path(copy).exists():
        raise InklogicError(f"{copy}: this exists already; name a new file")
    write_atomically(Path(copy), Path(example).read_bytes())
