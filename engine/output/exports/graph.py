"""Converts a diagram to a networkx graph."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np
import shapely
from networkx import MultiDiGraph

from inklogic.core.sketch import Symbol, measure_box
from inklogic.core.xml_text import sanitize_text
from inklogic.output.exports.context import ENDS, ExportContext
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.interpretation.link_ends import get_caption_id

SYMBOL, NET, LOOSE_END, CAPTION, JUNCTION = "symbol", "net", "loose_end", "caption", "junction"


def to_networkx(diagram: Diagram) -> MultiDiGraph:
    """Return a graph of symbols, nets, junctions, loose ends and text; edges are links and terminals."""
    return build_graph(ExportContext.from_diagram(diagram))


def build_graph(context: ExportContext) -> MultiDiGraph:
    """Return the graph. A node's `inside` attribute is the id of the node that contains it."""
    graph, aliases = MultiDiGraph(), _find_duplicates(context)
    end_ids = {end for edge in context.diagram.edges for end in (edge.source, edge.target) if end}
    texts = _collect_texts(context, aliases, end_ids)
    for node in context.nodes:
        if node.id not in aliases:
            graph.add_node(
                node.id,
                kind=SYMBOL,
                name=sanitize_text(texts.get(node.id, f"{node.label} {node.id}")),
                **_get_symbol_attributes(context, node, texts),
                **_measure_symbol(context, node),
                **_filter_texts(inside=aliases.get(node.owner or "", node.owner)),
            )
    _add_text_nodes(graph, context, texts, end_ids - aliases.keys())
    _add_link_edges(graph, context, texts, aliases)
    _add_nets(graph, context, texts)
    return graph


def _find_duplicates(context: ExportContext) -> dict[str, str]:
    """Return, for each node that lies exactly on an earlier one with the same label, the id of that one."""
    first_ids: dict[Hashable, str] = {}
    aliases = {
        node.id: first_ids.setdefault((node.label, node.box or node.id), node.id) for node in context.nodes
    }
    return {node_id: first_id for node_id, first_id in aliases.items() if node_id != first_id}


def _add_text_nodes(
    graph: MultiDiGraph, context: ExportContext, texts: dict[str, str], end_ids: set[str]
) -> None:
    """Add the free notes, and the text or unrecognized ink at the ends of edges."""
    frame_ids = list(graph)
    frames = shapely.STRtree([_get_polygon(graph.nodes[node_id]) for node_id in frame_ids])

    def add_node(node_id: str, text: str | None, color: str | None, box: dict[str, float]) -> None:
        hits = frames.query(shapely.Point(box["x"], box["y"])).tolist() if node_id in end_ids else []
        smallest = min(hits, key=lambda index: frames.geometries[index].area, default=None)
        inside = None if smallest is None else frame_ids[smallest]
        graph.add_node(
            node_id, kind=CAPTION, **_filter_texts(name=text, text=text, colour=color, inside=inside), **box
        )

    for index, (caption, owner) in enumerate(context.captions):
        if owner is None:
            box = _get_box_attributes(*np.multiply(caption[1:5], context.scale))
            add_node(get_caption_id(index), caption.text, caption.colour, box)
    excluded = {*frame_ids, *(link.id for link in context.links)}
    excluded.update(wire for net in context.diagram.nets for wire in net.wires)
    for symbol in context.diagram.symbols:
        if symbol.id not in excluded and (symbol.id in texts or symbol.id in end_ids):
            add_node(
                symbol.id,
                texts.get(symbol.id),
                context.get_pen(symbol).colour,
                _measure_symbol(context, symbol),
            )
            graph.nodes[symbol.id].setdefault("name", f"{symbol.label} {symbol.id}")


def _add_link_edges(
    graph: MultiDiGraph, context: ExportContext, texts: dict[str, str], aliases: dict[str, str]
) -> None:
    for link_ids, source, target, heads in context.diagram.edges:
        link, node_ids = context.symbols[link_ids[0]], []
        for name, end in zip(ENDS, (source, target), strict=True):
            node_ids.append(aliases.get(end, end) if end else f"{link.id}_{name}")
            if node_ids[-1] not in graph:
                graph.add_node(node_ids[-1], kind=JUNCTION if end else LOOSE_END, name="")
        text = "\n".join(filter(None, map(texts.get, link_ids)))
        attributes = _get_symbol_attributes(context, link, {link.id: text})
        graph.add_edge(*node_ids, link.id, heads=" ".join(heads), **attributes)


