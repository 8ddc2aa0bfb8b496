from dataclasses import replace

import numpy as np
import pytest

from inklogic import Sketch, correct, recognize
from inklogic.core.sketch import Caption, Pen
from inklogic.formats.outlines import close_polygon, make_diamond, make_ellipse, make_rectangle
from inklogic.formats.sources import read_page
from tests.support import schematics
from tests.support.drawing import SketchBuilder


def make_caption(text, x, y, width=40):
    return Caption(text, x - width / 2, y - 10, x + width / 2, y + 10)


def draw_arrow(*path):
    shaft = np.array(path, dtype=float)
    back = 20 * (shaft[-2] - shaft[-1]) / np.hypot(*(shaft[-2] - shaft[-1]))
    side = back[::-1] * (0.5, -0.5)
    return [shaft, shaft[-1] + np.array([back + side, (0, 0), back - side])]


def make_ready_made_sketch(strokes, *captions):
    return Sketch(tuple(strokes), pens=(Pen(is_ready_made=True),) * len(strokes), captions=captions)


def list_texts(diagram):
    return [(symbol.label, symbol.text) for symbol in diagram.symbols if symbol.text is not None]


CHART = [
    make_ellipse(160, 70),
    np.add(make_rectangle(200, 80), (-20, 170)),
    np.add(make_diamond(200, 120), (-20, 350)),
    close_polygon([(340, 370), (500, 370), (460, 450), (300, 450)]),
    np.add(make_ellipse(60, 60), (50, 570)),
    *draw_arrow((80, 74), (80, 166)),
    *draw_arrow((80, 254), (80, 346)),
    *draw_arrow((184, 410), (316, 410)),
    *draw_arrow((400, 366), (400, 210), (184, 210)),
    *draw_arrow((80, 474), (80, 566)),
]
NODES = {
    "whiteboard": ["ellipse", "rectangle", "diamond", "parallelogram", "circle"],
    "flowchart": ["terminator", "process", "decision", "data", "connection"],
}


@pytest.mark.parametrize("method", ["joint", "conceptual"])
@pytest.mark.parametrize("domain", NODES)
def test_ready_made_shapes_are_recognized_with_their_captions(domain, method):
    captions = make_caption("go", 80, 35), make_caption("yes", 250, 392), make_caption("A title", 700, 0)
    diagram = recognize(make_ready_made_sketch(CHART, *captions), domain, method)
    assert [symbol.label for symbol in diagram.symbols] == NODES[domain] + ["arrow"] * 5
    assert [symbol.source + symbol.target for symbol in diagram.symbols[5:]] == [
        "s1s2",
        "s2s3",
        "s3s4",
        "s4s2",
        "s3s5",
    ]
    assert list_texts(diagram) == [(NODES[domain][0], "go"), ("arrow", "yes")]


def test_small_ready_made_shapes_in_a_row_are_no_word():
    row = [
        np.add(make_rectangle(20, 20) if n % 2 else make_ellipse(20, 20), (50 + 26 * n, 50)) for n in range(6)
    ]
    labels = [
        symbol.label for symbol in recognize(make_ready_made_sketch([make_rectangle(900, 500), *row])).symbols
    ]
    assert labels == ["rectangle", *["circle", "square"] * 3]


def test_typed_text_goes_to_the_innermost_node_or_a_link_before_a_frame():
    strokes = [
        make_rectangle(800, 300),
        np.add(make_rectangle(160, 80), 100),
        np.add(make_rectangle(160, 80), (500, 100)),
        *draw_arrow((264, 140), (496, 140)),
    ]
    captions = [
        make_caption("second", 180, 155),
        make_caption("first", 180, 125),
        make_caption("calls", 380, 140),
        make_caption("all", 400, 260),
    ]
    diagram = recognize(make_ready_made_sketch(strokes, *captions))
    assert list_texts(diagram) == [("rectangle", "all"), ("rectangle", "first\nsecond"), ("arrow", "calls")]


def test_paragraph_beside_a_link_is_not_its_label():
    assert not list_texts(
        recognize(make_ready_made_sketch(CHART, Caption("Lorem ipsum", 410, 150, 1200, 340)))
    )


def test_typed_text_names_a_component():
    page = schematics.circuit()
    resistor = next(symbol for symbol in page.symbols if symbol.label == "resistor")
    points = np.vstack([page.strokes[s][first : last + 1, :2] for s, first, last in resistor.ink])
    sketch = replace(
        Sketch.from_strokes(page.strokes), captions=(make_caption("R1", *points.mean(axis=0) - 25, width=20),)
    )
    assert list_texts(recognize(sketch, "circuit", transcribe=False)) == [("resistor", "R1")]


def test_typed_text_is_assigned_without_a_writing_statement(write_domain):
    (page := SketchBuilder()).oval("ring", 0, 0, 50, 50)
    sketch = replace(Sketch.from_strokes(page.strokes), captions=(make_caption('a "b" \\', 0, 0),))
    assert list_texts(recognize(sketch, write_domain("shape ring:\n    ellipse o\n"))) == [
        ("ring", 'a "b" \\')
    ]


def test_correction_wins_over_typed_text(tmp_path):
    sketch = replace(make_ready_made_sketch(CHART, make_caption("go", 80, 35)), file=str(tmp_path / "page"))
    assert list_texts(correct(sketch, "flowchart", "s1", label="process")) == [("process", "go")]
    correct(sketch, "flowchart", "s1", text="begin")
    assert list_texts(recognize(sketch, "flowchart")) == [("process", "begin")]


def test_no_ready_made_stroke_of_a_real_board_is_text_or_unrecognised(real_ink):
    sketch = read_page(real_ink.parents[2] / "formats/tldraw/docker_with_aws__notes.tldr")
    labels = {
        symbol.label
        for symbol in recognize(sketch).symbols
        if sketch.get_pen(symbol.ink[0].stroke).is_ready_made
    }
    assert {"rectangle", "arrow"} <= labels <= {"rectangle", "square", "arrow", "line"}
