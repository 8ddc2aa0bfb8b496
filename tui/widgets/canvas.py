"""A Braille drawing that can be panned and zoomed."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from inklogic.tui.backend.messages import Array, Box
from inklogic.tui.tones import WRITING, get_style
from inklogic.tui.widgets.plot import DOTS, Annotation, PlotLayer, TextRun, Viewport, render_plot

ZOOM_STEP = 1.4
ZOOM_RANGE = (0.25, 2000)
PAN_FRACTION = 0.15
MARGIN = np.array([6, 8])  # dots reserved for labels


class BrailleCanvas(Widget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "pan(-1, 0)", "Pan left", show=False),
        Binding("right", "pan(1, 0)", "Pan right", show=False),
        Binding("up", "pan(0, -1)", "Pan up", show=False),
        Binding("down", "pan(0, 1)", "Pan down", show=False),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, classes="pane")
        self.plot_layers: Sequence[PlotLayer] = ()
        self.annotations: Sequence[Annotation] = ()
        self.message = ""  # shown while there are no layers
        self._rows: list[list[TextRun]] = []
        self._strips: dict[int, Strip] = {}
        self._style_key: tuple[Style, bool] | None = None
        self.box: Box = 0, 0, 1, 1
        self.zoom, self.center = 1.0, np.zeros(2)
        self._drag_origin: Offset | None = None

    @property
    def viewport(self) -> Viewport:
        columns, rows = max(self.size.width, 1), max(self.size.height, 1)
        left, top, right, bottom = self.box
        extent = np.array([right - left, bottom - top])
        available_dots = np.maximum(DOTS * (columns, rows) - 2 * MARGIN * (0.5 if rows < 14 else 1), 1)
        scale = self.zoom / (float((extent / available_dots).max()) or 1)
        return Viewport(float(self.center[0]), float(self.center[1]), scale, columns, rows)

    def show(
        self, layers: Sequence[PlotLayer], annotations: Sequence[Annotation] = (), message: str = ""
    ) -> None:
        self.plot_layers, self.annotations, self.message = layers, annotations, message
        self.redraw()

    def fit(self, box: Box | None = None) -> None:
        """Zoom to show all of `box`, which defaults to the previous one."""
        self.box = box or self.box
        self.zoom, self.center = 1.0, np.reshape(self.box, (2, 2)).mean(axis=0)
        self.redraw()

    def zoom_by(self, steps: int, anchor: Array | None = None) -> None:
        zoom = float(np.clip(self.zoom * ZOOM_STEP**steps, *ZOOM_RANGE))
        if anchor is not None:
            self.center = anchor + (self.center - anchor) * self.zoom / zoom
        self.zoom = zoom
        self.redraw()

    def reveal(self, box: Box) -> None:
        """Pan to the centre of `box` if that is outside the viewport."""
        viewport, center = self.viewport, np.reshape(box, (2, 2)).mean(axis=0)
        column, row = viewport.to_dots(center) / DOTS
        if not (0 <= column < viewport.columns and 0 <= row < viewport.rows):
            self.center = center
            self.redraw()

    def redraw(self) -> None:
        """Render all rows, and refresh only those that changed."""
        width, height = self.size
        if not (width and height):
            return
        previous_rows, self._rows = self._rows, self.render_rows()
        changed = [
            y for y, row in enumerate(self._rows) if y >= len(previous_rows) or row != previous_rows[y]
        ]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def on_resize(self) -> None:
        self.redraw()

    def render_rows(self) -> list[list[TextRun]]:
        width, height = self.size
        if self.message and not self.plot_layers:
            return [
                [((self.message * (y == height // 2)).center(width)[:width], WRITING)] for y in range(height)
            ]
        return render_plot(self.viewport, self.plot_layers, self.annotations)

    def render_line(self, y: int) -> Strip:
        style_key = base, is_dark = self.rich_style, self.app.current_theme.dark
        if style_key != self._style_key:
            self._style_key, self._strips = style_key, {}
        if y not in self._strips and y < len(self._rows):
            self._strips[y] = Strip(
                [Segment(text, get_style(tone, is_dark, base)) for text, tone in self._rows[y]]
            )
        return self._strips.get(y, Strip([])).adjust_cell_length(self.size.width, base)

    def point_at(self, event: events.MouseEvent) -> Array:
        return self.viewport.to_page(*event.get_content_offset_capture(self))

    def action_pan(self, dx: int, dy: int) -> None:
        viewport = self.viewport
        self._pan_by(
            Offset(
                dx * (int(PAN_FRACTION * viewport.columns) + 1), dy * (int(PAN_FRACTION * viewport.rows) + 1)
            )
        )

    def _pan_by(self, cells: Offset) -> None:
        self.center = self.center + DOTS * cells / self.viewport.scale
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.zoom_by(1, self.point_at(event))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.zoom_by(-1, self.point_at(event))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._drag_origin = event.screen_offset if event.button > 1 else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drag_origin is not None:
            self._pan_by(self._drag_origin - event.screen_offset)
            self._drag_origin = event.screen_offset

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        self._drag_origin = None
