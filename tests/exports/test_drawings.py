"""The neat picture, and the formats that show it."""

import gzip
import json
import re
from xml.etree.ElementTree import fromstring, tostring

import numpy as np
import pytest
import shapely

from inklogic import Sketch, correct, export, export_formats, read_inkml, recognize
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from tests.support import military, schematics, typed
from tests.support.drawing import SketchBuilder, draw_flow_chart


@pytest.fixture(scope="module")
def chart(domain):
    return recognize(typed.chart(), domain("flowchart"), transcribe=False)


def build_neat_picture(diagram):
    return build_picture(ExportContext.from_diagram(diagram))


def is_orthogonal(points):
    return bool((np.abs(np.diff(points, axis=0)).min(axis=1) < 1e-6).all())


def test_figures_keep_position_and_size_and_are_aligned(chart):
    step, decision, data = build_neat_picture(chart).figures.values()
    assert np.r_[step.center, step.size] == pytest.approx([200, 100, 160, 70], abs=8)
    assert np.r_[decision.center, decision.size] == pytest.approx([208, 300, 170, 110], abs=8)
    assert (step.center[0], data.center[1]) == pytest.approx(decision.center)
    assert is_orthogonal(step.paths[0].flat)


@pytest.mark.parametrize("name", ["flowchart", "circuit", "logic"])
def test_connectors_are_orthogonal_and_attached(domain, name):
    diagram = recognize(schematics.PAGES.get(name, draw_flow_chart)().strokes, domain(name))
    picture = build_neat_picture(diagram)
    ends = [(element.ends[end], element.points[end]) for element in picture.connectors for end in (0, -1)]
    symbols = {element.id for element in diagram.symbols}
    gaps = [
        picture.figures[name].outline.distance(shapely.Point(point))
        for name, point in ends
        if name in symbols
    ]
    assert len(gaps) == (sum(len(net.terminals) for net in diagram.nets) or 12)
    assert max(gaps) < 0.5
    assert all(is_orthogonal(element.points) for element in picture.connectors)


def test_only_junctions_get_dots(domain):
    figures = build_neat_picture(recognize(typed.half_adder(), domain("logic"))).figures.values()
    dots = sorted(element.center.tolist() for element in figures if element.look.filled)
    assert np.array(dots) == pytest.approx(np.array([(45, 60), (90, -15)]), abs=8)


@pytest.mark.parametrize("degrees", [90, 270])
def test_battery_keeps_its_orientation(domain, degrees):
    battery = build_neat_picture(recognize(typed.divider(degrees=degrees), domain("circuit"))).figures["s1"]
    long_plate = max(battery.shape, key=lambda path: np.ptp(path.flat))
    assert (long_plate.flat[0, 1] < 0) == (degrees == 90)


def test_handwriting_moves_whole_with_its_owner(chart):
    (writing,) = build_neat_picture(chart).ink_groups
    drawn = np.concatenate([chart.sketch.strokes[span.stroke] for span in writing.symbol.ink])
    shifts = np.concatenate([stroke.points for stroke in writing.strokes]) - drawn
    assert np.ptp(shifts, axis=0).max() < 1e-9
    assert 1 < abs(shifts[0, 1]) < 12


def test_unrecognised_ink_is_kept_as_it_was(write_domain):
    page = SketchBuilder()
    page.oval("ring", 0, 0, 50, 50)
    page.add("other", [page.pen((200, 0), (300, 40), (210, 80), (320, 100))])
    (leftover,) = build_neat_picture(
        recognize(page.strokes, write_domain("shape ring:\n    ellipse a\n    closed a    required"))
    ).ink_groups
    assert leftover.symbol.label == "unrecognised"
    assert np.array_equal(leftover.strokes[0].points, page.strokes[1])


def test_taught_shape_is_straightened(domain):
    (figure,) = build_neat_picture(
        recognize(military.generate_strokes("infantry", tremor=1), domain("military"))
    ).figures.values()
    assert [len(path.points) for path in figure.shape] == [2] * 6
    assert sum(np.abs(np.diff(path.points, axis=0)).min() < 0.1 for path in figure.shape) == 4


def test_svg_keeps_pens_and_text(chart):
    root = fromstring(export(chart, "svg"))
    step = root.find(".//{*}g[@class='process']/{*}path").attrib
    assert (step["stroke"], step["stroke-width"], "stroke-dasharray" in step) == (typed.RED, "4", True)
    assert [element.text for element in root.iterfind(".//{*}text")] == ["Mix", "yes", "a note"]


def test_excalidraw_binds_arrows_and_groups_handwriting(chart):
    elements = {element["id"]: element for element in json.loads(export(chart, "excalidraw"))["elements"]}
    step, arrow = elements["s1"], elements["s2"]
    assert [step[key] for key in ("type", "strokeColor", "strokeWidth", "strokeStyle")] == [
        "rectangle",
        typed.RED,
        4,
        "dashed",
    ]
    assert (arrow["startBinding"]["elementId"], arrow["endBinding"]["elementId"]) == ("s1", "s3")
    assert [(element["type"], element["id"]) for element in step["boundElements"]] == [
        ("arrow", "s2"),
        ("text", "t1"),
    ]
    assert elements["t1"]["containerId"] == "s1"
    handwriting = [element["groupIds"][-1:] for element in elements.values() if element["type"] == "freedraw"]
    assert handwriting == [elements["s5"]["groupIds"]] * len(chart.symbol("s6").ink)


