"""Remove quantisation steps from mouse strokes, which a terminal reports in whole character cells."""

from itertools import pairwise

import numpy as np

from inklogic.core.arrays import simplify_path_indices
from inklogic.core.resampling import resample_path
from inklogic.tui.backend.messages import Array

SIMPLIFY_TOLERANCE = 3.2  # dots; the quantisation error of a straight line
CORNER_DEGREES = 52
SMOOTHING_SIGMA = 4  # dots


def resample_by_step(path: Array, step: float = 1) -> Array:
    return resample_path(path, lambda length: int(length / step) + 2)


def smooth_stroke(path: Array, dot_size: float) -> Array:
    """Straighten lines and smooth curves in `path`, keeping corners. `dot_size` is in the path's units."""
    path = resample_by_step(path / dot_size)
    vertices = simplify_path_indices(path, SIMPLIFY_TOLERANCE).tolist()
    headings = np.unwrap(np.arctan2(*np.diff(path[vertices], axis=0).T))
    is_corner = np.degrees(abs(np.diff(headings))) > CORNER_DEGREES
    corners = [0, *(np.flatnonzero(is_corner) + 1).tolist(), len(vertices) - 1]
    pieces = [
        resample_by_step(path[[vertices[start], vertices[end]]])
        if end == start + 1
        else _apply_gaussian_filter(path[vertices[start] : vertices[end] + 1])
        for start, end in pairwise(corners)
    ]
    smoothed: Array = np.concatenate(pieces) * dot_size
    return smoothed


def _apply_gaussian_filter(path: Array) -> Array:
    kernel = np.exp(-0.5 * (np.arange(-3 * SMOOTHING_SIGMA, 3 * SMOOTHING_SIGMA + 1) / SMOOTHING_SIGMA) ** 2)
    padded = np.pad(
        path, ((3 * SMOOTHING_SIGMA,) * 2, (0, 0)), "reflect", reflect_type="odd"
    )  # keeps the ends
    return np.column_stack([np.convolve(column, kernel / kernel.sum(), "valid") for column in padded.T])
