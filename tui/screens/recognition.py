"""Recognition requests and results in the sketch view."""

from dataclasses import dataclass
from pathlib import Path

from textual.message import Message

from inklogic import InklogicError, Remark, counted
from inklogic.apps.session.file_signatures import FileSignature, read_file_signature
from inklogic.tui.backend import pages
from inklogic.tui.backend.messages import PageContent, PageRequest, PageResult
from inklogic.tui.screens.page import PageView
from inklogic.tui.screens.page_renderer import PageRenderer
from inklogic.tui.widgets.details import CHANGES, FAULTS, LAYER, WHY
from inklogic.tui.widgets.dialogs import Picker, set_titles
from inklogic.tui.workers import run_as_worker

LAYERS = {
    pages.SYMBOLS: "the reading",
    pages.LINKS: "what joins what",
    pages.PRIMITIVES: "lines, arcs, ellipses and curves",
    **{name: f"by the {segmenter} segmenter" for name, segmenter in pages.SEGMENTERS.items()},
    "union groups": "by the breaks of all three",
    pages.ERRORS: "against the file's labels",
}


class RecognitionView(PageView):
    @dataclass
    class Recognized(Message):
        result: PageResult

    class Failed(Message):
        pass

    request: PageRequest | None = None
    layer_name = pages.SYMBOLS
    status = ""
    _has_failed = False
    _signature: FileSignature = frozenset()

    def open(self, request: PageRequest) -> None:
        self.request, self.renderer = request, None
        self.record_ink_signature(request.file)
        self.canvas.show([], message="Opening…")
        self.show_result(None)
        self._recognize_page(request)

    def recognize_again(self, **changes: object) -> None:
        """Repeat the current request with the fields in `changes` replaced."""
        if self.request:
            self.request = self.request._replace(**changes)  # type: ignore[arg-type]
            self._recognize_page(self.request)

    def handle_domain_change(self) -> None:
        self.recognize_again(domain=self.app.domain)

    def record_ink_signature(self, file: str) -> None:
        self._signature = read_file_signature([Path(file)])

    def poll_ink_file(self) -> None:
        """Reopen the ink file if its modification time or size has changed."""
        if self.request and read_file_signature([Path(self.request.file)]) not in (
            self._signature,
            frozenset(),
        ):
            self.open(self.request)

    @run_as_worker("page")
    async def _recognize_page(self, request: PageRequest) -> None:
        backend, previous = self.app.backends.page, self.result
        self.set_status("recognising…")
        try:
            if not self.renderer:
                request = self._show_sheet(
                    request, await backend.call_cancellable(pages.read_page_content, request)
                )
            is_comparable = previous and previous.request.region == request.region
            previous_items = list(previous.symbols.values()) if previous and is_comparable else None
            result = await backend.call_cancellable(pages.recognize_page, request, previous_items)
        except InklogicError as error:
            self._show_failure(request, error)
        else:
            if self._has_failed:
                self._has_failed = False
                self.app.clear_notifications()
            self.show_result(result)
            self.post_message(self.Recognized(result))

    def _show_sheet(self, request: PageRequest, sheet: PageContent) -> PageRequest:
        self.request, self.renderer = request._replace(page=sheet.page), PageRenderer(sheet)
        self.canvas.fit(self.renderer.box)
        self.set_status("recognising…")
        self.paint()
        return self.request

    def _show_failure(self, request: PageRequest, error: InklogicError) -> None:
        if self.result:  # keep the previous result and its request
            self.request = self.result.request._replace(domain=request.domain)
        elif not self.renderer:
            self.canvas.show([], message="This file cannot be read.")
        self.set_status("the last good reading" if self.result else "not recognised")
        cause = Remark(str(error).partition("\n")[0], is_flaw=True)
        self.details.set_content(FAULTS, [cause, *(self.result.faults if self.result else ())])
        self.details.select_tab(FAULTS)
        self._has_failed = True
        self.app.show_error(error)
        self.post_message(self.Failed())

    def show_result(self, result: PageResult | None) -> None:
        previous_ink = set(self.selected_ink)
        self.marked = set()
        if self.renderer:
            self.renderer.set_result(result)
        items = list(result.symbols.values()) if result else []
        strokes = {span[0] for span in previous_ink}
        successors = [item for item in items if previous_ink & set(item.ink)] or [
            item for item in items if item.ink[0][0] in strokes
        ]
        self.symbols.list_items(items, successors[0].id if successors else None)
        changes = result.changes if result else None
        self.details.set_content(
            CHANGES, changes or (), "Nothing changed." if changes == () else "This is the first reading."
        )
        self.details.set_content(FAULTS, result.faults if result else (), "No faults.")
        self.details.set_content(LAYER, (), "Press l to choose a layer.")
        self.details.select_tab(CHANGES if changes else WHY)
        self.show_selection()
        if result:
            summary = [] if changes is None else [counted(len(changes), "change")]
            self.set_status(" · ".join([*summary, *["not proven best"] * (not result.is_optimal)]))
        self._load_color_layer(result)

    def set_status(self, status: str) -> None:
        self.status = status
        if request := self.request:
            page_numbers = self.renderer.sheet.pages if self.renderer else []
            entry = self.files.current
            name = entry.title if entry and entry.file == request.file else Path(request.file).name
            title = [name, *[f"page {request.page}"] * bool(page_numbers), *["region"] * bool(request.region)]
            layer = self.layer_name * (self.layer_name != pages.SYMBOLS)
            set_titles(self.canvas, " · ".join(title), " · ".join(filter(None, (layer, status))))
            self.set_right_text(f"{self.app.domain_name} · {request.method}")

    @run_as_worker("layer")
    async def _load_color_layer(self, result: PageResult | None) -> None:
        if not (result and self.renderer):
            return
        remarks: tuple[Remark, ...] = ()
        if self.layer_name != pages.SYMBOLS:
            remarks, placeholder = await self.app.fetch_remarks(
                pages.list_layer, result.handle, self.layer_name
            )
            self.details.set_content(LAYER, remarks, placeholder.strip() or f"No {self.layer_name}.")
            self.renderer.apply_color_layer(self.layer_name, remarks)
            self.paint()

    @run_as_worker()
    async def action_layer(self) -> None:
        if name := await self.app.push_screen_wait(Picker("Colour the ink by", LAYERS, self.layer_name)):
            self.layer_name = name
            self.set_status(self.status)
            if self.renderer:
                self.renderer.apply_color_layer(pages.SYMBOLS, ())
            self.details.set_content(
                LAYER, (), " " if name != pages.SYMBOLS else "Press l to choose a layer."
            )
            self.details.select_tab(LAYER if name != pages.SYMBOLS else WHY)
            self.paint()
            self._load_color_layer(self.result)
