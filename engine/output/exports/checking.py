"""Validates a domain's exports.toml and its fault rules."""

from collections.abc import Iterator
from pathlib import Path

from inklogic.core.errors import DomainError, InklogicError, SourceError
from inklogic.core.solver.client import get_solver_messages, solve_programs
from inklogic.language.directories import EXPORTS_FILE, FAULTS_DIRECTORY, STANDALONE_TIMEOUT_SECONDS
from inklogic.language.domain import Domain
from inklogic.language.export_declarations import read_declarations
from inklogic.language.names import format_suggestion
from inklogic.matching.best_fit import UNNAMED_PORT
from inklogic.output.exports.neat.outlines import parse_outline
from inklogic.recognition.faults.finder import get_fault_rules

_PORT_KEYS = ("ports", "pins", "inputs", "output")


def find_export_problems(domain: Domain) -> Iterator[tuple[InklogicError, Path, bool]]:
    """Yield each problem with its file, and whether it is an error rather than a warning."""
    for find_problems, file in ((_check_declarations, EXPORTS_FILE), (_check_fault_rules, FAULTS_DIRECTORY)):
        try:
            yield from (
                (problem, domain.directory / file, is_error) for problem, is_error in find_problems(domain)
            )
        except InklogicError as error:
            yield error, domain.directory / file, True


def _check_declarations(domain: Domain) -> Iterator[tuple[InklogicError, bool]]:
    for section, entries in vars(read_declarations(domain.directory)).items():
        for label, entry in entries.items():
            location = f"[{section}.{label}]"
            if label not in domain.symbol_labels:
                yield (
                    DomainError(f"{location}: no such label{format_suggestion(label, domain.symbol_labels)}"),
                    False,
                )
                continue
            ports = {port for form in domain.forms if form.label == label for port in form.ports} or {
                UNNAMED_PORT
            }
            ports |= {"0"} if section == "spice" else set()  # the ground node
            for port_names in (getattr(entry, key, None) or () for key in _PORT_KEYS):
                for port in (
                    {port_names} - ports if isinstance(port_names, str) else sorted(set(port_names) - ports)
                ):
                    yield (
                        DomainError(f"{location}: no port {port!r}; it has {', '.join(sorted(ports))}"),
                        True,
                    )
            for path_data in getattr(entry, "outlines", None) or ():
                try:
                    parse_outline(path_data)
                except ValueError:
                    yield (
                        DomainError(f"{location}: {path_data!r} is not an SVG path with width and height"),
                        True,
                    )


def _check_fault_rules(domain: Domain) -> Iterator[tuple[InklogicError, bool]]:
    if domain.fault_programs:
        solve_programs(get_fault_rules(domain), STANDALONE_TIMEOUT_SECONDS)
        for remark in get_solver_messages(get_fault_rules(domain), STANDALONE_TIMEOUT_SECONDS):
            if isinstance(remark, SourceError) and Path(remark.file).is_relative_to(domain.directory):
                yield remark, False
