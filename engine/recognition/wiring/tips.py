"""The ends and sharp corners of wires, and their distances to other ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Geometries, Ints, degrees_between, normalize_vectors
from inklogic.core.solver.terms import to_hundredths
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.recognition.wiring.poses import Poses
from inklogic.recognition.wiring.stretches import WireSegment

MAX_GAP = 0.7
NEAR = 0.2
NAME_GAP = 0.4
MIN_FAN_COSINE = -0.2  # between the headings of wires that start at one name
CORNER_DEGREES = 50
HAIRPIN_DEGREES = 160
AIM_STEPS = 12
TURN_STEPS = 16
MAX_OVERSHOOT_STEPS = 60


class Arrival(NamedTuple):
    """A tip near a symbol. `distance` and `miss` are in hundredths of a unit."""

    tip: int
    symbol: int
    distance: int
    miss: int
    position: Floats  # a little before the symbol


@dataclass(frozen=True, eq=False)
class WireTips:
    """Corners come after the tips, and have no path."""

    paths: list[Floats]  # from the tip inwards
    runs: Ints
    positions: Floats
    headings: Floats
    corner_turns: Floats  # degrees, over TURN_STEPS on each side

    @classmethod
    def from_segments(cls, fragments: Fragments, segments: list[WireSegment]) -> WireTips:
        """Return both ends of each segment, and each point at which the pen reversed direction."""
        turns = degrees_between(np.roll(fragments.chords, 1, axis=0), fragments.chords)
        inner = [(run, f) for run, segment in enumerate(segments) for f in segment.run[1:]]
        tips = [
            (run, fragments.page.points[segment.first : segment.last + 1][::step])
            for run, segment in enumerate(segments)
            for step in (1, -1)
        ]
        tips += [
            (run, fragments.path(range(f, f + 1)))
            for run, f in inner
            if turns[f] > HAIRPIN_DEGREES and fragments.lengths[f] > NEAR
        ]
        corners = [(run, f) for run, f in inner if turns[f] > CORNER_DEGREES]
        every = tips + [(run, fragments.ends[f]) for run, f in corners]
        bounds = np.array([segments[run][:2] for run, _ in corners], dtype=int).reshape(-1, 2).T
        windows = fragments.first[[f for _, f in corners]] + np.array([[-TURN_STEPS], [0], [TURN_STEPS]])
        before, at, after = fragments.page.points[windows.clip(*bounds)]
        positions, behind = np.array(
            [path[[0, min(AIM_STEPS, len(path) - 1)]] for _, path in every]
        ).swapaxes(0, 1)
        runs = np.array([run for run, _ in every])
        return cls(
            [path for _, path in tips],
            runs,
            positions,
            normalize_vectors(positions - behind),
            degrees_between(at - before, after - at),
        )

    def generate_wire_facts(
        self, wires: Geometries, others: Geometries, other_strokes: Ints
    ) -> Iterator[str]:
        """`others` is the ink that is neither wire nor symbol."""
        count, tree = len(self.paths), shapely.STRtree(wires)
        yield from (
            f"{'tip' if n < count else 'corner'}({n},{run})." for n, run in enumerate(self.runs.tolist())
        )
        yield from (f"turn({n},{degrees:.0f})." for n, degrees in enumerate(self.corner_turns, count))
        pairs = tree.query(wires).T
        pairs = pairs[pairs[:, 0] < pairs[:, 1]]
        yield from (f"crossing({a},{b})." for a, b in pairs[shapely.crosses(*wires[pairs.T])].tolist())
        for tip, run, distance, miss in self._measure_gaps(
            tree, np.where(np.arange(len(self.runs)) < count, MAX_GAP, NEAR)
        ):
            if run != self.runs[tip]:
                yield f"gap({tip},wire({run}),{distance},{miss})."
        tip, run = tree.query(self._rays(-MAX_GAP, 0)[:count], "intersects")
        yield from (f"crossed({t},{r})." for t, r in zip(tip, run, strict=True) if r != self.runs[t])
        ahead = shapely.points(self.positions + NAME_GAP * self.headings)[:count]
        facing = np.unique(shapely.STRtree(others).query(ahead, "dwithin", NAME_GAP)[0])
        yield from (f"faces_other_ink({segment})." for segment in facing)
        yield from self._generate_shared_name_facts(facing, others, other_strokes)

    def _generate_shared_name_facts(
        self, tips: Ints, others: Geometries, other_strokes: Ints
    ) -> Iterator[str]:
        rows, nearest = shapely.STRtree(others).query_nearest(
            shapely.points(self.positions[tips] + NEAR * self.headings[tips]),
            NAME_GAP - NEAR / 2,
            all_matches=False,
        )
        first_tips: dict[int, int] = {}
        for tip, stroke in zip(tips[rows].tolist(), other_strokes[nearest].tolist(), strict=True):
            first = first_tips.setdefault(stroke, tip)
            if first != tip and self.headings[first] @ self.headings[tip] > MIN_FAN_COSINE:
                yield f"shares_name({tip},{first})."

    def find_arrivals(self, hulls: Geometries) -> list[Arrival]:
        gaps = self._measure_gaps(shapely.STRtree(hulls), np.full(len(self.paths), MAX_GAP))
        return [
            Arrival(tip, symbol, distance, miss, _find_approach_point(self.paths[tip], hulls[symbol]))
            for tip, symbol, distance, miss in gaps
        ]

    def generate_symbol_facts(
        self, arrivals: Sequence[Arrival], hulls: Geometries, poses: Sequence[Poses], wires: Geometries
    ) -> Iterator[str]:
        for tip, symbol, distance, miss, position in arrivals:
            yield f"gap({tip},symbol({symbol}),{distance},{miss})."
            yield from poses[symbol].generate_facts(str(tip), symbol, position)
        for symbol, run in shapely.STRtree(wires).query(hulls, "dwithin", NEAR).T.tolist():
            gap_line = shapely.shortest_line(wires[run], hulls[symbol])
            position = shapely.get_coordinates(gap_line)[0]
            if np.abs(self.positions[2 * run : 2 * run + 2] - position).max(axis=1).min() > NEAR:
                yield f"passes({run},{symbol},{round(100 * gap_line.length)})."
                yield from poses[symbol].generate_facts(f"wire({run})", symbol, position)

    def _rays(self, start: float, end: float) -> Geometries:
        rays: Geometries = shapely.linestrings(
            self.positions[:, None] + self.headings[:, None] * [[start], [end]]
        )
        return rays

    def _measure_gaps(self, tree: shapely.STRtree, reaches: Floats) -> Iterator[tuple[int, int, int, int]]:
        """Return (tip, geometry, distance, miss) for each geometry of `tree` within a tip's reach.

        The miss is measured from the tip's ray, which starts NEAR behind it to allow for overshoot.
        """
        points, aims = shapely.points(self.positions[: len(reaches)]), self._rays(-NEAR, MAX_GAP)
        tip, geometry_index = tree.query(points, "dwithin", reaches)
        distances, misses = (
            to_hundredths(shapely.distance(segment[tip], tree.geometries[geometry_index]))
            for segment in (points, aims)
        )
        return zip(tip.tolist(), geometry_index.tolist(), distances, misses, strict=True)


def _find_approach_point(path: Floats, hull: shapely.Geometry) -> Floats:
    """Return the point of `path` that is NEAR outside `hull`, which gives the side despite overshoot."""
    outside = path[shapely.intersects_xy(hull, path[:MAX_OVERSHOOT_STEPS]).argmin() :]
    position: Floats = outside[0] + NEAR * normalize_vectors(outside[: AIM_STEPS // 2][-1] - outside[0])
    return position
