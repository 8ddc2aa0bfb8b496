"""Batches of small drawings in flat arrays, and their rasterization for the encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, concatenate_ranges, norm, sum_by
from inklogic.core.resampling import resample_strokes

SIDE = 28
ORIENTATIONS = 4
CHANNELS = ORIENTATIONS + 1  # the last is for dots
STEPS_ACROSS = 30
MAX_STROKE_STEPS = 2000
DOT_PIXELS = 2.5


class Drawings(NamedTuple):
    """Each stroke has two points or more, evenly spaced."""

    points: Floats
    stroke_of: Ints  # for each point
    drawing_of: Ints  # for each stroke

    @classmethod
    def from_strokes(cls, drawings: Sequence[Sequence[Floats]]) -> Drawings:
        """Return the resampled drawings, each centered and scaled so that its longer side is 1."""
        strokes = [stroke[:, :2] for drawing in drawings for stroke in drawing]
        drawing_of = np.repeat(np.arange(len(drawings)), [len(drawing) for drawing in drawings])
        counts = np.array([len(stroke) for stroke in strokes])
        raw = np.concatenate(strokes)
        owner = np.repeat(drawing_of, counts)
        starts = np.searchsorted(owner, np.arange(len(drawings)))
        low, high = np.minimum.reduceat(raw, starts), np.maximum.reduceat(raw, starts)
        sides = (high - low).max(axis=1)
        raw = (raw - (low + high)[owner] / 2) / np.where(sides > 0, sides, 1)[owner, None]
        return cls(*resample_strokes(raw, counts, _count_steps), drawing_of)

    @property
    def drawing_count(self) -> int:
        return int(self.drawing_of[-1]) + 1

    @property
    def owner(self) -> Ints:
        """The drawing of each point."""
        return self.drawing_of[self.stroke_of]

    def take(self, indices: Ints) -> Drawings:
        strokes, drawing_of = _select_members(self.drawing_of, indices)
        points, stroke_of = _select_members(self.stroke_of, strokes)
        return Drawings(self.points[points], stroke_of, drawing_of)

    def transform(self, matrices: Floats) -> Drawings:
        """Return the drawings under `matrices`, shaped (drawing, 2, 2)."""
        return self._replace(points=np.einsum("nij,nj->ni", matrices[self.owner], self.points))

    def render_images(self) -> Floats:
        """Return images shaped (drawing, row, column, channel), invariant to stroke order and direction."""
        pixels = self._map_to_pixels()
        within = np.flatnonzero(np.diff(self.stroke_of) == 0)
        steps, stroke = pixels[within + 1] - pixels[within], self.stroke_of[within]
        lengths = norm(steps)
        heading = np.arctan2(steps[:, 1], steps[:, 0]) % np.pi * (ORIENTATIONS / np.pi)
        lower = heading.astype(int)
        is_dot = np.clip(2 - 2 * np.bincount(stroke, lengths) / DOT_PIXELS, 0, 1)[stroke]
        layers = [
            (lower % ORIENTATIONS, lengths * (1 + lower - heading)),
            ((lower + 1) % ORIENTATIONS, lengths * (heading - lower)),
            (ORIENTATIONS, 3 * is_dot / np.bincount(stroke)[stroke]),
        ]
        corner, fraction = np.divmod(pixels[within] + steps / 2, 1)
        cell = (self.drawing_of[stroke] * SIDE + corner[:, 1].astype(int)) * SIDE + corner[:, 0].astype(int)
        x, y = fraction.T
        cells = (cell + np.array([[0], [1], [SIDE], [SIDE + 1]])) * CHANNELS
        fractions = np.array([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y])
        image = np.bincount(
            np.ravel([cells + channel for channel, _ in layers]),
            np.ravel([fractions * weight for _, weight in layers]),
            self.drawing_count * SIDE * SIDE * CHANNELS,
        )
        # Saturation makes a retraced line look like a single one.
        saturated: Floats = np.tanh(1.5 * image.astype(np.float32))
        return saturated.reshape(-1, SIDE, SIDE, CHANNELS)

    def _map_to_pixels(self) -> Floats:
        """Return pixel coordinates: standardized per drawing, with a narrow axis partly widened."""
        owner = self.owner
        weight = (1 + 3 / np.bincount(self.stroke_of))[self.stroke_of, None]  # the 3 gives dots some weight
        weight /= sum_by(owner, weight, self.drawing_count)[owner]
        centered = self.points - sum_by(owner, self.points * weight, self.drawing_count)[owner]
        std = np.sqrt(sum_by(owner, centered**2 * weight, self.drawing_count)) + EPSILON
        widest = std.max(axis=1, keepdims=True)
        std = np.sqrt(np.maximum(std, 0.25 * widest) * widest)
        scaled = centered / std[owner] / 2.1
        pixels: Floats = (scaled / (1 + scaled**4) ** 0.25 + 1) * (SIDE - 1.001) / 2
        return pixels


def _count_steps(lengths: Floats) -> Ints:
    counts: Ints = np.clip(np.ceil(lengths * STEPS_ACROSS), 1, MAX_STROKE_STEPS).astype(int)
    return counts


def _select_members(owner: Ints, selected: Ints) -> tuple[Ints, Ints]:
    starts = np.searchsorted(owner, selected)
    return concatenate_ranges(starts, np.searchsorted(owner, selected, side="right") - starts)


def build_rotations(radians: Floats) -> Floats:
    cosine, sine = np.cos(radians), np.sin(radians)
    return np.moveaxis(np.array([[cosine, -sine], [sine, cosine]]), -1, 0)
