"""The errors and warnings that `check` reports."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any
from unicodedata import combining, east_asian_width

from inklogic.core.errors import InklogicError, SourceError
from inklogic.core.printable import printable

ERROR, WARNING = "error", "warning"


@dataclass(frozen=True, order=True)
class Problem:
    """An error or a warning. `line` is 0 if it concerns a whole file."""

    file: str
    line: int
    column: int
    severity: str
    message: str
    suggestion: str
    text: str  # of the line

    @classmethod
    def from_error(
        cls, error: InklogicError, file: str, texts: Mapping[str, str], severity: str = ERROR
    ) -> Problem:
        if not isinstance(error, SourceError):
            return cls(file, 0, 0, severity, str(error).removeprefix(f"{file}: "), "", "")
        lines = texts.get(error.file, "").split("\n")
        text = lines[error.line - 1].replace("\t", " ") if error.line <= len(lines) else ""
        column = error.column or _find_column(error.message, text)
        return cls(error.file, error.line, column, severity, error.message, error.suggestion, text)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        location = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        lines = [f"{location}: {self.severity}: {self.message}"]
        if self.text:
            before = printable(self.text[: self.column - 1])
            width = sum(
                0 if combining(character) else 2 if east_asian_width(character) in "WF" else 1
                for character in before
            )
            lines += [f"    {self.text}", f"    {' ' * width}^"]
        lines += [f"    {self.suggestion[0].upper()}{self.suggestion[1:]}"] if self.suggestion else []
        return "\n".join(map(printable, lines))


def find_quoted_names(message: str) -> list[str]:
    return re.findall(r"(?<!\w)'([^']+)'", message)


def _find_column(message: str, text: str) -> int:
    """Return the column of the last name in `message` that occurs in `text`, or else of its first word."""
    for name in reversed(find_quoted_names(message)):
        if matches := list(re.finditer(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text.partition(" #")[0])):
            return matches[-1].start() + 1
    return len(text) - len(text.lstrip()) + 1
