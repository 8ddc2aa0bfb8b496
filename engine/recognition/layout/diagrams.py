"""Clusters drawing components into diagrams. Distances are relative to a component's stroke size."""

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Geometries, Ints, label_components, mask_top_k
from inklogic.recognition.layout.enclosure import get_box_centers, measure_enclosures
from inklogic.recognition.layout.stroke_components import StrokeComponents, collect_by_group, find_near_pairs

MAX_JOIN_GAP = 0.6
MAX_ATTACHMENT_GAP = 0.9
MIN_SIZE_RATIO, MAX_SIZE_RATIO = 0.25, 3.0


def cluster_diagrams(ink: StrokeComponents, drawings: Ints) -> Ints:
    """Return the diagram of each component in `drawings`.

    Neighbors of similar size merge. Small clusters then join the nearest, and frames their content.
    """
    if len(drawings) < 2:
        return np.zeros_like(drawings)
    inks, sizes = ink.inks[drawings], ink.sizes[drawings]
    pairs = find_near_pairs(inks, MAX_JOIN_GAP * sizes)
    cluster = label_components(len(drawings), pairs[sizes[pairs[:, 1]] < MAX_SIZE_RATIO * sizes[pairs[:, 0]]])
    inks, sizes = collect_by_group(inks, cluster), ink.compute_group_sizes(drawings, cluster)
    hulls, is_diagram = shapely.convex_hull(inks), np.bincount(cluster, ink.is_diagram[drawings]) > 0

    small_clusters = np.flatnonzero(~is_diagram)
    child, parent = find_attachments(hulls[small_clusters], hulls, sizes)
    child = small_clusters[child]
    is_similar = (sizes[child] > MIN_SIZE_RATIO * sizes[parent]) & (
        sizes[child] < MAX_SIZE_RATIO * sizes[parent]
    )
    is_valid = (child != parent) & (is_similar | shapely.dwithin(hulls[child], hulls[parent], sizes[child]))
    child, parent = child[is_valid], parent[is_valid]
    ranks = shapely.distance(hulls[child], inks[parent]) + ~is_diagram[parent] * sizes.max()
    edges = np.column_stack([child, parent])[mask_top_k(child, ranks, 1)].tolist()

    for outer, inner in shapely.STRtree(hulls).query(hulls, "contains_properly").T.tolist():
        if is_diagram[inner]:
            frame_lines = shapely.get_parts(shapely.get_parts(inks[outer]))
            if np.isfinite(measure_enclosures(get_box_centers(hulls[[inner]]), frame_lines)[0]):
                edges.append([outer, inner])
    return label_components(len(inks), np.array(edges, dtype=int))[cluster]


def pool_by_size(ink: StrokeComponents, drawings: Ints, diagram: Ints) -> Ints:
    """Return the group of each component. Diagrams too small for a unit join the largest of similar size."""
    sizes = ink.compute_group_sizes(drawings, diagram)
    stroke_counts = np.bincount(diagram, ink.stroke_counts[drawings])
    is_unassigned = np.bincount(diagram, ink.is_diagram[drawings]) == 0
    leaders = np.arange(len(sizes))
    for leader in np.argsort(-stroke_counts, kind="stable").tolist():
        if leaders[leader] == leader and is_unassigned.any():
            is_similar = is_unassigned & (np.abs(np.log(sizes / sizes[leader])) < np.log(MAX_SIZE_RATIO))
            leaders[is_similar], is_unassigned = leader, is_unassigned & ~is_similar
    groups: Ints = np.unique(leaders, return_inverse=True)[1][diagram]
    return groups


def find_attachments(children: Geometries, parents: Geometries, parent_sizes: Floats) -> tuple[Ints, Ints]:
    """Return the (child, parent) indices of the pairs within MAX_ATTACHMENT_GAP."""
    parent, child = shapely.STRtree(children).query(parents, "dwithin", MAX_ATTACHMENT_GAP * parent_sizes)
    return child, parent
