"""Symmetry, spacing and alignment (Veselova 2003, section 7.1.4), relative to the figures' size."""

from collections.abc import Sequence

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, cross, dot, norm, normalize_vectors
from inklogic.geometry.relations.figures import FigureRows

PROBE_COUNT = 48
ZONE_STEP = 0.38
MIN_BOX_ASPECT = 0.4


def measure_axis_offset(a: FigureRows, b: FigureRows) -> Floats:
    """Return the larger distance from one figure's center to the other's axis, over their joint length."""
    between = b.center - a.center
    sideways = np.maximum(np.abs(cross(a.axis, between)), np.abs(cross(b.axis, between)))
    ratios: Floats = sideways / (norm(between) + (a.size + b.size) / 2)
    return ratios


def measure_line_deviation(a: FigureRows, b: FigureRows, c: FigureRows) -> Floats:
    span = c.center - a.center
    ratios: Floats = np.abs(cross(normalize_vectors(span), b.center - a.center)) / (norm(span) + EPSILON)
    return ratios


def measure_midpoint_deviation(a: FigureRows, b: FigureRows, c: FigureRows) -> Floats:
    ratios: Floats = norm((a.center + c.center) / 2 - b.center) / (norm(c.center - a.center) + EPSILON)
    return ratios


def measure_asymmetry(a: FigureRows, axes: Sequence[int]) -> Floats:
    """Return the distance between the ink and its reflection about the best of `axes`, given in degrees."""
    ink = a.geometry[:, None]
    probes = shapely.line_interpolate_point(
        ink, (np.arange(PROBE_COUNT) + 0.5) / PROBE_COUNT, normalized=True
    )
    points = shapely.get_coordinates(probes).reshape(len(ink), 1, PROBE_COUNT, 2)
    normals = np.column_stack([np.sin(np.radians(axes)), np.cos(np.radians(axes))])[:, None]
    across = dot(points, normals)
    images = points - 2 * (across - across.mean(axis=2, keepdims=True))[..., None] * normals
    distances = np.quantile(shapely.distance(shapely.points(images), ink[..., None]), 0.92, axis=2)
    ratios: Floats = distances.min(axis=1) / a.size
    return ratios


def measure_cell_distance(a: FigureRows, b: FigureRows, direction: tuple[int, int]) -> Floats:
    """Return the distance from the center of `a` to a cell of the 3 by 3 grid on `b`, in box sides."""
    ratios: Floats = np.abs(locate_in_box(a.center, b.low, b.high) - ZONE_STEP * np.array(direction)).max(
        axis=1
    )
    return ratios


def locate_in_box(points: Floats, low: Floats, high: Floats) -> Floats:
    """Return offsets from the box's center in box sides, clipped to ZONE_STEP. A thin box is widened."""
    sides = np.maximum(high - low, MIN_BOX_ASPECT * (high - low).max(axis=-1, keepdims=True)) + EPSILON
    positions: Floats = ((points - (low + high) / 2) / sides).clip(-ZONE_STEP, ZONE_STEP)
    return positions
