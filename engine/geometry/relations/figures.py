"""The arguments of relations as one column table: primitives, their points, and groups."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from scipy.sparse import csr_array

from inklogic.core.arrays import (
    EPSILON,
    Bools,
    Floats,
    Geometries,
    Ints,
    flatten_sets,
    norm,
    normalize_vectors,
)
from inklogic.core.pairs import PairSet
from inklogic.geometry.primitives import fitting
from inklogic.geometry.primitives.primitive import DEFAULT_LETTER_HEIGHT, Primitive

WHOLE, FIRST_END, SECOND_END, CENTER = range(4)
TANGENT_LENGTH = 0.25
# Rows for these anchors are added on demand. A section is a slice of a primitive's samples.
SECTIONS = {"half(1)": slice(2, 10), "half(2)": slice(14, 22), "middle": slice(11, 13)}
COMPASS = {
    "top": (0, -1),
    "top-right": (1, -1),
    "right": (1, 0),
    "bottom-right": (1, 1),
    "bottom": (0, 1),
    "bottom-left": (-1, 1),
    "left": (-1, 0),
    "top-left": (-1, -1),
}


class Figures:
    """Row `anchor * len(primitives) + p` is that anchor of primitive `p`; other rows are appended on demand.

    A point has the size of its primitive. An end's axis is the tangent pointing into the primitive.
    """

    def __init__(self, primitives: Sequence[Primitive]) -> None:
        self.count = count = len(primitives)
        self.inks = [primitive.fragments for primitive in primitives]
        self.kinds = np.array([primitive.kind for primitive in primitives], dtype=str)
        self.pen_lifts = np.array([primitive.pen_lifts for primitive in primitives], dtype=float)
        self.shares = np.array([primitive.share for primitive in primitives], dtype=float)
        self.line_styles = np.array([primitive.line_style or "" for primitive in primitives], dtype=str)
        self.straight_fractions = np.array([primitive.straight_fraction for primitive in primitives])
        self.paths = [
            primitive.samples if primitive.path is None else primitive.path for primitive in primitives
        ]
        self.members = [primitive.members for primitive in primitives]
        self._member_counts = np.array([len(primitive.members) for primitive in primitives], dtype=int)
        self.samples = samples = np.array([p.samples for p in primitives]).reshape(
            count, fitting.SAMPLE_COUNT, 2
        )
        whole = _measure_paths(samples)
        is_line = self.kinds == "line"
        chord = normalize_vectors(samples[:, -1] - samples[:, 0])
        whole["axis"][is_line] = chord[is_line]
        whole["primitive"] = np.arange(count)
        whole["letter_height"] = np.array([primitive.letter_height for primitive in primitives])
        step = whole["length"] / (fitting.SAMPLE_COUNT - 1)
        tangent_steps = np.where(
            is_line, -1, np.clip(np.rint(TANGENT_LENGTH / (step + EPSILON)), 1, 16)
        ).astype(int)
        ends = [
            (path[:, 0], path[np.arange(count), tangent_steps] - path[:, 0])
            for path in (samples, samples[:, ::-1])
        ]
        positions, axes = map(np.concatenate, zip(*ends, (whole["center"], whole["axis"]), strict=True))
        points = dict.fromkeys(("center", "low", "high"), positions)
        points |= {"axis": normalize_vectors(axes), "bounds": np.tile(positions, 2)}
        self.columns = {
            name: np.concatenate([column, points[name]] if name in points else [column] * 4)
            for name, column in whole.items()
        }
        self.terms = [str(p) for p in range(count)]
        self.terms += [f"point({p},{anchor})" for anchor in (1, 2, "center") for p in range(count)]
        self._groups: dict[tuple[int, ...], int] = {}
        self._anchor_offsets: dict[str, int] = {}

    def _append(self, rows: dict[str, Any]) -> None:
        self.columns = {name: np.concatenate([column, rows[name]]) for name, column in self.columns.items()}

    @property
    def primitive_of(self) -> Ints:
        """Each row's primitive index; -1 for a group."""
        primitives: Ints = self.columns["primitive"]
        return primitives

    def get_geometries(self, rows: Ints) -> Geometries:
        """Return the geometry of each of `rows`. Most are never measured, so each is built on first use."""
        geometries: Geometries = self.columns["geometry"]
        if len(missing := rows[shapely.is_missing(geometries[rows])]):
            missing = np.bincount(missing).nonzero()[0]
            paths, points = np.split(missing, [missing.searchsorted(self.count)])
            geometries[paths] = _simplify_lines(shapely.linestrings(self.samples[paths]))
            geometries[points] = shapely.points(self.columns["center"][points])
        return geometries[rows]

    def has_kind(self, kind: str, min_count: int) -> Bools:
        """Return a mask of the primitives of `kind` that have at least `min_count` members."""
        mask: Bools = (self.kinds == kind) & (self._member_counts >= min_count)
        return mask

    def rows(self, primitives: Ints, anchor: Ints | int = WHOLE) -> Ints:
        rows: Ints = primitives + anchor * self.count
        return rows

    def anchor_rows(self, primitives: Ints, anchor: str) -> Ints:
        """Return the rows of an anchor named in SECTIONS or COMPASS."""
        if anchor not in self._anchor_offsets:
            self._anchor_offsets[anchor] = len(self.terms)
            self.terms += [f"point({p},{anchor.replace('-', '_')})" for p in range(self.count)]
            whole = {name: column[: self.count] for name, column in self.columns.items()}
            if anchor in SECTIONS:
                section = self.samples[:, SECTIONS[anchor]]
                position, geometry = section.mean(axis=1), shapely.linestrings(section)
            else:
                directions = (self.samples - whole["center"][:, None]) / (
                    whole["high"] - whole["low"] + EPSILON
                )[:, None]
                position = self.samples[np.arange(self.count), (directions @ COMPASS[anchor]).argmax(axis=1)]
                geometry = shapely.points(position)
            points = dict.fromkeys(("center", "low", "high"), position)
            self._append(whole | points | {"geometry": geometry, "bounds": shapely.bounds(geometry)})
        rows: Ints = primitives + self._anchor_offsets[anchor]
        return rows

    def add_ink_row(self, paths: Floats) -> int:
        """Append and return one row for a group of paths of shape (path, sample, xy)."""
        self.terms.append("ink")
        geometry = _simplify_lines(shapely.multilinestrings(shapely.linestrings(paths[None])))
        length = norm(np.diff(paths, axis=1)).sum()[None]
        self._append(_measure_paths(paths.reshape(1, -1, 2)) | {"geometry": geometry, "length": length})
        return len(self.terms) - 1

    def group_rows(self, members: Ints) -> Ints:
        """Return a row for each group in `members`, primitive indices of shape (group, member)."""
        keys = list(map(tuple, members.tolist()))
        new = [key for key in dict.fromkeys(keys) if key not in self._groups]
        if new:
            self._groups |= {key: len(self.terms) + index for index, key in enumerate(new)}
            self.terms += [f"group({','.join(map(str, key))})" for key in new]
            geometry = shapely.multilinestrings(self.get_geometries(np.array(new)))
            self._append(
                _measure_paths(self.samples[np.array(new)].reshape(len(new), -1, 2)) | {"geometry": geometry}
            )
            length = self.columns["length"]
            length[-len(new) :] = length[np.array(new)].sum(axis=1)
            letter_height = self.columns["letter_height"]
            letter_height[-len(new) :] = letter_height[np.array(new)[:, 0]]
        return np.array([self._groups[key] for key in keys], dtype=int)

    @cached_property
    def incidence(self) -> csr_array:
        """A (primitive, fragment) matrix, up to the last fragment that any primitive has."""
        owners, fragments = flatten_sets(self.inks)
        starts = owners.searchsorted(np.arange(self.count + 1))
        shape = self.count, fragments.max(initial=0) + 1
        return csr_array((np.ones(len(fragments), dtype=bool), fragments, starts), shape)

    @cached_property
    def overlaps(self) -> PairSet:
        """The pairs of primitives that share a fragment."""
        return PairSet.from_matrix(self.incidence @ self.incidence.T)

    @cached_property
    def bend(self) -> Floats:
        return fitting.measure_bend(self.samples)

    @cached_property
    def arc(self) -> tuple[Floats, Floats]:
        """Each primitive's circle-fit error and sweep in degrees."""
        return fitting.fit_arc(self.samples)

    @cached_property
    def ellipse_error(self) -> Floats:
        return fitting.fit_ellipse(self.samples)[0]


