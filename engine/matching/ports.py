"""Ports: the points at which a symbol connects to others."""

from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Ints, norm, normalize_vectors
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import END_STEPS
from inklogic.geometry.relations.figures import Figures
from inklogic.language.forms import Argument

MAX_HEAD_SIZE = 0.5
HEAD_RADIUS = 0.25
MAX_BARB_LENGTH = 0.38


class Port(NamedTuple):
    position: list[float]
    inward: list[float]  # unit tangent pointing into the symbol
    radius: float = 0.0  # above zero if a whole part is the port


def build_ports(figures: Figures, rows: Ints, port: Argument) -> list[Port]:
    center, axis, size = (figures.columns[name][rows] for name in ("center", "axis", "size"))
    return list(map(Port, center.tolist(), axis.tolist(), (size / 2 * (port.point is None)).tolist()))


def _trim_barbs(run: range, fragments: Fragments) -> range:
    """Return `run` without the fragments past its long ones that stay near their end, as a head does."""
    if not len(long := np.flatnonzero(fragments.lengths[run.start : run.stop] > MAX_HEAD_SIZE) + run.start):
        return run
    first, last = int(long[0]), int(long[-1])
    head, tail = (
        norm(fragments.ends[start:stop] - tip).max(initial=0) < MAX_BARB_LENGTH
        for start, stop, tip in (
            (last + 1, run.stop, fragments.ends[last, 1]),
            (run.start, first, fragments.ends[first, 0]),
        )
    )
    return range(first if tail else run.start, last + 1 if head else run.stop)


def estimate_link_ports(ink: frozenset[int], fragments: Fragments) -> dict[str, Port]:
    """Return as ports the two most isolated ends of the long strokes; the target has more ink around it."""
    runs = fragments.runs(ink)
    paths = [fragments.path(run) for run in runs]
    extents = [np.ptp(path, axis=0).max() for path in paths]
    is_dashed = fragments.are_dashes(ink)
    long = [
        fragments.path(_trim_barbs(run, fragments))
        for run, extent in zip(runs, extents, strict=True)
        if is_dashed or extent >= min(MAX_HEAD_SIZE, max(extents))
    ]
    ends = np.array(
        [path[::direction][[0, min(END_STEPS, len(path) - 1)]] for path in long for direction in (1, -1)]
    )
    if is_dashed:
        distances = norm(ends[:, None, 0] - ends[:, 0])
        ends = ends[list(divmod(int(distances.argmax()), len(ends)))]
    elif len(ends) > 2:
        stroke = np.arange(len(ends)) // 2
        gaps = np.where(stroke[:, None] == stroke, np.inf, norm(ends[:, None, 0] - ends[:, 0]))
        ends = ends[np.sort(np.argsort(-gaps.min(axis=1), kind="stable")[:2])]
    first, last = (norm(np.concatenate(paths)[:, None] - ends[:, 0]) < HEAD_RADIUS).sum(axis=0)
    if first > 1.2 * last:
        ends = ends[::-1]
    ports = map(Port, ends[:, 0].tolist(), normalize_vectors(ends[:, 1] - ends[:, 0]).tolist())
    return dict(zip(("source", "target"), ports, strict=True))
