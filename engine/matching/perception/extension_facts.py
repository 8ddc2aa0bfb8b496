"""The input facts of rules/perception/extensions.lp."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from inklogic.core.arrays import cross, degrees_between, dot, norm, normalize_vectors
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT
from inklogic.geometry.relations import curves, measures, patterns
from inklogic.geometry.relations.figures import COMPASS, FigureRows
from inklogic.geometry.relations.vocabulary import ZONES
from inklogic.matching.perception.measurements import PartEnd, PartMeasurements, format_end_term, format_facts
from inklogic.matching.perception.parts import REPEAT, to_thousandths


def build_extension_facts(
    measured: PartMeasurements, contacts: list[list[Any]], may_turn: bool
) -> Iterator[str]:
    touching = {tuple(term[1:]) for _, terms in contacts for term in terms if isinstance(term, list)}
    yield from measured.build_gap_facts()
    yield from _build_curve_facts(measured)
    yield from _build_zone_facts(measured)
    yield from _build_spacing_facts(measured)
    yield from _build_alignment_facts(measured, [end for end in measured.ends if end not in touching])
    if may_turn:
        connections = [terms for name, terms in contacts if name == "connects"]
        corners = [((a, end_a), (b, end_b)) for (_, a, end_a), (_, b, end_b) in connections]
        yield from _build_handedness_facts(measured, corners)


def _build_curve_facts(measured: PartMeasurements) -> Iterator[str]:
    arcs = np.flatnonzero(measured.kinds == "arc")
    yield from format_facts("sweep", arcs, curves.measure_sweep(measured.parts)[arcs].astype(int))
    nearest = np.argmin([curves.measure_bulge(measured.parts, vector) for vector in COMPASS.values()], axis=0)
    yield from (f'bulge({arc},"bulges-{list(COMPASS)[nearest[arc]]}").' for arc in arcs)
    for curve in np.flatnonzero(measured.kinds == "curve"):
        for rank in range(3):
            yield f"lobe({curve},{rank},{int(curves.measure_lobe(measured.parts, rank)[curve])})."


def _build_zone_facts(measured: PartMeasurements) -> Iterator[str]:
    low, high = measured.parts.low.min(axis=0), measured.parts.high.max(axis=0)
    middles = measured.figures.samples[:, SAMPLE_COUNT // 2 - 1 : SAMPLE_COUNT // 2 + 1].mean(axis=1)
    centers = [(part, point) for point in ("center", "middle") for part in measured.indices.tolist()]
    positions = np.concatenate([measured.select_ends(measured.ends).center, measured.parts.center, middles])
    cells = np.rint(patterns.locate_in_box(positions, low, high) / patterns.ZONE_STEP).astype(int).tolist()
    zone_names = {cell: name for name, cell in ZONES.items()}
    for (part, point), (x, y) in zip([*measured.ends, *centers], cells, strict=True):
        yield f'zone({part},"{point}","at-{zone_names[x, y]}").'


def _build_spacing_facts(measured: PartMeasurements) -> Iterator[str]:
    centers = measured.parts.center
    errors = norm((centers[:, None, None] + centers[None, None]) / 2 - centers[None, :, None])
    triples = np.argwhere(errors < measured.offset)
    a, b, c = triples.T
    triples = triples[(a < c) & (a != b) & (b != c) & (measured.kinds[b] != REPEAT)]
    yield from format_facts("midway", *triples.T, to_thousandths(errors[tuple(triples.T)]))


def _build_alignment_facts(measured: PartMeasurements, free_ends: Sequence[PartEnd]) -> Iterator[str]:
    points, parts = measured.select_ends(free_ends).center, np.array([part for part, _ in free_ends])
    for a, c in combinations(range(len(free_ends)), 2):
        span = float(norm(points[c] - points[a]))
        axis, relative = normalize_vectors(points[c] - points[a]), points - points[a]
        along, across = dot(relative, axis), np.abs(cross(axis, relative))
        between = (along > measured.offset) & (along < span - measured.offset) & (across < measured.offset)
        for b in np.flatnonzero(between & (parts != parts[a]) & (parts != parts[c]) & (parts[a] != parts[c])):
            terms = ",".join(format_end_term(free_ends[end]) for end in (a, int(b), c))
            yield f"ends_in_line({terms},{to_thousandths(across[b])},{to_thousandths(np.array(span))})."


def _build_handedness_facts(
    measured: PartMeasurements, corners: Sequence[tuple[PartEnd, PartEnd]]
) -> Iterator[str]:
    part_indices, end_indices = np.indices((len(measured.indices), len(measured.ends))).reshape(2, -1)
    parts = FigureRows(measured.figures, part_indices)
    ends = FigureRows(measured.figures, measured.select_ends(measured.ends).rows[end_indices])
    distances = to_thousandths(
        measures.measure_left_offset(parts, ends) * measures.measure_reach(parts, ends)
    ).tolist()
    for part, end, distance in zip(part_indices.tolist(), end_indices.tolist(), distances, strict=True):
        other, name = measured.ends[end]
        if distance > 0 and part != other:
            yield f'to_the_left({part},{other},"{name}",{distance}).'
    for a, b in corners:
        degrees = int(degrees_between(*measured.select_ends([a, b]).axis))
        yield f"corner({format_end_term(a)},{format_end_term(b)},{degrees})."
