"""One form of a shape as plain data for a user interface. This module loads no numeric library."""

from dataclasses import dataclass
from typing import NamedTuple

lazy from inklogic.core.arrays import Floats


class DrawnPart(NamedTuple):
    name: str
    kind: str
    paths: list[Floats]


class PortraitGroup(NamedTuple):
    name: str
    principle: str
    parts: tuple[int, ...]
    parent: str | None


class MarkPath(NamedTuple):
    """A mark's path is `points + size * offsets`, where `size` is the side of a right angle's square."""

    points: Floats
    offsets: Floats
    is_dashed: bool


@dataclass(frozen=True)
class Claim:
    """A constraint that the form states, or that holds in its example."""

    text: str
    parts: frozenset[int]
    relevance: float
    is_stated: bool  # in the file, with some weight
    is_kept: bool  # at the portrait's threshold
    is_required: bool
    trail: tuple[str, ...]  # the steps of its score, and whether it was kept
    file: str | None
    line: int | None
    notation: str | None  # the kind of its marks
    marks: tuple[MarkPath, ...]
    is_minor: bool = False  # implied or incidental, so not in the short description


@dataclass(frozen=True, eq=False)
class Portrait:
    """One form of a shape: its drawn parts, groups and tension lines, and a Claim for each constraint."""

    label: str
    forms: tuple[str, ...]  # the names of all the shape's forms
    form: int
    file: str
    line: int
    is_taught: bool  # and still has the parts of its example
    threshold: float
    parts: tuple[DrawnPart, ...]
    groups: tuple[PortraitGroup, ...]  # parents first
    claims: tuple[Claim, ...]
    tension_lines: tuple[tuple[str, float], ...]  # "x" or "y", and the coordinate
    summary: str = ""  # of a taught form, in English
