"""The neat picture as SVG, with a group for each symbol."""

from xml.etree.ElementTree import Element, SubElement

from inklogic.core.printable import printable
from inklogic.geometry.drawing.canvas import serialize_svg
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from inklogic.output.exports.neat.picture import Path, Style
from inklogic.output.exports.writers.paths import format_number, iterate_steps

MARGIN = 20
FONT = "Helvetica, Arial, sans-serif"


def write_page(context: ExportContext) -> str:
    picture = build_picture(context)
    low, high = picture.bounds
    x, y, width, height = map(format_number, (*(low - MARGIN), *(high - low + 2 * MARGIN)))
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=width, height=height)
    root.set("viewBox", f"{x} {y} {width} {height}")
    SubElement(root, "title").text = printable(context.title)
    SubElement(root, "rect", x=x, y=y, width=width, height=height, fill="white")
    lines = SubElement(root, "g", {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"})
    groups: dict[str, Element] = {}
    for symbol, path, style in picture.iterate_paths():
        if symbol.id not in groups:
            groups[symbol.id] = SubElement(lines, "g", {"id": symbol.id, "class": printable(symbol.label)})
        _add_path(groups[symbol.id], path, style)
    for text in picture.texts:
        anchor, offset = ("middle", 0) if text.align == "center" else ("start", -text.size[0] / 2)
        font = {"font-family": FONT, "font-size": format_number(text.font_size), "text-anchor": anchor}
        group = SubElement(root, "g", font, fill=text.colour)
        for line, baseline in text.baselines():
            SubElement(
                group, "text", x=format_number(text.center[0] + offset), y=format_number(baseline)
            ).text = line
    return serialize_svg(root)


def _add_path(parent: Element, path: Path, style: Style) -> None:
    data = [f"M{format_number(path.points[0, 0])} {format_number(path.points[0, 1])}"]
    data += [
        "LC"[len(step) > 1] + " ".join(map(format_number, step.ravel().tolist()))
        for step in iterate_steps(path)
    ]
    element = SubElement(parent, "path", d=" ".join(data) + " Z" * path.is_closed, stroke=style.color)
    element.set("stroke-width", format_number(style.width))
    if path.is_filled:
        element.set("fill", style.color)
    elif style.is_dashed:
        element.set(
            "stroke-dasharray", f"{format_number(4 * style.width)} {format_number(3.5 * style.width)}"
        )
