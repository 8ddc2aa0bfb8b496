"""Gives each diagram and each block of notes its own unit, unless one unit suits them all."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Bools, Floats, Ints, group_by_key
from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.frames import remove_frames
from inklogic.geometry.primitives.page import estimate_unit, measure_stroke_extents
from inklogic.geometry.primitives.zones import Zones
from inklogic.language.domain import Domain
from inklogic.recognition.layout.enclosure import get_box_centers, measure_enclosures
from inklogic.recognition.layout.grouping import group_components
from inklogic.recognition.layout.stroke_components import (
    StrokeComponents,
    TooManyNeighborsError,
    find_stroke_components,
)
from inklogic.recognition.layout.text_lines import is_text_line

MAX_SHARED_UNIT_RATIO = 1.5
LETTERS_PER_UNIT = 4.0
SMALL_BOX_EXTENT, TYPICAL_BOX_EXTENT = 0.9, 1.3  # of a box around a label, in units
SMALL_BOX_QUANTILE = 0.2
MAX_SAMPLED_LABELS = 12
MAX_DOT_EXTENT, MIN_STRAY_DISTANCE = 0.08, 3.0  # in units
MIN_DENSE_STROKES = 200
BOX_RANK = 4  # by extent; the larger strokes may be frames and long lines
LETTERS_PER_TRACED_UNIT = 5


def estimate_diagram_unit(strokes: Sequence[Floats], domain: Domain, is_traced: bool = False) -> float:
    """Return the unit of the strokes of one diagram, in file units."""
    return estimate_unit(
        remove_frames(strokes) if domain.nests else strokes, domain.wiring is not None, is_traced
    )


def estimate_dense_image_unit(sketch: Sketch, domain: Domain) -> float | None:
    """Return the final unit of all the ink of a traced page with many strokes, or None for another page.

    Tracing cuts words and frames into pieces, so neither zones nor frames can be found on such a page.
    """
    if not sketch.is_traced or len(extents := measure_stroke_extents(sketch.strokes)) <= MIN_DENSE_STROKES:
        return None
    unit = estimate_unit(sketch.strokes, domain.wiring is not None, is_traced=True)
    if domain.wiring:
        return unit
    # The mean follows either letters or frames, so boxes and letters bound it.
    box_extent, letter_extent = np.sort(extents)[-BOX_RANK], np.quantile(extents, 0.75)
    return float(min(max(unit, box_extent / 2), LETTERS_PER_TRACED_UNIT * letter_extent))


def find_zones(sketch: Sketch, domain: Domain, required_strokes: Collection[int] = ()) -> Zones:
    """Return the zones of `sketch`. Isolated dots are in no zone, unless they are in `required_strokes`."""
    if image_unit := estimate_dense_image_unit(sketch, domain):
        return Zones.single(sketch, image_unit)
    single_zone = Zones.single(sketch, estimate_diagram_unit(sketch.strokes, domain, sketch.is_traced))
    if (page_unit := single_zone.units[0]) < EPSILON**2:
        return single_zone
    try:
        ink = find_stroke_components(sketch, page_unit)
        groups = group_components(ink, may_be_all_notes=domain.writing is not None)
    except TooManyNeighborsError:
        return single_zone
    zone, measured = groups.of_component[ink.of_stroke], np.flatnonzero(groups.affects_unit[ink.of_stroke])
    units, is_notes = np.empty(len(groups.is_notes)), groups.is_notes.copy()
    for indices in group_by_key(zone[measured], measured):
        index = zone[indices[0]]
        is_notes[index] |= domain.writing is not None and is_text_line(ink, np.flatnonzero(zone == index))
        if is_notes[index]:
            units[index] = LETTERS_PER_UNIT * page_unit * np.quantile(ink.extents[indices], 0.75)
        else:
            strokes = [sketch.strokes[stroke] for stroke in ink.file_strokes[indices]]
            unit = (
                page_unit
                if len(indices) == len(zone)
                else estimate_diagram_unit(strokes, domain, sketch.is_traced)
            )
            units[index] = page_unit * _cap_unit_by_boxes(ink, np.array(indices), unit / page_unit, domain)
    units[units < EPSILON**2] = page_unit

    is_required = np.isin(ink.file_strokes, list(required_strokes))
    if (is_stray := _is_stray_dot(ink, (units / page_unit)[zone]) & ~is_required).any():
        return single_zone.exclude_strokes(
            ink.file_strokes[is_stray].tolist(),
            lambda rest: find_zones(rest, domain, range(len(rest.strokes))),
        )
    if np.abs(np.log(units / page_unit)).max() < np.log(MAX_SHARED_UNIT_RATIO):
        return single_zone
    single_zone.of_stroke[ink.file_strokes] = zone
    return replace(single_zone, units=units, notes=tuple(np.flatnonzero(is_notes).tolist()))


def _cap_unit_by_boxes(ink: StrokeComponents, strokes: Ints, unit: float, domain: Domain) -> float:
    """Return `unit`, reduced if long lines and frames inflated it until boxes are as small as letters."""
    outlines = strokes[ink.is_ready_made_outline[strokes]]
    if len(outlines):
        return min(unit, float(np.quantile(ink.extents[outlines], SMALL_BOX_QUANTILE)) / SMALL_BOX_EXTENT)
    if not (domain.writing and any(placement == "inside" for placement, _ in domain.writing.placements)):
        return unit
    is_drawing = ink.is_drawing[ink.of_stroke[strokes]]
    labels = strokes[~is_drawing]
    labels = labels[:: len(labels) // MAX_SAMPLED_LABELS + 1]
    extents = measure_enclosures(get_box_centers(ink.lines[labels]), ink.lines[strokes[is_drawing]])
    extents = extents[np.isfinite(extents)]
    median = float(np.median(extents)) if len(extents) > 1 else np.inf
    return median / TYPICAL_BOX_EXTENT if median < SMALL_BOX_EXTENT * unit else unit


def _is_stray_dot(ink: StrokeComponents, stroke_units: Floats) -> Bools:
    """Return whether each stroke is a dot with only dots within MIN_STRAY_DISTANCE."""
    is_dot: Bools = ink.extents < MAX_DOT_EXTENT * stroke_units
    if is_dot.all() or not is_dot.any():
        return np.zeros_like(is_dot)
    dots = np.flatnonzero(is_dot)
    tree = shapely.STRtree(ink.lines[~is_dot])
    _, gaps = tree.query_nearest(ink.lines[dots], return_distance=True, all_matches=False)
    is_dot[dots] = gaps > MIN_STRAY_DISTANCE * stroke_units[dots]
    return is_dot
