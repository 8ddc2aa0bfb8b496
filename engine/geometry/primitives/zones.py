"""Zones: regions of a page with their own unit. Leveling lays them out in a row at a common scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, max_by, min_by
from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.dash_chains import DashChain, bridge_dash_chains
from inklogic.geometry.primitives.stroke_order import StrokeOrder

UNREAD = -1
GAP = 6  # between leveled zones, in units; beyond the range of every relation


@dataclass(frozen=True, eq=False)
class Zones:
    sketch: Sketch  # in file coordinates
    of_stroke: Ints  # each stroke's zone index; UNREAD for a stray dot or a scribble
    units: Floats  # per zone, in file coordinates
    notes: tuple[int, ...] = ()  # the zones that are blocks of writing
    dash_chains: tuple[DashChain, ...] = ()  # each is read as one stroke
    restricted_order: StrokeOrder | None = None  # the `order` of the zones that `restrict` was called on

    @classmethod
    def single(cls, sketch: Sketch, unit: float) -> Zones:
        return cls(sketch, np.zeros(len(sketch.strokes), dtype=int), np.array([unit]))

    def with_dash_chains(self, sketch: Sketch, chains: Sequence[DashChain]) -> Zones:
        """Return these zones, which are of the bridged sketch, as zones of the original `sketch`."""
        of_stroke = self.of_stroke.copy()
        for chain in chains:
            of_stroke[list(chain.strokes)] = of_stroke[chain.strokes[0]]
        return replace(self, sketch=sketch, of_stroke=of_stroke, dash_chains=tuple(chains))

    def exclude_strokes(self, strokes: Collection[int], rezone: Callable[[Sketch], Zones]) -> Zones:
        """Return the zones that `rezone` finds without `strokes`, which are marked UNREAD."""
        excluded = {*strokes, *self.unread}
        rest = tuple(
            stroke[:0] if index in excluded else stroke for index, stroke in enumerate(self.sketch.strokes)
        )
        zones = rezone(replace(self.sketch, strokes=rest))
        zones.of_stroke[list(excluded)] = UNREAD
        return replace(zones, sketch=self.sketch)

    def restrict(self, strokes: Collection[int]) -> Zones:
        """Return these zones with all other strokes emptied. A dash chain must be wholly in or out."""
        sketch, indices = self.sketch, np.fromiter(strokes, int)
        indices = indices[self.of_stroke[indices] != UNREAD]
        of_stroke = np.full_like(self.of_stroke, UNREAD)
        used, of_stroke[indices] = np.unique(self.of_stroke[indices], return_inverse=True)
        rest = tuple(
            stroke if index in strokes else stroke[:0] for index, stroke in enumerate(sketch.strokes)
        )
        return Zones(
            replace(sketch, strokes=rest, stored=sketch.stored or sketch.strokes),
            of_stroke,
            self.units[used] if len(used) else self.units[:1],
            tuple(np.flatnonzero(np.isin(used, self.notes)).tolist()),
            tuple(chain for chain in self.dash_chains if chain.strokes[0] in strokes),
            self.restricted_order or self.order,
        )

    @cached_property
    def order(self) -> StrokeOrder:
        """The order of the strokes that are read, with a row for each stroke of the file."""
        sketch, unit = self.level_sketch()
        strokes = bridge_dash_chains(sketch, self.dash_chains).strokes
        counts = np.array([len(stroke) for stroke in strokes])
        points, stops = np.concatenate([stroke[:, :2] for stroke in strokes]) / unit, np.cumsum(counts)
        first, last = (stops - counts)[counts > 0], stops[counts > 0] - 1
        centers = (np.minimum.reduceat(points, first) + np.maximum.reduceat(points, first)) / 2
        order = StrokeOrder.from_strokes(centers, points[np.column_stack([first, last])], sketch.is_traced)
        return order.take((np.cumsum(counts > 0) - 1).clip(0))

    @property
    def has_scale(self) -> bool:
        """False if the page has only dots, which define no unit."""
        return bool(self.units.min() >= EPSILON**2)

    @property
    def unread(self) -> list[int]:
        return [
            index
            for index in np.flatnonzero(self.of_stroke == UNREAD).tolist()
            if len(self.sketch.strokes[index])
        ]

    def unit_at(self, stroke: int) -> float:
        return float(self.units[max(self.of_stroke[stroke], 0)])

    @cached_property
    def _origins(self) -> tuple[Floats, Floats]:
        """The top left corner of each zone, in file coordinates and in leveled coordinates."""
        strokes, count = self.sketch.strokes, len(self.units)
        zone = np.repeat(self.of_stroke, [len(stroke) for stroke in strokes])
        points = np.concatenate([stroke[:, :2] for stroke in strokes])[zone != UNREAD]
        zone = zone[zone != UNREAD]
        low = min_by(zone, points, count)
        widths = (max_by(zone, points, count, -np.inf) - low)[:, 0] / self.units + GAP
        return low, np.column_stack([np.cumsum(widths) - widths, np.zeros(count)])

    def level_sketch(self) -> tuple[Sketch, float]:
        """Return the leveled sketch and its unit. Indices are preserved, and a single zone is not moved."""
        strokes = [
            stroke[:0]
            if zone == UNREAD
            else stroke
            if len(self.units) == 1
            else self._transform_stroke(stroke, zone)
            for stroke, zone in zip(self.sketch.strokes, self.of_stroke.tolist(), strict=True)
        ]
        return replace(self.sketch, strokes=tuple(strokes)), 1.0 if len(self.units) > 1 else self.unit_at(0)

    def _transform_stroke(self, stroke: Floats, zone: int) -> Floats:
        return np.hstack([self.level_points(stroke[:, :2], zone), stroke[:, 2:]])

    def level_points(self, points: Floats, zone: Ints | int) -> Floats:
        """Return `points`, which are in file coordinates and in `zone`, in leveled coordinates."""
        if len(self.units) == 1:
            return points
        low, corners = self._origins
        leveled: Floats = (points - low[zone]) / self.units[zone, None] + corners[zone]
        return leveled

    def to_file_coordinates(self, leveled: Floats) -> Floats:
        if len(self.units) == 1:
            return leveled
        low, corners = self._origins
        zone = np.searchsorted(corners[1:, 0] - GAP / 2, leveled[..., 0])
        points: Floats = (leveled - corners[zone]) * self.units[zone][..., None] + low[zone]
        return points
