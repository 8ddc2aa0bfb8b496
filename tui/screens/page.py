"""The sketch view's panes and their shared selection."""

from pathlib import Path
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import DescendantBlur, DescendantFocus
from textual.widgets import Input

from inklogic import counted
from inklogic.tui.backend import pages
from inklogic.tui.backend.messages import Ink, PageResult, SymbolRecord
from inklogic.tui.screens.base import View
from inklogic.tui.screens.page_renderer import PageRenderer, get_tone
from inklogic.tui.tones import INK
from inklogic.tui.widgets.details import WHY, DetailsPane
from inklogic.tui.widgets.dialogs import Picker, set_titles
from inklogic.tui.widgets.page_canvas import PageCanvas
from inklogic.tui.widgets.plot import compute_box
from inklogic.tui.widgets.remark_tree import RemarkTree
from inklogic.tui.widgets.symbols import SymbolTable
from inklogic.tui.widgets.table import TableColumn, TextTable
from inklogic.tui.workers import run_as_worker


class FileEntry(NamedTuple):
    title: str
    file: str
    domain: str | None = None  # set for bundled examples

    @classmethod
    def from_path(cls, file: str) -> FileEntry:
        return cls(Path(file).name, file)


class PageView(View):
    AUTO_FOCUS = "#symbols"

    def __init__(self) -> None:
        super().__init__()
        self.files = TextTable[FileEntry]([TableColumn("")], lambda entry: [entry.title], id="files")
        self.canvas, self.details = PageCanvas("page"), DetailsPane()
        self.symbols = SymbolTable(self._get_tone, lambda item: not self.marked.isdisjoint(item.ink))
        self.filter = Input(placeholder="/ filter", id="filter", compact=True)
        self.renderer: PageRenderer | None = None
        self.marked: set[tuple[int, int, int]] = set()

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield set_titles(self.files, "Files")
            yield self.canvas
            with Vertical(id="side"):
                yield set_titles(
                    Vertical(self.filter, self.symbols, id="symbol-pane", classes="pane"), "Symbols"
                )
                yield self.details

    @property
    def result(self) -> PageResult | None:
        return self.renderer.result if self.renderer else None

    @property
    def selected_ink(self) -> Ink:
        """The marked ink if there is any, otherwise the ink of the selected symbol."""
        return tuple(sorted(self.marked)) or (self.symbols.current.ink if self.symbols.current else ())

    def _get_tone(self, item: SymbolRecord) -> int:
        return get_tone(item.label, self.result.domain) if self.result else INK

    @on(RemarkTree.Moved, "#outline")
    def paint(self) -> None:
        if renderer := self.renderer:
            outline = self.details.outline
            highlighted = (
                renderer.get_point_indices(outline.current)
                if outline.current and self.focused is outline
                else None
            )
            self.canvas.show(*renderer.build_layers(self.symbols.current, self.marked, highlighted))
            if highlighted is not None and len(highlighted):
                self.canvas.reveal(compute_box(renderer.paths.points[highlighted]))

    @on(DescendantFocus, "#outline")
    @on(DescendantBlur, "#outline")
    def _repaint_on_focus(self) -> None:
        self.paint()

    @on(SymbolTable.Moved, "#symbols")
    def _handle_selection(self) -> None:
        self.details.select_tab(WHY)
        self.show_selection()
        if self.renderer and self.symbols.current:
            self.canvas.reveal(self.renderer.boxes[self.symbols.current.id])

    def show_selection(self) -> None:
        symbols, pane = self.symbols, self.query_one("#symbol-pane")
        count = f"{len(symbols.rows)} of " * bool(symbols.filter_text) + counted(len(symbols.items), "symbol")
        set_titles(pane, count.capitalize(), "most doubtful first" * symbols.is_sorted_by_confidence)
        self.details.set_content(WHY, (), "Explaining…" if symbols.current else " ")
        self.paint()
        self._load_explanation(self.result, symbols.current)

    def select(self, name: str) -> None:
        if all(item.id != name for item in self.symbols.rows):
            with self.prevent(Input.Changed):
                self.filter.value = self.symbols.filter_text = ""
        self.symbols.list_items(selected_id=name)
        self._handle_selection()

    def on_page_canvas_clicked(self, event: PageCanvas.Clicked) -> None:
        if self.renderer and (hit := self.renderer.find_item(event.point, event.radius)):
            if event.is_adding:
                self.marked ^= {hit[1]}
            self.select(hit[0].id)

    @on(Input.Changed, "#filter")
    def _apply_filter(self, event: Input.Changed) -> None:
        previous, self.symbols.filter_text = self.symbols.current, event.value
        self.symbols.list_items(selected_id=previous.id if previous else None)
        self._handle_selection()

    @on(Input.Submitted, "#filter")
    def _focus_symbols(self) -> None:
        self.symbols.focus()

    @on(SymbolTable.Activated, "#symbols")
    def _focus_outline(self) -> None:
        self.details.outline.focus()

    @on(RemarkTree.Activated, "#outline")
    def _open_remark(self) -> None:
        remark = self.details.outline.current
        if remark and remark.symbols and not remark.file:
            self.select(remark.symbols[0])
        else:
            self.open_source(remark)

    def action_source(self) -> None:
        outline = self.details.outline
        cited = (node for remark in outline.remarks for node in remark.walk() if node.file)
        self.open_source(outline.current if self.focused is outline else next(cited, None))

    def action_mark(self) -> None:
        if item := self.symbols.current:
            self.marked = (
                self.marked.difference(item.ink)
                if self.marked >= set(item.ink)
                else self.marked.union(item.ink)
            )
            self.symbols.refresh()
            self.paint()

    def action_step(self, steps: int) -> None:
        self.symbols.action_move(steps)

    def action_sort(self) -> None:
        self.symbols.sort()

    def action_next_tab(self) -> None:
        self.details.select_next_tab()
        self.details.outline.focus()
        self.paint()

    @run_as_worker("why")
    async def _load_explanation(self, result: PageResult | None, item: SymbolRecord | None) -> None:
        if result and item:
            await self.app.debounce()
            self.details.set_content(
                WHY, *await self.app.fetch_remarks(pages.explain_symbol, result.handle, item.id)
            )
            self.paint()

    @run_as_worker()
    async def action_why_not(self) -> None:
        if not (self.result and (item := self.symbols.current)):
            return
        result, subject = self.result, self.selected_ink if self.marked else item.id
        labels = [label for label in result.domain.labels if self.marked or label != item.label]
        title = "Why is the marked ink not…" if self.marked else f"Why is {item.id} not…"
        if (label := await self.app.push_screen_wait(Picker(title, labels))) and self.check_result_is_current(
            result
        ):
            self._load_why_not(result, subject, label)

    def check_result_is_current(self, result: PageResult) -> bool:
        """Return whether `result` is still displayed, and warn if not: recognition reassigns symbol ids."""
        if result is not self.result:
            self.app.show_message("The page was read again meanwhile. Please ask once more.")
        return result is self.result

    @run_as_worker("why")
    async def _load_why_not(self, result: PageResult, subject: str | Ink, label: str) -> None:
        self.details.select_tab(WHY)
        self.details.set_content(WHY, (), f"Solving with {label} forced…")
        self.details.set_content(
            WHY, *await self.app.fetch_remarks(pages.explain_rejection, result.handle, subject, label)
        )
        self.details.outline.toggle((0, 0))
        self.details.outline.focus()
        self.paint()
