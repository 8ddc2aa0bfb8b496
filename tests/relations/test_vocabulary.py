import clingo
import numpy as np
import pytest

import inklogic
from inklogic.core.resampling import resample_path
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.relations.figures import CENTER, COMPASS, FIRST_END, SECOND_END, WHOLE, Figures
from inklogic.geometry.relations.vocabulary import GROUP, VOCABULARY
from tests.support.drawing import SketchBuilder

ALONG = np.linspace(0, 1, SAMPLE_COUNT)


def make_line(x1, y1, x2, y2, anchor=WHOLE, lifts=0):
    return Primitive(
        "line", frozenset(), np.linspace((x1, y1), (x2, y2), SAMPLE_COUNT), pen_lifts=lifts
    ), anchor


def make_ellipse(x, y, width, height, turns=1.0):
    angle = 2 * np.pi * turns * ALONG
    return Primitive(
        "ellipse", frozenset(), np.column_stack([x + width * np.cos(angle), y + height * np.sin(angle)])
    ), WHOLE


WAVE = Primitive("curve", frozenset(), np.column_stack([ALONG, np.sin(ALONG * 16) / 2])), WHOLE
HORIZONTAL, VERTICAL, RISING, FALLING = (
    make_line(0, 0, 2, 0),
    make_line(0, 0, 0, 2),
    make_line(0, 2, 2, 0),
    make_line(0, 0, 2, 2),
)
RING, SHORT = make_ellipse(0, 0, 1, 1), make_line(0, 0, 0.05, 0)
END = make_line(0, 0, 2, 0, SECOND_END)


def make_circle_pair(x, y):
    return [make_ellipse(x, y, 0.2, 0.2), RING]


def make_arc(start, turns):
    angle = 2 * np.pi * (start + turns * ALONG)
    return Primitive("arc", frozenset(), np.column_stack([np.cos(angle), np.sin(angle)])), WHOLE


def make_bulging_arc(x, y):
    return make_arc(np.arctan2(y, x) / (2 * np.pi) - 0.2, 0.4)


def make_vertical_line(x, anchor=WHOLE, top=0):
    return make_line(x, top, x, 2, anchor)


def make_outline(path):
    return Primitive("curve", frozenset(), resample_path(path, SAMPLE_COUNT), path=path), WHOLE


ANGLES = np.linspace(0, 2 * np.pi, 200)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], dtype=float)
S_CURVE = Primitive("curve", frozenset(), np.column_stack([ALONG, np.sin(ALONG * 2 * np.pi) / 3])), WHOLE
TEE, ELL = [HORIZONTAL, make_vertical_line(1)], [HORIZONTAL, make_line(0, 0, 0, 1)]

