"""The Textual application: five views of one domain, and the global key bindings."""

import asyncio
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, cast

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget

from inklogic import Pick
from inklogic.tui.backend.messages import Array
from inklogic.tui.backend.process import Backends
from inklogic.tui.screens.base import VIEWS, View, ViewHost
from inklogic.tui.screens.help import Help, filter_documented_bindings
from inklogic.tui.screens.sketch import SketchView
from inklogic.tui.tones import DARK_THEME, LIGHT_THEME
from inklogic.tui.widgets.dialogs import Confirm
from inklogic.tui.workers import WorkerFailed, run_as_worker
lazy from inklogic.tui.screens.report import ReportView
lazy from inklogic.tui.screens.rules import RulesView
lazy from inklogic.tui.screens.shapes import ShapesView
lazy from inklogic.tui.screens.teach import TeachView

FRAME_SECONDS = 0.025  # long enough for one frame to be rendered
WATCH_SECONDS = 0.5


def _create_view(name: str) -> View:
    """Construct the view called `name`, which imports only that view's module."""
    match name:
        case "shapes":
            return ShapesView()
        case "teach":
            return TeachView()
        case "rules":
            return RulesView()
        case _:
            return ReportView()


class InklogicApp(ViewHost):
    TITLE = "inklogic"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "Help", priority=True, tooltip="Show the keys (also ?)"),
        Binding("ctrl+q", "quit", "Quit", priority=True, tooltip="Quit, asking about unsaved work (also q)"),
        *(
            Binding(
                f"f{number + 1}",
                f"show('{name}')",
                name.title(),
                show=False,
                priority=True,
                tooltip=f"Go to the {name} view (also {number})",
            )
            for number, name in enumerate(VIEWS, 1)
        ),
        *(Binding(str(number), f"show('{name}')", show=False) for number, name in enumerate(VIEWS, 1)),
        Binding("question_mark", "help", show=False),
        Binding("q", "quit", show=False),
        Binding("d", "domain", "Domain", show=False, tooltip="Use another domain"),
        Binding("f10,z", "enlarge", "Enlarge", show=False, tooltip="Enlarge this pane, or stop (also z)"),
        Binding("ctrl+t", "toggle_dark", "Light or dark", show=False, tooltip="Switch light and dark"),
    ]

    def __init__(
        self, backends: Backends, path: str | None = None, domain: str | None = None, pick: Pick | None = None
    ) -> None:
        super().__init__(backends, domain, path, pick or Pick())
        self.sketch = SketchView()
        self.views[self.sketch.NAME] = self.sketch
        self._styled_views: set[str] = set()  # the views that have been shown since the theme changed
        self.animation_level = "none"
        self.register_theme(LIGHT_THEME)

    def on_mount(self) -> None:
        self.install_screen(self.sketch, self.sketch.NAME)
        self.push_screen(self.sketch)
        self.theme_changed_signal.subscribe(self, lambda _: self._styled_views.clear())
        self.set_interval(WATCH_SECONDS, self.poll_domain_files)
        self.set_interval(WATCH_SECONDS, self.sketch.poll_ink_file)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for owner in (screen, self):
            for binding in filter_documented_bindings(owner.BINDINGS):
                yield SystemCommand(
                    binding.description, binding.tooltip, partial(self.run_action, binding.action, owner)
                )
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)
        yield SystemCommand(
            "Screenshot", "Save this screen as SVG", lambda: self.set_timer(0.1, self.deliver_screenshot)
        )

    async def action_show(self, name: str) -> None:
        """Switch to the view called `name`. No other message is handled until it is shown."""
        if isinstance(previous := self.screen, View):
            if name not in self._styled_views:  # applying its CSS is slow, so highlight its tab first
                previous.highlight_tab(name)
                await asyncio.sleep(FRAME_SECONDS)
            await self.switch_screen(self.get_view(name))
            self._styled_views.add(name)
            previous.highlight_tab(previous.NAME)

    def get_view(self, name: str) -> View:
        """Return the view called `name`, creating it on first use to keep start-up short."""
        if name not in self.views:
            self.views[name] = view = _create_view(name)
            self.install_screen(view, name)
        return cast(View, self.views[name])

    def on_worker_failed(self, event: WorkerFailed) -> None:
        self.show_error(event.error)

    async def edit_source(self, file: str, line: int) -> None:
        await self.action_show("rules")
        cast("RulesView", self.get_view("rules")).open_file(Path(file), line)

    async def teach_strokes(self, strokes: list[Array]) -> None:
        await self.action_show("teach")
        cast("TeachView", self.get_view("teach")).set_strokes(strokes)

    def on_recognition_view_recognized(self, event: SketchView.Recognized) -> None:
        self.watch_imports(event.result)
        if rules := cast("RulesView | None", self.views.get("rules")):
            rules.show_changes(event.result.changes or (), "Nothing changed.")

    def on_recognition_view_failed(self) -> None:
        if rules := cast("RulesView | None", self.views.get("rules")):
            rules.show_changes((), "It could not be recognised again.")

    def action_help(self) -> None:
        if isinstance(self.screen, View):
            self.push_screen(Help(self.screen))
        elif isinstance(self.screen, Help):
            self.pop_screen()

    def action_toggle_dark(self) -> None:
        self.theme = LIGHT_THEME.name if self.current_theme.dark else DARK_THEME

    def action_enlarge(self) -> None:
        screen, focused = self.screen, self.focused
        if screen.maximized:
            screen.minimize()
        elif focused and (
            pane := next((node for node in focused.ancestors_with_self if node.has_class("pane")), None)
        ):
            screen.maximized = cast(Widget, pane)

    async def action_quit(self) -> None:
        self._confirm_and_quit()

    @run_as_worker()
    async def _confirm_and_quit(self) -> None:
        views = (cast(View, view) for view in self.views.values())
        if unsaved := [name for view in views for name in view.list_unsaved()]:
            text = "Not saved:\n" + "\n".join(f"  {name}" for name in unsaved)
            if isinstance(self.screen, Confirm) or not await self.confirm("Quit?", text, "Quit anyway"):
                return
        self.exit()
