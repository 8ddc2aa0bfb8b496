"""Explains why a taught shape's description has or lacks a constraint."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from inklogic.core.errors import InklogicError
from inklogic.core.printable import counted, printable
from inklogic.geometry.relations.vocabulary import VOCABULARY
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.forms import Form
from inklogic.language.names import format_suggestion
from inklogic.matching.perception.describing import describe_example
from inklogic.matching.perception.elements import ScoreStep


@dataclass(frozen=True)
class ConstraintHistory:
    """What perception and later edits did with one constraint in one form."""

    form: str
    trail: tuple[ScoreStep, ...]  # none if it is not seen in the form's first drawing
    dropped: str | None
    file: str | None  # these four are None if the form does not state it
    line: int | None
    weight: float | str | None
    note: str | None

    def format_sentences(self) -> Iterator[str]:
        if self.trail:
            (_, default), *steps = self.trail
            yield f"It holds in the drawing, and starts at a relevance of {default:.2f}."
            yield from (f"Then {cause} gives {score:.2f}." for cause, score in steps)
            yield f"It was dropped: {self.dropped}." if self.dropped else "It was kept."
        else:
            yield "It is not seen in the drawing: it does not hold, or is not measured for those parts."
        if self.file:
            yield f"{Path(self.file).name}:{self.line} has it as {self.weight}" + (
                f", with the note: {self.note}" if self.note else "."
            )
        elif self.trail and not self.dropped:
            yield "It has since been taken out of the file."


@dataclass(frozen=True, repr=False)
class ConstraintExplanation:
    shape: str
    constraint: str
    forms: tuple[ConstraintHistory, ...]

    def to_dict(self) -> dict[str, Any]:
        forms = [asdict(form) | {"trail": [step._asdict() for step in form.trail]} for form in self.forms]
        return {"shape": self.shape, "constraint": self.constraint, "forms": forms}

    def __repr__(self) -> str:
        return f"<ConstraintExplanation: {self.constraint!r} in {self.shape!r}>"

    def __str__(self) -> str:
        lines = (
            line
            for history in self.forms
            for line in (
                f"'{self.constraint}' in {self.shape}, {history.form}:",
                *(f"  {sentence}" for sentence in history.format_sentences()),
            )
        )
        return "\n".join(map(printable, lines))


def why_constraint(domain: DomainLike, shape: str, constraint: str) -> ConstraintExplanation:
    """Explain `constraint`, which is written as in the shape's file, without its weight."""
    loaded, words = load_domain(domain), constraint.split()
    loaded.check_shape(shape)
    forms = [
        form for form in loaded.forms if form.label == shape and form.examples and not form.is_mirror_image
    ]
    if not forms:
        raise InklogicError(
            f"{shape!r} was written and not taught, so nothing kept or dropped its constraints"
        )
    negation, (name, *parts) = words[: words[:1] == ["not"]], words[words[:1] == ["not"] :] or [""]
    if name not in VOCABULARY:
        raise InklogicError(f"there is no constraint {name!r}{format_suggestion(name, VOCABULARY)}")
    if len(parts) != len(VOCABULARY[name].arguments):
        raise InklogicError(f"{name!r} takes {counted(len(VOCABULARY[name].arguments), 'argument')}")
    if not any(form.scope.keys() >= set(parts) for form in forms):
        parts = _translate_numbered_names(parts, forms[0], loaded)
    names = ", ".join(dict.fromkeys(part for form in forms for part in form.scope if "." not in part))
    if not (forms := [form for form in forms if form.scope.keys() >= set(parts)]):
        raise InklogicError(f"{shape!r} has no such part or point as in {' '.join(parts)!r}; it has {names}")
    texts = {
        " ".join([*negation, name, *order])
        for order in (parts, parts[::-1])[: 1 + VOCABULARY[name].symmetric]
    }
    return ConstraintExplanation(
        shape, " ".join(words), tuple(_trace_constraint(form, texts, loaded) for form in forms)
    )


def _translate_numbered_names(words: list[str], form: Form, domain: Domain) -> list[str]:
    """Return `words` with part numbers, such as l2, replaced by the names that `form` has for those parts."""
    numbered, named = describe_example(domain, form, numbered=True), describe_example(domain, form)
    names = {old.name: new.name for old, new in zip(numbered.parts, named.parts, strict=True)}
    names |= {old.name: new.name for old, new in zip(numbered.groups, named.groups, strict=True)}
    return [
        names.get(name, name) + dot + point for name, dot, point in (word.partition(".") for word in words)
    ]


def _trace_constraint(form: Form, texts: set[str], domain: Domain) -> ConstraintHistory:
    description = describe_example(domain, form)
    finding = next((finding for finding in description.findings if finding.text in texts), None)
    perceived = (finding.steps, finding.dropped) if finding else ((), None)
    for constraint in form.constraints:
        if constraint.text in texts:
            note = constraint.source.text.partition("#")[2].strip() or None
            weight = "required" if constraint.required else constraint.relevance
            return ConstraintHistory(
                " ".join(form.names), *perceived, constraint.source.file, constraint.source.line, weight, note
            )
    return ConstraintHistory(" ".join(form.names), *perceived, None, None, None, None)
