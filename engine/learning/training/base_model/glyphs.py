"""Random symbols, about one unit across: outlines with details, open figures and stock drawings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.learning.training.base_model.paths import (
    SimulatedPen,
    build_arc,
    build_bow,
    build_filled_dot,
    build_zigzag,
    measure_path_box,
    stretch_path,
)

Paths = list[Floats]
SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


class Glyph(NamedTuple):
    paths: Paths
    is_hollow: bool = False  # it has room for text
    has_two_ports: bool = False  # one at either end of the x axis; otherwise wires may end anywhere

    def place(self, position: complex, scale: complex) -> Paths:
        """Return the paths, multiplied by `scale` and centered on `position`."""
        center, _ = measure_path_box(self.paths)
        return [position + scale * (path - center) for path in self.paths]


def generate_glyph(
    pen: SimulatedPen, has_wires: bool, drawings: Sequence[Paths], rng: np.random.Generator
) -> Glyph:
    """Return a random symbol. `drawings` has finished drawings, one unit across, to choose from too."""
    weights = [0.2, 0.33, 0.4, 0.02, 0.05] if has_wires else [0.56, 0.2, 0.04, 0.08, 0.12]
    match rng.choice(len(weights), p=weights):
        case 0:
            return Glyph(_generate_outline(pen, has_wires, rng), is_hollow=not has_wires)
        case 1:
            return _add_details(_generate_outline(pen, has_wires, rng), has_wires, rng)
        case 2:
            return _generate_open_figure(pen, has_wires, rng)
        case 3:
            ring = [build_arc(0, 1.03, rng.uniform(0.2, 0.3))] * (has_wires or rng.random() < 0.2)
            return Glyph([*ring, *build_filled_dot(rng.uniform(0.08, 0.3), rng)])
        case _:
            return Glyph(drawings[int(rng.integers(len(drawings)))])


def _generate_outline(pen: SimulatedPen, has_wires: bool, rng: np.random.Generator) -> Paths:
    start = rng.random()
    ring = build_arc(start, start + rng.choice([-1, 1]) * rng.uniform(0.95, 1.15))
    width = np.exp(rng.normal(0, 0.15) if has_wires else rng.normal(0.35, 0.35))
    kind = rng.choice(
        6, p=[0.25, 0.02, 0.33, 0.12, 0.25, 0.03] if has_wires else [0.22, 0.13, 0.03, 0.42, 0.06, 0.14]
    )
    if kind == 0:
        paths, width = [ring], width if rng.random() < 0.3 else np.exp(rng.normal(0, 0.1))
    elif kind == 1:  # an oval, or a box with round corners
        power = rng.uniform(2, 6)
        paths = [ring / (np.abs(2 * ring.real) ** power + np.abs(2 * ring.imag) ** power) ** (1 / power)]
    elif kind == 2:  # a straight or bowed side, closed by a round or pointed one
        heights = np.linspace(-1, 1, 41)
        front = 0.5 - np.abs(heights) ** rng.uniform(1.2, 3.5) + 0.5j * heights
        paths = [build_bow(-0.5 - 0.5j, -0.5 + 0.5j, rng.choice([0, -rng.uniform(0.08, 0.3)])), front]
        paths = [paths, paths, [paths[0], front[:21], front[:19:-1]], [np.r_[paths[0], front[::-1]]]][
            rng.integers(4)
        ]
    else:
        count = 3 if kind == 4 else rng.choice([4, 4, 4, 5, 6])
        corners = 0.6 * np.exp(2j * np.pi * np.arange(count) / count)
        if kind == 3:
            corners = SQUARE + SQUARE.imag * rng.choice([0, 0, 0, rng.normal(0, 0.3)])
        corners = np.roll(corners + rng.normal(0, 0.025, len(corners)), rng.integers(4))[
            :: rng.choice([-1, 1])
        ]
        paths = pen.split_polyline(np.r_[corners, corners[:1]], rng.choice([0, 0.4, 0.9]))
    return [stretch_path(path, width, width**-0.35) for path in paths]


def _add_details(outline: Paths, has_wires: bool, rng: np.random.Generator) -> Glyph:
    """Return `outline` with a copy of a side or of the whole, a bar, a small ring, or marks."""
    center, size = measure_path_box(outline)
    half_width, half_height, details = size.real / 2, size.imag / 2, []
    weights = [0.02, 0.1, 0.3, 0.15, 0.13, 0.3] if has_wires else [0.36, 0.27, 0.05, 0.05, 0.02, 0.25]
    kinds = rng.choice(len(weights), 1 + (rng.random() < 0.2), replace=False, p=weights).tolist()
    for kind in kinds:
        if kind == 0:
            scale = rng.choice([rng.uniform(0.68, 0.88), rng.uniform(1.12, 1.35)])
            details += [(path - center) * scale for path in outline]
        elif kind == 1:
            offset, is_upright = rng.uniform(-0.75, 0.3), rng.random() < 0.6
            bar = np.array([offset - 1j, offset + 1j]) * (1 if is_upright else 1j)
            details.append(stretch_path(bar, half_width, half_height))
        elif kind == 2:
            radius, start = rng.uniform(0.06, 0.3), rng.random()
            details.append(
                half_width
                + radius * rng.uniform(0.8, 1.5)
                + build_arc(start, start + rng.uniform(0.85, 1.7), radius)
            )
        elif kind == 3:
            left = -half_width - rng.uniform(0.1, 0.25)
            details.append(build_bow(left - 1j * half_height, left + 1j * half_height, -rng.uniform(0, 0.25)))
        elif kind == 4:
            details.append(half_width + np.array([-1j, 1j]) * half_height * rng.uniform(0.6, 1.1))
        else:
            factor = min(half_width, half_height) * rng.uniform(0.5, 0.85) * 1j ** rng.integers(4)
            shift = 1j * (half_height + 0.3) * (has_wires and rng.random() < 0.12)
            details += [factor * path + shift for path in _generate_marks(rng)]
    return Glyph([*outline, *(center + path for path in details)], not has_wires and max(kinds) < 5)


def _generate_marks(rng: np.random.Generator) -> Paths:
    """Return marks within the unit circle: a cross, a wave, a pointer or signs."""
    bar, positions = np.array([-1, 1], dtype=complex), np.linspace(-1, 1, 30)
    options = [
        [bar * (1 + 1j), bar * (1 - 1j)],
        [positions + 0.5j * np.sin(np.pi * positions)],
        [bar, np.array([0.5 - 0.4j, 1, 0.5 + 0.4j])],
        [0.35 * bar - 0.55, 0.35j * bar - 0.55, 0.35 * bar * 1j ** rng.integers(2) + 0.65],
    ]
    return options[rng.integers(len(options))]


def _generate_open_figure(pen: SimulatedPen, has_wires: bool, rng: np.random.Generator) -> Glyph:
    bar = np.array([-0.5j, 0.5j])
    match rng.choice(5, p=[0.32, 0.06, 0.4, 0.2, 0.02] if has_wires else [0, 0, 0.3, 0.2, 0.5]):
        case 0:
            zigzag = build_zigzag(-0.55, 0.55, int(rng.integers(3, 11)), rng.uniform(0.1, 0.35))
            x, y = rng.normal(0, rng.uniform(0.01, 0.06), (2, len(zigzag)))
            zigzag = zigzag + x + 1j * y + zigzag.imag * rng.normal(0, 0.25)
            return Glyph([zigzag[:: rng.choice([-1, 1])] * rng.choice([-1, 1])], has_two_ports=True)
        case 1:
            angles = np.linspace(0, np.pi * (2 * rng.integers(3, 6) - 1), 120)
            coil = angles / angles[-1] - 0.5 - 0.12 * np.cos(angles) - 0.2j * np.sin(angles)
            return Glyph([coil], has_two_ports=True)
        case 2:  # parallel bars of equal, alternating or falling lengths
            count = rng.choice([2, 2, 2, 3, 3, 4, 6])
            lengths = [
                np.ones(count),
                np.resize([1, rng.uniform(0.35, 0.7)], count),
                np.linspace(1, 0.2, count),
            ]
            offsets = (np.arange(count) - (count - 1) / 2) * rng.uniform(0.12, 0.4)
            chosen = lengths[rng.integers(3)] * rng.uniform(0.55, 1.1)
            paths = [offset + length * bar for offset, length in zip(offsets, chosen, strict=True)]
            return Glyph(paths, has_two_ports=True)
        case 3:  # a bar with two legs, and often a head on one
            spread, tip = rng.choice([0, 0.3, 0.4]), rng.uniform(0.4, 0.6)
            legs = [np.array([side * 0.25j, tip + side * (0.25 + spread) * 1j]) for side in (-1, 1)]
            head = np.array([-0.17 - 0.12j, 0, -0.17 + 0.12j]) * np.sign(legs[1][1] - legs[1][0])
            heads = [[], [legs[1][1] + head], [legs[1].mean() - head], [head - 0.03]][rng.integers(4)]
            return Glyph([bar, *legs, *heads])
        case _:
            return Glyph([0.4 * path for path in _generate_marks(rng)])
