"""Routes: links and wires as polylines, before alignment."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from inklogic.core.arrays import EPSILON, Floats, norm
from inklogic.core.sketch import Span, Symbol
from inklogic.output.exports.context import ENDS, ExportContext
from inklogic.output.exports.neat.lines import measure_distances, measure_length, route_link, sample_paths

SHAFT_SAMPLES = 160
MAX_HEAD_SIZE, HEAD_SHARE = 0.5, 0.6  # in units, and of the shaft
RETRACE_TOLERANCE = 0.1
UNUSED_INK_COST = 2.0  # relative to the same length of shaft
JUMP_COST = 0.5  # for a gap as long as a step, and rising with its square


@dataclass(eq=False)
class Waypoint:
    """A point that is shared by all routes that meet there."""

    position: Floats
    node: str | None = None  # that it ends on
    port: str | None = None


class Route(NamedTuple):
    symbol: Symbol
    corners: list[Waypoint]
    is_smooth: bool = False
    unused: tuple[Span, ...] = ()  # ink of a link that is neither its shaft nor a head


def build_link_route(context: ExportContext, link: Symbol) -> Route | None:
    """Return None if the link stays as drawn: it is doubtful, or free and more than a line with heads."""
    if context.is_doubtful(link):
        return None
    shaft, unit = _select_shaft(context, link), context.get_unit(link)
    if context.get_look(link).jagged:
        points, is_smooth, unused = shaft[[0, -1]], False, []
    else:
        points, is_smooth = route_link(shaft, unit, bool(link.source and link.target))
        unused = list(_find_unused_spans(context, link, shaft))
    if unused and not (link.source or link.target):
        return None
    corners = [Waypoint(point) for point in points]
    corners[0].node, corners[-1].node = link.source, link.target
    return Route(link, corners, is_smooth, tuple(unused))


def _is_reversed(context: ExportContext, link: Symbol, shaft: Floats) -> bool:
    """Return whether the link's source and target are nearer to the opposite ends of its drawn shaft."""
    excess = 0.0
    for node, tips in ((link.source, shaft[[0, -1]]), (link.target, shaft[[-1, 0]])):
        if node:
            own_distance, opposite_distance = measure_distances(tips, context.get_ink(context.symbols[node]))
            excess += own_distance - opposite_distance
    return excess > EPSILON


def _find_unused_spans(context: ExportContext, link: Symbol, shaft: Floats) -> Iterator[Span]:
    """Yield the runs of the link's ink that are neither on its shaft nor in a head."""
    unit, length = context.get_unit(link), measure_length(shaft)
    tolerance = (
        2 * RETRACE_TOLERANCE * unit if link.source and link.target else RETRACE_TOLERANCE * min(unit, length)
    )
    # An attached end may have a hook or an undeclared head, which the connection makes redundant.
    has_head = [end in context.get_heads(link) or getattr(link, end) is not None for end in ENDS]
    head_radii = np.where(has_head, min(MAX_HEAD_SIZE * unit, length * HEAD_SHARE), 0)
    for span in link.ink:
        points = context.diagram.sketch.strokes[span.stroke][span.first : span.last + 1, :2] * context.scale
        errors = measure_distances(points, [shaft])
        is_unused = (errors > tolerance / 2) & (norm(points[:, None] - shaft[[0, -1]]) >= head_radii).all(
            axis=1
        )
        for start, stop in np.flatnonzero(np.diff(np.r_[0, is_unused, 0])).reshape(-1, 2).tolist():
            if errors[start:stop].max() > tolerance:
                yield Span(span.stroke, span.first + start, min(span.first + stop, span.last))


def _select_shaft(context: ExportContext, link: Symbol) -> Floats:
    """Return the shaft, from source to target.

    To meet corrected ends, the solver may choose a poor match, such as one whose shaft is a barb. So every
    match of a corrected link's ink is tried, and a short shaft that leaves little ink wins.
    """
    solution, solved = context.diagram.get_solved_symbol(link.id)
    assert solved.candidate is not None
    scene, chosen = solution.scene, solution.scene.candidates[solved.candidate]
    matches = [chosen]
    if link.corrected:
        matches += [
            candidate
            for candidate in map(scene.candidates.__getitem__, scene.shortlist)
            if candidate.label == chosen.label and candidate.fragments == chosen.fragments
        ]
    positions = np.array([[match.ports[end].position for end in ENDS] for match in matches])
    shafts = [
        _trace_shaft(context, link, scene.fragments.page.to_file_coordinates(ends) * context.scale)
        for ends in positions
    ]
    if not (link.corrected and (link.source or link.target)):
        return shafts[0]

    def compute_cost(shaft: Floats) -> float:
        unused = replace(link, ink=tuple(_find_unused_spans(context, link, shaft)))
        return measure_length(shaft) + UNUSED_INK_COST * sum(map(measure_length, context.get_ink(unused)))

    shaft = min(shafts, key=compute_cost)
    return shaft[::-1] if _is_reversed(context, link, shaft) else shaft


def _trace_shaft(context: ExportContext, link: Symbol, ends: Floats) -> Floats:
    """Return the shortest path along the ink between two `ends`, without heads and retracing."""
    ink = context.get_ink(link)
    points = sample_paths(ink, SHAFT_SAMPLES)
    first, last = norm(points - ends[:, None]).argmin(axis=1).tolist()
    gaps = norm(points[:, None] - points) / (sum(map(measure_length, ink)) / SHAFT_SAMPLES + EPSILON) + 1e-6
    costs = gaps + JUMP_COST * gaps**2
    predecessors = dijkstra(costs, indices=last, return_predecessors=True)[1]
    indices = [first]
    while indices[-1] != last:
        indices.append(predecessors[indices[-1]])
    shaft: Floats = points[indices] if len(indices) > 1 else ends
    return shaft
