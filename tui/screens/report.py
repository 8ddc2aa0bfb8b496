"""The domain report: the tables of `analyze`, as heat maps."""

from collections.abc import Iterator
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, ScrollableContainer, Vertical
from textual.widgets import Static

from inklogic import InklogicError
from inklogic.tui.backend import domains
from inklogic.tui.screens.base import View
from inklogic.tui.widgets.dialogs import Prompt, escape_text, set_titles
from inklogic.tui.widgets.heat_map import HeatMap, HeatMapData
from inklogic.tui.widgets.table import TableColumn, TextTable
from inklogic.tui.workers import run_as_worker


def build_matrices(analysis: dict[str, Any]) -> Iterator[HeatMapData]:
    yield HeatMapData(
        "distinctness",
        "How distinct each symbol is to each recogniser, from 0 to 1. Trust the strongest colour in a row.",
        {label: statistics["distinctness"] for label, statistics in analysis["labels"].items()},
    )
    if analysis["weights"]:
        yield HeatMapData(
            "credibility", "The weight of each source of evidence in the joint method.", analysis["weights"]
        )
    source = (
        f"{analysis['sketches']} labelled sketches" if analysis["sketches"] else "held-out writers in the fit"
    )
    captions = {
        "measured": f"How often each row was read as each column, on {source}.",
        "predicted": f"Percent of each row taken for each column, from {analysis['instances']} instances.",
    }
    for kind, caption in captions.items():
        for recognizer, cells in analysis[kind].items():
            yield HeatMapData(f"{recognizer}, {kind}", caption, cells, is_confusion=True)


class ReportView(View):
    NAME = "report"
    HELP_TEXT = (
        "Which symbols will be confused, and which recogniser to trust. In a confusion, red is a mistake."
    )
    AUTO_FOCUS = "#tables"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "measure", "Measure", tooltip="Measure the confusions on a directory of labelled ink")
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tables = TextTable[HeatMapData]([TableColumn("")], lambda matrix: [matrix.title], id="tables")
        self.caption, self.heat_map = Static(classes="hint"), HeatMap()
        self.pane = Vertical(self.caption, ScrollableContainer(self.heat_map), id="map-pane", classes="pane")

    def compose_body(self) -> ComposeResult:
        yield Horizontal(set_titles(self.tables, "Tables"), self.pane)

    def load(self) -> None:
        self._run_analysis([])

    @run_as_worker("analyze")
    async def _run_analysis(self, labeled_paths: list[str]) -> None:
        self.caption.update(
            "Trying each recogniser on that ink…" if labeled_paths else "Drawing and comparing the shapes…"
        )
        try:
            analysis = await self.app.backends.slow.call_cancellable(
                domains.analyze_domain, self.app.domain, labeled_paths
            )
        except InklogicError as error:
            self.caption.update(escape_text(str(error)))
            return
        self.tables.fill(list(build_matrices(analysis)), self.tables.cursor or 0)
        self._show_selected()

    def on_resize(self) -> None:
        self.call_after_refresh(self.heat_map.show)

    @on(TextTable.Moved)
    def _show_selected(self) -> None:
        if matrix := self.tables.current:
            set_titles(self.pane, matrix.title)
            self.caption.update(escape_text(matrix.caption))
            self.heat_map.show(matrix)

    @run_as_worker()
    async def action_measure(self) -> None:
        if path := await self.app.push_screen_wait(
            Prompt("Labelled ink: a file or a directory", self.app.path or "")
        ):
            self._run_analysis([self.app.expand_path(path)])
