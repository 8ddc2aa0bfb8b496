"""Makes lines axis-parallel, and aligns figures with them and with one another."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from math import inf

import numpy as np
import shapely

from inklogic.core.arrays import Floats
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.alignment import Alignment
from inklogic.output.exports.neat.lines import ATTACHED_SLOPE, FREE_SLOPE, find_constant_axis, measure_length
from inklogic.output.exports.neat.picture import Figure
from inklogic.output.exports.neat.plans import Route, Waypoint

# Maximum displacements, in units.
FIGURE_SLACK = 0.3
CORNER_SLACK = 0.4
MIN_SLACK = 0.1
FREE_SLACK_SHARE = 0.06  # of the size of a link with a free end, or of an unconnected figure
CLEARANCE_SHARE = 0.45
GAP_SHARE = 0.35  # of the distance to the nearest figure
MAX_MISALIGNMENT = 0.22
FIGURE_WEIGHT = 20
MAX_CENTER_OFFSET = 0.3  # of a side: a line that arrives nearer to its middle is centered


def arrange_figures(
    context: ExportContext, figures: dict[str, Figure], routes: list[Route]
) -> dict[str, Figure]:
    """Move the routes' waypoints in place, and return the moved figures."""
    alignment = Alignment()
    slacks = _get_figure_slacks(
        context, figures, {corner.node for route in routes for corner in route.corners}
    )
    centers = {
        figure_id: alignment.add(figure.center, slacks[figure_id], FIGURE_WEIGHT)
        for figure_id, figure in figures.items()
    }
    indices: dict[Waypoint, int] = {}
    arrivals, clearances = defaultdict(list), _measure_clearances(context, routes)
    for route in routes:
        unit = context.get_unit(route.symbol)
        for corner in route.corners:
            if corner not in indices:
                slack = _get_waypoint_slack(context, figures, corner, unit, clearances)
                if _is_free_link(context, route):
                    slack = min(
                        slack,
                        FREE_SLACK_SHARE * measure_length(np.array([c.position for c in route.corners])),
                    )
                indices[corner] = alignment.add(corner.position, slack)
                if corner.node and corner.port and is_pinned(context, figures, corner):
                    alignment.constrain_point(
                        indices[corner], centers[corner.node], figures[corner.node].ports[corner.port]
                    )
        for end, before in (route.corners[:2], route.corners[:-3:-1]):
            direction = end.position - before.position
            if (
                end.node
                and not is_pinned(context, figures, end)
                and (axis := _find_snapped_axis(context, route, direction)) is not None
            ):
                arrivals[end.node, axis, direction[1 - axis] > 0].append(end)
    sides = [
        (b.position - a.position, a, b, route)
        for route in routes
        if not route.is_smooth
        for a, b in pairwise(route.corners)
    ]
    for direction, a, b, route in sorted(sides, key=lambda side: float(np.abs(side[0]).max())):
        if (axis := _find_snapped_axis(context, route, direction)) is not None:
            alignment.constrain(axis, indices[a], indices[b])
    for (figure_id, axis, _), ends in arrivals.items():
        figure = figures[figure_id]
        ends.sort(key=lambda end: end.position[axis])
        offsets = ((np.arange(len(ends)) + 0.5) / len(ends) - 0.5) * figure.extent[axis]
        for end, offset in zip(ends, offsets, strict=True):
            if (
                abs(end.position[axis] - figure.center[axis] - offset)
                < MAX_CENTER_OFFSET * figure.extent[axis]
            ):
                alignment.constrain(axis, indices[end], centers[figure_id], offset)
    for axis in (0, 1):
        for gap, first, second in _list_neighbors(figures, axis):
            if gap < MAX_MISALIGNMENT * context.get_unit(figures[first].symbol):
                alignment.constrain(axis, centers[first], centers[second])
    for corner, index in indices.items():
        corner.position = alignment.get_position(index)
    return {
        figure_id: replace(figure, center=alignment.get_position(centers[figure_id]))
        for figure_id, figure in figures.items()
    }