def _add_nets(graph: MultiDiGraph, context: ExportContext, texts: dict[str, str]) -> None:
    for net in context.diagram.nets:
        pen = _get_pen_attributes(context, context.symbols[net.wires[0]]) if net.wires else {}
        values = (context.symbols[wire].value for wire in net.wires)
        text = "\n".join(dict.fromkeys(filter(None, [*map(texts.get, net.wires), *values])))
        graph.add_node(net.id, kind=NET, name=sanitize_text(text or net.id), **_filter_texts(text=text))
        for symbol, port in net.terminals:
            is_input = port in (context.get_look(context.symbols[symbol]).inputs or ())
            ends = (net.id, symbol) if is_input else (symbol, net.id)
            graph.add_edge(*ends, f"{net.id}_{symbol}_{port}", port=port, heads="", **pen)


def group_by_container(graph: MultiDiGraph) -> dict[str | None, list[str]]:
    """Return the nodes directly inside each container. Those at the top level are under None."""
    children: dict[str | None, list[str]] = {None: []}
    for node_id, container in graph.nodes(data="inside"):
        children.setdefault(container, []).append(node_id)
    return children


def _collect_texts(context: ExportContext, aliases: dict[str, str], end_ids: set[str]) -> dict[str, str]:
    """Return all text that the drawing shows, by the id of its owner, or of itself if it is a free note."""
    texts = defaultdict[str, list[str]](list)
    shape_labels = context.domain.symbol_labels | {context.domain.wiring and context.domain.wiring.label}
    for symbol in sorted(context.diagram.symbols, key=lambda symbol: symbol.label not in shape_labels):
        if symbol.label in shape_labels:
            texts[aliases.get(symbol.id, symbol.id)] += filter(None, [symbol.text])
        else:
            owner = symbol.id if symbol.id in end_ids else symbol.owner or symbol.id
            texts[aliases.get(owner, owner)] += filter(None, [symbol.text, symbol.value])
    for caption, symbol_id in context.captions:
        if symbol_id and not any(caption.text in text for text in texts[aliases.get(symbol_id, symbol_id)]):
            texts[aliases.get(symbol_id, symbol_id)].append(caption.text)
    return {symbol_id: "\n".join(dict.fromkeys(lines)) for symbol_id, lines in texts.items() if lines}


def is_horizontal_flow(graph: MultiDiGraph) -> bool:
    """Return whether most directed edges run horizontally."""
    offsets = [
        [abs(graph.nodes[a][axis] - graph.nodes[b][axis]) for axis in "xy"]
        for a, b, heads in graph.edges(data="heads")
        if heads and "x" in graph.nodes[a] and "x" in graph.nodes[b]
    ]
    return 2 * sum(dx > dy for dx, dy in offsets) > len(offsets) or not offsets


def format_label(attributes: dict[str, Any]) -> str:
    """Return the text to display on a node or an edge."""
    first = attributes.get("name") or attributes.get("text") or attributes.get("port")
    return "\n".join(filter(None, (first, attributes.get("value"))))


def _filter_texts(**values: str | None) -> dict[str, str]:
    return {name: sanitize_text(value) for name, value in values.items() if value}


def _get_symbol_attributes(context: ExportContext, symbol: Symbol, texts: dict[str, str]) -> dict[str, Any]:
    text_attributes = _filter_texts(label=symbol.label, text=texts.get(symbol.id), value=symbol.value)
    return text_attributes | {"confidence": float(symbol.confidence)} | _get_pen_attributes(context, symbol)


def _get_pen_attributes(context: ExportContext, symbol: Symbol) -> dict[str, Any]:
    pen = context.get_pen(symbol)
    attributes = {
        "colour": pen.colour,
        "pen_width": pen.width and round(float(pen.width), 2),
        "dashed": pen.is_dashed,
    }
    return {name: value for name, value in attributes.items() if value}


def _get_box_attributes(left: float, top: float, right: float, bottom: float) -> dict[str, float]:
    box = {"x": (left + right) / 2, "y": (top + bottom) / 2, "width": right - left, "height": bottom - top}
    return {name: round(float(value), 1) for name, value in box.items()}


def _measure_symbol(context: ExportContext, symbol: Symbol) -> dict[str, float]:
    return _get_box_attributes(*measure_box(np.concatenate(context.get_ink(symbol))))


def _get_polygon(box: dict[str, Any]) -> shapely.Geometry:
    x, y, dx, dy = box["x"], box["y"], box["width"] / 2, box["height"] / 2
    return shapely.box(x - dx, y - dy, x + dx, y + dy)
