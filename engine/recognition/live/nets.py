"""Merges the nets of a window with those of the page's other schematics."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from inklogic.core.arrays import group_by_key, label_components
from inklogic.core.solver.client import Program, solve_programs
from inklogic.core.solver.terms import quote_string
from inklogic.language.domain import Domain
from inklogic.recognition.live.identifiers import inherit_ids
from inklogic.recognition.live.state import LiveState
from inklogic.recognition.wiring.nets import DOMAIN_NET_RULES, Net, Terminal


def merge_nets(state: LiveState, update: Sequence[Net], ids: Mapping[str, str], domain: Domain) -> LiveState:
    """Return `state`, whose symbols are merged already, with the nets of `update`.

    `ids` has the stable id of each symbol of `update`, and those symbols leave their previous nets.
    """
    if domain.wiring is None:
        return state
    positions = {symbol.id: position for position, symbol in enumerate(state.symbols)}
    unchanged_ids = {name: name for name in positions.keys() - ids.values()}
    nets = [_rename_members(net, ids) for net in update]
    if unchanged_ids:
        nets += [_rename_members(net, unchanged_ids) for net in state.nets]
        nets = _join_implicitly(
            [net for net in nets if net.wires or len(net.terminals) > 1], state, positions, domain
        )
        nets.sort(key=lambda net: positions[net.wires[0]] if net.wires else len(positions))
    old_ids = defaultdict[Sequence[str], list[str]](list)  # by wire id or Terminal
    for net in state.nets:
        for member in (*net.wires, *net.terminals):
            old_ids[member].append(net.id)
    # A port that is a whole side is on several nets, so wires count for more.
    overlaps = [
        Counter(name for member in (*net.wires * 3, *net.terminals) for name in old_ids[member])
        for net in nets
    ]
    net_ids, issued_count = inherit_ids(overlaps, "n", state.issued_net_count)
    return state._replace(
        nets=tuple(replace(net, id=name) for net, name in zip(nets, net_ids, strict=True)),
        issued_net_count=issued_count,
    )


def _rename_members(net: Net, ids: Mapping[str, str]) -> Net:
    """Return `net` with only the wires and terminals that `ids` renames."""
    return replace(
        net,
        wires=tuple(ids[wire] for wire in net.wires if wire in ids),
        terminals=tuple(Terminal(ids[symbol], port) for symbol, port in net.terminals if symbol in ids),
    )


def _join_implicitly(
    nets: list[Net], state: LiveState, positions: Mapping[str, int], domain: Domain
) -> list[Net]:
    """Return `nets` merged where the domain joins ports without a wire, however far apart they are."""
    shapes = [symbol for symbol in state.symbols if symbol.id in state.ports]
    joins = [
        (Terminal(shapes[one].id, port), Terminal(shapes[other].id, other_port))
        for one, port, other, other_port in _find_implicit_joins(
            domain, tuple(shape.label for shape in shapes)
        )
    ]
    if not joins:
        return nets
    wired = {terminal for net in nets for terminal in net.terminals}
    nets = nets + [Net("", (), (terminal,)) for terminal in sorted(set().union(*joins) - wired)]
    indices = {terminal: index for index, net in enumerate(nets) for terminal in net.terminals}
    edges = np.array([(indices[one], indices[other]) for one, other in joins])
    merged = []
    for group in group_by_key(label_components(len(nets), edges), np.arange(len(nets))):
        wires = sorted((wire for index in group for wire in nets[index].wires), key=positions.__getitem__)
        terminals = (terminal for index in group for terminal in nets[index].terminals)
        merged.append(
            Net("", tuple(wires), tuple(sorted(terminals, key=lambda terminal: positions[terminal.symbol])))
        )
    return merged


@lru_cache(maxsize=8)
def _find_implicit_joins(domain: Domain, labels: tuple[str, ...]) -> list[tuple[int, str, int, str]]:
    """Return the ports that the domain joins without a wire, by index into `labels` and name."""
    programs = [program for program in domain.own_programs if Path(program.name).name == DOMAIN_NET_RULES]
    if not (labels and any("joined" in program.text for program in programs)):
        return []
    ports = {form.label: form.ports for form in domain.forms if form.ports}
    facts = [f"symbol({index},{quote_string(label)})." for index, label in enumerate(labels)]
    facts += [
        f"port({index},{quote_string(name)})."
        for index, label in enumerate(labels)
        for name in ports.get(label, ())
    ]
    answer, joins = (
        solve_programs([Program.from_facts(facts), Program.from_facts(["#show joined/2."]), *programs]),
        [],
    )
    for join in answer.atoms["joined"] if answer else ():
        match join:
            case [["port", int(one), str(port)], ["port", int(other), str(other_port)]]:
                if min(one, other) >= 0 and max(one, other) < len(labels):
                    joins.append((one, port, other, other_port))
    return joins
