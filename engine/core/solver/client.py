"""Solves answer-set programs in the solver process, within limits on time, memory and conflicts."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from inklogic import rules
from inklogic.core.errors import DomainError, LimitError, SourceError
from inklogic.core.solver.backend import (
    SOLVER_PROCESS,
    ProgramError,
    SearchResult,
    collect_messages,
    find_best_model,
    find_model_with_externals,
    find_scenario_models,
)
from inklogic.core.solver.syntax_tree import Statement, parse_statements
from inklogic.core.solver.terms import parse_term
from inklogic.core.workers.process import WorkerDiedError

MAX_SECONDS = 120
MAX_CONFLICTS = 4_000  # not seconds, so that results repeat
# clingo never frees a term. Small pages repeat their terms, but each region of a large page has new ones.
MIN_LARGE_PROGRAM_LENGTH, MAX_LENGTH_PER_PROCESS = 150_000, 2_500_000  # in characters


class Program(NamedTuple):
    name: str
    text: str
    is_user_program: bool = True

    @classmethod
    def from_shared_rules(cls, name: str) -> Program:
        return cls(f"rules/{name}", rules.read_rule_file(name), is_user_program=False)

    @classmethod
    def from_facts(cls, facts: Iterable[str]) -> Program:
        return cls("facts", "\n".join(facts), is_user_program=False)


@dataclass(frozen=True)
class AnswerSet:
    atoms: dict[str, list[list[Any]]]  # the arguments of the shown atoms, by predicate
    cost: int
    is_proven: bool
    verbatim: Sequence[str] = ()


def join_programs(programs: Sequence[Program]) -> str:
    return "\n#program base.\n".join(program.text for program in programs)


def _call_solver[T](
    programs: Sequence[Program], timeout: float, function: Callable[..., T], *arguments: Any
) -> T:
    """Return `function(text of programs, *arguments)`, run in the solver process."""
    timeout, text = min(timeout, MAX_SECONDS), join_programs(programs)
    if len(text) > MIN_LARGE_PROGRAM_LENGTH:
        SOLVER_PROCESS.add_load(len(text), MAX_LENGTH_PER_PROCESS)
    try:
        return SOLVER_PROCESS.call(partial(function, text, *arguments), timeout)
    except ProgramError as error:
        raise _locate_error(error.args[0], programs) from None
    except WorkerDiedError, MemoryError:
        SOLVER_PROCESS.stop()
        names = ", ".join(program.name for program in programs if program.is_user_program)
        raise LimitError(
            f"the solver passed its limit of {timeout:g} s or 4 GB" + f" on {names}" * bool(names)
        ) from None


def get_solver_messages(programs: Sequence[Program], timeout: float) -> list[DomainError]:
    """Return all of clingo's errors or, if there are none, its warnings."""
    return [_locate_error(message, programs) for message in _call_solver(programs, timeout, collect_messages)]


@lru_cache(maxsize=256)
def parse_program(program: Program, with_atoms: bool = False) -> list[Statement]:
    """Return the statements of a program that has passed `check_program`."""
    return _call_solver([program], inf, parse_statements, with_atoms)


def solve_programs(
    programs: Sequence[Program],
    timeout: float = inf,
    verbatim: str | None = None,
    quick_only: bool = False,
    greedy_only: bool = False,
) -> AnswerSet | None:
    """Return the best answer set found within MAX_CONFLICTS, or None if there is none.

    The atoms of the predicate `verbatim` are also kept as clingo prints them. With `quick_only`, only the
    quick strategy runs, and an answer that it does not prove optimal is discarded.
    With `greedy_only`, no proof is attempted.
    """
    result = _call_solver(
        programs, timeout, find_best_model, MAX_CONFLICTS, verbatim, quick_only, greedy_only
    )
    if result.atoms is None or (quick_only and not result.is_proven):
        return None
    return _decode_answer(result)


class MultishotSolver:
    """Solves programs many times with different external atoms. They are grounded once."""

    def __init__(self, programs: Sequence[Program]) -> None:
        self._programs, self._session = programs, os.urandom(16).hex()

    def solve(
        self, true_atoms: Iterable[str], verbatim: str | None = None, only_atom: str | None = None
    ) -> AnswerSet | None:
        """Return the best answer set in which only these external atoms are true, if there is one."""
        arguments = self._session, list(true_atoms), MAX_CONFLICTS, verbatim, only_atom
        result = _call_solver(self._programs, inf, find_model_with_externals, *arguments)
        return None if result.atoms is None else _decode_answer(result)


class ScenarioResult(NamedTuple):
    cost: int
    decode: Callable[[], AnswerSet]  # parses the atoms


def solve_scenarios(
    programs: Sequence[Program], atoms: Sequence[str], cost_count: int
) -> list[ScenarioResult | None]:
    """Return the best answer set with none of `atoms`, and then with each in turn.

    A scenario gives None if it has no answer set, or if its cost is not among the `cost_count` lowest.
    """
    return [
        None if result.atoms is None else ScenarioResult(sum(result.costs), partial(_decode_answer, result))
        for result in _call_solver(programs, inf, find_scenario_models, atoms, MAX_CONFLICTS, cost_count)
    ]


def _decode_answer(result: SearchResult) -> AnswerSet:
    atoms = defaultdict(list)
    for atom in parse_term(result.atoms or "()"):
        if isinstance(atom, list) and atom and isinstance(atom[0], str):
            atoms[atom[0]].append(atom[1:])
    return AnswerSet(atoms, sum(result.costs), result.is_proven, result.verbatim_atoms)


def derive_atoms(programs: Sequence[Program]) -> dict[str, list[list[Any]]]:
    """Return the shown atoms, by predicate, of a program that has exactly one answer set."""
    answer = solve_programs(programs)
    assert answer is not None
    return answer.atoms


def _locate_error(message: str, programs: Sequence[Program]) -> DomainError:
    """Return the error for a message of clingo's, with its line in the joined text mapped to a file."""
    if match := re.match(r"<(?:block|string)>:(\d+):(\d+)[-:\d]* (?:error|info): (.*)", message, re.DOTALL):
        line, detail = int(match[1]), " ".join(re.sub(r"<(?:block|string)>\S+ ", "", match[3]).split())
        for program in programs:
            length = program.text.count("\n") + 2
            if line <= length:
                return SourceError(program.name, min(line, length - 1), detail, column=int(match[2]))
            line -= length
    return DomainError(" ".join(message.split()))
