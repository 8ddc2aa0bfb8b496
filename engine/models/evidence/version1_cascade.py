"""The stroke classifiers of parameters.npz version 1, which has no graph network."""

from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import Floats, cross, dot, max_by, min_by, norm, normalize_vectors, sum_by
from inklogic.geometry.primitives.fitting import measure_bend, sample_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import STEP, Page
from inklogic.models.evidence.parameters import Parameters
from inklogic.models.evidence.strokes import LINK, NODE, WRITING, StrokeEvidence, compute_logit
from inklogic.models.evidence.surroundings import PolarBins, bin_surrounding_ink
from inklogic.models.stroke_measures import StrokeMeasures, compute_page_features, log_length

INITIAL_ROLE, AFFINITY, ROLE = "first_look", "affinity", "role"
CASCADE_CLASS_COUNTS = {INITIAL_ROLE: 3, AFFINITY: 2, ROLE: 3}


class Version1Cascade:
    """Three classifiers in sequence: stroke roles, stroke affinities, and the roles again."""

    def __init__(self, page: Page, parameters: Parameters, is_ordered: bool) -> None:
        self.features, self.parameters = StrokeFeatures(page, is_ordered), parameters

    def predict_strokes(self) -> StrokeEvidence:
        features, predict = self.features, self.parameters.predict
        roles = predict(INITIAL_ROLE, features.compute_initial_features())
        affinity = predict(AFFINITY, features.compute_pair_features(roles))[:, 1]
        roles = predict(ROLE, features.compute_refined_features(roles, affinity))
        return StrokeEvidence(compute_logit(roles[:, WRITING]), features.pairs, affinity, roles)

    def predict_fragments(self, fragments: Fragments, evidence: StrokeEvidence) -> None:
        """Version 1 has no model of fragments."""


