"""The syntax tree of a `.shapes` file, before name resolution."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from inklogic.core.errors import SourceError


class Source(NamedTuple):
    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def error(self, message: str, suggestion: str = "", column: int | None = None) -> SourceError:
        return SourceError(self.file, self.line, message, suggestion, column)


Reference = tuple[str, ...]


@dataclass(frozen=True)
class Clause:
    source: Source
    negated: bool
    word: str
    references: tuple[Reference, ...]
    relevance: float | None
    required: bool


@dataclass(frozen=True)
class Alias:
    source: Source
    is_port: bool
    name: str
    reference: Reference


@dataclass(frozen=True)
class Tolerance:
    value: float


@dataclass(frozen=True)
class Subshape:
    """Parts whose shape is named in quotes, or restricted to one of its forms."""

    source: Source
    shape: str
    form: tuple[str, ...]
    references: tuple[Reference, ...]


@dataclass(frozen=True)
class Repeat:
    source: Source
    min_count: int
    kind: str
    name: str


@dataclass(frozen=True)
class GroupStatement:
    source: Source
    name: str
    references: tuple[Reference, ...]


@dataclass(frozen=True)
class Example:
    source: Source
    file: str  # relative to the domain's directory


Statement = Clause | Alias | Tolerance | Subshape | Repeat | GroupStatement | Example
ANY_ORIENTATION, MIRRORED, LOOSELY = MODIFIERS = ("any orientation", "mirrored", "loosely")


@dataclass(frozen=True)
class FormAlternative:
    source: Source
    name: str
    cost: float
    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class Shape:
    source: Source
    name: str
    is_symbol: bool  # false for a `part`, which only other shapes use
    is_quoted: bool
    parent: str | None
    modifiers: frozenset[str]
    statements: tuple[Statement, ...]
    alternatives: tuple[FormAlternative, ...]


@dataclass(frozen=True)
class Link:
    source: Source
    label: str
    ends: dict[str, tuple[str, ...]]  # the allowed labels of the source and of the target


@dataclass(frozen=True)
class WritingStatement:
    source: Source
    label: str
    placements: tuple[tuple[str, str], ...]  # ("inside" or "beside", a shape)


@dataclass(frozen=True)
class Label:
    """A label without a shape: that of a symbol known only from training, or of wires."""

    source: Source
    label: str


@dataclass(frozen=True)
class Nest:
    source: Source
    inner: tuple[str, ...]
    outer: tuple[str, ...]


INSIDE, CONTAINS, JOINED_TO = "inside", "contains", "joined to"
TOUCHES, NEAR = "touches", "near"
# Keywords for the end of a link, in place of a shape.
NOTHING, ITSELF = "nothing", "itself"


@dataclass(frozen=True)
class Expectation:
    source: Source
    kinds: tuple[str, ...]
    bound: str  # "at least", "at most" or "exactly"
    count: int
    relation: str  # one of the five above, or "incoming", "outgoing" or "attached"
    others: tuple[str, ...]
    cost: float | None  # None if it is required


@dataclass(frozen=True)
class Import:
    source: Source
    domain: str
    names: tuple[str, ...]  # empty to import all


@dataclass
class Definitions:
    shapes: list[Shape] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    writings: list[WritingStatement] = field(default_factory=list)
    wirings: list[Label] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    nests: list[Nest] = field(default_factory=list)
    expectations: list[Expectation] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)

    @classmethod
    def concatenate(cls, sources: Iterable[Definitions]) -> Definitions:
        merged = cls()
        for definitions in sources:
            for name, items in vars(definitions).items():
                getattr(merged, name).extend(items)
        return merged


def get_indent_width(line: str) -> int:
    return len(line) - len(line.lstrip())


def find_block_lines(lines: list[str], heading: int) -> list[int]:
    """Return the 0-based indices of the lines indented under the 1-based line number `heading`."""
    body = []
    for index in range(heading, len(lines)):
        if lines[index].partition("#")[0].strip():
            if get_indent_width(lines[index]) <= get_indent_width(lines[heading - 1]):
                break
            body.append(index)
    return body
