"""CSV of points, as loggers and spreadsheets save it.

The delimiter is a comma, semicolon, tab, bar or space. Title, blank and total rows are skipped. Only a table
of just x and y may lack a header. A blank `page`, `layer` or `stroke` repeats the row above.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice

from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_POINTS, check_ink_size, check_limit
from inklogic.formats.fields import get_field
from inklogic.formats.raw_page import PageReaders
from inklogic.formats.refusals import INPUT_HINT, NotInkError
from inklogic.formats.rows import Row, load_rows

MAX_TITLE_ROWS = 50
PRECOUNT_ROWS = 200_000
MAX_CELLS = 20_000_000
_DELIMITERS = ",;\t| "
_TOTAL_ROW = re.compile(r"\W*(grand )?(totals?|sum|average|mean)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[-+]?[\d.,]+(e[-+]?\d+)?\s*", re.IGNORECASE)


def load_pages(text: str) -> PageReaders:
    check_limit(max(text.count("\n"), text.count("\r")), MAX_POINTS, "lines")
    delimiter, skipped, names = parse_header(text)
    check_limit(text.count(delimiter), MAX_CELLS, "cells")
    if text.count("\n") > PRECOUNT_ROWS:
        _check_stroke_count(text, delimiter, skipped, list(map(get_field, names)))
    *_, previous_line, last_line = ["", "", *text[-10_000:].rstrip(" \t\r\n,;").splitlines()]
    notices = []
    if _TOTAL_ROW.match(last_line) and not _TOTAL_ROW.match(previous_line):
        text, notices = text[: text.rindex(last_line)], ["left out the last row, which is a total"]
    return load_rows(names, _iterate_rows(text, delimiter, skipped), "line", notices)


def _check_stroke_count(text: str, delimiter: str, skipped: int, fields: list[str | None]) -> None:
    """Check the stroke limit by counting, which is far quicker than parsing the rows."""
    rows = csv.reader(
        text.replace("\r\r\n", "\n").splitlines()[skipped:], delimiter=delimiter, skipinitialspace=True
    )
    page, stroke, down = (fields.index(key) if key in fields else None for key in ("page", "stroke", "down"))
    complete_rows = (row for row in rows if len(row) >= len(fields))
    with suppress(csv.Error):
        if stroke is not None:
            names = {(page is not None and row[page], row[stroke]) for row in complete_rows}
            check_ink_size(max(Counter(key for key, name in names if name and key != "").values(), default=0))
        elif page is None:
            states = map(any, rows) if down is None else (row[down] for row in complete_rows)
            check_ink_size(sum(1 for _ in groupby(states)) // 2)


def _iterate_lines(text: str) -> Iterator[str]:
    """Yield lines. CR CR LF, which Python's csv module writes on Windows, is one line ending."""
    return (line[1] for line in re.finditer(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)", text))


def _split_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def parse_header(text: str) -> tuple[str, int, list[str]]:
    """Return the delimiter, the number of lines before the points, and the column names."""
    lines = list(islice(_iterate_lines(text[:100_000]), MAX_TITLE_ROWS))
    for delimiter in _DELIMITERS:
        for number, line in enumerate(lines, 1):
            names = _split_cells(line, delimiter)
            if {"x", "y"} <= set(map(get_field, names)) and (
                delimiter != " " or _count_numeric_cells(lines[number:], " ")
            ):
                return delimiter, number, names
    for delimiter in ";\t|, ":
        if width := _count_numeric_cells(lines, delimiter):
            if width == 2:
                return delimiter, 0, ["x", "y"]
            raise InkError("its columns have no names; add a first row such as stroke,x,y,time")
    raise NotInkError(f"not ink in a known format, nor a table with columns named x and y; {INPUT_HINT}")


def _count_numeric_cells(lines: list[str], delimiter: str) -> int:
    """Return the cell count of the first non-blank line if it is two or more numbers, or else 0."""
    cells = _split_cells(next((line.strip() for line in lines if line.strip()), ""), delimiter)
    return len(cells) if len(cells) > 1 and all(map(_NUMBER.fullmatch, cells)) else 0


def _iterate_rows(text: str, delimiter: str, skipped: int) -> Iterator[Row]:
    reader = csv.reader(
        islice(_iterate_lines(text), skipped, None), delimiter=delimiter, skipinitialspace=True
    )
    try:
        for cells in reader:
            yield skipped + reader.line_num, cells
    except csv.Error as cause:
        raise InkError(f"line {skipped + reader.line_num}: {cause}") from None
