"""Where a diagram's nets are doubtful, in the user's terms."""

from math import exp

import numpy as np
import shapely

from inklogic.core.arrays import collect_geometries
from inklogic.core.selection import describe_ink
from inklogic.language.expander import UNRECOGNIZED
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.wiring.nets import Joint, NetNode

MAX_BRIDGE_GAP = 0.25  # in units


def list_joints(solution: Solution) -> tuple[Joint, ...]:
    """Return the solution's close calls, the least confident first."""
    fragments = solution.scene.fragments

    def format_endpoint(node: NetNode) -> str:
        ink, port = node
        if port is None:
            return describe_ink(fragments.spans(ink), fragments.page.zones.sketch)
        return f"{solution.symbol_id_by_fragment[min(ink)]}.{port}"

    joints = []
    for (first, second), position, is_joined, margin in solution.wiring.find_close_calls():
        x, y = fragments.page.to_file_coordinates(np.array([position]))[0].round(2).tolist()
        symbols = tuple(dict.fromkeys(solution.symbol_id_by_fragment[min(ink)] for ink, _ in (first, second)))
        endpoints = format_endpoint(first), format_endpoint(second)
        joints.append(Joint(endpoints, symbols, (x, y), is_joined, round(1 / (1 + exp(-margin)), 2)))
    return tuple(joints)


def list_bridges(solution: Solution) -> tuple[str, ...]:
    """Return the ids of the unrecognized ink at which wires of several nets end. It may be a component."""
    fragments, graphs = solution.scene.fragments, solution.wiring.net_graphs
    unread = {
        name: symbol.fragments
        for name, symbol in solution.solved_symbols.items()
        if symbol.label == UNRECOGNIZED
    }
    ends = [
        (net, point)
        for net, graph in enumerate(graphs)
        for wire in graph.wires
        for part in wire
        for point in part[:2]
    ]
    if not (unread and ends):
        return ()
    nets, points = np.array(ends).T
    ink, end = shapely.STRtree(shapely.points(fragments.page.points[points])).query(
        collect_geometries(fragments.geometry, list(unread.values())), "dwithin", MAX_BRIDGE_GAP
    )
    net_counts = np.bincount(np.unique([ink, nets[end]], axis=1)[0], minlength=len(unread))
    return tuple(name for name, net_count in zip(unread, net_counts, strict=True) if net_count > 1)
