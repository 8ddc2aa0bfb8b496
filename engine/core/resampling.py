"""Arc-length resampling of polylines."""

from collections.abc import Callable

import numpy as np

from inklogic.core.arrays import Floats, Ints, concatenate_ranges, norm


def compute_arc_lengths(path: Floats) -> Floats:
    """Return the arc length at each point of `path`, whose first two columns are x and y."""
    lengths: Floats = np.r_[0, np.cumsum(norm(np.diff(path, axis=0)))]
    return lengths


def interpolate_columns(values: Floats, positions: Floats, targets: Floats) -> Floats:
    """Return the rows of `values`, which lie at the ascending `positions`, interpolated at `targets`."""
    return np.column_stack([np.interp(targets, positions, column) for column in values.T])


def resample_path(path: Floats, point_count: int | Callable[[float], int]) -> Floats:
    """Return evenly spaced points along `path`, which has shape (n, 2) or more columns to interpolate.

    `point_count` is a number, or a function from the length of the path to that number.
    """
    positions = compute_arc_lengths(path)
    count = point_count(positions[-1]) if callable(point_count) else point_count
    return interpolate_columns(path, positions, np.linspace(0, positions[-1], count))


def resample_strokes(
    points: Floats, point_counts: Ints, count_steps: Callable[[Floats], Ints]
) -> tuple[Floats, Ints]:
    """Return evenly spaced points along concatenated strokes, and the stroke index of each point.

    `points` has x, y and any further columns to interpolate; stroke `s` has `point_counts[s]` rows.
    `count_steps` maps the strokes' lengths to their step counts; a stroke of n steps gets n + 1 points.
    """
    first = np.cumsum(point_counts) - point_counts
    increments = np.r_[0, norm(np.diff(points, axis=0))]
    increments[first] = 1  # separates the strokes on the common arc-length axis
    positions = np.cumsum(increments)
    lengths = positions[first + point_counts - 1] - positions[first]
    step_counts = count_steps(lengths)
    step_index, stroke_of = concatenate_ranges(np.zeros_like(step_counts), step_counts + 1)
    targets = positions[first][stroke_of] + step_index * (lengths / step_counts)[stroke_of]
    return interpolate_columns(points, positions, targets), stroke_of
