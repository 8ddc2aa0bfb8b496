"""Finds shapes that can never win, because another subsumes them at no greater cost."""

from collections.abc import Iterator
from itertools import permutations

from inklogic.core.errors import SourceError
from inklogic.language.domain import Domain
from inklogic.language.forms import Form
from inklogic.models.domain_parameters import get_parameters

MAX_PERMUTED_PARTS = 6


def find_shadowed_shapes(domain: Domain) -> Iterator[SourceError]:
    """Yield an error per shadowed shape. Shapes with parameters, examples or context rules are exempt."""
    context, rules = domain.context, " ".join(program.text for program in domain.own_programs)
    exempt_labels = {kind for expectation in context.expectations for kind in expectation.kinds}
    if parameters := get_parameters(domain):
        exempt_labels.update(parameters.symbol_labels)
    exempt_labels.update(label for label in domain.shape_labels if f'"{label}"' in rules)
    exempt_labels.update(form.label for form in domain.forms if form.examples)
    forms = [form for form in domain.forms if form.label not in exempt_labels]

    def get_link_ends(label: str) -> object:
        return domain.links[label].ends if label in domain.links else None

    def find_shadowing_form(form: Form) -> Form | None:
        competitors = (
            other
            for other in forms
            if other.label != form.label and get_link_ends(other.label) == get_link_ends(form.label)
        )
        # Of two equivalent forms, the later is reported.
        return next(
            (
                competitor
                for competitor in competitors
                if _subsumes(competitor, form)
                and (not _subsumes(form, competitor) or forms.index(competitor) < forms.index(form))
            ),
            None,
        )

    for label in dict.fromkeys(form.label for form in forms):
        label_forms = [form for form in forms if form.label == label]
        shadows = list(map(find_shadowing_form, label_forms))
        if all(shadows) and (other := shadows[0]):
            yield label_forms[0].source.error(
                f"{label!r} can never win: {other.label} (line {other.source.line}) "
                "fits whatever it fits, at no more cost",
                f"write 'shape {label} is {other.label}' for a special case, "
                f"or give {other.label} a constraint that it breaks",
            )


def _subsumes(general: Form, special: Form) -> bool:
    part_count = len(special.parts)
    if (
        len(general.parts) != part_count
        or general.cost > special.cost
        or len(special.ancestors) > len(general.ancestors)
    ):
        return False
    if (
        general.is_loose
        or special.is_loose
        or (general.stated_tolerance or special.tolerance) < special.tolerance
    ):
        return False
    by_key = {constraint.key: constraint for constraint in special.constraints}
    by_key |= {
        (name, arguments[::-1], negated): constraint
        for (name, arguments, negated), constraint in by_key.items()
        if constraint.relation.symmetric
    }

    def is_implied(order: tuple[int, ...]) -> bool:
        for constraint in general.constraints:
            arguments = tuple(
                a._replace(parts=tuple(sorted(order[part] for part in a.parts))) for a in constraint.arguments
            )
            counterpart = by_key.get((constraint.name, arguments, constraint.negated))
            if (
                counterpart is None
                or counterpart.relevance < constraint.relevance
                or counterpart.required < constraint.required
            ):
                return False
        return True

    orders = (
        permutations(range(part_count)) if part_count <= MAX_PERMUTED_PARTS else [tuple(range(part_count))]
    )
    return any(
        is_implied(order)
        for order in orders
        if all(general.parts[a][1:] == special.parts[b][1:] for a, b in enumerate(order))
    )
