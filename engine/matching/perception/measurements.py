"""Distances and angles among the parts of one drawing, as input facts of rules/perception."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Ints
from inklogic.geometry.primitives.normalized_ink import UNITS_ACROSS
from inklogic.geometry.primitives.primitive import has_ends
from inklogic.geometry.relations import measures
from inklogic.geometry.relations.figures import FIRST_END, SECOND_END, FigureRows, Figures
from inklogic.matching.perception.parts import DOT, PerceivedPart, idealize_parts, to_thousandths

ENDS = {"start": FIRST_END, "end": SECOND_END}
PartEnd = tuple[int, str]  # a part's index, and "start" or "end"


def format_facts(predicate: str, *columns: Iterable[object]) -> Iterator[str]:
    """Yield one fact for each row of `columns`."""
    lists = (column.tolist() if isinstance(column, np.ndarray) else column for column in columns)
    return (f"{predicate}({','.join(map(str, row))})." for row in zip(*lists, strict=True))


def format_end_term(end: PartEnd) -> str:
    return f'at({end[0]},"{end[1]}")'


class PartMeasurements:
    """In facts, figures are numbered with the parts first and then the groups."""

    def __init__(self, parts: Sequence[PerceivedPart], offset: int) -> None:
        self.kinds = np.array([part.kind for part in parts])
        self.ideal = idealize_parts(parts)
        self.figures = Figures(self.ideal)
        self.offset = offset * UNITS_ACROSS / 1000  # the noise tolerance
        self.indices = np.arange(len(parts))
        self.parts = FigureRows(self.figures, self.indices)
        self.pairs = np.argwhere(self.indices[:, None] != self.indices)
        self.gaps = shapely.distance(self.parts.geometry[:, None], self.parts.geometry)
        self.ends = [
            (index, end)
            for index, part in enumerate(parts)
            if part.kind != DOT and has_ends(part.primitive.kind)
            for end in ENDS
        ]

    def select_ends(self, ends: Sequence[PartEnd]) -> FigureRows:
        rows = [self.figures.rows(np.array(part), ENDS[end]) for part, end in ends]
        return FigureRows(self.figures, np.array(rows, dtype=int))

    def build_part_facts(self) -> Iterator[str]:
        parts = self.parts
        yield from format_facts("kind", self.indices, self.kinds)
        yield from build_box_facts(
            self.indices, parts.center, parts.low, parts.high, parts.axis, parts.size, parts.thickness
        )

    def build_gap_facts(self) -> Iterator[str]:
        return format_facts("gap", *self.pairs.T, to_thousandths(self.gaps[tuple(self.pairs.T)]))

    def build_protrusion_facts(
        self, inner: Ints, inner_rows: Ints, outer: Ints, outer_rows: Ints
    ) -> Iterator[str]:
        """Yield protrusion/3 for each figure of `inner` whose center is in the box of one of `outer`."""
        center, low, high = (self.figures.columns[name] for name in ("center", "low", "high"))
        centers = center[inner_rows, None]
        a, b = np.nonzero(((centers > low[outer_rows]) & (centers < high[outer_rows])).all(axis=2))
        if len(a):
            first, second = FigureRows(self.figures, inner_rows[a]), FigureRows(self.figures, outer_rows[b])
            ratios = measures.measure_protrusion(first, second)
            distances = np.where(ratios == 1, UNITS_ACROSS, ratios * measures.measure_reach(first, second))
            yield from format_facts("protrusion", inner[a], outer[b], to_thousandths(distances))

    def build_tension_facts(self) -> Iterator[str]:
        ellipses = np.flatnonzero(self.kinds == "ellipse")
        center, low, high = self.parts.center, self.parts.low[ellipses], self.parts.high[ellipses]
        sides = [
            np.where(np.arange(2) == axis, edge, center[ellipses]) for axis in (0, 1) for edge in (low, high)
        ]
        points = to_thousandths(np.concatenate([center, self.select_ends(self.ends).center, *sides]))
        owners = [*self.indices.tolist(), *(part for part, _ in self.ends), *ellipses.tolist() * len(sides)]
        for axis, coordinates in zip("xy", points.T, strict=True):
            for rank, point in enumerate(np.argsort(coordinates, kind="stable").tolist()):
                role = "center" if point < len(center) else "extreme"
                yield f"tension_point({axis},{rank},{coordinates[point]},{owners[point]},{role})."


def build_box_facts(
    indices: Ints, center: Floats, low: Floats, high: Floats, axis: Floats, size: Floats, thickness: Floats
) -> Iterator[str]:
    """Yield center/3, box/5, size/3 and tilt/4 for each figure."""
    tilts = np.rint(10 * measures.measure_axis_tilt(axis)).astype(int)
    yield from format_facts("center", indices, *to_thousandths(center).T)
    yield from format_facts("box", indices, *to_thousandths(low).T, *to_thousandths(high).T)
    yield from format_facts("size", indices, to_thousandths(size), to_thousandths(thickness))
    yield from format_facts("tilt", indices, tilts, *to_thousandths(np.abs(axis) * size[:, None] / 2).T)
