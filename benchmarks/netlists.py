"""Scores whole netlists against tests/wiring/circuit_nets.toml, up to the names of nets.

python -m benchmarks.netlists DOMAIN CIRCUIT_DEV_DIRECTORY
"""

import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from statistics import mode

from inklogic import load_domain, recognize
from inklogic.formats.labeled_inkml import read_labeled

LABELS = Path(__file__).parents[1] / "tests" / "wiring" / "circuit_nets.toml"


def compare_netlist(file, domain, expected):
    """Return whether the components are right, whether the netlist is, and whether a fault is reported."""
    truth, diagram = read_labeled(file), recognize(file, domain, transcribe=False)
    labels = {f"s{number}": label for number, label in expected.get("labels", {}).items()}
    symbols = [replace(symbol, label=labels.get(symbol.id, symbol.label)) for symbol in truth.symbols]
    parts = {symbol.id: symbol for symbol in symbols if symbol.label in domain.symbol_labels}
    owners = {
        (stroke, point): symbol.id
        for symbol in parts.values()
        for stroke, first, last in symbol.ink
        for point in range(first, last + 1)
    }
    found, numbers = [symbol for symbol in diagram.symbols if symbol.label in domain.symbol_labels], {}
    for symbol in found:
        points = ((stroke, point) for stroke, first, last in symbol.ink for point in range(first, last + 1))
        match = mode([owners[point] for point in points if point in owners] or [None])
        if match and parts[match].label == symbol.label:
            numbers[symbol.id] = match.removeprefix("s")
    has_right_parts = len(found) == len(parts) == len(set(numbers.values()))
    nets = [
        sorted(
            f"{numbers.get(symbol)}.{port}".removesuffix(".a").removesuffix(".b")
            for symbol, port in net.terminals
        )
        for net in diagram.nets
        if net.terminals
    ]
    variants = {numbers.get(symbol.id): symbol.variant for symbol in found if symbol.variant}
    is_right = sorted(nets) == sorted(sorted(net.split()) for net in expected["nets"].split("|"))
    has_fault = any(fault.kind != "missing_value" for fault in diagram.faults)
    return (
        has_right_parts,
        has_right_parts and is_right and variants == expected.get("variants", {}),
        has_fault,
    )


def score_netlists(domain, directory):
    labels = tomllib.loads(LABELS.read_text())
    return {name: compare_netlist(directory / f"{name}.inkml", domain, labels[name]) for name in labels}


if __name__ == "__main__":
    results = score_netlists(load_domain(sys.argv[1]), Path(sys.argv[2]))
    for sketch, (parts_right, netlist_right, fault) in results.items():
        if not netlist_right:
            print(sketch, "wrong nets" if parts_right else "wrong components", "with a fault" * fault)
    parts_count, netlist_count, _ = map(sum, zip(*results.values(), strict=True))
    print(f"{len(results)} sketches: {parts_count} with the right components, {netlist_count} wholly right")
