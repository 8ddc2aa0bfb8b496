"""Primitives and their graded relations, as clingo facts."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from inklogic.core.arrays import Ints, norm
from inklogic.core.proximity import find_overlapping_boxes
from inklogic.core.solver.terms import format_pool
from inklogic.geometry.relations.figures import CENTER, FIRST_END, SECOND_END, WHOLE, FigureRows, Figures
from inklogic.geometry.relations.measures import compute_reach
from inklogic.geometry.relations.vocabulary import END, GROUP, POINT, VOCABULARY, to_predicate

_ANCHORS = {END: (FIRST_END, SECOND_END), POINT: (FIRST_END, SECOND_END, CENTER)}


def _generate_primitive_facts(figures: Figures) -> Iterator[str]:
    for index, (kind, ink) in enumerate(zip(figures.kinds.tolist(), figures.inks, strict=True)):
        predicate = re.sub(r"\W+", "_", kind)
        yield f"{predicate}({index}). made_of({index},{format_pool(ink)})."


def _format_arguments(figures: Figures, rows: Ints) -> Iterator[str]:
    return map(
        ",".join, zip(*([figures.terms[row] for row in column] for column in rows.T.tolist()), strict=True)
    )


def _format_facts(name: str, arguments: Iterable[str], grades: Ints) -> list[str]:
    predicate = to_predicate(name)
    return [f"{predicate}({terms},{grade})." for terms, grade in zip(arguments, grades.tolist(), strict=True)]


def format_relation_facts(name: str, figures: Figures, rows: Ints, grades: Ints) -> list[str]:
    return _format_facts(name, _format_arguments(figures, rows), grades)


def find_neighbor_pairs(figures: Figures, first_rows: Ints, second_rows: Ints, reaches: float = 1) -> Ints:
    """Return the row pairs, of shape (n, 2), that share no fragment and whose boxes are within `reaches`."""
    if not (len(first_rows) and len(second_rows)):
        return np.empty((0, 2), dtype=int)
    first, second = FigureRows(figures, first_rows), FigureRows(figures, second_rows)
    first_sizes, second_sizes, boxes = first.size, second.size, (first.bounds, second.bounds)
    a, b = find_overlapping_boxes(*boxes, reaches * compute_reach(first_sizes, second_sizes.max()))
    first_boxes, second_boxes = boxes[0].T.take(a, axis=1), boxes[1].T.take(b, axis=1)
    gaps = np.maximum(np.maximum(first_boxes[:2] - second_boxes[2:], second_boxes[:2] - first_boxes[2:]), 0)
    is_near = norm(gaps.T) <= reaches * compute_reach(first_sizes[a], second_sizes[b])
    pairs = np.column_stack([first_rows[a[is_near]], second_rows[b[is_near]]])
    return pairs.compress(~figures.overlaps.contains(*figures.primitive_of[pairs].T), axis=0)


def generate_all_facts(figures: Figures) -> Iterator[str]:
    """Yield the primitives, and each unary or neighboring binary relation with a grade above zero."""
    yield from _generate_primitive_facts(figures)
    indices = np.arange(figures.count)
    pairs = find_neighbor_pairs(figures, indices, indices)
    instances, values = {}, {}  # many relations share their anchors, and some their measure too
    for name, relation in VOCABULARY.items():
        if len(relation.arguments) > 2 or GROUP in relation.arguments:
            continue
        anchors = tuple(_ANCHORS.get(kind, (WHOLE,)) for kind in relation.arguments)
        if anchors not in instances:
            rows = _expand_anchors(figures, indices[:, None] if len(anchors) == 1 else pairs, anchors)
            instances[anchors] = rows, np.fromiter(_format_arguments(figures, rows), object)
        rows, arguments = instances[anchors]
        if (key := (relation.measure, anchors)) not in values:
            values[key] = relation.values(figures, rows)
        grades = relation.grade_values(values[key])
        yield from _format_facts(name, arguments[grades > 0].tolist(), grades[grades > 0])


def _expand_anchors(figures: Figures, rows: Ints, anchors: Sequence[Sequence[int]]) -> Ints:
    """Return the figure rows for each combination of `anchors` of the primitives in `rows`, by column."""
    for column, column_anchors in enumerate(anchors):
        blocks = []
        for anchor in column_anchors:
            has_anchor = (figures.kinds[rows[:, column]] != "ellipse") | (anchor in (WHOLE, CENTER))
            blocks.append(rows[has_anchor])
            blocks[-1][:, column] = figures.rows(blocks[-1][:, column], anchor)
        rows = np.concatenate(blocks)
    return rows
