"""The net builder: connected components over wire segments and ports."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import group_by_key, label_components


class Connectivity[Node](NamedTuple):
    """Groups of nodes, ordered by their first node."""

    wires: list[list[Node]]  # segments that are connected without passing through a port
    nets: list[list[Node]]


def connect_nodes[Node: Hashable](
    segments: Sequence[Node], joins: Sequence[tuple[Node, Node]], ports: Iterable[Node] = ()
) -> Connectivity[Node]:
    """Return the wires and nets. Nodes are ordered as `segments`, `ports`, then the rest of `joins`."""
    is_segment = set(segments).issuperset
    nets = group_nodes([*segments, *ports, *(node for join in joins for node in join)], joins)
    return Connectivity(group_nodes(segments, filter(is_segment, joins)), nets)


def group_nodes[Node: Hashable](
    nodes: Iterable[Node], joins: Iterable[tuple[Node, Node]]
) -> list[list[Node]]:
    """Return the connected components, in the order of `nodes`."""
    unique = list(dict.fromkeys(nodes))
    indices = {node: index for index, node in enumerate(unique)}
    edges = np.array([(indices[first], indices[second]) for first, second in joins], dtype=int)
    groups = group_by_key(label_components(len(unique), edges), np.arange(len(unique)))
    return [[unique[index] for index in group] for group in groups]
