import asyncio
import subprocess
import sys
import time

import pytest

import inklogic
from inklogic.tui import tones
from inklogic.tui.backend import pages
from inklogic.tui.backend.messages import PageRequest
from inklogic.tui.backend.process import Backend
from tests.support import symbols


async def test_help_palette_themes_and_domains(app, chart):
    async with app(chart, size=(80, 24)) as user:
        view = user.view
        assert "f1 Help" in user.get_lines()[-1] and "whiteboard" in user.get_lines()[0]
        await user.press("question_mark")
        assert "Drag on the page" in user.get_text() and "Ask why this symbol" in user.get_text()
        await user.press("escape", "d")
        await user.answer("flowchart")
        assert view.symbols.current.label == "terminator"

        def get_colors():
            return {segment.style.color.name for y in range(20) for segment in view.canvas.render_line(y)}

        assert tones.get_color(tones.get_hue(0), is_dark=True) in get_colors()
        await user.press("ctrl+t")
        assert tones.get_color(tones.get_hue(0), is_dark=False) in get_colors()

        await user.press("ctrl+p")
        await user.type("Sort")
        await user.wait_until(lambda: "Sort the symbols by doubt" in user.get_text())
        await user.press("enter")
        await user.wait_until(lambda: view.symbols.is_sorted_by_confidence)
        await user.press("z")
        assert view.symbols.region.width > 70


async def test_the_report_shows_the_analysis_as_heat_maps(app, tmp_path):
    directory = tmp_path / "parts"
    inklogic.teach(directory, [("[b]flag", symbols.draw_flag()), ("house", symbols.draw_house())])
    analysis = inklogic.analyze(directory).to_dict()
    async with app(directory / "examples", directory, size=(80, 24)) as user:
        await user.press("f6")
        await user.click("spatial, predicted")
        assert user.view.heat_map.matrix.cells == analysis["predicted"]["spatial"]
        position = user.find("1 [b]flag")
        cell = f"{analysis['predicted']['spatial']['[b]flag']['[b]flag']:.0f}"
        x = user.get_lines()[position.y].index(cell, position.x + 5)
        assert (
            user.view.get_style_at(x, position.y).bgcolor != user.view.get_style_at(x, position.y + 1).bgcolor
        )
        await user.press("home")
        assert (
            f"{analysis['labels']['house']['distinctness']['spatial']:.2f}"
            in user.get_lines()[user.find("house").y]
        )


async def test_a_backend_survives_exceptions_and_cancels_abandoned_jobs(chart, backends):
    backend = Backend()
    try:
        with pytest.raises(inklogic.InklogicError, match="ZeroDivisionError"):
            await backend.call(divmod, 1, 0)
        blocked_job = asyncio.ensure_future(backend.call_cancellable(time.sleep, 10_000))
        while backend._running is None:
            await asyncio.sleep(0.01)
        blocked_job.cancel()
        result = await backends.page.call(
            pages.recognize_page, PageRequest(str(chart), "flowchart", inklogic.Pick()), None
        )
        answers = [
            await process.call(pages.explain_symbol, result[:2], "s1") for process in (backend, backends.page)
        ]
        assert answers[0] == answers[1]
    finally:
        backend.close()


def test_the_interface_loads_neither_the_solver_nor_scipy(chart):
    script = f"""
import asyncio, sys
from inklogic.tui.backend.process import Backends
from inklogic.tui.app import InklogicApp
from inklogic.tui.screens import report, rules, shapes, teach

async def main():
    app = InklogicApp(backends := Backends.create(), {str(chart)!r}, "flowchart")
    async with app.run_test() as pilot:
        while not app.sketch.details.outline.remarks:
            await pilot.pause(0.05)
    backends.close()

asyncio.run(main())
print([name for name in ("scipy", "clingo", "inklogic.core.solver.client") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=300) == "[]\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs a terminal"),
        (["gone.inkml"], "no such file"),
        (["--domain", "gone"], "neither a directory"),
    ],
)
def test_the_command_reports_startup_errors(run, arguments, cause):
    process = run("tui", *arguments)
    assert process.returncode == 1 and cause in process.stderr
