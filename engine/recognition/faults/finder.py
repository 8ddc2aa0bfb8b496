"""Applies the shared fault rules, and those in a domain's `faults` directory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from inklogic.core.errors import DomainError
from inklogic.core.printable import printable
from inklogic.core.sketch import Symbol
from inklogic.core.solver.client import Program, solve_programs
from inklogic.core.solver.slicing import slice_rules
from inklogic.core.solver.terms import quote_string
from inklogic.language.domain import Domain
from inklogic.language.export_declarations import load_declarations
from inklogic.recognition.faults.naming import (
    collect_certain_texts,
    collect_texts,
    get_net_names,
    merge_nets_by_name,
)
from inklogic.recognition.faults.values import parse_component_values
from inklogic.recognition.wiring.nets import Joint, Net


@dataclass(frozen=True)
class Fault:
    """`symbols` are the ids of the symbols or nets at fault, the primary one first."""

    kind: str
    symbols: tuple[str, ...]
    message: str

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "symbols": list(self.symbols), "message": self.message}


def get_fault_rules(domain: Domain) -> list[Program]:
    return [Program.from_shared_rules("faults/diagram.lp"), *domain.fault_programs]


def find_faults(
    symbols: Sequence[Symbol],
    nets: Sequence[Net],
    domain: Domain,
    joints: Sequence[Joint] = (),
    bridges: Sequence[str] = (),
) -> tuple[Fault, ...]:
    has_rules = domain.fault_programs or domain.wiring or load_declarations(domain).spice
    if not (has_rules and any(symbol.label in domain.symbol_labels for symbol in symbols)):
        return ()
    facts = [
        *_generate_facts(symbols, nets, domain),
        *(
            f"joint({joint.symbols[0]},{quote_string(str(joint))},{100 * joint.confidence:.0f})."
            for joint in joints
        ),
        *(f"bridge({symbol_id})." for symbol_id in bridges),
    ]
    answer = solve_programs(slice_rules(Program.from_facts(facts), get_fault_rules(domain)))
    if answer is None:
        raise DomainError(
            f"the rules of faults in {domain.directory} allow nothing; derive fault/2, and forbid nothing"
        )
    order = {
        name: index
        for index, name in enumerate([*(symbol.id for symbol in symbols), *(net.id for net in nets)])
    }
    templates = {str(atom[0]): str(atom[1]) for atom in answer.atoms["says"] if len(atom) == 2}
    others = defaultdict(list)
    for kind, subject, other in (atom for atom in answer.atoms["involves"] if len(atom) == 3):
        others[str(kind), str(subject)].append(str(other))
    faults = []
    for kind, subject in (map(str, atom) for atom in answer.atoms["fault"] if len(atom) == 2):
        involved = sorted(others[kind, subject], key=lambda name: (order.get(name, -1), name))
        template = templates.get(kind, f"{{it}}: {kind.replace('_', ' ')}")
        message = template.replace("{it}", subject).replace("{others}", printable(", ".join(involved)))
        faults.append(Fault(kind, tuple(name for name in (subject, *involved) if name in order), message))
    return tuple(sorted(faults, key=lambda fault: ([order[name] for name in fault.symbols], fault.message)))


def _generate_facts(symbols: Sequence[Symbol], nets: Sequence[Net], domain: Domain) -> Iterator[str]:
    for label, port in dict.fromkeys((form.label, port) for form in domain.forms for port in form.ports):
        yield f"label_port({quote_string(label)},{quote_string(port)})."
    texts = collect_texts(symbols, domain)
    for symbol in symbols:
        if symbol.label in domain.symbol_labels:
            predicate = "link" if symbol.label in domain.links else "node"
            yield f"{predicate}({symbol.id},{quote_string(symbol.label)})."
            yield f"confidence({symbol.id},{100 * symbol.confidence:.0f})."
        for role in ("source", "target", "owner"):
            if other := getattr(symbol, role):
                yield f"{role}({symbol.id},{other})."
    yield from (f"named({symbol_id})." for symbol_id in texts)
    for symbol_id, result in parse_component_values(symbols, texts, load_declarations(domain).spice).items():
        if result.fault:
            yield f"value_fault({symbol_id},{result.fault})."
    for net in nets:
        yield from (
            f"drawn_terminal({net.id},{symbol},{quote_string(port)})." for symbol, port in net.terminals
        )
    for net in merge_nets_by_name(nets, collect_certain_texts(symbols, domain)):
        yield from (f"net_name({net.id},{quote_string(text)})." for text in get_net_names(net, texts))
        yield from (f"wire({net.id},{wire})." for wire in net.wires)
        yield from (f"terminal({net.id},{symbol},{quote_string(port)})." for symbol, port in net.terminals)