def _simplify_lines(lines: Geometries) -> Geometries:
    simplified: Geometries = shapely.simplify(lines, 0.01, preserve_topology=False)
    return simplified


def _measure_paths(samples: Floats) -> dict[str, Any]:
    x, y = coordinates = np.ascontiguousarray(samples.transpose(2, 1, 0))  # reductions run across paths
    low, high = coordinates.min(axis=1).T, coordinates.max(axis=1).T
    dx, dy = coordinates - coordinates.mean(axis=1, keepdims=True)
    angle = np.arctan2(2 * (dx * dy).sum(axis=0), (dx * dx - dy * dy).sum(axis=0)) / 2
    cosine, sine = np.cos(angle), np.sin(angle)
    along, across = x * cosine + y * sine, y * cosine - x * sine
    return {
        "primitive": np.full(len(samples), -1),
        "letter_height": np.full(len(samples), DEFAULT_LETTER_HEIGHT),
        "center": (low + high) / 2,
        "low": low,
        "high": high,
        "bounds": np.hstack([low, high]),
        "geometry": np.full(len(samples), None),  # see `get_geometries`
        "axis": np.column_stack([cosine, sine]),
        "size": along.max(axis=0) - along.min(axis=0) + EPSILON,
        "thickness": across.max(axis=0) - across.min(axis=0) + EPSILON,
        "length": np.sqrt((x[1:] - x[:-1]) ** 2 + (y[1:] - y[:-1]) ** 2).sum(axis=0) + EPSILON,
    }


class FigureRows:
    """A column-wise view of rows of `Figures`: one argument of a relation, for many instances."""

    center: Floats
    low: Floats
    high: Floats
    axis: Floats
    size: Floats  # the extent along the axis
    thickness: Floats
    letter_height: Floats
    length: Floats
    bounds: Floats  # of the geometry, which for a section is not its point

    def __init__(self, figures: Figures, rows: Ints) -> None:
        self.figures, self.rows = figures, rows

    @property
    def geometry(self) -> Geometries:
        return self.figures.get_geometries(self.rows)

    def __getattr__(self, column: str) -> Any:
        return self.figures.columns[column].take(self.rows, axis=0)
