"""Random pages of nodes and links."""

import numpy as np
import shapely

from inklogic.core.arrays import Floats
from inklogic.core.sketch import LabeledSketch
from inklogic.learning.training.base_model.composer import LINK_LABEL, PageComposer, build_line
from inklogic.learning.training.base_model.connectors import (
    HEAD_STYLE_WEIGHTS,
    add_head,
    generate_route,
    insert_zigzag,
)
from inklogic.learning.training.base_model.corpus import Corpus
from inklogic.learning.training.base_model.glyphs import Glyph, generate_glyph
from inklogic.learning.training.base_model.paths import (
    build_arc,
    build_filled_dot,
    measure_path_box,
    resample_evenly,
)


def compose_linked_page(corpus: Corpus, rng: np.random.Generator) -> LabeledSketch:
    """Return nodes with links between them, loops, and links that have a free end."""
    page = PageComposer(corpus, rng)
    positions = page.sample_positions(rng.uniform(1.9, 3.8), 2)
    glyphs = [generate_glyph(page.pen, False, corpus.drawings, rng) for _ in range(rng.integers(2, 6))]
    is_force_diagram, nodes, fill_rate = rng.random() < 0.25, [], rng.choice([0, 0.7, 1, 1])
    for position in positions[: 3 if is_force_diagram else None]:
        glyph = glyphs[rng.integers(len(glyphs))]
        if rng.random() < (0.35 if is_force_diagram else 0.04):
            glyph = Glyph(build_filled_dot(rng.uniform(0.06, 0.25), rng))
        size = np.exp(rng.normal(-0.05, 0.2)) * rng.choice([1, 0.45], p=[0.85, 0.15])
        nodes.append(page.add_node(glyph, position, size * np.exp(1j * rng.normal(0, 0.05))))
        if glyph.is_hollow and rng.random() < fill_rate:
            page.fill_node(len(nodes) - 1 + rng.choice([-0.1, 0.1, 0.1]) + page.text_delay, nodes[-1])
    labelled = _add_links(page, positions[: len(nodes)], is_force_diagram)
    label_rate = rng.choice([0, 0.3, 0.9, 1])
    for order, position in labelled:
        if rng.random() < label_rate:
            page.place_label(order, position)
    for index, paths in enumerate(nodes):
        if rng.random() < 0.25 * label_rate:
            page.place_label(index + 0.1, *measure_path_box(paths))
    if rng.random() < (0.8 if is_force_diagram else 0.25):
        page.add_notes(int(rng.integers(1, 9)))
    return page.build_example()


def _add_links(page: PageComposer, centers: Floats, is_force_diagram: bool) -> list[tuple[float, complex]]:
    """Add links among the nodes at `centers`. Return the order and position of a label for each."""
    rng, labels = page.rng, list[tuple[float, complex]]()
    style, head_size = rng.choice(len(HEAD_STYLE_WEIGHTS), p=HEAD_STYLE_WEIGHTS), rng.uniform(0.1, 0.36)
    elbow_rate, headless_rate, loop_rate = (
        rng.choice([0, 0, 0.5]),
        rng.choice([0, 0, 0.4]),
        rng.choice([0, 0.2]),
    )
    routes: list[shapely.Geometry] = []
    for _ in range(len(centers) * (4 if is_force_diagram else 2)):
        source = int(rng.integers(len(centers)))
        target = int(np.argsort(np.abs(centers - centers[source]) * rng.uniform(1, 1.8, len(centers)))[1])
        start, direction = centers[source], 1j ** rng.choice([rng.integers(4), 4 * rng.random()])
        is_free = rng.random() < (0.9 if is_force_diagram else 0.08)
        if is_free:
            start += direction * rng.uniform(1, 2) * 1j ** rng.random() * (rng.random() < 0.25)
            route = generate_route(start, start + direction * rng.uniform(0.6, 2.4), 0, rng)[
                :: rng.choice([-1, 1])
            ]
            target = source
        elif rng.random() < loop_rate:
            radius = rng.uniform(0.25, 0.5)
            loop = build_arc(-0.5, 0.5, radius)[:: rng.choice([-1, 1])]
            route = resample_evenly(start + direction * (0.3 + radius + loop.real + 0.75j * loop.imag))
            target = source
        else:
            route = generate_route(start, centers[target], elbow_rate, rng) + complex(*rng.normal(0, 0.1, 2))
        clearance = shapely.union(page.hulls[source], page.hulls[target]).buffer(rng.normal(0.04, 0.05), 2)
        shaft = route[~shapely.contains_xy(clearance, route.real, route.imag)]
        if len(shaft) < 12 or np.abs(np.diff(shaft)).max() > 0.2 or page.crosses_node(shaft):
            continue
        line = build_line(shaft[::3])
        if (shapely.length(shapely.intersection(line, routes)) > 0.4 * line.length).any():
            continue
        routes.append(line.buffer(0.12, 1))
        if not is_free and source != target and rng.random() < headless_rate:
            paths = [insert_zigzag(shaft, rng) if rng.random() < 0.25 else shaft]
        else:
            paths = add_head(shaft, style if rng.random() < 0.9 else 0, head_size, rng)
            if rng.random() < 0.04:
                paths += add_head(shaft[::-1], 0, head_size, rng)[1:]
        order = max(source, target) + rng.choice([-0.5, 0.5]) + page.connector_delay + len(routes) / 1000
        page.add_drawing(order, LINK_LABEL, paths)
        free_end = shaft[np.abs(shaft - start).argmax()]
        labels.append((order + 1e-4, free_end if is_free else shaft[len(shaft) // 2]))
    return labels
