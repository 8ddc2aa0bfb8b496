"""The help dialog: key bindings of the current view and of the application."""

from collections.abc import Iterable
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from inklogic.tui.screens.base import View
from inklogic.tui.widgets.dialogs import Dialog, escape_text, set_titles


def filter_documented_bindings(bindings: Iterable[BindingType]) -> list[Binding]:
    """Return the bindings that have a tooltip. They appear in the help and the command palette."""
    return [binding for binding in bindings if isinstance(binding, Binding) and binding.tooltip]


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "close", show=False)]

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view

    def compose(self) -> ComposeResult:
        with set_titles(VerticalScroll(id="help", classes="dialog"), f"Help: {self.view.NAME}", "esc close"):
            yield Static(escape_text(f"{self.view.HELP_TEXT} Tab goes from pane to pane."))
            for title, bindings in (("This view", self.view.BINDINGS), ("Everywhere", self.app.BINDINGS)):
                table = Table.grid(padding=(0, 2))
                table.add_column(justify="right", style="bold", min_width=6)
                for binding in filter_documented_bindings(bindings):
                    key = self.app.get_key_display(
                        binding.with_key(binding.key.split(",")[0], binding.key_display)
                    )
                    table.add_row(Text(key), Text(binding.tooltip))
                yield from (Static(title, classes="heading"), Static(table))
