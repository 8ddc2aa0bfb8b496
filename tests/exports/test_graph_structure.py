"""Link ends on text and on other links, app bindings, notes, and containers."""

import json
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from inklogic import correct_diagram, export, load_domain, recognize, to_networkx
from inklogic.core.sketch import Caption
from inklogic.formats.outlines import make_rectangle
from inklogic.recognition.interpretation.edges import build_edges
from tests.layout.test_typed_and_ready_made import draw_arrow, make_caption, make_ready_made_sketch
from tests.support.drawing import SketchBuilder
from tests.support.families import score_families
from tests.support.held_out import HELD_OUT


@pytest.fixture(scope="module")
def whiteboard():
    return load_domain("whiteboard")


def draw_box(x, y, width=160, height=80):
    return np.add(make_rectangle(width, height), (x - width / 2, y - height / 2))


def draw_line(*points):
    return np.array(points, dtype=float)


def list_named_edges(diagram):
    graph = to_networkx(diagram)
    return sorted(
        (graph.nodes[a]["name"], graph.nodes[b]["name"], text) for a, b, text in graph.edges(data="text")
    )


def list_drawio_edges(diagram):
    cells = {cell.get("id"): cell for cell in fromstring(export(diagram, "drawio")).iter("mxCell")}
    ends = [(cell.get("source"), cell.get("target")) for cell in cells.values() if cell.get("edge")]
    return sorted((cells[a].get("value"), cells[b].get("value")) for a, b in ends if a and b)


def test_arrow_ends_on_typed_text_and_keeps_its_side_label(whiteboard):
    strokes = [draw_box(0, 0), *draw_arrow((84, 0), (300, 0)), *draw_arrow((350, 20), (350, 200))]
    captions = [("A", 0, 0), ("B", 350, 0), ("C", 350, 220), ("go", 190, -18)]
    diagram = recognize(
        make_ready_made_sketch(strokes, *(make_caption(*row) for row in captions)), whiteboard
    )
    assert list_named_edges(diagram) == [("A", "B", "go"), ("B", "C", None)]
    assert list_drawio_edges(diagram) == [("A", "B"), ("B", "C")]
    assert diagram.to_dict()["edges"][0] == {
        "links": ["s2"],
        "source": "s1",
        "target": "c2",
        "heads": ["target"],
    }
    assert not recognize(diagram.sketch, "flowchart").faults
    assert correct_diagram(diagram, "s2", target="nothing").edges[0].target is None


def test_arrow_ends_on_handwriting(flowchart):
    page = SketchBuilder()
    page.text("ONE", 0, 0, page.process(0, 0))
    page.arrow((83, 0), (290, 0))
    page.text("DONE", 350, 0)
    diagram = recognize(page.strokes, flowchart, transcribe=False)
    (edge,) = diagram.edges
    assert (diagram.symbol(edge.target).label, diagram.symbol(edge.target).owner) == ("text", None)


def test_paragraphs_beside_an_arrow_are_notes(flowchart):
    page = SketchBuilder()
    page.text("ONE", 0, 0, page.process(0, 0))
    page.text("TWO", 0, 400, page.process(0, 400))
    page.arrow((0, 38), (0, 362))
    for row, word in enumerate(["MORESUMS", "WORDSAND", "SHAPESTO", "PRESSDOWN"]):
        page.text(word, 115, 150 + 34 * row)
    diagram = recognize(page.strokes, flowchart, transcribe=False)
    assert diagram.edges[0].links[0] not in {symbol.owner for symbol in diagram.symbols}
    strokes = [draw_box(0, 0), draw_box(0, 400), *draw_arrow((0, 44), (0, 356))]
    paragraph = Caption(
        "This step can take a while,\nso it runs in the background\novernight.", 10, 160, 200, 230
    )
    assert not recognize(make_ready_made_sketch(strokes, paragraph), flowchart).caption_owners


