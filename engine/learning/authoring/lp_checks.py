"""Finds errors and undefined names in a domain's own .lp files."""

import re
from collections.abc import Iterator
from pathlib import Path

from inklogic import rules
from inklogic.core.errors import InklogicError, LimitError, SourceError
from inklogic.core.methods import Method
from inklogic.core.solver.client import Program, get_solver_messages, parse_program
from inklogic.core.solver.safety import find_unsafe_text
from inklogic.core.solver.syntax_tree import Atom
from inklogic.core.solver.terms import parse_term
from inklogic.language.directories import STANDALONE_TIMEOUT_SECONDS
from inklogic.language.domain import Domain
from inklogic.language.names import format_suggestion
from inklogic.matching.perception.settings import OVERRIDE_FILE
from inklogic.recognition.interpretation.solution import load_interpretation_rules
from inklogic.recognition.wiring.nets import DOMAIN_NET_RULES

_UNDEFINED = "atom does not occur in any rule head: "
_LABEL_PREDICATES = ("candidate", "kind")  # their second argument is a label


def find_standalone_errors(program: Program) -> list[InklogicError]:
    """Return the errors that `program` has without any other file."""
    if unsafe_text := list[InklogicError](find_unsafe_text(program)):
        return unsafe_text
    try:
        messages = get_solver_messages([program], STANDALONE_TIMEOUT_SECONDS)
    except LimitError:
        reason = f"grounding it did not end in {STANDALONE_TIMEOUT_SECONDS} s"
        return [LimitError(f"{reason}; look for a rule that counts without bound")]
    return [
        _add_suggestion(error) for error in messages if isinstance(error, SourceError) and _is_error(error)
    ]


def _is_error(error: SourceError) -> bool:
    keywords = ("error", "unsafe", "redefinition")
    return not error.message.startswith(_UNDEFINED) and any(word in error.message for word in keywords)


def _add_suggestion(error: SourceError) -> SourceError:
    message, suggestion = error.message, "look for a missing full stop, comma or bracket just before this"
    if "unsafe" in message:
        variables = ", ".join(re.findall(r"'(\w+)' is unsafe", message))
        message = f"nothing in this rule gives a value to {variables}"
        suggestion = "name each variable in an atom of the body that has no 'not'"
    return SourceError(error.file, error.line, message, suggestion, error.column)


def find_undefined_names(domain: Domain) -> Iterator[SourceError]:
    """Yield a warning for each undefined predicate, constant and label in the domain's rules."""
    programs = [program for program in domain.own_programs if Path(program.name).parent == domain.directory]
    if programs:
        yield from _find_undefined_predicates(domain, programs)
    for program in programs:
        yield from _find_undefined_constants(program)
        yield from _find_undefined_labels(program, domain)


def _find_undefined_predicates(domain: Domain, own_programs: list[Program]) -> Iterator[SourceError]:
    files = {
        program.name
        for program in own_programs
        if Path(program.name).name not in (OVERRIDE_FILE, DOMAIN_NET_RULES)
    }
    programs = load_interpretation_rules(domain, Method())
    for warning in get_solver_messages(programs, STANDALONE_TIMEOUT_SECONDS):
        if (
            isinstance(warning, SourceError)
            and warning.file in files
            and warning.message.startswith(_UNDEFINED)
        ):
            known = {
                atom.predicate
                for program in programs
                if not program.is_user_program
                for atom in _list_atoms(program)
            }
            name = re.split(r"\W", warning.message.removeprefix(_UNDEFINED).lstrip("(-"))[0]
            suggestion = (
                "it takes another number of arguments"
                if name in known
                else format_suggestion(name, known)[2:]
            )
            yield SourceError(
                warning.file,
                warning.line,
                f"nothing derives {name!r} in this form",
                suggestion or "docs/shapes.md lists the predicates",
                warning.column,
            )


def _find_undefined_constants(program: Program) -> Iterator[SourceError]:
    for override in (statement for statement in parse_program(program) if statement.is_override):
        known = {
            statement.name
            for file in rules.list_rule_files()
            for statement in parse_program(Program.from_shared_rules(file))
        }
        if override.name not in known:
            suggestion = format_suggestion(override.name, known - {""})[2:] or "remove it"
            message = f"there is no constant {override.name!r} to override"
            yield SourceError(program.name, override.line, message, suggestion)


def _find_undefined_labels(program: Program, domain: Domain) -> Iterator[SourceError]:
    for atom in _list_atoms(program):
        if atom.predicate in _LABEL_PREDICATES and atom.arguments[1:] and atom.arguments[1].startswith('"'):
            label = parse_term(atom.arguments[1])
            if label not in {*domain.symbol_labels, "node"}:
                suggestion = format_suggestion(label, domain.symbol_labels)[2:] or "remove it"
                yield SourceError(program.name, atom.line, f"the domain has no symbol {label!r}", suggestion)


def _list_atoms(program: Program) -> list[Atom]:
    return [atom for statement in parse_program(program, with_atoms=True) for atom in statement.atoms]
