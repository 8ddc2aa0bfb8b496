"""Wire segments. A wire that is drawn through a symbol is split into one segment on each side."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Geometries, collect_geometries, measure_box_sides
from inklogic.geometry.primitives.fragments import Fragments

MIN_STEPS = 6  # beyond the symbol; less is an overshoot, which is cut off
MAX_CENTER_DISTANCE = 0.22  # of a symbol's size: a wire that comes no nearer its centre only passes by


class WireSegment(NamedTuple):
    """Points `first` to `last` of the page. They lie on the fragments `run`, and hold most of `own`."""

    first: int
    last: int
    run: range
    own: range


def measure_extents(geometries: Geometries) -> Floats:
    extents: Floats = measure_box_sides(geometries).max(axis=1)
    return extents


def find_wire_segments(fragments: Fragments, wired: list[int], hulls: Geometries) -> list[WireSegment]:
    """`hulls` are those of the symbols that may lie across a wire."""
    runs = fragments.runs(wired)
    lines = collect_geometries(fragments.geometry, runs)
    sizes = measure_extents(hulls)
    crossed = defaultdict(list)
    for symbol, run in (
        shapely.STRtree(lines)
        .query(shapely.centroid(hulls), "dwithin", MAX_CENTER_DISTANCE * sizes)
        .T.tolist()
    ):
        crossed[run].append(hulls[symbol])
    return [
        segment for index, run in enumerate(runs) for segment in _split_run(fragments, run, crossed[index])
    ]


def _split_run(fragments: Fragments, run: range, hulls: list[shapely.Geometry]) -> Iterator[WireSegment]:
    start, end, path = int(fragments.first[run[0]]), int(fragments.last[run[-1]]), fragments.path(run)
    first, own_start = start, run.start
    inside = (np.flatnonzero(shapely.intersects_xy(hull, path)) + start for hull in hulls)
    for enters, leaves in sorted((int(indices[0]), int(indices[-1])) for indices in inside if len(indices)):
        if min(enters - first, end - leaves) >= MIN_STEPS:
            middles = (fragments.first[run.start : run.stop] + fragments.last[run.start : run.stop]) / 2
            own_stop = run.start + int(np.searchsorted(middles, (enters + leaves) / 2))
            yield _build_segment(fragments, first, enters, range(own_start, own_stop))
            first, own_start = leaves, own_stop
        elif enters - first >= MIN_STEPS:
            end = min(end, enters)
        elif end - leaves >= MIN_STEPS:
            first = max(first, leaves)
    yield _build_segment(fragments, first, end, range(own_start, run.stop))


def _build_segment(fragments: Fragments, first: int, last: int, own: range) -> WireSegment:
    return WireSegment(
        first, last, range(fragments.of_point[first], fragments.of_point[max(first, last - 1)] + 1), own
    )
