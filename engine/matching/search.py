"""Enumerates the bindings of primitives to each form's parts, as a join of neighboring pairs."""

from collections.abc import Hashable, Sequence

import numpy as np

from inklogic.core.arrays import Ints, split_batches
from inklogic.core.errors import LimitError
from inklogic.geometry.relations.figures import Figures
from inklogic.language.domain import Domain
from inklogic.language.forms import Form
from inklogic.language.search_plan import SearchPlan
from inklogic.matching.bindings import Bindings
from inklogic.matching.joins import Joiner, SearchScope

MAX_BINDINGS = 1_000_000
SEED_BATCH_SIZE = 8_000  # of the first part; keeps a large page's partial bindings under the limit


def search_bindings(domain: Domain, figures: Figures, scopes: Sequence[SearchScope]) -> dict[int, Bindings]:
    """Return the bindings of each of `domain.joined_forms` that has any, by form index."""
    joiner, bindings = Joiner(figures), {}
    results: dict[Hashable, Bindings] = {}
    for index, scope in enumerate(scopes):
        allowed, pair_filter, min_length, costs, _ = scope
        if not allowed.any():
            continue
        key = domain.search_representatives[index], allowed.tobytes(), pair_filter, id(costs)
        if key not in results:
            results[key] = _bind_parts(joiner, domain.joined_forms[index], domain.plans[index], scope)
        found = results[key]
        if min_length is not None:
            lengths = figures.columns["length"][found.primitives].sum(axis=1)
            found = found.select(lengths >= min_length[found.primitives].max(axis=1))
        if len(found.primitives):
            bindings[index] = found
    _check_binding_count(sum(len(found.primitives) for found in bindings.values()))
    return bindings


def _check_binding_count(count: int) -> None:
    if count > MAX_BINDINGS:
        raise LimitError(f"the shapes can be bound to this ink in more than {MAX_BINDINGS:,} ways")


def _bind_parts(joiner: Joiner, form: Form, plan: SearchPlan, scope: SearchScope) -> Bindings:
    """Return, in lexicographic order, the bindings whose parts are joined and share no fragment."""
    seeds, batches = joiner.find_eligible(form, plan.steps[0], scope.allowed), []
    for batch in split_batches(len(seeds.primitives), SEED_BATCH_SIZE):
        batch_seeds = Bindings(*(column[batch] for column in seeds))
        batches.append(_complete_bindings(joiner, form, plan, scope, batch_seeds))
        _check_binding_count(sum(len(found.primitives) for found in batches))
    bindings = Bindings(*map(np.concatenate, zip(*batches, strict=True)))
    keys: Ints = 4 * bindings.primitives + bindings.starts
    return bindings.take(np.lexsort(keys.T[::-1]))


def _complete_bindings(
    joiner: Joiner, form: Form, plan: SearchPlan, scope: SearchScope, bindings: Bindings
) -> Bindings:
    """Return the extensions of `bindings`, which have only the plan's first part, to all the parts."""
    figures, (first_step, *steps) = joiner.figures, plan.steps
    bound_parts = [first_step.part]
    for step in steps:
        if not len(bindings.primitives):
            break
        eligible = joiner.find_eligible(form, step, scope.allowed)
        sources, choices = joiner.find_partners(bindings, eligible, step, scope)
        _check_binding_count(len(sources))
        bindings = bindings.take(sources)
        for column, options in zip(bindings, eligible, strict=True):
            column[:, step.part] = options[choices, step.part]
        primitives = bindings.primitives
        is_valid = ~figures.overlaps.contains(primitives[:, bound_parts], primitives[:, [step.part]]).any(
            axis=1
        )
        bound_parts.append(step.part)
        if scope.costs is not None:
            is_valid &= scope.costs[primitives[:, bound_parts]].sum(axis=1) <= scope.max_cost
        for first, second in plan.interchangeable_parts:
            if step.part in (first, second) and first in bound_parts and second in bound_parts:
                is_valid &= primitives[:, first] < primitives[:, second]
        bindings = joiner.filter_bindings(bindings.select(is_valid), step.checks)
    return bindings
