"""Fits the per-label weights of the evidence sources and the confidence calibration, on held-out writers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from inklogic.core.arrays import Floats, group_by_key, sum_by
from inklogic.core.methods import CONCEPTUAL, SPATIAL, TEMPORAL, Method
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.language.forms import COST_SCALE
from inklogic.learning.evaluation.comparison import compare_diagram
from inklogic.learning.training.dataset import TrainingConfig, TrainingPage
from inklogic.learning.training.targets import generate_targets
from inklogic.models.evidence.credibility import SOURCES, compute_calibration_features
from inklogic.models.evidence.parameters import Parameters
from inklogic.recognition.interpretation.facts import generate_candidate_facts
from inklogic.recognition.interpretation.scene import build_scene
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import Recognizer

# The rules have a positive minimum weight even where the scorer needs no help,
# so that the relevances in a shape's text still have an effect.
PRIOR_WEIGHTS = {SPATIAL: 1.0, TEMPORAL: 0.1, CONCEPTUAL: 0.3, "parts": 0.3}
MIN_WEIGHTS = {SPATIAL: 0.5, CONCEPTUAL: 0.15, "parts": 0.1}
SHRINKAGE = 15  # L2 penalty on each label's distance from the mean weights
PRIOR_STRENGTH = 1  # L2 penalty on each label's distance from PRIOR_WEIGHTS


class CandidateRanking(NamedTuple):
    """The competing candidates that each cover most of one labelled symbol."""

    labels: list[str]
    evidence: Floats  # costs, shaped (candidate, source)
    is_correct: list[bool]


def collect_rankings(
    page: TrainingPage, config: TrainingConfig, parameters: Parameters
) -> tuple[list[CandidateRanking], list[str]]:
    """Return the page's rankings, and the fingerprints of the forms that match its symbols correctly."""
    rankings, forms = [], []
    for targets in generate_targets(page.variants[:1], config.domain):
        scene = build_scene(targets.page, Recognizer(config.domain, parameters, Method()))
        fragments, candidates = scene.fragments, scene.candidates
        facts = Program.from_facts(
            [*(fact.text for fact in generate_candidate_facts(scene)), "#show evidence/4."]
        )
        rules = [
            Program.from_shared_rules(f"interpretation/{name}.lp") for name in ("symbols", "methods/joint")
        ]
        evidence = np.zeros((len(candidates), len(SOURCES)))
        for index, source, _, amount in derive_atoms([facts, *rules])["evidence"]:
            evidence[index, SOURCES.index(source)] += amount / COST_SCALE
        truths, owners = targets.label_candidates(candidates, fragments), targets.find_owners(fragments)
        shortlist = [
            index
            for index in scene.shortlist
            if truths[index] is not None and scene.appearances[index].is_fitted_form
        ]
        for ink in map(frozenset, group_by_key(owners, np.arange(len(owners)))):
            half = fragments.length(ink) / 2
            competitors = [
                index for index in shortlist if fragments.length(candidates[index].fragments & ink) > half
            ]
            is_correct = [truths[index] == candidates[index].label for index in competitors]
            matches = (
                candidates[index].match for index, flag in zip(competitors, is_correct, strict=True) if flag
            )
            forms += sorted({match.form.fingerprint for match in matches if match})
            if any(is_correct) and not all(is_correct):
                rankings.append(
                    CandidateRanking(
                        [candidates[index].label for index in competitors], evidence[competitors], is_correct
                    )
                )
    return rankings, forms


def fit_weights(rankings: Sequence[CandidateRanking], labels: Sequence[str]) -> Floats:
    """Return weights shaped (source, label) that maximize the correct candidates' softmax likelihood."""
    ranking_index = np.repeat(np.arange(len(rankings)), [len(ranking.labels) for ranking in rankings]).astype(
        int
    )
    label = np.array([labels.index(label) for ranking in rankings for label in ranking.labels], dtype=int)
    evidence = np.concatenate([np.empty((0, len(SOURCES))), *(ranking.evidence for ranking in rankings)])
    is_correct = np.array([flag for ranking in rankings for flag in ranking.is_correct], dtype=bool)
    prior = np.array([PRIOR_WEIGHTS.get(source, 0) for source in SOURCES])

    def compute_loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(len(labels), -1)
        scores = np.exp(-(weights[label] * evidence).sum(axis=1).clip(max=500))
        total_scores, correct_scores = (
            np.bincount(ranking_index, scores),
            np.bincount(ranking_index, scores * is_correct),
        )
        cost_gradient = scores * (
            is_correct / correct_scores[ranking_index] - 1 / total_scores[ranking_index]
        )
        deviation, drift = weights - weights.mean(axis=0), weights - prior
        total = (
            np.log(total_scores / correct_scores).sum()
            + SHRINKAGE * (deviation**2).sum()
            + PRIOR_STRENGTH * (drift**2).sum()
        )
        gradient = sum_by(label, cost_gradient[:, None] * evidence, len(labels)) + 2 * (
            SHRINKAGE * deviation + PRIOR_STRENGTH * drift
        )
        return total, gradient.ravel()

    bounds = [(MIN_WEIGHTS.get(source, 0), None) for source in SOURCES] * len(labels)
    fitted: Floats = minimize(compute_loss, np.tile(prior, len(labels)), jac=True, bounds=bounds).x
    return fitted.reshape(len(labels), -1).T.round(2)


def collect_calibration_rows(
    page: TrainingPage, config: TrainingConfig, parameters: Parameters
) -> list[tuple[list[float], bool]]:
    """Return the calibration features of each symbol that `joint` chooses, and whether it is located."""
    recognizer = Recognizer(config.domain, parameters, Method(transcribe=False))
    diagram = run_pipeline(page.example.sketch, recognizer)
    if (solution := diagram.solution) is None:
        return []
    comparison = compare_diagram(diagram, page.example.symbols, config.domain.bulk_labels)
    located = {outcome.found.id for outcome in comparison.outcomes if outcome.found and outcome.located}
    chosen = {symbol.id: solution.solved_symbols[symbol.id].candidate for symbol in comparison.predictions}
    return [
        (
            compute_calibration_features(
                solution.scene.appearances[index].label_probability or 0, *solution.costs[index]
            ),
            name in located,
        )
        for name, index in chosen.items()
        if index is not None and solution.scene.appearances[index].is_fitted_form
    ]


def fit_calibration(observed_rows: Sequence[tuple[list[float], bool]]) -> Floats:
    # One synthetic row of each class fixes the sign of the fit when there are no errors.
    rows = [
        *observed_rows,
        (compute_calibration_features(1, 0, 0), True),
        (compute_calibration_features(0.01, 5, 2), False),
    ]
    model = LogisticRegression().fit(*map(np.array, zip(*rows, strict=True)))
    return np.append(model.coef_[0].clip(max=0), model.intercept_)
