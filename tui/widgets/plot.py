"""Render paths and annotations as rows of coloured Braille characters."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from inklogic import Dots, printable
from inklogic.tui.backend.messages import Array, Box
from inklogic.tui.tones import LABEL, MARKED, SELECTED

DOTS = np.array([2, 4])  # Braille dots per character cell, in x and y

TextRun = tuple[str, int]  # text in one tone


class Viewport(NamedTuple):
    """The mapping between page coordinates and a grid of character cells."""

    x: float  # of the centre, in page coordinates
    y: float
    scale: float  # dots per page unit
    columns: int
    rows: int

    def to_dots(self, points: Array) -> Array:
        placed: Array = (points - (self.x, self.y)) * self.scale + self._center_dot
        return placed

    def to_page(self, column: float, row: float) -> Array:
        """Return the page coordinates of the centre of a character cell."""
        point: Array = (DOTS * (column + 0.5, row + 0.5) - 0.5 - self._center_dot) / self.scale + (
            self.x,
            self.y,
        )
        return point

    @property
    def _center_dot(self) -> tuple[float, float]:
        return self.columns - 0.5, 2 * self.rows - 0.5


class PackedPaths:
    """Concatenated polylines. Segment `i` joins `points[i]` to `points[next_indices[i]]`."""

    def __init__(self, paths: Sequence[Array], dot_offsets: Array | float = 0) -> None:
        """`dot_offsets` shifts the points on screen, independently of the zoom."""
        self.offsets, self.dot_offsets = np.cumsum([0, *map(len, paths)]), dot_offsets
        self.points = np.concatenate([np.empty((0, 2)), *paths])
        self.next_indices = np.arange(1, len(self.points) + 1)
        self.next_indices[self.offsets[1:][np.diff(self.offsets) > 0] - 1] -= 1
        self._cached_dots: tuple[Viewport, Dots] | None = None

    def get_indices(self, ink: Iterable[tuple[int, int, int]]) -> Array:
        ranges = (self.offsets[stroke] + np.arange(first, last + 1) for stroke, first, last in ink)
        return np.concatenate([np.empty(0, dtype=int), *ranges])

    def rasterize(self, viewport: Viewport, dashed: bool = False) -> Dots:
        if self._cached_dots is None or self._cached_dots[0] != viewport:
            starts = viewport.to_dots(self.points) + self.dot_offsets
            self._cached_dots = (
                viewport,
                Dots.of(starts, starts[self.next_indices], viewport.columns, viewport.rows, dashed),
            )
        return self._cached_dots[1]


def compute_box(points: Array) -> Box:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def build_frame(box: Box) -> PackedPaths:
    left, top, right, bottom = box
    return PackedPaths([np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])])


class PlotLayer(NamedTuple):
    paths: PackedPaths
    tones: Array | int  # one per point, or one for all
    dashed: bool = False


class Annotation(NamedTuple):
    texts: tuple[str, ...]  # alternatives; the first that fits is shown
    box: Box
    tone: int
    is_forced: bool = False  # shown even over ink
    min_dots: int = 0  # hidden if its box is smaller than this
    is_centered: bool = False  # placed inside its box instead of next to it
    extent: Box | None = None  # replaces `box` in the `min_dots` test


def render_plot(
    viewport: Viewport, layers: Sequence[PlotLayer], annotations: Sequence[Annotation]
) -> list[list[TextRun]]:
    """Return each screen row as runs of text with one tone."""
    rasters = [layer.paths.rasterize(viewport, layer.dashed) for layer in layers]
    lines = Dots.characters(rasters, viewport.columns, viewport.rows)
    tones = np.zeros(viewport.rows * viewport.columns, dtype=int)
    for dots, layer in zip(rasters, layers, strict=True):
        np.maximum.at(
            tones, dots.cells, layer.tones if isinstance(layer.tones, int) else layer.tones[dots.segments]
        )
    grid = tones.reshape(viewport.rows, viewport.columns)
    cells = list(map(list, lines))
    for row, column, text, tone in _place_annotations(annotations, viewport, lines):
        width = cell_len(text)
        cells[row][column : column + width] = [text, *[""] * (width - 1)]
        grid[row, column : column + width] = tone | LABEL
    # A blank inherits the tone to its left unless that has a background: style changes are slow to send.
    left = np.maximum.accumulate(np.where(grid > 0, np.arange(viewport.columns), 0), axis=1)
    left_cells = np.take_along_axis(grid, left, axis=1)
    grid = np.where(left_cells & (SELECTED | MARKED), grid, left_cells & ~LABEL)
    return [_group_runs(*row) for row in zip(cells, grid, strict=True)]


def _group_runs(cells: list[str], tones: Array) -> list[TextRun]:
    cuts = [0, *(np.flatnonzero(np.diff(tones)) + 1).tolist(), len(cells)]
    return [
        ("".join(cells[start:end]), tone)
        for start, end, tone in zip(cuts, cuts[1:], tones[cuts[:-1]].tolist(), strict=False)
    ]


def _place_annotations(
    annotations: Sequence[Annotation], viewport: Viewport, lines: list[str]
) -> Iterator[tuple[int, int, str, int]]:
    """Yield (row, column, text, tone) for each annotation that fits. Earlier annotations have priority."""
    corners = viewport.to_dots(np.array([annotation.box for annotation in annotations]).reshape(-1, 2, 2))
    sizes = np.array([annotation.extent or annotation.box for annotation in annotations]).reshape(-1, 2, 2)
    extents = (viewport.scale * np.ptp(sizes, axis=1).max(axis=1)).tolist()
    boxes = ((corners + 0.5) // DOTS).reshape(-1, 4).astype(int).tolist()
    lines, annotation_lines = list(lines), [" " * viewport.columns] * viewport.rows
    for annotation, extent, box in zip(annotations, extents, boxes, strict=True):
        left, top, right, bottom = box
        is_visible = right >= 0 and bottom >= 0 and left < viewport.columns and top < viewport.rows
        if not is_visible or (extent < annotation.min_dots and not annotation.is_forced):
            continue
        positions = (
            (row, column, text)
            for occupied in [lines, annotation_lines][: 1 + annotation.is_forced]
            for text in map(printable, annotation.texts)
            for row, column in _list_positions(box, cell_len(text), viewport, annotation.is_centered)
            if text
            and occupied[row][column : column + cell_len(text)].isspace()
            and "#" not in occupied[row][max(column - 1, 0) : column + cell_len(text) + 1]
        )
        if position := next(positions, None):
            row, column, text = position
            for occupied in (lines, annotation_lines):
                occupied[row] = (
                    occupied[row][:column] + "#" * cell_len(text) + occupied[row][column + cell_len(text) :]
                )
            yield row, column, text, annotation.tone


def _list_positions(
    box: list[int], width: int, viewport: Viewport, is_centered: bool
) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = box
    center_row, centered_column = (top + bottom) // 2, (left + right + 1 - width) // 2
    above_or_below = [
        (top - 1, centered_column),
        (bottom + 1, centered_column),
        (top - 1, left),
        (top - 1, right + 1 - width),
        (bottom + 1, left),
        (bottom + 1, right + 1 - width),
    ]
    beside = [(center_row, right + 1), (center_row, left - width)]
    within = [(center_row + step, centered_column) for step in (0, -1, 1)] + [
        (center_row, (left + right) // 2 + 2)
    ]
    for row, column in [*within, *beside] if is_centered else [*beside[:1], *above_or_below, *beside[1:]]:
        if 0 <= row < viewport.rows and 0 <= column <= viewport.columns - width:
            yield row, column
