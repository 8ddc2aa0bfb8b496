"""A page as a reader found it, before erasers and filters are applied."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inklogic.core.arrays import Floats
from inklogic.core.colors import WHITE
from inklogic.core.limits import MAX_COORDINATE, MAX_STROKES, check_ink_size, check_limit
from inklogic.core.sketch import Binding, Box, Caption, Pen, SourceImage, measure_box, validate_stroke

# Kinds of stroke that are not diagram ink. They keep their index.
DELETED, ERASER, HIDDEN, HIGHLIGHTER, PAPER = "deleted", "eraser", "hidden", "highlighter", "paper ruling"
# Relative to the font size, for text that has no stored bounding box.
CHARACTER_WIDTH, LINE_HEIGHT = 0.55, 1.25


class Layer(NamedTuple):
    number: int = 0  # counted from 1, or 0 for none
    name: str = ""
    is_hidden: bool = False


class RawStroke(NamedTuple):
    points: Floats
    pen: Pen
    layer: Layer
    kind: str | None
    stored: Floats  # before any change of units


class VectorPath(NamedTuple):
    """A subpath of an SVG or PDF. Those of one filled path share their `owner`."""

    points: Floats
    pen: Pen
    opacity: float
    kind: str | None
    layer: Hashable
    owner: Any = None
    is_traced: bool = False


@dataclass
class RawPage:
    strokes: list[RawStroke] = field(default_factory=list)
    captions: list[tuple[Caption, Layer]] = field(default_factory=list)
    layers: dict[Hashable, Layer] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # counts of unsupported elements, by noun
    notices: list[str] = field(default_factory=list)
    paper_color: str = WHITE
    is_paper_plain: bool = False  # known to have `paper_color` everywhere, with no fills or images
    is_traced: bool = False
    image: SourceImage | None = None
    element_boxes: dict[Hashable, Box] = field(default_factory=dict)  # by the app's element id
    bindings: list[tuple[Hashable, Hashable, tuple[float, float] | None]] = field(default_factory=list)
    _layer: Layer = field(default_factory=Layer)
    _point_count: int = 0

    def enter_layer(self, key: Hashable, name: str = "", is_hidden: bool = False) -> None:
        """Put the following strokes and text in the layer `key`, or in no layer if `key` is None."""
        if key is not None and key not in self.layers:
            self.layers[key] = Layer(len(self.layers) + 1, name)
        self._layer = self.layers.get(key, Layer())._replace(is_hidden=is_hidden)

    def add_stroke(
        self, points: ArrayLike, pen: Pen, kind: str | None = None, stored: Floats | None = None
    ) -> None:
        """Append a stroke. One of kind `ERASER` with a width erases the earlier ink under it."""
        stroke = validate_stroke(points, f"stroke {len(self.strokes)}")
        if pen.width is not None and not 0 < pen.width < MAX_COORDINATE:
            pen = pen._replace(width=None)
        is_as_stored = stored is None or stored is points
        self.strokes.append(
            RawStroke(stroke, pen, self._layer, kind, stroke if is_as_stored else np.array(stored))
        )
        self._point_count += len(stroke)
        check_ink_size(len(self.strokes), self._point_count)

    def add_caption(
        self, text: str, corners: ArrayLike, color: str | None = None, element_id: Hashable = None
    ) -> None:
        """Append typed text that fills the bounding box of `corners`."""
        if text := text.strip().encode(errors="replace").decode():  # JSON allows half a surrogate pair
            points = validate_stroke(corners, f"the position of the text {text[:30]!r}")
            (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
            self.captions.append((Caption(text, left, top, right, bottom, color), self._layer))
            check_limit(len(self.captions), MAX_STROKES, "pieces of typed text")
            self.identify_element(element_id, points)

    def identify_element(self, element_id: Hashable, points: Floats) -> None:
        """Record that the stroke or caption with these points is the app's element `element_id`."""
        if element_id is not None and len(points):
            self.element_boxes[element_id] = measure_box(points)

    def bind_label(self, caption_id: Hashable, target_id: Hashable) -> None:
        self.bindings.append((caption_id, target_id, None))

    def bind_arrow(self, arrow_id: Hashable, shaft: Floats, target_ids: Sequence[Hashable]) -> None:
        """Record the elements that the start and the end of an arrow are bound to, if any."""
        for target_id, (x, y) in zip(target_ids, (*shaft[:1].tolist(), *shaft[-1:].tolist()), strict=False):
            self.bindings.append((arrow_id, target_id, (x, y)))

    def resolve_bindings(self) -> tuple[Binding, ...]:
        """Return the bindings between identified elements."""
        boxes = self.element_boxes
        return tuple(
            Binding(boxes[subject], boxes[target], position)
            for subject, target, position in self.bindings
            if subject in boxes and target in boxes
        )


# One function for each page, so that only the picked pages are decoded.
PageReaders = Sequence[Callable[[RawPage], None]]


def estimate_text_size(text: str, font_size: float) -> tuple[float, float]:
    """Return the estimated width and height of `text`."""
    lines = text.splitlines() or [""]
    return CHARACTER_WIDTH * font_size * max(map(len, lines)), LINE_HEIGHT * font_size * len(lines)
