"""Redraws a symbol that has no declared look from its own description."""

from inklogic.core.arrays import Floats
from inklogic.core.sketch import Sketch, Span
from inklogic.matching.perception.describing import describe
from inklogic.matching.perception.description import straightened


def straighten_ink(ink: list[Floats]) -> list[Floats]:
    """Return the straightened parts, and the strokes that the description omits."""
    description = describe(Sketch(tuple(ink)))
    spans: list[Span] = [span for part in description.parts for span in part.ink]
    described = {span.stroke for span in spans}
    paths = [path for part in straightened(description) for path in part]
    return paths + [path for index, path in enumerate(ink) if index not in described]
