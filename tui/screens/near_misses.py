"""A dialog that asks whether each variation of a taught shape is still that shape."""

from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Static

from inklogic import InklogicError
from inklogic.tui.backend import domains
from inklogic.tui.backend.process import Backend
from inklogic.tui.tones import INK, get_hue
from inklogic.tui.widgets.canvas import BrailleCanvas
from inklogic.tui.widgets.dialogs import Dialog, escape_text, set_titles
from inklogic.tui.widgets.plot import PackedPaths, PlotLayer, compute_box
from inklogic.tui.workers import run_as_worker


class NearMisses(Dialog[dict[int, bool]]):
    """Returns the answers, keyed by variation number."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer(True)"),
        Binding("n", "answer(False)"),
        Binding("s", "answer(None)"),
    ]

    def __init__(self, backend: Backend, domain: str, label: str) -> None:
        super().__init__()
        self.backend, self.domain, self.label = backend, domain, label
        self.original, self.variation, self.question = (
            BrailleCanvas(),
            BrailleCanvas(),
            Static("Drawing variations…"),
        )
        self.remaining: list[domains.NearMissRecord] = []
        self.answers: dict[int, bool] = {}

    def compose(self) -> ComposeResult:
        with set_titles(
            Vertical(id="near-misses", classes="dialog"), "Near misses", "esc keeps the answers so far"
        ):
            yield Horizontal(set_titles(self.original, self.label), self.variation)
            yield self.question
            with Horizontal(classes="buttons"):
                yield Button("y Yes", "success", action="screen.answer(True)", id="yes", compact=True)
                yield Button("n No", "error", action="screen.answer(False)", id="no", compact=True)
                yield Button("s Skip", action="screen.answer(None)", compact=True)
                yield Button("Close", action="screen.close", compact=True)

    @run_as_worker()
    async def on_mount(self) -> None:
        try:
            self.remaining = await self.backend.call_cancellable(
                domains.generate_near_misses, self.domain, self.label
            )
        except InklogicError as error:
            self.question.update(escape_text(str(error)))
        else:
            self._show_next_variation()

    def _show_next_variation(self) -> None:
        if not self.remaining:
            self.question.update(
                escape_text(f"{self.label} has no uncertain constraint that a drawing can test.")
            )
            return
        variation = self.remaining[0]
        for canvas, paths, tone in (
            (self.original, variation.original, get_hue(0)),
            (self.variation, variation.strokes, INK),
        ):
            canvas.fit(compute_box(np.concatenate(paths)))
            canvas.show([PlotLayer(PackedPaths(paths), tone)])
        set_titles(self.variation, f"Variation {variation.number} of {self.remaining[-1].number}")
        self.question.update(escape_text(f"It breaks '{variation.tests}'. Is it still {self.label}?"))

    def action_answer(self, is_shape: bool | None) -> None:
        if self.remaining:
            variation = self.remaining.pop(0)
            self.answers |= {} if is_shape is None else {variation.number: is_shape}
            self._show_next_variation() if self.remaining else self.action_close()

    def action_close(self) -> None:
        self.finish(self.answers)
