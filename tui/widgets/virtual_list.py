"""A list with a cursor that renders only the visible lines."""

import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

DIM, BOLD = Style(dim=True), Style(bold=True)


def fit_text(text: str, width: int) -> str:
    """Pad or truncate `text` to `width` cells, with an ellipsis if truncated."""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


class VirtualList(ScrollView, can_focus=True):
    """Subclasses call `set_layout` and implement `render_entry_line`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Up", show=False),
        Binding("down", "move(1)", "Down", show=False),
        Binding("pageup", "turn(-1)", "Page up", show=False),
        Binding("pagedown", "turn(1)", "Page down", show=False),
        Binding("home", "move(-1000000)", "First", show=False),
        Binding("end", "move(1000000)", "Last", show=False),
        Binding("enter", "choose", "Choose", show=False),
    ]
    COMPONENT_CLASSES: ClassVar[set[str]] = {"virtual-list--cursor", "virtual-list--heading"}
    heading_height = 0

    @dataclass
    class Event(Message):
        virtual_list: VirtualList

        @property
        def control(self) -> VirtualList:
            return self.virtual_list

    class Moved(Event):
        """The user moved the cursor."""

    class Activated(Event):
        """The user pressed Enter or double-clicked."""

    def __init__(self, id: str | None = None, classes: str | None = "pane", empty: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.cursor: int | None = None
        self.empty = empty
        self._starts: Sequence[int] = [0]  # first line of each entry, then the line count

    def render_entry_line(self, entry: int, offset: int, width: int) -> list[Segment]:
        raise NotImplementedError

    def render_heading(self, width: int) -> list[Segment]:
        return []

    def handle_click(self, column: int) -> None:
        """Handle a click at `column`, after the cursor has moved to the clicked entry."""

    def set_layout(self, starts: Sequence[int], cursor: int | None) -> None:
        self._starts = starts
        self.virtual_size = Size(0, starts[-1] + self.heading_height)
        self.set_cursor(cursor)

    def set_cursor(self, cursor: int | None) -> None:
        """Move the cursor and scroll to it, without posting `Moved`."""
        count = len(self._starts) - 1
        self.cursor = None if cursor is None or not count else max(0, min(cursor, count - 1))
        visible_height, top = max(self.size.height - self.heading_height, 1), self.scroll_offset.y
        if self.cursor is not None and self.size.height:
            top = min(max(top, self._starts[self.cursor + 1] - visible_height), self._starts[self.cursor])
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        self.set_cursor(self.cursor)

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.rich_style
        line_index = y - self.heading_height + self.scroll_offset.y
        line: list[Segment] = []
        if y < self.heading_height:
            line, style = self.render_heading(width), self.get_component_rich_style("virtual-list--heading")
        elif line_index < self._starts[-1]:
            entry = bisect_right(self._starts, line_index) - 1
            line = self.render_entry_line(entry, line_index - self._starts[entry], width)
            if entry == self.cursor:
                style = self.get_component_rich_style("virtual-list--cursor")
        elif not self._starts[-1]:
            lines = textwrap.wrap(self.empty, max(width - 2, 1))[line_index : line_index + 1]
            line = [Segment(f" {text}", DIM) for text in lines]
        return Strip(Segment.apply_style(line, style)).adjust_cell_length(width, style).simplify()

    def action_move(self, steps: int) -> None:
        previous = self.cursor
        self.set_cursor(0 if previous is None else previous + steps)
        if self.cursor != previous:
            self.post_message(self.Moved(self))

    def action_turn(self, pages: int) -> None:
        line = self._starts[self.cursor or 0] + pages * self.size.height
        self.action_move(bisect_right(self._starts, line) - 1 - (self.cursor or 0))

    def action_choose(self) -> None:
        if self.cursor is not None:
            self.post_message(self.Activated(self))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or offset.y < self.heading_height:
            return
        if (line_index := offset.y - self.heading_height + self.scroll_offset.y) < self._starts[-1]:
            self.set_cursor(bisect_right(self._starts, line_index) - 1)
            self.post_message(self.Moved(self))
            self.handle_click(offset.x)
            if event.chain == 2:
                self.action_choose()
