"""Data augmentation: applies a random selection of the transformations to a labelled sketch."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inklogic.core.arrays import Floats, norm, rotation_matrix
from inklogic.core.sketch import LabeledSketch, Span, Symbol
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.learning.training.augmentation.attachments import add_attachments
from inklogic.learning.training.augmentation.doodles import generate_doodle, generate_junction
from inklogic.learning.training.augmentation.drawing_style import (
    add_text_frames,
    resize_symbols,
    vary_strokes,
)
from inklogic.learning.training.augmentation.excerpts import drop_symbols, select_excerpt
from inklogic.learning.training.augmentation.handwriting import paste_handwriting
from inklogic.learning.training.augmentation.isolated_copies import add_isolated_copies
from inklogic.learning.training.augmentation.jitter import jitter_strokes
from inklogic.learning.training.augmentation.merges import allows_merges, merge_links
from inklogic.learning.training.augmentation.pen_lifts import join_symbol_strokes, remove_pen_lifts
from inklogic.learning.training.augmentation.rare_links import insert_rare_links
from inklogic.learning.training.augmentation.straightening import straighten_strokes
from inklogic.learning.training.augmentation.tracing import trace_example
from inklogic.learning.training.dataset import AugmentedSketch, TrainingConfig, TrainingPage

EXTRA_VARIANT_RATIO = 1.75
LOG_ZOOM_STD = 0.3
WARP_STD = 0.045  # in units


def generate_variants(page: TrainingPage, config: TrainingConfig) -> list[AugmentedSketch]:
    """Return `page.variants`, or else `page.variant_count` new ones, of which the first is not augmented."""
    if page.variants:
        return list(page.variants)
    rng, first = np.random.default_rng([config.seed, page.index]), page.example
    if config.traced_rate == 1 and not first.sketch.is_traced:
        unit = estimate_unit(first.sketch.strokes, config.domain.wiring is not None)
        first = trace_example(first, unit, rng) if unit else first
    return [
        AugmentedSketch(first),
        *(augment_sketch(page, config, rng) for _ in range(1, page.variant_count)),
    ]


def generate_extra_variants(page: TrainingPage, config: TrainingConfig) -> Iterator[AugmentedSketch]:
    """Yield the variants that only the graph networks see. None is traced, which would double their time."""
    rng, untraced = np.random.default_rng([config.seed, page.index, 2]), replace(config, traced_rate=0)
    for _ in range(round(EXTRA_VARIANT_RATIO * page.variant_count) if config.has_extra_variants else 0):
        yield augment_sketch(page, untraced, rng)


def augment_sketch(page: TrainingPage, config: TrainingConfig, rng: np.random.Generator) -> AugmentedSketch:
    """Return a random variant of `page`. Handwriting stays upright on a mirrored or rotated page."""
    example, domain = page.example, config.domain
    writing_label = domain.writing.label if domain.writing else None
    unit = estimate_unit(example.sketch.strokes, domain.wiring is not None)
    allows_inside = domain.writing is not None and any(
        placement == "inside" for placement, _ in domain.writing.placements
    )
    if domain.wiring and page.attachments and rng.random() < 0.25:
        example = add_attachments(example, domain.wiring.label, page.attachments, rng)
    if rng.random() < 0.5:
        example = resize_symbols(example, domain, rng)
    if domain.writing and config.texts is not None and rng.random() < 0.4:
        example = paste_handwriting(example, domain.writing.label, config.texts, unit, allows_inside, rng)
    if domain.writing and not allows_inside and rng.random() < 0.2:
        example = add_text_frames(example, domain.writing.label, unit, rng)
    if domain.wiring and rng.random() < 0.3:
        example = add_isolated_copies(example, domain, unit, rng)
    if domain.wiring and rng.random() < 0.2:
        example = _add_junctions(example, domain.wiring.label, unit, rng)
    if config.patterns and rng.random() < 0.5:
        example = insert_rare_links(example, domain, config.patterns, rng)
    if allows_merges(domain) and rng.random() < 0.15:
        example = merge_links(example, domain, unit, rng)
    elif domain.links and rng.random() < 0.35:
        example = drop_symbols(example, domain, rng)
    example = select_excerpt(example, writing_label, rng)
    if rng.random() < 0.25 and any(symbol.label != writing_label for symbol in example.symbols):
        example = _add_doodles(example, unit, rng)
    if rng.random() < 0.2:
        example = join_symbol_strokes(example, domain, rng)
    if rng.random() < 0.45:
        example = vary_strokes(example, domain, rng)
    elif rng.random() < 0.55:
        example = remove_pen_lifts(example, writing_label, rng)
    if unit and rng.random() < 0.5:
        example = jitter_strokes(example, writing_label, unit, rng)
    orientation = _sample_orientation(domain, rng)
    angle, stretch, shear = rng.normal(0, [0.04, 0.15, 0.03])
    matrix = rotation_matrix(angle) @ np.array([[np.exp(stretch), 0], [shear, 1]]) @ orientation
    frequencies, phases = rng.normal(0, 2.2 / (unit or 1), (2, 4)), rng.uniform(0, 2 * np.pi, 4)
    amplitudes = rng.normal(0, WARP_STD * unit * rng.random(), (4, 2))
    strokes = [
        np.hstack(
            [
                (stroke[:, :2] + np.sin(stroke[:, :2] @ frequencies + phases) @ amplitudes) @ matrix,
                stroke[:, 2:],
            ]
        )
        for stroke in example.sketch.strokes
    ]

    text_scale = np.exp(rng.normal(-0.05, 0.12))
    is_reversed = rng.random(len(strokes)) < 0.1
    for symbol in example.symbols:
        if symbol.label == writing_label:
            indices = [span.stroke for span in symbol.ink]
            is_reversed[indices] = False
            middle = np.concatenate([strokes[stroke_index][:, :2] for stroke_index in indices]).mean(axis=0)
            for stroke_index in indices:
                strokes[stroke_index][:, :2] = (
                    middle + (strokes[stroke_index][:, :2] - middle) @ orientation.T * text_scale
                )

    def remap_span(span: Span) -> Span:
        last_point = len(strokes[span.stroke]) - 1
        return (
            Span(span.stroke, last_point - span.last, last_point - span.first)
            if is_reversed[span.stroke]
            else span
        )

    example = example.replace_ink(
        [
            _reverse_stroke(stroke) if flag else stroke
            for stroke, flag in zip(strokes, is_reversed, strict=True)
        ],
        [replace(symbol, ink=tuple(map(remap_span, symbol.ink))) for symbol in example.symbols],
    )
    if rng.random() < 0.2:
        example = straighten_strokes(example, domain, unit)
    if unit and rng.random() < config.traced_rate:
        example = trace_example(example, unit, rng)
    elif rng.random() < 0.25:
        example = example.reorder_strokes(rng.permutation(len(strokes)).tolist())
    return AugmentedSketch(example, bool(np.linalg.det(orientation) < 0), np.exp(rng.normal(0, LOG_ZOOM_STD)))


def _sample_orientation(domain: Domain, rng: np.random.Generator) -> Floats:
    """Return a rotation or reflection matrix; the identity if any label has no shape, as it may not be
    invariant.
    """
    if domain.context.bare_labels:
        return np.eye(2)
    if domain.is_rotation_invariant and rng.random() < 0.5:
        quarters = rng.integers(4) if rng.random() < 0.6 else rng.uniform(0, 4)
        return np.multiply(rotation_matrix(quarters * np.pi / 2), [rng.choice([-1, 1]), 1])
    return np.diag(np.where(rng.random(2) < [0.25, 0.1], -1.0, 1.0))


def _reverse_stroke(stroke: Floats) -> Floats:
    return np.hstack([stroke[::-1, :2], stroke[:1, 2:] + stroke[-1:, 2:] - stroke[::-1, 2:]])


def _add_doodles(example: LabeledSketch, unit: float, rng: np.random.Generator) -> LabeledSketch:
    """Return `example` with unrecognized doodles in free space on or near the page."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    for attempt in range(6):
        points = np.concatenate([stroke[:, :2] for stroke in strokes])
        size = unit * rng.uniform(0.9, 2.2) * rng.uniform(0.8, 1.25, 2)
        position = rng.uniform(points.min(axis=0) - 2 * unit, points.max(axis=0) + 2 * unit)
        if norm(points - position).min() > 0.7 * size.max():
            added = [position + size * stroke for stroke in generate_doodle(rng)]
            ink = tuple(
                Span(len(strokes) + offset, 0, len(stroke) - 1) for offset, stroke in enumerate(added)
            )
            strokes += added
            symbols.append(Symbol(f"doodle {attempt}", UNRECOGNIZED, ink))
    return example.replace_ink(strokes, symbols)


def _add_junctions(
    example: LabeledSketch, label: str, unit: float, rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with junction dots on some wire ends that are clear of symbols."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    symbol_ink = [
        strokes[stroke_index][first : last + 1, :2]
        for symbol in symbols
        if symbol.label != label
        for stroke_index, first, last in symbol.ink
    ]
    occupied, order_keys = np.concatenate([np.empty((0, 2)), *symbol_ink]), list(range(len(strokes)))
    size = unit * rng.uniform(0.1, 0.45)
    for stroke, _, last in (
        span for symbol in example.symbols if symbol.label == label for span in symbol.ink
    ):
        position = strokes[stroke][last, :2]
        if rng.random() < 0.5 and norm(occupied - position).min(initial=np.inf) > unit / 2:
            strokes.append(position + size * generate_junction(rng))
            symbols.append(
                Symbol(f"junction {len(strokes)}", label, (Span(len(strokes) - 1, 0, len(strokes[-1]) - 1),))
            )
            order_keys.append(stroke)
    return example.replace_ink(strokes, symbols).reorder_strokes(
        np.argsort(order_keys, kind="stable").tolist()
    )
