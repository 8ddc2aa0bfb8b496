"""Report the handwriting that was transcribed with low confidence."""

from collections.abc import Sequence

from inklogic.core.printable import printable
from inklogic.core.sketch import Symbol
from inklogic.language.domain import Domain
from inklogic.language.export_declarations import load_declarations
from inklogic.recognition.faults.finder import Fault

UNCERTAIN_TEXT = "uncertain_text"
MIN_VALUE_CONFIDENCE = 0.95
"""Stricter than for other text: a misread digit gives a valid netlist with wrong results."""


def find_uncertain_texts(symbols: Sequence[Symbol], domain: Domain) -> tuple[Fault, ...]:
    """Return a fault for each uncertain text, unless a typed value of its owner replaces it."""
    overridden_ids = {symbol.id for symbol in symbols if symbol.value}
    elements = load_declarations(domain).spice
    component_ids = {symbol.id for symbol in symbols if symbol.label in elements}
    faults = []
    for symbol in symbols:
        if symbol.transcription is None or symbol.owner in overridden_ids:
            continue
        is_value = symbol.owner in component_ids
        if symbol.has_uncertain_text or (is_value and symbol.transcription.confidence < MIN_VALUE_CONFIDENCE):
            hypotheses = " or ".join(
                f'"{" ".join(candidate.text.split())}"' for candidate in symbol.transcription.candidates[:2]
            )
            subject = f"the handwriting {symbol.id}" + f" of {symbol.owner}" * bool(symbol.owner)
            message = (
                f"{subject} is uncertain: it may be {hypotheses}" if hypotheses else f"{subject} is illegible"
            )
            faults.append(
                Fault(UNCERTAIN_TEXT, tuple(filter(None, (symbol.id, symbol.owner))), printable(message))
            )
    return tuple(faults)