class StrokeFeatures(StrokeMeasures):
    """The inputs of the three classifiers: a stroke's shape, and its neighbors in space and in time."""

    def __init__(self, page: Page, is_ordered: bool) -> None:
        super().__init__(page)
        self.is_ordered = is_ordered

    @cached_property
    def summary(self) -> Floats:
        """Shaped (stroke, 7): the features that a stroke passes to its neighbors."""
        page = self.page
        chord = norm(page.ends[:, 1] - page.ends[:, 0])
        sides = log_length(page.high - page.low)
        return np.column_stack(
            [log_length(page.lengths), sides, chord / (page.lengths + STEP), np.log1p(self.turning)]
        )

    @cached_property
    def _shape_features(self) -> Floats:
        page = self.page
        samples = sample_spans(page.points, page.first, page.last, 9)
        outline = (samples - page.centers[:, None]) / (page.extents[:, None, None] + STEP)
        heading = np.arctan2(page.steps[:, 1], page.steps[:, 0])[:, None]
        along = (
            np.maximum(np.cos(2 * (heading - np.arange(6) * np.pi / 6)), 0) ** 3 * norm(page.steps)[:, None]
        )
        hulls = shapely.convex_hull(page.geometry)
        return np.column_stack(
            [
                self.summary,
                compute_page_features(page, len(page)),
                outline.reshape(len(page), -1),
                np.add.reduceat(along, page.first) / (page.lengths[:, None] + STEP),
                np.minimum(measure_bend(samples), 1),
                shapely.area(hulls) / (page.extents**2 + STEP**2),
                page.lengths / (shapely.length(hulls) + STEP),
                page.lengths / (page.extents + STEP),
                log_length(page.extents) - np.median(log_length(page.extents)),
            ]
        )

    @cached_property
    def _polar_bins(self) -> list[PolarBins]:
        page = self.page
        horizontal = np.tile([1.0, 0.0], (len(page), 1))
        return [
            bin_surrounding_ink(page, page.centers, horizontal, (0.2, 0.5, 1.0), 4),
            bin_surrounding_ink(page, page.ends.reshape(-1, 2), page.inward.reshape(-1, 2), (0.12, 0.35), 2),
        ]

    def _compute_context(self, kinds: Floats) -> Floats:
        """Return the ink around each stroke and its ends, with a channel for each column of `kinds`."""
        count, blocks = len(self.page), []
        for bins in self._polar_bins:
            stroke = self.page.stroke_of[bins.point]
            is_other_stroke = bins.cell // (bins.cell_count // count) != stroke
            ink = sum_by(
                bins.cell[is_other_stroke], kinds.take(stroke[is_other_stroke], axis=0), bins.cell_count
            )
            blocks.append(np.log1p(ink).reshape(count, -1))
        return np.hstack(blocks)

    def _compute_sequence_features(self, features: Floats) -> Floats:
        page, index, blocks = self.page, np.arange(len(self.page)), []
        for shift in (-2, -1, 1, 2):
            other = np.clip(index + shift, 0, len(page) - 1)
            is_valid = (other == index + shift) & self.is_ordered
            pen_jump = page.ends[np.maximum(index, other), 0] - page.ends[np.minimum(index, other), 1]
            offset = np.tanh(page.centers[other] - page.centers)
            blocks.append(
                np.column_stack([is_valid, log_length(norm(pen_jump)), offset, features[other]])
                * is_valid[:, None]
            )
        return np.hstack(blocks)

    def compute_initial_features(self) -> Floats:
        is_big = np.clip((self.page.extents - 0.3) / 0.4, 0, 1)
        return np.hstack(
            [
                self._shape_features,
                self._compute_context(np.column_stack([is_big, 1 - is_big])),
                self._compute_sequence_features(self.summary),
            ]
        )

    def compute_pair_features(self, roles: Floats) -> Floats:
        page, (a, b) = self.page, self.pairs.T
        rows = np.arange(len(a))
        between_ends = norm(page.ends[a][:, :, None] - page.ends[b][:, None]).reshape(-1, 4)
        end_a, end_b = np.divmod(between_ends.argmin(axis=1), 2)
        ends = shapely.points(page.ends)
        end_gaps = [shapely.distance(ends[p], page.geometry[q, None]) for p, q in ((a, b), (b, a))]
        axis, other_axis = page.inward[a, end_a], page.inward[b, end_b]
        end_offsets = [
            point - page.ends[a, end_a] for point in (page.centers[b], *page.ends[b].transpose(1, 0, 2))
        ]
        overlap = np.minimum(page.high[a], page.high[b]) - np.maximum(page.low[a], page.low[b])
        union = np.maximum(page.high[a], page.high[b]) - np.minimum(page.low[a], page.low[b])
        order_distance = np.abs(a - b) * self.is_ordered
        # Relative to each end's nearest end: the two sides of a corner are mutual nearest neighbors.
        closest = between_ends.min(axis=1)
        nearest = min_by(np.r_[2 * a + end_a, 2 * b + end_b], np.r_[closest, closest], 2 * len(page))
        return np.column_stack(
            [
                compute_page_features(page, len(a)),
                self.summary[a],
                self.summary[b],
                roles[a],
                roles[b],
                roles[a] * roles[b],
                log_length(norm(self.bridges[:, 1] - self.bridges[:, 0])),
                log_length(np.sort(between_ends, axis=1)),
                end_a,
                end_b,
                *(
                    log_length(gaps[rows, side])
                    for gaps, end in zip(end_gaps, (end_a, end_b), strict=True)
                    for side in (end, 1 - end)
                ),
                log_length(closest) - log_length(nearest[2 * a + end_a]),
                log_length(closest) - log_length(nearest[2 * b + end_b]),
                dot(axis, other_axis),
                np.abs(axis),
                np.abs(other_axis),
                dot(
                    normalize_vectors(page.centers[a] - self.bridges[:, 0]),
                    normalize_vectors(page.centers[b] - self.bridges[:, 1]),
                ),
                *(
                    np.tanh(3 * value)
                    for point in end_offsets
                    for value in (dot(axis, point), np.abs(cross(axis, point)))
                ),
                np.tanh(2 * (page.centers[b] - page.centers[a])),
                np.tanh(2 * np.abs(page.centers[b] - page.centers[a])),
                np.tanh(4 * overlap),
                log_length(union),
                self.measure_barriers(roles[:, [NODE, LINK]]),
                np.log1p(order_distance),
                order_distance == 0,
                order_distance == 1,
                order_distance == 2,
                np.sign(a - b) * self.is_ordered,
            ]
        )

    def compute_refined_features(self, roles: Floats, affinity: Floats) -> Floats:
        """Return stroke features that include the neighbors' estimated `roles` and `affinity`."""
        stroke, other = np.r_[self.pairs, self.pairs[:, ::-1]].T
        weight = np.r_[affinity, affinity][:, None]
        weighted = weight * np.hstack([roles, self.summary])[other]
        total = sum_by(stroke, np.hstack([weight, weighted]), len(roles))
        return np.hstack(
            [
                self._shape_features,
                roles,
                np.log(roles + 1e-3),
                self._compute_context(roles),
                self._compute_sequence_features(roles),
                np.log1p(total[:, :1]),
                total[:, 1:] / (total[:, :1] + 0.2),
                max_by(stroke, weighted[:, :3], len(roles)),
            ]
        )
