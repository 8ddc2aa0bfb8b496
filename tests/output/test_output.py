from dataclasses import replace
from xml.etree.ElementTree import fromstring

from inklogic import Sketch, Span, diagram_svg, recognize
from inklogic.output.text import describe_ink, format_diagram_table


def test_svg_contains_all_strokes_labels_and_links(diagram):
    root = fromstring(diagram_svg(diagram))
    groups = {group.findtext("{*}title"): group for group in root.iterfind(".//{*}g[{*}title]")}
    assert sum(len(group.findall("{*}path")) for group in groups.values()) == len(diagram.sketch.strokes)
    assert (
        groups["s6 process"].get("stroke")
        == groups["s12 process"].get("stroke")
        != groups["s3 data"].get("stroke")
    )
    assert "s5 arrow s1>s3" in [text.text for text in root.iterfind(".//{*}text")]


def test_svg_draws_dots(diagram, flowchart):
    dotted = recognize([*diagram.sketch.strokes, [(600, 50)], [(700, 50)] * 3, []], flowchart)
    assert len(fromstring(diagram_svg(dotted)).findall(".//{*}g[{*}title]/{*}path")) == 64


def test_empty_diagram_renders(flowchart):
    empty = recognize([], flowchart)
    assert fromstring(diagram_svg(empty)).find(".//{*}path") is None
    assert format_diagram_table(empty) == "the strokes: 0 strokes, 0 symbols"


def test_user_text_is_escaped(diagram):
    name = "<script>&\x1b[2J"
    renamed = replace(
        diagram, sketch=replace(diagram.sketch, file=name), symbols=(replace(diagram.symbols[0], label=name),)
    )
    assert fromstring(diagram_svg(renamed)).findtext("{*}title") == "<script>&\\x1b[2J"
    assert "\x1b" not in format_diagram_table(renamed)


def test_describe_ink_formats_stroke_ranges():
    sketch = Sketch.from_strokes([[(0, 0)] * 5] * 7)
    ink = [Span(0, 0, 4), Span(1, 0, 4), Span(2, 0, 4), Span(3, 1, 2), Span(6, 0, 4)]
    assert describe_ink(ink, sketch) == "0-2, 3[1:2], 6"
