"""Measures the ink around a cluster: attached wires, enclosed ink and adjacent letters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, concatenate_ranges, normalize_vectors
from inklogic.core.solver.terms import to_hundredths
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import STEP

# Distances from the cluster's convex hull, relative to its size.
INSIDE_DISTANCE, TOUCH_DISTANCE, EXIT_DISTANCE, MAX_DISTANCE = -0.08, 0.22, 0.3, 0.4
SLACK = 0.05  # in the page's unit
LETTER_GAP, MIN_LETTER_HEIGHT, MAX_LETTER_HEIGHT = 1.2, 0.3, 2  # in heights of the cluster
OPPOSITE_COSINE = -0.5  # the cosine between two wires on opposite sides


class ClusterContext(NamedTuple):
    size: float  # of the cluster, in the page's unit
    length: float  # of its ink, relative to `size`
    cut_end_count: int  # run ends in the middle of a stroke
    wire_count: int  # that end at it and lead away
    is_between_wires: bool
    ink_within: float
    ink_beside: float  # length of touching ink that does not lead away
    aligned_count: int  # strokes aligned with it like the letters of a word

    @classmethod
    def measure(cls, ink: frozenset[int], fragments: Fragments, tree: shapely.STRtree) -> ClusterContext:
        """Return the context of `ink`; `tree` indexes `fragments.geometry`."""
        page = fragments.page
        runs = fragments.runs(ink)
        points = np.concatenate(list(map(fragments.path, runs)))
        size, hull = float(np.ptp(points, axis=0).max()), shapely.convex_hull(shapely.linestrings(points))
        max_distance = MAX_DISTANCE * size + 2 * SLACK
        others = np.setdiff1d(tree.query(hull, "dwithin", distance=max_distance), list(ink))
        index = np.unique(
            concatenate_ranges(fragments.first[others], (fragments.last - fragments.first)[others] + 1)[0]
        )
        gaps = shapely.distance(shapely.points(page.points[index]), hull)
        index, gaps = index[gaps < max_distance], gaps[gaps < max_distance]
        within = shapely.contains_xy(hull.buffer(INSIDE_DISTANCE * size), *page.points[index].T).sum()

        breaks = np.flatnonzero((np.diff(index) > 1) | (np.diff(page.stroke_of[index]) != 0)) + 1
        beside, exits = 0, []
        for section, gap in zip(np.split(index, breaks), np.split(gaps, breaks), strict=True):
            if gap.min(initial=np.inf) < TOUCH_DISTANCE * size + SLACK:
                leaving = section[[0, -1]][gap[[0, -1]] > EXIT_DISTANCE * size + SLACK]
                beside += len(section) * (len(leaving) == 0)
                exits += leaving.tolist() * (len(leaving) == 1)  # with two, it only passes by
        directions = normalize_vectors(page.points[exits] - points.mean(axis=0))
        is_between = bool((directions @ directions.T < OPPOSITE_COSINE).any())
        cuts = sum(2 - int(fragments.ends_stroke[[run[0], run[-1]], [0, 1]].sum()) for run in runs)
        length, step = fragments.length(ink) / size, STEP / size
        return cls(
            size,
            length,
            cuts,
            len(exits),
            is_between,
            within * step,
            beside * step,
            _count_aligned_strokes(points, ink, fragments, tree),
        )

    def facts(self, index: int) -> Iterator[str]:
        size, length, within, beside = to_hundredths(
            np.array([self.size, self.length, self.ink_within, self.ink_beside])
        )
        yield f"figure({index},{size},{length},{self.cut_end_count})."
        yield f"neighborhood({index},{self.wire_count},{within},{beside})."
        yield f"in_line({index},{self.aligned_count})."
        if self.is_between_wires:
            yield f"between_wires({index})."


def _count_aligned_strokes(
    points: Floats, ink: frozenset[int], fragments: Fragments, tree: shapely.STRtree
) -> int:
    (left, top), (right, bottom), page = points.min(axis=0), points.max(axis=0), fragments.page
    reach = LETTER_GAP * (bottom - top)
    near = tree.query(shapely.box(left - reach, top, right + reach, bottom))
    strokes = np.setdiff1d(fragments.stroke[near], fragments.strokes(ink))
    heights = (page.high[strokes, 1] - page.low[strokes, 1]) / (bottom - top + EPSILON)
    levels = page.centers[strokes, 1]
    return int(
        (
            (heights > MIN_LETTER_HEIGHT) & (heights < MAX_LETTER_HEIGHT) & (levels > top) & (levels < bottom)
        ).sum()
    )
