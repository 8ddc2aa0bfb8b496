"""The constraint vocabulary: Veselova's (2003, section 5.2), Cates's (2009, table 3.2), and extensions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.geometry.primitives.dash_chains import DASHED, DOTTED
from inklogic.geometry.relations import curves, outlines, patterns
from inklogic.geometry.relations import measures as m
from inklogic.geometry.relations.figures import COMPASS, FigureRows, Figures

FULL_GRADE = 100

# Argument types, worded for error messages. A figure is a primitive or a sub-shape.
END, POINT, PRIMITIVE, FIGURE, ANYTHING = "end", "point", "primitive", "figure", "point or figure"
GROUP = "group or sub-shape"


@dataclass(frozen=True)
class Relation:
    """A graded relation: FULL_GRADE where the measure reaches `holds`, 0 at `fails`, and linear between."""

    arguments: tuple[str, ...]
    measure: Callable[..., Floats]
    holds: float
    fails: float
    unit: str
    relevance: float  # the default, after Veselova's section 5.6.1
    touch: bool = False  # it can only hold between figures within reach of each other
    nested: bool = False  # it can only hold between a figure and another around it
    symmetric: bool = False
    upright: bool = False  # it is not invariant under rotation

    def values(self, figures: Figures, rows: Ints) -> Floats:
        """Return the measure of each instance; `rows` has shape (instance, argument)."""
        if not len(rows):
            return np.empty(0)
        return self.measure(*(FigureRows(figures, column) for column in rows.T))

    def shortfall(self, values: Floats) -> Floats:
        """Return `values` rescaled linearly so that `holds` is 0 and `fails` is 1."""
        shortfalls: Floats = (values - self.holds) / (self.fails - self.holds)
        return shortfalls

    def grades(self, figures: Figures, rows: Ints) -> Ints:
        return self.grade_values(self.values(figures, rows))

    def grade_values(self, values: Floats) -> Ints:
        fraction = np.fmin(np.fmax(1 - self.shortfall(values), 0), 1)  # NaN becomes 0
        grades: Ints = np.rint(FULL_GRADE * fraction).astype(int)
        return grades


def _has_line_style(primitive: FigureRows, style: str) -> Floats:
    has_style: Floats = (primitive.figures.line_styles[primitive.rows] == style).astype(float)
    return has_style


_ONE, _TWO, _ANY_TWO = (FIGURE,), (FIGURE, FIGURE), (ANYTHING, ANYTHING)
_DEGREES, _REACHES, _UNITS, _RATIO = "°", " reaches", " units", ""
_nested = partial(Relation, nested=True)
_symmetric = partial(Relation, symmetric=True)
_upright = partial(Relation, upright=True)
ZONES = COMPASS | {"center": (0, 0)}
_REGIONS = {
    "above": (0, -1),
    "below": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
    "upper-left": (-1, -1),
    "upper-right": (1, -1),
    "lower-left": (-1, 1),
    "lower-right": (1, 1),
}

VOCABULARY: dict[str, Relation] = {
    "straight": Relation((PRIMITIVE,), lambda a: a.figures.bend[a.rows], 0.05, 0.25, _RATIO, 0.5),
    "circular": Relation((PRIMITIVE,), lambda a: a.figures.arc[0][a.rows], 0.05, 0.2, _RATIO, 0.5),
    "oval": Relation((PRIMITIVE,), lambda a: a.figures.ellipse_error[a.rows], 0.04, 0.15, _RATIO, 1.0),
    "closed": Relation((PRIMITIVE,), m.measure_opening, 0.05, 0.25, _RATIO, 1.0),
    "plain": Relation((PRIMITIVE,), m.measure_winding, 30, 400, _DEGREES, 0.7),
    "unbroken": Relation((PRIMITIVE,), lambda a: a.figures.pen_lifts[a.rows], 0, 4, " lifts", 0.7),
    "separate": Relation((PRIMITIVE,), lambda a: a.figures.shares[a.rows], 0.85, 0.6, _RATIO, 0.7),
    **{
        style: Relation((PRIMITIVE,), partial(_has_line_style, style=style), 1, 0, _RATIO, 1.0)
        for style in (DASHED, DOTTED)
    },
    "polygonal": Relation(
        (PRIMITIVE,), lambda a: a.figures.straight_fractions[a.rows], 0.9, 0.7, _RATIO, 0.7
    ),
    "boxy": Relation((PRIMITIVE,), outlines.measure_box_fill, 0.87, 0.82, _RATIO, 0.7),
    "rounded": Relation((PRIMITIVE,), outlines.measure_corner_radius, 0.13, 0.08, _RATIO, 0.7),
    "scalloped": Relation((PRIMITIVE,), outlines.count_notches, 5, 3, " notches", 0.7),
    "filled": Relation((PRIMITIVE,), lambda a: a.length / a.size, 7, 5, _RATIO, 0.7),
    "under-half": Relation((PRIMITIVE,), curves.measure_sweep, 160, 220, _DEGREES, 0.6),
    "half-arc": Relation(
        (PRIMITIVE,), lambda a: np.abs(curves.measure_sweep(a) - 180), 35, 100, _DEGREES, 0.7
    ),
    "over-half": Relation((PRIMITIVE,), curves.measure_sweep, 200, 140, _DEGREES, 0.6),
    **{
        f"bulges-{name}": _upright(
            (PRIMITIVE,), partial(curves.measure_bulge, direction=direction), 25, 70, _DEGREES, 0.8
        )
        for name, direction in COMPASS.items()
    },
    "inflected": Relation((PRIMITIVE,), partial(curves.measure_lobe, rank=1), 35, 10, _DEGREES, 0.8),
    "wavy": Relation((PRIMITIVE,), partial(curves.measure_lobe, rank=2), 35, 10, _DEGREES, 0.6),
    "spiral": Relation((PRIMITIVE,), partial(curves.measure_lobe, rank=0), 400, 270, _DEGREES, 0.8),
    "horizontal": _upright(_ONE, lambda a: np.abs(m.measure_tilt(a)), 7, 35, _DEGREES, 0.8),
    "vertical": _upright(_ONE, lambda a: 90 - np.abs(m.measure_tilt(a)), 7, 35, _DEGREES, 0.8),
    "pos-slope": _upright(_ONE, m.measure_slope, 18, 2, _DEGREES, 0.7),
    "neg-slope": _upright(_ONE, lambda a: -m.measure_slope(a), 18, 2, _DEGREES, 0.7),
    "elongated": Relation(_ONE, lambda a: a.size / a.thickness, 1.7, 1.2, _RATIO, 0.6),
    "non-elongated": Relation(_ONE, lambda a: a.size / a.thickness, 1.3, 1.9, _RATIO, 0.6),
    "thin": Relation(_ONE, lambda a: a.thickness, 0.1, 0.16, _UNITS, 0.6),
    "tiny": Relation(_ONE, lambda a: a.size, 0.08, 0.2, _UNITS, 0.6),
    "small": Relation(_ONE, lambda a: a.size, 0.4, 0.8, _UNITS, 0.6),
    "large": Relation(_ONE, lambda a: a.size, 0.7, 0.3, _UNITS, 0.6),
    "huge": Relation(_ONE, lambda a: a.size, 3.5, 2, _UNITS, 0.6),
    "larger-than-writing": Relation(_ONE, lambda a: a.size / a.letter_height, 2.5, 1.5, " letters", 0.6),
    "smaller-than-writing": Relation(_ONE, lambda a: a.size / a.letter_height, 0.8, 1.3, " letters", 0.6),
    "connects": _symmetric((POINT, POINT), m.measure_center_gap, 0.25, 1, _REACHES, 1.0, touch=True),
    "meets": Relation((POINT, ANYTHING), m.measure_gap, 0.25, 1, _REACHES, 0.95, touch=True),
    "touches": _symmetric(_TWO, m.measure_gap, 0.25, 1, _REACHES, 0.9, touch=True),
    "tangent": Relation(_TWO, m.measure_tangent_gap, 0.25, 1, _REACHES, 0.95, touch=True),
    "intersects": _symmetric(_TWO, m.measure_crossing_depth, 0.5, 0.1, _REACHES, 0.95, touch=True),
    "overlaps": _symmetric(_TWO, m.measure_overlap_depth, 0.5, 0.1, _REACHES, 0.9, touch=True),
    "coincident": _symmetric((POINT, POINT), m.measure_gap, 0.25, 1, _REACHES, 0.7),
    "apart": _symmetric(_TWO, m.measure_gap, 0.25, 0.05, _REACHES, 0.7),
    "near": _symmetric(_ANY_TWO, m.measure_gap, 1, 3, _REACHES, 0.7),
    "inside": _nested((ANYTHING, FIGURE), m.measure_protrusion, 0.25, 1, _REACHES, 0.95),
    "inside-centered": _nested(
        (ANYTHING, FIGURE),
        lambda a, b: np.maximum(m.measure_protrusion(a, b), m.measure_center_gap(a, b)),
        0.25,
        1,
        _REACHES,
        0.95,
    ),
    "contains": _nested((FIGURE, ANYTHING), lambda a, b: m.measure_protrusion(b, a), 0.25, 1, _REACHES, 0.95),
    "above-centered": _upright(
        _ANY_TWO, lambda a, b: m.measure_misalignment(b, a, 1), 0.25, 1, _REACHES, 0.7
    ),
    "right-centered": _upright(_ANY_TWO, partial(m.measure_misalignment, axis=0), 0.25, 1, _REACHES, 0.7),
    **{
        name: _upright(
            _ANY_TWO, partial(m.measure_box_offset, right=right, down=down), 0.25, 0, _REACHES, 0.7
        )
        for name, (right, down) in _REGIONS.items()
    },
    **{
        f"at-{name}": _upright(
            (ANYTHING, FIGURE),
            partial(patterns.measure_cell_distance, direction=direction),
            0.19,
            0.38,
            _RATIO,
            0.7,
        )
        for name, direction in ZONES.items()
    },
    "higher": _upright(_ANY_TWO, lambda a, b: m.measure_center_offset(b, a, 1), 0.25, 0, _REACHES, 0.7),
    "further-left": _upright(_ANY_TWO, lambda a, b: m.measure_center_offset(b, a, 0), 0.25, 0, _REACHES, 0.7),
    "behind": Relation((ANYTHING, END), m.measure_setback, -0.1, -0.7, _REACHES, 0.7),
    "leftward": Relation((ANYTHING, END), m.measure_left_offset, 0.15, 0, _REACHES, 0.7),
    "collinear": _symmetric(_TWO, patterns.measure_axis_offset, 0.06, 0.25, _RATIO, 0.7),
    "aligned": Relation((POINT,) * 3, patterns.measure_line_deviation, 0.06, 0.2, _RATIO, 0.6),
    "evenly-spaced": Relation((ANYTHING,) * 3, patterns.measure_midpoint_deviation, 0.08, 0.25, _RATIO, 0.7),
    "upright-symmetry": _upright(
        (GROUP,), partial(patterns.measure_asymmetry, axes=[90]), 0.06, 0.2, _RATIO, 0.9
    ),
    "level-symmetry": _upright(
        (GROUP,), partial(patterns.measure_asymmetry, axes=[0]), 0.06, 0.2, _RATIO, 0.7
    ),
    "symmetry": Relation(
        (GROUP,), partial(patterns.measure_asymmetry, axes=range(0, 180, 5)), 0.06, 0.2, _RATIO, 0.8
    ),
    "parallel": _symmetric(_TWO, m.measure_angle, 10, 40, _DEGREES, 0.7),
    "perpendicular": _symmetric(_TWO, lambda a, b: 90 - m.measure_angle(a, b), 10, 40, _DEGREES, 0.7),
    "acute": _symmetric((END, END), m.measure_end_angle, 65, 100, _DEGREES, 0.7),
    "same-length": _symmetric(
        _TWO, lambda a, b: np.abs(m.measure_contrast(a.length, b.length)), 0.08, 0.35, _RATIO, 0.6
    ),
    "longer": Relation(_TWO, lambda a, b: m.measure_contrast(a.length, b.length), 0.1, -0.05, _RATIO, 0.55),
    "same-size": _symmetric(
        _TWO, lambda a, b: np.abs(m.measure_contrast(a.size, b.size)), 0.08, 0.35, _RATIO, 0.6
    ),
    "larger": Relation(_TWO, lambda a, b: m.measure_contrast(a.size, b.size), 0.1, -0.05, _RATIO, 0.55),
}

# Being a primitive of some kind is itself a matter of degree.
FIT_OF_KIND = {"line": "straight", "arc": "circular", "ellipse": "oval"}


def to_predicate(name: str) -> str:
    return name.replace("-", "_")
