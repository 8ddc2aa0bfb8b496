"""A small stroke font for generating handwriting in tests. It shares nothing with the training data."""

import numpy as np
from scipy.interpolate import make_interp_spline

# Each stroke is a list of two-digit points: x, then y with the cap line at 0, the x-height at 3, the baseline
# at 7 and the descender at 9. A leading ~ interpolates a curve through the points.
GLYPHS = {
    "a": "~44 23 05 17 36 43/43 46 57",
    "b": "00 07/~05 23 45 27 06",
    "c": "~43 23 05 27 47",
    "d": "~44 23 05 17 36 44/40 47",
    "e": "~05 35 44 23 05 27 47",
    "i": "13 17/11 11",
    "k": "00 07/33 05 37",
    "l": "10 17",
    "n": "03 07/~05 23 44 47",
    "o": "~23 05 27 45 23",
    "p": "03 09/~04 23 45 27 06",
    "r": "03 07/~05 23 43",
    "s": "~43 23 04 25 46 27 07",
    "t": "21 27/03 43",
    "u": "~03 06 27 45 43/43 47",
    "x": "03 47/43 07",
    "y": "03 27/43 19",
    "A": "07 20 57/15 45",
    "F": "00 07/00 40/03 33",
    "R": "00 07/~00 30 42 23 03/03 47",
    "V": "00 27 50",
    "0": "~20 02 05 27 45 42 20",
    "1": "02 20 27",
    "2": "~01 20 42 25 07/07 47",
    "4": "20 05 55/32 37",
    "7": "00 40 17",
    "=": "04 44/06 46",
    "+": "05 45/23 27",
    "-": "05 35",
    ">": "03 45 07",
    "[": "20 00 08 28",
    "]": "00 20 28 08",
    ".": "07 07",
    "µ": "03 09/~03 06 27 45 43/43 47",
    "Ω": "07 27 15 03 11 30 51 63 55 47 67",
}


def write_text(text, x=0.0, y=0.0, height=28.0, spacing=0.25):
    """Return the strokes of `text` with its top left at (x, y). `spacing` is a fraction of `height`."""
    strokes = []
    for row, line in enumerate(text.split("\n")):
        left = x
        for character in line:
            if character == " ":
                left += 0.6 * height
                continue
            glyph = [_parse_stroke(stroke) * height / 7 for stroke in GLYPHS[character].split("/")]
            strokes += [stroke + np.array([left, y + 1.6 * row * height]) for stroke in glyph]
            left += max(stroke[:, 0].max() for stroke in glyph) + spacing * height
    return strokes


def _parse_stroke(description):
    points = np.array([(int(x), int(y)) for x, y in description.lstrip("~").split()], dtype=float)
    spline = make_interp_spline(np.arange(len(points)), points, k=2 if description[0] == "~" else 1)
    return spline(np.linspace(0, len(points) - 1, 5 * len(points) - 4))
