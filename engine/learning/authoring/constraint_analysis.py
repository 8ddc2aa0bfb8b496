"""Finds the constraints that separate a shape's true symbols from its false ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from inklogic.geometry.relations.vocabulary import ANYTHING, FIGURE, FULL_GRADE, PRIMITIVE, VOCABULARY
from inklogic.language.forms import Argument, Constraint, Form
from inklogic.matching.grade_cache import ABSENT
from inklogic.matching.whole import WholeMatch

MAX_FINDINGS_PER_KIND = 2
MAX_PAIRED_PARTS = 8  # a form with more parts gets no new binary constraint
MIN_TRUE_GRADE = 30  # a new requirement leaves this margin on every true symbol


class ConstraintFinding(NamedTuple):
    form: Form
    constraint: Constraint
    kind: Literal["rejects_true", "rejects_false"]
    symbol_count: int  # of the symbols that it rejects


def find_rejecting_constraints(form: Form, missed: Sequence[WholeMatch]) -> list[ConstraintFinding]:
    """Return the constraints that reject the most of the `missed` true symbols."""
    counts = Counter[Constraint]()
    for match in missed:
        grades = {constraint: _measure_grade(constraint, match) for constraint in form.constraints}
        costs = {
            constraint: constraint.relevance * (1 - grade / FULL_GRADE)
            for constraint, grade in grades.items()
        }
        violated = [constraint for constraint, grade in grades.items() if constraint.required and grade == 0]
        if not violated and sum(costs.values()) > form.tolerance:
            violated = [max(costs, key=costs.__getitem__)]
        counts.update(violated)
    return [
        ConstraintFinding(form, constraint, "rejects_true", count)
        for constraint, count in counts.most_common(MAX_FINDINGS_PER_KIND)
    ]


def find_separating_constraints(
    form: Form, true_matches: Sequence[WholeMatch], false_matches: Sequence[WholeMatch]
) -> list[ConstraintFinding]:
    """Return the constraints that, if required, reject the most false symbols and no true one."""
    if not (true_matches and false_matches):
        return []
    counts = Counter(
        {
            constraint: sum(_measure_grade(constraint, match) == 0 for match in false_matches)
            for constraint in _generate_constraints(form)
        }
    )
    findings: list[ConstraintFinding] = []
    for constraint, count in counts.most_common():
        if not count or len(findings) == MAX_FINDINGS_PER_KIND:
            break
        if all(_measure_grade(constraint, match) >= MIN_TRUE_GRADE for match in true_matches):
            findings.append(ConstraintFinding(form, constraint, "rejects_false", count))
    return findings


def _generate_constraints(form: Form) -> Iterator[Constraint]:
    """Yield the form's optional constraints, and then new ones on whole parts: plain before negated."""
    yield from (constraint for constraint in form.constraints if not constraint.required)
    stated = {constraint.key for constraint in form.constraints}
    parts = [Argument((index,)) for index in range(len(form.parts))]
    relations = sorted(VOCABULARY.items(), key=lambda entry: len(entry[1].arguments))
    for is_negated in (False, True):
        for name, relation in relations:
            arity = len(relation.arguments)
            if arity > 1 + (len(parts) <= MAX_PAIRED_PARTS) or (
                relation.upright and form.is_rotation_invariant
            ):
                continue
            if set(relation.arguments) <= {PRIMITIVE, FIGURE, ANYTHING}:
                for arguments in (combinations if relation.symmetric else permutations)(parts, arity):
                    constraint = Constraint(
                        form.source, name, arguments, "", relation.relevance, negated=is_negated
                    )
                    if constraint.key not in stated:
                        yield replace(constraint, text=form.format_constraint(constraint))


def _measure_grade(constraint: Constraint, match: WholeMatch) -> int:
    """Return the grade in the match's binding. A constraint on a missing part holds."""
    grade = int(match.grade_cache.grades(constraint, match.states[:, None])[0])
    return FULL_GRADE if grade == ABSENT else FULL_GRADE - grade if constraint.negated else grade
