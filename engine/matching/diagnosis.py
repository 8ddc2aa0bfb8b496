"""Explains a failed match from the primitives and grades that recognition used."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.language.forms import Constraint, Form
from inklogic.matching.beam import BeamSearch, OrderedSearch, build_cost_table
from inklogic.matching.grade_cache import GradeCache
from inklogic.matching.whole import WholeMatch

REQUIRED_FAILURE_COST = 3
MAX_PRIMITIVES = 400


class _RelaxedSearch(BeamSearch):
    """Lets parts be missing and required constraints fail, at a cost. A group means only its members."""

    def generalize_to_all_ink(self, constraint: Constraint) -> Constraint:
        return constraint

    @cached_property
    def _symbol_search(self) -> OrderedSearch:
        constraints = list(self.form.constraints)
        costs = [np.nan_to_num(build_cost_table(item), posinf=REQUIRED_FAILURE_COST) for item in constraints]
        return OrderedSearch(self.form, constraints, costs)


def find_closest_bindings(
    forms: Sequence[Form], ink: frozenset[int], primitives: Sequence[Primitive], fragments: Fragments
) -> list[tuple[Form, WholeMatch]]:
    """Return (form, binding) pairs among the page's `primitives` within `ink`, closest to matching first."""
    within = [primitive for primitive in primitives if primitive.fragments <= ink]
    within = sorted(within, key=lambda primitive: -fragments.length(primitive.fragments))[:MAX_PRIMITIVES]
    if not within:
        return []
    grade_cache, results = GradeCache(within, fragments, ink), []
    page_ink = NormalizedInk.from_page_fragments(fragments)
    for form in forms:
        search = _RelaxedSearch(replace(form, is_loose=True))
        results += [
            (form, WholeMatch(search, page_ink, grade_cache, *binding, None))
            for binding in search.best(grade_cache)
        ]
    return sorted(results, key=lambda result: result[1].fit_error)
