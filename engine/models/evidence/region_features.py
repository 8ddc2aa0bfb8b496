"""Scorer features that need the graph network's parts, and images in a region's own frame."""

from itertools import chain

import numpy as np

from inklogic.core.arrays import (
    EPSILON,
    Bools,
    Floats,
    Ints,
    as_complex,
    max_by,
    min_by,
    rank_within_groups,
    sum_by,
)
from inklogic.models.evidence.images import render_orientation_images
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.regions import Regions
from inklogic.models.evidence.surroundings import index_sampled_points

INNER_GRID, OUTER_GRID = 7, 6
OUTER_SCALE = 2.0  # the side of the outer image over that of the inner
MAX_VIEW_RADIUS = 6.0
RANKED_STROKE_COUNT = 4


def compute_part_features(regions: Regions, parts: PartPredictions) -> Floats:
    """Return a row for each region: pooled labels, and the strength of its inner and outer edges."""
    owner, indices, count, fragments = (
        regions.region_indices,
        regions.fragment_indices,
        regions.count,
        regions.fragments,
    )
    probabilities, lengths = parts.probabilities[indices], fragments.lengths[indices]
    pooled = sum_by(owner, probabilities * lengths[:, None], count) / regions.length[:, None]
    agreement = probabilities[np.arange(len(indices)), pooled.argmax(axis=1)[owner]]

    region, member, neighbor, edge_probability = parts.get_edges(regions)
    inner = regions.members.contains(region, neighbor)
    outer, weight = ~inner, np.minimum(1, fragments.lengths[neighbor] / 0.25)
    is_sibling = fragments.stroke[neighbor] == fragments.stroke[member]
    label_similarity = (parts.probabilities[neighbor] * pooled[region]).sum(axis=1)
    fractions = np.column_stack(
        [
            min_by(owner, agreement, count),
            np.bincount(owner, agreement * lengths) / regions.length,
            min_by(region[inner], edge_probability[inner], count, 1),
            (np.bincount(region, edge_probability * inner, count) + EPSILON)
            / (np.bincount(region, inner, count) + EPSILON),
            *(
                max_by(region, edge_probability * outer * factor, count)
                for factor in (is_sibling * weight, ~is_sibling, label_similarity)
            ),
        ]
    ).clip(0, 1)
    totals = [
        np.bincount(owner, (1 - agreement) * lengths),
        np.bincount(region, edge_probability * outer * weight, count),
        np.bincount(region, edge_probability * outer * label_similarity * weight, count),
        np.bincount(region, (1 - edge_probability) * inner, count),
        np.bincount(region, outer & is_sibling & (np.abs(neighbor - member) == 1), count),
    ]
    return np.column_stack(
        [
            pooled,
            np.log(pooled + 1e-3),
            max_by(owner, probabilities, count),
            fractions,
            np.log((fractions + 2e-3) / (1.002 - fractions)),
            np.log1p(np.column_stack(totals).clip(0)),
            _rank_stroke_lengths(regions),
        ]
    )


def _rank_stroke_lengths(regions: Regions) -> Floats:
    """Return the length fractions of each region's longest strokes, in descending order."""
    stroke_count = len(regions.page)
    keys, run = np.unique(
        regions.region_indices * stroke_count + regions.fragments.stroke[regions.fragment_indices],
        return_inverse=True,
    )
    region = keys // stroke_count
    fractions = np.bincount(run, regions.fragments.lengths[regions.fragment_indices]) / regions.length[region]
    ranks = rank_within_groups(region, -fractions)
    is_kept = ranks < RANKED_STROKE_COUNT
    table = np.zeros((regions.count, RANKED_STROKE_COUNT))
    table[region[is_kept], ranks[is_kept]] = fractions[is_kept]
    return table


def render_aligned_images(regions: Regions, is_drawing: Bools) -> Floats:
    """Return images of each region and of its surroundings, in a canonical rotation and reflection."""
    page, count, (own_points, owner) = regions.page, regions.count, regions.points
    points, steps, middles = map(as_complex, (page.points, page.steps, (regions.low + regions.high) / 2))
    doubled = (steps**2 / (np.abs(steps) + EPSILON))[own_points]
    rotations = np.exp(-0.5j * np.arctan2(np.bincount(owner, doubled.imag), np.bincount(owner, doubled.real)))
    positions = ((points[own_points] - middles[owner]) * rotations[owner]).view(float).reshape(-1, 2)
    starts = np.searchsorted(owner, np.arange(count))
    low, high = (reducer.reduceat(positions, starts) for reducer in (np.minimum, np.maximum))
    centers, sides = (low + high) / 2, (high - low).max(axis=1) + 0.05
    flips = np.where(np.add.reduceat(positions, starts) > centers * np.bincount(owner)[:, None], -1, 1)
    origins = middles + as_complex(centers) / rotations

    def align_vectors(vectors: Floats, region: Ints) -> Floats:
        return as_complex(
            (vectors * rotations[region]).view(float).reshape(-1, 2) * flips.take(region, axis=0)
        )

    def render_image(region: Ints, point: Ints, zoom: float, shape: tuple[int, int]) -> Floats:
        view = align_vectors(points[point] - origins[region], region) / (zoom * sides[region])
        kept = np.maximum(np.abs(view.real), np.abs(view.imag)) < 0.5
        region, aligned_steps = region[kept], align_vectors(steps[point[kept]], region[kept])
        return render_orientation_images(
            region, view[kept], aligned_steps, np.abs(aligned_steps) / sides[region], (count, *shape)
        )

    sample, tree = index_sampled_points(page, 3)
    near = tree.query_ball_point(
        (regions.low + regions.high) / 2,
        np.minimum(0.6 * OUTER_SCALE * sides, MAX_VIEW_RADIUS),
        return_sorted=False,
    )
    region = np.repeat(np.arange(count), [len(indices) for indices in near])
    point = sample[np.fromiter(chain.from_iterable(near), int, len(region))]
    is_context = is_drawing[page.stroke_of[point]] & ~regions.members.contains(
        region, regions.fragments.of_point[point]
    )
    return np.hstack(
        [
            render_image(owner[::2], own_points[::2], 1, (4, INNER_GRID)),
            2 * render_image(region[is_context], point[is_context], OUTER_SCALE, (2, OUTER_GRID)),
        ]
    )
