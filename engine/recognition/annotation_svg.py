"""A diagram's ink as SVG, colored by symbol, with labels and links."""

from collections.abc import Sequence
from itertools import cycle

from inklogic.core.arrays import get_box_center
from inklogic.core.colors import PALETTE
from inklogic.core.sketch import Sketch, Symbol
from inklogic.geometry.drawing.canvas import InkCanvas, sample_nearest_points
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.recognition.wiring.nets import Net

TEXT_COLOR, WIRE_COLOR, UNRECOGNIZED_COLOR = "#555555", "#8a8a8a", "#e6001a"


def render_symbols(
    sketch: Sketch, domain: Domain | None, symbols: Sequence[Symbol], nets: Sequence[Net]
) -> str:
    canvas = InkCanvas(sketch)
    if domain is None:
        return canvas.to_svg()
    colors = dict(zip(sorted(domain.symbol_labels), cycle(PALETTE))) | {UNRECOGNIZED: UNRECOGNIZED_COLOR}
    points_by_id = {symbol.id: canvas.get_points(symbol.ink) for symbol in symbols}
    link_ids = {symbol.id for symbol in symbols if symbol.label in domain.links}
    net_ids = {wire: net.id for net in nets for wire in net.wires}
    for symbol in symbols:
        color, points = colors.get(symbol.label, TEXT_COLOR), points_by_id[symbol.id]
        name = f"{symbol.id} {symbol.label}"
        if symbol.id in net_ids:
            canvas.draw_ink(symbol.ink, WIRE_COLOR, f"{name} of {net_ids[symbol.id]}")
            canvas.draw_label(
                net_ids[symbol.id], sample_nearest_points(points, get_box_center(points)), WIRE_COLOR
            )
            continue
        canvas.draw_ink(symbol.ink, color, f"{name} of {symbol.owner}" if symbol.owner else name)
        if symbol.id in link_ids:
            ends = f"{symbol.source or '?'}>{symbol.target or '?'}"
            canvas.draw_label(f"{name} {ends}", sample_nearest_points(points, get_box_center(points)), color)
        elif symbol.owner is None or symbol.label in domain.symbol_labels:
            canvas.draw_label(name, sample_nearest_points(points, points.min(axis=0)), color)
        elif symbol.owner in link_ids or domain.wiring:
            start = sample_nearest_points(points, get_box_center(points_by_id[symbol.owner]))[0]
            canvas.draw_leader(start, sample_nearest_points(points_by_id[symbol.owner], start)[0], color)
    return canvas.to_svg()
