"""Why some ink was not given a label, as data and as text."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from inklogic.core.printable import printable
from inklogic.core.sketch import Sketch, Span
from inklogic.output.explanation.alternatives import Alternative
from inklogic.output.explanation.cost_clauses import CONTEXT
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.sentence_svg import FLAW_COLOR, InkMark, render_sentences
from inklogic.output.explanation.wording import add_locations, format_sentences

NEVER_PROPOSED, FORBIDDEN, OUTSCORED, PASSED_OVER = "never proposed", "forbidden", "outscored", "passed over"


@dataclass(frozen=True)
class Reason:
    text: str
    cost: float | None  # None if it rules the label out
    file: str | None = None
    line: int | None = None
    terms: tuple[str, ...] = ()  # the subjects and reasons of its `cost` atoms
    kind: str = CONTEXT  # "rule" for the label's shape, "learned" for a model, or "context"
    rule_name: str | None = None  # if it comes from one of the domain's context rules
    is_side_effect: bool = False  # whether it concerns other ink than that of the question

    def __str__(self) -> str:
        return self.text + ("" if self.cost is None else f", which costs {self.cost:.2f}")


@dataclass(frozen=True, repr=False)
class Refusal:
    label: str
    cause: str
    alternative: Alternative | None  # the page with that label forced, whatever rules it out
    reasons: tuple[Reason, ...]  # a minimal set without which the label would win
    ink: tuple[Span, ...]
    sketch: Sketch
    directory: Path  # of the domain
    sentences: tuple[Remark, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "cause": self.cause,
            "ink": [list(span) for span in self.ink],
            "alternative": self.alternative and asdict(self.alternative),
            "reasons": [asdict(reason) for reason in self.reasons],
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }

    def list_details(self) -> list[Remark]:
        """Return the cause, the margin, and every reason with its cost."""
        alternative = self.alternative
        heading = f"Why not {self.label}: {self.cause}"
        is_priced = alternative and self.cause in (OUTSCORED, PASSED_OVER)
        heading += f": {alternative.describe_symbols(self.sketch)}" if alternative and is_priced else "."
        reasons = [
            Remark(str(reason), self.ink, file=reason.file, line=reason.line, is_flaw=True)
            for reason in self.reasons
        ]
        children = [Remark("It would win but for:", self.ink, children=tuple(reasons))] if reasons else []
        if alternative:
            children.append(Remark(alternative.describe_side_effects(self.sketch)))
        return list(add_locations([Remark(heading, self.ink, children=tuple(children))], self.directory))

    def text(self, full: bool = False) -> str:
        details = ["", *format_sentences(self.list_details())] if full else []
        return "\n".join([*format_sentences(self.sentences), *details])

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return printable(f"<Refusal: not {self.label}, {self.cause}>")

    def _repr_svg_(self) -> str:
        marks = [InkMark(self.ink, f"not {self.label}"), *self.mark_side_effects()]
        return render_sentences(self.sketch, marks, self.sentences, {})

    def mark_side_effects(self) -> list[InkMark]:
        gained = self.alternative.gained if self.alternative else ()
        return [InkMark(ink, f"would be {label}", FLAW_COLOR) for label, ink in gained]
