"""The elements of a neat picture. Lengths are in pixels, and y points down."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import shapely

from inklogic.core.arrays import Floats, normalize_vectors
from inklogic.core.sketch import Pen, Symbol
from inklogic.language.export_declarations import Look

CURVE_STEPS = 10
DEFAULT_COLOR = "#1e1e1e"
LINE_HEIGHT = 1.25
LETTER_WIDTH = 0.55


@dataclass(frozen=True, eq=False)
class Path:
    points: Floats
    is_curve: bool = False  # the points are then those of cubic Béziers, end to end
    is_filled: bool = False

    @cached_property
    def flat(self) -> Floats:
        if not self.is_curve:
            return self.points
        t = np.linspace(0, 1, CURVE_STEPS + 1)[1:, None]
        segments = [self.points[:1]]
        for a, b, c, d in self.iterate_segments():
            curve = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
            segments.append(d[None] if is_line_segment(a, b, c, d) else curve)
        return np.concatenate(segments)

    def iterate_segments(self) -> Iterator[Floats]:
        return (self.points[index : index + 4] for index in range(0, len(self.points) - 1, 3))

    @property
    def is_closed(self) -> bool:
        return len(self.points) > 3 and bool(np.abs(self.points[0] - self.points[-1]).max() < 1e-6)

    def translate(self, shift: Floats) -> Self:
        return replace(self, points=self.points + shift)


def is_line_segment(a: Floats, b: Floats, c: Floats, d: Floats) -> bool:
    """Return whether a cubic Bézier is a line, which is stored with its control points at its ends."""
    return bool((a == b).all() and (c == d).all())


@dataclass(frozen=True)
class Style:
    color: str
    width: float
    is_dashed: bool = False

    @classmethod
    def from_pen(cls, pen: Pen, default_width: float) -> Style:
        return cls(pen.colour or DEFAULT_COLOR, pen.width or default_width, pen.is_dashed)


class Pose(NamedTuple):
    """The transform of an outline within its figure's box: mirrored top to bottom, then rotated."""

    quarter_turns: int
    is_mirrored: bool


@dataclass(frozen=True, eq=False)
class Figure:
    """A node. `shape` is relative to `center`; its box has `size` and is rotated by `angle` radians."""

    symbol: Symbol
    look: Look
    style: Style
    center: Floats
    size: Floats
    shape: list[Path]
    angle: float = 0.0
    pose: Pose | None = None  # only for the look's first outline, which an app's own shape stands for
    ports: dict[str, Floats] = field(default_factory=dict)  # about its centre

    @property
    def is_canonical(self) -> bool:
        return self.pose == (0, False)

    @cached_property
    def paths(self) -> list[Path]:
        return [path.translate(self.center) for path in self.shape]

    @cached_property
    def outline(self) -> shapely.Geometry:
        return shapely.MultiLineString([np.r_[path.flat[:1], path.flat] for path in self.paths])

    @cached_property
    def extent(self) -> Floats:
        """The size of its axis-aligned bounding box."""
        sizes: Floats = np.ptp(np.concatenate([path.flat for path in self.shape]), axis=0)
        return sizes


@dataclass(frozen=True, eq=False)
class Connector:
    """A link, or a wire between junctions. `ends` has the ids of the figures that it touches."""

    id: str
    symbol: Symbol
    style: Style
    points: Floats
    ends: tuple[str | None, str | None]
    heads: tuple[bool, bool] = (False, False)
    is_smooth: bool = False

    @cached_property
    def line(self) -> Path:
        if not self.is_smooth:
            return Path(self.points)
        points, lengths = self.points, np.hypot(*np.diff(self.points, axis=0).T)[:, None] / 3
        tangents = normalize_vectors(np.gradient(points, axis=0))
        segments = np.stack(
            [points[:-1] + tangents[:-1] * lengths, points[1:] - tangents[1:] * lengths, points[1:]], 1
        )
        return Path(np.r_[points[:1], segments.reshape(-1, 2)], is_curve=True)

    @property
    def paths(self) -> list[Path]:
        """With the heads, for a format that has none of its own."""
        paths, length = [self.line], 6 + 2.5 * self.style.width
        for has_head, points in zip(self.heads, (self.line.points, self.line.points[::-1]), strict=True):
            if has_head:
                back = length * normalize_vectors(points[1] - points[0])
                side = 0.38 * back[::-1] * [1, -1]
                corners = [0 * back, back + side, back - side, 0 * back]
                paths.append(Path(points[0] + np.array(corners), is_filled=True))
        return paths


@dataclass(frozen=True, eq=False)
class InkStroke:
    """Ink as it was drawn."""

    points: Floats
    style: Style


@dataclass(frozen=True, eq=False)
class InkGroup:
    """Handwriting, or other ink that stays as drawn."""

    symbol: Symbol
    strokes: list[InkStroke]


@dataclass(frozen=True, eq=False)
class TextBlock:
    lines: list[str]
    center: Floats
    size: Floats
    font_size: float
    colour: str
    owner: str | None
    is_inside: bool = False  # it is the one label in the middle of its figure
    symbol: str | None = None  # the id of the symbol whose text it is; None for a caption

    @property
    def align(self) -> str:
        """Free notes are left-aligned, as in drawing apps."""
        return "center" if self.owner else "left"

    def baselines(self) -> Iterator[tuple[str, float]]:
        top = self.center[1] - (len(self.lines) - 1) / 2 * LINE_HEIGHT * self.font_size
        return (
            (line, top + (index * LINE_HEIGHT + 0.35) * self.font_size)
            for index, line in enumerate(self.lines)
        )


@dataclass(frozen=True, eq=False)
class Picture:
    scale: float  # pixels for one unit of the file's
    figures: dict[str, Figure]  # junctions of wires too
    connectors: list[Connector]
    ink_groups: list[InkGroup]
    texts: list[TextBlock]

    def iterate_paths(self) -> Iterator[tuple[Symbol, Path, Style]]:
        """Yield everything except typed text."""
        shapes: list[Figure | Connector] = [*self.figures.values(), *self.connectors]
        yield from ((shape.symbol, path, shape.style) for shape in shapes for path in shape.paths)
        for group in self.ink_groups:
            yield from ((group.symbol, Path(stroke.points), stroke.style) for stroke in group.strokes)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        points = [path.flat for _, path, _ in self.iterate_paths()]
        points += [text.center + np.array([-text.size, text.size]) / 2 for text in self.texts]
        all_points = np.concatenate(points or [np.zeros((1, 2))])
        return all_points.min(axis=0), all_points.max(axis=0)
