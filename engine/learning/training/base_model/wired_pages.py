"""Random pages of components and wires."""

from itertools import pairwise

import numpy as np

from inklogic.core.sketch import LabeledSketch
from inklogic.learning.training.augmentation.drawing_style import FRAMES
from inklogic.learning.training.base_model.composer import (
    NODE_LABEL,
    WIRE_LABEL,
    PageComposer,
)
from inklogic.learning.training.base_model.connectors import (
    generate_wire,
)
from inklogic.learning.training.base_model.corpus import Corpus
from inklogic.learning.training.base_model.glyphs import Glyph, Paths, generate_glyph
from inklogic.learning.training.base_model.paths import (
    build_filled_dot,
    measure_path_box,
    resample_evenly,
)

MAX_PORT_DISTANCE = 5.5
LADDER_RATE, CHARACTER_GLYPH_RATE, FRAMED_NAME_RATE = 0.45, 0.08, 0.25

type LabelSite = tuple[float, complex, complex]  # the drawing order, and the center and size of a box


def compose_wired_page(corpus: Corpus, rng: np.random.Generator) -> LabeledSketch:
    """Return components with wires between their ports, junctions, and names."""
    page = PageComposer(corpus, rng)
    page.letter_height = min(page.letter_height, 0.45)
    glyphs = [_sample_component(page) for _ in range(rng.integers(3, 8))]
    sites = (_add_ladder if rng.random() < LADDER_RATE else _add_routed_components)(page, glyphs)
    label_rate = rng.choice([0, 0.4, 0.9])
    for order, position, size in sites:
        if rng.random() < label_rate * (0.6 if size else 1):
            page.place_label(order, position, size)
    if rng.random() < 0.08:
        page.add_notes(int(rng.integers(1, 4)))
    return page.build_example()


def _sample_component(page: PageComposer) -> Glyph:
    """Return a random glyph. Some are real characters, so that only its wires tell a component from text."""
    rng, characters = page.rng, page.corpus.characters
    if rng.random() < CHARACTER_GLYPH_RATE:
        return Glyph([0.7 * path for path in characters[rng.integers(len(characters))]], has_two_ports=True)
    return generate_glyph(page.pen, True, page.corpus.drawings, rng)


def _sample_scale(rng: np.random.Generator) -> float:
    return float(np.exp(rng.normal(-0.2, 0.3)))


def _find_contact(page: PageComposer, paths: Paths, position: complex, outward: complex) -> complex:
    """Return where a wire that comes along the ray from `position` in the direction `outward` ends."""
    points = (np.concatenate(list(map(resample_evenly, paths))) - position) / outward
    gap = page.rng.normal(0, 0.04) + page.rng.uniform(0.05, 0.25) * (page.rng.random() < 0.15)
    return complex(position + outward * (points[(points.real - 3 * np.abs(points.imag)).argmax()] + gap))


def _add_ladder(page: PageComposer, glyphs: list[Glyph]) -> list[LabelSite]:
    """Add a grid of wires with a component on many of its edges, and some on stubs."""
    rng, sites = page.rng, []
    xs, ys = (np.cumsum(rng.uniform(1.2, 3.2, count)) for count in (rng.integers(2, 6), rng.integers(2, 4)))
    grid = (
        xs[:, None] + 1j * ys + rng.normal(0, 0.07, (len(xs), len(ys), 2)) @ [1, 1j]
    ) * 1j ** rng.integers(4)
    border = np.r_[grid[:, 0], grid[-1, 1:], grid[-2::-1, -1], grid[0, -2::-1]]
    inner = [edge for line in (*grid[1:-1], *grid.T[1:-1]) for edge in pairwise(line) if rng.random() < 0.75]
    stubs = [
        (point, point + (grid[0, -1] - grid[0, -2]) * 0.8) for point in grid[:, -1] if rng.random() < 0.3
    ]
    continue_rate, dot_size = float(rng.choice([0, 0.4, 0.9])), rng.choice([0, 0, rng.uniform(0.08, 0.3)])
    pen_position = complex(np.inf)
    for order, (start, end) in enumerate([*pairwise(border), *inner, *stubs]):
        continues = start == pen_position and rng.random() < continue_rate
        is_stub, pen_position = order >= len(border) - 1 + len(inner), end
        if dot_size and order >= len(border) - 1:
            page.add_drawing(100, WIRE_LABEL, [start + path for path in build_filled_dot(dot_size, rng)])
        if not is_stub and rng.random() < 0.45:
            page.add_drawing(order, WIRE_LABEL, [np.array([start, end])], continues)
            continue
        axis, center = np.sign(end - start), start + (end - start) * rng.uniform(0.4, 0.6)
        paths = glyphs[rng.integers(len(glyphs))].place(
            center, axis * min(_sample_scale(rng), abs(end - start) / 2)
        )
        entry, outlet = (_find_contact(page, paths, center, side * axis) for side in (-1, 1))
        is_inline = len(paths) == 1 and abs(paths[0][0] - entry) + abs(paths[0][-1] - outlet) < 0.6
        page.add_drawing(order, WIRE_LABEL, [np.array([start, entry])], continues)
        page.add_drawing(order, NODE_LABEL, paths, is_inline and rng.random() < continue_rate)
        if not is_stub:
            page.add_drawing(
                order, WIRE_LABEL, [np.array([outlet, end])], is_inline and rng.random() < continue_rate
            )
        sites.append((order + 0.5, *measure_path_box(paths)))
    page.text_delay = 200  # text between two parts of one stroke would split it
    return sites


