"""Orientation images: the ink of each orientation on a small grid."""

import numpy as np

from inklogic.core.arrays import Floats, Ints


def render_orientation_images(
    owner: Ints, positions: Floats, steps: Floats, weights: Floats, shape: tuple[int, int, int]
) -> Floats:
    """Return flattened images; `shape` is (image count, orientation count, cells a side).

    `positions` and `steps` are complex, with coordinates of `positions` between -0.5 and 0.5. `owner` is each
    point's image.
    """
    count, orientations, grid = shape
    column, row = (positions.real + 0.5) * (grid - 1), (positions.imag + 0.5) * (grid - 1)
    heading = (np.angle(steps.astype(np.complex64)) + np.float32(2 * np.pi)) * (orientations / np.pi)
    x, y, angle = column.astype(int), row.astype(int), heading.astype(int)
    x_weights, y_weights, angle_weights = (
        np.array([1 - fraction, fraction]) for fraction in (column - x, row - y, heading - angle)
    )
    # Each point is spread over the two nearest orientations, rows and columns, in that order of axes.
    corners = (owner * orientations + np.array([angle, angle + 1]) % orientations) * grid**2 + (y * grid + x)
    cells = corners[:, None, None] + np.array([[0, 1], [grid, grid + 1]])[..., None]
    shares = ((weights * angle_weights)[:, None] * y_weights)[:, :, None] * x_weights
    image = np.bincount(cells.ravel(), shares.ravel(), count * orientations * grid**2)
    return np.sqrt(image).reshape(count, -1)
