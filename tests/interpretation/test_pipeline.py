"""The pipeline's mask, and the pickling of its result."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from inklogic import InklogicError, correct, diagram_svg, export, recognize, why
from inklogic.core.methods import METHODS, Method
from inklogic.recognition import recognizer
from inklogic.recognition.interpretation.masks import KeptSymbol, Mask
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import load_recognizer
from tests.support import schematics
from tests.support.drawing import draw_flow_chart


def test_pickle_is_little_larger_than_the_ink_and_has_no_solver_state(diagram):
    content = pickle.dumps(diagram)
    assert len(content) < len(pickle.dumps(diagram.sketch)) + 10_000
    assert b"Scene" not in content


def test_unpickled_diagram_shares_the_domain_and_can_be_explained(flowchart, tmp_path):
    original = correct(draw_flow_chart().save(tmp_path / "chart.inkml"), flowchart, "s3", label="process")
    restored = pickle.loads(pickle.dumps(original))
    assert restored.domain is flowchart
    assert restored.to_dict() == original.to_dict()
    assert str(why(restored, "s3", "data")) == str(why(original, "s3", "data"))
    assert export(restored, "svg") == export(original, "svg")


def test_explaining_an_unpickled_diagram_raises_if_the_domain_has_changed(domain_copy, monkeypatch):
    content = pickle.dumps(recognize(draw_flow_chart().strokes, domain_copy))
    monkeypatch.setattr(recognizer, "_DOMAINS_BY_KEY", {})  # as in another process
    (domain_copy / "extra.lp").write_text(':- chosen(Symbol), candidate(Symbol,"data").')
    with pytest.raises(InklogicError, match="the domain has changed"):
        why(pickle.loads(content), "s3")


@pytest.mark.parametrize("method", METHODS)
def test_mask_restricts_symbols_to_the_searched_and_the_kept_ink(flowchart, diagram, method):
    expected = diagram.symbol("s3")
    strokes = frozenset(span.stroke for span in expected.ink)
    kept = KeptSymbol("decision", diagram.symbol("s1").ink, 0.25, {})
    visible = {span.stroke for name in ("s1", "s3", "s17") for span in diagram.symbol(name).ink}
    mask = Mask(diagram.zones.restrict(visible), frozenset(), strokes, (kept,))
    masked = run_pipeline(diagram.sketch, load_recognizer(flowchart, Method(method)), mask=mask)
    shapes = [symbol for symbol in masked.symbols if symbol.label in flowchart.symbol_labels]
    assert [symbol.ink for symbol in shapes] == [kept.ink, expected.ink]
    assert (shapes[0].label, shapes[0].confidence) == ("decision", 0.25)
    assert {span.stroke for symbol in masked.symbols for span in symbol.ink} == visible


def test_box_bounds_the_symbols_ink_in_file_coordinates(flowchart, diagram):
    stored = tuple(stroke * 10 for stroke in diagram.sketch.strokes)
    rescaled = recognize(replace(diagram.sketch, stored=stored), flowchart)
    points = np.vstack(stored[10:13])
    assert rescaled.to_dict()["symbols"][2]["box"] == [*points.min(axis=0), *points.max(axis=0)]
    assert all(symbol.box for symbol in diagram.symbols)


def test_repr_is_short_and_notebooks_get_a_picture(diagram):
    assert repr(diagram).startswith("<Diagram of the strokes: 7 text, ")
    assert len(repr(diagram)) < 120
    assert diagram._repr_svg_() == diagram_svg(diagram)


def test_result_does_not_depend_on_the_batch_sizes_that_bound_memory(monkeypatch):
    strokes = schematics.circuit().strokes
    expected = recognize(strokes, "circuit").to_dict()
    for module in ("geometry.primitives.runs", "matching.joins", "models.evidence.graph_features"):
        monkeypatch.setattr(f"inklogic.{module}.BATCH_SIZE", 50)
    assert recognize(strokes, "circuit").to_dict() == expected
