"""Finds all the primitives of a page. They overlap; matching chooses among them."""

from collections.abc import Iterable, Mapping

import numpy as np

from inklogic.core.arrays import EPSILON, Bools, flatten_sets
from inklogic.geometry.primitives.chains import Affinity, find_chains
from inklogic.geometry.primitives.collinear import join_collinear
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import IN_A_ROW, KINDS, Primitive
from inklogic.geometry.primitives.repeats import find_repeats
from inklogic.geometry.primitives.runs import find_runs
from inklogic.geometry.primitives.zigzags import find_zigzags

FragmentMasks = Mapping[str, Bools]  # by primitive kind, the fragments that it may use


def find_primitives(
    fragments: Fragments, get_affinity: Affinity = lambda a, b: 1, masks: FragmentMasks | None = None
) -> list[Primitive]:
    """Return the primitives allowed by `masks`; by default, the basic kinds on all drawing strokes."""
    drawn = fragments.is_drawing[fragments.stroke]
    masks = dict.fromkeys(KINDS, drawn) if masks is None else masks
    inks = {kind: frozenset(np.flatnonzero(mask & drawn).tolist()) for kind, mask in masks.items()}

    def combine_masks(kinds: Iterable[str]) -> Bools:
        union: Bools = drawn & np.any(
            [drawn & False, *(masks[kind] for kind in kinds if kind in masks)], axis=0
        )
        return union

    def filter_allowed(unfiltered: list[Primitive]) -> list[Primitive]:
        return [
            primitive
            for primitive in unfiltered
            if primitive.fragments <= inks.get(primitive.kind, frozenset())
        ]

    repeat_kinds = set(masks).difference(KINDS)
    runs = find_runs(fragments, combine_masks(set(masks) - {"curve"}))
    lines = [primitive for primitive in filter_allowed(runs) if primitive.kind == "line"]
    primitives = (
        runs
        + join_collinear(lines)
        + find_chains(fragments, get_affinity, combine_masks(["curve", "ellipse"]))
    )
    if repeat_kinds:
        members = frozenset[int]().union(*map(inks.__getitem__, repeat_kinds))
        repeats = find_zigzags(fragments, combine_masks(repeat_kinds))
        repeats += _find_dash_rows(runs, fragments) if fragments.page.dash_chains else []
        repeats += find_repeats(
            [primitive for primitive in primitives if primitive.fragments <= members],
            include_trimmed=True,
            kinds=repeat_kinds,
        )
        primitives += {(primitive.kind, primitive.fragments): primitive for primitive in repeats}.values()
    return _add_stroke_statistics(filter_allowed(primitives), fragments)


def _add_stroke_statistics(primitives: list[Primitive], fragments: Fragments) -> list[Primitive]:
    owner, indices = flatten_sets([primitive.fragments for primitive in primitives])
    strokes, fragment_lengths = fragments.stroke[indices], fragments.lengths[indices]
    is_new_stroke = (np.diff(strokes, prepend=-1) != 0) | (np.diff(owner, prepend=-1) != 0)
    lengths, straight_lengths, stroke_lengths, stroke_counts = (
        np.bincount(owner, weights)
        for weights in (
            fragment_lengths,
            fragment_lengths * fragments.is_straight[indices],
            fragments.page.lengths[strokes] * is_new_stroke,
            is_new_stroke,
        )
    )
    kinds = np.array([primitive.kind for primitive in primitives], dtype=str)
    straight_lengths = np.where(
        (kinds == "curve") | (kinds == "ellipse"), straight_lengths, lengths * (kinds == "line")
    )
    columns = (
        (stroke_counts - 1).astype(int),
        lengths / (stroke_lengths + EPSILON),
        straight_lengths / (lengths + EPSILON),
    )
    return [
        Primitive(
            kind, ink, samples, members, path, pen_lifts, share, straight, fragments.get_line_style(ink)
        )
        for (kind, ink, samples, members, path, *_), pen_lifts, share, straight in zip(
            primitives, *(column.tolist() for column in columns), strict=True
        )
    ]


def _find_dash_rows(lines: list[Primitive], fragments: Fragments) -> list[Primitive]:
    """Return each dashed line as a row of lines too, which it was before its dashes were bridged."""
    return [
        line._replace(
            kind=f"line, {IN_A_ROW}", members=(line.samples,) * len(fragments.spans(line.fragments))
        )
        for line in lines
        if line.kind == "line" and fragments.page.dash_chains.keys() >= {*fragments.strokes(line.fragments)}
    ]
