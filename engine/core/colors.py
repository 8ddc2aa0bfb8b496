"""Hexadecimal colors and their English names."""

import re
from bisect import bisect
from colorsys import rgb_to_hsv

BLACK, WHITE = "#000000", "#ffffff"
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#aa3377", "#b8860b", "#6f4bd8", "#008b9b", "#7f5539")
NAMES = ("black", "grey", "white", "red", "orange", "brown", "yellow", "green", "blue", "purple", "pink")
SYNONYMS = {"gray": "grey", "violet": "purple", "magenta": "pink", "cyan": "blue"}

_HEX = re.compile(r"#(?:([0-9a-f]{6})(?:[0-9a-f]{2})?|([0-9a-f]{3})[0-9a-f]?)")
# The hue, in degrees, at which each name ends.
_HUES = {15: "red", 42: "orange", 68: "yellow", 175: "green", 255: "blue", 295: "purple", 342: "pink"}


def parse_hex_color(text: str) -> str | None:
    """Return #rrggbb for #rrggbb or #rgb, each with an optional alpha, or else None."""
    match = _HEX.fullmatch(text.strip().lower())
    return "#" + (match[1] or "".join(2 * digit for digit in match[2])) if match else None


def get_color_name(color: str) -> str:
    """Return the entry of NAMES that is nearest to a #rrggbb color."""
    hue, saturation, value = rgb_to_hsv(*(part / 255 for part in bytes.fromhex(color[1:])))
    if saturation * value < 0.15:
        return "black" if value < 0.3 else "grey" if value < 0.93 else "white"
    name = list(_HUES.values())[bisect(list(_HUES), 360 * hue) % len(_HUES)]
    return "brown" if name == "orange" and value < 0.65 else name
