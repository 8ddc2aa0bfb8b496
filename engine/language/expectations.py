"""Compiles `expect` statements to answer-set rules."""

from collections.abc import Iterator

from inklogic.core.solver.terms import quote_string
from inklogic.language.forms import COST_SCALE
from inklogic.language.syntax import CONTAINS, INSIDE, JOINED_TO, NEAR, TOUCHES, Expectation

EXPECTATION_REASON = "expectation"
_VIOLATES = {"at least": "<", "at most": ">", "exactly": "!="}
_ENDS = {"incoming": "target", "outgoing": "source", "attached": "(source;target)"}


def compile_expectation(
    index: int, expectation: Expectation, writing: str | None, wiring: str | None
) -> Iterator[str]:
    """Yield the rules that count `meets_N(Symbol, Thing)` and penalize or forbid a count out of bounds."""
    subject, meets = f"subject_{index}(Symbol)", f"meets_{index}(Symbol,Thing)"
    yield from (
        f"{subject} :- chosen(Symbol), kind(Symbol,{quote_string(kind)})." for kind in expectation.kinds
    )
    for other in expectation.others:
        yield f"{meets} :- {subject}, {_compile_relation(expectation.relation, other, writing, wiring)}."
        if expectation.relation == JOINED_TO:  # a link is joined to the nodes at its ends
            yield f"{meets} :- {subject}, joins(Symbol,_,Thing), kind(Thing,{quote_string(other)})."
    body = f"{subject}, #count {{ Thing : {meets} }} {_VIOLATES[expectation.bound]} {expectation.count}"
    if expectation.cost is None:
        yield f":- {body}."
    else:
        cost = round(expectation.cost * COST_SCALE)
        yield f"cost(symbol(Symbol),{EXPECTATION_REASON}({index}),{cost}) :- {body}."


def _compile_relation(relation: str, other: str, writing: str | None, wiring: str | None) -> str:
    kind = f"kind(Thing,{quote_string(other)})"
    if other == wiring:
        return "lead(Symbol,Fragment), wired(Fragment), fragment(Fragment,Thing,_,_)"
    if other == writing:
        return "word_inside(Thing,Symbol,Percent), Percent > 50, has_writing(Thing)"
    if relation == INSIDE:
        return f"encloses(Thing,Symbol), chosen(Thing), {kind}"
    if relation == CONTAINS:
        return f"encloses(Symbol,Thing), chosen(Thing), {kind}"
    if relation in (TOUCHES, NEAR):
        limit = "touch_gap" if relation == TOUCHES else "near_gap"
        return f"symbol_gap(Symbol,Thing,Gap), Gap <= {limit}, chosen(Thing), {kind}"
    if relation == JOINED_TO:
        return f"joins(Link,End,Symbol), joins(Link,Far,Thing), Far != End, {kind}"
    return f"joins(Thing,{_ENDS[relation]},Symbol), {kind}"
