"""Edits to a stored page. None of them needs recognition, so saving never waits for it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from inklogic.apps.session.store import PageElement, PageTransaction, build_sketch
from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Span
from inklogic.core.spans import SpanIndex, Spans, count_points, merge_spans, subtract_spans
from inklogic.recognition.corrections.store import Correction, InkReference, StrokeDigests


class StrokeOrigin(NamedTuple):
    """Says that an added stroke consists of the points `source`, perhaps moved. Strokes are element ids."""

    stroke: int
    source: Span


class TypedText(NamedTuple):
    ink: Spans  # strokes are element ids
    field: str  # "text" or "value"
    text: str  # empty to withdraw what was typed


@dataclass(frozen=True)
class PageChange:
    """One atomic edit. `origins` and `typed_text` create the version `version` of the corrections."""

    page_id: int
    domain: str | None = None  # for a page that has none yet
    erased_ids: Sequence[int] = ()
    added: list[PageElement] = field(default_factory=list)
    origins: Sequence[StrokeOrigin] = ()
    typed_text: TypedText | None = None
    version: int = 0
    undone_version: int | None = None
    redone_version: int | None = None
    new_domain: str | None = None
    name: str | None = None
    is_deleted: bool | None = None


def apply_change(transaction: PageTransaction, change: PageChange) -> None:
    page_id = change.page_id
    fields: dict[str, Any] = {
        "domain": change.new_domain or transaction.get_page(page_id).domain or change.domain
    }
    if change.name is not None:
        fields["name"] = change.name
    if change.is_deleted is not None or change.added:  # new ink from another tab restores a deleted page
        fields["deleted"] = time.time() if change.is_deleted else None
    old = _read_digests(transaction, page_id) if change.origins else None
    transaction.replace_elements(page_id, change.erased_ids, change.added)
    if old:
        (old_digests, old_indices), (new_digests, new_indices) = old, _read_digests(transaction, page_id)
        sources = {
            new_indices[stroke]: source._replace(stroke=old_indices[source.stroke])
            for stroke, source in change.origins
            if stroke in new_indices and source.stroke in old_indices
        }
        corrections = transfer_corrections(
            transaction.read_corrections(page_id), old_digests, new_digests, sources
        )
        transaction.write_corrections(page_id, change.version, corrections)
    if change.typed_text:
        transaction.write_corrections(
            page_id, change.version, _set_typed_text(transaction, page_id, change.typed_text)
        )
    if change.undone_version is not None:
        parent = transaction.get_parent_version(page_id, change.undone_version)
        _switch_version(transaction, page_id, change.undone_version, parent)
    if change.redone_version is not None:
        parent = transaction.get_parent_version(page_id, change.redone_version)
        _switch_version(transaction, page_id, parent, change.redone_version)
    transaction.update_page(page_id, **fields)


def _switch_version(
    transaction: PageTransaction, page_id: int, expected: int | None, version: int | None
) -> None:
    if version is None or transaction.get_page(page_id).corrections != expected:
        raise InklogicError("another tab has changed this page's corrections since, so they stay as they are")
    transaction.update_page(page_id, corrections=version)


def _read_digests(transaction: PageTransaction, page_id: int) -> tuple[StrokeDigests, dict[int, int]]:
    """Return the page's stroke digests, and the stroke index of each element id."""
    sketch, stroke_ids = build_sketch(transaction.read_elements(page_id).values())
    return StrokeDigests(sketch), {stroke_id: index for index, stroke_id in enumerate(stroke_ids)}


def transfer_corrections(
    corrections: Sequence[Correction], old: StrokeDigests, new: StrokeDigests, sources: dict[int, Span]
) -> list[Correction]:
    """Return `corrections` anchored to `new`. `sources` maps its strokes to their points in `old`."""
    successors: dict[int, list[tuple[int, Span]]] = {}
    for stroke, source in sources.items():
        successors.setdefault(source.stroke, []).append((stroke, source))

    def transfer_reference(reference: InkReference) -> InkReference:
        entries: list[tuple[str, int, int, int]] = []
        for entry in reference:
            if (spans := old.resolve_reference((entry,))) is None:
                entries.append(entry)
                continue
            (span,) = spans
            for stroke, source in successors.get(span.stroke, ()):
                first, last = max(span.first, source.first), min(span.last, source.last)
                if first <= last:
                    entries += new.create_reference([Span(stroke, first - source.first, last - source.first)])
                    spans = subtract_spans(spans, [source])
            entries += old.create_reference(spans)  # unchanged, or erased and so counted as missing
        return tuple(entries)

    def transfer_correction(correction: Correction) -> Correction:
        references = correction.ink_references
        transferred: dict[str, Any] = {name: transfer_reference(references[name]) for name in references}
        return replace(correction, **transferred)

    return list(map(transfer_correction, corrections))


def _set_typed_text(transaction: PageTransaction, page_id: int, typed: TypedText) -> list[Correction]:
    """Return the page's corrections with `typed` replacing what was typed on the same ink before."""
    digests, indices = _read_digests(transaction, page_id)
    ink = merge_spans(
        span._replace(stroke=indices[span.stroke])
        for span in typed.ink
        if span.stroke in indices and span.first <= span.last < len(digests.stored[indices[span.stroke]])
    )
    if not ink:
        raise InklogicError(f"the ink for the {typed.field} {typed.text!r} is no longer on the page")
    ink_index, corrections = SpanIndex([ink]), []
    cleared: dict[str, Any] = {typed.field: None}
    for correction in transaction.read_corrections(page_id):
        remaining = digests.find_remaining_spans(correction.ink)
        if 2 * ink_index.count_overlaps(remaining).total() > count_points(remaining):
            correction = replace(correction, **cleared)
        if correction != Correction(correction.ink, domain=correction.domain):
            corrections.append(correction)
    fields: dict[str, Any] = {typed.field: typed.text}
    return [*corrections, Correction(digests.create_reference(ink), **fields)] if typed.text else corrections
