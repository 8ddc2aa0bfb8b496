"""Plain JSON of points, and Quick, Draw!'s variant."""

from functools import partial
from math import isnan
from typing import Any

from inklogic.core.errors import InkError
from inklogic.core.limits import check_ink_size
from inklogic.core.sketch import Pen
from inklogic.formats.css import parse_color
from inklogic.formats.fields import get_field
from inklogic.formats.raw_page import PageReaders, RawPage
from inklogic.formats.refusals import NotInkError
from inklogic.formats.rows import load_records
from inklogic.formats.values import NumberParser, parse_width

_TIME_NOTICE = "left out the times of strokes in which one is missing, or is neither a number nor an ISO date"


def load_pages(data: Any) -> PageReaders:
    rows = _get_fields(data).get("points", data)
    if isinstance(rows, list) and rows and is_record(rows[0]):
        return load_records(rows)
    is_multipage = isinstance(data, list) and data and {"strokes", "drawing"} & _get_fields(data[0]).keys()
    drawings = data if is_multipage else [data]
    get_strokes(drawings[0])
    return [partial(read_strokes, drawing) for drawing in drawings]


def _get_fields(value: Any) -> dict[str | None, Any]:
    return {get_field(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def is_record(value: Any) -> bool:
    """Return whether `value` is a point with named coordinates."""
    fields = _get_fields(value)
    return "x" in fields and "y" in fields and not isinstance(fields["x"], list)


def is_stroke(value: Any) -> bool:
    if isinstance(value, list) and value:
        first = value[0]
        return is_record(first) or (
            isinstance(first, list) and bool(first) and isinstance(first[0], int | float | str | None)
        )
    fields = _get_fields(value)
    return isinstance(fields.get("points", fields.get("x")), list)


def get_strokes(data: Any) -> list[Any]:
    fields = _get_fields(data)
    if isinstance(fields.get("drawing"), list):
        return [dict(zip("xyt", columns, strict=False)) for columns in fields["drawing"]]
    if is_stroke(data):
        return [data]
    strokes = fields.get("strokes", data)
    if not isinstance(strokes, list) or (strokes and strokes[0] != [] and not is_stroke(strokes[0])):
        raise NotInkError(
            "JSON, but not of ink: supply a list of strokes, each a list of [x, y] or [x, y, time]"
        )
    return strokes


def read_strokes(data: Any, raw_page: RawPage) -> None:
    strokes = get_strokes(data)
    check_ink_size(len(strokes))
    parts = [_get_fields(stroke) or {"points": stroke} for stroke in strokes]
    for index, fields in enumerate(parts):
        if not isinstance(fields.get("points", fields.get("x")), list):
            raise InkError(f"stroke {index} has neither 'points' nor 'x' and 'y'")
    check_ink_size(point_count=sum(len(fields.get("points", fields.get("x", ()))) for fields in parts))
    numbers = NumberParser()
    for fields in parts:
        points = _get_points(fields, len(raw_page.strokes))
        if _has_text(points):
            points = _parse_points(points, numbers, raw_page)
        raw_page.add_stroke(
            points, Pen(parse_color(str(fields.get("colour", ""))), parse_width(fields.get("width")))
        )
    numbers.check_ambiguity()


def _has_text(points: Any) -> bool:
    """Return whether the points are rows of equal length of which some value is a string or null."""
    if not all(isinstance(point, list | tuple) and len(point) == len(points[0]) for point in points):
        return False
    return any(isinstance(value, str | None) for point in points for value in point)


def _parse_points(points: Any, numbers: NumberParser, raw_page: RawPage) -> list[list[float]]:
    try:
        rows = [
            [numbers.parse_number(str(value), name) for name, value in zip("xy", point, strict=False)]
            for point in points
        ]
    except ValueError as cause:
        raise InkError(f"stroke {len(raw_page.strokes)}: {cause}") from None
    if len(points[0]) < 3:
        return rows
    times = [numbers.parse_time(str(point[2])) for point in points]
    if not any(map(isnan, times)):
        return [[*row, time] for row, time in zip(rows, times, strict=True)]
    if _TIME_NOTICE not in raw_page.notices:
        raw_page.notices.append(_TIME_NOTICE)
    return rows


def _get_points(stroke: dict[str | None, Any], index: int) -> Any:
    if "points" not in stroke:
        columns = [stroke[name] for name in ("x", "y", "time") if isinstance(stroke.get(name), list)]
        if "y" not in stroke or len(set(map(len, columns))) > 1:
            raise InkError(f"stroke {index} has different numbers of x, y and time values")
        return list(zip(*columns, strict=True))
    points = stroke["points"]
    if not (points and isinstance(points[0], dict)):
        return points
    rows = list(map(_get_fields, points))
    if not all("x" in row and "y" in row for row in rows):
        raise InkError(f"stroke {index} has a point with no 'x' or no 'y'")
    names = ("x", "y", "time")[: 2 + any("time" in row for row in rows)]
    return [[row.get(name) for name in names] for row in rows]
