"""Synthesizes links that the ink lacks from their descriptions; otherwise they are classified as writing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.sketch import LabeledSketch, Span
from inklogic.language.domain import Domain
from inklogic.matching.synthesis import synthesize_strokes

LinkPattern = tuple[str, Floats]  # a label, and its path from 0 to 1 in the complex plane

REPLACEMENT_RATE = 0.3


def build_link_patterns(domain: Domain, fitted: Sequence[str]) -> list[LinkPattern]:
    """Return a pattern for each unfitted link form that is one open stroke."""
    patterns = []
    for form in domain.forms:
        if form.label in domain.links and form.label not in fitted and len(form.parts) == 1:
            strokes = synthesize_strokes(form)
            path = strokes[0] @ [1, 1j]
            if len(strokes) == 1 and abs(path[-1] - path[0]) > np.abs(path - path[0]).max() / 2:
                patterns.append((form.label, (path - path[0]) / (path[-1] - path[0])))
    return patterns


def insert_rare_links(
    example: LabeledSketch, domain: Domain, patterns: Sequence[LinkPattern], rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with some single-stroke links replaced by `patterns`."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    for index, symbol in enumerate(symbols):
        stroke, first, last = symbol.ink[0]
        is_one_stroke = len(symbol.ink) == 1 and last - first + 1 == len(strokes[stroke])
        if symbol.label in domain.links and is_one_stroke and rng.random() < REPLACEMENT_RATE:
            (label, path), copies = patterns[int(rng.integers(len(patterns)))], int(rng.integers(1, 4))
            path = (
                np.concatenate(
                    [path.real + 1j * path.imag * rng.uniform(0.5, 1.4) + copy for copy in range(copies)]
                )
                / copies
            )
            start, end = strokes[stroke][[0, -1], :2] @ [1, 1j]
            path = start + (end - start) * path
            strokes[stroke] = np.column_stack([path.real, path.imag])
            symbols[index] = replace(symbol, label=label, ink=(Span(stroke, 0, len(path) - 1),))
    return example.replace_ink(strokes, symbols)
