"""Ideal paths of the whiteboard's nodes, with random proportions. A path is an array of complex points."""

import numpy as np

from inklogic.learning.training.base_model.glyphs import SQUARE
from inklogic.learning.training.base_model.paths import (
    build_arc,
    build_filled_dot,
    measure_path_box,
    stretch_path,
)

WEIGHT_BY_LABEL = {
    "rectangle": 9, "rounded_rectangle": 9, "circle": 7, "diamond": 6, "ellipse": 4, "square": 3,
    "parallelogram": 2, "cylinder": 3, "cloud": 2.5, "star": 2, "cross": 1.5, "dot": 1.5, "trapezoid": 1.5,
    "quadrilateral": 1.5, "pentagon": 1.5, "hexagon": 2, "octagon": 1.5, "triangle": 1, "right_triangle": 1,
    "isosceles_triangle": 1, "equilateral_triangle": 1,
}  # fmt: skip


def sample_label(rng):
    weights = np.array(list(WEIGHT_BY_LABEL.values()))
    return str(rng.choice(list(WEIGHT_BY_LABEL), p=weights / weights.sum()))


def generate_shape(label, pen, rng):
    """Return the paths of a `label` that is about one unit high, centered on the origin."""
    if label in _CURVE_GENERATORS:
        paths = _CURVE_GENERATORS[label](rng)
    else:
        paths = draw_polygon(_generate_corners(label, rng), pen, rng)
    center, _ = measure_path_box(paths)
    return [path - center for path in paths]


def draw_polygon(corners, pen, rng):
    """Return the outline through `corners`, from a random corner and with random pen lifts."""
    corners = np.roll(corners, rng.integers(len(corners)))[:: rng.choice([-1, 1])]
    return pen.split_polyline(np.r_[corners, corners[:1]], rng.choice([0, 0, 0.4, 0.9]))


def _build_regular_polygon(count, offset=0.0):
    """Return corners on a circle of diameter 1, the first `offset` sides past its top."""
    return -0.5j * np.exp(2j * np.pi * (np.arange(count) + offset) / count)


def _sample_turn(rng):
    """Return a rotation, usually by a multiple of 90 degrees."""
    return 1j ** rng.choice([0, rng.integers(4), 4 * rng.random()], p=[0.5, 0.35, 0.15])


def _generate_corners(label, rng):
    width = rng.uniform(1.35, 2.8)
    match label:
        case "rectangle":
            size = (width, 1) if rng.random() < 0.85 else (rng.uniform(1.8, 3), rng.uniform(0.22, 0.5))
            quarters = rng.choice([0, 1, rng.uniform(-0.6, 0.6)], p=[0.8, 0.12, 0.08])
            return stretch_path(SQUARE, *size) * 1j**quarters
        case "square":
            return stretch_path(SQUARE, rng.uniform(0.88, 1.14), 1)
        case "diamond":
            return stretch_path(1.2 * _build_regular_polygon(4), rng.choice([1, rng.uniform(0.8, 2.1)]), 1)
        case "parallelogram":
            slant = rng.uniform(0.35, 0.8) * rng.choice([-1, 1], p=[0.8, 0.2])
            return stretch_path(SQUARE, width, 1) + slant * SQUARE.imag
        case "trapezoid":
            taper = 1 + rng.uniform(0.45, 0.9) * SQUARE.imag
            return (SQUARE.real * taper * rng.uniform(1.2, 2) + 1j * SQUARE.imag) * _sample_turn(rng)
        case "quadrilateral":
            while True:
                corners = SQUARE + rng.uniform(-0.33, 0.33, (4, 2)) @ [1, 1j]
                corners = stretch_path(corners, rng.uniform(1, 1.6), 1)
                sides = np.sign(np.roll(corners, -1) - corners)
                is_convex = (np.roll(sides, -1) / sides).imag.min() > 0.55
                if is_convex and np.abs((sides[:2] / sides[2:]).imag).min() > 0.36:  # no parallel sides
                    return corners * _sample_turn(rng)
        case "pentagon":
            return stretch_path(1.3 * _build_regular_polygon(5), rng.uniform(0.9, 1.3), 1)
        case "hexagon":
            regular = _build_regular_polygon(6, rng.choice([0, 0.5]))
            return stretch_path(1.3 * regular, rng.choice([1, rng.uniform(1, 1.8)]), 1)
        case "octagon":
            return stretch_path(1.4 * _build_regular_polygon(8, 0.5), rng.uniform(0.95, 1.4), 1)
        case "equilateral_triangle":
            return 1.4 * _build_regular_polygon(3) * _sample_turn(rng)
        case "isosceles_triangle":
            half_base = rng.choice([rng.uniform(0.22, 0.42), rng.uniform(1.3, 1.7)], p=[0.75, 0.25])
            corners = np.array([-1j, half_base, -half_base]) * 1.3 / max(1, 1.3 * half_base)
            return corners * _sample_turn(rng)
        case "right_triangle":
            return np.array([-1j, rng.choice([-1, 1]) * rng.uniform(0.7, 2), 0]) * _sample_turn(rng)
        case _:  # a triangle with an obtuse angle and three different sides
            apex = complex(rng.uniform(0.2, 0.36), -rng.uniform(0.22, 0.33))
            return 2 * stretch_path(np.array([0, apex, 1]), rng.choice([-1, 1]), 1) * _sample_turn(rng)


def _open_ring(ring, rng):
    """Return the closed path `ring` as one or two pen strokes, with a gap or an overlap at its ends."""
    count = len(ring)
    path = np.resize(np.roll(ring, rng.integers(count)), int(count * rng.uniform(0.98, 1.08)) + 1)
    path = path[:: rng.choice([-1, 1])]
    cut = int(count * rng.uniform(0.25, 0.75))
    return [path[: cut + 1], path[cut:]] if rng.random() < 0.2 else [path]


