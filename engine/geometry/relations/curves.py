"""Measures of one arc or curve, in degrees (Veselova 2003, sections 7.1.1 and 7.1.2)."""

import numpy as np

from inklogic.core.arrays import Floats, degrees_between, signed_angle
from inklogic.geometry.relations.figures import FigureRows

MIN_BULGE = 0.04


def measure_sweep(curve: FigureRows) -> Floats:
    return curve.figures.arc[1][curve.rows]


def measure_bulge(curve: FigureRows, direction: tuple[int, int]) -> Floats:
    """Return the angle between `direction` and the curve's bulge from its chord; 90 if it is straight."""
    samples = curve.figures.samples[curve.rows]
    outwards = samples.mean(axis=1) - (samples[:, 0] + samples[:, -1]) / 2
    return np.where(
        curve.figures.bend[curve.rows] > MIN_BULGE, degrees_between(outwards, np.array(direction)), 90
    )


def measure_lobe(curve: FigureRows, rank: int) -> Floats:
    """Return the turning of the `rank`th largest section between inflections, counted from 0."""
    samples = curve.figures.samples[curve.rows]
    steps = samples[:, 3:] - samples[:, :-3]  # a baseline of three samples suppresses tremor
    turns = np.degrees(signed_angle(steps[:, :-1], steps[:, 1:]))
    lobe_index = np.cumsum(np.diff(turns > 0, axis=1, prepend=False), axis=1)
    lobes = np.zeros((len(turns), turns.shape[1] + 1))
    np.add.at(lobes, (np.arange(len(turns))[:, None], lobe_index), np.abs(turns))
    return np.sort(lobes, axis=1)[:, -1 - rank]
