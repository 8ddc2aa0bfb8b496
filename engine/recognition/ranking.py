"""The result of `classify`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from inklogic.language.expander import UNRECOGNIZED
from inklogic.matching.whole import WholeMatch


class MatchQuality(NamedTuple):
    mismatch: float
    leftover: float


def measure_match_quality(match: WholeMatch) -> MatchQuality:
    return MatchQuality(round(match.mismatch, 2), round(match.leftover, 3))


@dataclass(frozen=True)
class Choice:
    label: str
    confidence: float
    likeness: float | None  # the embedding similarity to its examples
    _quality_source: MatchQuality | Callable[[], MatchQuality] = field(repr=False, compare=False)

    @cached_property
    def _quality(self) -> MatchQuality:
        return self._quality_source() if callable(self._quality_source) else self._quality_source

    @property
    def mismatch(self) -> float:
        """The cost of its violated constraints."""
        return self._quality.mismatch

    @property
    def leftover(self) -> float:
        """The fraction of the ink that none of its parts explains."""
        return self._quality.leftover

    def to_dict(self, brief: bool = False) -> dict[str, Any]:
        quality = {} if brief else self._quality._asdict()
        return {"label": self.label, "confidence": self.confidence, **quality, "likeness": self.likeness}

    def __reduce__(self) -> tuple[Any, ...]:
        return Choice, (self.label, self.confidence, self.likeness, self._quality)


@dataclass(frozen=True)
class Ranking:
    file: str | None
    choices: tuple[Choice, ...]  # the best first; none if no shape can be matched at all
    page: int | None = None

    @property
    def label(self) -> str:
        return self.choices[0].label if self.choices else UNRECOGNIZED

    def to_dict(self, brief: bool = False) -> dict[str, Any]:
        """Return what `classify --format json` prints."""
        best, *others = [choice.to_dict(brief) for choice in self.choices] or [
            {"label": UNRECOGNIZED, "confidence": 0.0}
        ]
        return {
            "file": self.file,
            **({"page": self.page} if self.page else {}),
            **best,
            "alternatives": others,
        }
