import inklogic
from inklogic import domains
from tests.support import schematics


def load_symbols(chart):
    return {symbol.id: symbol for symbol in inklogic.recognize(chart, "flowchart").symbols}


async def test_labels_text_and_links_are_saved_undone_and_redone(app, chart):
    ink, corrections = chart.read_bytes(), chart.with_name("chart.inkml.corrections.json")
    async with app(chart, "flowchart") as user:
        view = user.view
        await user.press("n", "n", "c")
        await user.answer("process")
        assert view.symbols.current[:2] == ("s3", "process")
        assert user.get_tree_texts(view.details.outline) == ["s3 is process, and was data"]
        relabeled = corrections.read_bytes()

        await user.press("t")
        await user.answer("[b]R1[/]")
        await user.press("v")
        await user.answer("10k")
        assert "[b]R1[/]" in user.get_text()
        await user.press("n", "n", "k")
        await user.click("target ")
        await user.answer("nothing")
        symbols = load_symbols(chart)
        assert (symbols["s3"].label, symbols["s3"].text, symbols["s3"].value) == (
            "process",
            "[b]R1[/]",
            "10k",
        )
        assert (symbols["s5"].source, symbols["s5"].target) == ("s1", None)
        assert any("s5" in fault.symbols for fault in view.result.faults)

        await user.press("u", "u", "u")
        assert corrections.read_bytes() == relabeled and view.result.symbols["s5"].target == "s3"
        await user.press("u")
        assert not corrections.exists() and view.result.symbols["s3"].label == "data"
        await user.press("U")
        assert view.result.symbols["s3"].label == "process"
        await user.press("X", "enter")
        assert inklogic.list_corrections(chart) == [] and view.result.symbols["s3"].label == "data"

        corrections.write_bytes(relabeled)
        await user.press("u")
        assert (
            "something else has changed it" in user.get_notifications()
            and corrections.read_bytes() == relabeled
        )
    assert chart.read_bytes() == ink


async def test_ink_is_grouped_by_marks_or_numbers(app, chart, diagram):
    async with app(chart, "flowchart") as user:
        view, (oval,), word = user.view, diagram.symbol("s1").ink, diagram.symbol("s2").ink
        await user.press("n", "space")
        await user.click(user.get_screen_offset(view.canvas, diagram.sketch.strokes[0][0]), ctrl=True)
        await user.press("c")
        await user.answer("connection")
        assert view.result.symbols["s1"][1:3] == ("connection", (oval, *word))

        await user.press("g")
        await user.answer("9999")
        await user.press("enter")
        assert "no stroke 9999" in user.get_notifications()
        await user.press("g")
        await user.answer("0")
        await user.answer("terminator")
        assert [symbol[1:3] for symbol in view.symbols.rows[:2]] == [("terminator", (oval,)), ("text", word)]


async def test_a_bundled_example_is_corrected_in_a_copy(app, tmp_path):
    before = sorted(domains.DEMO_SKETCH.parent.iterdir())
    async with app() as user:
        await user.press("c")
        await user.answer("connection")
        await user.press("escape")
        assert user.view.result.symbols["s1"].label == "terminator"
        await user.press("c")
        await user.answer("connection")
        await user.answer(str(copy := tmp_path / "mine.inkml"))
        assert user.view.result.symbols["s1"].label == load_symbols(copy)["s1"].label == "connection"
    assert sorted(domains.DEMO_SKETCH.parent.iterdir()) == before


async def test_transcribed_text_is_shown_and_corrected_through_its_owner(app, chart):
    async with app(chart, "flowchart") as user:
        assert 'text "START"' in user.get_text()
        await user.press("t")
        assert user.view.value == "START"
        await user.answer("Begin")
        assert 'terminator "Begin"' in user.get_text() and "START" not in user.get_text()


async def test_nets_are_joined_and_the_join_is_undone(app, tmp_path):
    file = schematics.logic().save(tmp_path / "logic.inkml")
    nets = inklogic.recognize(file, "logic").nets
    first, second = (net.wires[0] for net in nets[:2])
    async with app(file, "logic") as user:
        while user.view.symbols.current.id != first:
            await user.press("n")
        await user.press("j")
        await user.press("enter")
        await user.answer(second)
        assert len(inklogic.recognize(file, "logic").nets) == len(nets) - 1
        await user.press("u")
        assert inklogic.list_corrections(file) == []
