"""Jobs about the open page. They convert between the session's documents and the interface's messages."""

import re
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

import inklogic
from inklogic import InklogicError, Pick, Remark
from inklogic.tui.backend.domains import SESSION
from inklogic.tui.backend.messages import (
    DomainSummary,
    Handle,
    Ink,
    PageContent,
    PageRequest,
    PageResult,
    SymbolRecord,
)
lazy from inklogic.apps.session.document import CorrectionEdit
lazy from inklogic.apps.session.file_document import FileDocument
lazy from inklogic.core.sketch import Sketch, Span, Symbol
lazy from inklogic.recognition.diagram import Diagram

# The new result, and the versions of the corrections file before and after.
type EditResult = tuple[PageResult, bytes | None, bytes | None]

SYMBOLS, LINKS, PRIMITIVES, ERRORS = "symbols", "links and nets", "primitives", "errors"
SEGMENTERS = {f"{name} groups": name for name in ("spatial", "temporal", "conceptual", "union")}


def list_ink_files(path: str) -> list[str]:
    """Return the ink files at `path` in natural order, with 2 before 10."""
    return sorted(
        inklogic.ink_files(path), key=lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name)
    )


def read_page_content(request: PageRequest) -> PageContent:
    pages = inklogic.read_pages(request.file, request.pick)
    nonempty = [page for page in pages if page.captions or any(map(len, page.strokes))] or pages[:1]
    sketch = next((page for page in nonempty if page.page == request.page), nonempty[0])
    return PageContent(
        [stroke[:, :2] for stroke in sketch.strokes],
        [
            (caption.text, (caption.left, caption.top, caption.right, caption.bottom))
            for caption in sketch.captions
        ],
        sketch.page,
        [page.page for page in nonempty if page.page],
    )


def _read_sketch(request: PageRequest) -> Sketch:
    pick = request.pick
    return inklogic.read_page(
        request.file, Pick(request.page, pick.layers, request.region or pick.region, pick.colours)
    )


def _load_document(request: PageRequest) -> FileDocument:
    return FileDocument(_read_sketch(request), SESSION.get_domain(request.domain), request.method)


def _get_document(handle: Handle) -> FileDocument:
    """Return the cached document. A restarted worker loads it again, since recognition is deterministic."""
    request, token = handle
    return SESSION.open_document(token, lambda: _load_document(request))


def _to_spans(ink: Ink) -> tuple[Span, ...]:
    return tuple(Span(*span) for span in ink)


def recognize_page(request: PageRequest, previous: list[SymbolRecord] | None) -> PageResult:
    document = _load_document(request)
    if previous is None:
        return _build_result(request, document, None)
    symbols = tuple(replace(Symbol(**record._asdict()), ink=_to_spans(record.ink)) for record in previous)
    return _build_result(request, document, replace(document.diagram, symbols=symbols))


def _build_result(request: PageRequest, document: FileDocument, previous: Diagram | None) -> PageResult:
    diagram, domain, token = document.diagram, document.domain, uuid.uuid4().hex
    SESSION.open_document(token, lambda: document)
    notices = () if request.region else diagram.sketch.notices  # those of a region would list all outside it
    unapplied = document.list_unapplied_corrections().values()
    return PageResult(
        request,
        token,
        {
            symbol.id: SymbolRecord(*(getattr(symbol, name) for name in SymbolRecord._fields))
            for symbol in diagram.symbols
        },
        DomainSummary(
            sorted(domain.symbol_labels),
            list(domain.links),
            domain.writing.label if domain.writing else None,
            domain.wiring.label if domain.wiring else None,
            list(domain.directories),
            inklogic.export_formats(domain),
        ),
        diagram.optimal,
        (*document.list_faults(), *unapplied, *map(Remark, notices)),
        None if previous is None else tuple(inklogic.changes(previous, diagram)),
    )


def explain_symbol(handle: Handle, symbol_id: str) -> tuple[Remark, ...]:
    return _get_document(handle).explain_symbol(symbol_id)


def explain_rejection(handle: Handle, subject: str | Ink, label: str) -> tuple[Remark, ...]:
    return _get_document(handle).explain_rejection(
        subject if isinstance(subject, str) else _to_spans(subject), label
    )


def list_layer(handle: Handle, name: str) -> tuple[Remark, ...]:
    document = _get_document(handle)
    diagram = document.diagram

    def describe_group(title: str, ink: tuple[Span, ...]) -> Remark:
        return Remark(f"{title}: {inklogic.describe_ink(ink, diagram.sketch)}", ink)

    if name == ERRORS:
        return tuple(inklogic.label_errors(diagram, document.domain))
    if name == PRIMITIVES:
        return tuple(describe_group(kind, ink) for kind, ink in inklogic.page_primitives(diagram))
    if name in SEGMENTERS:
        groups = inklogic.segment(diagram.sketch).groups[SEGMENTERS[name]]
        return tuple(describe_group(f"group {number}", ink) for number, ink in enumerate(groups, 1))
    links = (
        Remark(
            f"{link.id} {link.source or '?'}→{link.target or '?'}",
            symbols=tuple(filter(None, (link.id, link.source, link.target))),
        )
        for link in diagram.symbols
        if link.source or link.target
    )
    nets = (
        Remark(
            " ".join([net.id, *(f"{symbol}.{port}" for symbol, port in net.terminals)]),
            symbols=(*net.wires, *(symbol for symbol, _ in net.terminals)),
        )
        for net in diagram.nets
    )
    return (*links, *nets)


def format_ink_selection(handle: Handle, ink: Ink) -> str:
    return inklogic.describe_ink(sorted(_to_spans(ink)), _get_document(handle).sketch)


def correct_page(handle: Handle, symbol_ids: list[str], **changes: Any) -> EditResult:
    document = _get_document(handle)
    return _build_edit_result(handle[0], document, *document.correct(symbol_ids, **changes))


def list_net_endpoints(handle: Handle) -> list[tuple[str, str, list[str]]]:
    """Return the name, the symbol id and the net ids of each wire and terminal."""
    return [
        (name, symbol_id, net_ids) for name, symbol_id, net_ids in _get_document(handle).list_net_endpoints()
    ]


def correct_nets(handle: Handle, first: str, second: str, is_join: bool) -> EditResult:
    document = _get_document(handle)
    return _build_edit_result(handle[0], document, *document.correct_nets(first, second, is_join))


def _build_edit_result(
    request: PageRequest, document: FileDocument, diagram: Diagram, edit: CorrectionEdit[bytes | None]
) -> EditResult:
    corrected = FileDocument(document.sketch, document.domain, document.method, diagram)
    return _build_result(request, corrected, document.diagram), edit.before, edit.after


def revert_corrections(file: str, before: bytes | None, after: bytes | None) -> None:
    inklogic.restore_corrections(file, before, after)


def list_corrections(request: PageRequest) -> list[str]:
    return inklogic.list_corrections(_read_sketch(request._replace(region=None)))


def withdraw_correction(request: PageRequest, number: int) -> tuple[bytes | None, bytes | None]:
    before, after = _load_document(request._replace(region=None)).withdraw_correction(number)
    return before, after


def export_page(handle: Handle, path: Path, format_name: str) -> None:
    inklogic.check_not_bundled(path)
    if path.is_dir():
        raise InklogicError(f"{path}: is a directory; name a file")
    inklogic.save_export(_get_document(handle).diagram, path, format_name)
