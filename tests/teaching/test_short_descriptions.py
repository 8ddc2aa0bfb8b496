"""Summaries, role names, shown constraints, inner handwriting, previews and undo."""

import json
import shutil
from pathlib import Path
from statistics import median

import pytest

from inklogic import (
    DomainError,
    InklogicError,
    classify,
    describe,
    load_domain,
    near_misses,
    portrait,
    teach,
    undo_teach,
    why_constraint,
)
from inklogic.learning.teaching.history import HISTORY_FILE
from tests.support import military
from tests.support.drawing import SketchBuilder
from tests.support.symbols import draw_flag, draw_house, draw_paths, save_strokes

DIAMOND = draw_paths([(50, 0), (110, 40), (50, 80), (-10, 40), (50, 0)])
GROUND = draw_paths([(50, 0), (50, 50)], [(0, 50), (100, 50)], [(20, 70), (80, 70)], [(38, 90), (62, 90)])
INVERTER = draw_paths([(0, 0), (0, 80), (100, 40), (0, 0)], military.sample_arc(111, 40, 11, 11))


def test_outline_with_a_gap_is_still_named_by_its_sides():
    description = describe(draw_paths([(0, 0), (0, 80), (100, 40), (17, 7)]))
    assert description.summary.startswith("A nearly closed outline of three straight sides")
    assert "left_side" in description.text()


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("strokes", "summary", "names"),
    [
        (
            DIAMOND,
            "A closed outline of four straight sides of similar length, with corners at the top, bottom, left"
            " and right. It is symmetric left to right and top to bottom.",
            "upper_left_side upper_right_side lower_left_side lower_right_side",
        ),
        (
            GROUND,
            "Three horizontal bars and a vertical stem. The top bar is longer than the middle bar, and the"
            " middle bar is longer than the bottom bar.",
            "stem top_bar middle_bar bottom_bar",
        ),
        (
            INVERTER,
            "A closed outline of three straight sides, with a bubble at the right."
            " It is symmetric top to bottom.",
            "left_side upper_right_side lower_right_side bubble",
        ),
    ],
)
def test_summary_and_part_names_follow_the_roles(strokes, summary, names):
    description = describe(strokes)
    assert description.summary == summary
    assert {part.name for part in description.parts} == set(names.split())
    assert len(repr(description)) < 160
    assert description._repr_svg_().startswith("<svg")


def test_implied_and_incidental_constraints_are_not_shown():
    description = describe(DIAMOND, settings={"max_shown": 99})
    relations = {"connects", "pos-slope", "neg-slope", "upright-symmetry", "level-symmetry"}
    assert {finding.name for finding in description.shown} == relations
    longer = [finding.text for finding in describe(GROUND).shown if finding.name == "longer"]
    assert longer == ["longer top_bar middle_bar", "longer middle_bar bottom_bar"]


def test_short_text_is_a_valid_shape_with_few_constraints(tmp_path):
    descriptions = [describe(military.generate_strokes(label), name=label) for label in military.SYMBOLS]
    assert median(len(description.shown) for description in descriptions) <= 12
    (tmp_path / "all.shapes").write_text("\n".join(map(str, descriptions)))
    assert load_domain(tmp_path).shape_labels == set(military.SYMBOLS)


def test_a_file_with_numbered_parts_still_opens_whole(tmp_path):
    directory = shutil.copytree(Path(__file__).parents[1] / "stored" / "taught_1", tmp_path / "domain")
    assert portrait(directory, "mortar").is_taught
    assert why_constraint(directory, "mortar", "vertical l3").forms[0].trail
    assert near_misses(directory, "mortar")
    (lesson,) = teach(directory, [("mortar", military.generate_strokes("mortar", seed=2))])
    assert lesson.change == "example added"


def test_handwriting_inside_the_outline_is_left_out_but_a_divider_is_kept(tmp_path):
    page = SketchBuilder()
    page.strokes = draw_paths([(0, 0), (200, 0), (200, 80), (0, 80), (0, 0)], [(25, 0), (25, 80)])
    page.text("READ", 115, 40)
    (lesson,) = teach(tmp_path / "plain", [("box", page.strokes)])
    assert f"left out ({len(page.strokes) - 2} strokes)" in str(lesson)
    assert len(load_domain(tmp_path / "plain").forms[0].parts) == len(describe(page.strokes).parts) == 5
    teach(tmp_path / "lettered", [("box", page.strokes)], keep_text=True)
    assert len(load_domain(tmp_path / "lettered").forms[0].parts) > 5


def test_dry_run_previews_and_writes_nothing(tmp_path):
    (lesson,) = teach(tmp_path / "domain", [("ground", GROUND)], dry_run=True)
    assert lesson.summary.startswith("Three horizontal bars")
    assert any("\u2801" <= character <= "\u28ff" for character in lesson.preview)
    assert "meets stem.end top_bar.center" in lesson.preview
    assert not any(tmp_path.iterdir())


def test_undo_reverts_each_call_in_turn(tmp_path):
    states = []
    for examples in ([("flag", draw_flag())], [("flag", draw_flag(pole=90)), ("house", draw_house())]):
        states.append(read_files(tmp_path))
        teach(tmp_path, examples)
    teach(tmp_path, [("house", draw_house())])  # changes nothing, so it is not a step
    for expected in reversed(states):
        undo_teach(tmp_path)
        assert read_files(tmp_path) == expected
    with pytest.raises(InklogicError, match="no teaching to undo"):
        undo_teach(tmp_path)


def test_undo_does_not_discard_a_later_edit(tmp_path):
    teach(tmp_path, [("flag", draw_flag())])
    with (tmp_path / "flag.shapes").open("a") as file:
        file.write("# mine\n")
    expected = read_files(tmp_path)
    with pytest.raises(InklogicError, match="has changed since it was taught"):
        undo_teach(tmp_path)
    assert read_files(tmp_path) == expected


@pytest.mark.parametrize("steps", [[[["../outside.shapes", "text", ""]]], [[["a.lp", "", ""]]], [3], None])
def test_invalid_history_is_rejected(tmp_path, steps):
    (directory := tmp_path / "domain").mkdir()
    (directory / HISTORY_FILE).write_text(json.dumps({"version": 1, "steps": steps}))
    with pytest.raises(DomainError, match="not a teaching history"):
        undo_teach(directory)


def test_teach_command_previews_and_undoes(run, tmp_path):
    file = save_strokes(tmp_path / "ground.inkml", GROUND)
    assert "Three horizontal bars" in run("teach", "--domain", "parts", file).stderr
    assert classify(GROUND, tmp_path / "parts").label == "ground"
    assert "removed ground.shapes" in run("teach", "--domain", "parts", "--undo").stderr
    assert not read_files(tmp_path / "parts")
