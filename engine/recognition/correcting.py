"""Adds, lists and removes the corrections of a page."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from inklogic.core.errors import InklogicError
from inklogic.core.files import lock_directory
from inklogic.core.printable import counted
from inklogic.core.selection import Selection, describe_ink, resolve_selection
from inklogic.core.sketch import Symbol
from inklogic.formats.sources import Ink, load_sketch
from inklogic.language.domain import Domain, DomainLike
from inklogic.language.syntax import NOTHING
from inklogic.recognition.corrections.following import follow_corrections, remove_stale_roles
from inklogic.recognition.corrections.store import (
    INK_FIELDS,
    ROLES,
    Correction,
    InkReference,
    StrokeDigests,
    get_stored_domain,
    load_corrections,
    require_corrections_path,
    save_corrections,
)
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.pipeline import recognize, run_pipeline
from inklogic.recognition.recognizer import get_domain_location

UNCHANGED_NOTICE = "the correction changes nothing"


def correct(
    file: Ink,
    domain: DomainLike | None = None,
    symbols: str | Sequence[str] = (),
    *,
    strokes: Selection = (),
    label: str | None = None,
    source: str | None = None,
    target: str | None = None,
    owner: str | None = None,
    text: str | None = None,
    value: str | None = None,
) -> Diagram:
    """Save a correction of the ink of `symbols` and `strokes`, as one symbol, and return the new diagram.

    Ids are those that `recognize(file, domain)` gives; `source`, `target` and `owner` may also be "nothing".
    If the rules cannot satisfy the correction, InklogicError is raised and nothing is saved. For ink in
    memory, the correction is kept only in the returned diagram; pass that to `correct_diagram` to add more.
    """
    changes = {"label": label, "source": source, "target": target, "owner": owner, "text": text}
    sketch = load_sketch(file)
    assumes_domain = domain is None and get_stored_domain(sketch) is None
    before = recognize(sketch, domain)
    return correct_diagram(
        before, symbols, strokes=strokes, value=value, assumes_domain=assumes_domain, **changes
    )


def correct_diagram(before: Diagram, symbols: str | Sequence[str] = (), **changes: Any) -> Diagram:
    """Do what `correct` does, with the ink, ids, domain and method of the diagram `before`.

    If the ink has no file, the returned diagram holds the corrections, and can be corrected further.
    """
    if before.sketch.file is None:
        return append_correction(before, before.corrections, symbols, **changes)[0]
    with lock_directory(require_corrections_path(before.sketch).parent):
        after, corrections = append_correction(before, load_corrections(before.sketch), symbols, **changes)
        save_corrections(before.sketch, corrections)
    return after


def append_correction(
    before: Diagram,
    existing: Sequence[Correction],
    symbols: str | Sequence[str] = (),
    *,
    strokes: Selection = (),
    label: str | None = None,
    source: str | None = None,
    target: str | None = None,
    owner: str | None = None,
    text: str | None = None,
    value: str | None = None,
    assumes_domain: bool = False,
) -> tuple[Diagram, list[Correction]]:
    """Return the diagram and the corrections after adding one to `existing`. No file is written."""
    sketch, recognizer, stroke_index = before.sketch, before.recognizer, StrokeDigests(before.sketch)
    named = [before.symbol(name) for name in ([symbols] if isinstance(symbols, str) else symbols)]
    ink = {span for symbol in named for span in symbol.ink}.union(
        resolve_selection(strokes, sketch) if strokes else ()
    )
    if not ink or recognizer is None or (solution := before.solution) is None:
        raise InklogicError(f"{sketch.name}: name a symbol or some strokes to correct")
    wires = {wire for net in before.nets for wire in net.wires}
    if len(named) > 1 and label is None and wires.issuperset(symbol.id for symbol in named):
        raise InklogicError(
            f"{sketch.name}: nothing changes: use 'join' to connect {named[0].id} and {named[1].id}"
        )
    roles: dict[str, Any] = {
        role: () if name == NOTHING else stroke_index.create_reference(before.symbol(name).ink)
        for role, name in zip(ROLES, (source, target, owner), strict=True)
        if name is not None
    }
    if label is None and (roles or len(named) != 1 or strokes):
        if not named:
            raise InklogicError("strokes that are to be one symbol need a label")
        label = named[0].label
    if label is None and text is None and value is None:
        raise InklogicError(
            "say what to correct: the label, the source, target or owner, the text or the value"
        )
    fragments = solution.scene.fragments
    skipped_strokes = set(fragments.page.zones.unread)
    skipped_ink = {span for span in ink if span.stroke in skipped_strokes}
    reference = stroke_index.create_reference(
        skipped_ink.union(fragments.spans(fragments.within(ink - skipped_ink)))
    )
    location = get_domain_location(recognizer.domain)
    added = Correction(reference, label, **roles, text=text, value=value)
    added = replace(added, assumed_domain=location) if assumes_domain else replace(added, domain=location)
    existing = [
        remove_stale_roles(old, stroke_index) if old.ink == reference else old
        for old in follow_corrections(solution.scene, existing)
    ]
    corrections = _merge_correction(existing, added, recognizer.domain)
    after = run_pipeline(sketch, recognizer, corrections)
    for number, reason in after.misfits:
        if number == len(corrections):
            raise InklogicError(f"{sketch.name}: not corrected: {reason}")
    unapplied = [corrections[number - 1] for number, _ in after.misfits]
    if any(other.label is not None and other.applies_to(recognizer.domain) for other in unapplied):
        already_unapplied = {number for number, _ in run_pipeline(sketch, recognizer, existing).misfits}
        for number, other in enumerate(existing, 1):
            if other in unapplied and other.label is not None and number not in already_unapplied:
                raise InklogicError(
                    f"{sketch.name}: not corrected: it clashes with correction {number}; undo that first"
                )
    if _list_comparable_symbols(after) == _list_comparable_symbols(before):
        after = replace(after, sketch=replace(sketch, notices=(*sketch.notices, UNCHANGED_NOTICE)))
    return after, corrections


def _list_comparable_symbols(diagram: Diagram) -> list[Symbol]:
    """Return the symbols without the fields that even a mere confirmation changes."""
    return [replace(symbol, confidence=0.0, corrected=None) for symbol in diagram.symbols]


def _share_points(first: InkReference, second: InkReference) -> bool:
    return any(a[:2] == b[:2] and a[2] <= b[3] and b[2] <= a[3] for a in first for b in second)


def _merge_correction(existing: Sequence[Correction], new: Correction, domain: Domain) -> list[Correction]:
    """Return `existing` plus `new`, which absorbs a correction of the same ink.

    If `new` has a label, corrections of overlapping ink keep only their text and value.
    """
    kept = []
    for old in existing:
        if old.endpoints or not old.applies_to(domain):
            kept.append(old)
        elif old.ink == new.ink:
            if new.label not in (None, old.label):
                old = replace(old, source=None, target=None, owner=None)
            new = replace(old, **{name: value for name, value in asdict(new).items() if value is not None})
        elif new.label is None or not _share_points(old.ink, new.ink):
            kept.append(old)
        elif old.typed_part:
            kept.append(old.typed_part)
    return [*kept, new]


def list_corrections(file: Ink | Diagram) -> list[str]:
    """Return a description of each correction of the page, in the order of their numbers."""
    sketch = file.sketch if isinstance(file, Diagram) else load_sketch(file)
    corrections = file.corrections if isinstance(file, Diagram) else load_corrections(sketch)
    stroke_index = StrokeDigests(sketch)

    def describe_reference(reference: InkReference) -> str:
        if (spans := stroke_index.resolve_reference(reference)) is None:
            return "ink that has gone"
        stored_sketch = replace(sketch, strokes=stroke_index.stored)
        return f"strokes {describe_ink(spans, stored_sketch)}" if spans else NOTHING

    return [
        f"{describe_reference(correction.ink)}: "
        + ", ".join(
            f"{name} {describe_reference(value) if name in INK_FIELDS else repr(value)}"
            for name, value in vars(correction).items()
            if value is not None and name not in ("ink", "domain", "assumed_domain")
        )
        for correction in corrections
    ]


def undo_correction(file: Ink, number: int | None = None) -> None:
    """Remove correction `number`, counted from 1, or by default the latest."""
    sketch = load_sketch(file)
    with lock_directory(require_corrections_path(sketch).parent):
        corrections = load_corrections(sketch)
        number = number or len(corrections)
        if not 1 <= number <= len(corrections):
            raise InklogicError(f"{sketch.name}: it has {counted(len(corrections), 'correction')}")
        del corrections[number - 1]
        save_corrections(sketch, corrections)
