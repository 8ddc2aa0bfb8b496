import inklogic
from inklogic import domains
from tests.support.drawing import SketchBuilder

NO_DATA = 'cost(symbol(N),unwanted,90000) :- chosen(N), candidate(N,"data").\n'


def get_labels(user):
    return {item.label for item in user.app.sketch.symbols.rows}


async def test_faults_are_shown_inline_and_an_invalid_rule_keeps_the_last_result(app, chart, domain_copy):
    file = domain_copy / "nodes.shapes"
    file.write_bytes(original := file.read_bytes().replace(b"\n", b"\r\n"))
    async with app(chart, domain_copy) as user:
        await user.press("n", "n", "e")
        view, before = user.view, get_labels(user)
        row = view.editor.cursor_location[0]
        assert len({span.style for span in view.editor.get_line(row).spans}) == 2  # 'form' and its name
        await user.press("end", "enter")
        await user.type("tinny top required")  # the editor indents after the colon
        assert "◀ unknown constraint or shape 'tinny'" in next(
            line for line in user.get_lines() if "tinny top" in line
        )

        await user.press("ctrl+q")
        assert "nodes.shapes" in user.get_text()
        await user.click("Cancel")
        await user.press("ctrl+s")
        assert (
            file.read_bytes().replace(b"        tinny top required\r\n", b"") == original != file.read_bytes()
        )
        assert "tinny" in user.get_notifications() and get_labels(user) == before

        await user.press(*["left"] * len("y top required"), "backspace", "ctrl+s")
        assert not view.faults and not list(view.list_unsaved())
        expected = inklogic.recognize(chart, domain_copy).symbols
        assert [item.confidence for item in user.app.sketch.symbols.rows] == [
            symbol.confidence for symbol in expected
        ]


async def test_an_external_edit_triggers_recognition(app, chart, domain_copy):
    file = domain_copy / "context.lp"
    async with app(chart, domain_copy) as user:
        await user.press("f5")
        await user.click("context.lp")
        view = user.view
        file.write_text(NO_DATA)
        await user.wait_until(lambda: "data" not in get_labels(user) and view.editor.text == NO_DATA)
        assert any(text.endswith("and was data") for text in user.get_tree_texts(view.changes))

        await user.type("% ")
        file.write_text(external_text := f"{NO_DATA}% theirs\n")
        await user.press("ctrl+s", "n")
        assert file.read_text() == external_text and view.editor.text == f"% {NO_DATA}"
        await user.press("ctrl+s", "y")
        assert file.read_text() == f"% {NO_DATA}" and "data" in get_labels(user)


async def test_a_bundled_rule_is_saved_in_a_copy(app, tmp_path):
    bundled = (domains.DIRECTORY / "flowchart" / "text.shapes").read_text()
    async with app(size=(80, 24)) as user:
        await user.press("f5", "ctrl+o")
        await user.answer("text")
        await user.answer("# mine")
        await user.press("ctrl+s")
        (tmp_path / "taken.txt").touch()
        await user.answer(str(tmp_path))
        assert "exists already" in user.get_notifications() and list(user.view.list_unsaved()) == [
            "text.shapes"
        ]
        await user.press("ctrl+s")
        await user.answer(str(tmp_path / "mine"))
        assert (tmp_path / "mine" / "text.shapes").read_text() == f"# mine\n{bundled}"
        await user.type("x")
        await user.press("ctrl+q")
        await user.pilot.press("y")
        await user.app.workers.wait_for_complete()
        assert user.app.return_code == 0
    assert (domains.DIRECTORY / "flowchart" / "text.shapes").read_text() == bundled


async def test_a_suggested_edit_is_applied_to_the_buffer(app, write_domain, tmp_path):
    directory = write_domain("shape ring:\n    ellipse outline\n    non-elongated outline    required\n")
    page = SketchBuilder()
    page.oval("ring", 0, 0, 120, 50)
    ink = page.save(tmp_path / "rings.inkml", labelled=True)
    async with app(ink, directory) as user:
        await user.press("f5", "f8", "enter")
        assert "'non-elongated outline' rejects 1 true symbol" in user.get_text()
        await user.press("enter")
        assert "required" not in user.view.editor.text and list(user.view.list_unsaved()) == ["a.shapes"]
        await user.press("ctrl+s")
        assert get_labels(user) == {"ring"}
