"""An SVG of small drawings in a grid, each with a caption."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, get_box_center
from inklogic.core.printable import printable
from inklogic.geometry.drawing.canvas import FONT_SIZE, create_svg_root, format_path_data, serialize_svg

PANEL_SIZE, MARGIN, MAX_COLUMNS = 190, 35, 4
CELL_SIZE = PANEL_SIZE + 2 * MARGIN


class Panel:
    """One cell of the grid, scaled to fit `paths`. Its drawing methods take pixels."""

    def __init__(self, group: Element, paths: Sequence[Floats]) -> None:
        points = np.concatenate(paths)
        self.group, self.center = group, get_box_center(points)
        self.scale = PANEL_SIZE / (np.ptp(points, axis=0).max() + EPSILON)

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = (points - self.center) * self.scale + CELL_SIZE / 2
        return pixels

    def draw_line(self, pixels: Iterable[Floats], color: str, width: float = 1, dashed: bool = False) -> None:
        style = {"stroke-width": f"{width:g}", "fill": "none"}
        style |= {"stroke-dasharray": "4 3"} if dashed else {}
        SubElement(self.group, "path", style, d=format_path_data(pixels), stroke=color)

    def draw_dot(self, pixel: Floats, color: str) -> None:
        SubElement(self.group, "circle", cx=f"{pixel[0]:.1f}", cy=f"{pixel[1]:.1f}", r="2.5", fill=color)

    def draw_text(self, content: str, pixel: Floats, color: str) -> None:
        position = {"x": f"{pixel[0]:.1f}", "y": f"{pixel[1] + FONT_SIZE / 3:.1f}", "text-anchor": "middle"}
        SubElement(self.group, "text", position, fill=color).text = printable(content)


class PanelGrid:
    def __init__(self, title: str, count: int) -> None:
        self.root = create_svg_root(
            title, CELL_SIZE * min(count, MAX_COLUMNS), CELL_SIZE * -(-count // MAX_COLUMNS)
        )
        self.panel_count = 0

    def add_panel(self, caption: str, paths: Sequence[Floats]) -> Panel:
        row, column = divmod(self.panel_count, MAX_COLUMNS)
        self.panel_count += 1
        style = {"font-family": "sans-serif", "font-size": str(FONT_SIZE), "stroke-linecap": "round"}
        panel = Panel(
            SubElement(self.root, "g", style, transform=f"translate({CELL_SIZE * column} {CELL_SIZE * row})"),
            paths,
        )
        panel.draw_text(caption, np.array([CELL_SIZE / 2, CELL_SIZE - FONT_SIZE]), "black")
        return panel

    def to_svg(self) -> str:
        return serialize_svg(self.root)
