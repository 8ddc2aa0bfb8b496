import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inklogic import DomainError, load_domain, recognize, why
from inklogic.geometry.relations.vocabulary import VOCABULARY
from tests.support.drawing import SketchBuilder

MANUAL = (Path(__file__).parents[2] / "docs" / "shapes.md").read_text(encoding="utf-8")
ELL = """
shape ell:
    line post, foot
    connects post.end foot.start    required
    vertical post                   required
    horizontal foot                 {}
"""


def recognize_labels(strokes, domain):
    return [symbol.label for symbol in recognize(strokes, domain).symbols]


def draw_ell(rise):
    return [SketchBuilder(tremor=0).pen((0, 0), (0, 100), (100, 100 - rise))]


@pytest.mark.parametrize(("weight", "cost"), [("0.2", 0.2), ("1.0", 1.0)])
def test_violation_costs_its_relevance(write_domain, weight, cost):
    rule = why(recognize(draw_ell(90), write_domain(ELL.format(weight))), "s1").rule
    assert {constraint.text: constraint.cost for constraint in rule.constraints if constraint.cost} == {
        "horizontal foot": cost
    }


@pytest.mark.parametrize("weight", ["required", "2.0", "0.5\n    tolerance 0.4"])
def test_mismatch_past_tolerance_does_not_match(write_domain, weight):
    domain = write_domain(ELL.format(weight))
    assert (recognize_labels(draw_ell(0), domain), recognize_labels(draw_ell(90), domain)) == (
        ["ell"],
        ["unrecognised"],
    )


def test_not_inverts_constraint(write_domain):
    domain = write_domain(ELL.format("required").replace("horizontal", "not horizontal"))
    assert (recognize_labels(draw_ell(0), domain), recognize_labels(draw_ell(90), domain)) == (
        ["unrecognised"],
        ["ell"],
    )


def test_shape_overrides_inherited_weight(write_domain):
    domain = write_domain(
        ELL.format("required").replace("shape", "part") + "shape tick is ell:\n    horizontal foot 0\n"
    )
    assert recognize_labels(draw_ell(90), domain) == ["tick"]


def test_many_parts_join_one_part(write_domain):
    teeth = "".join(f"    line t{n}\n    meets t{n}.start spine required\n" for n in range(6))
    pen = SketchBuilder().pen
    comb = [pen((0, 0), (400, 0)), *(pen((x, 0), (x, 130)) for x in range(50, 400, 60))]
    assert recognize_labels(comb, write_domain(f"shape comb:\n    line spine\n{teeth}")) == ["comb"]


def test_documented_thresholds_match_vocabulary():
    rows = re.findall(r"^\| (`.*?`) \|.*\| (\S+) \| (\S+) \| (\S+) \|$", MANUAL, re.MULTILINE)
    listed = {name: tuple(map(float, row[1:])) for row in rows for name in re.findall(r"`([\w-]+)", row[0])}
    assert listed == {
        name: (relation.holds, relation.fails, relation.relevance) for name, relation in VOCABULARY.items()
    }


def test_bom_crlf_tabs_and_unicode_names_parse(write_domain):
    text = (
        ELL.format("0.5  # a comment").replace("    line", "\n  # an aside\n    line").replace("    ", "\t")
    )
    directory = write_domain("")
    renamed = text.replace("ell", "угол").replace("post", "柱").strip()
    (directory / "a.shapes").write_text(f"# A title\n\n{renamed}", encoding="utf-8-sig", newline="\r\n")
    assert recognize_labels(draw_ell(0), directory) == ["угол"]


