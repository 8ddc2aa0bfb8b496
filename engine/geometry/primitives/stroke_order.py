"""The sequence in which strokes were drawn, as far as it is evidence."""

from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints, norm

# Upper bound, in drawing order, on the distance between consecutive strokes over that between distant ones.
ORDERED_RATIO = 0.6
MIN_TESTED_STROKES = 8


class StrokeOrder(NamedTuple):
    is_drawing_order: bool  # editing or tracing destroys it
    positions: Ints  # of each stroke in the sequence
    pen_jumps: Floats  # shaped (stroke, from the previous or to the next), in units; inf if there is none

    @classmethod
    def from_strokes(cls, centers: Floats, ends: Floats, is_traced: bool) -> StrokeOrder:
        """`centers` are shaped (stroke, xy), and `ends` (stroke, first or last, xy)."""
        jumps = np.r_[np.inf, norm(ends[1:, 0] - ends[:-1, 1]), np.inf][: len(centers) + 1]
        is_drawing_order = not is_traced
        if is_drawing_order and len(centers) >= MIN_TESTED_STROKES:
            near, far = (np.median(norm(centers[lag:] - centers[:-lag])) for lag in (1, len(centers) // 3))
            is_drawing_order = bool(near < ORDERED_RATIO * far)
        return cls(is_drawing_order, np.arange(len(centers)), np.column_stack([jumps[:-1], jumps[1:]]))

    def take(self, strokes: Ints) -> StrokeOrder:
        return StrokeOrder(self.is_drawing_order, self.positions[strokes], self.pen_jumps[strokes])
