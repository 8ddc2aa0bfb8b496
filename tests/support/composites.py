"""Composes real ink into pages that the data sets lack."""

from dataclasses import replace

import numpy as np

from inklogic import Sketch, Span, Symbol
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.learning.training.augmentation.handwriting import extract_handwriting, paste_handwriting


def paste_captions(examples, writers):
    """Yield `examples` with the handwriting of the pages `writers` beside their symbols."""
    texts, rng = extract_handwriting(writers, ["text"], 0), np.random.default_rng(0)
    for example in examples:
        pasted = paste_handwriting(
            example,
            "text",
            texts,
            estimate_unit(example.sketch.strokes, True),
            False,
            rng,
            generated_fraction=0,
        )
        yield replace(pasted, symbols=tuple(replace(symbol, owner=None) for symbol in pasted.symbols))


def measure_text_recall(report, examples):
    labels = [
        symbol.label
        for example in examples
        for symbol in example.symbols
        if symbol.label != "other"
        for _ in symbol.ink
    ]
    results = [flag for comparison in report.comparisons for flag in comparison.span_results]
    return 100 * np.mean(results, where=np.equal(labels, "text"))


def _find_bubble(example, gate):
    """Return the span of the rightmost stroke of `gate` if it is small, and otherwise None."""
    strokes = [example.sketch.strokes[span.stroke][:, :2] for span in gate.ink]
    rightmost = int(np.argmax([stroke[:, 0].mean() for stroke in strokes]))
    is_small = np.ptp(strokes[rightmost], axis=0).max() < 0.6 * np.ptp(np.vstack(strokes), axis=0).max()
    return gate.ink[rightmost] if is_small and len(strokes) > 1 else None


def convert_to_buffers_and_xnors(example):
    """Return `example` with the bubble of each `not` removed, and a copy added to each `xor`."""
    strokes, symbols = [stroke[:, :2] for stroke in example.sketch.strokes], list(example.symbols)
    wires = [
        span.stroke
        for symbol in symbols
        if symbol.label == "wire"
        for span in symbol.ink
        if span[1:] == (0, len(strokes[span.stroke]) - 1)
    ]
    rings = {
        index: span
        for index, symbol in enumerate(symbols)
        if symbol.label == "not" and (span := _find_bubble(example, symbol))
    }
    for index, gate in enumerate(example.symbols):
        points = np.vstack([strokes[span.stroke] for span in gate.ink])
        if index in rings:
            ring = strokes[rings[index].stroke]
            strokes[rings[index].stroke] = np.linspace(
                (ring[:, 0].min(), ring[:, 1].mean()), (ring[:, 0].max(), ring[:, 1].mean()), len(ring)
            )
            symbols[index] = replace(
                gate, label="buffer", ink=tuple(span for span in gate.ink if span != rings[index])
            )
            symbols.append(Symbol(f"lead of {gate.id}", "wire", (rings[index],)))
        elif gate.label == "xor" and rings:
            ring = example.sketch.strokes[next(iter(rings.values())).stroke][:, :2]
            radius = np.ptp(ring, axis=0).max() / 2
            center = points[points[:, 0].argmax()] + (radius, 0)
            for wire in wires:
                outside = np.flatnonzero(np.hypot(*(strokes[wire] - center).T) > radius)
                if len(outside):
                    strokes[wire] = strokes[wire][np.arange(len(strokes[wire])).clip(outside[0], outside[-1])]
            strokes.append(ring - (ring.min(axis=0) + ring.max(axis=0)) / 2 + center)
            symbols[index] = replace(
                gate, label="xnor", ink=(*gate.ink, Span(len(strokes) - 1, 0, len(ring) - 1))
            )
    return replace(example, sketch=Sketch(tuple(strokes), example.sketch.file), symbols=tuple(symbols))
