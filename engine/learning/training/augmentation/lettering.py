"""Generates handwriting, such as R1 or 10k, for training ink that has none."""

import numpy as np
from scipy.interpolate import make_interp_spline

from inklogic.core.arrays import Floats

# Points "xy" on a grid 4 wide and 8 high. A slash lifts the pen, and a tilde makes the stroke a spline.
_GLYPHS = """
08 20 48/15 35 | 00 08/~00 31 24 04/~04 45 37 08 | ~41 20 03 16 38 47 | 00 08/~00 32 44 36 08
40 00 08 48/04 34 | 40 00 08/04 34 | ~41 20 04 28 46/25 45 48 | 00 08/40 48/04 44 | 00 40/20 28/08 48
00 08/40 04 48 | 00 08 48 | 08 00 25 40 48 | 08 00 48 40 | ~20 02 06 28 46 42 20 | 00 08/~00 30 42 34 04
~20 02 06 28 46 42 20/26 49 | 08 00/~00 30 42 24 04/04 48 | ~41 20 01 24 46 28 07 | 00 40/20 28
~00 06 28 46 40 | 00 28 40 | 00 18 23 38 40 | 00 48/40 08 | 00 24 40/24 28 | 00 40 08 48 | 20 28
12 20 28/08 48 | ~02 20 42 25 08/08 48 | ~01 30 32 14 45 37 08 | 10 05 45/30 38 | 40 10 04/~04 34 46 28 07
~30 13 06 28 46 24 06 | 00 40 18 | ~41 20 01 24 46 28 06 24 41 | ~41 20 02 24 41/41 38 | 00 08/44 06 48
~04 07 28 44/44 48 | 04 08/~06 24 45 48 | 04 08/~06 14 25 28/~26 34 45 48 | ~34 15 07 28 35/34 48
~06 36 34 05 18 47 | ~34 15 07 28 48 | 21 28/04 44 | 24 28/22 22 | ~24 05 17 28 46 24
~08 18 03 20 43 38 48 | 04 44/06 46 | 05 45
"""
GLYPHS = [glyph.strip().split("/") for line in _GLYPHS.strip().splitlines() for glyph in line.split("|")]
POINTS_PER_SIDE = 8


def generate_word(rng: np.random.Generator) -> list[Floats]:
    """Return the strokes of a random word whose capitals are 1 high."""
    strokes, left = [], 0.0
    width, slant = rng.uniform(0.09, 0.17), rng.normal(0.08, 0.12)
    for _ in range(rng.choice([1, 2, 2, 3, 3, 4, 6])):
        for stroke in GLYPHS[rng.integers(len(GLYPHS))]:
            corners = np.array([[int(xy[0]) * width, int(xy[1]) / 8] for xy in stroke.lstrip("~").split()])
            corners += rng.normal(0, 0.03, corners.shape)
            path = make_interp_spline(np.arange(len(corners)), corners, k=2 if "~" in stroke else 1)
            x, y = path(np.linspace(0, len(corners) - 1, POINTS_PER_SIDE * (len(corners) - 1) + 1)).T
            strokes.append(np.column_stack([left + x - slant * y, y]))
        left += 4 * width + rng.uniform(0.1, 0.35)
    return strokes
