"""A form bound to ink, with each constraint measured and stated in English."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from inklogic.core.arrays import EPSILON, Ints
from inklogic.core.sketch import Span
from inklogic.geometry.primitives.primitive import CHAINED, KINDS, Primitive
from inklogic.geometry.relations.figures import FigureRows, Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE
from inklogic.language.english import phrase_claim, phrase_part, phrase_point
from inklogic.language.forms import COST_SCALE, Argument, Constraint, Form
from inklogic.matching.bindings import Bindings
from inklogic.matching.matcher import Match
from inklogic.matching.perception.summary import PartPath, find_outline, summarize_parts
from inklogic.matching.whole import WholeMatch
from inklogic.output.explanation.observations import Observation, phrase_observation

GetSpans = Callable[[Iterable[int]], tuple[Span, ...]]


@dataclass(frozen=True)
class MeasuredConstraint:
    text: str
    file: str
    line: int
    relevance: float
    required: bool
    measured: float | None  # None if one of its parts is missing
    holds_at: float
    fails_at: float
    unit: str
    grade: float  # from 0 to 1
    cost: float
    parts: tuple[str, ...]  # the names of the parts that it constrains
    relation: str
    negated: bool
    phrases: tuple[str, ...]  # its arguments in English
    observation: str  # the measurement in English
    limit: str | None  # in the terms of `observation`: the bound that it is past

    def phrase_support(self) -> str:
        return f"{phrase_claim(self.relation, self.negated, self.phrases)}: {self.observation}"

    def phrase_violation(self) -> str:
        modal = "must" if self.required and self.grade == 0 else "should"
        claim = phrase_claim(self.relation, self.negated, self.phrases, modal)
        return f"{claim}, but {self.observation}" + f" ({self.limit})" * bool(self.limit)


@dataclass(frozen=True)
class MatchedRule:
    file: str
    line: int
    shape: str
    forms: tuple[str, ...]
    form_cost: float
    parts: tuple[tuple[str, str, tuple[Span, ...]], ...]  # name, kind and ink; a missing part has no ink
    constraints: tuple[MeasuredConstraint, ...]
    part_phrases: dict[str, str]  # in English, by name
    summary: str  # the bound parts as an English noun phrase

    @property
    def title(self) -> str:
        return f"shape {self.shape}" + "".join(f', form "{name}"' for name in self.forms)

    def get_ink(self, part_names: Iterable[str]) -> tuple[Span, ...]:
        names = set(part_names)
        return tuple(span for name, _, ink in self.parts if name in names for span in ink)


def measure_match(match: Match) -> MatchedRule:
    """Return the rule behind a candidate, with the binding and the costs that the solver was given."""
    costs = [cost / COST_SCALE for cost in match.constraint_costs]
    if match.whole:
        return measure_fit(match.form, match.whole, costs)
    figures = Figures(match.primitives)
    binding = Bindings(np.arange(figures.count)[None], np.array([match.starts]))
    rows = [binding.arguments(figures, constraint) for constraint in match.form.constraints]
    return _measure_binding(match.form, match.primitives, figures, rows, costs, match.page_fragments.spans)


def measure_fit(form: Form, fit: WholeMatch, costs: Sequence[float] | None = None) -> MatchedRule:
    """Return `form` measured on the binding of `fit`. By default, costs follow from grades and relevances."""
    cache, states = fit.grade_cache, fit.states
    arguments = (
        cache.arguments(fit.beam.generalize_to_all_ink(constraint), states[None])
        for constraint in form.constraints
    )
    rows = [rows if is_bound[0] else None for rows, is_bound in arguments]
    primitives = [cache.primitives[state // 2] if state >= 0 else None for state in states.tolist()]
    return _measure_binding(form, primitives, cache.figures, rows, costs, fit.normalized_ink.spans)


def _measure_binding(
    form: Form,
    primitives: Sequence[Primitive | None],
    figures: Figures,
    rows: Sequence[Ints | None],
    costs: Sequence[float] | None,
    get_spans: GetSpans,
) -> MatchedRule:
    """`primitives` has one entry for each part, and `rows` one for each constraint; None is missing."""
    bound = {
        index: PartPath(part.name, part.kind, primitive.samples)
        for index, (part, primitive) in enumerate(zip(form.parts, primitives, strict=True))
        if primitive
    }
    indices, paths = list(bound), list(bound.values())
    connections = [
        [Argument((indices.index(parts[0]),), point) for parts, point in constraint.arguments]
        for constraint in form.constraints
        if constraint.name == "connects" and not constraint.negated and constraint.parts <= bound.keys()
    ]
    outline = find_outline(paths, connections)
    sides = {indices[position] for position in outline}
    phrases = [
        "the zigzag"
        if part.kind == f"line, {CHAINED}" and sum(other.kind == part.kind for other in form.parts) == 1
        else phrase_part(
            part.name, "side" if index in sides else part.kind if part.kind in KINDS else "pattern"
        )
        for index, part in enumerate(form.parts)
    ]
    size = float(np.ptp(np.concatenate([path.points for path in paths]), axis=0).max()) if paths else 0
    constraints = []
    for index, (constraint, row) in enumerate(zip(form.constraints, rows, strict=True)):
        observation, grade = None, 0
        if row is not None:
            value = float(np.nan_to_num(constraint.relation.values(figures, row)[0]))
            arguments = tuple(FigureRows(figures, column) for column in row.T)
            observation = Observation(value, arguments, size + EPSILON, not form.is_loose)
            grade = abs(int(constraint.relation.grades(figures, row)[0]) - FULL_GRADE * constraint.negated)
        cost = costs[index] if costs else round(constraint.relevance * (1 - grade / FULL_GRADE), 2)
        constraints.append(_build_constraint(form, constraint, phrases, observation, grade, cost))
    return MatchedRule(
        *form.source[:2],
        form.label,
        form.names,
        form.cost,
        tuple(
            (part.name, part.kind, get_spans(primitive.fragments) if primitive else ())
            for part, primitive in zip(form.parts, primitives, strict=True)
        ),
        tuple(constraints),
        {part.name: phrase for part, phrase in zip(form.parts, phrases, strict=True)},
        summarize_parts(paths, outline) if paths else "",
    )


def _build_constraint(
    form: Form,
    constraint: Constraint,
    part_phrases: Sequence[str],
    observation: Observation | None,
    grade: int,
    cost: float,
) -> MeasuredConstraint:
    relation = constraint.relation
    holds, fails = (
        (relation.fails, relation.holds) if constraint.negated else (relation.holds, relation.fails)
    )
    is_failure = constraint.required and grade == 0
    bound = "at most" if holds < fails else "at least"
    clause, limit = "a part is missing", None
    if observation:
        clause, limit = phrase_observation(constraint.name, observation, fails if is_failure else holds)
    words = constraint.text.split()[-len(constraint.arguments) :]
    return MeasuredConstraint(
        constraint.text,
        *constraint.source[:2],
        constraint.relevance,
        constraint.required,
        round(observation.value, 2) if observation else None,
        holds,
        fails,
        relation.unit.strip(),
        grade / FULL_GRADE,
        cost,
        tuple(form.parts[index].name for index in sorted(constraint.parts)),
        constraint.name,
        constraint.negated,
        tuple(
            _phrase_argument(form, argument, word, part_phrases)
            for argument, word in zip(constraint.arguments, words, strict=True)
        ),
        clause,
        limit and (f"the rule needs {bound} {limit}" if is_failure else f"ideally {bound} {limit}"),
    )


def _phrase_argument(form: Form, argument: Argument, word: str, part_phrases: Sequence[str]) -> str:
    """Return a noun phrase for `argument`, which the rule calls `word` unless the form is mirrored."""
    if len(argument.parts) > 1:
        return "the whole symbol" if len(argument.parts) == len(form.parts) else phrase_part(word, "group")
    if argument.point is None:
        return part_phrases[argument.parts[0]]
    if form.scope.get(word) == argument and not word.endswith(f".{argument.point}"):
        return phrase_part(word, "point")
    return phrase_point(argument.point, part_phrases[argument.parts[0]])
