import numpy as np
import pytest

from benchmarks.whiteboard import measure_recall
from inklogic import classify, correct, load_domain, recognize
from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.dash_chains import find_dash_chains
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.matching.ports import estimate_link_ports
from inklogic.recognition.interpretation import solution
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.military import BLOT, sample_arc
from tests.support.photos import encode_image, fit_strokes, render_strokes


def make_regular_polygon(sides, step=1, radii=(70,)):
    angles = 2 * np.pi * step * np.arange(sides + 1) / sides
    return (
        np.resize(radii, sides + 1)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    ).tolist()


def close_path(*corners):
    return [[*corners, corners[0]]]


SHAPES = [
    ("circle", [sample_arc(0, 0, 55, 55)]),
    ("ellipse", [sample_arc(0, 0, 80, 40)]),
    ("triangle", close_path((-90, 30), (-40, -15), (90, 40))),
    ("right_triangle", close_path((-70, -40), (-70, 40), (70, 40))),
    ("isosceles_triangle", close_path((-35, 70), (0, -70), (35, 70))),
    ("equilateral_triangle", [make_regular_polygon(3)]),
    ("quadrilateral", close_path((-70, -20), (60, -60), (30, 50), (-50, 30))),
    ("trapezoid", close_path((-35, -35), (35, -35), (80, 35), (-80, 35))),
    ("parallelogram", close_path((-45, -35), (85, -35), (45, 35), (-85, 35))),
    ("rectangle", close_path((-80, -35), (80, -35), (80, 35), (-80, 35))),
    ("square", close_path((-50, -50), (50, -50), (50, 50), (-50, 50))),
    ("diamond", close_path((0, -50), (80, 0), (0, 50), (-80, 0))),
    ("diamond", [make_regular_polygon(4)]),
    ("pentagon", [make_regular_polygon(5)]),
    ("hexagon", [make_regular_polygon(6)]),
    ("hexagon", [[corner[::-1] for corner in make_regular_polygon(6)]]),
    ("star", [make_regular_polygon(5, step=2)]),
    ("star", [make_regular_polygon(10, radii=(80, 32))]),
    ("cross", [[(-45, -45), (45, 45)], [(-45, 45), (45, -45)]]),
    ("cross", [[(-50, 0), (50, 0)], [(0, -50), (0, 50)]]),
    ("dot", [(1.4 * (np.array(BLOT) - (80, 50))).tolist()]),
    ("line", [[(-90, 0), (90, 10)]]),
    ("arrow", [[(-90, 0), (90, 0)], [(70, -13), (90, 0), (70, 13)]]),
    (
        "double_arrow",
        [[(-90, 0), (90, 0)], [(70, -13), (90, 0), (70, 13)], [(-70, -13), (-90, 0), (-70, 13)]],
    ),
]


@pytest.fixture(scope="module")
def whiteboard():
    return load_domain("whiteboard")


@pytest.mark.parametrize("method", ["joint", "conceptual"])
@pytest.mark.parametrize(("label", "paths"), SHAPES)
def test_each_shape_is_recognized_on_a_page(whiteboard, method, label, paths):
    page = SketchBuilder(seed=2)
    page.add(label, [page.pen(*path, step=3) for path in paths])
    page.text("START", 320, 0, page.process(320, 0))
    page.process(320, 200)
    assert [symbol.label for symbol in recognize(page.strokes, whiteboard, method).symbols] == [
        label,
        "rectangle",
        "text",
        "rectangle",
    ]


@pytest.mark.parametrize(("label", "paths"), [shape for shape in SHAPES if shape[0] != "dot"])
def test_each_shape_is_classified(whiteboard, label, paths):
    pen = SketchBuilder(seed=3).pen
    assert classify([pen(*path, step=3) for path in paths], whiteboard).label == label


def test_default_domain_recognizes_flow_chart():
    symbols = recognize(draw_flow_chart().strokes).symbols
    assert [(symbol.source, symbol.target) for symbol in symbols] == [
        tuple(name and name.replace("g", "s") for name in (symbol.source, symbol.target))
        for symbol in draw_flow_chart().symbols
    ]
    assert [symbol.label for symbol in symbols[:4]] == ["ellipse", "text", "parallelogram", "text"]


def test_connectors_are_attached_or_free(whiteboard):
    page = SketchBuilder()
    page.process(0, 0)
    page.process(360, 0)
    page.add("line", [page.pen((83, 0), (277, 0))])
    page.arrow((0, 38), (0, 220))
    line, arrow = recognize(page.strokes, whiteboard).symbols[2:]
    assert (line.label, {line.source, line.target}) == ("line", {"s1", "s2"})
    assert (arrow.label, arrow.source, arrow.target) == ("arrow", "s1", None)


def test_nested_boxes_have_owners(whiteboard):
    page = SketchBuilder()
    page.polygon("outer", [(-190, -150), (520, -150), (520, 130), (-190, 130)])
    page.polygon("middle", [(-130, -80), (130, -80), (130, 80), (-130, 80)])
    page.text("SUM", 0, 0, page.process(0, 0))
    page.process(360, 0)
    page.text("NORTH", 330, -100)
    page.arrow((133, 0), (277, 0))
    symbols = recognize(page.strokes, whiteboard).symbols
    assert [(symbol.label, symbol.owner) for symbol in symbols[:6]] == [
        ("rectangle", None), ("rectangle", "s1"), ("rectangle", "s2"),
        ("text", "s3"), ("rectangle", "s1"), ("text", "s1"),
    ]  # fmt: skip
    assert (symbols[6].source, symbols[6].target) == ("s2", "s5")


