"""Parsers for option values. This module must not import a numeric library."""

import re
from argparse import ArgumentTypeError

from inklogic.core.errors import InklogicError
from inklogic.core.picking import validate_color, validate_region


def parse_positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def parse_setting(text: str) -> tuple[str, int]:
    name, _, value = (word.strip() for word in text.partition("="))
    if not value.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not NAME=NUMBER, with a whole number")
    return name.replace("-", "_"), int(value)


def parse_pages(text: str) -> list[int]:
    numbers: list[int] = []
    for word in text.split(","):
        match = re.fullmatch(r"\s*([1-9][0-9]{0,5})(?:-([1-9][0-9]{0,5}))?\s*", word)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise ArgumentTypeError(f"{text!r} names no pages; count from 1, as in 2 or 1,4-6")
        numbers += range(int(match[1]), int(match[2] or match[1]) + 1)
    return numbers


def parse_region(text: str) -> tuple[float, ...]:
    try:
        return validate_region(text.replace(",", " ").split())
    except InklogicError as error:
        raise ArgumentTypeError(error) from None


def parse_colors(text: str) -> list[str]:
    try:
        return [validate_color(word) for word in text.split(",")]
    except InklogicError as error:
        raise ArgumentTypeError(error) from None
