import numpy as np

from inklogic.core.sketch import LabeledSketch, Sketch, Span, Symbol
from inklogic.learning.training.augmentation.tracing import trace_example


def test_labels_follow_their_ink_where_tracing_joins_and_crosses_strokes():
    ends = {"left": [(0, 50), (100, 50)], "right": [(100, 50), (200, 50)], "across": [(50, 0), (50, 100)]}
    strokes = [np.linspace(*pair, 20) for pair in ends.values()]
    symbols = tuple(Symbol(name, "line", (Span(index, 0, 19),)) for index, name in enumerate(ends))
    traced = trace_example(LabeledSketch(Sketch(tuple(strokes)), symbols, "w"), 100, np.random.default_rng(0))
    assert traced.sketch.is_traced
    assert len(traced.sketch.strokes) == 2
    points = np.vstack(traced.sketch.strokes)
    origin, scale = points.min(axis=0), 200 / np.ptp(points[:, 0])
    assert [symbol.id for symbol in traced.symbols] == list(ends)
    for symbol in traced.symbols:
        ((stroke, first, last),) = symbol.ink
        actual = (traced.sketch.strokes[stroke][[first, last]] - origin) * scale
        np.testing.assert_allclose(actual, ends[symbol.id], atol=4)