@pytest.mark.parametrize("lifts", [(), (1, 2, 3)])
@pytest.mark.parametrize("word", ["", "SUM"])
def test_shapes_inside_large_frame_are_not_text(whiteboard, lifts, word):
    page = SketchBuilder()
    page.polygon("frame", [(-340, -270), (900, -270), (900, 230), (-340, 230)], lifts)
    page.process(0, 0, lifts)
    page.oval("circle", 400, 0, 50, 50)
    page.text(word, 0, 0)
    labels_and_owners = [
        (symbol.label, symbol.owner) for symbol in recognize(page.strokes, whiteboard).symbols
    ]
    assert labels_and_owners == [
        ("rectangle", None),
        ("rectangle", "s1"),
        ("circle", "s1"),
        *[("text", "s2")] * bool(word),
    ]


@pytest.mark.parametrize("is_preselected", [False, True])
def test_photo_of_lanes_keeps_its_boxes_and_arrows(whiteboard, tmp_path, monkeypatch, is_preselected):
    if is_preselected:
        monkeypatch.setattr(solution, "MAX_UNSELECTED_TRACED_FACT_COUNT", 0)
    page = SketchBuilder(tremor=0.5)
    page.polygon("pool", [(-200, -120), (900, -120), (900, 380), (-200, 380)])
    page.add("line", [page.pen((-200, 130), (900, 130))])
    for x, y in [(0, 0), (340, 0), (680, 0), (680, 260), (340, 260)]:
        page.text("START", x, y, page.process(x, y))
    for path in [
        ((80, 0), (260, 0)),
        ((420, 0), (600, 0)),
        ((680, 35), (680, 225)),
        ((600, 260), (420, 260)),
    ]:
        page.arrow(*path)
    photo = tmp_path / "lanes.png"
    photo.write_bytes(encode_image(render_strokes(*fit_strokes(page.strokes, 1400)), "PNG"))
    diagram = recognize(photo, whiteboard, transcribe=False)
    boxes = {symbol.owner for symbol in diagram.symbols if symbol.label == "text"}
    assert [symbol.label for symbol in diagram.symbols if symbol.id in boxes] == ["rectangle"] * 5
    arrows = [symbol for symbol in diagram.symbols if symbol.label == "arrow"]
    assert (
        len({(arrow.source, arrow.target) for arrow in arrows if {arrow.source, arrow.target} < boxes}) == 4
    )
    assert diagram.optimal != is_preselected
    box = min(boxes)
    corrected = correct(photo, whiteboard, box, label="diamond")
    assert [symbol.label for symbol in corrected.symbols if symbol.corrected] == ["diamond"]


@pytest.mark.parametrize(
    "paths",
    [
        [[(0, 0), (300, 0), (275, -15), (300, 0), (275, 15)]],
        [*([(x, 0), (x + 20, 0)] for x in range(0, 300, 40)), [(280, -12), (300, 0), (280, 12)]],
    ],
    ids=["no pen lift", "dashes"],
)
def test_estimated_ports_are_at_the_tail_and_the_tip(paths):
    pen = SketchBuilder(tremor=0).pen
    page = Page.from_sketch(Sketch.from_strokes([pen(*path, step=2) for path in paths]), unit=100)
    fragments = Fragments.from_page(page, np.ones(len(page), dtype=bool))
    ports = estimate_link_ports(frozenset(range(len(fragments))), fragments)
    positions = page.to_file_coordinates(np.array([ports[end].position for end in ("source", "target")]))
    np.testing.assert_allclose(positions, [(0, 0), (300, 0)], atol=8)


def test_name_beside_a_small_circle_belongs_to_it(whiteboard):
    page = SketchBuilder()
    page.oval("circle", 0, 0, 28, 28)
    page.text("START", 0, 55)
    page.text("SUM", 330, 0, page.process(330, 0))
    page.arrow((31, 0), (247, 0))
    circle, name, *_ = recognize(page.strokes, whiteboard, transcribe=False).symbols
    assert (circle.label, name.label, name.owner) == ("circle", "text", circle.id)


def test_distant_notes_in_a_frame_stay_apart(whiteboard):
    page = SketchBuilder()
    page.polygon("frame", [(-200, -220), (620, -220), (620, 220), (-200, 220)])
    page.process(0, 0), page.process(400, 0)
    page.text("NORTH", 0, -160), page.text("START", 400, 160)
    frame, _, _, *notes = recognize(page.strokes, whiteboard, transcribe=False).symbols
    assert [(note.label, note.owner) for note in notes] == [("text", frame.id)] * 2


def test_arrow_of_irregular_dashes_is_dashed(whiteboard):
    page = SketchBuilder()
    page.process(0, 0), page.process(460, 0)
    dashes = [
        page.pen((x, 0), (x + length, 0)) for x, length in zip(range(86, 370, 48), (36, 9) * 3, strict=True)
    ]
    page.add("arrow", [*dashes, page.pen((358, -12), (376, 0), (358, 12))])
    assert not find_dash_chains(page.strokes)
    *_, arrow = recognize(page.strokes, whiteboard, transcribe=False).symbols
    assert (arrow.label, arrow.source, arrow.target, arrow.line_style) == ("arrow", "s1", "s2", "dashed")


def test_recall_on_real_flow_charts(real_ink):
    recalls = measure_recall(sorted(real_ink.glob("*.inkml"))[::4])
    assert recalls["text"] > 0.95
    assert min(recalls[label] for label in ("process", "data", "arrow")) > 0.85
