"""Generated variants of outlines that are easily confused, and of dashed and dotted lines."""

import numpy as np
import pytest

from inklogic import correct, export, load_domain, recognize
from inklogic.core.arrays import rotation_matrix
from inklogic.core.resampling import resample_path
from tests.support import military
from tests.support.drawing import SketchBuilder, draw_flow_chart

BOX = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2


@pytest.fixture(scope="module")
def whiteboard():
    return load_domain("whiteboard")


def recognize_symbols(strokes, domain):
    return recognize(strokes, domain, transcribe=False).symbols


def recognize_labels(strokes, domain):
    return [symbol.label for symbol in recognize_symbols(strokes, domain)]


def sample_ellipse(first, last, width, height, count=40):
    angles = np.radians(np.linspace(first, last, count))
    return np.column_stack([width * np.cos(angles), height * np.sin(angles)])


def sample_rounded_box(width, height, radius):
    centers = [(1, 1), (-1, 1), (-1, -1), (1, -1)] * (np.array([width, height]) / 2 - radius)
    corners = [
        center + sample_ellipse(90 * n, 90 * n + 90, radius, radius, 8) for n, center in enumerate(centers)
    ]
    return np.concatenate([*corners, corners[0][:1]])


def sample_cloud(bump_count):
    angles = np.linspace(0, 2 * np.pi, 200)
    return sample_ellipse(0, 360, 75, 48, 200) * (1 + 0.28 * np.abs(np.sin(bump_count * angles / 2)))[:, None]


def draw_dashes(page, path, spacing, duty=0.6):
    """Return strokes along `path` that each cover the fraction `duty` of the `spacing`."""
    points = resample_path(np.array(path, dtype=float), lambda length: 20 * round(length / spacing) + 1)
    return [
        page.pen(*points[start : start + round(20 * duty) + 1 : 1 if duty < 0.3 else 2], tremor=0.3)
        for start in range(0, len(points) - 1, 20)
    ]


LID, BASE = sample_ellipse(0, 370, 55, 18), sample_ellipse(180, 0, 55, 18) + np.array([0, 110])
OUTLINES = [
    *(
        ("rectangle", [BOX * size @ rotation_matrix(np.radians(degrees))])
        for size, degrees in [
            ((240, 40), 0),
            ((240, 24), 0),
            ((24, 240), 0),
            ((240, 30), 30),
            ((160, 90), 45),
            ((160, 90), -40),
        ]
    ),
    ("octagon", [sample_ellipse(22.5, 382.5, 80, 80, 9)]),
    ("octagon", [sample_ellipse(22.5, 382.5, 100, 75, 9)]),
    ("rounded_rectangle", [sample_rounded_box(170, 90, 20)]),
    ("rounded_rectangle", [sample_rounded_box(170, 60, 30)]),
    ("rounded_rectangle", np.array_split(resample_path(sample_rounded_box(130, 120, 25), 90), 2)),
    ("cloud", [sample_cloud(6)]),
    ("cloud", [sample_cloud(10)]),
    ("cylinder", [LID, [(-55, 0), (-55, 110)], [(55, 0), (55, 110)], BASE]),
    ("cylinder", [LID, [(-55, 0), *BASE, (55, 0)]]),
]


@pytest.mark.parametrize("is_alone", [True, False])
@pytest.mark.parametrize(("label", "paths"), OUTLINES)
def test_outline_is_recognized(whiteboard, label, paths, is_alone):
    page = SketchBuilder(seed=3, tremor=0.6)
    page.add(label, [page.pen(*path, step=3) for path in paths])
    if not is_alone:
        page.text("START", 320, 0, page.process(320, 0))
    assert recognize_labels(page.strokes, whiteboard) == [label, *["rectangle", "text"] * (not is_alone)]


@pytest.mark.parametrize("word", ["SHOP", "THEN", "YES", "DONE"])
@pytest.mark.parametrize("has_diagram", [True, False])
def test_short_word_in_capitals_is_text(whiteboard, word, has_diagram):
    page = SketchBuilder()
    if has_diagram:
        page.process(0, 0), page.process(360, 0), page.arrow((83, 0), (277, 0))
    page.text(word, 0, 330)
    assert recognize_labels(page.strokes, whiteboard) == [
        *["rectangle", "rectangle", "arrow"] * has_diagram,
        "text",
    ]


def test_row_of_small_shapes_is_not_text(whiteboard):
    page = SketchBuilder(tremor=0.4)
    page.oval("circle", 0, 0, 40, 40), page.oval("circle", 100, 0, 40, 40)
    page.polygon("square", BOX[:4] * 80 + (200, 0))
    assert recognize_labels(page.strokes, whiteboard) == ["circle", "circle", "square"]


