"""The teaching view: draw a symbol or bring one from the sketch, name it, and save it."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, ScrollableContainer, Vertical
from textual.widgets import Button, Checkbox, Input, Static

from inklogic import InklogicError, counted, printable
from inklogic.tui import tones
from inklogic.tui.backend import domains
from inklogic.tui.backend.messages import Array, Box, Ink
from inklogic.tui.screens.base import View
from inklogic.tui.widgets.dialogs import set_titles
from inklogic.tui.widgets.editor import highlight_line
from inklogic.tui.widgets.pen_grid import PenGrid
from inklogic.tui.widgets.plot import Annotation, PackedPaths, PlotLayer, compute_box
from inklogic.tui.workers import run_as_worker

MARGIN = 0.15  # around imported ink, as a fraction of its size
INSTRUCTIONS = (
    "Drag on the grid to draw. Or move with the arrows, press space at each corner, and enter at the end."
)


class GridState(NamedTuple):
    strokes: list[Array]
    box: Box


BLANK = GridState([], (0, 0, 400, 400))


class TeachView(View):
    NAME = "teach"
    HELP_TEXT = f"{INSTRUCTIONS} To teach ink of a sketch, select or mark it there and press a."
    AUTO_FOCUS = "#grid"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", tooltip="Add the shape to the domain"),
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo the last stroke, or the clearing"),
        Binding("c", "clear", "Clear", tooltip="Clear the grid"),
        Binding("n", "focus('#name')", "Name", tooltip="Name the shape"),
        Binding("escape", "focus('#grid')", "Grid", show=False, tooltip="Go back to the grid"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.description = PenGrid("grid"), Static(id="description")
        self.label = Input(placeholder="name of the shape", id="name", compact=True)
        self.options = {
            name: Checkbox(name.replace("_", " "), id=name, compact=True)
            for name in ("any_orientation", "mirrored")
        }
        self.history = [BLANK]  # the state after each change, for undo
        self._saved: list[Array] | None = None

    @property
    def strokes(self) -> list[Array]:
        return self.history[-1].strokes

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield self.grid
            with Vertical(id="side"):
                with set_titles(Vertical(id="lesson", classes="pane"), "Shape"):
                    yield from (self.label, Horizontal(*self.options.values()))
                    with Horizontal(classes="buttons"):
                        yield Button("Undo", action="screen.undo", id="undo", compact=True)
                        yield Button("Clear", action="screen.clear", id="clear", compact=True)
                        yield Button("Save", "primary", action="screen.save", id="save", compact=True)
                yield set_titles(ScrollableContainer(self.description, classes="pane"), "Description")

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._load_description())

    def list_unsaved(self) -> Iterator[str]:
        if self.strokes and self.strokes is not self._saved:
            yield f"the drawing of {self.label.value.strip() or 'a shape'}"

    def set_strokes(self, strokes: list[Array]) -> None:
        points = np.concatenate(strokes)
        margin = MARGIN * np.ptp(points, axis=0).max()
        self._push_drawing(
            GridState(strokes, compute_box(np.concatenate([points - margin, points + margin])))
        )
        self.label.focus()

    def on_pen_grid_drawn(self, event: PenGrid.Drawn) -> None:
        self._push_drawing(self.history[-1]._replace(strokes=[*self.strokes, event.stroke]))

    def action_undo(self) -> None:
        if not self.grid.cancel_stroke() and len(self.history) > 1:
            self.history.pop()
            self.load()

    def action_clear(self) -> None:
        self.grid.cancel_stroke()
        if self.strokes:
            self._push_drawing(BLANK)

    def _push_drawing(self, drawing: GridState) -> None:
        self.history.append(drawing)
        self.load()

    def load(self) -> None:
        if self.grid.box != (box := self.history[-1].box):
            self.grid.fit(box)
        set_titles(self.grid, "Drawing", counted(len(self.strokes), "stroke"))
        self._paint_parts([])
        self._load_description()

    def _paint_parts(self, parts: list[tuple[str, Ink]]) -> None:
        paths, annotations = PackedPaths(self.strokes), []
        point_tones = np.full(len(paths.points), tones.INK)
        for index, (name, ink) in enumerate(parts):
            point_tones[indices := paths.get_indices(ink)] = tone = tones.get_hue(index % 2)
            annotations.append(
                Annotation(
                    (name.rpartition(".")[2],), compute_box(paths.points[indices[[len(indices) // 2]]]), tone
                )
            )
        self.grid.show([PlotLayer(paths, point_tones)], annotations)

    @on(Input.Changed)
    @on(Checkbox.Changed)
    def _handle_option_change(self) -> None:
        self._load_description()

    @run_as_worker("describe")
    async def _load_description(self) -> None:
        if not self.strokes:
            self._show_hint(INSTRUCTIONS)
            return
        await self.app.debounce()
        options = {name: checkbox.value for name, checkbox in self.options.items()}
        try:
            text, parts = await self.app.backends.domain.call(
                domains.describe_drawing, self.app.domain, self.strokes, self.label.value.strip(), **options
            )
        except InklogicError as error:
            self._show_hint(str(error).removeprefix("the strokes: "))
            return
        is_dark = self.app.current_theme.dark
        lines = (
            line[: len(line) - len(line.lstrip())][::2] + " ".join(line.split()) for line in text.splitlines()
        )
        self.description.update(Text("\n").join(highlight_line(line, is_dark) for line in lines))
        self._paint_parts(parts)

    def _show_hint(self, text: str) -> None:
        self.description.update(Text(printable(text), "dim"))

    @on(Input.Submitted)
    def _save_on_submit(self) -> None:
        self.action_save()

    @run_as_worker()
    async def action_save(self) -> None:
        strokes, name = self.strokes, self.label.value.strip()
        if not (strokes and name):
            self.app.show_message("Name the shape first." if strokes else "Draw the shape first.")
            (self.label if strokes else self.grid).focus()
        elif directory := await self.app.ensure_writable_domain():
            options = {name: checkbox.value for name, checkbox in self.options.items()}
            label, summary = await self.app.backends.domain.call_shielded(
                domains.teach_shape, directory, strokes, name, **options
            )
            self._saved, self.app.taught_label = strokes, label
            self.app.show_message(f"{summary}. F3 shows it.")
            self.app.poll_domain_files()
