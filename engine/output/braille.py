"""Rasterizes paths to Braille characters. It imports only numpy, so that the TUI starts quickly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

lazy from inklogic.core.arrays import Floats, Ints

_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])  # [row, column] in a character
_DASH_LENGTH = 3  # in dots


class Dots(NamedTuple):
    """For each dot: the row-major index of its character, its bit, and the index of its segment."""

    cells: Ints
    bits: Ints
    segments: Ints

    @classmethod
    def of(cls, starts: Floats, ends: Floats, columns: int, rows: int, dashed: bool = False) -> Dots:
        """Rasterize the segments from `starts` to `ends`, each (n, 2) in dots, clipped to the grid."""
        size, deltas = np.array([2 * columns, 4 * rows]), ends - starts
        with np.errstate(divide="ignore", invalid="ignore"):
            near, far = (-1 - starts) / deltas, (size - starts) / deltas
        first, last = np.minimum(near, far), np.maximum(near, far)
        enter = np.fmax(np.fmax(first[:, 0], first[:, 1]), 0)
        leave = np.fmin(np.fmin(last[:, 0], last[:, 1]), 1)
        visible = np.flatnonzero(enter <= leave)
        deltas, lengths = deltas[visible], (leave - enter)[visible]
        counts = np.ceil(np.maximum(abs(deltas[:, 0]), abs(deltas[:, 1])) * lengths).astype(int) + 1
        segment = np.repeat(np.arange(len(visible)), counts)
        steps = np.arange(len(segment)) - (counts.cumsum() - counts)[segment]
        fractions = enter[visible][segment] + steps * (lengths / np.maximum(counts - 1, 1))[segment]
        x, y = np.rint(starts[visible][segment] + fractions[:, None] * deltas[segment]).astype(int).T
        is_drawn = (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1])
        if dashed:
            is_drawn &= steps // _DASH_LENGTH % 2 == 0
        x, y = x[is_drawn], y[is_drawn]
        return cls(y // 4 * columns + x // 2, _DOT_BITS[y % 4, x % 2], visible[segment[is_drawn]])

    @staticmethod
    def characters(layers: Sequence[Dots], columns: int, rows: int) -> list[str]:
        """Return the union of `layers` as one string for each row."""
        cells = np.zeros(rows * columns, dtype="<u4")
        for dots in layers:
            np.bitwise_or.at(cells, dots.cells, dots.bits.astype(cells.dtype))
        text = np.where(cells, cells + 0x2800, ord(" ")).astype("<u4").tobytes().decode("utf-32-le")
        return [text[row * columns : (row + 1) * columns] for row in range(rows)]


def render_braille(paths: Sequence[Floats], rows: int) -> list[str]:
    """Return `paths` as lines of text, scaled so that the longer side spans `rows` character heights."""
    starts, ends = np.concatenate(paths), np.concatenate([np.vstack([path[1:], path[-1]]) for path in paths])
    corner, extent = starts.min(axis=0), np.ptp(starts, axis=0)
    scale = (4 * rows - 1) / (extent.max() or 1)
    columns, rows = (np.rint(extent * scale).astype(int) // [2, 4] + 1).tolist()
    dots = Dots.of((starts - corner) * scale, (ends - corner) * scale, columns, rows)
    return [line.rstrip() for line in Dots.characters([dots], columns, rows)]
