"""Turns a domain's integrity constraints into costs, so that a why-not can name and lift them."""

from functools import lru_cache

from inklogic.core.solver.client import Program, parse_program
from inklogic.language.domain import Domain
from inklogic.language.syntax import Source
from inklogic.recognition.interpretation.assumptions import PROHIBITIVE_COST


@lru_cache(maxsize=8)
def soften_constraints(domain: Domain) -> tuple[dict[str, Program], list[Source]]:
    """Return the rewritten programs by name, and the source of the constraint behind each `rule(N)`."""
    programs, sources = {}, list[Source]()
    required = (expectation.source for expectation in domain.context.expectations if expectation.cost is None)
    for program in domain.context_programs:
        text, pieces, offset = program.text, [], 0
        is_compiled = program is domain.context_programs[0]
        for statement in parse_program(program):
            if statement.kind == "constraint":
                rule = (
                    f"cost(rule({len(sources)}),forbidden,{PROHIBITIVE_COST}) :- {statement.body or '#true'}."
                )
                original = text[statement.start : statement.end]
                pieces += [text[offset : statement.start], rule, "\n" * original.count("\n")]
                offset = statement.end
                sources.append(
                    next(required) if is_compiled else Source(program.name, statement.line, original)
                )
        programs[program.name] = program._replace(text="".join([*pieces, text[offset:]]))
    return programs, sources
