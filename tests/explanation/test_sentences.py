"""The sentences of why and why not: their wording, their ink, and the changes that they suggest."""

import json
import re
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from inklogic import InklogicError, Sketch, doubts, explanation_svg, outline, recognize, why, why_not
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.geometry.relations.figures import FigureRows, Figures
from inklogic.geometry.relations.vocabulary import VOCABULARY
from inklogic.language.english import VERB_PHRASES, phrase_claim, phrase_part, phrase_symbol
from inklogic.output.explanation.observations import Observation, phrase_observation
from tests.support import automaton, military, schematics
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.symbols import draw_house, draw_paths


def find_symbol(diagram, label):
    return next(symbol for symbol in diagram.symbols if symbol.label == label)


@pytest.fixture(scope="module")
def refused_process(flowchart):
    diagram = recognize(draw_flow_chart().strokes, flowchart, transcribe=False)
    return why(diagram, find_symbol(diagram, "decision"), "process")


def test_every_relation_has_a_phrase_that_names_all_its_arguments():
    assert VERB_PHRASES.keys() == VOCABULARY.keys()
    for name, relation in VOCABULARY.items():
        arguments = ["X", "Y", "Z"][: len(relation.arguments)]
        assert all(argument in phrase_claim(name, False, arguments) for argument in arguments)


def test_every_relation_states_its_measurement_in_the_drawings_terms():
    figures = Figures(NormalizedInk.from_sketch(Sketch.from_strokes(draw_house())).primitives)
    for name, relation in VOCABULARY.items():
        arguments = tuple(FigureRows(figures, np.array([row])) for row in range(len(relation.arguments)))
        clause, _ = phrase_observation(name, Observation(0.5, arguments, 2, True), relation.fails)
        assert not clause.startswith("it measures"), name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("left", "the left side"),
        ("top_bar", "the top bar"),
        ("b", "side 'b'"),
        ("l2", "side 'l2'"),
        ("bubble.ring", "the bubble's ring"),
        ("outer.outline", "the outer outline"),
        ("unit_1.top", "the unit's top side"),
    ],
)
def test_part_names_become_noun_phrases(name, expected):
    assert phrase_part(name, "side") == expected


@pytest.mark.parametrize(
    "expected",
    ["a process", "an xor", "a data symbol", "a signals symbol", "an air_defence symbol", "an 'or' symbol"],
)
def test_label_takes_a_grammatical_article(expected):
    assert phrase_symbol(expected.split()[1].strip("'")) == expected


@pytest.mark.parametrize(
    ("drawn", "asked", "expected"),
    [
        ("nand", "nor", "the back must be an arc, but it is a straight line"),
        ("and", "or", "the back must be an arc, but it is a straight line"),
        ("xor", "nand", "the back must be a straight line, but it is an arc"),
        ("nand", "and", "unexplained (the bubble's ring)"),
        ("or", "xnor", "lacks the bubble's ring and the shield"),
    ],
)
def test_related_gates_are_contrasted_by_their_parts(drawn, asked, expected):
    diagram = recognize(schematics.logic(1, first=drawn).strokes, "logic", transcribe=False)
    assert expected in why(diagram, find_symbol(diagram, drawn), asked).why_not.sentences[0].text


def test_why_not_leads_with_the_ink_in_question():
    diagram = recognize(automaton.draw_state_machine().strokes, "state_machine", transcribe=False)
    for state in (symbol for symbol in diagram.symbols if symbol.label == "state"):
        sentence = why(diagram, state, "text").why_not.sentences[0]
        assert "this ink is under 1% likely to be text" in sentence.text
        assert "times the size of a typical letter" in sentence.children[0].text


def test_rule_with_no_usable_primitive_says_what_it_needs(write_domain):
    directory = write_domain("shape ring:\n    ellipse rim\nshape post:\n    line pole\n")
    diagram = recognize(draw_paths([(0, 0), (0, 200)]), directory)
    assert "its rule needs an ellipse" in why(diagram, "s1", "ring").why_not.sentences[0].text


