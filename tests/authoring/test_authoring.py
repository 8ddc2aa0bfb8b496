import json
import re
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest

from inklogic import (
    DomainError,
    InklogicError,
    check,
    classify,
    compiled_program,
    correct,
    facts,
    from_ladder,
    init,
    load_domain,
    recognize,
    show,
)
from tests.support import schematics
from tests.support.drawing import SketchBuilder, draw_flow_chart

# The thesis's example, which has lost a space and two brackets in scanning.
RECTANGLE = """(define shape Rectangle
  (components (Line line1) (Line line2) (Line line3) (Line line4))
  (constraints (touching line1 line2) (touching line2 line3) (touching line3 line4) (touching line4 line1)
    (perpendicular line1 line2) (parallel line2 line4) (equal line1 line3)))
"""
FLAG = """; a pole with a ball on top
(define shape Mast (description "a mast") (components (Line pole) (Circle ball))
  (constraints (meet pole.p1 ball) (not (horizontal pole)) (below pole ball) (drawOrder pole ball))
  (aliases (Point foot pole.p2)) (display original-strokes))
(define shape TallMast (is-a Mast) (constraints (vertical pole)))
"""


def recognize_labels(strokes, domain):
    return [symbol.label for symbol in recognize(strokes, domain).symbols]


def test_initialized_domain_recognizes_a_page(tmp_path):
    directory = init(tmp_path / "new")
    page = SketchBuilder()
    source, target = page.process(0, 0), page.oval("ring", 320, 0, 50, 50)
    page.arrow((84, 0), (266, 0), source=source, target=target)
    *nodes, link = recognize(page.strokes, directory).symbols
    assert ([item.label for item in nodes], link.source, link.target) == (["box", "ring"], "s1", "s2")
    assert check(directory) == []
    with pytest.raises(InklogicError, match="exists already"):
        init(directory)


@pytest.mark.parametrize("source", ["flowchart", "military"])
def test_copied_domain_gives_the_same_symbols(tmp_path, run, source):
    assert run("init", "copy", "--from", source).returncode == 0
    assert (
        recognize(draw_flow_chart().strokes, tmp_path / "copy").symbols
        == recognize(draw_flow_chart().strokes, source).symbols
    )


def test_the_ladder_rectangle(tmp_path, run):
    (tmp_path / "r.ladder").write_text(RECTANGLE)
    assert run("import", "r.ladder", "-o", "d/r.shapes").returncode == 0
    page = SketchBuilder()
    page.process(0, 0)
    page.polygon("triangle", [(300, 40), (420, 40), (360, -60)])
    assert recognize_labels(page.strokes, tmp_path / "d") == ["Rectangle", "unrecognised"]
    assert "not overwritten" in run("import", "r.ladder", "-o", "d/r.shapes").stderr


def test_ladder_import_reports_untranslated_constructs(tmp_path, write_domain):
    (tmp_path / "m.ladder").write_text(FLAG)
    translation = from_ladder(tmp_path / "m.ladder")
    assert [item.rpartition("/")[2] for item in translation.left_out] == ["m.ladder:3: (drawOrder pole ball)"]
    directory = write_domain(translation.text)
    for foot, label in (((0, 200), "TallMast"), ((120, 160), "Mast")):
        page = SketchBuilder()
        page.oval("ball", 0, 0, 40, 40)
        assert recognize_labels([*page.strokes, page.pen((foot[0] / 5, foot[1] / 5), foot)], directory) == [
            label
        ]


@pytest.mark.parametrize("text", [RECTANGLE[:-3], "", "(define)", "(define shape (x))", "words"])
def test_what_is_not_ladder_is_refused(tmp_path, text):
    (tmp_path / "a.ladder").write_text(text)
    with pytest.raises(DomainError, match=r"a\.ladder"):
        from_ladder(tmp_path / "a.ladder")


def test_a_shape_is_drawn_from_its_text_alone(write_domain):
    text = "shape tee:\n    line bar, post\n    horizontal bar\n    vertical post\n"
    text += "    connects post.start bar.center\n    {} bar post\n"
    directory = write_domain(text.format("higher") + text.format("below").replace("tee", "foot"))
    for form, parts in show(directory).drawings:
        assert classify([path for paths in parts for path in paths], directory).label == form.label
    captions = [item.text for item in fromstring(show(directory, "tee").svg()).iterfind(".//{*}text")]
    assert captions == ["tee", "bar", "post"]
    with pytest.raises(InklogicError, match="did you mean 'tee'"):
        show(directory, "te")


def solve_with_plain_clingo(*texts):
    command = [sys.executable, "-m", "clingo", "--opt-strategy=usc", "--outf=2", "--quiet=1", "--warn=none"]
    result = json.loads(
        subprocess.run(command, input="\n#program base.\n".join(texts), capture_output=True, text=True).stdout
    )
    assert result["Result"] == "OPTIMUM FOUND"
    return result["Models"]["Costs"]


@pytest.mark.parametrize("method", ["joint", "conceptual"])
@pytest.mark.parametrize("name", ["flowchart", "circuit", "family_tree"])
def test_plain_clingo_finds_the_same_cost(name, method):
    strokes, domain = schematics.PAGES.get(name, draw_flow_chart)().strokes, load_domain(name)
    cost = recognize(strokes, domain, method).solution.answer.cost
    assert solve_with_plain_clingo(
        compiled_program(domain, method), "\n".join(facts(strokes, domain, method))
    ) == [cost]


def test_the_printed_program_prices_the_shapes_and_the_facts_have_the_corrections(run, tmp_path):
    file = draw_flow_chart().save(tmp_path / "a.inkml")
    cost = correct(file, "flowchart", "s3", label="process").solution.answer.cost
    program, page_facts = (
        run("show", "flowchart", "--program").stdout,
        run("facts", "--domain", "flowchart", file).stdout,
    )
    assert solve_with_plain_clingo(program, page_facts) == [cost]
    relaxed, count = re.subn(r"\b80\*", "10*", program)
    assert count
    assert solve_with_plain_clingo(relaxed, page_facts) < [cost]
