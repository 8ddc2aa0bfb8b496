"""Less common constructs of each format."""

import json
import zlib
from base64 import b64encode

import pytest

from inklogic import InkError, Span
from inklogic.formats.labeled_inkml import read_labeled
from tests.support import apps

DEFINITIONS = (
    '<definitions><traceGroup xml:id="g"><trace xml:id="a">0 0,1 0,2 0</trace><trace>5 5,6 6</trace>'
    '</traceGroup><traceView xml:id="v" traceDataRef="#a" from="2"/></definitions>'
)


def get_points(sketch):
    return [(stroke.round(3) + 0).tolist() for stroke in sketch.strokes]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<traceView traceDataRef="#a"/><traceView traceDataRef="a" to="2"/>', [[[0, 0], [1, 0], [2, 0]]]),
        ('<traceGroup><traceView traceDataRef="#a" from="2" to="2"/></traceGroup>', [[[1, 0]]]),
        ('<traceView traceDataRef="#g" from="1:3" to="2:1"/>', [[[2, 0]], [[5, 5]]]),
        ('<traceView traceDataRef="#v" from="2"/>', [[[2, 0]]]),
        ('<trace xml:id="t">7 7</trace><traceView traceDataRef="#t"/>', [[[7, 7]]]),
        (
            '<trace xml:id="t" continuation="begin">1 1</trace><trace>9 9</trace>'
            '<trace xml:id="u" continuation="middle" priorRef="#t">2 2</trace>'
            '<trace continuation="end" priorRef="#u">3 3</trace>',
            [[[1, 1], [2, 2], [3, 3]], [[9, 9]]],
        ),
    ],
)
def test_inkml_views_and_continuations(read, body, expected):
    assert get_points(read(f"<ink>{DEFINITIONS}{body}</ink>")) == expected


def test_labels_index_into_the_joined_stroke(save):
    traces = '<trace xml:id="t" continuation="begin">1 1,2 2</trace>'
    traces += '<trace xml:id="u" continuation="end" priorRef="#t">3 3,4 4</trace>'
    views = '<traceView traceDataRef="#u" from="2"/><traceView traceDataRef="#a" from="2"/>'
    group = f'<traceGroup><annotation type="truth">line</annotation>{views}</traceGroup>'
    (symbol,) = read_labeled(save(f"<ink>{DEFINITIONS}{traces}{group}</ink>")).symbols
    assert symbol.ink == (Span(0, 3, 3), Span(1, 0, 1))


@pytest.mark.parametrize(
    "content",
    [
        "layer,stroke,x,y\nA,1,0,0\n,,1,1\n,2,2,2\nB,3,3,3\n,3,4,4",
        "layer,pen_down,x,y\nA,0,9,9\n,1,0,0\n,1,1,1\n,0,9,9\n,1,2,2\nB,0,9,9\n,1,3,3\n,1,4,4",
    ],
)
def test_csv_layer_applies_to_the_following_rows(read, content):
    assert get_points(read(content, layer="A")) == [[[0, 0], [1, 1]], [[2, 2]], []]


@pytest.mark.parametrize(
    "stroke",
    [
        {"points": [{"x": "1", "y": "2.5", "t": "1000"}], "width": "3"},
        {"points": [["1", 2.5, "1970-01-01T00:00:01Z"]], "width": "3px"},
        {"x": ["1"], "y": ["2,5"], "t": ["1000"], "width": 3},
    ],
)
def test_json_numbers_may_be_strings(read, stroke):
    sketch = read(json.dumps([stroke]))
    assert (get_points(sketch), sketch.pens[0].width) == ([[[1, 2.5, 1000]]], 3)


def test_unusable_json_times_give_a_notice(read):
    sketch = read('[[{"x": 1, "y": 2, "t": "noon"}]]')
    assert get_points(sketch) == [[[1, 2]]]
    assert "left out the times" in sketch.notices[0]


def test_app_numbers_may_be_strings_and_errors_name_the_field(read):
    rectangle = {"type": "rectangle", "x": "1", "width": "4", "height": "2", "angle": "0", "strokeWidth": "2"}
    shape = apps.make_tldraw_shape("geo", "1", "0", {"rotation": "0"}, geo="rectangle", w="4", h="2")
    for content in (apps.make_excalidraw(rectangle), apps.make_tldraw(shape)):
        assert get_points(read(content)) == [[[1, 0], [5, 0], [5, 2], [1, 2], [1, 0]]]
    with pytest.raises(InkError, match="'angle' is 'steep'"):
        read(apps.make_excalidraw(rectangle | {"angle": "steep"}))


