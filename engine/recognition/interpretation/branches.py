"""Splits the ink of a fork or a merge into one link per branch, where the fitted models join branches."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from inklogic.core.arrays import Ints, group_by_key, label_components, norm, normalize_vectors
from inklogic.core.methods import CONCEPTUAL
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import END_STEPS
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.matching.candidates import Candidate
from inklogic.matching.ports import Port
from inklogic.models.evidence.spatial import Appearance
from inklogic.recognition.interpretation.edges import extract_graph
from inklogic.recognition.interpretation.link_ends import ENDS, PageElements, get_link_heads
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.solution import Solution, solve_page

# Lengths are in units.
MAX_CONTACT_GAP, MAX_NODE_GAP = 0.12, 0.3
MIN_SHAFT_LENGTH = 0.4
MIN_APPROACH = 0.15  # how much nearer to a node a shaft's end is than its middle
HEAD_RADIUS, SHAFT_WIDTH, MIN_HEAD_LENGTH = 0.25, 0.03, 0.1
MAX_FRAGMENTS = 200  # more connected ink is a tangle


class _Terminal(NamedTuple):
    """An end of a shaft at a node."""

    fragment: int
    side: int
    node: str
    end: str  # target if it has an arrowhead, and else source


class _Tree(NamedTuple):
    """Connected ink with one tail and several heads, or the reverse."""

    ink: Ints
    contacts: Ints  # (n, 2) fragments
    root: _Terminal
    leaves: list[_Terminal]

    def list_edges(self) -> set[tuple[str, str]]:
        """Return the (source, target) of each branch."""
        root, is_fork = self.root.node, self.root.end == "source"
        return {(root, leaf.node) if is_fork else (leaf.node, root) for leaf in self.leaves}


def split_branches(solution: Solution) -> Solution:
    """Return `solution`, solved again with a link per branch if a fork or a merge has lost an end."""
    scene = solution.scene
    if (label := _find_branching_label(scene.domain)) is None or scene.fragments.page.zones.sketch.bindings:
        return solution
    if not ((elements := PageElements(solution)).links and len(elements.nodes) > 2):
        return solution
    trees = [
        tree for ink, contacts in _find_components(elements) if (tree := _build_tree(elements, ink, contacts))
    ]
    if not (trees := _select_incomplete_trees(solution, trees)):
        return solution
    branches = [branch for tree in trees for branch in _build_branches(scene.fragments, label, tree)]
    indices = range(len(scene.candidates), len(scene.candidates) + len(branches))
    branch_facts = [
        Fact(f"traced_branch({index}).", scene.fragments.strokes(branch.fragments))
        for index, branch in zip(indices, branches, strict=True)
    ]
    appearances = [Appearance()] * len(branches)
    if scene.parameters and scene.predictions.parts:
        appearances = scene.predictions.create_scorer(scene.domain, scene.parameters).score_appearances(
            branches
        )
    branch_ink = frozenset[int]().union(*(branch.fragments for branch in branches))
    extended = replace(
        scene,
        candidates=[*scene.candidates, *branches],
        appearances=[*scene.appearances, *appearances],
        shortlist=[*scene.shortlist, *indices],
        assumptions=[*scene.assumptions, *branch_facts],
        kept_confidences={
            index: confidence
            for index, confidence in scene.kept_confidences.items()
            if branch_ink.isdisjoint(scene.candidates[index].fragments)
        },
    )
    return solve_page(extended) or solution


def _find_branching_label(domain: Domain) -> str | None:
    """Return the first link that has one head, and may start and end on a link of its own label."""
    for label, link in domain.links.items():
        if all(label in link.ends[end] for end in ENDS) and get_link_heads(domain, label) == ["target"]:
            return label
    return None


def _select_incomplete_trees(solution: Solution, trees: list[_Tree]) -> list[_Tree]:
    """Return the trees that have a leaf with no edge to or from their root."""
    if not trees:
        return []
    pairs = {(edge.source, edge.target) for edge in extract_graph(solution, {}).edges if edge.heads}
    return [tree for tree in trees if not tree.list_edges() <= pairs]


def _find_components(elements: PageElements) -> list[tuple[Ints, Ints]]:
    """Return the fragments of each connected piece of link and unrecognized ink, and its (n, 2) contacts."""
    fragments, symbols = elements.solution.scene.fragments, elements.solution.solved_symbols
    names = [*elements.links, *(name for name in symbols if symbols[name].label == UNRECOGNIZED)]
    ink = np.array(sorted(fragment for name in names for fragment in symbols[name].fragments))
    ends, others = shapely.STRtree(fragments.geometry[ink]).query(
        shapely.points(fragments.ends[ink].reshape(-1, 2)), "dwithin", MAX_CONTACT_GAP
    )
    components = label_components(len(ink), np.column_stack([ends // 2, others]))
    contacts = ink[np.column_stack([ends // 2, others])]
    return [
        (ink[members], contacts[components[others] == components[members[0]]])
        for members in group_by_key(components, np.arange(len(ink)))
        if len(members) <= MAX_FRAGMENTS and (fragments.lengths[ink[members]] > MIN_SHAFT_LENGTH).sum() > 1
    ]


def _build_tree(elements: PageElements, ink: Ints, contacts: Ints) -> _Tree | None:
    terminals = _find_terminals(elements, ink)
    by_end = ([terminal for terminal in terminals if terminal.end == end] for end in ENDS)
    roots, leaves = sorted(by_end, key=len)
    if len(roots) != 1 or len({terminal.node for terminal in terminals}) < 3:
        return None
    lines = shapely.multilinestrings(elements.solution.scene.fragments.geometry[ink])
    if shapely.get_num_interior_rings(shapely.get_parts(lines.buffer(MAX_CONTACT_GAP))).any():
        return None  # ink that encloses an area has an unknown symbol in it
    return _Tree(ink, contacts, roots[0], leaves)


def _find_terminals(elements: PageElements, ink: Ints) -> list[_Terminal]:
    """Return the ends of `ink` at nodes, or nothing if there are too few for a fork."""
    fragments = elements.solution.scene.fragments
    shafts = ink[np.argsort(-fragments.lengths[ink], kind="stable")]
    shafts = shafts[fragments.lengths[shafts] > MIN_SHAFT_LENGTH]
    tips, hulls = shapely.points(fragments.ends[shafts].reshape(-1, 2)), elements.node_hulls
    (rows, nodes), gaps = hulls.query_nearest(tips, MAX_NODE_GAP, return_distance=True, all_matches=False)
    if len(set(nodes.tolist())) < 3:
        return []
    middles = shapely.line_interpolate_point(fragments.geometry[shafts[rows // 2]], 0.5, normalized=True)
    approaches = shapely.distance(middles, hulls.geometries[nodes]) - gaps > MIN_APPROACH
    terminals, accepted = [], list[int]()
    for row, node in zip(rows[approaches].tolist(), nodes[approaches].tolist(), strict=True):
        if not shapely.dwithin(tips[accepted], tips[row], HEAD_RADIUS).any():
            accepted.append(row)
            shaft = int(shafts[row // 2])
            region = tips[row].buffer(HEAD_RADIUS) - fragments.geometry[shaft].buffer(SHAFT_WIDTH)
            barb_length = shapely.length(shapely.intersection(fragments.geometry[ink], region)).sum()
            end = "target" if barb_length > MIN_HEAD_LENGTH else "source"
            terminals.append(_Terminal(shaft, row % 2, elements.nodes[node], end))
    return terminals


def _build_branches(fragments: Fragments, label: str, tree: _Tree) -> list[Candidate]:
    """Return a link per leaf. The first runs to the root, and each other one to an earlier link."""
    graph = coo_array((np.ones(len(tree.contacts)), tuple(tree.contacts.T)), (len(fragments),) * 2)
    order, parents = (row.tolist() for row in breadth_first_order(graph, tree.root.fragment, directed=False))
    owners, ports = dict[int, int](), list[dict[str, Port]]()
    for leaf in sorted(tree.leaves, key=lambda leaf: order.index(leaf.fragment)):
        if leaf.fragment in owners:
            continue
        path = [leaf.fragment]
        while (parent := parents[path[-1]]) >= 0 and parent not in owners:
            path.append(parent)
        if parent < 0:
            inner_port = _build_port(fragments, tree.root.fragment, tree.root.side)
        else:
            gap_line = shapely.shortest_line(fragments.geometry[path[-1]], fragments.geometry[parent])
            contact = shapely.get_coordinates(gap_line)[0]
            side = int(norm(fragments.ends[path[-1]] - contact).argmin())
            inner_port = _build_port(fragments, path[-1], side)._replace(position=contact.tolist())
        owners |= dict.fromkeys(path, len(ports))
        ports.append({leaf.end: _build_port(fragments, leaf.fragment, leaf.side), tree.root.end: inner_port})
    # The other fragments are arrowheads and retraces. Each goes with its stroke, or with what it touches.
    stroke_owners = {fragments.stroke[fragment]: owner for fragment, owner in owners.items()}
    for fragment in order:
        if fragment not in owners:
            owners[fragment] = stroke_owners.setdefault(fragments.stroke[fragment], owners[parents[fragment]])
    inks = [
        frozenset(fragment for fragment in order if owners[fragment] == index) for index in range(len(ports))
    ]
    return [
        Candidate(label, ink, link_ports, False, sources=frozenset([CONCEPTUAL]))
        for ink, link_ports in zip(inks, ports, strict=True)
    ]


def _build_port(fragments: Fragments, fragment: int, side: int) -> Port:
    path = fragments.path(range(fragment, fragment + 1))[:: -1 if side else 1]
    return Port(path[0].tolist(), normalize_vectors(path[min(END_STEPS, len(path) - 1)] - path[0]).tolist())
