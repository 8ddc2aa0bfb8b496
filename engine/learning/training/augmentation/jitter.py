"""Adds the noise of an unsteady hand: displaced strokes and hooks."""

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, as_complex
from inklogic.core.sketch import LabeledSketch

SHIFT_STD, SCALE_STD, ROTATION_STD = (
    0.04,
    0.09,
    0.07,
)  # the shift is relative to the stroke's extent, up to a unit
BOW_STD = 0.02


def jitter_strokes(
    example: LabeledSketch, writing_label: str | None, unit: float, rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with each drawn stroke shifted, scaled, rotated and bowed. Point indices are kept."""
    strokes, strength = list(example.sketch.strokes), rng.uniform(0.2, 1)
    hook_rate = rng.choice([0, 0, 0.1, 0.3])
    for stroke_index in {
        span.stroke for symbol in example.symbols if symbol.label != writing_label for span in symbol.ink
    }:
        if len(strokes[stroke_index]) > 3:
            path = _jitter_path(as_complex(strokes[stroke_index][:, :2]), unit, strength, hook_rate, rng)
            strokes[stroke_index] = np.column_stack([path.real, path.imag, strokes[stroke_index][:, 2:]])
    return example.replace_ink(strokes, example.symbols)


def _jitter_path(
    path: Floats, unit: float, strength: float, hook_rate: float, rng: np.random.Generator
) -> Floats:
    middle, arc_length = path.mean(), np.r_[0, np.abs(np.diff(path)).cumsum()]
    extent = 2 * np.abs(path - middle).max() + EPSILON
    size, (shift, change, bow) = min(extent, unit), strength * as_complex(rng.normal(size=(3, 2)))
    offsets = (path - middle) * size / extent
    moved = (
        path
        + SHIFT_STD * size * shift
        + offsets * (SCALE_STD * change.real + 1j * ROTATION_STD * change.imag)
    )
    phase = rng.uniform(0.4, 1.2) * arc_length / (arc_length[-1] + EPSILON) + rng.random()
    moved += BOW_STD * size * bow * np.sin(2 * np.pi * phase)
    for to_end in (arc_length, arc_length[-1] - arc_length):
        if rng.random() < hook_rate:
            length = size * rng.uniform(0.05, 0.2)
            moved += (length - to_end).clip(0) ** 2 / length * np.exp(2j * np.pi * rng.random())
    return np.asarray(moved)
