"""The pipeline stage that reads the handwriting of a recognised page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import LimitError
from inklogic.core.sketch import Sketch, Symbol
from inklogic.core.transcription import Transcription
from inklogic.formats.sources import Ink, load_sketch
from inklogic.language.domain import Domain
from inklogic.language.text_expectations import TextExpectation, load_text_expectations
from inklogic.models.handwriting.model import DecodedLabel, load_model
from inklogic.recognition.transcription.rescoring import rescore_labels

MAX_LABEL_STROKES = 2000
CACHED_LABEL_COUNT = 512


def transcribe(path_or_strokes: Ink) -> Transcription:
    """Read an ink file, or strokes of `(x, y)` points with y down, as handwriting alone."""
    sketch = load_sketch(path_or_strokes)
    strokes = [stroke for stroke in sketch.strokes if len(stroke)]
    if len(strokes) > MAX_LABEL_STROKES:
        raise LimitError(
            f"{sketch.name}: {len(strokes):,} strokes exceed the limit of {MAX_LABEL_STROKES:,} for one text"
        )
    if not strokes:
        return Transcription()
    model = load_model(sketch.is_traced)
    return rescore_labels(model.decode_labels([strokes]), [()], (), model)[0]


def transcribe_symbols(symbols: Sequence[Symbol], sketch: Sketch, domain: Domain) -> tuple[Symbol, ...]:
    """Return `symbols` with `text` and `transcription` set on the handwriting that has no text yet."""
    # An owner's text that is not one of the page's captions is a correction, which replaces its handwriting.
    caption_lines = {line for caption in sketch.captions for line in caption.text.split("\n")}
    retyped_ids = {
        symbol.id
        for symbol in symbols
        if symbol.text and not caption_lines.issuperset(symbol.text.split("\n"))
    }
    unread = [
        symbol
        for symbol in symbols
        if domain.writing
        and symbol.label == domain.writing.label
        and symbol.text is None
        and symbol.transcription is None
        and symbol.owner not in retyped_ids
    ]
    if not unread:
        return tuple(symbols)
    by_id = {symbol.id: symbol for symbol in symbols}
    labels = [
        [sketch.strokes[stroke][first : last + 1, :2] for stroke, first, last in symbol.ink]
        for symbol in unread
    ]
    known_texts = {symbol.text for symbol in symbols if symbol.text and not symbol.has_uncertain_text}
    transcriptions = rescore_labels(
        _decode_labels(labels, sketch.is_traced),
        [_select_expectations(symbol, by_id, domain) for symbol in unread],
        sorted(known_texts.union(caption.text for caption in sketch.captions)),
        load_model(sketch.is_traced),
    )
    for symbol, transcription in zip(unread, transcriptions, strict=True):
        by_id[symbol.id] = replace(symbol, text=transcription.text or None, transcription=transcription)
    return tuple(by_id.values())


def _select_expectations(symbol: Symbol, by_id: dict[str, Symbol], domain: Domain) -> list[TextExpectation]:
    owner = by_id.get(symbol.owner or "")
    source = by_id.get(owner.source or "") if owner else None
    labels = owner.label if owner else None, source.label if source else None
    return [expectation for expectation in load_text_expectations(domain) if expectation.applies_to(*labels)]


def _decode_labels(labels: Sequence[Sequence[Floats]], is_traced: bool) -> list[DecodedLabel]:
    """Decode the labels that are not cached, so that reading an edited page costs only its new ink."""
    slots = [
        _get_cache_slot(tuple(np.ascontiguousarray(stroke).tobytes() for stroke in strokes), is_traced)
        if len(strokes) <= MAX_LABEL_STROKES
        else [DecodedLabel([], [""])]
        for strokes in labels
    ]
    missing = [index for index, slot in enumerate(slots) if not slot]
    for index, label in zip(
        missing, load_model(is_traced).decode_labels([labels[index] for index in missing]), strict=True
    ):
        slots[index].append(label)
    return [slot[0] for slot in slots]


@lru_cache(CACHED_LABEL_COUNT)
def _get_cache_slot(ink_key: tuple[bytes, ...], is_traced: bool) -> list[DecodedLabel]:
    """Return the list that holds the decoded label for `ink_key`. It is empty until the caller fills it."""
    return []
