import json
import sys

import numpy as np
import pytest

from inklogic import InkError
from inklogic.core.sketch import Caption, Pen
from inklogic.formats.sources import read_pages
from inklogic.formats.xournal import NEAT_LAYER
from tests.support import apps
from tests.support.apps import (
    make_excalidraw,
    make_remarkable,
    make_svg,
    make_tldraw,
    make_tldraw_shape,
    make_xournal,
    make_xournal_stroke,
)

LINE = [[0, 0], [10, 0]]


def get_points(sketch):
    return [(stroke.round(3) + 0).tolist() for stroke in sketch.strokes]


def get_extent(stroke):
    return [*stroke.min(axis=0).round(1), *stroke.max(axis=0).round(1)]


def make_context(name, x, y, range_attribute=""):
    channels = "".join(f'<channel name="{axis}" {range_attribute}/>' for axis in "XY")
    properties = "".join(
        f'<channelProperty channel="{axis}" name="resolution" value="{value}" units="1/{unit}"/>'
        for axis, (value, unit) in zip("XY", (x, y), strict=True)
    )
    source = f"<traceFormat>{channels}</traceFormat><channelProperties>{properties}</channelProperties>"
    return f'<context xml:id="{name}"><inkSource>{source}</inkSource></context>'


def test_inkml_difference_encoding(read):
    sketch = read("""<ink><trace>1125 18432,'23'43,"7"-8,3-5</trace></ink>""")
    assert get_points(sketch) == [[[1125, 18432], [1148, 18475], [1178, 18510], [1211, 18540]]]


def test_inkml_units_become_those_of_the_first_x(read):
    contexts = make_context("a", (100, "cm"), (50, "cm")) + make_context("b", (1, "mm"), (1, "in"))
    traces = '<trace contextRef="#a">1 1</trace><trace contextRef="#b">1 1</trace>'
    sketch = read(f"<ink><definitions>{contexts}</definitions>{traces}</ink>")
    assert get_points(sketch) == [[[1, 2]], [[10, 254]]]
    assert [stroke.tolist() for stroke in sketch.stored] == [[[1, 1]]] * 2


def test_inkml_resolution_is_ignored_for_points_out_of_range(read):
    screen = make_context("a", (40, "cm"), (30, "cm"), 'max="1366"')
    assert get_points(read(f"<ink>{screen}<trace>5000 5000</trace></ink>")) == [[[5000, 5000]]]


def test_inkml_brushes_are_inherited(read):
    def brush(name, more="", **properties):
        parts = (f'<brushProperty name="{k}" value="{v}" units="mm"/>' for k, v in properties.items())
        return f'<brush xml:id="{name}" {more}>{"".join(parts)}</brush>'

    brushes = brush("a", color="#FF0000", width=2) + brush("b", 'brushRef="#a"', rasterOp="maskPen")
    traces = '<traceGroup brushRef="#a"><trace>1 1</trace><trace brushRef="#b">2 2</trace></traceGroup>'
    sketch = read(
        f"<ink><definitions>{brushes}</definitions>{make_context('c', (10, 'mm'), (10, 'mm'))}{traces}</ink>"
    )
    assert (get_points(sketch), sketch.pens) == ([[[1, 1]], []], (Pen("#ff0000", 20),) * 2)
    assert sketch.notices == ("left out 1 highlighter stroke",)


def test_xournal_pens_text_and_notices(read):
    strokes = make_xournal_stroke(LINE, "highlighter") + make_xournal_stroke(
        LINE, "pen", "blue", "2 1", 'style="dot"'
    )
    text = '<text size="10" x="5" y="6" color="#ff0000ff">a &lt; b</text>'
    sketch = read(make_xournal(f'<background type="pdf"/><layer>{strokes}{text}<image/></layer>'))
    assert (get_points(sketch), sketch.get_pen(1)) == ([[], LINE], Pen("#3333cc", 2, True))
    assert sketch.captions == (Caption("a < b", 5, 6, 32.5, 18.5, "#ff0000"),)
    assert sketch.notices == ("left out 1 PDF background, 1 image, 1 highlighter stroke",)


def test_the_neat_layer_of_an_export_is_read_only_if_picked(read):
    content = make_xournal(
        "".join(f'<layer name="{n}">{make_xournal_stroke(LINE)}</layer>' for n in ("a", NEAT_LAYER))
    )
    assert (get_points(read(content)), get_points(read(content, layer=2))) == ([LINE, []], [[], LINE])


