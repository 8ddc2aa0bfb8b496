"""Predicts which fitted domain a diagram is from, in a few milliseconds, from stroke geometry alone."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial import cKDTree
lazy from scipy.special import log_softmax, softmax

from inklogic import domains
from inklogic.core.arrays import EPSILON, Floats, norm, signed_angle
from inklogic.geometry.primitives.page import Page

CLASSIFIER_PATH = domains.DIRECTORY / "classifier.npz"
NEIGHBOR_COUNT = 6
CHORD_STEPS = 3
MAX_GAP = 0.5  # in units


@dataclass(frozen=True, eq=False)
class DomainClassifier:
    """A perceptron with one hidden layer that labels each stroke. A page pools its strokes' votes."""

    names: list[str]
    hidden_weights: Floats  # (features + 1, hidden); the last row is the bias
    output_weights: Floats  # (hidden + 1, domains)

    def predict_probabilities(self, features: Floats) -> dict[str, float]:
        """Return each domain's probability, given the (strokes, features) array of one page."""
        hidden = np.maximum(features @ self.hidden_weights[:-1] + self.hidden_weights[-1], 0)
        votes = log_softmax(hidden @ self.output_weights[:-1] + self.output_weights[-1], axis=1)
        return dict(zip(self.names, softmax(votes.clip(-6).mean(axis=0)).tolist(), strict=True))


@cache
def load_domain_classifier() -> DomainClassifier:
    with np.load(CLASSIFIER_PATH) as arrays:
        return DomainClassifier(arrays["names"].tolist(), arrays["hidden_weights"], arrays["output_weights"])


def measure_stroke_features(page: Page) -> Floats:
    """Return (strokes, features): each stroke's own, its neighbors' mean, and the page's weighted mean.

    They use neither times nor the order of the strokes.
    """
    page = page.smoothed()
    counts, lengths, extents = page.last - page.first + 1, page.lengths + 0.02, page.extents + 0.02

    def average(values: Floats) -> Floats:
        means: Floats = np.add.reduceat(values.astype(float), page.first) / counts
        return means

    ahead = page.points[page.offset_indices(CHORD_STEPS)] - page.points
    behind = page.points - page.points[page.offset_indices(-CHORD_STEPS)]
    turns = signed_angle(behind, ahead) * (np.minimum(norm(ahead), norm(behind)) > EPSILON)
    dx, dy = (ahead + behind).T
    angles, sizes = np.arctan2(dy, dx), page.high - page.low + 0.02
    columns: list[Floats] = [
        np.log(extents),
        np.log(lengths / extents),
        np.log(sizes[:, 0] / sizes[:, 1]),
        np.log(sizes.min(axis=1)),
        norm(page.ends[:, 0] - page.ends[:, 1]) / extents,
        np.abs(average(turns)) * counts / (CHORD_STEPS * 2 * np.pi),
        average(np.cos(2 * angles)),
        average(np.cos(4 * angles)),
        average(np.cos(8 * angles)),
        *(average(np.abs(turns) > threshold) for threshold in (0.15, 0.4, 0.9)),
        np.log1p(average(np.abs(turns) > 0.9) * counts),
        *_measure_end_contacts(page),
    ]
    own: Floats = np.column_stack(columns)
    _, neighbors = cKDTree(page.centers).query(page.centers, range(1, min(NEIGHBOR_COUNT, len(page)) + 1))
    pooled = np.average(own, axis=0, weights=np.minimum(lengths, 3))
    return np.hstack([own, own[neighbors].mean(axis=1), np.broadcast_to(pooled, own.shape)])


def _measure_end_contacts(page: Page) -> list[Floats]:
    """Return the smaller and larger gap from each stroke's ends to other ink, and that ink's log extent."""
    samples = np.arange(0, len(page.points), 2)
    ranks = range(1, min(16, len(samples)) + 1)
    distances, hits = cKDTree(page.points[samples]).query(page.ends, ranks)
    strokes = page.stroke_of[samples[hits]]
    distances = np.where(strokes == np.arange(len(page))[:, None, None], MAX_GAP, distances.clip(max=MAX_GAP))
    gaps = distances.min(axis=2)
    touched = np.take_along_axis(strokes, distances.argmin(axis=2)[..., None], axis=2)[..., 0]
    return [gaps.min(axis=1), gaps.max(axis=1), np.log(page.extents[touched] + 0.02).mean(axis=1)]
