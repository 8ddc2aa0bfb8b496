"""The calls to clingo. They run in a worker process, because grounding cannot be interrupted."""

import atexit
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

lazy import clingo

from inklogic.core.workers.process import WorkerProcess

MAX_MEMORY_BYTES = 4 * 2**30
MAX_MESSAGES = 1000
# Optimising all costs at once proves most pages several times faster; stratified, it proves more of them.
QUICK_PROOF = ["--opt-strategy=usc,oll,disjoint"]
STRATIFIED_PROOF = ["--opt-strategy=usc,one,stratify,disjoint"]
# A truncated core-guided search has no good model; following the #heuristic of the `greedy` part gives one.
GREEDY_DESCENT = ["--opt-strategy=bb", "--heuristic=Domain"]


class SearchResult(NamedTuple):
    atoms: str | None  # the shown atoms as one tuple term, or None if no model was found
    is_proven: bool
    costs: Sequence[int] = ()
    verbatim_atoms: Sequence[str] = ()


class ProgramError(Exception):
    """clingo rejected the program. The argument is its first message."""


type _Symbols = Sequence[clingo.Symbol]  # an alias is evaluated lazily, so the client never imports clingo


class _Model(NamedTuple):
    symbols: _Symbols | None  # None if no model was found
    is_proven: bool
    costs: Sequence[int] = ()


def find_best_model(
    program: str, max_conflicts: int, verbatim: str | None, quick_only: bool, greedy_only: bool = False
) -> SearchResult:
    """Try the strategies in order until one proves its model optimal, and return the cheapest model."""
    models = []
    strategies = _list_strategies(max_conflicts)
    for conflict_limit, options, parts in strategies[-1 if greedy_only else 0 : 1 if quick_only else None]:
        models.append(_search_model(_ground_program(program, conflict_limit, options, parts)))
        if models[-1].is_proven:
            break
    return _serialize_model(min(models, key=_rank_model), verbatim)


def find_scenario_models(
    program: str, externals: Sequence[str], max_conflicts: int, cost_count: int
) -> list[SearchResult]:
    """Return the best model with no atom of `externals` true, and then with each one true in turn.

    The program is grounded once for each strategy that is needed. Serializing is slow, so a scenario has
    atoms only if its cost is among the `cost_count` lowest distinct costs.
    """
    program += "\n#program base.\n" + "".join(f"#external {atom}." for atom in externals)
    scenarios = [None, *map(clingo.parse_term, externals)]
    models = [_Model(None, False)] * len(scenarios)
    for conflict_limit, options, parts in _list_strategies(max_conflicts):
        if not (pending := [index for index, model in enumerate(models) if not model.is_proven]):
            break
        control = _ground_program(program, conflict_limit, options, parts)
        for index in pending:
            if (atom := scenarios[index]) is not None:
                control.assign_external(atom, True)
            models[index] = min(models[index], _search_model(control), key=_rank_model)
            if atom is not None:
                control.assign_external(atom, False)
    costs = sorted({sum(model.costs) for model in models[1:] if model.symbols is not None})[:cost_count]
    return [
        _serialize_model(model if index == 0 or sum(model.costs) in costs else model._replace(symbols=None))
        for index, model in enumerate(models)
    ]


def find_model_with_externals(
    program: str,
    session: str,
    true_atoms: Sequence[str],
    max_conflicts: int,
    verbatim: str | None,
    only_atom: str | None,
) -> SearchResult:
    """Return the best model in which `true_atoms`, and no other external atoms, are true.

    Consecutive calls with one `session` reuse the grounding of `program`. With `only_atom`, the other
    atoms are left out of the result, which saves most of the time.
    """
    controls, atoms, models = _get_session_controls(session), list(map(clingo.parse_term, true_atoms)), []
    for index, strategy in enumerate(_list_strategies(max_conflicts)):
        if index == len(controls):
            controls.append(_ground_program(program, *strategy))
        for atom in atoms:
            controls[index].assign_external(atom, True)
        models.append(_search_model(controls[index]))
        for atom in atoms:
            controls[index].assign_external(atom, False)
        if models[-1].is_proven:
            break
    best = min(models, key=_rank_model)
    if only_atom and best.symbols is not None:
        best = best._replace(symbols=list({clingo.parse_term(only_atom)}.intersection(best.symbols)))
    return _serialize_model(best, verbatim)


@lru_cache(maxsize=1)
def _get_session_controls(_session: str) -> list[clingo.Control]:
    """Return the list that holds a session's grounding for each strategy. The caller fills it."""
    return []


def _list_strategies(max_conflicts: int) -> list[tuple[int, list[str], list[str]]]:
    return [
        (max_conflicts // 16, QUICK_PROOF, ["base"]),
        (max_conflicts, STRATIFIED_PROOF, ["base"]),
        (max_conflicts // 8, GREEDY_DESCENT, ["base", "greedy"]),
    ]


def _rank_model(model: _Model) -> tuple[bool, list[int], bool]:
    return model.symbols is None, list(model.costs), not model.is_proven


def _ground_program(
    program: str, conflict_limit: int, options: list[str], parts: list[str]
) -> clingo.Control:
    messages: list[str] = []
    control = clingo.Control(
        ["--warn=none", f"--solve-limit={conflict_limit}", *options],
        logger=lambda _, message: messages.append(message),
    )
    try:
        control.add("base", [], program)
        control.ground([(part, []) for part in parts])
    except RuntimeError as error:
        raise ProgramError(messages[0] if messages else str(error)) from None
    return control


def _search_model(control: clingo.Control) -> _Model:
    """Return the last model. Costs of negative priority only break ties, so they are left out."""
    models: list[tuple[_Symbols, list[int]]] = []

    def record_model(model: clingo.Model) -> None:
        costs = [cost for cost, priority in zip(model.cost, model.priority, strict=True) if priority >= 0]
        models.append((model.symbols(shown=True), costs))

    try:
        outcome = control.solve(on_last=record_model)
    except RuntimeError as error:
        raise ProgramError(str(error)) from None
    if not models:
        return _Model(None, bool(outcome.exhausted))
    symbols, costs = models[-1]
    return _Model(symbols, bool(outcome.exhausted or not costs), costs)


def _serialize_model(model: _Model, verbatim: str | None = None) -> SearchResult:
    if model.symbols is None:
        return SearchResult(None, model.is_proven)
    return SearchResult(
        str(clingo.Tuple_(model.symbols)),  # one call, which is much faster than one per atom
        model.is_proven,
        model.costs,
        [str(atom) for atom in model.symbols if atom.match(verbatim, 3)] if verbatim else [],
    )


def collect_messages(program: str) -> list[str]:
    """Ground `program`, and return clingo's errors and warnings."""
    messages: list[str] = []
    control = clingo.Control(logger=lambda _, message: messages.append(message), message_limit=MAX_MESSAGES)
    with suppress(RuntimeError):
        control.add("base", [], program)
        control.ground([("base", [])])
    return messages


def _initialize_solver() -> None:
    if sys.platform == "linux":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        if soft_limit == resource.RLIM_INFINITY or soft_limit > MAX_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, hard_limit))
    clingo.version()  # loads the library while the parent is still starting


SOLVER_PROCESS = WorkerProcess(_initialize_solver)
atexit.register(SOLVER_PROCESS.stop)