def test_whiteout_erases_only_what_was_drawn_before_it(read):
    eraser = make_xournal_stroke([[5, -5], [5, 5]], "eraser", width=2)
    covered, after = make_xournal_stroke([[5, 1], [5, 2]]), make_xournal_stroke(LINE)
    sketch = read(make_xournal(f"<layer>{after}{covered}{eraser}{after}</layer>"))
    assert get_points(sketch) == [[], [], [], LINE, [[0, 0], [3.75, 0]], [[6.25, 0], [10, 0]]]
    assert "numbered from 4" in sketch.notices[1]


def test_remarkable_layers_tools_and_text(read):
    lines = [(LINE, "FINELINER_2", 3), ([], "FINELINER_2", 3), (LINE, "HIGHLIGHTER_2", 30)]
    content = make_remarkable(("Ink", True, lines), ("Draft", False, lines[:1]), text="one\ntwo")
    sketch = read(content)
    assert (get_points(sketch), sketch.get_pen(0)) == ([LINE, [], []], Pen("#4e69c9", 3))
    assert [caption.text for caption in sketch.captions] == ["one", "two"]
    assert sketch.notices == ("left out 1 deleted stroke, 1 highlighter stroke, 1 hidden stroke",)
    assert get_points(read(content, layer="draft")) == [[], [], LINE]


def test_a_missing_library_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "rmscene", None)
    with pytest.raises(InkError, match="extra 'remarkable'"):
        read(b"reMarkable .lines file, version=6".ljust(43))


def test_excalidraw_shapes_arrows_and_labels(read):
    text = {"type": "text", "text": "y\nes", "originalText": "yes", "width": 20, "height": 10}
    sketch = read(
        make_excalidraw(
            {"type": "freedraw", "points": LINE, "isDeleted": True},
            {
                "type": "rectangle",
                "x": 10,
                "width": 40,
                "height": 20,
                "angle": np.pi / 2,
                "strokeColor": "red",
            },
            {"type": "arrow", "id": "a", "y": 50, "points": [[0, 0], [100, 0]], "strokeStyle": "dashed"},
            text | {"containerId": "a", "x": 900},
            text | {"isDeleted": True},
            {"type": "image"},
        )
    )
    assert get_extent(sketch.strokes[1]) == [20, -10, 40, 30]
    assert get_points(sketch)[2:] == [[[0, 50], [100, 50]], [[78, 39], [100, 50], [78, 61]]]
    assert sketch.pens[1:3] == (Pen("#ff0000", None, False, True), Pen(None, None, True, True))
    assert sketch.captions == (Caption("yes", 40, 45, 60, 55),)
    assert sketch.notices == ("left out 1 deleted text, 1 image, 1 deleted stroke",)


def test_the_items_of_an_excalidraw_library_are_pages(save):
    item = json.loads(make_excalidraw({"type": "line", "points": LINE}))
    pages = read_pages(save(json.dumps({"type": "excalidrawlib", "libraryItems": [item, item]})))
    assert [(page.page, get_points(page)) for page in pages] == [(1, [LINE]), (2, [LINE])]


@pytest.mark.parametrize(
    ("segment", "version"),
    [
        ({"points": [{"x": 1, "y": 2}, {"x": 2, "y": 0}]}, 2),
        ({"points": "ADwAQAA4AEAAAAA4"}, 3),
        ({"path": "AACAPwAAAEAAAAA/ADwAwAAA"}, 4),
        ({"path": "AACAPwAAAEAAPADA", "dim": 2}, 5),
    ],
)
def test_tldraw_encodings(read, segment, version):
    shape = make_tldraw_shape("draw", 10, 10, segments=[segment], scaleX=-2)
    assert get_points(read(make_tldraw(shape, version=version))) == [[[8, 12], [6, 10]]]


def test_tldraw_frames_order_and_bound_arrows(read):
    words = {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "hi"}]}]}
    stale = {"x": 0, "y": 0}
    binding = {"typeName": "binding", "type": "arrow", "fromId": "shape:0", "toId": "shape:2"}
    content = make_tldraw(
        make_tldraw_shape("arrow", 0, 125, {"index": "b9z"}, start=stale, end=stale, arrowheadEnd="arrow"),
        make_tldraw_shape("frame", 300, 100, {"rotation": np.pi / 2}, name="Plan"),
        make_tldraw_shape("geo", 0, 0, {"parentId": "shape:1"}, geo="rectangle", w=50, h=100, richText=words),
        make_tldraw_shape("highlight", segments=[]),
        binding | {"props": {"terminal": "end", "isPrecise": False, "normalizedAnchor": stale}},
    )
    sketch = read(content)
    assert get_extent(sketch.strokes[0]) == [200, 100, 300, 150]
    assert get_points(sketch)[1:3] == [[], [[0, 125], [200, 125]]]
    (caption,) = sketch.captions
    assert (caption.text, round(caption.left + caption.right)) == ("hi", 500)
    assert list(map(len, read(content, layer="Plan").strokes)) == [5, 0, 0, 0]


