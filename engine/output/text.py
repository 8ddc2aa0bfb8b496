"""Plain text for a terminal."""

import json
from collections.abc import Iterable, Sequence

from inklogic.core.printable import counted, printable
from inklogic.core.selection import describe_ink
from inklogic.recognition.diagram import Diagram


def format_columns(
    rows: Iterable[Sequence[object]], right: Sequence[int] = (), indent: str = ""
) -> list[str]:
    """Return `rows` as aligned lines. `right` has the indices of the right-aligned columns."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [(cell.rjust if index in right else cell.ljust)(widths[index]) for index, cell in enumerate(row)]
        for row in cells
    )
    return [indent + "  ".join(row).rstrip() for row in padded]


def format_diagram_json(diagram: Diagram) -> str:
    return json.dumps(diagram.to_dict())


def format_diagram_table(diagram: Diagram) -> str:
    sketch = diagram.sketch
    counts = counted(len(sketch.strokes), "stroke"), counted(len(diagram.symbols), "symbol")
    heading = f"{printable(sketch.name)}: {', '.join(counts)}"
    if not diagram.optimal:
        heading += " (the search was cut short, so this reading is not proven best)"
    rows = [("id", "label", "confidence", "links", "strokes")]
    ends_by_link: dict[str, list[tuple[str | None, str | None]]] = {}
    for edge in diagram.edges:
        ends_by_link.setdefault(edge.links[0], []).append((edge.source, edge.target))
    for symbol in diagram.symbols:
        links = f"of {symbol.owner}" if symbol.owner else ""
        ends = ends_by_link.get(symbol.id, [(symbol.source, symbol.target)])
        if any(source or target for source, target in ends):
            links = ", ".join(f"{source or '?'} -> {target or '?'}" for source, target in ends)
        confidence = "corrected" if symbol.corrected else f"{symbol.confidence:.2f}"
        typed = " ".join(f'"{text}"' for text in (symbol.text, symbol.value) if text is not None)
        typed += "?" * symbol.has_uncertain_text
        rows.append(
            (
                symbol.id,
                f"{symbol.label} {typed}".rstrip(),
                confidence,
                links,
                describe_ink(symbol.ink, sketch),
            )
        )
    nets = [
        (net.id, " ".join(net.wires), " ".join(f"{symbol}.{port}" for symbol, port in net.terminals))
        for net in diagram.nets
    ]
    lines = [heading, *(format_columns(rows, right=[2]) if diagram.symbols else [])]
    lines += ["", *format_columns([("net", "wires", "terminals"), *nets])] if nets else []
    faults = [(fault.kind, fault.message) for fault in diagram.faults]
    return "\n".join(lines + (["", *format_columns([("fault", ""), *faults])] if faults else []))
