"""Sets of fragments that the fitted models propose as symbols, with no shape rule."""

from collections import defaultdict
from itertools import compress

import numpy as np
import shapely

from inklogic.core.arrays import group_by_key
from inklogic.core.methods import CONCEPTUAL, SPATIAL, TEMPORAL, Method
from inklogic.language.domain import Domain
from inklogic.matching.merging import ProposalSources, add_hooks
from inklogic.models.evidence.base_model import ROLE_NAMES
from inklogic.models.evidence.parameters import LINK, NODE, Parameters
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.region_growing import grow_regions
from inklogic.models.evidence.role_costs import compute_role_costs, find_node_components
from inklogic.models.evidence.strokes import LINK as LINK_ROLE
from inklogic.models.evidence.strokes import NODE as NODE_ROLE
from inklogic.models.segmentation.breaks import UNGROUPED
from inklogic.recognition.interpretation.predictions import Predictions

# Bounds on the part probabilities of a region, pooled over its fragments.
MIN_POOLED_LABEL_PROBABILITY = 0.01
MIN_POOLED_SYMBOL_PROBABILITY = 0.25
MAX_GROUP_FRAGMENTS = 40
MAX_INNER_STROKES = 2
MAX_ROLE_REGION_COST = 2.5  # in nats


def find_rule_free_labels(domain: Domain, parameters: Parameters, uses_rules: bool) -> frozenset[str]:
    """Return the labels that need no rule match. Editing a fitted form removes its label, so edits count."""
    fingerprints = {form.fingerprint for form in domain.forms}
    edited = {
        label
        for label in domain.shape_labels
        if not parameters.forms_by_label.get(label, frozenset()) <= fingerprints
    }
    return frozenset(
        label
        for model, is_link in ((NODE, False), (LINK, True))
        for label in domain.symbol_labels.intersection(parameters.labels.get(model, ()))
        if (label in domain.links) == is_link and not (uses_rules and label in edited)
    )


def propose_regions(
    predictions: Predictions, domain: Domain, parameters: Parameters, method: Method
) -> ProposalSources:
    """Return the recognizers that propose each (label, fragments) pair."""
    labels, parts = find_rule_free_labels(domain, parameters, method.includes(CONCEPTUAL)), predictions.parts
    if parts is None:
        segments = predictions.lattice.iterate_segments() if predictions.lattice else ()
        return {(label, ink): {TEMPORAL} for label, ink, _ in segments if label in labels}
    sources = _find_regions(predictions, parts, domain, labels)
    inks = list(sources)
    if parameters.graph_networks:
        inks = list(compress(inks, parts.are_plausible(inks, predictions.fragments, domain.symbol_labels)))
    probabilities = parts.pool_probabilities(inks, predictions.fragments) * [
        label in labels for label in parts.labels
    ]
    return {
        (parts.labels[column], inks[row]): sources[inks[row]]
        for row, column in np.argwhere(probabilities > MIN_POOLED_LABEL_PROBABILITY).tolist()
    }


def propose_role_regions(predictions: Predictions, domain: Domain) -> ProposalSources:
    """Return the ink that the base model takes for one whole symbol, with each label of that role."""
    fragments, roles = predictions.fragments, predictions.roles
    assert roles
    sources: dict[tuple[str, frozenset[int]], set[str]] = {}
    for is_link in {label in domain.links for label in domain.shape_labels}:
        labels = sorted(label for label in domain.shape_labels if (label in domain.links) == is_link)
        grown = (
            [LINK_ROLE]
            if is_link
            else [NODE_ROLE]
            if domain.links or domain.wiring
            else [NODE_ROLE, LINK_ROLE]
        )
        found = grow_regions(
            fragments, predictions.evidence, roles, frozenset(ROLE_NAMES[role] for role in grown)
        )
        whole_strokes = domain.wiring is None and not fragments.page.sketch.is_traced
        inks = sorted({add_hooks(ink, fragments, whole_strokes) for ink in found}, key=sorted)
        costs = compute_role_costs([(ink, is_link) for ink in inks], roles, fragments, domain)
        sources |= {
            (label, ink): {CONCEPTUAL}
            for ink, cost in zip(inks, costs, strict=True)
            if sum(cost) < MAX_ROLE_REGION_COST
            for label in labels
        }
    return sources


def propose_clusters(predictions: Predictions, domain: Domain) -> set[frozenset[int]]:
    """Return ink for loose shapes: each predicted node, alone and with each of the longest strokes inside it.

    The models take an inner part that they do not know for a letter, and clusters that are grown by
    geometry have all the inner ink.
    """
    fragments, page = predictions.fragments, predictions.fragments.page
    if parts := predictions.roles:
        is_node = parts.probabilities[:, 1 + NODE_ROLE] > 0.5
    elif parts := predictions.parts:
        is_node = parts.sum_probabilities({*domain.links, *domain.bulk_labels}) < 0.5
    else:
        return set()
    is_node &= (predictions.evidence.writing < 0)[fragments.stroke]
    tree, clusters = shapely.STRtree(shapely.points(page.centers)), set()
    for component in find_node_components(parts, is_node):
        ink = add_hooks(frozenset(component), fragments, whole_strokes=domain.wiring is None)
        hull = shapely.convex_hull(shapely.multilinestrings(fragments.geometry[component]))
        inner = np.setdiff1d(tree.query(hull, "contains"), fragments.strokes(ink))
        longest = inner[np.argsort(-page.extents[inner], kind="stable")[:MAX_INNER_STROKES]]
        clusters |= {ink, *(ink.union(fragments.of_stroke[stroke]) for stroke in longest.tolist())}
    return clusters


def _find_regions(
    predictions: Predictions, parts: PartPredictions, domain: Domain, labels: frozenset[str]
) -> dict[frozenset[int], set[str]]:
    """Return the regions that may have one of `labels`, each with the recognizers that found it."""
    fragments, lattice = predictions.fragments, predictions.lattice
    found = {(ink, SPATIAL) for ink in grow_regions(fragments, predictions.evidence, parts, labels)}
    if lattice:
        found.update((ink, TEMPORAL) for label, ink, _ in lattice.iterate_segments() if label in labels)
    for segmenter, groups in predictions.groups.items():
        grouped = np.flatnonzero(groups != UNGROUPED)
        found.update(
            (frozenset(ink), segmenter)
            for ink in group_by_key(groups[grouped], grouped)
            if len(ink) <= MAX_GROUP_FRAGMENTS
        )
    sources = defaultdict(set)
    whole_strokes = domain.wiring is None and not fragments.page.sketch.is_traced
    for ink, source in found:
        sources[add_hooks(ink, fragments, whole_strokes)].add(source)
    inks = sorted(sources, key=sorted)
    probabilities = parts.pool_probabilities(inks, fragments) @ [label in labels for label in parts.labels]
    return {
        ink: sources[ink]
        for ink, probability in zip(inks, probabilities, strict=True)
        if probability > MIN_POOLED_SYMBOL_PROBABILITY
    }
