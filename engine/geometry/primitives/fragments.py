"""Fragments: the stroke segments between corners, and the smallest ink that a symbol can own."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import cKDTree

from inklogic.core.arrays import Bools, Floats, Geometries, Ints, concatenate_ranges
from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Span
from inklogic.geometry.primitives.corners import find_corners
from inklogic.geometry.primitives.dash_chains import MIN_DASHES
from inklogic.geometry.primitives.fitting import measure_bend, sample_spans
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.tangles import find_tangled_strokes

RETRACE_DISTANCE = 0.075
MAX_STRAIGHT_BEND = 0.06
MAX_DASH_FRACTION = 0.25  # of the extent of a connector
MAX_SEARCH_DENSITY = 18  # denser ink is a scribble or hatching, which matches any shape


@dataclass(frozen=True, eq=False)
class Fragments:
    """Fragment `f` is `page.points[first[f]:last[f] + 1]`; consecutive fragments share their corner."""

    page: Page
    is_drawing: Bools  # per stroke; the others (handwriting, dense ink) are not split
    first: Ints
    last: Ints
    is_written: Bools | None = None  # per stroke: it is more likely handwriting than not

    @classmethod
    def from_page(cls, page: Page, drawn: Bools, split_arcs: bool = False) -> Fragments:
        """Return the page's strokes split at corners, where the stroke mask is true."""
        drawn = drawn & (page.measure_density(drawn) < MAX_SEARCH_DENSITY)
        cuts = np.flatnonzero(find_corners(page, drawn, split_arcs))
        # Each fragment must contain at least one original point.
        stroke, point = page.stroke_of[cuts], np.rint(page.file_point[cuts])
        is_duplicate = (np.diff(stroke, prepend=-1) == 0) & (np.diff(point, prepend=-1) == 0)
        cuts = cuts[~is_duplicate & (point > 0) & (point < page.file_point_count[stroke] - 1)]
        return cls(page, drawn, np.union1d(page.first, cuts), np.union1d(page.last, cuts))

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def stroke(self) -> Ints:
        return self.page.stroke_of[self.first]

    @cached_property
    def is_tangled(self) -> Bools:
        """For each stroke, whether it is in a tangle. Dense handwriting does not entangle the drawing."""
        is_tangled = find_tangled_strokes(self.page, self.is_drawing)
        if self.is_written is not None and is_tangled.any():
            is_tangled &= self.is_written | find_tangled_strokes(
                self.page, self.is_drawing & ~self.is_written
            )
        return is_tangled

    @cached_property
    def stroke_bounds(self) -> Ints:
        """The index of each stroke's first fragment, and then the fragment count."""
        return np.searchsorted(self.stroke, np.arange(len(self.page) + 1))

    @cached_property
    def of_stroke(self) -> list[range]:
        bounds = self.stroke_bounds.tolist()
        return list(map(range, bounds, bounds[1:]))

    @cached_property
    def siblings(self) -> list[range]:
        """For each fragment, all the fragments of its stroke."""
        return [run for run in self.of_stroke for _ in run]

    @cached_property
    def of_point(self) -> Ints:
        return np.searchsorted(self.first, np.arange(len(self.page.points)), side="right") - 1

    @cached_property
    def lengths(self) -> Floats:
        step = self.page.lengths / (self.page.last - self.page.first)
        lengths: Floats = (self.last - self.first) * step[self.stroke]
        return lengths

    @cached_property
    def boxes(self) -> tuple[Floats, Floats]:
        """The minimum and maximum xy of each fragment, excluding its last point."""
        bounds, points = np.column_stack([self.first, self.last]).ravel(), self.page.points
        return np.minimum.reduceat(points, bounds)[::2], np.maximum.reduceat(points, bounds)[::2]

    @cached_property
    def samples(self) -> Floats:
        return sample_spans(self.page.points, self.first, self.last)

    @cached_property
    def ends(self) -> Floats:
        """End points, of shape (fragment, first or last, xy)."""
        points: Floats = self.page.points[np.column_stack([self.first, self.last])]
        return points

    @cached_property
    def chords(self) -> Floats:
        chords: Floats = self.ends[:, 1] - self.ends[:, 0]
        return chords

    @cached_property
    def ends_stroke(self) -> Bools:
        """For each of `ends`, whether it is also an end of the stroke."""
        page, stroke = self.page, self.stroke
        return np.column_stack([self.first == page.first[stroke], self.last == page.last[stroke]])

    def runs(self, fragments: Iterable[int]) -> list[range]:
        """Return the fragments as maximal consecutive ranges, each within one stroke."""
        runs: list[range] = []
        for fragment in sorted(fragments):
            extends_run = runs and runs[-1].stop == fragment and fragment != self.siblings[fragment].start
            runs.append(range(runs.pop().start if extends_run else fragment, fragment + 1))
        return runs

    def remainders(self, ink: frozenset[int]) -> list[list[int]]:
        """Return, for each stroke that `ink` covers only in part, its fragments outside `ink`."""
        strokes = {self.siblings[fragment] for fragment in ink}
        return [rest for stroke in strokes if (rest := [index for index in stroke if index not in ink])]

    def path(self, run: range) -> Floats:
        return self.page.points[self.first[run[0]] : self.last[run[-1]] + 1]

    @cached_property
    def geometry(self) -> Geometries:
        index, owner = concatenate_ranges(self.first, self.last - self.first + 1)
        lines = shapely.linestrings(self.page.points[index], indices=owner)
        simplified: Geometries = shapely.simplify(lines, RETRACE_DISTANCE / 4, preserve_topology=False)
        return simplified

    @cached_property
    def retraces(self) -> list[dict[int, float]]:
        """For each fragment, the fraction of it that lies within RETRACE_DISTANCE of each other fragment."""
        is_sampled = (np.arange(len(self.of_point)) - self.first[self.of_point]) % 2 == 0
        index = np.flatnonzero(self.is_drawing[self.page.stroke_of] & is_sampled)
        pairs = index[cKDTree(self.page.points[index]).query_pairs(RETRACE_DISTANCE, output_type="ndarray")]
        point, other = np.r_[pairs[:, 0], pairs[:, 1]], self.of_point[np.r_[pairs[:, 1], pairs[:, 0]]]
        is_other = self.of_point[point] != other
        point, other = np.divmod(np.unique(point[is_other] * len(self) + other[is_other]), len(self))
        keys, counts = np.unique(self.of_point[point] * len(self) + other, return_counts=True)
        fragment, other = np.divmod(keys, len(self))
        fractions = counts / np.bincount(self.of_point, is_sampled)[fragment]
        table: list[dict[int, float]] = [{} for _ in range(len(self))]
        for row, column, fraction in zip(fragment.tolist(), other.tolist(), fractions.tolist(), strict=True):
            table[row][column] = fraction
        return table

    @cached_property
    def _length_list(self) -> list[float]:
        lengths: list[float] = self.lengths.tolist()
        return lengths

    @cached_property
    def _stroke_list(self) -> list[int]:
        strokes: list[int] = self.stroke.tolist()
        return strokes

    def strokes(self, fragments: Iterable[int]) -> list[int]:
        return sorted(set(map(self._stroke_list.__getitem__, fragments)))

    def length(self, fragments: Iterable[int]) -> float:
        return sum(map(self._length_list.__getitem__, fragments))

    def length_not_retracing(self, fragments: Iterable[int], ink: frozenset[int]) -> float:
        """Return the length of `fragments` that does not retrace `ink`, in units."""
        length = 0.0
        for fragment in fragments:
            fractions = self.retraces[fragment]
            length += self._length_list[fragment] * max(
                0, 1 - sum([fractions[other] for other in fractions if other in ink])
            )
        return length

    @cached_property
    def file_spans(self) -> list[Span]:
        """Each fragment's points in its original or bridged stroke. A corner goes to the earlier one."""
        page, stroke, (starts, stops) = self.page, self.stroke, self.ends_stroke.T
        first = np.where(starts, 0, np.rint(page.file_point[self.first]) + 1)
        last = np.where(stops, page.file_point_count[stroke] - 1, np.rint(page.file_point[self.last]))
        return [
            Span(*row)
            for row in np.column_stack([page.file_stroke[stroke], first, last]).astype(int).tolist()
        ]

    def within(self, spans: Iterable[Span]) -> frozenset[int]:
        """Return the fragments centered in `spans`; a span with none selects the one that contains it."""
        selected = set()
        for span in spans:
            if (stroke := self.page.stroke_by_file_stroke.get(span[0])) is None:
                raise InklogicError(f"stroke {span[0]} is a stray dot or a dense scribble, so it is not read")
            run, chain = self.of_stroke[stroke], self.page.dash_chains.get(stroke)
            first, last = chain.to_bridged_range(Span(*span)) if chain else span[1:]
            middles = {
                fragment: (self.file_spans[fragment].first + self.file_spans[fragment].last) / 2
                for fragment in run
            }
            selected.update(
                [fragment for fragment in run if first <= middles[fragment] <= last]
                or [
                    next(
                        fragment for fragment in run if self.file_spans[fragment].last >= (first + last) // 2
                    )
                ]
            )
        return frozenset(selected)

    def spans(self, fragments: Iterable[int]) -> tuple[Span, ...]:
        """Return the original points of `fragments`, merged into the fewest spans."""
        spans: list[Span] = []
        for run in self.runs(fragments):
            span = self.file_spans[run[0]]._replace(last=self.file_spans[run[-1]].last)
            chain = self.page.dash_chains.get(self._stroke_list[run[0]])
            spans += chain.to_file_spans(span.first, span.last) if chain else [span]
        return tuple(sorted(spans))

    def are_dashes(self, fragments: Collection[int]) -> bool:
        """Return whether the ink of a connector is many short strokes, though they may form no dash chain."""
        paths = list(map(self.path, self.runs(fragments)))
        if len(paths) < MIN_DASHES:
            return False
        longest = max(np.ptp(path, axis=0).max() for path in paths)
        return bool(longest < MAX_DASH_FRACTION * np.ptp(np.concatenate(paths), axis=0).max())

    def get_line_style(self, fragments: Collection[int]) -> str | None:
        """Return DASHED, DOTTED or None for solid: the style of most of the length of `fragments`."""
        if not (styles := self.page.line_styles):
            return None
        lengths: Counter[str | None] = Counter()
        for fragment in fragments:
            lengths[styles.get(self._stroke_list[fragment])] += round(1000 * self._length_list[fragment])
        return max(lengths, key=lengths.__getitem__)

    @cached_property
    def is_straight(self) -> Bools:
        is_straight: Bools = measure_bend(self.samples) < MAX_STRAIGHT_BEND
        return is_straight
