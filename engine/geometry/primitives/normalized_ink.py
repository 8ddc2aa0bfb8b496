"""One symbol's ink at its own scale, invariant to position, stroke order and stroke direction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import LimitError
from inklogic.core.sketch import Sketch, Span
from inklogic.geometry.primitives.finder import find_primitives
from inklogic.geometry.primitives.fitting import sample_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.primitives.zigzags import find_zigzags

UNITS_ACROSS = 2
GRID = 99_991.37  # quantizing removes the float error of translation; a round number would cause ties
MAX_FRAGMENTS = 500
MAX_RUN_FRAGMENTS = 6
TOOTH_TOLERANCE = 0.12
MIN_PIXELS, SMOOTHED_PIXELS = 8.5, 110.5  # width of a drawing that is smoothed
MAX_SMOOTHING_PASSES = 6


@dataclass(frozen=True, eq=False)
class NormalizedInk:
    fragments: Fragments
    size: float  # the longer side of the bounding box, in file coordinates
    corner: Floats
    origins: list[tuple[Span, bool]]  # per stroke: its span in the sketch, and whether it was reversed

    @classmethod
    def from_sketch(
        cls, sketch: Sketch, ink: Sequence[Span] | None = None, units_across: float = UNITS_ACROSS
    ) -> NormalizedInk | None:
        """Return `ink` (default: all strokes) without timestamps, or None if it has no extent."""
        spans = ink or [
            Span(index, 0, len(stroke) - 1) for index, stroke in enumerate(sketch.strokes) if len(stroke)
        ]
        if not spans:
            return None
        strokes = sketch.get_paths(spans)
        points = np.concatenate(strokes)
        corner, size = points.min(axis=0), float(np.ptp(points, axis=0).max())
        if size == 0:
            return None
        paths = []
        for span, stroke in zip(spans, strokes, strict=True):
            path = np.rint((stroke - corner) / size * GRID).tolist()
            paths.append(min((path, span, False), (path[::-1], span, True)))
        paths.sort()
        page = Page.from_sketch(Sketch(tuple(np.array(path) for path, _, _ in paths)), GRID / units_across)
        assert page is not None
        for _ in range(_count_smoothing_passes(strokes, size)):
            page = page.smoothed()
        fragments = Fragments.from_page(page, np.ones(len(page), dtype=bool), split_arcs=True)
        if len(fragments) > MAX_FRAGMENTS:
            raise LimitError(f"too intricate for one symbol: over {MAX_FRAGMENTS} pieces between corners")
        return cls(fragments, size, corner, [(span, is_reversed) for _, span, is_reversed in paths])

    @classmethod
    def from_page_fragments(cls, fragments: Fragments) -> NormalizedInk:
        """Return the ink of a page as it is, with no change of scale, order or direction."""
        strokes = fragments.page.sketch.strokes
        origins = [(Span(index, 0, len(stroke) - 1), False) for index, stroke in enumerate(strokes)]
        return cls(fragments, GRID, np.zeros(2), origins)

    @property
    def unit(self) -> float:
        """The unit, in file coordinates."""
        return self.size * self.fragments.page.unit / GRID

    @property
    def strokes(self) -> tuple[Floats, ...]:
        return self.fragments.page.sketch.strokes

    @cached_property
    def primitives(self) -> list[Primitive]:
        """The usual primitives, plus each stroke and each short run of fragments as a curve."""
        fragments = self.fragments
        primitives = find_primitives(fragments)
        curves = {primitive.fragments for primitive in primitives if primitive.kind == "curve"}
        runs = {
            run
            for stroke in fragments.of_stroke
            for start in range(len(stroke))
            for run in (stroke, *(stroke[start : start + count] for count in range(1, MAX_RUN_FRAGMENTS + 1)))
            if frozenset(run) not in curves
        }
        ends = np.array(sorted((run[0], run[-1]) for run in runs), dtype=int).reshape(-1, 2)
        samples = sample_spans(fragments.page.points, fragments.first[ends[:, 0]], fragments.last[ends[:, 1]])
        return primitives + [
            Primitive("curve", frozenset(range(first, last + 1)), path)
            for (first, last), path in zip(ends.tolist(), samples, strict=True)
        ]

    @cached_property
    def zigzags(self) -> list[Primitive]:
        return find_zigzags(self.fragments, np.ones(len(self.fragments), dtype=bool), TOOTH_TOLERANCE)

    def spans(self, fragments: Iterable[int]) -> tuple[Span, ...]:
        """Return the spans of the original sketch that `fragments` cover."""
        spans = []
        for stroke, first, last in self.fragments.spans(fragments):
            (file_stroke, start, end), is_reversed = self.origins[stroke]
            bounds = (end - last, end - first) if is_reversed else (start + first, start + last)
            spans.append(Span(file_stroke, *bounds))
        return tuple(sorted(spans))

    def to_file_coordinates(self, points: Floats) -> Floats:
        page = self.fragments.page
        file_points: Floats = (points * page.unit + page.origin) / GRID * self.size + self.corner
        return file_points


def _count_smoothing_passes(strokes: Sequence[Floats], size: float) -> int:
    """Return the smoothing passes needed to hide pixel quantization; 0 if the ink is not on a coarse grid."""
    deltas = np.abs(np.concatenate([np.diff(stroke, axis=0) for stroke in strokes]))
    pixel = deltas[deltas > 0].min(initial=size)
    is_grid = pixel < size / MIN_PIXELS and np.median(deltas.max(axis=1)) < 3.5 * pixel
    return int(min((SMOOTHED_PIXELS * pixel / size) ** 2, MAX_SMOOTHING_PASSES)) if is_grid else 0
