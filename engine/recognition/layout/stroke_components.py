"""Connected components of touching strokes. A diagram is one large component; writing is many small ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import (
    EPSILON,
    Bools,
    Floats,
    Geometries,
    Ints,
    concatenate_ranges,
    label_components,
    measure_box_sides,
    norm,
)
from inklogic.core.sketch import Sketch

TOUCH_DISTANCE = 0.2  # relative to the extent of the smaller stroke
MAX_POINTS_PER_STROKE = 24
MAX_MEAN_NEIGHBORS = 100
QUERY_BATCH_SIZE = 100

# A letter or a word seldom passes these. The area is relative to the squared size of the component.
MIN_DRAWING_STROKES, MIN_DRAWING_AREA, MAX_DRAWING_DENSITY = 6, 2.0, 4.0
MIN_DIAGRAM_STROKES, MIN_NARROW_DIAGRAM_STROKES = 10, 20
MIN_OUTLINE_LENGTH, MAX_OUTLINE_LENGTH = 0.88, 1.6  # relative to the perimeter of the convex hull
MIN_OUTLINE_EXTENT = 0.15  # relative to the median ready-made stroke
MIN_CONTENT_EXTENT, MAX_CONTENT_EXTENT = 0.1, 0.7  # relative to the outline around it


class TooManyNeighborsError(Exception):
    """The ink overlaps so densely that finding its components would take quadratic time."""


def find_near_pairs(geometries: Geometries, radii: Floats) -> Ints:
    """Return the (n, 2) index pairs that are within the smaller of their two radii, that one first."""
    tree, batches, pair_count = shapely.STRtree(geometries), [np.empty((0, 2), dtype=int)], 0
    boxes = shapely.box(*(shapely.bounds(geometries) + radii[:, None] * [-1, -1, 1, 1]).T)
    for start in range(0, len(geometries), QUERY_BATCH_SIZE):
        first, second = tree.query(boxes[start : start + QUERY_BATCH_SIZE])
        first += start
        is_smaller = (radii[first] < radii[second]) | ((radii[first] == radii[second]) & (first < second))
        batches.append(np.column_stack([first, second])[is_smaller])
        pair_count += len(batches[-1])
        if pair_count > MAX_MEAN_NEIGHBORS * len(geometries):
            raise TooManyNeighborsError
    pairs = np.concatenate(batches)
    near_pairs: Ints = pairs[shapely.dwithin(*geometries[pairs.T], radii[pairs[:, 0]])]
    return near_pairs


def collect_by_group(geometries: Geometries, groups: Ints) -> Geometries:
    """Return one collection per group. Group indices must be consecutive from 0."""
    order = np.argsort(groups, kind="stable")
    collections: Geometries = shapely.geometrycollections(geometries[order], indices=groups[order])
    return collections


def find_stroke_components(sketch: Sketch, unit: float) -> StrokeComponents:
    """Return the components, with coordinates divided by `unit` to keep them near 1."""
    point_counts = np.array([len(stroke) for stroke in sketch.strokes])
    file_strokes = np.flatnonzero(point_counts)
    points = np.concatenate([stroke[:, :2] for stroke in sketch.strokes])
    lines = _subsample_strokes(points / unit, point_counts[file_strokes])
    extents = norm(measure_box_sides(lines)) + EPSILON
    component = label_components(len(lines), find_near_pairs(lines, TOUCH_DISTANCE * extents))
    is_ready_made = np.array([sketch.get_pen(stroke).is_ready_made for stroke in file_strokes.tolist()])
    return StrokeComponents(file_strokes, lines, extents, component, is_ready_made)


@dataclass(frozen=True, eq=False)
class StrokeComponents:
    """The fields have an entry per non-empty stroke. The properties have one per component, unless noted."""

    file_strokes: Ints  # the index in the sketch
    lines: Geometries
    extents: Floats
    of_stroke: Ints  # the component
    is_stroke_ready_made: Bools

    def __len__(self) -> int:
        return len(self.stroke_counts)

    @cached_property
    def stroke_counts(self) -> Ints:
        return np.bincount(self.of_stroke)

    @cached_property
    def inks(self) -> Geometries:
        return collect_by_group(self.lines, self.of_stroke)

    @cached_property
    def hulls(self) -> Geometries:
        hulls: Geometries = shapely.convex_hull(self.inks)
        return hulls

    @cached_property
    def sizes(self) -> Floats:
        """The geometric mean of the stroke extents, weighted by extent."""
        weighted_logs = np.bincount(self.of_stroke, self.extents * np.log(self.extents))
        sizes: Floats = np.exp(weighted_logs / self.total_extents)
        return sizes

    def compute_group_sizes(self, indices: Ints, groups: Ints) -> Floats:
        """Return the size of each group, where component `indices[i]` is in group `groups[i]`."""
        weights = self.total_extents[indices]
        weighted_logs = np.bincount(groups, weights * np.log(self.sizes[indices]))
        sizes: Floats = np.exp(weighted_logs / np.bincount(groups, weights))
        return sizes

    @cached_property
    def total_extents(self) -> Floats:
        return np.bincount(self.of_stroke, self.extents)

    @cached_property
    def lengths(self) -> Floats:
        lengths: Floats = shapely.length(self.inks)
        return lengths

    @cached_property
    def is_ready_made(self) -> Bools:
        return np.bincount(self.of_stroke, self.is_stroke_ready_made) > 0

    @cached_property
    def is_ready_made_outline(self) -> Bools:
        """Per stroke: whether it is ready-made, closed, and too large for an arrowhead."""
        is_outline: Bools = self.is_stroke_ready_made & shapely.is_closed(self.lines)
        if is_outline.any():
            is_outline &= self.extents > MIN_OUTLINE_EXTENT * np.median(
                self.extents[self.is_stroke_ready_made]
            )
        return is_outline

    @cached_property
    def is_diagram(self) -> Bools:
        """Whether it has enough strokes for its own unit, even directly beside another diagram."""
        min_strokes = np.where(self._is_spread, MIN_DIAGRAM_STROKES, MIN_NARROW_DIAGRAM_STROKES)
        is_diagram: Bools = self.stroke_counts >= min_strokes
        return is_diagram

    @cached_property
    def _is_spread(self) -> Bools:
        is_spread: Bools = shapely.area(self.hulls) > MIN_DRAWING_AREA * self.sizes**2
        return is_spread

    @cached_property
    def is_outline(self) -> Bools:
        perimeters = shapely.length(self.hulls)
        is_outline: Bools = (
            (self.lengths > MIN_OUTLINE_LENGTH * perimeters)
            & (self.lengths < MAX_OUTLINE_LENGTH * perimeters)
            & (shapely.area(self.hulls) > 0.02 * perimeters**2)
        )
        return is_outline

    @cached_property
    def is_drawing(self) -> Bools:
        """Whether it cannot be writing: it is large and sparse, encloses other ink, or is ready-made."""
        areas, extents = shapely.area(self.hulls), norm(measure_box_sides(self.hulls))
        is_drawing: Bools = (
            (self.stroke_counts >= MIN_DRAWING_STROKES)
            & self._is_spread
            & (self.lengths**2 < MAX_DRAWING_DENSITY * areas * self.stroke_counts)
        )
        outlines = np.flatnonzero(self.is_outline)
        outer, inner = shapely.STRtree(self.hulls).query(self.hulls[outlines], "contains")
        ratios = extents[inner] / extents[outlines[outer]]
        is_drawing[outlines[outer[(ratios > MIN_CONTENT_EXTENT) & (ratios < MAX_CONTENT_EXTENT)]]] = True
        return is_drawing | self.is_diagram | self.is_ready_made


def _subsample_strokes(points: Floats, counts: Ints) -> Geometries:
    """Return a line of at most MAX_POINTS_PER_STROKE points for each stroke, or a point for a dot."""
    starts = np.cumsum(counts) - counts
    is_distinct = np.r_[True, (points[1:] != points[:-1]).any(axis=1)]
    is_distinct[starts] = True
    points, counts = points[is_distinct], np.add.reduceat(is_distinct.astype(int), starts)
    starts, sample_counts = np.cumsum(counts) - counts, counts.clip(2, MAX_POINTS_PER_STROKE)
    samples, stroke = concatenate_ranges(np.zeros_like(sample_counts), sample_counts)
    indices = starts[stroke] + samples * (counts - 1)[stroke] // (sample_counts - 1)[stroke]
    lines: Geometries = shapely.linestrings(points[indices], indices=stroke)
    lines[counts == 1] = shapely.points(points[starts[counts == 1]])
    return lines
