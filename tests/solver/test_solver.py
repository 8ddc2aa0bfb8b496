import pytest

from inklogic import DomainError, LimitError, load_domain, recognize
from inklogic.core.solver import client
from inklogic.core.solver.backend import SOLVER_PROCESS
from inklogic.core.solver.client import Program, parse_program, solve_programs
from inklogic.core.solver.terms import quote_string
from tests.support.drawing import draw_flow_chart

SHAPE = "shape dash:\n    line a\n"


@pytest.mark.parametrize("text", ["plain", 'a "b" \\ (c,) f(x)', "two\nlines", "é 図", "%* #x"])
def test_text_passes_through_clingo_unchanged(text):
    answer = solve_programs([Program("p", f"said({quote_string(text)},f(-1,a),(2,),()).")])
    assert answer.atoms["said"] == [[text, ["f", -1, "a"], [2], []]]


def test_the_cheapest_answer_wins():
    answer = solve_programs([Program("p", "1 { pick(3;1;2) } 1. #minimize { X : pick(X) }.")])
    assert (answer.atoms["pick"], answer.cost, answer.is_proven) == ([[1]], 1, True)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('a.\n#include "other.lp".', "rules.lp:2: '#include' is not allowed"),
        ("#script (python)\n#end.", "rules.lp:1: '#script' is not allowed"),
        ("% é\na(é).", "rules.lp:2: 'é' is not ASCII"),
        ("a.\nb :- .. c.", "rules.lp:2:.*syntax error"),
        ("a.\n\nb(X) :- a.", "rules.lp:3:.*unsafe"),
    ],
)
def test_bad_rules_are_refused_with_their_line(write_domain, rules, message):
    with pytest.raises(DomainError, match=message):
        load_domain(write_domain(SHAPE, rules))


def test_a_domain_reads_nothing_outside_its_directory(write_domain, tmp_path):
    directory = write_domain(SHAPE)
    (tmp_path / "outside.txt").write_text("a.")
    (directory / "link.lp").symlink_to(tmp_path / "outside.txt")
    with pytest.raises(DomainError, match="within the domain's directory"):
        load_domain(directory)


def test_endless_grounding_is_stopped_and_the_solver_recovers(write_domain, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(client, "MAX_SECONDS", 1)
        with pytest.raises(LimitError, match=r"rules\.lp"):
            load_domain(write_domain(SHAPE, "n(0). n(X+1) :- n(X)."))
    assert solve_programs([Program("p", "a(1).")]).atoms["a"] == [[1]]


def test_large_programs_renew_the_solver_process_and_small_ones_do_not(monkeypatch):
    def solve_and_get_process_id(text):
        assert solve_programs([Program("p", text)]).atoms["a"] == [[1]]
        return SOLVER_PROCESS.process.pid

    monkeypatch.setattr(client, "MIN_LARGE_PROGRAM_LENGTH", 50)
    monkeypatch.setattr(client, "MAX_LENGTH_PER_PROCESS", 250)
    SOLVER_PROCESS.stop()
    texts = ["a(1)."] * 60 + ["a(1).".ljust(100)] * 3
    *earlier_ids, last_id = map(solve_and_get_process_id, texts)
    assert len(set(earlier_ids)) == 1
    assert last_id not in earlier_ids


def test_a_search_cut_short_still_reads_the_page_and_says_so(flowchart, monkeypatch):
    monkeypatch.setattr(client, "MAX_CONFLICTS", 8)
    diagram = recognize(draw_flow_chart().strokes, flowchart, "conceptual")
    assert not diagram.optimal
    assert {"process", "decision", "arrow", "text"} <= {symbol.label for symbol in diagram.symbols}


def test_statements_are_parsed_with_their_source_ranges():
    text = '% é :- x.\np("é :- "). #const n = 2. [override]\n:- p(X),\n   not q(X,1).\n{ q(X,n) : p(X) }.'
    fact, constant, constraint, choice = parse_program(Program("p", text), with_atoms=True)
    assert (fact.kind, fact.atoms) == ("rule", (("p", ('"é :- "',), 2, True),))
    assert (constant.kind, constant.name, constant.is_override) == ("const", "n", True)
    assert text[constant.start : constant.end] == "#const n = 2. [override]"
    assert (constraint.kind, constraint.line, constraint.body) == ("constraint", 3, "p(X); not q(X,1)")
    assert text[constraint.start : constraint.end] == ":- p(X),\n   not q(X,1)."
    assert [(atom.predicate, atom.is_head) for atom in choice.atoms] == [("q", True), ("p", False)]
