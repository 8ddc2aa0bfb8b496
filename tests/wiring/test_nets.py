"""Nets of generated schematics."""

import json
import shutil

import numpy as np
import pytest

from inklogic import DomainError, diagram_svg, domains, load_domain, recognize, why
from tests.support import schematics
from tests.support.drawing import SketchBuilder
from tests.support.schematics import GATES, PARTS, Schematic


@pytest.fixture(scope="module")
def wired_domains():
    return {name: load_domain(name) for name in ("circuit", "logic")}


def list_nets(diagram):
    labels = {symbol.id: symbol.label for symbol in diagram.symbols}
    return sorted(sorted(f"{labels[name]}.{port}" for name, port in net.terminals) for net in diagram.nets)


def ignore_polarity(found):
    return sorted(sorted(item.removesuffix(".a").removesuffix(".b") for item in net) for net in found)


CIRCUIT_NETS = [
    ["battery.minus", "capacitor", "diode.cathode", "ground.lead"],
    ["battery.plus", "resistor"],
    ["capacitor", "resistor"],
    ["diode.anode", "resistor", "resistor"],
]
LOGIC_NETS = [
    ["and.in", "xor.in"],
    ["and.in", "xor.in"],
    ["and.out", "nor.in"],
    ["nor.in", "xor.out"],
    ["nor.out"],
]


@pytest.mark.parametrize("seed", range(3))
def test_a_circuit_with_one_stroke_through_two_resistors(wired_domains, seed):
    assert (
        ignore_polarity(list_nets(recognize(schematics.circuit(seed).strokes, wired_domains["circuit"])))
        == CIRCUIT_NETS
    )


def test_symbols_may_be_drawn_interleaved(wired_domains):
    strokes = schematics.circuit().strokes
    shuffled = [strokes[n] for n in np.random.default_rng(0).permutation(len(strokes))]
    assert ignore_polarity(list_nets(recognize(shuffled, wired_domains["circuit"]))) == CIRCUIT_NETS


@pytest.mark.parametrize("method", ["joint", "conceptual", "spatial"])
def test_junctions_join_and_crossings_do_not(wired_domains, method):
    assert list_nets(recognize(schematics.logic().strokes, wired_domains["logic"], method)) == LOGIC_NETS


def test_a_dot_joins_a_crossing(wired_domains):
    page = schematics.logic()
    page.junction(90, 60)
    assert list_nets(recognize(page.strokes, wired_domains["logic"])) == LOGIC_NETS[1:]


def test_a_name_belongs_to_its_wire(wired_domains):
    diagram = recognize(schematics.logic().strokes, wired_domains["logic"])
    output = next(net for net in diagram.nets if len(net.terminals) == 1)
    assert (diagram.symbols[-1].label, diagram.symbols[-1].owner) == ("text", output.wires[0])


@pytest.mark.parametrize(
    ("degrees", "method"), [*((item, "joint") for item in (0, 90, 180, 270, 40)), (40, "conceptual")]
)
@pytest.mark.parametrize("label", PARTS)
def test_each_symbol_and_port_at_any_orientation(wired_domains, label, degrees, method):
    name = "logic" if label in GATES else "circuit"
    page = schematics.PAGES[name]()
    first = len(page.strokes)
    ends = page.with_leads(label, 850, 100, degrees)
    diagram = recognize(page.strokes, wired_domains[name], method)
    added = {symbol.id: symbol for symbol in diagram.symbols if symbol.ink[0].stroke >= first}
    assert [symbol.label for symbol in added.values() if symbol.label != "wire"] == [label]
    ports = {
        span.stroke: port
        for net in diagram.nets
        for symbol, port in net.terminals
        for wire in net.wires
        if symbol in added and wire in added
        for span in added[wire].ink
    }
    found, expected = (
        [ports.get(len(page.strokes) - len(ends) + n) for n in range(len(ends))],
        [item.strip() for item in ends],
    )
    is_symmetric = expected == ["a", "b"] or label == "jfet"
    assert sorted(map(str, found)) == sorted(expected) if is_symmetric else found == expected


def test_input_bubble_separates_wire_from_gate(wired_domains):
    page = schematics.logic()
    ports = page.part("and", 850, 100)
    page.oval("bubble", 813, 85, 8, 8)
    page.wire((720, 85), (804, 85)), page.wire((720, 115), ports["in "]), page.wire(ports["out"], (960, 100))
    found = list_nets(recognize(page.strokes, wired_domains["logic"]))
    assert ["bubble.through"] in found
    assert ["and.in", "bubble.through"] in found


def test_all_grounds_are_one_net(wired_domains):
    page = schematics.circuit()
    page.wire((480, 0), (620, 0), (620, 100))
    page.part("ground", 620, 100, 90)
    assert (
        max(net.count("ground.lead") for net in list_nets(recognize(page.strokes, wired_domains["circuit"])))
        == 2
    )


