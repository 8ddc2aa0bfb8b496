"""The API that the TUI and the pad use."""

import json
from dataclasses import replace

import numpy as np
import pytest

import inklogic
from inklogic import Dots, domains
from tests.support.drawing import draw_flow_chart


def test_changes_reports_labels_groups_and_ends_independently_of_ids(diagram):
    oval, word, box, other_word, arrow, *_ = diagram.symbols
    before = replace(diagram, symbols=(oval, word, box, other_word, arrow))
    after = (
        replace(oval, id="a", label="connection", ink=oval.ink + word.ink),
        replace(box, id="b", value="5"),
        replace(other_word, id="c", owner="b", ink=other_word.ink[1:]),
        replace(arrow, id="d", source="a", target=None),
    )
    assert [remark.text for remark in inklogic.changes(before, replace(diagram, symbols=after))] == [
        "a is connection, and was terminator + text",
        'b data has the value "5" now',
        "c text has strokes 14-20, and had 13-20",
        "d arrow has nothing as its target now",
    ]
    assert inklogic.changes(diagram, diagram) == []


def test_revising_an_inherited_constraint_does_not_affect_sibling_shapes(domain_copy):
    inklogic.revise(domain_copy, "process", 0, {"parallel top bottom": False})
    weights = {
        form.label: constraint.relevance
        for form in inklogic.load_domain(domain_copy).forms
        for constraint in form.constraints
        if constraint.text == "parallel top bottom"
    }
    assert weights == {"process": 0, "data": 0.4, "decision": 0.4}


def test_bundled_files_are_read_only():
    directory = domains.DIRECTORY / "flowchart"
    for write in (
        lambda: inklogic.revise(directory, "process", 0, {}),
        lambda: inklogic.write_rules(directory / "text.shapes", (directory / "text.shapes").read_text()),
        lambda: inklogic.copy_example(domains.DEMO_SKETCH, domains.DEMO_SKETCH),
    ):
        with pytest.raises(inklogic.InklogicError, match="comes with inklogic"):
            write()


def test_braille_clips_a_segment_longer_than_the_grid():
    dots = Dots.of(np.array([[-1e12, 0], [9, -5]]), np.array([[1e12, 0], [9, 5]]), columns=3, rows=2)
    assert Dots.characters([dots], 3, 2) == ["⠉⠉⠉", "   "]


def test_why_command_accepts_a_region(run, tmp_path):
    draw_flow_chart().save(tmp_path / "a.inkml")
    result = run(
        "why", "--domain", "flowchart", "--region", "70,130,330,240", "--format", "json", "a.inkml", "s1"
    )
    assert json.loads(result.stdout)["symbol"]["label"] == "data"
