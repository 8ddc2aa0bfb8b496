"""Turns the paths of a vector file, SVG or PDF, into pen strokes.

Each subpath is a stroke, but segments of changing width or shade, as `rmc` writes them, are joined. Filled
pen outlines become center lines. A highlighter is at most 65% opaque and at least 2.5 times as wide as the
other ink.
"""

from collections.abc import Iterator
from itertools import groupby
from math import dist, inf
from statistics import median

import numpy as np

from inklogic.core.arrays import Floats, norm
from inklogic.core.colors import BLACK
from inklogic.core.limits import check_ink_size
from inklogic.core.resampling import compute_arc_lengths
from inklogic.formats.raw_page import HIDDEN, HIGHLIGHTER, PAPER, RawPage, VectorPath
from inklogic.formats.ruling import find_ruling
lazy from inklogic.formats.tracing.fills import FillTracer

# Kinds of filled path, by their fill rule. They may be the outlines of pen strokes.
NONZERO_FILL, EVEN_ODD_FILL = FILLS = "nonzero", "evenodd"
BACKGROUND = "background"
_HIGHLIGHTER_MAX_OPACITY, _HIGHLIGHTER_MIN_WIDTHS = 0.65, 2.5
_MAX_SHADE_DISTANCE = 105  # in RGB, between segments of one stroke


def extract_strokes(
    paths: list[VectorPath], page_size: Floats, raw_page: RawPage, is_segmented: bool = False
) -> list[VectorPath]:
    """Return whole strokes, with the kind of those that are paper or highlighter.

    `is_segmented` says that paths which share an end point are one stroke, whatever their style.
    """
    visible = [index for index, path in enumerate(paths) if path.kind != HIDDEN]
    ruling = {visible[index] for index in find_ruling([paths[index] for index in visible], page_size)}
    paths = [path._replace(kind=PAPER) if index in ruling else path for index, path in enumerate(paths)]
    if any(path.kind in FILLS for path in paths):
        paths = _trace_fills(paths, page_size, raw_page)
    strokes = list(_join_segments(paths, is_segmented))
    if len(strokes) < len(paths):
        raw_page.notices.append("pieces of path that run on with a changing width are taken as one stroke")
    opaque = [
        stroke for stroke in strokes if stroke.opacity > _HIGHLIGHTER_MAX_OPACITY and stroke.kind != PAPER
    ]
    min_width = _HIGHLIGHTER_MIN_WIDTHS * median([stroke.pen.width or 0 for stroke in opaque] or [inf])
    return [
        stroke._replace(kind=stroke.kind or HIGHLIGHTER)
        if stroke.opacity <= _HIGHLIGHTER_MAX_OPACITY and (stroke.pen.width or 0) >= min_width
        else stroke
        for stroke in strokes
    ]


def is_sliver(points: Floats) -> bool:
    """Return whether `points` is a closed outline that is far thinner than it is long."""
    perimeter = compute_arc_lengths(points)[-1] if len(points) > 4 else 0
    if not perimeter or norm(points[0] - points[-1]) > 1e-6 * perimeter:
        return False
    x, y = (points - points[0]).T
    return bool(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / perimeter < 0.05 * norm(np.ptp(points, axis=0)))


def _trace_fills(paths: list[VectorPath], page_size: Floats, raw_page: RawPage) -> list[VectorPath]:
    """Replace each fill by its center lines. One that is too wide to be a pen stroke is skipped."""
    check_ink_size(len({id(path.owner) for path in paths if path.kind in FILLS}))
    tracer, traced = FillTracer(), []
    max_width = page_size.max() / 40 or inf
    for (_, kind), group in groupby(paths, lambda path: (id(path.owner), path.kind)):
        rings = list(group)
        if kind not in FILLS:
            traced += rings
            continue
        lines, width = tracer.trace([ring.points for ring in rings], kind == EVEN_ODD_FILL, max_width)
        pen = rings[0].pen._replace(width=width)
        traced += [rings[0]._replace(points=line, pen=pen, kind=None, is_traced=True) for line in lines]
        raw_page.skipped["filled area"] += not lines
    return traced


def _join_segments(paths: list[VectorPath], is_segmented: bool) -> Iterator[VectorPath]:
    """Yield whole strokes: to show pressure, apps cut one into segments that differ in width or shade."""
    runs: list[list[VectorPath]] = []
    for path in paths:
        if runs and _is_continuation(runs[-1][-1], path, is_segmented):
            runs[-1].append(path)
        else:
            runs.append([path])
    for run in runs:
        is_uniform = len({(path.pen, path.opacity) for path in run}) == 1
        if len(run) == 1 or (is_uniform and not (is_segmented or _are_short(run))):
            yield from run
            continue
        points = np.vstack([run[0].points, *(path.points[1:] for path in run[1:])])
        visible = [path for path in run if not path.kind] or run
        color = min(visible, key=lambda path: sum(_get_channels(path))).pen.colour
        pen = run[0].pen._replace(colour=color, width=median(path.pen.width or 0 for path in run))
        opacity = run[0].opacity if len({path.opacity for path in run}) == 1 else 1
        yield run[0]._replace(points=points, pen=pen, opacity=opacity, kind=visible[0].kind)


def _are_short(run: list[VectorPath]) -> bool:
    """Return whether `run` has more and shorter segments than anyone would draw as separate strokes."""
    lengths = (float(norm(np.ptp(path.points, axis=0))) for path in run)
    return len(run) > 4 and median(lengths) < 10 * (run[0].pen.width or 0)


def _get_channels(path: VectorPath) -> bytes:
    return bytes.fromhex((path.pen.colour or BLACK)[1:])


def _is_continuation(previous: VectorPath, current: VectorPath, is_segmented: bool) -> bool:
    if (
        previous.layer != current.layer
        or current.is_traced
        or not (len(previous.points) and len(current.points))
    ):
        return False
    gap = norm(previous.points[-1] - current.points[0])
    if is_segmented:
        return bool(gap == 0)
    is_similar = dist(_get_channels(previous), _get_channels(current)) < _MAX_SHADE_DISTANCE
    return (
        is_similar and previous.kind == current.kind != PAPER and bool(gap <= (previous.pen.width or 0) / 20)
    )
