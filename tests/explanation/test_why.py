import json
import pickle
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from inklogic import (
    InklogicError,
    describe,
    doubts,
    explanation_svg,
    load_domain,
    recognize,
    teach,
    why,
    why_constraint,
    why_net,
    why_not,
)
from inklogic.output.explanation.alternatives import restrict_shortlist
from inklogic.output.explanation.cost_terms import collect_cost_terms, sum_by_reason
from inklogic.recognition.interpretation.solution import solve_page
from tests.support import questions, schematics, symbols
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.held_out import HELD_OUT


def find_symbol_id(diagram, label):
    return next(symbol.id for symbol in diagram.symbols if symbol.label == label)


def test_rule_and_constraints_cite_their_source_lines(diagram):
    rule = why(diagram, find_symbol_id(diagram, "decision")).rule

    def read_source_words(source):
        return Path(source.file).read_text().splitlines()[source.line - 1].split()

    assert read_source_words(rule)[:2] == ["shape", "decision"]
    slope = next(constraint for constraint in rule.constraints if constraint.text == "pos-slope top")
    assert read_source_words(slope) == ["pos-slope", "top", "required"]
    assert slope.measured == pytest.approx(33, abs=3)
    assert [name for name, _, _ in rule.parts] == ["top", "right", "bottom", "left"]


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_costs_sum_to_the_objective(flowchart, method):
    diagram = recognize([*draw_flow_chart().strokes, [(500, 100)]], flowchart, method)
    explanations = [why(diagram, symbol.id) for symbol in diagram.symbols]
    total = sum(amount for explanation in explanations for _, amount in explanation.costs)
    assert round(100 * total) == diagram.solution.answer.cost > 0
    for explanation in explanations:
        heading = str(explanation).partition(":")[0].split(" (")[0]
        assert heading.removesuffix(" symbol").endswith(explanation.symbol.label)
        assert json.loads(json.dumps(explanation.to_dict()))["symbol"]["id"] == explanation.symbol.id


def test_runner_up_is_the_optimum_without_the_symbol(diagram, domain_copy):
    explanation = why(diagram, find_symbol_id(diagram, "connection"))
    (domain_copy / "mine.lp").write_text(':- chosen(Symbol), candidate(Symbol,"connection").')
    without = recognize(draw_flow_chart().strokes, domain_copy)
    assert set(explanation.runner_up.symbols) <= {(symbol.label, symbol.ink) for symbol in without.symbols}
    assert (
        round(100 * explanation.runner_up.margin)
        == without.solution.answer.cost - diagram.solution.answer.cost
        > 0
    )


def test_why_not_reports_each_cause(diagram, domain_copy):
    data = find_symbol_id(diagram, "data")
    outscored = why(diagram, data, "process").why_not
    assert (outscored.cause, outscored.alternative.symbols[0][0]) == ("outscored", "process")
    assert why(diagram, find_symbol_id(diagram, "text"), "decision").why_not.alternative.margin > 10
    by_rules = recognize(draw_flow_chart().strokes, domain_copy, "conceptual")
    assert why(by_rules, find_symbol_id(by_rules, "text"), "decision").why_not.cause == "never proposed"
    (domain_copy / "mine.lp").write_text(':- chosen(Symbol), candidate(Symbol,"process").')
    assert (
        why(recognize(draw_flow_chart().strokes, domain_copy), data, "process").why_not.cause == "forbidden"
    )


def test_domain_cost_appears_in_the_explanation(domain_copy):
    (domain_copy / "mine.lp").write_text('cost(symbol(S),frowned_upon,25) :- chosen(S), candidate(S,"data").')
    diagram = recognize(draw_flow_chart().strokes, domain_copy)
    assert ("frowned upon", 0.25) in why(diagram, find_symbol_id(diagram, "data")).costs


def test_unknown_id_or_label_raises(diagram):
    with pytest.raises(InklogicError, match="s1 to s19"):
        why(diagram, "s99")
    with pytest.raises(InklogicError, match="no label 'cloud'"):
        why(diagram, "s1", "cloud")


