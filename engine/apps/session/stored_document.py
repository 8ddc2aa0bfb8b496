"""A page of the PageStore, recognized incrementally."""

import secrets
import time
from collections.abc import Iterable
from typing import override

from inklogic.apps.session.document import CorrectionEdit, CorrectionUpdate, Document
from inklogic.apps.session.store import PageElement, PageRecord, PageStore, build_sketch
from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Span, Symbol
from inklogic.core.spans import SpanIndex, Spans
from inklogic.language.domain import Domain
from inklogic.recognition.corrections.store import Correction
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.live.live_diagram import LiveDiagram

MAX_INCREMENTAL_CHANGES = 30  # with more changed strokes, a batch run is about as fast


def generate_id() -> int:
    """Return an id as the browser makes them: Unix time in microseconds, with random low digits."""
    return time.time_ns() // 1_000_000 * 1000 + secrets.randbelow(1000)


class StoredDocument(Document[int]):
    """A version is the id of a row of corrections. `refresh` advances the snapshot."""

    def __init__(self, store: PageStore, page_id: int, domain: Domain) -> None:
        self._store, self.domain = store, domain
        self.page = PageRecord(page_id)
        self.elements: dict[int, PageElement] = {}
        self._corrections: list[Correction] = []
        self.sketch, self.stroke_ids = build_sketch([])
        self._live: LiveDiagram | None = None

    def refresh(self, domain: Domain) -> None:
        """Load the stored state, and update the provisional diagram."""
        with self._store.begin() as transaction:
            page = transaction.get_page(self.page.id)
            if self._live and page == self.page and domain is self.domain:
                return
            elements = transaction.read_elements(page.id, self.elements)
            corrections = transaction.read_corrections(page.id)
        live, self._live = self._live, None  # if the update raises, the next one starts from scratch
        sketch, stroke_ids = build_sketch(elements.values(), page.source)
        old_keys = {(stroke_id, self.elements[stroke_id].version): None for stroke_id in self.stroke_ids}
        new_keys = {(stroke_id, elements[stroke_id].version): None for stroke_id in stroke_ids}
        is_reusable = domain is self.domain and sketch.captions == self.sketch.captions
        if live and is_reusable and len(old_keys.keys() ^ new_keys.keys()) <= MAX_INCREMENTAL_CHANGES:
            removals = [index for index, key in enumerate(old_keys) if key not in new_keys]
            insertions = [
                (index, elements[key[0]].points, elements[key[0]].pen)
                for index, key in enumerate(new_keys)
                if key not in old_keys
            ]
            live.corrections = corrections
            if removals or insertions:
                live.apply_edits(removals[::-1], insertions)
            if corrections != self._corrections:
                live.finish()
        else:
            live = LiveDiagram(domain, sketch, corrections=corrections)
        self.page, self.domain, self.elements, self._corrections = page, domain, elements, corrections
        self.sketch, self.stroke_ids, self._live = sketch, stroke_ids, live

    @property
    @override
    def diagram(self) -> Diagram:
        assert self._live
        return self._live.finish()

    @property
    def provisional_diagram(self) -> Diagram:
        assert self._live
        return self._live.diagram

    @override
    def read_corrections(self) -> list[Correction]:
        return self._corrections

    @override
    def update_corrections(self, update: CorrectionUpdate) -> CorrectionEdit[int]:
        # `update` may recognize the page, so it runs outside the transaction, where it delays no save.
        corrections, version = update(self._corrections), generate_id()
        with self._store.begin() as transaction:
            if transaction.get_page(self.page.id).corrections != self.page.corrections:
                raise InklogicError("the page's corrections changed in the meantime; try again")
            transaction.write_corrections(self.page.id, version, corrections)
        return CorrectionEdit(self.page.corrections, version)

    def to_indexed_spans(self, ink: Iterable[Span]) -> Spans:
        """Convert spans whose strokes are element ids to spans of the sketch."""
        indices = {stroke_id: index for index, stroke_id in enumerate(self.stroke_ids)}
        spans = []
        for stroke_id, first, last in ink:
            if stroke_id not in indices or not first <= last < len(self.elements[stroke_id].points):
                raise InklogicError("some of that ink is no longer on the page; select it again")
            spans.append(Span(indices[stroke_id], first, last))
        return tuple(spans)

    def to_element_spans(self, ink: Iterable[Span]) -> Spans:
        return tuple(Span(self.stroke_ids[stroke], first, last) for stroke, first, last in ink)

    def find_symbol(self, element_ink: Iterable[Span]) -> Symbol:
        """Return the symbol that has most of this ink. Unlike an id, ink means the same in every diagram."""
        symbols = self.diagram.symbols
        index = SpanIndex(symbol.ink for symbol in symbols).find_best_match(
            self.to_indexed_spans(element_ink)
        )
        if index is None:
            raise InklogicError("that ink is in no symbol")
        return symbols[index]
