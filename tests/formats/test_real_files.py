import csv
import re

import pytest

import inklogic
from inklogic import InkError
from inklogic.formats.sources import read_pages
from tests.support.apps import WRITERS

REFUSED = {"inkml/fc_a__writer1_1.inkml": "unbound prefix"}


@pytest.fixture(scope="module")
def formats(real_ink):
    return real_ink.parents[2] / "formats"


@pytest.mark.parametrize(
    "app", ["excalidraw", "inkml", "quickdraw", "remarkable", "svg", "tldraw", "xournal"]
)
def test_stroke_counts_match_the_manifest(formats, app):
    with (formats / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith(app)]
    rows = [row for row in rows if "sample-1" not in row["file"]]  # tracing its fills takes seconds
    assert rows
    for row in rows:
        if cause := REFUSED.get(row["file"]):
            with pytest.raises(InkError, match=cause):
                read_pages(formats / row["file"])
            continue
        pages = read_pages(formats / row["file"])
        freehand_count = sum(
            not page.get_pen(index).is_ready_made for page in pages for index in range(len(page.strokes))
        )
        listed = re.search(r"(\d+) (freedraw|traces|lines|draw shapes|strokes|drawings)", row["contents"])
        if not listed:
            assert freehand_count > 20
        elif listed[2] == "drawings":
            assert len(pages) == int(listed[1])
        else:
            remains = re.search(r"numbered from (\d+)", str(pages[0].notices))
            assert (int(remains[1]) if remains else freehand_count) == int(listed[1]), row["file"]


@pytest.mark.parametrize(
    ("name", "expected_colors"),
    [
        ("pdf/goodparse__Test4.pdf", 5),
        ("pdf/pdf.js__rotated_ink.pdf", 1),
        ("rnote/rnote__v0-6-0-test.rnote", 2),
        ("rnote/rnote__v0-15-0-test.rnote", 2),
    ],
)
def test_visible_pens_of_pdf_and_rnote_files(formats, name, expected_colors):
    page = read_pages(formats / name)[-1]
    colors = {pen.colour for pen, stroke in zip(page.pens, page.strokes, strict=True) if len(stroke)}
    assert len(colors) == expected_colors


def test_office_ink_is_not_stretched(formats):
    """The declared resolutions differ by a third, and are not those of the points."""
    (page,) = read_pages(formats / "inkml" / "InkMLjs__ink1.xml")
    assert page.stored == ()


def recognize_symbols(ink, domain):
    return [
        (symbol.label, symbol.ink, symbol.source, symbol.target)
        for symbol in inklogic.recognize(ink, domain).symbols
    ]


@pytest.fixture(scope="module")
def ten_sketches(real_ink, flowchart):
    smallest = sorted(real_ink.glob("*.inkml"), key=lambda path: (path.stat().st_size, path))[:10]
    return [(inklogic.read_inkml(path).strokes, recognize_symbols(path, flowchart)) for path in smallest]


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith("xopp")])
def test_every_format_gives_the_symbols_of_the_inkml(ten_sketches, flowchart, save, name):
    for strokes, expected in ten_sketches:
        assert recognize_symbols(save(WRITERS[name](strokes), name), flowchart) == expected
