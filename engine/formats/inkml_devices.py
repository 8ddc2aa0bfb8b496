"""InkML's channels and brushes: a trace's columns, units and pen."""

from collections.abc import Sequence
from math import inf, isclose
from typing import NamedTuple
from xml.etree.ElementTree import Element

from inklogic.core.arrays import Floats
from inklogic.core.colors import parse_hex_color
from inklogic.core.errors import InkError
from inklogic.core.sketch import Pen
from inklogic.formats.raw_page import HIDDEN, HIGHLIGHTER

_MILLIMETERS = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}


def _parse_positive(element: Element | None, attribute: str = "value") -> float:
    """Return the attribute as a positive number, or 0: a bad description is no reason to refuse ink."""
    try:
        number = 0 if element is None else float(element.get(attribute, 0))
    except ValueError:
        return 0
    return number if 0 < number < inf else 0


class TraceChannels(NamedTuple):
    columns: list[int]  # of X, Y and, if there is one, T
    signs: tuple[int, ...] = (1, 1)
    sizes: tuple[float, ...] = ()  # of a step in X and in Y, in millimetres, if both are known
    ranges: tuple[float, ...] = ()  # likewise, the highest values

    @classmethod
    def from_format(cls, trace_format: Element | None, source: Element | None) -> TraceChannels:
        if not (channels := [] if trace_format is None else trace_format.findall("{*}channel")):
            return cls([0, 1])
        names = [channel.get("name", "").upper() for channel in channels]
        if "X" not in names or "Y" not in names:
            raise InkError("the traceFormat has no X and Y channels")
        columns = [names.index(name) for name in "XYT" if name in names]
        axes = [channels[column] for column in columns[:2]]
        properties = () if source is None else source.iterfind(".//{*}channelProperty[@name='resolution']")
        resolutions = {item.get("channel"): item for item in properties}
        sizes = tuple(_compute_step_size(axis, resolutions.get(axis.get("name"))) for axis in axes)
        ranges = tuple(_parse_positive(axis, "max") for axis in axes)
        signs = tuple(-1 if axis.get("orientation") == "-ve" else 1 for axis in axes)
        return cls(columns, signs, sizes * all(sizes), ranges * (all(ranges) and bool(resolutions)))

    def is_exceeded_by(self, points: Floats) -> bool:
        return bool(self.ranges) and bool((points[:, :2] > self.ranges).any())

    def to_himetric(self) -> TraceChannels:
        return self._replace(sizes=(_MILLIMETERS["himetric"],) * 2)

    def convert_units(self, points: Floats, unit: float | None) -> Floats:
        if not unit or all(isclose(size, unit) for size in self.sizes):
            return points
        return points * [self.sizes[0] / unit, self.sizes[1] / unit, 1][: points.shape[1]]


def _compute_step_size(channel: Element, resolution: Element | None) -> float:
    size = _MILLIMETERS.get(channel.get("units", ""), 0)
    if resolution is None or not _parse_positive(resolution):
        return size
    return _MILLIMETERS.get(resolution.get("units", "").removeprefix("1/"), size) / _parse_positive(
        resolution
    )


class Brush(NamedTuple):
    style: Pen
    units: str | None  # of its width; None for those of the points
    kind: str | None

    @classmethod
    def from_elements(cls, brushes: Sequence[Element]) -> Brush:
        """Return the brush that `brushes` describe; earlier ones override later ones."""
        properties = {
            element.get("name"): element
            for brush in brushes[::-1]
            for element in brush.iterfind("{*}brushProperty")
        }
        values = {name: element.get("value", "") for name, element in properties.items()}
        transparency = _parse_positive(properties.get("transparency"))
        is_highlighter = values.get("rasterOp") == "maskPen" or (
            transparency and values.get("tip") == "rectangle"
        )
        style = Pen(
            parse_hex_color(values.get("color", "")),
            _parse_positive(properties.get("width")) or None,
            values.get("dashed") == "true",
            values.get("readyMade") == "true",
        )
        kind = HIDDEN if transparency >= 255 else HIGHLIGHTER if is_highlighter else None
        return cls(style, properties["width"].get("units") if "width" in properties else None, kind)

    def to_pen(self, unit: float | None) -> Pen:
        if not (self.units and self.style.width):
            return self.style
        return self.style._replace(
            width=self.style.width * _MILLIMETERS.get(self.units, 0) / unit if unit else None
        )
