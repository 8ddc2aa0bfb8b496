from dataclasses import replace

import pytest

from inklogic import (
    InklogicError,
    Sketch,
    correct,
    correct_diagram,
    list_corrections,
    recognize,
    undo_correction,
)
from tests.support.drawing import draw_flow_chart


@pytest.fixture
def page(tmp_path):
    return Sketch.from_strokes(draw_flow_chart().strokes, str(tmp_path / "notes.xopp"))


def test_pages_with_identical_ink_have_separate_corrections(page, flowchart):
    one, two = replace(page, page=1), replace(page, page=2)
    correct(one, flowchart, "s1", text="one")
    correct(two, flowchart, "s1", text="two")
    assert [recognize(sketch, flowchart).symbols[0].text for sketch in (one, two)] == ["one", "two"]
    undo_correction(one)
    assert [len(list_corrections(sketch)) for sketch in (one, two)] == [0, 1]


def test_corrections_of_unselected_ink_are_kept_and_not_reported(page, flowchart):
    correct(page, flowchart, "s1", text="kept")
    picked = replace(page, strokes=(page.strokes[0][:0], *page.strokes[1:]), stored=page.strokes)
    assert not correct(picked, flowchart, "s3", text="new").misfits
    assert recognize(page, flowchart).symbols[0].text == "kept"


def test_corrections_of_ink_in_memory_accumulate_in_the_diagram(page, flowchart):
    first = correct(page.strokes, flowchart, "s3", label="process")
    second = correct_diagram(first, "s1", text="Begin")
    assert (second.symbol("s3").label, second.symbol("s1").text) == ("process", "Begin")
    assert list_corrections(second) == ["strokes 10-12: label 'process'", "strokes 0: text 'Begin'"]
    assert (first.symbol("s1").text, len(list_corrections(first))) == (None, 1)


def test_correcting_standard_input_raises(page, flowchart):
    with pytest.raises(InklogicError, match="save the ink first"):
        correct(replace(page, file="-"), flowchart, "s1", text="lost")
