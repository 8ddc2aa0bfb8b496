"""The entry points `why`, `why_not` and `why_net`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from inklogic.core.errors import InklogicError
from inklogic.core.selection import Selection, resolve_selection
from inklogic.core.sketch import Symbol
from inklogic.language.english import join_phrases
from inklogic.language.expander import UNRECOGNIZED
from inklogic.output.explanation.alternatives import Alternative, compare_solutions, solve_runner_up
from inklogic.output.explanation.cost_terms import (
    FiredRule,
    collect_cost_terms,
    find_fired_rules,
    sum_by_reason,
)
from inklogic.output.explanation.diagnosis import Diagnosis
from inklogic.output.explanation.evidence import compare_scores
from inklogic.output.explanation.explanation import Deferred, Explanation, LinkEnd, Shortfall
from inklogic.output.explanation.finding import describe_letter_size, state_finding
from inklogic.output.explanation.nets import NetExplanation, explain_net
from inklogic.output.explanation.refusal import Refusal
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.rule import measure_match
from inklogic.output.explanation.transcriptions import describe_transcription
from inklogic.output.explanation.why_not_sentences import explain_refusal
from inklogic.output.explanation.why_not_solver import WhyNotSolver
from inklogic.output.explanation.why_sentences import explain_label, find_nearest_shapes
from inklogic.output.explanation.wording import add_locations
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.interpretation.assumptions import check_label
from inklogic.recognition.interpretation.evidence_facts import compute_temporal_probabilities
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol
from inklogic.recognition.wiring.nets import Net


def why(diagram: Diagram, symbol_id: str | Symbol, not_label: str | None = None) -> Explanation:
    """Explain why a symbol, given by its id or as itself, has its label, and why it is not `not_label`."""
    symbol = _resolve_symbol(diagram, symbol_id)
    solution, solved = diagram.get_solved_symbol(symbol.id)
    scene, strokes, domain = solution.scene, solution.strokes(solved), solution.scene.domain
    refusal, contrast = (
        (None, None) if not_label is None else _ask_why_not(solution, solved.fragments, not_label, symbol.id)
    )
    statement = (
        domain.writing
        if solved.words
        else domain.wiring
        if solved.is_wire
        else domain.links.get(solved.label)
    )
    probabilities = np.round(scene.predictions.evidence.get_writing_probabilities(strokes), 4)
    terms = collect_cost_terms(solution, solved)
    fired, runner_up = find_fired_rules(terms, domain), Deferred(partial(solve_runner_up, solution, solved))
    nets = [net for net in diagram.nets if symbol.id in (*net.wires, *(name for name, _ in net.terminals))]
    nearest = find_nearest_shapes(solution, solved) if solved.label == UNRECOGNIZED else []
    if refusal:
        sentences = [state_finding(solution, solved, symbol, contrast, is_brief=True), *refusal.sentences]
    else:
        sentences = explain_label(solution, solved, symbol, runner_up.value, nearest)
        if fitting := [diagnosis.form.label for diagnosis in nearest if not diagnosis.is_rejected]:
            against = _ask_why_not(solution, solved.fragments, fitting[0], symbol.id)[0].sentences[0]
            sentences[0] = replace(sentences[0], children=(against, *sentences[0].children))
        sentences += [*describe_transcription(symbol), *_describe_context(diagram, symbol, nets, fired)]

    def compare_runner_up() -> Alternative | None:
        if (other := runner_up.value) is None:
            return None
        return compare_solutions(solution, other, solved.fragments, other.answer.cost - solution.answer.cost)

    return Explanation(
        sketch=diagram.sketch,
        directory=domain.directory,
        inks={other.id: other.ink for other in diagram.symbols},
        symbol=symbol,
        sentences=add_locations(sentences, domain.directory),
        statement=statement.source if statement else None,
        handwriting=dict(
            zip(scene.fragments.page.file_stroke[strokes].tolist(), probabilities.tolist(), strict=True)
        ),
        costs=sum_by_reason(terms, domain),
        fired=fired,
        deferred_runner_up=Deferred(compare_runner_up),
        why_not=refusal,
        nets=tuple(nets),
        nearest_shapes=tuple(
            Shortfall(diagnosis.form.label, violation.text, violation.file, violation.line)
            for diagnosis in nearest
            for violation in diagnosis.list_violations()[:1]
        ),
        **_collect_candidate_fields(solution, solved),
    )


def why_not(diagram: Diagram, label: str, strokes: Selection) -> Refusal:
    """Explain why `strokes`, taken together, are not one symbol with `label`."""
    spans, solution = resolve_selection(strokes, diagram.sketch), diagram.solution
    if solution is None:
        raise InklogicError(f"{diagram.sketch.name}: a page of dots has no scale, so nothing on it is read")
    return _ask_why_not(solution, solution.scene.fragments.within(spans), label, None)[0]


def why_net(diagram: Diagram, net_id: str) -> NetExplanation:
    for net in diagram.nets:
        if net.id == net_id:
            return explain_net(diagram, net)
    known = f"its nets are n1 to n{len(diagram.nets)}" if diagram.nets else "it has none"
    raise InklogicError(f"{diagram.sketch.name}: no net {net_id!r}; {known}")


def _resolve_symbol(diagram: Diagram, symbol: str | Symbol) -> Symbol:
    if not isinstance(symbol, Symbol):
        return diagram.symbol(symbol)
    found = diagram.symbol(symbol.id)
    if (found.label, found.ink) != (symbol.label, symbol.ink):
        raise InklogicError(f"{diagram.sketch.name}: this {symbol.id} is a symbol of another diagram")
    return found


def _ask_why_not(
    solution: Solution, ink: frozenset[int], label: str, symbol_id: str | None
) -> tuple[Refusal, Diagnosis | None]:
    """Return the refusal, and how the label's rule fits. Without a `symbol_id`, exactly `ink` is asked."""
    scene = solution.scene
    check_label(scene, label)
    holders = [solved for solved in solution.solved_symbols.values() if not solved.fragments.isdisjoint(ink)]
    is_bulk = label not in scene.domain.symbol_labels
    if all(solved.label == label and (is_bulk or solved.fragments == ink) for solved in holders):
        raise InklogicError(f"this ink is {label!r} already")
    solver = WhyNotSolver(solution, ink, label, exactly=symbol_id is None)
    refusal, candidate = solver.explain()
    current = max(holders, key=lambda solved: scene.fragments.length(solved.fragments & ink))
    diagnosis = None if candidate is None else solver.diagnose(candidate, ink)
    scores = compare_scores(solver.scene, ink, [(label, candidate), (current.label, current.candidate)])
    sentences = explain_refusal(refusal, symbol_id or "This ink", scores, diagnosis, solver.scene, current)
    writing = scene.domain.writing
    if writing and label == writing.label and (size := describe_letter_size(solution, ink)):
        sentences[0] = replace(sentences[0], children=(size, *sentences[0].children))
    return replace(refusal, sentences=add_locations(sentences, scene.domain.directory)), diagnosis


