"""Extends the branches of forks and merges along their trunks, so that each draw.io edge has both ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.ops import substring

from inklogic.core.arrays import Floats, norm
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.picture import Connector, Picture

MAX_GAP = 0.4  # in units


def extend_connectors(
    context: ExportContext, picture: Picture
) -> Iterator[tuple[Connector, list[str | None]]]:
    """Yield a connector for each edge of the diagram, with the ids of those ends that are not figures."""
    edges_by_link = defaultdict(list)
    for edge in context.diagram.edges:
        edges_by_link[edge.links[0]].append(edge)
    connectors = {connector.id: connector for connector in picture.connectors}
    connectors_by_figure = defaultdict(list)
    for connector in picture.connectors:
        for figure_id in connector.ends:
            connectors_by_figure[figure_id].append(connector)
    for connector in picture.connectors:
        if connector.id not in edges_by_link:
            yield connector, [None, None]
        for index, edge in enumerate(edges_by_link[connector.id]):
            points, figure_ids, other_ids = connector.points, list(connector.ends), list[str | None]()
            for side, end in enumerate((edge.source, edge.target)):
                other_ids.append(None if end in picture.figures else end)
                if end in picture.figures and figure_ids[side] is None:
                    trunks = [connectors[link] for link in edge.links[1:] if link in connectors]
                    trunks += [other for other in connectors_by_figure[end] if other is not connector]
                    step, max_gap = 1 if side else -1, MAX_GAP * context.get_unit(connector.symbol)
                    path = _follow_trunks(points[::step][-1], trunks, end, picture, max_gap)
                    points, figure_ids[side] = np.vstack([points[::step], *path])[::step], end
            if index and all(connector.ends):  # it is already drawn between two figures
                break
            extended = replace(
                connector,
                id=f"{connector.id}-branch{index}" if index else connector.id,
                points=points,
                ends=(figure_ids[0], figure_ids[1]),
                is_smooth=connector.is_smooth and points is connector.points,
            )
            yield extended, other_ids


def _follow_trunks(
    start: Floats, trunks: Sequence[Connector], figure_id: str | None, picture: Picture, max_gap: float
) -> list[Floats]:
    """Return the pieces of a path from `start` along touching `trunks`, until one ends on the figure."""
    pieces, remaining = [], {trunk.id: trunk for trunk in trunks}
    center = picture.figures[figure_id or ""].center
    while remaining:
        point, lines = (
            shapely.Point(start),
            {name: shapely.LineString(remaining[name].points) for name in remaining},
        )
        nearest = min(lines, key=lambda name: lines[name].distance(point))
        trunk, line = remaining.pop(nearest), lines[nearest]
        if line.distance(point) > max_gap:
            break
        if figure_id in trunk.ends:
            stop = line.length * trunk.ends.index(figure_id)
        elif touching := [other for other in remaining.values() if line.distance(lines[other.id]) <= max_gap]:
            best = min(touching, key=lambda other: float(norm(other.points - center).min()))
            stop = line.project(shapely.get_point(shapely.shortest_line(line, lines[best.id]), 0))
        else:
            break
        pieces.append(shapely.get_coordinates(substring(line, line.project(point), stop)))
        start = pieces[-1][-1]
        if figure_id in trunk.ends:
            break
    return pieces
