"""The spatial segmenter: clusters overlapping windows of similar ink density (Cates 2009, section 3.2.1)."""

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import Ints, concatenate_ranges, label_components, mask_top_k
from inklogic.geometry.primitives.fragments import Fragments

# (cell size in units, density ratio that separates two windows). A window has 3 by 3 cells.
DEFAULT_THRESHOLDS, STRONG_THRESHOLDS = (0.15, 2.1), (0.5, 3.0)


def group_by_density(fragments: Fragments, chosen: Ints, strong: bool) -> Ints:
    """Return the group of each chosen fragment: the cluster that holds most of its points."""
    cell_size, ratio = STRONG_THRESHOLDS if strong else DEFAULT_THRESHOLDS
    point, owner = concatenate_ranges(fragments.first[chosen], (fragments.last - fragments.first + 1)[chosen])
    points = fragments.page.points[point]
    column, row = np.floor((points - points.min(axis=0)) / cell_size).T
    cells, cell_of, point_counts = np.unique(column + 1j * row, return_inverse=True, return_counts=True)
    touching = cKDTree(np.column_stack([cells.real, cells.imag])).query_pairs(1.5, output_type="ndarray")
    density = np.log(
        point_counts + np.bincount(touching.ravel(), point_counts[touching[:, ::-1].ravel()], len(cells))
    )
    contrast = np.ptp(density[touching], axis=1)
    cluster = label_components(len(cells), touching[contrast < np.log(ratio)])[cell_of]
    keys, votes = np.unique(owner * len(cells) + cluster, return_counts=True)
    winners: Ints = keys[mask_top_k(keys // len(cells), -votes, 1)] % len(cells)
    return winners
