"""The perception rules, with the constants that a domain or a caller overrides."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from inklogic.core.errors import DomainError, InklogicError
from inklogic.core.solver.client import Program, parse_program, solve_programs
from inklogic.language.domain import Domain, cache_per_domain
from inklogic.language.names import format_suggestion

OVERRIDE_FILE = "perception.lp"
MAX_VALUE = 10_000  # clingo's integers wrap at 32 bits
_FILES_WITH_CONSTANTS = ("constants", "segmentation", "extensions")


@cache
def get_constant_names() -> list[str]:
    return [
        statement.name
        for file in _FILES_WITH_CONSTANTS
        for statement in parse_program(Program.from_shared_rules(f"perception/{file}.lp"))
        if statement.kind == "const"
    ]


class PerceptionRules:
    """A caller's `settings` override the domain's perception.lp, which overrides the defaults."""

    def __init__(
        self, domain_programs: Sequence[Program] = (), settings: Mapping[str, int] | None = None
    ) -> None:
        overrides = dict(settings or {})
        for name, value in overrides.items():
            if name not in get_constant_names():
                raise InklogicError(
                    f"unknown setting {name!r}{format_suggestion(name, get_constant_names())}"
                )
            if not _is_valid_value(value):
                raise InklogicError(f"the setting {name} must be a whole number from 0 to {MAX_VALUE:,}")
        self.programs = [
            Program.from_facts(f"#const {name} = {value:d}. [override]" for name, value in overrides.items()),
            *(
                _remove_constants(program, overrides)
                for program in domain_programs
                if Path(program.name).name == OVERRIDE_FILE
            ),
        ]

    @cached_property
    def settings(self) -> dict[str, int]:
        """The effective value of every constant."""
        queries = ["#show.", *(f'#show setting("{name}",{name}).' for name in get_constant_names())]
        values = dict(map(tuple, self.solve(queries, *_FILES_WITH_CONSTANTS[1:])["setting"]))
        for name, value in values.items():
            if not _is_valid_value(value):
                raise DomainError(f"{OVERRIDE_FILE}: {name} must be a whole number from 0 to {MAX_VALUE:,}")
        return values

    def get_offset(self, size: float) -> int:
        """Return the noise tolerance in thousandths of `size`, the drawing's longer side in file units."""
        return round(min(1000 * self.settings["absolute_offset"] / size or self.settings["max_offset"], 1000))

    def solve(self, facts: Iterable[str], *files: str) -> dict[str, list[list[Any]]]:
        """Return the shown atoms, by predicate, of `facts` with these `files` of rules/perception."""
        shared = [Program.from_shared_rules(f"perception/{file}.lp") for file in ("constants", *files)]
        answer = solve_programs([Program.from_facts(facts), *shared, *self.programs])
        if answer is None:
            raise DomainError(f"the domain's {OVERRIDE_FILE} allows no description of this drawing")
        return answer.atoms


@cache_per_domain
def get_perception_rules(domain: Domain) -> PerceptionRules:
    """Return the perception rules with the overrides of `domain` applied."""
    return PerceptionRules(domain.own_programs)


def _is_valid_value(value: object) -> bool:
    return isinstance(value, int) and 0 <= value <= MAX_VALUE


def _remove_constants(program: Program, names: Collection[str]) -> Program:
    """Return `program` without its definitions of `names`, with line numbers unchanged."""
    text = program.text
    for statement in reversed(parse_program(program) if names else []):
        if statement.kind == "const" and statement.name in names:
            start, end = statement.start, statement.end
            text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return program._replace(text=text)
