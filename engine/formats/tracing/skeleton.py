"""Thins an ink mask into a graph of center lines."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count, pairwise, product

import cv2
import numpy as np
from scipy.spatial import KDTree

from inklogic.core.arrays import Bools, Floats, Ints, norm
from inklogic.core.limits import MAX_STROKES, check_limit

MAX_SKELETON_PIXELS = 500_000
_MIN_TILE_SIDE = 96  # pixels
# Lengths are in pen widths.
_MERGE_MARGIN = 0.3
_MAX_GAP, _MIN_BRIDGED_LENGTH = 5, 20
_NEIGHBOR_OFFSETS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))


@dataclass(eq=False)
class Branch:
    """A center line between two nodes. `points` has shape (n, 3): x, y and the ink's radius, in pixels."""

    points: Floats
    start: int
    end: int

    @property
    def length(self) -> float:
        steps = self.points[1:] - self.points[:-1]
        return float(np.hypot(steps[:, 0], steps[:, 1]).sum())

    def get_node(self, side: int) -> int:
        return self.end if side else self.start

    def get_points_from(self, side: int) -> Floats:
        return self.points[::-1] if side else self.points


BranchEnd = tuple[Branch, int]  # 0 for its start, 1 for its end


def group_ends_by_node(branches: list[Branch]) -> dict[int, list[BranchEnd]]:
    ends: dict[int, list[BranchEnd]] = defaultdict(list)
    for branch in branches:
        ends[branch.start].append((branch, 0))
        ends[branch.end].append((branch, 1))
    return ends


def extract_branches(mask: Ints) -> tuple[list[Branch], float]:
    """Return the center lines of a uint8 mask, without spurs, and the median stroke width in pixels."""
    padded = cv2.copyMakeBorder(mask, 2, 2, 2, 2, cv2.BORDER_CONSTANT)
    distances = cv2.distanceTransform(padded, cv2.DIST_L2, 3)
    skeleton = _thin_mask(padded, distances)
    rows, columns = np.divmod(np.flatnonzero(skeleton), skeleton.shape[1])
    if not len(rows):
        return [], 1
    check_limit(len(rows), MAX_SKELETON_PIXELS, "pixels of center line")
    pixels = np.column_stack([columns - 1.5, rows - 1.5, distances[rows, columns]])
    branches = [Branch(pixels[path], path[0], path[-1]) for path in _walk_paths(skeleton, rows, columns)]
    check_limit(len(branches), 2 * MAX_STROKES, "center lines")
    width = np.count_nonzero(mask) / max(sum(branch.length for branch in branches), len(rows))
    branches = join_chains(_remove_spurs(branches, width))
    return _close_gaps(_merge_junctions(branches, width), width), float(width)


def _thin_mask(mask: Ints, radii: Floats) -> Bools:
    """Return the skeleton. Each pass scans the whole input, so tiles skip blank and finished parts."""
    side, skeleton = max(_MIN_TILE_SIDE, 8 * int(radii.max())), np.zeros(mask.shape, bool)
    for top, left in product(range(0, len(mask), side), range(0, mask.shape[1], side)):
        x, y, width, height = cv2.boundingRect(mask[top : top + side, left : left + side])
        if width:
            inked = np.s_[top + y : top + y + height, left + x : left + x + width]
            # A pass removes one layer, and reads two pixels away.
            overlap = 2 * int(radii[_expand_window(inked, 2 * int(radii[inked].max()) + 4)].max()) + 4
            tile = _expand_window(inked, overlap)
            thinned = cv2.ximgproc.thinning(mask[tile], thinningType=cv2.ximgproc.THINNING_GUOHALL)
            skeleton[inked] = thinned[top + y - tile[0].start :, left + x - tile[1].start :][:height, :width]
    return skeleton


def _expand_window(window: tuple[slice, ...], margin: int) -> tuple[slice, ...]:
    return tuple(slice(max(0, axis.start - margin), axis.stop + margin) for axis in window)


def _walk_paths(skeleton: Ints, rows: Ints, columns: Ints) -> list[list[int]]:
    """Return the pixel indices of each path between junctions or ends, of each cycle, and of each dot."""
    indices = np.full(skeleton.shape, -1, np.int32)
    indices[rows, columns] = np.arange(len(rows))
    table = np.column_stack([indices[rows + down, columns + right] for down, right in _NEIGHBOR_OFFSETS])
    for column, (down, right) in enumerate(_NEIGHBOR_OFFSETS[4:], 4):
        # A diagonal step is redundant where two orthogonal steps join the same pixels.
        table[skeleton[rows + down, columns] | skeleton[rows, columns + right], column] = -1
    degrees = (table >= 0).sum(axis=1)
    neighbors, degree_of = np.sort(table)[:, ::-1][:, :4].tolist(), degrees.tolist()
    paths, is_visited = [], [False] * len(rows)
    for start in np.argsort(degrees == 2, kind="stable").tolist():
        if is_visited[start]:
            continue
        is_visited[start] = True
        if not degree_of[start]:
            paths.append([start])
        for current in neighbors[start][: degree_of[start]]:
            if is_visited[current]:
                continue
            path = [start, current]
            while degree_of[current] == 2 and current != start:
                is_visited[current] = True
                first, second = neighbors[current][:2]
                path.append(current := second if first == path[-2] else first)
            paths.append(path)
    return paths


