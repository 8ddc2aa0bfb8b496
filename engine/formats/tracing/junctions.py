"""Joins center lines through their junctions into strokes like those of a pen."""

from itertools import combinations, pairwise
from math import atan2, degrees

import cv2
import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.resampling import resample_path
from inklogic.formats.tracing.arrowheads import join_barbs
from inklogic.formats.tracing.skeleton import Branch, BranchEnd, group_ends_by_node, join_chains

# Angles are in degrees, and lengths in pen widths.
_MAX_STRAIGHT_TURN, _MAX_LONG_TURN, _MAX_TURN = 15, 20, 35
_MIN_COMPETING_ANGLE = 55
_MAX_FORK_ASYMMETRY = 30
_MAX_BARB_ANGLE = 75
_MIN_FACE_SIDE, _MIN_FACE_SOLIDITY = 6, 0.85
_MIN_BUBBLE_CIRCULARITY = 0.65
_HEADING_LENGTH = 6
_MIN_LONG_LENGTH = 12
_END_GAP = 2
_MAX_CUSP_LENGTH, _MAX_CUSP_SPREAD, _MIN_CUSP_STEM_ANGLE = 7, 85, 120
_MIN_CORNER_TURN, _MIN_THROUGH_LENGTH, _MAX_CUT_LINES = 60, 30, 2
_BARBS, _STRAIGHT, _FORK, _BENT = range(4)  # reasons to join two branches, in order of priority


