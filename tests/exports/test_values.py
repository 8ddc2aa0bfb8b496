"""Component values: the whole text is parsed, and what gives no value is a fault."""

from dataclasses import replace

import pytest

from inklogic import Symbol, export, recognize
from inklogic.language.export_declarations import load_declarations
from inklogic.recognition.faults.values import parse_component_text, parse_component_values
from tests.support import typed


@pytest.fixture(scope="module")
def elements(domain):
    return load_declarations(domain("circuit")).spice


@pytest.mark.parametrize(
    ("label", "text", "name", "value"),
    [
        *(
            ("resistor", text, "", "4.7k")
            for text in (
                *(
                    "4k7",
                    "4.7 kΩ",
                    "4.7 k Ω",
                    "4,7 кОм",
                    "4,700 кОм",
                    "4к7",
                    "4.7K",
                    "4.7 kilohm",
                    "4.7 kilo-ohms",
                ),
                *(
                    "4.7k 5%",
                    "4.7k ±5 %",
                    "4.7k, 1/4 W",
                    "4.7k (1%)",
                    "4.7k/0.25W",
                    "4.7k\n20 mA",
                    "4.7 kOhm",
                ),
            )
        ),
        *(
            ("resistor", text, "", "4700")
            for text in ("4 700 Ω", "4\u202f700", "4,700", "4'700", "4.7\u00d710³ Ω")
        ),
        *(("resistor", text, "", "0.5") for text in ("1/2 Ω", "½ Ω", "0R5", ".5 ohm", "0,500")),
        *(
            ("resistor", text, "R1", "2k")
            for text in ("R1 = 2 kΩ", "R1=2k", "R₁: 2k", "2k R1", "R 1 2k", "R1,2k")
        ),
        ("resistor", "1½ Ω", "", "1.5"),
        ("resistor", "Rload\n1M", "Rload", "1Meg"),
        ("resistor", "1 megohm", "", "1Meg"),
        ("resistor", "1 000 000", "", "1000000"),
        ("resistor", "1e3", "", "1000"),
        ("capacitor", "1 F", "", "1"),
        ("capacitor", "10fF", "", "10f"),
        ("capacitor", "C2 2,2µF", "C2", "2.2u"),
        ("capacitor", "10 uF 16 V", "", "10u"),
        ("capacitor", "100 мкФ", "", "100u"),
        ("battery", "-5V", "", "-5"),
        ("battery", "3V3", "", "3.3"),
        ("battery", "+12 V DC", "", "12"),
        ("current_source", "20 milliamps", "", "20m"),
        ("diode", "1N4148", "1N4148", None),
    ],
)
def test_parses_name_and_value(elements, label, text, name, value):
    assert parse_component_text(text, elements[label]) == (name, value, None, None)


@pytest.mark.parametrize(
    ("label", "text", "fault"),
    [
        *(("resistor", text, "missing_value") for text in ("", "R1", "load")),
        *(("resistor", text, "unfit_value") for text in ("20 mA", "5 V", "10n", "-5", "5%", "1 µF")),
        *(
            ("resistor", text, "bad_value")
            for text in (
                "1k or 2k",
                "4.7 kibi",
                "4 70",
                "1-2k",
                "2 x 1k",
                "4.7.1",
                "1/0",
                "~5k",
                "4.7 千欧",
                "1k/2",
                "9" * 999,
            )
        ),
        ("capacitor", "4.7k", "unfit_value"),
        ("capacitor", "10 MF", "unfit_value"),
        ("battery", "12 V AC", "unfit_value"),
    ],
)
def test_reports_text_that_gives_no_value(elements, label, text, fault):
    result = parse_component_text(text, elements[label])
    assert (result.value, result.fault) == (None, fault)


def test_value_field_is_parsed_whole_and_overrides_the_text(elements):
    symbol = Symbol("s1", "resistor", (), value="R2=4.7k")
    assert parse_component_values([symbol], {}, elements)["s1"][:2] == ("R2", "4.7k")
    assert parse_component_values([symbol], {"s1": "R1 1k"}, elements)["s1"][:2] == ("R1", "4.7k")
    assert parse_component_values([replace(symbol, value="big")], {}, elements)["s1"].fault == "bad_value"


def test_value_faults_reach_the_diagram(domain):
    diagram = recognize(typed.divider(texts=("", "20 mA", "1k or 2k", "")), domain("circuit"))
    assert [fault.kind for fault in diagram.faults] == ["missing_value", "unfit_value", "bad_value"]


def test_frequency_reaches_the_netlist(domain):
    diagram = recognize(typed.divider("ac_source", texts=("5V 50Hz", "1k", "1k", "")), domain("circuit"))
    assert b"SIN(0 5 50)" in export(diagram, "spice")