def _is_free_link(context: ExportContext, route: Route) -> bool:
    return route.symbol.label in context.domain.links and not (route.symbol.source and route.symbol.target)


def _find_snapped_axis(context: ExportContext, route: Route, side: Floats) -> int | None:
    """Return the coordinate that is to be constant along `side`. The slope of a free link has meaning."""
    if _is_free_link(context, route):
        return find_constant_axis(side, max_slope=FREE_SLOPE)
    if route.symbol.label in context.domain.links:
        return find_constant_axis(side, context.get_unit(route.symbol), ATTACHED_SLOPE)
    return find_constant_axis(side, context.get_unit(route.symbol))


def is_pinned(context: ExportContext, figures: dict[str, Figure], corner: Waypoint) -> bool:
    """Return whether `corner` is at a port that is a declared point rather than a whole side."""
    if corner.node is None:
        return False
    node = context.symbols[corner.node]
    is_side = any(
        port.point is None
        for form in context.domain.forms
        if form.label == node.label and (port := form.ports.get(corner.port or ""))
    )
    return corner.port in figures[corner.node].ports and not is_side


def _measure_clearances(context: ExportContext, routes: list[Route]) -> dict[Waypoint, float]:
    """Return each wire waypoint's distance to the nearest other wire, which it must not seem to join."""
    wires = [route for route in routes if route.symbol.label not in context.domain.links]
    corners = [(corner, route.symbol) for route in wires for corner in route.corners]
    if not corners:
        return {}
    lines = np.array([shapely.linestrings([corner.position for corner in route.corners]) for route in wires])
    points, clearances = shapely.points([corner.position for corner, _ in corners]), dict[Waypoint, float]()
    near = shapely.STRtree(lines).query(points, "dwithin", [context.get_unit(wire) for _, wire in corners])
    for (point_index, line), gap in zip(
        near.T, shapely.distance(points[near[0]], lines[near[1]]), strict=True
    ):
        corner, wire = corners[point_index]
        if wire is not wires[line].symbol:
            clearances[corner] = min(gap, clearances.get(corner, inf))
    return clearances


def _get_waypoint_slack(
    context: ExportContext,
    figures: dict[str, Figure],
    corner: Waypoint,
    unit: float,
    clearances: dict[Waypoint, float],
) -> float:
    """Return how far a waypoint may move. An end must stay on its figure."""
    if is_pinned(context, figures, corner):
        return inf
    if corner.node:
        return min(CORNER_SLACK * unit, float(MAX_CENTER_OFFSET * figures[corner.node].extent.max()))
    return min(CORNER_SLACK * unit, max(MIN_SLACK * unit, CLEARANCE_SHARE * clearances.get(corner, inf)))


def _get_figure_slacks(
    context: ExportContext, figures: dict[str, Figure], connected: set[str | None]
) -> dict[str, float]:
    """Return how far each figure may move without a collision. Ready-made and doubtful ones are fixed."""
    outlines = np.array([figure.outline for figure in figures.values()], dtype=object)
    gaps = np.full(len(outlines), inf)
    (first, _), distances = shapely.STRtree(outlines).query_nearest(
        outlines, return_distance=True, exclusive=True
    )
    gaps[first] = distances
    return {
        figure_id: min(
            FIGURE_SLACK * context.get_unit(figure.symbol),
            GAP_SHARE * gap,
            inf if figure_id in connected else FREE_SLACK_SHARE * figure.extent.min(),
        )
        * (not (context.get_pen(figure.symbol).is_ready_made or context.is_doubtful(figure.symbol)))
        for (figure_id, figure), gap in zip(figures.items(), gaps.tolist(), strict=True)
    }


def _list_neighbors(figures: dict[str, Figure], axis: int) -> list[tuple[Floats, str, str]]:
    order = sorted(figures, key=lambda figure_id: figures[figure_id].center[axis])
    return sorted((figures[b].center[axis] - figures[a].center[axis], a, b) for a, b in pairwise(order))
