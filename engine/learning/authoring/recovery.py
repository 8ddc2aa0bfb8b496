"""Error recovery: loads as much of a domain as possible by removing each line that has an error."""

import re
from functools import lru_cache
from pathlib import Path

from inklogic.core.errors import SourceError
from inklogic.core.solver.client import Program
from inklogic.language.directories import DomainContents, resolve_imports
from inklogic.language.domain import Domain
from inklogic.language.parser import parse_shapes
from inklogic.language.syntax import Definitions, find_block_lines
from inklogic.learning.authoring.problems import find_quoted_names

MAX_ERRORS = 100


def load_with_recovery(
    directory: Path, texts: dict[str, str], programs: list[Program]
) -> tuple[Domain | None, list[SourceError]]:
    """Return the domain, if any of it loads, and its errors, except those that a removed line causes."""
    lines = {file: text.split("\n") for file, text in texts.items()}
    errors: list[SourceError] = []
    removed_names: set[str] = set()
    edited_headings: set[tuple[str, int]] = set()  # the headings that have lost a line
    for _ in range(4 * MAX_ERRORS):
        try:
            definitions = Definitions.concatenate(
                _parse_cached("\n".join(text), file) for file, text in lines.items()
            )
            return Domain.from_contents(
                resolve_imports(DomainContents(definitions, programs, [directory]))
            ), errors
        except SourceError as error:
            if error.file not in lines or len(errors) == MAX_ERRORS:
                return None, [*errors, error]
            file_lines = lines[error.file]
            index = min(error.line, len(file_lines)) - 1
            is_unknown = error.message.startswith("unknown")
            is_consequence = is_unknown and not removed_names.isdisjoint(
                find_quoted_names(error.message)[-1].split(".")
            )
            is_consequence |= (error.file, index) in edited_headings and not is_unknown
            is_consequence |= (
                error.message.startswith("to be a link")
                and find_quoted_names(error.message)[0] in removed_names
            )
            errors += [] if is_consequence else [error]
            removed_names |= _get_declared_names(file_lines[index])
            removed_index: int | None = index
            while removed_index is not None:
                for line_index in [removed_index, *find_block_lines(file_lines, removed_index + 1)]:
                    file_lines[line_index] = ""
                removed_index = _find_emptied_heading(
                    file_lines, error.file, removed_index, edited_headings, removed_names
                )
    return None, errors


@lru_cache(maxsize=256)
def _parse_cached(text: str, file: str) -> Definitions:
    definitions = Definitions()
    parse_shapes(text, file, definitions)
    return definitions


def _get_declared_names(line: str) -> set[str]:
    """Return the names that `line` may declare: if its keyword is unknown, all its words but the first."""
    words = re.findall(r'"([^"]*)"|([^\s.,:=#"]+)', line.partition("#")[0])
    names = [quoted or plain for quoted, plain in words]
    return set(
        names[1:2] if names[:1] and names[0] in ("shape", "part", "point", "port", "group") else names[1:]
    )


def _find_emptied_heading(
    lines: list[str], file: str, index: int, edited_headings: set[tuple[str, int]], removed_names: set[str]
) -> int | None:
    """Record the headings above a removed line, and return the index of the nearest if it is now empty."""
    headings = []
    for above in reversed(range(index)):
        if lines[above].partition("#")[0].rstrip().endswith(":"):
            headings.append(above)
        if lines[above][:1].strip() not in ("", "#"):
            break
    edited_headings.update((file, heading) for heading in headings)
    for heading in headings:
        removed_names.update(_get_declared_names(lines[heading]) if not lines[heading][:1].isspace() else ())
    return headings[0] if headings and not find_block_lines(lines, headings[0] + 1) else None
