"""Routes wires as polylines that share waypoints where they are joined."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from inklogic.core.arrays import EPSILON, Floats, dot, norm
from inklogic.core.sketch import Symbol
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.lines import measure_length, orthogonalize_path
from inklogic.output.exports.neat.plans import Route, Waypoint

# In units.
MAX_DOT_SIZE = 0.4
DOT_WINDING = 1.8
MAX_GAP = 0.8
CONTACT_GAP = 0.1
MERGE_DISTANCE = 0.16


def build_wire_routes(context: ExportContext) -> list[Route]:
    routes, solution = [], context.diagram.solution
    for net, graph in zip(context.diagram.nets, solution.wiring.net_graphs if solution else (), strict=True):
        assert solution
        page, wires = solution.scene.fragments.page, []
        for segments in graph.wires:
            longest = max(segments, key=lambda segment: (bool(segment.own), segment.last - segment.first))
            wire = context.symbols[solution.symbol_id_by_fragment[(longest.own or longest.run)[0]]]
            ink = [
                page.to_file_coordinates(page.points[segment.first : segment.last + 1]) * context.scale
                for segment in segments
            ]
            wires.append([Route(wire, corners) for corners in _build_polylines(ink, context.get_unit(wire))])
        _assign_terminals(context, [route for wire_routes in wires for route in wire_routes], net.terminals)
        for wire_routes in wires:
            _join_polylines([route.corners for route in wire_routes], context.get_unit(wire_routes[0].symbol))
            routes += wire_routes
    return _split_at_junctions(routes)


def _build_polylines(ink: list[Floats], unit: float) -> list[list[Waypoint]]:
    """Return a polyline for each path except dots, since every junction is given one."""

    def is_dot(path: Floats) -> bool:
        extent = np.ptp(path, axis=0).max()
        return bool(
            extent < min(MAX_DOT_SIZE * unit, max(measure_length(path) / DOT_WINDING, CONTACT_GAP * unit))
        )

    paths = [path for path in ink if not is_dot(path)] or [max(ink, key=measure_length)]
    return [[Waypoint(point) for point in orthogonalize_path(path, unit)] for path in paths]


def _assign_terminals(
    context: ExportContext, routes: list[Route], terminals: tuple[tuple[str, str], ...]
) -> None:
    """Assign wire ends to terminals greedily, nearest pair first."""
    tips = [route.corners[end] for route in routes for end in (0, -1)]
    if not (tips and terminals):
        return
    nodes = [context.symbols[symbol_id] for symbol_id, _ in terminals]
    hulls = [
        shapely.convex_hull(shapely.multipoints(np.concatenate(context.get_ink(node)))) for node in nodes
    ]
    points = shapely.points([tip.position for tip in tips])
    terminal, tip = shapely.STRtree(points).query(
        hulls, "dwithin", distance=MAX_GAP * context.get_unit(nodes[0])
    )
    gaps, served = shapely.distance(np.array(hulls)[terminal], points[tip]), set()
    for pair in gaps.argsort(kind="stable"):
        if terminal[pair] not in served and tips[tip[pair]].node is None:
            served.add(terminal[pair])
            tips[tip[pair]].node, tips[tip[pair]].port = terminals[terminal[pair]]


def _join_polylines(lines: list[list[Waypoint]], unit: float) -> None:
    """Connect the polylines in place by a minimum spanning tree, and wherever else a free end touches."""
    shapes = np.array([shapely.linestrings([corner.position for corner in line]) for line in lines])
    tree, joined = shapely.STRtree(shapes), DisjointSet(range(len(lines)))
    tips = [(index, end) for index, line in enumerate(lines) for end in (0, -1) if line[end].node is None]
    points = shapely.points(np.array([lines[index][end].position for index, end in tips]).reshape(-1, 2))
    tip, other = tree.query(points, "dwithin", distance=MAX_GAP * unit)
    gaps = shapely.distance(points[tip], shapes[other]) / unit
    contacts = [
        (gap, *tips[tip_index], b) for gap, tip_index, b in zip(gaps.tolist(), tip, other, strict=True)
    ]
    one, other = tree.query(shapes, "dwithin", distance=MAX_GAP * unit)
    gaps = shapely.distance(shapes[one], shapes[other]) / unit + 3 * CONTACT_GAP
    contacts += [(gap, a, 1, b) for gap, a, b in zip(gaps.tolist(), one, other, strict=True) if a < b]
    shared: set[Waypoint] = set()
    for gap, a, end, b in sorted(contacts):
        is_tip = end != 1
        if a == b or not (
            joined.merge(a, b) or (is_tip and gap < CONTACT_GAP and lines[a][end] not in shared)
        ):
            continue
        if is_tip:
            here = lines[a][end]
        else:
            here = _insert_waypoint(
                lines[a], shapely.get_coordinates(shapely.shortest_line(*shapes[[a, b]]))[0], unit
            )
        there = _insert_waypoint(lines[b], here.position, unit)
        if here.node and there.node:
            continue
        removed, kept = (there, here) if here.node else (here, there)
        shared.add(kept)
        for line in lines if removed in shared else (lines[a], lines[b]):
            line[:] = [kept if corner is removed else corner for corner in line]


def _insert_waypoint(line: list[Waypoint], position: Floats, unit: float) -> Waypoint:
    """Return the waypoint of `line` nearest to `position`, inserting one unless one is close."""
    points = np.array([corner.position for corner in line])
    directions = np.diff(points, axis=0)
    projections = (
        points[:-1]
        + directions
        * (dot(position - points[:-1], directions) / (dot(directions, directions) + EPSILON)).clip(0, 1)[
            :, None
        ]
    )
    side = int(norm(projections - position).argmin())
    near = min(line[side : side + 2], key=lambda corner: float(norm(corner.position - projections[side])))
    if norm(near.position - projections[side]) < MERGE_DISTANCE * unit * (0.4 if near.node else 1):
        return near
    line.insert(side + 1, Waypoint(projections[side]))
    return line[side + 1]


def _split_at_junctions(routes: list[Route]) -> list[Route]:
    """Return routes that each run from one terminal, junction or free end to the next."""
    neighbors: dict[Waypoint, dict[Waypoint, Symbol]] = defaultdict(dict)
    for route in routes:
        for a, b in pairwise(route.corners):
            if a is not b:
                neighbors[a][b] = neighbors[b][a] = route.symbol
    stops = {corner for corner, adjacent in neighbors.items() if len(adjacent) != 2 or corner.node}
    lines = []
    for start in sorted(neighbors, key=lambda corner: corner not in stops):
        while neighbors[start]:
            corners = [start]
            while neighbors[corners[-1]] and (len(corners) == 1 or corners[-1] not in stops):
                next_corner, symbol = neighbors[corners[-1]].popitem()
                del neighbors[next_corner][corners[-1]]
                corners.append(next_corner)
            lines.append(Route(symbol, corners))
    return lines
