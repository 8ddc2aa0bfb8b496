"""Beam search that binds a form's parts to the primitives of one symbol, one part at a time.

Unlike the join search, it tolerates violated constraints and, in a loose form, missing parts.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints
from inklogic.geometry.relations.vocabulary import FULL_GRADE
from inklogic.language.domain import Domain, cache_per_domain
from inklogic.language.forms import Constraint, Form
from inklogic.matching.grade_cache import ABSENT, ALL_INK, MISSING, GradeCache, is_simple

WIDTH = 32
ROTATION_INVARIANT_WIDTH = 96  # a rotation-invariant form has few unary constraints to prune with
RESULT_COUNT = 3
MISSING_COST_FRACTION = 0.8  # of its relevance: the cost of a constraint on a missing part
INK_WEIGHT = 0.5  # search heuristic only; rules/matching sets the cost of unexplained ink
MAX_UNARY_MISMATCH = 0.7  # fraction of its unary relevance that a part violates when it explains no ink
MIN_INSTANCE_GRADE = 70
INSTANCE_WIDTH = 300


class ScoredBinding(NamedTuple):
    states: Ints  # per part
    costs: Floats  # per constraint
    credits: Floats  # per part, from 0 to 1: how well it explains its ink


def build_cost_table(constraint: Constraint) -> Floats:
    """Return the constraint's cost at each grade from 0 to FULL_GRADE, then at ABSENT."""
    violation = np.linspace(1, 0, FULL_GRADE + 1)[:: -1 if constraint.negated else 1]
    costs: Floats = constraint.relevance * np.append(violation, MISSING_COST_FRACTION)
    if constraint.required:
        costs[[FULL_GRADE * constraint.negated, ABSENT]] = np.inf
    return costs


