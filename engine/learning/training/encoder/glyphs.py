"""Generates random symbols, in families whose members differ in one stroke: hard negatives."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, norm

Glyph = list[Floats]
FAMILY_SIZE = 4
GENERATOR_PROBABILITIES = (0.2, 0.2, 0.27, 0.08, 0.25)


class SymbolGenerator:
    def __init__(self, doodles: Sequence[Glyph], rng: np.random.Generator) -> None:
        self.doodles, self.rng = doodles, rng
        strokes = (
            _normalize_glyph([stroke])[0] for doodle in doodles for stroke in doodle if len(stroke) > 8
        )
        self.strokes = [stroke for stroke in strokes if 0.5 < norm(np.diff(stroke, axis=0)).sum() < 5]

    def generate_family(self) -> list[Glyph]:
        generators = (
            self._generate_excerpt,
            self._generate_assembly,
            self._generate_lattice,
            self._generate_framed,
            self._generate_cursive,
        )
        base = _normalize_glyph(generators[self.rng.choice(len(generators), p=GENERATOR_PROBABILITIES)]())
        return [base, *(self._mutate_glyph(base) for _ in range(FAMILY_SIZE - 1))]

    def _generate_excerpt(self) -> Glyph:
        doodle = self.doodles[int(self.rng.integers(len(self.doodles)))]
        start = self.rng.integers(len(doodle))
        return doodle[start : start + self.rng.integers(1, 5)]

    def _generate_assembly(self) -> Glyph:
        glyph = [self._generate_stroke()]
        for _ in range(self.rng.integers(3)):
            glyph = _normalize_glyph([*glyph, self._generate_addition(glyph)])
        return glyph

    def _generate_lattice(self) -> Glyph:
        """Return paths between grid points: they share ends and follow the axes, like designed symbols."""
        side = int(self.rng.integers(3, 6))
        count = int(self.rng.integers(1, 5))
        return [self._generate_path(side, int(self.rng.integers(2, 3 + 7 // count))) for _ in range(count)]

    def _generate_framed(self) -> Glyph:
        sides = self.rng.choice([3, 4, 4, 5, 6, 24])
        angles = (np.arange(sides + 1) + self.rng.choice([0, 0.5])) * 2 * np.pi / sides
        frame = _subdivide_path(np.column_stack([np.sin(angles), np.cos(angles)]))
        scale, shift = self.rng.uniform(0.5, 1.1), self.rng.normal(0, 0.12, 2)
        return [frame, *(stroke * scale + shift for stroke in _normalize_glyph(self._generate_lattice()))]

    def _generate_cursive(self) -> Glyph:
        """Return one long stroke of humps, cusps and loops."""
        count = self.rng.integers(5, 13)
        xs = np.cumsum(self.rng.choice([-1, 0, 0, 1, 1, 1.5], count))
        heights = self.rng.choice([0, 0.4, 1], count, p=(0.1, 0.25, 0.65)) * np.cumprod(
            self.rng.choice([-1, 1], count, p=(0.55, 0.45))
        )
        path = np.column_stack([xs / (np.ptp(xs) + 1) * self.rng.uniform(2, 4.5), heights])
        return [_smooth_path(np.repeat(path, 1 + (self.rng.random(count) < 0.15), axis=0))]

    def _generate_path(self, side: int, corners: int) -> Floats:
        points = self.rng.integers(side, size=(corners, 2))
        for index in range(1, corners):
            if self.rng.random() < 0.55:
                axis = self.rng.integers(2)
                points[index, axis] = points[index - 1, axis]
        path = points / (side - 1) - 0.5
        return _subdivide_path(_smooth_path(path) if self.rng.random() < 0.5 else path)

    def _generate_stroke(self) -> Floats:
        if self.rng.random() < 0.35:
            return self._generate_path(3, int(self.rng.integers(2, 5)))
        stroke: Floats = self.strokes[self.rng.integers(len(self.strokes))] * self.rng.choice([-1, 1], 2)
        return stroke[:, :: self.rng.choice([-1, 1])]

    def _generate_addition(self, glyph: Glyph) -> Floats:
        """Return a stroke that starts on `glyph`, crosses it or lies apart; occasionally a dot."""
        if self.rng.random() < 0.08:
            return self.rng.uniform(-0.7, 0.7, (1, 2))
        stroke = self._generate_stroke() * self.rng.uniform(0.3, 1)
        if self.rng.random() < 0.25:
            shifted: Floats = stroke + self.rng.uniform(-0.6, 0.6, 2)
            return shifted
        host = glyph[self.rng.integers(len(glyph))]
        anchor = host[self.rng.choice([0, -1, len(host) // 2, int(self.rng.integers(len(host)))])]
        moved: Floats = stroke - stroke[self.rng.choice([0, -1, len(stroke) // 2])] + anchor
        return moved

    def _mutate_glyph(self, glyph: Glyph) -> Glyph:
        index = self.rng.integers(len(glyph))
        stroke, rest = glyph[index], glyph[:index] + glyph[index + 1 :]
        match self.rng.integers(6):
            case 0 if rest:
                return rest
            case 1 if rest:
                return [*rest, self._generate_addition(rest)]
            case 2:
                return [*rest, (stroke - stroke.mean(axis=0)) @ [[0, 1], [-1, 0]] + stroke.mean(axis=0)]
            case 3 if len(stroke) > 8:
                kept = stroke[:: self.rng.choice([-1, 1])][: round(len(stroke) * 0.65)]
                ending = self._generate_stroke() * self.rng.uniform(0.25, 0.6)
                return [*rest, np.vstack([kept, ending - ending[0] + kept[-1]])]
            case 0 | 1 | 4 if len(stroke) > 24:  # replace a stretch by a shortcut or a detour
                start = self.rng.integers(len(stroke) * 2 // 3)
                stop = start + self.rng.integers(len(stroke) // 5, len(stroke) // 3)
                detour = stroke[[start, stop]] + self.rng.normal(0, self.rng.choice([0.02, 0.35]), (2, 2))
                bridge = _smooth_path(np.vstack([stroke[start], detour, stroke[stop]]))
                return [*rest, np.vstack([stroke[:start], bridge, stroke[stop:]])]
        return [*glyph, self._generate_addition(glyph)]


def _smooth_path(path: Floats) -> Floats:
    for _ in range(3):
        cut = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1)
        path = np.vstack([path[:1], *cut, path[-1:]])
    return path


def _subdivide_path(corners: Floats) -> Floats:
    if len(corners) > 12:
        return corners
    return np.vstack([*(np.linspace(a, b, 6, endpoint=False) for a, b in pairwise(corners)), corners[-1:]])


def _normalize_glyph(glyph: Glyph) -> Glyph:
    points = np.concatenate(glyph)
    low, high = points.min(axis=0), points.max(axis=0)
    return [(stroke - (low + high) / 2) / ((high - low).max() + EPSILON) for stroke in glyph]
