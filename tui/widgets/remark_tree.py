"""A tree of remarks with line wrapping, which Textual's Tree lacks."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from textual.binding import Binding, BindingType

from inklogic import Remark, printable
from inklogic.output.braille import render_braille
from inklogic.tui.tones import WARNING, get_style
from inklogic.tui.widgets.virtual_list import BOLD, DIM, VirtualList, fit_text

TreePath = tuple[int, ...]  # child indices from the root
PROTOTYPE_ROWS = 4
INDENT = 2


class RemarkTree(VirtualList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "unfold", "Unfold", show=False),
        Binding("left", "fold", "Fold, or go to the parent", show=False),
    ]

    def __init__(
        self,
        id: str | None = None,
        classes: str | None = "pane",
        empty: str = "",
        depth: int = 1,
        wraps: bool = True,
    ) -> None:
        """The first `depth` levels start expanded."""
        super().__init__(id, classes, empty)
        self.depth, self.wraps = depth, wraps
        self.remarks: Sequence[Remark] = ()
        self.entries: list[tuple[TreePath, Remark]] = []
        self._toggled: set[TreePath] = set()
        self._lines: list[list[str]] = []

    @property
    def current(self) -> Remark | None:
        return None if self.cursor is None else self.entries[self.cursor][1]

    def fill(self, remarks: Sequence[Remark], empty: str = "") -> None:
        self.remarks, self.empty, self._toggled, self.cursor = remarks, empty or self.empty, set(), 0
        self._rebuild_entries()

    def find(self, predicate: Callable[[Remark], bool]) -> None:
        self.set_cursor(
            next((index for index, (_, remark) in enumerate(self.entries) if predicate(remark)), self.cursor)
        )

    def _is_expanded(self, path: TreePath) -> bool:
        return (len(path) <= self.depth) != (path in self._toggled)

    def _walk_visible(
        self, remarks: Sequence[Remark], parent_path: TreePath
    ) -> Iterator[tuple[TreePath, Remark]]:
        for index, remark in enumerate(remarks):
            yield (path := (*parent_path, index)), remark
            if self._is_expanded(path):
                yield from self._walk_visible(remark.children, path)

    def _rebuild_entries(self) -> None:
        self.entries, self._lines = list(self._walk_visible(self.remarks, ())), []
        for path, remark in self.entries:
            text = remark.text.replace(remark.file, Path(remark.file).name) if remark.file else remark.text
            text = printable(f"{text} ({remark.location})" if remark.location else text)
            available_width = max(self.size.width - 1 - INDENT * len(path), 12)
            self._lines.append(
                textwrap.wrap(text, available_width) if self.wraps and len(text) > available_width else [text]
            )
            if remark.paths:
                self._lines[-1] += render_braille(list(map(np.array, remark.paths)), PROTOTYPE_ROWS)
        self.set_layout([0, *accumulate(map(len, self._lines))], self.cursor)

    def on_resize(self) -> None:
        self._rebuild_entries()

    def render_entry_line(self, entry: int, offset: int, width: int) -> list[Segment]:
        path, remark = self.entries[entry]
        sign = "·" * self.wraps if not remark.children else "▼" if self._is_expanded(path) else "▶"
        style = BOLD if len(path) == 1 and remark.children else None
        style = get_style(WARNING, self.app.current_theme.dark) if remark.is_flaw else style
        return [
            Segment(" " * INDENT * (len(path) - 1) + (sign * (not offset)).ljust(INDENT), DIM),
            Segment(fit_text(self._lines[entry][offset], max(width - INDENT * len(path), 1)), style),
        ]

    def toggle(self, path: TreePath) -> None:
        self._toggled ^= {path}
        self._rebuild_entries()

    def handle_click(self, column: int) -> None:
        if self.cursor is not None and column < INDENT * len(path := self.entries[self.cursor][0]):
            self.toggle(path)

    def action_unfold(self) -> None:
        if self.cursor is not None and not self._is_expanded(path := self.entries[self.cursor][0]):
            self.toggle(path)

    def action_fold(self) -> None:
        if self.cursor is None:
            return
        path, remark = self.entries[self.cursor]
        if remark.children and self._is_expanded(path):
            self.toggle(path)
        elif len(path) > 1:
            self.action_move([entry_path for entry_path, _ in self.entries].index(path[:-1]) - self.cursor)