class BeamSearch:
    def __init__(self, form: Form) -> None:
        self.form = form

    def generalize_to_all_ink(self, constraint: Constraint) -> Constraint:
        """Return the constraint with a group of all parts replaced by ALL_INK, which needs no binding."""
        count = len(self.form.parts)
        return replace(
            constraint,
            arguments=tuple(
                ALL_INK if len(argument.parts) == count > 1 else argument for argument in constraint.arguments
            ),
        )

    @cached_property
    def _symbol_search(self) -> OrderedSearch:
        constraints = self.form.constraints
        return OrderedSearch(
            self.form,
            list(map(self.generalize_to_all_ink, constraints)),
            list(map(build_cost_table, constraints)),
        )

    @cached_property
    def _instance_search(self) -> OrderedSearch:
        limit = 1 - MIN_INSTANCE_GRADE / FULL_GRADE
        cost_tables = [
            (build_cost_table(constraint), limit * constraint.relevance)
            for constraint in self.form.constraints
        ]
        return OrderedSearch(
            self.form,
            list(self.form.constraints),
            [np.where(row > cap, np.inf, row) for row, cap in cost_tables],
        )

    def best(self, grade_cache: GradeCache) -> list[ScoredBinding]:
        """Return the few best bindings that explain all the ink."""
        search, width = (
            self._symbol_search,
            ROTATION_INVARIANT_WIDTH if self.form.is_rotation_invariant else WIDTH,
        )
        return search.score_bindings(
            grade_cache, search.run(grade_cache, width, self.form.is_loose, INK_WEIGHT)[:RESULT_COUNT]
        )

    def find_instances(self, grade_cache: GradeCache) -> list[Ints]:
        """Return the bindings in which every constraint holds, one for each set of primitives."""
        search = self._instance_search
        scored = search.score_bindings(grade_cache, search.run(grade_cache, INSTANCE_WIDTH, False, 0))
        return list({frozenset(binding.states // 2): binding.states for binding in reversed(scored)}.values())


class OrderedSearch:
    def __init__(self, form: Form, constraints: list[Constraint], cost_tables: list[Floats]) -> None:
        self.form, self.constraints, self.cost_tables = form, constraints, cost_tables
        simple = {
            index: constraint
            for index, constraint in enumerate(constraints)
            if is_simple(constraint) and constraint.parts and (constraint.relevance or constraint.required)
        }
        coupling = np.zeros((len(form.parts),) * 2)
        for constraint in simple.values():
            coupling[np.ix_(*[list(constraint.parts)] * 2)] += constraint.relevance * (
                1 + 2 * constraint.relation.touch
            )
        self.order: list[int] = []
        while len(self.order) < len(coupling):
            priority = coupling[self.order].sum(axis=0) + 0.01 * coupling.sum(axis=0)
            priority[self.order] = -1
            self.order.append(int(priority.argmax()))
        # Per part: its unary constraints, and the binary ones that relate it to earlier parts.
        self.unary: list[list[int]] = [[] for _ in form.parts]
        self.binary: list[list[int]] = [[] for _ in form.parts]
        for index, constraint in simple.items():
            last = max(constraint.parts, key=self.order.index)
            (self.unary if len(constraint.parts) == 1 else self.binary)[last].append(index)
        self.unary_relevance = [
            sum(constraints[index].relevance for index in unary) + EPSILON for unary in self.unary
        ]

    def _compute_credit(self, part: int, unary_cost: Floats) -> Floats:
        credit: Floats = (1 - unary_cost / (MAX_UNARY_MISMATCH * self.unary_relevance[part])).clip(0)
        return credit

    def score_bindings(self, grade_cache: GradeCache, bindings: Ints) -> list[ScoredBinding]:
        if not len(bindings):
            return []
        costs = np.zeros((len(bindings), len(self.constraints)))
        for index, constraint in enumerate(self.constraints):
            costs[:, index] = self.cost_tables[index][grade_cache.grades(constraint, bindings.T)]
        credits = np.column_stack(
            [self._compute_credit(part, costs[:, unary].sum(axis=1)) for part, unary in enumerate(self.unary)]
        )
        return [
            scored
            for scored in map(ScoredBinding, bindings, costs, credits)
            if np.isfinite(scored.costs).all()
        ]

    def run(self, grade_cache: GradeCache, width: int, is_loose: bool, ink_weight: float) -> Ints:
        """Return the states of the surviving bindings, of shape (binding, part), best first."""
        form = self.form
        bindings = np.full((1, len(form.parts)), MISSING)
        costs, used = np.zeros(1), grade_cache.ink[[MISSING]]
        for part in self.order:
            states = 2 * np.flatnonzero(grade_cache.eligible(form.parts[part], is_loose))
            states = np.concatenate([states, states[: len(states) * (part in form.directed)] + 1])
            states = np.append(states, np.array([MISSING] * is_loose, dtype=int))
            if not len(states):
                return bindings[:0]
            unary_costs = np.zeros(len(states))
            for index in self.unary[part]:
                unary_costs += self.cost_tables[index][
                    grade_cache.grades(self.constraints[index], {part: states})
                ]
            unary_costs -= (
                ink_weight
                * form.relevance
                * grade_cache.covered[states]
                * self._compute_credit(part, unary_costs)
            )
            kept = np.argsort(np.where(states == MISSING, -np.inf, unary_costs), kind="stable")[:width]
            states = states[kept]
            table = np.where(used @ grade_cache.ink[states].T > 0, np.inf, costs[:, None] + unary_costs[kept])
            row, column = np.nonzero(table < np.inf)
            if not len(row):
                return bindings[:0]
            bindings, costs = bindings[row], table[row, column]
            bindings[:, part] = states[column]
            for index in self.binary[part]:
                costs += self.cost_tables[index][grade_cache.grades(self.constraints[index], bindings.T)]
            best = np.argsort(costs, kind="stable")[: min(width, np.isfinite(costs).sum())]
            bindings, costs = bindings[best], costs[best]
            used = used[row[best]] + grade_cache.ink[bindings[:, part]]
        return bindings


@cache_per_domain
def get_beam_searches(domain: Domain) -> list[BeamSearch]:
    """Return the beam search of each form of `domain`, in the order of `domain.forms`."""
    return [BeamSearch(form) for form in domain.forms]
