"""Fits the models in sequence. Each stage uses earlier models' predictions for held-out writers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.core.errors import InklogicError
from inklogic.core.workers.jobs import JobRunner, open_job_runner
from inklogic.language.domain import Domain
from inklogic.learning.credibility.instances import sample_drawn_instances
from inklogic.learning.credibility.measured import collect_label_pairs, count_confusions
from inklogic.learning.credibility.predicted import predict_confusions
from inklogic.learning.training.calibration import (
    collect_calibration_rows,
    collect_rankings,
    fit_calibration,
    fit_weights,
)
from inklogic.learning.training.dataset import (
    FOLD_COUNT,
    TrainingConfig,
    TrainingPage,
    create_empty_parameters,
)
from inklogic.learning.training.graph_dataset import GraphDataset, build_graph_dataset
from inklogic.learning.training.graph_fitting import fit_graph_network
from inklogic.learning.training.network_fitting import fit_network
from inklogic.learning.training.scorer_dataset import ScorerRows, collect_scorer_rows
from inklogic.learning.training.sequences import collect_temporal_data, fit_symbol_models
from inklogic.learning.training.variants import generate_variants
from inklogic.models.evidence.base_model import load_base_network
from inklogic.models.evidence.credibility import Credibility
from inklogic.models.evidence.graph_network import Weights
from inklogic.models.evidence.parameters import LINK, NODE, PART, Parameters
from inklogic.models.evidence.strokes import NODE as NODE_ROLE
from inklogic.models.evidence.strokes import get_label_role
from inklogic.models.network import Network

HIDDEN_SIZES = {NODE: (192, 64), LINK: (128, 48)}
EPOCHS, EPOCHS_WITH_EXTRA_VARIANTS = (6, 2.5), (3.6, 0.8)  # of the full network, and of a fold's
FINE_TUNING_RATE_FACTOR = 0.6
PAGES_FOR_WEIGHTS, PAGES_FOR_CONFUSIONS = 60, 20
MIN_FORM_EXAMPLES = 3
MAX_REFINING_PAGES = 5  # a fit on no more pages than this only refines the base model and the rules
FOLD_TAGGER_ROW_STEP = 6  # a fold's tagger serves only to measure confusions


def fit_parameters(config: TrainingConfig, pages: Sequence[TrainingPage], progress: bool) -> Parameters:
    parameters = create_empty_parameters(config.domain, pages)
    with open_job_runner(progress) as run:
        variants = run("augmenting", generate_variants, [(page, config) for page in pages])
        pages = [replace(page, variants=own) for page, own in zip(pages, variants, strict=True)]
        parameters = fit_temporal_stage(parameters, config, pages, run)
        parameters = fit_graph_stage(parameters, config, pages, run)
        parameters = fit_scorer_stage(parameters, config, pages, run)
        parameters = fit_credibility_stage(parameters, config, pages, run)
    is_described = config.domain.shape_labels.issuperset(parameters.symbol_labels)
    return replace(parameters, refines_base_model=is_described and len(pages) <= MAX_REFINING_PAGES)


def _build_held_out_jobs(
    parameters: Parameters, config: TrainingConfig, pages: Sequence[TrainingPage]
) -> list[Any]:
    by_fold = [parameters.exclude_fold(fold) for fold in range(FOLD_COUNT)]
    return [(page, config, by_fold[page.fold]) for page in pages]


def fit_graph_stage(
    parameters: Parameters, config: TrainingConfig, pages: Sequence[TrainingPage], run: JobRunner
) -> Parameters:
    labels = parameters.labels[PART]
    dataset = GraphDataset.concatenate(
        run("measuring the ink", build_graph_dataset, [(page, config, labels) for page in pages])
    )
    initial = _derive_initial_network(config.domain, labels)
    full_epochs, fold_epochs = EPOCHS_WITH_EXTRA_VARIANTS if config.has_extra_variants else EPOCHS
    jobs = [
        (
            dataset,
            fold,
            initial,
            fold_epochs if fold < FOLD_COUNT else full_epochs,
            config.seed + fold,
            FINE_TUNING_RATE_FACTOR,
        )
        for fold in reversed(range(FOLD_COUNT + 1))  # the longest first
    ]
    return replace(
        parameters, graph_networks=tuple(run("fitting the graph networks", fit_graph_network, jobs))[::-1]
    )


def _derive_initial_network(domain: Domain, labels: Sequence[str]) -> Weights:
    """Return the base network with a class for each of `labels`, which share their role's probability."""
    network = load_base_network(domain.wiring is not None)
    roles = np.array([NODE_ROLE, *(get_label_role(label, domain) for label in labels)])
    classes = network["part"][:, 1 + roles]
    classes[-1] -= np.log(np.bincount(roles)[roles])
    return network | {"part": classes}


