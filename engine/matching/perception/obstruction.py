"""The parts between each pair, with distances from its three connecting lines (Veselova 2003, 5.4)."""

from collections.abc import Iterator

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, Ints, dot, norm, normalize_vectors
from inklogic.matching.perception.measurements import PartMeasurements, format_facts

STEPS_PER_SIZE = 20
MAX_STEPS = 70  # beyond this, a part obstructs by less than 0.5%


def build_obstruction_facts(measured: PartMeasurements, boundary_degrees: int) -> Iterator[str]:
    parts, samples = measured.parts, measured.figures.samples
    a, b = np.triu_indices(len(samples), 1)
    is_distinct = norm(parts.center[a] - parts.center[b]) > EPSILON
    a, b = a[is_distinct], b[is_distinct]
    is_between = np.ones((len(a), *samples.shape[:2]), dtype=bool)
    for source, target in ((a, b), (b, a)):
        inward, threshold = _get_half_planes(measured, source, target, boundary_degrees)
        is_between &= dot(samples, inward[:, None, None]) > threshold[:, None, None]
    pair, part = np.nonzero(
        is_between.any(axis=2) & (measured.indices != a[:, None]) & (measured.indices != b[:, None])
    )

    centers = shapely.points(parts.center)
    lines = [shapely.shortest_line(centers[a], centers[b])]
    lines += [
        shapely.shortest_line(centers[source], parts.geometry[target]) for source, target in ((a, b), (b, a))
    ]
    distances = shapely.distance(np.array(lines)[:, pair], parts.geometry[part])
    steps = np.rint(STEPS_PER_SIZE * distances / np.minimum(parts.size[a], parts.size[b])[pair]).clip(
        max=MAX_STEPS
    )
    is_near = steps.min(axis=0) < MAX_STEPS
    return format_facts(
        "in_between", a[pair[is_near]], b[pair[is_near]], part[is_near], *steps[:, is_near].astype(int)
    )


def _get_half_planes(
    measured: PartMeasurements, source: Ints, target: Ints, degrees: int
) -> tuple[Floats, Floats]:
    """Return a normal and a threshold for each pair: the half-plane from `source` that faces `target`."""
    parts = measured.parts
    direction = normalize_vectors(parts.center[target] - parts.center[source])
    normal = parts.axis[source][:, ::-1] * [-1, 1]
    facing = dot(normal, direction)
    is_transverse = (measured.kinds[source] == "line") & (np.abs(facing) >= np.sin(np.radians(degrees)))
    inward = np.where(is_transverse[:, None], normal * np.sign(facing)[:, None], direction)
    nearest = dot(measured.figures.samples[source], inward[:, None]).max(axis=1)
    # A part that ends on a line from behind may overshoot by noise. A part joined to its end is inside.
    return inward, nearest + np.where(is_transverse, measured.offset / 2, -measured.offset)