@pytest.mark.parametrize("is_merge", [False, True], ids=["fork", "merge"])
def test_branching_arrows_keep_all_their_ends(whiteboard, is_merge):
    strokes = [draw_box(0, 0), draw_box(-300, 400), draw_box(300, 400), draw_line((-300, 200), (300, 200))]
    if is_merge:
        strokes += [*draw_arrow((0, 200), (0, 44)), *(draw_line((x, 356), (x, 200)) for x in (-300, 300))]
    else:
        strokes += [
            draw_line((0, 44), (0, 200)),
            *draw_arrow((-300, 200), (-300, 356)),
            *draw_arrow((300, 200), (300, 356)),
        ]
    captions = make_caption("A", 0, 0), make_caption("B", -300, 400), make_caption("C", 300, 400)
    diagram = recognize(make_ready_made_sketch(strokes, *captions), whiteboard)
    expected = [("B", "A"), ("C", "A")] if is_merge else [("A", "B"), ("A", "C")]
    assert [edge[:2] for edge in list_named_edges(diagram)] == expected
    assert list_drawio_edges(diagram) == expected


# The lines without a head, and then the arrows, between A at the top and B and C below it.
BRANCHED_INK = {
    "fork with a bar": (
        [[(0, 38), (0, 165)], [(-260, 165), (260, 165)]],
        [[(-260, 165), (-260, 292)], [(260, 165), (260, 292)]],
    ),
    "fork from a corner": (
        [],
        [[(0, 38), (0, 165), (-260, 165), (-260, 292)], [(0, 165), (260, 165), (260, 292)]],
    ),
    "fork with diagonals": ([[(0, 38), (0, 150)]], [[(0, 150), (-240, 292)], [(0, 150), (240, 292)]]),
    "merge in one stroke": ([[(-260, 292), (-260, 165), (260, 165), (260, 292)]], [[(0, 165), (0, 38)]]),
}


@pytest.mark.parametrize("head", ["apart", "joined"])
@pytest.mark.parametrize("layout", BRANCHED_INK)
def test_collinear_branches_of_a_flow_chart_keep_all_their_ends(flowchart, layout, head):
    page, (lines, arrows) = SketchBuilder(), BRANCHED_INK[layout]
    for x, y in (0, 0), (-260, 330), (260, 330):
        page.text("SUM", x, y, page.process(x, y))
    page.add("arrow", [page.pen(*line, step=3) for line in lines])
    for path in arrows:
        page.arrow(*path, head=head)
    diagram = recognize(page.strokes, flowchart, transcribe=False)
    top, *lower = (symbol.id for symbol in diagram.symbols if symbol.label == "process")
    expected = [(node, top) if layout.startswith("merge") else (top, node) for node in lower]
    assert sorted(edge[1:3] for edge in diagram.edges) == sorted(expected)
    assert "unrecognised" not in {symbol.label for symbol in diagram.symbols}


def test_lines_without_heads_meet_at_a_junction():
    ends = {("l1", "source"): "A", ("l1", "target"): "B", ("l2", "source"): "l1", ("l2", "target"): "C"}
    edges = build_edges({"l1": [], "l2": []}, ends)
    assert [edge[1:3] for edge in edges] == [("A", "j1"), ("B", "j1"), ("C", "j1")]


def test_cycle_of_links_on_links_terminates_with_loose_ends():
    ends = {("l1", "source"): "l2", ("l2", "source"): "l1", ("l1", "target"): "A"}
    edges = build_edges({"l1": ["target"], "l2": ["target"]}, ends)
    assert [edge[1:3] for edge in edges] == [(None, "A"), (None, None)]


def test_arrow_from_a_marriage_line_gives_the_child_both_parents():
    page = SketchBuilder()
    page.process(0, 0)
    page.oval("female", 420, 0, 80, 40)
    page.process(210, 280)
    page.add("marriage", [page.pen((83, 0), (337, 0))])
    page.arrow((210, 2), (210, 240))
    records = export(recognize(page.strokes, "family_tree"), "gedcom").decode()
    assert records.count(" FAM\n") == 1
    assert "1 HUSB @S1@\n1 WIFE @S2@\n1 CHIL @S3@\n1 MARR Y" in records


