"""A footer that shows only the key bindings that fit whole."""

from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer

PALETTE_WIDTH = len("▏^p palette ")


class KeyFooter(Footer):
    def __init__(self) -> None:
        super().__init__(compact=True)
        self._shown: tuple[list[str], int] | None = None

    def compose(self) -> ComposeResult:
        available_width = self.app.size.width - PALETTE_WIDTH
        for key in super().compose():
            available_width -= len(f"{getattr(key, 'key_display', '')} {getattr(key, 'description', '')} ")
            if available_width >= 0 or key.has_class("-command-palette"):
                yield key

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Recompose only if the keys or the width changed: this runs on every focus change, and is slow."""
        keys = [key for key, active in screen.active_bindings.items() if active.binding.show]
        if screen.is_active and self.app.app_focus and (keys, self.app.size.width) != self._shown:
            self._shown = keys, self.app.size.width
            super().bindings_changed(screen)

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)