def test_finding_comes_first_without_costs_or_absolute_paths(diagram):
    explanation = why(diagram, find_symbol(diagram, "decision"))
    finding = explanation.sentences[0]
    assert finding.text.endswith(
        "four straight sides of similar length, with corners at the top, bottom, left and right."
    )
    assert re.fullmatch(r"nodes\.shapes:\d+", finding.location)
    assert re.search(r"slopes up to the right: it rises at 3\d°", str(explanation))
    assert not re.search(r"cost|strokes \d|Proposed| /", str(explanation))
    full = explanation.text(full=True)
    assert all(words in full for words in ("Cost in", "on strokes", "Proposed by"))
    assert str(diagram.domain.directory) not in full


def test_why_not_gives_the_measurement_and_highlights_only_its_part(refused_process):
    sentence = refused_process.why_not.sentences[0]
    assert re.search(
        r"is not a process.*side must be (vertical|horizontal), but it (leans|is tilted) \d\d°", sentence.text
    )
    assert sentence.ink in [ink for _, _, ink in refused_process.rule.parts]
    assert "The rule was tried with the ink at the" in sentence.children[-1].text
    assert refused_process.sentences[-1].text == "To change this one result, correct its label to 'process'."


def test_json_outline_and_svg_have_each_sentence_with_its_ink(refused_process):
    sentences = [remark for sentence in refused_process.sentences for remark in sentence.walk()]
    data = json.loads(json.dumps(refused_process.to_dict()))["sentences"]
    assert [item["ink"] for item in data] == [
        list(map(list, sentence.ink)) for sentence in refused_process.sentences
    ]
    assert outline(refused_process)[:-1] == refused_process.sentences
    rows = fromstring(explanation_svg(refused_process)).findall(".//{*}g[@class='sentence']")
    for row, sentence in zip(rows, sentences, strict=True):
        span_count = len(sentence.ink) + sum(
            len(refused_process.inks[symbol_id]) for symbol_id in sentence.symbols
        )
        assert len(row.find("{*}g[@class='measured']")) == (len(sentence.paths) or span_count)
    assert repr(refused_process).endswith("is decision, not process>")


def test_suggested_edit_makes_the_rule_match(write_domain):
    rule = "shape post:\n    line pole\n    vertical pole required\n    large pole required\n"
    strokes = draw_paths([(0, 0), (200, 60)])
    refusal = why_not(recognize(strokes, directory := write_domain(rule)), "post", [0])
    assert "The rule was tried with all of the ink as the pole." in str(refusal)
    (edit,) = re.findall(r"`(.*?)`", str(refusal))
    (file,) = directory.glob("*.shapes")
    file.write_text(f"{rule}    {edit}\n")
    assert [symbol.label for symbol in recognize(strokes, directory).symbols] == ["post"]


def test_forbidding_rule_is_the_suggested_change(domain_copy):
    (domain_copy / "mine.lp").write_text(':- chosen(S), candidate(S,"data").')
    last = why_not(recognize(draw_flow_chart().strokes, domain_copy), "data", "10-12").sentences[-1]
    assert (last.text.startswith("To change the result, remove or relax the rule"), last.location) == (
        True,
        "mine.lp:1",
    )


def test_learned_decision_is_stated_with_the_most_similar_prototype(diagram):
    sentence = why(diagram, find_symbol(diagram, "process"), "text").why_not.sentences[0]
    assert "the learned model decided against it: this ink is under 1% likely to be text" in sentence.text
    _, prototype = sentence.children
    assert prototype.text.startswith("The most similar prototype of a process")
    assert max(value for path in prototype.paths for point in path for value in point) == pytest.approx(
        1, abs=0.03
    )


def test_taught_shapes_are_contrasted_by_missing_and_extra_parts():
    page = SketchBuilder(seed=4, tremor=1)
    military.draw_symbol(page, "armour")
    diagram = recognize(page.strokes, "military")
    assert "unexplained (the ring)" in why(diagram, "s1", "unit").why_not.sentences[0].text
    assert re.search(
        "only 5 of the 7 parts of its rule, and lacks .*diagonal",
        why(diagram, "s1", "mechanised_infantry").why_not.sentences[0].text,
    )


def test_symbol_of_another_diagram_is_rejected(diagram):
    with pytest.raises(InklogicError, match="another diagram"):
        why(diagram, replace(diagram.symbols[0], ink=diagram.symbols[1].ink))


def test_doubts_have_a_short_repr_and_a_picture(diagram):
    answer = doubts(diagram, count=2)
    assert repr(answer).startswith(f"<Doubts: {answer.symbols[0][0].id} ")
    assert answer.symbols[0][0].id in answer._repr_svg_()
