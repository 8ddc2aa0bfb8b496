"""Graphviz. `dot` lays it out anew; `neato` keeps each symbol where it was drawn."""

from collections.abc import Iterator
from typing import Any

from inklogic.language.export_declarations import Look
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.graph import (
    CAPTION,
    SYMBOL,
    build_graph,
    format_label,
    group_by_container,
    is_horizontal_flow,
)
from inklogic.output.exports.writers.paths import format_number

PIXELS_PER_INCH = 72
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})
_DIRECTIONS = {(False, False): "none", (True, False): "back", (True, True): "both"}


def write_page(context: ExportContext) -> str:
    graph = build_graph(context)
    children = group_by_container(graph)

    def format_nodes(container: str | None) -> Iterator[str]:
        for node_id in children[container]:
            attributes = graph.nodes[node_id]
            if node_id in children:  # an edge cannot end on a cluster, so it has a hidden node
                yield f"subgraph cluster_{node_id} {{"
                title = format_label(attributes | {"name": attributes.get("text")})
                yield f"    graph [{_format_attributes(attributes, label=title or ' ')}];"
                yield f"    {_format_node(context, node_id, attributes, shape='point', style='invis')}"
                yield from (f"    {line}" for line in format_nodes(node_id))
                yield "}"
            else:
                yield _format_node(context, node_id, attributes)

    def get_cluster(node_id: str, other_end: str | None) -> str | None:
        """Return the cluster to clip an edge at, unless the edge's other end is inside it."""
        while other_end not in (None, node_id):
            other_end = graph.nodes[other_end].get("inside")
        return f"cluster_{node_id}" if node_id in children and other_end is None else None

    lines = [f"rankdir={'LR' if is_horizontal_flow(graph) else 'TB'};"]
    if len(children) > 1:
        lines.append("compound=true;")
    lines += format_nodes(None)
    for source, target, attributes in graph.edges(data=True):
        direction = _DIRECTIONS.get(("source" in attributes["heads"], "target" in attributes["heads"]))
        clusters = {"ltail": get_cluster(source, target), "lhead": get_cluster(target, source)}
        lines.append(f"{source} -> {target} [{_format_attributes(attributes, dir=direction, **clusters)}];")
    return "\n    ".join(["digraph {", *lines]) + "\n}"


def _format_node(
    context: ExportContext, node_id: str, attributes: dict[str, Any], **overrides: object
) -> str:
    if attributes["kind"] == SYMBOL:
        shape = context.declarations.look.get(attributes["label"], Look()).dot or "box"
    else:
        shape = "plaintext" if "text" in attributes or attributes["kind"] == CAPTION else "point"
    x, y = (attributes.get(axis, 0) / PIXELS_PER_INCH for axis in "xy")
    defaults = {
        "shape": shape,
        "pos": "x" in attributes and f"{format_number(x)},{format_number(-y)}!",
        "fontcolor": attributes["kind"] == CAPTION and attributes.get("colour"),
    }
    return f"{node_id} [{_format_attributes(attributes, **defaults | overrides)}];"


def _format_attributes(attributes: dict[str, Any], **overrides: object) -> str:
    merged = {
        "label": format_label(attributes),
        "class": attributes.get("label"),
        "color": attributes.get("colour"),
        "penwidth": attributes.get("pen_width"),
        "style": attributes.get("dashed") and "dashed",
    } | overrides
    return ", ".join(f'{key}="{str(value).translate(_ESCAPES)}"' for key, value in merged.items() if value)
