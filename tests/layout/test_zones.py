import numpy as np
import pytest

from inklogic import correct, explanation_svg, export, load_domain, recognize, why, why_net, why_not
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.formats.sources import read_page
from inklogic.learning.evaluation.report import Report
from inklogic.recognition.layout.zoning import estimate_diagram_unit, find_zones
from tests.support import schematics
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.notebook import compose_page, extract_texts, lay_out_paragraph, transform_strokes

CLOSED = load_domain("whiteboard").shape_labels - {"line", "arrow", "double_arrow", "cross"}


def draw_notes(letter, corner):
    texts = []
    for word in ("MORE", "DONE", "SUMS", "ROUND", "HOURS", "WORDS", "PRESS", "SHAPES"):
        (page := SketchBuilder()).text(word, 0, 0)
        texts.append(page.strokes)
    return lay_out_paragraph(texts, letter, corner)


def offset_stroke_indices(symbols, strokes):
    return [
        (symbol.label, tuple(span._replace(stroke=span.stroke + strokes) for span in symbol.ink))
        for symbol in symbols
    ]


@pytest.fixture(scope="module")
def two_charts():
    """A chart, a copy at a tenth of its size, and notes whose letters are as large as its boxes."""
    page = draw_flow_chart()
    page.strokes += [*transform_strokes(page.strokes, 0.1, (900, 0)), *draw_notes(25, (900, 300))]
    return page


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_each_zone_is_recognized_as_in_isolation(two_charts, flowchart, method):
    alone = recognize(draw_flow_chart().strokes, flowchart, method)
    symbols, count = recognize(two_charts.strokes, flowchart, method).symbols, len(alone.sketch.strokes)
    both = offset_stroke_indices(alone.symbols, 0) + offset_stroke_indices(alone.symbols, count)
    assert offset_stroke_indices(symbols, 0)[: len(both)] == both
    assert {symbol.label for symbol in symbols[len(both) :]} == {"text"}


def test_page_coordinates_convert_to_file_coordinates(two_charts, flowchart):
    page = recognize(two_charts.strokes, flowchart).solution.scene.fragments.page
    assert np.allclose(
        page.to_file_coordinates(page.ends), [stroke[[0, -1]] for stroke in two_charts.strokes]
    )
    assert page.unit_at(0) == pytest.approx(10 * page.unit_at(len(draw_flow_chart().strokes)))


def test_explanations_and_corrections_work_in_a_rescaled_zone(two_charts, flowchart, diagram, tmp_path):
    file = two_charts.save(tmp_path / "page.inkml")
    page = recognize(file, flowchart)
    first, box = page.symbols[len(diagram.symbols)], page.symbols[len(diagram.symbols) + 2]
    assert why(page, first.id).rule.shape == why(diagram, "s1").rule.shape
    refusal = why_not(page, "decision", box.ink)
    assert refusal.sketch.strokes is page.sketch.strokes
    assert explanation_svg(refusal).startswith("<svg")
    assert correct(file, flowchart, box.id, label="process").symbol(box.id).label == "process"
    assert export(page, "dot").count(b"->") == 2 * export(diagram, "dot").count(b"->")


def test_circuits_of_two_sizes_have_their_own_nets():
    strokes, domain = schematics.circuit().strokes, load_domain("circuit")
    alone, page = (
        recognize(strokes, domain),
        recognize([*strokes, *transform_strokes(strokes, 8, (2500, 0))], domain),
    )
    sizes = sorted(len(net.terminals) for net in alone.nets)
    grounded = 2 * sizes.pop()  # the domain joins all grounds
    assert sorted(len(net.terminals) for net in page.nets) == sorted([*sizes, *sizes, grounded])
    assert why_net(page, page.nets[-1].id).joins


def test_conceptual_method_labels_a_page_of_notes_as_text():
    assert {symbol.label for symbol in recognize(draw_notes(30, (0, 0)), method="conceptual").symbols} == {
        "text"
    }


def test_long_lines_do_not_inflate_the_unit_of_labeled_boxes():
    page = SketchBuilder()
    for x in range(0, 1500, 500):
        page.text("SUM", x, 0, page.process(x, 0))
        page.add("line", [page.pen((x + 83, 0), (x + 417, 0)), page.pen((x + 250, -700), (x + 250, 700))])
    assert [symbol.label for symbol in recognize(page.strokes).symbols].count("rectangle") == 3


@pytest.mark.parametrize("name", ["flowchart", "family_tree", "circuit", "logic"])
def test_real_sketch_is_a_single_zone(real_ink, name):
    domain = load_domain(name)
    for file in sorted((real_ink.parents[1] / name / "dev").glob("*.inkml")):
        sketch = read_page(file)
        assert find_zones(sketch, domain).units.tolist() == [estimate_diagram_unit(sketch.strokes, domain)], (
            file
        )


@pytest.mark.parametrize("name", ["flowchart", "logic"])
def test_recall_holds_for_real_sketches_at_mixed_scales(real_ink, name):
    domain, files = load_domain(name), sorted((real_ink.parents[1] / name / "dev").glob("*.inkml"))
    examples, texts = (
        list(map(read_labeled, files[::7][:3])),
        extract_texts(read_labeled(min(real_ink.iterdir()))),
    )
    page = compose_page(examples, (200, 1000, 40), texts, letter_size=60)
    alone = Report.from_trials(
        [(recognize(example.sketch, domain), example.symbols) for example in examples], domain
    )
    together = Report.from_trials([(recognize(page.sketch, domain), page.symbols[1:])], domain)
    assert together.figures["located_recall"] > alone.figures["located_recall"] - 8


def test_real_page_has_six_labeled_boxes(real_ink):
    symbols = recognize(real_ink.parents[2] / "formats/xournal/dpos__notes.xoj").symbols
    lettered = {symbol.owner for symbol in symbols if symbol.label == "text"}
    assert sum(symbol.label in ("rectangle", "square") and symbol.id in lettered for symbol in symbols) == 6


def test_real_page_of_mathematics_is_text(real_ink):
    diagram = recognize(real_ink.parents[2] / "formats/xournal/gravmag__notes.xoj")
    assert CLOSED.isdisjoint(symbol.label for symbol in diagram.symbols)
    written = sum(len(symbol.ink) for symbol in diagram.symbols if symbol.label == "text")
    assert written >= 0.95 * len(diagram.sketch.strokes)
