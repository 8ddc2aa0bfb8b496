"""The stages of tracing: threshold, thin, join, order, and measure each pen's color."""

import cv2
import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.core.sketch import Pen
from inklogic.formats.tracing.junctions import join_strokes
from inklogic.formats.tracing.ordering import order_strokes
from inklogic.formats.tracing.skeleton import extract_branches
from inklogic.formats.tracing.thresholding import find_ink
from inklogic.formats.tracing.triangles import outline_filled_triangles

_MAX_UPSAMPLED_SIZE, _MIN_PEN_PIXELS = 1000, 2.5
_MAX_HUE_DISTANCE, _MIN_CHROMA = 0.35, 0.2


def trace_image(image: Ints) -> list[tuple[Floats, Pen]]:
    """Return the strokes, in pixels, of a uint8 image of shape (height, width, 1 or 3 channels)."""
    mask, darkness = find_ink(image)
    strokes, width = trace_mask(mask)
    if width < _MIN_PEN_PIXELS and max(image.shape) <= _MAX_UPSAMPLED_SIZE:
        upsampled = np.atleast_3d(cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC))
        if strokes:
            return [(points / 2, pen._replace(width=width)) for points, pen in trace_image(upsampled)]
    colors = _measure_colors(strokes, darkness)
    return [(stroke, Pen(color, width)) for stroke, color in zip(strokes, colors, strict=True)]


def trace_mask(mask: Ints) -> tuple[list[Floats], float]:
    """Return the strokes of a uint8 mask that is 255 on ink, and the pen's width, both in pixels."""
    branches, width = extract_branches(outline_filled_triangles(mask))
    return order_strokes(join_strokes(branches, width), width), width


def _measure_colors(strokes: list[Floats], darkness: Ints) -> list[str | None]:
    """Return each stroke's color, or None for black. Strokes of a similar hue share one pen's color."""
    if darkness.shape[2] == 1:
        return [None] * len(strokes)
    limits = np.array(darkness.shape[1::-1]) - 1
    pens: list[tuple[Floats, list[int]]] = []  # the summed darkness of each channel, and the strokes
    for index in sorted(range(len(strokes)), key=lambda index: -len(strokes[index])):
        columns, rows = strokes[index].astype(int).clip(0, limits).T
        total = darkness[rows, columns].sum(axis=0) + 1.0
        distances = [np.abs(total / total.max() - sums / sums.max()).max() for sums, _ in pens]
        if min(distances, default=1) > _MAX_HUE_DISTANCE:
            pens.append((total, [index]))
        else:
            sums, members = pens[np.argmin(distances)]
            sums += total
            members.append(index)
    colors: dict[int, str | None] = {}
    for sums, members in pens:
        # A thin line blurs into the paper, so the darkest channel is taken to be nearly black.
        color = "#" + bytes(np.rint(255 - 225 * sums / sums.max()).astype(np.uint8)).hex()
        colors |= dict.fromkeys(members, color if np.ptp(sums) > _MIN_CHROMA * sums.max() else None)
    return [colors[index] for index in range(len(strokes))]
