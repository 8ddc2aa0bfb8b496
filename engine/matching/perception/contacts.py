"""Distances between parts and their points of contact: the input facts of rules/perception/contacts.lp."""

from collections.abc import Iterator

import numpy as np
import shapely

from inklogic.core.arrays import Floats, cross, norm
from inklogic.geometry.relations import measures
from inklogic.geometry.relations.figures import COMPASS, FigureRows
from inklogic.matching.perception.measurements import PartMeasurements, format_facts
from inklogic.matching.perception.parts import to_thousandths


def build_contact_facts(measured: PartMeasurements) -> Iterator[str]:
    yield from measured.build_gap_facts()
    yield from _build_end_facts(measured)
    yield from _build_body_facts(measured)
    ellipses = np.flatnonzero(measured.kinds == "ellipse")
    yield from measured.build_protrusion_facts(measured.indices, measured.indices, ellipses, ellipses)
    samples, is_line = measured.figures.samples, measured.kinds == "line"
    a, b = measured.pairs[is_line[measured.pairs].all(axis=1)].T
    to_ends = samples[:, [0, -1]] - samples[:, None, :1]
    off_axis = np.abs(cross(measured.parts.axis[:, None, None], to_ends)).max(axis=2)
    yield from format_facts("off_axis", a, b, to_thousandths(np.minimum(off_axis[a, b], off_axis[b, a])))


def _build_end_facts(measured: PartMeasurements) -> Iterator[str]:
    ends = measured.select_ends(measured.ends)
    to_parts = shapely.distance(ends.geometry[:, None], measured.parts.geometry)
    for end, other in np.argwhere(to_parts < measured.offset).tolist():
        part, name = measured.ends[end]
        if part != other:
            yield f'end_gap({part},"{name}",{other},{to_thousandths(to_parts[end, other])}).'
            yield from _locate_contact(measured, f'end({part},"{name}")', ends.center[end], other)
    to_ends = norm(ends.center[:, None] - ends.center)
    for first, second in np.argwhere(to_ends < measured.offset).tolist():
        (a, end_of_a), (b, end_of_b) = measured.ends[first], measured.ends[second]
        if a != b:
            yield f'ends_gap({a},"{end_of_a}",{b},"{end_of_b}",{to_thousandths(to_ends[first, second])}).'


def _build_body_facts(measured: PartMeasurements) -> Iterator[str]:
    pairs = measured.pairs[measured.gaps[tuple(measured.pairs.T)] < measured.offset]
    if not len(pairs):
        return
    a, b = (FigureRows(measured.figures, column) for column in pairs.T)
    reach, (kind_a, kind_b) = measures.measure_reach(a, b), measured.kinds[pairs.T]
    for predicate, measure, applies in (
        ("crossing", measures.measure_crossing_depth, shapely.intersects(a.geometry, b.geometry)),
        (
            "tangent_gap",
            measures.measure_tangent_gap,
            (kind_a == "line") & np.isin(kind_b, ("ellipse", "arc")),
        ),
        ("shared_width", measures.measure_overlap_depth, (kind_a == "ellipse") & (kind_b == "ellipse")),
    ):
        yield from format_facts(predicate, *pairs[applies].T, to_thousandths(measure(a, b) * reach)[applies])
    nearest = shapely.centroid(shapely.shortest_line(a.geometry, b.geometry))
    # Nearly tangent figures cross twice, and their point of contact is midway between the crossings.
    midway = shapely.centroid(shapely.intersection(a.geometry, b.geometry))
    is_tangent = np.all(
        [shapely.distance(midway, side.geometry) < measured.offset for side in (a, b)], axis=0
    )
    points = shapely.get_coordinates(np.where(is_tangent, midway, nearest))
    for (first, second), point in zip(pairs.tolist(), points, strict=True):
        for part in (first, second):
            yield from _locate_contact(measured, f"between({first},{second})", point, part)


def _locate_contact(measured: PartMeasurements, term: str, point: Floats, part: int) -> Iterator[str]:
    """Yield the region of `part` that holds `point`, and its distance from each singular point."""
    samples, kind = measured.figures.samples[part], measured.kinds[part]
    if kind == "ellipse":
        low, high = measured.parts.low[part], measured.parts.high[part]
        center = (low + high) / 2
        singular = {
            name: center + (high - center) * vector for name, vector in COMPASS.items() if 0 in vector
        }
        vertical, horizontal = point[1] < center[1], point[0] < center[0]
        region = f"{'top' if vertical else 'bottom'}-{'left' if horizontal else 'right'}"
    elif kind in ("line", "arc", "curve"):
        half = len(samples) // 2
        singular = {"center" if kind == "line" else "middle": samples[half - 1 : half + 1].mean(axis=0)}
        region = "first-half" if norm(samples - point).argmin() < half else "second-half"
    else:
        return
    yield f'in_region({term},{part},"{region}").'
    for name, position in singular.items():
        yield f'from_point({term},{part},"{name}",{to_thousandths(norm(position - point))}).'
