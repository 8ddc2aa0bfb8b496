"""Choosing a bundled domain, for a page and for each diagram on it."""

import json

import pytest

from inklogic import Diagram, domains, read_page, recognize, recognize_auto
from inklogic.core.sketch import Sketch
from inklogic.recognition import domain_choice
from inklogic.recognition.domain_choice import split_by_domain, suggest_domain
from tests.support import schematics
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.notebook import transform_strokes


def read_example(name):
    return read_page(domains.DIRECTORY / name / "examples" / "generated.inkml")


@pytest.mark.parametrize("name", ["flowchart", "family_tree", "circuit", "logic", "state_machine"])
def test_bundled_example_gets_its_own_domain(name):
    assert list(split_by_domain(read_example(name))) == [name]


@pytest.mark.parametrize("strokes", [[], [[(3, 4)]], [[(0, 0), (90, 0)]]])
def test_ink_without_a_node_gets_the_default_domain(strokes):
    assert [diagram.domain.directory.name for diagram in recognize_auto(strokes)] == [domains.DEFAULT]


def test_each_diagram_on_a_page_gets_its_own_domain(run, tmp_path):
    page = draw_flow_chart()
    chart_count = len(page.strokes)
    page.strokes += transform_strokes(
        [stroke[:, :2] for stroke in read_example("circuit").strokes], 1, (1400, 0)
    )
    file = page.save(tmp_path / "page.inkml")
    lines = run("recognize", "--domain", "auto", "--format", "json", file).stdout.splitlines()
    strokes = {
        result["domain"]: {span[0] for symbol in result["symbols"] for span in symbol["ink"]}
        for result in map(json.loads, lines)
    }
    assert strokes == {
        "flowchart": set(range(chart_count)),
        "circuit": set(range(chart_count, len(page.strokes))),
    }
    assert (
        "--domain circuit --region=1400,0,"
        in run("recognize", "--domain", "auto", "--format", "svg", file).stderr
    )


def test_default_command_names_a_much_better_domain(run):
    assert "circuit fits much better" in run("recognize", read_example("circuit").file).stderr


def test_no_domain_is_suggested_for_boxes_and_arrows_or_notes():
    (notes := SketchBuilder()).text("WORDS", 0, 0)
    assert suggest_domain(recognize(draw_flow_chart().strokes)) is None
    assert suggest_domain(recognize(notes.strokes)) is None
    assert suggest_domain(recognize([[(20 * step, 25 * (-1) ** step) for step in range(9)]])) is None


def test_domain_that_won_one_diagram_is_not_contested_on_a_similar_one(monkeypatch):
    page, tried_names = schematics.logic(), []
    schematics.logic(drawing=page, x=1500)

    def get_recognizer(name):
        tried_names.append(name)
        return domain_choice.load_bundled_recognizer("logic")

    monkeypatch.setattr(domain_choice, "_predict_domains", lambda sketch: {"logic": 0.99})
    monkeypatch.setattr(domain_choice, "run_pipeline", lambda sketch, recognizer: Diagram(sketch, (), True))
    monkeypatch.setattr(
        domain_choice, "measure_fit", lambda diagram: 0.85 if tried_names[-1] == "logic" else 0.4
    )
    assert list(split_by_domain(Sketch.from_strokes(page.strokes), get_recognizer)) == ["logic"]
    assert (tried_names.count("logic"), tried_names.count("circuit")) == (2, 1)


def test_a_real_circuit_that_the_classifier_ranks_low_is_still_suggested(real_ink):
    diagram = recognize(real_ink.parents[1] / "circuit" / "dev" / "w09-22.inkml", transcribe=False)
    assert suggest_domain(diagram).name == "circuit"
