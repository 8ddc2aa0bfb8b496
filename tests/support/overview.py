"""Regenerate docs/overview.svg from the bundled, generated flow chart: python -m tests.support.overview"""

from pathlib import Path
from unittest.mock import patch
from xml.etree.ElementTree import SubElement, fromstring

from inklogic import diagram_svg, domains, export, recognize
from inklogic.geometry.drawing.canvas import InkCanvas, create_svg_root, serialize_svg

PANEL_WIDTH, PANEL_HEIGHT, TITLE_HEIGHT = 300, 380, 36
LABEL_FONT_SIZE = 26  # the panels are reduced to about 40%


def draw_overview():
    diagram = recognize(domains.DEMO_SKETCH, "flowchart")
    canvas = InkCanvas(diagram.sketch)
    canvas.draw_all_ink("#222222", "the ink")
    with patch("inklogic.geometry.drawing.canvas.FONT_SIZE", LABEL_FONT_SIZE):
        annotated = diagram_svg(diagram)
    panels = {
        "Ink in": canvas.to_svg(),
        "Symbols, links and text": annotated,
        "Editable diagram out": export(diagram, "svg"),
    }
    root = create_svg_root("A generated flow chart", len(panels) * PANEL_WIDTH, TITLE_HEIGHT + PANEL_HEIGHT)
    for index, (title, svg) in enumerate(panels.items()):
        left, panel = index * PANEL_WIDTH, fromstring(svg)
        panel.remove(panel.find("{*}title"))  # it has the file's path
        box = {"x": left, "y": TITLE_HEIGHT, "width": PANEL_WIDTH, "height": PANEL_HEIGHT}
        panel.attrib |= {name: str(value) for name, value in box.items()}
        for element in panel.iter():
            element.tag = element.tag.rpartition("}")[2]
        root.append(panel)
        font = {
            "font-family": "sans-serif",
            "font-size": "16",
            "font-weight": "bold",
            "text-anchor": "middle",
        }
        SubElement(root, "text", font, x=str(left + PANEL_WIDTH // 2), y="26").text = title
    return serialize_svg(root)


if __name__ == "__main__":
    (Path(__file__).parents[2] / "docs" / "overview.svg").write_text(draw_overview(), encoding="utf-8")
