"""tldraw's typed text, whose size the file does not store."""

from math import ceil
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.limits import MAX_NESTING_DEPTH, check_limit
from inklogic.formats.outlines import make_rectangle
from inklogic.formats.raw_page import LINE_HEIGHT, estimate_text_size

_TEXT_SIZES = {"s": 18, "m": 24, "l": 36, "xl": 44}
_LABEL_SIZES = {"s": 18, "m": 22, "l": 26, "xl": 32}


def get_text(props: dict[str, Any]) -> str:
    return _flatten_rich_text(props["richText"]) if "richText" in props else str(props.get("text", ""))


def _flatten_rich_text(node: dict[str, Any], depth: int = 1) -> str:
    check_limit(depth, MAX_NESTING_DEPTH, "levels of nesting")
    if node["type"] in ("text", "hardBreak"):
        return str(node.get("text", "\n"))
    parts = (_flatten_rich_text(child, depth + 1) for child in node.get("content", ()))
    return ("" if node["type"] in ("paragraph", "heading") else "\n").join(parts)


def make_text_box(props: dict[str, Any]) -> Floats:
    """Return the bounding box of a text shape, in its local coordinates."""
    size = _TEXT_SIZES[props.get("size", "m")]
    widths = [estimate_text_size(line, size)[0] for line in get_text(props).splitlines() or [""]]
    width = max(size, *widths) if props.get("autoSize", True) else max(size, props["w"])
    lines = sum(ceil(line_width / width) or 1 for line_width in widths)
    corners: Floats = make_rectangle(width, lines * size * LINE_HEIGHT) * props.get("scale", 1)
    return corners


def make_label_box(props: dict[str, Any], center: Floats, max_size: Floats | float = np.inf) -> Floats:
    size = _LABEL_SIZES[props.get("size", "m")] * props.get("scale", 1)
    half = np.minimum(estimate_text_size(get_text(props), size), max_size) / 2
    return np.array([center - half, center + half])
