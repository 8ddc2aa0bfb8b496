"""A tabbed pane that shows one tree of remarks at a time."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical

from inklogic import Remark
from inklogic.tui.widgets.remark_tree import RemarkTree
from inklogic.tui.widgets.tab_bar import TabBar

WHY, CHANGES, LAYER, FAULTS = TABS = ("Why", "Changes", "Layer", "Faults")


class DetailsPane(Vertical):
    def __init__(self) -> None:
        super().__init__(id="details", classes="pane")
        self.tabs, self.outline = (
            TabBar({tab: tab for tab in TABS}, WHY, id="tabs"),
            RemarkTree("outline", None),
        )
        self.contents: dict[str, tuple[Sequence[Remark], str]] = dict.fromkeys(TABS, ((), " "))

    def compose(self) -> ComposeResult:
        yield from (self.tabs, self.outline)

    def set_content(self, tab: str, remarks: Sequence[Remark], placeholder: str = " ") -> None:
        """Set the remarks of `tab`, and the text to show if there are none."""
        self.contents[tab] = remarks, placeholder
        title = f"{tab} {len(remarks)}" if remarks and tab in (CHANGES, FAULTS) else tab
        if title != self.tabs.titles[tab]:
            self.tabs.titles[tab] = title
            self.tabs.refresh()
        if tab == self.tabs.active:
            self.outline.fill(remarks, placeholder)

    def select_tab(self, tab: str) -> None:
        if tab != self.tabs.active:
            self.tabs.active = tab
            self.tabs.refresh()
            self.outline.fill(*self.contents[tab])

    def select_next_tab(self) -> None:
        self.select_tab(TABS[(TABS.index(self.tabs.active) + 1) % len(TABS)])

    def on_tab_bar_switched(self, event: TabBar.Switched) -> None:
        self.select_tab(event.name)
        self.outline.focus()
