"""Finds enclosures by casting rays left, right, up and down, which tolerates gaps and pen lifts."""

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Geometries


def measure_enclosures(origins: Floats, lines: Geometries) -> Floats:
    """Return the diagonal of the box that `lines` form around each of (n, 2) `origins`; inf if it is open."""
    points, line = shapely.get_coordinates(lines, return_index=True)
    is_segment = line[1:] == line[:-1]
    starts, ends = points[:-1][is_segment] - origins[:, None], points[1:][is_segment] - origins[:, None]
    sides: list[Floats] = []
    for along, across in ((0, 1), (1, 0)):
        before, after = starts[..., across], ends[..., across]
        crosses = (before > 0) != (after > 0)
        fraction = before / np.where(crosses, before - after, 1)
        hits = starts[..., along] + fraction * (ends[..., along] - starts[..., along])
        ahead, behind = (ray.min(1, initial=np.inf, where=crosses & (ray > 0)) for ray in (hits, -hits))
        sides.append(ahead + behind)
    diagonals: Floats = np.hypot(sides[0], sides[1])
    return diagonals


def get_box_centers(geometries: Geometries) -> Floats:
    centers: Floats = shapely.bounds(geometries).reshape(-1, 2, 2).mean(axis=1)
    return centers