def test_drawio_connects_edges_and_keeps_labels(chart):
    cells = {
        element.get("id"): element.attrib for element in fromstring(export(chart, "drawio")).iter("mxCell")
    }
    assert cells["s1"]["value"] == "Mix"
    assert f"strokeColor={typed.RED};strokeWidth=4;dashed=1" in cells["s1"]["style"]
    assert [(cells[element]["source"], cells[element]["target"]) for element in ("s2", "s4")] == [
        ("s1", "s3"),
        ("s3", "s5"),
    ]
    assert cells["s6-1"]["parent"] == "s5"
    assert cells["s4"]["value"] == "yes"


@pytest.mark.parametrize(
    ("corners", "style"),
    [
        ([(0, 0), (0, 120), (160, 120)], "orthogonal_triangle"),
        ([(80, 0), (0, 150), (160, 150)], "triangle"),
        ([(0, 0), (50, 100), (170, 100), (220, 0)], "shape=trapezoid"),
        ([(0, 0), (60, 100), (240, 100), (180, 0)], "shape=parallelogram"),
        ([(40, 0), (0, 130), (220, 90)], "basic.polygon"),
    ],
)
def test_drawio_uses_built_in_polygons(domain, corners, style):
    page = SketchBuilder()
    page.polygon("polygon", corners)
    cell = fromstring(export(recognize(page.strokes, domain("whiteboard")), "drawio")).find(".//*[@id='s1']")
    assert style in cell.get("style").split(";")[0]


@pytest.mark.parametrize("degrees", [90, 270])
def test_drawio_battery_keeps_its_polarity(domain, degrees):
    """The long plate of draw.io's battery is at x = 0.55."""
    root = fromstring(export(recognize(typed.divider(degrees=degrees), domain("circuit")), "drawio"))
    style = root.find(".//*[@id='s1']").get("style")
    assert "monocell_battery" in style
    angle = np.radians(float(re.search(r"rotation=([-\d.]+)", style)[1]))
    assert (np.sin(angle) * (-1 if "flipH=1" in style else 1) < 0) == (degrees == 90)


def test_tikz_uses_nodes_and_arrow_tips(chart):
    lines = export(chart, "tikz").decode().splitlines()
    assert any(
        element.startswith(r"\node[rectangle, draw=inke03131, line width=3pt, dashed") for element in lines
    )
    assert any(
        element.startswith(r"\draw[-Stealth, draw=ink1971c2") and "]s3.center);" in element
        for element in lines
    )


def test_xournal_keeps_the_users_document_under_a_new_layer(chart, domain, tmp_path):
    document = fromstring(gzip.decompress(export(chart, "xopp")))
    page = document.find("page")
    original, neat = page.findall("layer")
    assert len(original.findall("stroke")) == len(chart.sketch.strokes)
    page.remove(neat)
    original.append(fromstring('<stroke tool="highlighter" color="#ffff007f" width="9">1 2 30 2</stroke>'))
    (tmp_path / "notes.xopp").write_bytes(gzip.compress(tostring(document)))
    second_export = fromstring(
        gzip.decompress(export(recognize(tmp_path / "notes.xopp", domain("flowchart")), "xopp"))
    )
    kept, added = second_export.findall("page/layer")
    assert tostring(kept) == tostring(original)
    boxes = [np.array(layer[0].text.split(), dtype=float) for layer in (added, neat)]
    assert boxes[0] == pytest.approx(boxes[1], abs=2)


def test_labelled_ink_reads_back_with_its_pens_and_captions(chart, tmp_path):
    (file := tmp_path / "a.inkml").write_bytes(export(chart, "inkml"))
    assert (read_inkml(file).pens, read_inkml(file).captions) == (chart.sketch.pens, chart.sketch.captions)
    assert [(s.label, s.ink) for s in read_labeled(file).symbols] == [(s.label, s.ink) for s in chart.symbols]


@pytest.mark.parametrize("name", ["whiteboard", *schematics.PAGES])
def test_lone_caption_is_exported(domain, name):
    diagram = recognize(Sketch((), captions=(typed.caption("alone", 0, 0),)), domain(name))
    shown = [element for element in export_formats(domain(name)) if b"alone" in export(diagram, element)]
    assert shown == ["svg", "excalidraw", "drawio", "tikz", "mermaid", "dot", "graphml", "inkml", "json"]


def test_hand_dashed_link_becomes_one_dashed_line(write_domain):
    page = SketchBuilder()
    page.oval("ring", 0, 0, 50, 50), page.oval("ring", 320, 0, 50, 50)
    page.add("hint", [page.pen((x, 0), (x + 22, 0), step=2, tremor=0.3) for x in range(56, 260, 37)])
    shapes = (
        "shape ring:\n    ellipse a\n    closed a    required\n"
        "shape hint:\n    line a\n    dashed a    required\n"
        "    port source = a.start\n    port target = a.end\n"
        "link hint: from node to node\n"
    )
    (link,) = build_neat_picture(recognize(page.strokes, write_domain(shapes))).connectors
    assert (link.style.is_dashed, len(link.points), set(link.ends)) == (True, 2, {"s1", "s2"})


def test_corrected_text_replaces_handwriting(chart, domain, tmp_path):
    (file := tmp_path / "a.inkml").write_bytes(export(chart, "inkml"))
    corrected = correct(file, domain("flowchart"), "s6", text="Read n")
    picture = build_neat_picture(corrected)
    assert [(element.lines, element.owner, element.is_inside) for element in picture.texts][-1] == (
        ["Read n"],
        "s5",
        True,
    )
    assert picture.ink_groups == []
    assert b'"Read n"' in export(corrected, "mermaid")
