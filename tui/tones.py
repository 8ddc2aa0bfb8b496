"""The palette. A tone is an index into it; where tones share a character cell, the highest is shown."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

GRID, FAINT, GUIDE, WRITING, WIRE, INK = range(6)
HUES = range(6, 14)
WARNING, ERROR, HIGHLIGHT = range(14, 17)
SELECTED, MARKED, LABEL = 32, 64, 128  # flags that are combined with a tone by bitwise or

_DARK = (
    *("#3a3f47", "#636a75", "#a99bff", "#9aa1ac", "#8793a3", "#e6e6e6"),
    *("#5fb4f5", "#ff9f5a", "#4fd1a1", "#e58ad0", "#d9c254", "#a99bff", "#4fd0e0", "#c9a27e"),
    *("#ffb62b", "#ff6470", "#ffe94d"),
)
_LIGHT = (
    *("#b9bcc2", "#a3a7ae", "#7a5cf0", "#5c626b", "#626e7e", "#16181c"),
    *("#0063a6", "#b84a00", "#00785a", "#a12a70", "#806400", "#5d3ccb", "#00707e", "#74492b"),
    *("#a66300", "#cf0018", "#e0007a"),
)
_BACKGROUNDS = {
    True: {SELECTED: "#2b3a4d", MARKED: "#54401a"},
    False: {SELECTED: "#c2dbf5", MARKED: "#f5dc9e"},
}
DARK_THEME = "textual-dark"
LIGHT_THEME = Theme(
    "paper",
    primary="#0b6fc2",
    accent="#b84a00",
    foreground="#1c1e22",
    background="#fcfcfa",
    surface="#f1f1ee",
    panel="#e2e6eb",
    dark=False,
)


def get_hue(index: int) -> int:
    """Return the tone for category `index`, cycling through HUES."""
    return HUES[index % len(HUES)]


def get_color(tone: int, is_dark: bool) -> str:
    return (_DARK if is_dark else _LIGHT)[tone % SELECTED]


@cache
def get_style(tone: int, is_dark: bool, base: Style | None = None) -> Style:
    """Return the Rich style of `tone`, including its flags, on top of `base`."""
    is_emphasized, color = bool(tone & (SELECTED | MARKED)), get_color(tone, is_dark)
    if tone & LABEL:  # reverse video is also visible on a monochrome terminal
        style = Style(color=color, bold=is_emphasized or None, reverse=is_emphasized or None)
    else:
        background = _BACKGROUNDS[is_dark].get(tone & MARKED or tone & SELECTED)
        style = Style(color=color, bgcolor=background, bold=is_emphasized or tone == HIGHLIGHT or None)
    return base + style if base else style
