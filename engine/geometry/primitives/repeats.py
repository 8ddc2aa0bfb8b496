"""Repetitions of similar primitives, end to end or side by side: zigzags, coils and hatching."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from math import remainder

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import EPSILON, Floats, as_complex, as_vectors, degrees_between, norm
from inklogic.geometry.primitives.fitting import sample_paths
from inklogic.geometry.primitives.primitive import ARRANGEMENTS, IN_A_ROW, KINDS, Primitive

MIN_REPEAT_COUNT = 3
NEIGHBOR_COUNT = 8
MIN_JOINT_DEGREES = 45
MAX_DRIFT_DEGREES = 40
MIN_TOOTH_DEGREES = 25  # from the run's direction; a flatter line at its end is a lead
MAX_SPACING = 3  # in sizes of a member

Run = list[int]


def find_repeats(
    primitives: Sequence[Primitive], include_trimmed: bool = False, kinds: Collection[str] | None = None
) -> list[Primitive]:
    """Return the maximal repetitions; `include_trimmed` adds each without its first or last member."""
    repeats: dict[tuple[str, frozenset[int]], Floats] = {}  # the members' samples, by kind and ink
    for kind in KINDS[:3]:
        of_kind = [primitive for primitive in primitives if primitive.kind == kind]
        arrangements = [name for name in ARRANGEMENTS if kinds is None or f"{kind}, {name}" in kinds]
        if len(of_kind) < MIN_REPEAT_COUNT or not arrangements:
            continue
        directed = _DirectedPrimitives(of_kind)
        for arrangement in arrangements:
            runs = (
                directed.find_rows()
                if arrangement == IN_A_ROW
                else directed.find_chained_runs()
                if kind != "ellipse"
                else ()
            )
            for whole in runs:
                for run in [whole, whole[1:], whole[:-1], whole[1:-1]] if include_trimmed else [whole]:
                    if len(run) >= MIN_REPEAT_COUNT:
                        ink = frozenset[int]().union(*(directed.inks[member] for member in run))
                        repeats.setdefault((f"{kind}, {arrangement}", ink), directed.paths[run])
    samples = sample_paths([paths.reshape(-1, 2) for paths in repeats.values()])
    return [
        Primitive(kind, ink, points, members=tuple(paths))
        for ((kind, ink), paths), points in zip(repeats.items(), samples, strict=True)
    ]


class _DirectedPrimitives:
    """Member `2 * p` is primitive `p`, and member `2 * p + 1` is its reverse."""

    def __init__(self, primitives: list[Primitive]) -> None:
        self.kind = primitives[0].kind
        forward = as_complex(np.array([primitive.samples for primitive in primitives]))
        points = np.stack([forward, forward[:, ::-1]], axis=1).reshape(2 * len(forward), -1)
        self.paths = as_vectors(points)
        self.inks = [primitive.fragments for primitive in primitives for _ in range(2)]
        self.chords = self.paths[:, -1] - self.paths[:, 0]
        self.centers = as_vectors(points.mean(axis=1))
        self.sizes = np.hypot(np.ptp(points.real, axis=1), np.ptp(points.imag, axis=1)) + EPSILON

    def _find_nearest(self, queries: Floats, stride: int, targets: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the distances, indices and log size ratios of the nearest of every `stride`th target."""
        distances, nearest = cKDTree(targets[::stride]).query(
            queries, min(NEIGHBOR_COUNT, len(targets) // stride)
        )
        return distances, stride * nearest, np.abs(np.log(self.sizes[stride * nearest] / self.sizes[:, None]))

    def _grow_runs(self, successors: list[Run], continues: Callable[[Run, int], bool]) -> Iterator[Run]:
        """Yield the run grown greedily from each member, unless its first step is inside an earlier run."""
        visited: set[tuple[int, int]] = set()
        for first, seconds in enumerate(successors):
            for second in seconds[:2]:
                if (first, second) in visited or not self.inks[first].isdisjoint(self.inks[second]):
                    continue
                run, ink = [first, second], set(self.inks[first] | self.inks[second])
                while following := [
                    successor
                    for successor in successors[run[-1]]
                    if ink.isdisjoint(self.inks[successor]) and continues(run, successor)
                ]:
                    run.append(following[0])
                    ink |= self.inks[run[-1]]
                if len(run) >= MIN_REPEAT_COUNT:
                    visited.update(pairwise(run[1:]))
                    yield run

    def find_chained_runs(self) -> Iterator[Run]:
        gaps, nearest, size_differences = self._find_nearest(self.paths[:, -1], 1, self.paths[:, 0])
        arriving, leaving = self.paths[:, -1] - self.paths[:, -5], self.paths[:, 4] - self.paths[:, 0]
        fits = (gaps < 0.3 * self.sizes[:, None]) & (size_differences < 1.1)
        fits &= degrees_between(arriving[:, None], leaving[nearest]) > MIN_JOINT_DEGREES
        period, headings = (
            2 if self.kind == "line" else 1,
            np.angle(as_complex(self.chords), deg=True).tolist(),
        )

        def is_periodic(run: Run, member: int) -> bool:
            return abs(remainder(headings[run[-period]] - headings[member], 360)) < MAX_DRIFT_DEGREES

        for run in self._grow_runs(_rank_successors(nearest, fits, size_differences), is_periodic):
            direction = self.paths[run[-1], -1] - self.paths[run[0], 0]
            is_lead = (degrees_between(self.chords[run], direction) < MIN_TOOTH_DEGREES) & (period == 2)
            if is_periodic(run[:period], run[period]):
                yield run[int(is_lead[0]) : len(run) - int(is_lead[-1])]

    def find_rows(self) -> Iterator[Run]:
        distances, nearest, size_differences = self._find_nearest(self.centers, 2, self.centers)
        drift = degrees_between(self.chords[:, None], self.chords[nearest])
        fits = (size_differences < 0.5) & (distances < MAX_SPACING * self.sizes[:, None])
        fits &= (np.minimum(drift, 180 - drift) < MAX_DRIFT_DEGREES / 2) | (self.kind == "ellipse")
        fits[1::2] = False

        def is_evenly_spaced(run: Run, member: int) -> bool:
            step = (self.centers[run[-1]] - self.centers[run[0]]) / (len(run) - 1)
            return bool(norm(self.centers[member] - self.centers[run[-1]] - step) < 0.45 * norm(step))

        return self._grow_runs(_rank_successors(nearest, fits, distances), is_evenly_spaced)


def _rank_successors(nearest: Floats, fits: Floats, rank: Floats) -> list[Run]:
    """Return for each member those of its `nearest` that fit, by ascending `rank`."""
    successors: list[Run] = [[] for _ in nearest]
    members, candidates = fits.nonzero()[0], nearest[fits]
    order = np.lexsort([candidates, rank[fits]])
    for member, successor in zip(members[order].tolist(), candidates[order].tolist(), strict=True):
        successors[member].append(successor)
    return successors
