import json
from functools import cache

import numpy as np
import pytest

from inklogic import InklogicError, analyze, classify, evaluate, load_domain
from inklogic.core.sketch import LabeledSketch, Sketch, Span, Symbol
from inklogic.learning.credibility.complexity import measure_complexity, measure_pauses
from inklogic.learning.credibility.distances import count_graph_edits, count_string_edits, measure_distances
from inklogic.learning.credibility.instances import build_instance
from inklogic.learning.credibility.predicted import estimate_confusion_rates
from inklogic.matching.synthesis import synthesize_strokes
from inklogic.models.domain_parameters import get_parameters
from inklogic.models.evidence.credibility import compute_label_posterior, compute_product_factors
from inklogic.models.segmentation.constraint_graph import CONSTRAINTS, ConstraintGraph
from tests.support.drawing import draw_flow_chart
from tests.support.held_out import HELD_OUT

BARS = """
shape equals:
    line a, b
    horizontal a
    parallel a b required
    near a b
    apart a b
    same-length a b
shape identical is equals:
    line c
    parallel b c required
    near b c
    evenly-spaced a b c
shape ring:
    ellipse outline
"""


def build_graph(kinds, edges):
    holds = [[name in names for name in CONSTRAINTS] for names in edges.values()]
    return ConstraintGraph(kinds, np.array(list(edges)), np.array(holds))


def build_labelled_sketch(strokes, **inks):
    symbols = [
        Symbol(name, "process", tuple(Span(stroke, 0, len(strokes[stroke]) - 1) for stroke in ink))
        for name, ink in inks.items()
    ]
    return LabeledSketch(Sketch.from_strokes(strokes), tuple(symbols), "w")


def test_string_edit_distance_matches_the_thesis():
    assert count_string_edits(["Po", "N", "Po", "N", "Po"], ["Po", "Po", "N"]) == 2
    assert count_string_edits("kitten", "sitting") == 3


def test_graph_edits():
    corner = build_graph(["line", "line"], {(0, 1): ["connects"]})
    assert count_graph_edits(corner, corner) == 0
    assert count_graph_edits(corner, build_graph(["line", "line"], {(0, 1): ["parallel"]})) == 1
    assert (
        count_graph_edits(
            corner, build_graph(["arc", "line", "line"], {(1, 2): ["connects"], (0, 1): ["touches"]})
        )
        == 2
    )


def test_each_distance_depends_only_on_its_representation():
    across, down = np.linspace((0, 0), (100, 0), 30), np.linspace((100, 0), (100, 100), 30)
    corner = build_instance([across, down])
    assert measure_distances(corner, build_instance([down, across])) == pytest.approx(
        {"spatial": 0, "temporal": 2, "conceptual": 0}
    )
    crossed = measure_distances(corner, build_instance([across, down - 50]))
    assert (crossed["spatial"], crossed["temporal"]) == pytest.approx((0, 0))
    assert crossed["conceptual"] > 0
    assert measure_distances(build_instance([across]), build_instance([down]))["spatial"] == pytest.approx(
        2**0.5
    )


def test_label_posterior_matches_the_thesis():
    """The first two columns of the thesis's figure 4-5."""
    counts = np.zeros((5, 5))
    counts[:, :2] = np.transpose([[175, 7, 0, 0, 1], [45, 213, 48, 0, 0]])
    assert compute_label_posterior(counts)[0, :2] == pytest.approx([175 / 183, 45 / 306], abs=0.005)


def test_overlap_and_interspersing(flowchart):
    strokes = [[(0, 0), (10, 0)], [(5, 0), (15, 10)], [(0, 10), (10, 10)], [(50, 0), (60, 10)]]
    complexity = measure_complexity(flowchart, [build_labelled_sketch(strokes, a=[0, 2], b=[1], c=[3])])
    assert (complexity.overlap, complexity.interspersed) == (33.3, 33.3)


def test_mean_pauses_and_t_statistic(flowchart):
    starts = np.cumsum([0, 110, 1010, 310, 3010, 210])
    strokes = [[(0, index, start), (9, index, start + 10)] for index, start in enumerate(starts)]
    pauses = measure_pauses(flowchart, [build_labelled_sketch(strokes, a=[0, 1], b=[2, 3], c=[4, 5])])
    assert pauses[:3] == (200, 2000, round(1800 / (1e4 / 3 + 1e6) ** 0.5, 2))
    assert (
        measure_pauses(
            flowchart,
            [build_labelled_sketch([stroke[:2] for stroke in np.array(strokes)[..., :2]], a=[0, 1], b=[2])],
        )
        is None
    )


