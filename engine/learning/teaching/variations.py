"""Generates a drawing that violates one constraint of a form and few others."""

from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.geometry.primitives.normalized_ink import UNITS_ACROSS
from inklogic.geometry.relations.figures import FIRST_END, Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE
from inklogic.language.forms import Constraint, Form
from inklogic.learning.teaching.acceptance import is_violated
from inklogic.matching.beam import build_cost_table
from inklogic.matching.bindings import Bindings
from inklogic.matching.grade_cache import is_simple
from inklogic.matching.perception.layout import PartLayout

TRIAL_COUNT = 120
MIN_SIZE_RATIO = 0.3  # of a part's size in the example
MAX_OTHER_COST = 3.0  # of the other constraints that a variation violates
MAX_OTHER_COST_IF_UNSTATED = 1.0  # lower, since a rejection would be attributed to a dropped constraint
MOVEMENT_WEIGHT = 0.1


class Variation(NamedTuple):
    strokes: tuple[Floats, ...]
    other_violations: tuple[Constraint, ...]


def generate_variation(target: Constraint, form: Form, layout: PartLayout) -> Variation | None:
    """Return the cheapest of TRIAL_COUNT random layouts in which `target` fails, if any is valid."""
    controls = layout.solve_controls(_sample_displacements(target, layout), (target.name, target.arguments))
    samples = layout.sample_parts(controls)
    samples *= UNITS_ACROSS / np.ptp(samples, axis=(1, 2)).max(axis=1)[:, None, None, None]
    figures = Figures(
        [
            part.primitive._replace(samples=points)
            for trial in samples
            for part, points in zip(layout.parts, trial, strict=True)
        ]
    )
    primitives = np.arange(figures.count).reshape(TRIAL_COUNT, -1)

    def grade_trials(constraint: Constraint, trials: Ints) -> Ints:
        bindings = Bindings(primitives[trials], np.full_like(primitives[trials], FIRST_END))
        return constraint.relation.grades(figures, bindings.arguments(figures, constraint))

    sizes = np.array([np.ptp(part.ideal, axis=0).max() for part in layout.parts])
    valid = np.flatnonzero((np.ptp(samples, axis=2).max(axis=2) >= MIN_SIZE_RATIO * sizes).all(axis=1))
    valid = valid[grade_trials(target, valid) == FULL_GRADE * target.negated]
    others = [constraint for constraint in form.constraints if constraint.key != target.key]
    others.sort(key=lambda constraint: not is_simple(constraint))
    max_cost = MAX_OTHER_COST if target in form.constraints else MAX_OTHER_COST_IF_UNSTATED
    costs = np.zeros((TRIAL_COUNT, len(others)))
    for index, constraint in enumerate(others):
        if len(valid):
            costs[valid, index] = build_cost_table(constraint)[grade_trials(constraint, valid)]
            valid = valid[costs[valid].sum(axis=1) <= max_cost]
    if not len(valid):
        return None
    movement = np.abs(controls - layout.controls).sum(axis=(1, 2))
    best = valid[(costs.sum(axis=1) + MOVEMENT_WEIGHT * movement)[valid].argmin()]
    return Variation(
        tuple(path for paths in layout.build_paths(controls[best]) for path in paths),
        tuple(other for other, cost in zip(others, costs[best], strict=True) if is_violated(other, cost)),
    )


def _sample_displacements(target: Constraint, layout: PartLayout) -> Floats:
    """Return growing displacements of the target's parts; every third trial stretches the whole drawing."""
    rng = np.random.default_rng(0)
    deviations = np.geomspace(0.08, 1.2, TRIAL_COUNT)[:, None, None]
    displacements = rng.normal(0, deviations, (TRIAL_COUNT, *layout.controls.shape))
    displacements[:, [part not in target.parts for part in range(len(layout.parts))]] = 0
    stretches = np.tile(np.exp(rng.normal(0, 0.5, (TRIAL_COUNT, 1, 2))) - 1, 2)
    displacements[::3] = (layout.controls * stretches)[::3]
    return displacements