def test_a_tldraw_arrow_bends_to_its_right(read):
    arrow = make_tldraw_shape("arrow", start={"x": 0, "y": 0}, end={"x": 100, "y": 0}, bend=20)
    assert get_extent(read(make_tldraw(arrow)).strokes[0]) == [0, 0, 100, 20]


@pytest.mark.parametrize(
    "name", ["ellipse", "oval", "hexagon", "star", "cloud", "heart", "rhombus-2", "arrow-up", "check-box"]
)
def test_tldraw_shapes_fill_their_box(read, name):
    sketch = read(make_tldraw(make_tldraw_shape("geo", 5, 5, geo=name, w=80, h=30, growY=10)))
    assert get_extent(sketch.strokes[0]) == [5, 5, 85, 45]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<path d="m1 1h4v2z"/>', [1, 1, 5, 3]),
        ('<path d="M0 0C0 4 4 4 4 0"/>', [0, 0, 4, 3]),
        ('<path d="M0 0Q2 4 4 0"/>', [0, 0, 4, 2]),
        ('<path d="M0 0a2 2 0 014 0"/>', [0, -2, 4, 0]),
        ('<g transform="translate(10)"><line x2="4" transform="rotate(90)"/></g>', [10, 0, 10, 4]),
        ('<rect x="1" width="1in" height="4" rx="1"/>', [1, 0, 97, 4]),
        ('<circle cx="5" r="2"/>', [3, -2, 7, 2]),
        ('<polygon points="0,0 2-1 4,0"/>', [0, -1, 4, 0]),
        ('<defs><line id="a" x2="4"/></defs><use href="#a" x="1" transform="scale(2)"/>', [2, 0, 10, 0]),
        ('<svg x="1" width="8" height="8" viewBox="0 0 2 2"><line x2="2" y2="1"/></svg>', [1, 0, 9, 4]),
    ],
)
def test_svg_geometry(read, body, expected):
    (stroke,) = read(make_svg(body, 'fill="none" stroke="black"')).strokes
    assert get_extent(stroke) == expected


def test_svg_styles_text_and_notices(read):
    sketch = read(
        make_svg(
            "<style>path { stroke: blue; fill: none } .a { stroke: red; stroke-dasharray: 2 }</style>"
            '<rect width="50" height="50" fill="#eee"/><path class="a" stroke="green" d="M0 0h1M5 5h1"/>'
            '<path style="display: none" d="M0 0h1"/><path opacity=".4" stroke-width="9" d="M0 0h9"/>'
            '<text x="9" y="20" font-size="10"><tspan>a</tspan><tspan x="9" dy="10">b</tspan></text>',
            'viewBox="0 0 50 50"',
        )
    )
    assert (list(map(len, sketch.strokes)), sketch.get_pen(1)) == ([2, 2, 0, 0], Pen("#ff0000", 1, True))
    assert sketch.captions == (Caption("a\nb", 9, 10, 14.5, 35, "#000000"),)
    assert sketch.notices == ("left out 1 background, 1 hidden stroke, 1 highlighter stroke",)


def test_svg_layers_markers_and_pressure(read):
    pieces = '<path d="M0 0h5" stroke-width="1"/><path d="M5 0h5" stroke-width="1.2"/>'
    arrow = '<marker id="m"><path d="M0 0h1"/></marker><line y2="30" marker-end="url(#m)"/>'
    content = make_svg(f'<g id="one">{pieces}</g><g id="two">{arrow}</g>', 'fill="none" stroke="black"')
    assert get_points(read(content, layer="one")) == [[[0, 0], [5, 0], [10, 0]], [], []]
    assert get_points(read(content, layer=2))[2] == [[4, 22], [0, 30], [-4, 22]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (make_svg('<image href="a.png"/>'), "holds a picture.*supply"),
        (b"\xff\xd8\xff\xe0", "image is damaged"),
        (b"\x00\x00\x00\x18ftypheic", "image is damaged|extra 'heic'"),
        (b"%PDF-1.7", "PDF is damaged"),
        (b"reMarkable .lines file, version=5", "not of version 6"),
        (apps.make_zip("", "a.rm"), "unzip it"),
        (make_tldraw(version=6), "too new"),
        ("Dear Sir, hello", "not ink in a known format"),
        ('{"strokes": 3}', "not of ink"),
        ("[[[1, 2]", "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_file_type(read, content, cause):
    with pytest.raises(InkError, match=cause):
        read(content)
