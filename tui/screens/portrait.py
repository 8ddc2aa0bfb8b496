"""The shapes view's panes: the domain's shapes, their parts and their constraints."""

from dataclasses import dataclass, field

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import DescendantBlur, DescendantFocus

from inklogic import Claim, InklogicError, Portrait, Remark, counted
from inklogic.tui import tones
from inklogic.tui.backend import domains
from inklogic.tui.screens.base import View
from inklogic.tui.screens.figure import (
    MARK_TONES,
    TENSION,
    build_figure,
    build_hierarchy,
    compute_portrait_box,
    find_nearest_part,
)
from inklogic.tui.widgets.dialogs import set_titles
from inklogic.tui.widgets.page_canvas import PageCanvas
from inklogic.tui.widgets.remark_tree import RemarkTree
from inklogic.tui.widgets.slider import Slider
from inklogic.tui.widgets.table import TableCell, TableColumn, TextTable
from inklogic.tui.workers import run_as_worker

BAR_WIDTH = 10  # characters for a relevance of 1


@dataclass
class FormEdits:
    """The unsaved changes to one form."""

    threshold: float | None = None
    choices: dict[str, bool] = field(default_factory=dict)  # per-constraint overrides of the threshold
    edits: dict[str, bool] = field(default_factory=dict)  # differences from the saved file


