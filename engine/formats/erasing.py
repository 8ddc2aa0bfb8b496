"""Applies erasers that paint over ink but leave it in the file.

A pen in the paper's color is an eraser. If that color is unknown or the page has fills, the pen must be 1.5
times as wide as the other ink. The visible pieces of an erased stroke are numbered last.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from inklogic.core.arrays import Floats
from inklogic.core.limits import check_limit
from inklogic.core.resampling import compute_arc_lengths, interpolate_columns
from inklogic.formats.raw_page import ERASER, RawStroke

MAX_OVERLAPS = 100_000


def find_visible_pieces(strokes: Sequence[RawStroke]) -> dict[int, list[Floats]]:
    """Return, for the index of each stroke that a later eraser crosses, the pieces that remain visible."""
    erasers = [
        index
        for index, stroke in enumerate(strokes)
        if stroke.kind == ERASER and stroke.pen.width and len(stroke.points)
    ]
    paths = [_make_geometry(strokes[index].points) for index in erasers]
    radii = np.array([strokes[index].pen.width for index in erasers], dtype=float) / 2
    areas = shapely.buffer(shapely.simplify(paths, radii / 8, preserve_topology=False), radii, quad_segs=4)
    tree, pieces, overlap_count = shapely.STRtree(areas), {}, 0
    for stroke_index, stroke in enumerate(strokes[: max(erasers, default=0)]):
        if stroke.kind is None and len(stroke.points):
            path = _make_geometry(stroke.points)
            candidates = tree.query(path)
            overlap_count += len(candidates)
            check_limit(overlap_count, MAX_OVERLAPS, "overlaps of erasers and strokes")
            covering = [
                areas[index]
                for index in candidates
                if erasers[index] > stroke_index and areas[index].intersects(path)
            ]
            if covering:
                pieces[stroke_index] = _subtract_area(
                    stroke.points, shapely.union_all(covering), radii[candidates].min()
                )
    return pieces


def _make_geometry(points: Floats) -> shapely.Geometry:
    is_dot = not np.ptp(points[:, :2], axis=0).any()
    return shapely.Point(points[0, :2]) if is_dot else shapely.LineString(points[:, :2])


def _subtract_area(points: Floats, area: shapely.Geometry, radius: float) -> list[Floats]:
    """Return the runs of `points` outside `area`. Long segments are subdivided first."""
    lengths = compute_arc_lengths(points)
    steps = np.union1d(lengths, np.linspace(0, lengths[-1], int(min(4 * lengths[-1] / radius, 2_000)) + 1))
    dense = interpolate_columns(points, lengths, steps)
    is_visible = ~shapely.intersects_xy(area, dense[:, 0], dense[:, 1])
    runs = np.flatnonzero(np.diff(is_visible, prepend=False, append=False)).reshape(-1, 2)
    is_kept = np.isin(steps, lengths)
    is_kept[runs[:, 0]] = is_kept[runs[:, 1] - 1] = True
    return [dense[first:end][is_kept[first:end]] for first, end in runs if end - first > 1]
