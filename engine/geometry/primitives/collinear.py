"""Lines drawn in several collinear pieces, with gaps or overlaps."""

import numpy as np

from inklogic.core.arrays import (
    Floats,
    as_complex,
    as_vectors,
    cross,
    dot,
    measure_segment_offsets,
    norm,
    normalize_vectors,
)
from inklogic.core.proximity import find_overlapping_boxes
from inklogic.core.resampling import resample_strokes
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT, measure_bend
from inklogic.geometry.primitives.primitive import Primitive

MAX_GAP = 0.3
MAX_OFFSET = 0.12
MAX_BEND = 0.12
MIN_ALIGNMENT = 0.88  # the cosine of about 28 degrees
MIN_LENGTH_GAIN = 0.1
MAX_PARTNERS = 4
MAX_ALIGNED = 24  # a line with more aligned neighbors is part of a fill
_KEPT_SAMPLES = np.linspace(0, 2 * SAMPLE_COUNT - 1, SAMPLE_COUNT).round().astype(int)  # of two merged lines


def join_collinear(lines: list[Primitive]) -> list[Primitive]:
    """Return the new lines made of two or three of `lines`."""
    known = {line.fragments for line in lines}
    pairs = _extend_lines(lines, lines, known)
    return pairs + _extend_lines(pairs, lines, known)


def _measure_gaps(first: Floats, second: Floats) -> Floats:
    """Return the shortest vector between each two nearly parallel segments, given their complex ends."""
    offsets = np.vstack(
        [
            measure_segment_offsets(points.T, ends[:, 0], ends[:, 1] - ends[:, 0])
            for points, ends in ((first, second), (second, first))
        ]
    )
    return as_vectors(offsets[np.abs(offsets).argmin(axis=0), np.arange(len(first))])


def _extend_lines(
    bases: list[Primitive], lines: list[Primitive], known: set[frozenset[int]]
) -> list[Primitive]:
    """Return each of `bases` extended by one of `lines`, and add the new fragment sets to `known`."""
    if not bases:
        return []
    base_samples, line_samples = (np.array([line.samples for line in group]) for group in (bases, lines))
    base_ends, line_ends = base_samples[:, [0, -1]], line_samples[:, [0, -1]]
    base_boxes, line_boxes = (np.sort(ends, axis=1).reshape(-1, 4) for ends in (base_ends, line_ends))
    base, other = find_overlapping_boxes(base_boxes, line_boxes, MAX_GAP)
    base_chord, other_chord = (paths[:, -1] - paths[:, 0] for paths in (base_samples, line_samples))
    base_axes, other_axes = normalize_vectors(base_chord), normalize_vectors(other_chord)
    is_aligned = np.abs(dot(base_axes.take(base, 0), other_axes.take(other, 0))) > MIN_ALIGNMENT
    base, other = base[is_aligned], other[is_aligned]
    gaps = _measure_gaps(as_complex(base_ends)[base], as_complex(line_ends)[other])
    base_lengths, other_lengths, widths = norm(base_chord)[base], norm(other_chord)[other], norm(gaps)
    is_clear = np.bincount(base, widths <= MAX_GAP, len(bases))[base] <= MAX_ALIGNED
    is_clear &= (widths <= MAX_GAP) & (widths < np.minimum(base_lengths, other_lengths))
    is_clear &= np.abs(cross(base_axes.take(base, 0), gaps)) < MAX_OFFSET
    pairs = np.flatnonzero(is_clear)
    pairs = pairs[
        [
            bases[a].fragments.isdisjoint(lines[b].fragments)
            for a, b in zip(base[pairs].tolist(), other[pairs].tolist(), strict=True)
        ]
    ]
    base, other, longest = base[pairs], other[pairs], np.maximum(base_lengths, other_lengths)[pairs]

    merged = np.hstack([as_complex(base_samples)[base], as_complex(line_samples)[other]])
    order = (merged * as_complex(base_axes)[base, None].conj()).real.argsort(axis=1, kind="stable")
    samples = as_vectors(np.take_along_axis(merged, order[:, _KEPT_SAMPLES], axis=1))
    bends = measure_bend(samples)
    joinable = np.flatnonzero(
        (norm(samples[:, -1] - samples[:, 0]) - longest > MIN_LENGTH_GAIN) & (bends < MAX_BEND)
    )
    joined: dict[frozenset[int], int] = {}
    partner_counts = [0] * len(bases)
    for pair in joinable[bends[joinable].argsort(kind="stable")].tolist():
        ink = bases[base[pair]].fragments | lines[other[pair]].fragments
        if ink not in known and partner_counts[base[pair]] < MAX_PARTNERS:
            known.add(ink)
            partner_counts[base[pair]] += 1
            joined[ink] = pair
    if not joined:
        return []
    counts = np.full(len(joined), SAMPLE_COUNT)
    points, _ = resample_strokes(samples[list(joined.values())].reshape(-1, 2), counts, lambda _: counts - 1)
    return [
        Primitive("line", *line) for line in zip(joined, points.reshape(-1, SAMPLE_COUNT, 2), strict=True)
    ]