def _describe_context(
    diagram: Diagram, symbol: Symbol, nets: Sequence[Net], fired: Sequence[FiredRule]
) -> Iterator[Remark]:
    """Yield how `symbol` relates to the rest of the page."""

    def name_symbol(symbol_id: str | None) -> str:
        return f"{symbol_id} ({diagram.symbol(symbol_id).label})" if symbol_id else "nothing"

    if ends := tuple(filter(None, (symbol.source, symbol.target))):
        yield Remark(
            f"It goes from {name_symbol(symbol.source)} to {name_symbol(symbol.target)}.", symbols=ends
        )
    if symbol.owner:
        yield Remark(f"It belongs to {name_symbol(symbol.owner)}.", symbols=(symbol.owner,))
    if nets:
        net_phrases = [
            f"{net.id} ({', '.join(f'{name}.{port}' for name, port in net.terminals) or 'no symbol'})"
            for net in nets
        ]
        wires = tuple(wire for net in nets for wire in net.wires)
        yield Remark(
            f"It is on {'net' if len(nets) == 1 else 'nets'} {join_phrases(net_phrases)}.", symbols=wires
        )
    for rule in dict.fromkeys(fired):
        text = f"The domain's rule '{rule.reason}' counts {'against' if rule.cost > 0 else 'for'} it."
        yield Remark(text, (), (symbol.id,), rule.file, rule.line, is_flaw=rule.cost > 0)


def _collect_candidate_fields(solution: Solution, solved: SolvedSymbol) -> dict[str, Any]:
    scene, index = solution.scene, solved.candidate
    if index is None:
        return {}
    match, order = scene.candidates[index].match, compute_temporal_probabilities(scene, [index]).get(index)
    similarity = match.whole.similarity if match and match.whole else None
    weights = sorted(solution.atoms("source_weight", 3), key=str)
    return {
        "rule": measure_match(match) if match else None,
        "appearance": scene.appearances[index].label_probability,
        "likeness": None if similarity is None else round(similarity, 3),
        "proposed_by": tuple(sorted(scene.candidates[index].sources)),
        "order": None if order is None else round(order, 6),
        "credibility": {str(source): percent / 100 for symbol, source, percent in weights if symbol == index},
        "ends": tuple(
            LinkEnd(
                end, solution.symbol_id_by_fragment[min(solution.inks[other])], distance / 100, miss / 100
            )
            for link, end, other, distance, miss in sorted(solution.atoms("arrival", 5))
            if link == index
        ),
    }
