"""Ideal paths, and a pen that draws them imperfectly. A path is an array of complex points."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from inklogic.core.arrays import EPSILON, Floats, as_complex, as_vectors
from inklogic.core.resampling import resample_path
from inklogic.learning.training.augmentation.doodles import generate_junction

POINT_SPACING = 0.02  # in node sizes, as are all lengths of a generated page
MAX_REAL_LINE_LENGTH = 1.6
MIN_POINT_COUNT, MAX_POINT_COUNT = 8, 400


def resample_evenly(points: Sequence[complex] | Floats) -> Floats:
    """Return the polyline through `points`, with about POINT_SPACING between its points."""
    vectors = as_vectors(np.array(points, dtype=complex))
    return as_complex(
        resample_path(
            vectors, lambda length: min(MIN_POINT_COUNT + int(length / POINT_SPACING), MAX_POINT_COUNT)
        )
    )


def build_arc(start: float, stop: float, radius: float = 0.5) -> Floats:
    """Return an arc about the origin. `start` and `stop` are in turns."""
    return radius * np.exp(2j * np.pi * np.linspace(start, stop, 40))


def build_bow(start: complex, end: complex, bulge: float) -> Floats:
    """Return a parabola whose middle is `bulge` chord lengths from its chord."""
    fractions = np.linspace(0, 1, 30)
    path: Floats = start + (end - start) * (fractions + 4j * bulge * fractions * (1 - fractions))
    return path


def build_zigzag(start: complex, end: complex, tooth_count: int, amplitude: float) -> Floats:
    offsets = np.r_[0, np.resize([1, -1], tooth_count), 0] * amplitude * 1j * np.sign(end - start)
    fractions = np.r_[0, (np.arange(tooth_count) + 0.5) / tooth_count, 1]
    path: Floats = start + (end - start) * fractions + offsets
    return path


def build_filled_dot(size: float, rng: np.random.Generator) -> list[Floats]:
    """Return a dot of diameter `size` that is filled by circling or by hatching."""
    if rng.random() < 0.6:
        fill = as_complex(generate_junction(rng))
    else:
        offsets = np.linspace(-0.4, 0.4, rng.integers(5, 12))
        fill = (offsets + 1j * np.resize([1, -1], len(offsets)) * np.sqrt(0.25 - offsets**2)) * 1j ** (
            4 * rng.random()
        )
    outline = build_arc(start := rng.random(), start + 1)
    paths = [[fill], [fill], [outline, fill], [np.r_[outline, fill]]][rng.integers(4)]
    return [size * path for path in paths]


def measure_path_box(paths: Sequence[Floats]) -> tuple[complex, complex]:
    """Return the center of the bounding box, and its width and height as one complex number."""
    points = np.concatenate(paths)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low


def stretch_path(path: Floats, width: float, height: float) -> Floats:
    scaled: Floats = path.real * width + 1j * path.imag * height
    return scaled


class SimulatedPen:
    """One writer's habits."""

    def __init__(self, real_lines: Sequence[Floats], rng: np.random.Generator) -> None:
        """`real_lines` are nearly straight pen strokes from 0 to 1."""
        self.real_lines, self.rng = real_lines, rng
        self.tremor, self.rounding = rng.uniform(0.004, 0.032), rng.uniform(0.3, 2.4)
        self.sensor_noise = rng.uniform(0, 0.011) * (rng.random() < 0.7)

    def draw(self, ideal: Floats) -> Floats:
        """Return `ideal` with rounded corners, a drift and inexact ends."""
        rng = self.rng
        if len(ideal) == 2 and abs(ideal[1] - ideal[0]) < MAX_REAL_LINE_LENGTH and rng.random() < 0.6:
            ideal = (
                ideal[0] + (ideal[1] - ideal[0]) * self.real_lines[int(rng.integers(len(self.real_lines)))]
            )
        path = resample_evenly(ideal)
        length = np.abs(np.diff(path)).sum()
        scale = min(1, length + EPSILON)
        for _ in range(2):
            overshoot = rng.normal(0, 2 * self.tremor * scale) * np.sign(path[-1] - path[-3])
            path = (path + overshoot * np.linspace(4 - len(path), 3, len(path)).clip(0) / 3)[::-1]
        phases = np.linspace(0, length, len(path))[:, None] * rng.uniform([1, 3, 7, 16], [3, 7, 16, 40])
        amplitudes = as_complex(rng.normal(0, self.tremor * scale, (4, 2))) * [1.2, 0.7, 0.35, 0.15]
        path = path + np.sin(phases + rng.uniform(0, 2 * np.pi, 4)) @ amplitudes
        radius = self.rounding * rng.uniform(0.5, 1) * scale**0.5
        drawn: Floats = gaussian_filter1d(path, radius, mode="nearest")
        return drawn

    def digitize(self, path: Floats) -> Floats:
        """Return the (x, y) points of `path` with the sensor's noise, which text and drawing must share."""
        points = as_vectors(path)
        length = np.abs(np.diff(path)).sum()
        points = points[np.linspace(0, len(points) - 1, min(len(points), 6 + int(length / 0.03))).astype(int)]
        noisy: Floats = points + self.rng.normal(0, self.sensor_noise * min(1, 0.3 + length), points.shape)
        return noisy

    def split_polyline(self, corners: Floats, lift_rate: float) -> list[Floats]:
        """Return the polyline through `corners` as paths, split at `lift_rate` of the corners."""
        lifts = np.flatnonzero(self.rng.random(len(corners) - 2) < lift_rate) + 1
        return [corners[first : last + 1] for first, last in pairwise([0, *lifts, len(corners) - 1])]
