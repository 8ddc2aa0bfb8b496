"""Modal dialogs. Each returns None when it is cancelled."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from inklogic import printable
from inklogic.tui.tones import WRITING
from inklogic.tui.widgets.table import TableColumn, TextTable

MAX_VISIBLE_ROWS = 12


def escape_text(text: str) -> Content:
    """Return `text` as content in which markup and control characters have no effect."""
    return Content("\n".join(map(printable, text.split("\n"))))


def set_titles(widget: Widget, title: str, subtitle: str = "") -> Widget:
    """Set the border title and subtitle of `widget`, and return it."""
    widget.border_title, widget.border_subtitle = escape_text(title), escape_text(subtitle)
    return widget


class Dialog[ResultT](ModalScreen[ResultT | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def finish(self, answer: ResultT | None) -> None:
        if self.is_active:  # a second Enter may already be queued
            self.dismiss(answer)

    def action_close(self) -> None:
        self.finish(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:  # outside the box
            self.action_close()


class Prompt(Dialog[str]):
    def __init__(self, title: str, value: str = "", hint: str = "") -> None:
        super().__init__()
        self.question, self.value, self.hint = title, value, hint

    def compose(self) -> ComposeResult:
        with set_titles(Vertical(classes="dialog"), self.question, "enter accept · esc cancel"):
            if self.hint:
                yield Static(escape_text(self.hint), classes="hint")
            yield Input(printable(self.value.replace("\n", " ")), compact=True)
            with Horizontal(classes="buttons"):
                yield Button("OK", "primary", id="ok", compact=True)
                yield Button("Cancel", id="cancel", compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.finish(event.value)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.finish(self.query_one(Input).value if event.button.id == "ok" else None)


class PickerOption(NamedTuple):
    name: str
    detail: str


class Picker(Dialog[str]):
    """Selects one of `choices`. Typing filters the list, and `preview` is called with the current name."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    def __init__(
        self,
        title: str,
        choices: Mapping[str, str] | Sequence[str],
        current: str | None = None,
        preview: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__(classes="-aside" if preview else None)
        details = choices if isinstance(choices, Mapping) else dict.fromkeys(choices, "")
        self.question, self.choices, self.preview = (
            title,
            [PickerOption(*option) for option in details.items()],
            preview,
        )
        self._initial_index = next((index for index, name in enumerate(details) if name == current), 0)
        width = min(max(map(len, details), default=1), 24) + 1
        columns = (
            [TableColumn("", width), TableColumn("")]
            if any(details.values())
            else [TableColumn(""), TableColumn("", 1)]
        )
        self.table = TextTable[PickerOption](
            columns,
            lambda option: (option.name, (option.detail, WRITING)),
            classes=None,
            empty="Nothing matches.",
        )
        self.table.can_focus = False
        self.table.styles.height = min(len(self.choices), MAX_VISIBLE_ROWS) or 1

    def compose(self) -> ComposeResult:
        with set_titles(Vertical(classes="dialog"), self.question, "enter choose · esc cancel"):
            yield Input(placeholder="type to narrow", compact=True)
            yield self.table

    def on_mount(self) -> None:
        self.table.fill(self.choices, self._initial_index)
        self._preview_current()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._apply_filter(event.value)

    def _apply_filter(self, text: str) -> None:
        query = text.strip().casefold()
        matches = [option for option in self.choices if query in " ".join(option).casefold()]
        matches.sort(
            key=lambda option: (option.name.casefold() != query, not option.name.casefold().startswith(query))
        )
        if matches != self.table.rows:
            self.table.fill(matches)
            self._preview_current()

    def action_move(self, steps: int) -> None:
        self.table.action_move(steps)

    @on(TextTable.Moved)
    def _preview_current(self) -> None:
        if self.preview and self.table.current:
            self.preview(self.table.current.name)

    @on(Input.Submitted)
    @on(TextTable.RowClicked)
    def _accept_current(self) -> None:
        if self.table.current:
            self.finish(self.table.current.name)


class Confirm(Dialog[bool]):
    """Asks a yes-or-no question, with the focus on Cancel."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree", show=False),
        Binding("n", "close", show=False),
        Binding("left,right", "app.focus_next", show=False),
    ]
    AUTO_FOCUS = "#no"

    def __init__(self, title: str, text: str, yes: str) -> None:
        super().__init__()
        self.question, self.text, self.yes = title, text, yes

    def compose(self) -> ComposeResult:
        with set_titles(Vertical(classes="dialog"), self.question, "y yes · n no"):
            yield Static(escape_text(self.text))
            with Horizontal(classes="buttons"):
                yield Button(self.yes, "error", id="yes", compact=True)
                yield Button("Cancel", id="no", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.finish(event.button.id == "yes")

    def action_agree(self) -> None:
        self.finish(True)