# For each relation, arguments for which it holds and arguments for which it fails.
CASES = {
    "straight": ([HORIZONTAL], [WAVE]),
    "circular": ([make_ellipse(0, 0, 1, 1, 0.4)], [WAVE]),
    "oval": ([make_ellipse(3, 1, 2, 1)], [WAVE]),
    "closed": ([RING], [make_ellipse(0, 0, 1, 1, 0.5)]),
    "plain": ([HORIZONTAL], [WAVE]),
    "unbroken": ([HORIZONTAL], [make_line(0, 0, 2, 0, lifts=4)]),
    "horizontal": ([make_ellipse(0, 0, 2, 1)], [RISING]),
    "vertical": ([VERTICAL], [HORIZONTAL]),
    "pos-slope": ([RISING], [FALLING]),
    "neg-slope": ([FALLING], [VERTICAL]),
    "elongated": ([make_ellipse(0, 0, 2, 1)], [RING]),
    "non-elongated": ([RING], [make_ellipse(0, 0, 1, 2.2)]),
    "thin": ([make_ellipse(0, 0, 1, 0.03)], [RING]),
    "tiny": ([SHORT], [HORIZONTAL]),
    "small": ([make_line(0, 0, 0.3, 0)], [HORIZONTAL]),
    "large": ([HORIZONTAL], [SHORT]),
    "connects": ([END, make_line(2, 0.1, 2, 2, FIRST_END)], [END, make_line(2, 0, 2, 2, CENTER)]),
    "meets": ([END, make_line(2, -1, 2, 1)], [END, VERTICAL]),
    "touches": ([RING, make_ellipse(2, 0, 1, 1)], [RING, make_ellipse(4, 0, 1, 1)]),
    "tangent": ([make_line(-1, 1, 1, 1), RING], [make_line(-2, 0, 2, 0), RING]),
    "intersects": ([RISING, FALLING], [HORIZONTAL, make_line(1, 0, 1, 2)]),
    "overlaps": ([RING, make_ellipse(1, 0, 1, 1)], [RING, make_ellipse(0, 0, 0.5, 0.5)]),
    "near": ([HORIZONTAL, make_line(0, 0.7, 2, 0.7)], [HORIZONTAL, make_line(0, 3, 2, 3)]),
    "inside": (make_circle_pair(0.6, 0), make_circle_pair(2, 0)),
    "inside-centered": (make_circle_pair(0, 0), make_circle_pair(0.6, 0)),
    "contains": (make_circle_pair(0.6, 0)[::-1], make_circle_pair(2, 0)),
    "above-centered": (make_circle_pair(0, -2), make_circle_pair(0.8, -2)),
    "right-centered": (make_circle_pair(2, 0), make_circle_pair(-2, 0)),
    "above": (make_circle_pair(0.8, -2), make_circle_pair(2, -2)),
    "below": (make_circle_pair(0, 2), make_circle_pair(0, -2)),
    "left": (make_circle_pair(-2, 0), make_circle_pair(2, 0)),
    "right": (make_circle_pair(2, 0), make_circle_pair(0, 0)),
    "upper-left": (make_circle_pair(-2, -2), make_circle_pair(0, -2)),
    "upper-right": (make_circle_pair(2, -2), make_circle_pair(2, 2)),
    "lower-left": (make_circle_pair(-2, 2), make_circle_pair(2, 2)),
    "lower-right": (make_circle_pair(2, 2), make_circle_pair(2, 0)),
    "higher": (make_circle_pair(5, -0.5), make_circle_pair(0, 0.5)),
    "further-left": (make_circle_pair(-0.5, 5), make_circle_pair(0.5, 0)),
    "behind": ([make_ellipse(1.8, 0, 0.2, 0.2), END], [make_ellipse(2.6, 0, 0.2, 0.2), END]),
    "parallel": ([HORIZONTAL, make_line(2, 1, 0, 1)], [HORIZONTAL, RISING]),
    "perpendicular": ([RISING, FALLING], [HORIZONTAL, RISING]),
    "acute": ([END, make_line(2, 0, 1, 1, FIRST_END)], [END, make_line(2, 0, 3, 1, FIRST_END)]),
    "same-length": ([HORIZONTAL, VERTICAL], [HORIZONTAL, SHORT]),
    "longer": ([RISING, HORIZONTAL], [HORIZONTAL, RISING]),
    "same-size": ([RING, HORIZONTAL], make_circle_pair(0, 0)),
    "larger": (make_circle_pair(0, 0)[::-1], make_circle_pair(0, 0)),
    "separate": ([HORIZONTAL], [(HORIZONTAL[0]._replace(share=0.5), WHOLE)]),
    "dashed": ([(HORIZONTAL[0]._replace(line_style="dashed"), WHOLE)], [HORIZONTAL]),
    "dotted": tuple([(HORIZONTAL[0]._replace(line_style=style), WHOLE)] for style in ("dotted", "dashed")),
    "polygonal": ([(RING[0]._replace(straight_fraction=1), WHOLE)], [RING]),
    "boxy": ([make_outline(SQUARE)], [RING]),
    "rounded": ([RING], [make_outline(SQUARE)]),
    "scalloped": (
        [make_outline(CIRCLE * (1 + 0.3 * np.abs(np.sin(3 * ANGLES)))[:, None])],
        [make_outline(CIRCLE)],
    ),
    "larger-than-writing": ([HORIZONTAL], [(HORIZONTAL[0]._replace(letter_height=1.5), WHOLE)]),
    "smaller-than-writing": ([SHORT], [HORIZONTAL]),
    "huge": ([make_line(0, 0, 4, 0)], [HORIZONTAL]),
    "filled": ([make_arc(0, 3)], [RING]),
    "under-half": ([make_arc(0, 0.3)], [make_arc(0, 0.7)]),
    "half-arc": ([make_arc(0, 0.5)], [make_arc(0, 0.2)]),
    "over-half": ([make_arc(0, 0.7)], [make_arc(0, 0.3)]),
    **{
        f"bulges-{name}": ([make_bulging_arc(x, y)], [make_bulging_arc(-y, x)])
        for name, (x, y) in COMPASS.items()
    },
    **{
        f"at-{name}": (make_circle_pair(0.9 * x, 0.9 * y), make_circle_pair(-x or 1, -y))
        for name, (x, y) in COMPASS.items()
    },
    "at-center": (make_circle_pair(0.1, 0), make_circle_pair(1, 1)),
    "inflected": ([S_CURVE], [make_arc(0, 0.7)]),
    "wavy": ([WAVE], [S_CURVE]),
    "spiral": ([make_arc(0, 1.6)], [make_arc(0, 0.7)]),
    "coincident": ([END, make_vertical_line(2, FIRST_END)], [END, make_vertical_line(2, CENTER)]),
    "apart": ([VERTICAL, make_vertical_line(0.3)], TEE),
    "leftward": ([make_vertical_line(1), END], [make_line(1, 0, 1, -2), END]),
    "collinear": ([HORIZONTAL, make_line(3, 0, 5, 0)], [HORIZONTAL, make_line(0, 1, 2, 1)]),
    "aligned": (
        [make_vertical_line(x, FIRST_END, x / 2) for x in (0, 1, 3)],
        [make_vertical_line(x, FIRST_END, x % 2) for x in (0, 1, 2)],
    ),
    "evenly-spaced": (
        [make_vertical_line(x) for x in (0, 1, 2)],
        [make_vertical_line(x) for x in (0, 0.3, 2)],
    ),
    "upright-symmetry": (TEE, ELL),
    "level-symmetry": ([VERTICAL, make_line(0, 1, 2, 1)], TEE),
    "symmetry": ([HORIZONTAL, VERTICAL], [HORIZONTAL, make_line(0, 0, 0, 2), make_line(2, 0, 2, -2)]),
}