def test_text_is_short_unless_full_is_requested(diagram):
    explanation = why(diagram, find_symbol_id(diagram, "data"))
    assert len(str(explanation).splitlines()) <= 8
    assert all(constraint.text in explanation.text(full=True) for constraint in explanation.rule.constraints)


def test_why_not_names_the_failing_required_constraint(flowchart):
    diagram = recognize(draw_flow_chart().strokes, flowchart, "conceptual")
    refusal = why(diagram, find_symbol_id(diagram, "data"), "decision").why_not
    (reason,) = (reason for reason in refusal.reasons if reason.cost is None)
    assert refusal.cause == "never proposed"
    relation, part, weight = Path(reason.file).read_text().splitlines()[reason.line - 1].split()
    direction = {"pos-slope": "up", "neg-slope": "down"}[relation]
    assert weight == "required"
    assert reason.text == f"the {part} side must slope {direction} to the right, but it is horizontal"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "mine.lp",
            '% :- not this.\nx("a. :- b"). y(1..2).\n  :- chosen(S), candidate(S,"process").\n:- y(3).',
        ),
        (
            "mine.shapes",
            "\nexpect data: not inside data required\nexpect process: at least 9 incoming arrow required",
        ),
    ],
)
def test_why_not_cites_the_forbidding_rule(domain_copy, name, text):
    (domain_copy / name).write_text(text)
    diagram = recognize(draw_flow_chart().strokes, domain_copy)
    refusal = why(diagram, find_symbol_id(diagram, "data"), "process").why_not
    assert refusal.cause == "forbidden"
    assert [(Path(reason.file).name, reason.line) for reason in refusal.reasons if reason.cost is None] == [
        (name, 3)
    ]


def test_why_not_cites_the_deciding_domain_cost(domain_copy):
    (domain_copy / "mine.lp").write_text(
        'cost(symbol(S),frowned_upon,9000) :- chosen(S), candidate(S,"data").'
    )
    (reason,) = why_not(recognize(draw_flow_chart().strokes, domain_copy), "data", "10-12").reasons
    assert (reason.text, reason.cost, reason.line) == ("the rule 'frowned upon' counts against it", 90, 1)


def test_why_not_on_strokes_reports_side_effects(diagram):
    refusal = why_not(diagram, "text", [10, 11, 12])
    assert "s5" in refusal.alternative.relinked
    assert "s5" in str(refusal).splitlines()[-2]
    with pytest.raises(InklogicError, match="'data' already"):
        why_not(diagram, "data", "10-12")


def test_link_explanation_lists_both_ends(diagram):
    assert [(end.end, end.symbol) for end in why(diagram, "s5").ends] == [
        ("source", "s1"),
        ("target", "s3"),
    ]


def test_unrecognised_ink_names_the_failing_constraint(write_domain):
    directory = write_domain("shape post:\n    line a\n    vertical a required\n")
    explanation = why(recognize([SketchBuilder().pen((0, 0), (200, 0))], directory), "s1")
    assert "Not a post: line 'a' must be vertical, but it leans 90°" in str(explanation)


def test_net_explanation_lists_its_joins():
    diagram = recognize(schematics.logic().strokes, "logic")
    assert {join.cause for join in why_net(diagram, "n1").joins} == {"ends_on", "dots"}
    assert "The wire on 10 ends on s3.in" in str(why_net(diagram, "n1"))


def test_why_constraint_traces_kept_dropped_and_absent_constraints(tmp_path):
    strokes = symbols.draw_paths([(0, 0), (0, 100), (60, 100), (60, 70)], [(20, 0), (20, 80)])
    teach(tmp_path, [("ell", strokes)])
    lost = next(finding for finding in describe(strokes).findings if finding.dropped)
    asked = ("vertical left_stem", lost.text, "horizontal l1")
    kept, dropped, unseen = (why_constraint(tmp_path, "ell", text).forms[0] for text in asked)
    assert (kept.dropped, kept.weight) == (None, round(kept.trail[-1].score, 2))
    assert (dropped.dropped, dropped.trail, dropped.file) == (lost.dropped, lost.steps, None)
    assert (unseen.trail, unseen.file) == ((), None)


