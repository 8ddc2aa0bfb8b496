"""Finds the lines, grids and dots of the paper among the paths of a vector file."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from inklogic.core.arrays import Floats, cross
from inklogic.core.colors import BLACK
from inklogic.core.sketch import Pen
from inklogic.formats.raw_page import VectorPath

MIN_RULE_COUNT = 5
_MIN_SPAN = 0.6  # of the page's width or height
_EDGE_TO_EDGE_SPAN = 0.97


def find_ruling(paths: Sequence[VectorPath], page_size: Floats) -> set[int]:
    """Return the indices of the paths that are paper. `page_size` is (0, 0) if the file gives none."""
    indices = [index for index, path in enumerate(paths) if len(path.points)]
    if not indices:
        return set()
    if not page_size.all():
        page_size = np.ptp(np.vstack([paths[index].points for index in indices]), axis=0) + 1e-9
    by_style: dict[tuple[Pen, float], list[int]] = defaultdict(list)
    for index in indices:
        by_style[paths[index].pen, paths[index].opacity].append(index)
    ruling: set[int] = set()
    for group in by_style.values():
        if len(group) >= MIN_RULE_COUNT:
            ruling |= _find_rules(paths, group, page_size) | _find_lattice(paths, group, page_size)
    if not ruling:
        return ruling
    # Margins and major grid lines have styles of their own. They are drawn before the ink.
    for index in indices:
        if index not in ruling:
            points = paths[index].points
            if not (_is_straight(points) and (np.ptp(points, axis=0) >= 0.85 * page_size).any()):
                break
            ruling.add(index)
    return ruling


def _compute_darkness(path: VectorPath) -> float:
    return (1 - sum(bytes.fromhex((path.pen.colour or BLACK)[1:])) / 765) * path.opacity


def _is_faint(paths: Sequence[VectorPath], family: Sequence[int]) -> bool:
    """Return whether `family` is pale, or thinner than all ink in other styles."""
    sample = paths[family[0]]
    other_widths = [path.pen.width for path in paths if path.pen != sample.pen and path.pen.width]
    is_thin = bool(other_widths) and (sample.pen.width or 0) < 0.6 * np.median(other_widths)
    return bool(_compute_darkness(sample) < 0.5 or is_thin)


def _is_straight(points: Floats) -> bool:
    extent, chord = np.ptp(points, axis=0), points[-1] - points[0]
    if extent.min() < 4e-3 * extent.max():  # a rule may be a thin rectangle
        return True
    return bool(chord.any() and np.abs(cross(points - points[0], chord)).max() <= 1e-3 * (chord @ chord))


def _count_regular_positions(values: Floats, extent: float) -> int:
    """Return the number of distinct values, or 0 unless they are evenly spaced over much of `extent`."""
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > 1e-3 * extent]
    if len(gaps) + 1 < MIN_RULE_COUNT or gaps.sum() < 0.8 * _MIN_SPAN * extent:
        return 0
    is_regular = np.abs(gaps / np.percentile(gaps, 50, method="lower") - 1) < 0.06
    return len(gaps) + 1 if is_regular.mean() >= 0.6 else 0


def _find_rules(paths: Sequence[VectorPath], group: list[int], page_size: Floats) -> set[int]:
    lines = [index for index in group if _is_straight(paths[index].points)]
    if len(lines) < MIN_RULE_COUNT:
        return set()
    corners = np.array([paths[index].points.min(axis=0) for index in lines])
    spans = np.array([np.ptp(paths[index].points, axis=0) for index in lines]) / page_size
    is_long = (spans.max(axis=1) >= _MIN_SPAN) & (spans.min(axis=1) < 6e-3)
    for axis in (0, 1):
        is_rule = is_long & (spans[:, axis] >= _MIN_SPAN)
        if not (count := _count_regular_positions(corners[is_rule, 1 - axis], page_size[1 - axis])):
            continue
        if _is_faint(paths, group):
            # A style that draws nothing but lines is all paper, which covers isometric grids.
            return set(lines) if len(lines) == len(group) else set(np.array(lines)[is_long].tolist())
        if count >= 2 * MIN_RULE_COUNT and spans[is_rule, axis].min() >= _EDGE_TO_EDGE_SPAN:
            return set(np.array(lines)[is_long].tolist())
    return set()


def _find_lattice(paths: Sequence[VectorPath], group: list[int], page_size: Floats) -> set[int]:
    """Return the dots, crosses or cells of one size that fill a regular lattice."""
    by_size: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index in group:
        by_size[tuple(np.rint(400 * np.ptp(paths[index].points, axis=0) / page_size + 0.013))].append(index)
    lattice: set[int] = set()
    for size, family in by_size.items():
        if len(family) >= MIN_RULE_COUNT**2 and (max(size) <= 4 or _is_faint(paths, family)):
            corners = np.array([paths[index].points.min(axis=0) for index in family])
            columns, rows = (_count_regular_positions(corners[:, axis], page_size[axis]) for axis in (0, 1))
            if len(family) >= 0.45 * columns * rows > 0:
                lattice.update(family)
    return lattice
