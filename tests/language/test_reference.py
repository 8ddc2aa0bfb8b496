"""Runs each example of docs/shapes.md as a domain of its own, on generated ink."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from inklogic import DomainError, check, load_domain, recognize, teach, why
from inklogic.models.domain_parameters import get_parameters
from tests.support.drawing import SketchBuilder, draw_flow_chart

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(
    r"```shapes\n(.*?)```", (ROOT / "docs" / "shapes.md").read_text(encoding="utf-8"), re.DOTALL
)


@pytest.fixture
def write_example(write_domain):
    def write(*words):
        return write_domain("\n".join(next(block for block in BLOCKS if word in block) for word in words))

    return write


def recognize_labels(strokes, domain):
    return [symbol.label for symbol in recognize(strokes, domain).symbols]


def draw_dashes(page, path, count):
    ends = np.linspace(0, len(path) - 1, 3 * count).round().astype(int)
    return [page.pen(path[a], path[b], tremor=0.4) for a, b in zip(ends[::3], ends[2::3], strict=True)]


def test_examples_cover_every_keyword():
    grammar = (ROOT / "engine" / "language" / "grammar.lark").read_text()
    words = {
        *re.findall(r'"([a-z]+)"', grammar),
        "optional",
        "dashed",
        "filled",
        "group",
        "example",
        "nothing",
        "itself",
    }
    words |= {"chained", "row", "loosely", "mirrored", "orientation"}
    assert words - set(re.findall(r"[a-z]+", re.sub("#.*", "", "\n".join(BLOCKS)))) == set()


def test_combined_examples_pass_check(write_domain):
    directory = write_domain("\n".join(block for block in BLOCKS if not block.startswith("import")))
    page = SketchBuilder()
    (directory / "examples").mkdir()
    page.add("tick", [page.pen((0, 50), (30, 90), (100, 0))])
    page.save(directory / "examples" / "tick.inkml")
    assert list(map(str, check(directory))) == []
    assert recognize_labels(page.strokes, directory) == ["tick"]


def draw_triangles():
    page = SketchBuilder()
    page.polygon("triangle", [(0, 100), (120, 100), (60, 0)])
    page.polygon("warning", [(300, 140), (460, 140), (380, 0)])
    page.oval("warning", 380, 92, 24, 24)
    page.add("cord", [page.pen((100, 50), (335, 50))])
    return page


def test_parts_special_cases_and_links(write_example):
    symbols = recognize(draw_triangles().strokes, write_example("shape warning", "shape cord")).symbols
    assert [symbol.label for symbol in symbols] == ["triangle", "warning", "cord"]
    assert {symbols[2].source, symbols[2].target} == {"s1", "s2"}


def test_optional_parts(write_example):
    directory, page = write_example("optional ellipse"), SketchBuilder()
    strokes = [page.pen((0, 0), (0, 200)), page.pen((-70, 200), (70, 200))]
    page.oval("ball", 0, -35, 35, 35)
    assert why(recognize(strokes, directory), "s1").rule.forms == ("without ball",)
    assert [name for name, _, _ in why(recognize(strokes + page.strokes, directory), "s1").rule.parts] == [
        "pole",
        "foot",
        "ball",
    ]


def test_dashed_and_filled_forms(write_example):
    directory, page = write_example("dashed outline"), SketchBuilder()
    angles = np.linspace(0, 2 * np.pi, 200)
    page.oval("port", 0, 0, 60, 60)
    page.add(
        "ghost", draw_dashes(page, np.column_stack([250 + 60 * np.cos(angles), 60 * np.sin(angles)]), 12)
    )
    page.oval("stop", 500, 0, 45, 45)
    turns = np.linspace(0, 8 * np.pi, 120)
    page.add(
        "stop", [page.pen(*np.column_stack([500 + 1.4 * turns * np.cos(turns), 1.4 * turns * np.sin(turns)]))]
    )
    assert recognize_labels(page.strokes, directory) == ["station", "ghost", "stop"]


def test_dashed_constraint_rejects_solid_line(write_domain):
    directory, page = (
        write_domain("shape border:\n    line a\n    dashed a required\nwriting note\n"),
        SketchBuilder(),
    )
    page.text("WORDS", 0, 200)
    strokes = [
        *draw_dashes(page, np.linspace((0, 0), (400, 60), 100), 8),
        page.pen((0, 100), (400, 160)),
        *page.strokes,
    ]
    border, solid, *notes = recognize_labels(strokes, directory)
    assert (border, solid, "note" in notes, "border" in notes) == ("border", "unrecognised", True, False)


def test_repeats_and_groups(write_example):
    directory, page = write_example("in a row"), SketchBuilder()
    fence = [page.pen((x, 0), (x, 100)) for x in range(0, 200, 40)]
    assert recognize_labels(fence, directory) == ["fence"]
    assert recognize_labels(
        [page.pen(a, b) for a, b in pairwise([(0, 0), (50, 100), (100, 0)])], directory
    ) == ["vee"]


def test_expectations_of_links(write_example):
    directory = write_example("shape warning", "shape cord", "expect")
    page = draw_triangles()
    assert not why(recognize(page.strokes, directory), "s2").fired
    (rule,) = why(recognize(page.strokes[:-1], directory), "s2").fired
    assert (rule.reason, rule.cost) == ("expect warning: at least 1 attached cord 0.5", 0.5)
    page.strokes[:1] = [stroke - np.array([370, 40]) for stroke in page.strokes[1:3]]
    assert (
        recognize_labels(page.strokes, directory).count("warning")
        + recognize_labels(page.strokes, directory).count("cord")
        < 3
    )


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("expect dot: inside box required", ["box", "dot", "unrecognised"]),
        ("expect dot: not inside box required", ["box", "unrecognised", "dot"]),
        ("expect box: not contains dot required", ["box", "unrecognised", "dot"]),
        ("expect dot: near box required", ["box", "dot", "unrecognised"]),
        ("expect dot: not near node required", ["box", "unrecognised", "dot"]),
        ("expect dot: contains dot required", ["box", "unrecognised", "unrecognised"]),
    ],
)
def test_expectations_of_containment(write_domain, rule, expected):
    sides = "".join(f"    connects {a}.end {b}.start required\n" for a, b in pairwise("abcda"))
    box = f"shape box:\n    line a, b, c, d\n{sides}    perpendicular a b required\n    large a required\n"
    directory = write_domain(f"{box}shape dot:\n    ellipse e\n    small e required\n{rule}\n")
    page = SketchBuilder()
    page.process(0, 0, lifts=())
    page.oval("dot", 0, 0, 20, 20), page.oval("dot", 200, 0, 20, 20)
    assert recognize_labels(page.strokes, directory) == expected


def test_import_includes_shapes_context_and_parameters(write_example):
    directory = write_example("import flowchart")
    labels = recognize_labels(draw_flow_chart().strokes, directory)
    assert (
        labels.count("process"),
        labels.count("decision"),
        labels.count("arrow"),
        labels.count("data"),
    ) == (
        2,
        1,
        6,
        0,
    )
    assert get_parameters(load_domain(directory)) is not None


def test_domain_importing_taught_domain_can_be_taught(tmp_path, write_domain):
    page = SketchBuilder()
    tick, zed = (
        [page.pen((0, 50), (30, 90), (100, 0))],
        [page.pen((300, 0), (400, 0), (300, 100), (400, 100))],
    )
    teach(tmp_path / "marks", [("tick", tick)])
    directory = write_domain('import "../marks"\n')
    teach(directory, [("zed", zed)])
    assert recognize_labels(tick + zed, directory) == ["tick", "zed"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('import "."', "would import itself"),
        ("import flowchrt", "did you mean 'flowchart'"),
        ("import flowchart: proces", "did you mean 'process'"),
        ('import "/"', "neither a bundled domain nor"),
        ("shape a:\n    line b\nexpect a: at most 1 incoming a", "unknown link 'a'"),
        ("shape a:\n    line b\nexpect a: exactly 1.5 incoming a", "no count"),
        ("shape a:\n    optional line", "needs a kind and a name"),
    ],
)
def test_error_reports_line_and_cause(write_domain, text, message):
    with pytest.raises(DomainError, match=rf"a\.shapes:\d: .*{message}"):
        load_domain(write_domain(text))


@pytest.mark.parametrize(("gap", "expected"), [(0, "knob"), (40, "satellite"), (260, "unrecognised")])
def test_expectations_of_proximity(write_domain, gap, expected):
    shapes = "shape wheel:\n    ellipse e\n    large e required\n"
    shapes += "".join(
        f"shape {name}:\n    ellipse e\n    not large e required\n" for name in ("knob", "satellite")
    )
    shapes += "expect knob: touches wheel required\n"
    shapes += "expect satellite: near wheel required\nexpect satellite: not touches wheel required\n"
    page = SketchBuilder()
    page.oval("wheel", 0, 0, 80, 80), page.oval("small", 105 + gap, 0, 25, 25)
    assert recognize_labels(page.strokes, write_domain(shapes)) == ["wheel", expected]


@pytest.mark.parametrize(("letter_scale", "expected"), [(0.55, "state"), (1.2, "token")])
def test_size_relative_to_handwriting(write_example, letter_scale, expected):
    page, words = SketchBuilder(), SketchBuilder()
    page.oval("small", 0, 0, 18, 18), page.oval("state", 250, 0, 90, 90), page.oval("state", 500, 0, 90, 90)
    words.text("START", 0, 0)
    strokes = [*page.strokes, *(stroke * letter_scale + np.array([250, 0]) for stroke in words.strokes)]
    directory = write_example("larger-than-writing")
    (directory / "b.shapes").write_text("writing name: inside state\n")
    assert recognize_labels(strokes, directory)[:2] == [expected, "state"]