@pytest.mark.parametrize("label", ["process", "decision", "terminator", "connection"])
def test_a_shape_accepts_its_ideal_drawing(flowchart, label):
    strokes = synthesize_strokes(next(form for form in flowchart.forms if form.label == label))
    assert classify(strokes, flowchart, "conceptual").label == label


def test_confusions_are_predicted_without_labelled_ink(write_domain, run):
    directory = write_domain(BARS)
    result = json.loads(run("analyze", directory, "--format", "json").stdout)
    assert result["measured"] == {}
    assert result["complexity"] == {"overlap": None, "interspersed": None, "description_length": 8.3}
    equals = result["labels"]["equals"]
    assert (equals["confused_with"], equals["basis"]) == ("identical", "predicted")
    # Two level bars and three have the same directions.
    assert equals["distinctness"]["spatial"] < 0.6 < equals["distinctness"][equals["trust"]]
    assert result["labels"]["ring"]["distinctness"]["spatial"] > 0.9


@cache
def analyze_family_tree():
    return analyze("family_tree")


def test_without_ink_the_measured_matrices_are_those_of_the_fit():
    text, measured = str(analyze_family_tree()), analyze_family_tree().to_dict()["measured"]
    assert "Confusion of temporal, measured by 'train' on held-out writers" in text
    assert sum(measured["conceptual"]["male"].values()) == 103
    assert measured["spatial"]["divorce"]["divorce"] == 0
    assert analyze_family_tree().get_advice()["divorce"]["trust"] == "conceptual"


def test_with_ink_the_missed_and_the_spurious_are_counted(tmp_path, one_core):
    page = draw_flow_chart()
    first = page.symbols[0]
    page.symbols[0] = Symbol(first.id, "other", first.ink)
    page.add("decision", [page.pen((900, 0), (903, 2))])
    analysis = analyze("flowchart", [page.save(tmp_path / "a.inkml", labelled=True)]).to_dict()
    assert analysis["instances"] == "drawn"
    for name in ("spatial", "conceptual"):
        matrix = analysis["measured"][name]
        assert (
            matrix["(spurious)"]["terminator"],
            matrix["decision"]["(missed)"],
            matrix["process"]["process"],
        ) == (1, 1, 2)


def test_training_writer_is_scored_by_held_out_models():
    parameters = get_parameters(load_domain("family_tree"))
    assert len(parameters.exclude_writer("someone else").ensembles["node"]) == 3
    members = {
        id(parameters.exclude_writer(writer).ensembles["node"][0]) for writer in ("w01", "w03", "w06", "w08")
    }
    assert len(members) == 3


def test_ink_of_another_domain_is_refused(tmp_path, one_core):
    with pytest.raises(InklogicError, match="none of the labels of logic"):
        analyze("logic", [draw_flow_chart().save(tmp_path / "a.inkml", labelled=True)])


def test_product_of_factors_is_the_naive_bayes_posterior():
    rng, priors, votes = np.random.default_rng(0), np.array([1, 3, 12]), [0, 2, 1]
    likelihoods = rng.dirichlet(np.ones(3), (3, 3))  # by recognizer, true label and predicted label
    factors = compute_product_factors(1e7 * priors[:, None] * likelihoods)
    actual, expected = (
        factors[range(3), :, votes].prod(axis=0),
        priors * likelihoods[range(3), :, votes].prod(axis=0),
    )
    assert actual / actual.sum() == pytest.approx(expected / expected.sum(), rel=1e-3)


def test_variable_label_is_predicted_as_itself_most_often():
    """The first label's instances are farther from each other than from those of the second."""
    rates = estimate_confusion_rates(np.array([[10.0, 8], [8, 1]]), np.array([True, True]))
    assert rates.argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("name", ["circuit", "logic"])
def test_product_with_predicted_credibility_finds_most_symbols(real_ink, name):
    files = sorted((real_ink.parents[1] / name / "dev").glob("*.inkml"))[1::4]
    assert evaluate(files, HELD_OUT[name], "product", credibility="predicted").figures["located"] > 60
