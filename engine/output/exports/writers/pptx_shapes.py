"""The geometry of PowerPoint's shapes: presets with their connection sites, and custom outlines."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from inklogic.core.arrays import Floats, get_box_center, mask_top_k, norm, rotation_matrix
from inklogic.output.exports.neat.picture import Figure, Path
from inklogic.output.exports.writers.paths import iterate_steps

FRACTION_SCALE = 100_000  # DrawingML writes a fraction as this multiple
ANGLE_SCALE = 60_000  # and an angle as this multiple of degrees

_SIDES = [(0.5, 0), (0, 0.5), (0.5, 1), (1, 0.5)]
# Connection sites as fractions of the box, in the order of ECMA-376's presetShapeDefinitions.xml.
PRESET_SITES: dict[str, Sequence[tuple[float, float]]] = {
    "rect": _SIDES,
    "roundRect": _SIDES,
    "diamond": _SIDES,
    "ellipse": [(0.5 - np.sin(angle) / 2, 0.5 - np.cos(angle) / 2) for angle in np.arange(8) * np.pi / 4],
    "triangle": [(0.5, 0), (0.25, 0.5), (0, 1), (0.5, 1), (1, 1), (0.75, 0.5)],
    "pentagon": [(0.5, 0), (0, 0.382), (0.191, 1), (0.5, 1), (0.809, 1), (1, 0.382)],
    "hexagon": [(1, 0.5), (0.75, 1), (0.25, 1), (0, 0.5), (0.25, 0), (0.75, 0)],
    "star5": [(0.5, 0), (0, 0.382), (0.191, 1), (0.809, 1), (1, 0.382)],
    "cloud": [(0.999, 0.5), (0.5, 0.999), (0.003, 0.5), (0.5, 0.057)],
    "parallelogram": [(0.5, 0), (7 / 12, 0), (11 / 12, 0.5), (5 / 12, 1), (0.5, 1), (1 / 12, 0.5)],
    "flowChartPredefinedProcess": _SIDES,
    "flowChartDocument": [(0.5, 0), (0, 0.5), (0.5, 0.934), (1, 0.5)],
    "flowChartMagneticDisk": [(0.5, 1 / 3), *_SIDES],
}


class ShapeGeometry(NamedTuple):
    """A box in pixels, flipped left to right if `is_flipped` and then rotated by `angle` radians."""

    element: Element  # a:prstGeom or a:custGeom
    center: Floats
    size: Floats
    angle: float
    is_flipped: bool
    sites: Floats  # the connection sites, in the picture's coordinates

    def find_site(self, point: Floats) -> int:
        return int(norm(self.sites - point).argmin())


def build_preset(name: str, adjustments: dict[str, float]) -> Element:
    element = Element("a:prstGeom", prst=name)
    values = SubElement(element, "a:avLst")
    for key, fraction in adjustments.items():
        SubElement(values, "a:gd", name=key, fmla=f"val {round(fraction * FRACTION_SCALE)}")
    return element


def build_figure_geometry(figure: Figure, contacts: Sequence[Floats]) -> ShapeGeometry:
    """Return the declared preset, or else the figure's own outline with a site at each of `contacts`."""
    if not (figure.pose and (preset := figure.look.pptx)):
        return build_custom_geometry(figure.paths, contacts)
    quarter_turns, is_mirrored = figure.pose
    size = np.maximum(figure.size[:: (-1) ** (quarter_turns % 2)], 1)
    # A pose mirrors top to bottom, which would turn the shape's text upside down.
    angle = figure.angle + (quarter_turns + 2 * is_mirrored) * np.pi / 2
    adjustments = {
        "roundRect": {"adj": figure.look.rounded} if figure.look.rounded else {},
        "parallelogram": {"adj": size[0] / size.min() / 6},
        "hexagon": {"adj": size[0] / size.min() / 4, "vf": 2 / 3**0.5},
    }
    sites = (np.array(PRESET_SITES[preset]) - 0.5) * size * [-1 if is_mirrored else 1, 1]
    element = build_preset(preset, adjustments.get(preset, {}))
    return ShapeGeometry(
        element, figure.center, size, angle, is_mirrored, figure.center + sites @ rotation_matrix(angle).T
    )


def _order_sites(contacts: Sequence[Floats], side_midpoints: Floats) -> Floats:
    """Return sites for the top, left, bottom and right, and then for the remaining `contacts`.

    Each of the first four is the contact nearest to that side, if there is one. LibreOffice 7 ignores a
    freeform's own sites and assumes these four.
    """
    sites, remaining = list(side_midpoints), np.unique(np.reshape(contacts, (-1, 2)), axis=0)
    distances = norm(remaining[:, None] - side_midpoints)
    is_first = mask_top_k(distances.argmin(axis=1), distances.min(axis=1), 1)
    for index in np.flatnonzero(is_first):
        sites[distances[index].argmin()] = remaining[index]
    return np.array([*sites, *remaining[~is_first]])


def build_custom_geometry(paths: Sequence[Path], contacts: Sequence[Floats] = ()) -> ShapeGeometry:
    """Return a freeform of `paths`, with connection sites at `contacts` that follow it when it is resized."""
    points = np.concatenate([path.flat for path in paths])
    center, size = get_box_center(points), np.maximum(np.ptp(points, axis=0), 1)
    sites = _order_sites(contacts, center + (np.array(_SIDES) - 0.5) * size)

    def scale_point(point: Floats) -> dict[str, str]:
        x, y = np.rint(((point - center) / size + 0.5) * FRACTION_SCALE).astype(int).tolist()
        return {"x": str(x), "y": str(y)}

    element = Element("a:custGeom")
    guides, connections = SubElement(element, "a:gdLst"), SubElement(element, "a:cxnLst")
    for index, site in enumerate(sites):
        for (axis, value), side in zip(scale_point(site).items(), "wh", strict=True):
            SubElement(guides, "a:gd", name=f"{axis}{index}", fmla=f"*/ {side} {value} {FRACTION_SCALE}")
        outward = round(np.angle(complex(*(site - center) / size), deg=True) / 90) % 4 * 90
        connection = SubElement(connections, "a:cxn", ang=str(outward * ANGLE_SCALE))
        SubElement(connection, "a:pos", x=f"x{index}", y=f"y{index}")
    SubElement(element, "a:rect", l="l", t="t", r="r", b="b")
    path_list = SubElement(element, "a:pathLst")
    for path in paths:
        commands = SubElement(path_list, "a:path", w=str(FRACTION_SCALE), h=str(FRACTION_SCALE))
        SubElement(SubElement(commands, "a:moveTo"), "a:pt", scale_point(path.points[0]))
        for step in iterate_steps(path):
            command = SubElement(commands, "a:lnTo" if len(step) == 1 else "a:cubicBezTo")
            command.extend([Element("a:pt", scale_point(point)) for point in step])
        if path.is_closed:
            SubElement(commands, "a:close")
        else:
            commands.set("fill", "none")
    return ShapeGeometry(element, center, size, 0, False, sites)
