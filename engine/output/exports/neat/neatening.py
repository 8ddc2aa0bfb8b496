"""Converts a diagram to its neat picture."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.arranging import arrange_figures
from inklogic.output.exports.neat.connectors import build_link_connectors, build_wire_connectors
from inklogic.output.exports.neat.figures import build_figures
from inklogic.output.exports.neat.lettering import Displacements, build_ink_groups, build_texts
from inklogic.output.exports.neat.picture import Picture
from inklogic.output.exports.neat.plans import Waypoint, build_link_route
from inklogic.output.exports.neat.stacking import stack_typed_texts
from inklogic.output.exports.neat.wires import build_wire_routes

WIDTH_SHARE = 1 / 55  # of a unit, for ink that has no width of its own
WIDTH_RANGE = 1.2, 3.5


def get_default_width(context: ExportContext) -> float:
    return round(float(np.clip(WIDTH_SHARE * context.typical_unit, *WIDTH_RANGE)), 1)


def build_picture(context: ExportContext) -> Picture:
    width = get_default_width(context)
    links = [route for link in context.links if (route := build_link_route(context, link))]
    wires = [route for route in build_wire_routes(context) if not context.is_doubtful(route.symbol)]
    tips, corners = defaultdict(list), defaultdict[str, list[Waypoint]](list)
    for route in (*links, *wires):
        corners[route.symbol.id] += route.corners
        for corner in route.corners:
            if corner.node and corner.port:
                tips[corner.node].append((corner.port, corner.position))
    drawn = build_figures(context, tips, width)
    before = {
        symbol_id: np.array([corner.position for corner in waypoints])
        for symbol_id, waypoints in corners.items()
    }
    figures = arrange_figures(context, drawn, [*links, *wires])
    displacements: Displacements = {
        symbol_id: (positions, np.array([corner.position for corner in corners[symbol_id]]) - positions)
        for symbol_id, positions in before.items()
    }
    displacements |= {
        symbol_id: (figure.center[None], (figures[symbol_id].center - figure.center)[None])
        for symbol_id, figure in drawn.items()
    }
    wire_segments, junctions = build_wire_connectors(context, figures, wires, width)
    replaced_by_text = {symbol.id for symbol in context.writing if context.get_drawn_text(symbol)}
    undrawn = [
        symbol
        for symbol in context.diagram.symbols
        if symbol.id not in displacements and symbol.id not in replaced_by_text
    ]
    undrawn += [
        replace(route.symbol, id=f"{route.symbol.id}-ink", ink=route.unused)
        for route in links
        if route.unused
    ]
    ink_groups, texts = stack_typed_texts(
        context,
        figures,
        build_ink_groups(context, undrawn, displacements, width),
        build_texts(context, figures, displacements),
    )
    return Picture(
        context.scale,
        figures | junctions,
        build_link_connectors(context, figures, links, width) + wire_segments,
        ink_groups,
        texts,
    )
