"""Corrections of a page whose ink is edited afterwards, and the pictures of corrected pages."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
import shapely

import inklogic
from inklogic import Sketch
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from inklogic.recognition.pipeline import run_pipeline
from tests.support.drawing import SketchBuilder

CORNERS = [(220, 145), (220, 215), (380, 215), (380, 145)]


def correct_strokes(strokes, domain, symbol_id, **changes):
    return inklogic.correct_diagram(inklogic.recognize(strokes, domain), symbol_id, **changes)


def replace_ink(diagram, strokes):
    return run_pipeline(Sketch.from_strokes(strokes), diagram.recognizer, diagram.corrections)


def draw_picture(diagram):
    return build_picture(ExportContext.from_diagram(diagram))


def list_strokes(symbol):
    return sorted({span.stroke for span in symbol.ink})


@pytest.fixture(scope="module")
def corrected_box(flowchart):
    builder = SketchBuilder()
    builder.polygon("process", CORNERS, lifts=(1, 2, 3))
    builder.terminator(300, 378)
    builder.arrow((300, 218), (300, 342))
    return correct_strokes(builder.strokes, flowchart, "s1", label="data", text="in")


@pytest.fixture(scope="module")
def typed_word(flowchart):
    """A box, and in it the strokes 2 (S), 3 (U) and 4 (M)."""
    builder = SketchBuilder()
    builder.process(300, 180)
    builder.text("SUM", 270, 180)
    return correct_strokes(builder.strokes, flowchart, "s2", text="total")


@pytest.mark.parametrize("side", range(4))
def test_label_follows_a_box_whose_side_is_redrawn(corrected_box, side):
    strokes = list(corrected_box.sketch.strokes)
    del strokes[side]
    diagram = replace_ink(
        corrected_box, [*strokes, SketchBuilder(7).pen(CORNERS[side], CORNERS[(side + 1) % 4])]
    )
    box = diagram.symbols[0]
    assert (box.label, box.text, list_strokes(box), diagram.misfits) == ("data", "in", [0, 1, 2, 6], ())
    assert len(inklogic.correct_diagram(diagram, box.id, label="decision").corrections) == 1


def test_retracing_joins_a_corrected_box(corrected_box):
    retrace = SketchBuilder(7).pen(*(np.array([*CORNERS, CORNERS[0]]) + 2))
    diagram = replace_ink(corrected_box, [*corrected_box.sketch.strokes, retrace])
    assert [symbol.label for symbol in diagram.symbols] == ["data", "terminator", "arrow"]
    assert list_strokes(diagram.symbols[0]) == [0, 1, 2, 3, 7] and not draw_picture(diagram).ink_groups


def test_correction_lapses_with_a_report_when_most_ink_is_gone(corrected_box):
    diagram = replace_ink(corrected_box, corrected_box.sketch.strokes[3:])
    assert "erased" in diagram.misfits[0].reason and not any(symbol.corrected for symbol in diagram.symbols)


def test_arrow_keeps_its_text_when_its_corrected_target_is_erased(corrected_box):
    labeled = inklogic.correct_diagram(corrected_box, "s3", target="s2", text="next")
    diagram = replace_ink(labeled, [*labeled.sketch.strokes[:4], *labeled.sketch.strokes[5:]])
    arrow = diagram.symbols[1]
    assert (arrow.label, arrow.text, arrow.source, arrow.target) == ("arrow", "next", "s1", None)
    assert "target" in diagram.misfits[0].reason
    assert inklogic.correct_diagram(diagram, arrow.id, text="again").misfits == ()


@pytest.mark.parametrize("index", range(3))
def test_text_follows_a_rewritten_letter(typed_word, index):
    builder, strokes = SketchBuilder(7), list(typed_word.sketch.strokes)
    builder.text("E", 251 + 19 * index, 180)
    del strokes[2 + index]
    diagram = replace_ink(typed_word, [*strokes, *builder.strokes])
    assert [symbol.text for symbol in diagram.symbols] == [None, "total"] and diagram.misfits == ()


def test_writing_after_a_typed_word_stays_visible(typed_word):
    builder = SketchBuilder(7)
    builder.text("MED", 327, 180)
    diagram = replace_ink(typed_word, [*typed_word.sketch.strokes, *builder.strokes])
    _, typed, appended = diagram.symbols
    assert (typed.text, list_strokes(typed), appended.owner) == ("total", [2, 3, 4], "s1")
    picture = draw_picture(diagram)
    assert appended.id in {
        *(text.symbol for text in picture.texts),
        *(group.symbol.id for group in picture.ink_groups),
    }


@pytest.mark.parametrize(
    "text", ["Done", "add the price of each item to the running total, then round it up"]
)
@pytest.mark.parametrize("shape", ["process", "decision", "terminator"])
def test_text_typed_on_a_handwritten_node_is_inside_it(flowchart, shape, text):
    builder = SketchBuilder()
    getattr(builder, shape)(300, 180)
    builder.text("DONE", 300, 180)
    diagram = correct_strokes(builder.strokes, flowchart, "s1", text=text)
    picture = draw_picture(diagram)
    (block,) = picture.texts
    box = shapely.box(*(block.center - block.size / 2), *(block.center + block.size / 2))
    assert " ".join(block.lines) == text and picture.figures["s1"].outline.convex_hull.contains(box)
    handwriting = [
        shapely.LineString(stroke.points) for group in picture.ink_groups for stroke in group.strokes
    ]
    assert bool(handwriting) == (text != "Done") and not box.intersects(handwriting).any()
    if text == "Done":
        assert ET.fromstring(inklogic.export(diagram, "drawio")).find(".//*[@id='s1']").get("value") == text


@pytest.mark.parametrize("head", ["apart", "barbs", "joined"])
def test_swapped_arrow_keeps_its_route_and_leaves_no_stray_ink(flowchart, head):
    builder = SketchBuilder(seed=2)
    builder.process(300, 180)
    builder.process(600, 400)
    builder.arrow((385, 180), (600, 180), (600, 362), head=head)
    diagram = inklogic.recognize(builder.strokes, flowchart)
    swapped = draw_picture(inklogic.correct_diagram(diagram, "s3", source="s2", target="s1"))
    assert np.allclose(swapped.connectors[0].points[::-1], draw_picture(diagram).connectors[0].points, atol=4)
    assert not swapped.ink_groups
