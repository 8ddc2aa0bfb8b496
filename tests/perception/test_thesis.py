"""Without extensions, the thesis's symbols give its lists, apart from the documented differences."""

import re
from pathlib import Path

import numpy as np
import pytest

import inklogic
from inklogic.geometry.relations.vocabulary import VOCABULARY
from tests.support import thesis
from tests.support.thesis import AS_PUBLISHED, FINAL, INITIAL, OBSTRUCTION, sample_figures

MANUAL = "\n".join(
    path.read_text(encoding="utf-8")
    for path in (
        Path(__file__).parents[2] / "docs" / "perception.md",
        Path(__file__).with_name("thesis_differences.md"),
    )
)
KNOWN = {
    "pointer": {"right arrow": thesis.ARROW},
    "composite": {
        "rectangle": thesis.RECTANGLE,
        "square": thesis.SQUARE,
        "regular triangle": thesis.TRIANGLE,
        "cross": thesis.CROSS,
    },
    "signal": {"cross": thesis.CROSS, "horizontal rectangle": thesis.RECTANGLE},
}


@pytest.fixture(scope="module")
def describe_thesis_symbol(tmp_path_factory):
    def describe_symbol(name, familiar):
        directory = None
        if familiar and name in KNOWN:
            directory = tmp_path_factory.mktemp(name)
            examples = [(label, sample_figures(*lines)) for label, lines in KNOWN[name].items()]
            inklogic.teach(directory, examples)
        return inklogic.describe(
            sample_figures(*getattr(thesis, name.upper())), directory, settings=AS_PUBLISHED
        )

    return describe_symbol


def format_constraint(name, arguments):
    return f"{name} {'-'.join(sorted(arguments) if VOCABULARY[name].symmetric else arguments)}"


def parse_constraint_list(text):
    rows = [line.split() for line in re.split(r"[\n;]", text) if line.strip()]
    return {
        format_constraint(name, instance.split("-")) for name, *instances in rows for instance in instances
    }


def get_line_number(part):
    return part.ink[0].stroke + 1


def format_findings(description, findings, symbol):
    """Return `findings` in the thesis's notation, which has no points for a crossing."""
    figures = getattr(thesis, symbol.upper())

    def format_argument(argument):
        numbers = [get_line_number(description.parts[part]) for part in argument.parts]
        if len(numbers) > 1:
            return f"{min(numbers)}:{max(numbers)}"
        if argument.point is None:
            return str(numbers[0])
        start = description.normalized_ink.to_file_coordinates(description.parts[argument.parts[0]].ideal[0])
        first, second = "12" if np.allclose(start, figures[numbers[0] - 1][:2], atol=1) else "21"
        points = {
            "start": first,
            "end": second,
            "first-half": f"cp{first}",
            "second-half": f"cp{second}",
            "center": "c",
        }
        return f"{numbers[0]}.{points[argument.point]}"

    return {
        format_constraint(finding.name, list(map(format_argument, finding.arguments)))
        for finding in findings
        if finding.name != "coincident"
    }


def read_documented_differences(heading):
    """The constraints that the manual says are only in the thesis, and only here."""
    table = MANUAL.split(f"#### {heading}\n")[1].split("\n#")[0]
    rows = re.findall(r"^\| (thesis|here) \| `(.*?)` \|", table, re.MULTILINE)
    return tuple(
        parse_constraint_list(";".join(text for side, text in rows if side == expected_side))
        for expected_side in ("thesis", "here")
    )


@pytest.mark.parametrize("symbol", INITIAL)
def test_holding_constraints_match_the_thesis(describe_thesis_symbol, symbol):
    description = describe_thesis_symbol(symbol, familiar=False)
    among_parts = [finding for finding in description.findings if len(finding.arguments[0].parts) == 1]
    actual, printed = (
        format_findings(description, among_parts, symbol),
        parse_constraint_list(INITIAL[symbol]),
    )
    assert (printed - actual, actual - printed) == read_documented_differences(f"`{symbol}`, all that holds")


@pytest.mark.parametrize("symbol", FINAL)
def test_kept_constraints_match_the_thesis(describe_thesis_symbol, symbol):
    description = describe_thesis_symbol(symbol, familiar=True)
    actual, printed = (
        format_findings(description, description.kept, symbol),
        parse_constraint_list(FINAL[symbol]),
    )
    assert (printed - actual, actual - printed) == read_documented_differences(f"`{symbol}`, what is kept")


def test_dc_voltage_keeps_the_printed_28_and_two_lengths(describe_thesis_symbol):
    description, printed = (
        describe_thesis_symbol("dc_voltage", familiar=False),
        parse_constraint_list(FINAL["dc_voltage"]),
    )
    assert len(printed) == 28
    assert format_findings(description, description.kept, "dc_voltage") == printed | {
        "longer 1-2",
        "longer 5-6",
    }


@pytest.mark.parametrize(
    ("symbol", "hierarchy"),
    [
        ("pointer", [("connectedness", 1, 8, None), ("other", 1, 5, 8), ("right arrow", 6, 8, 8)]),
        ("shield", [("whole", 1, 11, None), ("connectedness", 1, 6, 11), ("connectedness", 7, 10, 11)]),
        (
            "signal",
            [
                ("connectedness", 1, 9, None),
                ("horizontal rectangle", 1, 4, 9),
                ("cross", 5, 6, 9),
                ("other", 7, 9, 9),
            ],
        ),
        (
            "composite",
            [
                ("whole", 1, 20, None),
                ("regular triangle", 5, 7, 20),
                ("regular triangle", 8, 10, 20),
                ("square", 11, 14, 20),
                ("square", 15, 18, 20),
                ("connectedness", 1, 20, 20),
                ("cross", 19, 20, 6),
                ("rectangle", 1, 4, 6),
            ],
        ),
    ],
)
def test_group_hierarchy_matches_the_thesis(describe_thesis_symbol, symbol, hierarchy):
    """Each group's principle or shape, its lowest and highest line, and how many lines its parent has."""
    description = describe_thesis_symbol(symbol, familiar=True)
    lines = {
        group.name: [get_line_number(description.parts[part]) for part in group.parts]
        for group in description.groups
    }
    assert {
        (
            group.shape.label if group.shape else group.principle,
            min(lines[group.name]),
            max(lines[group.name]),
            group.parent and len(lines[group.parent]),
        )
        for group in description.groups
    } == set(hierarchy)


def test_obstruction_values_match_the_thesis(describe_thesis_symbol):
    description = describe_thesis_symbol("signal", familiar=False)
    numbers = {part.name: get_line_number(part) for part in description.parts}
    actual = {tuple(sorted(map(numbers.get, pair))): value for pair, value in description.obstruction.items()}
    printed = {(a, b): value for b, row in enumerate(OBSTRUCTION, 1) for a, value in enumerate(row, 1)}
    assert actual.keys() == {pair for pair, value in printed.items() if value}
    rows = re.findall(r"^\| l(\d), l(\d) \| ([\d.]+) \| ([\d.]+) \|$", MANUAL, re.MULTILINE)
    assert {(int(a), int(b)): (float(there), float(here)) for a, b, there, here in rows} == {
        pair: (printed[pair], round(value, 1))
        for pair, value in actual.items()
        if abs(value - printed[pair]) > 0.3
    }
