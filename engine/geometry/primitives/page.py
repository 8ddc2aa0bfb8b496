"""Strokes scaled to the page's unit and resampled at a fixed step, stored in flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import (
    EPSILON,
    Bools,
    Floats,
    Geometries,
    Ints,
    as_complex,
    as_vectors,
    mask_top_k,
    norm,
    normalize_vectors,
)
from inklogic.core.errors import LimitError
from inklogic.core.resampling import resample_strokes
from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.dash_chains import DASHED, DashChain, bridge_dash_chains
from inklogic.geometry.primitives.stroke_order import StrokeOrder
from inklogic.geometry.primitives.zones import Zones

STEP = 0.025  # between resampled points, in units
MAX_STEPS_PER_STROKE = 4000
MAX_INK_LENGTH = 100_000  # in units
MAX_DENSITY = 1000
END_STEPS = 6  # over which the direction at a stroke's end is measured
WIRE_CAP = 0.75  # on a stroke's extent, relative to the first estimate of the unit
TRACED_UNIT_SCALE = 1.15
SMOOTHING_PASSES = 3
MAX_NEGATIVE_PAUSE_FRACTION = 0.1  # of all pauses


def estimate_unit(strokes: Sequence[Floats], has_wires: bool = False, is_traced: bool = False) -> float:
    """Return the length unit, about the side of a box: an extent-weighted geometric mean of stroke extents.

    The weighting discounts handwriting. Extents are capped so that a frame or a wire does not dominate.
    """
    if not len(extents := measure_stroke_extents(strokes)):
        return 0.0
    # Tracing splits handwriting into many more strokes than a pen does.
    quantile, scale = 0.98 if is_traced and not has_wires else 0.9, TRACED_UNIT_SCALE if is_traced else 1
    unit = scale * _compute_weighted_mean(np.minimum(extents, 2 * np.quantile(extents, quantile)))
    return _compute_weighted_mean(np.minimum(extents, WIRE_CAP * unit)) if has_wires else unit


def measure_stroke_extents(strokes: Sequence[Floats]) -> Floats:
    """Return the diagonals of the strokes' bounding boxes, except those of length 0."""
    paths = [stroke[:, :2] for stroke in strokes if len(stroke)] or [np.zeros((1, 2))]
    points, first = np.concatenate(paths), np.cumsum([0, *map(len, paths[:-1])])
    extents = np.hypot(*(np.maximum.reduceat(points, first) - np.minimum.reduceat(points, first)).T)
    positive: Floats = extents[extents > 0]
    return positive


def _compute_weighted_mean(extents: Floats) -> float:
    return float(np.exp(np.average(np.log(extents), weights=extents)))


def _get_sorted_times(stroke: Floats) -> Floats:
    """Return the timestamps in ascending order, or NaN if the stroke has none."""
    return np.sort(stroke[:, 2]) if stroke.shape[1] == 3 else np.full(len(stroke), np.nan)


def _count_steps(lengths: Floats) -> Ints:
    step_counts: Ints = np.clip(np.rint(lengths / STEP), 1, MAX_STEPS_PER_STROKE).astype(int)
    return step_counts


def _check_ink_length(points: Floats, point_counts: Ints) -> None:
    """Raise LimitError past MAX_INK_LENGTH, not counting the two segments to one outlier point a stroke."""
    stroke_of = np.repeat(np.arange(len(point_counts)), point_counts)[1:]
    lengths = norm(np.diff(points, axis=0))
    lengths[np.cumsum(point_counts)[:-1] - 1] = 0  # pen lifts
    if lengths.sum() > MAX_INK_LENGTH:
        is_outlier = mask_top_k(stroke_of, -lengths, 2) & (point_counts[stroke_of] > 3)
        if lengths[~is_outlier].sum() > MAX_INK_LENGTH:
            raise LimitError(f"the ink's total length is past the limit of {MAX_INK_LENGTH:,} units")


