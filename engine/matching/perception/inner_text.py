"""Finds handwriting inside the closed outline of a drawing of one symbol."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import Floats, degrees_between, norm
from inklogic.core.resampling import resample_path
from inklogic.core.sketch import Sketch

MAX_STROKES, MAX_SAMPLES = 500, 500
# Lengths are fractions of the drawing's longer side.
SAMPLE_SPACING, TREMOR = 0.01, 0.006
OUTLINE_WIDTH, MIN_FRACTION_ON_OUTLINE = 0.04, 0.6  # for a stroke that is part of the outline
MAX_OUTLINE_GAP, MIN_OUTLINE_COVERAGE = 0.06, 0.9
MAX_DIVIDER_GAP, MIN_DIVIDER_LENGTH = 0.05, 0.2  # for a stroke across the symbol, which is not text
MAX_LETTER_HEIGHT = 0.35
MIN_CLEARANCE, MIN_FRACTION_CLEAR = 0.015, 0.7
MIN_TEXT_ASPECT = 1.2
MIN_PRINT_STROKES, MIN_PRINT_DEGREES, MIN_CURSIVE_DEGREES = 3, 400, 1000
MIN_ASYMMETRY = 0.15  # in letter heights; a symmetric mark is part of the symbol


def remove_inner_text(sketch: Sketch) -> tuple[Sketch, int]:
    """Return `sketch` with its strokes of inner handwriting emptied, and how many those are."""
    indices = [index for index, stroke in enumerate(sketch.strokes) if len(stroke)]
    text = {
        indices[index] for index in _find_text_strokes([sketch.strokes[index][:, :2] for index in indices])
    }
    strokes = tuple(stroke[:0] if index in text else stroke for index, stroke in enumerate(sketch.strokes))
    return replace(sketch, strokes=strokes) if text else sketch, len(text)


def _find_text_strokes(strokes: Sequence[Floats]) -> list[int]:
    if not 2 <= len(strokes) <= MAX_STROKES or not (size := np.ptp(np.concatenate(strokes), axis=0).max()):
        return []
    paths = [
        resample_path(
            (stroke - strokes[0][0]) / size, lambda length: min(int(length / SAMPLE_SPACING) + 2, MAX_SAMPLES)
        )
        for stroke in strokes
    ]
    hull = shapely.multipoints(np.concatenate(paths)).convex_hull
    if not hull.area:
        return []
    depths = [shapely.distance(shapely.points(path), hull.exterior) for path in paths]
    is_outline = [(depth < OUTLINE_WIDTH).mean() > MIN_FRACTION_ON_OUTLINE for depth in depths]
    inner = [
        index
        for index, (path, depth) in enumerate(zip(paths, depths, strict=True))
        if not is_outline[index]
        and not (depth[[0, -1]].max() < MAX_DIVIDER_GAP and norm(path[-1] - path[0]) > MIN_DIVIDER_LENGTH)
    ]
    if not (inner and any(is_outline)):
        return []
    outline = shapely.MultiLineString([path for path, flag in zip(paths, is_outline, strict=True) if flag])
    probes = shapely.line_interpolate_point(hull.exterior, np.linspace(0, 1, 50), normalized=True)
    is_closed = (shapely.distance(probes, outline) < MAX_OUTLINE_GAP).mean() >= MIN_OUTLINE_COVERAGE
    is_clear = np.mean([depths[index].min() > MIN_CLEARANCE for index in inner]) >= MIN_FRACTION_CLEAR
    return inner if is_closed and is_clear and _is_handwriting([paths[index] for index in inner]) else []


def _is_handwriting(paths: Sequence[Floats]) -> bool:
    """Return whether `paths` are short, turn often, run sideways and are not symmetric."""
    points, heights = np.concatenate(paths), [np.ptp(path[:, 1]) for path in paths]
    width, height = np.ptp(points, axis=0)
    ink, degrees = shapely.MultiLineString(paths), 0.0
    for line in ink.geoms:
        steps = np.diff(shapely.get_coordinates(line.simplify(TREMOR)), axis=0)
        degrees += degrees_between(steps[:-1], steps[1:]).sum()
    mirrored = points * [-1, 1] + [points[:, 0].min() + points[:, 0].max(), 0]
    return bool(
        max(heights) < MAX_LETTER_HEIGHT
        and width > MIN_TEXT_ASPECT * (height + SAMPLE_SPACING)
        and degrees > (MIN_PRINT_DEGREES if len(paths) >= MIN_PRINT_STROKES else MIN_CURSIVE_DEGREES)
        and np.quantile(shapely.distance(shapely.points(mirrored), ink), 0.8)
        > MIN_ASYMMETRY * np.median(heights)
    )
