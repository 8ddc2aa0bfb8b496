"""One drawing of a symbol in each of the three representations (Cates 2009, section 4.2.2)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, norm
from inklogic.core.sketch import LabeledSketch, Sketch
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.normalized_ink import UNITS_ACROSS
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.relations.measures import measure_axis_tilt
from inklogic.models.segmentation.constraint_graph import ConstraintGraph, build_constraint_graph

BIN_COUNT = 8
MAX_INSTANCES = 8
MAX_FRAGMENTS = 60
SLOPES = ("vertical", "falling", "horizontal", "rising", "vertical")


class SymbolInstance(NamedTuple):
    histogram: Floats  # of edge directions, shaped (BIN_COUNT,)
    string: list[str]  # the kind of each fragment, in drawing order
    graph: ConstraintGraph


def build_instance(strokes: Sequence[Floats]) -> SymbolInstance | None:
    """Return the instance, or None if `strokes` has no extent or more than MAX_FRAGMENTS fragments."""
    size = np.ptp(np.concatenate([stroke[:, :2] for stroke in strokes]), axis=0).max()
    page = Page.from_sketch(Sketch(tuple(strokes)), size / UNITS_ACROSS) if size else None
    if page is None:
        return None
    page = page.smoothed()
    fragments = Fragments.from_page(page, np.ones(len(page), dtype=bool))
    if len(fragments) > MAX_FRAGMENTS:
        return None
    bins = np.rint(measure_axis_tilt(page.steps) / 180 * BIN_COUNT).astype(int) % BIN_COUNT
    graph = build_constraint_graph(fragments, np.arange(len(fragments)), UNITS_ACROSS / 2)
    slopes = np.rint(measure_axis_tilt(fragments.chords) / 45).astype(int) + 2
    return SymbolInstance(
        np.bincount(bins, norm(page.steps), BIN_COUNT) / page.lengths.sum(),
        [SLOPES[slope] if kind == "line" else kind for kind, slope in zip(graph.kinds, slopes, strict=True)],
        graph,
    )


def sample_drawn_instances(
    examples: Sequence[LabeledSketch], labels: Sequence[str]
) -> dict[str, list[SymbolInstance]]:
    """Return up to MAX_INSTANCES instances of each label, evenly spaced through `examples`."""
    instances = {}
    for label in labels:
        drawn = [
            (example.sketch, symbol)
            for example in examples
            for symbol in example.symbols
            if symbol.label == label
        ]
        instances[label] = [
            instance
            for sketch, symbol in drawn[:: max(1, -(-len(drawn) // MAX_INSTANCES))]
            if (
                instance := build_instance(
                    [sketch.strokes[stroke][first : last + 1] for stroke, first, last in sorted(symbol.ink)]
                )
            )
        ]
    return instances
