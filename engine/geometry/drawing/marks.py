"""The marks that stand for a constraint between two figures (Veselova 2003, section 5.8.2).

A dashed line through two centers is `above-centered` or `right-centered`, and one between them is a diagonal
position. A dashed ray is `above`, `below`, `left` or `right`. A square at the crossing is `perpendicular`,
and a line across with two squares is `parallel`. Two ticks on both lines are `same-length`; three against two
are `longer`.
"""

from collections.abc import Iterator

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, cross, dot, get_box_center, norm, normalize_vectors

_AXES = {"above": 1, "below": 1, "left": 0, "right": 0}
_TICK_POSITIONS = (0.3, 0.7, 0.42, 0.58, 0.18, 0.82, 0.08, 0.92)  # fractions of a line
TICK_KINDS = ("same length", "longer")
# The kind of mark of each relation that has one.
MARK_KINDS = {
    **dict.fromkeys(("above-centered", "right-centered"), "centred"),
    **dict.fromkeys(_AXES, "beside"),
    **{f"{row}-{side}": "diagonal" for row in ("upper", "lower") for side in ("left", "right")},
    "perpendicular": "perpendicular",
    "parallel": "parallel",
    "same-length": "same length",
    "longer": "longer",
}

Mark = tuple[Floats, bool]  # its points (one for a dot), and whether it is dashed


def build_marks(relation: str, a: Floats, b: Floats, size: float, tick_slot: int) -> Iterator[Mark]:
    """Yield the marks for `relation` between the paths `a` and `b`.

    `size` is the side of a right angle's square. `tick_slot` selects the position of ticks along a line.
    """
    match kind := MARK_KINDS[relation]:
        case "same length" | "longer":
            position = _TICK_POSITIONS[tick_slot % len(_TICK_POSITIONS)]
            yield from _build_ticks(a, position, 3 if kind == "longer" else 2, size)
            yield from _build_ticks(b, position, 2, size)
        case "perpendicular":
            axis_a, axis_b = normalize_vectors(a[-1] - a[0]), normalize_vectors(b[-1] - b[0])
            corner = a[0] + axis_a * cross(b[0] - a[0], axis_b) / (cross(axis_a, axis_b) or EPSILON)
            yield _build_square(
                corner, _orient_axis(a, corner, axis_a), _orient_axis(b, corner, axis_b), size
            )
        case "parallel":
            axis, start = normalize_vectors(b[-1] - b[0]), get_box_center(a)
            foot = b[0] + axis * dot(start - b[0], axis)
            yield np.array([start, foot]), False
            yield _build_square(start, axis, normalize_vectors(foot - start), size)
            yield _build_square(foot, axis, normalize_vectors(start - foot), size)
        case _:
            start, end = get_box_center(b), get_box_center(a)
            yield from ((start[None], False), (end[None], False))
            if kind == "beside":
                end = np.where(np.arange(2) == _AXES[relation], end, start)
                back = size * normalize_vectors(start - end)
                side = back[::-1] * [0.5, -0.5]
                yield np.array([end + back + side, end, end + back - side]), False
            elif kind == "centred":
                overhang = 2 * size * normalize_vectors(end - start)
                start, end = start - overhang, end + overhang
            yield np.array([start, end]), True


def _orient_axis(line: Floats, corner: Floats, axis: Floats) -> Floats:
    """Return `axis` or its negation, whichever points from `corner` to the far end of `line`."""
    return axis if norm(line[-1] - corner) >= norm(line[0] - corner) else -axis


def _build_square(corner: Floats, first_axis: Floats, second_axis: Floats, size: float) -> Mark:
    return corner + size * np.array([first_axis, first_axis + second_axis, second_axis]), False


def _build_ticks(line: Floats, position: float, count: int, size: float) -> Iterator[Mark]:
    step = normalize_vectors(line[-1] - line[0]) * size / 7
    for offset in np.arange(count) - (count - 1) / 2:
        center = line[0] + position * (line[-1] - line[0]) + 3 * offset * step
        yield np.array([center + side * step[::-1] * [1, -1] for side in (-5, 5)]), False
