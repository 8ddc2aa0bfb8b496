"""Detects dashed and dotted lines among raw strokes, and bridges each into one stroke.

Every threshold is a ratio, because bridging comes before the page's unit is estimated.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import cKDTree

from inklogic.core.arrays import Bools, Floats, Ints, cross, degrees_between, norm, normalize_vectors
from inklogic.core.sketch import Sketch, Span

DASHED, DOTTED = "dashed", "dotted"
MIN_DASHES, MIN_DOTS = 4, 5
NEIGHBOR_COUNT = 8
MIN_STRAIGHTNESS, MIN_CORNER_DASH_STRAIGHTNESS = 0.9, 0.66  # chord over length
MIN_GAP, MAX_GAP = 0.15, 4.0  # relative to the length of the dashes
MAX_LENGTH_RATIO, MAX_SPACING_RATIO = 3.0, 2.0
MAX_DOT_LENGTH, MAX_MEDIAN_DOT_LENGTH = 0.6, 0.25  # relative to the distance to the next dot
SMOOTH_DEGREES, MAX_CORNER_DEGREES = 42, 125
CLEARANCE = 0.35  # to either side, relative to the spacing, that is free of other ink
MIN_REGULAR_FRACTION = 0.6  # of the gaps that are smooth and clear; a line may turn, or cross other ink


class DashChain(NamedTuple):
    style: str  # DASHED or DOTTED
    strokes: tuple[int, ...]  # in order along the line
    is_reversed: tuple[bool, ...]
    point_counts: tuple[int, ...]

    def to_file_spans(self, first: int, last: int) -> Iterator[Span]:
        """Yield the spans of the dashes that have points `first` to `last` of the bridged stroke."""
        for stroke, is_reversed, count in zip(self.strokes, self.is_reversed, self.point_counts, strict=True):
            low, high = max(first, 0), min(last, count - 1)
            if low <= high:
                yield (
                    Span(stroke, count - 1 - high, count - 1 - low)
                    if is_reversed
                    else Span(stroke, low, high)
                )
            first, last = first - count, last - count

    def to_bridged_range(self, span: Span) -> tuple[int, int]:
        """Return the first and last point of the bridged stroke that `span`, of one dash, became."""
        index = self.strokes.index(span.stroke)
        start, end = sum(self.point_counts[:index]), sum(self.point_counts[: index + 1]) - 1
        if self.is_reversed[index]:
            return end - span.last, end - span.first
        return start + span.first, start + span.last


def find_dash_chains(
    strokes: Sequence[Floats], min_dashes: int = MIN_DASHES, turns_corners: bool = True
) -> list[DashChain]:
    """Return the disjoint chains of similar short strokes that have regular, empty gaps between them."""
    indices = np.flatnonzero([len(stroke) for stroke in strokes])
    if len(indices) < min_dashes:
        return []
    ink = _StrokeTable([strokes[index][:, :2] for index in map(int, indices)], turns_corners)
    dots = list(ink.find_chains(DOTTED, ink.pair_dots(), MIN_DOTS))
    is_free = ~np.isin(np.arange(len(indices)), [stroke for chain in dots for stroke in chain.strokes])
    chains = [*dots, *ink.find_chains(DASHED, ink.pair_dashes(is_free), min_dashes)]
    return [chain._replace(strokes=tuple(indices[list(chain.strokes)].tolist())) for chain in chains]


def bridge_dash_chains(sketch: Sketch, chains: Sequence[DashChain]) -> Sketch:
    """Return `sketch` with each chain in place of its first stroke, and its other strokes empty."""
    strokes = list(sketch.strokes)
    for chain in chains:
        for stroke in chain.strokes:
            strokes[stroke] = strokes[stroke][:0]
        if len(sketch.strokes[chain.strokes[0]]):
            strokes[chain.strokes[0]] = bridge_chain(sketch.strokes, chain)
    return replace(sketch, strokes=tuple(strokes)) if chains else sketch


def bridge_chain(strokes: Sequence[Floats], chain: DashChain) -> Floats:
    """Return the chain as one stroke, with the same columns and as many points as its strokes have."""
    pieces = [
        strokes[stroke][:: -1 if is_reversed else 1].copy()
        for stroke, is_reversed in zip(chain.strokes, chain.is_reversed, strict=True)
    ]
    if chain.style == DOTTED:
        for piece in pieces:
            piece[:, :2] = piece[:, :2].mean(axis=0)
    else:
        for before, after in pairwise(pieces):
            _restore_corner(before, after)
    column_count = min(piece.shape[1] for piece in pieces)
    return np.concatenate([piece[:, :column_count] for piece in pieces])


def _restore_corner(before: Floats, after: Floats) -> None:
    """If a corner falls in the gap, move the last point of `before` to where the two dashes would meet."""
    incoming, outgoing = (piece[-1, :2] - piece[0, :2] for piece in (before, after))
    gap = after[0, :2] - before[-1, :2]
    if SMOOTH_DEGREES < degrees_between(incoming, outgoing) < MAX_CORNER_DEGREES:
        extension = incoming * cross(gap, outgoing) / cross(incoming, outgoing)
        if norm(extension) < 1.5 * norm(gap):
            before[-1, :2] += extension


class _StrokeTable:
    """An endpoint index is `2 * stroke` for a stroke's first point and `2 * stroke + 1` for its last."""

    def __init__(self, paths: list[Floats], turns_corners: bool) -> None:
        counts = np.array([len(path) for path in paths])
        points, first = np.concatenate(paths), np.cumsum(counts) - counts
        points = points - points[0]
        self.point_counts = counts
        self.max_degrees = MAX_CORNER_DEGREES if turns_corners else SMOOTH_DEGREES
        last = first + counts - 1
        rows = np.insert(np.arange(len(points)), first, first)  # a line string needs two points
        self.lines = shapely.linestrings(points[rows], indices=np.repeat(np.arange(len(paths)), counts + 1))
        self.tree, self.lengths = shapely.STRtree(self.lines), shapely.length(self.lines)
        self.middles = shapely.get_coordinates(shapely.line_interpolate_point(self.lines, self.lengths / 2))
        self.ends = points[np.column_stack([first, last]).ravel()]
        self.outward = self.ends - self.middles.repeat(2, axis=0)
        self.chords = norm(points[last] - points[first])

    def pair_dashes(self, is_free: Bools) -> dict[int, int]:
        """Return each endpoint's partner, where two dashes are each other's best continuation."""
        is_dash = is_free & (self.chords > MIN_CORNER_DASH_STRAIGHTNESS * self.lengths)
        if len(ends := np.flatnonzero(is_dash.repeat(2))) < 4:
            return {}
        gaps, nearest = cKDTree(self.ends[ends]).query(self.ends[ends], min(NEIGHBOR_COUNT, len(ends)))
        own, other = ends[:, None], ends[nearest]
        own_length, other_length = self.lengths[own // 2], self.lengths[other // 2]
        gaps /= (own_length + other_length) / 2
        ratios = np.abs(np.log(own_length / other_length))
        turns = self._measure_turns(own, other)
        is_valid = (own // 2 != other // 2) & (gaps < MAX_GAP) & (ratios < np.log(MAX_LENGTH_RATIO))
        costs = np.where(is_valid & (turns < self.max_degrees), gaps + turns / 40 + ratios / 2, np.inf)
        best = np.where(costs.min(axis=1) < np.inf, nearest[np.arange(len(ends)), costs.argmin(axis=1)], -1)
        is_mutual = (best >= 0) & (best[best] == np.arange(len(ends)))
        return dict(zip(ends[is_mutual].tolist(), ends[best[is_mutual]].tolist(), strict=True))

    def _measure_turns(self, own: Ints, other: Ints) -> Floats:
        """Return the degrees turned from each dash to the other, through the line between their middles."""
        direction = self.middles[other // 2] - self.middles[own // 2]
        turns: Floats = degrees_between(self.outward[own], direction) + degrees_between(
            -self.outward[other], direction
        )
        return turns

    def pair_dots(self) -> dict[int, int]:
        """Return partners like `pair_dashes`. A dot's ends face its nearest dot on either side."""
        if len(self.middles) < MIN_DOTS:
            return {}
        spacing = cKDTree(self.middles).query(self.middles, 3)[0][:, 2]
        if len(dots := np.flatnonzero(self.lengths < MAX_DOT_LENGTH * spacing)) < MIN_DOTS:
            return {}
        centers, rows = self.middles[dots], np.arange(len(dots))
        distances, nearest = cKDTree(centers).query(centers, range(2, min(NEIGHBOR_COUNT, len(dots)) + 1))
        directions = centers[nearest] - centers[:, None]
        is_opposite = degrees_between(directions[:, :1], directions) > 180 - self.max_degrees + 15
        is_opposite &= distances < 2 * MAX_SPACING_RATIO * distances[:, :1]
        second = np.where(is_opposite.any(axis=1), nearest[rows, is_opposite.argmax(axis=1)], -1)
        sides = np.column_stack([nearest[:, 0], second]).tolist()
        return {
            int(2 * dots[dot] + side): int(2 * dots[other] + sides[other].index(dot))
            for dot, neighbors in enumerate(sides)
            for side, other in enumerate(neighbors)
            if other >= 0 and dot in sides[other]
        }

    def find_chains(self, style: str, partners: dict[int, int], min_count: int) -> Iterator[DashChain]:
        visited: set[int] = set()
        for start in sorted({end ^ 1 for end in partners}, key=lambda end: (end in partners, end)):
            path: list[int] = []  # open paths come first, then closed loops
            endpoint: int | None = start
            while endpoint is not None and endpoint // 2 not in visited:
                visited.add(endpoint // 2)
                path.append(endpoint)
                endpoint = partners.get(endpoint ^ 1)
            if len(path) >= min_count:
                for run in self._split_irregular(np.array(path), endpoint == start, style, min_count):
                    columns = run // 2, run % 2 == 1, self.point_counts[run // 2]
                    yield DashChain(style, *(tuple(column.tolist()) for column in columns))

    def _split_irregular(self, path: Ints, is_loop: bool, style: str, min_count: int) -> Iterator[Ints]:
        """Yield the sections of `path`, a sequence of entry endpoints, that are regular enough."""
        strokes = path // 2
        middles, lengths = self.middles[strokes], self.lengths[strokes]
        steps = np.diff(middles, axis=0)
        spacing = norm(steps)
        pitch = np.median(spacing)
        if style == DOTTED:
            turns = degrees_between(normalize_vectors(steps[:-1]), normalize_vectors(steps[1:]))
            is_regular = np.minimum(np.r_[turns[0], turns], np.r_[turns, turns[-1]]) < SMOOTH_DEGREES * 0.7
            is_regular &= np.median(lengths) < MAX_MEDIAN_DOT_LENGTH * pitch
        else:
            is_straight = self.chords[strokes] > MIN_STRAIGHTNESS * lengths
            gaps = norm(self.ends[path[1:]] - self.ends[path[:-1] ^ 1])
            is_regular = self._measure_turns(path[:-1] ^ 1, path[1:]) < SMOOTH_DEGREES * (
                1.3 if is_loop else 0.9
            )
            is_regular &= (is_straight[:-1] | is_straight[1:]) & (spacing > pitch / MAX_SPACING_RATIO)
            is_regular &= np.median(gaps) > MIN_GAP * np.median(lengths)
        if is_regular.sum() < min_count - 1:
            return
        bridges = shapely.linestrings(np.stack([middles[:-1] + steps / 8, middles[1:] - steps / 8], axis=1))
        bridge, near = self.tree.query(bridges, "dwithin", distance=CLEARANCE * pitch)
        is_clear = np.bincount(bridge, ~np.isin(near, strokes), len(steps)) == 0
        breaks = np.flatnonzero(spacing > MAX_SPACING_RATIO * pitch) + 1
        for section in np.split(np.arange(len(path)), breaks):
            joints = section[:-1]
            if len(regular := joints[is_regular[joints]]) >= min_count - 1:
                joints = joints if is_loop else np.arange(regular[0], regular[-1] + 1)
                if (is_regular & is_clear)[joints].sum() >= max(
                    min_count - 1, MIN_REGULAR_FRACTION * len(joints)
                ):
                    yield path[joints[0] : joints[-1] + 2]
