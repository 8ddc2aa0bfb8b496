import json

import pytest

from inklogic import check, evaluate, show, suggest_edits, teach
from inklogic.learning.authoring.portrait_builder import portrait
from tests.support.drawing import SketchBuilder

RING = "shape ring:\n    ellipse outline\n    large outline    required\n"


def save_ovals(path, labels_and_widths):
    page = SketchBuilder()
    for index, (label, width) in enumerate(labels_and_widths):
        page.oval(label, 320 * index, 0, width, 50)
    return page.save(path, labelled=True)


def test_constraint_that_rejects_true_symbols_is_relaxed(write_domain, tmp_path, run):
    directory = write_domain(RING + "    non-elongated outline    required\n")
    ink = save_ovals(tmp_path / "a.inkml", [("ring", 50), ("ring", 120), ("ring", 130)])
    (edit,) = suggest_edits([ink], directory)
    assert (edit.constraint, edit.kind, edit.count) == ("non-elongated outline", "rejects_true", 2)
    assert (edit.located_before, edit.located_after) == (50, 100)
    (printed,) = json.loads(run("evaluate", "--domain", directory, "--format", "json", ink).stdout)[
        "suggestions"
    ]
    assert "\n-    non-elongated outline    required\n+    non-elongated outline " in printed["diff"]
    (directory / "a.shapes").write_text(edit.new_text)
    assert evaluate([ink], directory).figures["located"] == 100


def test_constraint_that_would_reject_false_symbols_is_added(write_domain, tmp_path):
    directory = write_domain(RING + "label pond\n")
    ink = save_ovals(tmp_path / "a.inkml", [("ring", 50), ("ring", 54), ("pond", 120), ("pond", 130)])
    edit = suggest_edits([ink], directory)[0]
    assert edit.constraint in ("circular outline", "non-elongated outline")
    assert (edit.kind, edit.count) == ("rejects_false", 2)
    assert edit.located_after > edit.located_before


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("symbol a:\n    line b", "shape"),
        ("shape a iz b", "is"),
        ("shape a:\n    line b\n    tolerence 2", "tolerance"),
        ("shape a:\n    line b\n    straight b requierd", "required"),
        ('shape a:\n    from "x":\n        line c', "form"),
        ("shape a:\n    optinal line b", "optional"),
        ("shape a:\n    line b\nconnector a: from node to node", "link"),
    ],
)
def test_wrong_keyword_gets_the_nearest_valid_one(write_domain, text, keyword):
    assert check(write_domain(text + "\n"), quick=True)[0].suggestion == f"did you mean {keyword!r}?"


def test_show_draws_a_taught_shape_like_its_portrait(tmp_path):
    page = SketchBuilder()
    page.polygon("gate", [(0, 0), (90, 45), (0, 90)])
    page.oval("gate", 102, 45, 12, 12)
    teach(tmp_path, [("gate", page.strokes)])
    ((_, drawn),) = show(tmp_path).drawings
    expected = [[path.tolist() for path in part.paths] for part in portrait(tmp_path, "gate").parts]
    assert [[path.tolist() for path in paths] for paths in drawn] == expected
