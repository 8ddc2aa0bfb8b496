"""Checks on a domain's own .lp text, made before clingo parses it.

They cannot use clingo.ast: its parser follows #include, and aborts on non-ASCII text.
"""

import re
from collections.abc import Iterator

from inklogic.core.errors import SourceError
from inklogic.core.solver.client import Program

# Refused even in comments and strings, so that safety does not rest on reading those as clingo does.
_FORBIDDEN = re.compile(r"#(include|script)|\x00")
_NON_ASCII_OUTSIDE_STRINGS = re.compile(r'"(?:[^"\\\n]|\\.)*"|%\*.*?\*%|%[^\n]*|([^\x00-\x7f]+)', re.DOTALL)


def check_program(program: Program) -> None:
    for error in find_unsafe_text(program):
        raise error


def find_unsafe_text(program: Program) -> Iterator[SourceError]:
    def build_error(match: re.Match[str], reason: str, suggestion: str) -> SourceError:
        line = program.text.count("\n", 0, match.start()) + 1
        return SourceError(program.name, line, f"{match[0]!r} {reason}", suggestion)

    for match in _FORBIDDEN.finditer(program.text):
        yield build_error(
            match, "is not allowed in a domain, which may neither run code nor read other files", "remove it"
        )
    for match in _NON_ASCII_OUTSIDE_STRINGS.finditer(program.text):
        if match[1]:
            yield build_error(match, "is not ASCII", "clingo takes it only inside double quotes")
