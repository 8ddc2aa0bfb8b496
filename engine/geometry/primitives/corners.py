"""Corner detection from curvature and, where there are timestamps, pen speed."""

from functools import lru_cache

import numpy as np

from inklogic.core.arrays import (
    EPSILON,
    Bools,
    Floats,
    Ints,
    concatenate_ranges,
    degrees_between,
    mask_top_k,
    norm,
)
from inklogic.geometry.primitives.fitting import fit_arc, measure_bend, measure_chord_offsets, sample_spans
from inklogic.geometry.primitives.page import STEP, Page

CORNER_DEGREES = 32
SLOW_CORNER_DEGREES = 16
CERTAIN_CORNER_DEGREES = 65
SLOW_SPEED_RATIO = 0.5  # of the stroke's mean speed
# Doubling the window doubles the turning angle on an arc but not at a corner.
CONCENTRATION = 0.62
MAX_WINDOW = 5
MIN_ROUNDED_SPAN = 12
MIN_SQUARE_DEGREES = 58  # within two steps; a semicircle of that width turns less
MIN_LEG_RATIO, MAX_LEG_DEGREES = 3, 15  # the long sides of a thin box: length over width, and angle


def _get_window_sizes(page: Page) -> Ints:
    steps: Ints = np.clip(np.rint(0.12 * page.extents / STEP), 2, MAX_WINDOW).astype(int)[page.stroke_of]
    return steps


@lru_cache(maxsize=2)  # segmentation and chain search ask for the same page
def measure_turning(page: Page, window_scale: int = 1) -> Floats:
    """Return the turning angle at each point, in degrees."""
    window = window_scale * _get_window_sizes(page)
    before, after = (page.points.take(page.offset_indices(offset), axis=0) for offset in (-window, window))
    incoming, outgoing = page.points - before, after - page.points
    return np.where(
        np.minimum(norm(incoming), norm(outgoing)) > EPSILON, degrees_between(incoming, outgoing), 0
    )


def _find_slow_points(page: Page) -> Bools:
    # Measured over a window, since devices often give consecutive points the same timestamp.
    before, after = page.offset_indices(-2), page.offset_indices(2)
    time_per_point = (page.times[after] - page.times[before]) / (after - before)
    mean_time_per_point = (page.times[page.last] - page.times[page.first]) / (page.last - page.first)
    is_slow: Bools = (time_per_point * SLOW_SPEED_RATIO > mean_time_per_point[page.stroke_of]) & (
        mean_time_per_point[page.stroke_of] > 0
    )
    return is_slow


def _find_sharp_corners(page: Page) -> Bools:
    angle, window, is_slow = measure_turning(page), _get_window_sizes(page), _find_slow_points(page)
    concentrated = (angle > CONCENTRATION * measure_turning(page, 2)) | (angle > CERTAIN_CORNER_DEGREES)
    is_corner: Bools = concentrated & (angle > np.where(is_slow, SLOW_CORNER_DEGREES, CORNER_DEGREES))
    index = np.arange(len(angle))
    is_interior = (index - page.point_bounds[0] >= 2) & (page.point_bounds[1] - index >= 2)
    angle = np.where(is_interior, angle, 0)
    for distance in range(1, MAX_WINDOW):
        offset = np.minimum(distance, window - 1)
        is_corner &= (angle > angle[page.offset_indices(-offset)]) & (
            angle >= angle[page.offset_indices(offset)]
        )
    _split_square_turns(page, is_corner)
    return is_corner


def _split_square_turns(page: Page, is_corner: Bools) -> None:
    """Mark both corners at the narrow end of a thin box, which the usual window sees as one or none."""
    index, points = np.arange(len(page.points)), page.points
    end_distance = np.minimum(index - page.point_bounds[0], page.point_bounds[1] - index)
    angle, spans = np.zeros(len(points)), points[2:] - points[:-2]
    angle[2:-2] = degrees_between(spans[:-2], spans[2:])
    angle[end_distance < 2] = 0
    is_peak = (angle > MIN_SQUARE_DEGREES) & (angle > np.roll(angle, 1)) & (angle >= np.roll(angle, -1))
    peaks = np.flatnonzero(is_peak)
    first, last = peaks[:-1], peaks[1:]
    width, stroke = last - first, page.stroke_of[first]
    leg = np.maximum(MIN_LEG_RATIO * width, 2 * MAX_WINDOW)
    is_narrow = (width > 1) & (width <= MAX_WINDOW + 2)
    is_narrow &= (first - leg >= page.first[stroke]) & (last + leg <= page.last[stroke])
    first, last, leg = first[is_narrow], last[is_narrow], leg[is_narrow]
    incoming, outgoing = points[first] - points[first - leg], points[last + leg] - points[last]
    is_square = degrees_between(incoming, outgoing) > 180 - MAX_LEG_DEGREES
    is_square &= np.abs(degrees_between(incoming, points[last] - points[first]) - 90) < 2 * MAX_LEG_DEGREES
    is_square &= np.minimum(norm(incoming), norm(outgoing)) > 0.95 * leg * STEP
    first, last = first[is_square], last[is_square]
    is_corner[concatenate_ranges(first - 2, last - first + 5)[0]] = False
    is_corner[first] = is_corner[last] = True


@lru_cache(maxsize=1)  # the graph's pieces and the fragments are cut from the same page
def _find_all_corners(page: Page) -> Bools:
    is_corner = _find_sharp_corners(page)
    first, last = (np.union1d(np.flatnonzero(is_corner), ends) for ends in (page.first, page.last))
    # A span that is neither a line nor an arc has a rounded corner, at the point farthest from its chord.
    for shallow_error in (0.02, 0.05, 0.05):  # strict at first: a blunt corner resembles a shallow arc
        is_long = last - first >= MIN_ROUNDED_SPAN
        samples = sample_spans(page.points, first[is_long], last[is_long])
        is_bent = measure_bend(samples) > 0.07
        if not is_bent.any():
            break
        first, last, samples = first[is_long][is_bent], last[is_long][is_bent], samples[is_bent]
        arc_error, degrees = fit_arc(samples)
        is_arc = arc_error < np.where(degrees < 120, shallow_error, 0.05)
        first, last = _split_spans(page, is_corner, first[~is_arc], last[~is_arc])
    return is_corner


def find_corners(page: Page, stroke_mask: Bools, split_arcs: bool = False) -> Bools:
    """Return a mask of the points at which to split the masked strokes; `split_arcs` also halves each arc."""
    is_corner: Bools = _find_all_corners(page) & stroke_mask[page.stroke_of]
    if split_arcs:
        first = np.union1d(np.flatnonzero(is_corner), page.first[stroke_mask])
        last = np.union1d(np.flatnonzero(is_corner), page.last[stroke_mask])
        bent = (last - first >= MIN_ROUNDED_SPAN) & (
            measure_bend(sample_spans(page.points, first, last)) > 0.1
        )
        _split_spans(page, is_corner, first[bent], last[bent])
    return is_corner


def _split_spans(page: Page, is_corner: Bools, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Mark in `is_corner` each span's farthest point from its chord, and return the resulting spans."""
    point, span = concatenate_ranges(first + 2, last - first - 3)
    offsets = measure_chord_offsets(
        page.points.take(np.column_stack([first[span], point, last[span]]), axis=0)
    )[:, 1]
    middle = point[mask_top_k(span, -offsets, 1)]
    is_corner[middle] = True
    return np.r_[first, middle], np.r_[middle, last]
