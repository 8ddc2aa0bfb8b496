"""A Mermaid flowchart."""

import re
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

# The characters that Mermaid would interpret within quotes.
_ACTIVE = re.compile(
    r"""
      "
    | ^` | (?<=^[ ])`                     # a Markdown string
    | \#(?=\w+;) | &(?=\#|[A-Za-z]{2})    # a character reference
    | <(?=[A-Za-z/!?])                    # an HTML tag
    | \\(?=[nN]) |    \$(?=\$) | %(?=%)     # a line break, a formula, a directive
    | :(?=fa-|\S*[\#"<&])                 # an icon; a style, from which the last semicolon is stripped
    | (?<=direction)\s
    """,
    re.VERBOSE,
)


def write_page(context: ExportContext) -> str:
    graph = build_graph(context)
    children, styles = group_by_container(graph), []

    def format_nodes(container: str | None) -> Iterator[str]:
        for node_id in children[container]:
            attributes, (opening, closing) = graph.nodes[node_id], ("((", "))")
            if node_id in children:
                title = format_label(attributes | {"name": attributes.get("text")})
                yield f"subgraph {node_id}[{_quote_label(title)}]"
                yield from (f"    {line}" for line in format_nodes(node_id))
                yield "end"
                continue
            if attributes["kind"] in (SYMBOL, CAPTION):
                opening, closing = (
                    context.declarations.look.get(attributes.get("label", ""), Look()).mermaid or "[]"
                )
            yield f"{node_id}{opening}{_quote_label(format_label(attributes))}{closing}"

    lines = list(format_nodes(None))
    for node_id, attributes in graph.nodes(data=True):
        style = _format_style(attributes)
        if attributes["kind"] == CAPTION:
            style = "fill:none,stroke:none" + (
                f",color:{attributes['colour']}" if "colour" in attributes else ""
            )
        styles += [f"style {node_id} {style}"] if style else []
    for index, (source, target, attributes) in enumerate(graph.edges(data=True)):
        heads, text = attributes["heads"].split(), format_label(attributes)
        if heads == ["source"]:
            source, target = target, source
        line = "-.-" if attributes.get("dashed") else "--" if heads else "---"
        arrow = "<" * (len(heads) == 2) + line + ">" * bool(heads)
        lines.append(f"{source} {arrow}{f'|{_quote_label(text)}|' if text else ''} {target}")
        styles += [f"linkStyle {index} {style}"] if (style := _format_style(attributes)) else []
    return "\n    ".join([f"flowchart {'LR' if is_horizontal_flow(graph) else 'TB'}", *lines, *styles])


def _quote_label(text: str) -> str:
    lines = (_ACTIVE.sub(lambda match: f"#{ord(match[0])};", line) for line in text.split("\n"))
    return f'"{"<br/>".join(lines) or " "}"'


def _format_style(attributes: dict[str, Any]) -> str:
    style = {
        "stroke": attributes.get("colour"),
        "stroke-width": "pen_width" in attributes and f"{attributes['pen_width']:g}px",
        "stroke-dasharray": attributes.get("dashed") and "6 4",
    }
    return ",".join(f"{key}:{value}" for key, value in style.items() if value)
