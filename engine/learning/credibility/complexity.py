"""Domain complexity for each representation (Cates 2009, section 4.1) and pen pauses (table 3.1)."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.stats import ttest_ind

from inklogic.core.labels import IGNORED
from inklogic.core.sketch import LabeledSketch
from inklogic.language.domain import Domain


class Complexity(NamedTuple):
    """Three measures of a domain's difficulty; each is None if there is no data for it."""

    overlap: float | None  # the percentage of a symbol's box that other symbols' boxes cover
    interspersed: float | None  # the percentage of symbols with other ink drawn between their pieces
    description_length: float | None  # the parts and constraints of a shape's shortest form


def measure_complexity(domain: Domain, examples: Sequence[LabeledSketch]) -> Complexity:
    excluded_labels = {*domain.bulk_labels, IGNORED}
    lengths = [
        min(len(form.parts) + len(form.constraints) for form in domain.forms if form.label == label)
        for label in domain.shape_labels
    ]
    return Complexity(
        _round_mean(
            [
                100 * fraction
                for example in examples
                for fraction in _measure_overlaps(example, excluded_labels)
            ]
        ),
        _round_mean(
            [100 * flag for example in examples for flag in _flag_interspersed(example, excluded_labels)]
        ),
        _round_mean(lengths),
    )


class Pauses(NamedTuple):
    """Mean pauses between consecutive strokes, in the files' time unit, with Welch's t-test."""

    within_symbols: float
    across_symbols: float
    t: float
    p: float


def measure_pauses(domain: Domain, examples: Sequence[LabeledSketch]) -> Pauses | None:
    pauses = [
        pause for example in examples for pause in _iterate_pauses(example, {*domain.bulk_labels, IGNORED})
    ]
    within, across = (
        [duration for duration, is_within in pauses if is_within == expected] for expected in (True, False)
    )
    if min(len(set(within)), len(set(across))) < 2:
        return None
    t, p = ttest_ind(across, within, equal_var=False)
    return Pauses(
        round(np.mean(within).item(), 1),
        round(np.mean(across).item(), 1),
        round(float(t), 2),
        float(f"{p:.2g}"),
    )


def _round_mean(values: Sequence[float]) -> float | None:
    return round(sum(values) / len(values), 1) if values else None


def _measure_overlaps(example: LabeledSketch, excluded_labels: Collection[str]) -> Iterator[float]:
    inks = [
        shapely.multipoints(np.concatenate(example.sketch.get_paths(symbol.ink)))
        for symbol in example.symbols
        if symbol.label not in excluded_labels
    ]
    tree = shapely.STRtree(boxes := shapely.envelope(inks))
    for index, box in enumerate(boxes):
        if box.area:
            others = shapely.union_all(boxes[np.setdiff1d(tree.query(box), [index])])
            yield box.intersection(others).area / box.area


def _flag_interspersed(example: LabeledSketch, excluded_labels: Collection[str]) -> Iterator[bool]:
    order = {
        span: position
        for position, span in enumerate(sorted(span for symbol in example.symbols for span in symbol.ink))
    }
    for symbol in example.symbols:
        if symbol.label not in excluded_labels:
            positions = {order[span] for span in symbol.ink}
            yield max(positions) - min(positions) >= len(positions)


def _iterate_pauses(example: LabeledSketch, excluded_labels: Collection[str]) -> Iterator[tuple[float, bool]]:
    """Yield each pause and whether it lies within one symbol, except between two excluded symbols."""
    strokes = example.sketch.strokes
    spans = sorted((span, index) for index, symbol in enumerate(example.symbols) for span in symbol.ink)
    for (before, previous_symbol), (after, next_symbol) in pairwise(spans):
        is_timed = (
            after.stroke == before.stroke + 1
            and strokes[before.stroke].shape[1] == strokes[after.stroke].shape[1] == 3
        )
        if is_timed and not all(
            example.symbols[index].label in excluded_labels for index in (previous_symbol, next_symbol)
        ):
            yield (
                float(strokes[after.stroke][0, 2] - strokes[before.stroke][-1, 2]),
                previous_symbol == next_symbol,
            )
