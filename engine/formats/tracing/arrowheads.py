"""Rebuilds arrowheads whose barbs were traced apart, because the tip touches other ink."""

import numpy as np
from scipy.spatial import KDTree

from inklogic.core.arrays import Floats, cross, norm, normalize_vectors
from inklogic.formats.tracing.skeleton import Branch

# Lengths are in pen widths, and angles in degrees.
_MAX_ROOT_DISTANCE = 5
_MAX_BARB_LENGTH = 30
_MIN_BARB_ANGLE, _MAX_BARB_ANGLE = 8, 75
_SHAFT_HEADING_LENGTH = 8


def join_barbs(strokes: list[Branch], degrees: dict[int, int], width: float) -> list[Branch]:
    """Return the strokes with each pair of barbs as one V. `degrees` has each node's branch count."""
    ends = [
        (stroke, stroke.get_points_from(side), degrees[other] == 1)
        for stroke in strokes
        for side, (node, other) in enumerate(((stroke.start, stroke.end), (stroke.end, stroke.start)))
        if degrees[node] > 2 and node != other and len(stroke.points) > 2
    ]
    if not ends:
        return strokes
    roots = np.array([points[0, :2] for _, points, _ in ends])
    neighborhoods = KDTree(roots).query_ball_point(roots, _MAX_ROOT_DISTANCE * width)
    heads, used = [], set[Branch]()
    for (shaft, shaft_points, _), neighbors in zip(ends, neighborhoods, strict=True):
        heading = _measure_direction(shaft_points[: round(_SHAFT_HEADING_LENGTH * width) + 1])
        sides: dict[bool, tuple[Branch, Floats]] = {}
        for barb, points, has_tip in (ends[index] for index in sorted(neighbors)):
            if not has_tip or barb is shaft or barb in used or barb.length > _MAX_BARB_LENGTH * width:
                continue
            direction = _measure_direction(points)
            angle = np.degrees(np.arctan2(cross(heading, direction), heading @ direction))
            is_straight = norm(points[-1, :2] - points[0, :2]) > 0.7 * barb.length
            if is_straight and _MIN_BARB_ANGLE < abs(angle) < _MAX_BARB_ANGLE:
                sides.setdefault(angle > 0, (barb, points))
        if len(sides) == 2 and shaft not in used:
            (left, left_points), (right, right_points) = sides.values()
            used |= {left, right}
            tip = (left_points[:1] + right_points[:1]) / 2
            points = np.vstack(
                [left_points[: len(left_points) // 3 : -1], tip, right_points[len(right_points) // 3 + 1 :]]
            )
            heads.append(
                Branch(
                    points, *(min(barb.start, barb.end, key=degrees.__getitem__) for barb in (left, right))
                )
            )
    return [stroke for stroke in strokes if stroke not in used] + heads


def _measure_direction(points: Floats) -> Floats:
    return normalize_vectors(points[-1, :2] - points[0, :2])
