"""Zigzags within one stroke whose teeth are too rounded or uneven to be fitted as lines."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from inklogic.core.arrays import (
    Bools,
    Floats,
    Ints,
    degrees_between,
    norm,
    signed_angle,
    simplify_path_indices,
)
from inklogic.geometry.primitives.fitting import sample_paths, sample_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import CHAINED, Primitive
from inklogic.geometry.primitives.repeats import MIN_REPEAT_COUNT, MIN_TOOTH_DEGREES

TOLERANCE = 0.05
MIN_TURN_DEGREES = 50
MAX_TOOTH_LENGTH = 1.5
MAX_TIP_LENGTH = 0.16  # a shorter side that turns the same way at both ends is the tip of a tooth


def find_zigzags(fragments: Fragments, fragment_mask: Bools, tolerance: float = TOLERANCE) -> list[Primitive]:
    zigzags = {}
    for stroke in np.flatnonzero(np.bincount(fragments.stroke, fragment_mask)).tolist():
        if len(run := fragments.of_stroke[stroke]) >= MIN_REPEAT_COUNT:
            points = fragments.page.points
            bounds = np.r_[fragments.first[run], fragments.last[run[-1]]]
            for corners in _find_alternating_runs(
                points, bounds[0] + _find_vertices(fragments.path(run), tolerance)
            ):
                first, last = np.abs(bounds - corners[[0, -1], None]).argmin(axis=1)
                teeth = sample_spans(points, corners[:-1], corners[1:])
                if ink := frozenset(run[first:last]):
                    path = sample_paths([points[corners[0] : corners[-1] + 1]])[0]
                    zigzags[ink] = Primitive(f"line, {CHAINED}", ink, path, members=tuple(teeth))
    return list(zigzags.values())


def _find_vertices(path: Floats, tolerance: float) -> Ints:
    corners = simplify_path_indices(path, tolerance)
    sides = np.diff(path[corners], axis=0)
    turns = signed_angle(sides[:-1], sides[1:])
    is_tip = (turns[:-1] * turns[1:] > 0) & (norm(sides[1:-1]) < MAX_TIP_LENGTH)
    return np.delete(corners, np.flatnonzero(is_tip) + 2)


def _find_alternating_runs(points: Floats, corners: Ints) -> Iterator[Ints]:
    """Yield each zigzag's corner indices, with up to two sides, possibly leads, trimmed from each end."""
    sides = np.diff(points[corners], axis=0)
    turns, is_tooth = np.degrees(signed_angle(sides[:-1], sides[1:])), norm(sides) < MAX_TOOTH_LENGTH
    is_sharp = (np.abs(turns) > MIN_TURN_DEGREES) & is_tooth[:-1] & is_tooth[1:]
    phases = np.sign(turns) * (-1) ** np.arange(len(turns)) * is_sharp
    for phase, joints in groupby(range(len(turns)), key=phases.__getitem__):
        if phase and len(indices := list(joints)) >= MIN_REPEAT_COUNT - 1:
            whole = corners[indices[0] : indices[-1] + 3]
            middles = [(points[a] + points[b]) / 2 for a, b in pairwise(whole)]
            for start, stop in ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2)):
                if len(trimmed := whole[start : len(whole) - stop]) > MIN_REPEAT_COUNT:
                    outer = points[trimmed[[1, -1]]] - points[trimmed[[0, -2]]]
                    direction = middles[len(middles) - stop - 1] - middles[start]
                    if degrees_between(outer, direction).min() > MIN_TOOTH_DEGREES:
                        yield trimmed
