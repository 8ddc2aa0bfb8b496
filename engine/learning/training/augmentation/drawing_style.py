"""Augments drawing style: pen lifts, stroke order, retracing, symbol sizes and frames around text."""

from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import (
    EPSILON,
    Floats,
    Ints,
    degrees_between,
    get_box_center,
    norm,
    rotation_matrix,
    simplify_path_indices,
)
from inklogic.core.sketch import LabeledSketch, Span, Symbol
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.learning.training.augmentation.doodles import draw_polyline

CORNER_TOLERANCE = 0.09  # of the stroke's extent
CORNER_DEGREES = 55
PEN_OFFSET_STD = 0.025  # of the stroke's extent: the offset after a pen lift
LOG_SIZE_STD, LOG_ASPECT_STD = 0.22, 0.22
# A box and a pointed tag.
FRAMES = ([(-1, -1), (1, -1), (1, 1), (-1, 1)], [(-1, -1), (0.9, -1), (1.7, 0), (0.9, 1), (-1, 1)])


def _get_drawn_symbols(example: LabeledSketch, domain: Domain) -> list[Symbol]:
    return [symbol for symbol in example.symbols if symbol.label in domain.symbol_labels]


def _get_points(strokes: list[Floats], symbol: Symbol) -> Floats:
    return np.concatenate(
        [strokes[stroke_index][first : last + 1, :2] for stroke_index, first, last in symbol.ink]
    )


def _find_corners(path: Floats, extent: float) -> Ints:
    indices = simplify_path_indices(path, CORNER_TOLERANCE * extent)
    sides = np.diff(path[indices], axis=0)
    is_long = norm(sides) > 0.25 * extent
    is_corner = (degrees_between(sides[:-1], sides[1:]) > CORNER_DEGREES) & is_long[:-1] & is_long[1:]
    corners: Ints = indices[1:-1][is_corner]
    return corners


def vary_strokes(example: LabeledSketch, domain: Domain, rng: np.random.Generator) -> LabeledSketch:
    """Return `example` with pen lifts at corners, reordered strokes and retraced stretches."""
    strokes, order_keys = list(example.sketch.strokes), list(map(float, range(len(example.sketch.strokes))))
    lift_rate, retrace_rate, is_shuffled = (
        rng.choice([0, 0.35, 0.8]),
        rng.choice([0, 0.12]),
        rng.random() < 0.4,
    )
    inks = {}

    def append_stroke(points: Floats, order_key: float) -> Span:
        strokes.append(points)
        order_keys.append(order_key)
        return Span(len(strokes) - 1, 0, len(points) - 1)

    for symbol in _get_drawn_symbols(example, domain):
        ink = [span for span in symbol.ink if span.last - span.first + 1 < len(strokes[span.stroke])]
        for span in (span for span in symbol.ink if span not in ink):
            path = strokes[span.stroke]
            extent = float(norm(np.ptp(path[:, :2], axis=0)))
            offsets = np.zeros((16, path.shape[1]))
            offsets[:, :2] = rng.normal(0, PEN_OFFSET_STD * extent * rng.random(), (16, 2))
            corners = (
                _find_corners(path[:, :2], extent).tolist() if lift_rate and extent and len(path) > 8 else []
            )
            # Zigzags and links are drawn without lifting the pen.
            may_lift = len(corners) < 5 and symbol.label not in domain.links
            cuts = [corner for corner in corners if may_lift and rng.random() < lift_rate]
            first, *others = np.split(path, cuts)
            strokes[span.stroke] = first
            ink.append(span._replace(last=len(first) - 1))
            ink += [
                append_stroke(piece + offsets[index], span.stroke + 0.1) for index, piece in enumerate(others)
            ]
            if rng.random() < retrace_rate and len(path) > 8:
                count = int(len(path) * rng.choice([0.08, 0.3, 0.5, 1]) + 1)
                start = int(rng.integers(max(1, len(path) - count)))
                ink.append(
                    append_stroke(path[start : start + count] + offsets[-1], max(symbol.ink).stroke + 0.2)
                )
        whole_strokes = [
            span.stroke for span in ink if span.last - span.first + 1 == len(strokes[span.stroke])
        ]
        if is_shuffled and rng.random() < 0.5:
            for stroke, order_key in zip(
                whole_strokes,
                rng.permutation([order_keys[stroke_index] for stroke_index in whole_strokes]),
                strict=True,
            ):
                order_keys[stroke] = order_key
        if is_shuffled and len(whole_strokes) > 1 and rng.random() < 0.15:
            order_keys[whole_strokes[-1]] += rng.integers(1, 12)
        inks[symbol.id] = tuple(ink)
    symbols = [replace(symbol, ink=inks.get(symbol.id, symbol.ink)) for symbol in example.symbols]
    return example.replace_ink(strokes, symbols).reorder_strokes(
        np.argsort(order_keys, kind="stable").tolist()
    )


