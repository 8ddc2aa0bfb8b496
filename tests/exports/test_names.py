"""Any text stays text in every format."""

import gzip
import json
import random
import re
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import fromstring

import networkx
import pytest
from ged4py import GedcomReader

from inklogic import export, recognize
from inklogic.output.exports.writers.mermaid import _quote_label
from tests.support import typed
from tests.support.drawing import SketchBuilder

LINES = [
    "say \"hi\" 'there' <b>x</b> ]]> &amp; \\N \\",
    "end",
    ".end",
    "0 TRLR @S1@",
    "endmodule */ `define x",
    "} --> {$x_1$ %% #35; direction LR é",
]
NAME = "\n".join(LINES)


@pytest.fixture(scope="module")
def chart(domain):
    return recognize(typed.chart(*["\r\n".join(LINES)] * 3), domain("flowchart"), transcribe=False)


def assign_name(diagram, placeholder):
    """Return `diagram` with NAME in place of a text. A caption that long beside a line would be a note."""
    symbols = (
        replace(symbol, text=NAME) if symbol.text == placeholder else symbol for symbol in diagram.symbols
    )
    return replace(
        diagram, symbols=tuple(symbols), caption_owners={}, sketch=replace(diagram.sketch, captions=())
    )


def test_xml_and_json_escape_text(chart):
    assert [element.text for element in fromstring(export(chart, "svg")).iterfind(".//{*}text")] == LINES * 3
    cells = [
        element for element in fromstring(export(chart, "drawio")).iter("mxCell") if element.get("value")
    ]
    assert [(element.get("value"), "html" in element.get("style")) for element in cells] == [
        (NAME, False)
    ] * 3
    assert [element.text for element in fromstring(gzip.decompress(export(chart, "xopp"))).iter("text")] == [
        NAME
    ] * 6
    assert [element.text for element in fromstring(export(chart, "inkml")).iter("caption")] == [NAME] * 3
    assert [
        element["text"]
        for element in json.loads(export(chart, "excalidraw"))["elements"]
        if "text" in element
    ] == [NAME] * 3
    assert networkx.read_graphml(BytesIO(export(chart, "graphml"))).nodes["s1"]["name"] == NAME


def test_control_characters_are_escaped(domain):
    diagram = recognize(typed.chart("a\x00\x1b[2J\udc80"), domain("flowchart"))
    for format_name in ("svg", "excalidraw", "drawio", "tikz", "mermaid", "dot", "graphml", "inkml"):
        assert re.search(r"x00.{1,20}x1b", export(diagram, format_name).decode()), format_name


def test_graphviz_escapes_text(chart, tool):
    root = fromstring(tool("dot", "-Tsvg", "a.dot", a_dot=export(chart, "dot")))
    assert [element.text for element in root.iterfind(".//{*}g[@id='node1']/{*}text")] == LINES


def test_mermaid_escapes_text(chart, domain, mermaid):
    (labels,) = mermaid(export(chart, "mermaid"))
    (edge_labels,) = mermaid(
        export(assign_name(recognize(typed.chart(), domain("flowchart")), "yes"), "mermaid")
    )
    assert ["".join(text.split()) for text in (labels["s1"], labels["c3"], edge_labels["L_s3_s5_0"])] == [
        "".join(NAME.split())
    ] * 3


def test_mermaid_escapes_only_active_characters(domain, mermaid):
    inert = "docker build . -t my_app: a < b & c > d; #1 *x* 50% $5 (y) [z]"
    assert inert.encode() in export(recognize(typed.chart(inert), domain("flowchart")), "mermaid")
    pieces = [*'"`#;&<>\\$%:{}*_n', "lt", "35", "br", "fa:fa-car", "style", "direction TB", "$$", "%%{"]
    generator = random.Random(0)
    texts = [inert, *("".join(generator.choices(pieces, k=4)) for _ in range(300))]
    nodes = "\n".join(f"n{index}[{_quote_label(text)}]" for index, text in enumerate(texts))
    (labels,) = mermaid(f"flowchart LR\n{nodes}".encode())
    assert ["".join(labels[f"n{index}"].split()) for index in range(len(texts))] == [
        "".join(text.split()) for text in texts
    ]


def test_tikz_compiles_and_keeps_the_text(domain, tool):
    diagram = recognize(typed.chart("count-- a,,b 'q'", NAME, "x ≤ λ₁ ≠ Σ² → ж 😀"), domain("flowchart"))
    tool("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex", a_tex=export(diagram, "tikz"))
    printed = tool("pdftotext", "a.pdf", "-")
    for expected in ("count-- a,,b 'q'", "≤", "λ", "[U+0436]", "} --> {$x_1$ %% #35;", "<b>x</b>"):
        assert expected in printed


def test_spice_sanitizes_names(domain, tool):
    diagram = assign_name(recognize(typed.divider(texts=("12", "2k", "1k", "out")), domain("circuit")), "out")
    printed = tool("ngspice", "-b", "a.cir", a_cir=export(diagram, "spice"))
    assert re.search(r"^\s*say_hi\S+\s+4.0+e\+00", printed, re.MULTILINE)


def test_verilog_sanitizes_names(domain, tool):
    module = export(
        assign_name(recognize(typed.half_adder(("module", "2 + 2", "S", "module_")), domain("logic")), "S"),
        "verilog",
    )
    tool("iverilog", "-g2012", "-Wall", "a.v", a_v=module)
    assert len(set(re.search(rb"module sketch\((.*)\);", module)[1].split(b", "))) == 4
    assert json.dumps(NAME, ensure_ascii=False) in module.decode()


def test_gedcom_escapes_text(domain):
    page = SketchBuilder()
    page.oval("female", 0, 0, 66, 40), page.oval("female", 260, 0, 66, 40)
    diagram = recognize(typed.sketch(page, typed.caption(NAME, 0, 0)), domain("family_tree"))
    with GedcomReader(BytesIO(export(diagram, "gedcom"))) as reader:
        named, _ = reader.records0("INDI")
        assert named.sub_tag_value("NOTE").replace("@@", "@") == NAME
