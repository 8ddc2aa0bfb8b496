"""A canvas on which a click selects a point and a drag selects a region."""

from dataclasses import dataclass

import numpy as np
from textual import events
from textual.geometry import Offset
from textual.message import Message

from inklogic.tui.backend.messages import Array, Box
from inklogic.tui.tones import HIGHLIGHT
from inklogic.tui.widgets.canvas import BrailleCanvas
from inklogic.tui.widgets.plot import PlotLayer, TextRun, build_frame, compute_box, render_plot

HIT_RADIUS = 8  # dots


class PageCanvas(BrailleCanvas):
    @dataclass
    class Clicked(Message):
        point: Array
        radius: float
        is_adding: bool  # with Ctrl, Alt or Shift

    @dataclass
    class Dragged(Message):
        region: Box

    _press: tuple[Offset, Array] | None = None
    _selection_box: Box | None = None

    @property
    def visible_box(self) -> Box:
        viewport = self.viewport
        return compute_box(
            np.array(
                [viewport.to_page(-0.5, -0.5), viewport.to_page(viewport.columns - 0.5, viewport.rows - 0.5)]
            )
        )

    def render_rows(self) -> list[list[TextRun]]:
        if not self._selection_box:
            return super().render_rows()
        return render_plot(
            self.viewport,
            [*self.plot_layers, PlotLayer(build_frame(self._selection_box), HIGHLIGHT, dashed=True)],
            self.annotations,
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._press = (event.screen_offset, self.point_at(event)) if event.button <= 1 else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._press:
            self._selection_box = compute_box(np.array([self._press[1], self.point_at(event)]))
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if not self._press:
            return
        (start, point), self._press, self._selection_box = self._press, None, None
        dx, dy = event.screen_offset - start
        if abs(dx) > 1 and dy:
            self.post_message(self.Dragged(compute_box(np.array([point, self.point_at(event)]))))
        else:
            self.post_message(
                self.Clicked(point, HIT_RADIUS / self.viewport.scale, event.ctrl or event.meta or event.shift)
            )
        self.redraw()
