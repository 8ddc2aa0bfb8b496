"""Line, circle and ellipse fits. Batches of paths have shape (path, sample, xy)."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, as_complex, as_vectors, measure_segment_offsets

SAMPLE_COUNT = 24
_RIDGE = 1e-7  # keeps the normal equations of a straight path solvable


def sample_spans(points: Floats, first: Ints, last: Ints, count: int = SAMPLE_COUNT) -> Floats:
    """Return `count` evenly spaced samples of each span `points[first:last + 1]`."""
    position = first[:, None] + (last - first)[:, None] * _get_fractions(count)
    before = position.astype(int)
    after = np.minimum(before + 1, last[:, None])
    fraction, numbers = position - before, as_complex(points)
    return as_vectors(numbers[before] * (1 - fraction) + numbers[after] * fraction)


@cache
def _get_fractions(count: int) -> Floats:
    return np.linspace(0, 1, count)


def sample_paths(paths: Sequence[Floats]) -> Floats:
    counts = np.array([len(path) for path in paths], dtype=int)
    last = np.cumsum(counts) - 1
    return sample_spans(np.concatenate([np.empty((0, 2)), *paths]), last - counts + 1, last)


def measure_chord_offsets(samples: Floats) -> Floats:
    """Return each sample's distance from the segment between the first sample and the last."""
    points = as_complex(samples)
    starts = points[..., :1]
    offsets: Floats = np.abs(measure_segment_offsets(points, starts, points[..., -1:] - starts))
    return offsets


def measure_bend(samples: Floats) -> Floats:
    """Return each path's largest distance from its chord, divided by the chord's length."""
    chords = as_complex(samples[:, -1] - samples[:, 0])
    ratios: Floats = measure_chord_offsets(samples).max(axis=1) / (np.abs(chords) + EPSILON)
    return ratios


def _square_norm(points: Floats) -> Floats:
    squares: Floats = points.real**2 + points.imag**2
    return squares


def _standardize_paths(samples: Floats) -> Floats:
    """Return complex (path, sample) points with a mean of 0 and a mean radius of 1."""
    points = as_complex(samples)
    centered = points - points.mean(axis=1, keepdims=True)
    scaled: Floats = centered * (1 / (np.abs(centered).mean(axis=1, keepdims=True) + EPSILON))
    return scaled


def _measure_sweep(radii: Floats) -> Floats:
    turns = radii[:, 1:] * radii[:, :-1].conj()
    degrees: Floats = np.degrees(np.abs(np.arctan2(turns.imag, turns.real).sum(axis=1)))
    return degrees


def fit_arc(samples: Floats) -> tuple[Floats, Floats]:
    """Return the best circle's error relative to the path's mean radius, and the degrees swept."""
    points = _standardize_paths(samples)
    squares = _square_norm(points)
    # Kåsa's least-squares fit. For centered points its normal equations have this closed form.
    trace, anisotropy = squares.sum(axis=1) + _RIDGE / 2, (points * points).sum(axis=1)
    skew = (points * squares).sum(axis=1)
    centers = (trace * skew - anisotropy * skew.conj()) / (trace**2 - _square_norm(anisotropy))
    radii = points - centers[:, None]
    return np.abs(radii).std(axis=1), _measure_sweep(radii)


def fit_ellipse(samples: Floats) -> tuple[Floats, Floats]:
    """Return the best ellipse's error relative to its radius (1 if none fits), and the degrees swept."""
    points = _standardize_paths(samples)
    x, y = points.real, points.imag
    terms = np.stack([x * x, x * y, y * y, x, y], axis=1)
    normal = terms @ terms.transpose(0, 2, 1) + _RIDGE * np.eye(5)
    conic = np.linalg.solve(normal, terms.sum(axis=2, keepdims=True))[..., 0]
    a, b, c, d, e = conic.T
    determinant = 4 * a * c - b * b
    is_ellipse = (determinant > 1e-6) & (a > 0)
    center = (b * e - 2 * c * d + 1j * (b * d - 2 * a * e)) / np.where(is_ellipse, determinant, 1)
    depth = (d * center.real + e * center.imag)[:, None] / 2
    radius = np.sqrt(np.abs(((conic[:, None] @ terms)[:, 0] - depth) / (1 - depth + EPSILON)))
    errors = np.where(is_ellipse, np.minimum(radius.std(axis=1), 1), 1.0)
    return errors, _measure_sweep(points - center[:, None])
