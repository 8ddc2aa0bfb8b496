"""Fits the temporal models: an HMM for each label, and the tagger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints, group_by_key
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.learning.training.baum_welch import fit_hmm
from inklogic.learning.training.dataset import TrainingConfig, TrainingPage
from inklogic.learning.training.network_fitting import fit_network
from inklogic.learning.training.targets import NO_TARGET, PageTargets, generate_targets
from inklogic.models.temporal.hmm import Hmms
from inklogic.models.temporal.lattice import MAX_SYMBOL_FRAGMENTS, SymbolModels
from inklogic.models.temporal.observations import compute_observations
from inklogic.models.temporal.tagger import (
    BEGIN,
    END,
    INSIDE,
    POSITION_COUNT,
    SINGLE,
    compute_tagger_features,
)

VARIANT_DIVISOR = 2
MAX_SEQUENCES = 800  # for one HMM
MAX_TAGGER_ROWS = 80_000
TAGGER_HIDDEN_SIZES = (128, 64)


class TemporalData(NamedTuple):
    """The training data of one sketch and its variants."""

    sequences: list[tuple[str, Floats]]  # a label and its observations
    features: list[Floats]  # the tagger's inputs, for each variant
    tags: list[Ints]


def collect_temporal_data(page: TrainingPage, config: TrainingConfig, labels: Sequence[str]) -> TemporalData:
    rng, data = np.random.default_rng([config.seed, page.index]), TemporalData([], [], [])
    variant_count = 1 + page.variant_count // VARIANT_DIVISOR
    max_rows = ceil(MAX_TAGGER_ROWS * page.row_fraction / variant_count)
    for targets in generate_targets(page.variants[:variant_count], config.domain):
        if targets.page.is_ordered:
            fragments = Fragments.from_page(targets.page, np.ones(len(targets.page), dtype=bool))
            owners = targets.find_owners(fragments)
            data.sequences.extend(_extract_sequences(targets, fragments, owners))
            tags = _assign_tags(targets, fragments, owners, labels)
            rows = rng.permutation(np.flatnonzero(tags != NO_TARGET))[:max_rows]
            data.features.append(compute_tagger_features(fragments)[rows].astype(np.float16))
            data.tags.append(tags[rows])
    return data


def _extract_sequences(
    targets: PageTargets, fragments: Fragments, owners: Ints
) -> Iterator[tuple[str, Floats]]:
    """Yield a sequence for each symbol; for writing and wires, one for each run of a stroke."""
    order = np.arange(len(fragments))
    observations = compute_observations(fragments, order).astype(np.float32)
    for indices in group_by_key(owners[owners != NO_TARGET], order[owners != NO_TARGET]):
        label = targets.symbols[owners[indices[0]]].label
        for run in fragments.runs(indices) if label in targets.domain.bulk_labels else [indices]:
            yield label, observations[list(run)[:MAX_SYMBOL_FRAGMENTS]]


def _assign_tags(targets: PageTargets, fragments: Fragments, owners: Ints, labels: Sequence[str]) -> Ints:
    """Return each fragment's tag, or NO_TARGET. A segment of writing or wire ends with its stroke."""
    names = [*(symbol.label for symbol in targets.symbols), None]
    label = np.array([labels.index(name) if name in labels else NO_TARGET for name in names])[owners]
    is_bulk = np.array([name in targets.domain.bulk_labels for name in names])[owners]
    is_boundary = (np.diff(owners) != 0) | (is_bulk[1:] & (np.diff(fragments.stroke) != 0))
    begins, ends = np.r_[True, is_boundary], np.r_[is_boundary, True]
    position = np.select([begins & ends, begins, ends], [SINGLE, BEGIN, END], INSIDE)
    tags: Ints = np.where(label == NO_TARGET, NO_TARGET, label * POSITION_COUNT + position)
    return tags


def fit_symbol_models(
    pages: Sequence[TemporalData], labels: Sequence[str], seed: int, row_step: int = 1
) -> SymbolModels:
    """Return the HMMs, and a tagger that is fitted on every `row_step`-th row."""
    sequences, by_label = [sequence for page in pages for sequence in page.sequences], defaultdict(list)
    for index in np.random.default_rng(seed).permutation(len(sequences)):
        by_label[sequences[index][0]].append(sequences[index][1].astype(float))
    # A label that a fold lacks gets a placeholder model, with a prior near zero.
    placeholder = next(iter(by_label.values()))[:1]
    hmms = [fit_hmm(by_label[label][:MAX_SEQUENCES] or placeholder, seed) for label in labels]
    counts = np.array([len(by_label[label]) + 1e-6 for label in labels])
    tagger = fit_network(
        np.concatenate([features for page in pages for features in page.features])[::row_step],
        np.concatenate([tags for page in pages for tags in page.tags])[::row_step],
        len(labels) * POSITION_COUNT,
        TAGGER_HIDDEN_SIZES,
        seed,
    )
    return SymbolModels(tuple(labels), np.log(counts / counts.sum()), Hmms.concatenate(hmms), tagger)