def _build_ring(count=60):
    return 0.5 * np.exp(2j * np.pi * np.arange(count) / count)


def _generate_circle(rng):
    return _open_ring(stretch_path(_build_ring(), rng.uniform(0.87, 1.15), 1), rng)


def _generate_ellipse(rng):
    turn = 1j ** rng.choice([0, 1, rng.uniform(-0.5, 0.5)], p=[0.85, 0.07, 0.08])
    return _open_ring(stretch_path(_build_ring(), rng.uniform(1.4, 2.8), 0.95) * turn, rng)


def _generate_rounded_rectangle(rng):
    size, radius = complex(rng.uniform(1, 2.8), 1), rng.uniform(0.13, 0.32)
    if size.real > 2 and rng.random() < 0.3:
        radius = 0.5
    radii = (radius * rng.uniform(0.75, 1.25, 4)).clip(max=0.5)
    corners = np.concatenate([
        stretch_path(corner, size.real - 2 * radius, 1 - 2 * radius) + build_arc(start, start + 0.25, radius)
        for corner, start, radius in zip(SQUARE, (0.5, 0.75, 0, 0.25), radii, strict=True)
    ])  # fmt: skip
    lengths = np.r_[0, np.abs(np.diff(corners, append=corners[0])).cumsum()]
    return _open_ring(np.interp(np.linspace(0, lengths[-1], 200), lengths, np.r_[corners, corners[0]]), rng)


def _generate_cloud(rng):
    bump_count, ring = rng.integers(5, 13), _build_ring(240)
    bounds = np.r_[0, rng.uniform(0.6, 1.4, bump_count).cumsum()]
    phases = np.interp(np.linspace(0, bounds[-1], len(ring)), bounds, np.arange(bump_count + 1))
    bumps = np.abs(np.sin(np.pi * phases)) ** rng.uniform(0.6, 1) * rng.uniform(1.5, 2.8) / bump_count
    return _open_ring(stretch_path(ring * (1 + bumps), rng.uniform(1.2, 2.1), 1), rng)


def _generate_cylinder(rng):
    width, height, start = rng.uniform(0.8, 1.4), rng.uniform(0.6, 1.2), rng.choice([0.5, rng.random()])
    depth = width * rng.uniform(0.22, 0.45)
    lid = stretch_path(build_arc(start, start + rng.choice([-1, 1]) * rng.uniform(1, 1.08)), width, depth)
    base = stretch_path(build_arc(0.5, 0), width, depth * rng.uniform(0.5, 1.1)) + 1j * height
    left, right = (np.array([0, 1j * height]) + side * width / 2 for side in (-1, 1))
    bodies = [left, right, base], [np.r_[left, base, right[::-1]]], [np.r_[left, base], right]
    return [lid, *bodies[rng.integers(3)]]


def _generate_star(rng):
    if rng.random() < 0.5:
        corners = np.resize(_build_regular_polygon(5), 10)[::2]
    else:
        corners = _build_regular_polygon(10) * np.resize([1, rng.uniform(0.35, 0.5)], 10)
    corners = np.roll(corners + rng.normal(0, 0.02, (len(corners), 2)) @ [1, 1j], rng.integers(len(corners)))
    return [1.3 * np.r_[corners, corners[:1]][:: rng.choice([-1, 1])]]


def generate_free_line(rng):
    """Return a straight, bent, bowed, wavy, S-shaped or looped path that starts at 0 and heads along x."""
    x, height = np.linspace(0, 1, 80), rng.uniform(0.1, 0.4) * rng.choice([-1, 1])
    paths = [
        np.array([0j, 1]),
        np.array([0, rng.uniform(0.3, 0.7), 1 + 2j * height]),
        x + 2j * height * x * (1 - x),
        x + 0.35j * height * np.sin(np.pi * x * rng.integers(2, 9)),
        x + 1j * height * np.tanh(rng.uniform(4, 8) * (x - 0.5)),
        x + rng.uniform(0.22, 0.35) * np.sin(2 * np.pi * x) + 0.8j * height * np.cos(2 * np.pi * x),
    ]
    path = paths[rng.choice(len(paths), p=[0.45, 0.1, 0.1, 0.2, 0.07, 0.08])]
    return rng.uniform(0.7 if len(path) == 2 else 1.4, 3) * (path - path[0])


def generate_sheet(pen, rng):
    """Return an upright box with a folded corner."""
    corners, fold = stretch_path(SQUARE, rng.uniform(0.6, 0.8), 1), rng.uniform(0.15, 0.28)
    first, last = corners[1] - fold, corners[1] + 1j * fold
    outline = draw_polygon(np.r_[corners[0], first, last, corners[2:]], pen, rng)
    return [*outline, np.array([first, first + 1j * fold, last])]


def generate_cross(rng):
    bar = np.array([-0.5, 0.5]) * 1j ** rng.choice([0, 0.5])
    return [bar, bar * rng.uniform(0.85, 1.15) * 1j ** rng.normal(1, 0.08)]


_CURVE_GENERATORS = {
    "circle": _generate_circle,
    "ellipse": _generate_ellipse,
    "rounded_rectangle": _generate_rounded_rectangle,
    "cloud": _generate_cloud,
    "cylinder": _generate_cylinder,
    "star": _generate_star,
    "cross": generate_cross,
    "dot": lambda rng: build_filled_dot(rng.uniform(0.13, 0.35), rng),
}
