"""Graphs and genealogies, read by Graphviz, Mermaid, networkx and ged4py."""

import json
from dataclasses import replace
from io import BytesIO

import networkx
import pytest
from ged4py import GedcomReader

from inklogic import export, recognize, to_networkx
from tests.support import schematics, typed
from tests.support.drawing import SketchBuilder, draw_flow_chart


@pytest.fixture(scope="module")
def chart(domain):
    return recognize(typed.chart(), domain("flowchart"), transcribe=False)


def test_graph_has_nodes_edges_and_attributes(chart):
    graph = to_networkx(chart)
    assert dict(graph.nodes(data="name")) == {
        "s1": "Mix",
        "s3": "decision s3",
        "s5": "data s5",
        "c3": "a note",
    }
    assert list(graph.edges(keys=True, data="text")) == [("s1", "s3", "s2", None), ("s3", "s5", "s4", "yes")]
    assert graph.nodes["s1"].items() >= {"colour": typed.RED, "pen_width": 4, "dashed": True}.items()
    assert dict(networkx.read_graphml(BytesIO(export(chart, "graphml"))).nodes(data=True)) == dict(
        graph.nodes(data=True)
    )


def test_nets_are_nodes_and_signals_run_forwards(domain):
    graph = to_networkx(recognize(typed.half_adder(), domain("logic")))
    names = {
        node: attributes.get("text") or attributes["label"] for node, attributes in graph.nodes(data=True)
    }
    assert sorted(f"{names[a]} {names[b]}" for a, b in graph.edges()) == [
        "A and",
        "A xor",
        "B and",
        "B xor",
        "and C",
        "xor S",
    ]


def test_dangling_arrow_gets_a_loose_end_node(domain):
    page = draw_flow_chart()
    page.arrow((575, 500), (700, 500))
    graph = to_networkx(recognize(page.strokes, domain("flowchart")))
    assert [graph.in_degree(node) for node, kind in graph.nodes(data="kind") if kind == "loose_end"] == [1]


def test_graphviz_parses_shapes_and_edges(chart, tool):
    layout = json.loads(tool("dot", "-Tjson0", "a.dot", a_dot=export(chart, "dot")))
    step, decision, data, _ = layout["objects"]
    assert [element["shape"] for element in (step, decision, data)] == ["box", "diamond", "parallelogram"]
    assert (step["color"], step["penwidth"], step["style"]) == (typed.RED, "4.0", "dashed")
    assert [(edge["tail"], edge["head"], edge["label"]) for edge in layout["edges"]] == [
        (0, 1, ""),
        (1, 2, "yes"),
    ]


def test_mermaid_renders_nodes_and_edges(chart, domain, mermaid):
    others = [recognize(draw().strokes, domain(name)) for name, draw in schematics.PAGES.items()]
    flow, *rest = mermaid(*(export(element, "mermaid") for element in (chart, *others)))
    assert flow == {
        "s1": "Mix",
        "s3": "decision s3",
        "s5": "data s5",
        "c3": "a note",
        "L_s1_s3_0": "",
        "L_s3_s5_0": "yes",
    }
    lines = {line.strip() for line in export(chart, "mermaid").decode().splitlines()}
    assert lines >= {'s1["Mix"]', 's3{"decision s3"}', 's5[/"data s5"/]', "s1 --> s3", 's3 -->|"yes"| s5'}
    edge_counts = [sum(key.startswith("L_") for key in labels) for labels in rest]
    assert edge_counts == [to_networkx(diagram).number_of_edges() for diagram in others]


def test_graph_keeps_every_text_of_the_drawing(chart):
    changes = {"s1": {"text": "Stir", "corrected": True}, "s5": {"text": "input"}, "s6": {"text": "READ"}}
    symbols = [replace(symbol, **changes.get(symbol.id, {})) for symbol in chart.symbols]
    symbols.append(replace(symbols[-1], id="s7", owner=None, text="free note"))
    names = dict(to_networkx(replace(chart, symbols=tuple(symbols))).nodes(data="name"))
    assert (names["s1"], names["s5"], names["s7"]) == ("Stir\nMix", "input\nREAD", "free note")


def test_gedcom_groups_families(domain):
    page = SketchBuilder()
    page.text = lambda *_: None
    schematics.family_tree(drawing=page)
    people = {"Tom": (0, 0), "Ann": (260, 0), "Sam": (540, 0), "Roy": (0, 240), "May": (240, 240)}
    sketch = typed.sketch(page, *(typed.caption(name, *position) for name, position in people.items()))
    content = export(recognize(sketch, domain("family_tree")), "gedcom")
    assert b"\n1 MARR Y\n1 DIV\n" in content
    with GedcomReader(BytesIO(content)) as reader:
        families = [
            [[element.name.format() for element in family.sub_tags(tag)] for tag in ("HUSB", "WIFE", "CHIL")]
            + [family.sub_tag("DIV") is not None]
            for family in reader.records0("FAM")
        ]
        *_, may, unnamed = reader.records0("INDI")
        assert (may.sex, may.father.name.format(), may.mother.name.format()) == ("F", "Tom", "Ann")
        assert "PLACEHOLDER" in unnamed.sub_tag_value("NOTE")
        assert families == [
            [["Tom"], ["Ann"], ["Roy", "May"], False],
            [["Sam"], ["Ann"], [unnamed.name.format()], True],
        ]
