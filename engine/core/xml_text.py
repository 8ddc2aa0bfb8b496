"""Serialises XML that contains user text."""

import re
from xml.etree.ElementTree import Element, indent, tostring

from inklogic.core.printable import printable

# Characters that XML forbids or that would control a terminal.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def sanitize_lines(text: str) -> list[str]:
    """Return the lines of `text`, with control characters escaped."""
    return [_CONTROL_CHARACTERS.sub(lambda match: printable(match[0]), line) for line in text.splitlines()]


def sanitize_text(text: str) -> str:
    return "\n".join(sanitize_lines(text))


def serialize_xml(root: Element) -> bytes:
    indent(root)
    document: bytes = tostring(root, encoding="utf-8")
    return document + b"\n"
