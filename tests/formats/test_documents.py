"""PDF, Rnote, Obsidian, reMarkable notebooks and Office files."""

import gzip
import json

import numpy as np
import pytest
import shapely

from inklogic import InkError, Pen
from inklogic.formats.sources import read_pages
from tests.support import apps

EMU = 12_700
STYLE = {"smooth": {"stroke_width": 2, "stroke_color": {"r": 1, "g": 0, "b": 0, "a": 1}}}
# One text element with the id "aaaaaaaa", compressed by lz-string 1.5.0.
COMPRESSED_SCENE = (
    "N4IgLgngDgpiBcIYA8DGBDANgSwCYCd0B3EAGiUxgFsYA7MAZwQG1RJYFwUwyQ9P0goYN7\n\n"
    "IEABnIQJ5MN06BK4EC8G4AA9kAF8AuuqA="
)


def get_points(sketch):
    return [(stroke.round(2) + 0).tolist() for stroke in sketch.strokes]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("", [[10, 280], [30, 280]]),
        ("/Rotate 90", [[20, 10], [20, 30]]),
        ("/Rotate 180", [[390, 20], [370, 20]]),
        ("/Rotate 270/CropBox[5 5 100 200]", [[180, 90], [180, 70]]),
    ],
)
def test_pdf_paths_and_annotations_follow_the_page_rotation(read, entries, expected):
    annotation = "/Annots[<</Subtype/Ink/InkList[[10 20 30 20]]/C[1 0 0]/Border[0 0 3]/Rect[0 0 40 40]>>]"
    content = apps.make_pdf("0 0 1 RG 2 0 0 2 0 0 cm 5 10 m 15 10 l S", entries + annotation)
    assert get_points(read(content)) == [expected, expected]
    assert read(content).pens == (Pen("#0000ff", 2), Pen("#ff0000", 3))
    assert get_points(read(content, layer="annotations")) == [[], expected]


def test_pdf_forms_text_highlighter_and_ruling(read):
    ruling = "q .8 G " + "".join(f"0 {y} m 400 {y} l S " for y in range(20, 300, 20)) + "Q "
    form = "q 1 0 0 1 50 100 cm /X Do Q "
    highlighter = "q /G gs 12 w 9 9 m 90 9 l S Q "
    text = "BT /F 12 Tf 50 50 Td (go) Tj 3 Tr 0 90 Td (invisible) Tj ET"
    sketch = read(apps.make_pdf(ruling + form + highlighter + text))
    assert [points for points in get_points(sketch) if points] == [[[50, 200], [60, 200]]]
    assert [caption.text for caption in sketch.captions] == ["go"]
    assert sketch.notices == ("left out 14 paper ruling strokes, 1 highlighter stroke",)


@pytest.mark.parametrize("container", ["svg", "pdf"])
def test_filled_outline_becomes_its_center_line(read, container):
    line = shapely.LineString([(50, 100), (150, 100), (150, 200), (100, 200)])
    ring = shapely.get_coordinates(line.buffer(1.5))
    if container == "svg":
        content = apps.make_svg(f'<path d="M{apps.format_points(ring, " L")}z" fill="red"/>')
    else:
        moves = [f"{x:.2f} {300 - y:.2f} {'l' if index else 'm'}" for index, (x, y) in enumerate(ring)]
        content = apps.make_pdf(f"1 0 0 rg {' '.join(moves)} f")
    sketch = read(content)
    (stroke,) = sketch.strokes
    assert shapely.hausdorff_distance(shapely.LineString(stroke), line) < 2
    assert sketch.pens[0][:2] == ("#ff0000", pytest.approx(3, abs=0.5))


def test_rnote_paths_of_both_generations(read):
    start, end = {"pos": [0, 0]}, {"pos": [8, 0]}
    current = {"start": start, "segments": [{"quadbezto": {"cp": [4, 8], "end": end}}]}
    legacy = [{"quadbez": {"start": start, "cp": [4, 8], "end": end}}]
    for path in (current, legacy):
        content = apps.make_rnote({"brushstroke": {"path": path, "style": STYLE}}, is_legacy=path is legacy)
        sketch = read(gzip.compress(content))
        assert get_points(sketch) == [[[0, 0], [2, 3], [4, 4], [6, 3], [8, 0]]]
        assert sketch.pens == (Pen("#ff0000", 2),)


