"""The rules view: edit a domain's files, and see what that does to the open sketch."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

import inklogic
from inklogic import InklogicError, Remark, counted
from inklogic.tui.backend import domains
from inklogic.tui.screens.base import View
from inklogic.tui.widgets.dialogs import Picker, Prompt, set_titles
from inklogic.tui.widgets.editor import RuleEditor
from inklogic.tui.widgets.remark_tree import RemarkTree
from inklogic.tui.widgets.table import TableColumn, TextTable
from inklogic.tui.workers import run_as_worker

DEBOUNCE_SECONDS = 0.3  # delay between an edit and its check


@dataclass
class EditBuffer:
    text: str
    original_text: str  # the text when loaded, with the editor's line endings
    disk_text: str  # the file's content when loaded

    @property
    def is_changed(self) -> bool:
        return self.text != self.original_text


def _find_first_changed_line(old_text: str, new_text: str) -> int:
    pairs = zip_longest(old_text.splitlines(), new_text.splitlines())
    return next((number for number, (old, new) in enumerate(pairs, 1) if old != new), 1)


class RulesView(View):
    NAME = "rules"
    HELP_TEXT = (
        "Faults show on their lines as you type. Saving, here or in another editor, recognises the open "
        "sketch again. Escape leaves the editor, and enter on a problem goes to its line."
    )
    AUTO_FOCUS = "RuleEditor"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", tooltip="Save the file, and recognise the sketch again"),
        Binding("ctrl+o", "pick", "File", tooltip="Turn to another of the domain's files"),
        Binding("ctrl+n", "new", "New file", tooltip="Start another file of rules"),
        Binding(
            "f9", "check", "Check fully", tooltip="Also try to draw each shape, as 'inklogic check' does"
        ),
        Binding("f8", "suggest", "Suggest", tooltip="Suggest edits from the errors on labelled ink"),
        Binding("ctrl+r", "revert", "Revert", tooltip="Forget the unsaved changes to this file"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.editor = RuleEditor(
            soft_wrap=False, show_line_numbers=True, tab_behavior="indent", classes="pane"
        )
        self.editor.read_only = True  # until a file is loaded
        self.editor.highlight_cursor_line = False  # it would hide the syntax colours
        self.files = TextTable[Path](
            [TableColumn("")], lambda path: [path.name + self._get_modified_marker(path)], id="rule-files"
        )
        self.problems, self.changes = RemarkTree("problems"), RemarkTree("changes")
        self.buffers: dict[Path, EditBuffer] = {}
        self.path: Path | None = None
        self.pending_location: tuple[Path, int] | None = None  # the file and line to show next
        self.faults: list[domains.Diagnostic] = []

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield set_titles(self.files, "Files")
            with Vertical():
                yield self.editor
                yield Horizontal(set_titles(self.problems, "Problems"), self.changes, id="outcome")

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show_fault_markers())
        self.show_changes((), "Saving recognises the open sketch again.")

    def _get_modified_marker(self, path: Path) -> str:
        return " *" * (path in self.buffers and self.buffers[path].is_changed)

    def list_unsaved(self) -> Iterator[str]:
        yield from (path.name for path, buffer in self.buffers.items() if buffer.is_changed)

    def handle_domain_copy(self, old: str, new: str) -> None:
        directory = inklogic.bundled_domains().get(old, Path(old))

        def relocate_path(path: Path) -> Path:
            return Path(new) / path.name if path.parent == directory else path

        self.buffers = {relocate_path(path): buffer for path, buffer in self.buffers.items()}
        self.path = self.path and relocate_path(self.path)

    def show_changes(self, changes: tuple[Remark, ...], placeholder: str) -> None:
        set_titles(
            self.changes, f"{counted(len(changes), 'change')} in the sketch" if changes else "The sketch"
        )
        self.changes.fill(changes, placeholder)

    def open_file(self, path: Path, line: int) -> None:
        self.pending_location = path, line
        self.load()

    @run_as_worker("file")
    async def load(self) -> None:
        backend = self.app.backends.domain
        paths = await backend.call(domains.list_rule_files, self.app.domain)
        paths += [path for path, buffer in self.buffers.items() if buffer.is_changed and path not in paths]
        path, line = self.pending_location or (
            self.path if self.path in paths else next(iter(paths), None),
            None,
        )
        self.files.fill(paths, paths.index(path) if path in paths else None)
        if path:
            buffer = self.buffers.get(path)
            if not (buffer and buffer.is_changed):
                try:
                    text = await backend.call(domains.read_rules, path)
                except InklogicError:
                    self.pending_location = None
                    raise
                buffer = self.buffers.get(path)  # the user may have typed meanwhile
                if not (buffer and (buffer.is_changed or buffer.disk_text == text)):
                    self.buffers[path] = EditBuffer(text, text, text)
            self._show_selected(path, line)
        self.pending_location = None
        self._check_rules(quick=True)

    def _show_selected(self, path: Path, line: int | None) -> None:
        buffer, cursor = self.buffers[path], self.editor.cursor_location if path == self.path else (0, 0)
        self.path, self.editor.is_program, self.editor.read_only = path, path.suffix.lower() == ".lp", False
        if self.editor.text != buffer.text:
            is_changed = buffer.is_changed
            with self.prevent(RuleEditor.Changed):
                self.editor.load_text(buffer.text)
            buffer.text = self.editor.text
            buffer.original_text = buffer.original_text if is_changed else buffer.text
            self.editor.move_cursor(cursor)
        if line:
            self.editor.focus()
            self.editor.move_cursor((line - 1, 0), center=True)
        self._show_fault_markers()

    def _show_fault_markers(self) -> None:
        if self.path:
            set_titles(
                self.editor,
                self.path.name + self._get_modified_marker(self.path),
                "bundled: saving makes a copy" * inklogic.is_bundled(self.path),
            )
            self.editor.mark([fault for fault in self.faults if Path(fault.file) == self.path])
            self.files.refresh()

    @on(TextTable.Moved, "#rule-files")
    def _select_file(self) -> None:
        if self.files.current:
            self.open_file(self.files.current, 0)

    @on(TextTable.RowClicked, "#rule-files")
    @on(TextTable.Activated, "#rule-files")
    def _focus_editor(self) -> None:
        self.editor.focus()

    @on(RuleEditor.Changed)
    def _handle_edit(self) -> None:
        if self.path:
            self.buffers[self.path].text = self.editor.text
            self._show_fault_markers()
            self._check_rules(quick=True, delay=DEBOUNCE_SECONDS)

    @run_as_worker("check")
    async def _check_rules(self, quick: bool, delay: float = 0) -> None:
        await self.app.debounce(delay)
        domain_paths = {path for path in self.buffers if path.parent == self.app.domain_directory}
        unsaved = {
            path.name: self.buffers[path].text for path in domain_paths if self.buffers[path].is_changed
        }
        backend = self.app.backends.domain if quick else self.app.backends.slow
        self.faults = await backend.call_cancellable(domains.check_domain, self.app.domain, unsaved, quick)
        remarks = [
            Remark(
                f"{fault.file}:{fault.line}: {fault.message}",
                file=fault.file,
                line=fault.line,
                is_flaw=fault.is_error,
            )
            for fault in self.faults
        ]
        self.problems.fill(remarks, "None." if quick else "None, and every shape can be drawn.")
        self._show_fault_markers()

    def action_check(self) -> None:
        self.problems.fill((), "Trying to draw each shape…")
        self._check_rules(quick=False)

    @on(RemarkTree.Activated, "#problems")
    def _go_to_problem(self) -> None:
        self.open_source(self.problems.current)

    @run_as_worker()
    async def action_suggest(self) -> None:
        """Offer the edits that labelled ink suggests, and put the chosen one in the editor, unsaved."""
        if any(self.list_unsaved()):
            raise InklogicError("save or revert your changes first: suggestions are made for the saved rules")
        ink = await self.app.push_screen_wait(
            Prompt("Labelled ink: a file or a directory", self.app.path or "")
        )
        if not ink:
            return
        self.app.notify("Testing the constraints on that ink…")
        edits = await self.app.backends.slow.call(
            domains.suggest_edits, self.app.domain, self.app.expand_path(ink)
        )
        if not edits:
            self.app.notify("No constraint accounts for an error in that ink.")
            return
        by_summary = {edit.summary: edit for edit in edits}
        if summary := await self.app.push_screen_wait(Picker("Apply an edit", list(by_summary), None)):
            _, path, old_text, new_text = by_summary[summary]
            disk_text = await self.app.backends.domain.call(domains.read_rules, path)
            newline = "\r\n" if "\r\n" in disk_text else "\n"
            self.buffers[path] = EditBuffer(new_text.replace("\n", newline), disk_text, disk_text)
            self.open_file(path, _find_first_changed_line(old_text, new_text))

    @run_as_worker()
    async def action_pick(self) -> None:
        paths = {path.name: path for path in self.files.rows}
        if name := await self.app.push_screen_wait(
            Picker("Edit", list(paths), self.path.name if self.path else None)
        ):
            self.open_file(paths[name], 1)

    @run_as_worker()
    async def action_new(self) -> None:
        name = await self.app.push_screen_wait(Prompt("A new file of rules", "more.shapes"))
        if name and (directory := await self.app.ensure_writable_domain()):
            path = Path(directory) / name
            if (
                path.name != name
                or name.startswith(".")
                or path.suffix.lower() not in (".shapes", ".lp")
                or path.exists()
            ):
                raise InklogicError(f"{name}: give a new file's name, with the ending .shapes or .lp")
            await self.app.backends.domain.call_shielded(domains.write_rules, path, "")
            self.open_file(path, 1)

    @run_as_worker()
    async def action_revert(self) -> None:
        if not ((path := self.path) and self.buffers[path].is_changed):
            return
        if await self.app.confirm("Revert?", f"Your changes to {path.name} will be lost.", "Revert"):
            self.buffers[path].text = self.buffers[path].original_text
            self._show_selected(path, None)
            self.load()

    @run_as_worker()
    async def action_save(self) -> None:
        if not (self.path and self.buffers[self.path].is_changed):
            return
        if self.path.parent == self.app.domain_directory and not await self.app.ensure_writable_domain():
            return
        path, backend = self.path, self.app.backends.domain
        buffer = self.buffers[path]
        is_stale = path.exists() and await backend.call(domains.read_rules, path) != buffer.disk_text
        warning = f"{path.name} has changed on disk since you began."
        if is_stale and not await self.app.confirm("Overwrite it?", warning, "Overwrite"):
            return
        await backend.call_shielded(domains.write_rules, path, text := buffer.text)
        buffer.original_text = buffer.disk_text = text
        self._show_fault_markers()
        self.app.poll_domain_files()
