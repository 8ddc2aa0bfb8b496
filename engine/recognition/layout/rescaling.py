"""Corrects a unit that handwriting or long wires have distorted, once the ink has predicted roles."""

from dataclasses import replace

import numpy as np

from inklogic.core.arrays import EPSILON, Bools, group_by_key, label_components, max_by, min_by, norm
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.zones import Zones
from inklogic.language.domain import Domain
from inklogic.models.evidence.parts import PartPredictions
from inklogic.recognition.layout.zoning import estimate_dense_image_unit, estimate_diagram_unit

# Ratios of the unit of the drawing alone to that of all the ink. Labelled boxes give 1.5 and at most 2.3.
TYPICAL_RATIO, MAX_RATIO = 1.5, 2.2
MAX_FACTOR = 4
MIN_DRAWN_STROKES = 4
SYMBOL_EXTENT, MIN_SYMBOL_EXTENT = 2.0, 1.5  # of the median symbol among traced wires, in units
MIN_SYMBOL_COUNT = 3


def enlarge_units(page: Page, is_drawing: Bools, domain: Domain) -> Zones | None:
    """Return the zones of `page` with larger units, or None if all suit the strokes of `is_drawing`."""
    if estimate_dense_image_unit(page.sketch, domain):
        return None
    zones, factors = page.zones, np.ones(len(page.zones.units))
    for strokes in group_by_key(page.zone, np.arange(len(page))):
        zone, drawn_count = page.zone[strokes[0]], is_drawing[strokes].sum()
        if zone in zones.notes or not MIN_DRAWN_STROKES <= drawn_count < len(strokes) / 2:
            continue
        paths = [page.points[page.starts[stroke] : page.starts[stroke + 1]] for stroke in strokes]
        drawn = [path for path, stroke in zip(paths, strokes, strict=True) if is_drawing[stroke]]
        # The page's unit is 1 here. Zoning may have made it smaller than the estimate, to suit small boxes.
        unit = max(1, estimate_diagram_unit(paths, domain, page.sketch.is_traced))
        if (ratio := estimate_diagram_unit(drawn, domain) / unit) > MAX_RATIO:
            factors[zone] = min(ratio / TYPICAL_RATIO, MAX_FACTOR)
    return replace(zones, units=zones.units * factors) if factors.max() > 1 else None


def shrink_traced_unit(fragments: Fragments, parts: PartPredictions | None, domain: Domain) -> Zones | None:
    """Return the zones of a traced schematic with a smaller unit, or None if its symbols are large enough.

    Tracing joins wires into long strokes, and at their scale a small symbol has too few fragments.
    """
    zones = fragments.page.zones
    if not (parts and domain.wiring and zones.sketch.is_traced):
        return None
    is_symbol = parts.sum_probabilities(domain.symbol_labels) > 0.5
    is_joined = (parts.edge_probabilities > 0.5) & is_symbol[parts.pairs].all(axis=1)
    components = label_components(len(fragments), parts.pairs[is_joined])[is_symbol]
    symbols, owner = np.unique(components, return_inverse=True)
    if len(symbols) < MIN_SYMBOL_COUNT:
        return None
    low, high = (corners[is_symbol] for corners in fragments.boxes)
    extents = norm(max_by(owner, high, len(symbols), -np.inf) - min_by(owner, low, len(symbols)))
    # The weights discount stray pieces of symbols.
    median = np.quantile(extents, 0.5, weights=extents + EPSILON, method="inverted_cdf")
    if median > MIN_SYMBOL_EXTENT:
        return None
    return replace(zones, units=zones.units * max(median / SYMBOL_EXTENT, 1 / MAX_FACTOR))
