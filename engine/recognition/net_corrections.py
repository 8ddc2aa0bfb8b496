"""Corrections that join two nets or split one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from inklogic.core.errors import InklogicError
from inklogic.core.files import lock_directory
from inklogic.core.selection import resolve_selection
from inklogic.core.sketch import Span
from inklogic.formats.sources import Ink
from inklogic.language.domain import DomainLike
from inklogic.recognition.corrections.store import (
    Correction,
    StrokeDigests,
    load_corrections,
    require_corrections_path,
    save_corrections,
)
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.pipeline import recognize, run_pipeline
from inklogic.recognition.recognizer import get_domain_location


def join_nets(file: Ink, domain: DomainLike | None, first: str, second: str) -> Diagram:
    """Save a correction that connects two endpoints, and return the new diagram.

    An endpoint is the id of a wire or net, a terminal such as `s3.out`, or strokes such as `12[0:40]`.
    """
    return _save_net_correction(recognize(file, domain), first, second, is_join=True)


def split_net(file: Ink, domain: DomainLike | None, first: str, second: str) -> Diagram:
    """Save a correction that separates two endpoints of a net at its weakest joints, as `join_nets` does."""
    return _save_net_correction(recognize(file, domain), first, second, is_join=False)


def _save_net_correction(before: Diagram, first: str, second: str, is_join: bool) -> Diagram:
    with lock_directory(require_corrections_path(before.sketch).parent):
        existing = load_corrections(before.sketch)
        after, corrections = add_net_correction(before, existing, first, second, is_join=is_join)
        save_corrections(before.sketch, corrections)
    return after


def add_net_correction(
    before: Diagram, existing: Sequence[Correction], first: str, second: str, *, is_join: bool
) -> tuple[Diagram, list[Correction]]:
    """Return the diagram and the corrections after adding a join or a split. No file is written.

    Raises InklogicError if it cannot be applied, or changes nothing and settles no doubtful joint.
    """
    sketch, recognizer = before.sketch, before.recognizer
    if recognizer is None or not before.nets:
        raise InklogicError(f"{sketch.name}: it has no nets; is the domain the one that you meant?")
    (ink, port), (other_ink, other_port) = _parse_endpoint(before, first), _parse_endpoint(before, second)
    reference, other = map(StrokeDigests(sketch).create_reference, (ink, other_ink))
    added = Correction(
        reference, port=port, other_port=other_port, domain=get_domain_location(recognizer.domain)
    )
    added = replace(added, join=other) if is_join else replace(added, split=other)
    corrections = [*(old for old in existing if old.endpoints != added.endpoints), added]
    after = run_pipeline(sketch, recognizer, corrections)
    for number, reason in after.misfits:
        if number == len(corrections):
            raise InklogicError(f"{sketch.name}: not corrected: {reason}")
    if _list_net_contents(after) == _list_net_contents(before) and len(after.joints) >= len(before.joints):
        state = "on one net" if is_join else "on different nets"
        raise InklogicError(f"{sketch.name}: nothing changes: {first} and {second} are already {state}")
    return after, corrections


def _parse_endpoint(diagram: Diagram, endpoint: str) -> tuple[tuple[Span, ...], str | None]:
    """Return the ink of `endpoint`, and its port if it is a terminal."""
    name, domain = diagram.sketch.name, diagram.domain
    assert domain
    if not (match := re.fullmatch(r"([sn]\d+)(?:\.(.+))?", endpoint.strip())):
        return resolve_selection(endpoint, diagram.sketch), None
    identifier, port = match.groups()
    if identifier.startswith("n"):
        if port or (net := next((net for net in diagram.nets if net.id == identifier), None)) is None:
            raise InklogicError(f"{name}: no net {endpoint!r}; its nets are n1 to n{len(diagram.nets)}")
        if net.wires or not net.terminals:
            return tuple(span for wire in net.wires for span in diagram.symbol(wire).ink), None
        identifier, port = net.terminals[0]
    symbol = diagram.symbol(identifier)
    ports = sorted({port for form in domain.forms if form.label == symbol.label for port in form.ports})
    if port is None and len(ports) == 1:
        port = ports[0]
    if ports and port not in ports:
        choices = ", ".join(f"{identifier}.{port}" for port in ports)
        raise InklogicError(
            f"{name}: {endpoint!r} is no terminal of that {symbol.label}; there are {choices}"
        )
    return symbol.ink, port


def _list_net_contents(diagram: Diagram) -> set[frozenset[object]]:
    symbols = {symbol.id: symbol for symbol in diagram.symbols}
    return {
        frozenset(
            [
                *(symbols[wire].ink for wire in net.wires),
                *((symbols[symbol].ink, port) for symbol, port in net.terminals),
            ]
        )
        for net in diagram.nets
    }
