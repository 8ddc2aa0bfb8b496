import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from inklogic import DomainError, InklogicError, domains, load_domain, recognize, why
from inklogic.core.methods import METHODS, RECOGNIZERS
from inklogic.models.domain_parameters import get_parameters
from inklogic.models.evidence.parameter_file import serialize_parameters
from tests.support import schematics
from tests.support.drawing import draw_flow_chart
from tests.support.held_out import HELD_OUT


@pytest.fixture(scope="module")
def logic():
    return load_domain("logic")


@pytest.fixture
def logic_copy(tmp_path):
    return shutil.copytree(domains.DIRECTORY / "logic", tmp_path / "logic")


def list_gate_labels(diagram):
    return [
        symbol.label for symbol in diagram.symbols if symbol.label not in ("wire", "text", "unrecognised")
    ]


def write_credibility(directory, **changes):
    parameters = get_parameters(load_domain(directory))
    changed = replace(parameters, credibility=parameters.credibility._replace(**changes))
    (directory / "parameters.npz").write_bytes(serialize_parameters(changed))
    return directory


@pytest.mark.parametrize("presegment", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_partitions_the_ink_and_explains_its_cost(logic, method, presegment):
    strokes = schematics.logic().strokes
    diagram = recognize(strokes, logic, method, presegment=presegment)
    points = [
        (s, p) for symbol in diagram.symbols for s, first, last in symbol.ink for p in range(first, last + 1)
    ]
    assert len(points) == len(set(points)) == sum(map(len, strokes))
    assert list_gate_labels(diagram)
    assert all(0 <= symbol.confidence <= 1 for symbol in diagram.symbols)
    explanations = [why(diagram, symbol.id) for symbol in diagram.symbols]
    assert sum(cost for explanation in explanations for _, cost in explanation.costs) == pytest.approx(
        diagram.solution.answer.cost / 100
    )
    assert json.dumps([explanation.to_dict() for explanation in explanations])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("strokes", [[], [[(0, 0), (90, 0)]], [[(0, 0), (90, 0)], [(5, 5)], []]])
def test_every_method_accepts_nearly_empty_ink(logic, method, strokes):
    diagram = recognize(strokes, logic, method, presegment=True)
    assert {span.stroke for symbol in diagram.symbols for span in symbol.ink} == {
        index for index, stroke in enumerate(strokes) if stroke
    }


def test_only_the_temporal_recognizer_depends_on_stroke_order(logic):
    strokes = schematics.logic().strokes
    order = np.random.default_rng(1).permutation(len(strokes))

    def recognize_in_order(method, numbers):
        symbols = recognize([strokes[n] for n in numbers], logic, method).symbols
        return sorted(
            (s.label, sorted(numbers[span.stroke] for span in s.ink), round(s.confidence, 2)) for s in symbols
        )

    assert recognize_in_order("spatial", order) == recognize_in_order("spatial", range(len(strokes)))
    assert recognize_in_order("temporal", order) != recognize_in_order("temporal", range(len(strokes)))


def test_spatial_and_temporal_ignore_the_shapes(logic, logic_copy):
    for path in logic_copy.glob("*.shapes"):
        path.write_text(
            "wiring wire\nwriting text: beside wire or beside node\n"
            + "".join(f'label "{label}"\n' for label in logic.symbol_labels)
        )
    for method in ("spatial", "temporal"):
        assert (
            list_gate_labels(recognize(schematics.logic().strokes, logic_copy, method))
            == list_gate_labels(recognize(schematics.logic().strokes, logic, method))
            != []
        )
    assert list_gate_labels(recognize(schematics.logic().strokes, logic_copy, "conceptual")) == []


def test_presegmentation_forbids_matches_across_a_long_pause(write_domain):
    directory = write_domain("shape equals:\n    line a, b\n    parallel a b required\n    near a b\n")
    bars = [np.linspace((0, y, start), (100, y, start + 300), 20) for y, start in ((0, 0), (25, 9000))]
    assert list_gate_labels(recognize(bars, directory, "conceptual")) == ["equals"]
    assert list_gate_labels(recognize(bars, directory, "conceptual", presegment=True)) == []
    bars[1][:, 2] -= 8600
    assert list_gate_labels(recognize(bars, directory, "conceptual", presegment=True)) == ["equals"]


@pytest.mark.parametrize("method", ["product", "serial"])
@pytest.mark.parametrize("kind", ["measured", "predicted"])
def test_more_credible_recognizer_wins_a_disagreement(tmp_path, method, kind):
    """These parameters saw no xnor, so only the rules know one."""
    logic_copy = shutil.copytree(HELD_OUT["logic_basic"], tmp_path / "logic")
    strokes, count = schematics.logic(first="xnor").strokes, len(load_domain(logic_copy).symbol_labels) + 1
    for trusted in ("conceptual", "spatial"):
        confusions = np.array(
            [100 * np.eye(count) if name == trusted else np.ones((count, count)) for name in RECOGNIZERS]
        )
        found = list_gate_labels(
            recognize(strokes, write_credibility(logic_copy, **{kind: confusions}), method, credibility=kind)
        )
        assert ("xnor" in found) == (trusted == "conceptual")


def test_the_joint_method_weighs_each_source_by_label(logic):
    diagram = recognize(schematics.logic().strokes, logic)
    one, other = (why(diagram, symbol.id) for symbol in diagram.symbols if symbol.label in ("xor", "and"))
    assert set(one.proposed_by) == set(RECOGNIZERS)
    assert one.credibility.keys() >= {"spatial", "conceptual"}
    assert one.credibility != other.credibility
    assert dict(one.costs)["shape mismatch"] == pytest.approx(
        one.credibility["conceptual"] * sum(constraint.cost for constraint in one.rule.constraints), abs=0.02
    )


def test_scorer_finds_an_unmatched_symbol_until_its_rule_is_edited(logic, logic_copy):
    page = schematics.logic()
    page.strokes[9] = page.strokes[9][:-17]  # the front no longer reaches the back
    assert "and" not in list_gate_labels(recognize(page.strokes, logic, "conceptual"))
    diagram = recognize(page.strokes, logic)
    (found,) = (symbol for symbol in diagram.symbols if symbol.label == "and")
    assert "Its rule does not match" in str(why(diagram, found.id))
    assert sorted(port for net in diagram.nets for name, port in net.terminals if name == found.id) == [
        "in",
        "in",
        "out",
    ]
    path = logic_copy / "gates.shapes"
    path.write_text(
        path.read_text().replace("    port out = nose\n", "    port out = nose\n    tiny back required\n", 1)
    )
    assert "and" not in list_gate_labels(recognize(schematics.logic().strokes, logic_copy))
    assert "and" in list_gate_labels(recognize(schematics.logic().strokes, logic_copy, "spatial"))


@pytest.mark.parametrize("method", ["spatial", "temporal", "product", "serial"])
def test_missing_parameters_are_reported_once(run, tmp_path, method):
    file = draw_flow_chart().save(tmp_path / "a.inkml")
    process = run("recognize", "--domain", "military", "--method", method, file, file)
    assert (process.returncode, process.stderr.count("needs 'inklogic train'")) == (1, 1)


def test_invalid_method_options_raise(logic, write_domain):
    with pytest.raises(InklogicError, match="only the methods product and serial"):
        recognize([], logic, credibility="predicted")
    directory = write_domain("import whiteboard\n")
    (Path(__file__).parents[1] / "stored" / "parameters_1.npz").copy(directory / "parameters.npz")
    with pytest.raises(DomainError, match="no models for it"):
        recognize([], directory, "temporal")
