"""Corrections, undo and export in the sketch view."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import inklogic
from inklogic import Remark
from inklogic.tui.backend import pages
from inklogic.tui.backend.messages import PageResult, SymbolRecord
from inklogic.tui.screens.browsing import BrowsingView
from inklogic.tui.screens.page import FileEntry
from inklogic.tui.widgets.dialogs import Picker, Prompt
from inklogic.tui.workers import run_as_worker

NOTHING = "nothing"

CorrectionChange = tuple[bytes | None, bytes | None]  # the corrections file's content before and after


class CorrectingView(BrowsingView):
    def __init__(self) -> None:
        super().__init__()
        self._undo_stacks: dict[str, list[CorrectionChange]] = {}
        self._redo_stacks: dict[str, list[CorrectionChange]] = {}

    def _get_selection(self) -> tuple[PageResult, SymbolRecord] | None:
        return (self.result, self.symbols.current) if self.result and self.symbols.current else None

    @run_as_worker()
    async def action_label(self) -> None:
        if not (selection := self._get_selection()):
            return
        result, item = selection
        ink = self.selected_ink if self.marked else ()
        title = "The marked ink is one…" if ink else f"{item.id} is a…"
        if label := await self.app.push_screen_wait(Picker(title, result.domain.labels, item.label)):
            await self._apply_correction(result, [] if ink else [item.id], strokes=ink, label=label)

    @run_as_worker()
    async def action_group(self) -> None:
        if not (selection := self._get_selection()):
            return
        result, item = selection
        words = await self.app.backends.page.call(
            pages.format_ink_selection, result.handle, self.selected_ink
        )
        hint = "Strokes by number, as in 3-6, 9[0:41]. The rest of their symbols is read again."
        if strokes := await self.app.push_screen_wait(Prompt("Make one symbol of", words, hint)):
            picker = Picker("They are one…", result.domain.labels, item.label)
            if label := await self.app.push_screen_wait(picker):
                await self._apply_correction(result, [], strokes=strokes, label=label)

    @run_as_worker()
    async def action_link(self) -> None:
        if not ((selection := self._get_selection()) and (renderer := self.renderer)):
            return
        (result, item), vocabulary = selection, selection[0].domain
        if item.label in vocabulary.links:
            ends = {"source": item.source or NOTHING, "target": item.target or NOTHING}
            role = await self.app.push_screen_wait(Picker(f"Change which end of {item.id}?", ends))
        elif item.label == vocabulary.writing:
            role = "owner"
        else:
            self.app.show_message(f"{item.id} is no link and no writing, so it has no ends and no owner.")
            return
        if role is None:
            return
        excluded_labels = {vocabulary.writing, *(vocabulary.links if role != "owner" else ())}
        options = {
            neighbor.id: neighbor.label
            for neighbor in renderer.list_nearest_items(item)
            if neighbor.label not in excluded_labels
        }

        def preview(name: str) -> None:
            if renderer is self.renderer and name in renderer.items:
                self.canvas.show(
                    *renderer.build_layers(item, (), renderer.get_point_indices(Remark("", symbols=(name,))))
                )

        picker = Picker(f"The {role} of {item.id} is…", options | {NOTHING: ""}, getattr(item, role), preview)
        other = await self.app.push_screen_wait(picker)
        self.paint()
        if other:
            await self._apply_correction(result, [item.id], **{role: other})

    @run_as_worker()
    async def action_type(self, field: str) -> None:
        if selection := self._get_selection():
            result, item = selection
            owned = [
                other for other in result.symbols.values() if other.owner == item.id and other.transcription
            ]
            source = owned[0] if field == "text" and item.text is None and len(owned) == 1 else item
            alternatives = (
                source.transcription.alternatives if field == "text" and source.transcription else ()
            )
            hint = "Also possible: " * bool(alternatives) + ", ".join(
                f'"{other.text}"' for other in alternatives
            )
            prompt = Prompt(f"The {field} of {item.id} {item.label}", getattr(source, field) or "", hint)
            if (text := await self.app.push_screen_wait(prompt)) is not None:
                await self._apply_correction(result, [item.id], **{field: text})

    @run_as_worker()
    async def action_net(self) -> None:
        """Ask for two endpoints, and split their net if they share one, or else join their nets."""
        if not (selection := self._get_selection()):
            return
        result, item = selection
        endpoints = await self.app.backends.page.call(pages.list_net_endpoints, result.handle)
        nets = {name: set(net_ids) for name, _, net_ids in endpoints}
        labels = {name: result.symbols[symbol_id].label for name, symbol_id, _ in endpoints}
        own_nets = nets.get(item.id, set())  # for a wire
        starts = {
            name: labels[name]
            for name, symbol_id, _ in endpoints
            if symbol_id == item.id or nets[name] & own_nets
        }
        if not starts:
            self.app.show_message(f"{item.id} is no wire and has no terminals.")
            return
        if not (first := await self.app.push_screen_wait(Picker("Join or split at", starts, item.id))):
            return
        is_join = {name: nets[name].isdisjoint(nets[first]) for name in nets if name != first}
        options = {name: f"{labels[name]}: {'join' if is_join[name] else 'split'}" for name in is_join}
        if second := await self.app.push_screen_wait(Picker(f"Join {first} to, or split it from", options)):
            await self._apply_edit(result, pages.correct_nets, first, second, is_join[second])

    async def _apply_correction(self, result: PageResult, symbols: list[str], **change: Any) -> None:
        await self._apply_edit(result, pages.correct_page, symbols, **change)

    async def _apply_edit(
        self, result: PageResult, job: Callable[..., pages.EditResult], *args: Any, **kwargs: Any
    ) -> None:
        if not self.check_result_is_current(result):
            return
        handle = result.handle
        if inklogic.is_bundled(result.request.file):
            if not (copy := await self._copy_example(result.request.file)):
                return
            self.request = result.request._replace(file=copy)
            handle = self.request, copy
        status = self.status
        self.set_status("solving again…")
        try:
            corrected, before, after = await self.app.backends.page.call_shielded(
                job, handle, *args, **kwargs
            )
        except inklogic.InklogicError:
            self.set_status(status)
            raise
        self._push_undo(corrected.request.file, (before, after))
        if self.result is result and self.request == corrected.request:
            self.show_result(corrected)
            self.post_message(self.Recognized(corrected))
        elif (
            self.request and self.request.file == corrected.request.file
        ):  # the request changed during the correction
            self.recognize_again()

    async def _copy_example(self, example: str) -> str | None:
        """Ask where to copy the bundled `example`, and return the path of the copy, or None if cancelled."""
        entry = self.files.current
        hint = "Corrections are kept beside the ink, and this example comes with inklogic."
        name = (
            f"{entry.title.replace('/', '-')}{Path(example).suffix}"
            if entry and entry.domain
            else Path(example).name
        )
        if not (destination := await self.app.push_screen_wait(Prompt("Copy the example to", name, hint))):
            return None
        inklogic.copy_example(example, copy := self.app.expand_path(destination))
        self.files.fill([FileEntry(Path(copy).name, copy, entry and entry.domain), *self.files.rows])
        self.record_ink_signature(copy)
        return copy

    def _push_undo(self, file: str, change: CorrectionChange) -> None:
        self._undo_stacks.setdefault(file, []).append(change)
        self._redo_stacks.pop(file, None)

    @run_as_worker()
    async def action_undo(self, is_redo: bool = False) -> None:
        if not self.request:
            return
        file = self.request.file
        source, target = (
            stacks.setdefault(file, [])
            for stacks in (self._undo_stacks, self._redo_stacks)[:: -1 if is_redo else 1]
        )
        if not source:
            self.app.show_message(
                "Nothing to redo." if is_redo else "Nothing to undo. Press X to withdraw an older correction."
            )
            return
        before, after = source.pop()
        await self.app.backends.page.call_shielded(pages.revert_corrections, file, before, after)
        target.append((after, before))
        self.recognize_again()

    @run_as_worker()
    async def action_withdraw(self) -> None:
        if not (request := self.request):
            return
        if not (lines := await self.app.backends.page.call(pages.list_corrections, request)):
            self.app.show_message("This page has no corrections.")
        elif number := await self.app.push_screen_wait(
            Picker("Withdraw a correction", {str(index): line for index, line in enumerate(lines, 1)})
        ):
            self._push_undo(
                request.file,
                await self.app.backends.page.call_shielded(pages.withdraw_correction, request, int(number)),
            )
            self.recognize_again()

    @run_as_worker()
    async def action_export(self) -> None:
        if not (result := self.result):
            return
        suffixes = result.domain.formats
        if not (format_name := await self.app.push_screen_wait(Picker("Export as", suffixes))):
            return
        source = Path(result.request.file)
        name = (
            source.stem + f"-{format_name}" * (suffixes[format_name] == source.suffix) + suffixes[format_name]
        )
        if not (destination := await self.app.push_screen_wait(Prompt(f"Write {format_name} to", name))):
            return
        path = Path(self.app.expand_path(destination))
        if path.is_file() and not await self.app.confirm("Replace it?", f"{path} exists.", "Replace"):
            return
        await self.app.backends.page.call_shielded(pages.export_page, result.handle, path, format_name)
        self.app.show_message(f"Wrote {path}")
