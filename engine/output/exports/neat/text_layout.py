"""Measures and wraps text, and fits it inside a figure."""

import textwrap

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, normalize_vectors
from inklogic.output.exports.neat.picture import LETTER_WIDTH, LINE_HEIGHT, Figure

MIN_FONT_SIZE = 9
MIN_WRAPPED_FONT_SIZE = 5  # long text shrinks further rather than leave its figure
MAX_UNBROKEN_WORD = 24  # characters
COLUMN_STEP = 0.85
PADDING_SHARE = 0.05  # of the distance from a text's center to the outline


def measure_text(lines: list[str]) -> Floats:
    """Return the width and height of `lines` at font size 1."""
    return np.array([LETTER_WIDTH * max(map(len, ["x", *lines])), LINE_HEIGHT * max(len(lines), 1)])


def wrap_lines(lines: list[str], column_count: int) -> list[str]:
    """Return `lines` broken at spaces. Only a word longer than MAX_UNBROKEN_WORD is broken within."""
    longest_word = max((len(word) for line in lines for word in line.split()), default=1)
    width = max(column_count, min(longest_word, MAX_UNBROKEN_WORD))
    return [
        part
        for line in lines
        for part in (textwrap.wrap(line, width, break_on_hyphens=False) if len(line) > width else [line])
    ]


def contains_point(figure: Figure, point: Floats) -> bool:
    hull = figure.outline.convex_hull
    return bool(hull.area > 0 and hull.contains(shapely.points(point)))


def compute_max_scale(figure: Figure, center: Floats, size: Floats) -> float:
    """Return the largest scale at which a box of `size` around `center` is in the figure's convex hull."""
    corners = shapely.get_coordinates(figure.outline.convex_hull)
    normals = normalize_vectors(np.diff(corners, axis=0))[:, ::-1] * [1, -1]
    distances = np.abs(((corners[:-1] - center) * normals).sum(axis=1))
    return float(((1 - PADDING_SHARE) * distances / (np.abs(normals) @ size / 2 + EPSILON)).min())


def fit_text(
    lines: list[str], figure: Figure, center: Floats, max_font_size: float
) -> tuple[list[str], float]:
    """Return the wrapping of `lines` that allows the largest font around `center`, and that font size."""
    best_lines, best_size, column_count = lines, 0.0, max(map(len, lines))
    while column_count and best_size < max_font_size:
        wrapped = wrap_lines(lines, column_count)
        if (size := min(max_font_size, compute_max_scale(figure, center, measure_text(wrapped)))) > best_size:
            best_lines, best_size = wrapped, size
        column_count = int(COLUMN_STEP * column_count)
    return best_lines, max(best_size, MIN_FONT_SIZE if best_lines == lines else MIN_WRAPPED_FONT_SIZE)
