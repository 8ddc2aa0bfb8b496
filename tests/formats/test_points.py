import json

import pytest

from inklogic import InkError
from inklogic.core.sketch import Pen
from inklogic.formats.sources import read_pages

STROKES = [[[1.5, 2], [3, 4]], [[5, 6]]]
RECORDS = [{"Stroke": n, "X": x, "Y": y} for n, stroke in enumerate(STROKES) for x, y in stroke]


@pytest.mark.parametrize(
    "content",
    [
        "stroke,x,y\n0,1.5,2\n0,3,4\n1,5,6",
        "\ufeffMy drawing;;\r\n\r\nY;X (mm);Stroke ID\r\n2;1,5;a\r\n;;\r\n4;3;a\r\n6;5;b\r\n",
        'sep=,\n"stroke", "x", "y",\n0,"1,5",2,\n,3,4,\n1,5,6,',
        "stroke\tx\ty\r0\t1.5\t2\r0\t3\t4\r1\t5\t6".encode("utf-16"),
        "stroke,x,y,note\n0,1.5,2,é\n1,5,6,\n0,3,4,".encode("cp1252"),
        "x,y,pen_down\n1.5,2,1\n\n3,4,TRUE\n9,9,0\n5,6,1",
        "x,y\r\r\n1.5,2\r\r\n3,4\r\r\n\r\r\n5,6\r\r\n",
        "stroke,x,y\n,mm,mm\n0,1.5,2\n0,3,4\n1,5,6",
        "stroke,x,y\n0,1.5,2\n0,3,4\n1,5,6\nTotal,9.5,12\n",
        "1.5 2\n3  4\n\n5 6\n",
        json.dumps(STROKES, indent=2),
        json.dumps({"Strokes": [{"points": stroke} for stroke in STROKES]}).encode("utf-8-sig"),
        json.dumps([[{"x": x, "y": y, "pressure": 1} for x, y in stroke] for stroke in STROKES]),
        json.dumps([{"x": [1.5, 3], "y": [2, 4]}, {"x": [5], "y": [6]}]),
        json.dumps(RECORDS),
        "\r\n".join(map(json.dumps, RECORDS)),
        "\n\n".join(map(json.dumps, STROKES)),
    ],
)
def test_csv_and_json_dialects_give_the_same_strokes(read, content):
    assert [stroke.tolist() for stroke in read(content).strokes] == STROKES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0,1,2\n0,3,4", "columns have no names"),
        ("line,x,y\n0,1,2", "no column says where strokes end; if 'line'"),
        ('stroke,x,y\n0,"1,234",2', "the ',' in 1,234 may mark decimals or thousands"),
        ("stroke;x;y\n0;1.234;2,5", "in 1.234 may mark"),
        ("// ink\n[]", "starts with a comment"),
        ("stroke;x;y\n0;1.234,5;2", "no thousands separators"),
        ("stroke,x,y\n0,1,5,2", "line 2: 4 values for 3 columns"),
        ("stroke,x,y\n\n0,NaN,2", "line 3: x is 'NaN'"),
        ("stroke,x,y\n0,1", "line 2: y is empty"),
        ("stroke,x,X,y\n", "both give the x"),
        ('[{"x": [1, 2], "y": [1]}]', "different numbers of x, y"),
        ("[[[1, 2]], [[1, NaN]]]", "stroke 1 has a value that is not a number"),
        ("[[[1, 2]],]", "not valid JSON .*line 1, column"),
    ],
)
def test_ambiguous_file_error_names_the_cause(read, content, cause):
    with pytest.raises(InkError, match=cause):
        read(content)


def test_pages_pens_and_dates_in_a_table(save):
    rows = [
        "page,stroke,x,y,time,color,width",
        "1,0,1,2,1970-01-01T00:00:01Z,red,3",
        "2,0,3,4,1970-01-01 00:00:02,,",
    ]
    first, second = read_pages(save("\n".join(rows)))
    assert (first.strokes[0].tolist(), first.pens) == ([[1, 2, 1000]], (Pen("#ff0000", 3),))
    assert (second.strokes[0].tolist(), second.page) == ([[3, 4, 2000]], 2)


def test_unusable_times_are_left_out_with_a_notice(read):
    sketch = read("stroke,x,y,t\n0,1,2,5\n0,3,4,noon")
    assert (sketch.strokes[0].shape, sketch.notices) == (
        (2, 2),
        ("left out the times, since one of them is 'noon'",),
    )


def test_each_line_of_quick_draw_is_a_page(save):
    line = json.dumps({"word": "a", "drawing": [[[1, 2], [3, 4], [0, 9]]]})
    pages = read_pages(save(f"{line}\n{line}\n"))
    assert [page.strokes[0].tolist() for page in pages] == [[[1, 3, 0], [2, 4, 9]]] * 2
