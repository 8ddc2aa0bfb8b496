"""Read a domain's handwriting.toml: the words and patterns that it expects in each kind of label."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inklogic.core.errors import DomainError
from inklogic.language.directories import HANDWRITING_FILE, read_toml
from inklogic.language.domain import Domain, cache_per_domain
from inklogic.language.names import format_suggestion

VERSION = 1
MAX_ENTRY_COUNT = 1000
"""Of words and patterns in one file."""
MAX_ENTRY_LENGTH = 200
_KEYS = ("owner", "source", "words", "patterns")


@dataclass(frozen=True)
class TextExpectation:
    """One [[expect]] table. An empty `owner` or `source` does not restrict where it applies."""

    owner: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    def applies_to(self, owner_label: str | None, source_label: str | None) -> bool:
        """Return whether it covers text whose owner, and that owner's source, have these labels."""
        return (not self.owner or owner_label in self.owner) and (
            not self.source or source_label in self.source
        )


@cache_per_domain
def load_text_expectations(domain: Domain) -> tuple[TextExpectation, ...]:
    """Return the expectations of `domain` and of the domains that it imports."""
    return tuple(
        expectation for directory in domain.directories for expectation in read_text_expectations(directory)
    )


def read_text_expectations(directory: Path) -> list[TextExpectation]:
    """Return the expectations in `directory`, or raise DomainError if its file is invalid."""
    path = directory / HANDWRITING_FILE
    content = read_toml(path, VERSION)
    tables = content.pop("expect", [])
    if content or not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise DomainError(f"{path}: only [[expect]] tables may follow the version")
    expectations = [_parse_table(table, path, number) for number, table in enumerate(tables, start=1)]
    if sum(len(expectation.words + expectation.patterns) for expectation in expectations) > MAX_ENTRY_COUNT:
        raise DomainError(f"{path}: more than the limit of {MAX_ENTRY_COUNT:,} words and patterns")
    return expectations


def find_expectation_problems(domain: Domain) -> Iterator[tuple[DomainError, Path, bool]]:
    """Yield each problem with its file, and whether it is an error rather than a warning."""
    path, known = domain.directory / HANDWRITING_FILE, {*domain.symbol_labels, *domain.bulk_labels}
    try:
        expectations = read_text_expectations(domain.directory)
    except DomainError as error:
        yield error, path, True
        return
    for label in sorted({label for entry in expectations for label in entry.owner + entry.source} - known):
        yield DomainError(f"no label {label!r}{format_suggestion(label, known)}"), path, False


def _parse_table(table: dict[str, Any], path: Path, number: int) -> TextExpectation:
    location = f"{path}: [[expect]] table {number}"
    for key, values in table.items():
        if key not in _KEYS:
            raise DomainError(f"{location}: unknown key {key!r}; the keys are {', '.join(_KEYS)}")
        if not isinstance(values, list) or not all(
            isinstance(value, str) and 0 < len(value) <= MAX_ENTRY_LENGTH for value in values
        ):
            raise DomainError(
                f"{location}: {key} must be a list of strings of 1 to {MAX_ENTRY_LENGTH} characters"
            )
    for pattern in table.get("patterns", ()):
        try:
            re.compile(pattern)
        except (re.PatternError, OverflowError) as error:
            raise DomainError(f"{location}: {pattern!r} is not a regular expression: {error}") from None
    return TextExpectation(**{key: tuple(values) for key, values in table.items()})
