"""Carries a page's zones over an edit, because finding them takes time in proportion to the whole page."""

from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.proximity import find_neighbors
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.geometry.primitives.zones import UNREAD, Zones
from inklogic.language.domain import Domain
from inklogic.recognition.layout.normalization import list_dash_chains
from inklogic.recognition.live.state import LiveState

MAX_EDITED_FRACTION = 0.08  # of the strokes, since the zones were found
MAX_GAP, MAX_EXTENT = 1.5, 8.0  # in units; a more distant or larger stroke may have a zone of its own
MAX_UNIT_RATIO = 1.05  # in one edit


def carry_zones(before: LiveState, after: LiveState, index: int, domain: Domain) -> Zones | None:
    """Return the zones after stroke `index` was inserted or removed, or None if they must be found again."""
    zones, is_insertion = before.zones, len(after.records) > len(before.records)
    if not (zones and zones.has_scale) or before.unzoned_edit_count + 1 > MAX_EDITED_FRACTION * len(
        after.records
    ):
        return None
    longer = after if is_insertion else before
    if (line := longer.records[index].line) is None:
        return None
    lines = np.array([record.line for record in before.records], dtype=object)
    gaps = np.full(len(lines), np.inf)
    _, neighbors, distances = find_neighbors(np.array([line]), lines, MAX_GAP * zones.units.max())
    gaps[neighbors] = distances
    zone = zones.of_stroke[gaps.argmin() if is_insertion else index]
    if zone == UNREAD or gaps.min() > MAX_GAP * zones.units[zone]:
        return None
    if np.ptp(shapely.get_coordinates(line), axis=0).max() > MAX_EXTENT * zones.units[zone]:
        return None

    nearby = set(np.flatnonzero(gaps < MAX_GAP * zones.units[zone]).tolist())
    if any(not nearby.isdisjoint(chain.strokes) for chain in zones.dash_chains):
        return None
    nearby_strokes = [longer.sketch.strokes[index], *(before.sketch.strokes[stroke] for stroke in nearby)]
    if is_insertion and list_dash_chains(nearby_strokes, domain):
        return None

    of_stroke = np.insert(zones.of_stroke, index, zone) if is_insertion else np.delete(zones.of_stroke, index)
    old_unit, new_unit = (
        estimate_unit(
            [state.sketch.strokes[stroke] for stroke in np.flatnonzero(indices == zone)],
            domain.wiring is not None,
            state.sketch.is_traced,
        )
        for state, indices in ((before, zones.of_stroke), (after, of_stroke))
    )
    if not old_unit / MAX_UNIT_RATIO < new_unit < old_unit * MAX_UNIT_RATIO:
        return None
    units, offset = zones.units.copy(), 1 if is_insertion else -1
    units[zone] *= new_unit / old_unit
    chains = tuple(
        chain._replace(strokes=tuple(stroke + offset * (stroke >= index) for stroke in chain.strokes))
        for chain in zones.dash_chains
    )
    return replace(zones, sketch=after.sketch, of_stroke=of_stroke, units=units, dash_chains=chains)
