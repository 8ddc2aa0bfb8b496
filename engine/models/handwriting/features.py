"""Convert one line of handwriting to the network's input frames.

The frames depend on neither the file's stroke order nor its times or units. Strokes are sorted from left to
right and resampled by arc length. Each frame also has a coarse bitmap of the surrounding ink, so that a dot
or a crossbar is visible from its letter wherever it falls in the sequence.

Lengths are in line units: one unit is the standard deviation of the ink's y coordinate.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints, as_complex, concatenate_ranges
from inklogic.core.resampling import resample_strokes

POINTS_PER_FRAME = 4
POINT_SPACING = 0.55
BITMAP_SIZE = 7
BITMAP_CELL = 0.9
FEATURE_COUNT = 7 * POINTS_PER_FRAME + 10 + BITMAP_SIZE**2
MAX_LINE_WIDTH = 200.0
MAX_FRAMES_PER_STROKE = 200
_EPSILON = 1e-9


class PackedInk(NamedTuple):
    """Strokes in one array: `points` is (point_count, 2), and `counts` has each stroke's point count."""

    points: Floats
    counts: Ints


def pack_strokes(strokes: Sequence[Floats]) -> PackedInk:
    """Concatenate the x and y columns of non-empty `strokes`."""
    points = np.concatenate([np.asarray(stroke, dtype=float)[:, :2] for stroke in strokes])
    return PackedInk(points, np.array([len(stroke) for stroke in strokes]))


def extract_features(ink: PackedInk) -> Floats:
    """Return the frames of one line as a float32 array of shape (frame_count, FEATURE_COUNT)."""
    starts = np.cumsum(ink.counts) - ink.counts
    points = _normalize_line(ink.points, starts)
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    # Short strokes are ordered by their centres, and long cursive strokes by their left ends.
    order = np.argsort(
        low[:, 0] + np.minimum((high[:, 0] - low[:, 0]) / 2, 0.8) + 0.05 * low[:, 1], kind="stable"
    )
    low, high = low[order], high[order]
    sorted_points = points[concatenate_ranges(starts[order], ink.counts[order])[0]]
    resampled, stroke_of = resample_strokes(sorted_points, ink.counts[order], _count_steps)
    samples, frame_counts = as_complex(resampled), np.bincount(stroke_of) // POINTS_PER_FRAME
    last_frames = np.cumsum(frame_counts) - 1
    first_frames = last_frames - frame_counts + 1
    first_points, last_points = first_frames * POINTS_PER_FRAME, (last_frames + 1) * POINTS_PER_FRAME - 1

    steps = np.empty_like(samples)
    steps[1:] = samples[1:] - samples[:-1]
    steps[first_points] = steps[first_points + 1]
    directions = steps / (np.abs(steps) + 0.02)
    turns = directions * np.roll(directions, 1).conj()
    turns[first_points] = 1
    columns = [
        steps.real * 2,
        steps.imag * 2,
        directions.real,
        directions.imag,
        1 - turns.real,
        turns.imag * 2,
    ]
    point_features = np.stack([*columns, samples.imag.clip(-5, 5)], axis=1).reshape(last_frames[-1] + 1, -1)

    stroke_features = np.zeros((len(point_features), 10))
    stroke_features[first_frames, 0] = stroke_features[last_frames, 1] = 1
    jumps = samples[first_points[1:]] - samples[last_points[:-1]]
    right_edges = np.maximum.accumulate(high[:, 0])
    gaps = low[1:, 0] - right_edges[:-1]
    stroke_features[first_frames[1:], 2:5] = np.stack([jumps.real, jumps.imag, gaps * 2], axis=1) / 2
    stroke_features[last_frames[:-1], 5] = gaps
    stroke_features[:, 6:9] = np.repeat(
        np.stack([np.log1p(high[:, 0] - low[:, 0]), low[:, 1] / 2, high[:, 1] / 2], axis=1),
        frame_counts,
        axis=0,
    )
    centers = samples.reshape(-1, POINTS_PER_FRAME).mean(axis=1)
    stroke_features[:, 9] = (np.maximum.accumulate(centers.real) - centers.real) / 2
    return np.concatenate(
        [point_features, stroke_features.clip(-3, 3), _sample_bitmaps(samples, centers)],
        axis=1,
        dtype=np.float32,
    )


def _normalize_line(points: Floats, starts: Ints) -> Floats:
    """Return `points` in line units, centred, with most of the baseline's slope removed."""
    points = points - points.min(axis=0)
    points = points / (points.max() or 1.0)
    steps = points[1:] - points[:-1]
    weights = np.hypot(steps[:, 0], steps[:, 1])
    weights[starts[1:] - 1] = 0
    total_length = weights.sum()
    if total_length < _EPSILON:
        centered: Floats = (points - points.mean(axis=0)) * 4
        return centered
    weights /= total_length
    midpoints = points[:-1] + steps / 2
    center = weights @ midpoints
    midpoints -= center
    covariance = (midpoints.T * weights) @ midpoints + (steps.T * weights) @ steps / 12
    # The ridge term keeps short labels level: their slope reflects letter shapes, not the baseline.
    slope = covariance[0, 1] / (covariance[0, 0] + 30 * covariance[1, 1] + _EPSILON)
    variance = covariance[1, 1] - 2 * slope * covariance[0, 1] + slope**2 * covariance[0, 0]
    unit = max(
        max(variance, 0) ** 0.5, 1 / MAX_LINE_WIDTH, min(total_length / len(starts), 1 / len(starts)) / 60
    )
    points = (points - center) / unit
    points[:, 1] -= slope * points[:, 0]
    return np.asarray(points)


def _count_steps(lengths: Floats) -> Ints:
    """Return the step count that gives each stroke a whole number of frames."""
    frame_counts = (lengths / (POINT_SPACING * POINTS_PER_FRAME) + 0.9).astype(int)
    step_counts: Ints = frame_counts.clip(1, MAX_FRAMES_PER_STROKE) * POINTS_PER_FRAME - 1
    return step_counts


def _sample_bitmaps(samples: Floats, centers: Floats) -> Floats:
    """Return the ink density on a grid around each of `centers`, as (frame_count, BITMAP_SIZE ** 2)."""
    # Rasterise at half the cell size, so that a window's position is quantised by a quarter cell at most.
    margin = BITMAP_SIZE + 1
    origin = complex(samples.real.min(), samples.imag.min())
    pixels = (samples - origin) * (2 / BITMAP_CELL) + margin * (1 + 1j)
    columns, rows = pixels.real.astype(int), pixels.imag.astype(int)
    width, height = columns.max() + margin + 2, rows.max() + margin + 2
    raster = np.bincount(rows * width + columns, minlength=width * height)
    raster = raster[:-1] + raster[1:]
    raster = raster[:-width] + raster[width:]
    corners = (centers - origin) * (2 / BITMAP_CELL) + (margin - BITMAP_SIZE + 0.5) * (1 + 1j)
    offsets = 2 * np.arange(BITMAP_SIZE)
    window = (offsets[:, None] * width + offsets).ravel()
    counts = raster[(corners.imag.astype(int) * width + corners.real.astype(int))[:, None] + window]
    densities: Floats = np.sqrt(np.minimum(counts, 4) / 3)
    return densities
