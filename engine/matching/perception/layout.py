"""Straightens a drawing by least squares: parts move as little as constraints allow (Veselova 2003, 5.8.1).

Each part has four control values: its two ends, or two corners of its box. Its points and the enforceable
constraints are linear in them, so all constraints are solved together.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Floats, cross, dot, norm, normalize_vectors
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT
from inklogic.geometry.primitives.primitive import has_ends
from inklogic.geometry.relations.figures import COMPASS
from inklogic.language.forms import Argument
from inklogic.matching.perception.elements import DescribedPart

STIFFNESS = 1e4
# Collapsing to a point satisfies every equation, so those that may conflict with others get a low weight.
SOFT_WEIGHT = 0.05
_FIXED_POINTS = ("start", "end", "center", "top", "right", "bottom", "left")
_X, _Y = 0, 1

RelationInstance = tuple[str, tuple[Argument, ...]]


class PartLayout:
    def __init__(self, parts: Sequence[DescribedPart], relations: Iterable[RelationInstance]) -> None:
        self.parts, relations = parts, list(relations)
        self._outlines = [
            _get_outline(part, {name for name, arguments in relations if arguments == (Argument((index,)),)})
            for index, part in enumerate(parts)
        ]
        self._is_open = [  # controlled by its ends, not by its box
            has_ends(part.kind) and norm(path[-1] - path[0]) > 0.3 * np.ptp(path, axis=0).max()
            for part, path in zip(parts, self._outlines, strict=True)
        ]
        controls: list[Floats] = [
            np.r_[path[0], path[-1]] if is_open else np.r_[path.min(axis=0), path.max(axis=0)]
            for path, is_open in zip(self._outlines, self._is_open, strict=True)
        ]
        self.controls = np.array(controls)
        self._equations = [
            (relation, row) for relation in relations for row in self._build_equations(*relation)
        ]

    def solve_controls(self, displacements: Floats, ignored: RelationInstance | None = None) -> Floats:
        """Return the valid controls nearest to `controls + displacements`, shaped (..., part, 4)."""
        count = self.controls.size
        rows = np.array([row for relation, row in self._equations if relation != ignored]).reshape(-1, count)
        targets = (self.controls + displacements).reshape(-1, count)
        solution = np.linalg.solve(np.eye(count) + STIFFNESS * rows.T @ rows, targets.T)
        return solution.T.reshape(displacements.shape)

    def sample_parts(self, controls: Floats) -> Floats:
        """Return points shaped (layout, part, sample, xy) for `controls` shaped (layout, part, 4)."""
        weights = np.array([self._get_weights(part, path) for part, path in enumerate(self._outlines)])
        samples: Floats = np.einsum("psxc,lpc->lpsx", weights, controls)
        return samples

    def build_paths(self, controls: Floats) -> list[list[Floats]]:
        """Return the paths to draw for each part: its outline, or each member if it repeats."""
        return [
            [
                self._get_weights(index, path) @ controls[index]
                for path in _get_member_paths(part) or [self._outlines[index]]
            ]
            for index, part in enumerate(self.parts)
        ]

    def straighten_parts(self) -> list[list[Floats]]:
        return self.build_paths(self.solve_controls(np.zeros_like(self.controls)))

    def _get_weights(self, part: int, points: Floats) -> Floats:
        """Return `points` as linear combinations of the part's controls, shaped (point, xy, control)."""
        start, span = self.controls[part, :2], self.controls[part, 2:] - self.controls[part, :2]
        if self._is_open[part]:
            u, v = dot(points - start, span) / dot(span, span), cross(span, points - start) / dot(span, span)
            rows = [[1 - u, v, u, -v], [-v, 1 - u, v, u]]
        else:
            u, v = ((points - start) / (span + EPSILON)).T
            rows = [[1 - u, 0 * u, u, 0 * u], [0 * v, 1 - v, 0 * v, v]]
        return np.moveaxis(np.array(rows), -1, 0)

    def _get_point_rows(self, part: int, point: Floats) -> Floats:
        """Return `point` of `part` as coefficients of all the controls, shaped (xy, control)."""
        rows = np.zeros((2, *self.controls.shape))
        rows[:, part] = self._get_weights(part, point[None])[0]
        return rows.reshape(2, -1)

    def _get_span_rows(self, part: int) -> Floats:
        start, end = self.controls[part, :2], self.controls[part, 2:]
        rows: Floats = self._get_point_rows(part, end) - self._get_point_rows(part, start)
        return rows

    def _locate_argument(self, argument: Argument, near: Floats | None = None) -> Floats:
        """Return the position of a named point or, for a region or a whole part, its point nearest `near`."""
        path, name = self._outlines[argument.parts[0]], argument.point
        low, high = path.min(axis=0), path.max(axis=0)
        point: Floats = (low + high) / 2
        if name in ("start", "end"):
            point = path[0 if name == "start" else -1]
        elif name in COMPASS and 0 in COMPASS[name]:
            point = point + (high - low) / 2 * COMPASS[name]
        elif name != "center" and near is not None:
            line = shapely.shortest_line(shapely.linestrings(path), shapely.points(near))
            point = shapely.get_coordinates(line)[0]
        return point

    def _get_normal(self, part: int, point: Floats) -> Floats:
        path = self._outlines[part]
        nearest = norm((path[1:] + path[:-1]) / 2 - point).argmin()
        normal: Floats = normalize_vectors(path[nearest + 1] - path[nearest])[::-1] * [1, -1]
        return normal

    def _build_equations(self, name: str, arguments: tuple[Argument, ...]) -> Iterator[Floats]:
        """Yield rows whose product with the flattened controls is 0 when the relation holds."""
        if any(len(argument.parts) > 1 for argument in arguments):
            return
        first, last = arguments[0], arguments[-1]
        a, b = first.parts[0], last.parts[0]

        def subtract_points(point_a: Floats, point_b: Floats) -> Floats:
            return self._get_point_rows(a, point_a) - self._get_point_rows(b, point_b)

        if name in ("horizontal", "vertical") and self.parts[a].kind == "line":
            yield self._get_span_rows(a)[_Y if name == "horizontal" else _X]
        elif name == "non-elongated" and self.parts[a].kind == "ellipse":
            yield self._get_span_rows(a)[_X] - self._get_span_rows(a)[_Y]
        elif name in ("connects", "meets"):
            end = self._locate_argument(first)
            target = self._locate_argument(last, near=end)
            rows = subtract_points(end, target)
            yield from rows if last.point in _FIXED_POINTS else [self._get_normal(b, target) @ rows]
        elif name in ("tangent", "touches"):
            lines = shapely.linestrings([self._outlines[a], self._outlines[b]])
            point_a, point_b = shapely.get_coordinates(shapely.shortest_line(*lines))
            yield SOFT_WEIGHT * self._get_normal(a, point_a) @ subtract_points(point_a, point_b)
        elif name in ("above-centered", "right-centered", "inside-centered"):
            axes = {"above-centered": [_X], "right-centered": [_Y]}.get(name, [_X, _Y])
            yield from SOFT_WEIGHT * subtract_points(*map(self._locate_argument, (first, last)))[axes]
        elif name == "same-length" and self._is_open[a] and self._is_open[b]:
            span_a, span_b = self._get_span_rows(a), self._get_span_rows(b)
            axis_a, axis_b = (normalize_vectors(span @ self.controls.ravel()) for span in (span_a, span_b))
            yield SOFT_WEIGHT * (axis_a @ span_a - axis_b @ span_b)


def _get_member_paths(part: DescribedPart) -> list[Floats]:
    return [path[[0, -1]] if part.kind.startswith("line") else path for path in part.primitive.members]


def _get_outline(part: DescribedPart, unary_relations: set[str]) -> Floats:
    """Return the part's ideal samples; a round, horizontal or vertical ellipse is made axis-aligned."""
    if part.kind != "ellipse" or unary_relations.isdisjoint(("non-elongated", "horizontal", "vertical")):
        return part.ideal
    low, high = part.ideal.min(axis=0), part.ideal.max(axis=0)
    angles = np.linspace(0, 2 * np.pi, SAMPLE_COUNT)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse: Floats = low + (high - low) * (circle - circle.min(axis=0)) / np.ptp(circle, axis=0)
    return ellipse
