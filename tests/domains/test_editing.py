"""Edits to a domain's text change recognition without refitting its parameters."""

import re

import pytest

from benchmarks.untrained import teach_subroutine, write_subroutine
from inklogic import DomainError, load_domain, recognize
from tests.support.drawing import draw_flow_chart

TRIANGLE = """
shape merge:
    line top, right, left
    connects top.end right.start     required
    connects right.end left.start    required
    connects left.end top.start      required
    horizontal top                   required
    higher top left                  required
    large top                        required
"""
HEXAGON = """
    line top, a, b, bottom, c, d
    connects top.end a.start       required
    connects a.end b.start         required
    connects b.end bottom.start    required
    connects bottom.end c.start    required
    connects c.end d.start         required
    connects d.end top.start       required
    horizontal top                 required
    horizontal bottom              required
    pos-slope b                    required
    neg-slope a                    required
"""


def edit_file(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text())
    assert count
    path.write_text(text)


def recognize_labels(ink, domain):
    return [symbol.label for symbol in recognize(ink, domain).symbols]


def draw_chart_with_polygon(corners):
    page = draw_flow_chart()
    page.arrow((573, 500), (700, 500))
    page.polygon("new", [(x + 780, y + 500) for x, y in corners])
    return page.strokes


def test_removed_shape_is_not_recognized(domain_copy):
    before = recognize_labels(draw_flow_chart().strokes, domain_copy)
    edit_file(domain_copy / "nodes.shapes", r"shape decision.*\n( +.*\n)+", "")
    after = recognize_labels(draw_flow_chart().strokes, domain_copy)
    assert (before.count("decision"), after.count("decision")) == (1, 0)
    assert "unrecognised" in after
    assert (after.count("process"), after.count("data")) == (2, 1)


def test_renamed_writing_label_is_recognized(domain_copy):
    before = recognize_labels(draw_flow_chart().strokes, domain_copy)
    edit_file(domain_copy / "text.shapes", "writing text", "writing note")
    assert recognize_labels(draw_flow_chart().strokes, domain_copy) == [
        label.replace("text", "note") for label in before
    ]


def test_removed_shape_is_not_recognized_in_real_ink(domain_copy, real_ink):
    assert "decision" in recognize_labels(real_ink / "w05-1.inkml", domain_copy)
    edit_file(domain_copy / "nodes.shapes", r"shape decision.*\n( +.*\n)+", "")
    assert "decision" not in recognize_labels(real_ink / "w05-1.inkml", domain_copy)


@pytest.mark.parametrize(
    ("text", "label", "corners"),
    [
        (TRIANGLE, "merge", [(-110, -50), (60, -50), (-25, 80)]),
        (
            f"shape preparation:{HEXAGON}",
            "preparation",
            [(-45, -45), (55, -45), (95, 0), (55, 45), (-45, 45), (-78, 0)],
        ),
    ],
    ids=["triangle", "hexagon"],
)
def test_new_shape_is_recognized_and_linked(domain_copy, text, label, corners):
    strokes = draw_chart_with_polygon(corners)
    before = recognize_labels(strokes, domain_copy)
    (domain_copy / "new.shapes").write_text(text)
    *rest, arrow, new = recognize(strokes, domain_copy).symbols
    assert (new.label, arrow.target) == (label, new.id)
    assert [symbol.label for symbol in rest] == before[: len(rest)]


def test_edited_rule_overrides_fitted_parameters(domain_copy):
    edit_file(
        domain_copy / "nodes.shapes",
        r"shape (process|data) ",
        lambda match: {"process": "shape data ", "data": "shape process "}[match[1]],
    )
    labels = recognize_labels(draw_flow_chart().strokes, domain_copy)
    assert [label for label in labels if label in ("process", "data")] == ["process", "data", "data"]


def test_link_statement_restricts_targets(domain_copy):
    edit_file(domain_copy / "arrows.shapes", "to node or arrow", "to process")
    symbols = {symbol.id: symbol for symbol in recognize(draw_flow_chart().strokes, domain_copy).symbols}
    assert [symbols[link.target].label for link in symbols.values() if link.target] == ["process"] * 3


def test_context_rule_changes_solution(domain_copy):
    (domain_copy / "mine.lp").write_text(':- chosen(Symbol), candidate(Symbol,"connection").')
    assert "connection" not in recognize_labels(draw_flow_chart().strokes, domain_copy)


def test_a_constant_can_be_overridden(domain_copy):
    (domain_copy / "mine.lp").write_text("#const symbol_cost = 100000. [override]")
    assert set(recognize_labels(draw_flow_chart().strokes, domain_copy)) == {"text", "unrecognised"}


def test_unsatisfiable_rules_raise_domain_error(domain_copy):
    (domain_copy / "mine.lp").write_text(":- fragment(_,_,_,_).")
    with pytest.raises(DomainError, match="allow no reading"):
        recognize(draw_flow_chart().strokes, domain_copy)


def test_conceptual_method_does_not_load_parameters(domain_copy):
    (domain_copy / "parameters.npz").write_bytes(b"broken")
    assert len(recognize(draw_flow_chart().strokes, domain_copy, "conceptual").symbols) == 19
    with pytest.raises(DomainError, match="not a file of fitted parameters"):
        recognize(draw_flow_chart().strokes, domain_copy)


@pytest.mark.parametrize("add_shape", [write_subroutine, teach_subroutine])
def test_untrained_shape_wins_only_where_it_explains_more_ink(domain_copy, add_shape):
    page = draw_flow_chart()
    before = recognize_labels(page.strokes, domain_copy)
    add_shape(domain_copy)
    assert recognize_labels(page.strokes, domain_copy) == before
    before[before.index("process")] = "subroutine"
    assert recognize_labels([*page.strokes, page.pen((142, 300), (142, 370))], domain_copy) == before


def test_extensions_are_read_in_any_letter_case(write_domain):
    directory = write_domain("shape ring:\n    ellipse outline\n", ":- chosen(_).\n")
    for path in list(directory.iterdir()):
        path.rename(path.with_suffix(path.suffix.upper()))
    domain = load_domain(directory)
    assert (domain.symbol_labels, len(domain.own_programs)) == ({"ring"}, 1)