def compute_grade(name, arguments):
    figures = Figures([primitive for primitive, _ in arguments])
    rows = figures.rows(np.arange(len(arguments)), np.array([anchor for _, anchor in arguments]))
    if VOCABULARY[name].arguments == (GROUP,):
        rows = figures.group_rows(rows[None])
    return VOCABULARY[name].grades(figures, rows[None])[0]


@pytest.mark.parametrize("name", VOCABULARY)
def test_relation_has_full_and_zero_grade(name):
    assert [compute_grade(name, arguments) for arguments in CASES[name]] == [100, 0]


@pytest.mark.parametrize("name", [name for name, relation in VOCABULARY.items() if relation.symmetric])
def test_symmetric_relation_ignores_argument_order(name):
    assert [compute_grade(name, arguments[::-1]) for arguments in CASES[name]] == [100, 0]


def test_grade_decreases_monotonically():
    grades = [compute_grade("horizontal", [make_line(0, 0, 1, rise)]) for rise in (0.1, 0.25, 0.4, 0.55, 0.8)]
    assert grades == sorted(set(grades), reverse=True)


def test_facts_ground_in_standalone_clingo():
    page = SketchBuilder()
    page.process(0, 0)
    control = clingo.Control()
    query = (
        "corner(A,B) :- line(A), line(B), A < B, connects(point(A,_),point(B,_),100), perpendicular(A,B,100)."
    )
    control.add("\n".join([*inklogic.facts(page.strokes), query]))
    control.ground([("base", [])])
    assert len(list(control.symbolic_atoms.by_signature("corner", 2))) == 4
