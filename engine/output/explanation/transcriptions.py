"""Describe how a symbol's handwriting was read."""

from collections.abc import Iterator

from inklogic.core.sketch import Symbol
from inklogic.core.transcription import TextCandidate
from inklogic.output.explanation.remark import Remark


def format_candidate(candidate: TextCandidate) -> str:
    """Return the text on one line in quotes, then its probability."""
    return f'"{" ".join(candidate.text.split())}" ({candidate.probability:.2f})'


def describe_transcription(symbol: Symbol) -> Iterator[Remark]:
    """Yield the text that was chosen, what chose it, and its alternatives. Typed text yields nothing."""
    if (transcription := symbol.transcription) is None:
        return
    if not transcription.candidates:
        yield Remark("Its handwriting is illegible.", symbols=(symbol.id,), is_flaw=True)
        return
    best = transcription.candidates[0]
    verb = "reads" if transcription.is_confident else "is uncertain, and most probably reads"
    basis = "; ".join(best.reasons) or "the letter shapes and general English alone chose it"
    sentence = f"Its handwriting {verb} {format_candidate(best)}: {basis}."
    yield Remark(sentence, symbols=(symbol.id,), is_flaw=not transcription.is_confident)
    for candidate in transcription.alternatives:
        reasons = f": {'; '.join(candidate.reasons)}" * bool(candidate.reasons)
        yield Remark(f"It could also read {format_candidate(candidate)}{reasons}.", symbols=(symbol.id,))
