"""Subsets of a labelled page, so that no symbol is learned only from its usual context."""

from collections.abc import Sequence

import numpy as np

from inklogic.core.sketch import LabeledSketch, Symbol
from inklogic.language.domain import Domain


def select_excerpt(
    example: LabeledSketch, writing_label: str | None, rng: np.random.Generator
) -> LabeledSketch:
    """Return `example`, or at random only its handwriting, only its drawing, or a few symbols."""
    sample, start = rng.random(), rng.integers(len(example.symbols))
    drawing = [symbol for symbol in example.symbols if symbol.label != writing_label]
    if sample < 0.08:
        symbols = [symbol for symbol in example.symbols if symbol.label == writing_label]
    elif sample < 0.16:
        symbols = drawing
    elif sample < 0.4 and drawing:
        ids = {symbol.id for symbol in drawing[start % len(drawing) :][: rng.choice([1, 1, 2, 4])]}
        symbols = [
            symbol
            for symbol in example.symbols
            if symbol.id in ids or (sample < 0.25 and symbol.owner in ids)
        ]
    else:
        return example
    return keep_symbols(example, symbols)


def drop_symbols(example: LabeledSketch, domain: Domain, rng: np.random.Generator) -> LabeledSketch:
    """Return `example` without a random subset of its links and nodes, and the text that they own."""
    drop_rate = rng.uniform(0.2, 0.5)
    dropped_ids = {
        symbol.id
        for symbol in example.symbols
        if rng.random() < drop_rate * (1 if symbol.label in domain.links else 0.4)
    }
    return keep_symbols(
        example, [symbol for symbol in example.symbols if dropped_ids.isdisjoint([symbol.id, symbol.owner])]
    )


def keep_symbols(example: LabeledSketch, symbols: Sequence[Symbol]) -> LabeledSketch:
    used = {span.stroke for symbol in symbols for span in symbol.ink}
    strokes = [
        stroke if stroke_index in used else stroke[:0]
        for stroke_index, stroke in enumerate(example.sketch.strokes)
    ]
    return example.replace_ink(strokes, symbols) if symbols else example
