"""Straightens ink as a ruler or an app would; otherwise the models learn that tidy ink is a doodle."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from inklogic.core.arrays import EPSILON, Floats, norm, simplify_path_indices
from inklogic.core.sketch import LabeledSketch
from inklogic.geometry.primitives.fitting import measure_bend
from inklogic.language.domain import Domain

TOLERANCE = 0.06  # of a stroke's extent, up to two units
MAX_BEND, MAX_WIRE_BEND = 0.045, 0.12


def straighten_strokes(example: LabeledSketch, domain: Domain, unit: float) -> LabeledSketch:
    strokes = list(example.sketch.strokes)
    for symbol in (
        symbol for symbol in example.symbols if not domain.writing or symbol.label != domain.writing.label
    ):
        max_bend = MAX_WIRE_BEND if symbol.label in domain.bulk_labels else MAX_BEND
        for stroke_index, first, last in (span for span in symbol.ink if span.last - span.first > 3):
            strokes[stroke_index] = strokes[stroke_index].copy()
            strokes[stroke_index][first : last + 1, :2] = _straighten_path(
                strokes[stroke_index][first : last + 1, :2], unit, max_bend
            )
    return example.replace_ink(strokes, example.symbols)


def _straighten_path(path: Floats, unit: float, max_bend: float) -> Floats:
    """Return `path` with each nearly straight side replaced by a line, and the others smoothed."""
    straightened_path = path.copy()
    for a, b in pairwise(
        simplify_path_indices(
            path, TOLERANCE * min(float(norm(np.ptp(path, axis=0))), 2 * unit) + EPSILON
        ).tolist()
    ):
        side, line = path[a : b + 1], np.linspace(path[a], path[b], b - a + 1)
        is_line = measure_bend(side[None])[0] < max_bend
        straightened_path[a : b + 1] = (
            line if is_line else line + gaussian_filter1d(side - line, 1 + len(side) / 20, 0, mode="constant")
        )
    return straightened_path
