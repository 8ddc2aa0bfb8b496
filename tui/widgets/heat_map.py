"""A table of numbers whose background intensity is proportional to the value."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual.color import Color
from textual.widget import Widget
from textual.widgets import Static

from inklogic import printable
from inklogic.tui.tones import ERROR, get_color, get_hue

MAX_LABEL_WIDTH = 20
MAX_CELL_WIDTH = 12


class HeatMapData(NamedTuple):
    title: str
    caption: str
    cells: Mapping[str, Mapping[str, float | None]]
    is_confusion: bool = False  # if so, colours are normalised by row, and red off the diagonal


class HeatMap(Static):
    """Cells expand to the available width; the parent scrolls if the minimum width does not fit."""

    matrix: HeatMapData | None = None

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self.show))

    def show(self, matrix: HeatMapData | None = None) -> None:
        """Render `matrix`, which defaults to the previous one."""
        self.matrix = matrix or self.matrix
        if self.matrix and self.matrix.cells:
            lines = list(self._render_lines(self.matrix))
            self.styles.width = lines[-1].cell_len + self.styles.padding.width
            self.update(Text("\n").join(lines))

    def _render_lines(self, matrix: HeatMapData) -> Iterator[Text]:
        cells, is_confusion = matrix.cells, matrix.is_confusion
        columns = list(next(iter(cells.values())))
        label_width = min(max(map(cell_len, cells)), MAX_LABEL_WIDTH) + 4 * is_confusion
        available_width = (self.parent.size.width if isinstance(self.parent, Widget) else 0) - label_width - 4
        width = max(4 if is_confusion else 6, min(MAX_CELL_WIDTH, available_width // len(columns)))
        is_numbered = is_confusion and width < 7
        titles = [
            (str(index), "")
            if is_numbered and name in cells
            else printable(name.strip("()")).partition("_")[::2]
            for index, name in enumerate(columns, 1)
        ]
        for words in filter(any, zip(*titles, strict=True)):
            heading = (set_cell_size(word[: width - 1].center(width), width) for word in words)
            yield Text(" " * (label_width + 1) + "".join(heading), "bold")
        largest = max(value or 0 for row in cells.values() for value in row.values())
        for index, (name, row) in enumerate(cells.items(), 1):
            total = (sum(value or 0 for value in row.values()) if is_confusion else largest) or 1
            label = f"{index if name in columns else '':>3} " * is_confusion + printable(name)
            line = Text(set_cell_size(label, label_width) + " ")
            for column, value in row.items():
                formatted = f"{value or 0:.{0 if is_confusion else 2}f}"
                style = self._get_cell_style((value or 0) / total, is_wrong=is_confusion and column != name)
                line.append((formatted if float(formatted) else "·").center(width), style)
            yield line

    def _get_cell_style(self, fraction: float, is_wrong: bool) -> Style:
        full_color = Color.parse(get_color(ERROR if is_wrong else get_hue(0), self.app.current_theme.dark))
        color = self.background_colors[1].blend(full_color, max(fraction, 0) ** (0.5 if is_wrong else 1))
        return Style(bgcolor=color.rich_color, color="#000000" if color.brightness > 0.5 else "#ffffff")
