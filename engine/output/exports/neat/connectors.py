"""Converts routes to connectors whose ends lie on the figures that they join."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import Floats, norm, normalize_vectors, rotation_matrix
from inklogic.language.export_declarations import Look
from inklogic.output.exports.context import ENDS, ExportContext
from inklogic.output.exports.neat.arranging import is_pinned
from inklogic.output.exports.neat.lines import find_constant_axis, simplify_path
from inklogic.output.exports.neat.outlines import Placement
from inklogic.output.exports.neat.picture import Connector, Figure, Style
from inklogic.output.exports.neat.plans import Route, Waypoint

MAX_ATTACH_DISTANCE = 1.0  # in units
TOLERANCE = 0.02
LEAD_LENGTH = 0.15
SIDE_SHARE = 0.38  # of a side, from its middle
TOOTH = 0.07
TEETH = np.array([(-3, 0), (-2.5, 1), (-1.5, -1), (-0.5, 1), (0.5, -1), (1.5, 1), (2.5, -1), (3, 0)])
JUNCTION = Look(outlines=["M-1 0 A1 1 0 0 1 1 0 A1 1 0 0 1 -1 0Z"], filled=True)


def build_link_connectors(
    context: ExportContext, figures: dict[str, Figure], routes: list[Route], default_width: float
) -> list[Connector]:
    routes_by_end = defaultdict(list)
    for route in routes:
        for end in (0, -1):
            routes_by_end[route.corners[end].node, end, route.symbol.label].append(route)
    lines = {route.symbol.id: shapely.linestrings(_get_points(route)) for route in routes}
    connectors = []
    for route in routes:
        link, points, unit = route.symbol, _get_points(route), context.get_unit(route.symbol)
        ends = [link.source, link.target]
        for end in (0, -1):
            if node := ends[end]:
                # An end on another link has that link's node, but is drawn on the link.
                tip, target = shapely.points(points[end]), figures[node].outline
                kinds = context.domain.links[link.label].ends[ENDS[end]]
                hosts = [
                    lines[other.symbol.id]
                    for kind in kinds
                    for other in routes_by_end[node, end, kind]
                    if other is not route
                ]
                host = min(hosts, key=tip.distance, default=None)
                if host and tip.distance(target) > max(
                    2 * tip.distance(host), MAX_ATTACH_DISTANCE * unit / 3
                ):
                    target, ends[end] = host, None
                # A ready-made connector keeps its end, even deep inside a frame.
                if not context.get_pen(link).is_ready_made or tip.distance(target) < LEAD_LENGTH * unit:
                    _attach_end(points[:: 1 if end == 0 else -1], target, unit)
        if context.get_look(link).jagged:
            points = _insert_zigzag(points, unit)
        source, target = (end in context.get_heads(link) for end in ENDS)
        style = Style.from_pen(context.get_pen(link), default_width)
        connectors.append(
            Connector(link.id, link, style, points, (ends[0], ends[1]), (source, target), route.is_smooth)
        )
    return connectors


def build_wire_connectors(
    context: ExportContext, figures: dict[str, Figure], routes: list[Route], default_width: float
) -> tuple[list[Connector], dict[str, Figure]]:
    """Return the connectors, and a dot for each junction."""
    degrees = Counter(route.corners[end] for route in routes for end in (0, -1))
    connectors, dots, counts = [], dict[Waypoint, tuple[str, Figure]](), Counter[str]()
    styles = {
        wire: Style.from_pen(context.get_pen(wire), default_width)
        for wire in {route.symbol for route in routes}
    }
    for route in routes:
        wire, unit, style = route.symbol, context.get_unit(route.symbol), styles[route.symbol]
        points, ends = _get_points(route), list[str | None]()
        for corner in (route.corners[0], route.corners[-1]):
            if (
                corner.node
                and corner.port in figures[corner.node].ports
                and not is_pinned(context, figures, corner)
            ):
                points = _make_perpendicular(points, figures[corner.node], corner.port, unit)
            points = points[::-1]
        points = _insert_steps(points, unit)
        for end in (0, -1):
            corner = route.corners[end]
            if corner.node and not is_pinned(context, figures, corner):
                _attach_end(points[:: 1 if end == 0 else -1], figures[corner.node].outline, unit)
            elif not corner.node and degrees[corner] > 2 and corner not in dots:
                size = np.full(2, 2 + 2 * style.width)
                dot = Placement(JUNCTION, 0, corner.position, size, 0, np.ones(2)).build_figure(
                    wire, replace(style, is_dashed=False)
                )
                dots[corner] = f"{wire.id}-j{len(dots) + 1}", dot
            ends.append(dots[corner][0] if corner in dots else corner.node)
        counts[wire.id] += 1
        connectors.append(Connector(f"{wire.id}-{counts[wire.id]}", wire, style, points, (ends[0], ends[1])))
    return connectors, dict(dots.values())


def _get_points(route: Route) -> Floats:
    return np.array([corner.position for corner in route.corners])


def _attach_end(points: Floats, target: shapely.Geometry, unit: float) -> None:
    """Move the first point in place to `target`: along its segment if that hits it, or else directly."""
    ahead = points[0] + MAX_ATTACH_DISTANCE * unit * normalize_vectors(points[0] - points[1])
    hits = shapely.get_coordinates(shapely.intersection(shapely.linestrings([points[1], ahead]), target))
    hits = hits[
        (norm(hits - points[0]) < MAX_ATTACH_DISTANCE * unit) & (norm(hits - points[1]) > TOLERANCE * unit)
    ]
    if len(hits):
        points[0] = hits[norm(hits - points[1]).argmin()]
        return
    nearest = shapely.get_coordinates(shapely.shortest_line(target, shapely.points(points[0])))[0]
    if len(points) > 2:  # move the next point too, so that a right angle is preserved
        points[1] = np.where(np.abs(points[1] - points[0]) < TOLERANCE * unit, nearest, points[1])
    points[0] = nearest


def _make_perpendicular(points: Floats, figure: Figure, port: str, unit: float) -> Floats:
    """Return `points` changed to start on the port's side, perpendicular to it."""
    frame = rotation_matrix(np.arctan2(*figure.ports[port][::-1]))
    local = (points - figure.center) @ frame  # out of the side, then along it
    outline = np.concatenate([path.flat for path in figure.shape]) @ frame
    side, reach = outline[:, 0].max(), SIDE_SHARE * np.ptp(outline[:, 1])
    local[0] = side, np.clip(local[0, 1], -reach, reach)
    while len(local) > 2 and local[1, 0] < side and abs(local[1, 1] - local[0, 1]) < LEAD_LENGTH * unit:
        local = np.delete(local, 1, axis=0)
    if (
        len(local) > 2
        and local[1, 0] < side + LEAD_LENGTH * unit
        and abs(local[2, 1] - local[1, 1]) < TOLERANCE * unit
    ):
        local[1, 0] = side + LEAD_LENGTH * unit
    direction = local[1] - local[0]
    if abs(direction[1]) > TOLERANCE * unit:
        bend = side + max(
            min(LEAD_LENGTH * unit, abs(direction[0]) or unit),
            direction[0] / (1 if abs(direction[1]) > 2 * direction[0] else 2),
        )
        local = np.insert(local, 1, [[bend, local[0, 1]], [bend, local[1, 1]]], axis=0)
    result: Floats = local @ frame.T + figure.center
    return result


def _insert_steps(points: Floats, unit: float) -> Floats:
    """Return `points` with a step halfway along each segment that is nearly axis-parallel."""
    stepped = [points[0]]
    for point in points[1:]:
        direction = point - stepped[-1]
        if (axis := find_constant_axis(direction)) is not None and abs(direction[axis]) > TOLERANCE * unit:
            half = np.where(np.arange(2) == axis, 0, direction / 2)
            stepped += [stepped[-1] + half, point - half]
        stepped.append(point)
    return simplify_path(np.array(stepped), TOLERANCE * unit / 2)


def _insert_zigzag(points: Floats, unit: float) -> Floats:
    direction = points[-1] - points[0]
    ahead = normalize_vectors(direction) * min(TOOTH * unit, float(norm(direction)) / 8)
    teeth = points[0] + direction / 2 + TEETH @ np.array([ahead, ahead[::-1] * [1, -1]])
    jagged: Floats = np.r_[points[:1], teeth, points[-1:]]
    return jagged
