"""Plans a form's search: the order in which its parts are bound, each next to an earlier one."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations
from typing import NamedTuple

from inklogic.language.forms import Argument, Constraint, Form

# Parts that no contact constraint relates must still be near each other.
_FALLBACK = "near"


class PairCheck(NamedTuple):
    name: str
    negated: bool
    arguments: tuple[tuple[int, bool], ...]  # (index in the join, whether to use the whole primitive)


class Join(NamedTuple):
    """A relation of a new part to an earlier one. Its grade must be above zero."""

    name: str
    arguments: tuple[Argument, ...]
    bound_argument: int  # the index of the earlier part's argument
    degree: int  # the number of the form's joins and required contacts that have that argument
    pair_checks: tuple[PairCheck, ...]


class SearchStep(NamedTuple):
    part: int
    filters: tuple[Constraint, ...]  # required of this part alone
    join: Join | None = None  # None in the first step
    checks: tuple[Constraint, ...] = ()  # the other required constraints whose last part is this one


class SearchPlan(NamedTuple):
    steps: list[SearchStep]
    interchangeable_parts: list[tuple[int, int]]  # only one order of each pair is bound


def plan_search(form: Form) -> SearchPlan:
    contacts = [
        constraint
        for constraint in form.constraints
        if len(constraint.parts) == 2
        and not constraint.negated
        and all(len(argument.parts) == 1 for argument in constraint.arguments)
        and (constraint.relation.touch or constraint.relation.nested or constraint.name == _FALLBACK)
    ]
    contacts.sort(key=lambda contact: (not contact.required, -contact.relevance))
    order, joins = [0], []
    while len(order) < len(form.parts):
        joins.append(
            next((contact for contact in contacts if len(contact.parts.difference(order)) == 1), None)
            or _make_fallback_join(form, order)
        )
        order += joins[-1].parts.difference(order)
    closing = [contact for contact in contacts if contact.required and contact not in joins]
    degrees = Counter(argument for contact in (*joins, *closing) for argument in contact.arguments)
    steps = [SearchStep(0, _get_unary_filters(form, 0))]
    for position, (part, contact) in enumerate(zip(order[1:], joins, strict=True), 2):
        bound_argument = int(contact.arguments[0].parts == (part,))
        degree, pair_checks = degrees[contact.arguments[bound_argument]], _get_pair_checks(form, contact)
        checks = tuple(
            constraint
            for constraint in form.constraints
            if constraint.required
            and constraint is not contact
            and constraint not in pair_checks
            and {part} < constraint.parts <= set(order[:position])
        )
        join = Join(contact.name, contact.arguments, bound_argument, degree, tuple(pair_checks.values()))
        steps.append(SearchStep(part, _get_unary_filters(form, part), join, checks))
    return SearchPlan(steps, _find_interchangeable_parts(form))


def _get_unary_filters(form: Form, part: int) -> tuple[Constraint, ...]:
    return tuple(
        constraint for constraint in form.constraints if constraint.required and constraint.parts == {part}
    )


def _get_pair_checks(form: Form, join: Constraint) -> dict[Constraint, PairCheck]:
    """Return the other required constraints that can be measured directly on the pair that `join` relates."""
    slots = {Argument(argument.parts): (index, True) for index, argument in enumerate(join.arguments)}
    slots |= {argument: (index, False) for index, argument in enumerate(join.arguments)}
    return {
        constraint: PairCheck(
            constraint.name, constraint.negated, tuple(slots[argument] for argument in constraint.arguments)
        )
        for constraint in form.constraints
        if constraint.required
        and constraint is not join
        and constraint.parts == join.parts
        and slots.keys() >= set(constraint.arguments)
    }


def make_search_key(form: Form, plan: SearchPlan) -> Hashable:
    """Return all that the search depends on: forms with equal keys have the same bindings."""
    return (
        tuple((part.kind, part.min_count) for part in form.parts),
        form.directed,
        tuple(plan.interchangeable_parts),
        tuple(
            (part, join, frozenset(constraint.key for constraint in (*filters, *checks)))
            for part, filters, join, checks in plan.steps
        ),
    )


def _make_fallback_join(form: Form, bound: list[int]) -> Constraint:
    """Return a `near` join of an unbound part to a part that shares a constraint with it, or to part 0."""
    mentioned = [
        constraint.parts
        for constraint in form.constraints
        if len(constraint.parts) == 2 and len(constraint.parts.difference(bound)) == 1
    ]
    pair = mentioned[0] if mentioned else {0, min(set(range(len(form.parts))).difference(bound))}
    return Constraint(form.source, _FALLBACK, tuple(Argument((part,)) for part in sorted(pair)), _FALLBACK, 0)


def _find_interchangeable_parts(form: Form) -> list[tuple[int, int]]:
    """Return the pairs of interchangeable parts, for symmetry breaking."""

    def describe_form(swap: dict[int, int]) -> set[object]:
        def swap_argument(argument: Argument) -> object:
            return frozenset(swap.get(part, part) for part in argument.parts), argument.point

        return {(name, swap_argument(port)) for name, port in form.ports.items()} | {
            (
                constraint.name,
                constraint.negated,
                constraint.required,
                constraint.relevance,
                (frozenset if constraint.relation.symmetric else tuple)(
                    map(swap_argument, constraint.arguments)
                ),
            )
            for constraint in form.constraints
        }

    unswapped = describe_form({})
    return [
        (a, b)
        for a, b in combinations(range(len(form.parts)), 2)
        if form.parts[a].kind == form.parts[b].kind and describe_form({a: b, b: a}) == unswapped
    ]