@pytest.mark.parametrize(
    ("style", "spacing", "duty"), [("dashed", 32, 0.6), ("dashed", 20, 0.5), ("dotted", 14, 0.05)]
)
@pytest.mark.parametrize("domain_name", ["whiteboard", "flowchart"])
def test_dashed_box_and_arrow_keep_their_style(domain_name, style, spacing, duty):
    page = SketchBuilder(seed=1)
    page.text("START", 0, 0, page.process(0, 0))
    page.add("box", draw_dashes(page, BOX * (170, 90) + (400, 200), spacing, duty))
    shaft = draw_dashes(page, [(86, 0), (400, 0), (400, 150)], spacing, duty)
    page.add("arrow", [*shaft, page.pen((389, 132), (400, 150), (411, 132), step=3)])
    order = (
        np.random.default_rng(0).permutation(len(page.strokes)) if duty == 0.5 else range(len(page.strokes))
    )
    diagram = recognize([page.strokes[index] for index in order], domain_name, transcribe=False)
    symbols = {frozenset(order[span.stroke] for span in symbol.ink): symbol for symbol in diagram.symbols}
    solid, _, box, arrow = (symbols[frozenset(span.stroke for span in drawn.ink)] for drawn in page.symbols)
    assert (box.label, arrow.label, arrow.source, arrow.target) == (solid.label, "arrow", solid.id, box.id)
    assert (solid.line_style, box.line_style, arrow.line_style) == (None, style, style)
    assert export(diagram, "drawio").count(b"dashed=1") == 2


def test_rule_can_require_dashes_or_dots(write_domain):
    shapes = "".join(
        f"shape {style}_line:\n    line a\n    {style} a required\n" for style in ("dashed", "dotted")
    )
    page = SketchBuilder()
    strokes = [
        *draw_dashes(page, [(0, 0), (300, 0)], 30),
        *draw_dashes(page, [(0, 100), (300, 100)], 15, duty=0.05),
        page.pen((0, 200), (300, 200)),
    ]
    directory = write_domain(shapes + "shape solid_line:\n    line a\n")
    assert recognize_labels(strokes, directory) == ["dashed_line", "dotted_line", "solid_line"]


def test_dashes_still_match_a_row_of_lines(write_domain):
    strokes = draw_dashes(SketchBuilder(), [(0, 0), (300, 0)], 50)
    assert recognize_labels(strokes, write_domain("shape row:\n    5 or more line a, in a row\n")) == ["row"]


def test_dashed_symbol_can_be_corrected(tmp_path):
    page = draw_flow_chart()
    page.add("process", draw_dashes(page, BOX * (170, 90) + (500, 100), 30))
    file = page.save(tmp_path / "a.inkml")
    box = recognize(file, "flowchart").symbols[-1]
    corrected = correct(file, "flowchart", box.id, label="data").symbols[-1]
    assert (box.label, corrected.label, corrected.ink) == ("process", "data", box.ink)


@pytest.mark.parametrize("size", [(260, 220), (420, 160), (200, 330)])
def test_wire_around_several_corners_closes_the_loop(size):
    (right, bottom), page = size, SketchBuilder(seed=2, tremor=0.6)
    strokes = [
        page.pen((-25, 70), (25, 70)),
        page.pen((-12, 84), (12, 84)),
        page.pen((0, 70), (0, 0), (60, 0)),
        page.pen((60, 0), *((68 + 14 * n, 14 if n % 2 else -14) for n in range(6)), (146, 0), step=3),
        page.pen((146, 0), (right, 0), (right, bottom), (0, bottom), (0, 84)),
    ]
    diagram = recognize(strokes, "circuit")
    assert {symbol.label for symbol in diagram.symbols} == {"battery", "resistor", "wire"}
    assert [len(net.terminals) for net in diagram.nets] == [2, 2]


def test_divider_drawn_without_a_pen_lift(write_domain):
    shape = "shape subroutine is process:\n    line bar\n    meets bar.start top required\n"
    shape += "    meets bar.end bottom required\n    vertical bar required\n"
    page = draw_flow_chart()
    corners = [(445, 65), (580, 65), (580, 135), (420, 135), (420, 65), (445, 65), (445, 135)]
    labels = recognize_labels([*page.strokes, page.pen(*corners)], write_domain("import flowchart\n" + shape))
    assert (labels[-1], labels.count("subroutine")) == ("subroutine", 1)


@pytest.mark.parametrize("columns", [3, 6])
def test_rows_of_framed_symbols_are_not_text(columns):
    page, labels = SketchBuilder(seed=1), list(military.SYMBOLS)[:6]
    for index, label in enumerate(labels):
        military.draw_symbol(page, label, 210 * (index % columns), 150 * (index // columns))
    assert recognize_labels(page.strokes, "military") == labels
