import shutil

import numpy as np
import pytest

import inklogic
from inklogic import domains
from inklogic.tui import tones
from inklogic.tui.screens.figure import MARK_TONES
from inklogic.tui.widgets.smoothing import smooth_stroke
from tests.support import symbols
from tests.support.user import find_ink_cells


@pytest.fixture(scope="module")
def taught_template(tmp_path_factory):
    directory = tmp_path_factory.mktemp("lessons") / "parts"
    inklogic.teach(directory, [("[i]cell", symbols.draw_plates(40))])
    return directory


@pytest.fixture
def taught(taught_template, tmp_path):
    return shutil.copytree(taught_template, tmp_path / "parts")


@pytest.fixture
def cell(taught):
    return next(taught.glob("examples/*"))


def load_constraints(directory):
    return {
        constraint.text: constraint
        for constraint in inklogic.load_domain(directory).forms[0].constraints
        if constraint.relevance
    }


async def test_parts_show_their_constraints_and_marks(app, cell, taught):
    async with app(cell, taught) as user:
        await user.click("F3 Shapes")
        view = user.view
        assert "[i]cell" in user.get_text() and "(connectedness)" in "".join(user.get_tree_texts(view.parts))
        assert {constraint.text for constraint in view.claims.rows if constraint.is_kept} == load_constraints(
            taught
        ).keys()

        longer = next(
            constraint
            for constraint in view.claims.rows
            if constraint.notation == "longer" and constraint.is_kept
        )
        part = view.portrait.parts[min(longer.parts)]
        await user.click(user.get_screen_offset(view.canvas, part.paths[0][len(part.paths[0]) // 4]))
        assert view.parts.current.symbols == (part.name,)
        assert all(min(longer.parts) in constraint.parts for constraint in view.claims.rows)
        assert find_ink_cells(view.canvas, MARK_TONES["longer"])
        await user.click("■ longer")
        await user.click("■ same length")
        assert not find_ink_cells(view.canvas, MARK_TONES["longer"]) and "□ longer" in user.get_text()

        assert not find_ink_cells(view.canvas, tones.GUIDE)
        await user.press("t")
        assert find_ink_cells(view.canvas, tones.GUIDE)
        await user.click("relevance")
        await user.press(*["down"] * view.claims.rows.index(longer))
        trail = user.get_tree_texts(view.trail)
        assert trail[:2] == [longer.text, "0.55 by default"] and "Perception keeps it." in trail


async def test_the_threshold_and_single_choices_are_saved(app, cell, taught):
    before = load_constraints(taught)
    async with app(cell, taught) as user:
        await user.press("f3", "greater_than_sign", "greater_than_sign")
        view = user.view
        weak = {text for text, constraint in before.items() if constraint.relevance < 0.6}
        assert weak and view.revision.edits == dict.fromkeys(weak, False)
        await user.click(view.slider.region.offset + (17, 0))  # noqa: RUF005
        assert view.portrait.threshold == 0 and all(view.revision.edits.values()) and view.revision.edits
        await user.press("u")
        assert not view.revision.edits

        await user.click(view.claims.region.offset + (1, 1))  # noqa: RUF005
        strongest = view.claims.current.text
        await user.press("end", "space")
        weakest = view.claims.current.text
        await user.press("ctrl+q")
        assert "the description of [i]cell" in user.get_text()
        await user.press("n")
        assert load_constraints(taught).keys() == before.keys()
        await user.press("ctrl+s")
        assert (
            load_constraints(taught).keys() == before.keys() - {strongest} | {weakest}
            and weakest not in before
        )
        assert not view.revision.edits and not view.claims.rows[0].is_kept


async def test_near_misses_are_answered_with_y_and_n(app, cell, taught):
    async with app(cell, taught) as user:
        await user.press("f3", "n")
        refused, accepted, *_ = user.view.remaining
        assert refused.tests in user.get_text() and find_ink_cells(user.view.variation) != find_ink_cells(
            user.view.original
        )
        await user.press("n", "y")
        await user.click("Close")
        assert load_constraints(taught)[refused.tests].required and accepted.tests not in load_constraints(
            taught
        )


async def test_a_bundled_description_is_changed_in_a_copy(app, tmp_path):
    bundled = (domains.DIRECTORY / "flowchart" / "nodes.shapes").read_text()
    async with app(size=(80, 24)) as user:
        await user.press("3", "2", "down")
        await user.click("not tiny outline")
        await user.press("space", "ctrl+s")
        await user.answer(str(copy := tmp_path / "mine"))
        (form,) = (form for form in inklogic.load_domain(copy).forms if form.label == "connection")
        assert [constraint.text for constraint in form.constraints if not constraint.relevance] == [
            "not tiny outline"
        ]
        assert user.app.sketch.result.request.domain == str(copy) and not list(user.view.list_unsaved())
    assert (domains.DIRECTORY / "flowchart" / "nodes.shapes").read_text() == bundled


async def test_a_shape_is_drawn_named_and_taught(app, cell, taught):
    async with app(cell, taught) as user:
        await user.press("f4")
        view = user.view
        await user.drag(*[(20, y) for y in range(30, 10, -1)], *[(x, 10) for x in range(20, 61)])
        assert "line stem, bar" in user.get_text()
        upright, level = (
            find_ink_cells(view.grid, tones.get_hue(0)),
            find_ink_cells(view.grid, tones.get_hue(1)),
        )
        assert len({y for _, y in upright}) > 15 and len({x for x, _ in level}) > 35

        await user.press("space", "down", "down", "down", "enter")
        assert {"left_stem", "right_stem"} <= set(user.get_text().replace(",", " ").split())
        await user.press("u")
        await user.click("Clear")
        assert not find_ink_cells(view.grid)
        await user.click("Undo")
        assert find_ink_cells(view.grid) == upright | level

        await user.click("Save")
        assert "Name the shape first" in user.get_notifications()
        await user.answer("[red]corner")
        corner = symbols.draw_paths([(0, 90), (0, 0), (90, 0)])
        assert inklogic.classify(corner, taught).label == "[red]corner" and not list(view.list_unsaved())
        await user.press("f3")
        assert user.view.portrait.label == "[red]corner"


async def test_ink_of_a_sketch_is_taught(app, taught, tmp_path):
    symbols.save_strokes(page := tmp_path / "page.inkml", symbols.draw_flag())
    async with app(page, taught) as user:
        await user.press("a")
        await user.answer("flag")
        assert inklogic.classify(symbols.draw_flag(seed=3), taught).label == "flag"
        assert [item.label for item in user.app.sketch.symbols.rows] == ["flag"]


TURN = np.linspace(0, 2 * np.pi, 200)


@pytest.mark.parametrize(
    ("path", "kinds"),
    [
        (np.linspace((0, 0), (90, 23), 200), ["line"]),
        (
            np.concatenate([np.linspace(*ends, 90) for ends in (((0, 70), (33, 0)), ((33, 0), (80, 62)))]),
            ["line"] * 2,
        ),
        (np.column_stack([np.cos(TURN), np.sin(TURN)]) * 30, ["ellipse"]),
        (np.column_stack([np.cos(TURN / 2), np.sin(TURN / 2)]) * 36, ["arc"]),
    ],
)
def test_smoothing_removes_quantization_steps_and_keeps_corners(path, kinds):
    quantized = np.rint(path / (2, 4)) * (2, 4)
    assert [part.kind for part in inklogic.describe([smooth_stroke(quantized, 1)]).parts] == kinds
