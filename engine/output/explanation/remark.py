"""One sentence of an answer, with the ink that it is about. It imports no numeric library."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

lazy from inklogic.core.sketch import Span


@dataclass(frozen=True)
class Remark:
    """A sentence, with the ink, symbols and source line that it is about, and its child sentences."""

    text: str
    ink: tuple[Span, ...] = ()
    symbols: tuple[str, ...] = ()  # the ids of symbols whose whole ink it is about
    file: str | None = None  # of the rule that it cites
    line: int | None = None
    children: tuple[Remark, ...] = ()
    is_flaw: bool = False
    location: str | None = None  # `file`, relative to the domain, and `line`, as in "nodes.shapes:12"
    paths: tuple[tuple[tuple[float, float], ...], ...] = ()  # a prototype to show, within the unit square

    def walk(self) -> Iterator[Remark]:
        """Yield this remark and its descendants, depth first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "ink": list(map(list, self.ink)),
            "symbols": list(self.symbols),
            "location": self.location,
            "is_flaw": self.is_flaw,
            "paths": [list(map(list, path)) for path in self.paths],
            "children": [child.to_dict() for child in self.children],
        }
