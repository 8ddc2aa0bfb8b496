"""Neural emission scores: each fragment's label and position in its symbol, from the pen's path around it.

The features describe only the fragments and strokes that are adjacent in drawing order. Ink that is near on
the page but was drawn at another time is left to the spatial recognizer.
"""

import numpy as np

from inklogic.core.arrays import Floats, Ints, norm, normalize_vectors, project_onto_axes
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import STEP
from inklogic.models.stroke_measures import StrokeMeasures, log_length
from inklogic.models.temporal.observations import compute_observations

# A tag is a label and one of these positions: its class is `label index * POSITION_COUNT + position`.
BEGIN, INSIDE, END, SINGLE = range(POSITION_COUNT := 4)
FRAGMENT_WINDOW, STROKE_WINDOW = 2, 3  # on either side
TAGGER_FEATURE_COUNT = 199


def compute_tagger_features(fragments: Fragments) -> Floats:
    """Return a row for each fragment: it, its stroke, and their neighbors in drawing order."""
    page, stroke = fragments.page, fragments.stroke
    observations = compute_observations(fragments, np.arange(len(fragments)))
    axes, midpoints = (
        normalize_vectors(fragments.chords),
        fragments.samples[:, fragments.samples.shape[1] // 2],
    )
    sizes = page.high - page.low
    summary = np.column_stack(
        [
            log_length(np.column_stack([page.lengths, page.extents])),
            norm(page.ends[:, 1] - page.ends[:, 0]) / (page.lengths + STEP),
            np.log(np.bincount(stroke)),
            np.log1p(StrokeMeasures(page).turning),
            sizes[:, :1] / (sizes.sum(axis=1, keepdims=True) + STEP),
        ]
    )
    to_stroke_ends = np.column_stack(
        [fragments.first - page.first[stroke], page.last[stroke] - fragments.last]
    )
    blocks = [
        observations,
        summary[stroke],
        log_length(to_stroke_ends * STEP),
        project_onto_axes(axes, midpoints - fragments.ends[:, 0]) / (fragments.lengths[:, None] + STEP),
        _encode_offsets(project_onto_axes(axes[:, None], page.ends[stroke] - midpoints[:, None])),
    ]
    for other, is_valid in _iterate_window(len(fragments), FRAGMENT_WINDOW):
        offsets = project_onto_axes(axes[:, None], fragments.ends[other] - midpoints[:, None])
        blocks.append(np.hstack([is_valid, observations[other, :9], _encode_offsets(offsets)]) * is_valid)
    for other, is_valid in _iterate_window(len(page), STROKE_WINDOW):
        end_gaps = norm(page.ends[:, :, None] - page.ends[other][:, None]).reshape(-1, 4)
        center_offsets = page.centers[other] - page.centers
        relation = [
            is_valid,
            summary[other],
            log_length(end_gaps),
            np.tanh(np.abs(center_offsets) / (sizes + STEP)),
            np.tanh(center_offsets),
        ]
        to_fragment = norm(fragments.ends - page.centers[other][stroke, None])
        blocks.append(np.hstack([np.hstack(relation)[stroke], log_length(to_fragment)]) * is_valid[stroke])
    return np.hstack(blocks)


def _iterate_window(count: int, radius: int) -> list[tuple[Ints, Floats]]:
    """Return, for each non-zero shift up to `radius`, the shifted indices and a column of their validity."""
    shifted = (np.arange(count) + shift for shift in range(-radius, radius + 1) if shift)
    return [
        (indices.clip(0, count - 1), ((indices >= 0) & (indices < count))[:, None]) for indices in shifted
    ]


def _encode_offsets(offsets: Floats) -> Floats:
    """Return `offsets` shaped (row, point, xy) as bounded columns, without the sign of the sideways part."""
    columns: Floats = np.tanh(1.5 * np.hstack([offsets[..., 0], np.abs(offsets[..., 1])]))
    return columns


def score_tagged_segments(log_probabilities: Floats, sequences: Ints) -> Floats:
    """Return the log probability of each segment's tags, shaped (first, length - 1, label).

    `log_probabilities` is shaped (fragment, tag), and row `first` of `sequences` lists the fragments from
    `first` on.
    """
    tags = log_probabilities.reshape(len(log_probabilities), -1, POSITION_COUNT)[sequences]
    inside = tags[..., INSIDE].cumsum(axis=1) - tags[:, :1, :, INSIDE] - tags[..., INSIDE]
    scores: Floats = tags[:, :1, :, BEGIN] + inside + tags[..., END]
    scores[:, 0] = tags[:, 0, :, SINGLE]
    return scores
