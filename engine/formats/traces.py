"""Decodes the text of an InkML trace."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import itemgetter
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats

MAX_POINT_LENGTH = 10_000
_NO_COMMAS = "its points are not separated by commas"
_VALUE = re.compile(
    r"""([!'"]?)\s*(-?\s*(?:#[0-9A-Fa-f]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?])|([^\s+])"""
)
_PLAIN = re.compile(r"[-0-9 \t\r\n.,]*")


def decode_trace(text: str, columns: list[int]) -> Floats:
    """Return the `columns` of every point, or raise a ValueError with the cause."""
    points = list(filter(str.strip, text.split(",")))
    if not points:
        return np.empty((0, len(columns)))
    if max(map(len, points)) > MAX_POINT_LENGTH:
        raise ValueError(_NO_COMMAS)
    if len(points) > 1 and _PLAIN.fullmatch(text):
        with suppress(ValueError):  # the slow path reports the cause
            return np.loadtxt(text.replace("-", " -").split(","), usecols=columns, ndmin=2)
    channels = zip(*_select_columns(map(_tokenize_point, points), columns, len(points)), strict=True)
    return np.column_stack([_decode_channel(channel) for channel in channels])


def _select_columns(
    rows: Iterable[list[Any]], columns: list[int], point_count: int
) -> Iterator[tuple[Any, ...]]:
    select, column_count = itemgetter(*columns), max(columns) + 1
    for index, row in enumerate(rows):
        if len(row) < column_count:
            raise ValueError(f"point {index} has too few values")
        if point_count == 1 and len(row) > 4 * column_count:
            raise ValueError(_NO_COMMAS)
        yield select(row)


def _tokenize_point(point: str) -> list[tuple[str, str]]:
    tokens = _VALUE.findall(point)
    if any(stray for _, _, stray in tokens):
        raise ValueError(f"{point.strip()[:30]!r} is not a list of numbers")
    return [(prefix, "".join(value.split())) for prefix, value, _ in tokens]


def _decode_channel(values: Iterable[tuple[str, str]]) -> list[float]:
    """Return absolute values. A prefix holds until the next: ! is absolute, ' and " are differences."""
    decoded: list[float] = []
    mode, position, velocity, number = "!", 0.0, 0.0, 0.0
    for prefix, value in values:
        mode = prefix or mode
        if value != "*":  # a star repeats the last number
            number = int(value.replace("#", ""), 16) if "#" in value else float(value)
        if mode == "!":
            velocity, position = (number - position if decoded else 0.0), number
        else:
            velocity = number if mode == "'" else velocity + number
            position += velocity
        decoded.append(position)
    return decoded
