"""Converts between clingo's terms and Python values."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats

# A string, a constant, a function's name with its parenthesis, or a negative number.
_TOKEN = re.compile(r"""([-_a-z#"](?:(?<=")(?:[^"\\]|\\.)*"|[\w']*\(?))""")


def to_hundredths(values: Floats) -> list[int]:
    rounded: list[int] = np.rint(100 * np.minimum(np.maximum(values, -100), 100)).astype(int).tolist()
    return rounded


def format_pool(numbers: Iterable[int]) -> str:
    return f"({';'.join(map(str, sorted(numbers)))})"


def quote_string(text: str) -> str:
    """Return `text` as an escaped clingo string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@lru_cache(maxsize=4096)
def _convert_token(token: str) -> str:
    """Return `token` as JSON, but with `(` for an opening bracket."""
    if token.startswith('"'):
        return token.replace("(", "\\u0028").replace(")", "\\u0029")
    if token[1:].isdecimal() and token.startswith("-"):
        return token
    return f'("{token[:-1]}",' if token.endswith("(") else f'"{token}"'


def parse_term(text: str) -> Any:
    """`f(1,a,("b",2))` becomes `["f", 1, "a", ["b", 2]]`."""
    pieces = _TOKEN.split(text)
    pieces[1::2] = map(_convert_token, pieces[1::2])
    return json.loads("".join(pieces).replace(",)", ")").replace("(", "[").replace(")", "]"), strict=False)
