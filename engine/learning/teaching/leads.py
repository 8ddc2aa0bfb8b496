"""Leads: the wires drawn with an example. They are not parts of its shape, but they locate its ports."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats, dot, norm, normalize_vectors
from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.fitting import measure_bend, sample_paths
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.geometry.primitives.primitive import CHAINED
from inklogic.matching.perception.description import Description

# As fractions of the symbol's size.
MAX_GAP = 0.35
MIN_CONTACT_SPACING = 0.08
POINT_TOLERANCE = 0.15

# In normalized units, in which the drawing with its leads is 2 across.
MIN_LEAD_LENGTH, MAX_HOOK_LENGTH = 0.2, 0.17
MAX_LEAD_BEND = 0.08
MIN_PROTRUSION = 0.03  # beyond the symbol
MAX_SETBACK = 0.25  # from the outermost ink
MAX_FRACTION_PAST_CENTER = 0.2
MIN_OUTWARD_COSINE = 0.65  # between a lead and the direction away from the drawing's center


def find_wire_contacts(symbols: Sequence[Sequence[Floats]], wires: Sequence[Floats]) -> list[list[Floats]]:
    """Return, for each symbol's strokes, the points at which wires end. An end goes to the nearest symbol."""
    symbol_points = [np.concatenate([stroke[:, :2] for stroke in strokes]) for strokes in symbols]
    tree = shapely.STRtree(list(map(shapely.multipoints, symbol_points)))
    contacts: list[list[Floats]] = [[] for _ in symbols]
    for path in (wire[::step, :2] for wire in wires for step in (1, -1)):
        symbol = int(tree.nearest(shapely.points(path[0])))
        size, center = np.ptp(symbol_points[symbol], axis=0).max(), symbol_points[symbol].mean(axis=0)
        near_end = path[norm(path - path[0]) < MAX_GAP * size]  # the wire may overshoot
        gaps = shapely.distance(shapely.points(near_end), tree.geometries[symbol])
        if gaps[0] < MAX_GAP * size and norm(path[-1] - center) > norm(path[0] - center):
            point = near_end[gaps.argmin()]
            if all(norm(point - other) > MIN_CONTACT_SPACING * size for other in contacts[symbol]):
                contacts[symbol].append(point)
    return contacts


class _Lead(NamedTuple):
    fragments: range
    tip: Floats
    root: Floats

    def points_away_from(self, center: Floats) -> bool:
        axis, length = normalize_vectors(self.tip - self.root), norm(self.tip - self.root)
        is_outward = dot(axis, normalize_vectors(self.tip - center)) > MIN_OUTWARD_COSINE
        return bool(is_outward and dot(axis, self.root - center) > -MAX_FRACTION_PAST_CENTER * length)

    def measure_protrusion(self, points: Floats) -> float:
        return float(dot(normalize_vectors(self.tip - self.root), self.tip - points).min())


def remove_leads(normalized_ink: NormalizedInk, sketch: Sketch) -> tuple[Sketch, list[Floats]]:
    """Return `sketch` without its straight, outward, protruding stroke ends, and the root point of each."""
    fragments, points = normalized_ink.fragments, normalized_ink.fragments.page.points
    center = points.mean(axis=0)
    leads = [
        lead
        for stroke in fragments.of_stroke
        for step in (1, -1)
        if (lead := _find_straight_prefix(fragments, stroke[::step]))
        and lead.measure_protrusion(points) > -MAX_SETBACK
        and lead.points_away_from(center)
    ]
    while leads and (body := set(range(len(fragments))).difference(*(lead.fragments for lead in leads))):
        body_points = np.concatenate(list(map(fragments.path, fragments.runs(body))))
        shortest = min(leads, key=lambda lead: lead.measure_protrusion(body_points))
        if shortest.measure_protrusion(body_points) > MIN_PROTRUSION:
            strokes = [
                sketch.strokes[stroke][first : last + 1] for stroke, first, last in normalized_ink.spans(body)
            ]
            return Sketch(tuple(strokes), sketch.name), [
                normalized_ink.to_file_coordinates(lead.root) for lead in leads
            ]
        leads = [lead for lead in leads if lead is not shortest]
    return sketch, []


def _find_straight_prefix(fragments: Fragments, order: range) -> _Lead | None:
    """Return the longest prefix of the fragments in `order` that is straight apart from a hook."""
    hook_count = int((np.cumsum(fragments.lengths[order]) < MAX_HOOK_LENGTH).sum())
    lead = None
    for last in order[hook_count:]:
        first = order[hook_count]
        path = fragments.path(range(min(first, last), max(first, last) + 1))[:: order.step]
        if measure_bend(sample_paths([path]))[0] * norm(path[-1] - path[0]) ** 0.5 > MAX_LEAD_BEND:
            break
        lead = _Lead(range(min(order[0], last), max(order[0], last) + 1), path[0], path[-1])
    return lead if lead and norm(lead.tip - lead.root) > MIN_LEAD_LENGTH else None


def format_port_statements(description: Description, leads: Sequence[Floats]) -> Iterator[str]:
    """Yield a `port` statement for each lead point. A part with several leads is a port as a whole."""
    normalized_ink, parts = description.normalized_ink, description.parts
    paths = [normalized_ink.to_file_coordinates(part.primitive.samples) for part in parts]
    ordered = sorted(leads, key=lambda lead: (lead[0], lead[1]))
    owners = [
        int(shapely.distance(shapely.points(lead), shapely.linestrings(paths)).argmin()) for lead in ordered
    ]
    for number, (lead, owner) in enumerate(zip(ordered, owners, strict=True), 1):
        part, path = parts[owner], paths[owner]
        is_chain = part.kind.endswith(CHAINED)
        has_points = is_chain or (part.kind != "ellipse" and not part.min_count and owners.count(owner) == 1)
        points = {".start": path[0], ".end": path[-1], ".middle": path[len(path) // 2]} if has_points else {}
        gaps = {"": norm(path - lead).min() + POINT_TOLERANCE * normalized_ink.size}
        gaps |= {name: norm(point - lead) for name, point in points.items()}
        yield f"port lead{number} = {part.name}{min(gaps, key=gaps.__getitem__)}"
