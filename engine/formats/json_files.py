"""Dispatches JSON and JSON Lines to the reader for their layout."""

import json
import re
from functools import partial
from typing import Any

from inklogic.core.errors import InkError, LimitError
from inklogic.core.limits import MAX_NESTING_DEPTH, check_ink_size, check_limit
from inklogic.formats.raw_page import PageReaders, RawPage
from inklogic.formats.rows import MAX_RECORDS, load_records
lazy from inklogic.formats import excalidraw, points, rnote, tldraw

MAX_BRACKETS = 2_500_000
MAX_VALUES = 10_000_000
_FIRST_LINE = re.compile(r"\s*(.*[\]}])[ \t]*[\r\n]\s*[\[{]")


def load_pages(text: str) -> PageReaders:
    check_limit(text.count("[") + text.count("{"), MAX_BRACKETS, "JSON lists and objects")
    if _is_json_lines(text):
        return _load_json_lines(text)
    data = _parse_json(text)
    if isinstance(data, dict):
        if str(data.get("type")).startswith("excalidraw"):
            return excalidraw.load_pages(data)
        if rnote.is_rnote(data):
            return rnote.load_pages(data)
        if tldraw.is_tldraw(data):
            return tldraw.load_pages(data)
    return points.load_pages(data)


def _is_json_lines(text: str) -> bool:
    """Return whether a value ends on the first line: inside one document, a comma would follow it."""
    return bool(_FIRST_LINE.match(text))


def _load_json_lines(text: str) -> PageReaders:
    check_limit(text.count("\n"), MAX_RECORDS, "JSON lines")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    first = _parse_json(lines[0][1], lines[0][0])
    if points.is_record(first):
        return load_records([_parse_json(line, number) for number, line in lines])
    if points.is_stroke(first):
        check_ink_size(len(lines))
        return points.load_pages([_parse_json(line, number) for number, line in lines])
    points.get_strokes(first)
    return [partial(_read_line, *numbered_line) for numbered_line in lines]


def _read_line(number: int, line: str, raw_page: RawPage) -> None:
    points.read_strokes(_parse_json(line, number), raw_page)


def _parse_json(text: str, first_line: int = 1) -> Any:
    check_limit(text.count(","), MAX_VALUES, "JSON values")
    try:
        return json.loads(text)
    except RecursionError:
        raise LimitError(f"past the limit of {MAX_NESTING_DEPTH} levels of nesting") from None
    except json.JSONDecodeError as cause:
        is_truncated = cause.pos >= len(text.rstrip()) or cause.msg.startswith("Unterminated")
        position = f"line {cause.lineno + first_line - 1}, column {cause.colno}"
        raise InkError(
            f"{'the file is cut off' if is_truncated else 'not valid JSON'} ({cause.msg}: {position})"
        ) from None
