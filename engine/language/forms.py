"""A form: one variant of a shape, flattened to primitive parts and constraints on them."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from inklogic.geometry.primitives.dash_chains import DASHED, DOTTED
from inklogic.geometry.relations.figures import COMPASS
from inklogic.geometry.relations.vocabulary import VOCABULARY, Relation
from inklogic.language.syntax import Example, Source

COST_SCALE = 100  # clingo has only integers
MIN_DEFAULT_TOLERANCE = 1.5
DEFAULT_TOLERANCE_FRACTION = 0.25  # of a form's total relevance

# The points that swap when a part's direction is reversed.
OPPOSITE_POINT = {"start": "end", "end": "start", "first-half": "second-half", "second-half": "first-half"}


class Part(NamedTuple):
    name: str
    kind: str
    min_count: int = 0  # of members, for a repeated part


class Argument(NamedTuple):
    """One part, one of its points, or several parts as a group."""

    parts: tuple[int, ...]
    point: str | None = None


@dataclass(frozen=True)
class Constraint:
    source: Source
    name: str
    arguments: tuple[Argument, ...]
    text: str  # with part names qualified as in the outermost shape
    relevance: float
    required: bool = False
    negated: bool = False

    @property
    def relation(self) -> Relation:
        return VOCABULARY[self.name]

    @property
    def key(self) -> tuple[str, tuple[Argument, ...], bool]:
        """The constraint's identity, without its weight."""
        return self.name, self.arguments, self.negated

    @property
    def is_upright(self) -> bool:
        """Whether rotating the page can change its grade."""
        return self.relation.upright or any(argument.point in COMPASS for argument in self.arguments)

    @cached_property
    def parts(self) -> frozenset[int]:
        return frozenset(part for argument in self.arguments for part in argument.parts)


@dataclass(frozen=True, eq=False)
class Form:
    label: str
    source: Source
    names: tuple[str, ...] = ()  # of the chosen alternatives
    cost: float = 0.0
    stated_tolerance: float | None = None
    parts: tuple[Part, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    scope: dict[str, Argument] = field(default_factory=dict)  # every dotted name that may be referred to
    ports: dict[str, Argument] = field(default_factory=dict)
    ancestors: tuple[str, ...] = ()  # the symbol shapes that it inherits from
    dependencies: frozenset[str] = frozenset()  # its own shape, and every shape that it inherits or includes
    absent: frozenset[str] = frozenset()  # the optional parts that this form omits
    examples: tuple[Example, ...] = ()
    is_loose: bool = False  # matched to a cluster of strokes as a whole, and parts may be missing
    is_rotation_invariant: bool = False
    is_mirror_image: bool = False  # of the form that its examples show

    @cached_property
    def relevance(self) -> float:
        return sum(constraint.relevance for constraint in self.constraints)

    def format_constraint(self, constraint: Constraint) -> str:
        """Return the constraint as a `.shapes` line, with this form's part names."""
        names = {argument: name for name, argument in reversed(self.scope.items())}
        return " ".join(
            ["not"] * constraint.negated + [constraint.name, *map(names.__getitem__, constraint.arguments)]
        )

    @property
    def has_repeats(self) -> bool:
        return any(part.min_count for part in self.parts)

    @cached_property
    def dashed(self) -> frozenset[int]:
        """The parts that it describes as dashed or dotted."""
        return frozenset[int]().union(
            *(
                constraint.parts
                for constraint in self.constraints
                if constraint.name in (DASHED, DOTTED) and not constraint.negated
            )
        )

    @property
    def tolerance(self) -> float:
        """The largest mismatch that still matches."""
        if self.stated_tolerance is not None:
            return self.stated_tolerance
        return max(MIN_DEFAULT_TOLERANCE, DEFAULT_TOLERANCE_FRACTION * self.relevance)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the parts, constraints and ports, without part names, order or weights.

        It is stored in parameters.npz, so it must not change between releases.
        """
        constraints = sorted(
            json.dumps([constraint.name, constraint.negated, constraint.required, constraint.arguments])
            for constraint in self.constraints
        )
        content = [self.label, [part.kind for part in self.parts], constraints, sorted(self.ports.items())]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

    @cached_property
    def directed(self) -> frozenset[int]:
        """The parts whose start and end are not interchangeable."""
        arguments = [
            *self.ports.values(),
            *(argument for constraint in self.constraints for argument in constraint.arguments),
        ]
        return frozenset(argument.parts[0] for argument in arguments if argument.point in OPPOSITE_POINT)