class PortraitView(View):
    def __init__(self) -> None:
        super().__init__()
        self.graph, self.parts = (RemarkTree(name, depth=99, wraps=False) for name in ("graph", "parts"))
        self.canvas, self.trail = PageCanvas("portrait"), RemarkTree("trail")
        self.slider = Slider("Threshold", id="threshold")
        columns = [TableColumn("", 2), TableColumn("constraint"), TableColumn("relevance", BAR_WIDTH + 5)]
        self.claims = TextTable[Claim](
            columns, self._build_cells, id="claims", classes=None, empty="No constraints."
        )
        self.kinds = TextTable[str](
            [TableColumn("", 1), TableColumn("")],
            lambda kind: ["■" if kind in self.shown else "□", (kind, MARK_TONES.get(kind, tones.GUIDE))],
            id="kinds",
        )
        self.shown = set(MARK_TONES)
        self.portrait: Portrait | None = None
        self.revisions: dict[tuple[str, str, int], FormEdits] = {}
        self.revision = FormEdits()

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield from (set_titles(self.graph, "Shapes"), self.canvas)
            with Horizontal(id="lists"):
                yield from (set_titles(self.parts, "Parts"), set_titles(self.kinds, "Marks"))
        with Horizontal(id="lower"):
            yield Vertical(self.slider, self.claims, id="claim-pane", classes="pane")
            yield set_titles(self.trail, "Trail")

    def on_mount(self) -> None:
        self.kinds.fill([*MARK_TONES, TENSION])

    def is_kept(self, claim: Claim) -> bool:
        return self.revision.choices.get(claim.text, claim.is_kept)

    def _build_cells(self, claim: Claim) -> list[TableCell]:
        is_kept = self.is_kept(claim)
        full_count, half_count = divmod(round(2 * BAR_WIDTH * min(claim.relevance, 1)), 2)
        bar = (
            "required" if claim.is_required else f"{claim.relevance:.2f} {'━' * full_count}{'╸' * half_count}"
        )
        return [
            ("✓" if is_kept else "·") + "*" * (claim.text in self.revision.edits),
            (claim.text, tones.INK if is_kept and not claim.is_minor else tones.WIRE),
            (bar, tones.get_hue(0) if is_kept else tones.FAINT),
        ]

    @run_as_worker("graph")
    async def load(self) -> None:
        self.canvas.show(self.canvas.plot_layers, self.canvas.annotations, "Loading…")
        label, self.app.taught_label = self.app.taught_label or (self.portrait and self.portrait.label), None
        try:
            graph = await self.app.backends.domain.call(domains.build_shape_tree, self.app.domain)
        except InklogicError:
            self.portrait = None
            self.graph.fill(())
            self.claims.fill(())
            self.canvas.show([], message="The domain does not load.")
            raise
        self.graph.fill(graph)
        self.graph.find(lambda remark: remark.symbols == (label,))
        self.load_portrait(self.portrait.form if self.portrait and self.portrait.label == label else 0)

    @on(RemarkTree.Moved, "#graph")
    def _select_shape(self) -> None:
        self.load_portrait(0)

    @run_as_worker("portrait")
    async def load_portrait(self, form: int) -> None:
        if not self.graph.current:
            return
        key = self.app.domain, self.graph.current.symbols[0], form
        revision, previous, claim = (
            self.revisions.setdefault(key, FormEdits()),
            self.portrait,
            self.claims.current,
        )
        self.canvas.border_subtitle = "drawing…"
        await self.app.debounce()
        portrait = await self.app.backends.domain.call(domains.build_portrait, *key, revision.threshold)
        self.portrait, self.revision, self.slider.value = portrait, revision, portrait.threshold
        is_same = previous and (previous.label, previous.form, build_hierarchy(previous)) == (
            portrait.label,
            portrait.form,
            build_hierarchy(portrait),
        )
        if not is_same:
            self.parts.fill([build_hierarchy(portrait)])
            self.canvas.fit(compute_portrait_box(portrait))
        forms = f"{portrait.form + 1}/{len(portrait.forms)} {portrait.forms[portrait.form]}"
        set_titles(self.canvas, portrait.label, forms * (len(portrait.forms) > 1))
        self.slider.refresh()
        self.list_claims(claim.text if claim and is_same else None)

    def _get_highlighted_parts(self) -> set[int]:
        names = self.parts.current.symbols if self.parts.current else ()
        return {
            index
            for index, part in enumerate(self.portrait.parts if self.portrait else ())
            if part.name in names
        }

    @on(RemarkTree.Moved, "#parts")
    def _select_part(self) -> None:
        self.list_claims(None)

    def list_claims(self, selected_text: str | None) -> None:
        if not (portrait := self.portrait):
            return
        self.revision.edits = {
            claim.text: self.is_kept(claim)
            for claim in portrait.claims
            if self.is_kept(claim) != claim.is_stated
        }
        highlighted = self._get_highlighted_parts()
        rows = [claim for claim in portrait.claims if not highlighted or claim.parts & highlighted]
        rows.sort(key=lambda claim: (not claim.is_required, claim.is_minor, -claim.relevance))
        self.claims.fill(
            rows, next((index for index, claim in enumerate(rows) if claim.text == selected_text), 0)
        )
        kept, edits = sum(map(self.is_kept, rows)), len(self.revision.edits)
        unsaved = f"{counted(edits, 'change')} not saved" * bool(edits)
        set_titles(self.query_one("#claim-pane"), f"{kept} kept, {len(rows) - kept} dropped", unsaved)
        self.paint()

    @on(TextTable.Moved, "#claims")
    @on(DescendantFocus, "#claims")
    @on(DescendantBlur, "#claims")
    def paint(self) -> None:
        if not self.portrait:
            return
        claim, highlighted = self.claims.current, self._get_highlighted_parts()
        marked = [
            row
            for row in self.claims.rows
            if highlighted and self.is_kept(row) and row.notation in self.shown
        ]
        if claim and self.focused is self.claims:
            highlighted, marked = set(claim.parts), [claim]
        self.canvas.show(*build_figure(self.portrait, highlighted, marked, TENSION in self.shown))
        trail = [Remark(claim.text, children=tuple(map(Remark, claim.trail)))] if claim else []
        is_browsing_claims = self.focused in (self.claims, self.trail) or not self.portrait.summary
        self.trail.fill(trail if is_browsing_claims else [Remark(self.portrait.summary), *trail])

    def on_page_canvas_clicked(self, event: PageCanvas.Clicked) -> None:
        if self.portrait:
            name = find_nearest_part(self.portrait, event.point)
            self.parts.fill(self.parts.remarks)
            self.parts.find(lambda remark: remark.symbols == (name,))
            self.list_claims(None)
