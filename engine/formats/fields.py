"""Synonyms for the column names of a table of points, and for JSON keys."""

import re
from functools import lru_cache

UNITS = ("px", "mm", "cm", "pt", "in", "ms", "s")
_NAMES = {
    "x": "x xs posx xpos positionx xposition xcoord xcoordinate clientx",
    "y": "y ys posy ypos positiony yposition ycoord ycoordinate clienty",
    "time": "t ts time times timestamp ms millis tms timems timestampms",
    "stroke": "stroke strokeid strokeno strokenumber strokeindex strokeidx trace traceid",
    "down": "down pendown isdown penstate penstatus contact touching",
    "page": "page pageno pagenumber",
    "layer": "layer",
    "colour": "colour color pencolor strokecolor",
    "width": "width strokewidth",
    "points": "points",
    "strokes": "strokes traces",
    "drawing": "drawing",
    "pressure": "pressure force p f z",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}


@lru_cache(maxsize=256)
def get_field(name: str) -> str | None:
    """Return the canonical field for a name such as `Stroke ID`, `x (mm)` or `time_ms`, or None."""
    words = re.findall(r"[^\W_]+", re.split(r"[(\[]", name[:80].lower())[0])
    if len(words) > 1 and words[-1] in UNITS:
        words.pop()
    return _FIELDS.get("".join(words))
