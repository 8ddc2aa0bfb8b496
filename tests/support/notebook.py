"""Labelled sketches of very different sizes, set side by side among lines of handwriting."""

from dataclasses import replace

import numpy as np

from inklogic import Sketch, Span, Symbol
from inklogic.core.sketch import LabeledSketch
from inklogic.geometry.primitives.page import estimate_unit


def transform_strokes(strokes, scale, corner):
    low = np.vstack([stroke[:, :2] for stroke in strokes]).min(axis=0)
    return [np.hstack([(stroke[:, :2] - low) * scale + corner, stroke[:, 2:]]) for stroke in strokes]


def get_max_corner(strokes):
    return np.vstack([stroke[:, :2] for stroke in strokes]).max(axis=0)


def extract_texts(example):
    return [
        [example.sketch.strokes[span.stroke][:, :2] for span in symbol.ink]
        for symbol in example.symbols
        if symbol.label == "text"
    ]


def lay_out_paragraph(texts, letter_size, corner, texts_per_line=4):
    """Return the strokes of `texts`, scaled to `letter_size` and set in lines from `corner`."""
    scale, strokes, position = (
        letter_size / estimate_unit([s for text in texts for s in text]),
        [],
        np.array(corner, float),
    )
    for index, text in enumerate(texts, 1):
        strokes += transform_strokes(text, scale, position)
        position[0] = get_max_corner(strokes[-len(text) :])[0] + 0.6 * letter_size
        if index % texts_per_line == 0:
            position[:] = corner[0], get_max_corner(strokes)[1] + 0.5 * letter_size
    return strokes


def compose_page(examples, units, texts, letter_size, gap=1.0):
    """Return a paragraph with each example below it, at its unit. `gap` is in units."""
    strokes = lay_out_paragraph(texts, letter_size, (0, 0))
    symbols = [
        Symbol("notes", "text", tuple(Span(n, 0, len(stroke) - 1) for n, stroke in enumerate(strokes)))
    ]
    corner, previous_unit = (
        np.array([0, get_max_corner(strokes)[1] + max(3 * letter_size, gap * max(units))]),
        0,
    )
    for index, (example, unit) in enumerate(zip(examples, units, strict=True)):
        corner[0] += gap * max(unit, previous_unit)
        added = transform_strokes(
            example.sketch.strokes, unit / estimate_unit(example.sketch.strokes), corner
        )
        for symbol in example.symbols:
            names = {
                n: f"{index} {v}" for n in ("id", "source", "target", "owner") if (v := getattr(symbol, n))
            }
            ink = tuple(span._replace(stroke=span.stroke + len(strokes)) for span in symbol.ink)
            symbols.append(replace(symbol, ink=ink, **names))
        strokes += added
        corner[0], previous_unit = get_max_corner(added)[0], unit
    return LabeledSketch(Sketch.from_strokes(strokes), tuple(symbols), "several")