def _add_routed_components(page: PageComposer, glyphs: list[Glyph]) -> list[LabelSite]:
    rng, ports, sites = page.rng, [], []
    is_upright = rng.random() < 0.65
    for index, position in enumerate(page.sample_positions(rng.uniform(1.6, 3.2), 5)):
        glyph, axis = glyphs[rng.integers(len(glyphs))], 1j ** (0 if is_upright else rng.integers(4))
        scale = _sample_scale(rng)
        paths = page.add_node(glyph, position, axis * scale)
        input_count = 1 if glyph.has_two_ports else rng.choice([1, 1, 2, 2, 3])
        inputs = [(-axis, offset) for offset in np.linspace(-0.5, 0.5, input_count + 2)[1:-1] * 1.4 * scale]
        for outward, offset in [*inputs, (axis, 0)][: 1 if rng.random() < 0.08 else None]:
            ports.append((index, _find_contact(page, paths, position + 1j * axis * offset, outward), outward))
        if not is_upright:
            sites.append((index + 0.1, *measure_path_box(paths)))
    free_ends = _add_wires(page, ports)
    if rng.random() < FRAMED_NAME_RATE:
        for order, position, outward in free_ends:
            _add_framed_name(page, order, position + outward * 0.45)
        return sites
    return sites + [(order, position, 0) for order, position, _ in free_ends]


def _add_framed_name(page: PageComposer, order: float, position: complex) -> None:
    rng, characters = page.rng, page.corpus.characters
    name = [rng.uniform(0.25, 0.4) * path for path in characters[rng.integers(len(characters))]]
    if page.place_text(order + rng.choice([-0.002, 0.002]), name, position):
        corners = np.array(FRAMES[rng.integers(len(FRAMES))]) @ [
            rng.uniform(0.28, 0.45),
            1j * rng.uniform(0.22, 0.35),
        ]
        sides = page.pen.split_polyline(position + np.r_[corners, corners[:1]], rng.choice([0, 0.5]))
        page.add_drawing(order, NODE_LABEL, sides)


def _add_wires(
    page: PageComposer, ports: list[tuple[int, complex, complex]]
) -> list[tuple[float, complex, complex]]:
    """Wire each (node, position, direction) port. Return (order, position, direction) of the free ends."""
    rng, free_ends, wired = page.rng, [], np.empty(0, complex)
    is_curved, dot_size = rng.random() < 0.17, rng.choice([0, rng.uniform(0.08, 0.35)])
    remaining = [ports[index] for index in rng.permutation(len(ports))]
    while remaining:
        node, start, leaving = remaining.pop()
        others = sorted(
            (port for port in remaining if port[0] != node and abs(port[1] - start) < MAX_PORT_DISTANCE),
            key=lambda port: abs(port[1] + port[2] - start - leaving),
        )[:2]
        if len(wired) and rng.random() < 0.6:  # a branch, which ends on another wire
            junction = wired[np.abs(wired - start - leaving * rng.uniform(0.8, 2)).argmin()]
            offset = start + leaving / 2 - junction
            side = np.sign(offset.real) if abs(offset.real) > abs(offset.imag) else 1j * np.sign(offset.imag)
            others.insert(rng.integers(3), (-1, junction, side))
        for other in [*others[: 3 * (rng.random() < 0.85)], None]:
            end = other[1] if other else start + leaving * rng.uniform(0.35, 1.6)
            paths = generate_wire(
                start, leaving, end, other[2] if other else -leaving, page.pen, is_curved and bool(other)
            )
            route = resample_evenly(np.concatenate(paths))
            if len(route) > 14 and not page.crosses_node(route[3:-3]):
                break
        else:
            continue
        other_node = other[0] if other else -1
        order = (
            max(node, other_node) + (0.5 if leaving.real + leaving.imag > 0 else -0.5) + page.connector_delay
        )
        page.add_drawing(
            order, WIRE_LABEL, [path[::-1] for path in paths[::-1]] if order % 100 < node else paths
        )
        wired = np.r_[wired, route[15:-15:5]]
        if other is None:
            free_ends.append((order + 0.01, end, leaving))
        elif other_node >= 0:
            remaining.remove(other)
        elif dot_size:
            page.add_drawing(
                order + 0.01, WIRE_LABEL, [end + path for path in build_filled_dot(dot_size, rng)]
            )
    return free_ends