@pytest.mark.parametrize(("flip", "first_corner"), [("flipX", [62, 0]), ("flipY", [38, 100])])
def test_tldraw_flips(read, flip, first_corner):
    shape = apps.make_tldraw_shape("geo", geo="rhombus", w=100, h=100, **{flip: True})
    assert get_points(read(apps.make_tldraw(shape)))[0][0] == first_corner


@pytest.mark.parametrize(
    ("anchors", "expected"),
    [
        ([(0.5, 0.5), (0.5, 0.5)], [[100, 50], [200, 50], [200, 250], [300, 250]]),
        ([(0.5, 1), (0, 0.5)], [[50, 100], [50, 250], [300, 250]]),
        ([(0.5, 0), (0.5, 0)], [[50, 0], [50, -36], [350, -36], [350, 200]]),
    ],
)
def test_tldraw_elbow_arrow_leaves_by_its_bound_sides(read, anchors, expected):
    boxes = [
        apps.make_tldraw_shape("geo", x, y, geo="rectangle", w=100, h=100) for x, y in ((0, 0), (300, 200))
    ]
    start, end = (
        {"boundShapeId": f"shape:{index}", "isPrecise": True, "normalizedAnchor": {"x": x, "y": y}}
        for index, (x, y) in enumerate(anchors)
    )
    arrow = apps.make_tldraw_shape("arrow", kind="elbow", start=start, end=end)
    assert get_points(read(apps.make_tldraw(*boxes, arrow)))[2] == expected


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ([[50, 100], [300, 250]], [[50, 100], [50, 250], [300, 250]]),
        ([[50, 105], [50, 150], [99, 150], [99, 250], [295, 250]], None),
    ],
)
def test_excalidraw_elbow_arrow_is_rerouted_only_if_stale(read, stored, expected):
    size = {"type": "rectangle", "width": 100, "height": 100}
    arrow = {"type": "arrow", "elbowed": True, "points": stored}
    arrow["startBinding"] = {"elementId": "a", "fixedPoint": [0.5, 1]}
    arrow["endBinding"] = {"elementId": "b", "fixedPoint": [0, 0.5]}
    content = apps.make_excalidraw(size | {"id": "a"}, size | {"id": "b", "x": 300, "y": 200}, arrow)
    assert get_points(read(content))[2] == (expected or stored)


@pytest.mark.parametrize("container", ["svg", "png"])
def test_excalidraw_export_is_read_from_its_embedded_scene(read, container):
    scene = apps.make_excalidraw({"type": "text", "text": "é"}).replace(b"\\u00e9", "é".encode())
    envelope = {"encoding": "bstring", "compressed": True, "encoded": zlib.compress(scene).decode("latin-1")}
    payload = json.dumps(envelope, ensure_ascii=False).encode("latin-1")
    if container == "png":
        chunk = b"application/vnd.excalidraw+json\0" + payload
        content = b"\x89PNG\r\n\x1a\n" + len(chunk).to_bytes(4) + b"tEXt" + chunk + bytes(4)
    else:
        comments = "<!-- payload-type:application/vnd.excalidraw+json --><!-- payload-version:2 -->"
        encoded = b64encode(payload).decode()
        content = apps.make_svg(f"{comments}<!-- payload-start -->{encoded}<!-- payload-end -->")
    assert [caption.text for caption in read(content).captions] == ["é"]


def test_rmc_segments_are_joined_whatever_their_style(read):
    styles = ["stroke:#222;stroke-width:1", "stroke:#eee;stroke-width:-1", "stroke:#222;opacity:0"]
    segments = "".join(
        f'<polyline style="fill:none;{style}" points="{x},0 {x + 1},0"/>' for x, style in enumerate(styles)
    )
    sketch = read(
        apps.make_svg(f'<g id="p1"><g id="CrdtId(0, 1)"><g id="CrdtId(0, 11)">{segments}</g></g></g>')
    )
    assert (get_points(sketch), sketch.pens[0].colour) == ([[[0, 0], [1, 0], [2, 0], [3, 0]]], "#222222")
