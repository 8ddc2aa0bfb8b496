"""The base class of the five views, and their interface to the application."""

from collections.abc import Iterator
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from inklogic import Pick, Remark
from inklogic.tui.backend.messages import Array
from inklogic.tui.backend.process import Backends
from inklogic.tui.widgets.canvas import BrailleCanvas
from inklogic.tui.widgets.key_footer import KeyFooter
from inklogic.tui.widgets.tab_bar import TabBar
from inklogic.tui.workspace import Workspace

VIEWS = {
    "sketch": "F2 Sketch",
    "shapes": "F3 Shapes",
    "teach": "F4 Teach",
    "rules": "F5 Rules",
    "report": "F6 Report",
}
ZOOM_BINDINGS = [
    Binding("plus,equals_sign", "zoom(1)", "Zoom in", show=False, tooltip="Zoom in on the drawing"),
    Binding("minus", "zoom(-1)", "Zoom out", show=False, tooltip="Zoom out"),
    Binding("0", "fit", "Fit", show=False, tooltip="Show all of the drawing"),
]


class ViewHost(Workspace):
    """The part of the application that views use. `InklogicApp` implements the navigation methods."""

    def __init__(self, backends: Backends, domain: str | None, path: str | None, pick: Pick) -> None:
        super().__init__(backends, domain)
        self.path, self.pick = path, pick
        self.taught_label: str | None = None  # a newly taught shape for the shapes view to select

    async def action_show(self, name: str) -> None:
        raise NotImplementedError

    async def edit_source(self, file: str, line: int) -> None:
        """Open `file` at `line` in the rules view."""
        raise NotImplementedError

    async def teach_strokes(self, strokes: list[Array]) -> None:
        """Open `strokes` in the teaching view."""
        raise NotImplementedError


class View(Screen[None]):
    NAME: ClassVar[str]
    HELP_TEXT: ClassVar[str]  # for the help
    # These repeat the application's bindings, so that they come first in a truncated footer.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "app.quit", "Quit"),
        Binding("f1", "app.help", "Help"),
    ]
    app: ViewHost
    _is_stale = True

    def __init__(self) -> None:
        super().__init__()
        self.tabs = TabBar(VIEWS, self.NAME, id="views")

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield from self.compose_body()
        yield KeyFooter()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def load(self) -> None:
        """Load and display the current domain."""

    def list_unsaved(self) -> Iterator[str]:
        """Yield a description of each unsaved change."""
        yield from ()

    def handle_domain_copy(self, old: str, new: str) -> None:
        """Move unsaved changes from the bundled domain `old` to its copy `new`."""

    def handle_domain_change(self) -> None:
        self._is_stale = True
        if self.is_current:
            self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._is_stale:
            self._is_stale = False
            self.set_right_text(self.app.domain_name)
            self.load()

    def set_right_text(self, text: str) -> None:
        self.tabs.right_text = text
        self.tabs.refresh()

    def highlight_tab(self, name: str) -> None:
        self.tabs.active = name
        self.tabs.refresh()

    @on(TabBar.Switched, "#views")
    def _switch_view(self, event: TabBar.Switched) -> None:
        self.app.call_later(self.app.action_show, event.name)

    def open_source(self, remark: Remark | None) -> None:
        if remark and remark.file:
            self.app.call_later(self.app.edit_source, remark.file, remark.line or 1)
        else:
            self.app.show_message("This has no source line.")

    def action_zoom(self, steps: int) -> None:
        self.query_one(BrailleCanvas).zoom_by(steps)

    def action_fit(self) -> None:
        self.query_one(BrailleCanvas).fit()
