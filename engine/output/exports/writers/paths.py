"""Number and path formatting for the drawing formats."""

from collections.abc import Iterator

from inklogic.core.arrays import Floats
from inklogic.output.exports.neat.picture import Path, is_line_segment


def format_number(value: float) -> str:
    return f"{value:z.2f}".rstrip("0").rstrip(".")


def iterate_steps(path: Path) -> Iterator[Floats]:
    """Yield what follows the first point: one point for a line, or three for a curve."""
    if path.is_curve:
        yield from (
            segment[3:] if is_line_segment(*segment) else segment[1:] for segment in path.iterate_segments()
        )
    else:
        yield from path.points[min(1, len(path.points) - 1) :, None]
