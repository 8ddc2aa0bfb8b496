"""Taught symbols among wires, on generated schematics."""

import pytest

from inklogic import load_domain, recognize, teach
from tests.support.schematics import Schematic, circuit, logic


def teach_wired_symbols(directory, labels, **options):
    directory.mkdir()
    (directory / "page.shapes").write_text("wiring wire\nwriting text: beside node or beside wire\n")

    for label in labels:
        page = Schematic(seed=7)
        page.with_leads(label, 0, 0)

        examples = (
            [(label, page.strokes)]
            if options.get("leads")
            else [page.save(directory.parent / f"{label}.inkml", labelled=True)]
        )
        teach(directory, examples, **options)
    return load_domain(directory)


def get_shape_labels(diagram, domain):
    return sorted(symbol.label for symbol in diagram.symbols if symbol.label in domain.shape_labels)


@pytest.fixture(scope="module")
def components(tmp_path_factory):
    labels = ("resistor", "diode", "capacitor", "battery", "ground")
    return teach_wired_symbols(
        tmp_path_factory.mktemp("wired") / "parts", labels, any_orientation=True, leads=True
    )


def test_leads_become_ports_not_parts(components):
    assert {form.label: len(form.ports) for form in components.forms} == dict.fromkeys(
        components.shape_labels, 2
    ) | {"ground": 1}
    assert [len(form.parts) for form in components.forms if form.label == "capacitor"] == [2]


def test_symbols_share_a_stroke_with_wires_and_have_nets(components):
    diagram = recognize(circuit(seed=2).strokes, components)
    assert get_shape_labels(diagram, components) == [
        "battery",
        "capacitor",
        "diode",
        "ground",
        "resistor",
        "resistor",
    ]
    labels = {symbol.id: symbol.label for symbol in diagram.symbols}
    nets = [
        sorted(labels[terminal.symbol] for terminal in net.terminals) for net in diagram.nets if net.terminals
    ]
    assert sorted(nets) == [
        ["battery", "capacitor", "diode", "ground"],
        ["battery", "resistor"],
        ["capacitor", "resistor"],
        ["diode", "resistor", "resistor"],
    ]


def test_labeled_wires_become_leads_in_any_stroke_order(tmp_path):
    gates = teach_wired_symbols(tmp_path / "gates", ("and", "xor", "nor", "not"))
    assert {form.label: len(form.ports) for form in gates.forms} == {"and": 3, "xor": 3, "nor": 3, "not": 2}
    strokes = logic(seed=3).strokes
    assert get_shape_labels(recognize(strokes[::2] + strokes[1::2], gates), gates) == ["and", "nor", "xor"]