def test_names_are_escaped_in_rules(write_domain):
    name = "a\\)(%*'x"
    assert recognize_labels(draw_ell(0), write_domain(ELL.format("").replace("ell", name))) == [name]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shape a\n    line b", r"a.shapes:1:7: expected ':'"),
        ("shape a:\nshape b:\n    line c", r"a.shapes:1:8: expected an indented"),
        ("shape a:\n    line b\nshape c:\n", r"a.shapes:3:8: expected an indented"),
        ("shape a:\n    line b\n    paralel b b", r"a.shapes:3: .*'paralel'; did you mean 'parallel'"),
        ("shape a:\n    line bar\n    vertical baz", r"a.shapes:3: .*'baz'; did you mean 'bar'"),
        ("shape a:\n    line b\n    parallel b", r"a.shapes:3: 'parallel' takes 2"),
        ("shape a:\n    line b, c\n    connects b c", r"a.shapes:3: 'connects' needs a point"),
        ("shape a:\n    line b, b", r"a.shapes:2: 'b' is already"),
        ("shape a:\n    b x\nshape b:\n    a y", r"a.shapes:4: .*a -> b -> a"),
        ("shape a:\n    line b\n  line c", r"a.shapes:3: this indent"),
        ("shape a:\n    line b\nshape a:\n    line b", r"a.shapes:3: 'a' is already defined"),
        ("shape a:\n    line b\nlink a: from node to node", r"a.shapes:3: to be a link"),
        ("shape a:\n    line b\nwriting note: inside box", r"a.shapes:3: unknown shape 'box'"),
        ("shape a:\n    line b\n    vertical b 1000", r"a.shapes:3: 1000 is above"),
        ("shape a", r"a.shapes:1: 'a' has no parts"),
        ("version 2\nshape a:\n    line b", r"a.shapes:1: this is version 2"),
        ("shape line:\n    line b", r"a.shapes:1: .*needs double quotes"),
        ("shape a, upside down:\n    line b", r"a.shapes:1: expected 'any orientation' or"),
        ("shape a, any orientation:\n    line b\n    vertical b", r"a.shapes:3: .*which way is up"),
        (
            'shape a:\n    line b\n    example "b.inkml"',
            r"a.shapes:3: only a shape that is matched 'loosely'",
        ),
        ("shape a:\n    2 or more line b, chained", r"a.shapes:2: .*3 or above"),
        ("shape a:\n    line b\n    symmetry b", r"a.shapes:3: 'symmetry' needs a group"),
        ('shape a:\n    line b\nshape c:\n    a "x" d', r"a.shapes:4: unknown form"),
        ("shape a:\n    line b\nnest a inside box", r"a.shapes:3: unknown shape 'box'"),
        ("# nothing", r"defines a shape"),
    ],
)
def test_error_reports_file_and_line(write_domain, text, message):
    with pytest.raises(DomainError, match=message):
        load_domain(write_domain(text))


WORDS = [
    "shape a:\n line b",
    "\n ",
    "\n  ",
    "\n",
    "form",
    '"f"',
    ":",
    "is",
    "a",
    "b",
    "b.end",
    "not",
    "meets",
    "port",
    "=",
    "1",
    ",",
]


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(WORDS), max_size=10))
def test_arbitrary_text_loads_or_raises_domain_error(write_domain, words):
    directory = write_domain(" ".join(words))
    try:
        assert load_domain(directory).forms
    except DomainError as error:
        assert str(directory) in str(error)


def test_quoted_name_may_be_any_text(write_domain):
    text = ELL.format("").replace("shape ell", 'part "3 o\'clock"') + 'shape "line":\n    "3 o\'clock" x\n'
    assert recognize_labels(draw_ell(0), write_domain(text)) == ["line"]


@pytest.mark.parametrize("word", ["apart", "group", "example", "nest"])
def test_shape_name_shadows_newer_keyword(write_domain, word):
    text = ELL.format("").replace("shape ell", f"part {word}") + f"shape corner:\n    {word} x\n"
    assert recognize_labels(draw_ell(0), write_domain(text)) == ["corner"]


def test_mirrored_shape_matches_reflection(write_domain):
    text = ELL.format("required\n    further-left foot.start foot.end required")
    image = [stroke * [-1, 1] for stroke in draw_ell(0)]
    assert recognize_labels(image, write_domain(text)) == ["unrecognised"]
    assert recognize_labels(image, write_domain(text.replace("ell:", "ell, mirrored:"))) == ["ell"]


@pytest.mark.parametrize(("x", "label"), [(50, "tee"), (100, "unrecognised"), (150, "unrecognised")])
def test_first_half_restricts_contact_position(write_domain, x, label):
    text = "shape tee:\n    line bar, post\n    further-left bar.start bar.end required\n"
    domain = write_domain(text + "    meets post.start bar.first-half required\n    tolerance 0.05\n")
    pen = SketchBuilder(tremor=0).pen
    assert set(recognize_labels([pen((0, 0), (200, 0)), pen((x * 1.1, 0), (x * 1.1, 40))], domain)) == {label}


@pytest.mark.parametrize(("teeth", "label"), [(3, "unrecognised"), (4, "saw"), (9, "saw")])
def test_repeated_part_requires_min_count(write_domain, teeth, label):
    domain = write_domain("shape saw:\n    4 or more line teeth, chained\n    tolerance 0\n")
    assert recognize_labels(
        [SketchBuilder().pen(*((20 * n, 50 * (n % 2)) for n in range(teeth + 1)))], domain
    ) == [label]


@pytest.mark.parametrize("order", [1, -1], ids=["innermost first", "outermost first"])
@pytest.mark.parametrize("template", ["shape p{} is p{}\n", "shape p{}:\n    p{} x\n"])
def test_nesting_limit_is_independent_of_declaration_order(write_domain, template, order):
    def write_nested(depth):
        shapes = ["shape p0:\n    line b\n", *(template.format(n + 1, n) for n in range(depth))]
        return write_domain("".join(shapes[::order]))

    assert len(load_domain(write_nested(20)).forms) == 21
    for depth in (21, 400):
        with pytest.raises(DomainError, match="nested more than 20 deep"):
            load_domain(write_nested(depth))
