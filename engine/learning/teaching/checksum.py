"""The header of a taught file, whose checksum detects manual edits."""

import hashlib
import re

_NOTICE = "# Taught from drawings. Edit it freely: teach will not undo your changes."
_HEADER = re.compile(r"# Taught from drawings\..*\(check (\w+)\)\n")


def add_checksum(text: str) -> str:
    body = _HEADER.sub("", text, count=1)
    return f"{_NOTICE} (check {_compute_checksum(body)})\n{body}"


def has_checksum(text: str) -> bool:
    return bool(_HEADER.search(text))


def has_valid_checksum(text: str) -> bool:
    header = _HEADER.match(text)
    return bool(header and header[1] == _compute_checksum(text[header.end() :]))


def _compute_checksum(body: str) -> str:
    """Return a digest that ignores line endings, trailing spaces and blank lines."""
    lines = (line.rstrip() for line in body.splitlines() if line.strip())
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:10]
