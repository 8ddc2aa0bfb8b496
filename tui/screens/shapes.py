"""The shapes view's actions, which edit and save descriptions."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType

from inklogic import Remark, counted
from inklogic.tui.backend import domains
from inklogic.tui.screens.base import ZOOM_BINDINGS
from inklogic.tui.screens.figure import MARK_TONES
from inklogic.tui.screens.near_misses import NearMisses
from inklogic.tui.screens.portrait import PortraitView
from inklogic.tui.widgets.slider import STEP, Slider
from inklogic.tui.widgets.table import TextTable
from inklogic.tui.workers import run_as_worker


class ShapesView(PortraitView):
    NAME = "shapes"
    HELP_TEXT = (
        "Each shape stands under those that it is a kind of or, with a +, has as a part. "
        "Select a part, in the list or on the drawing, "
        "to see its constraints and their marks. A tick means kept, and * means not saved yet."
    )
    AUTO_FOCUS = "#graph"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Keep/drop", tooltip="Keep or drop the constraint, or tick a kind of mark"),
        Binding("less_than_sign,comma", "threshold(-1)", "Lower", tooltip="Lower the threshold of relevance"),
        Binding(
            "greater_than_sign,full_stop", "threshold(1)", "Raise", tooltip="Raise the threshold of relevance"
        ),
        Binding("ctrl+s", "save", "Save", tooltip="Write the changed descriptions to their files"),
        Binding("n", "near_misses", "Near misses", tooltip="Say whether variations are still this shape"),
        Binding("f", "form", "Form", tooltip="Turn to the shape's next form"),
        Binding("t", "tension", "Tension", tooltip="Show or hide the tension lines"),
        Binding("e", "source", "Rule", tooltip="Open the source line of the constraint or shape"),
        Binding("u", "revert", "Revert", tooltip="Forget the unsaved changes to this form"),
        *ZOOM_BINDINGS,
    ]

    _near_miss_dialog: NearMisses | None = None

    def list_unsaved(self) -> Iterator[str]:
        yield from (
            f"the description of {key[1]}" for key, revision in self.revisions.items() if revision.edits
        )
        if self._near_miss_dialog and self._near_miss_dialog.answers:
            yield "your answers to the near misses"

    def handle_domain_copy(self, old: str, new: str) -> None:
        for domain, label, form in [key for key in self.revisions if key[0] == old]:
            self.revisions[new, label, form] = self.revisions.pop((domain, label, form))

    def action_tick(self) -> None:
        self._toggle_kind() if self.focused is self.kinds else self._toggle_claim()

    @on(TextTable.RowClicked, "#kinds")
    def _toggle_kind(self) -> None:
        self.shown ^= {str(self.kinds.current)}
        self.kinds.refresh()
        self.paint()

    def action_tension(self) -> None:
        self.kinds.set_cursor(len(MARK_TONES))
        self._toggle_kind()

    @on(TextTable.CheckboxClicked, "#claims")
    def _toggle_claim(self) -> None:
        if claim := self.claims.current:
            self.revision.choices[claim.text] = not self.is_kept(claim)
            self.list_claims(claim.text)

    def action_threshold(self, steps: int) -> None:
        self.slider.move_to(self.slider.value + steps * STEP)

    def on_slider_moved(self, event: Slider.Moved) -> None:
        if self.portrait:
            self.revision.threshold = event.value
            self.load_portrait(self.portrait.form)

    def action_form(self) -> None:
        if self.portrait:
            self.load_portrait((self.portrait.form + 1) % len(self.portrait.forms))

    def action_revert(self) -> None:
        if self.portrait:
            self.revisions.pop((self.app.domain, self.portrait.label, self.portrait.form), None)
            self.load_portrait(self.portrait.form)

    def action_source(self) -> None:
        claim = self.claims.current if self.focused is self.claims else None
        if source := claim if claim and claim.file else self.portrait:
            self.open_source(Remark("", file=source.file, line=source.line))

    @run_as_worker()
    async def action_save(self) -> None:
        if not any(revision.edits for key, revision in self.revisions.items() if key[0] == self.app.domain):
            self.app.show_message("Nothing has changed.")
        elif directory := await self.app.ensure_writable_domain():
            for key, revision in list(self.revisions.items()):
                if key[0] == directory and revision.edits:
                    await self.app.backends.domain.call_shielded(domains.revise_shape, *key, revision.edits)
                    del self.revisions[key]
                    self.app.show_message(
                        f"Saved {counted(len(revision.edits), 'change')} to {key[1]} "
                        f"in {Path(directory).name}."
                    )
            self.app.poll_domain_files()

    @run_as_worker()
    async def action_near_misses(self) -> None:
        if not self.portrait:
            return
        if self.revision.edits:
            self.app.show_message("Save or revert this description first.")
            return
        label, backend = self.portrait.label, self.app.backends.domain
        self._near_miss_dialog = NearMisses(backend, self.app.domain, label)
        answers, self._near_miss_dialog = await self.app.push_screen_wait(self._near_miss_dialog), None
        if answers and (directory := await self.app.ensure_writable_domain()):
            self.app.show_message(
                "\n".join(await backend.call_shielded(domains.answer_near_misses, directory, label, answers))
            )
            self.app.poll_domain_files()
