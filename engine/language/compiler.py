"""Compiles forms and context statements to answer-set rules, each under a comment with its source line.

A form has two rules: one looks up its constraints' grades for a binding, and one accepts and prices those.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import starmap

from inklogic.core.solver.terms import quote_string
from inklogic.geometry.relations.vocabulary import FULL_GRADE, to_predicate
from inklogic.language.context import Context
from inklogic.language.expectations import compile_expectation
from inklogic.language.forms import COST_SCALE, Argument, Constraint, Form
from inklogic.language.syntax import ITSELF, NOTHING, Source

_SHOW_MATCHES = "#show match/3."


def scale_cost(cost: float) -> int:
    """Return `cost` in the solver's integer hundredths."""
    return round(cost * COST_SCALE)


def _format_comment(source: Source) -> str:
    return "% " + " ".join(f"{source}: {source.text}".split())


def _format_rule(head: str, body: Sequence[str]) -> str:
    return f"{head} :-\n    " + ";\n    ".join(body) + "."


class _Variables:
    """A form's ASP variables: one for each part's primitive, and one for each end of a directed part."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self.names = [
            f"{re.sub('[^A-Za-z]', '', part.name.title()).capitalize() or 'Part'}_{index}"
            for index, part in enumerate(form.parts)
        ]

    def format_term(self, argument: Argument) -> str:
        names = [self.names[part] for part in argument.parts]
        if len(names) > 1:
            return f"group({','.join(names)})"
        if argument.point is None:
            return names[0]
        start, end = f"{names[0]}_start", f"{names[0]}_end"
        directed = {"start": start, "end": end, "first-half": f"half({start})", "second-half": f"half({end})"}
        anchor = directed.get(argument.point, to_predicate(argument.point))
        return f"point({names[0]},{anchor})"

    def arguments(self, constraint: Constraint) -> str:
        return ",".join(map(self.format_term, constraint.arguments))

    def format_parts(self, parts: Iterable[int]) -> str:
        suffixes = {True: ("", "_start", "_end"), False: ("",)}
        return ",".join(
            self.names[part] + suffix for part in parts for suffix in suffixes[part in self.form.directed]
        )


def compile_shape_rules(forms: Iterable[tuple[int, Form]]) -> str:
    """Return the rules that derive match(Binding, Cost, ConstraintCosts) from bindings and relation facts."""
    rules = (f"{_compile_grade_rule(*entry)}\n{_compile_cost_rule(*entry)}\n" for entry in forms)
    return "\n".join([_SHOW_MATCHES, *rules])


def compile_cost_rules(forms: Iterable[tuple[int, Form]]) -> str:
    """Return only the rules of `compile_shape_rules` that price grades, which the matcher gives as facts."""
    return "\n".join([_SHOW_MATCHES, *starmap(_compile_cost_rule, forms)])


def _format_grades_atom(form_index: int, form: Form) -> str:
    grades = (f"Grade{index}" for index in range(len(form.constraints)))
    return f"grades_{form_index}({','.join(['Binding', *grades])})"


def _compile_grade_rule(form_index: int, form: Form) -> str:
    variables = _Variables(form)
    body = [f"binding_{form_index}(Binding,{variables.format_parts(range(len(form.parts)))})"]
    for index, constraint in enumerate(form.constraints):
        atom = f"{to_predicate(constraint.name)}({variables.arguments(constraint)},Grade{index})"
        body.append(f"{_format_comment(constraint.source)}\n    {atom}")
    return f"{_format_comment(form.source)}\n{_format_rule(_format_grades_atom(form_index, form), body)}"


@lru_cache(maxsize=1024)
def _compile_cost_rule(form_index: int, form: Form) -> str:
    body, costs = [_format_grades_atom(form_index, form)], []
    for index, constraint in enumerate(form.constraints):
        grade = f"Grade{index}"
        body += [f"{grade} != {FULL_GRADE * constraint.negated}"] * constraint.required
        violation = grade if constraint.negated else f"({FULL_GRADE}-{grade})"
        costs.append(f"{scale_cost(constraint.relevance)}*{violation}/{FULL_GRADE}")
    body += [f"Mismatch = {' + '.join(costs) or 0}", f"Mismatch <= {scale_cost(form.tolerance)}"]
    cost_tuple = ",".join(costs) + "," * (len(costs) == 1)
    return _format_rule(f"match(Binding,{scale_cost(form.cost)} + Mismatch,({cost_tuple}))", body)


def compile_context_rules(context: Context) -> Iterator[str]:
    links, writing, wiring, nests = context.links.values(), context.writing, context.wiring, context.nests
    if wiring:
        yield _format_comment(wiring.source)
        yield f"wiring({quote_string(wiring.label)})."
    for link in links:
        yield _format_comment(link.source)
        yield f"link({quote_string(link.label)})."
        for end, kinds in link.ends.items():
            for kind in kinds:
                is_keyword = kind in (NOTHING, ITSELF) and kind not in context.labels
                term = kind if is_keyword else quote_string(kind)
                yield f"may_join({quote_string(link.label)},{end},{term})."
    for index, expectation in enumerate(context.expectations):
        yield _format_comment(expectation.source)
        yield from compile_expectation(
            index, expectation, *(statement.label if statement else None for statement in (writing, wiring))
        )
    if writing:
        yield _format_comment(writing.source)
        yield from (f"may_write({position},{quote_string(kind)})." for position, kind in writing.placements)
    for nest in nests:
        yield _format_comment(nest.source)
        yield from (
            f"may_nest({quote_string(inner)},{quote_string(outer)})."
            for inner in nest.inner
            for outer in nest.outer
        )
