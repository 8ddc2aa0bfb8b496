"""Matches strict forms: searches for bindings, measures their constraints, and scores them in clingo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from inklogic.core.arrays import Bools, Ints, norm
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.relations.figures import Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE
from inklogic.language.compiler import scale_cost
from inklogic.language.domain import Domain
from inklogic.language.forms import Form
from inklogic.matching.joins import SearchScope
from inklogic.matching.measuring import MeasuredBindings, measure_bindings
from inklogic.matching.ports import Port, build_ports
from inklogic.matching.search import search_bindings
lazy from inklogic.matching.whole import WholeMatch

MAX_MEMBER_RATIO = 1.7  # to the median size of the members


@dataclass(frozen=True, eq=False)
class Match:
    form: Form
    cost: int  # the form's cost plus the constraint costs, in hundredths
    constraint_costs: list[int]
    part_inks: list[frozenset[int]]  # the fragments of each part; empty for a missing part
    fragments: frozenset[int]
    ports: dict[str, Port]
    page_fragments: Fragments  # what `fragments` and `part_inks` index
    whole: WholeMatch | None = None  # the binding of a loose form
    # The binding of a strict form: each part's primitive, and the end of it that is the part's start.
    primitives: Sequence[Primitive] = ()
    starts: Sequence[int] = ()

    @cached_property
    def regularity(self) -> int:
        """The number of members of its repeated parts that have a typical size, minus those far larger."""
        total = 0
        for paths in filter(None, (primitive.members for primitive in self.primitives)):
            sizes = norm(np.ptp(np.array(paths), axis=1))
            ratios = sizes / np.median(sizes)
            total += int(np.where(ratios > MAX_MEMBER_RATIO, -1, ratios > 1 / MAX_MEMBER_RATIO**2).sum())
        return total


def _may_match(form: Form, grades: Ints) -> Bools:
    """Return false for the bindings that the form's rule is certain to reject, which need no grounding."""
    weights = np.array([scale_cost(constraint.relevance) for constraint in form.constraints], dtype=int)
    is_negated = np.array([constraint.negated for constraint in form.constraints], dtype=bool)
    violations = np.where(is_negated[:, None], grades, FULL_GRADE - grades)
    max_rounding = len(weights)  # the rule rounds each cost down
    is_possible: Bools = weights @ violations / FULL_GRADE <= scale_cost(form.tolerance) + max_rounding
    return is_possible


def _price_bindings(
    domain: Domain, measured: dict[int, MeasuredBindings]
) -> Iterator[tuple[int, int, int, list[int]]]:
    """Yield the form index, row, cost and constraint costs of each binding that its form's rule accepts."""
    facts, rows_by_form = [], {}
    for index, found in measured.items():
        first_rows: dict[tuple[int, ...], int] = {}  # bindings with equal grades are priced once
        rows_by_form[index] = [
            first_rows.setdefault(tuple(grades), row) for row, grades in enumerate(found.grades.T.tolist())
        ]
        tuples = (",".join([f"({index},{row})", *map(str, grades)]) for grades, row in first_rows.items())
        facts.append(f"grades_{index}({';'.join(tuples)}).")
    atoms = derive_atoms([Program.from_facts(facts), domain.build_cost_program(measured)])
    costs = {
        (index, row): (cost, constraint_costs) for (index, row), cost, constraint_costs in atoms["match"]
    }
    for index, first_equal_rows in sorted(rows_by_form.items()):
        for row, first_row in enumerate(first_equal_rows):
            if (index, first_row) in costs:
                yield index, row, *costs[index, first_row]


def find_matches(
    domain: Domain, fragments: Fragments, primitives: Sequence[Primitive], scopes: Sequence[SearchScope]
) -> list[Match]:
    """Return the bindings within tolerance, given one scope for each of `domain.joined_forms`."""
    if not primitives:
        return []
    figures = Figures(primitives)
    measured = {}
    for index, found in measure_bindings(domain, figures, search_bindings(domain, figures, scopes)).items():
        if (may_match := _may_match(domain.joined_forms[index], found.grades)).any():
            measured[index] = found.select(may_match)
    if not measured:
        return []
    tables, ports = {}, {}
    for index, (bindings, _, _) in measured.items():
        tables[index] = list(zip(bindings.primitives.tolist(), bindings.starts.tolist(), strict=True))
        ports[index] = {
            name: build_ports(figures, bindings.rows(figures, point), point)
            for name, point in domain.joined_forms[index].ports.items()
        }
    # A primitive's samples are a view, which would keep those of all the others in memory.
    detach = cache(lambda part: primitives[part]._replace(samples=figures.samples[part].copy()))
    matches = []
    for index, row, cost, constraint_costs in _price_bindings(domain, measured):
        parts, starts = tables[index][row]
        inks = [figures.inks[part] for part in parts]
        matches.append(
            Match(
                domain.joined_forms[index],
                cost,
                constraint_costs,
                inks,
                inks[0].union(*inks[1:]),
                {name: positions[row] for name, positions in ports[index].items()},
                fragments,
                primitives=list(map(detach, parts)),
                starts=starts,
            )
        )
    return matches
