"""Recognition is invariant under translation of the ink."""

from dataclasses import replace

import numpy as np
import pytest

from inklogic import domains, load_domain, read_page, recognize
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import load_recognizer

OFFSETS = [(90, 90), (-7_000, 300), (2**24, -(2**24))]
ANGLES = np.linspace(0, 20, 200)
ISOLATED_MARKS = {
    "jittery dot": ([(0, 0), (0.5, 0), (0.25, 0.25)], 0),
    "short zigzag": ([(0, 0), (4, 9), (8, 0), (12, 9), (16, 0)], 1),
    "small spiral": (np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]) * ANGLES[:, None] / 32, 1),
}


def translate_strokes(strokes, offset):
    """Coordinates are rounded to multiples of 1/256 first, so that the addition is exact."""
    return [np.round(np.asarray(stroke)[:, :2] * 256) / 256 + offset for stroke in strokes]


def summarize_diagram(diagram):
    fields = ("id", "label", "ink", "confidence", "source", "target", "owner")
    return [[getattr(symbol, name) for name in fields] for symbol in diagram.symbols], diagram.nets


@pytest.mark.parametrize(("stroke", "symbol_count"), ISOLATED_MARKS.values(), ids=ISOLATED_MARKS)
def test_lone_mark_is_independent_of_position(flowchart, stroke, symbol_count):
    expected = recognize(translate_strokes([stroke], (0, 0)), flowchart)
    assert len(expected.symbols) == symbol_count
    for offset in OFFSETS:
        actual = recognize(translate_strokes([stroke], offset), flowchart)
        assert summarize_diagram(actual) == summarize_diagram(expected)


@pytest.mark.parametrize("name", ["flowchart", "family_tree", "circuit", "logic"])
def test_diagram_is_independent_of_position(name):
    domain = load_domain(name)
    strokes = read_page(domains.DIRECTORY / name / "examples" / "generated.inkml").strokes
    expected = summarize_diagram(recognize(translate_strokes(strokes, (0, 0)), domain))
    for offset in OFFSETS[1:]:
        assert summarize_diagram(recognize(translate_strokes(strokes, offset), domain)) == expected


def test_link_without_a_head_runs_to_the_right_at_any_unit_and_pen_direction():
    recognizer = load_recognizer("family_tree")
    sketch = read_page(domains.DIRECTORY / "family_tree" / "examples" / "generated.inkml")
    unit = run_pipeline(sketch, recognizer).zones.units[0]
    mirrored = replace(sketch, strokes=tuple(stroke[:, :2] * (-1, 1) for stroke in sketch.strokes), stored=())
    for page, factor in [(sketch, 0.98), (sketch, 1.02), (mirrored, 1)]:
        diagram = run_pipeline(page, recognizer, scale=factor * unit)
        marriages = [symbol for symbol in diagram.symbols if symbol.label == "marriage"]
        assert marriages
        assert all(diagram.symbol(link.source).box < diagram.symbol(link.target).box for link in marriages)
