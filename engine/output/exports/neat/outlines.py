"""Fits a declared outline to a symbol's ink."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
import shapely
import svgelements

from inklogic.core.arrays import EPSILON, Floats, norm, normalize_vectors, rotation_matrix
from inklogic.core.sketch import Symbol
from inklogic.language.export_declarations import Look
from inklogic.output.exports.neat.lines import measure_length, sample_paths
from inklogic.output.exports.neat.picture import Figure, Path, Pose, Style

SAMPLES = 48
SLANTS = np.radians([0, *range(15, 50, 5), *range(-40, -10, 5)])
WIRED_SLANTS = np.radians([0, 45, 30, -30])
TILTS = np.radians(sorted(range(-10, 11), key=abs))
SLANT_FACTOR = 1.6  # a slanted fit must be so much better than an upright one
VARIANT_COST = 0.004  # like the other costs, a mean distance as a share of the ink's size
MAX_SAMPLE_ERROR = 0.25
PORT_WEIGHT = 0.5
BODY_SHARE = 0.5
HANDLE = 0.5523  # of a quarter circle, as a share of its radius


@dataclass(frozen=True, eq=False)
class Outline:
    """Paths normalized to a box from -0.5 to 0.5. `size` is the declared size."""

    paths: list[Path]
    size: Floats

    @cached_property
    def samples(self) -> Floats:
        return sample_paths([path.flat * self.size for path in self.paths], SAMPLES) / self.size


@lru_cache(maxsize=256)
def parse_outline(path_data: str) -> Outline:
    """Parse SVG path data. Raises ValueError if it is invalid or has no area."""
    parsed, runs = svgelements.Path(path_data), list[list[svgelements.Point]]()
    parsed.approximate_arcs_with_cubics(0.125)
    for segment in parsed:
        start, end = segment.start, segment.end
        if isinstance(segment, svgelements.Move):
            runs.append([end])
        elif not runs:
            break
        elif isinstance(segment, svgelements.CubicBezier):
            runs[-1] += [segment.control1, segment.control2, end]
        elif isinstance(segment, svgelements.QuadraticBezier):
            runs[-1] += [(start + segment.control * 2) * (1 / 3), (end + segment.control * 2) * (1 / 3), end]
        elif start != end:
            runs[-1] += [start, end, end]
    paths = [
        Path(np.array([(point.x, point.y) for point in run]), is_curve=True) for run in runs if len(run) > 1
    ]
    points = np.concatenate([path.flat for path in paths])
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    if not (np.isfinite(size).all() and size.all()):
        raise ValueError("it has no width or no height")
    return Outline([replace(path, points=(path.points - low) / size - 0.5) for path in paths], size)


@dataclass(frozen=True, eq=False)
class Placement:
    look: Look
    outline_index: int  # into look.outlines
    center: Floats
    size: Floats
    angle: float
    mirror: Floats

    def transform(self, points: Floats) -> Floats:
        """Return points of the outline's box as pixels relative to the center."""
        moved: Floats = (points * self.mirror * self.size) @ rotation_matrix(self.angle).T
        return moved

    def build_paths(self) -> list[Path]:
        assert self.look.outlines
        paths = parse_outline(self.look.outlines[self.outline_index]).paths
        paths = [
            replace(path, points=self.transform(path.points), is_filled=self.look.filled) for path in paths
        ]
        radius = self.look.rounded * self.size.min()
        return [_round_corners(path, radius) if radius and path.is_closed else path for path in paths]

    def build_polylines(self) -> list[Floats]:
        return [path.flat + self.center for path in self.build_paths()]

    def build_figure(self, symbol: Symbol, style: Style) -> Figure:
        """Return a figure whose box is rotated by less than 90 degrees, so that its label stays upright."""
        quarters = int((self.angle + SLANTS.max() - 0.01) // (np.pi / 2))
        size, angle = self.size[:: -1 if quarters % 2 else 1], round(self.angle - quarters * np.pi / 2, 9)
        pose = None if self.outline_index else Pose(quarters, bool(self.mirror[1] < 0))
        return Figure(
            symbol, self.look, style, self.center, size, self.build_paths(), angle, pose, self.locate_ports()
        )

    def locate_ports(self) -> dict[str, Floats]:
        return {
            name: self.transform(np.array(point) - 0.5) for name, point in (self.look.ports or {}).items()
        }


def fit_outline(
    look: Look, ink: list[Floats], tips: list[tuple[str, Floats]], variant: str | None = None
) -> Placement:
    """Return the best placement. `tips` has wire ends by port, which orient a symmetric outline."""
    points, longest = sample_paths(ink, SAMPLES), max(ink, key=measure_length)
    bodies = [np.concatenate(ink)]
    if (
        len(ink) > 1
        and look.stretch == 1
        and measure_length(longest) > BODY_SHARE * sum(map(measure_length, ink))
    ):
        bodies.append(longest)  # marks may have been drawn beside it
    angles = (
        ((WIRED_SLANTS if look.ports else SLANTS)[:, None] + np.arange(4) * np.pi / 2).ravel()
        if look.turns
        else np.zeros(1)
    )
    rotations = np.moveaxis(rotation_matrix(angles), -1, 0)  # type: ignore[arg-type]
    mirrors = [np.array([1, sign]) for sign in ((1, -1) if look.turns else (1,))]
    outlines = list(enumerate(look.outlines or ()))
    outlines = [
        item for item, name in zip(outlines, look.variants or (), strict=False) if name == variant
    ] or outlines
    scale, fits = np.ptp(points, axis=0).max() + EPSILON, []
    rotated_points = (points @ rotations).astype(np.float32)
    for (index, path_data), body, mirror in product(outlines, bodies, mirrors):
        outline, rotated = parse_outline(path_data), body @ rotations
        low, high = rotated.min(axis=1, keepdims=True), rotated.max(axis=1, keepdims=True)
        centers, sizes = (low + high) / 2, _limit_stretch(high - low + EPSILON, outline.size, look.stretch)
        drawn = (outline.samples * mirror * sizes + centers).astype(np.float32)
        gaps = _measure_nearest_gaps(drawn, rotated_points)
        costs = sum((gap / scale).clip(max=MAX_SAMPLE_ERROR).mean(axis=1) for gap in gaps) / 2
        for name, tip in tips:
            if port := (look.ports or {}).get(name):
                gap = norm((np.array(port) - 0.5) * mirror * sizes + centers - tip[None] @ rotations)[:, 0]
                costs += PORT_WEIGHT * gap / scale / len(tips)
        slant, quarters = np.divmod(np.arange(len(angles)), 4)
        costs = costs * np.where(slant, SLANT_FACTOR, 1) + VARIANT_COST * (
            index + (mirror[1] < 0) + (quarters > 0) + 2 * (slant > 0)
        )
        best = int(costs.argmin())
        placement = Placement(
            look, index, rotations[best] @ centers[best, 0], sizes[best, 0], angles[best], mirror
        )
        fits.append((costs[best], placement, body))
    _, placement, body = min(fits, key=lambda fit: fit[0])
    return _remove_tilt(placement, body, points)


def _measure_nearest_gaps(first: Floats, second: Floats) -> list[Floats]:
    """Return each point's distance to the other set, for `second` then `first`, both (batch, n, 2)."""
    dx, dy = (first[:, :, None, axis] - second[..., axis].copy()[:, None] for axis in (0, 1))
    squares = dx * dx + dy * dy
    return [np.sqrt(squares.min(axis=axis)) for axis in (1, 2)]


def _remove_tilt(placement: Placement, body: Floats, points: Floats) -> Placement:
    """Return the placement with the size that the ink has along its own, slightly tilted, axes."""
    assert placement.look.outlines
    outline = parse_outline(placement.look.outlines[placement.outline_index])
    rotations = np.moveaxis(rotation_matrix(placement.angle + TILTS), -1, 0)  # type: ignore[arg-type]
    rotated = body @ rotations
    low, high = rotated.min(axis=1, keepdims=True), rotated.max(axis=1, keepdims=True)
    centers, sizes = (
        (low + high) / 2,
        _limit_stretch(high - low + EPSILON, outline.size, placement.look.stretch),
    )
    lines = [
        shapely.linestrings(np.r_[path.flat[:1], path.flat] * placement.mirror * sizes + centers)
        for path in outline.paths
    ]
    errors = shapely.distance(shapely.points(points @ rotations), np.array(lines)[..., None]).min(axis=0)
    best = int(errors.mean(axis=1).argmin())
    return replace(placement, center=rotations[best] @ centers[best, 0], size=sizes[best, 0])


def _limit_stretch(sizes: Floats, declared: Floats, stretch: float) -> Floats:
    """Return `sizes` with the same mean side and an aspect ratio within `stretch` of the declared one."""
    declared_ratio = declared[0] / declared[1]
    ratio = np.clip(sizes[..., :1] / sizes[..., 1:], declared_ratio / stretch, declared_ratio * stretch)
    height = sizes.sum(axis=-1, keepdims=True) / (1 + ratio)
    return np.concatenate([ratio * height, height], axis=-1)


def _round_corners(path: Path, radius: float) -> Path:
    corners = path.points[:-1:3]
    back, forward = (
        radius * normalize_vectors(np.roll(corners, shift, axis=0) - corners) for shift in (1, -1)
    )
    start, end, onward = corners + back, corners + forward, np.roll(corners + back, -1, axis=0)
    pieces = np.stack([start - HANDLE * back, end - HANDLE * forward, end, end, onward, onward], axis=1)
    return replace(path, points=np.r_[start[:1], pieces.reshape(-1, 2)])
