"""The positions of a symbol's ports as matched, and under each rotation of the match."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats
from inklogic.core.solver.terms import quote_string
from inklogic.matching.ports import Port

_DIRECTIONS = np.exp(2j * np.pi * np.arange(8) / 8)
CLOSE_GAP, CLOSE_GAP_PER_SIZE = 0.25, 0.25  # from a port to where a wire arrives, in units and in sizes


class Poses(NamedTuple):
    ports: list[str]
    names: list[str]
    positions: Floats  # complex, shaped (pose, port)
    center: Floats
    size: float

    @classmethod
    def from_ports(cls, ports: dict[str, Port], hull: shapely.Geometry) -> Poses:
        """Turned ports are spread about the middle of the ink, since a poor binding may bunch them."""
        found = np.array([complex(*port.position) for port in ports.values()])
        left, top, right, bottom = hull.bounds
        center, size = np.array([left + right, top + bottom]) / 2, max(right - left, bottom - top, EPSILON)
        if len(found) == 1:
            return cls(list(map(quote_string, ports)), ["found"], found[None], center, size)
        spokes = found - found.mean()
        spokes *= (right - left + bottom - top) / 4 / (np.abs(spokes).max() + EPSILON)
        turns = np.angle(_DIRECTIONS * spokes[0].conjugate())  # symbols are mostly drawn square to the page
        turned = complex(left + right, top + bottom) / 2 + np.exp(1j * turns)[:, None] * spokes
        names = ["found", *(f"turned({degrees:z.0f})" for degrees in np.degrees(turns))]
        return cls(list(map(quote_string, ports)), names, np.vstack([found, turned]), center, size)

    def prune_turns(self, arrivals: Sequence[Floats]) -> Poses:
        """Return only the found pose if it has a wire close to each port, and no wire far from them all."""
        gaps = np.abs(self.positions[0] - np.array([complex(*point) for point in arrivals])[:, None])
        is_close = gaps.min(axis=1) < CLOSE_GAP + CLOSE_GAP_PER_SIZE * self.size
        if is_close.all() and len(set(gaps.argmin(axis=1).tolist())) == len(self.ports):
            return self._replace(names=self.names[:1], positions=self.positions[:1])
        return self

    def format_position(self, position: Floats) -> str:
        """Return x and y from the symbol's center, in percent of its size."""
        offsets = ((position - self.center) / self.size).tolist()
        return ",".join(f"{100 * min(max(offset, -10), 10):z.0f}" for offset in offsets)

    def generate_facts(self, neighbor: str, symbol: int, position: Floats) -> Iterator[str]:
        yield f"position({neighbor},{symbol},{self.format_position(position)})."
        gaps = np.rint(100 * np.abs(self.positions - complex(*position))).astype(int)
        for pose, port, gap in zip(
            self.names, gaps.argmin(axis=1).tolist(), gaps.min(axis=1).tolist(), strict=True
        ):
            yield f"nearest_port({neighbor},{symbol},{pose},{self.ports[port]},{gap})."
