"""Clusters: sets of nearby stroke sections that may each be one symbol."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, concatenate_ranges
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.matching.wire_splitting import WireSplitter

MAX_STROKES = 30
MAX_NEIGHBORS = 60
MAX_GAP = 0.8  # relative to the size of the larger box
NEGLIGIBLE_GROWTH = 0.08  # relative growth of the bounding box that counts as none
MIN_SIZE = 0.15
MAX_SIZE_AMONG_WIRES = 5

Cluster = tuple[range, ...]  # runs of fragments


def find_clusters(
    fragments: Fragments,
    is_drawing: Bools,
    max_count: int,
    use_stroke_order: bool = False,
    has_wires: bool = False,
    predicted: Collection[frozenset[int]] = (),
) -> list[Cluster]:
    """Return the clusters of up to `max_count` sections, grown among all ink and among drawing ink alone.

    The sets of fragments in `predicted` are clusters too.
    """
    max_count, strokes = min(max_count, MAX_STROKES), fragments.of_stroke
    max_size = MAX_SIZE_AMONG_WIRES if has_wires else np.inf
    if has_wires:
        splitter = WireSplitter(fragments)
        sections, inline = splitter.split_at_wires(), splitter.find_inline_sections()
        pools = [
            strokes,
            sections,
            [run for run in sections if not splitter.is_axis_aligned[list(run)].all()],
        ]
    else:
        inline, pools = set(), [strokes, [strokes[index] for index in np.flatnonzero(is_drawing)]]
    inks: set[frozenset[int]] = {
        *map(frozenset, inline),
        *(ink for ink in predicted if len(fragments.runs(ink)) <= max_count),
    }
    for pool in filter(None, pools):
        low, high = _compute_boxes(fragments, pool)
        groups = [*_grow_compact_groups(low, high, max_count, max_size)]
        if use_stroke_order and (pool is strokes or has_wires):
            groups += _grow_consecutive_groups(low, high, max_count, max_size)
        inks.update(frozenset(fragment for index in group for fragment in pool[index]) for group in groups)
    low, high = _compute_boxes(
        fragments, [range(fragment, fragment + 1) for fragment in range(len(fragments))]
    )
    return [
        tuple(fragments.runs(ink))
        for ink in sorted(map(sorted, inks))
        if MIN_SIZE < (high[ink].max(axis=0) - low[ink].min(axis=0)).max() <= max_size
    ]


def _compute_boxes(fragments: Fragments, runs: Sequence[range]) -> tuple[Floats, Floats]:
    first, last = fragments.first[[run[0] for run in runs]], fragments.last[[run[-1] for run in runs]]
    counts = last - first + 1
    points, starts = fragments.page.points[concatenate_ranges(first, counts)[0]], np.cumsum(counts) - counts
    return np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)


def _grow_compact_groups(
    all_low: Floats, all_high: Floats, max_count: int, max_size: float
) -> Iterator[tuple[int, ...]]:
    """Grow a group from each box by least enlargement, and yield it whenever the next step enlarges it."""
    boxes = shapely.box(*all_low.T, *all_high.T)
    tree, extents = shapely.STRtree(boxes), np.hypot(*(all_high - all_low).T)
    seen: set[tuple[int, ...]] = set()
    for seed in range(len(boxes)):
        near = tree.query(boxes[seed], "dwithin", distance=1.5 * extents[seed])
        near = near[np.argsort(shapely.distance(boxes[seed], boxes[near]), kind="stable")[:MAX_NEIGHBORS]]
        lows, highs = all_low[near], all_high[near]
        low, high, is_taken = all_low[seed], all_high[seed], near == seed
        members: tuple[int, ...] = (seed,)
        while len(members) <= max_count and members not in seen and (high - low).max() <= max_size:
            seen.add(members)
            sides = np.maximum(high, highs) - np.minimum(low, lows)
            growth = (sides - (high - low)).sum(axis=1)
            growth[is_taken | ~_is_near(low, high, lows, highs)] = np.inf
            min_growth = growth.min(initial=np.inf)
            if min_growth > NEGLIGIBLE_GROWTH * (high - low).max() or len(members) == 1:
                yield members
            if min_growth == np.inf:
                break
            joining = (growth <= max(min_growth, 0)) & ~is_taken
            members, is_taken = tuple(sorted([*members, *near[joining].tolist()])), is_taken | joining
            low, high = all_low[list(members)].min(axis=0), all_high[list(members)].max(axis=0)


def _grow_consecutive_groups(
    lows: Floats, highs: Floats, max_count: int, max_size: float
) -> Iterator[tuple[int, ...]]:
    first, low, high = np.arange(len(lows)), lows, highs
    for count in range(2, max_count + 1):
        following = np.minimum(first + count - 1, len(lows) - 1)
        continues = (first + count <= len(lows)) & _is_near(low, high, lows[following], highs[following])
        low, high = np.minimum(low, lows[following]), np.maximum(high, highs[following])
        continues &= (high - low).max(axis=1) <= max_size
        first, low, high = first[continues], low[continues], high[continues]
        yield from (tuple(range(start, start + count)) for start in first.tolist())


def _is_near(low: Floats, high: Floats, lows: Floats, highs: Floats) -> Bools:
    gaps = np.maximum(lows - high, low - highs).max(axis=-1)
    near: Bools = gaps <= MAX_GAP * np.maximum(high - low, highs - lows).max(axis=-1)
    return near
