"""Groups rows of points, from CSV or JSON records, into strokes and pages."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from math import isnan
from typing import Any

import numpy as np

from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_PAGES, check_ink_size, check_limit
from inklogic.core.sketch import Pen
from inklogic.formats.css import parse_color
from inklogic.formats.fields import UNITS, get_field
from inklogic.formats.raw_page import PageReaders, RawPage
from inklogic.formats.values import NumberParser, parse_pen_down, parse_width

MAX_RECORDS = 400_000
Row = tuple[int, Sequence[str]]  # its number in the file, and its cells


@dataclass
class _StrokeRows:
    first_row: dict[str, str]  # its first row
    values: array[float] = field(default_factory=lambda: array("d"))


def load_records(records: Sequence[dict[str, Any]]) -> PageReaders:
    check_limit(len(records), MAX_RECORDS, "JSON records")
    if not all(isinstance(record, dict) for record in records):
        raise InkError("some of its points have named values, and some not")
    later_names = {name: None for record in records for name in record if get_field(name)}
    names = list(records[0] | dict.fromkeys(islice(later_names, 50)))
    rows = (
        ["" if (value := record.get(name)) is None else str(value) for name in names] for record in records
    )
    return load_rows(names, enumerate(rows, 1), "record")


def _map_columns(names: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, name in enumerate(names):
        if (field_name := get_field(name)) in columns and field_name in ("x", "y", "stroke"):
            raise InkError(
                f"the columns {names[columns[field_name]]!r} and {name!r} both give the {field_name}"
            )
        if field_name:
            columns.setdefault(field_name, index)
    unknown_names = [name for name in names if name.strip() and not get_field(name)]
    if unknown_names and not {"stroke", "down"} & columns.keys():
        raise InkError(
            f"no column says where strokes end; if {unknown_names[0][:30]!r} or another does, name it"
            " 'stroke' or 'pen_down', and if all is one stroke, remove it"
        )
    return columns


def load_rows(
    names: Sequence[str], rows: Iterable[Row], noun: str, notices: Iterable[str] = ()
) -> PageReaders:
    table = _PointTable(names)
    table.notices |= dict.fromkeys(notices)
    for number, cells in rows:
        try:
            table.add_row(cells)
        except ValueError as cause:
            raise InkError(f"{noun} {number}: {cause}") from None
    table.numbers.check_ambiguity()
    return [partial(table.read_page, strokes.values()) for strokes in table.pages.values() or [{}]]


class _PointTable:
    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.columns, self.numbers = names, _map_columns(names), NumberParser()
        self.pages: dict[str, dict[tuple[str, str, int], _StrokeRows]] = defaultdict(dict)
        self.has_times = "time" in self.columns
        self.notices: dict[str, None] = {}
        self.lift_count, self.has_sparse_layers = 0, False
        self.previous_row: dict[str, str] = {}
        self.last_stroke: _StrokeRows | None = None
        self.is_split_by_blank_rows = not {"stroke", "down"} & self.columns.keys()
        if self.is_split_by_blank_rows:
            self.notices["no column is named 'stroke' or 'pen_down', so only a blank row ends a stroke"] = (
                None
            )

    def add_row(self, cells: Sequence[str]) -> None:
        if not any(map(str.strip, cells)):
            self.lift_count += self.is_split_by_blank_rows
            return
        if any(map(str.strip, cells[len(self.names) :])):
            raise ValueError(f"{len(cells)} values for {len(self.names)} columns")
        row = {
            field_name: cells[index].strip() if index < len(cells) else ""
            for field_name, index in self.columns.items()
        }
        if cells == self.names or (not self.pages and row["x"].strip("()[]") in (*UNITS, "-")):
            return
        self._fill_down(row)
        if "down" in row and not parse_pen_down(row["down"]):
            self.lift_count += 1
            self.notices["left out the rows where the pen is up"] = None
            return
        x, y = self.numbers.parse_number(row["x"], "x"), self.numbers.parse_number(row["y"], "y")
        if isnan(time := self.numbers.parse_time(row["time"]) if self.has_times else 0):
            self.has_times = False
            self.notices[f"left out the times, since one of them is {row['time'][:30]!r}"] = None
        self._get_stroke(row).values.extend((x, y, time))

    def _fill_down(self, row: dict[str, str]) -> None:
        """Fill blank cells: a spreadsheet may name a page, layer or stroke on its first row only."""
        previous = self.previous_row
        is_same_page = row.get("page", "") in ("", previous.get("page"))
        is_same_stroke = is_same_page and row.get("stroke", "") in ("", previous.get("stroke"))
        if is_same_stroke and previous.get("layer") and not row.get("layer"):
            self.has_sparse_layers = True
        inherited = ["page", "stroke"]
        if is_same_stroke or (is_same_page and self.has_sparse_layers):
            inherited.append("layer")
        if is_same_stroke and "down" in previous and not parse_pen_down(previous["down"]):
            inherited += ["colour", "width"]
        row |= {name: previous[name] for name in inherited if name in previous and not row[name]}
        self.previous_row = row

    def _get_stroke(self, row: dict[str, str]) -> _StrokeRows:
        strokes = self.pages[row.get("page", "")]
        key = (row.get("layer", ""), row.get("stroke", ""), self.lift_count)
        if key not in strokes:
            strokes[key] = _StrokeRows(row)
            check_ink_size(len(strokes))
            check_limit(len(self.pages), MAX_PAGES, "pages")
        elif strokes[key] is not self.last_stroke:
            self.notices["rows that are apart but name the same stroke are taken as one stroke"] = None
        self.last_stroke = strokes[key]
        return self.last_stroke

    def read_page(self, strokes: Iterable[_StrokeRows], raw_page: RawPage) -> None:
        raw_page.notices += self.notices
        for stroke in strokes:
            raw_page.enter_layer(stroke.first_row.get("layer"), stroke.first_row.get("layer", ""))
            width = parse_width(stroke.first_row.get("width"))
            points = np.array(stroke.values).reshape(-1, 3)
            raw_page.add_stroke(
                points[:, : 2 + self.has_times], Pen(parse_color(stroke.first_row.get("colour", "")), width)
            )
