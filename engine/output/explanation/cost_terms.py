"""The terms of the solver's objective, with their names and the domain rules that derive them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from inklogic.core.solver.client import parse_program
from inklogic.language.domain import Domain
from inklogic.language.expectations import EXPECTATION_REASON
from inklogic.language.forms import COST_SCALE
from inklogic.language.syntax import Source
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

CostTerm = tuple[Any, int]  # the parsed reason of a cost/3 atom, and its amount


@dataclass(frozen=True)
class FiredRule:
    """A cost from one of the domain's own rules."""

    reason: str
    cost: float
    file: str
    line: int


def format_reason(reason: Any, domain: Domain) -> str:
    """Return the name of a cost's `reason`, without the solver's internal indices."""
    if source := _find_expectation(reason, domain):
        return " ".join(source.text.partition("#")[0].split())
    if not isinstance(reason, list):
        return str(reason).replace("_", " ")
    return ", ".join(format_reason(term, domain) for term in reason if not isinstance(term, int))


def find_domain_rule(reason: Any, domain: Domain) -> Source | None:
    """Return the `expect` statement or .lp rule of `domain` that derives `reason`, if any."""
    name = reason[0] if isinstance(reason, list) and reason else reason
    return _find_expectation(reason, domain) or _index_cost_rules(domain).get(str(name))


def collect_cost_terms(solution: Solution, solved: SolvedSymbol) -> list[CostTerm]:
    """Return the terms of `solved`. A stroke's terms belong to the symbol with its first fragment."""
    of_stroke = solution.scene.fragments.of_stroke
    subjects = [("symbol", solved.candidate), *(("word", word) for word in solved.words)]
    subjects += [
        ("stroke", stroke) for stroke in solution.strokes(solved) if of_stroke[stroke][0] in solved.fragments
    ]
    subjects += [("fragment", fragment) for fragment in solved.fragments]
    return [term for subject in subjects for term in solution.cost_terms.get(str(list(subject)), ())]


def sum_by_reason(terms: Iterable[CostTerm], domain: Domain) -> tuple[tuple[str, float], ...]:
    """Return each reason's name and total cost, the largest first."""
    totals: dict[str, int] = defaultdict(int)
    for reason, amount in terms:
        totals[format_reason(reason, domain)] += amount
    ranked = sorted(totals.items(), key=lambda item: (-item[1], item[0]))
    return tuple((reason, amount / COST_SCALE) for reason, amount in ranked)


def find_fired_rules(terms: Iterable[CostTerm], domain: Domain) -> tuple[FiredRule, ...]:
    return tuple(
        FiredRule(format_reason(reason, domain), amount / COST_SCALE, source.file, source.line)
        for reason, amount in terms
        if (source := find_domain_rule(reason, domain))
    )


def _find_expectation(reason: Any, domain: Domain) -> Source | None:
    match reason:
        case [name, int(index)] if name == EXPECTATION_REASON and 0 <= index < len(
            domain.context.expectations
        ):
            return domain.context.expectations[index].source
    return None


@lru_cache(maxsize=8)
def _index_cost_rules(domain: Domain) -> dict[str, Source]:
    """Return, by reason name, the first rule in the domain's .lp files with cost/3 in its head."""
    sources: dict[str, Source] = {}
    for program in domain.own_programs:
        for statement in parse_program(program, with_atoms=True):
            for atom in statement.atoms:
                if atom.is_head and atom.predicate == "cost" and len(atom.arguments) == 3:
                    source = Source(program.name, atom.line, program.text[statement.start : statement.end])
                    sources.setdefault(atom.arguments[1].partition("(")[0], source)
    return sources