def _remove_spurs(branches: list[Branch], width: float) -> list[Branch]:
    """Drop free-ended branches that hardly leave the ink of their junction, which thinning invents."""
    ends, spurs = group_ends_by_node(branches), set()
    for node_ends in ends.values():
        if len(node_ends) > 2:
            candidates = [
                branch
                for branch, side in node_ends
                if len(ends[branch.start if side else branch.end]) == 1
                and branch.length < 0.6 * width + min(branch.get_points_from(side)[0, 2], width)
            ]
            spurs.update(sorted(candidates, key=lambda branch: branch.length)[: len(node_ends) - 1])
    return [branch for branch in branches if branch not in spurs]


def join_chains(branches: list[Branch], pairs: list[list[BranchEnd]] | None = None) -> list[Branch]:
    """Return the branches concatenated across `pairs` of ends, by default those of the degree-2 nodes."""
    if pairs is None:
        pairs = [ends for ends in group_ends_by_node(branches).values() if len(ends) == 2]
    partners = {pair[index]: pair[1 - index] for pair in pairs for index in (0, 1)}
    free_ends = [(branch, side) for branch in branches for side in (0, 1) if (branch, side) not in partners]
    joined, visited = [], set()
    for first in (*free_ends, *((branch, 0) for branch in branches)):
        chain: list[BranchEnd] = []
        current: BranchEnd | None = first
        while current and current[0] not in visited:
            visited.add(current[0])
            chain.append(current)
            current = partners.get((current[0], 1 - current[1]))
        if chain:
            parts = [branch.get_points_from(side) for branch, side in chain]
            points = parts[0]
            if current or len(parts) > 1:
                points = np.concatenate([*parts, points[:1]] if current else parts)
                points = points[np.append(True, (points[1:, :2] != points[:-1, :2]).any(axis=1))]
            (head, head_side), (tail, tail_side) = chain[0], chain[-1]
            start, end = (head.start, head.end)[head_side], (tail.end, tail.start)[tail_side]
            joined.append(Branch(points, start, end))
    return joined


def _close_gaps(branches: list[Branch], width: float) -> list[Branch]:
    """Extend the free end of each long branch to another that it nearly touches, which closes outlines."""
    ends = group_ends_by_node(branches)
    long = [branch for branch in branches if len(branch.points) > _MIN_BRIDGED_LENGTH * width]
    tips = [(branch, side) for branch in long for side in (0, 1) if len(ends[branch.get_node(side)]) == 1]
    if not tips:
        return branches
    locations = [(branch, index) for branch in long for index in range(len(branch.points))]
    points = np.vstack([branch.points for branch in long])
    tree, reach = KDTree(points[:, :2]), _MAX_GAP * width
    cuts: dict[Branch, dict[int, int]] = defaultdict(dict)  # the new node at each point index
    new_nodes, linked, bridges = count(-1, -1), set(), []
    for branch, side in tips:
        tip, own_index = branch.get_points_from(side)[0], side * len(branch.points)
        candidates = [
            position
            for position in tree.query_ball_point(tip[:2], reach, return_sorted=True)
            if locations[position][0] is not branch or abs(locations[position][1] - own_index) > 4 * reach
        ]
        if not candidates or branch.get_node(side) in linked:
            continue
        other, index = locations[candidates[norm(points[candidates] - tip).argmin()]]
        existing = {0: other.start, len(other.points) - 1: other.end} | cuts[other]
        if abs((nearest := min(existing, key=lambda known: abs(known - index))) - index) < reach:
            index, node = nearest, existing[nearest]
        else:
            node = cuts[other][index] = next(new_nodes)
        linked.add(node)
        bridges.append(
            Branch(
                np.linspace(tip, other.points[index], int(norm(tip - other.points[index])) + 2),
                branch.get_node(side),
                node,
            )
        )
    for branch in branches:
        stops = [(0, branch.start), *sorted(cuts[branch].items()), (len(branch.points) - 1, branch.end)]
        bridges += [Branch(branch.points[i : j + 1], start, end) for (i, start), (j, end) in pairwise(stops)]
    return join_chains(bridges)


def _merge_junctions(branches: list[Branch], width: float) -> list[Branch]:
    """Contract short branches between junctions: thinning splits one crossing into several forks."""
    ends = group_ends_by_node(branches)
    clusters = {node: [node] for node in ends}
    kept = []
    for branch in branches:
        is_internal = len(ends[branch.start]) > 2 and len(ends[branch.end]) > 2
        reach = min(branch.points[0, 2] + branch.points[-1, 2], 2 * width) + _MERGE_MARGIN * width
        if not (is_internal and branch.length < reach):
            kept.append(branch)
        elif clusters[branch.start] is not clusters[branch.end]:
            merged = clusters[branch.start] + clusters[branch.end]
            if len(merged) > 6:
                kept.append(branch)
            else:
                clusters |= dict.fromkeys(merged, merged)
    positions = {
        node: node_ends[0][0].get_points_from(node_ends[0][1])[0] for node, node_ends in ends.items()
    }
    for branch in kept:
        start, end = (
            [np.mean([positions[member] for member in clusters[node]], axis=0)] * (len(clusters[node]) > 1)
            for node in (branch.start, branch.end)
        )
        branch.points = np.vstack([*start, branch.points, *end])
        branch.start, branch.end = clusters[branch.start][0], clusters[branch.end][0]
    return join_chains(kept)
