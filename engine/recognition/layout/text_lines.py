"""Tests whether a few strokes are one short line of printed letters, too few for a block of notes."""

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, Geometries, Ints
from inklogic.recognition.layout.stroke_components import StrokeComponents

MIN_STROKES, MAX_STROKES = 3, 60
# Relative to the height of the line.
MIN_WIDTH = 1.3
MAX_STROKE_WIDTH, MAX_FLAT_STROKE_WIDTH = 1.6, 0.95
MAX_GAP, MAX_MEDIAN_GAP = 1.2, 0.55
MAX_FLAT_HEIGHT, MIN_LETTER_HEIGHT = 0.2, 0.25
MAX_OUTLINE_GAP, MIN_OUTLINE_WIDTH = 0.1, 0.2
# Relative to its width.
MIN_INK_LENGTH, MIN_TOTAL_STROKE_WIDTH = 1.5, 0.45
# Fractions of the ink: in strokes that one horizontal line crosses, and in strokes too wide for letters.
MIN_ROW_FRACTION, MAX_WIDE_FRACTION = 0.52, 0.55
MAX_LETTER_ASPECT = 1.3  # width over height
MAX_SHAPE_COVERAGE = 0.3  # of the width of all the ink
MIN_SHAPE_ASPECT, MIN_SHAPE_HEIGHT = 0.8, 0.75  # the height is relative to the tall strokes


def is_text_line(ink: StrokeComponents, strokes: Ints) -> bool:
    """Return whether `strokes` are narrow, of similar height, packed in one row, and not mostly outlines."""
    if not MIN_STROKES <= len(strokes) <= MAX_STROKES or ink.is_stroke_ready_made[strokes].any():
        return False
    lines = ink.lines[strokes]
    left, top, right, bottom = shapely.bounds(lines).T
    width, height = right.max() - left.min(), bottom.max() - top.min()
    widths, heights, order = right - left, bottom - top, np.argsort(left)
    gaps = left[order][1:] - np.maximum.accumulate(right[order])[:-1]
    gaps = gaps[gaps > 0]
    if len(gaps) < 1 + (width < 2.5 * height) or width < MIN_WIDTH * height:
        return False
    length = shapely.length(lines).sum()
    fractions = shapely.length(lines) / (length + EPSILON)
    levels = top.min() + np.linspace(0.2, 0.8, 7)[:, None] * height
    max_widths = np.where(heights < MAX_FLAT_HEIGHT * height, MAX_FLAT_STROKE_WIDTH, MAX_STROKE_WIDTH)
    is_row_of_letters = (
        (widths < max_widths * height).all()
        and gaps.max() < MAX_GAP * height
        and np.median(gaps) < MAX_MEDIAN_GAP * height
        and length > MIN_INK_LENGTH * width
        and widths.sum() > MIN_TOTAL_STROKE_WIDTH * width
        and (((top < levels) & (levels < bottom)) @ fractions).max() > MIN_ROW_FRACTION
        and fractions[heights > MIN_LETTER_HEIGHT * height].sum() > MIN_ROW_FRACTION
        and fractions[widths > MAX_LETTER_ASPECT * heights].sum() < MAX_WIDE_FRACTION
    )
    if not is_row_of_letters:
        return False
    outline_widths, outline_heights = _measure_outlines(lines, height).T
    is_broad = outline_widths > MIN_SHAPE_ASPECT * outline_heights  # a letter such as O is narrower
    is_shape = is_broad & (outline_heights > MIN_SHAPE_HEIGHT * np.quantile(heights, 0.75))
    return bool(outline_widths[is_shape].sum() < MAX_SHAPE_COVERAGE * (width - gaps.sum()))


def _measure_outlines(lines: Geometries, line_height: float) -> Floats:
    """Return the width and height, of shape (n, 2), of each area that the ink encloses."""
    margin, radius = MAX_OUTLINE_GAP * line_height / 2, MIN_OUTLINE_WIDTH * line_height / 2
    thickened = shapely.get_parts(shapely.union_all(shapely.buffer(lines, margin, quad_segs=2)))
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(thickened)))
    cores = shapely.get_parts(filled.buffer(-margin - radius))
    sizes: Floats = np.diff(shapely.bounds(cores).reshape(-1, 2, 2), axis=1)[:, 0] + 2 * radius
    return sizes
