"""Distances between two instances in each representation (Cates 2009, equations 4.1 to 4.3)."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from inklogic.core.arrays import Floats
from inklogic.core.methods import CONCEPTUAL, SPATIAL, TEMPORAL
from inklogic.learning.credibility.instances import SymbolInstance
from inklogic.models.segmentation.constraint_graph import CONSTRAINTS, ConstraintGraph


def count_string_edits(first: Sequence[str], second: Sequence[str]) -> int:
    """Return the Levenshtein distance."""
    row = list(range(len(second) + 1))
    for row_index, a in enumerate(first, 1):
        previous_row, row = row, [row_index]
        for column, b in enumerate(second):
            row.append(min(previous_row[column] + (a != b), previous_row[column + 1] + 1, row[column] + 1))
    return row[-1]


def _build_edge_tensor(graph: ConstraintGraph, size: int) -> Floats:
    table = np.zeros((size, size, len(CONSTRAINTS)), dtype=int)
    a, b = graph.pairs.T
    table[a, b] = table[b, a] = graph.holds
    return table


def count_graph_edits(first: ConstraintGraph, second: ConstraintGraph) -> float:
    """Return an upper bound on the graph edit distance, from a linear assignment of nodes."""
    size = max(len(first.kinds), len(second.kinds))
    kinds, other_kinds = (
        np.array([*graph.kinds, *[""] * (size - len(graph.kinds))]) for graph in (first, second)
    )
    edges, other_edges = _build_edge_tensor(first, size), _build_edge_tensor(second, size)
    kind_costs = kinds[:, None] != other_kinds
    degree_costs = np.abs(edges.sum(axis=1)[:, None] - other_edges.sum(axis=1)).sum(axis=2)
    rows, partners = linear_sum_assignment(kind_costs + degree_costs / 2)
    change = edges - other_edges[np.ix_(partners, partners)]
    # Between two nodes, a deletion and an insertion make one substitution.
    edge_edits = np.maximum((change > 0).sum(axis=2), (change < 0).sum(axis=2)).sum() / 2
    return float(kind_costs[rows, partners].sum() + edge_edits)


def measure_distances(first: SymbolInstance, second: SymbolInstance) -> dict[str, float]:
    return {
        SPATIAL: float(np.linalg.norm(first.histogram - second.histogram)),
        TEMPORAL: count_string_edits(first.string, second.string),
        CONCEPTUAL: count_graph_edits(first.graph, second.graph),
    }
