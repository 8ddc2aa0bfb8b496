"""Sketches in which people copied one of two circuits, read with parameters that never saw them."""

import re
from itertools import permutations

from inklogic import export, recognize
from tests.support.held_out import HELD_OUT

COPIED = {
    "copy1": "not(nb, B) nor(n, nb, C) xor(x, A, B) and(a, x, nb) or(o, a, n) not(i, o) nand(Y, i, n)",
    "copy2": "not(nb, B) not(nc, C) not(nd, D) and(p, A, nb) and(q, B, nc) and(r, C, nd)"
    " or(u, p, q) or(v, q, r) xor(Y, u, v)",
}


def parse_gates(text):
    found = re.findall(r"\b(n?and|x?n?or|not|buf)(?: \w+)?\(([^)]*)\)", text)
    return [(kind, *pins.split(", ")) for kind, pins in found]


def list_formulas(gates, names):
    """Return each gate's formula, expanded down to the circuit's inputs."""
    drivers = {output: (kind, inputs) for kind, output, *inputs in gates}

    def formula(net, depth=0):
        if net not in drivers or depth > len(gates):
            return names.get(net, "?")
        return f"{drivers[net][0]}({sorted(formula(net, depth + 1) for net in drivers[net][1])})"

    return sorted(formula(gate[1]) for gate in gates)


def is_the_same_graph(module, circuit):
    """Return whether `module` has the gates of `circuit`, under any naming of the inputs."""
    inputs, letters = re.findall(r"input (\w+);", module), sorted(set(re.findall("[A-D]", circuit)))
    expected = list_formulas(parse_gates(circuit), {letter: letter for letter in letters})
    return len(inputs) == len(letters) and any(
        list_formulas(parse_gates(module), dict(zip(inputs, order, strict=True))) == expected
        for order in permutations(letters)
    )


def test_most_copies_give_exactly_the_right_gates(real_ink, domain, tool):
    files = sorted((real_ink.parents[1] / "logic" / "dev").glob("*-copy*"))
    modules = {file.stem: export(recognize(file, domain(HELD_OUT["logic"])), "verilog") for file in files}
    tool("iverilog", "all.v", all_v=b"".join(modules.values()))
    right = [
        name for name, module in modules.items() if is_the_same_graph(module.decode(), COPIED[name[4:9]])
    ]
    assert len(files) == 16
    assert len(right) >= 11, right
    assert not is_the_same_graph(modules[right[0]].decode().replace("xor", "or"), COPIED[right[0][4:9]])
