"""The symbols of a page, filtered and sorted."""

from collections.abc import Callable, Iterable

from textual import on

from inklogic.tui.backend.messages import SymbolRecord
from inklogic.tui.tones import INK, WARNING, WRITING
from inklogic.tui.widgets.table import TableCell, TableColumn, TextTable

LOW_CONFIDENCE = 0.7


class SymbolTable(TextTable[SymbolRecord]):
    def __init__(
        self, get_tone: Callable[[SymbolRecord], int], is_marked: Callable[[SymbolRecord], bool]
    ) -> None:
        columns = [
            TableColumn("id", 5),
            TableColumn("label"),
            TableColumn("sure", 5),
            TableColumn("joins", 9, min_table_width=40),
        ]
        super().__init__(columns, self._build_cells, id="symbols", classes=None, empty="No symbols.")
        self.get_tone, self.is_marked = get_tone, is_marked
        self.items: list[SymbolRecord] = []
        self.filter_text, self.is_sorted_by_confidence = "", False

    def _build_cells(self, item: SymbolRecord) -> list[TableCell]:
        quoted_text = f' "{item.typed_text}"' * bool(item.typed_text)
        quoted_text += "?" * bool(item.transcription and not item.transcription.is_confident)
        ends = f"{item.source or '?'}→{item.target or '?'}" if item.source or item.target else ""
        return [
            item.id + "*" * self.is_marked(item),
            (item.label + quoted_text, self.get_tone(item)),
            (
                "set" if item.corrected else f"{item.confidence:.2f}",
                WARNING if item.confidence < LOW_CONFIDENCE else INK,
            ),
            (ends or (f"of {item.owner}" if item.owner else ""), WRITING),
        ]

    def list_items(self, items: Iterable[SymbolRecord] | None = None, selected_id: str | None = None) -> None:
        """Filter and sort the rows, and put the cursor on `selected_id` or else on the first row."""
        self.items = self.items if items is None else list(items)
        filter_text = self.filter_text.casefold().split()
        rows = [
            item
            for item in self.items
            if all(word in f"{item.id} {item.label} {item.typed_text}".casefold() for word in filter_text)
        ]
        rows.sort(key=lambda item: item.confidence * self.is_sorted_by_confidence)
        self.fill(rows, next((index for index, item in enumerate(rows) if item.id == selected_id), 0))

    @on(TextTable.HeadingClicked)
    def sort(self) -> None:
        self.is_sorted_by_confidence = not self.is_sorted_by_confidence
        self.list_items()
        self.post_message(self.Moved(self))