def test_doubts_ranks_the_smallest_margin_first(flowchart):
    drawing = draw_flow_chart()
    drawing.data(620, 190, lean=7)
    found = doubts(recognize(drawing.strokes, flowchart), count=3)
    (symbol, _), (name, other) = found.symbols[0], found.readings[0]
    assert (symbol.id, name, {symbol.label, other.symbols[0][0]}) == ("s20", "s20", {"data", "process"})
    assert [alternative.margin for _, alternative in found.readings] == sorted(
        alternative.margin for _, alternative in found.readings
    )


def test_svg_labels_each_part(diagram):
    picture = fromstring(explanation_svg(why(diagram, "s3")))
    assert [element.text for element in picture.iterfind("{*}svg//{*}text")] == [
        "s3 data",
        "top",
        "right",
        "bottom",
        "left",
    ]


@pytest.fixture(scope="module")
def real_diagrams(real_ink):
    loaded = {name: load_domain(name) for name in ("flowchart", "family_tree", "circuit", "logic")}
    return [
        recognize(file, domain)
        for name, domain in loaded.items()
        for file in sorted((real_ink.parents[1] / name / "dev").glob("*.inkml"))[::2]
    ]


def test_symbol_costs_sum_to_the_objective_on_real_ink(real_diagrams):
    for diagram in real_diagrams:
        solution = diagram.solution
        costs = [
            cost
            for solved in solution.solved_symbols.values()
            for _, cost in sum_by_reason(collect_cost_terms(solution, solved), solution.scene.domain)
        ]
        assert round(100 * sum(costs)) == solution.answer.cost


def test_restricting_the_shortlist_preserves_the_objective(real_ink):
    diagram = recognize(real_ink.parents[1] / "logic" / "dev" / "w21-copy2p.inkml", "logic")
    solution, solved = diagram.get_solved_symbol("s1")
    assert (
        solve_page(restrict_shortlist(solution, solution.scene, solved.fragments, [])).answer.cost
        == solution.answer.cost
    )


def test_why_not_counts_the_wiring_rule_that_revised_a_label(real_ink):
    diagram = recognize(
        real_ink.parents[1] / "circuit/dev/w04-27.inkml", HELD_OUT["circuit"], transcribe=False
    )
    refusal = why(diagram, "s1", "current_source").why_not
    assert refusal.alternative.margin > 0
    assert [reason.rule_name or reason.text for reason in refusal.reasons] == ["has no arrowhead"]


def test_why_not_reasons_are_minimal_on_real_ink(real_diagrams):
    for diagram, name, label in questions.sample_questions(real_diagrams, 40, seed=1):
        assert questions.has_minimal_reasons(diagram, name, why(diagram, name, label).why_not), (
            diagram.sketch.file,
            name,
            label,
        )


def test_why_not_in_one_region_of_a_page_reports_no_change_in_the_others(flowchart, monkeypatch):
    page = draw_flow_chart(drawing=draw_flow_chart(), x=900)
    large = recognize(page.strokes, flowchart)
    expected = why(large, "s3", "process").why_not
    monkeypatch.setattr("inklogic.recognition.interpretation.regions.STROKES_PER_REGION", 20)
    actual = why(large, "s3", "process").why_not
    assert actual.reasons and (actual.reasons, actual.alternative) == (expected.reasons, expected.alternative)
    monkeypatch.setattr("inklogic.recognition.interpretation.multishot.MAX_TRACED_PROOF_FACT_COUNT", 0)
    assert why(large, "s3", "process").why_not.reasons == expected.reasons


def test_pickled_why_not_has_the_runner_up(diagram):
    restored = pickle.loads(pickle.dumps(why(diagram, "s3", "process")))
    assert restored.runner_up == why(diagram, "s3").runner_up is not None
