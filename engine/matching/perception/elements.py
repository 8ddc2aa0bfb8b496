"""The elements of a description: its parts, its groups, and its constraints with their score histories."""

from dataclasses import dataclass, field
from typing import NamedTuple

from inklogic.core.arrays import Floats
from inklogic.core.sketch import Span
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.language.forms import Argument, Form
from inklogic.matching.perception.wording import format_constraint_line

# Two of the reasons that rules/perception gives for dropping a constraint.
BELOW_THE_CUT, PART_OF_A_KNOWN_SHAPE = "below the cut", "part of a known shape"


@dataclass(frozen=True)
class DescribedPart:
    name: str
    kind: str  # as declared in the shape language
    min_count: int  # of members, for a repeated part
    ink: tuple[Span, ...]
    primitive: Primitive = field(repr=False, compare=False)  # sampled from the part's start to its end
    ideal: Floats = field(repr=False, compare=False)  # the samples of the exact line or ellipse


@dataclass(frozen=True)
class DescribedGroup:
    name: str
    principle: str
    parts: tuple[int, ...]
    parent: str | None
    shape: Form | None = field(default=None, repr=False, compare=False)  # if it is a known shape


class ScoreStep(NamedTuple):
    cause: str
    score: float


@dataclass(frozen=True)
class Finding:
    """A constraint that holds in the drawing."""

    name: str  # with the prefix "not " if it is negated
    arguments: tuple[Argument, ...]
    text: str
    steps: tuple[ScoreStep, ...]
    dropped: str | None  # the reason, or None if it is kept
    is_shown: bool

    @property
    def relevance(self) -> float:
        return round(self.steps[-1].score, 2)

    @property
    def trail(self) -> str:
        (_, default), *adjustments = self.steps
        words = [f"default {default:.2f}", *(f"{cause} gives {score:.2f}" for cause, score in adjustments)]
        return ", ".join([*words, *([f"dropped: {self.dropped}"] if self.dropped else [])])

    def format_line(self, with_trail: bool) -> str:
        text = "# " * bool(self.dropped) + self.text
        return format_constraint_line(text, self.relevance, self.trail if with_trail else "")
