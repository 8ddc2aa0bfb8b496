"""Arrange a label's strokes as a sequence of one-line runs, with fractions and square roots written out."""

from collections.abc import Sequence

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.models.handwriting.lines import split_lines

type Segment = str | tuple[int, ...]
"""Literal text, or the indices of strokes that the network reads as one line."""

FRACTION_BAR = ")/("
MAX_FORMULA_STROKES = 60
MAX_BARE_FRACTION_STROKES = 7
"""With no ink beside it, a bar between more strokes than this is an underline."""


def segment_label(strokes: Sequence[Floats]) -> list[Segment]:
    """Return the segments of a label in reading order. Lines are separated by a newline."""
    boxes = np.array([(*stroke[:, :2].min(axis=0), *stroke[:, :2].max(axis=0)) for stroke in strokes])
    indices = np.arange(len(strokes))
    if 3 <= len(strokes) <= MAX_FORMULA_STROKES and (fraction := _segment_fraction(strokes, boxes)):
        return fraction
    segments: list[Segment] = []
    for line in split_lines(strokes):
        segments += ["\n", *_segment_line(strokes, boxes, indices[line])]
    return segments[1:]


def _segment_fraction(strokes: Sequence[Floats], boxes: Floats) -> list[Segment]:
    """Return `left numerator/denominator right` if the widest flat stroke is a fraction bar, or else []."""
    left, top, right, bottom = boxes.T
    widths, heights, x, y = right - left, bottom - top, (left + right) / 2, (top + bottom) / 2
    bar = int(np.argmax(widths * (heights < 0.2 * widths)))
    is_other = np.arange(len(boxes)) != bar
    is_spanned = is_other & (x > left[bar] - 0.03 * widths[bar]) & (x < right[bar] + 0.1 * widths[bar])
    above, below = np.flatnonzero(is_spanned & (y < y[bar])), np.flatnonzero(is_spanned & (y >= y[bar]))
    beside = np.flatnonzero(is_other & ~is_spanned)
    if heights[bar] >= 0.2 * widths[bar] or not (len(above) and len(below)):
        return []
    size = np.percentile(heights[is_other], 75)
    is_fraction = (
        widths[bar] > 0.8 * size
        and min(heights[above].max(), heights[below].max()) > 0.5 * size
        and (bottom[above] < bottom[bar] + 0.15 * heights[above]).all()
        and (top[below] > top[bar] - 0.15 * heights[below]).all()
        and max(widths[above].max(), widths[below].max()) < 1.3 * widths[bar]
        and (
            abs(np.median(y[beside]) - y[bar]) < size
            if len(beside)
            else len(boxes) <= MAX_BARE_FRACTION_STROKES
        )
        and all(
            len(split_lines([strokes[index] for index in map(int, part)])) == 1
            for part in (above, below, beside)
            if len(part)
        )
    )
    if not is_fraction:
        return []
    before, after = (
        _segment_line(strokes, boxes, beside[side]) for side in (x[beside] < x[bar], x[beside] >= x[bar])
    )
    numerator, denominator = (_segment_line(strokes, boxes, part) for part in (above, below))
    return [*before, *" " * bool(before), "(", *numerator, FRACTION_BAR, *denominator, ")", *after]


def _segment_line(strokes: Sequence[Floats], boxes: Floats, indices: Ints) -> list[Segment]:
    """Return the strokes `indices` as one run, or as runs around `sqrt(...)` if one is a radical sign."""
    left, top, right, bottom = boxes[indices].T
    x, y = (left + right) / 2, (top + bottom) / 2
    for sign in range(len(indices)) if 2 <= len(indices) <= MAX_FORMULA_STROKES else ():
        is_inside = (left > left[sign]) & (x < right[sign]) & (top > top[sign]) & (y < bottom[sign])
        if (
            is_inside.any()
            and bottom[sign] - top[sign] > 0.75 * (bottom - top).max()
            and np.ptp(boxes[indices[is_inside]][:, 1::2]) > 0.35 * (bottom[sign] - top[sign])
            and _is_radical(strokes[indices[sign]][:, :2])
        ):
            is_outside = ~is_inside & (indices != indices[sign])
            before, inside, after = (
                _segment_line(strokes, boxes, indices[mask])
                for mask in (is_outside & (x < x[sign]), is_inside, is_outside & (x >= x[sign]))
            )
            return [*before, "sqrt(", *inside, ")", *after]
    return [tuple(indices.tolist())] if len(indices) else []


def _is_radical(points: Floats) -> bool:
    """Return whether the stroke goes down, up to its full height, and then level to the right."""
    size = np.ptp(points, axis=0)
    if not size.all():
        return False
    x, y = ((points if points[0, 0] < points[-1, 0] else points[::-1]) - points.min(axis=0)).T / size[:, None]
    lowest = int(y.argmax())
    is_roof = (np.arange(len(x)) > lowest) & (y < 0.22)
    rise = np.abs(np.diff(y[lowest:])).sum()
    return bool(
        y[0] < 0.85
        and x[0] < 0.15
        and x[lowest] < 0.5
        and rise < 1.4
        and np.abs(np.diff(x)).sum() < 1.6
        and is_roof[-1]
        and x[-1] > 0.85
        and np.ptp(x[is_roof]) > 0.4
    )
