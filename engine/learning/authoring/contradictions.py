"""Constraints that no drawing can meet together, found by trying to draw them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from inklogic.core.errors import SourceError
from inklogic.language.forms import Constraint, Form
from inklogic.matching.synthesis import find_best_grades

MET_GRADE = 50
MIN_SATISFIED_GRADE = 90
MAX_SUSPECTS = 6
# These depend on pen strokes, or on more vertices than an ideal drawing has.
UNDRAWABLE = (
    "unbroken",
    "separate",
    "dashed",
    "dotted",
    "polygonal",
    "boxy",
    "rounded",
    "scalloped",
    "filled",
    "spiral",
    "wavy",
    "plain",
    "closed",
    "overlaps",
)


def find_contradictions(form: Form) -> Iterator[SourceError]:
    """Yield at most one error, naming a minimal set of constraints. An example proves a form satisfiable."""
    stated = [constraint for constraint in form.constraints if constraint.relevance or constraint.required]
    by_key = {constraint.key: constraint for constraint in stated}
    for (name, arguments, negated), constraint in by_key.items():
        for order in (arguments, arguments[::-1])[: 1 + constraint.relation.symmetric] if negated else ():
            if opposite := by_key.get((name, order, False)):
                yield _build_error(form, [opposite, constraint])
                return
    drawable = [constraint for constraint in stated if constraint.name not in UNDRAWABLE]
    suspects = [] if form.examples else _find_unmet(form, drawable)
    suspects = _find_unmet(form, suspects[:MAX_SUSPECTS])
    for constraint in list(suspects):
        if len(suspects) > 1 and constraint in suspects:
            suspects = _find_unmet(form, [other for other in suspects if other != constraint]) or suspects
    if len(suspects) > 1:
        yield _build_error(form, suspects)


def _find_unmet(form: Form, constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return the constraints that the best drawing strains, worst first, or none if it meets them all."""
    if not constraints:
        return []
    unweighted = tuple(replace(constraint, relevance=1, required=False) for constraint in constraints)
    grades = find_best_grades(replace(form, constraints=unweighted), MET_GRADE)
    ranked = sorted(zip(grades, range(len(grades)), strict=True))
    return (
        [constraints[index] for grade, index in ranked if grade < MIN_SATISFIED_GRADE]
        if ranked[0][0] < MET_GRADE
        else []
    )


def _build_error(form: Form, constraints: list[Constraint]) -> SourceError:
    *others, last = sorted(constraints, key=form.constraints.index)
    description = " and ".join(f"'{other.text}' (line {other.source.line})" for other in others)
    return last.source.error(
        f"this contradicts {description}, so no drawing is a good {form.label}",
        "remove or change one of them",
    )