def fit_scorer_stage(
    parameters: Parameters, config: TrainingConfig, pages: Sequence[TrainingPage], run: JobRunner
) -> Parameters:
    per_page = run(
        "measuring candidates", collect_scorer_rows, _build_held_out_jobs(parameters, config, pages)
    )
    tables = {
        model: _concatenate_rows(model, pages, per_page)
        for model in HIDDEN_SIZES
        if model in parameters.labels
    }
    del per_page
    ensembles = {}
    for model, table in tables.items():
        shape = len(parameters.labels[model]) + 1, HIDDEN_SIZES[model]
        jobs = [(fold, *table, *shape, config.seed + fold) for fold in range(FOLD_COUNT)]
        ensembles[model] = tuple(run(f"fitting the {model} scorer", _fit_without_fold, jobs))
    return replace(parameters, ensembles=ensembles)


def _concatenate_rows(
    model: str, pages: Sequence[TrainingPage], per_page: list[list[ScorerRows]]
) -> tuple[Floats, Ints, Ints]:
    """Return the features, target and fold of all rows of `model`."""
    blocks = [
        (rows.features, rows.targets, np.full(len(rows.targets), page.fold))
        for page, page_rows in zip(pages, per_page, strict=True)
        for rows in page_rows
        if rows.model == model
    ]
    if len({int(folds[0]) for _, _, folds in blocks if len(folds)}) < 2:
        raise InklogicError(f"too little labelled ink to fit the {model} model; add sketches")
    features, targets, folds = map(np.concatenate, zip(*blocks, strict=True))
    return features, targets, folds


def _fit_without_fold(fold: int, features: Floats, targets: Ints, folds: Ints, *settings: Any) -> Network:
    return fit_network(features[folds != fold], targets[folds != fold], *settings)


def fit_temporal_stage(
    parameters: Parameters, config: TrainingConfig, pages: Sequence[TrainingPage], run: JobRunner
) -> Parameters:
    labels = [*parameters.symbol_labels, *config.domain.bulk_labels]
    per_page = run("measuring sequences", collect_temporal_data, [(page, config, labels) for page in pages])
    if len({page.fold for page, data in zip(pages, per_page, strict=True) if data.sequences}) < 2:
        return parameters  # without some fold, no ink would be in drawing order
    jobs = [
        (
            [data for page, data in zip(pages, per_page, strict=True) if page.fold != fold],
            labels,
            config.seed,
            FOLD_TAGGER_ROW_STEP if fold < FOLD_COUNT else 1,
        )
        for fold in reversed(range(FOLD_COUNT + 1))  # the longest first
    ]
    return replace(parameters, temporal=tuple(run("fitting sequences", fit_symbol_models, jobs))[::-1])


def _select_weighted_pages(pages: Sequence[TrainingPage]) -> list[TrainingPage]:
    """Return the pages with the most variants, which are those with the rarest labels."""
    return sorted(pages, key=lambda page: -page.variant_count)[:PAGES_FOR_WEIGHTS]


def measure_held_out_confusions(
    parameters: Parameters, config: TrainingConfig, pages: Sequence[TrainingPage], run: JobRunner
) -> Floats:
    """Return `Credibility.measured`, from a sample of `pages`."""
    weighted_pages = _select_weighted_pages(pages)
    sample = weighted_pages[:: -(-len(weighted_pages) // PAGES_FOR_CONFUSIONS)]
    jobs = [
        (page.example, config.domain, held_out)
        for page, _, held_out in _build_held_out_jobs(parameters, config, sample)
    ]
    label_pairs = run("running each recognizer", collect_label_pairs, jobs)
    return count_confusions(label_pairs, sorted(config.domain.symbol_labels))


def fit_credibility_stage(
    parameters: Parameters, config: TrainingConfig, pages: Sequence[TrainingPage], run: JobRunner
) -> Parameters:
    domain, labels = config.domain, tuple(sorted(config.domain.symbol_labels))
    weighted_pages = _select_weighted_pages(pages)
    rankings = run(
        "weighing the evidence", collect_rankings, _build_held_out_jobs(parameters, config, weighted_pages)
    )
    form_counts = Counter(form for _, forms in rankings for form in forms)
    parameters = replace(
        parameters, forms=frozenset(form for form, count in form_counts.items() if count >= MIN_FORM_EXAMPLES)
    )
    instances = sample_drawn_instances([page.example for page in pages], labels)
    credibility = Credibility(
        labels,
        fit_weights([ranking for page_rankings, _ in rankings for ranking in page_rankings], labels),
        measure_held_out_confusions(parameters, config, pages, run),
        predict_confusions(instances, labels, parameters.symbol_labels, domain.shape_labels),
        np.zeros(4),
    )
    parameters = replace(parameters, credibility=credibility)
    calibration_rows = run(
        "calibrating", collect_calibration_rows, _build_held_out_jobs(parameters, config, weighted_pages)
    )
    return replace(
        parameters,
        credibility=credibility._replace(
            calibration=fit_calibration([row for rows in calibration_rows for row in rows])
        ),
    )
