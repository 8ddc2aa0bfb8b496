"""Why a symbol has its label, as data and as text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any

from inklogic.core.colors import PALETTE
from inklogic.core.printable import printable
from inklogic.core.selection import describe_ink
from inklogic.core.sketch import Sketch, Span, Symbol
from inklogic.language.syntax import Source
from inklogic.output.explanation.alternatives import Alternative
from inklogic.output.explanation.cost_terms import FiredRule
from inklogic.output.explanation.refusal import Refusal
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.rule import MatchedRule
from inklogic.output.explanation.sentence_svg import InkMark, render_sentences
from inklogic.output.explanation.wording import format_location, format_sentences
from inklogic.output.text import format_columns
from inklogic.recognition.wiring.nets import Net

_INTERNAL_FIELDS = ("sketch", "statement", "directory", "inks")


class Deferred[T]:
    """A value that is computed on first use. A pickle has the value, without the function."""

    def __init__(self, compute: Callable[[], T]) -> None:
        self._compute = compute

    @cached_property
    def value(self) -> T:
        return self._compute()

    def __getstate__(self) -> dict[str, T]:
        return {"value": self.value}


@dataclass(frozen=True)
class LinkEnd:
    """What the source or target of a link is attached to: a node, or another link whose node it shares."""

    end: str
    symbol: str
    distance: float  # in page units
    miss: float  # the distance of the symbol from the ray that the end points along


@dataclass(frozen=True)
class Shortfall:
    """The main objection of a label's rule to some ink."""

    label: str
    text: str
    file: str | None
    line: int | None


