"""Recovers the center lines of pens that write their strokes as filled outlines."""

import numpy as np

from inklogic.core.arrays import Floats, Ints, norm
from inklogic.core.limits import MAX_COORDINATE, check_limit
from inklogic.formats.tracing.junctions import join_strokes
from inklogic.formats.tracing.skeleton import extract_branches

MAX_RASTER_MEGAPIXELS = 500  # summed over a page's fills
_PEN_PIXELS = 5
_MAX_RASTER_SIZE, _PROBE_SIZE = 1600, 160
_MAX_CROSSINGS = 5_000_000


class FillTracer:
    def __init__(self) -> None:
        self._pixel_count = 0

    def trace(self, rings: list[Floats], is_even_odd: bool, max_width: float) -> tuple[list[Floats], float]:
        """Return a filled path's center lines and pen width; no lines if it is wider than `max_width`."""
        points = np.vstack(rings)
        if not len(points) or not 0 < (extent := np.ptp(points, axis=0).max()) < MAX_COORDINATE:
            return [], 0
        origin = points.min(axis=0)
        starts, ends = points - origin, np.vstack([np.roll(ring, -1, axis=0) for ring in rings]) - origin
        scale = _PROBE_SIZE / extent
        area = np.count_nonzero(self._rasterize(starts * scale, ends * scale, is_even_odd)) / scale**2
        width = max(2 * area / norm(ends - starts).sum(), extent / _MAX_RASTER_SIZE)
        if width > max_width:
            return [], width
        scale = min(_PEN_PIXELS / width, _MAX_RASTER_SIZE / extent)
        branches, pixel_width = extract_branches(self._rasterize(starts * scale, ends * scale, is_even_odd))
        lines = join_strokes(branches, pixel_width, is_one_stroke=True)
        # An outline starts where the pen did.
        start = starts[0] * scale
        lines = [line[::-1] if norm(line[-1] - start) < norm(line[0] - start) else line for line in lines]
        return [line / scale + origin for line in lines], float(min(pixel_width / scale, extent))

    def _rasterize(self, starts: Floats, ends: Floats, is_even_odd: bool) -> Ints:
        """Return the uint8 mask that the edges enclose. OpenCV's polygon fill has no nonzero rule."""
        width, height = starts.max(axis=0).astype(int) + 2
        first_rows, last_rows = (np.ceil(points[:, 1] - 0.5).astype(int) for points in (starts, ends))
        counts = np.abs(last_rows - first_rows)
        self._pixel_count += width * height + 10 * counts.sum()
        check_limit(self._pixel_count // 10**6, MAX_RASTER_MEGAPIXELS, "megapixels of filled outlines")
        check_limit(counts.sum(), _MAX_CROSSINGS, "scan line crossings in a filled outline")
        edges = np.repeat(np.arange(len(counts)), counts)
        rows = np.arange(len(edges)) + (np.minimum(first_rows, last_rows) - counts.cumsum() + counts)[edges]
        (x, y), (dx, dy) = starts[edges].T, (ends - starts)[edges].T
        columns = np.ceil(x + (rows + 0.5 - y) * dx / dy - 0.5).astype(int).clip(0, width - 1)
        crossings = np.zeros((height, width), np.int16)
        np.add.at(crossings, (rows, columns), np.sign(dy).astype(np.int16))
        winding = crossings.cumsum(axis=1, dtype=np.int16)
        mask: Ints = np.uint8(255) * ((winding & 1 if is_even_odd else winding) != 0)
        return mask
