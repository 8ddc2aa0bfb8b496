"""The draw.io shape for a figure: a declared one, a built-in polygon, or else a stencil."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from inklogic.core.arrays import Floats, norm, rotation_matrix
from inklogic.output.exports.neat.picture import Figure, Path
from inklogic.output.exports.writers.paths import format_number, iterate_steps

MAX_CORNER_ERROR = 0.04  # as a share of the box
MAX_POLYGON_CORNERS = 12


class Vertex(NamedTuple):
    """A style and its box, which is flipped along each axis of negative `flip` and then rotated."""

    style: str
    center: Floats
    size: Floats
    angle: float = 0.0
    flip: tuple[int, int] = (1, 1)

    def to_relative(self, point: Floats) -> Floats:
        """Return `point` in the box's own coordinates, which run from 0 to 1."""
        local = (point - self.center) @ rotation_matrix(self.angle) * self.flip
        relative: Floats = local / np.maximum(self.size, 1) + 0.5
        return relative


def build_vertex(figure: Figure) -> Vertex:
    if figure.pose and figure.look.drawio:
        quarter_turns, is_mirrored = figure.pose
        angle, size = figure.angle + quarter_turns * np.pi / 2, figure.size[:: (-1) ** (quarter_turns % 2)]
        low, high = np.reshape(figure.look.drawio_box or [0, 0, 1, 1], (2, 2))
        signed_size = size / np.where(high == low, 1, high - low) * [1, -1 if is_mirrored else 1]
        center = figure.center - rotation_matrix(angle) @ (((low + high) / 2 - 0.5) * signed_size)
        flip_x, flip_y = np.where(signed_size < 0, -1, 1).tolist()
        return Vertex(figure.look.drawio.rstrip(";"), center, np.abs(signed_size), angle, (flip_x, flip_y))
    if len(figure.shape) == 1 and (outline := figure.shape[0]).is_closed:
        corners = outline.flat[:-1] + figure.center
        if len(corners) <= MAX_POLYGON_CORNERS:
            return _match_polygon(corners, Vertex("", figure.center, figure.size, figure.angle))
    matrix = rotation_matrix(figure.angle)
    paths = [Path(path.points @ matrix + figure.size / 2, path.is_curve) for path in figure.shape]
    return Vertex(build_stencil(paths, np.maximum(figure.size, 1)), figure.center, figure.size, figure.angle)


def _match_polygon(corners: Floats, box: Vertex) -> Vertex:
    for is_turned, flip_x, flip_y in product((0, 1), (1, -1), (1, -1)):
        vertex = box._replace(
            size=box.size[:: (-1) ** is_turned],
            angle=box.angle + is_turned * np.pi / 2,
            flip=(flip_x, flip_y),
        )
        relative = vertex.to_relative(corners)
        for style, template in _list_polygon_templates(
            float(relative[relative[:, 1] < 0.5, 0].min(initial=1))
        ):
            errors = norm(relative[:, None] - np.array(template)).min(axis=0)
            if len(template) == len(corners) and errors.max() < MAX_CORNER_ERROR:
                return vertex._replace(style=style)
    coordinates = json.dumps(box.to_relative(corners).round(3).tolist(), separators=(",", ":"))
    return box._replace(style=f"shape=mxgraph.basic.polygon;polyCoords={coordinates};polyline=0")


def _list_polygon_templates(inset: float) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    """Yield draw.io's styles with their corners, for a top edge that starts at x = `inset`."""
    size = f"fixedSize=0;size={inset:z.3f}"
    yield "rounded=0", [(0, 0), (1, 0), (1, 1), (0, 1)]
    yield "rhombus", [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]
    yield "triangle", [(0, 0), (1, 0.5), (0, 1)]
    yield "shape=mxgraph.basic.orthogonal_triangle", [(0, 0), (1, 1), (0, 1)]
    yield (
        f"shape=parallelogram;perimeter=parallelogramPerimeter;{size}",
        [(inset, 0), (1, 0), (1 - inset, 1), (0, 1)],
    )
    yield f"shape=trapezoid;perimeter=trapezoidPerimeter;{size}", [(inset, 0), (1 - inset, 0), (1, 1), (0, 1)]


def format_point(point: Floats, suffix: object = "") -> dict[str, str]:
    return {f"x{suffix}": format_number(point[0]), f"y{suffix}": format_number(point[1])}


def build_stencil(paths: list[Path], size: Floats) -> str:
    """Return the style of a custom shape, compressed as draw.io does it."""
    shape = Element("shape", w=format_number(size[0]), h=format_number(size[1]), strokewidth="inherit")
    foreground = SubElement(shape, "foreground")
    SubElement(foreground, "linecap", cap="round")
    SubElement(foreground, "linejoin", join="round")
    for path in paths:
        element = SubElement(foreground, "path")
        SubElement(element, "move", format_point(path.points[0]))
        for step in iterate_steps(path):
            if len(step) == 1:
                SubElement(element, "line", format_point(step[0]))
            else:
                SubElement(
                    element,
                    "curve",
                    format_point(step[0], 1) | format_point(step[1], 2) | format_point(step[2], 3),
                )
        element.extend([Element("close")] * path.is_closed)
        SubElement(foreground, "fillstroke" if path.is_closed else "stroke")
    compressed = zlib.compress(quote(tostring(shape, encoding="unicode")).encode(), wbits=-15)
    return f"shape=stencil({b64encode(compressed).decode()})"
