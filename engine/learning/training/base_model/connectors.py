"""Random links and wires between given points."""

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.learning.training.base_model.glyphs import Paths
from inklogic.learning.training.base_model.paths import SimulatedPen, build_bow, build_zigzag, resample_evenly

HEAD_STYLE_WEIGHTS = (0.42, 0.2, 0.12, 0.14, 0.12)  # of the cases in `add_head`


def generate_route(start: complex, end: complex, elbow_rate: float, rng: np.random.Generator) -> Floats:
    """Return a straight, bowed or right-angled path."""
    if rng.random() >= elbow_rate:
        return resample_evenly(build_bow(start, end, rng.normal(0, rng.choice([0.01, 0.03, 0.22]))))
    axis = 1j ** rng.integers(2)
    span, fraction = (end - start) / axis, rng.choice([1, 1, rng.uniform(0.3, 0.7), rng.uniform(1.3, 1.8)])
    corners = np.array([0, fraction * span.real, fraction * span.real + 1j * span.imag, span])
    return resample_evenly(start + axis * corners)


def insert_zigzag(shaft: Floats, rng: np.random.Generator) -> Floats:
    first = int(len(shaft) * rng.choice([0, rng.uniform(0.15, 0.38)]))
    teeth = build_zigzag(shaft[first], shaft[-1 - first], int(rng.integers(3, 10)), rng.uniform(0.07, 0.2))
    return np.r_[shaft[:first], teeth, shaft[len(shaft) - first :]]


def add_head(shaft: Floats, style: int, size: float, rng: np.random.Generator) -> Paths:
    """Return `shaft` with a head at its end, in the drawing style with index `style`."""
    tip, direction = shaft[-1], np.sign(shaft[-1] - shaft[-min(7, len(shaft))])
    size = min(size * rng.uniform(0.8, 1.25), 0.55 * np.abs(np.diff(shaft)).sum())
    angles = (rng.uniform(0.35, 0.85) * np.array([-1, 1]) + rng.normal(0, 0.14, 2))[:: rng.choice([-1, 1])]
    one, other = tip - size * direction * np.exp(1j * angles) * rng.uniform(0.75, 1.25, 2)
    shift = direction * size * complex(rng.normal(0.12, 0.2), rng.normal(0, 0.1))
    match style:
        case 0:
            return [shaft, np.array([one, tip, other]) + shift]
        case 1:
            return [shaft, *(np.array([tip, barb])[:: rng.choice([-1, 1])] + shift for barb in (one, other))]
        case 2:  # with no pen lift
            return [np.r_[shaft, [[one, tip, other], [one, other, tip]][rng.integers(2)]]]
        case 3:
            return [shaft, np.array([one, tip, other, one]) + direction * size * rng.choice([0, 0.7])]
        case _:  # filled in
            fractions = np.linspace(1, 0.1, rng.integers(5, 11))
            fill = tip + (np.resize([one, other], len(fractions)) - tip) * fractions
            outline = np.array([one, tip, other, one])
            return [shaft, *([outline, fill] if rng.random() < 0.5 else [np.r_[outline, fill]])]


def generate_wire(
    start: complex, leaving: complex, end: complex, arriving: complex, pen: SimulatedPen, is_curved: bool
) -> Paths:
    """Return a wire between two ports. `leaving` and `arriving` are the unit axis vectors out of them."""
    rng = pen.rng
    first, last = start + leaving * rng.uniform(0.3, 0.9), end + arriving * rng.uniform(0.3, 0.9)
    if is_curved:
        fractions = np.linspace(0, 1, 40)[:, None]
        powers = np.arange(4)
        return [
            (np.array([1, 3, 3, 1]) * fractions**powers * (1 - fractions) ** powers[::-1])
            @ [start, first, last, end]
        ]
    span, offset = (last - first) / leaving, (end - start) / leaving
    if offset.real > 0 and abs(offset.imag) < 0.2 and (arriving / leaving).real < -0.5:
        return [np.array([start, end])]
    is_ahead = span.real > 0 and (arriving / leaving).real > -0.5
    corners = np.array(
        [start, first, first + leaving * (span.real if is_ahead else 1j * span.imag), last, end]
    )
    turns = np.abs(np.diff(np.sign(np.diff(corners))))
    return pen.split_polyline(corners[np.r_[True, turns > 0.1, True]], rng.choice([0, 0, 0.5, 1]))
