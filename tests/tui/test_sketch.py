import json

import numpy as np
import pytest
from textual import events

import inklogic
from inklogic import domains
from inklogic.tui import tones
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.user import find_ink_cells


def get_labels(view):
    return [item.label for item in view.symbols.rows]


async def test_the_table_and_the_canvas_share_a_selection(app, chart, diagram):
    async with app(chart, "flowchart") as user:
        view, canvas = user.view, user.view.canvas
        assert get_labels(view) == [symbol.label for symbol in diagram.symbols]
        decision = next(symbol for symbol in diagram.symbols if symbol.label == "decision")
        assert f"{decision.id} decision" in "".join(text for row in canvas.render_rows() for text, _ in row)

        await user.click(user.get_screen_offset(canvas, diagram.sketch.strokes[decision.ink[0].stroke][3]))
        assert view.symbols.current.id == decision.id
        assert f"{decision.id} is a decision" in user.get_text()

        await user.click(view.symbols.region.offset + (8, 1))  # noqa: RUF005
        await user.press("down", "down")
        chosen = [
            text
            for row in canvas.render_rows()
            for text, tone in row
            if tone & tones.LABEL and tone & tones.SELECTED
        ]
        assert chosen == ["s3 data"]

        await user.press("s")
        confidences = [symbol.confidence for symbol in view.symbols.rows]
        assert confidences == sorted(symbol.confidence for symbol in diagram.symbols)
        await user.press("slash")
        await user.answer("PROC")
        assert get_labels(view) == ["process", "process"]
        await user.press("escape")
        assert len(get_labels(view)) == len(diagram.symbols)


async def test_a_circle_is_round_and_follows_pan_and_zoom(app, tmp_path):
    page = SketchBuilder(tremor=0)
    page.oval("circle", 0, 0, 100, 100)
    async with app(page.save(tmp_path / "a.inkml"), size=(80, 24)) as user:
        canvas = user.view.canvas

        def get_extent():
            cells = np.array(sorted(find_ink_cells(canvas)))
            return cells.min(axis=0), np.ptp(cells, axis=0) + 1

        _, (columns, rows) = get_extent()
        assert columns == pytest.approx(2 * rows, abs=2) and rows > 14
        await user.press("minus", "minus")
        corner, (smaller, _) = get_extent()
        assert smaller == pytest.approx(columns / 2, abs=2)
        await user.drag((20, 10), (24, 12), button=3)
        assert (get_extent()[0] - corner).tolist() == [4, 2]
        await user.press("right")
        assert get_extent()[0][0] < corner[0]
        await user.send_mouse_event(events.MouseScrollUp, (20, 10))
        await user.wait_until(lambda: get_extent()[1][0] > smaller)
        await user.press("0")
        assert get_extent()[1][0] == columns


async def test_a_dragged_region_is_recognised_alone(app, chart):
    async with app(chart, "flowchart") as user:
        view, everything = user.view, get_labels(user.view)
        await user.drag(
            user.get_screen_offset(view.canvas, (70, 10)), user.get_screen_offset(view.canvas, (330, 240))
        )
        assert sorted(get_labels(view)) == ["arrow", "data", "terminator", "text", "text"]
        assert "region" in user.get_text() and find_ink_cells(view.canvas, tones.FAINT)
        await user.press("escape")
        assert get_labels(view) == everything
        await user.press("plus", "plus", "r")
        assert 0 < len(get_labels(view)) < len(everything)


async def test_layers_and_methods(app, chart, diagram):
    chart.write_text(chart.read_text().replace(">data<", ">process<"))
    async with app(chart, "flowchart") as user:
        view = user.view

        async def layer(name):
            await user.press("l")
            await user.answer(name)
            return user.get_tree_texts(view.details.outline)

        assert "process read as data s3" in await layer("errors")
        assert user.get_screen_offset(
            view.canvas, diagram.sketch.strokes[diagram.symbol("s3").ink[0].stroke][0]
        ) in {view.canvas.content_region.offset + cell for cell in find_ink_cells(view.canvas, tones.ERROR)}
        assert "s5 s1→s3" in await layer("links")
        assert (await layer("primitives"))[0] == "ellipse: 0"
        for name, groups in inklogic.segment(chart).groups.items():
            assert len(await layer(f"{name} groups")) == len(groups)

        await user.press("m")
        await user.click("temporal ")
        other = inklogic.recognize(chart, "flowchart", "temporal")
        assert get_labels(view) == [symbol.label for symbol in other.symbols]
        assert view.result.changes == tuple(inklogic.changes(diagram, other))
        assert "flowchart · temporal" in user.get_text()


async def test_the_why_tree_highlights_ink_and_opens_the_rule(app, chart):
    async with app(chart, "flowchart") as user:
        view, outline = user.view, user.view.details.outline
        await user.press("n", "n", "enter")
        whole = find_ink_cells(view.canvas, tones.HIGHLIGHT)
        await user.press("down")
        assert "side slopes up to the right" in outline.current.text
        side = find_ink_cells(view.canvas, tones.HIGHLIGHT)
        assert side and side < whole and len(side) < len(whole) / 3

        await user.press("w")
        await user.answer("process")
        await user.click("s3 is not a process")
        assert find_ink_cells(view.canvas, tones.HIGHLIGHT) < whole
        await user.press("e")
        editor = user.view.editor
        assert user.view.path == domains.DIRECTORY / "flowchart" / "nodes.shapes"
        assert editor.document.get_line(editor.cursor_location[0]).split()[0] == "vertical"


async def test_the_file_list_handles_an_invalid_file_and_multiple_pages(app, chart):
    (chart.parent / "[b]ad.inkml").write_text("<ink><trace>1 2, oops</trace>")
    pages = (
        '<page width="900" height="900"><layer>'
        + "".join(
            f'<stroke tool="pen" color="black" width="1">{" ".join(map(str, stroke.ravel()))}</stroke>'
            for stroke in draw_flow_chart().strokes[:count]
        )
        + "</layer></page>"
        for count in (1, 20)
    )
    (chart.parent / "notes.xoj").write_text(f"<xournal>{''.join(pages)}</xournal>")
    async with app(chart.parent, "flowchart") as user:
        view = user.view
        assert (
            "[b]ad.inkml" in user.get_notifications()
            and "[b]ad.inkml" in user.get_text()
            and not get_labels(view)
        )
        await user.click("chart.inkml")
        assert "decision" in get_labels(view)
        await user.press("right_square_bracket")
        assert "notes.xoj · page 1" in user.get_text() and len(get_labels(view)) == 1
        await user.press("right_curly_bracket")
        assert "notes.xoj · page 2" in user.get_text() and "data" in get_labels(view)


async def test_nets_faults_and_export(app, tmp_path):
    async with app() as user:
        view = user.view
        assert view.files.current.title == "flowchart" and "decision" in get_labels(view)
        await user.click("circuit")
        diagram = inklogic.recognize(view.request.file, "circuit")
        assert get_labels(view) == [symbol.label for symbol in diagram.symbols]
        assert [remark.text for remark in view.result.faults] == [fault.message for fault in diagram.faults]
        await user.press("slash")
        await user.answer("wire")
        assert view.details.outline.current.text.startswith("Net n")

        (output := tmp_path / "out.json").write_text("mine")
        for reply, is_written in (("n", False), ("y", True)):
            await user.press("x")
            await user.answer("json")
            await user.answer(str(output))
            await user.press(reply)
            assert (output.read_text() != "mine") == is_written
        assert json.loads(output.read_text())["nets"] == diagram.to_dict()["nets"]
