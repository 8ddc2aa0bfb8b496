"""A table of plain text cells; markup is never interpreted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.segment import Segment
from textual import events

from inklogic import printable
from inklogic.tui.tones import get_style
from inklogic.tui.widgets.virtual_list import VirtualList, fit_text

TableCell = str | tuple[str, int]  # text, optionally with a tone


class TableColumn(NamedTuple):
    title: str
    width: int = 0  # 0 shares the remaining width
    min_table_width: int = 0  # hidden in a narrower table


class TextTable[RowT](VirtualList):
    class HeadingClicked(VirtualList.Event):
        pass

    class RowClicked(VirtualList.Event):
        """A row was clicked."""

    class CheckboxClicked(VirtualList.Event):
        """Its first column was clicked."""

    def __init__(
        self,
        columns: Sequence[TableColumn],
        cells: Callable[[RowT], Sequence[TableCell]],
        id: str | None = None,
        classes: str | None = "pane",
        empty: str = "",
    ) -> None:
        super().__init__(id, classes, empty)
        self.columns, self.cells = columns, cells
        self.heading_height = int(any(column.title for column in columns))
        self.rows: Sequence[RowT] = ()

    @property
    def current(self) -> RowT | None:
        return None if self.cursor is None else self.rows[self.cursor]

    def fill(self, rows: Sequence[RowT], cursor: int | None = 0) -> None:
        self.rows = rows
        self.set_layout(range(len(rows) + 1), cursor)

    def render_heading(self, width: int) -> list[Segment]:
        return self._join_cells([column.title for column in self.columns], width)

    def render_entry_line(self, entry: int, offset: int, width: int) -> list[Segment]:
        return self._join_cells(self.cells(self.rows[entry]), width)

    def _join_cells(self, cells: Sequence[TableCell], width: int) -> list[Segment]:
        shown = [pair for pair in zip(self.columns, cells, strict=True) if pair[0].min_table_width <= width]
        remaining_width = width - sum(column.width + 1 for column, _ in shown)
        flexible_width = max(remaining_width // max(sum(not column.width for column, _ in shown), 1), 1)
        line, is_dark = [], self.app.current_theme.dark
        for column, cell in shown:
            text, style = (cell, None) if isinstance(cell, str) else (cell[0], get_style(cell[1], is_dark))
            line.append(Segment(" " + fit_text(printable(text), column.width or flexible_width), style))
        return line

    def handle_click(self, column: int) -> None:
        self.post_message(self.RowClicked(self))
        if column <= self.columns[0].width:
            self.post_message(self.CheckboxClicked(self))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None and offset.y < self.heading_height:
            self.post_message(self.HeadingClicked(self))
