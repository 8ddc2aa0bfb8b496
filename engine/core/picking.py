"""Filters on a file's ink. This module imports no numeric library, so that the CLI starts quickly."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from inklogic.core.colors import BLACK, NAMES, SYNONYMS, get_color_name, parse_hex_color
from inklogic.core.errors import InklogicError


@dataclass(frozen=True, init=False)
class Pick:
    """Each of `page`, `layer` and `colour` is one value or several. Ink must match all that are given."""

    pages: tuple[int, ...]  # counted from 1
    layers: tuple[str, ...]  # names, or numbers counted from 1
    region: tuple[float, ...] | None  # left, top, right, bottom
    colours: tuple[str, ...]

    def __init__(
        self,
        page: int | Iterable[int] | None = None,
        layer: int | str | Iterable[int | str] | None = None,
        region: Iterable[float] | None = None,
        colour: str | Iterable[str] | None = None,
    ) -> None:
        vars(self).update(
            pages=tuple(sorted(set(_to_list(page)))),
            layers=tuple(map(str, _to_list(layer))),
            region=None if region is None else validate_region(region),
            colours=tuple(map(validate_color, _to_list(colour))),
        )

    def matches_layer(self, number: int, name: str) -> bool:
        return any(layer.casefold() == name.casefold() or layer == str(number) for layer in self.layers)

    def matches_color(self, color: str | None) -> bool:
        return not self.colours or not {color or BLACK, get_color_name(color or BLACK)}.isdisjoint(
            self.colours
        )


def _to_list(values: Any) -> list[Any]:
    if values is None:
        return []
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def validate_region(numbers: Iterable[float | str]) -> tuple[float, ...]:
    try:
        left, top, right, bottom = map(float, numbers)
        if left < right and top < bottom:
            return left, top, right, bottom
    except TypeError, ValueError:
        pass
    raise InklogicError("a region is LEFT,TOP,RIGHT,BOTTOM, where LEFT < RIGHT and TOP < BOTTOM")


def validate_color(text: str) -> str:
    word = text.strip().lower()
    word = SYNONYMS.get(word, word)
    if color := word if word in NAMES else parse_hex_color("#" + word.removeprefix("#")):
        return color
    raise InklogicError(f"{text!r} is not a colour; write #rrggbb or one of {', '.join(NAMES)}")


ALL_INK = Pick()
