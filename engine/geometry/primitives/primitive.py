"""The primitive: a line, arc, ellipse or curve fitted to a set of fragments."""

from typing import NamedTuple

from inklogic.core.arrays import Floats

KINDS = ("line", "arc", "ellipse", "curve")
# A repetition of similar primitives is a primitive too, with a kind such as "line, chained".
CHAINED, IN_A_ROW = ARRANGEMENTS = ("chained", "in a row")
DEFAULT_LETTER_HEIGHT = 0.25


class Primitive(NamedTuple):
    kind: str
    fragments: frozenset[int]
    samples: Floats  # (SAMPLE_COUNT, 2), evenly spaced from end to end
    members: tuple[Floats, ...] = ()  # the samples of each member of a repetition
    path: Floats | None = None  # of a curve, at the page's resolution
    pen_lifts: int = 0
    share: float = 1.0  # its fraction of the length of its strokes
    straight_fraction: float = 0.0  # of its length that is in straight fragments
    line_style: str | None = None  # DASHED or DOTTED, if most of its length is
    letter_height: float = DEFAULT_LETTER_HEIGHT  # of the handwriting in its zone, in units


def has_ends(kind: str) -> bool:
    return kind != "ellipse" and not kind.endswith(IN_A_ROW)