def test_wiring_declaration_enables_nets(write_domain):
    page = Schematic()
    for x in (0, 250):
        page.oval("lamp", x, 0, 30, 30)
    page.wire((31, 0), (219, 0)), page.wire((281, 0), (400, 0))
    diagram = recognize(
        page.strokes, write_domain("wiring flex\nshape lamp:\n    ellipse bulb\n    port side = bulb\n")
    )
    assert [symbol.label for symbol in diagram.symbols] == ["lamp", "lamp", "flex", "flex"]
    assert list_nets(diagram) == [["lamp.side"], ["lamp.side", "lamp.side"]]


def test_unsatisfiable_net_rules_raise_domain_error(tmp_path):
    directory = shutil.copytree(domains.DIRECTORY / "logic", tmp_path / "logic")
    (directory / "nets.lp").write_text(":- tip(_,_).")
    with pytest.raises(DomainError, match="allows no wiring"):
        recognize(schematics.logic().strokes, directory)


def test_nets_in_each_output(run, wired_domains):
    file = domains.DIRECTORY / "logic" / "examples" / "generated.inkml"
    last = json.loads(run("recognize", "--domain", "logic", "--format", "json", file).stdout)["nets"][-1]
    assert last == {"id": "n5", "wires": ["s10"], "terminals": [{"symbol": "s7", "port": "out"}]}
    assert run("recognize", "--domain", "logic", file).stdout.splitlines()[-1].split() == [
        "n5",
        "s10",
        "s7.out",
    ]
    diagram = recognize(file, wired_domains["logic"])
    assert "s10 wire of n5" in diagram_svg(diagram)
    explanation = why(diagram, "s10", "unrecognised")
    assert "on net n5 (s7.out)" in str(why(diagram, "s10"))
    assert explanation.why_not.alternative.margin > 0


def test_a_wire_drawn_through_a_symbol_does_not_short_it(wired_domains):
    page = schematics.circuit()
    page.wire((480, 0), (700, 0), (700, 300), (480, 300))
    page.part("diode", 700, 150, 90)
    found = ignore_polarity(list_nets(recognize(page.strokes, wired_domains["circuit"])))
    assert ["capacitor", "diode.anode", "resistor"] in found
    assert ["battery.minus", "capacitor", "diode.cathode", "diode.cathode", "ground.lead"] in found


def test_labeled_wire_end_does_not_join_a_crossed_wire(wired_domains):
    page = schematics.logic()
    page.wire((22, -15), (22, 240))
    assert list_nets(recognize(page.strokes, wired_domains["logic"])) == LOGIC_NETS


def test_overshooting_wire_connects_to_its_entry_side(wired_domains):
    page = schematics.logic()
    ports = page.part("and", 850, 100)
    page.wire((720, 85), (868, 92)), page.wire((720, 115), ports["in "]), page.wire(ports["out"], (960, 100))
    found = list_nets(recognize(page.strokes, wired_domains["logic"]))
    assert (found.count(["and.in"]), found.count(["and.out"])) == (2, 1)


@pytest.mark.parametrize("degrees", [0, 180])
def test_a_buffer_is_driven_from_its_flat_side(wired_domains, degrees):
    page = schematics.logic()
    ends = page.with_leads("buffer", 300, 420, degrees)
    diagram = recognize(page.strokes, wired_domains["logic"], transcribe=False)
    (buffer,) = (symbol.id for symbol in diagram.symbols if symbol.label == "buffer")
    (net,) = (net for net in diagram.nets if (buffer, "in") in net.terminals)
    left, _, right, _ = diagram.symbol(net.wires[0]).box
    assert left - 5 < ends["in"][0] < right + 5


def test_a_ring_between_two_wires_is_a_bubble(wired_domains):
    page = schematics.logic()
    page.wire((0, 420), (190, 420))
    page.oval("bubble", 200, 420, 10, 10)
    page.wire((210, 420), (400, 420))
    diagram = recognize(page.strokes, wired_domains["logic"], transcribe=False)
    assert list_nets(diagram).count(["bubble.through"]) == 2


def test_a_voltage_source_may_have_its_signs_inside(wired_domains, monkeypatch):
    ring, ports = PARTS["voltage_source"][0][0], PARTS["voltage_source"][1]
    signs = [[(-21, 0), (-3, 0)], [(-12, -9), (-12, 9)], [(14, -9), (14, 9)]]
    monkeypatch.setitem(PARTS, "voltage_source", ([ring, *signs], ports))
    page = schematics.circuit()
    page.with_leads("voltage_source", 850, 100, 90)
    nets = list_nets(recognize(page.strokes, wired_domains["circuit"], transcribe=False))
    assert ["voltage_source.plus"] in nets
    assert ["voltage_source.minus"] in nets


def test_wires_are_found_with_parameters_that_have_no_wire_class(write_domain):
    page = SketchBuilder()
    page.process(0, 0)
    page.process(400, 0)
    strokes = [*(stroke[:, :2] for stroke in page.strokes), np.linspace((86, 0), (315, 0), 40)]
    diagram = recognize(strokes, write_domain("import whiteboard: rectangle\nwiring wire\n"))
    assert diagram.solution.scene.predictions.wire_probabilities is None
    assert [[terminal.symbol for terminal in net.terminals] for net in diagram.nets] == [["s1", "s2"]]