def test_a_person_drawn_over_another_replaces_it():
    page = SketchBuilder()
    page.oval("female", 0, 0, 72, 30)
    page.oval("female", 420, 0, 80, 40)
    page.add("marriage", [page.pen((83, 0), (337, 0))])
    page.process(0, 0)
    diagram = recognize(page.strokes, "family_tree")
    diagram = correct_diagram(diagram, "s1", label="female")
    assert [symbol.label for symbol in diagram.symbols] == ["female", "female", "marriage", "male"]
    records = export(diagram, "gedcom").decode()
    assert records.count(" INDI\n") == 2
    assert "1 HUSB @S4@\n1 WIFE @S2@\n1 MARR Y" in records


def test_excalidraw_bindings_win_over_distance(whiteboard, tmp_path):
    def make_box(name, x, y):
        box = {
            "id": name,
            "type": "rectangle",
            "x": x,
            "y": y,
            "width": 160,
            "height": 80,
            "strokeColor": "#000",
        }
        return [box, box | {"id": f"{name}-text", "type": "text", "text": name, "containerId": name}]

    arrow = {
        "id": "arrow",
        "type": "arrow",
        "x": 165,
        "y": 40,
        "points": [[0, 0], [230, 0]],
        "strokeColor": "#000",
    }
    arrow |= {"startBinding": {"elementId": "A"}, "endBinding": {"elementId": "C"}}
    elements = [*make_box("A", 0, 0), *make_box("B", 400, 0), *make_box("C", 400, 100), arrow]
    (path := tmp_path / "page.excalidraw").write_text(
        json.dumps({"type": "excalidraw", "elements": elements})
    )
    diagram = recognize(path, whiteboard)
    assert list_named_edges(diagram) == [("A", "C", None)]
    assert diagram.symbol(diagram.symbols[-1].target).text == "C"


def test_nested_boxes_become_containers(whiteboard):
    strokes = [draw_box(0, 0), draw_box(0, 0, 400, 240), draw_box(0, 0, 700, 480)]
    captions = make_caption("leaf", 0, 0), make_caption("inner", 0, -95), make_caption("outer", 0, -210)
    diagram = recognize(make_ready_made_sketch(strokes, *captions), whiteboard)
    lines = [line.strip() for line in export(diagram, "mermaid").decode().splitlines()]
    assert lines[1:6] == ['subgraph s3["outer"]', 'subgraph s2["inner"]', 's1["leaf"]', "end", "end"]
    dot = export(diagram, "dot").decode()
    assert dot.index("cluster_s3") < dot.index("cluster_s2") < dot.index('"leaf"') < dot.index("}")
    cells = {cell.get("id"): cell for cell in fromstring(export(diagram, "drawio")).iter("mxCell")}
    assert [cells[name].get("parent") for name in ("s1", "s2", "s3")] == ["s2", "s3", "1"]
    assert ["container=1" in cells[name].get("style") for name in ("s1", "s2")] == [False, True]
    assert [float(cells["s1"][0].get(axis)) for axis in "xy"] == pytest.approx([120, 80], abs=3)


def test_every_arrow_of_a_real_tldraw_board_has_both_ends(real_ink, whiteboard):
    diagram = recognize(real_ink.parents[2] / "formats/tldraw/docker_with_aws__notes.tldr", whiteboard)
    arrows = {  # the one freehand arrow starts and ends on the same caption
        symbol.id
        for symbol in diagram.symbols
        if symbol.label == "arrow" and diagram.sketch.get_pen(symbol.ink[0].stroke).is_ready_made
    }
    assert {edge.links[0] for edge in diagram.edges if edge.source and edge.target} >= arrows
    assert len(arrows) == 16
    assert {("dist", "backend /public folder", "copy"), ("backend", "same domain", None)} <= {
        *list_named_edges(diagram)
    }


@pytest.mark.parametrize("name", ["w04-6", "w07-7"])
def test_gedcom_of_a_real_family_tree_has_the_labeled_families(real_ink, name):
    file = real_ink.parents[1] / "family_tree" / "dev" / f"{name}.inkml"
    assert score_families(file, HELD_OUT["family_tree"]) == (3, 3, 3)
