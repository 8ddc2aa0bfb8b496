"""Builds the spatial scorer's training rows from one labelled sketch and its variants."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.core.methods import JOINT, SPATIAL, Method
from inklogic.learning.training.dataset import TrainingConfig, TrainingPage
from inklogic.learning.training.targets import NO_TARGET, PageTargets, generate_targets
from inklogic.models.evidence.parameters import PART, Parameters
from inklogic.models.evidence.spatial import group_candidates_by_input
from inklogic.recognition.interpretation.candidate_generation import generate_candidates
from inklogic.recognition.interpretation.predictions import Predictions, predict_fragments
from inklogic.recognition.recognizer import Recognizer

MAX_ROWS, MAX_VALUES = 300_000, 50_000_000  # per model; they bound time and memory
MAX_FEATURE_MAGNITUDE = 10_000  # degenerate ink, of almost no size, can overflow float16
# Fractions of the variants that also get the rules' candidates, and the segmenters' and temporal ones.
# Using them for every variant would take several times as long.
RULE_CANDIDATE_RATE, SEGMENT_CANDIDATE_RATE = 0.08, 0.35
UNFILTERED_RATE = 0.015  # implausible ink is kept, since a rule or a why-not can ask for the score of any


class ScorerRows(NamedTuple):
    model: str
    features: Floats
    targets: Ints


def collect_scorer_rows(
    page: TrainingPage, config: TrainingConfig, parameters: Parameters
) -> list[ScorerRows]:
    rng = np.random.default_rng([config.seed, page.index, 1])
    blocks_by_model = defaultdict(list)
    for targets in generate_targets(page.variants, config.domain):
        for model, features, expected in _compute_scorer_rows(targets, parameters, rng):
            is_valid = np.abs(features).max(axis=1) < MAX_FEATURE_MAGNITUDE
            blocks_by_model[model].append((features[is_valid].astype(np.float16), expected[is_valid]))
    rows = []
    for model, blocks in blocks_by_model.items():
        features, expected = map(np.concatenate, zip(*blocks, strict=True))
        kept = rng.permutation(len(expected))[
            : int(page.row_fraction * min(MAX_ROWS, MAX_VALUES / features.shape[1])) + 1
        ]
        rows.append(ScorerRows(model, features[kept], expected[kept]))
    return rows


def _map_labels_to_classes(targets: PageTargets, parameters: Parameters, model: str) -> dict[str | None, int]:
    too_rare = targets.domain.symbol_labels.difference(parameters.labels[PART])
    classes: dict[str | None, int] = dict.fromkeys([None, *too_rare], NO_TARGET)
    return classes | {label: index for index, label in enumerate(parameters.labels.get(model, ()), 1)}


def _predict_page(targets: PageTargets, parameters: Parameters, uses_temporal: bool) -> Predictions:
    return predict_fragments(
        targets.page,
        Recognizer(
            targets.domain, parameters if uses_temporal else replace(parameters, temporal=()), Method(JOINT)
        ),
    )


def _compute_scorer_rows(
    targets: PageTargets, parameters: Parameters, rng: np.random.Generator
) -> Iterator[ScorerRows]:
    domain = targets.domain
    uses_rules = rng.random() < RULE_CANDIDATE_RATE * (2 if targets.needs_rule_match else 1)
    if targets.needs_rule_match and not uses_rules:
        return
    page_predictions = _predict_page(targets, parameters, uses_rules or rng.random() < SEGMENT_CANDIDATE_RATE)
    proposer = replace(parameters, graph_networks=()) if rng.random() < UNFILTERED_RATE else parameters
    recognizer = Recognizer(domain, proposer, Method(JOINT if uses_rules else SPATIAL))
    candidates = generate_candidates(page_predictions, recognizer, None)
    labels, scorer = (
        targets.label_candidates(candidates, page_predictions.fragments),
        page_predictions.create_scorer(domain, parameters),
    )
    for model, regions in group_candidates_by_input(candidates, domain).items():
        classes = _map_labels_to_classes(targets, parameters, model)
        expected = np.array([classes.get(labels[indices[0]], 0) for indices in regions], dtype=int)
        kept = np.flatnonzero(expected != NO_TARGET)
        if len(kept) and model in parameters.labels:
            batches = scorer.compute_features(model, [candidates[regions[row][0]] for row in kept])
            yield ScorerRows(model, np.concatenate(list(batches)), expected[kept])
