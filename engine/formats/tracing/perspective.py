"""Estimates a camera's rotation from the straight lines of a drawing, most of which are level or upright."""

import cv2
import numpy as np

from inklogic.core.arrays import Floats, norm

_FOCAL_LENGTH = 0.8  # of the image's longer side, as in a phone's main camera
_MIN_SEGMENT_LENGTH, _SEGMENT_TOLERANCE = 0.03, 0.005  # of the drawing's extent
_MIN_SEGMENT_COUNT, _MAX_SEGMENT_COUNT = 12, 60
_MIN_STROKE_COUNT = 25  # fewer may be one symbol, whose slant is part of its shape
_ANGLE_STD = np.radians(5)  # of a drawn line about its intended direction
# A score is the fraction of the segments' weight that is aligned with the page's axes.
_MIN_SCORE, _MIN_SCORE_GAIN = 0.5, 0.2
_TILT_PENALTY = 0.07  # per squared radian
_MAX_ROLL, _MAX_TILT, _COARSE_STEP = 30, 48, 6  # degrees


def estimate_rectification(strokes: list[Floats], size: Floats) -> Floats | None:
    """Return the homography to a frontal view, or None unless the drawing is clearly tilted or rotated.

    `size` is the image's width and height. The rectified strokes fit in the same size.
    """
    if len(strokes) < _MIN_STROKE_COUNT or len(segments := _find_segments(strokes)) < _MIN_SEGMENT_COUNT:
        return None
    focal_length = _FOCAL_LENGTH * size.max()
    segments = (segments - size / 2) / focal_length
    angles = np.zeros(3)
    if (frontal_score := _score_rotations(angles[None], segments)[0]) > 0.9 - _MIN_SCORE_GAIN:
        return None
    for step, reach in ((_COARSE_STEP, (_MAX_ROLL, _MAX_TILT, _MAX_TILT)), (1.5, (_COARSE_STEP,) * 3)):
        axes = np.meshgrid(*(np.arange(-limit, limit + step, step) for limit in reach))
        grid = angles + np.radians(np.stack(axes, axis=-1).reshape(-1, 3))
        scores = _score_rotations(grid, segments)
        angles = grid[scores.argmax()]
    if scores.max() < max(_MIN_SCORE, frontal_score + _MIN_SCORE_GAIN):
        return None
    camera = np.array([[focal_length, 0, size[0] / 2], [0, focal_length, size[1] / 2], [0, 0, 1]])
    homography = _build_rotations(angles[None])[0].T @ np.linalg.inv(camera)
    points = np.vstack(strokes)
    if (points @ homography[2, :2] + homography[2, 2]).min() < 0.25:  # some ink is near the horizon
        return None
    points = transform_points(points, homography)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.92 * (size / (high - low)).min()
    x, y = (size - scale * (low + high)) / 2
    fitted: Floats = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ homography
    return fitted


def transform_points(points: Floats, homography: Floats) -> Floats:
    transformed: Floats = cv2.perspectiveTransform(points[None], homography)[0]
    return transformed


def _find_segments(strokes: list[Floats]) -> Floats:
    """Return the longest straight parts of the strokes, of shape (segment, first or last, xy)."""
    extent = np.ptp(np.vstack(strokes), axis=0).max()
    polylines = [
        cv2.approxPolyDP(stroke.astype(np.float32), _SEGMENT_TOLERANCE * extent, False)[:, 0]
        for stroke in strokes
    ]
    segments = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in polylines])
    lengths = norm(segments[:, 1] - segments[:, 0])
    longest = np.argsort(-lengths)[:_MAX_SEGMENT_COUNT]
    selected: Floats = segments[longest[lengths[longest] > _MIN_SEGMENT_LENGTH * extent]]
    return selected


def _build_rotations(angles: Floats) -> Floats:
    """Return for each roll, pitch and yaw a matrix of the page's axes, as columns, in the camera's frame."""
    (cr, cp, cy), (sr, sp, sy) = np.cos(angles.T), np.sin(angles.T)
    rows = [
        [cr * cy - sr * sp * sy, -sr * cp, cr * sy + sr * sp * cy],
        [sr * cy + cr * sp * sy, cr * cp, sr * sy - cr * sp * cy],
        [-cp * sy, sp, cp * cy],
    ]
    return np.array(rows).transpose(2, 0, 1)


def _score_rotations(angles: Floats, segments: Floats) -> Floats:
    """Return for each row of `angles` how well the segments point at its two vanishing points."""
    chords, (x, y) = segments[:, 1] - segments[:, 0], segments.mean(axis=1).T
    lengths = norm(chords)
    vanishing_x, vanishing_y, depth = _build_rotations(angles)[..., :2, None].transpose(1, 0, 2, 3)
    dx, dy = vanishing_x - depth * x, vanishing_y - depth * y
    squared_sines = ((dx * chords[:, 1] - dy * chords[:, 0]) ** 2 / (dx**2 + dy**2 + 1e-9)).min(axis=1)
    alignment = np.exp(-squared_sines / lengths**2 / (2 * _ANGLE_STD**2))
    scores: Floats = alignment @ lengths / lengths.sum() - _TILT_PENALTY * (angles[:, 1:] ** 2).sum(axis=1)
    return scores
