"""Synthesizes a drawing from a form, by Levenberg-Marquardt descent on its constraints' shortfalls.

Each part has seven parameters: its center, its length and heading as a vector, and three curvature terms.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, find_unique_rows, norm
from inklogic.core.resampling import resample_path
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT
from inklogic.geometry.primitives.primitive import CHAINED, Primitive
from inklogic.geometry.relations.figures import FIRST_END, Figures
from inklogic.geometry.relations.vocabulary import FULL_GRADE
from inklogic.language.forms import Form, Part
from inklogic.matching.bindings import Bindings

PARAMETER_COUNT = 7
START_COUNT = 14
ITERATION_COUNT = 30
SUFFICIENT_COST = 0.05  # the sum of squared residuals
CONVERGENCE_WINDOW, CONVERGENCE_TOLERANCE = 3, 0.0003  # iterations, and the decrease in cost over them
DIFFERENCE_STEP = 0.02
DAMPINGS = (0.003, 0.1, 3.0)
EXACTNESS_WEIGHT = 0.3  # of the residual past `holds`, so that gaps close and lines are exactly parallel
REQUIRED_WEIGHT = 2
REGULARIZATION = 0.06
DASH_COUNT = 7
MIN_RING_START_PARTS = 8
MAX_INNER_RATIO = 0.65
MIN_ARC_TURN = 1.3  # in radians


def synthesize_parts(form: Form) -> list[list[Floats]]:
    """Return the strokes of each part, from the best of several random starts."""
    best = _find_best_parameters(form).reshape(-1, 1, PARAMETER_COUNT)
    parts = [
        [path[0] for path in _sample_part(part, values, 4 * SAMPLE_COUNT)]
        for part, values in zip(form.parts, best, strict=True)
    ]
    for constraint in form.constraints:
        if constraint.name in ("boxy", "scalloped") and not constraint.negated:
            (index,) = constraint.parts
            parts[index] = [_draw_outline(constraint.name, parts[index][0])]
    return [
        np.array_split(paths[0], DASH_COUNT * 2 - 1)[::2] if index in form.dashed else paths
        for index, paths in enumerate(parts)
    ]


def _find_best_parameters(form: Form) -> Floats:
    """Return the best start's parameters, once their cost is below SUFFICIENT_COST and has converged."""
    costs = deque([np.inf], maxlen=CONVERGENCE_WINDOW)
    for ranked, cost in _descend_from_starts(form):
        best: Floats = ranked[0]
        if cost < SUFFICIENT_COST and costs[0] - cost < CONVERGENCE_TOLERANCE:
            break
        costs.append(cost)
    return best


def _draw_outline(constraint_name: str, path: Floats) -> Floats:
    """Return a rounded box or a scalloped outline in place of `path`. Seven parameters cannot draw those."""
    angles = np.linspace(0, 2 * np.pi, 12 * SAMPLE_COUNT)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    if constraint_name == "boxy":
        outline = 0.12 * circle + np.sign(circle + EPSILON) * [0.48, 0.22]
    else:
        outline = circle * [0.5, 0.32] * (1 + 0.25 * np.abs(np.sin(4 * angles)))[:, None]
    placed: Floats = resample_path(outline, 4 * SAMPLE_COUNT) * np.ptp(path, axis=0).max() + path.mean(axis=0)
    return placed


def synthesize_strokes(form: Form) -> list[Floats]:
    return [path for paths in synthesize_parts(form) for path in paths]


def find_best_grades(form: Form, sufficient_grade: int) -> list[int]:
    """Return each constraint's grade in the synthesized drawing whose lowest grade is highest.

    The descent stops as soon as that grade reaches `sufficient_grade`.
    """
    grades = []
    for parameters, _ in _descend_from_starts(form):
        if min(grades := _grade_best_drawing(form, parameters)) >= sufficient_grade:
            break
    return grades


def _grade_best_drawing(form: Form, parameters: Floats) -> list[int]:
    figures, bindings = _build_figures(form, parameters.reshape(START_COUNT, -1, PARAMETER_COUNT))
    grades = np.column_stack(
        [
            np.abs(
                constraint.relation.grades(figures, bindings.arguments(figures, constraint))
                - FULL_GRADE * constraint.negated
            )
            for constraint in form.constraints
        ]
    )
    best: list[int] = grades[grades.min(axis=1).argmax()].tolist()
    return best


def _descend_from_starts(form: Form) -> Iterator[tuple[Floats, float]]:
    """Yield after each iteration the parameters of each random start, best first, and the lowest cost."""
    parameters = np.random.default_rng(0).normal(0, 0.6, (START_COUNT, len(form.parts) * PARAMETER_COUNT))
    if (count := len(form.parts)) >= MIN_RING_START_PARTS:  # random starts seldom untangle a long cycle
        headings = np.exp(2j * np.pi * np.arange(count) / count)
        centers = -1j * headings / (2 * np.tan(np.pi / count))
        ring = parameters[0].reshape(count, PARAMETER_COUNT)
        ring[:, :4] = np.column_stack([centers.real, centers.imag, headings.real, headings.imag])
    perturbations = DIFFERENCE_STEP * np.vstack([np.zeros(parameters.shape[1]), np.eye(parameters.shape[1])])
    active, costs = np.arange(START_COUNT), np.zeros(START_COUNT)
    for _ in range(ITERATION_COUNT):
        residuals = _compute_residuals(form, parameters[active, None] + perturbations)
        jacobian = (residuals[:, 1:] - residuals[:, :1]) / DIFFERENCE_STEP
        hessian, descent = jacobian @ jacobian.transpose(0, 2, 1), -jacobian @ residuals[:, 0, :, None]
        steps = [
            np.linalg.solve(hessian + damping * np.eye(len(perturbations) - 1), descent)[..., 0]
            for damping in DAMPINGS
        ]
        trials = parameters[active, None] + np.stack([0 * steps[0], *steps], axis=1)
        totals = (_compute_residuals(form, trials) ** 2).sum(axis=2)
        choices = totals.argmin(axis=1)
        parameters[active], costs[active] = trials[np.arange(len(active)), choices], totals.min(axis=1)
        yield parameters[costs.argsort(kind="stable")], costs.min()
        if not len(active := active[choices > 0]):  # a start that took no step would never take one
            return


