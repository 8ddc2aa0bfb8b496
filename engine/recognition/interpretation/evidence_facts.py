"""Encodes each recognizer's and segmenter's evidence about the shortlisted candidates."""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from inklogic.core.arrays import Floats, flatten_sets
from inklogic.core.methods import JOINT, TEMPORAL
from inklogic.core.solver.terms import quote_string, to_hundredths
from inklogic.language.compiler import scale_cost
from inklogic.models.evidence.credibility import SOURCES
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.role_costs import compute_fragment_weights
from inklogic.models.segmentation.breaks import spans_break
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene

PART_PROBABILITY_FLOOR = 0.005
LABEL_SMOOTHING = 0.4  # towards all the labels of the same kind, link or node


def compute_nll_cost(probability: float) -> int:
    """Return the negative log-likelihood of `probability` as an integer solver cost."""
    return scale_cost(-log(max(probability, 1e-6)))


def compute_temporal_probabilities(scene: Scene, indices: Sequence[int]) -> dict[int, float]:
    """Return the HMM's probability of each candidate's label; for the temporal method, of its segment."""
    lattice, candidates = scene.predictions.lattice, {index: scene.candidates[index] for index in indices}
    if lattice is None or not candidates:
        return {}
    if scene.method.name == TEMPORAL:
        segments = {(label, ink): probability for label, ink, probability in lattice.iterate_segments()}
        return {
            index: segments.get((candidate.label, candidate.fragments), 0)
            for index, candidate in candidates.items()
        }
    rows = lattice.compute_label_probabilities(
        [candidate.fragments for candidate in candidates.values()]
    ).tolist()
    columns = {label: column for column, label in enumerate(lattice.models.labels)}
    return {
        index: row[columns[candidate.label]]
        for (index, candidate), row in zip(candidates.items(), rows, strict=True)
        if candidate.label in columns
    }


def _compute_part_costs(scene: Scene, parts: PartPredictions) -> dict[int, int]:
    """Return each candidate's length-weighted sum of log(best probability / its label's) over fragments."""
    domain, candidates = scene.domain, [scene.candidates[index] for index in scene.contested]
    labels = sorted({candidate.label for candidate in candidates})

    def compute_support(label: str) -> Floats:
        if label not in parts.labels:  # for an unfitted label, the only evidence is that the ink is no wire
            support: Floats = 1 - parts.sum_probabilities({domain.wiring.label} if domain.wiring else set())
            return support
        same_role_labels = {
            other for other in domain.symbol_labels if (other in domain.links) == (label in domain.links)
        }
        own, pooled = parts.sum_probabilities({label}), parts.sum_probabilities(same_role_labels)
        smoothed: Floats = (1 - LABEL_SMOOTHING) * own + LABEL_SMOOTHING * pooled
        return smoothed

    supports = np.array([*map(compute_support, labels)])  # (labels, fragments)
    ratios = (parts.probabilities.max(axis=1) + PART_PROBABILITY_FLOOR) / (supports + PART_PROBABILITY_FLOOR)
    costs = np.log(ratios).clip(0) * compute_fragment_weights(scene.fragments)
    owners, fragments = flatten_sets([candidate.fragments for candidate in candidates])
    rows = np.array([labels.index(candidate.label) for candidate in candidates])
    totals = np.bincount(owners, costs[rows[owners], fragments])
    return dict(zip(scene.contested, to_hundredths(totals), strict=True))


def generate_evidence_facts(scene: Scene) -> Iterator[Fact]:
    fragments, predictions = scene.fragments, scene.predictions
    temporal_probabilities = compute_temporal_probabilities(scene, scene.contested)
    parts = None if predictions.roles else predictions.parts
    part_costs = _compute_part_costs(scene, parts) if parts and scene.contested else {}
    inks = [scene.candidates[index].fragments for index in scene.contested]
    segmentations = {"spans_break": predictions.groups, "spans_strong_break": predictions.strong_groups}
    break_flags = {
        (predicate, segmenter): spans_break(inks, groups, fragments)
        for predicate, groups_by_segmenter in segmentations.items()
        for segmenter, groups in groups_by_segmenter.items()
    }
    parameters = None if predictions.roles else scene.parameters
    for position, index in enumerate(scene.contested):
        candidate, appearance = scene.candidates[index], scene.appearances[index]
        atoms = [
            f"{predicate}({index},{segmenter})."
            for (predicate, segmenter), flags in break_flags.items()
            if flags[position]
        ]
        atoms += [f"proposed_by({index},{source})." for source in sorted(candidate.sources)]
        if appearance.label_probability is not None:
            atoms.append(f"surprise_as_label({index},{compute_nll_cost(appearance.label_probability)}).")
        if appearance.symbol_probability is not None and not appearance.is_fitted_form:
            atoms.append(f"unfamiliar({index},{compute_nll_cost(appearance.symbol_probability)}).")
        if comparison := scene.base_comparisons.get(index):
            base = scene.candidates[comparison.base]
            base_cost = compute_nll_cost(scene.appearances[comparison.base].label_probability or 0)
            mismatch = base.match.cost if base.match else base.rank
            atoms.append(f"{comparison.relation}({index},{base_cost},{mismatch}).")
        if candidate.match and parameters and parameters.is_rare_form(candidate.match.form):
            atoms.append(f"rare_form({index}).")
        if index in part_costs:
            atoms.append(f"surprise_by_parts({index},{part_costs[index]}).")
        if index in temporal_probabilities:
            atoms.append(f"nll_in_order({index},{compute_nll_cost(temporal_probabilities[index])}).")
        yield Fact(" ".join(atoms), fragments.strokes([min(candidate.fragments)]))


def generate_global_facts(scene: Scene) -> Iterator[str]:
    """Yield the method's settings and evidence weights, which every region of the page needs."""
    if scene.method.presegment:
        yield "presegment."
    if scene.predictions.roles:
        yield "has_base_model."
    credibility = scene.parameters.credibility if scene.parameters else None
    if credibility and scene.method.name == JOINT:
        for source, weights in zip(SOURCES, credibility.weights.clip(0, 100).tolist(), strict=True):
            for label, weight in zip(credibility.labels, weights, strict=True):
                yield f"credibility({source},{quote_string(label)},{scale_cost(weight)})."
