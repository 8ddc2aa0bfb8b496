"""The result of reading a piece of handwriting."""

from dataclasses import dataclass
from typing import Any, NamedTuple

MIN_TEXT_CONFIDENCE = 0.8


class TextCandidate(NamedTuple):
    """A possible text. `reasons` name the context that favoured it, beyond the ink and general English."""

    text: str
    probability: float
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Transcription:
    """The candidates for one piece of handwriting, most probable first. There are none if it is illegible."""

    candidates: tuple[TextCandidate, ...] = ()

    @property
    def text(self) -> str:
        return self.candidates[0].text if self.candidates else ""

    @property
    def confidence(self) -> float:
        """The estimated probability that `text` is right, apart from letter case and spaces."""
        return self.candidates[0].probability if self.candidates else 0.0

    @property
    def alternatives(self) -> tuple[TextCandidate, ...]:
        return self.candidates[1:]

    @property
    def is_confident(self) -> bool:
        return self.confidence >= MIN_TEXT_CONFIDENCE

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON fields `text`, `text_confidence` and `text_alternatives`."""
        alternatives = [
            {"text": text, "confidence": probability} for text, probability, _ in self.alternatives
        ]
        return {"text": self.text, "text_confidence": self.confidence, "text_alternatives": alternatives}
