"""The temporal recognizer's observations. They use drawing order, but no timestamps."""

import numpy as np

from inklogic.core.arrays import Floats, Ints, norm, normalize_vectors, project_onto_axes
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import STEP

OBSERVATION_SIZE = 13


def compute_observations(fragments: Fragments, order: Ints) -> Floats:
    """Return a row for each fragment in `order`: its shape and its relation to the previous one."""
    previous = np.r_[order[:1], order[:-1]]
    heading, lengths = normalize_vectors(fragments.chords), np.log(fragments.lengths + STEP)
    turn_cosine, turn_sine = project_onto_axes(heading[previous], heading[order]).T
    jump = fragments.ends[order, 0] - fragments.ends[previous, 1]
    x, y = heading[order].T
    return np.column_stack(
        [
            lengths[order],
            np.tanh(lengths[order] - lengths[previous]),
            2 * norm(fragments.chords[order]) / (fragments.lengths[order] + STEP),
            turn_cosine,
            np.abs(turn_sine),
            turn_sine * np.roll(turn_sine, 1) * ~fragments.ends_stroke[order, 0],  # negative in a zigzag
            fragments.ends_stroke[order],
            np.log1p(4 * norm(jump)),
            np.tanh(2 * project_onto_axes(heading[previous], jump)[:, 0]),
            np.abs(x * y) * 2,
            x,
            y,
        ]
    )
