"""Symbols of Veselova (2003), rebuilt from its lists of constraints, and those lists.

The figures were not available, so the coordinates are new. Line `n` of a symbol is the thesis's `ln`, drawn
from its `p1` to its `p2`. In the lists, `3.1-1.1` is the pair (l3.p1 l1.p1).
"""

import numpy as np

AS_PUBLISHED = {"extensions": 0, "absolute_offset": 7}


def sample_figures(*figures):
    """Return a stroke for each figure: (x1, y1, x2, y2) is a line and (x, y, radius) a circle."""
    along = np.linspace(0, 1, 60)[:, None]
    ring = np.hstack([np.cos(2 * np.pi * along), np.sin(2 * np.pi * along)])
    return [
        figure[:2] + (figure[2] * ring if len(figure) == 3 else along * (figure[2:] - figure[:2]))
        for figure in map(np.array, figures)
    ]


def make_polygon(*corners):
    return [(*a, *b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]


def make_box(left, top, right, bottom):
    return make_polygon((left, top), (right, top), (right, bottom), (left, bottom))


ARROW = [(182, 30, 272, 30), (250, 2, 272, 30), (272, 30, 247, 56)]
POINTER = [(0, 0, 0, 60), (0, 60, 130, 60), (0, 0, 130, 0), (130, 0, 182, 30), (130, 60, 182, 30), *ARROW]
SHIELD = [
    (0, 0, 0, 170), (0, 0, 100, 0), (100, 0, 100, 170), (0, 170, 100, 170),
    (0, 170, 50, 206), (50, 206, 100, 170),
    (50, 65, 50, 145), (34, 145, 66, 145), (26, 46, 50, 65), (50, 65, 76, 46), (52, 27, 11),
]  # fmt: skip
DC_VOLTAGE = [
    (0, 50, 50, 50),
    (50, 30, 50, 70),
    (75, 0, 75, 100),
    (100, 30, 100, 70),
    (125, 0, 125, 100),
    (125, 50, 190, 50),
]
CROSS = [(62, -28, 90, 0), (62, 0, 90, -28)]
RECTANGLE = [(0, 0, 0, 100), (0, 100, 152, 100), (0, 0, 152, 0), (152, 0, 152, 100)]
SIGNAL = [*RECTANGLE, *CROSS, (76, 31, 76, 69), (0, 0, 76, 69), (76, 31, 152, 100)]
TRIANGLE, SQUARE = make_polygon((40, 75), (65, 32), (90, 75)), make_box(40, 115, 90, 165)
COMPOSITE = [
    (0, 0, 0, 190), (0, 190, 266, 190), (0, 0, 266, 0), (266, 0, 266, 190),
    *TRIANGLE, *make_polygon((176, 75), (201, 32), (226, 75)), *SQUARE, *make_box(176, 115, 226, 165),
    (108, -50, 158, 0), (108, 0, 158, -50),
]  # fmt: skip

# What holds before any is dropped: Appendix A for the first two, and section 5.2.3.
INITIAL = {
    "pointer": """
        connects 5.2-4.2 5.1-2.2 5.2-6.1 4.1-3.2 4.2-6.1 3.1-1.1 2.1-1.2 8.1-7.2 8.1-6.2 7.2-6.2
        horizontal 3 2 6
        vertical 1
        pos-slope 5 8
        neg-slope 4 7
        above 7-6 6-8
        right 5-1 4-1 8-1 7-1
        below 8-6 6-7
        left 1-5
        upper-right 5-2 4-2 3-1 8-2 7-2 7-5 6-2 6-5
        upper-left 4-6 4-8 3-4 3-5 3-6 3-7 3-8 1-2 1-8
        lower-right 5-3 4-3 2-1 8-3 8-4 7-3 6-3 6-4
        lower-left 5-7 2-4 2-6 2-7 2-8 1-3 1-4 1-7
        above-centered 4-5 3-2 7-8
        right-centered 8-5 7-4 6-1
        perpendicular 5-7 8-7
        same-length 5-1 5-4 4-1 3-2 8-7
        longer 5-7 5-8 4-7 4-8 3-1 3-4 3-5 3-6 3-7 3-8 2-1 2-4 2-5 2-6 2-7 2-8 1-7 1-8 6-1 6-4 6-5 6-7 6-8
    """,
    "shield": """
        connects 6.1-5.2 6.2-4.2 6.2-3.2 5.1-4.1 5.1-1.2 4.2-3.2 4.1-1.2 3.1-2.2 2.1-1.1
        connects 10.1-9.2 10.1-7.1 9.2-7.1
        meets 7.2-8.c
        non-elongated 11
        horizontal 4 2 8
        vertical 3 1 7
        pos-slope 10 6
        neg-slope 5 9
        above 4-5 4-6 2-6 2-10 10-4 10-6 10-8 11-6 11-10 9-4 9-5 9-8 8-6 7-6
        right 3-7 10-1 11-1 9-1 8-1 7-1
        below 6-2 6-4 6-10 5-2 5-4 4-10 10-2 9-2 8-10
        left 1-7 10-3 11-3 9-3 8-3 7-3
        upper-right 10-5 10-7 11-5 11-9 3-4 3-5 3-6 3-8 2-1 2-5 2-9 8-5 7-5
        upper-left 2-3 1-4 1-5 1-6 1-8 9-6 9-7
        lower-right 5-1 10-11 4-1 4-9 3-2 3-9 3-10 3-11 8-9 7-9 6-1 6-7 6-8 6-9 6-11
        lower-left 5-3 5-7 5-8 5-9 5-10 5-11 4-3 1-2 1-9 1-10 1-11 9-11
        above-centered 2-4 2-7 2-8 2-11 11-4 11-7 11-8 8-4 7-4 7-8
        right-centered 6-5 3-1 10-9
        parallel 5-9 10-6
        same-length 6-5 4-2 3-1 10-8 10-9 9-8
        longer 6-8 6-9 6-10 5-8 5-9 5-10 4-5 4-6 4-7 4-8 4-9 4-10 3-2 3-4 3-5 3-6 3-7 3-8 3-9 3-10
        longer 2-5 2-6 2-7 2-8 2-9 2-10 1-2 1-4 1-5 1-6 1-7 1-8 1-9 1-10 7-5 7-6 7-8 7-9 7-10
    """,
    "signal": """
        connects 4.1-3.2 4.2-2.2 4.2-9.2 3.1-1.1 3.1-8.1 2.1-1.2 2.2-9.2 1.1-8.1 9.1-7.1 7.2-8.2
        meets 6.1-3.cp1 5.2-3.cp2
        intersects 6-5
        horizontal 3 2
        vertical 4 1 7
        pos-slope 6
        neg-slope 5 9 8
        above 5-9 3-8 9-2 8-2 6-9
        right 4-8 4-9 9-1 9-7 9-8 8-1 7-8
        below 2-9 9-3 8-3
        left 1-8 1-9 9-4 8-4 8-7 8-9 7-9
        upper-right 5-1 5-8 4-2 3-1 6-1 6-8
        upper-left 5-4 3-4 3-9 1-2 6-4
        lower-right 4-3 4-5 4-6 2-1 2-8 9-5 9-6
        lower-left 2-4 1-3 1-5 1-6 8-5 8-6
        above-centered 6-2 6-3 6-7 5-2 5-3 5-7 3-2 3-7 7-2
        right-centered 4-1 4-7 7-1
        parallel 5-8 5-9 9-8
        perpendicular 5-6 8-6
        same-length 5-6 2-3 1-4 9-1 9-4 8-1 8-4 8-9 7-5 7-6
        longer 4-5 4-6 4-7 3-1 3-4 3-5 3-6 3-7 3-8 3-9 2-1 2-4 2-5 2-6 2-7 2-8 2-9 1-5 1-6 1-7
        longer 9-5 9-6 9-7 8-5 8-6 8-7
    """,
}

# What is kept: sections 1.6, 4, 4.4, 4.5 and 5.7. A group is named by its lowest and highest line.
FINAL = {
    "pointer": """
        elongated 1:5
        connects 5.2-6.1 4.2-5.2 4.2-6.1 3.2-4.1 2.2-5.1 1.1-3.1 1.2-2.1
        horizontal 3 2
        vertical 1
        pos-slope 5
        neg-slope 4
        right 5-1 4-1
        upper-right 5-2 4-1 4-2 3-1
        upper-left 3-4 3-5 1-2
        above-centered 4-5 3-2
        same-length 4-5 2-3
        longer 3-1 3-4 2-1 2-5
    """,
    "shield": """
        connects 5.2-6.1 4.2-6.2 4.1-5.1 3.2-6.2 3.2-4.2 2.2-3.1 1.2-5.1 1.2-4.1 1.1-2.1
        connects 9.2-10.1 7.1-10.1 7.1-9.2
        meets 7.2-8.c
        horizontal 4 2 8
        vertical 3 1 7
        pos-slope 10 6
        neg-slope 5 9
        above 10-8 4-5 4-6 11-10 9-8
        right 11-1
        below 5-4 8-10 6-4
        left 11-3
        upper-right 10-7 11-9 3-4 3-6 2-1
        upper-left 2-3 1-4 1-5 9-7
        lower-right 5-1 10-11 4-1 3-2 3-11 8-9 7-9
        lower-left 4-3 1-2 1-11 9-11
        above-centered 11-4 11-7 11-8 2-4 2-7 2-8 2-11 8-4 7-4 7-8
        right-centered 10-9 3-1 6-5
        same-length 5-6 2-4 1-3 9-10
        longer 4-5 4-6 3-2 3-4 3-6 1-2 1-4 1-5 7-9 7-10
    """,
    "dc_voltage": """
        meets 1.2-2.c 6.1-5.c
        horizontal 1 6
        vertical 5 4 3 2
        right-centered 5-1 5-2 5-3 5-4 4-1 4-2 4-3 3-1 3-2 2-1 6-1 6-2 6-3 6-4 6-5
        same-length 3-5 2-4
        longer 5-4 3-2 3-4
    """,
    "composite": """
        upper-right 8:10-11:14
        upper-left 5:7-15:18
        above-centered 8:10-15:18 5:7-11:14 20-3 19-3
        right-centered 15:18-11:14 8:10-5:7
        inside 15:18-1:4 11:14-1:4 8:10-1:4 5:7-1:4
        meets 19.2-3.cp2 20.1-3.cp1
    """,
    "signal": """
        elongated 1:4
        inside-centered 7:9-1:4
        connects 4.2-9.2 3.1-8.1 2.2-9.2 1.1-8.1 7.1-9.1 7.2-8.2
        meets 5.2-3.cp2 6.1-3.cp1
        vertical 7
        neg-slope 9 8
        right 9-7 9-8 7-8
        upper-right 6-8
        upper-left 3-9 8-2
        above-centered 5:6-7:9 5-3 5-7 3-7 7-2 6-3 6-7
        right-centered 4-7 7-1
        parallel 8-9
        same-length 4-9 1-8 8-9
        longer 3-7 3-8 2-7 2-9 9-7 8-7
    """,
}

# Section 5.4: row n has the values for ln against l1, l2 and so on.
OBSTRUCTION = [
    [],
    [0],
    [0, 3.9],
    [4.8, 0, 0],
    [3.2, 4.7, 0, 1.5],
    [2.5, 4.7, 0, 2.3, 0],
    [1.5, 0.5, 0.6, 1.5, 2.4, 2.4],
    [0, 0.8, 0, 3.9, 2.6, 1.7, 0],
    [3, 0, 0.8, 0, 1.9, 1.9, 0, 0],
]
