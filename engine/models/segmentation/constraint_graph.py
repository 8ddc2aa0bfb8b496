"""Fragments as lines, arcs and ellipses, and the constraints between neighbors (Cates 2009, table 3.2)."""

from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, Ints, mask_top_k, norm
from inklogic.core.proximity import find_neighbors
from inklogic.geometry.primitives.fitting import measure_bend
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.primitives.runs import MAX_LINE_BEND, is_ellipse
from inklogic.geometry.relations.figures import FIRST_END, SECOND_END, Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE, VOCABULARY

CONSTRAINTS = ("connects", "touches", "intersects", "contains", "parallel", "perpendicular", "same-length")
MAX_NEIGHBORS = 6


class ConstraintGraph(NamedTuple):
    kinds: list[str]
    pairs: Ints
    holds: Bools  # shaped (pair, constraint)


def build_constraint_graph(fragments: Fragments, chosen: Ints, max_distance: float) -> ConstraintGraph:
    """Return the graph of the `chosen` fragments, with edges between those within `max_distance` units."""
    samples = fragments.samples[chosen]
    kinds = classify_fragments(samples)
    figures = Figures([Primitive(kind, frozenset(), path) for kind, path in zip(kinds, samples, strict=True)])
    geometry, centers = fragments.geometry[chosen], figures.columns["center"]
    # The convex hull makes an ellipse a neighbor of the ink inside it.
    a, b, _ = find_neighbors(shapely.convex_hull(geometry), geometry, max_distance)
    kept = (a != b) & mask_top_k(a, norm(centers[a] - centers[b]), MAX_NEIGHBORS + 1)
    keys = np.unique((np.minimum(a, b) * len(chosen) + np.maximum(a, b))[kept])
    pairs = np.column_stack(np.divmod(keys, len(chosen)))
    is_line, is_ring = (np.equal(kinds, kind)[pairs] for kind in ("line", "ellipse"))

    def check_constraint(name: str, rows: Ints, mask: Bools) -> Bools:
        result = np.zeros(len(rows), dtype=bool)
        result[mask] = VOCABULARY[name].grades(figures, rows[mask]) > FULL_GRADE / 2
        return result

    ends = [(first, second) for first in (FIRST_END, SECOND_END) for second in (FIRST_END, SECOND_END)]
    open_pairs, lines = ~is_ring.any(axis=1), is_line.all(axis=1)
    end_rows = figures.rows(pairs, np.array(ends)[:, None]).reshape(-1, 2)
    connects = check_constraint("connects", end_rows, np.tile(open_pairs, 4)).reshape(4, -1).any(axis=0)
    touches = check_constraint("touches", pairs, ~connects)
    columns = [
        connects,
        connects | touches,
        check_constraint("intersects", pairs, touches),
        check_constraint("contains", pairs, is_ring[:, 0])
        | check_constraint("contains", pairs[:, ::-1], is_ring[:, 1]),
        *(check_constraint(name, pairs, lines) for name in CONSTRAINTS[4:]),
    ]
    return ConstraintGraph(kinds, pairs, np.column_stack(columns))


def classify_fragments(samples: Floats) -> list[str]:
    kinds = np.where(measure_bend(samples) < MAX_LINE_BEND, "line", "arc").astype(object)
    bent = np.flatnonzero(kinds == "arc")
    kinds[bent[is_ellipse(samples[bent])]] = "ellipse"
    return list(kinds)
