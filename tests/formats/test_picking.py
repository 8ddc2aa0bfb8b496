import json

import pytest

import inklogic
from inklogic import InkError, InklogicError
from inklogic.core.colors import get_color_name
from inklogic.core.picking import Pick
from inklogic.formats.sources import ink_files, read_page, read_pages
from tests.support import apps
from tests.support.apps import make_xournal, make_xournal_stroke
from tests.support.drawing import draw_flow_chart


def make_square(x, colour="#000000ff"):
    return make_xournal_stroke([[x, 0], [x + 50, 0], [x + 50, 50], [x, 50], [x, 0]], color=colour)


NOTEBOOK = make_xournal(
    f'<layer name="Plan">{make_square(-90)}{make_square(0, "blue")}</layer>'
    f"<layer>{make_square(90, '#e03131ff')}</layer>",
    "<layer/>",
    f'<layer>{make_square(0)}<text x="20" y="20" size="9">go</text></layer>',
)


@pytest.mark.parametrize(
    ("pick", "expected"),
    [
        ({}, [0, 1, 2]),
        ({"layer": "plan"}, [0, 1]),
        ({"layer": 2}, [2]),
        ({"colour": "Blue"}, [1]),
        ({"colour": ["black", "#E03131"]}, [0, 2]),
        ({"region": (-50, -9, 130, 99)}, [1, 2]),
        ({"region": (-50, -9, 130, 99), "layer": 1}, [1]),
    ],
)
def test_picked_strokes_keep_their_numbers(read, pick, expected):
    sketch = read(NOTEBOOK, page=1, **pick)
    assert (len(sketch.strokes), [n for n in range(3) if len(sketch.strokes[n])]) == (3, expected)


@pytest.mark.parametrize(
    ("pick", "cause"),
    [
        ({}, "2 pages have ink; pick one"),
        ({"page": 4}, "no page 4; it has 3 pages"),
        ({"layer": "x"}, "its layers are 1 Plan, 2"),
        ({"colour": "green"}, "its colours are black #000000, blue #3333cc, red #e03131"),
        ({"region": (500, 0, 600, 9)}, "its ink fills -90,0,140,50"),
        ({"region": (9, 0, 1, 9)}, "LEFT < RIGHT"),
        ({"colour": "loud"}, "not a colour"),
    ],
)
def test_empty_pick_error_lists_the_alternatives(read, pick, cause):
    with pytest.raises(InklogicError, match=cause):
        read(NOTEBOOK, **pick)


def test_app_palette_colors_map_to_names():
    colors = {
        "black": "#1d1d1d #1e1e1e",
        "grey": "#9fa8b2 #868e96",
        "blue": "#3333cc #4465e9 #1971c2 #00c0ff #002e99",
        "green": "#099268 #2f9e44 #a1d87d",
        "red": "#e03131 #b33e39 #f87777",
        "orange": "#e16919 #f08c00",
        "yellow": "#ffff00 #f7e851",
        "purple": "#ae3ec9 #6741d9",
    }
    assert {name: set(map(get_color_name, values.split())) for name, values in colors.items()} == {
        n: {n} for n in colors
    }


def test_directory_listing_logs_skipped_files(save, tmp_path, caplog):
    files = {"a.xopp": NOTEBOOK, "b.csv": "x,y\n1,z", "c.svg": "<svg/>", "d.json": "[[[1, 2]]]"}
    others = {"a.svg": "<svg/>", "e.csv": "name,age", "f.json": "{}", "g.txt": "", "h.xml": "<html/>"}
    for name, content in (files | others | {"a.xopp.corrections.json": ""}).items():
        save(content, name)
    assert ink_files(tmp_path) == [str(tmp_path / name) for name in files]
    assert caplog.messages == [f"inklogic: {tmp_path}: passed over {', '.join(others)}"]


def test_overlong_path_raises_ink_error():
    with pytest.raises(InkError, match="a: "):
        read_pages(*ink_files("a" * 300))


def test_a_line_for_each_page_from_standard_input(spawn):
    options = ("--page", "1,3", "--region", "-10,-10,60,60", "--format", "json")
    done = spawn("recognize", *options, "-", input=NOTEBOOK.decode())
    pages = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(page["page"], page["symbols"][0]["ink"]) for page in pages] == [
        (1, [[1, 0, 4]]),
        (3, [[0, 0, 4]]),
    ]
    assert done.stderr == "inklogic: -, page 1: left out 2 unpicked strokes\n"


def test_convert_keeps_everything_and_overwrites_nothing(run, save, tmp_path):
    source = save(NOTEBOOK, "a.xopp")
    assert run("convert", source, "b.inkml", "--colour", "black").returncode == 0
    for page in read_pages(source, Pick(colour="black")):
        copy = read_page(tmp_path / f"b-{page.page}.inkml")
        assert [s.tolist() for s in copy.strokes] == [s.tolist() for s in page.strokes]
        assert (copy.pens, copy.captions) == (page.pens, page.captions)
    before = (tmp_path / "b-1.inkml").read_bytes()
    assert "not written over" in run("convert", "b-1.inkml", "b-1.inkml").stderr
    assert (tmp_path / "b-1.inkml").read_bytes() == before


def test_labels_need_inkml(save, flowchart):
    with pytest.raises(InkError, match="not InkML; 'inklogic convert'"):
        inklogic.evaluate([save(apps.write_svg(draw_flow_chart().strokes))], flowchart)
