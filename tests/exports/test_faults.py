import re

import pytest

from inklogic import Symbol, export, recognize
from inklogic.output.text import format_diagram_table
from inklogic.recognition.faults.finder import find_faults
from tests.support import schematics, typed
from tests.support.drawing import draw_flow_chart


def list_faults(diagram):
    labels = {symbol.id: symbol.label for symbol in diagram.symbols}
    faults = [fault for fault in diagram.faults if not fault.kind.endswith("_value")]  # see test_values.py
    return [(fault.kind, *(labels.get(name, "net") for name in fault.symbols)) for fault in faults]


@pytest.mark.parametrize("name", ["flowchart", *schematics.PAGES])
def test_valid_diagram_has_no_faults(domain, name):
    sketch = typed.divider() if name == "circuit" else schematics.PAGES.get(name, draw_flow_chart)().strokes
    assert "faults" not in recognize(sketch, domain(name)).to_dict()


def test_a_dangling_arrow_and_an_unreachable_step(domain):
    page = draw_flow_chart()
    page.arrow((575, 500), (700, 500))
    page.data(490, 190)
    page.arrow((405, 190), (288, 190))
    diagram = recognize(page.strokes, domain("flowchart"))
    assert list_faults(diagram) == [("dangling_arrow", "arrow"), ("unreachable_step", "data")]
    assert "the arrow s20 has nothing at its target" in format_diagram_table(diagram)


def test_an_open_terminal_unless_it_is_named(domain):
    page = schematics.circuit()
    page.wire((480, 0), (584, 0)), page.part("resistor", 620, 0), page.wire((656, 0), (740, 0))
    assert list_faults(recognize(page.strokes, domain("circuit"), transcribe=False)) == [
        ("open_terminal", "resistor")
    ]
    assert (
        list_faults(
            recognize(typed.sketch(page, typed.caption("out", 775, 0)), domain("circuit"), transcribe=False)
        )
        == []
    )


def test_equal_names_that_short_a_part_are_a_fault(domain):
    diagram = recognize(typed.half_adder(("A", "B", "A", "C")), domain("logic"))
    assert list_faults(diagram) == [("shorted_by_name", "xor")]
    output, *inputs = re.search(r"xor \w*\((.*)\)", export(diagram, "verilog").decode())[1].split(", ")
    assert output not in inputs


def test_two_outputs_on_one_net(domain):
    page = schematics.logic()
    page.wire((310, 0), (310, 160))
    assert ("two_outputs", "net", "xor", "and") in list_faults(recognize(page.strokes, domain("logic")))


def test_ancestry_cycle_is_a_fault(domain):
    """Only the people on a cycle are reported, not their ancestors or descendants."""
    pairs = [(1, 2), (2, 3), (3, 2), (3, 4), (4, 5), (5, 6), (6, 5), (6, 7)]
    people = [Symbol(f"s{index}", "male", ()) for index in range(1, 8)]
    links = [
        Symbol(f"s{10 + index}", "child_link", (), source=f"s{a}", target=f"s{b}")
        for index, (a, b) in enumerate(pairs)
    ]
    faults = find_faults([*people, *links], (), domain("family_tree"))
    assert [(fault.kind, *fault.symbols) for fault in faults] == [
        ("own_ancestor", f"s{index}") for index in (2, 3, 5, 6)
    ]
