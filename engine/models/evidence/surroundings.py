"""Assigns the ink around given centers to polar bins of rings and sectors."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import Floats, Ints, as_complex
from inklogic.geometry.primitives.page import Page

SECTOR_COUNT = 8


class PolarBins(NamedTuple):
    """An entry for each pair of a center and a page point within its outer radius."""

    center: Ints
    cell: Ints  # numbered consecutively over all centers
    point: Ints
    cell_count: int  # over all centers


def _build_tree(points: Floats) -> Any:
    return cKDTree(points, balanced_tree=False, compact_nodes=False)


@lru_cache(maxsize=4)
def index_sampled_points(page: Page, stride: int) -> tuple[Ints, Any]:
    """Return the index of every `stride`th point of each stroke, and a k-d tree of those points."""
    index = np.flatnonzero((np.arange(len(page.points)) - page.first[page.stroke_of]) % stride == 0)
    return index, _build_tree(page.points[index])


def bin_surrounding_ink(
    page: Page, centers: Floats, axes: Floats, radii: tuple[float, ...], stride: int
) -> PolarBins:
    """Return the bins of every `stride`th point, with sectors counted from each center's axis."""
    index, tree = index_sampled_points(page, stride)
    near = _build_tree(centers).sparse_distance_matrix(tree, radii[-1], output_type="ndarray")
    center, point, distance = near["i"].copy(), index[near["j"]], near["v"].copy()
    offset = (as_complex(page.points)[point] - as_complex(centers)[center]) * as_complex(axes).conj()[center]
    bearing = np.arctan2(offset.imag.astype(np.float32), offset.real.astype(np.float32) + 0)
    sector = np.rint(bearing * (SECTOR_COUNT / (2 * np.pi))).astype(int) % SECTOR_COUNT
    ring = sum(distance > radius for radius in radii[:-1])
    return PolarBins(
        center,
        (center * len(radii) + ring) * SECTOR_COUNT + sector,
        point,
        len(centers) * len(radii) * SECTOR_COUNT,
    )
