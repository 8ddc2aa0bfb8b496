"""Formats labels and constraint lines of the shape language."""

import re

from inklogic.geometry.primitives.primitive import KINDS
from inklogic.geometry.relations.vocabulary import VOCABULARY

INDENT = "    "
_KEYWORDS = ("not", "form", "port", "point", "tolerance", "is", "or", "to", "required")


def quote_label(label: str) -> str:
    """Return `label`, in double quotes if it is not an identifier or is a reserved word."""
    is_plain = re.fullmatch(r"[^\W\d][\w-]*", label) and label not in (*KINDS, *VOCABULARY, *_KEYWORDS)
    return label if is_plain else f'"{label}"'


def format_constraint_line(text: str, weight: float | str, comment: str = "") -> str:
    weight_text = weight if isinstance(weight, str) else f"{weight:g}"
    return f"{text:47} {weight_text:8} {'# ' * bool(comment)}{comment}".rstrip()
