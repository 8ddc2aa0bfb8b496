"""Summarizes the parts of a drawing in English: its closed outline, and what lies in or around it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, get_box_center, norm
from inklogic.geometry.primitives.primitive import CHAINED
from inklogic.geometry.relations.patterns import ZONE_STEP, locate_in_box
from inklogic.geometry.relations.vocabulary import ZONES
from inklogic.language.english import get_head_noun, join_phrases, phrase_count
from inklogic.language.forms import Argument

MAX_SEARCH_STEPS = 5_000
MAX_AXIS_DEGREES = 20  # from the horizontal or the vertical, for a line that is called so
MIN_STRAIGHTNESS = 0.95  # chord over length
MAX_LOOP_OPENING = 0.25  # chord over length
MAX_OUTLINE_GAP = 0.35  # of the shorter of the two sides
MAX_SIMILAR_RATIO = 1.25
MAX_ROUND_RATIO = 1.3
MIN_OUTLINE_RATIO = 0.6  # of the drawing's size, for an ellipse
MAX_LISTED_NOUNS = 4
_BOX_CORNERS = {"top left", "top right", "bottom left", "bottom right"}


class PartPath(NamedTuple):
    name: str
    kind: str
    points: Floats  # shaped (sample, xy)

    @property
    def center(self) -> Floats:
        return get_box_center(self.points)

    @property
    def length(self) -> float:
        return float(norm(np.diff(self.points, axis=0)).sum())

    @property
    def is_straight(self) -> bool:
        chord = float(norm(self.points[-1] - self.points[0]))
        return self.kind == "line" or (self.kind == "curve" and chord > MIN_STRAIGHTNESS * self.length)

    @property
    def is_round(self) -> bool:
        spreads = np.linalg.svd(self.points - self.points.mean(axis=0), compute_uv=False)
        return bool(spreads[0] < MAX_ROUND_RATIO * spreads[1])

    @property
    def orientation(self) -> str:
        run, rise = np.abs(self.points[-1] - self.points[0])
        degrees = np.degrees(np.arctan2(rise, run))
        return (
            "horizontal"
            if degrees < MAX_AXIS_DEGREES
            else "vertical"
            if degrees > 90 - MAX_AXIS_DEGREES
            else "slanted"
        )


def name_zone(point: Floats, points: Floats) -> str:
    """Return the cell of a 3 by 3 grid over `points` that holds `point`, such as "top left"."""
    cell = np.rint(locate_in_box(point, points.min(axis=0), points.max(axis=0)) / ZONE_STEP)
    return next(name for name, zone in ZONES.items() if zone == tuple(cell)).replace("-", " ")


def find_outline(parts: Sequence[PartPath], connections: Iterable[Sequence[Argument]]) -> list[int]:
    """Return the parts, in order, of the cycle with the most area for its length, or [] if there is none.

    `connections` has the two arguments of each `connects` constraint.
    """
    neighbors = defaultdict(set)
    for first, second in connections:
        if {first.point, second.point} <= {"start", "end"}:
            a, b = ((argument.parts[0], argument.point == "end") for argument in (first, second))
            neighbors[a].add(b)
            neighbors[b].add(a)
    cycles: dict[frozenset[int], list[int]] = {}
    stack = [([part], True) for part in range(len(parts))]  # a path, and the end by which it leaves
    for _ in range(MAX_SEARCH_STEPS):
        if not stack:
            break
        path, exit_end = stack.pop()
        for part, entry_end in sorted(neighbors[path[-1], exit_end]):
            if (part, entry_end) == (path[0], False):
                cycles.setdefault(frozenset(path), path)
            elif part > path[0] and part not in path:
                stack.append(([*path, part], not entry_end))

    def measure_compactness(cycle: list[int]) -> float:
        hull = shapely.multipoints(np.concatenate([parts[part].points for part in cycle])).convex_hull
        return round(float(hull.area) / (sum(parts[part].length for part in cycle) + EPSILON), 6)

    return max(cycles.values(), key=measure_compactness, default=[])


def find_outline_with_gap(parts: Sequence[PartPath], connections: Sequence[Sequence[Argument]]) -> list[int]:
    """Return an outline of three or more lines that closing one small gap would complete, or []."""
    ends = [
        (index, name, part.points[position])
        for index, part in enumerate(parts)
        if part.kind == "line"
        for name, position in (("start", 0), ("end", -1))
    ]
    gaps = sorted(
        (float(norm(p - q)), Argument((a,), a_end), Argument((b,), b_end))
        for (a, a_end, p), (b, b_end, q) in combinations(ends, 2)
        if a != b and norm(p - q) < MAX_OUTLINE_GAP * min(parts[a].length, parts[b].length)
    )
    outlines = (find_outline(parts, [*connections, pair]) for _, *pair in gaps)
    return next((outline for outline in outlines if len(outline) >= 3), [])


def summarize_parts(parts: Sequence[PartPath], outline: Sequence[int], has_gap: bool = False) -> str:
    """Return a noun phrase such as "three straight sides, with a bubble at the right"."""
    sides = [parts[index] for index in outline]
    if not sides and (largest := max(parts, key=lambda part: part.length)).kind == "ellipse":
        extent = np.ptp(np.concatenate([part.points for part in parts]), axis=0).max()
        sides = [largest] * bool(np.ptp(largest.points, axis=0).max() > MIN_OUTLINE_RATIO * extent)
    others = [part for part in parts if all(part is not side for side in sides)]
    if not sides:
        return _list_parts(others, [""] * len(others), parts)
    outline_points = np.concatenate([side.points for side in sides])
    hull, all_points = (
        shapely.multipoints(outline_points).convex_hull,
        np.concatenate([part.points for part in parts]),
    )
    positions = [
        " inside"
        if shapely.contains_xy(hull, *part.center)
        else f" at the {name_zone(part.center, all_points)}"
        for part in others
    ]
    description = _describe_outline(sides, has_gap)
    if others:
        return f"{description}, with {_list_parts(others, positions, parts)}"
    corners = _name_corners(sides, outline_points)
    return description + f", with corners at the {join_phrases(corners)}" * bool(corners)


def _describe_outline(sides: Sequence[PartPath], has_gap: bool) -> str:
    if len(sides) == 1:
        return "a round outline" if sides[0].is_round else "an oval outline"
    straight = [side for side in sides if side.is_straight]
    counts = {"straight side": len(straight), "curved side": len(sides) - len(straight)}
    text = join_phrases([phrase_count(count, noun) for noun, count in counts.items() if count])
    lengths = [side.length for side in sides]
    is_regular = len(straight) == len(sides) and max(lengths) < MAX_SIMILAR_RATIO * min(lengths)
    return f"a {'nearly ' * has_gap}closed outline of {text}{' of similar length' * is_regular}"


def _name_corners(sides: Sequence[PartPath], points: Floats) -> list[str]:
    """Return the zones of the corners of a triangle or quadrilateral, unless it is an upright box."""
    if len(sides) not in (3, 4) or not all(side.is_straight for side in sides):
        return []
    zones = set()
    for side, following in zip(sides, [*sides[1:], sides[0]], strict=True):
        ends = side.points[[0, -1]]
        gaps = norm(ends[:, None] - following.points[[0, -1]]).min(axis=1)
        zones.add(name_zone(ends[gaps.argmin()], points))
    order = ("top", "bottom", "left", "right", "center")
    is_informative = len(zones) == len(sides) and zones != _BOX_CORNERS
    return sorted(zones, key=lambda zone: list(map(order.index, zone.split()))) if is_informative else []


def _list_parts(parts: Sequence[PartPath], positions: Sequence[str], all_parts: Sequence[PartPath]) -> str:
    groups: dict[tuple[str, str], list[PartPath]] = defaultdict(list)
    for part, position in sorted(
        zip(parts, positions, strict=True), key=lambda pair: -round(pair[0].length, 6)
    ):
        groups[_get_noun(part, all_parts), position].append(part)
    phrases = [phrase_count(len(members), noun) + position for (noun, position), members in groups.items()]
    if unlisted := sum(map(len, list(groups.values())[MAX_LISTED_NOUNS:])):
        phrases[MAX_LISTED_NOUNS:] = [phrase_count(unlisted, "smaller part")]
    return join_phrases(phrases)


def _get_noun(part: PartPath, parts: Sequence[PartPath]) -> str:
    if "," in part.kind:
        return "zigzag" if part.kind == f"line, {CHAINED}" else f"{part.kind.partition(',')[0]} pattern"
    owner = part.name.rpartition(".")[0]
    is_only_member = owner and sum(other.name.startswith(f"{owner}.") for other in parts) == 1
    noun = get_head_noun(owner if is_only_member else part.name)
    if part.is_straight and noun in (None, "bar", "stem", "side"):
        return f"{part.orientation} {noun if noun in ('bar', 'stem') else 'line'}"
    if part.kind == "ellipse" and noun in (None, "outline"):
        return "circle" if part.is_round else "oval"
    if (
        part.kind == "curve"
        and noun not in (None, "curve")
        and all(part.length >= other.length for other in parts)
    ):
        if norm(part.points[-1] - part.points[0]) < MAX_LOOP_OPENING * part.length:
            return f"closed {noun}" if len(parts) == 1 else str(noun)
        return f"{'straight' if part.is_straight else 'bent'} {noun}"
    return noun or part.kind
