"""Checks the HMM against hmmlearn, and the segmentation against exhaustive enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM

from inklogic import Sketch, evaluate
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.learning.training.baum_welch import fit_hmm, run_em_step
from inklogic.models.temporal.hmm import Hmms, build_padded_indices
from inklogic.models.temporal.lattice import compute_segment_posteriors
from inklogic.models.temporal.tagger import (
    BEGIN,
    END,
    INSIDE,
    POSITION_COUNT,
    SINGLE,
    TAGGER_FEATURE_COUNT,
    compute_tagger_features,
    score_tagged_segments,
)
from tests.support.held_out import HELD_OUT

STATE_COUNT, OBSERVATION_SIZE = 3, 2
EXIT_OBSERVATION = np.full((1, OBSERVATION_SIZE), 1000.0)


def sample_model(seed):
    rng = np.random.default_rng(seed)
    return Hmms(
        rng.dirichlet(np.ones(STATE_COUNT), 1),
        rng.dirichlet(np.ones(STATE_COUNT + 1), (1, STATE_COUNT)),
        rng.normal(0, 1, (1, STATE_COUNT, OBSERVATION_SIZE)),
        rng.uniform(0.3, 2, (1, STATE_COUNT, OBSERVATION_SIZE)),
    )


def build_reference(model, **options):
    """Return `model` in hmmlearn, with the exit as an extra state that alone emits EXIT_OBSERVATION."""
    reference = GaussianHMM(STATE_COUNT + 1, "diag", init_params="", **options)
    reference.startprob_ = np.r_[model.starts[0], 0]
    reference.transmat_ = np.vstack([model.transitions[0], np.eye(STATE_COUNT + 1)[-1]])
    reference.means_ = np.vstack([model.means[0], EXIT_OBSERVATION])
    reference.covars_ = np.vstack([model.variances[0], np.full(OBSERVATION_SIZE, 1 / (2 * np.pi))])
    return reference


def test_prefix_likelihoods_match_hmmlearn():
    models, observations = (
        [sample_model(seed) for seed in range(3)],
        np.random.default_rng(9).normal(0, 3, (400, OBSERVATION_SIZE)),
    )
    rows = np.array([np.arange(400), np.arange(400)[::-1]])
    actual = Hmms.concatenate(models).compute_log_likelihoods(observations, rows)
    for row, length, index in product(range(2), (1, 2, 7, 400), range(3)):
        expected = build_reference(models[index]).score(
            np.vstack([observations[rows[row, :length]], EXIT_OBSERVATION])
        )
        assert actual[row, length - 1, index] == pytest.approx(expected, rel=1e-9)


@pytest.mark.filterwarnings("ignore")
def test_em_step_matches_hmmlearn():
    model, lengths = sample_model(1), np.array([1, 5, 3, 12, 2, 8])
    observations = np.random.default_rng(2).normal(0, 1, (lengths.sum(), OBSERVATION_SIZE))
    actual = run_em_step(model, observations, lengths, pseudo_count=0, variance=0)
    expected = build_reference(model, n_iter=1, covars_prior=0, covars_weight=0)
    expected.fit(
        np.vstack(
            [
                np.vstack([sequence, EXIT_OBSERVATION])
                for sequence in np.split(observations, lengths.cumsum()[:-1])
            ]
        ),
        lengths + 1,
    )
    assert actual.starts[0] == pytest.approx(expected.startprob_[:-1])
    assert actual.transitions[0] == pytest.approx(expected.transmat_[:-1])
    assert actual.means[0] == pytest.approx(expected.means_[:-1])
    assert actual.variances[0] == pytest.approx(np.diagonal(expected.covars_, axis1=1, axis2=2)[:-1])


def test_fitted_models_distinguish_reversed_sequences():
    rng = np.random.default_rng(0)
    rising = [np.arange(4.0)[:, None] + rng.normal(0, 0.2, (4, OBSERVATION_SIZE)) for _ in range(41)]
    models = Hmms.concatenate(
        [fit_hmm(rising[1:], 1), fit_hmm([sequence[::-1] for sequence in rising[1:]], 1)]
    )
    scores = models.compute_log_likelihoods(
        np.vstack([rising[0], rising[0][::-1]]), build_padded_indices(np.array([4, 4]), 4)
    )[:, -1]
    assert scores[0, 0] > scores[0, 1] + 3
    assert scores[1, 1] > scores[1, 0] + 3


def test_segment_posteriors_match_exhaustive_enumeration():
    count, max_length, labels = 6, 3, 2
    scores = np.random.default_rng(3).normal(0, 2, (count, max_length, labels))
    weights, total = np.zeros_like(scores), 0
    for cuts in product([False, True], repeat=count - 1):
        spans = [(a, b - a - 1) for a, b in pairwise([0, *(np.flatnonzero(cuts) + 1), count])]
        for names in (
            product(range(labels), repeat=len(spans)) if max(step for _, step in spans) < max_length else ()
        ):
            cells = tuple(np.array([(*span, name) for span, name in zip(spans, names, strict=True)]).T)
            weights[cells] += np.exp(scores[cells].sum())
            total += np.exp(scores[cells].sum())
    assert compute_segment_posteriors(scores) == pytest.approx(weights / total)


def test_segment_score_is_the_sum_of_its_tags():
    tags = np.random.default_rng(4).normal(size=(6, 2, POSITION_COUNT))
    sequences = np.minimum(np.arange(6)[:, None] + np.arange(4), 5)
    scores = score_tagged_segments(tags.reshape(6, -1), sequences)
    for positions in ([SINGLE], [BEGIN, END], [BEGIN, INSIDE, INSIDE, END]):
        expected = sum(tags[1 + step, :, position] for step, position in enumerate(positions))
        assert scores[1, len(positions) - 1] == pytest.approx(expected)


@pytest.mark.parametrize("strokes", [[[(0, 0), (50, 0)]], [[(0, 0), (50, 0), (50, 50)], [(9, 9)]]])
def test_tagger_features_of_minimal_pages_are_finite(strokes):
    page = Page.from_sketch(Sketch.from_strokes(strokes))
    features = compute_tagger_features(Fragments.from_page(page, np.ones(len(page), dtype=bool)))
    assert features.shape[1] == TAGGER_FEATURE_COUNT
    assert np.isfinite(features).all()


def test_temporal_method_on_real_family_trees(real_ink):
    figures = evaluate(
        [real_ink.parents[1] / "family_tree" / "dev"], HELD_OUT["family_tree"], "temporal"
    ).figures
    assert figures["exact_recall"] > 60  # the thesis's temporal recognizer has 36.7
