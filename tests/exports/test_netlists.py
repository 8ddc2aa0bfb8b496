"""Generated circuits, run in ngspice and Icarus Verilog."""

import re
from itertools import pairwise, product

import pytest

from inklogic import export, recognize
from tests.support import schematics, typed


@pytest.fixture
def simulate_voltage(tool, domain):
    def simulate_output(sketch):
        printed = tool("ngspice", "-b", "a.cir", a_cir=export(recognize(sketch, domain("circuit")), "spice"))
        return float(re.search(r"^\s*out\s+(\S+)", printed, re.MULTILINE)[1])

    return simulate_output


@pytest.mark.parametrize("source", ["battery", "voltage_source"])
@pytest.mark.parametrize(("degrees", "expected"), [(90, 4), (270, -4)])
def test_voltage_divider_simulates(simulate_voltage, source, degrees, expected):
    assert simulate_voltage(typed.divider(source, degrees)) == pytest.approx(expected)


@pytest.mark.parametrize(("degrees", "expected"), [(270, 2), (90, -2)])
def test_current_leaves_where_the_arrow_points(simulate_voltage, degrees, expected):
    assert simulate_voltage(
        typed.divider("current_source", degrees, ("2 mA", "2k", "1k", "out"))
    ) == pytest.approx(expected)


@pytest.mark.parametrize(("degrees", "low", "high"), [(90, 0.5, 0.8), (270, -12.01, -11.99)])
def test_a_diode_conducts_one_way(simulate_voltage, degrees, low, high):
    assert low < simulate_voltage(typed.divider("battery", degrees, ("12", "2k", "", "out"), "diode")) < high


def test_a_transistors_pins_are_in_the_order_of_spice(domain):
    page = schematics.circuit()
    ends = page.with_leads("transistor", 850, 100)
    names = [typed.caption(port, x - 22 * (port == "base"), y, 30) for port, (x, y) in ends.items()]
    netlist = export(recognize(typed.sketch(page, *names), domain("circuit")), "spice").decode()
    assert re.search(r"^Q\S+ collector base emitter generic_npn$", netlist, re.MULTILINE)


def test_only_missing_values_are_placeholders(domain, tool):
    netlist = export(recognize(typed.divider(texts=("", "R1 2k", "", "")), domain("circuit")), "spice")
    lines = netlist.decode().splitlines()
    is_marked = {
        line.split()[0]: "PLACEHOLDER" in above for above, line in pairwise(lines) if line[0] in "RV"
    }
    assert is_marked == {"V_s1": True, "R1": False, "R_s3": True}
    assert "3.000000e+00" in tool("ngspice", "-b", "a.cir", a_cir=netlist)


def test_half_adder_simulates(tool, domain):
    module = export(recognize(typed.half_adder(), domain("logic")), "verilog")
    bench = b"""module bench;
        reg a, b; wire sum, carry; integer n;
        sketch adder(.A(a), .B(b), .S(sum), .C(carry));
        initial for (n = 0; n < 4; n = n + 1) begin {a, b} = n; #1 $display("%b%b%b%b", a, b, carry, sum); end
    endmodule"""
    tool("iverilog", "-Wall", "a.v", "bench.v", a_v=module, bench_v=bench)
    assert tool("vvp", "a.out").split() == [f"{a}{b}{a + b:02b}" for a, b in product((0, 1), repeat=2)]


def test_wires_of_one_name_are_one_signal(domain):
    module = export(recognize(typed.half_adder(("A", "A", "S", "C")), domain("logic")), "verilog").decode()
    assert "module sketch(A, C, S);" in module
    assert re.search(r"xor \w+\(S, A, A\);", module)


def test_a_bubble_inverts_an_input(domain):
    page = schematics.logic()
    ports = page.part("and", 850, 100)
    page.oval("bubble", 813, 85, 8, 8)
    page.wire((720, 85), (804, 85)), page.wire((720, 115), ports["in "]), page.wire(ports["out"], (960, 100))
    diagram = recognize(typed.sketch(page, typed.caption("P", 705, 85, 16)), domain("logic"))
    module = export(diagram, "verilog").decode()
    inverted = re.search(r"not \w+\((\w+), P\);", module)[1]
    assert re.search(rf"and \w+\(\w+, .*\b{inverted}\b", module)
