"""Candidate regions, grown along the graph edges that probably lie within one symbol."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from inklogic.core.arrays import Bools, Floats, Ints, group_by_key, label_components
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.strokes import StrokeEvidence

MIN_PART_PROBABILITY = 0.03
STRONG_EDGE_PROBABILITY = 0.97
MIN_EDGE_PROBABILITY = 0.02
EDGE_THRESHOLDS = (0.998, 0.85, 0.5, 0.15)
MAX_GROWTH_STEPS = 10


def grow_regions(
    fragments: Fragments, evidence: StrokeEvidence, parts: PartPredictions, labels: frozenset[str]
) -> set[frozenset[int]]:
    """Return sets of fragments that may each be one symbol of `labels`, grown by fragment and by stroke."""
    probability = parts.sum_probabilities(labels)
    inks = set(_grow_groups(probability > MIN_PART_PROBABILITY, parts.pairs, parts.edge_probabilities))
    stroke_probability = np.bincount(fragments.stroke, probability * (fragments.lengths + 1e-6)) / (
        fragments.page.lengths + 1e-6
    )
    for strokes in _grow_groups(stroke_probability > MIN_PART_PROBABILITY, evidence.pairs, evidence.affinity):
        inks.add(frozenset(fragment for stroke in strokes for fragment in fragments.of_stroke[stroke]))
    return inks


def _grow_groups(is_active: Bools, pairs: Ints, probabilities: Floats) -> Iterator[frozenset[int]]:
    """Yield the connected components at each threshold, then greedy unions of strongly connected ones."""
    active, is_active_pair = np.flatnonzero(is_active), is_active[pairs].all(axis=1)
    pairs, probabilities = pairs[is_active_pair], probabilities[is_active_pair]
    thresholds, count = np.array([*EDGE_THRESHOLDS, STRONG_EDGE_PROBABILITY]), len(is_active)
    level, edge = np.nonzero(probabilities > thresholds[:, None])  # one copy of the graph a threshold
    components = label_components(count * len(thresholds), pairs[edge] + count * level[:, None])
    *levels, component_of = components.reshape(len(thresholds), count)
    for labels in levels:
        yield from map(frozenset, group_by_key(labels[active], active))
    component_nodes = {
        int(component_of[nodes[0]]): nodes for nodes in group_by_key(component_of[active], active)
    }
    between: dict[int, dict[int, list[float]]] = {
        component: defaultdict(list) for component in component_nodes
    }
    for (a, b), probability in zip(component_of[pairs].tolist(), probabilities.tolist(), strict=True):
        between[a][b].append(probability)
        between[b][a].append(probability)
    visited = set()
    for newest in component_nodes:
        group = frozenset([newest])
        border: dict[int, list[float]] = defaultdict(list)
        while group not in visited and len(group) <= MAX_GROWTH_STEPS:
            visited.add(group)
            yield frozenset(node for component in group for node in component_nodes[component])
            for other, crossing in between[newest].items():
                border[other] += crossing
            ranked = [
                ((max(edges) + sum(edges) / len(edges)) / 2, other)
                for other, edges in border.items()
                if other not in group
            ]
            strength, newest = max(ranked, default=(0, newest))
            if strength > MIN_EDGE_PROBABILITY:
                group |= {newest}
