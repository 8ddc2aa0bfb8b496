"""An SVG canvas scaled to a sketch, with label placement that avoids the ink."""

from base64 import b64encode
from collections.abc import Iterable
from itertools import product
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import shapely

from inklogic.core.arrays import Floats, norm
from inklogic.core.printable import printable
from inklogic.core.sketch import Sketch, Span
from inklogic.geometry.primitives.page import estimate_unit

PIXELS_PER_UNIT = 110
MARGIN = 70
FONT_SIZE = 12
MAX_AVOIDED_LENGTH = 1e5
CELL_SIZE = 6  # in pixels, of the occupancy grid for label placement


class InkCanvas:
    def __init__(self, sketch: Sketch) -> None:
        nonempty = [stroke[:, :2] for stroke in sketch.strokes if len(stroke)] or [np.zeros((1, 2))]
        scale = PIXELS_PER_UNIT / (estimate_unit(nonempty) or 1)
        points = np.concatenate(nonempty)
        origin = points.min(axis=0)
        self.strokes = [(stroke[:, :2] - origin) * scale + MARGIN for stroke in sketch.strokes]
        self.width, self.height = np.ptp(points, axis=0) * scale + 2 * MARGIN
        paths = [shapely.LineString(stroke) for stroke in self.strokes if len(stroke) > 1]
        lines = shapely.segmentize(
            [path for path in paths if 0 < path.length < MAX_AVOIDED_LENGTH], CELL_SIZE
        )
        self.occupied_cells = set(
            map(tuple, (shapely.get_coordinates(lines) // CELL_SIZE).astype(int).tolist())
        )
        self.root = create_svg_root(sketch.name, self.width, self.height)
        if sketch.image:
            x, y = MARGIN - origin * scale
            frame = {
                "x": x,
                "y": y,
                "width": sketch.image.width * scale,
                "height": sketch.image.height * scale,
            }
            href = "data:image/jpeg;base64," + b64encode(sketch.image.jpeg).decode()
            attributes = {name: f"{value:.1f}" for name, value in frame.items()}
            SubElement(self.root, "image", attributes, preserveAspectRatio="none", opacity="0.6", href=href)
        style = {"fill": "none", "stroke-width": "2", "stroke-linecap": "round", "stroke-linejoin": "round"}
        self.lines = SubElement(self.root, "g", style)
        self.notes = SubElement(self.root, "g", {"font-family": "sans-serif", "font-size": str(FONT_SIZE)})

    def get_points(self, ink: Iterable[Span]) -> Floats:
        return np.concatenate([self.strokes[stroke][first : last + 1] for stroke, first, last in ink])

    def draw_ink(self, ink: Iterable[Span], color: str, title: str) -> None:
        group = SubElement(self.lines, "g", stroke=color)
        SubElement(group, "title").text = printable(title)
        for stroke, first, last in ink:
            # Start one point early, so that a stroke shared by two symbols shows no gap.
            points = self.strokes[stroke][max(first - 1, 0) : last + 1]
            SubElement(
                group, "path", d=format_path_data(np.repeat(points, 2 if len(points) == 1 else 1, axis=0))
            )

    def draw_all_ink(self, color: str, title: str) -> None:
        spans = [Span(index, 0, len(stroke) - 1) for index, stroke in enumerate(self.strokes) if len(stroke)]
        self.draw_ink(spans, color, title)

    def draw_leader(self, start: Floats, end: Floats, color: str) -> None:
        """Draw a dotted line with a dot at `end`."""
        style = {"stroke-width": "1", "stroke-dasharray": "1 4"}
        SubElement(self.lines, "path", style, d=format_path_data([start, end]), stroke=color)
        SubElement(self.lines, "circle", cx=f"{end[0]:.1f}", cy=f"{end[1]:.1f}", r="2.5", fill=color)

    def draw_label(self, text: str, anchors: Floats, color: str) -> None:
        """Draw `text` beside the first of `anchors` where it covers the fewest occupied cells."""
        width = 0.58 * FONT_SIZE * len(text)
        offsets = [[-width / 2, -7], [7, 4], [-width - 7, 4], [-width / 2, 17]]
        corners = (anchors[:, None] + offsets).reshape(-1, 2)
        corners[:, 0] = corners[:, 0].clip(2, max(2, self.width - width - 2))
        covered = [self._get_covered_cells(corner, width) for corner in corners]
        best = int(np.argmin([len(self.occupied_cells & cells) for cells in covered]))
        self.occupied_cells |= covered[best]
        x, y = corners[best]
        box = {
            "x": f"{x - 1:.1f}",
            "y": f"{y - FONT_SIZE + 2:.1f}",
            "width": f"{width:.1f}",
            "height": str(FONT_SIZE + 1),
        }
        SubElement(self.notes, "rect", box, fill="white", opacity="0.7")
        SubElement(self.notes, "text", x=f"{x:.1f}", y=f"{y:.1f}", fill=color).text = printable(text)

    @staticmethod
    def _get_covered_cells(corner: Floats, width: float) -> set[tuple[int, ...]]:
        x, y = (corner // CELL_SIZE).astype(int).tolist()
        return set(
            product(range(x, x + int(width // CELL_SIZE) + 2), range(y - FONT_SIZE // CELL_SIZE, y + 1))
        )

    def to_svg(self) -> str:
        return serialize_svg(self.root)


def create_svg_root(title: str, width: float, height: float) -> Element:
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {' '.join(size.values())}")
    SubElement(root, "title").text = printable(title)
    SubElement(root, "rect", size, fill="white")
    return root


def serialize_svg(root: Element) -> str:
    indent(root)
    text: bytes = tostring(root, encoding="us-ascii")  # safe in any terminal's encoding
    return text.decode("ascii")


def format_path_data(points: Iterable[Floats]) -> str:
    return "M" + " L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def sample_nearest_points(points: Floats, target: Floats) -> Floats:
    """Return at most 24 of `points`, sorted by distance from `target`."""
    sample = points[:: len(points) // 24 + 1]
    return sample[norm(sample - target).argsort(kind="stable")]
