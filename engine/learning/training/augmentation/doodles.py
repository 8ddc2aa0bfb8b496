"""Generated drawings of no known shape: negative examples that are neither text nor symbol."""

from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from inklogic.core.arrays import Floats

POINTS_PER_SIDE = 12


def generate_doodle(rng: np.random.Generator) -> list[Floats]:
    """Return the strokes of a polygon, star, zigzag, spiral or scribble, about one unit across."""
    count = rng.choice([3, 3, 5, 6])
    angles = (np.arange(2 * count + 1) / (2 * count) + rng.random()) * 2 * np.pi
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) / 2
    steps = np.arange(rng.integers(5, 12))
    match rng.integers(6):
        case 0 | 1:
            return draw_polyline(ring[::2], rng)
        case 2:
            return draw_polyline(ring * np.resize([1, 0.4], len(ring))[:, None], rng)
        case 3:
            return draw_polyline(np.column_stack([steps / len(steps), steps % 2 * 0.7]) - 0.4, rng)
        case 4:
            corners = (
                np.column_stack([np.cos(1.5 * steps), np.sin(1.5 * steps)]) * steps[:, None] / len(steps) / 2
            )
        case _:
            corners = rng.random((len(steps) + 4, 2)) - 0.5
    return [
        CubicSpline(np.arange(len(corners)), corners)(
            np.linspace(0, len(corners) - 1, POINTS_PER_SIDE * len(corners))
        )
    ]


def generate_junction(rng: np.random.Generator) -> Floats:
    """Return a scribbled junction dot, about one unit across."""
    angles = np.linspace(0, 2 * np.pi * rng.uniform(1.7, 5), 60)
    radii = np.interp(np.arange(60), np.linspace(0, 59, 7), rng.uniform(0.15, 0.5, 7))
    drift = np.cumsum(rng.normal(0, 0.02, (60, 2)), axis=0)
    path: Floats = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]) + drift
    return path


def draw_polyline(corners: Floats, rng: np.random.Generator) -> list[Floats]:
    """Return strokes through `corners`, with noise and random pen lifts."""
    corners = corners + rng.normal(0, 0.015, corners.shape)
    path = np.concatenate([np.linspace(a, b, POINTS_PER_SIDE, endpoint=False) for a, b in pairwise(corners)])
    lifts = np.flatnonzero(rng.random(len(corners) - 2) < rng.choice([0, 0.4])) + 1
    drift = np.cumsum(rng.normal(0, 0.007 * rng.random(), path.shape), axis=0)
    drift -= np.linspace(0, drift[-1], len(path))
    return np.split(path + drift + rng.normal(0, 0.003, path.shape), lifts * POINTS_PER_SIDE)
