"""Fits a polygon with a given number of corners to ink."""

import numpy as np
import shapely

from inklogic.core.arrays import Floats, cross, norm
from inklogic.output.exports.neat.lines import sample_paths

SAMPLES = 120
SNAP = np.radians(9)
MIN_TURN = np.radians(5)


def fit_polygon(ink: list[Floats], corner_count: int) -> Floats | None:
    """Return a closed path. Sides that are nearly axis-parallel, parallel or perpendicular become so."""
    points = sample_paths(ink, SAMPLES)
    corners = shapely.get_coordinates(shapely.convex_hull(shapely.multipoints(points)))[:-1]
    if len(corners) < corner_count:
        return None
    while len(corners) > corner_count:
        areas = cross(np.roll(corners, 1, axis=0) - corners, np.roll(corners, -1, axis=0) - corners)
        corners = np.delete(corners, np.abs(areas).argmin(), axis=0)
    sides = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    nearest = shapely.distance(shapely.points(points)[:, None], shapely.linestrings(sides)).argmin(axis=1)
    directions, angles = sides[:, 1] - sides[:, 0], np.zeros(corner_count)
    snap_angles = [0.0]
    for side in np.argsort(-norm(directions)):
        angle = np.arctan2(directions[side, 1], directions[side, 0])
        deviations = (angle - np.array(snap_angles) + np.pi / 4) % (np.pi / 2) - np.pi / 4
        angles[side] = angle - next((deviation for deviation in deviations if abs(deviation) < SNAP), 0)
        snap_angles.append(angles[side])
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    midpoints = np.array(
        [np.r_[points[nearest == side], sides[side]].mean(axis=0) for side in range(corner_count)]
    )
    turns = cross(np.roll(directions, 1, axis=0), directions)
    if np.abs(turns).min() > MIN_TURN:
        along = cross(np.roll(directions, 1, axis=0), np.roll(midpoints, 1, axis=0) - midpoints) / turns
        corners = midpoints + along[:, None] * directions
    closed: Floats = np.r_[corners, corners[:1]]
    return closed
