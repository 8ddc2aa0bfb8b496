import pytest

from inklogic import domains, load_domain, rules
from inklogic.core.solver.client import Program, parse_program, solve_programs
from inklogic.core.solver.slicing import slice_rules

FACTS = Program.from_facts(["given(1..2)."])


def slice_text(text):
    return slice_rules(FACTS, [Program("rules.lp", text)])[1].text


@pytest.mark.parametrize(
    "text",
    [
        "out(X) :- given(X), not absent(X).",
        "out(X) :- given(X), absent(Y) : other(Y), third(Y).",
        "out(N) :- N = #count { X : absent(X), other(X); 1 : third }.",
        "out(X) :- given(X), 0 { absent(X); other(X); third }.",
        "#const limit = 2. [override]\nout(X) :- given(X), limit >= X, X <= limit.",
        "out(X) :- given(X), pair(X,1) != pair(X,2).",
        'out("a. b :- absent, % c") :- given(1). % out :- absent.',
        "out(X) :- later(X). later(X) :- given(X), X = 1..2.",
        "{ picked(X) : given(X) } = 2. out(X) :- picked(X).",
        "#external switch. [true]\nout(1) :- switch.",
        "-flag(1). out(X) :- -flag(X).",
        ":~ given(X). [X@1,X]\nout(X) :- given(X).",
        "%* a. %* nested *% b :- absent. *% out(X) :- given(X).",
        "helper'(1). _hidden(1). out(X) :- helper'(X), _hidden(X).",
    ],
)
def test_a_rule_that_can_fire_is_kept(text):
    assert solve_programs([FACTS, Program("rules.lp", text)]).atoms["out"]
    assert slice_text(text) == text


def test_rules_that_cannot_fire_are_dropped_and_the_rest_keep_their_positions():
    text = (
        "#defined absent/1.\na(X) :- given(X),\n    absent(X). b(X) :- given(X).\nc(X) :- a(X).\n:- c(1).\n"
    )
    lines = [line.rstrip() for line in slice_text(text).splitlines()]
    assert lines == ["#defined absent/1.", "", " " * 15 + "b(X) :- given(X).", "", ""]


def test_bundled_rules_lose_only_whole_statements_that_have_an_underivable_predicate():
    programs = [*map(Program.from_shared_rules, rules.list_rule_files())]
    programs += [
        program for name in domains.list_domain_names() for program in load_domain(name).own_programs
    ]
    dropped_count = 0
    for program in programs:
        original = {program.text[item.start : item.end]: item for item in parse_program(program, True)}
        sliced = program._replace(text=slice_text(program.text))
        kept = {sliced.text[item.start : item.end] for item in parse_program(sliced)}
        assert kept <= original.keys()
        derived = {atom.predicate for text in kept for atom in original[text].atoms if atom.is_head}
        for text in original.keys() - kept:
            dropped_count += 1
            assert {atom.predicate for atom in original[text].atoms if not atom.is_head} - derived, text
    assert dropped_count > 100