def join_strokes(branches: list[Branch], width: float, is_one_stroke: bool = False) -> list[Floats]:
    """Return smooth strokes of shape (n, 2). `is_one_stroke` says that the pen was never lifted."""
    branches = _restore_cusps(branches, width)
    ends_by_node = group_ends_by_node(branches)
    headings = {end: _measure_heading(end, width) for ends in ends_by_node.values() for end in ends}
    tips = {ends[0] for ends in ends_by_node.values() if len(ends) == 1}
    pairs = [] if is_one_stroke else _pair_along_convex_faces(ends_by_node, headings, tips, width)
    paired = {end for pair in pairs for end in pair}
    for ends in ends_by_node.values():
        if len(ends) > 2:
            pairs += _pair_at_junction([end for end in ends if end not in paired], headings, tips, width)
    strokes = []
    node_degrees = {node: len(ends) for node, ends in ends_by_node.items()}
    for branch in join_barbs(join_chains(branches, pairs), node_degrees, width):
        # Pen strokes seldom end exactly on one another, so those that end at a junction stop short of it.
        count = len(branch.points)
        gap = 0 if is_one_stroke or branch.start == branch.end else min(round(_END_GAP * width), count // 5)
        first, last = (gap * (node_degrees[node] > 2) for node in (branch.start, branch.end))
        strokes.append(_smooth_stroke(branch.points[first : count - last, :2], width))
    return strokes


def _restore_cusps(branches: list[Branch], width: float) -> list[Branch]:
    """Turn each Y with a short free stem into a V: the two sides of a sharp turn merge before its tip."""
    ends_by_node, stems = group_ends_by_node(branches), set()
    for ends in ends_by_node.values():
        if len(ends) != 3:
            continue
        headings = {end: _measure_heading(end, width) for end in ends}
        for stem in ends:
            branch, tip = stem[0], stem[0].get_node(1 - stem[1])
            arms = [end for end in ends if end != stem]
            if (
                len(ends_by_node[tip]) == 1
                and branch.length < _MAX_CUSP_LENGTH * width
                and _compute_angle(*(headings[arm] for arm in arms)) < _MAX_CUSP_SPREAD
                and all(_compute_angle(headings[arm], headings[stem]) > _MIN_CUSP_STEM_ANGLE for arm in arms)
            ):
                stems.add(branch)
                lead = branch.get_points_from(1 - stem[1])[: max(1, len(branch.points) - round(width))]
                for arm, side in arms:
                    points = arm.get_points_from(side)
                    points = points[min(round(width), len(points) // 3) :]
                    points = np.concatenate([lead, points])
                    arm.points = points[::-1] if side else points
                    arm.start, arm.end = (arm.start, tip) if side else (tip, arm.end)
                break
    return join_chains([branch for branch in branches if branch not in stems])


def _get_opposite_end(end: BranchEnd) -> BranchEnd:
    return end[0], 1 - end[1]


def _pair_along_convex_faces(
    ends_by_node: dict[int, list[BranchEnd]],
    headings: dict[BranchEnd, float],
    tips: set[BranchEnd],
    width: float,
) -> list[list[BranchEnd]]:
    """Return the pairs of ends that make the boundary of each convex face one closed stroke."""
    successors: dict[BranchEnd, BranchEnd] = {}
    for ends in ends_by_node.values():
        clockwise = sorted(ends, key=headings.__getitem__)
        successors |= {_get_opposite_end(end): clockwise[index - 1] for index, end in enumerate(clockwise)}
    faces = []
    while successors:
        walk = [next(reversed(successors))]
        while (successor := successors.pop(walk[-1])) != walk[0]:
            walk.append(successor)
        members = set(walk)
        cycle = [end for end in walk if _get_opposite_end(end) not in members]  # without dangling branches
        if cycle:
            outline = np.vstack(
                [branch.get_points_from(side)[:, :2] for branch, side in cycle], dtype=np.float32
            )
            area = cv2.contourArea(outline, oriented=True)
            # Small faces are mostly letters and arrowheads, unless they are round and on a long line.
            is_bubble = area > _MIN_BUBBLE_CIRCULARITY * cv2.arcLength(outline, True) ** 2 / (
                4 * np.pi
            ) and any(
                len(other.points) > _MIN_LONG_LENGTH * width and other is not branch
                for branch, side in cycle
                for other, _ in ends_by_node[branch.get_node(side)]
            )
            if is_bubble or area > (_MIN_FACE_SIDE * width) ** 2:
                faces.append((area / cv2.contourArea(cv2.convexHull(outline)), cycle))
    pairs, used = [], set[Branch]()
    for solidity, cycle in sorted(faces, key=lambda face: -face[0]):
        if solidity > _MIN_FACE_SOLIDITY and used.isdisjoint(branch for branch, _ in cycle):
            corners = [
                [_get_opposite_end(previous), end]
                for previous, end in pairwise([cycle[-1], *cycle])
                if previous[0].get_node(1 - previous[1]) == end[0].get_node(end[1])
            ]
            # A cell between crossing lines is convex too, but the lines continue past its corners.
            cut_line_count = sum(
                _compute_angle(headings[arm], headings[other]) > 180 - _MAX_LONG_TURN
                for corner in corners
                if _compute_angle(*(headings[end] for end in corner)) < 180 - _MIN_CORNER_TURN
                for arm in corner
                for other in ends_by_node[arm[0].get_node(arm[1])]
                if len(other[0].points)
                > (_MIN_THROUGH_LENGTH if _get_opposite_end(other) in tips else _HEADING_LENGTH) * width
            )
            if cut_line_count <= _MAX_CUT_LINES:
                used.update(branch for branch, _ in cycle)
                pairs += corners
    return pairs


def _measure_heading(end: BranchEnd, width: float) -> float:
    """Return the direction in degrees in which a branch leaves its junction, past the distorted part."""
    points = end[0].get_points_from(end[1])
    far = min(len(points) - 1, round(_HEADING_LENGTH * width))
    x, y = points[far, :2] - points[min(round(width), far // 3), :2]
    return degrees(atan2(y, x))


def _compute_angle(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)


def _pair_at_junction(
    ends: list[BranchEnd], headings: dict[BranchEnd, float], tips: set[BranchEnd], width: float
) -> list[list[BranchEnd]]:
    """Return the pairs of ends that one stroke joins: barbs, straight runs, and the two arms of a fork."""
    long = {end for end in ends if len(end[0].points) > _MIN_LONG_LENGTH * width}
    # Each option is (priority, cost, first, second, stem).
    options: list[tuple[int, float, BranchEnd, BranchEnd, BranchEnd | None]] = []
    for first, second in combinations(ends, 2):
        spread = _compute_angle(headings[first], headings[second])
        # Joining two symbols does more harm than splitting one, so long lines must be unambiguous.
        has_competitor = any(
            _compute_angle(headings[competitor], headings[arm]) < _MIN_COMPETING_ANGLE
            for competitor in long - {first, second}
            for arm in long & {first, second}
        )
        if (turn := 180 - spread) < (_MAX_TURN if len(long) < 3 else _MAX_LONG_TURN) and not has_competitor:
            options.append((_STRAIGHT if turn < _MAX_STRAIGHT_TURN else _BENT, turn, first, second, None))
        have_tips = {_get_opposite_end(first), _get_opposite_end(second)} <= tips
        for stem in ends:
            left, right = (_compute_angle(headings[arm], headings[stem]) for arm in (first, second))
            if stem in (first, second) or spread < abs(left - right) + 1:  # both arms are on one side
                continue
            if have_tips and max(left, right) < _MAX_BARB_ANGLE:
                options.append((_BARBS, left + right, first, second, stem))
            elif len(long) < 3 and abs(left - right) < _MAX_FORK_ASYMMETRY:
                options.append((_FORK, abs(left - right), first, second, stem))
    free, pairs = set(ends), []
    for priority, _, first, second, optional_stem in sorted(options, key=lambda option: option[:2]):
        if {first, second, optional_stem or first} <= free:
            free -= {first, second, optional_stem} if priority == _BARBS else {first, second}
            pairs.append([first, second])
    if len(free) == 2 and len(ends) == 5:  # the corner at which an arrowhead points
        pairs.append([end for end in ends if end in free])
    return pairs


def _smooth_stroke(points: Floats, width: float) -> Floats:
    points = resample_path(points, lambda length: int(length / max(1, width / 3)) + 2)
    if len(points) > 4:
        points[1:-1] = cv2.GaussianBlur(points, (1, 11), 0, sigmaY=1.3, borderType=cv2.BORDER_REPLICATE)[1:-1]
    points = np.vstack([points[:-1:2], points[-1]])
    return points[::-1] if (points[-1] - points[0]) @ (1, 1.2) < 0 else points
