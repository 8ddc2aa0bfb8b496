"""The requests that the browser can make. Those that store ink never wait for recognition."""

import math
import os
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from inklogic import domains
from inklogic.apps.pad import views
from inklogic.apps.pad.messages import JsonFields, parse_change
from inklogic.apps.pad.views import JsonObject
from inklogic.apps.session.catalog import DomainCatalog
from inklogic.apps.session.changes import apply_change
from inklogic.apps.session.importing import import_file
from inklogic.apps.session.session import Session
from inklogic.apps.session.store import PageStore, StorageError, build_sketch
from inklogic.apps.session.stored_document import StoredDocument
from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Sketch
from inklogic.core.spans import Spans, merge_spans
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.language.syntax import NOTHING
from inklogic.output.exports.formats import export, export_formats
from inklogic.recognition.corrections.store import CORRECTIONS_SUFFIX, ROLES, serialize_corrections

# These are saved like exports, but need no recognition.
RAW_FORMATS = {"ink": ".inkml", "corrections": f".inkml{CORRECTIONS_SUFFIX}"}


class PadActions:
    def __init__(self, store: PageStore, domain: str | None, parent_directory: Path) -> None:
        """`domain` is for new pages. Extensions of bundled domains are made in `parent_directory`."""
        self._store, self._session, self._has_explicit_domain = store, Session(), domain is not None
        self._catalog = DomainCatalog(self._session, store, domain or domains.DEFAULT, parent_directory)
        self._recognition_lock = threading.Lock()
        handlers = (
            *(self.open_page, self.list_pages, self.save_changes, self.poll_page, self.empty_trash),
            *(self.recognize_page, self.list_doubts, self.explain_symbol, self.export_page),
            *(self.correct_symbols, self.correct_nets, self.withdraw_corrections, self.discard_correction),
            self.teach_shape,
        )
        self.handlers: dict[str, Callable[[JsonFields], JsonObject | bytes]] = {
            handler.__name__: handler for handler in handlers
        }

    @contextmanager
    def _open_document(self, request: JsonFields) -> Iterator[StoredDocument]:
        page_id = request.get("page", int)
        with self._recognition_lock:
            domain = self._session.get_domain(self._catalog.find_page_domain(page_id))
            document = self._session.open_document(
                page_id, lambda: StoredDocument(self._store, page_id, domain)
            )
            document.refresh(domain)
            yield document

    def open_page(self, request: JsonFields) -> JsonObject:
        """Return a page: by default the last one changed, in the explicit domain if there is one."""
        with self._store.begin() as transaction:
            if (page_id := request.get_optional("page", int)) is None:
                pages = [page for page, _ in transaction.list_pages() if not page.deleted]
                if self._has_explicit_domain:
                    default = self._catalog.default
                    allowed = None, default, str(self._catalog.get_teaching_directory(default))
                    pages = [page for page in pages if page.domain in allowed]
                if not pages:
                    return {"id": None, "name": "", "domain": self._catalog.default, "elements": []}
                page_id = max(pages, key=lambda page: page.changed).id
            name, elements = transaction.get_page(page_id).name, transaction.read_elements(page_id)
        return {
            "id": page_id,
            "name": name or "",
            "domain": self._catalog.find_page_domain(page_id),
            "elements": list(map(views.serialize_element, elements.values())),
        }

    def list_pages(self, _: JsonFields) -> JsonObject:
        with self._store.begin() as transaction:
            pages = transaction.list_pages()
        return {
            "pages": [
                {name: getattr(page, name) for name in ("id", "name", "revision", "deleted")}
                | {"domain": Path(page.domain or "").name, "strokeCount": count}
                for page, count in pages
            ]
        }

    def render_thumbnail(self, page_id: int) -> str:
        with self._store.begin() as transaction:
            elements = transaction.read_elements(page_id)
        return views.render_thumbnail(elements.values())

    def save_changes(self, request: JsonFields) -> JsonObject:
        """Store a tab's changes, and return why any were refused. Sequence numbers make retries safe."""
        tab_id, locations, refusals = request.get("tab", int), self._catalog.list_locations(), []
        with self._store.begin() as transaction:
            count = transaction.get_change_count(tab_id)
            for fields in map(JsonFields, request.get_list("changes", dict)):
                if (sequence := fields.get("sequence", int)) > count:
                    count = sequence
                    try:
                        with transaction.savepoint():
                            apply_change(transaction, parse_change(fields, locations))
                    except InklogicError as error:
                        refusals.append(str(error))
            transaction.set_change_count(tab_id, count)
        return {"refusals": refusals}

    def empty_trash(self, _: JsonFields) -> JsonObject:
        with self._store.begin() as transaction:
            transaction.purge_trash(math.inf)
        return {}

    def poll_page(self, request: JsonFields) -> JsonObject:
        """Return what another tab, or an edit to the domain's files, may have changed."""
        page_id = request.get("page", int)
        with self._store.begin() as transaction:
            page = transaction.get_page(page_id)
        locations, location = self._catalog.list_locations(), request.get_optional("currentDomain", str)
        if page.revision or location not in locations:  # only the tab knows the domain of a new, blank page
            location = self._catalog.find_page_domain(page_id)
        choices = [
            choice
            for choice in locations
            if choice in (location, *domains.list_domain_names()) or Path(choice).is_dir()
        ]
        name_counts = Counter(Path(choice).name for choice in choices)
        summary: JsonObject = {
            "choices": [
                [path, path if name_counts[Path(path).name] > 1 else Path(path).name] for path in choices
            ],
            "teachingDirectory": str(self._catalog.get_teaching_directory(location)),
            "kinds": {},
            "formats": RAW_FORMATS,
        }
        with suppress(InklogicError):  # recognition reports a domain that cannot be loaded
            domain = self._session.get_domain(location)
            formats = RAW_FORMATS | export_formats(domain)
            summary |= {"instance": id(domain), "kinds": views.get_label_kinds(domain), "formats": formats}
        return {"revision": page.revision, "name": page.name or "", "location": location, "domain": summary}

    def import_files(self, files: Mapping[str, bytes], domain: str | None) -> JsonObject:
        """Add the pages of ink files, given by name. A corrections file among them goes with its ink file."""
        locations, page_ids, notices = self._catalog.list_locations(), [], []
        default = domain if domain in locations else self._catalog.default
        if all(name.endswith(CORRECTIONS_SUFFIX) for name in files):
            raise InklogicError("open a corrections file together with its ink file")
        with tempfile.TemporaryDirectory(prefix="inklogic-") as directory:
            paths = {Path(directory) / Path(name).name: content for name, content in files.items()}
            try:
                for path, content in paths.items():
                    path.write_bytes(content)
            except (OSError, ValueError) as cause:
                raise InklogicError(
                    f"cannot copy {path.name!r}: {getattr(cause, 'strerror', cause)}"
                ) from None
            for path in paths:
                try:
                    if not path.name.endswith(CORRECTIONS_SUFFIX):
                        new_ids, new_notices = import_file(self._store, path, default, locations)
                        page_ids += new_ids
                        notices += new_notices
                except StorageError:
                    raise
                except InklogicError as error:
                    notices.append(str(error))
        return {"pages": page_ids, "notices": [notice.replace(directory + os.sep, "") for notice in notices]}

    def export_page(self, request: JsonFields) -> bytes:
        page_id, format_name = request.get("page", int), request.get("format", str)
        if format_name not in RAW_FORMATS:
            with self._open_document(request) as document:
                return export(document.diagram, format_name)
        with self._store.begin() as transaction:
            if format_name == "corrections":
                return serialize_corrections({1: transaction.read_corrections(page_id)})
            sketch, _ = build_sketch(
                transaction.read_elements(page_id).values(), transaction.get_page(page_id).source
            )
        return serialize_sketch(sketch)

    def recognize_page(self, request: JsonFields) -> JsonObject:
        is_neat = bool(request.get_optional("isNeat", bool))
        with self._open_document(request) as document:
            diagram = views.serialize_diagram(
                document, is_neat or bool(request.get_optional("isFinal", bool))
            )
            return diagram | {"neat": views.serialize_neat_picture(document) if is_neat else None}

    def list_doubts(self, request: JsonFields) -> JsonObject:
        with self._open_document(request) as document:
            doubts = [views.serialize_remark(doubt, document) for doubt in document.list_doubts()]
            return {
                "doubts": doubts
                + [views.serialize_joint(joint, document) for joint in document.diagram.joints]
            }

    def explain_symbol(self, request: JsonFields) -> JsonObject:
        """Return why the symbol has its label or, with `label`, why it does not have that one."""
        with self._open_document(request) as document:
            symbol = document.find_symbol(request.get_spans("ink"))
            label = request.get_optional("label", str)
            remarks = (
                document.explain_rejection(symbol.ink, label) if label else document.explain_symbol(symbol.id)
            )
            return {"remarks": [views.serialize_remark(remark, document) for remark in remarks]}

    def correct_symbols(self, request: JsonFields) -> JsonObject:
        """Correct `symbols` and `ink`, taken as one. A role is a symbol's ink, or empty for nothing."""
        with self._open_document(request) as document:
            changes: dict[str, Any] = {"label": request.get_optional("label", str)}
            for role in ROLES:
                if request.get_optional(role, list) is not None:
                    ink = request.get_spans(role)
                    changes[role] = document.find_symbol(ink).id if ink else NOTHING
            symbol_ids = dict.fromkeys(
                document.find_symbol(ink).id for ink in request.get_span_lists("symbols")
            )
            strokes = document.to_indexed_spans(request.get_spans("ink"))
            _, edit = document.correct(list(symbol_ids), strokes=strokes, **changes)
            return {"version": edit.after}

    def correct_nets(self, request: JsonFields) -> JsonObject:
        with self._open_document(request) as document:
            _check_revision(document, request)
            first, second = request.get("first", str), request.get("second", str)
            _, edit = document.correct_nets(first, second, request.get("isJoin", bool))
            return {"version": edit.after}

    def withdraw_corrections(self, request: JsonFields) -> JsonObject:
        with self._open_document(request) as document:
            return {"version": document.withdraw_corrections_of(_get_selected_ink(document, request)).after}

    def discard_correction(self, request: JsonFields) -> JsonObject:
        with self._open_document(request) as document:
            _check_revision(document, request)
            return {"version": document.discard_unapplied_part(request.get("number", int)).after}

    def teach_shape(self, request: JsonFields) -> JsonObject:
        """Teach the selected ink, and move the page to the domain that has learned it."""
        label, any_orientation = request.get("label", str), bool(request.get_optional("anyOrientation", bool))
        with self._open_document(request) as document:
            strokes, ink = document.sketch.strokes, _get_selected_ink(document, request)
            drawing = Sketch.from_strokes(
                (strokes[stroke][first : last + 1] for stroke, first, last in ink), "the selection"
            )
            location = self._catalog.find_page_domain(document.page.id)
            with self._catalog.open_for_teaching(location) as directory:
                _, summary = self._session.teach_shape(
                    directory, label, drawing, any_orientation=any_orientation
                )
            with self._store.begin() as transaction:
                transaction.update_page(
                    document.page.id, domain=str(self._catalog.get_teaching_directory(location))
                )
        return {"summary": summary}


def _check_revision(document: StoredDocument, request: JsonFields) -> None:
    """Raise InklogicError unless the ids and numbers in `request` are those of the current diagram."""
    if request.get("revision", int) != document.page.revision:
        raise InklogicError("the page changed in the meantime; try again")


def _get_selected_ink(document: StoredDocument, request: JsonFields) -> Spans:
    symbol_ink = [span for ink in request.get_span_lists("symbols") for span in document.find_symbol(ink).ink]
    return merge_spans([*symbol_ink, *document.to_indexed_spans(request.get_spans("ink"))])
