"""Assignments of primitives to the parts of a form."""

from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Bools, Ints
from inklogic.geometry.relations.figures import CENTER, FIRST_END, SECOND_END, WHOLE, Figures
from inklogic.language.forms import OPPOSITE_POINT, Argument, Constraint, Form


class Bindings(NamedTuple):
    """Arrays of shape (binding, part)."""

    primitives: Ints
    starts: Ints  # FIRST_END or SECOND_END: the end of the primitive that is the part's start

    def to_solver_table(self, form: Form) -> Ints:
        columns = []
        for part, (primitives, starts) in enumerate(zip(self.primitives.T, self.starts.T, strict=True)):
            columns += [primitives, *[starts, FIRST_END + SECOND_END - starts] * (part in form.directed)]
        return np.column_stack(columns)

    def take(self, indices: Ints | list[int]) -> Bindings:
        return Bindings(self.primitives.take(indices, axis=0), self.starts.take(indices, axis=0))

    def select(self, mask: Bools) -> Bindings:
        return self.take(mask.nonzero()[0])

    def rows(self, figures: Figures, argument: Argument) -> Ints:
        """Return the row of `figures` that `argument` denotes in each binding."""
        if len(argument.parts) > 1:
            return figures.group_rows(self.primitives[:, argument.parts])
        primitives, start, point = (
            self.primitives[:, argument.parts[0]],
            self.starts[:, argument.parts[0]],
            argument.point,
        )
        if point in ("start", "end"):
            return figures.rows(primitives, start if point == "start" else FIRST_END + SECOND_END - start)
        if point in OPPOSITE_POINT:
            first, second = (
                figures.anchor_rows(primitives, f"half({end})") for end in (FIRST_END, SECOND_END)
            )
            return np.where((start == FIRST_END) == (point == "first-half"), first, second)
        if point is None or point == "center":
            return figures.rows(primitives, CENTER if point else WHOLE)
        return figures.anchor_rows(primitives, point)

    def arguments(self, figures: Figures, constraint: Constraint) -> Ints:
        """Return the rows of the constraint's arguments, of shape (binding, argument)."""
        return np.array([self.rows(figures, argument) for argument in constraint.arguments]).T
