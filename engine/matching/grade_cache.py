"""A lazy cache of constraint grades among the primitives of one symbol."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from inklogic.core.arrays import Bools, Ints
from inklogic.geometry.primitives.fitting import sample_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import KINDS, Primitive
from inklogic.geometry.relations.figures import FIRST_END, Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE
from inklogic.language.forms import OPPOSITE_POINT, Argument, Constraint, Part
from inklogic.matching.bindings import Bindings

# A part is bound to a state: 2 * primitive, plus 1 if its start is the primitive's second end.
MISSING = -1
ABSENT = FULL_GRADE + 1  # the grade of a constraint on a missing part
ALL_INK = Argument(())
_UNMEASURED = -1
DOT_WEIGHT = 0.05
MAX_LINE_BEND = 0.35
MIN_LOOP_BEND = 1


def states_to_bindings(states: Ints) -> Bindings:
    return Bindings(states // 2, FIRST_END + states % 2)


class GradeCache:
    def __init__(
        self, primitives: Sequence[Primitive], fragments: Fragments, ink: frozenset[int] | None = None
    ) -> None:
        """With `ink`, the primitives are those of a symbol on a page, and no kind replaces another."""
        self.allows_substitutes = ink is None
        self.fragments, self.primitives, self.figures = fragments, primitives, Figures(primitives)
        self.states = np.arange(2 * len(primitives))
        weights = fragments.lengths + DOT_WEIGHT
        if ink is not None:
            weights *= np.isin(np.arange(len(fragments)), list(ink))
        self.shares = weights / weights.sum()
        self.ink = np.zeros((len(self.states) + 1, len(fragments)), dtype=np.float32)
        for index, primitive in enumerate(primitives):
            self.ink[2 * index : 2 * index + 2, list(primitive.fragments)] = 1
        self.covered = self.ink @ self.shares
        self._grades: dict[tuple[str | None, ...], Ints] = {}
        self._rows: dict[str | None, Ints] = {}
        self._eligible: dict[tuple[str, int, bool], Bools] = {}

    def eligible(self, part: Part, is_loose: bool) -> Bools:
        """Return a mask of the primitives for `part`. In a loose form a curve may replace another kind."""
        key = part.kind, part.min_count, is_loose
        if key not in self._eligible:
            mask = self.figures.has_kind(part.kind, part.min_count)
            if is_loose and self.allows_substitutes and part.kind in KINDS[:3]:
                taken = {self.primitives[index].fragments for index in np.flatnonzero(mask).tolist()}
                substitutes = np.array(
                    [
                        primitive.kind == "curve" and primitive.fragments not in taken
                        for primitive in self.primitives
                    ]
                )
                if part.kind == "line":
                    substitutes &= self.figures.bend < MAX_LINE_BEND
                elif part.kind == "ellipse":
                    substitutes &= self.figures.bend > MIN_LOOP_BEND
                mask |= substitutes
            self._eligible[key] = mask
        return self._eligible[key]

    @cached_property
    def _all_ink(self) -> int:
        fragments = self.fragments
        return self.figures.add_ink_row(sample_spans(fragments.page.points, fragments.first, fragments.last))

    def _get_rows(self, point: str | None) -> Ints:
        if point not in self._rows:
            self._rows[point] = states_to_bindings(self.states[:, None]).rows(
                self.figures, Argument((0,), point)
            )
        return self._rows[point]

    def grades(self, constraint: Constraint, states: Mapping[int, Ints] | Ints) -> Ints:
        """Return the constraint's grade in each binding; `states[part]` has that part's state in each."""
        if not is_simple(constraint):
            rows, is_present = self.arguments(
                constraint, np.column_stack([states[part] for part in range(len(states))])
            )
            return np.where(is_present, constraint.relation.grades(self.figures, rows), ABSENT)
        bound = [argument for argument in constraint.arguments if argument.parts]
        shifts = [int(argument.point not in OPPOSITE_POINT) for argument in bound]
        key = (
            constraint.name,
            *(argument.point if argument.parts else "" for argument in constraint.arguments),
        )
        table = self._grades.get(key)
        if table is None:
            table = np.full(
                [(len(self.states) >> shift) + 1 for shift in shifts] or [2], ABSENT, dtype=np.int8
            )
            table[(slice(MISSING),) * table.ndim] = _UNMEASURED
            self._grades[key] = table
        index = tuple(
            states[argument.parts[0]] >> shift for argument, shift in zip(bound, shifts, strict=True)
        )
        index = index or (np.zeros(1, dtype=int),)  # a constraint on ALL_INK only
        grades: Ints = table[index]
        if grades.min() == _UNMEASURED:
            is_requested = np.zeros(table.shape, dtype=bool)
            is_requested[index] = grades == _UNMEASURED
            cells = np.nonzero(is_requested)
            measured = iter(cell << shift for cell, shift in zip(cells, shifts, strict=False))
            columns = [
                self._get_rows(argument.point)[next(measured)]
                if argument.parts
                else np.full(len(cells[0]), self._all_ink)
                for argument in constraint.arguments
            ]
            table[cells] = constraint.relation.grades(self.figures, np.column_stack(columns))
            grades = table[index]
        return grades

    def arguments(self, constraint: Constraint, bindings: Ints) -> tuple[Ints, Bools]:
        """Return the figure rows of the arguments in each binding, and whether all of them are present."""
        rows, is_present = [], np.ones(len(bindings), dtype=bool)
        for parts, point in constraint.arguments:
            if not parts:
                rows.append(np.full(len(bindings), self._all_ink))
                continue
            members = bindings[:, parts]
            other = members.max(axis=1, keepdims=True)  # a group uses the members that are present
            is_present &= other[:, 0] != MISSING
            filled = states_to_bindings(np.sort(np.where(members == MISSING, other.clip(0), members), axis=1))
            rows.append(filled.rows(self.figures, Argument(tuple(range(len(parts))), point)))
        return np.column_stack(rows), is_present


def is_simple(constraint: Constraint) -> bool:
    """Return whether the constraint has at most two arguments and no group, so that it can be tabulated."""
    return len(constraint.arguments) <= 2 and all(
        len(argument.parts) <= 1 for argument in constraint.arguments
    )
