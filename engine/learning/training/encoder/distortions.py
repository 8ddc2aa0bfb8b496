"""Random distortions that imitate another writer's drawing of the same symbol."""

import numpy as np

from inklogic.core.arrays import Floats, norm, sum_by
from inklogic.matching.embedding.drawings import Drawings, build_rotations

STRENGTH_RANGE = (0.4, 1.7)
DOT_PROBABILITY = 0.04


def distort_drawings(drawings: Drawings, rng: np.random.Generator) -> Drawings:
    strength = rng.uniform(*STRENGTH_RANGE, drawings.drawing_count)
    for distort in (
        _add_pen_lifts,
        _round_corners,
        _perturb_ends,
        _perturb_strokes,
        _add_tremor,
        _warp_drawings,
        _skew_drawings,
        _add_landing_dots,
    ):
        drawings = distort(drawings, strength, rng)
    return drawings


def _get_stroke_bounds(drawings: Drawings) -> tuple[Floats, Floats]:
    counts = np.bincount(drawings.stroke_of)
    return np.cumsum(counts) - counts, np.cumsum(counts) - 1


def _add_pen_lifts(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    """Split strokes at some corners, so that the sides are distorted independently."""
    points, stroke = drawings.points, drawings.stroke_of
    first, last = (bound[stroke] for bound in _get_stroke_bounds(drawings))
    index = np.arange(len(points))
    is_corner = norm(np.roll(points, 2, axis=0) - np.roll(points, -2, axis=0)) < 0.105
    lifts = is_corner & (index - first > 4) & (last - index > 4) & (index % 4 == 0)
    starts = (index == first) | (lifts & (rng.random(len(points)) < 0.3))
    return Drawings(points, np.cumsum(starts) - 1, drawings.owner[starts])


def _round_corners(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    first, last = (bound[drawings.stroke_of] for bound in _get_stroke_bounds(drawings))
    index = np.arange(len(first))
    width = rng.choice([0, 0, 1, 2, 3, 5], len(drawings.drawing_of))[drawings.stroke_of]
    window = np.minimum(width, np.minimum(index - first, last - index))
    sums = np.cumsum(np.vstack([[0, 0], drawings.points]), axis=0)
    return drawings._replace(
        points=(sums[index + window + 1] - sums[index - window]) / (2 * window[:, None] + 1)
    )


def _perturb_ends(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    """Shorten or extend stroke ends, and add a hook to a few."""
    points = drawings.points.copy()
    first, last = _get_stroke_bounds(drawings)
    long = np.flatnonzero(last - first > 7)
    for end, inward in ((first[long], 1), (last[long], -1)):
        amount = rng.normal(0, 0.5, len(long)) * strength[drawings.drawing_of[long]]
        shift = (points[end] - points[end + 3 * inward]) * amount.clip(-0.9, 1.5)[:, None]
        for step in range(3):
            points[end + step * inward] += shift * (1 - step / 3)
        points[end] += rng.normal(0, 0.04, shift.shape) * (rng.random((len(long), 1)) < 0.12)
    return drawings._replace(points=points)


def _perturb_strokes(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    """Apply a random affine map to each stroke; a stronger one to short strokes."""
    stroke, count = drawings.stroke_of, len(drawings.drawing_of)
    sizes, amount = np.bincount(stroke), strength[drawings.drawing_of]
    centers = sum_by(stroke, drawings.points, count) / sizes[:, None]
    std = amount * (0.06 + 0.12 * np.exp(-sizes / 25))
    matrices = np.eye(2) * np.exp(rng.normal(0, std))[:, None, None]
    matrices = matrices + rng.normal(0, 0.6, (count, 2, 2)) * std[:, None, None]
    moved = centers + rng.normal(0, 0.025, (count, 2)) * amount[:, None]
    return drawings._replace(
        points=np.einsum("nij,nj->ni", matrices[stroke], drawings.points - centers[stroke]) + moved[stroke]
    )


def _add_tremor(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    """Add noise of three wavelengths along each stroke."""
    index, owner = np.arange(len(drawings.points)), drawings.owner
    points = drawings.points.copy()
    for period, size in ((22, 0.028), (9, 0.011), (2.5, 0.004)):
        knots = rng.normal(0, size, (2, int(len(index) / period) + 2))
        amount = (strength * rng.uniform(0, 1.4, drawings.drawing_count))[owner]
        for axis, values in enumerate(knots):
            points[:, axis] += amount * np.interp(index / period, np.arange(len(values)), values)
    return drawings._replace(points=points)


def _warp_drawings(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    """Apply a smooth warp, which changes proportions and preserves contacts."""
    points: Floats = drawings.points.astype(np.float32)
    owner = drawings.owner
    shape = (drawings.drawing_count, 2)
    for frequency, size in ((2.5, 0.05), (5, 0.022), (5, 0.022)):
        wave = rng.normal(0, frequency / 1.4, shape).astype(np.float32)[owner]
        phase = rng.uniform(0, 7, drawings.drawing_count).astype(np.float32)[owner]
        amplitude = (rng.normal(0, size, shape) * strength[:, None]).astype(np.float32)[owner]
        points += amplitude * np.sin((wave * points).sum(axis=1) + phase)[:, None]
    stretch = (rng.normal(0, 0.04, shape) * strength[:, None])[owner]
    return drawings._replace(points=points + stretch * np.sin(6 * points + rng.uniform(0, 7, shape)[owner]))


def _skew_drawings(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    stretch, shear, turn = rng.normal(0, 1, (3, drawings.drawing_count)) * strength
    matrices = np.zeros((drawings.drawing_count, 2, 2))
    matrices[:, 0, 0], matrices[:, 1, 1], matrices[:, 0, 1] = (
        np.exp(0.12 * stretch),
        np.exp(-0.12 * stretch),
        0.11 * shear,
    )
    return drawings.transform(build_rotations(0.1 * turn) @ matrices)


def _add_landing_dots(drawings: Drawings, strength: Floats, rng: np.random.Generator) -> Drawings:
    """Add a dot at the start of some strokes, as a bouncing pen does."""
    first, _ = _get_stroke_bounds(drawings)
    bounces = rng.random(len(first)) < DOT_PROBABILITY
    repeats = np.ones(len(drawings.points), dtype=int)
    repeats[first[bounces]] = 3
    starts = np.zeros(repeats.sum(), dtype=bool)
    moved = (np.cumsum(repeats) - repeats)[first]
    starts[np.r_[moved, moved[bounces] + 2]] = True
    owner = np.repeat(drawings.owner, repeats)
    return Drawings(np.repeat(drawings.points, repeats, axis=0), np.cumsum(starts) - 1, owner[starts])
