"""Random whiteboard pages: shapes, connectors, frames and lanes, among real handwriting."""

from dataclasses import replace

import numpy as np
import shapely

from benchmarks.whiteboard_fit.shapes import (
    draw_polygon,
    generate_cross,
    generate_free_line,
    generate_shape,
    generate_sheet,
    sample_label,
)
from inklogic.learning.training.base_model.composer import PageComposer, build_line
from inklogic.learning.training.base_model.connectors import add_head, generate_route
from inklogic.learning.training.base_model.glyphs import SQUARE
from inklogic.learning.training.base_model.paths import (
    build_arc,
    measure_path_box,
    resample_evenly,
    stretch_path,
)

PROCESS_LABELS = ["rounded_rectangle"] * 4 + ["rectangle"] * 3 + ["circle", "diamond"] * 3 + ["cylinder"]
SOLID_LABELS = {"dot", "cross", "star"}  # they have no room for text
SMALL_RATE_BY_LABEL = {"circle": 0.65, "diamond": 0.55, "cylinder": 0.4, "cross": 0.7, "square": 0.25}
HEAD_STYLE_WEIGHTS = (0.45, 0.18, 0.12, 0.15, 0.1)  # of the styles of `add_head`
MIN_SHAFT_POINTS = 12


class WhiteboardComposer(PageComposer):
    """A process diagram has few kinds of shape, much text, right-angled arrows and often lanes."""

    def __init__(self, corpus, rng, is_process):
        super().__init__(corpus, rng)
        self.is_process = is_process
        self.letter_height = rng.uniform(0.11, 0.24) if is_process else rng.uniform(0.13, 0.4)
        self.pen.tremor *= 0.75  # so that the kinds of polygon stay apart
        self.pen.sensor_noise *= rng.random()
        self.node_indices = []  # into `symbols`
        self.link_ends = {}  # the source and the target of each link, all as indices into `symbols`

    def build_example(self):
        example = super().build_example()
        order = sorted(range(len(self.symbols)), key=lambda index: self.symbols[index].order)
        ids = {index: symbol.id for index, symbol in zip(order, example.symbols, strict=True)}
        symbols = [
            replace(symbol, source=ids.get(source), target=ids.get(target))
            for index, symbol in zip(order, example.symbols, strict=True)
            for source, target in [self.link_ends.get(index, (None, None))]
        ]
        return replace(example, symbols=tuple(symbols))

    def sample_paragraph(self, line_count, max_width):
        """Return lines of words. A line that is wider than `max_width` loses its last strokes."""
        rng, paths, top = self.rng, [], 0.0
        for _ in range(line_count):
            line = self.sample_text((0.15, 0.8, 0.05) if self.is_process else (0.35, 0.5, 0.15), 3)
            line = [path for path in line if path.real.max() < max_width] or line[:1]
            center, size = measure_path_box(line)
            indent = size.real / 2 * rng.uniform(0.7, 1)
            paths += [path - center + indent + 1j * (top + size.imag / 2) for path in line]
            top += size.imag + self.letter_height * rng.uniform(-0.1, 0.5)
        return paths

    def add_shape(self, label, position):
        rng, order = self.rng, len(self.hulls)
        is_small = rng.random() < SMALL_RATE_BY_LABEL.get(label, 0.08) + 0.3 * (
            self.is_process and label in SMALL_RATE_BY_LABEL
        )
        scale = (rng.uniform(0.3, 0.6) if is_small else np.exp(rng.normal(-0.1, 0.15))) * np.exp(
            1j * rng.normal(0, 0.025)
        )
        scale = 1 if label == "dot" else scale
        paths = [position + scale * path for path in generate_shape(label, self.pen, rng)]
        if label == "circle" and is_small and rng.random() < 0.3:  # drawn over, to make it bold
            for factor in rng.uniform(0.75, 0.97, rng.integers(1, 4)):
                paths.append(position + scale * factor * build_arc(0, rng.uniform(1, 2)))
        if label == "rectangle" and self.is_process and rng.random() < 0.3:
            paths = [position + abs(scale) * path for path in generate_sheet(self.pen, rng)]
        self.node_indices.append(len(self.symbols))
        self.add_drawing(order, label, paths)
        self.hulls.append(build_line(np.concatenate(paths)).convex_hull)
        if label not in SOLID_LABELS:
            self._fill_shape(label, order + 0.1, *measure_path_box(paths), is_small)

    def _fill_shape(self, label, order, center, size, is_small):
        rng = self.rng
        if label == "diamond" and rng.random() < (0.8 if self.is_process and is_small else 0.05):
            scale = size.imag * rng.uniform(0.4, 0.62)
            self.add_drawing(order, "cross", [center + scale * path for path in generate_cross(rng)])
        elif label in ("circle", "diamond") and rng.random() < 0.2 * is_small + 0.03:
            inner = str(rng.choice(["circle", "circle", "rectangle"]))
            paths = generate_shape(inner, self.pen, rng)
            fraction = 0.8 if label == inner else 0.55
            scale = size.imag * fraction * rng.uniform(0.8, 1) / measure_path_box(paths)[1].real
            self.add_drawing(order, inner, [center + scale * path for path in paths])
        elif rng.random() < (0.25 if is_small else 0.95 if self.is_process else 0.65):
            for fill in (0.97, 0.8, 0.6, 0.45):
                line_count = max(1, min(rng.integers(1, 5), int(fill * size.imag / self.letter_height / 1.6)))
                text = self.sample_paragraph(line_count, fill * size.real)
                offset = complex(*rng.normal(0, 0.03, 2))
                fits = measure_path_box(text)[1].real < size.real
                if fits and self.place_text(order + self.text_delay, text, center + offset):
                    break

    def add_free_lines(self):
        """Add lines that join no nodes: alone, parallel, or starting on other ink."""
        rng = self.rng
        for _ in range(rng.integers(1, 5)):
            host = self.symbols[rng.integers(len(self.symbols))].paths[0]
            direction = 1j ** rng.choice([rng.integers(4), 4 * rng.random()], p=[0.75, 0.25])
            start = rng.choice(host) + direction * rng.choice([0, rng.uniform(0.3, 2)])
            path = start + direction * generate_free_line(rng)
            copy_count = rng.integers(2, 4) if len(path) == 2 and rng.random() < 0.25 else 1
            for shift in 1j * direction * rng.uniform(0.25, 0.7) * np.arange(copy_count):
                line = build_line(resample_evenly(path + shift)[8:])
                if not shapely.dwithin(line, self.obstacles, 0.08).any():
                    self.add_drawing(rng.uniform(0, 2 * len(self.hulls)), "line", [path + shift])

    def add_caption(self, order, center, size=0j):
        """Add a paragraph beside the box at `center` that has `size`, if there is room."""
        paths = self.sample_paragraph(self.rng.integers(1, 3 + self.is_process), self.rng.uniform(0.5, 1.5))
        for side in self.rng.permutation([1, -1, 1j, -1j]):
            edge = center + stretch_path(side, size.real, size.imag) / 2 - 0.04 * side
            if self.place_text(order + self.text_delay, paths, edge, side):
                break

    def add_links(self, centers):
        rng, routes, linked_pairs = self.rng, [], []
        style, head_size = (
            rng.choice(5, p=HEAD_STYLE_WEIGHTS),
            rng.uniform(0.09, 0.22 if self.is_process else 0.33),
        )
        elbow_rate = 0.85 if self.is_process else rng.choice([0, 0.5])
        weights = [0.93, 0.05, 0.02] if self.is_process else rng.dirichlet([1.6, 0.7, 0.35])
        gap, caption_rate = rng.choice([0, 0.02, 0.06]), rng.choice([0, 0.25, 0.6])
        dash_rate = rng.choice([0, 0.3], p=[0.5, 0.5] if self.is_process else [0.9, 0.1])
        for _ in range(2 * len(centers)):
            source, target, route = self._sample_route(centers, elbow_rate)
            if {source, target} in linked_pairs and rng.random() < 0.85:
                continue
            hulls = [self.hulls[index] for index in (source, target) if index is not None]
            clearance = shapely.union_all(hulls).buffer(rng.normal(gap, 0.01 + gap / 2), 2)
            shaft = route[~shapely.contains_xy(clearance, route.real, route.imag)]
            if (
                len(shaft) < MIN_SHAFT_POINTS
                or np.abs(np.diff(shaft)).max() > 0.2
                or self.crosses_node(shaft)
            ):
                continue
            line = build_line(shaft[::3])
            if (shapely.length(shapely.intersection(line, routes)) > 0.3).any():
                continue
            routes.append(line.buffer(0.1, 1))
            linked_pairs.append({source, target})
            label = str(rng.choice(["arrow", "line", "double_arrow"], p=weights))
            is_dashed = rng.random() < dash_rate and line.length > 0.8
            paths = self._draw_link(label, shaft, 0 if is_dashed else style, head_size)
            if is_dashed:
                paths[:1] = _split_into_dashes(shaft, rng)
            if label == "arrow":
                ends = (None if index is None else self.node_indices[index] for index in (source, target))
                self.link_ends[len(self.symbols)] = tuple(ends)
            order = max(source or 0, target or 0) + rng.choice([-0.5, 0.5]) + self.connector_delay
            self.add_drawing(order + len(routes) / 1000, label, paths)
            if rng.random() < caption_rate:
                self.add_caption(order + len(routes) / 1000, shaft[len(shaft) // 2])

    def _sample_route(self, centers, elbow_rate):
        """Return the indices of a source and a target, None for a free end, and a path between them."""
        rng = self.rng
        source, direction = (
            int(rng.integers(len(centers))),
            1j ** rng.choice([rng.integers(4), 4 * rng.random()]),
        )
        start = centers[source]
        if len(centers) == 1 or rng.random() < (0.03 if self.is_process else 0.12):
            start += direction * rng.choice([0, rng.uniform(1.3, 2)])
            route = generate_route(start, start + direction * rng.uniform(1, 2.8), elbow_rate / 3, rng)
            return (source, None, route) if rng.random() < 0.6 else (None, source, route[::-1])
        if rng.random() < 0.03:
            radius = rng.uniform(0.3, 0.5)
            loop = build_arc(-0.5, 0.5, radius)[:: rng.choice([-1, 1])]
            return source, source, resample_evenly(start + direction * (0.3 + radius + loop))
        distances = np.abs(centers - start) * rng.uniform(1, 3, len(centers))
        target = int(np.argsort(distances)[1])
        span = centers[target] - start
        is_aligned = min(abs(span.real), abs(span.imag)) < 0.3
        route = generate_route(start, start + span, 0 if is_aligned else elbow_rate, rng)
        if is_aligned and self.is_process:
            route = resample_evenly([start, start + span])
        return source, target, route + complex(*rng.normal(0, 0.04, 2))

    def _draw_link(self, label, shaft, style, head_size):
        if label == "line":
            return [shaft]
        paths = add_head(shaft, style, head_size, self.rng)
        if label == "double_arrow":
            body, *tail = add_head(paths[0][::-1], style, head_size, self.rng)
            return [body[::-1], *paths[1:], *tail]
        return paths

    def add_frame(self, low, high):
        """Add a box from the corner `low` to `high`."""
        size = high - low
        corners = (low + high) / 2 + stretch_path(SQUARE, size.real, size.imag)
        self.add_drawing(self.rng.choice([-2, 250]), "rectangle", draw_polygon(corners, self.pen, self.rng))

    def add_lanes(self, rows):
        """Add a frame around all the ink, with a line at some heights in `rows` and a column of titles."""
        rng = self.rng
        left, top, right, bottom = expand_bounds(self.obstacles, rng)
        title_width = 2.5 * self.letter_height * (rng.random() < 0.7)
        dividers = [row for row in rows if top < row < bottom and rng.random() < 0.6]
        if is_open := rng.random() < 0.3:  # only the long sides are drawn
            dividers += [top, bottom]
        else:
            self.add_frame(complex(left - title_width, top), complex(right, bottom))
        lines = [np.array([left, right]) + 1j * row for row in dividers]
        lines += [left + 1j * np.array([top, bottom])] * bool(title_width)
        lines += [(left + right) / 2 + 1j * np.array([top, bottom])] * (not is_open and rng.random() < 0.25)
        for line in lines:
            if not self.crosses_node(line):
                self.add_drawing(251, "line", [line])
        if title_width:
            title = [-1j * path for path in self.sample_paragraph(1, 2)]
            self.place_text(252, title, complex(left - title_width / 2, rng.uniform(top, bottom)))
        if rng.random() < 0.4:  # a narrow frame with only a title
            low = complex(left - title_width, bottom + rng.uniform(0.25, 0.8))
            high = complex(right, low.imag + rng.uniform(0.45, 1))
            self.add_frame(low, high)
            self.place_text(253, self.sample_paragraph(1, 2), (low + high) / 2)


def expand_bounds(geometries, rng):
    """Return the left, top, right and bottom of `geometries`, each with a random margin."""
    return shapely.total_bounds(geometries) + rng.uniform(0.17, 0.6, 4) * [-1, -1, 1, 1]


def _split_into_dashes(shaft, rng):
    period = int(rng.integers(6, 15))
    length = max(2, int(period * rng.uniform(0.35, 0.7)))
    return [shaft[max(0, stop - length) : stop] for stop in range(len(shaft), 1, -period)][::-1]


def compose_page(corpus, process_rate, rng):
    """Return a labelled page, which is a process diagram with the probability `process_rate`."""
    page = WhiteboardComposer(corpus, rng, rng.random() < process_rate)
    if not page.is_process and rng.random() < 0.05:  # a single stroke, which sets the unit itself
        page.add_drawing(0, "line", [1j ** rng.choice([0, 4 * rng.random()]) * generate_free_line(rng)])
        return page.build_example()
    columns, rows = (
        rng.integers(2, 6) if page.is_process else rng.integers(1, 4),
        rng.choice([1, 2, 3], p=[0.2, 0.5, 0.3]),
    )
    spacing = (
        (rng.uniform(2.1, 3), rng.uniform(1.6, 2.6)) if page.is_process else rng.uniform([2.8, 1.9], [4, 3.2])
    )
    cells = np.array([complex(column, row) for row in range(rows) for column in range(columns)])
    cells = cells[np.sort(rng.permutation(len(cells))[: max(1, round(len(cells) * rng.uniform(0.65, 1)))])]
    offsets = rng.normal(0, 0.04 if page.is_process else rng.choice([0.04, 0.25]), (len(cells), 2)) @ [1, 1j]
    centers = stretch_path(cells, *spacing) + offsets
    for center in centers:
        page.add_shape(str(rng.choice(PROCESS_LABELS)) if page.is_process else sample_label(rng), center)
    if page.is_process or rng.random() < 0.8:
        page.add_links(centers)
    for index, hull in enumerate(page.hulls):
        left, top, right, bottom = hull.bounds
        if rng.random() < (0.6 if page.is_process and hull.area < 0.4 else 0.1):
            page.add_caption(index + 0.2, centers[index], complex(right - left, bottom - top))
    if rng.random() < (0.5 if page.is_process else 0.08):
        page.add_lanes((np.arange(rows - 1) + 0.55) * spacing[1])
    elif rng.random() < 0.2:
        bounds = expand_bounds(page.hulls[: rng.integers(1, 3)], rng)
        page.add_frame(complex(*bounds[:2]), complex(*bounds[2:]))
    if rng.random() < (0.1 if page.is_process else 0.4):
        page.add_free_lines()
    if rng.random() < 0.2:
        page.add_notes(int(rng.integers(1, 7)))
    return page.build_example()
