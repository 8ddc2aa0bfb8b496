"""Drawings as point clouds, and their residual distance after non-rigid alignment."""

from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, dot, norm, normalize_vectors, sum_by
from inklogic.matching.embedding.drawings import Drawings

POINT_COUNT = 48
RETRACE_GAP = 0.08  # of the longer side
ASPECT_NORMALIZATION = 0.75  # how far a narrow drawing is widened; 1 would make it square
CURVE_STEPS = 7
CURVATURE_SCALE = 0.35
CONTEXT_BANDWIDTH = 0.5  # a squared distance; all distances are in standard deviations of the ink
DIRECTION_WEIGHT, CURVE_WEIGHT, CONTEXT_WEIGHT = 0.42, 0.4, 1.5
BANDWIDTHS = (0.5, 0.25, 0.12)  # of the soft correspondence in each round of warping; squared distances
STIFFNESS = 8
KNOTS = 1.3 * (np.indices((3, 3), dtype=np.float32).reshape(1, 2, -1).transpose(0, 2, 1) - 1)
KNOT_RADIUS = 1.5


class Outlines(NamedTuple):
    """Arrays shaped (drawing, point, component)."""

    positions: Floats
    descriptors: Floats  # direction, curvature, and the offset to the surrounding ink

    def take(self, indices: Ints) -> Outlines:
        return Outlines(self.positions[indices], self.descriptors[indices])

    def measure_distances(self, others: Outlines) -> Floats:
        """Return the distance from each outline to its counterpart after a smooth warp; 0 if identical."""
        positions, descriptor_costs = (
            self.positions,
            _compute_squared_distances(self.descriptors, others.descriptors),
        )
        radial_basis = np.exp(-_compute_squared_distances(positions, KNOTS) / KNOT_RADIUS**2)
        basis = np.concatenate([radial_basis, positions, np.full_like(positions[..., :1], 3)], axis=-1)
        transposed, stiffness = (
            basis.transpose(0, 2, 1),
            STIFFNESS * np.eye(basis.shape[-1], dtype=np.float32),
        )
        costs = unwarped = _compute_squared_distances(positions, others.positions) + descriptor_costs
        for bandwidth in BANDWIDTHS:
            correspondence = np.exp(
                -np.minimum(costs / bandwidth, 30)
            )  # the bound avoids slow subnormal numbers
            correspondence /= correspondence.sum(axis=1, keepdims=True) + 1e-3
            correspondence /= correspondence.sum(axis=2, keepdims=True) + 1e-3
            weights = correspondence.sum(axis=2, keepdims=True)
            warp = np.linalg.solve(
                transposed @ (weights * basis) + stiffness,
                transposed @ (correspondence @ others.positions - weights * positions),
            )
            costs = _compute_squared_distances(positions + basis @ warp, others.positions) + descriptor_costs
        gaps = [(matrix.min(axis=1) + matrix.min(axis=2)).mean(axis=1) / 2 for matrix in (unwarped, costs)]
        distances: Floats = np.sqrt(np.minimum(*gaps).clip(0))
        return distances


def build_outlines(drawings: Drawings) -> Outlines:
    owner, stroke_of, total = drawings.owner, drawings.stroke_of, drawings.drawing_count
    counts = np.bincount(owner)[:, None]
    points = drawings.points - (sum_by(owner, drawings.points, total) / counts)[owner]
    std = np.sqrt(sum_by(owner, points**2, total) / counts) + EPSILON
    widest = std.max(axis=1, keepdims=True)
    points /= (np.maximum(std, widest / 4) ** ASPECT_NORMALIZATION * widest ** (1 - ASPECT_NORMALIZATION))[
        owner
    ]

    first, last = (
        np.searchsorted(stroke_of, stroke_of),
        np.searchsorted(stroke_of, stroke_of, "right") - 1,
    )
    ranks = counts.cumsum(axis=0) - counts + (_get_bin_centers(2 * POINT_COUNT) * counts).astype(int)
    dense = _sort_canonically(points, owner, first, last)[ranks]
    chosen = np.take_along_axis(
        dense, _subsample_by_density(drawings.points[dense].astype(np.float32)), axis=1
    )
    first, last, positions = first[chosen], last[chosen], points[chosen]

    tangents = normalize_vectors(points[np.minimum(chosen + 1, last)] - points[np.maximum(chosen - 1, first)])
    x, y = np.moveaxis(tangents, -1, 0)
    window = np.minimum(CURVE_STEPS, (last - first) // 2)
    middle = np.clip(chosen, first + window, last - window)
    curve = np.add(
        *(normalize_vectors(points[middle + shift] - points[middle]) for shift in (window, -window))
    )
    kernel = np.exp(-_compute_squared_distances(positions, positions) / CONTEXT_BANDWIDTH)
    descriptors = [
        DIRECTION_WEIGHT * np.stack([x * x - y * y, 2 * x * y], axis=-1),  # invariant to stroke direction
        CURVE_WEIGHT * curve / (norm(curve)[..., None] + CURVATURE_SCALE),
        CONTEXT_WEIGHT * (kernel @ positions / kernel.sum(axis=2, keepdims=True) - positions),
    ]
    return Outlines(positions.astype(np.float32), np.concatenate(descriptors, axis=-1, dtype=np.float32))


def _get_bin_centers(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def _subsample_by_density(positions: Floats) -> Ints:
    """Return the indices of the points to keep, so that a retraced line gets no more than a single one."""
    density = np.maximum(1 - _compute_squared_distances(positions, positions) / RETRACE_GAP**2, 0).sum(axis=2)
    cumulative = np.cumsum(1 / density, axis=1)
    kept: Ints = (
        cumulative[:, None] < _get_bin_centers(POINT_COUNT)[:, None] * cumulative[:, -1:, None]
    ).sum(axis=2)
    return kept


def _sort_canonically(points: Floats, owner: Ints, first: Ints, last: Ints) -> Ints:
    """Return an order of the points that is invariant to stroke order and direction."""
    rank = dot(points, np.array([1, 0.37]))  # oblique, since horizontal and vertical strokes would tie
    direction = np.where(rank[first] <= rank[last], 1, -1)
    return np.lexsort([direction * np.arange(len(points)), first, rank[first] + rank[last], owner])


def _compute_squared_distances(first: Floats, second: Floats) -> Floats:
    squares: Floats = first @ (-2 * second.transpose(0, 2, 1))
    squares += (first * first).sum(axis=-1)[:, :, None]
    squares += (second * second).sum(axis=-1)[:, None]
    return squares
