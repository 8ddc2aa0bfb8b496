"""A variation of a taught shape that violates one of its constraints."""

from dataclasses import dataclass, field

from inklogic.core.arrays import Floats
from inklogic.language.forms import Constraint, Form


@dataclass(frozen=True, eq=False)
class NearMiss:
    number: int
    strokes: tuple[Floats, ...] = field(repr=False)
    original: tuple[Floats, ...] = field(repr=False)  # the straightened example
    form: Form = field(repr=False)
    constraints: tuple[Constraint, ...] = field(repr=False)  # the tested one, then the others it violates

    @property
    def tests(self) -> str:
        """The text of the tested constraint."""
        return self.form.format_constraint(self.constraints[0])

    @property
    def is_described(self) -> bool:
        """Whether the form states the tested constraint."""
        return self.constraints[0] in self.form.constraints

    @property
    def also_breaks(self) -> tuple[str, ...]:
        return tuple(map(self.form.format_constraint, self.constraints[1:]))
