"""Where on the page to search for each form. A form that the parameters never saw is searched everywhere."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from inklogic.core.arrays import Bools, Floats, Ints, flatten_sets, label_components, max_by
from inklogic.core.pairs import PairSet
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.language.domain import Domain
from inklogic.language.forms import Form
from inklogic.matching.joins import PairFilter, SearchScope
from inklogic.matching.merging import ProposalSources
from inklogic.models.evidence.parameters import Parameters
from inklogic.models.evidence.parts import NEGLIGIBLE_PROBABILITY, PartPredictions
from inklogic.models.evidence.role_costs import compute_fragment_costs, compute_role_support
from inklogic.models.evidence.spatial import UNSCORED_PROBABILITY, Scorer
from inklogic.models.evidence.strokes import LINK, NODE
from inklogic.recognition.interpretation.predictions import Predictions

LIKELY_REGION_PROBABILITY = 0.01
POSSIBLE_PART_PROBABILITY, LIKELY_PART_PROBABILITY = 0.02, 0.5
MIN_ROLE_SUPPORT = 0.004
MAX_PRIMITIVE_COST, MAX_BINDING_COST = 4, 7.5  # in nats; the errors along one primitive are correlated
MIN_EDGE_PROBABILITY = 0.01
MIN_COMPONENT_FRACTION = 0.4
MAX_PARTS_IN_TANGLE = 2
SHORT_FRAGMENT_LENGTH = 0.15  # in units; predictions for shorter fragments are unreliable


def build_form_masks(
    predictions: Predictions,
    domain: Domain,
    parameters: Parameters | None,
    regions: ProposalSources,
    scorer: Scorer | None,
) -> list[Bools]:
    """Return, for each of `domain.joined_forms`, a (fragments,) mask of the ink that it may consist of."""
    fragments, parts = predictions.fragments, predictions.parts
    fitted_forms = parameters.forms if parameters else frozenset()
    fitted_labels = {form.label for form in domain.forms if form.fingerprint in fitted_forms}
    likely_ink = _collect_likely_ink(regions, scorer)

    def build_mask(form: Form) -> Bools:
        is_fitted = form.fingerprint in fitted_forms
        is_rare = parameters is not None and parameters.is_rare_form(form)
        if predictions.roles:
            support = compute_role_support(predictions.roles, domain, form.label in domain.links)
            return _add_short_neighbors(support > MIN_ROLE_SUPPORT, fragments)
        if not is_fitted and fitted_labels.isdisjoint(form.ancestors) and not is_rare:
            return np.ones(len(fragments), dtype=bool)
        if parts is None:
            role = LINK if form.label in domain.links else NODE
            return predictions.evidence.possible_roles[:, role].take(fragments.stroke)
        if not is_fitted:  # the model may mistake it for any other symbol
            probabilities = parts.probabilities[:, 0] + parts.sum_probabilities(domain.symbol_labels)
            return _add_short_neighbors(probabilities > POSSIBLE_PART_PROBABILITY, fragments)
        mask = parts.sum_probabilities({form.label}) > LIKELY_PART_PROBABILITY
        if not domain.wiring:  # only the rules can then split a stroke that runs through two symbols
            mask = np.bincount(fragments.stroke, mask)[fragments.stroke] > 0
        mask[list(likely_ink[form.label])] = True
        return _add_short_neighbors(mask, fragments)

    is_ready_made = fragments.page.is_ready_made[fragments.stroke] & (domain.wiring is None)
    is_untangled = ~fragments.is_tangled[fragments.stroke]
    return [
        (build_mask(form) | is_ready_made) & (is_untangled | (len(form.parts) <= MAX_PARTS_IN_TANGLE))
        for form in domain.joined_forms
    ]


def _collect_likely_ink(regions: ProposalSources, scorer: Scorer | None) -> dict[str, set[int]]:
    """Return the fragments that are likely for each label."""
    likely = defaultdict[str, set[int]](set)
    probabilities = (
        scorer.score_proposals(regions) if scorer else dict.fromkeys(regions, UNSCORED_PROBABILITY)
    )
    for (label, ink), probability in probabilities.items():
        if probability > LIKELY_REGION_PROBABILITY:
            likely[label] |= ink
    return likely


def _add_short_neighbors(mask: Bools, fragments: Fragments) -> Bools:
    is_adjacent, continues = np.zeros_like(mask), ~fragments.ends_stroke[1:, 0]
    is_adjacent[1:] = mask[:-1] & continues
    is_adjacent[:-1] |= mask[1:] & continues
    dilated: Bools = mask | (is_adjacent & (fragments.lengths < SHORT_FRAGMENT_LENGTH))
    return dilated


def build_search_scopes(
    form_masks: Sequence[Bools],
    primitives: Sequence[Primitive],
    predictions: Predictions,
    domain: Domain,
    parameters: Parameters | None,
) -> list[SearchScope]:
    """Return, for each of `domain.joined_forms`, the primitives within its mask.

    The parts of a fitted form must also be joined by a predicted edge, and cover much of their component.
    """
    fragments, parts = predictions.fragments, predictions.parts
    rows, columns = flatten_sets([primitive.fragments for primitive in primitives])  # primitive, fragment
    allowed = [np.bincount(rows, ~mask[columns], len(primitives)) == 0 for mask in form_masks]
    if predictions.roles:
        costs = [
            np.bincount(rows, row[columns], len(primitives)).clip(max=MAX_PRIMITIVE_COST)
            for row in compute_fragment_costs(predictions.roles, fragments, domain)
        ]
        return [
            SearchScope(mask, costs=costs[form.label in domain.links], max_cost=MAX_BINDING_COST)
            for form, mask in zip(domain.joined_forms, allowed, strict=True)
        ]
    filters = (
        (
            _build_edge_filter(rows, columns, fragments, parts),
            _compute_min_ink(rows, columns, fragments, parts),
        )
        if parts and len(rows)
        else ()
    )
    wire_costs = None
    if (wires := predictions.wire_probabilities) is not None:
        wire_costs = np.bincount(rows, (wires * fragments.lengths)[columns], len(primitives)).clip(max=1)
    fitted_forms = parameters.forms_by_label if parameters else {}
    return [
        SearchScope(mask, costs=wire_costs)
        if parts and form.label not in parts.labels
        else SearchScope(mask, *(filters if form.fingerprint in fitted_forms.get(form.label, ()) else ()))
        for form, mask in zip(domain.joined_forms, allowed, strict=True)
    ]


def _compute_min_ink(rows: Ints, columns: Ints, fragments: Fragments, parts: PartPredictions) -> Floats:
    """Return, for each primitive, the least ink length of a match that includes it, in units."""
    component = label_components(
        len(fragments), parts.pairs[parts.edge_probabilities > 1 - NEGLIGIBLE_PROBABILITY]
    )
    is_freehand = ~fragments.page.is_ready_made[fragments.stroke]
    lengths = np.bincount(component, fragments.lengths)[component] * is_freehand
    return MIN_COMPONENT_FRACTION * max_by(rows, lengths[columns], rows[-1] + 1)


def _build_edge_filter(rows: Ints, columns: Ints, fragments: Fragments, parts: PartPredictions) -> PairFilter:
    """Return a predicate on (n, 2) primitive pairs: whether a predicted edge joins their fragments."""
    count = rows[-1] + 1
    incidence = csr_array((np.ones(len(rows)), (rows, columns)), (count, len(fragments)))
    edges = PairSet.from_matrix(incidence @ (parts.adjacency > MIN_EDGE_PROBABILITY) @ incidence.T)
    is_ready_made = np.bincount(rows, fragments.page.is_ready_made[fragments.stroke[columns]]) > 0

    def has_edge(pairs: Ints) -> Bools:
        found: Bools = edges.contains(*pairs.T) | is_ready_made[pairs[:, 0]]
        return found

    return has_edge
