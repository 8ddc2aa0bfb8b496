"""A simulated user of the terminal app, which waits for workers instead of sleeping."""

import time
from contextlib import asynccontextmanager

import numpy as np
from textual import events
from textual.content import Content
from textual.geometry import Offset

from inklogic.tui import tones
from inklogic.tui.app import InklogicApp
from inklogic.tui.screens.help import Help
from inklogic.tui.widgets.dialogs import Dialog
from inklogic.tui.widgets.plot import DOTS

TIMEOUT_SECONDS = 300
POLL_SECONDS = 0.02


class User:
    def __init__(self, pilot, messages):
        self.pilot, self.app, self.messages = pilot, pilot.app, messages

    @classmethod
    @asynccontextmanager
    async def open_app(cls, backends, path=None, domain=None, size=(140, 44)):
        app = InklogicApp(backends, path and str(path), domain and str(domain))
        messages = []  # recorded here, because on-screen notifications expire
        app.notify = lambda text, markup=True, **_: messages.append(
            Content.from_markup(text).plain if markup else text
        )
        async with app.run_test(size=size) as pilot:
            user = cls(pilot, messages)
            await user.wait_until(lambda: app.sketch.is_mounted)
            yield user

    @property
    def view(self):
        return self.app.screen

    def _is_idle(self):
        """Return whether the only running workers are those that await an open dialog."""
        dialog_count = sum(
            isinstance(screen, Dialog) and not isinstance(screen, Help) for screen in self.app.screen_stack
        )
        return sum(not worker.is_finished for worker in self.app.workers) <= dialog_count

    async def wait_until(self, condition=lambda: True):
        deadline, idle_polls = time.monotonic() + TIMEOUT_SECONDS, 0
        while idle_polls < 2:
            assert time.monotonic() < deadline, self.get_text()
            await self.pilot.pause(POLL_SECONDS)
            idle_polls = idle_polls + 1 if self._is_idle() and condition() else 0

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait_until()

    async def type(self, text):
        for character in text:
            self.app.post_message(events.Key("space" if character == " " else character, character))
        await self.wait_until()

    async def answer(self, text):
        await self.type(text)
        await self.press("enter")

    async def send_mouse_event(self, kind, position, button=1, **modifiers):
        """Post a mouse event as the terminal driver would."""
        modifiers = {"shift": False, "meta": False, "ctrl": False} | modifiers
        self.app.post_message(
            kind(None, *position, 0, 0, button, screen_x=position[0], screen_y=position[1], **modifiers)
        )

    async def drag(self, *positions, **options):
        await self.send_mouse_event(events.MouseDown, positions[0], **options)
        await self.wait_until()
        for position in positions[1:]:
            await self.send_mouse_event(events.MouseMove, position, **options)
        await self.send_mouse_event(events.MouseUp, positions[-1], **options)
        await self.wait_until()

    async def click(self, target, **options):
        """Click a screen offset, or the first occurrence of a string."""
        await self.drag(self.find(target) if isinstance(target, str) else target, **options)

    def get_lines(self):
        return [strip.text for strip in self.view._compositor.render_strips()]

    def get_text(self):
        return "\n".join(self.get_lines())

    def find(self, text):
        positions = [Offset(line.index(text), y) for y, line in enumerate(self.get_lines()) if text in line]
        assert positions, self.get_text()
        return positions[0]

    def get_screen_offset(self, canvas, point):
        """Return the screen offset of `point`, which is in page coordinates."""
        column, row = (canvas.viewport.to_dots(np.array(point, dtype=float)) + 0.5) // DOTS
        return canvas.content_region.offset + Offset(int(column), int(row))

    def get_notifications(self):
        return "\n".join(self.messages)

    def get_tree_texts(self, outline):
        return [node.text for remark in outline.remarks for node in remark.walk()]


def find_ink_cells(canvas, tone=None):
    """Return the (x, y) cells that contain Braille dots, optionally only those in `tone`."""
    return {
        (x, y)
        for y, row in enumerate(canvas.render_rows())
        for x, (character, cell_tone) in enumerate(
            (character, cell_tone) for text, cell_tone in row for character in text
        )
        if "\u2800" < character <= "\u28ff" and tone in (None, cell_tone % tones.SELECTED)
    }
