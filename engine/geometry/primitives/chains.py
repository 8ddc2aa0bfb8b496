"""Curves and multi-stroke ellipses: paths that continue across pen lifts.

An endpoint index is `2 * stroke` for a stroke's first point and `2 * stroke + 1` for its last.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from math import dist
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import Bools, Floats, degrees_between, norm
from inklogic.geometry.primitives.corners import measure_turning
from inklogic.geometry.primitives.fitting import sample_paths
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.primitives.runs import is_ellipse

MAX_STROKES = 5
MAX_CHAINS_PER_END = 16
MAX_JOINT_GAP = 0.45
JOINT_COST_MARGIN = 0.08  # by which a joint's cost may exceed that of the endpoint's best joint
COST_PER_DEGREE = 0.001
MIN_STROKE_EXTENT = 0.12
MAX_JOINT_DEGREES = 125
FLOURISH_DEGREES = 60
HAIRPIN_DEGREES = 105
MAX_FLOURISH_SIZE = 0.6
MAX_FLOURISH_CUTS = 3

MIN_AFFINITY, LIKELY_AFFINITY = 0.01, 0.5

Affinity = Callable[[int, int], float]  # the probability that two strokes are in one symbol


class _Subpath(NamedTuple):
    fragments: frozenset[int]
    path: Floats


def find_chains(fragments: Fragments, get_affinity: Affinity, fragment_mask: Bools) -> list[Primitive]:
    """Return the curves and multi-stroke ellipses within `fragment_mask`."""
    page = fragments.page
    strokes = np.bincount(fragments.stroke, fragment_mask) > 0
    joints = _find_joints(page, strokes, get_affinity)
    turns = measure_turning(page)[fragments.first].tolist()  # at the first point of each fragment
    endpoints = [2 * stroke + side for stroke in np.flatnonzero(strokes).tolist() for side in (0, 1)]
    whole = {
        endpoint: _make_subpath(fragments, endpoint, fragments.of_stroke[endpoint // 2])
        for endpoint in endpoints
    }
    flourishes = {
        endpoint: list(islice(_split_flourishes(fragments, endpoint, turns), MAX_FLOURISH_CUTS))
        for endpoint in endpoints
    }

    curves: dict[frozenset[int], Floats] = {}
    joined: dict[frozenset[int], Floats] = {}
    for endpoint in endpoints:
        for chain in islice(_enumerate_chains(endpoint, joints), MAX_CHAINS_PER_END):
            prefix = [whole[link] for link in chain[:-1]]
            is_closed = len(chain) > 1 and endpoint in joints[chain[-1] ^ 1]
            endings = [] if is_closed else [body for body, _ in flourishes[chain[-1]]]
            for ending in (whole[chain[-1]], *endings):
                ink = ending.fragments.union(*(subpath.fragments for subpath in prefix))
                if ink not in curves:
                    curves[ink] = np.concatenate([subpath.path for subpath in (*prefix, ending)])
                if len(chain) > 1 and ending is whole[chain[-1]]:
                    joined[ink] = curves[ink]
        for _, flourish in flourishes[endpoint]:
            curves.setdefault(*flourish)

    allowed = frozenset(np.flatnonzero(fragment_mask).tolist())
    for run in filter(allowed.issuperset, _find_smooth_runs(fragments, turns, strokes)):
        curves.setdefault(*_make_subpath(fragments, 0, run))
    curves, joined = (
        {ink: path for ink, path in paths.items() if ink <= allowed} for paths in (curves, joined)
    )
    samples = dict(zip(curves, sample_paths(list(curves.values())), strict=True))
    are_ellipses = is_ellipse(sample_paths(list(joined.values())))
    return [Primitive("curve", ink, points, path=curves[ink]) for ink, points in samples.items()] + [
        Primitive("ellipse", ink, samples[ink])
        for ink, fits in zip(joined, are_ellipses, strict=True)
        if fits
    ]


def _find_smooth_runs(fragments: Fragments, turns: list[float], stroke_mask: Bools) -> Iterator[range]:
    """Yield the runs between sharp corners that have several fragments, or are long and end a stroke."""
    for stroke in map(fragments.of_stroke.__getitem__, np.flatnonzero(stroke_mask).tolist()):
        corners = [fragment for fragment in stroke[1:] if turns[fragment] > FLOURISH_DEGREES]
        for run in map(range, [stroke.start, *corners], [*corners, stroke.stop]):
            is_long = fragments.length(run) > MAX_JOINT_GAP
            if len(run) > 1 or (is_long and (run.start == stroke.start or run.stop == stroke.stop)):
                yield run
                if is_long:
                    yield from _get_rest_of_outline(fragments, run, stroke)


def _get_rest_of_outline(fragments: Fragments, side: range, stroke: range) -> Iterator[range]:
    """Yield the rest of a closed stroke, if `side` is its first or last side apart from a hook."""
    before, after = range(stroke.start, side.start), range(side.stop, stroke.stop)
    hook, rest = sorted((before, after), key=fragments.length)
    has_only_hook = len(rest) > 1 and fragments.length(hook) < MIN_STROKE_EXTENT
    if has_only_hook and dist(*fragments.path(stroke)[[0, -1]].tolist()) < MAX_JOINT_GAP:
        yield rest


def _make_subpath(fragments: Fragments, endpoint: int, run: range) -> _Subpath:
    path = fragments.path(run)
    return _Subpath(frozenset(run), path[::-1] if endpoint % 2 else path)


def _split_flourishes(
    fragments: Fragments, endpoint: int, turns: list[float]
) -> Iterator[tuple[_Subpath, _Subpath]]:
    """Yield each split of a stroke, at a sharp corner, into a body and a small or retracing far end."""
    run = fragments.of_stroke[endpoint // 2]
    for cut in range(len(run) - 1, 0, -1) if endpoint % 2 else range(1, len(run)):
        body, rest = (run[cut:], run[:cut]) if endpoint % 2 else (run[:cut], run[cut:])
        degrees = turns[run[cut]]
        # A single moderate corner is part of the path; a flourish reverses or has a second corner.
        if (
            degrees < (FLOURISH_DEGREES if len(rest) > 1 else HAIRPIN_DEGREES)
            or fragments.length(body) < MIN_STROKE_EXTENT
        ):
            continue
        is_small = fragments.length(rest) < MAX_FLOURISH_SIZE or (
            dist(*fragments.path(rest)[[0, -1]].tolist()) < 2 * MAX_FLOURISH_SIZE
            and np.ptp(fragments.path(rest), axis=0).max() < MAX_FLOURISH_SIZE
        )
        if is_small or (
            degrees > HAIRPIN_DEGREES
            and fragments.length_not_retracing(rest, frozenset(body)) < MAX_FLOURISH_SIZE
        ):
            yield _make_subpath(fragments, endpoint, body), _make_subpath(fragments, endpoint, rest)


def _find_joints(page: Page, stroke_mask: Bools, get_affinity: Affinity) -> dict[int, list[int]]:
    """Return for each endpoint the endpoints that can continue its path, best first."""
    ends = np.flatnonzero(np.repeat(stroke_mask & (page.extents > MIN_STROKE_EXTENT), 2))
    positions, inward = page.ends.reshape(-1, 2), page.inward.reshape(-1, 2)
    a, b = ends[cKDTree(positions[ends]).query_pairs(MAX_JOINT_GAP, output_type="ndarray")].T
    gap = norm(positions[a] - positions[b])
    continues = (
        (a // 2 != b // 2)
        & (gap < 0.6 * np.minimum(page.extents[a // 2], page.extents[b // 2]))
        & (degrees_between(-inward[a], inward[b]) < MAX_JOINT_DEGREES)
    )
    costs = gap + degrees_between(-inward[a], inward[b]) * COST_PER_DEGREE
    joints = defaultdict(list)
    best: dict[tuple[int, bool], float] = {}  # by endpoint, among all its joints and among the likely ones
    for cost, one, other in sorted(
        zip(*(column[continues].tolist() for column in (costs, a, b)), strict=True)
    ):
        affinity = get_affinity(one // 2, other // 2)
        is_likely = affinity > LIKELY_AFFINITY  # a smoother joint to another symbol does not displace it
        if affinity > MIN_AFFINITY and all(
            cost <= best.get((end, is_likely), cost) + JOINT_COST_MARGIN for end in (one, other)
        ):
            for end, partner in ((one, other), (other, one)):
                best.setdefault((end, False), cost)
                best.setdefault((end, is_likely), cost)
                joints[end].append(partner)
    return joints


def _enumerate_chains(endpoint: int, joints: dict[int, list[int]]) -> Iterator[tuple[int, ...]]:
    """Yield the sequences of entry endpoints that start at `endpoint`, shortest first."""
    queue: list[tuple[int, ...]] = [(endpoint,)]
    for chain in queue:
        yield chain
        if len(chain) < MAX_STROKES:
            used = {link // 2 for link in chain}
            queue += [(*chain, link) for link in joints[chain[-1] ^ 1] if link // 2 not in used]
