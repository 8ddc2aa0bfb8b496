"""A page of strokes, and the labeled symbols that may come with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inklogic.core.arrays import Floats
from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_COORDINATE, check_ink_size
from inklogic.core.transcription import Transcription

type Box = tuple[float, float, float, float]  # left, top, right, bottom


class Span(NamedTuple):
    """Part of a stroke: points `first` to `last`, counted from 0, inclusive."""

    stroke: int
    first: int
    last: int


@dataclass(frozen=True)
class Symbol:
    """Labeled ink. `source`, `target` and `owner` are ids of other symbols."""

    id: str
    label: str
    ink: tuple[Span, ...]
    confidence: float = 1.0
    source: str | None = None
    target: str | None = None
    owner: str | None = None
    corrected: bool | None = None  # True if a user settled it
    text: str | None = None  # typed, or read from handwriting
    value: str | None = None
    variant: str | None = field(default=None, kw_only=True)  # such as PNP, if a domain's nets.lp tells it
    box: Box | None = field(default=None, compare=False)  # in the file's coordinates; set in a Diagram
    transcription: Transcription | None = field(default=None, repr=False)  # set if `text` is from handwriting
    line_style: str | None = None  # "dashed" or "dotted", if most of its ink is

    @property
    def has_uncertain_text(self) -> bool:
        """Whether its handwriting was transcribed with low confidence."""
        return self.transcription is not None and not self.transcription.is_confident


class Pen(NamedTuple):
    """A stroke's style. None means the default of the app that wrote the file."""

    colour: str | None = None  # as #rrggbb
    width: float | None = None  # in the units of the points
    is_dashed: bool = False
    is_ready_made: bool = False  # the outline of one of an app's own shapes


class Caption(NamedTuple):
    """Typed text and its bounding box."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    colour: str | None = None


class SourceImage(NamedTuple):
    """A reduced copy of a photo or scan, which spans (0, 0) to (`width`, `height`) in stroke coordinates."""

    jpeg: bytes
    width: float
    height: float


class Binding(NamedTuple):
    """An app's own attachment. Strokes and captions are identified by their boxes, not by index."""

    subject: Box  # a link's shaft, or a caption that labels `target`
    target: Box
    position: tuple[float, float] | None = None  # of the link's bound end


@dataclass(frozen=True, eq=False)
class Sketch:
    """A page. Each stroke has shape (points, 2) or (points, 3), with columns x, y (down) and time."""

    strokes: tuple[Floats, ...]
    file: str | None = None
    pens: tuple[Pen, ...] = ()  # one for each stroke, or none at all
    captions: tuple[Caption, ...] = ()
    page: int | None = None  # counted from 1, in a file that has several
    notices: tuple[str, ...] = ()  # what the file has that was left out or changed
    stored: tuple[Floats, ...] = ()  # the strokes before any were left out or rescaled; none if none were
    is_traced: bool = False  # from an image, so the order and direction of the strokes are guesses
    image: SourceImage | None = field(default=None, repr=False)
    bindings: tuple[Binding, ...] = ()

    def get_pen(self, stroke: int) -> Pen:
        return self.pens[stroke] if self.pens else Pen()

    def get_paths(self, spans: Iterable[Span]) -> list[Floats]:
        """Return the (n, 2) points of each of `spans`."""
        return [self.strokes[stroke][first : last + 1, :2] for stroke, first, last in spans]

    @property
    def name(self) -> str:
        return (self.file or "the strokes") + (f", page {self.page}" if self.page else "")

    @classmethod
    def from_strokes(cls, strokes: Iterable[ArrayLike], file: str | None = None) -> Sketch:
        """Return a sketch with validated copies of `strokes`."""
        prefix = f"{file}: " if file else ""
        validated, point_count = [], 0
        for index, stroke in enumerate(strokes):
            validated.append(validate_stroke(stroke, f"{prefix}stroke {index}"))
            point_count += len(validated[-1])
            check_ink_size(len(validated), point_count, prefix)
        return cls(tuple(validated), file)


@dataclass(frozen=True, eq=False)
class LabeledSketch:
    sketch: Sketch
    symbols: tuple[Symbol, ...]
    writer: str

    def replace_ink(self, strokes: Sequence[Floats], symbols: Iterable[Symbol]) -> LabeledSketch:
        sketch = Sketch(tuple(strokes), self.sketch.file, is_traced=self.sketch.is_traced)
        return replace(self, sketch=sketch, symbols=tuple(symbols))

    def reorder_strokes(self, order: Sequence[int]) -> LabeledSketch:
        """Return a copy with the strokes in `order`, a permutation of their current indices."""
        new_indices = np.argsort(order).tolist()
        symbols = (
            replace(symbol, ink=tuple(span._replace(stroke=new_indices[span.stroke]) for span in symbol.ink))
            for symbol in self.symbols
        )
        return self.replace_ink([self.sketch.strokes[index] for index in order], symbols)


def validate_stroke(stroke: ArrayLike, name: str) -> Floats:
    """Return `stroke` as a float array, or raise an InkError that starts with `name`."""
    shape_error = InkError(f"{name} is not a list of points (x, y) or (x, y, time)")
    try:
        points = np.array(stroke, dtype=float)
    except TypeError, ValueError, OverflowError:
        raise shape_error from None
    if not points.size:
        return np.empty((0, 2))
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise shape_error
    if not (np.isfinite(points).all() and np.abs(points[:, :2]).max() < MAX_COORDINATE):
        raise InkError(f"{name} has a value that is not a number, or is beyond {MAX_COORDINATE:g}")
    return points


def measure_box(points: Floats) -> Box:
    """Return the bounding box of one or more points, whose first two columns are x and y."""
    x, y = points[:, 0], points[:, 1]
    return x.min().item(), y.min().item(), x.max().item(), y.max().item()


def add_boxes(symbols: Iterable[Symbol], sketch: Sketch) -> tuple[Symbol, ...]:
    """Return `symbols` with `box` set to the bounding box of their ink, as the file stores it."""
    strokes = sketch.stored or sketch.strokes

    def collect_points(ink: Iterable[Span]) -> Floats:
        return np.concatenate([strokes[stroke][first : last + 1, :2] for stroke, first, last in ink])

    return tuple(replace(symbol, box=measure_box(collect_points(symbol.ink))) for symbol in symbols)