@dataclass(frozen=True, eq=False)
class Page:
    """Resampled ink, in units. Stroke `s` is `points[starts[s]:starts[s + 1]]`, two points or more."""

    zones: Zones
    sketch: Sketch  # with all zones at one scale; `zones.sketch` has the file's coordinates
    unit: float
    origin: Floats
    points: Floats
    starts: Ints
    stroke_of: Ints
    file_stroke: Ints  # each stroke's index in the file, or that of a dash chain's first stroke
    file_point: Floats  # each point's fractional index among the original points of its stroke
    file_point_count: Ints
    times: Floats  # NaN where the file has none

    @classmethod
    def from_sketch(cls, sketch: Sketch, unit: float | None = None) -> Page | None:
        """Return the sketch as a single zone, or None if it has only dots."""
        page = cls.from_zones(Zones.single(sketch, unit or estimate_unit(sketch.strokes)))
        if page and page.density.max() > MAX_DENSITY:
            raise LimitError(f"the ink is too dense: over {MAX_DENSITY:,} units of length in one unit square")
        return page

    @classmethod
    def from_zones(cls, zones: Zones) -> Page | None:
        """Return the resampled ink of all zones, or None if it has only dots, which define no unit."""
        if not zones.has_scale:
            return None
        sketch, unit = zones.level_sketch()
        bridged = bridge_dash_chains(sketch, zones.dash_chains).strokes
        file_strokes = np.flatnonzero([len(stroke) for stroke in bridged])
        strokes = [bridged[index] for index in file_strokes]
        if not strokes:
            return None
        counts = np.array([len(stroke) for stroke in strokes])
        first = np.cumsum(counts) - counts
        raw = np.concatenate([stroke[:, :2] for stroke in strokes])
        origin = np.median(raw[first], axis=0)
        raw = (raw - origin) / unit
        _check_ink_length(raw, counts)
        raw_times = np.concatenate([_get_sorted_times(stroke) for stroke in strokes])
        columns = np.column_stack([raw, np.arange(len(raw)), raw_times])
        resampled, stroke_of = resample_strokes(columns, counts, _count_steps)
        return cls(
            zones=zones,
            sketch=sketch,
            unit=unit,
            origin=origin,
            points=resampled[:, :2].copy(),
            starts=np.r_[0, np.cumsum(np.bincount(stroke_of))],
            stroke_of=stroke_of,
            file_stroke=file_strokes,
            file_point=resampled[:, 2] - first[stroke_of],
            file_point_count=counts,
            times=resampled[:, 3].copy(),
        )

    def to_file_coordinates(self, points: Floats) -> Floats:
        return self.zones.to_file_coordinates(points * self.unit + self.origin)

    def to_page_coordinates(self, points: Floats, file_stroke: int) -> Floats:
        """Invert `to_file_coordinates` for `points` in the zone of `file_stroke`."""
        leveled = self.zones.level_points(points, self.zones.of_stroke[file_stroke])
        scaled: Floats = (leveled - self.origin) / self.unit
        return scaled

    def unit_at(self, file_stroke: int) -> float:
        """Return the unit of a stroke's zone, in file coordinates."""
        return self.zones.unit_at(file_stroke)

    @cached_property
    def zone(self) -> Ints:
        """The zone index of each stroke."""
        zone: Ints = self.zones.of_stroke[self.file_stroke]
        return zone

    @cached_property
    def stroke_by_file_stroke(self) -> dict[int, int]:
        """The stroke of the page for each stroke of the file that is read."""
        strokes = {file_stroke: stroke for stroke, file_stroke in enumerate(self.file_stroke.tolist())}
        for chain in self.zones.dash_chains:
            if chain.strokes[0] in strokes:
                strokes |= dict.fromkeys(chain.strokes, strokes[chain.strokes[0]])
        return strokes

    @cached_property
    def dash_chains(self) -> dict[int, DashChain]:
        """By stroke, the chain of dashes or dots that it bridges."""
        strokes = self.stroke_by_file_stroke
        return {
            strokes[chain.strokes[0]]: chain
            for chain in self.zones.dash_chains
            if chain.strokes[0] in strokes
        }

    @cached_property
    def line_styles(self) -> dict[int, str]:
        """DASHED or DOTTED, for each stroke that was drawn so or has a dashed pen."""
        pens = map(self.sketch.get_pen, self.file_stroke.tolist())
        styles = {stroke: DASHED for stroke, pen in enumerate(pens) if pen.is_dashed}
        return styles | {stroke: chain.style for stroke, chain in self.dash_chains.items()}

    @cached_property
    def is_ready_made(self) -> Bools:
        return np.array([self.sketch.get_pen(stroke).is_ready_made for stroke in self.file_stroke.tolist()])

    def smoothed(self) -> Page:
        """Return a copy without pixel quantization steps, which look like corners on small symbols."""
        before, after, points = self.offset_indices(-1), self.offset_indices(1), as_complex(self.points)
        for _ in range(SMOOTHING_PASSES):
            points = np.where(
                after - before == 2, (points[before] + 2 * points + points[after]) * 0.25, points
            )
        return replace(self, points=as_vectors(points))

    def measure_density(self, stroke_mask: Bools) -> Floats:
        """Return for each stroke the most ink length of `stroke_mask` in any unit square that it enters."""
        lengths = stroke_mask[self.stroke_of] * norm(self.steps).clip(STEP, 1)
        return np.maximum.reduceat(np.bincount(self._grid_cells, lengths)[self._grid_cells], self.first)

    @cached_property
    def _grid_cells(self) -> Ints:
        corners = as_complex(np.floor(self.points))
        is_entry = np.concatenate([[True], corners[1:] != corners[:-1]])  # most points stay in their cell
        cells: Ints = np.unique(corners[is_entry], return_inverse=True)[1][is_entry.cumsum() - 1]
        return cells

    @cached_property
    def density(self) -> Floats:
        """For each stroke, the most ink length in any unit square that it enters."""
        return self.measure_density(np.ones(len(self), dtype=bool))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def first(self) -> Ints:
        return self.starts[:-1]

    @cached_property
    def last(self) -> Ints:
        return self.starts[1:] - 1

    def offset_indices(self, offset: Ints | int) -> Ints:
        """Return each point's index plus `offset`, clipped to its own stroke."""
        index: Ints = np.arange(len(self.points)) + offset
        clipped: Ints = np.minimum(np.maximum(index, self.point_bounds[0]), self.point_bounds[1])
        return clipped

    @cached_property
    def point_bounds(self) -> tuple[Ints, Ints]:
        """For each point, the indices of the first and last point of its stroke."""
        return self.first[self.stroke_of], self.last[self.stroke_of]

    @cached_property
    def steps(self) -> Floats:
        """The vector from each point to the next; zero at a stroke's end."""
        vectors: Floats = self.points.take(self.offset_indices(1), axis=0) - self.points
        return vectors

    @cached_property
    def lengths(self) -> Floats:
        return np.add.reduceat(norm(self.steps), self.first)

    @cached_property
    def pauses(self) -> Floats | None:
        """The time between consecutive strokes, or None if timestamps are missing or often run backwards."""
        gaps: Floats = np.diff(self.times[np.column_stack([self.first, self.last]).ravel()])
        pauses, is_valid = gaps[1::2], gaps[1::2] >= 0
        if not (gaps[::2] > 0).any() or is_valid.sum() < (1 - MAX_NEGATIVE_PAUSE_FRACTION) * len(pauses):
            return None
        return pauses if is_valid.all() else np.where(is_valid, pauses, np.median(pauses[is_valid]))

    @cached_property
    def low(self) -> Floats:
        return np.minimum.reduceat(self.points, self.first)

    @cached_property
    def high(self) -> Floats:
        return np.maximum.reduceat(self.points, self.first)

    @cached_property
    def centers(self) -> Floats:
        centers: Floats = (self.low + self.high) / 2
        return centers

    @cached_property
    def order(self) -> StrokeOrder:
        """The order of the strokes. It includes the gaps that `Zones.restrict` has left."""
        if self.zones.restricted_order:
            return self.zones.restricted_order.take(self.file_stroke)
        return StrokeOrder.from_strokes(self.centers, self.ends, self.sketch.is_traced)

    @property
    def is_ordered(self) -> bool:
        """Whether the strokes appear to be in drawing order."""
        return self.order.is_drawing_order

    @cached_property
    def extents(self) -> Floats:
        return norm(self.high - self.low)

    @cached_property
    def ends(self) -> Floats:
        """End points, of shape (stroke, first or last, xy)."""
        return np.stack([self.points[self.first], self.points[self.last]], axis=1)

    @cached_property
    def inward(self) -> Floats:
        """The unit tangent at each of `ends`, pointing into the stroke."""
        inner = [np.minimum(self.first + END_STEPS, self.last), np.maximum(self.last - END_STEPS, self.first)]
        return normalize_vectors(self.points[np.column_stack(inner)] - self.ends)

    @cached_property
    def geometry(self) -> Geometries:
        lines = shapely.linestrings(self.points, indices=self.stroke_of)
        simplified: Geometries = shapely.simplify(lines, STEP / 2, preserve_topology=False)
        # A loop below the tolerance collapses to a line of no length, which spatial queries miss.
        is_dot = shapely.length(simplified) < EPSILON
        simplified[is_dot] = shapely.points(self.centers[is_dot])
        return simplified
