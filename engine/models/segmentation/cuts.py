"""The conceptual segmenter: repeated minimum cuts of the constraint graph (Cates 2009, section 3.2.3)."""

import heapq

import numpy as np

from inklogic.core.arrays import Ints
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.models.segmentation.constraint_graph import build_constraint_graph

# (min_weight, max_distance): a cut is made if it severs less weight among fragments this near.
DEFAULT_THRESHOLDS, STRONG_THRESHOLDS = (6, 0.08), (1, 0.8)
SAME_STROKE_WEIGHT = 4  # of consecutive fragments of one stroke

WeightedGraph = dict[int, dict[int, int]]


def group_by_min_cuts(fragments: Fragments, chosen: Ints, strong: bool) -> Ints:
    min_weight, max_distance = STRONG_THRESHOLDS if strong else DEFAULT_THRESHOLDS
    _, pairs, holds = build_constraint_graph(fragments, chosen, max_distance)
    a, b = chosen[pairs.T]
    weights = holds.sum(axis=1) + SAME_STROKE_WEIGHT * (
        (b - a == 1) & (fragments.stroke[a] == fragments.stroke[b])
    )
    return partition_by_min_cuts(len(chosen), pairs, weights, min_weight)


def partition_by_min_cuts(count: int, pairs: Ints, weights: Ints, min_weight: int) -> Ints:
    """Return each node's group once no cut lighter than `min_weight` remains.

    Each round contracts nodes that no light cut separates, and removes contracted nodes that are light cuts
    themselves. A group that was contracted through removed edges is processed again on its own.
    """
    graph: WeightedGraph = {node: {} for node in range(count)}
    for (a, b), weight in zip(pairs.tolist(), weights.tolist(), strict=True):
        if weight:
            graph[a][b] = graph[b][a] = weight
    groups, pending = np.zeros(count, dtype=int), [set(graph)]
    while pending:
        nodes = pending.pop()
        sides = _split_graph(
            {a: {b: edge_weight for b, edge_weight in graph[a].items() if b in nodes} for a in sorted(nodes)},
            min_weight,
        )
        for side in sides:
            if len(side) == 1 or len(sides) == 1:
                groups[list(side)] = min(side)
            else:
                pending.append(side)
    return groups


def _split_graph(graph: WeightedGraph, min_weight: int) -> list[set[int]]:
    contracted, sides = {node: {node} for node in graph}, []
    while graph:
        light = [node for node, edges in graph.items() if sum(edges.values()) < min_weight]
        for node in light:
            if node in graph:
                sides.append(contracted.pop(node))
                for other in graph.pop(node):
                    del graph[other][node]
                    if sum(graph[other].values()) < min_weight:
                        light.append(other)
        for kept, merged in _find_contractions(graph, min_weight):
            contracted[kept] |= contracted.pop(merged)
            for other, weight in graph.pop(merged).items():
                del graph[other][merged]
                if other != kept:
                    graph[kept][other] = graph[other][kept] = graph[kept].get(other, 0) + weight
    return sides


def _find_contractions(graph: WeightedGraph, min_weight: int) -> list[tuple[int, int]]:
    """Return node pairs that no light cut separates, from a maximum adjacency ordering."""
    attachment, visited, merges, head = dict.fromkeys(graph, 0), set(), [], -1
    for start in graph:
        queue = [(0, start)]
        while queue:
            _, node = heapq.heappop(queue)
            if node not in visited:
                visited.add(node)
                if attachment[node] < min_weight:
                    head = node
                else:
                    merges.append((head, node))
                for other in graph[node].keys() - visited:
                    attachment[other] += graph[node][other]
                    heapq.heappush(queue, (-attachment[other], other))
    return merges
