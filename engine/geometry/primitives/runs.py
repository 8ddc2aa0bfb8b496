"""Lines, arcs and ellipses made of consecutive fragments of one stroke."""

import numpy as np

from inklogic.core.arrays import Bools, Floats, Ints, concatenate_ranges, norm, split_batches
from inklogic.geometry.primitives.fitting import fit_arc, fit_ellipse, measure_bend, sample_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import Primitive

MAX_RUN_FRAGMENTS = 12
BATCH_SIZE = 10_000  # runs
MIN_LENGTH = 0.05
HOOK_FRACTION = 0.12
MAX_LINE_BEND = 0.2
MAX_JOINED_BEND = 0.16
MIN_ARC_BEND = 0.11
MAX_ARC_ERROR = 0.16
MAX_ELLIPSE_ERROR = 0.25
MIN_ELLIPSE_DEGREES = 250


def is_ellipse(samples: Floats) -> Bools:
    error, sweep = fit_ellipse(samples)
    fits: Bools = (error < MAX_ELLIPSE_ERROR) & (sweep > MIN_ELLIPSE_DEGREES)
    return fits


def find_runs(fragments: Fragments, fragment_mask: Bools) -> list[Primitive]:
    starts = np.flatnonzero(fragment_mask)
    bounds = fragments.stroke_bounds
    stroke_start, stroke_stop = bounds[fragments.stroke], bounds[fragments.stroke + 1]
    last, owner = concatenate_ranges(starts, np.minimum(stroke_stop[starts] - starts, MAX_RUN_FRAGMENTS))
    skipped = np.cumsum(~fragment_mask)
    is_unbroken = skipped[last] == skipped[starts[owner]]
    first, last = starts[owner[is_unbroken]], last[is_unbroken]
    omitted_counts = (first - stroke_start[first]) + (stroke_stop[first] - 1 - last)  # of its stroke
    batches = [
        _fit_runs(fragments, first[batch], last[batch], omitted_counts[batch])
        for batch in split_batches(len(first), BATCH_SIZE)
    ]
    return [primitive for kind in batches[0] for batch in batches for primitive in batch[kind]]


def _fit_runs(
    fragments: Fragments, first: Ints, last: Ints, omitted_counts: Ints
) -> dict[str, list[Primitive]]:
    """Return by kind the primitives that fit the runs from `first` to `last`."""
    samples = sample_spans(fragments.page.points, fragments.first[first], fragments.last[last])
    cumulative = np.r_[0, np.cumsum(fragments.lengths)]
    length = cumulative[last + 1] - cumulative[first]
    # A hook is excluded from the primitive; the candidate symbol takes it back as stray ink.
    has_no_hook = np.minimum(fragments.lengths[first], fragments.lengths[last]) >= HOOK_FRACTION * length
    usable = has_no_hook & (norm(samples[:, -1] - samples[:, 0]) > MIN_LENGTH)
    bends = measure_bend(samples)
    arc_error, arc_sweep = fit_arc(samples)
    is_loop = (omitted_counts <= 1) | (has_no_hook & (norm(samples[:, -1] - samples[:, 0]) < 0.05 * length))
    is_loop[is_loop] = is_ellipse(samples[is_loop])
    fits = {
        "line": usable & (bends < np.where(first == last, MAX_LINE_BEND, MAX_JOINED_BEND)),
        "arc": usable & (bends > MIN_ARC_BEND) & (arc_error < MAX_ARC_ERROR) & (arc_sweep < 330),
        "ellipse": is_loop & (length > MIN_LENGTH),
    }
    return {
        kind: [
            Primitive(kind, frozenset(range(start, end + 1)), path)
            for start, end, path in zip(first[fit].tolist(), last[fit].tolist(), samples[fit], strict=True)
        ]
        for kind, fit in fits.items()
    }
