"""A grid to draw on, freehand with the mouse or as a polyline with the keyboard."""

from itertools import groupby
from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset
from textual.message import Message

from inklogic.tui.backend.messages import Array
from inklogic.tui.tones import GRID, HIGHLIGHT, SELECTED
from inklogic.tui.widgets.canvas import BrailleCanvas
from inklogic.tui.widgets.plot import Annotation, PackedPaths, PlotLayer, TextRun, render_plot
from inklogic.tui.widgets.smoothing import resample_by_step, smooth_stroke

SPACING = Offset(4, 2)  # in character cells; this ratio gives a square grid


class PenGrid(BrailleCanvas):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "corner", "Corner", tooltip="Put the pen down, or turn a corner here"),
        Binding("enter", "lift", "Lift pen", tooltip="End the stroke here"),
    ]

    class Drawn(Message):
        def __init__(self, stroke: Array) -> None:
            super().__init__()
            self.stroke = stroke

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.pen: Offset | None = None  # set once the keyboard has moved the pen
        self._path: list[Array] = []
        self._is_freehand = False

    def render_rows(self) -> list[list[TextRun]]:
        viewport = self.viewport
        pen = [viewport.to_page(*self.pen)] if self.pen is not None and self.has_focus else []
        pending_layers = (
            [PlotLayer(PackedPaths([np.array(self._path + pen)]), HIGHLIGHT)] if self._path else []
        )
        cursor_marks = [
            Annotation(("+",), (x, y, x, y), HIGHLIGHT | SELECTED, is_forced=True, is_centered=True)
            for x, y in pen
        ]
        rows = render_plot(viewport, [*self.plot_layers, *pending_layers], [*cursor_marks, *self.annotations])
        return [row if y % SPACING.y else _add_grid_dots(row) for y, row in enumerate(rows)]

    def action_pan(self, dx: int, dy: int) -> None:
        self.pen = self._get_pen_position() + Offset(2 * dx, dy)
        self.pen = self.pen.clamp(*self.size)
        self.redraw()

    def _get_pen_position(self) -> Offset:
        width, height = self.size
        center = Offset(width // 2 // SPACING.x * SPACING.x, height // 2 // SPACING.y * SPACING.y)
        return center if self.pen is None else self.pen

    def action_corner(self) -> None:
        self.pen = self._get_pen_position()
        self._path.append(self.viewport.to_page(*self.pen))
        self.redraw()

    def action_lift(self) -> None:
        if self._path and not self._is_freehand:
            self.action_corner()
            self._finish_stroke(resample_by_step(np.array(self._path), 1 / self.viewport.scale))

    def cancel_stroke(self) -> bool:
        """Discard the stroke in progress, and return whether there was one."""
        path, self._path, self._is_freehand = self._path, [], False
        self.redraw()
        return bool(path)

    def _finish_stroke(self, stroke: Array) -> None:
        self.cancel_stroke()
        self.post_message(self.Drawn(stroke))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button <= 1:
            self._path, self._is_freehand, self.pen = [self.point_at(event)], True, None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._is_freehand:
            self._path.append(self.point_at(event))
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._is_freehand:
            self._finish_stroke(
                smooth_stroke(np.array([*self._path, self.point_at(event)]), 1 / self.viewport.scale)
            )


def _add_grid_dots(row: list[TextRun]) -> list[TextRun]:
    cells = [
        ("·" if column % SPACING.x == 0 else " ", GRID) if character == " " else (character, tone)
        for column, (character, tone) in enumerate(
            (character, tone) for text, tone in row for character in text
        )
    ]
    return [("".join(text for text, _ in run), tone) for tone, run in groupby(cells, lambda cell: cell[1])]
