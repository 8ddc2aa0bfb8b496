"""Solves equality constraints between coordinates, each of which has a bounded displacement."""

from dataclasses import dataclass

import numpy as np

from inklogic.core.arrays import Floats


@dataclass(eq=False)
class _Group:
    """Coordinates that move together. `low`, `high` and `total` refer to the first member."""

    members: list[int]
    low: float
    high: float
    total: float
    weight: float


class Alignment:
    """Constraints are applied greedily: one that conflicts with earlier ones is rejected."""

    def __init__(self) -> None:
        self.initial_positions: list[Floats] = []
        self._groups: tuple[list[_Group], list[_Group]] = [], []
        self._offsets: tuple[list[float], list[float]] = [], []

    def add(self, position: Floats, slack: float, weight: float = 1.0) -> int:
        """Add a point that may move by `slack` on each axis, and return its index."""
        for value, groups, offsets in zip(position.tolist(), self._groups, self._offsets, strict=True):
            groups.append(
                _Group([len(self.initial_positions)], value - slack, value + slack, value * weight, weight)
            )
            offsets.append(0.0)
        self.initial_positions.append(position)
        return len(self.initial_positions) - 1

    def constrain(self, axis: int, first: int, second: int, offset: float = 0.0) -> bool:
        """Require `first` = `second` + `offset` on `axis`, and return whether that is feasible."""
        groups, offsets = self._groups[axis], self._offsets[axis]
        merged, kept, shift = groups[first], groups[second], offsets[second] + offset - offsets[first]
        if merged is kept:
            return abs(shift) < 1e-6
        if len(merged.members) > len(kept.members):
            merged, kept, shift = kept, merged, -shift
        low, high = max(kept.low, merged.low - shift), min(kept.high, merged.high - shift)
        if low > high:
            return False
        kept.low, kept.high = low, high
        kept.total += merged.total - shift * merged.weight
        kept.weight += merged.weight
        kept.members += merged.members
        for member in merged.members:
            groups[member] = kept
            offsets[member] += shift
        return True

    def constrain_point(self, first: int, second: int, offset: Floats) -> None:
        for axis, value in enumerate(offset.tolist()):
            self.constrain(axis, first, second, value)

    def get_position(self, index: int) -> Floats:
        groups = (groups[index] for groups in self._groups)
        origins = [min(max(group.total / group.weight, group.low), group.high) for group in groups]
        position: Floats = np.add(origins, [offsets[index] for offsets in self._offsets])
        return position
