"""Measures the constraints of bindings, and encodes the grades as facts for the shape rules."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Bools, Ints, find_unique_rows
from inklogic.geometry.relations.facts import format_relation_facts
from inklogic.geometry.relations.figures import Figures
from inklogic.geometry.relations.vocabulary import VOCABULARY
from inklogic.language.domain import Domain
from inklogic.matching.bindings import Bindings


class MeasuredBindings(NamedTuple):
    bindings: Bindings
    arguments: list[Ints]  # for each constraint: rows of the figures, of shape (binding, argument)
    grades: Ints  # of shape (constraint, binding)

    def select(self, mask: Bools) -> MeasuredBindings:
        arguments = [rows.compress(mask, axis=0) for rows in self.arguments]
        return MeasuredBindings(self.bindings.select(mask), arguments, self.grades[:, mask])


def measure_bindings(
    domain: Domain, figures: Figures, bindings: dict[int, Bindings]
) -> dict[int, MeasuredBindings]:
    """Return the grade of every constraint on the bindings of each form. Each instance is measured once."""
    measured = {}
    for index, found in bindings.items():
        constraints = domain.joined_forms[index].constraints
        arguments = [found.arguments(figures, constraint) for constraint in constraints]
        grades = np.empty((len(constraints), len(found.primitives)), dtype=int)
        measured[index] = MeasuredBindings(found, arguments, grades)
    for name, (argument_blocks, grade_blocks) in _group_by_relation(domain, measured).items():
        instances = np.concatenate(argument_blocks)
        first, inverse = find_unique_rows(instances)
        all_grades, start = VOCABULARY[name].grades(figures, instances[first])[inverse], 0
        for block in grade_blocks:
            block[:] = all_grades[start : (start := start + len(block))]
    return measured


def generate_binding_facts(
    domain: Domain, figures: Figures, measured: dict[int, MeasuredBindings]
) -> Iterator[str]:
    """Yield the bindings of each joined form, and the grade of every constraint on them."""
    for index, (bindings, _, _) in measured.items():
        table = bindings.to_solver_table(domain.joined_forms[index]).tolist()
        rows = (f"({index},{row}),{str(values)[1:-1]}" for row, values in enumerate(table))
        yield f"binding_{index}({';'.join(rows)})."
    for name, blocks in _group_by_relation(domain, measured).items():
        instances, grades = map(np.concatenate, blocks)
        first, _ = find_unique_rows(instances)
        yield from format_relation_facts(name, figures, instances[first], grades[first])


def _group_by_relation(
    domain: Domain, measured: dict[int, MeasuredBindings]
) -> dict[str, tuple[list[Ints], list[Ints]]]:
    """Return by relation the arguments of each constraint that uses it, and views of their grades."""
    groups: dict[str, tuple[list[Ints], list[Ints]]] = defaultdict(lambda: ([], []))
    for index, (_, arguments, grades) in measured.items():
        for constraint, rows, row_grades in zip(
            domain.joined_forms[index].constraints, arguments, grades, strict=True
        ):
            groups[constraint.name][0].append(rows)
            groups[constraint.name][1].append(row_grades)
    return groups
