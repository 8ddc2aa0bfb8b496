"""Compares each match of an untrained form with the trained candidate on the same ink, its base.

The scorer gives such ink the nearest label that it knows. That is evidence that the ink is a symbol, and
none against the untrained form, so what decides is which of the two rules explains more of the ink.
rules/interpretation/extensions.lp prices the comparison.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.domain import Domain
from inklogic.language.forms import COST_SCALE, Form
from inklogic.matching.candidates import Candidate
from inklogic.matching.matcher import Match
from inklogic.models.evidence.spatial import Appearance

# The untrained form has a part more than the base, the same ink, or a part fewer. These are predicates too.
EXTENDS, DUPLICATES, TRUNCATES = "extends", "duplicates", "truncates"
MIN_BASE_PROBABILITY, CERTAIN_PROBABILITY = 0.2, 0.9
MIN_SHARED_FRACTION = 0.5  # of the ink of either
MIN_INCLUDED_FRACTION = 0.85
MIN_OTHER_SYMBOL_FRACTION = 0.4  # of the base; a smaller symbol beside it may be the added part
MIN_ADDED_LENGTH = 0.1  # in units, of a part's ink that does not retrace the other match
MAX_ADDED_MISMATCH = 0.2  # of the relevance of the constraints on the added parts


class BaseComparison(NamedTuple):
    base: int  # a candidate index
    relation: str


def compare_with_bases(
    candidates: Sequence[Candidate], appearances: Sequence[Appearance], fragments: Fragments, domain: Domain
) -> dict[int, BaseComparison]:
    """Return the comparison for each candidate index that has an untrained label and a likely base."""
    bases_by_fragment = defaultdict(set)
    for index, appearance in enumerate(appearances):
        if appearance.is_fitted_form and (appearance.label_probability or 0) >= MIN_BASE_PROBABILITY:
            for fragment in candidates[index].fragments:
                bases_by_fragment[fragment].add(index)

    def shares_ink(first: Candidate, second: Candidate) -> bool:
        longer = max(fragments.length(first.fragments), fragments.length(second.fragments))
        is_same_role = (first.label in domain.links) == (second.label in domain.links)
        return (
            is_same_role
            and fragments.length(first.fragments & second.fragments) > MIN_SHARED_FRACTION * longer
        )

    def rank_base(index: int) -> tuple[float, ...]:
        candidate, probability = candidates[index], appearances[index].label_probability or 0
        return (
            -round(probability, 1),
            -len(candidate.match.part_inks if candidate.match else ()),
            candidate.rank,
        )

    comparisons = {}
    for index, (candidate, appearance) in enumerate(zip(candidates, appearances, strict=True)):
        if candidate.match and appearance.label_probability is None:
            nearby = sorted(
                set[int]().union(*(bases_by_fragment[fragment] for fragment in candidate.fragments))
            )
            if bases := [base for base in nearby if shares_ink(candidate, candidates[base])]:
                base = min(bases, key=rank_base)
                others = [
                    candidates[other].fragments
                    for other in set(nearby).difference(bases)
                    if (appearances[other].label_probability or 0) >= CERTAIN_PROBABILITY
                ]
                if relation := _find_relation(candidate, candidates[base], others, fragments, domain):
                    comparisons[index] = BaseComparison(base, relation)
    return comparisons


def _find_relation(
    candidate: Candidate,
    base: Candidate,
    other_inks: list[frozenset[int]],
    fragments: Fragments,
    domain: Domain,
) -> str | None:
    """Return how `candidate` relates to `base`. `other_inks` are those of the certain symbols beside them."""
    match = candidate.match
    assert match
    base_ink = base.match.fragments if base.match else base.fragments
    if base.match and _find_added_parts(base.match, candidate.fragments, fragments):
        return TRUNCATES
    if fragments.length(base_ink & candidate.fragments) < MIN_INCLUDED_FRACTION * fragments.length(base_ink):
        return None
    added_parts = _find_added_parts(match, base_ink, fragments)
    added_ink = frozenset[int]().union(*(match.part_inks[index] for index in added_parts))
    min_length = MIN_OTHER_SYMBOL_FRACTION * fragments.length(base_ink)
    if any(fragments.length(ink) > min_length and not ink.isdisjoint(added_ink) for ink in other_inks):
        return None  # the added ink is explained already
    if base.match is None:
        forms = [form for form in domain.forms if form.label == base.label]
        is_extension = bool(forms) and all(_has_more_parts(match, form) for form in forms)
        is_close = not match.whole or match.cost < MAX_ADDED_MISMATCH * match.form.relevance * COST_SCALE
        return EXTENDS if is_extension and is_close else DUPLICATES
    weighted_costs = [
        (cost, constraint.relevance * COST_SCALE)
        for constraint, cost in zip(match.form.constraints, match.constraint_costs, strict=True)
        if not constraint.parts.isdisjoint(added_parts) and len(constraint.parts) <= 2
    ]
    is_satisfied = sum(cost - MAX_ADDED_MISMATCH * relevance for cost, relevance in weighted_costs) < 0
    return EXTENDS if is_satisfied and _has_more_parts(match, base.match.form) else DUPLICATES


def _has_more_parts(match: Match, form: Form) -> bool:
    """Return whether `match` has the parts of `form` and more. Teaching may have seen other kinds of part."""
    own, other = (Counter(part.kind for part in item.parts) for item in (match.form, form))
    return own.total() > other.total() and (match.form.is_loose or own >= other)


def _find_added_parts(match: Match, ink: frozenset[int], fragments: Fragments) -> set[int]:
    """Return the indices of the parts of `match` that are neither mostly in `ink` nor a retrace of it."""
    return {
        index
        for index, part in enumerate(match.part_inks)
        if fragments.length(part & ink) < fragments.length(part) / 2
        and fragments.length_not_retracing(part - ink, ink)
        >= min(MIN_ADDED_LENGTH, fragments.length(part) / 5)
    }
