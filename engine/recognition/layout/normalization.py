"""Pipeline stage 1: rescales and resamples a sketch into a `Page`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from inklogic.core.arrays import Floats
from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.dash_chains import (
    MIN_DASHES,
    DashChain,
    bridge_dash_chains,
    find_dash_chains,
)
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.zones import Zones
from inklogic.language.domain import Domain
from inklogic.recognition.layout.zoning import estimate_dense_image_unit, estimate_diagram_unit, find_zones

MAX_READ_DENSITY = 100  # units of ink in one unit square
MAX_ZONING_ROUNDS = 3
MIN_DECLARED_DASHES = 3  # in a domain that has a dashed shape


class PageLayout(NamedTuple):
    zones: Zones
    page: Page | None  # None if no stroke has a scale
    is_truncated: bool  # whether some ink was skipped as too dense


def list_dash_chains(strokes: Sequence[Floats], domain: Domain) -> list[DashChain]:
    return find_dash_chains(strokes, MIN_DECLARED_DASHES if domain.has_dashes else MIN_DASHES)


def assign_zones(
    sketch: Sketch, domain: Domain, required_strokes: Collection[int] = (), scale: float | None = None
) -> Zones:
    """Return the zones and the dash chains. `scale` fixes one unit for all the ink."""
    chains = [
        chain
        for chain in list_dash_chains(sketch.strokes, domain)
        if len({stroke in required_strokes for stroke in chain.strokes}) == 1  # else a correction splits it
    ]
    bridged = bridge_dash_chains(sketch, chains)
    zones = Zones.single(bridged, scale) if scale else find_zones(bridged, domain, required_strokes)
    return zones.with_dash_chains(sketch, chains)


def normalize_page(
    sketch: Sketch,
    domain: Domain,
    required_strokes: Collection[int] = (),
    scale: float | None = None,
    zones: Zones | None = None,
) -> PageLayout:
    """Return the zones, unless given, and the resampled page. Stray and dense strokes are skipped."""
    is_restricted = zones is not None

    def rezone(ink: Sketch) -> Zones:
        if zones and is_restricted:  # the units remain those of the whole page
            return zones.restrict({index for index, stroke in enumerate(ink.strokes) if len(stroke)})
        return assign_zones(ink, domain, required_strokes, scale)

    zones = zones or rezone(sketch)
    for round_index in range(MAX_ZONING_ROUNDS):  # skipping ink changes the unit, and thus the densities
        page = resample_zones(zones, domain)
        dense_strokes = page.file_stroke[page.density > MAX_READ_DENSITY].tolist() if page else []
        if not (skipped := set(dense_strokes).difference(required_strokes)):
            return PageLayout(zones, page, is_truncated=round_index > 0)
        zones = zones.exclude_strokes(skipped, rezone)
    return PageLayout(zones, resample_zones(zones, domain), is_truncated=True)


def resample_zones(zones: Zones, domain: Domain) -> Page | None:
    """Return the resampled page, smoothed if the domain has wires, or None if no stroke has a scale."""
    page = Page.from_zones(zones)
    return page.smoothed() if page and domain.wiring else page


def normalize_example(sketch: Sketch, domain: Domain, zoom: float = 1.0) -> Page | None:
    """Return the page of `sketch` as one zone, which is how training treats a labeled example."""
    unit = estimate_dense_image_unit(sketch, domain)
    unit = unit or estimate_diagram_unit(sketch.strokes, domain, sketch.is_traced)
    return resample_zones(Zones.single(sketch, unit / zoom), domain)
