"""Parsers for numbers, times and flags as spreadsheets and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from math import isfinite, nan
from typing import Any

from inklogic.core.errors import InkError

_IS_DOWN = dict.fromkeys(("1", "1.0", "true", "yes", "down"), True)
_IS_DOWN |= dict.fromkeys(("0", "0.0", "false", "no", "up"), False)
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class NumberParser:
    """Parses one file's numbers. 1,234 is a decimal only if another number shows that the mark is a comma."""

    def __init__(self) -> None:
        self.decimal_marks: set[str] = set()
        self.ambiguous_values: dict[str, str] = {}  # the first for each mark

    def parse_number(self, text: str, name: str) -> float:
        """Return `text` as a finite number, or raise a ValueError that names the column `name`."""
        mark = "," if "," in text else "." if "." in text else ""
        if mark and mark not in self.decimal_marks:
            if _MAY_BE_THOUSANDS.fullmatch(text):
                self.ambiguous_values.setdefault(mark, text)
            else:
                self.decimal_marks.add(mark)
        try:
            number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            number = nan
        if isfinite(number):
            return number
        hint = "; save it with no thousands separators" * bool(re.fullmatch(r"-?\d[\d\s.,']*", text))
        raise ValueError(
            f"{name} is {text[:30]!r}, which is not a number{hint}" if text else f"{name} is empty"
        )

    def parse_time(self, text: str) -> float:
        """Return a number, or an ISO date in milliseconds, or else NaN."""
        with suppress(ValueError):
            return self.parse_number(text, "the time")
        with suppress(ValueError):
            timestamp = datetime.fromisoformat(text)
            return 1000 * timestamp.replace(tzinfo=timestamp.tzinfo or UTC).timestamp()
        return nan

    def check_ambiguity(self) -> None:
        """Raise an InkError if a number's decimal mark is still ambiguous."""
        for mark, text in self.ambiguous_values.items():
            if mark not in self.decimal_marks and (mark == "," or self.decimal_marks):
                raise InkError(
                    f"the {mark!r} in {text} may mark decimals or thousands;"
                    " save it with decimal points and no thousands separators"
                )


def coerce_numbers(record: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Return `record` with the fields in `names` as numbers, even if they are strings, and no nulls."""
    record = dict(record)
    for name in names:
        if (value := record.pop(name, None)) is not None:
            try:
                record[name] = value if isinstance(value, int | float) else float(value)
            except TypeError, ValueError:
                raise InkError(f"the field {name!r} is {str(value)[:30]!r}, which is not a number") from None
    return record


def parse_width(value: object) -> float | None:
    """Return a pen width given as a number or as text such as "2,5" or "2px", or None."""
    try:
        return float(str(value).replace(",", ".").removesuffix("px"))
    except ValueError:
        return None


def parse_pen_down(text: str) -> bool:
    if text.lower() not in _IS_DOWN:
        raise ValueError(f"whether the pen is down is {text[:30]!r}; write 1 or 0")
    return _IS_DOWN[text.lower()]
