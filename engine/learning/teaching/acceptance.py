"""Tests drawings against a stored form, and finds the constraints that the form could add."""

from collections.abc import Iterator
from dataclasses import replace

from inklogic.geometry.relations.vocabulary import FULL_GRADE, VOCABULARY
from inklogic.language.forms import OPPOSITE_POINT, Argument, Constraint
from inklogic.learning.teaching.draft import DomainDraft
from inklogic.matching.beam import BeamSearch
from inklogic.matching.grade_cache import MISSING, GradeCache
from inklogic.matching.perception.elements import BELOW_THE_CUT, PART_OF_A_KNOWN_SHAPE, DescribedPart
from inklogic.matching.perception.naming import has_numbered_names
from inklogic.matching.perception.perceiver import build_description
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.whole import WholeMatch
from inklogic.matching.whole_matcher import WholeMatcher

MIN_PASSING_GRADE = 50
MAX_UNUSED_FRACTION = 0.1
COST_DIGITS = 6  # symmetric bindings tie up to rounding error, which must not choose among them


def find_complete_match(beam: BeamSearch, matcher: WholeMatcher) -> WholeMatch | None:
    """Return the best match that binds every part and leaves almost no ink unused."""
    return min(
        (
            match
            for match in matcher.find_matches(beam)
            if match.is_complete and match.unused <= MAX_UNUSED_FRACTION
        ),
        key=lambda match: (round(match.mismatch, COST_DIGITS), match.states.tolist()),
        default=None,
    )


def find_accepting_match(beam: BeamSearch, matcher: WholeMatcher) -> WholeMatch | None:
    """Return the complete match if it violates no constraint, which is stricter than recognition."""
    match = find_complete_match(beam, matcher)
    return match if match and not find_violations(match) else None


def grade_constraint(match: WholeMatch, constraint: Constraint) -> int:
    grade = int(
        match.grade_cache.grades(match.beam.generalize_to_all_ink(constraint), match.states[:, None])[0]
    )
    return FULL_GRADE - grade if constraint.negated else grade


def is_violated(constraint: Constraint, cost: float) -> bool:
    return cost > constraint.relevance * (1 - MIN_PASSING_GRADE / FULL_GRADE)


def find_violations(match: WholeMatch) -> list[int]:
    """Return the indices of the constraints that `match` violates."""
    constraints = enumerate(match.form.constraints)
    return [
        index for index, constraint in constraints if is_violated(constraint, match.constraint_costs[index])
    ]


class BoundExample:
    """The description of a form's first example, with the form's parts bound to it."""

    def __init__(self, beam: BeamSearch, draft: DomainDraft, rules: PerceptionRules) -> None:
        self._beam, self.form = beam, beam.form
        self._matchers = [draft.get_matcher(example) for example in self.form.examples]
        modifiers = tuple(draft.shapes[self.form.label].modifiers)
        self._description = build_description(
            self._matchers[0].normalized_ink,
            self.form.label,
            rules,
            [],
            modifiers,
            has_numbered_names(self.form),
        )
        self._states = self._bind_parts()

    def _bind_parts(self) -> list[int]:
        """Return the state of each part of the form: by name if the names agree, or else by search."""
        parts = self._description.parts
        states = {part.name: 2 * index for index, part in enumerate(parts)}
        if states.keys() == {part.name for part in self.form.parts}:
            return [states[part.name] for part in self.form.parts]
        tables = GradeCache([part.primitive for part in parts], self._description.normalized_ink.fragments)
        ranked = [
            (round(found.costs.sum(), COST_DIGITS), found.states.tolist())
            for found in self._beam.best(tables)
        ]
        return list(min(ranked)[1]) if ranked else [MISSING] * len(self.form.parts)

    @property
    def parts(self) -> list[DescribedPart] | None:
        """In the form's order and directions; None if an edit gave the form a part that the example lacks."""
        if MISSING in self._states:
            return None
        parts = [self._description.parts[state // 2] for state in self._states]
        return [
            replace(part, ideal=part.ideal[::-1]) if state % 2 else part
            for part, state in zip(parts, self._states, strict=True)
        ]

    def find_unstated_constraints(self) -> Iterator[Constraint]:
        """Yield the constraints that hold in every example but are not in the form, most relevant first."""
        bound = {state // 2: (part, state % 2) for part, state in enumerate(self._states) if state != MISSING}
        stated = {(constraint.name, frozenset(constraint.arguments)) for constraint in self.form.constraints}
        in_scope = set(self.form.scope.values())
        matches = [match for matcher in self._matchers if (match := find_complete_match(self._beam, matcher))]
        for finding in sorted(self._description.findings, key=lambda finding: -finding.steps[-1].score):
            if finding.dropped not in (None, BELOW_THE_CUT, PART_OF_A_KNOWN_SHAPE):
                continue
            if any(len(parts) > 1 or parts[0] not in bound for parts, _ in finding.arguments):
                continue
            arguments = tuple(
                Argument(
                    (bound[part][0],), OPPOSITE_POINT.get(point, point) if point and bound[part][1] else point
                )
                for (part,), point in finding.arguments
            )
            name = finding.name.removeprefix("not ")
            if VOCABULARY[name].symmetric:
                arguments = tuple(sorted(arguments, key=lambda argument: argument.parts))
            if (name, frozenset(arguments)) in stated or not in_scope.issuperset(arguments):
                continue
            constraint = Constraint(
                self.form.source, name, arguments, "", finding.relevance, negated=name != finding.name
            )
            if all(grade_constraint(match, constraint) >= MIN_PASSING_GRADE for match in matches):
                yield replace(constraint, text=self.form.format_constraint(constraint))
