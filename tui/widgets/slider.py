"""A mouse-controlled slider for a value from 0 to 1."""

from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

STEP = 0.05


class Slider(Widget):
    @dataclass
    class Moved(Message):
        value: float

    def __init__(self, title: str, id: str) -> None:
        super().__init__(id=id)
        self.title, self.value = title, 0.0

    @property
    def _track(self) -> range:
        start = len(self.title) + len("  0.00 ")
        return range(start, max(self.size.width - 1, start + 2))

    def render(self) -> Text:
        last = len(self._track) - 1
        position = round(self.value * last)
        return Text.assemble(
            f" {self.title} {self.value:.2f} ",
            ("━" * position + "●", "bold"),
            ("─" * (last - position), "dim"),
        )

    def move_to(self, value: float) -> None:
        if (value := round(min(max(round(value / STEP) * STEP, 0), 1), 2)) != self.value:
            self.value = value
            self.refresh()
            self.post_message(self.Moved(value))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x in self._track:
            self.move_to(self._track.index(event.x) / (len(self._track) - 1))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and event.x in self._track:
            self.move_to(self._track.index(event.x) / (len(self._track) - 1))
