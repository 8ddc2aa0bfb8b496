"""Encodes the evidence about symbols that no fitted model covers, mainly for roles.lp."""

from collections.abc import Iterator

from inklogic.core.arrays import EPSILON
from inklogic.core.solver.terms import to_hundredths
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.compiler import scale_cost
from inklogic.language.domain import Domain
from inklogic.matching.matcher import Match
from inklogic.models.evidence.role_costs import find_node_components
from inklogic.models.evidence.strokes import NODE
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene

ROLE_PREDICATES = ("nll_in_role", "nll_as_one", "nll_as_complete")  # in the order of RoleCosts


def generate_role_facts(scene: Scene) -> Iterator[Fact]:
    fragments, roles = scene.fragments, scene.predictions.roles
    for index in scene.contested:
        candidate, appearance = scene.candidates[index], scene.appearances[index]
        if appearance.is_fitted_form or scene.is_combined:
            continue
        strokes = fragments.strokes(candidate.fragments)
        atoms = [
            f"{predicate}({index},{scale_cost(cost)})."
            for predicate, cost in zip(ROLE_PREDICATES, appearance.role_costs or (), strict=False)
        ]
        if (match := candidate.match) and not match.whole:
            relevance = scale_cost(_sum_independent_relevance(match, fragments, scene.domain))
            atoms.append(f"specificity({index},{relevance},{match.regularity}).")
            unused = set(strokes).difference(fragments.strokes(match.fragments)) if roles else ()
            atoms += [f"unused_stroke({index},{stroke})." for stroke in sorted(unused)]
        yield Fact(" ".join(atoms), strokes[:1])
    components = find_node_components(roles, roles.probabilities[:, 1 + NODE] > 0.5) if roles else []
    for index, component in enumerate(components):
        shares = to_hundredths(fragments.lengths[component] / (fragments.length(component) + EPSILON))
        rows = (f"{index},{fragment},{share}" for fragment, share in zip(component, shares, strict=True))
        yield Fact(f"node_component({';'.join(rows)}).", fragments.strokes(component))


def _sum_independent_relevance(match: Match, fragments: Fragments, domain: Domain) -> float:
    """Return the relevance of the match's constraints, but for `connects` in one stroke, which seldom fails.

    A special case with no further part has its own bonus, so it counts as the shape that it refines.
    """
    strokes = [set(fragments.strokes(ink)) for ink in match.part_inks]
    refined = (
        form for form in domain.forms if form.label in match.form.ancestors and form.parts == match.form.parts
    )
    return sum(
        constraint.relevance
        for constraint in min([match.form, *refined], key=lambda form: form.relevance).constraints
        if constraint.name != "connects" or not set.intersection(*map(strokes.__getitem__, constraint.parts))
    )
