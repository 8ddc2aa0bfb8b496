import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inklogic import InkError, LimitError, Sketch, Span, read_inkml
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.formats.traces import decode_trace
from tests.support.drawing import draw_flow_chart


@pytest.fixture
def inkml(tmp_path):
    def write(body):
        (tmp_path / "a.inkml").write_text(f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>')
        return tmp_path / "a.inkml"

    return write


def make_trace_format(names):
    return "<traceFormat>" + "".join(f'<channel name="{name}"/>' for name in names) + "</traceFormat>"


def strokes(path):
    return [stroke.tolist() for stroke in read_inkml(path).strokes]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<trace>1 2, 3.5 -4,\n</trace>", [[[1, 2], [3.5, -4]]]),
        ("<trace>1e2 2E-1,3-4</trace>", [[[100, 0.2], [3, -4]]]),
        (make_trace_format("XYT") + "<trace>1 2 30,3 4 40</trace>", [[[1, 2, 30], [3, 4, 40]]]),
        (make_trace_format("FYX") + "<trace>9 2 1</trace>", [[[1, 2]]]),
        ("<trace>10 20,'1'2,\"1\"-1,0 0,!5!5</trace>", [[[10, 20], [11, 22], [13, 23], [15, 24], [5, 5]]]),
        ("<trace>1 2,* 3</trace>", [[[1, 2], [1, 3]]]),
        ('<trace/><trace type="penUp">1 1</trace><trace>2 2</trace>', [[], [], [[2, 2]]]),
        ("<traceGroup><trace>1 1</trace></traceGroup><trace>2 2</trace>", [[[1, 1]], [[2, 2]]]),
        (
            f'<definitions><context xml:id="c"><inkSource>{make_trace_format("YX")}</inkSource></context>'
            '<trace>7 7</trace></definitions><trace contextRef="#c">1 2</trace><trace>1 2</trace>',
            [[[2, 1]], [[1, 2]]],
        ),
    ],
)
def test_traces(inkml, body, expected):
    assert strokes(inkml(body)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_line_ends(tmp_path, encoding):
    page = draw_flow_chart()
    (tmp_path / "a.inkml").write_text(page.inkml(), encoding=encoding, newline="\r\n")
    assert strokes(tmp_path / "a.inkml") == [stroke.tolist() for stroke in page.strokes]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<trace>1 2,3</trace>", "stroke 0: point 1 has too few values"),
        ("<trace>1 2,NaN 4</trace>", "not a list of numbers"),
        ("<trace>1 2,1e999 4</trace>", "not a number"),
        ("<trace>1 2 3 4 5 6 7 8 9 10</trace>", "not separated by commas"),
        ('<trace contextRef="#gone">1 2</trace>', "'gone'"),
        (make_trace_format("FT") + "<trace>1 2</trace>", "no X and Y"),
    ],
)
def test_bad_traces(inkml, body, cause):
    with pytest.raises(InkError, match=f"a.inkml: .*{cause}"):
        read_inkml(inkml(body))


def test_entities_are_refused(tmp_path):
    (tmp_path / "a.inkml").write_text('<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>')
    with pytest.raises(InkError, match="entities"):
        read_inkml(tmp_path / "a.inkml")


def test_labels_survive_a_round_trip(tmp_path):
    page = draw_flow_chart()
    example = read_labeled(page.save(tmp_path / "a.inkml", labelled=True, writer="w1"))
    assert (example.symbols, example.writer) == (tuple(page.symbols), "w1")


def test_trace_view_indices_start_at_one(inkml):
    group = '<trace xml:id="t">0 0,1 1,2 2</trace>'
    group += '<traceGroup><annotation type="truth">a</annotation>{}</traceGroup>'
    view = '<traceView traceDataRef="#t" from="2" to="{}"/>'
    assert read_labeled(inkml(group.format(view.format(3)))).symbols[0].ink == (Span(0, 1, 2),)
    broken = inkml(group.format(view.format(4)))
    with pytest.raises(InkError, match="has no points"):
        read_labeled(broken)
    assert len(read_inkml(broken).strokes) == 1


@pytest.mark.parametrize("bad", [[[1, 2]], [[(1, 2), (3,)]], [[("a", "b")]], [[(1, float("nan"))]]])
def test_malformed_stroke_arrays_are_rejected(bad):
    with pytest.raises(InkError, match="stroke 0"):
        Sketch.from_strokes(bad)


def test_too_many_strokes():
    with pytest.raises(LimitError, match="20,000 strokes"):
        Sketch.from_strokes([[(0, 0)]] * 20_001)


@settings(derandomize=True, database=None)
@given(st.text("0123456789 ,.-+e'\"!*?#TF", max_size=30))
def test_any_trace_gives_points_or_a_value_error(text):
    try:
        assert decode_trace(text, [0, 1]).shape[1] == 2
    except ValueError as error:
        assert str(error)
