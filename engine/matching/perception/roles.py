"""Names the parts and groups of a drawing by role and position, such as `left_side` or `bubble`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.geometry.primitives.primitive import CHAINED
from inklogic.matching.perception.summary import PartPath, name_zone

MAX_BUBBLE_RATIO, MAX_SIDE_BUBBLE_RATIO = 0.35, 0.45  # of the drawing's size
MIN_SPACING_RATIO = 0.05  # between two parts that are told apart by position
_LINE_ROLES = {"horizontal": "bar", "vertical": "stem", "slanted": "diagonal"}
_RANK_NAMES = (("left", "middle", "right"), ("top", "middle", "bottom"))  # along x and along y


def choose_role(index: int, parts: Sequence[PartPath], outline: Sequence[int]) -> str:
    """Return the role of `parts[index]`, which other parts may share."""
    part, points = parts[index], np.concatenate([part.points for part in parts])
    if "," in part.kind:
        return "zigzag" if part.kind == f"line, {CHAINED}" else "pattern"
    if part.kind == "ellipse":
        is_beside_outline = bool(outline) and name_zone(part.center, points) != "center"
        max_ratio = MAX_SIDE_BUBBLE_RATIO if is_beside_outline else MAX_BUBBLE_RATIO
        if np.ptp(part.points, axis=0).max() < max_ratio * np.ptp(points, axis=0).max():
            return "bubble"
        return "outline" if not outline and part.length >= max(other.length for other in parts) else "ring"
    if part.kind in ("arc", "curve"):
        return f"{name_zone(part.center, points).replace(' ', '_').replace('center', 'main')}_{part.kind}"
    if part.kind != "line":
        return part.kind
    if index not in outline:
        return _LINE_ROLES[part.orientation]
    center = np.concatenate([parts[side].points for side in outline]).mean(axis=0)
    normal = (part.points[-1] - part.points[0])[::-1] * [1, -1]
    x, y = normal if normal @ (part.center - center) > 0 else -normal  # points out of the outline
    side = "left" if x < 0 else "right"
    if part.orientation == "horizontal":
        return "top" if y < 0 else "bottom"
    return (
        f"{side}_side" if part.orientation == "vertical" else f"{'upper' if y < 0 else 'lower'}_{side}_side"
    )


def make_unique_names(
    roles: Mapping[int, str], centers: Mapping[int, Floats], points: Floats
) -> dict[int, str]:
    """Return a distinct name for each key of `roles`. A shared role gets a position, or else a number."""
    keys_by_role = defaultdict(list)
    for key, role in roles.items():
        keys_by_role[role].append(key)
    names = {}
    for role, keys in keys_by_role.items():
        is_positional = "_" in role or role in ("top", "bottom")
        prefixes = [] if is_positional else _name_positions(np.array([centers[key] for key in keys]), points)
        for index, key in enumerate(keys):
            names[key] = (
                role if len(keys) == 1 else f"{prefixes[index]}_{role}" if prefixes else f"{role}{index + 1}"
            )
    return names


def _name_positions(centers: Floats, points: Floats) -> list[str]:
    """Return a distinct position word for each of `centers`, or [] if they are too close."""
    axis = int(np.ptp(centers, axis=0).round(6).argmax())
    coordinates = centers[:, axis]
    min_spacing = MIN_SPACING_RATIO * np.ptp(points, axis=0).max()
    if len(centers) in (2, 3) and np.diff(np.sort(coordinates)).min() > min_spacing:
        words = _RANK_NAMES[axis][:: 4 - len(centers)]
        return [words[rank] for rank in coordinates.argsort().argsort()]
    zones = [name_zone(center, points).replace(" ", "_") for center in centers]
    return zones if len(set(zones)) == len(zones) else []
