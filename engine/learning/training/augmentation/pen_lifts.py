"""Joins strokes, to imitate a writer who lifts the pen less often."""

from dataclasses import replace

import numpy as np

from inklogic.core.arrays import norm
from inklogic.core.sketch import LabeledSketch, Span
from inklogic.language.domain import Domain

# As fractions of the shorter stroke's length.
MAX_GAP, MAX_GAP_WITHIN_SYMBOL = 0.12, 0.45
MAX_CHAIN_GAP = 0.16  # as a fraction of the symbol's extent


def join_symbol_strokes(example: LabeledSketch, domain: Domain, rng: np.random.Generator) -> LabeledSketch:
    """Return `example` with the strokes of most symbols chained wherever their ends are close."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    for index, symbol in enumerate(symbols):
        is_whole = all(
            last - first + 1 == len(strokes[stroke_index]) for stroke_index, first, last in symbol.ink
        )
        if symbol.label not in domain.symbol_labels or not is_whole or rng.random() < 0.2:
            continue
        remaining, kept = sorted(span.stroke for span in symbol.ink), []
        extent = norm(
            np.ptp(np.concatenate([strokes[stroke_index][:, :2] for stroke_index in remaining]), axis=0)
        )
        while remaining:
            kept.append(stroke_index := remaining.pop(0))
            if symbol.label not in domain.links and rng.random() < 0.3:
                strokes[stroke_index] = strokes[stroke_index][::-1, :2]
            while remaining:
                gaps = norm(
                    np.array([strokes[other][[0, -1], :2] for other in remaining])
                    - strokes[stroke_index][-1, :2]
                )
                if gaps.min() > MAX_CHAIN_GAP * extent:
                    break
                nearest, end = divmod(int(gaps.argmin()), 2)
                following = remaining.pop(nearest)
                strokes[stroke_index] = np.vstack(
                    [strokes[stroke_index][:, :2], strokes[following][:: 1 - 2 * end, :2]]
                )
                strokes[following] = strokes[following][:0]
        symbols[index] = replace(
            symbol, ink=tuple(Span(stroke_index, 0, len(strokes[stroke_index]) - 1) for stroke_index in kept)
        )
    return example.replace_ink(strokes, symbols)


def remove_pen_lifts(
    example: LabeledSketch, writing_label: str | None, rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with some consecutive drawn strokes joined, even across symbols."""
    strokes = list(example.sketch.strokes)
    symbol_ids = {
        span.stroke: symbol.id
        for symbol in example.symbols
        if symbol.label != writing_label
        for span in symbol.ink
    }
    symbol_gap = rng.choice([MAX_GAP, MAX_GAP_WITHIN_SYMBOL])
    offsets: dict[int, int] = {}
    for stroke_index in sorted(symbol_ids):
        if (
            stroke_index - 1 in symbol_ids
            and stroke_index - 1 not in offsets
            and strokes[stroke_index - 1].shape[1] == strokes[stroke_index].shape[1]
        ):
            before, after = strokes[stroke_index - 1][:, :2], strokes[stroke_index][:, :2]
            shorter = min(norm(np.diff(stroke, axis=0)).sum() for stroke in (before, after))
            gap = symbol_gap if symbol_ids[stroke_index] == symbol_ids[stroke_index - 1] else MAX_GAP
            if norm(after[0] - before[-1]) < gap * shorter and rng.random() < 0.6:
                offsets[stroke_index] = len(before)
                strokes[stroke_index - 1], strokes[stroke_index] = (
                    np.vstack(strokes[stroke_index - 1 : stroke_index + 1]),
                    strokes[stroke_index][:0],
                )

    def remap_span(span: Span) -> Span:
        offset = offsets.get(span.stroke)
        return span if offset is None else Span(span.stroke - 1, span.first + offset, span.last + offset)

    return example.replace_ink(
        strokes, [replace(symbol, ink=tuple(map(remap_span, symbol.ink))) for symbol in example.symbols]
    )
