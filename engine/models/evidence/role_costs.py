"""Prices a candidate by the base model's predictions, which hold for any label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Bools, Floats, group_by_key, label_components
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.domain import Domain
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.regions import Regions
from inklogic.models.evidence.strokes import LINK, NODE, WRITING

PROBABILITY_FLOOR = 0.02  # bounds each fragment's cost, so that a good match can overrule the model
SATURATION = 3  # in nats; a sum grows logarithmically past it, since one symbol's errors are correlated
WRITING_DISCOUNT = 0.05
OTHER_ROLE_FRACTION = 0.1
MIN_FRAGMENT_WEIGHT, FULL_WEIGHT_LENGTH = 0.15, 0.6


class RoleCosts(NamedTuple):
    """Negative log-likelihood ratios against the model's own choice, in nats."""

    role: float  # that its ink is of a node, or of a link
    cohesion: float  # that all its ink is in one symbol
    completeness: float  # that no other ink is in that symbol


def compute_fragment_weights(fragments: Fragments) -> Floats:
    """Return weights up to 1. The predictions for short fragments are correlated, so each counts less."""
    weights: Floats = np.minimum(1, MIN_FRAGMENT_WEIGHT + fragments.lengths / FULL_WEIGHT_LENGTH)
    return weights


def discount_writing(roles: PartPredictions, logit_shifts: Floats) -> PartPredictions:
    """Return `roles` with each fragment's logit of writing shifted, and lowered: the rules price it too."""
    weights = roles.probabilities.copy()
    weights[:, 1 + WRITING] *= WRITING_DISCOUNT * np.exp(logit_shifts)
    return replace(roles, probabilities=weights / weights.sum(axis=1, keepdims=True))


def compute_role_support(roles: PartPredictions, domain: Domain, is_link: bool) -> Floats:
    """Return each fragment's probability of being part of a link, or else of a node.

    A user may describe a connector without declaring it a link, so the two roles partly support each other.
    """
    own, other = (roles.probabilities[:, 1 + role] for role in ((LINK, NODE) if is_link else (NODE, LINK)))
    if domain.wiring and not is_link:
        return own
    probabilities: Floats = own + (OTHER_ROLE_FRACTION if domain.links else 1) * other
    return probabilities


def compute_fragment_costs(roles: PartPredictions, fragments: Fragments, domain: Domain) -> Floats:
    """Return the cost of each fragment as part of a node and as part of a link, shaped (2, fragment)."""
    supports = np.array([compute_role_support(roles, domain, is_link) for is_link in (False, True)])
    ratios = _compute_ratio_costs(supports, roles.probabilities.max(axis=1))
    costs: Floats = ratios * compute_fragment_weights(fragments)
    return costs


def compute_role_costs(
    keys: Sequence[tuple[frozenset[int], bool]], roles: PartPredictions, fragments: Fragments, domain: Domain
) -> list[RoleCosts]:
    """Return the costs of each (ink, is_link) pair in `keys`."""
    if not keys:
        return []
    rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
    regions, weights = Regions([ink for ink, _ in rows], fragments), compute_fragment_weights(fragments)
    fragment_costs = compute_fragment_costs(roles, fragments, domain)
    kinds = np.array([is_link for _, is_link in rows], dtype=int)[regions.region_indices]
    role = np.bincount(regions.region_indices, fragment_costs[kinds, regions.fragment_indices])

    # Each fragment in or beside a region is judged by the weighted mean of its edges into that region.
    region, member, neighbor, probability = roles.get_edges(regions)
    pairs, pair_index = np.unique(region * len(fragments) + neighbor, return_inverse=True)
    means = np.bincount(pair_index, probability * weights[member]) / np.bincount(pair_index, weights[member])
    region, fragment = np.divmod(pairs, len(fragments))
    is_inner = regions.members.contains(region, fragment)
    agreement = np.where(is_inner, means, 1 - means).clip(0, 1)
    costs = _compute_ratio_costs(agreement, 1 - agreement) * weights[fragment]
    cohesion, completeness = (np.bincount(region, costs * mask, len(rows)) for mask in (is_inner, ~is_inner))
    totals = SATURATION * np.log1p(np.column_stack([role, cohesion, completeness]) / SATURATION)
    results = list(map(RoleCosts._make, totals.tolist()))
    return [results[rows[key]] for key in keys]


def find_node_components(parts: PartPredictions, is_node: Bools) -> list[list[int]]:
    """Return the groups into which the likely edges of `parts` join the fragments with `is_node`."""
    edges = parts.pairs[is_node[parts.pairs].all(axis=1) & (parts.edge_probabilities > 0.5)]
    return group_by_key(label_components(len(is_node), edges)[is_node], np.flatnonzero(is_node))


def _compute_ratio_costs(probabilities: Floats, competitors: Floats) -> Floats:
    costs: Floats = np.log((competitors + PROBABILITY_FLOOR) / (probabilities + PROBABILITY_FLOOR)).clip(0)
    return costs
