"""One structural Verilog module."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inklogic.core.sketch import Symbol
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.netlists import NameAllocator, index_nets_by_port, make_identifier, quote_comment
from inklogic.output.exports.writers.verilog_words import KEYWORDS

_INVERSES = {"and": "nand", "or": "nor", "xor": "xnor", "buf": "not"}
_INVERSES |= {inverse: gate for gate, inverse in _INVERSES.items()}
_ONE_INPUT = ("buf", "not")


@dataclass(eq=False)
class _Gate:
    symbol: Symbol
    kind: str
    inputs: list[str]
    outputs: list[str]
    is_undirected: bool = False  # one port is both input and output, so its neighbors decide the direction


def write_page(context: ExportContext) -> str:
    gates = _build_gates(context)
    texts = {net.id: text for net in context.merged_nets if (text := context.get_net_text(net))}
    driven = dict.fromkeys(net for gate in gates for net in gate.outputs)
    used = dict.fromkeys(net for gate in gates for net in gate.inputs)
    positions = _locate_nets(context)
    nets = sorted(driven | used, key=lambda net: positions.get(net, (np.inf,)))
    roles = {
        net: "input" if net not in driven else "wire" if net in used and net not in texts else "output"
        for net in nets
    }
    names = NameAllocator()
    net_names = {
        net: names.allocate(_make_legal_name(texts.get(net, ""), net))
        for net in sorted(nets, key=lambda net: net not in texts)
    }
    port_order = sorted(nets, key=lambda net: (net not in texts, _get_natural_key(texts.get(net, ""))))
    ports = [net for role in ("input", "output") for net in port_order if roles[net] == role]
    module = _make_legal_name(Path(context.diagram.sketch.file or "").stem, "sketch")
    lines = [f"// Read by inklogic from {quote_comment(context.title)}"]
    lines.append(f"module {module}({', '.join(net_names[net] for net in ports)});")
    for net in (*ports, *(net for net in nets if roles[net] == "wire")):
        remark = (
            f"  // {quote_comment(texts[net])}" if texts.get(net, net_names[net]) != net_names[net] else ""
        )
        lines.append(f"    {roles[net]} {net_names[net]};{remark}")
    for gate in gates:
        text = context.texts.get(gate.symbol.id, "")
        name, remark = (
            names.allocate(_make_legal_name(text, gate.symbol.id)),
            f"  // {quote_comment(text)}" if text else "",
        )
        pins = ", ".join(net_names[net] for net in (*gate.outputs, *gate.inputs))
        lines.append(f"    {gate.kind} {name}({pins});{remark}")
    lines += [f"    // Fault: {quote_comment(fault.message)}" for fault in context.diagram.faults]
    unmapped = [node for node in context.nodes if node.label not in context.declarations.verilog]
    lines += [
        f"    // {node.id} is left out: {quote_comment(node.label)} has no mapping" for node in unmapped
    ]
    return "\n".join([*lines, "endmodule"])


def _get_natural_key(text: str) -> list[str]:
    """Return a sort key that ignores case, and by which a2 precedes a10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.casefold())]


def _make_legal_name(text: str, default: str) -> str:
    name = make_identifier(text) or default
    return f"_{name}" if name[0].isdigit() else f"{name}_" if name in KEYWORDS else name


def _locate_nets(context: ExportContext) -> dict[str, tuple[float, ...]]:
    """Return (y, x) of each net's leftmost ink, by which unnamed ports are sorted."""
    positions = {}
    for net in context.merged_nets:
        if net.wires:
            ink = np.concatenate(
                [path for wire in net.wires for path in context.get_ink(context.symbols[wire])]
            )
            positions[net.id] = tuple(ink[ink[:, 0].argmin(), ::-1].tolist())
    return positions


def _build_gates(context: ExportContext) -> list[_Gate]:
    at_port, gates = index_nets_by_port(context), []
    for node in context.nodes:
        if kind := context.declarations.verilog.get(node.label):
            inputs = [net for port in kind.inputs for net in at_port.get((node.id, port), [])]
            is_undirected = kind.output in kind.inputs
            outputs = [] if is_undirected else at_port.get((node.id, kind.output), [])[:1]
            gates.append(_Gate(node, kind.gate, inputs, outputs, is_undirected))
    gates = [gate for gate in gates if gate.inputs or gate.outputs] or gates  # a fault tells of the rest
    direct_nets = {net.id for net in context.merged_nets if not net.wires}
    _orient_gates(gates, direct_nets, {net.id for net in context.merged_nets if context.get_net_text(net)})
    for gate in gates:
        gate.inputs = gate.inputs or [f"open_{gate.symbol.id}_in"]
        gate.outputs = gate.outputs or [f"open_{gate.symbol.id}_out"]
        if gate.kind in _ONE_INPUT:  # Verilog would take further inputs for outputs
            del gate.inputs[1:]
    return _absorb_inverters(gates, direct_nets)


def _orient_gates(gates: list[_Gate], direct_nets: set[str], named_nets: set[str]) -> None:
    """Make each undirected gate drive an undriven net, preferably of a touching gate, or unnamed."""
    driven = {net for gate in gates for net in gate.outputs}
    feeding = Counter(net for gate in gates if not gate.is_undirected for net in gate.inputs)
    for gate in gates:
        if gate.is_undirected and (free := [net for net in gate.inputs if net not in driven]):
            output = min(free, key=lambda net: (not feeding[net], net not in direct_nets, net in named_nets))
            if len(gate.inputs) > 1 or feeding[output]:
                gate.inputs.remove(output)
                gate.outputs = [output]
                driven.add(output)


def _absorb_inverters(gates: list[_Gate], direct_nets: set[str]) -> list[_Gate]:
    """Return the gates with each inverter that touches an output merged into that gate."""
    drivers, kept = {gate.outputs[0]: gate for gate in gates}, []
    for gate in gates:
        host = drivers.get(gate.inputs[0]) if gate.is_undirected and gate.inputs[0] in direct_nets else None
        if host and gate.kind == "not" and host.kind in _INVERSES and not host.is_undirected:
            host.kind, host.outputs = _INVERSES[host.kind], gate.outputs
        else:
            kept.append(gate)
    return kept
