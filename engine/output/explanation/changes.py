"""The differences between two diagrams of the same ink."""

from collections import defaultdict
from collections.abc import Iterator

from inklogic.core.selection import describe_ink
from inklogic.core.sketch import Span, Symbol
from inklogic.output.explanation.remark import Remark
from inklogic.recognition.corrections.store import ROLES
from inklogic.recognition.diagram import Diagram


def changes(before: Diagram, after: Diagram) -> list[Remark]:
    """Return a remark for each difference, with the ids of `after`."""
    spans_by_stroke: dict[int, list[tuple[Span, Symbol]]] = defaultdict(list)
    for symbol in before.symbols:
        for span in symbol.ink:
            spans_by_stroke[span.stroke].append((span, symbol))

    def find_predecessors(symbol: Symbol) -> list[Symbol]:
        """Return the symbols of `before` that share over half of the shorter of two spans with `symbol`."""
        by_id = {
            old.id: old
            for stroke, first, last in symbol.ink
            for span, old in spans_by_stroke[stroke]
            if 2 * (min(last, span.last) - max(first, span.first) + 1)
            > min(last - first, span.last - span.first)
        }
        return list(by_id.values())

    predecessors = {symbol.id: find_predecessors(symbol) for symbol in after.symbols}
    return [
        Remark(f"{symbol.id} {text}", symbols=(symbol.id,))
        for symbol in after.symbols
        for text in _describe_differences(symbol, predecessors, after)
    ]


def _describe_differences(
    symbol: Symbol, predecessors: dict[str, list[Symbol]], after: Diagram
) -> Iterator[str]:
    labels = [old.label for old in predecessors[symbol.id]]
    if labels != [symbol.label]:
        yield f"is {symbol.label}, and was {' + '.join(labels) or 'not read'}"
        return
    (old,) = predecessors[symbol.id]
    if {span.stroke for span in old.ink} != {span.stroke for span in symbol.ink}:
        new_ink, old_ink = describe_ink(symbol.ink, after.sketch), describe_ink(old.ink, after.sketch)
        yield f"{symbol.label} has strokes {new_ink}, and had {old_ink}"
    for role in ROLES:
        new_id, old_id = getattr(symbol, role), getattr(old, role)
        if old_id not in ([other.id for other in predecessors[new_id]] if new_id else [None]):
            yield f"{symbol.label} has {new_id or 'nothing'} as its {role} now"
    for name in ("text", "value"):
        if getattr(symbol, name) != getattr(old, name):
            yield f'{symbol.label} has the {name} "{getattr(symbol, name) or ""}" now'