def resize_symbols(example: LabeledSketch, domain: Domain, rng: np.random.Generator) -> LabeledSketch:
    """Return `example` with the page warped around each node, so that touching ink still touches."""
    strokes = list(example.sketch.strokes)
    points = np.concatenate([stroke[:, :2] for stroke in strokes])
    displacements, weights = np.zeros_like(points), np.zeros(len(points))
    page_size, page_aspect = rng.normal([-0.05, 0], [LOG_SIZE_STD, LOG_ASPECT_STD])
    for symbol in (
        symbol for symbol in _get_drawn_symbols(example, domain) if symbol.label not in domain.links
    ):
        ink = _get_points(strokes, symbol)
        center, radius = get_box_center(ink), norm(np.ptp(ink, axis=0)) / 2 + 1e-9
        size = np.exp(np.clip(page_size + rng.normal(0, LOG_SIZE_STD), -0.8, 0.22))
        aspect = np.exp(rng.normal(page_aspect, LOG_ASPECT_STD) * np.array([0.5, -0.5]))
        matrix = rotation_matrix(rng.normal(0, 0.05)) @ np.diag(size * aspect) - np.eye(2)
        falloff = 1 / (1 + (norm(points - center) / radius - 1).clip(0) ** 2)
        influence = 1 / (norm(points - center) / radius + 0.3) ** 8  # steep, so that neighbors do not bend it
        displacements += (influence * falloff)[:, None] * ((points - center) @ matrix)
        weights += influence
    moved = np.split(
        points + displacements / (weights[:, None] + EPSILON), np.cumsum([*map(len, strokes)])[:-1]
    )
    return example.replace_ink(
        [np.hstack([path, stroke[:, 2:]]) for path, stroke in zip(moved, strokes, strict=True)],
        example.symbols,
    )


def add_text_frames(
    example: LabeledSketch, label: str, unit: float, rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with unrecognized frames around short texts. For symbols that hold no text."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    order_keys = list(map(float, range(len(strokes))))
    symbol_ink = [_get_points(strokes, symbol)[::3] for symbol in symbols if symbol.label != label]
    occupied = shapely.multipoints(np.concatenate([np.empty((0, 2)), *symbol_ink]))
    corners, is_first = np.array(FRAMES[rng.integers(2)], dtype=float), rng.random() < 0.5
    for text in (symbol for symbol in example.symbols if symbol.label == label):
        ink = _get_points(strokes, text)
        center, size = get_box_center(ink), np.ptp(ink, axis=0) / 2
        size = np.maximum(size, size[1] * np.array([rng.uniform(0.8, 1.8), 1])) * rng.uniform(1.2, 1.6, 2)
        ring = np.roll(corners[:: rng.choice([-1, 1])], rng.integers(len(corners)), axis=0)
        is_clear = not shapely.intersects(
            shapely.box(*(center - 0.7 * size), *(center + 0.7 * size)), occupied
        )
        if unit / 8 < size.min() and size.max() < 1.5 * unit and is_clear:
            frame = [center + 2 * size * side for side in draw_polyline(np.r_[ring, ring[:1]] / 2, rng)]
            spans = tuple(Span(len(strokes) + offset, 0, len(side) - 1) for offset, side in enumerate(frame))
            strokes += frame
            order_keys += [min(text.ink).stroke - 0.5 if is_first else max(text.ink).stroke + 0.5] * len(
                frame
            )
            symbols.append(Symbol(f"frame of {text.id}", UNRECOGNIZED, spans))
    return example.replace_ink(strokes, symbols).reorder_strokes(
        np.argsort(order_keys, kind="stable").tolist()
    )
