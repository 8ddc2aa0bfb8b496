"""Pastes handwriting among the symbols of ink that has little, so that the models learn to skip it."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import Floats
from inklogic.core.sketch import LabeledSketch, Span, Symbol
from inklogic.learning.training.augmentation.lettering import generate_word

Handwriting = list[Floats]  # strokes, scaled so that tall letters are 1 high

MAX_TEXTS = 600
LETTER_HEIGHTS = 0.18, 0.65  # in units
GENERATED_FRACTION = 0.35
CLEARANCE = 0.1
MAX_ATTEMPTS = 4


def extract_handwriting(
    examples: Iterable[LabeledSketch], labels: Sequence[str], seed: int
) -> list[Handwriting]:
    """Return a random sample of up to MAX_TEXTS texts with one of `labels`."""
    texts = []
    for example in examples:
        for symbol in (symbol for symbol in example.symbols if symbol.label in labels):
            strokes = example.sketch.get_paths(symbol.ink)
            if height := np.quantile([np.ptp(stroke[:, 1]) for stroke in strokes], 0.85):
                texts.append([((stroke - strokes[0][0]) / height).astype(np.float32) for stroke in strokes])
    return [texts[index] for index in np.random.default_rng(seed).permutation(len(texts))[:MAX_TEXTS]]


def _sample_word(
    texts: Sequence[Handwriting], generated_fraction: float, rng: np.random.Generator
) -> Handwriting:
    if not texts or rng.random() < generated_fraction:
        return generate_word(rng)
    text, count = texts[int(rng.integers(len(texts)))], int(rng.choice([2, 3, 4, 6, 10, 30]))
    return text[int(rng.integers(max(1, len(text) - count + 1))) :][:count]


def paste_handwriting(
    example: LabeledSketch,
    label: str,
    texts: Sequence[Handwriting],
    unit: float,
    allows_inside: bool,
    rng: np.random.Generator,
    generated_fraction: float = GENERATED_FRACTION,
) -> LabeledSketch:
    """Return `example` with words beside or inside some symbols, where there is room."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    occupied = cKDTree(np.concatenate([stroke[:, :2] for stroke in strokes]))
    # Writers add each caption right after its symbol, or all captions at one time.
    order_keys, follows_host = list(range(len(strokes))), rng.random() < 0.6
    final_order_key = len(strokes) if rng.random() < 0.6 else int(rng.integers(-1, len(strokes)))
    boxes = [np.zeros((0, 2))] * 2
    height, paste_rate = unit * np.exp(rng.uniform(*np.log(LETTER_HEIGHTS))), rng.uniform(0.15, 0.8)
    for host in (symbol for symbol in example.symbols if symbol.label != label and rng.random() < paste_rate):
        ink = np.concatenate(
            [strokes[stroke_index][first : last + 1, :2] for stroke_index, first, last in host.ink]
        )
        word = [
            stroke * height * rng.uniform(0.98, 1.02)
            for stroke in _sample_word(texts, generated_fraction, rng)
        ]
        points = np.concatenate(word)
        size, host_size = np.ptp(points, axis=0), np.ptp(ink, axis=0)
        if not size.all():
            continue
        for attempt in range(MAX_ATTEMPTS):
            scale = min(1, *(0.7 * host_size / size)) if allows_inside and not attempt else 1
            side = np.roll([rng.choice([-1, 1]), rng.normal(0, 0.3)], rng.integers(2))
            offset = (
                side
                * ((host_size + size) / 2 + unit * rng.uniform(0.12, 0.5))
                * bool(attempt or not allows_inside)
            )
            center = ink.min(axis=0) + host_size / 2 + offset
            low, high = center - scale * size / 2, center + scale * size / 2
            placed = [low + scale * (stroke - points.min(axis=0)) for stroke in word]
            is_free = not ((boxes[0] < high + height) & (low - height < boxes[1])).all(axis=1).any()
            if (
                scale > 0.4
                and is_free
                and occupied.query(np.concatenate(placed)[::3])[0].min() > CLEARANCE * unit * scale
            ):
                spans = tuple(
                    Span(len(strokes) + index, 0, len(stroke) - 1) for index, stroke in enumerate(placed)
                )
                strokes += placed
                order_keys += [max(host.ink).stroke if follows_host else final_order_key] * len(placed)
                symbols.append(Symbol(f"pasted by {host.id}", label, spans, owner=host.id))
                boxes = [np.vstack([boxes[0], low]), np.vstack([boxes[1], high])]
                break
    return example.replace_ink(strokes, symbols).reorder_strokes(
        np.argsort(order_keys, kind="stable").tolist()
    )
