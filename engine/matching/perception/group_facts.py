"""PartMeasurements of the groups that rules/perception/groups.lp formed (Veselova 2003, 5.5.4)."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from inklogic.core.arrays import Floats, norm, normalize_vectors
from inklogic.geometry.relations import patterns
from inklogic.geometry.relations.figures import FigureRows
from inklogic.matching.perception.measurements import PartMeasurements, build_box_facts, format_facts

UPRIGHT_BOX_TOLERANCE = 1.1  # a triangle has three smallest boxes, and people see the upright one


def build_group_facts(
    measured: PartMeasurements, groups: Sequence[Sequence[int]], may_turn: bool
) -> Iterator[str]:
    rows = np.array([measured.figures.group_rows(np.array([members]))[0] for members in groups], dtype=int)
    indices, figures = len(measured.indices) + np.arange(len(groups)), FigureRows(measured.figures, rows)
    for index, members in zip(indices, groups, strict=True):
        yield f"kind({index},group). member({index},({';'.join(map(str, members))}))."
    hulls = shapely.buffer(
        shapely.convex_hull(figures.geometry), 1e-4, join_style="bevel"
    )  # so that the area is never 0
    center, axis, size, thickness = _fit_bounding_boxes(hulls)
    yield from build_box_facts(indices, center, figures.low, figures.high, axis, size, thickness)

    boundaries = shapely.boundary(hulls)
    probes = shapely.line_interpolate_point(boundaries[:, None], np.linspace(0, 1, 40), normalized=True)
    is_inked = (
        shapely.distance(probes, figures.geometry[:, None])
        < np.minimum(measured.offset, thickness / 8)[:, None]
    )
    yield from format_facts("outlined", indices, np.rint(100 * is_inked.mean(axis=1)).astype(int))
    axes = {"symmetry": range(0, 180, 5)} if may_turn else {"upright-symmetry": [90], "level-symmetry": [0]}
    for name, degrees in axes.items():
        asymmetries = np.rint(1000 * patterns.measure_asymmetry(figures, degrees)).astype(int)
        yield from format_facts("asymmetry", indices, [f'"{name}"'] * len(groups), asymmetries)
    yield from measured.build_protrusion_facts(
        np.r_[measured.indices, indices], np.r_[measured.indices, rows], indices, rows
    )


def _fit_bounding_boxes(hulls: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the center, long axis, length and thickness of the smallest box around each hull."""
    upright, smallest = shapely.envelope(hulls), shapely.oriented_envelope(hulls)
    boxes = np.where(
        shapely.area(upright) <= UPRIGHT_BOX_TOLERANCE * shapely.area(smallest), upright, smallest
    )
    corners = shapely.get_coordinates(boxes).reshape(-1, 5, 2)
    sides = np.diff(corners[:, :3], axis=1)
    lengths = norm(sides)
    axis = normalize_vectors(sides[np.arange(len(sides)), lengths.argmax(axis=1)])
    return corners[:, :4].mean(axis=1), axis, lengths.max(axis=1), lengths.min(axis=1)
