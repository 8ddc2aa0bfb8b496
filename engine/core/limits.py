"""Limits on the size of ink. Each is checked before the work that it bounds."""

from inklogic.core.errors import LimitError

MAX_FILE_MEGABYTES = 64
MAX_UNPACKED_MEGABYTES = 128
MAX_NESTING_DEPTH = 200
MAX_XML_TAGS = 1_000_000
MAX_PAGES = 10_000
MAX_STROKES = 20_000
MAX_POINTS = 2_000_000
MAX_COORDINATE = 1e15


def check_ink_size(stroke_count: int = 0, point_count: float = 0, prefix: str = "") -> None:
    if stroke_count > MAX_STROKES or point_count > MAX_POINTS:
        raise LimitError(f"{prefix}past the limit of {MAX_STROKES:,} strokes or {MAX_POINTS:,} points")


def check_limit(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise LimitError(f"past the limit of {limit:,} {noun}")