def _sample_part(part: Part, parameters: Floats, count: int) -> list[Floats]:
    """Return the part's strokes, each of shape (drawing, sample, xy)."""
    t = np.linspace(-0.5, 0.5, count)
    bend, wave, kink = parameters.T[4:, :, None]
    if part.min_count and part.kind.endswith(CHAINED):
        teeth = t * part.min_count * np.pi
        paths = [
            t
            + 0.3j * (np.arcsin(np.sin(teeth)) / 2 if part.kind.startswith("line") else np.abs(np.cos(teeth)))
        ]
    elif part.min_count:
        member = np.linspace(-0.5, 0.5, count // part.min_count)
        shape = (
            np.exp(2j * np.pi * member) / (3 * part.min_count)
            if part.kind.startswith("ellipse")
            else 0.5j * member
        )
        paths = [offset + shape for offset in np.linspace(-0.5, 0.5, part.min_count)]
    elif part.kind == "ellipse":
        paths = [(np.cos(2 * np.pi * t) + 1j * np.exp(-np.abs(bend)) * np.sin(2 * np.pi * t)) / 2]
    else:
        heading = {
            "line": 0 * bend * t,
            "arc": np.copysign(MIN_ARC_TURN + 4 * np.tanh(np.abs(bend)), bend) * t,
            "curve": 4 * bend * t + wave * np.cos(2 * np.pi * t) + kink * np.sign(t),
        }[part.kind]
        path = np.cumsum(np.exp(1j * heading), axis=1) / count
        paths = [path - path.mean(axis=1, keepdims=True)]
    center, axis = (parameters[:, [x]] + 1j * parameters[:, [x + 1]] for x in (0, 2))
    return [
        np.stack([(placed := center + axis * path_points).real, placed.imag], axis=2) for path_points in paths
    ]


def _build_figures(form: Form, parameters: Floats) -> tuple[Figures, Bindings]:
    """Return a binding per drawing. Equal parts are shared, since a finite difference changes only one."""
    primitives, columns = list[Primitive](), []
    for index, part in enumerate(form.parts):
        distinct, inverse = find_unique_rows(parameters[:, index])
        columns.append(len(primitives) + inverse)
        path = np.concatenate(
            _sample_part(part, parameters[distinct, index], SAMPLE_COUNT * (part.min_count or 1)), axis=1
        )
        samples = path[:, np.linspace(0, path.shape[1] - 1, SAMPLE_COUNT).round().astype(int)]
        primitives += [Primitive(part.kind, frozenset(), points) for points in samples]
    indices = np.column_stack(columns)
    return Figures(primitives), Bindings(indices, np.full_like(indices, FIRST_END))


def _compute_residuals(form: Form, trials: Floats) -> Floats:
    parameters = trials.reshape(-1, len(form.parts), PARAMETER_COUNT)
    figures, bindings = _build_figures(form, parameters)
    # Regularization: a part is unbent and one unit across, and the first part is upright.
    residuals = [
        *(REGULARIZATION * parameters[..., 4:].reshape(len(parameters), -1).T),
        5 * REGULARIZATION * parameters[:, 0, 2] * form.is_rotation_invariant,
    ]
    residuals += list(4 * REGULARIZATION * np.log(figures.columns["size"][bindings.primitives]).T)
    for constraint in form.constraints:
        relation, rows = constraint.relation, bindings.arguments(figures, constraint)
        shortfall = np.nan_to_num(relation.shortfall(relation.values(figures, rows)))
        violation = 1 - shortfall if constraint.negated else shortfall
        residuals.append(
            np.sqrt(constraint.relevance + REQUIRED_WEIGHT * constraint.required) * violation.clip(0)
        )
        if 0 < relation.holds < relation.fails and not constraint.negated and constraint.name != "near":
            residuals.append(
                EXACTNESS_WEIGHT * constraint.relevance * (shortfall - relation.shortfall(np.zeros(1)))
            )
        if (relation.nested or constraint.name in ("intersects", "overlaps")) and not constraint.negated:
            # These measures have zero gradient until the figures meet.
            residuals.append(0.5 * norm(np.subtract(*figures.columns["center"][rows.T])))
        if (
            relation.nested
            and not constraint.negated
            and not any(argument.point for argument in constraint.arguments)
        ):
            inner, outer = figures.columns["size"][rows.T][:: -1 if constraint.name == "contains" else 1]
            residuals.append(2 * (inner / outer - MAX_INNER_RATIO).clip(0))
    return np.column_stack(residuals).reshape(*trials.shape[:-1], -1)
