"""A tab bar that is one line high."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget


class TabBar(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"tab-bar--active"}

    @dataclass
    class Switched(Message):
        tab_bar: TabBar
        name: str

        @property
        def control(self) -> TabBar:
            return self.tab_bar

    def __init__(self, titles: Mapping[str, str], active: str, id: str) -> None:
        super().__init__(id=id)
        self.titles, self.active, self.right_text = dict(titles), active, ""

    def render(self) -> Text:
        line, active = Text(no_wrap=True), self.get_component_rich_style("tab-bar--active")
        for name, title in self.titles.items():
            line.append(f" {title} ", active if name == self.active else "")
        right_text = Text(f"{self.right_text} ")
        right_text.truncate(available_width := max(self.size.width - line.cell_len, 0), overflow="ellipsis")
        right_text.align("right", available_width)
        return line + right_text

    def on_click(self, event: events.Click) -> None:
        end = 0
        for name, title in self.titles.items():
            if event.x < (end := end + cell_len(title) + 2):
                self.post_message(self.Switched(self, name))
                return
