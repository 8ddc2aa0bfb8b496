"""The page as a nearest-neighbor graph of pieces: fragments, or whole strokes if they are small."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inklogic.core.arrays import Bools, Floats, Ints, as_complex, measure_segment_offsets, rank_within_groups
from inklogic.core.proximity import find_overlapping_boxes
from inklogic.geometry.primitives.fitting import sample_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page

NEIGHBOR_COUNT = 12
MAX_UNSPLIT_EXTENT = 0.33  # in units: no two symbols share a stroke this small
PIECE_SAMPLE_COUNT = 9
MIN_RADIUS, MAX_RADIUS = 0.45, 1.0
# Added to distances when ranking neighbors, so that one zigzag or word does not fill the list.
SAME_STROKE_PENALTY, SMALL_SIZE_PENALTY, OFFSET_PENALTY = 0.12, 0.05, 0.06


def measure_segment_distances(points: Floats, starts: Floats, chords: Floats) -> Floats:
    """Return the distances from complex `points` to line segments."""
    distances: Floats = np.abs(measure_segment_offsets(points, starts, chords))
    return distances


@dataclass(frozen=True, eq=False)
class InkGraph:
    pieces: Fragments

    @classmethod
    def from_page(cls, page: Page) -> InkGraph:
        return cls(Fragments.from_page(page, page.extents > MAX_UNSPLIT_EXTENT))

    @property
    def page(self) -> Page:
        return self.pieces.page

    @cached_property
    def samples(self) -> Floats:
        """Complex, shaped (piece, sample)."""
        return as_complex(
            sample_spans(self.page.points, self.pieces.first, self.pieces.last, PIECE_SAMPLE_COUNT)
        )

    @cached_property
    def axes(self) -> Floats:
        """Unit complex factors that rotate each piece to horizontal. The midpoint counts too, for loops."""
        start, middle, end = self.samples[:, :: PIECE_SAMPLE_COUNT // 2].T
        rotations: Floats = np.exp(-1j * np.angle(end - start + 0.15 * (middle - start)))
        return rotations

    @cached_property
    def boxes(self) -> tuple[Floats, Floats]:
        (low, high), last = self.pieces.boxes, self.pieces.ends[:, 1]
        return np.minimum(low, last), np.maximum(high, last)

    @cached_property
    def extents(self) -> Floats:
        return np.abs(as_complex(self.boxes[1] - self.boxes[0]))

    @cached_property
    def _nearby_pairs(self) -> tuple[Ints, Ints, Floats]:
        """Each nearby pair of pieces once, with the approximate gap in units."""
        radius = np.minimum(MIN_RADIUS + self.extents / 2, MAX_RADIUS)
        boxes = np.hstack([self.boxes[0] - radius[:, None] / 2, self.boxes[1] + radius[:, None] / 2])
        a, b = find_overlapping_boxes(boxes, boxes, 0)
        a, b = a[a < b], b[a < b]
        key_points = np.ascontiguousarray(self.samples[:, :: PIECE_SAMPLE_COUNT // 2].T)
        starts, chords = key_points[0], key_points[2] - key_points[0]
        bulges = measure_segment_distances(key_points[1], starts, chords) / 2
        gaps = np.minimum(
            *(
                measure_segment_distances(key_points[:, p], starts[q], chords[q]).min(axis=0) - bulges[q]
                for p, q in ((a, b), (b, a))
            )
        )
        kept = gaps < (radius[a] + radius[b]) / 2
        return a[kept], b[kept], gaps[kept].clip(0)

    @cached_property
    def neighbors(self) -> Ints:
        """Piece indices shaped (piece, NEIGHBOR_COUNT). An unused slot holds the piece's own index."""
        a, b, gaps = self._nearby_pairs
        middles, stroke, sizes = (
            self.samples[:, PIECE_SAMPLE_COUNT // 2],
            self.pieces.stroke,
            np.log(self.extents + 0.1),
        )
        gaps = gaps + OFFSET_PENALTY * np.abs(middles[a] - middles[b]).clip(max=2)
        gaps[(b - a == 1) & (stroke[a] == stroke[b])] = -1
        source, target, gaps = np.r_[a, b], np.r_[b, a], np.tile(gaps, 2)
        gaps += SAME_STROKE_PENALTY * rank_within_groups(source * len(self.page) + stroke[target], gaps)
        gaps += SMALL_SIZE_PENALTY * (sizes[source] - sizes[target]).clip(0)
        slot = rank_within_groups(source, gaps)
        kept = slot < NEIGHBOR_COUNT
        table = np.arange(len(self.pieces))[:, None].repeat(NEIGHBOR_COUNT, axis=1)
        table[source[kept], slot[kept]] = target[kept]
        return table

    @cached_property
    def is_edge(self) -> Bools:
        is_edge: Bools = self.neighbors != np.arange(len(self.pieces))[:, None]
        return is_edge
