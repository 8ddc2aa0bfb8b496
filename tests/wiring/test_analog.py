"""Polarity, transistor types and the components that have no training ink."""

import re
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.netlists import score_netlists
from inklogic import export, load_domain, recognize
from tests.support import schematics, typed
from tests.support.held_out import HELD_OUT
from tests.support.schematics import PARTS, Schematic

TRANSISTOR_BODY, JFET_BODY = PARTS["transistor"][0][:3], PARTS["jfet"][0][:3]
VARIANT_STROKES = {
    "NPN": PARTS["transistor"][0],
    "PNP": [*TRANSISTOR_BODY, [(15, 34), (9, 19), (26, 21)]],
    "NJF": PARTS["jfet"][0],
    "PJF": [*JFET_BODY, [(-6, -12), (-22, 0), (-6, 12)]],
}


@pytest.fixture(scope="module")
def circuit():
    return load_domain("circuit")


def export_with_named_leads(circuit, label, degrees=0):
    """Return the diagram and netlist of a component whose wires are named after its ports."""
    page = schematics.circuit()
    ends = page.with_leads(label, 850, 100, degrees)
    names = [typed.caption(port, *(end + 14 * np.sign(end - (850, 100))), 24) for port, end in ends.items()]
    diagram = recognize(typed.sketch(page, *names), circuit, transcribe=False)
    return diagram, export(diagram, "spice").decode()


@pytest.mark.parametrize(
    ("label", "variant", "degrees", "pins"),
    [
        ("transistor", "NPN", 180, "collector base emitter"),
        ("transistor", "PNP", 0, "collector base emitter"),
        ("transistor", "PNP", 90, "collector base emitter"),
        ("jfet", "NJF", 0, "drain gate source"),
        ("jfet", "PJF", 0, "source gate drain"),  # a P-channel's source is uppermost
    ],
)
def test_arrow_selects_model_and_pins(circuit, monkeypatch, label, variant, degrees, pins):
    monkeypatch.setitem(PARTS, label, (VARIANT_STROKES[variant], PARTS[label][1]))
    diagram, netlist = export_with_named_leads(circuit, label, degrees)
    assert [symbol.variant for symbol in diagram.symbols if symbol.variant] == [variant]
    assert f" {pins} generic_{variant.lower()}\n" in netlist


@pytest.mark.parametrize(("text", "name"), [("PNP", r"Q_s\d+"), ("Q7 pnp", "Q7")])
def test_text_overrides_the_model_without_renaming(circuit, text, name):
    diagram, _ = export_with_named_leads(circuit, "transistor")
    symbols = tuple(replace(symbol, text=text) if symbol.variant else symbol for symbol in diagram.symbols)
    assert re.search(
        rf"^{name} .* generic_pnp$", export(replace(diagram, symbols=symbols), "spice").decode(), re.MULTILINE
    )


def test_opamp_is_a_controlled_source(circuit):
    assert re.search(r"\nE\S+ out 0 plus minus 1Meg\n", export_with_named_leads(circuit, "opamp")[1])


def test_rails_with_one_name_share_a_value(circuit):
    page = Schematic()
    for x in (0, 250):
        page.add("rail", [page.pen((x - 16, 22), (x, -2), (x + 16, 22), step=2.5)])
        top, bottom = page.part("resistor", x, 140, 90).values()
        page.wire((x, 0), top), page.wire(bottom, (x, 260)), page.part("ground", x, 260, 90)
    sketch = typed.sketch(page, typed.caption("VCC = 9 V", 0, -20), typed.caption("VCC", 250, -20))
    netlist = export(recognize(sketch, circuit), "spice").decode()
    assert len(re.findall(r"^VCC\S* \S+ 0 DC 9$", netlist, re.MULTILINE)) == 2


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_port_a_of_a_symmetric_part_is_its_left_or_upper_end(circuit, degrees):
    pins = "a b" if degrees < 180 else "b a"
    assert re.search(
        rf"^R\S+ {pins} ", export_with_named_leads(circuit, "resistor", degrees)[1], re.MULTILINE
    )


def test_real_netlists(real_ink):
    results = score_netlists(
        load_domain(HELD_OUT["circuit"]), real_ink.parents[1] / "circuit" / "dev"
    ).values()
    assert sum(is_right for _, is_right, _ in results) >= 18
    assert sum(has_right_parts and not is_right for has_right_parts, is_right, _ in results) <= 1
