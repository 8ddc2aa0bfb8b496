"""Navigation in the sketch view: files, pages, regions and recognition methods."""

from textual import on

import inklogic
from inklogic import InklogicError
from inklogic.tui.backend import pages
from inklogic.tui.backend.messages import Box, PageRequest
from inklogic.tui.screens.page import FileEntry
from inklogic.tui.screens.recognition import RecognitionView
from inklogic.tui.widgets.dialogs import Picker, Prompt
from inklogic.tui.widgets.page_canvas import PageCanvas
from inklogic.tui.widgets.table import TextTable
from inklogic.tui.workers import run_as_worker


class BrowsingView(RecognitionView):
    def on_mount(self) -> None:
        self.canvas.show([], message="Opening…")
        self.browse(self.app.path)

    @run_as_worker("browse")
    async def browse(self, path: str | None) -> None:
        """List the ink files at `path`, or the bundled examples if it is None, and open one."""
        if path is None:
            entries = [
                FileEntry(name if file.stem == "generated" else f"{name}/{file.stem}", str(file), name)
                for name, file in inklogic.bundled_examples()
            ]
        else:
            try:
                entries = list(
                    map(FileEntry.from_path, await self.app.backends.page.call(pages.list_ink_files, path))
                )
            except InklogicError:
                self.canvas.show(
                    self.canvas.plot_layers, self.canvas.annotations, "No ink here. Press o to open some."
                )
                raise
        given_domain = self.app.explicit_domain
        self.files.fill(
            entries,
            next(
                (
                    index
                    for index, entry in enumerate(entries)
                    if given_domain and entry.domain == given_domain
                ),
                0,
            ),
        )
        self.set_class(len(entries) > 1, "-several")
        self.open_entry()

    @on(TextTable.Moved, "#files")
    def open_entry(self) -> None:
        if entry := self.files.current:
            method = self.request.method if self.request else PageRequest._field_defaults["method"]
            self.request, self.renderer = None, None
            self.app.use_domain(self.app.resolve_domain(entry.domain))
            self.open(PageRequest(entry.file, self.app.domain, self.app.pick, method))

    @run_as_worker()
    async def action_method(self) -> None:
        current = self.request.method if self.request else None
        if method := await self.app.push_screen_wait(Picker("Recognise by", inklogic.METHODS, current)):
            self.recognize_again(method=method)

    @run_as_worker()
    async def action_open(self) -> None:
        hint = "An ink file or a directory. Leave it empty for the examples."
        if (path := await self.app.push_screen_wait(Prompt("Open", hint=hint))) is not None:
            self.browse(self.app.expand_path(path) if path.strip() else None)

    def action_files(self) -> None:
        is_shown = self.files.display
        self.set_class(not is_shown, "-files").set_class(is_shown, "-no-files")
        (self.symbols if is_shown else self.files).focus()

    def action_file(self, steps: int) -> None:
        self.files.action_move(steps)

    def action_page(self, steps: int) -> None:
        if self.request and self.renderer and (page_numbers := self.renderer.sheet.pages):
            page = page_numbers[(page_numbers.index(self.request.page or 0) + steps) % len(page_numbers)]
            self.open(self.request._replace(page=page, region=None))

    def on_page_canvas_dragged(self, event: PageCanvas.Dragged) -> None:
        self._set_region(event.region)

    def action_region(self) -> None:
        self._set_region(self.canvas.visible_box)

    def _set_region(self, region: Box) -> None:
        if self.renderer:
            self.recognize_again(region=region)

    def action_back(self) -> None:
        """Clear the first that is active of: the filter, the details focus, the marks, the region."""
        if self.focused is self.filter or self.filter.value:
            self.filter.value = ""
            self.symbols.focus()
        elif self.focused is self.details.outline:
            self.symbols.focus()
        elif self.marked:
            self.marked = set()
            self.symbols.refresh()
            self.paint()
        elif self.request and self.request.region:
            self.recognize_again(region=None)
