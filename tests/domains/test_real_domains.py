"""Accuracy on family trees, circuits and logic diagrams by held-out writers."""

import numpy as np
import pytest

from inklogic import Report, domains, evaluate, load_domain, read_inkml, recognize, why_not
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.models.domain_parameters import get_parameters
from tests.support import composites, schematics
from tests.support.held_out import HELD_OUT

NAMES = list(schematics.PAGES)


@pytest.fixture(scope="module")
def ink(real_ink):
    return {name: real_ink.parents[1] / name / "dev" for name in [*NAMES, "flowchart"]}


@pytest.fixture(scope="module")
def joint(ink):
    return {name: evaluate([ink[name]], HELD_OUT[name]) for name in NAMES}


@pytest.fixture(scope="module")
def single_scores(judge, ink):
    return {
        name: {
            method: judge("--", "--no-transcribe", "--method", method, path=ink[name], domain=name)
            for method in ("spatial", "temporal", "conceptual")
        }
        for name in NAMES
    }


@pytest.mark.parametrize("name", ["family_tree", "circuit", "logic"])
def test_joint_method_beats_spatial_method(joint, single_scores, name):
    assert joint[name].figures["exact"] > single_scores[name]["spatial"]["exact"]


@pytest.mark.parametrize(("name", "exact"), [("family_tree", 92), ("circuit", 85), ("logic", 93)])
def test_no_single_method_beats_joint_method(joint, single_scores, name, exact):
    singles = single_scores[name]
    assert joint[name].figures["exact"] >= exact
    assert joint[name].figures["exact"] >= singles["spatial"]["exact"]
    assert joint[name].figures["exact"] > max(
        singles[method]["exact"] for method in ("temporal", "conceptual")
    )
    assert singles["conceptual"]["located"] >= (75 if name == "family_tree" else 60)


def test_evaluate_agrees_with_external_scorer(joint, judge, ink):
    judged = judge(path=ink["circuit"], domain="circuit")
    for measure in ("symbols", "strokes", "exact", "located", "whole"):
        assert joint["circuit"].figures[measure] == judged[measure]


def test_confidence_is_calibrated(joint):
    outcomes = np.array(
        [
            (
                symbol.confidence,
                any(outcome.found is symbol and outcome.located for outcome in comparison.outcomes),
            )
            for report in joint.values()
            for comparison in report.comparisons
            for symbol in comparison.predictions
        ]
    )
    is_confident = outcomes[:, 0] >= 0.95
    assert is_confident.mean() > 0.5
    assert outcomes[is_confident, 1].mean() >= 0.97
    assert outcomes[~is_confident, 0].mean() == pytest.approx(outcomes[~is_confident, 1].mean(), abs=0.1)


def test_handwriting_pasted_into_circuits_stays_text(ink):
    circuit = load_domain(HELD_OUT["circuit"])
    pages = list(
        composites.paste_captions(*(read_all_labeled([ink[name]]) for name in ("circuit", "flowchart")))
    )
    report = Report.from_trials([(recognize(page.sketch, circuit), page.symbols) for page in pages], circuit)
    assert composites.measure_text_recall(report, pages) > 93
    assert report.figures["located"] > 85


@pytest.mark.parametrize("method", ["joint", "conceptual"])
@pytest.mark.parametrize("seed", range(3))
def test_generated_family_tree_links(method, seed):
    def list_links(symbols):
        inks = {symbol.id: symbol.ink[0].stroke for symbol in symbols}
        ends = {
            symbol.id: [inks.get(symbol.source), inks.get(symbol.target)]
            for symbol in symbols
            if symbol.target
        }
        return sorted(
            (symbol.label, ends[symbol.id] if symbol.label == "child_link" else sorted(ends[symbol.id]))
            for symbol in symbols
            if symbol.id in ends
        )

    page = schematics.family_tree(seed)
    assert list_links(recognize(page.strokes, "family_tree", method).symbols) == list_links(page.symbols)


@pytest.mark.parametrize("name", NAMES)
def test_bundled_example_matches_generator_and_is_recognized(name):
    file = domains.DIRECTORY / name / "examples" / "generated.inkml"
    assert np.concatenate(read_inkml(file).strokes) == pytest.approx(
        np.concatenate(schematics.PAGES[name]().strokes), abs=0.11
    )
    assert evaluate([file], name).figures["exact"] == 100


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("is_held_out", [False, True])
def test_fitted_fingerprints_match_current_forms(name, is_held_out):
    domain = load_domain(HELD_OUT[name] if is_held_out else name)
    parameters = get_parameters(domain)
    for label in parameters.symbol_labels:  # a label without training ink may be edited with no refit
        names = {form.fingerprint: form.names for form in domain.forms if form.label == label}
        fitted = parameters.forms_by_label[label]
        assert fitted <= names.keys()
        assert {names[fingerprint] for fingerprint in names.keys() - fitted} <= {("signs inside",)}


def test_shape_without_training_ink_is_recognized(real_ink):
    files = sorted((real_ink.parents[1] / "logic_nets" / "dev").glob("*.inkml"))
    domain, is_found = load_domain(HELD_OUT["logic_basic"]), []
    for file in (file for file in files if ">xnor<" in file.read_text(encoding="utf-8")):
        labels = [symbol.label for symbol in recognize(file, domain, transcribe=False).symbols]
        is_found.append(labels.count("xnor") == 1)
    assert np.mean(is_found) >= 0.9


def test_why_not_finds_no_cheaper_page_than_an_optimal_one(real_ink):
    file = real_ink.parents[1] / "logic_nets" / "train" / "w141-c05-104.inkml"
    diagram = recognize(file, HELD_OUT["logic_basic"], transcribe=False)
    gates = [symbol for symbol in diagram.symbols if symbol.label not in ("wire", "text", "unrecognised")]
    assert diagram.optimal
    assert "xnor" in [gate.label for gate in gates]
    for gate in gates:
        for label in sorted({"xnor", "xor", "nor", "buffer"} - {gate.label}):
            alternative = why_not(diagram, label, gate.ink).alternative
            assert alternative is None or alternative.margin >= 0
