"""Accumulates drawn symbols and real handwriting into a labelled page."""

from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats, as_vectors
from inklogic.core.sketch import LabeledSketch, Sketch, Span, Symbol
from inklogic.learning.training.base_model.corpus import Corpus
from inklogic.learning.training.base_model.glyphs import Glyph, Paths
from inklogic.learning.training.base_model.paths import (
    SimulatedPen,
    measure_path_box,
)

NODE_LABEL, LINK_LABEL, WIRE_LABEL, TEXT_LABEL = "body", "link", "wire", "text"
LETTER_HEIGHTS = 0.14, 0.55  # in node sizes


class _Entry(NamedTuple):
    order: float  # the symbols are drawn in the order of this key
    label: str
    paths: Paths
    continues_stroke: bool = False  # the pen is not lifted after the symbol before it


def build_line(path: Floats) -> shapely.LineString:
    return shapely.LineString(as_vectors(path))


class PageComposer:
    """Lengths are in node sizes, and points are complex."""

    def __init__(self, corpus: Corpus, rng: np.random.Generator) -> None:
        self.corpus, self.rng, self.pen = corpus, rng, SimulatedPen(corpus.lines, rng)
        self.symbols: list[_Entry] = []
        self.obstacles: list[shapely.Geometry] = []  # ink that text must avoid
        self.hulls: list[shapely.Geometry] = []  # of the nodes
        self.letter_height = float(np.exp(rng.uniform(*np.log(LETTER_HEIGHTS))))
        # Connectors and text follow their nodes, or come after all the nodes.
        self.connector_delay = int(rng.choice([0, 100], p=[0.65, 0.35]))
        self.text_delay = int(rng.choice([0, 0, 200]))

    def build_example(self) -> LabeledSketch:
        strokes, symbols = list[Floats](), list[Symbol]()
        for _, label, paths, continues_stroke in sorted(self.symbols, key=lambda entry: entry.order):
            ink: list[Span] = []
            for points in map(self.pen.digitize, paths):
                before = strokes.pop() if continues_stroke and strokes and not ink else points[:0]
                ink.append(Span(len(strokes), len(before), len(before) + len(points) - 1))
                strokes.append(np.vstack([before, points]))
            symbols.append(Symbol(f"s{len(symbols)}", label, tuple(ink)))
        return LabeledSketch(Sketch(tuple(strokes)), tuple(symbols), "generated")

    def add_drawing(self, order: float, label: str, paths: Paths, continues_stroke: bool = False) -> None:
        self.symbols.append(_Entry(order, label, list(map(self.pen.draw, paths)), continues_stroke))
        self.obstacles += map(build_line, paths)

    def add_node(self, glyph: Glyph, position: complex, scale: complex) -> Paths:
        paths = glyph.place(position, scale)
        self.add_drawing(len(self.hulls), NODE_LABEL, paths)
        self.hulls.append(build_line(np.concatenate(paths)).convex_hull)
        return paths

    def crosses_node(self, path: Floats) -> bool:
        return bool(shapely.length(shapely.intersection(build_line(path), self.hulls)).max() > 0.25)

    def sample_text(self, weights: tuple[float, float, float], max_count: int) -> Paths:
        """Return a line of up to `max_count` samples. `weights` are of characters, words and equations."""
        rng, line, left = self.rng, list[Floats](), 0.0
        kind = rng.choice(3, p=weights)
        samples = (self.corpus.characters, self.corpus.words, self.corpus.equations)[kind]
        for _ in range(1 if kind == 2 else rng.integers(max_count) + 1):
            paths = samples[rng.integers(len(samples))]
            center, size = measure_path_box(paths)
            scale = 0.6 if kind == 0 and line and rng.random() < 0.4 else 1  # a subscript
            line += [(path - center + size.real / 2) * scale + left + 1j * (1 - scale) for path in paths]
            left += size.real * scale + rng.uniform(0.1, 0.35) + 0.5 * kind
        return [self.letter_height * path for path in line]

    def place_text(self, order: float, paths: Paths, position: complex, side: complex = 0) -> bool:
        """Add text on `position`, or beside it in the direction `side`. Return whether it had room."""
        center, size = measure_path_box(paths)
        position += (side.real * size.real + 1j * side.imag * size.imag) / 2 + side * self.rng.uniform(
            0.06, 0.3
        )
        low, high = position - size / 2, position + size / 2
        box = shapely.box(low.real, low.imag, high.real, high.imag)
        if shapely.intersects(box.buffer(-0.1 * size.imag, 1), self.obstacles).any():
            return False
        self.symbols.append(_Entry(order, TEXT_LABEL, [path - center + position for path in paths]))
        self.obstacles.append(box.buffer(0.4 * self.letter_height, 1))
        return True

    def place_label(self, order: float, position: complex, distance: complex = 0) -> None:
        """Add a short text beside the box that is centered on `position` and has the size `distance`."""
        paths = self.sample_text((0.75, 0.15, 0.1), 3)
        for side in self.rng.permutation([1, -1, 1j, -1j]):
            edge = position + (side.real * distance.real + 1j * side.imag * distance.imag) / 2
            if self.place_text(order + self.text_delay, paths, edge, side):
                break

    def fill_node(self, order: float, paths: Paths) -> None:
        center, box_size = measure_path_box(paths)
        for _ in range(4):
            text = self.sample_text((0.4, 0.4, 0.2), 2)
            if self.rng.random() < 0.25:
                text += [path + 1.5j * self.letter_height for path in self.sample_text((0.1, 0.7, 0.2), 2)]
            size = measure_path_box(text)[1] + 0.01 + 0.01j
            scale = min(
                1, self.rng.uniform(0.55, 0.9) * min(box_size.real / size.real, box_size.imag / size.imag)
            )
            if scale > 0.4 and self.place_text(order, [scale * path for path in text], center):
                break

    def add_notes(self, line_count: int) -> None:
        """Add lines of equations or words beside, above or below the page's ink."""
        rng, weights = self.rng, [(0.05, 0.15, 0.8), (0.1, 0.8, 0.1)][int(self.rng.random() < 0.35)]
        left, top, right, bottom = shapely.total_bounds(self.obstacles)
        corners = [complex(right + rng.uniform(-0.5, 1), top), complex(left, bottom + rng.uniform(0, 0.8))]
        position, order = corners[rng.integers(2)], int(rng.choice([-1, 300, 300]))
        for _ in range(line_count):
            paths = self.sample_text(weights, 4)
            size = measure_path_box(paths)[1]
            self.place_text(order, paths, position + size / 2 + rng.normal(0, 0.1))
            position += 1j * (size.imag + self.letter_height * rng.uniform(0.45, 1.3))

    def sample_positions(self, spacing: float, min_count: int) -> Floats:
        rng = self.rng
        columns, rows = rng.integers(min_count // 2, 4), rng.integers(2, 5)
        grid = np.array(
            [complex(*cell) for cell in product(range(columns), range(rows))]
        ) * 1j ** rng.integers(2)
        offsets = rng.normal(0, rng.choice([0.015, 0.05, 0.16]), (len(grid), 2)) @ [1, 1j]
        positions: Floats = (spacing * (grid + offsets))[: rng.integers(min_count, 13)]
        return positions