@pytest.mark.parametrize(
    "transform",
    [{"affine": [0, 1, -1, 0, 10, 20]}, {"transform": {"affine": [0, 1, 0, -1, 0, 0, 10, 20, 1]}}],
)
def test_rnote_shapes_are_transformed(read, transform):
    shape = {"rect": {"cuboid": {"half_extents": [4, 1]}} | transform}
    sketch = read(apps.make_rnote({"shapestroke": {"shape": shape, "style": STYLE}}))
    assert get_points(sketch) == [[[11, 16], [11, 24], [9, 24], [9, 16], [11, 16]]]


@pytest.mark.parametrize(
    ("texts", "fence", "expected"),
    [
        ("", f"compressed-json\n{COMPRESSED_SCENE}", "Ω😀"),
        ("two\nlines ^aaaaaaaa\n\n", f"compressed-json\n{COMPRESSED_SCENE}", "two\nlines"),
        ("", "json\n" + apps.make_excalidraw({"type": "text", "text": "plain"}).decode(), "plain"),
    ],
)
def test_obsidian_note(read, texts, fence, expected):
    note = (
        f"---\nexcalidraw-plugin: parsed\n---\n## Text Elements\n{texts}%%\n## Drawing\n```{fence}\n```\n%%"
    )
    assert [caption.text for caption in read(note.replace("\n", "\r\n")).captions] == [expected]


def test_remarkable_notebook_pages_are_sorted_and_deleted_ones_skipped(save):
    entries = [
        {"id": name, "idx": {"value": position}} for name, position in zip("abcd", "zyxw", strict=True)
    ]
    entries[3]["deleted"] = {"value": 1}
    pages = {
        f"n/{name}.rm": apps.write_remarkable([[(x, 0)]]) for name, x in zip("acd", (1, 3, 4), strict=True)
    }
    content = apps.make_zip(json.dumps({"cPages": {"pages": entries}}), "n.content", pages)
    assert list(map(get_points, read_pages(save(content)))) == [[[[3, 0]]], [], [[[1, 0]]]]


def make_frame(x, y, width, height, attributes="", children=""):
    offset, extent = f'<off x="{x * EMU}" y="{y * EMU}"/>', f'<ext cx="{width * EMU}" cy="{height * EMU}"/>'
    return f"<xfrm {attributes}>{offset}{extent}{children}</xfrm>"


def make_ink(*frame):
    part = f'<contentPart r:id="i">{make_frame(*frame)}</contentPart>'
    return f"<AlternateContent><Choice>{part}</Choice><Fallback><pic/></Fallback></AlternateContent>"


def test_powerpoint_ink_is_fitted_into_its_frame_and_group(read):
    children = f'<chOff x="0" y="0"/><chExt cx="{20 * EMU}" cy="{10 * EMU}"/>'
    group_frame = make_frame(100, 100, 40, 20, 'flipH="1"', children)
    group = f"<grpSp><grpSpPr>{group_frame}</grpSpPr>{make_ink(0, 0, 20, 10)}</grpSp>"
    body = "<txBody><p><t>hi</t></p></txBody>"
    text = f'<sp><cNvSpPr txBox="1"/><spPr>{make_frame(5, 5, 90, 30)}</spPr>{body}</sp>'
    sketch = read(apps.make_office(make_ink(10, 10, 20, 10, 'rot="5400000"') + group + text))
    assert get_points(sketch) == [[[25, 5], [15, 5], [15, 25]], [[140, 100], [140, 120], [100, 120]]]
    assert ([caption.text for caption in sketch.captions], sketch.notices) == (["hi"], ())


def test_word_ink_is_positioned_by_its_anchor_and_split_by_page(save):
    position = f'<positionH relativeFrom="page"><posOffset>{30 * EMU}</posOffset></positionH>'
    position += f'<positionV relativeFrom="paragraph"><posOffset>{8 * EMU}</posOffset></positionV>'
    paragraph = f"<p><anchor>{position}{make_ink(0, 0, 20, 10)}</anchor></p>"
    pages = read_pages(
        save(apps.make_office(f'{paragraph}<p><br type="page"/></p>{paragraph}', is_word=True))
    )
    assert np.array_equal(list(map(get_points, pages)), [[[[30, 80], [30, 90], [50, 90]]]] * 2)


def test_office_file_without_ink_is_refused(read):
    with pytest.raises(InkError, match="no ink"):
        read(apps.make_zip("<document/>", "word/document.xml"))
