"""Stroke selections: `3-6, 9[0:41]` is strokes 3 to 6, and points 0 to 41 of stroke 9."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from numbers import Integral

from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Sketch, Span

Selection = str | Iterable[int | tuple[int, int, int]]

_ITEM = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|\[([0-9]{1,9}):([0-9]{1,9})\])?")


def resolve_selection(selection: Selection, sketch: Sketch) -> tuple[Span, ...]:
    """Return the sorted spans of `sketch` that `selection` names."""
    spans = set()
    for item in _parse_selection(selection) if isinstance(selection, str) else selection:
        stroke, *points = (item,) if isinstance(item, Integral | int) else item
        if not 0 <= stroke < len(sketch.strokes):
            raise InklogicError(
                f"{sketch.name}: no stroke {stroke}; it has {len(sketch.strokes)}, counted from 0"
            )
        point_count = len(sketch.strokes[stroke])
        first, last = points or (0, point_count - 1)
        if points and not 0 <= first <= last < point_count:
            raise InklogicError(f"{sketch.name}: stroke {stroke} has no points {first} to {last}")
        spans |= {Span(int(stroke), int(first), int(last))} if point_count else set()
    if not spans:
        raise InklogicError(f"{sketch.name}: there is no ink in those strokes")
    return tuple(sorted(spans))


def _parse_selection(text: str) -> Iterator[int | tuple[int, int, int]]:
    for word in text.replace(",", " ").split():
        if not (match := _ITEM.fullmatch(word)) or int(match[2] or match[1]) < int(match[1]):
            raise InklogicError(f"{word!r} names no strokes; write them as in '3-6,9[0:41]'")
        if match[3]:
            yield int(match[1]), int(match[3]), int(match[4])
        else:
            yield from range(int(match[1]), int(match[2] or match[1]) + 1)


def describe_ink(ink: Iterable[Span], sketch: Sketch) -> str:
    """Return spans as selection text, such as `3-6, 9[0:41]`."""
    words = []
    for (is_whole, _), run in groupby(
        enumerate(ink),
        lambda item: (item[1][1:] == (0, len(sketch.strokes[item[1].stroke]) - 1), item[1].stroke - item[0]),
    ):
        spans = [span for _, span in run]
        if not is_whole:
            words += [f"{stroke}[{first}:{last}]" for stroke, first, last in spans]
        else:
            words.append(f"{spans[0].stroke}" + (f"-{spans[-1].stroke}" if len(spans) > 1 else ""))
    return ", ".join(words)