@dataclass(frozen=True, repr=False)
class Explanation:
    sketch: Sketch
    directory: Path  # of the domain
    inks: Mapping[str, tuple[Span, ...]]  # of every symbol of the page, by id
    symbol: Symbol
    sentences: tuple[Remark, ...]  # the short answer, including that of `why_not`
    statement: Source | None  # the `link`, `writing` or `wiring` statement of its label
    handwriting: dict[int, float]  # each stroke's probability of being handwriting
    costs: tuple[tuple[str, float], ...]  # its terms in the solver's objective
    deferred_runner_up: Deferred[Alternative | None] = field(compare=False)  # a why-not seldom shows it
    why_not: Refusal | None = None
    rule: MatchedRule | None = None  # text, wires and a symbol known only by its appearance have none
    appearance: float | None = None  # the spatial scorer's probability of this label, if it was fitted on it
    likeness: float | None = None  # its similarity to the examples of a taught shape
    proposed_by: tuple[str, ...] = ()
    order: float | None = None  # the temporal recognizer's probability of this label
    credibility: dict[str, float] = field(default_factory=dict)  # the weight of each source of evidence
    nets: tuple[Net, ...] = ()
    fired: tuple[FiredRule, ...] = ()
    ends: tuple[LinkEnd, ...] = ()
    nearest_shapes: tuple[Shortfall, ...] = ()  # if it is unrecognized

    @property
    def runner_up(self) -> Alternative | None:
        return self.deferred_runner_up.value

    @property
    def context_rule(self) -> str | None:
        return f"{self.statement}: {self.statement.text}" if self.statement else None

    def to_dict(self) -> dict[str, Any]:
        """Return what `why --format json` prints."""
        names = [name.removeprefix("deferred_") for name in vars(self) if name not in _INTERNAL_FIELDS]
        fields = {name: _to_plain_data(getattr(self, name)) for name in names}
        return {"file": self.sketch.file, "context_rule": self.context_rule} | fields

    def text(self, full: bool = False) -> str:
        """Return the sentences. `full` adds the bound parts, every constraint, the evidence and the costs."""
        sections = [format_sentences(self.sentences)]
        if full:
            evidence = ["Evidence:", *(f"  {line}" for line in self.list_evidence())]
            sections += [
                self._format_rule(),
                iter(evidence),
                self._format_costs(),
                iter(self.describe_runner_up()),
            ]
            sections += [format_sentences(self.why_not.list_details())] if self.why_not else []
        return "\n\n".join(filter(None, ("\n".join(map(printable, section)) for section in sections)))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        refusal = f", not {self.why_not.label}" if self.why_not else ""
        return printable(f"<Explanation: {self.symbol.id} is {self.symbol.label}{refusal}>")

    def _repr_svg_(self) -> str:
        marks = [InkMark(self.symbol.ink, f"{self.symbol.id} {self.symbol.label}")]
        parts = self.rule.parts if self.rule else ()
        marks += [InkMark(ink, name, color, False) for (name, _, ink), color in zip(parts, cycle(PALETTE))]
        marks += self.why_not.mark_side_effects() if self.why_not else []
        return render_sentences(self.sketch, marks, self.sentences, self.inks)

    def list_evidence(self) -> Iterator[str]:
        strokes = describe_ink(self.symbol.ink, self.sketch)
        yield f"It is on strokes {strokes}, with confidence {self.symbol.confidence:.2f}."
        if self.proposed_by:
            yield f"Proposed by: {', '.join(self.proposed_by)}."
        if self.appearance is not None:
            yield f"The spatial scorer gives this label a probability of {self.appearance:.3f}."
        if self.order is not None:
            yield f"The order of drawing gives it a probability of {self.order:.3f}."
        if len(self.credibility) > 1:
            weights = (
                f"{source.replace('_', ' ')} {weight:.2f}" for source, weight in self.credibility.items()
            )
            yield f"Credibility for this label: {', '.join(weights)}."
        if self.likeness is not None:
            yield f"Its likeness to the example is {self.likeness:.2f}, where 1 is the same drawing."
        low, high = (f"{pick(self.handwriting.values()):.3f}" for pick in (min, max))
        yield f"Its strokes' probability of being handwriting is {low}" + (
            f" to {high}." if low != high else "."
        )
        for end in self.ends:
            aim = "points at it" if end.miss < 0.05 else f"points {end.miss:.2f} wide of it"
            yield f"Its {end.end} is {end.distance:.2f} units from {end.symbol} and {aim}."
        if source := self.statement:
            yield f"Context rule: {format_location(source.file, source.line, self.directory)}: {source.text}"

    def describe_runner_up(self) -> list[str]:
        if other := self.runner_up:
            return [
                f"Runner-up: {other.describe_symbols(self.sketch)}",
                other.describe_side_effects(self.sketch),
            ]
        return ["Runner-up: none; nothing else was proposed for this ink."]

    def _format_rule(self) -> Iterator[str]:
        if not (rule := self.rule):
            return
        yield f"Rule: {format_location(rule.file, rule.line, self.directory)}: {rule.title}"
        parts = [
            (f"{kind} {name}", f"strokes {describe_ink(ink, self.sketch)}" if ink else "missing")
            for name, kind, ink in rule.parts
        ]
        yield from (*format_columns(parts, indent="  "), "")
        rows = [("constraint", "measured", "holds", "fails", "met", "cost", "line")]
        rows += [
            (
                constraint.text + " (required)" * constraint.required,
                "" if constraint.measured is None else f"{constraint.measured:.2f} {constraint.unit:7}",
                f"{constraint.holds_at:g}",
                f"{constraint.fails_at:g}",
                f"{constraint.grade:.0%}",
                f"{constraint.cost:.2f}",
                str(constraint.line)
                if constraint.file == rule.file
                else format_location(constraint.file, constraint.line, self.directory),
            )
            for constraint in rule.constraints
        ]
        if rule.form_cost:
            rows.append(("this form", "", "", "", "", f"{rule.form_cost:.2f}", str(rule.line)))
        yield from format_columns(rows, right=range(1, 6), indent="  ")

    def _format_costs(self) -> Iterator[str]:
        yield "Cost in the page's best reading:"
        rows = [*self.costs, ("total", sum(amount for _, amount in self.costs))]
        yield from format_columns(
            [(reason, f"{amount:.2f}") for reason, amount in rows], right=[1], indent="  "
        )


def _to_plain_data(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return list(map(_to_plain_data, value)) if isinstance(value, tuple) else value
