"""Encodes each fragment's evidence for being wire, and the ink near each candidate and port."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.spatial import cKDTree

from inklogic.core.arrays import Floats, Geometries, degrees_between, min_by
from inklogic.core.proximity import find_neighbors
from inklogic.core.solver.terms import quote_string, to_hundredths
from inklogic.geometry.primitives.fitting import measure_bend
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.recognition.interpretation.evidence_facts import compute_nll_cost
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.wiring.stretches import measure_extents

MAX_GAP, NEAR_DISTANCE = 1.0, 0.4  # in units
PORT_RADIUS_FACTOR = 1.35
MAX_ENDS_PER_PORT = 16


def generate_wire_facts(scene: Scene) -> Iterator[Fact]:
    if (probabilities := scene.predictions.wire_probabilities) is None:
        yield from _generate_geometry_facts(scene.fragments)
    else:
        strokes = scene.fragments.stroke.tolist()
        for fragment, probability in enumerate(probabilities.tolist()):
            yield Fact(f"surprise_as_wire({fragment},{compute_nll_cost(probability)}).", [strokes[fragment]])
    yield from _generate_port_facts(scene)
    inks = [scene.candidates[index].fragments for index in scene.shortlist]
    _, hulls = scene.outlines
    for index, ink, extent in zip(scene.shortlist, inks, to_hundredths(measure_extents(hulls)), strict=True):
        yield Fact(f"extent({index},{extent}).", scene.fragments.strokes([min(ink)]))
    yield from _generate_lead_facts(scene, hulls)


def _generate_geometry_facts(fragments: Fragments) -> Iterator[Fact]:
    """Yield the measurements that plain_wires.lp uses in place of a fitted model."""
    page, chords, strokes = fragments.page, fragments.chords, fragments.stroke.tolist()
    turns = np.where(fragments.ends_stroke[:, 0], 0, degrees_between(np.roll(chords, 1, axis=0), chords))
    slants = 45 - np.abs(np.degrees(np.arctan2(chords[:, 1], chords[:, 0])) % 90 - 45)
    columns: list[Floats | list[int]] = [
        to_hundredths(measure_bend(fragments.samples)),
        turns,
        slants,
        to_hundredths(page.extents[strokes]),
    ]
    for fragment, row in enumerate(np.column_stack(columns).astype(int).tolist()):
        yield Fact(f"fragment_form({fragment},{', '.join(map(str, row))}).", [strokes[fragment]])
    endpoints = shapely.points(page.ends.reshape(-1, 2))
    queries, hits, distances = find_neighbors(endpoints, page.geometry, MAX_GAP)
    is_other = queries // 2 != hits
    gaps = min_by(queries[is_other], distances[is_other], len(endpoints), MAX_GAP)
    for endpoint, gap in enumerate(to_hundredths(gaps)):
        stroke, side = divmod(endpoint, 2)
        yield Fact(f"pen_end({fragments.of_stroke[stroke][-side]},{side},{gap}).", [stroke])


def _generate_lead_facts(scene: Scene, hulls: Geometries) -> Iterator[Fact]:
    """Yield the fragments whose stroke ends near a candidate's convex hull."""
    fragments, inks = scene.fragments, [scene.candidates[index].fragments for index in scene.shortlist]
    end_fragments, sides = np.nonzero(fragments.ends_stroke)
    positions, hits, _ = find_neighbors(
        hulls, shapely.points(fragments.ends[end_fragments, sides]), NEAR_DISTANCE
    )
    for position, lead in zip(positions.tolist(), end_fragments[hits].tolist(), strict=True):
        if lead not in inks[position]:
            strokes = fragments.strokes([min(inks[position]), lead])
            yield Fact(f"lead({scene.shortlist[position]},{lead}).", strokes)


def _generate_port_facts(scene: Scene) -> Iterator[Fact]:
    endpoints = scene.fragments.ends.reshape(-1, 2)
    ports = [
        (index, name, port)
        for index in scene.shortlist
        if scene.candidates[index].label not in scene.domain.links
        for name, port in scene.candidates[index].ports.items()
    ]
    positions = np.array([port.position for _, _, port in ports]).reshape(-1, 2)
    distances, hits = cKDTree(endpoints).query(
        positions, range(1, min(MAX_ENDS_PER_PORT, len(endpoints)) + 1)
    )
    for (index, name, port), nearest, gaps in zip(
        ports, (hits // 2).tolist(), distances.tolist(), strict=True
    ):
        ink = scene.candidates[index].fragments
        others = [(fragment, gap) for fragment, gap in zip(nearest, gaps, strict=True) if fragment not in ink]
        radius = max(NEAR_DISTANCE, PORT_RADIUS_FACTOR * port.radius)
        near = sorted({fragment for fragment, gap in others if gap < radius})
        atoms = [f"near_port({index},{quote_string(name)},{fragment})." for fragment in near]
        gap = round(100 * min(max((others[0][1] if others else gaps[-1]) - port.radius, 0), MAX_GAP))
        # For a fitted form the scorer sees the wires, so the gap has no cost of its own.
        predicate = "fitted_port_gap" if scene.appearances[index].is_fitted_form else "port_gap"
        atoms.append(f"{predicate}({index},{quote_string(name)},{gap}).")
        yield Fact(" ".join(atoms), scene.fragments.strokes([min(ink), *near]))
