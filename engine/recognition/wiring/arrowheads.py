"""Finds the arrowhead in a symbol: barbs on both sides of a shaft that converge in one direction."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats, cross, dot, norm, normalize_vectors, simplify_path_indices

# Lengths are shares of the symbol's size.
MAX_HEAD_SIZE = 0.6
MAX_HEAD_STRAIGHTNESS = 0.8  # chord over length
MIN_SHAFT_LENGTH, MIN_LEAD_LENGTH = 0.25, 0.1
MIN_RING_AREA, MIN_RING_RADIUS = 0.3, 0.15
SHAFT_TOLERANCE = 0.06
MAX_SHAFT_OFFSET = 0.2  # from the head's center
MIN_BARB_SINE, MAX_BARB_SINE = 0.15, 0.93  # of a barb's angle to the shaft
TANGENT_STEPS = 2
MAX_STROKES = 16  # a symbol with more is a scribble


class Arrowhead(NamedTuple):
    center: Floats
    direction: Floats
    strength: float  # about the length of a barb


def find_arrowhead(strokes: Sequence[Floats], leads: Floats) -> Arrowhead | None:
    """Return the best arrowhead on a straight part of `strokes`, or in line with one of `leads` (n, 2, 2).

    Coordinates are centered on the symbol, whose size is 1. A head is one small bent stroke, or two straight
    ones, or else the last bends of the shaft's own stroke.
    """
    strokes = [stroke for stroke in strokes if len(stroke) > TANGENT_STEPS and not _is_ring(stroke)]
    if len(strokes) > MAX_STROKES:
        return None
    is_small = [np.ptp(stroke, axis=0).max() < MAX_HEAD_SIZE for stroke in strokes]
    is_bent = [
        norm(stroke[-1] - stroke[0]) < MAX_HEAD_STRAIGHTNESS * norm(np.diff(stroke, axis=0)).sum()
        for stroke in strokes
    ]
    whole_heads = [index for index in range(len(strokes)) if is_small[index] and is_bent[index]]
    sides = {index: _split_into_sides(stroke) for index, stroke in enumerate(strokes)}
    lead_shafts = list(leads[norm(leads[:, 1] - leads[:, 0]) > MIN_LEAD_LENGTH])

    def find_shafts(excluded: Sequence[Floats]) -> list[Floats]:
        chords = (
            side[[0, -1]]
            for group in sides.values()
            for side in group
            if all(side is not other for other in excluded)
        )
        return [*lead_shafts, *(chord for chord in chords if norm(chord[1] - chord[0]) > MIN_SHAFT_LENGTH)]

    heads = [
        head for index in whole_heads for head in _score_head([strokes[index]], find_shafts(sides[index]))
    ]
    if not any(head.strength > MIN_LEAD_LENGTH / 2 for head in heads):
        barbs = [
            side
            for group in sides.values()
            for side in group
            if len(side) > TANGENT_STEPS and np.ptp(side, axis=0).max() < MAX_HEAD_SIZE
        ]
        for pair in combinations(barbs[:MAX_STROKES], 2):
            if norm(pair[0][[0, -1], None] - pair[1][[0, -1]]).min() < 2 * SHAFT_TOLERANCE:
                heads += _score_head(pair, find_shafts(pair))
    return max(heads, key=lambda head: head.strength, default=None)


def _is_ring(stroke: Floats) -> bool:
    return bool(
        shapely.area(shapely.convex_hull(shapely.multipoints(stroke))) > MIN_RING_AREA
        and norm(stroke - stroke.mean(axis=0)).min() > MIN_RING_RADIUS
    )


def _split_into_sides(stroke: Floats) -> list[Floats]:
    return [
        stroke[first : last + 1] for first, last in pairwise(simplify_path_indices(stroke, SHAFT_TOLERANCE))
    ]


def _score_head(paths: Sequence[Floats], shafts: Sequence[Floats]) -> list[Arrowhead]:
    """Return the best direction for `paths` as a head. Each piece of ink votes for the way that it tapers."""
    if not shafts:
        return []
    pieces = np.concatenate(
        [np.stack([path[:-TANGENT_STEPS], path[TANGENT_STEPS:]], axis=1) for path in paths]
    )
    points, chords, lines = pieces.mean(axis=1), pieces[:, 1] - pieces[:, 0], np.array(shafts)
    center, axes = points.mean(axis=0), normalize_vectors(lines[:, 1] - lines[:, 0])
    closeness = (1 - (cross(axes, center - lines[:, 0]) / MAX_SHAFT_OFFSET) ** 2).clip(0)
    # A shaft that stops short of the head is less likely to be its own.
    closeness /= 1 + shapely.distance(shapely.linestrings(lines), shapely.points(center)) / MAX_SHAFT_OFFSET
    # The arrays below have the shape (shaft, piece).
    sines, cosines = (product(axes[:, None], normalize_vectors(chords)) for product in (cross, dot))
    offsets = cross(axes[:, None], points - center)
    is_barb = (np.abs(sines) > MIN_BARB_SINE) & (np.abs(sines) < MAX_BARB_SINE)
    votes = -np.sign(offsets * sines * cosines) * is_barb * norm(chords) / TANGENT_STEPS
    left, right = ((votes * (side * offsets > 0)).sum(axis=1) for side in (1, -1))
    strengths = np.sqrt((left * right).clip(0)) * closeness
    best = int(strengths.argmax())
    return [Arrowhead(center, axes[best] * np.sign(left[best]), float(strengths[best]))]
