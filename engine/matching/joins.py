"""The operations of a form's search: selecting the primitives for a part, and joining them to bound parts."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Bools, Floats, Ints, mask_top_k, split_batches
from inklogic.core.pairs import join_keys
from inklogic.geometry.relations.facts import find_neighbor_pairs
from inklogic.geometry.relations.figures import FIRST_END, SECOND_END, Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE, VOCABULARY, Relation
from inklogic.language.forms import Constraint, Form
from inklogic.language.search_plan import PairCheck, SearchStep
from inklogic.matching.bindings import Bindings

# A point keeps two partners for each part joined there, plus these, so that the search stays linear.
EXTRA_PARTNERS = 2
CHECKED_PARTNER_FACTOR = 5  # most pairs fail their other required constraints
COST_RANK_WEIGHT = 0.3  # the shortfall of the joining relation that equals one nat
BATCH_SIZE = 1000  # rows whose neighbors are measured at once

PairFilter = Callable[[Ints], Bools]  # whether each pair of primitives may be in one symbol


class SearchScope(NamedTuple):
    """Restricts the primitives that a form is matched against."""

    allowed: Bools  # for each primitive
    pair_filter: PairFilter | None = None
    min_length: Floats | None = None  # per primitive: the total length that a binding with it needs
    costs: Floats | None = None  # per primitive, in nats: the evidence that it is in no such symbol
    max_cost: float = np.inf  # of the sum of `costs` over a binding


class Joiner:
    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        # Forms with a common part repeat these.
        self._pair_cache: dict[Hashable, Ints] = {}
        self._filter_cache: dict[Hashable, Bools] = {}

    def find_eligible(self, form: Form, step: SearchStep, allowed: Bools) -> Bindings:
        """Return the primitives, in both directions if it matters, that pass the filters of `step`."""
        part = form.parts[step.part]
        ends = [FIRST_END, SECOND_END] if step.part in form.directed else [FIRST_END]
        primitives = (allowed & self.figures.has_kind(part.kind, part.min_count)).nonzero()[0]
        columns = primitives.repeat(len(ends)), np.array(ends * len(primitives), dtype=int)
        bindings = Bindings(*(column[:, None].repeat(len(form.parts), axis=1) for column in columns))
        return self.filter_bindings(bindings, step.filters)

    def filter_bindings(self, bindings: Bindings, constraints: Iterable[Constraint]) -> Bindings:
        """Return the bindings in which none of the required `constraints` fails outright."""
        for constraint in constraints:
            if not len(bindings.primitives):
                break
            rows = bindings.arguments(self.figures, constraint)
            if (key := (constraint.name, constraint.negated, rows.tobytes())) not in self._filter_cache:
                grades = constraint.relation.grades(self.figures, rows)
                self._filter_cache[key] = grades != FULL_GRADE * constraint.negated
            bindings = bindings.select(self._filter_cache[key])
        return bindings

    def find_partners(
        self, bindings: Bindings, eligible: Bindings, step: SearchStep, scope: SearchScope
    ) -> tuple[Ints, Ints]:
        """Return the index in `bindings` and the index in `eligible` of each pair that `step` joins."""
        join = step.join
        assert join is not None
        bound = join.bound_argument
        rows = [
            (bindings if index == bound else eligible).rows(self.figures, argument)
            for index, argument in enumerate(join.arguments)
        ]
        first_rows, second_rows = (np.bincount(side).nonzero()[0] for side in rows)
        options = join.name, bound, EXTRA_PARTNERS + 2 * join.degree, join.pair_checks, scope.pair_filter
        key = first_rows.tobytes(), second_rows.tobytes(), options, id(scope.costs)
        if key not in self._pair_cache:
            self._pair_cache[key] = self._find_joinable_pairs(first_rows, second_rows, *options, scope.costs)
        pairs = self._pair_cache[key]
        pair_indices, choices = join_keys(pairs[:, 1 - bound], rows[1 - bound])
        sources, matches = join_keys(rows[bound], pairs[pair_indices, bound])
        return sources, choices[matches]

    def _find_joinable_pairs(
        self,
        first_rows: Ints,
        second_rows: Ints,
        name: str,
        bound_argument: int,
        max_partners: int,
        pair_checks: tuple[PairCheck, ...],
        pair_filter: PairFilter | None,
        costs: Floats | None,
    ) -> Ints:
        figures = self.figures
        batches = [
            _find_related_pairs(VOCABULARY[name], figures, first_rows[batch], second_rows, pair_filter)
            for batch in split_batches(len(first_rows), BATCH_SIZE)
        ]
        pairs, rank = map(np.concatenate, zip(*batches, strict=True))
        if costs is not None:
            rank += COST_RANK_WEIGHT * costs[figures.primitive_of[pairs[:, 1 - bound_argument]]]
        likely = mask_top_k(pairs[:, bound_argument], rank, CHECKED_PARTNER_FACTOR * max_partners)
        kept, rank = pairs[likely], rank[likely]
        for check in pair_checks:
            columns = [
                figures.primitive_of[kept[:, index]] if whole else kept[:, index]
                for index, whole in check.arguments
            ]
            passes = (
                VOCABULARY[check.name].grades(figures, np.column_stack(columns)) != FULL_GRADE * check.negated
            )
            kept, rank = kept[passes], rank[passes]
        # At a crowded point, combinations of strokes would displace the single stroke that was meant.
        pen_lifts = figures.pen_lifts[figures.primitive_of[kept[:, 1 - bound_argument]]]
        is_nearest = mask_top_k(kept[:, bound_argument], rank, max_partners)
        is_simplest = mask_top_k(kept[:, bound_argument], rank + pen_lifts, max_partners)
        best: Ints = kept[is_nearest | is_simplest]
        return best


def _find_related_pairs(
    relation: Relation, figures: Figures, first_rows: Ints, second_rows: Ints, pair_filter: PairFilter | None
) -> tuple[Ints, Floats]:
    """Return the row pairs for which `relation` does not fail, and a rank that is lowest for the best."""
    pairs = find_neighbor_pairs(figures, first_rows, second_rows, max(1, relation.fails))
    if pair_filter:
        pairs = pairs.compress(pair_filter(figures.primitive_of[pairs]), axis=0)
    shortfall = relation.shortfall(relation.values(figures, pairs))
    pairs, shortfall = pairs.compress(shortfall < 1, axis=0), shortfall[shortfall < 1]
    # Overlapping primitives of one stroke tie on distance; prefer the longer.
    return pairs, shortfall - 0.02 * np.log(figures.columns["length"][pairs]).sum(axis=1)
