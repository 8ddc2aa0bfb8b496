"""The spatial scorer's input. It excludes the matching rule, so a rule can change without a refit."""

from collections.abc import Sequence

import numpy as np

from inklogic.core.arrays import (
    EPSILON,
    Floats,
    as_complex,
    concatenate_ranges,
    cross,
    dot,
    max_by,
    min_by,
    norm,
    normalize_vectors,
    sum_by,
)
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.matching.candidates import Candidate
from inklogic.models.evidence.images import render_orientation_images
from inklogic.models.evidence.regions import Regions
from inklogic.models.evidence.strokes import StrokeEvidence
from inklogic.models.evidence.surroundings import SECTOR_COUNT, bin_surrounding_ink
from inklogic.models.stroke_measures import compute_page_features, log_length

GRID = 6
ORIENTATIONS = 4
PATCH_RADII = (0.07, 0.16, 0.3, 0.55)


class SpatialFeatures(Regions):
    def __init__(
        self, candidates: Sequence[Candidate], fragments: Fragments, evidence: StrokeEvidence
    ) -> None:
        assert evidence.roles is not None
        super().__init__([candidate.fragments for candidate in candidates], fragments)
        self.candidates, self.evidence, self.roles = candidates, evidence, evidence.roles

    def compute_node_features(self) -> Floats:
        extent = self.high - self.low + 0.05
        horizontal = np.tile([1.0, 0.0], (self.count, 1))
        bins = bin_surrounding_ink(self.page, (self.low + self.high) / 2, horizontal, (0.25, 0.6), 4)
        roles = self.roles.take(self.page.stroke_of[bins.point], axis=0)
        nearby = sum_by(bins.cell // SECTOR_COUNT, roles, 2 * self.count).reshape(self.count, -1)
        return np.column_stack(
            [
                self._compute_common_features(),
                self._render_image(extent),
                self.length / extent.sum(axis=1),
                np.log1p(nearby),
            ]
        )

    def compute_link_features(self) -> Floats:
        (source, leaving), (target, arriving) = (
            np.array([candidate.ports[end][:2] for candidate in self.candidates]).transpose(1, 0, 2)
            for end in ("source", "target")
        )
        span = target - source
        return np.column_stack(
            [
                self._compute_common_features(),
                self._compute_port_context(source, leaving),
                self._compute_port_context(target, arriving),
                log_length(norm(span)),
                norm(span) / self.length,
                leaving,
                arriving,
                dot(leaving, arriving),
                dot(leaving, normalize_vectors(span)),
                dot(arriving, normalize_vectors(span)),
                np.abs(cross(leaving, arriving)),
                *self._measure_pen_ends(source, target),
            ]
        )

    def _compute_common_features(self) -> Floats:
        """Return size, stroke roles, and the affinities within and across each candidate's boundary."""
        page, count = self.page, self.count
        members = np.unique(self.region_indices * len(page) + self.fragments.stroke[self.fragment_indices])
        region, stroke = np.divmod(members, len(page))
        stroke_counts = np.bincount(region)
        source, target = np.r_[self.evidence.pairs, self.evidence.pairs[:, ::-1]].T
        order = np.argsort(source, kind="stable")
        first, degree = (
            np.searchsorted(source[order], stroke),
            np.bincount(source, minlength=len(page))[stroke],
        )
        edge, member = concatenate_ranges(first, degree)
        affinity = np.tile(self.evidence.affinity, 2)[order[edge]]
        within = np.isin(region[member] * len(page) + target[order[edge]], members)
        inner, outer = region[member[within]], region[member[~within]]
        best_affinity = np.where(
            stroke_counts[region] > 1, max_by(member[within], affinity[within], len(members)), 1
        )
        affinities = np.column_stack(
            [
                min_by(region, best_affinity, count),
                min_by(inner, affinity[within], count, 1),
                max_by(outer, affinity[~within], count),
            ]
        )
        weighted = (
            self.roles[self.fragments.stroke[self.fragment_indices]]
            * self.fragments.lengths[self.fragment_indices, None]
        )
        return np.column_stack(
            [
                log_length(self.high - self.low),
                log_length(self.length),
                np.log(stroke_counts),
                stroke_counts == 1,
                compute_page_features(page, count),
                np.log(np.bincount(self.region_indices)),
                log_length(min_by(region, page.lengths[stroke], count)),
                self.length / (np.bincount(region, page.lengths[stroke]) + EPSILON),
                sum_by(self.region_indices, weighted, count) / self.length[:, None],
                max_by(region, self.roles[stroke], count),
                np.log(1e-3 + min_by(region, self.roles[stroke], count)),
                affinities,
                np.log(affinities + 1e-3),
                np.log(1.001 - affinities),
                np.log1p(np.bincount(outer, -np.log(1.001 - affinity[~within]), count).clip(0)),
                np.log1p(np.bincount(inner, -np.log(affinity[within] + 1e-3), count).clip(0)),
            ]
        )

    def _render_image(self, extent: Floats) -> Floats:
        """Return orientation images on a grid stretched over each candidate's box."""
        point, owner = self.points
        middle, scale = (values.take(owner, axis=0) for values in ((self.low + self.high) / 2, extent))
        points, steps = (values.take(point, axis=0) for values in (self.page.points, self.page.steps))
        positions, shape = as_complex((points - middle) / scale), (self.count, ORIENTATIONS, GRID)
        return render_orientation_images(owner, positions, as_complex(steps), norm(steps / scale), shape)

    def _compute_port_context(self, positions: Floats, axes: Floats) -> Floats:
        """Return the ink around a port in the link's frame: its own ink, then other ink by role."""
        bins = bin_surrounding_ink(self.page, positions, axes, PATCH_RADII, 2)
        is_own = self.members.contains(bins.center, self.fragments.of_point[bins.point])
        channels = np.vstack([is_own, self.roles.T.take(self.page.stroke_of[bins.point], axis=1) * ~is_own])
        return np.log1p(sum_by(bins.cell, channels.T, bins.cell_count)).reshape(self.count, -1)

    def _measure_pen_ends(self, *ports: Floats) -> list[Floats]:
        """Return the distances from each port to the longest stroke's ends, a cue for direction."""
        stroke = self.fragments.stroke[self.fragment_indices]
        order = np.lexsort([-self.page.lengths[stroke], self.region_indices])
        longest = stroke[order[np.searchsorted(self.region_indices, np.arange(self.count))]]
        return [np.tanh(2 * norm(self.page.ends[longest] - port[:, None])) for port in ports]
