"""Split a block of handwriting into lines, using geometry alone.

Thresholds are in stroke deviations: the standard deviation of y within a stroke, averaged by stroke length. A
capital letter is about four of them high.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints

MIN_CUT_SCORE = 0.95
"""A cut's score is its separation, less penalties for a short line and a slope. The separation is the
distance between the two sides' mean heights, divided by the sum of their standard deviations."""
MAX_SEPARATION = 3.5
SHORTNESS_PENALTY = 3.4
SLOPE_PENALTY = 3.4
MIN_LINE_DISTANCE = 4.0
MIN_STROKE_DEVIATION = 0.5
"""Of each side. It keeps dots and crossbars with their letters."""
MIN_LINE_WIDTH = 6.0
"""Width of the wider line. It keeps `8`, `%` and `±` whole."""
MIN_OVERLAP = 0.5
"""Horizontal overlap of two lines, as a fraction of the narrower one's width."""
MIN_ASPECT_RATIO = 0.1
"""Below this, a few flat strokes, as in `=`, are one line."""
SLOPES = np.array([0, -0.07, 0.07, -0.14, 0.14])
_EPSILON = 1e-12


class _Side(NamedTuple):
    """Statistics of the strokes on one side of each cut, as arrays of (slope_count, stroke_count - 1)."""

    length: Floats
    mean: Floats
    deviation: Floats
    stroke_deviation: Floats
    left: Floats
    right: Floats


def split_lines(strokes: Sequence[Floats]) -> list[list[int]]:
    """Return the stroke indices of each line, from top to bottom."""
    if len(strokes) == 1:
        return [[0]]
    moments = np.array([_compute_moments(stroke[:, :2] - strokes[0][0, :2]) for stroke in strokes])
    extents = np.array([(stroke[:, 0].min(), stroke[:, 0].max()) for stroke in strokes])
    variances: Floats = moments[:, 5] * moments[:, 0] - moments[:, 2] ** 2
    unit = np.sqrt(variances.clip(0)).sum() / moments[:, 0].sum()
    lines, pending = [], [np.arange(len(strokes))]
    while pending:
        indices = pending.pop()
        if len(indices) > 1 and (cut := _find_cut(moments[indices], extents[indices], unit)):
            pending += [indices[cut[1]], indices[cut[0]]]
        else:
            lines.append(sorted(indices.tolist()))
    return lines


def _compute_moments(points: Floats) -> Floats:
    """Return the integrals of 1, x, y, xx, xy and yy along the polyline `points`."""
    if len(points) == 1:
        points = points[[0, 0]]
    steps = points[1:] - points[:-1]
    weights = np.hypot(steps[:, 0], steps[:, 1]) + _EPSILON
    midpoints = points[:-1] + steps / 2
    second = (midpoints.T * weights) @ midpoints + (steps.T * weights) @ steps / 12
    return np.array([weights.sum(), *(weights @ midpoints), second[0, 0], second[0, 1], second[1, 1]])


def _find_cut(moments: Floats, extents: Floats, unit: float) -> tuple[Ints, Ints] | None:
    """Return the strokes above and below the best cut between lines, or None if there is one line."""
    length, x, y, xx, xy, yy = moments.T
    slopes = SLOPES[:, None]
    first, second = y - slopes * x, yy - 2 * slopes * xy + slopes**2 * xx
    weighted_deviations = np.sqrt(np.maximum(yy * length - y**2, 0))
    if unit < MIN_ASPECT_RATIO * np.median(extents[:, 1] - extents[:, 0]) / len(length):
        return None
    order = np.argsort(first / length, axis=1, kind="stable")
    rows = np.arange(len(SLOPES))[:, None]
    sums = np.stack([length[order], first[rows, order], second[rows, order], weighted_deviations[order]])
    upper = _summarize_prefixes(sums, extents[order])
    lower = _Side(
        *(array[:, ::-1] for array in _summarize_prefixes(sums[..., ::-1], extents[order[:, ::-1]]))
    )
    widths = upper.right - upper.left, lower.right - lower.left
    overlap = np.minimum(upper.right, lower.right) - np.maximum(upper.left, lower.left)
    distance = lower.mean - upper.mean
    is_valid = (
        (distance > MIN_LINE_DISTANCE * unit)
        & (np.minimum(upper.stroke_deviation, lower.stroke_deviation) > MIN_STROKE_DEVIATION * unit)
        & (np.maximum(*widths) > MIN_LINE_WIDTH * unit)
        & (overlap >= MIN_OVERLAP * np.minimum(*widths))
    )
    separation = distance / (upper.deviation + lower.deviation + _EPSILON)
    shortness = np.sqrt(unit / np.minimum(upper.length, lower.length))
    scores = is_valid * (
        np.minimum(separation, MAX_SEPARATION)
        - SHORTNESS_PENALTY * shortness
        - SLOPE_PENALTY * np.abs(slopes)
    )
    slope_index, cut = np.unravel_index(scores.argmax(), scores.shape)
    if scores[slope_index, cut] < MIN_CUT_SCORE:
        return None
    return order[slope_index, : cut + 1], order[slope_index, cut + 1 :]


def _summarize_prefixes(sums: Floats, extents: Floats) -> _Side:
    length, first, second, weighted_deviation = np.cumsum(sums[..., :-1], axis=2)
    mean = first / length
    return _Side(
        length,
        mean,
        np.sqrt(np.maximum(second / length - mean**2, 0)),
        weighted_deviation / length,
        np.minimum.accumulate(extents[:, :-1, 0], axis=1),
        np.maximum.accumulate(extents[:, :-1, 1], axis=1),
    )
