import numpy as np
import pytest

from inklogic import LimitError, Sketch, recognize
from inklogic.geometry.primitives.finder import find_primitives
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from tests.support.drawing import SketchBuilder, draw_flow_chart


@pytest.fixture
def pen():
    return SketchBuilder(tremor=0.5).pen


def split_strokes(*strokes):
    page = Page.from_sketch(Sketch.from_strokes(strokes))
    return Fragments.from_page(page, np.ones(len(page), dtype=bool))


def list_primitive_strokes(kind, *strokes):
    fragments = split_strokes(*strokes)
    return [
        fragments.strokes(primitive.fragments)
        for primitive in find_primitives(fragments)
        if primitive.kind == kind
    ]


def sample_arc(first, last, width=60, height=60):
    angle = np.radians(np.linspace(first, last, 60))
    return np.column_stack([width * np.cos(angle), height * np.sin(angle)])


def test_single_stroke_rectangle_yields_four_lines(pen):
    assert list_primitive_strokes("line", pen((0, 0), (160, 0), (160, 80), (0, 80), (0, 0))) == [[0]] * 4


def test_sparse_stroke_is_split_at_its_original_points():
    spans = split_strokes([(0, 0), (160, 0), (160, 80), (0, 80)]).file_spans
    assert spans == [(0, 0, 1), (0, 2, 2), (0, 3, 3)]


@pytest.mark.parametrize("second_start", [115, 70], ids=["gap", "overlap"])
def test_collinear_strokes_merge_into_one_line(pen, second_start):
    assert [0, 1] in list_primitive_strokes("line", pen((0, 0), (100, 0)), pen((second_start, 2), (210, 2)))


def test_line_excludes_hook(pen):
    fragments = split_strokes(pen((8, 12), (0, 0), (200, 0), step=2))
    longest = max(
        (primitive for primitive in find_primitives(fragments) if primitive.kind == "line"),
        key=lambda primitive: np.ptp(primitive.samples),
    )
    assert len(fragments) == 2
    assert longest.fragments == {1}


def test_retrace_adds_no_length(pen):
    fragments = split_strokes(pen((0, 0), (200, 0), (40, 3)), pen((0, 90), (200, 90)))
    assert fragments.length_not_retracing([1], frozenset([0])) == 0
    assert fragments.length_not_retracing([2], frozenset([0])) == pytest.approx(fragments.lengths[2])


def test_arcs_and_ellipses_are_distinguished():
    assert list_primitive_strokes("arc", sample_arc(0, 170)) == [[0]]
    assert list_primitive_strokes("ellipse", sample_arc(0, 170)) == []
    assert [0] in list_primitive_strokes("ellipse", sample_arc(0, 400, width=120))
    assert [0, 1] in list_primitive_strokes("ellipse", sample_arc(90, 265), sample_arc(85, -85))


def test_curve_continues_across_pen_lift(pen):
    assert [0, 1] in list_primitive_strokes("curve", pen((0, 0), (150, 0)), pen((152, 150), (152, 6)))


def test_low_pen_speed_marks_blunt_corner():
    along = np.linspace(-100, 100, 101)
    points = np.column_stack([along, np.where(np.abs(along) < 30, 30 - np.abs(along), 0) * 0.2])
    steady, slowing = np.arange(101.0), np.cumsum(1 + 8 * np.exp(-((along / 8) ** 2)))
    cuts = [
        [span.last for span in split_strokes(np.column_stack([points, times])).file_spans]
        for times in (steady, slowing)
    ]
    assert cuts[0] == [100]
    assert cuts[1] == [pytest.approx(50, abs=2), 100]


def test_fragments_partition_the_points():
    strokes = [[], *draw_flow_chart().strokes, [(5, 5)], [(7, 7)] * 3]
    points = [
        (stroke, point)
        for stroke, first, last in split_strokes(*strokes).file_spans
        for point in range(first, last + 1)
    ]
    assert points == [(index, point) for index, stroke in enumerate(strokes) for point in range(len(stroke))]


@pytest.mark.parametrize(
    "stroke",
    [[(0, 0), (4e9, 0)], np.linspace((0, 0), (4e9, 0), 50), [(0, 0), (4e5, 100)] * 50],
    ids=["two points", "straight", "zigzag"],
)
def test_one_stroke_past_the_length_limit_is_refused(flowchart, stroke):
    with pytest.raises(LimitError, match="limit of 100,000 units"):
        recognize([*draw_flow_chart().strokes, stroke], flowchart)


@pytest.mark.parametrize("offset", [(-313.7, 91.3), (1e6, -1e7)])
def test_primitives_are_invariant_under_translation(offset):
    strokes = [*draw_flow_chart().strokes, np.array([(5.0, 5.0)])]
    original, moved = (
        [(primitive.kind, fragments.spans(primitive.fragments)) for primitive in find_primitives(fragments)]
        for fragments in (split_strokes(*strokes), split_strokes(*(stroke + offset for stroke in strokes)))
    )
    assert moved == original
