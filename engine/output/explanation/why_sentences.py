"""The sentences that say why a symbol has its label: the finding, its nearest rival, and what decided."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from inklogic.core.sketch import Symbol
from inklogic.language.english import make_sentence
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.forms import COST_SCALE
from inklogic.output.explanation.cost_clauses import CONTEXT, LEARNED, RULE, classify_reason, get_cost_clause
from inklogic.output.explanation.cost_terms import find_domain_rule, format_reason
from inklogic.output.explanation.diagnosis import (
    Diagnosis,
    diagnose_candidate,
    diagnose_labels,
)
from inklogic.output.explanation.evidence import compare_scores
from inklogic.output.explanation.finding import state_finding, state_unrecognized
from inklogic.output.explanation.prototype import describe_prototype
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.wording import (
    complete_clause,
    convert_margin,
    format_probability,
    phrase_label,
)
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

MAX_SHAPES_TRIED = 25
NEAREST_SHAPE_COUNT = 3
MIN_MENTIONED_PROBABILITY = 0.05
MIN_DECISIVE_COST = 30  # in the solver's units; a model decided if all else gives a smaller margin


@dataclass(frozen=True)
class _Competitor:
    """The symbol that has most of the ink in the runner-up solution."""

    solution: Solution
    symbol: SolvedSymbol
    diagnosis: Diagnosis | None  # None unless it has a shape

    def get_probability(self, current: Solution) -> float:
        return convert_margin((self.solution.answer.cost - current.answer.cost) / COST_SCALE)


def find_nearest_shapes(solution: Solution, solved: SolvedSymbol) -> list[Diagnosis]:
    """Return the other labels whose rules come nearest to matching the ink of `solved`."""
    domain = solution.scene.domain
    labels = [
        label
        for label in sorted(domain.shape_labels - {solved.label})
        if solved.candidate is None or (label in domain.links) == (solved.label in domain.links)
    ]
    return diagnose_labels(solution.scene, labels[:MAX_SHAPES_TRIED], solved.fragments)[:NEAREST_SHAPE_COUNT]


def explain_label(
    solution: Solution,
    solved: SolvedSymbol,
    symbol: Symbol,
    runner_up: Solution | None,
    nearest: list[Diagnosis],
) -> list[Remark]:
    """Return the finding, then its nearest rival and what decided between them.

    `nearest` has the nearest shapes if the ink is unrecognized.
    """
    competitor = _find_competitor(runner_up, solved) if runner_up else None
    if solved.label == UNRECOGNIZED and not symbol.corrected:
        finding = state_unrecognized(solution, symbol, nearest)
        return [
            finding,
            *(_compare_with_competitor(solution, solved, symbol, None, competitor) if competitor else ()),
        ]
    if (
        competitor
        and competitor.symbol.label == UNRECOGNIZED
        and competitor.get_probability(solution) < MIN_MENTIONED_PROBABILITY
    ):
        competitor = None  # any ink could be left unrecognized, so that says nothing about this ink
    if competitor and competitor.symbol.label == solved.label:
        competitor = None  # the same label on part of the ink
    contrast = competitor.diagnosis if competitor else None
    if solved.candidate is not None and not contrast:
        contrast = next(iter(find_nearest_shapes(solution, solved)), None)
    own = None if solved.candidate is None else diagnose_candidate(solution.scene, solved.candidate)
    sentences = [state_finding(solution, solved, symbol, contrast)]
    if symbol.corrected:
        return sentences
    if not (competitor and competitor.diagnosis):
        sentences += _compare_with_shape(
            solution,
            solved,
            symbol,
            own,
            contrast,
            has_scores=not competitor or competitor.symbol.label == UNRECOGNIZED,
        )
    return sentences + list(
        _compare_with_competitor(solution, solved, symbol, own, competitor) if competitor else ()
    )


def _find_competitor(runner_up: Solution, solved: SolvedSymbol) -> _Competitor:
    length = runner_up.scene.fragments.length
    lengths = Counter[str]()
    covering = [other for other in runner_up.solved_symbols.values() if other.fragments & solved.fragments]
    for other in covering:
        lengths[other.label] += round(1000 * length(other.fragments & solved.fragments)) + 1
    symbol = max(
        covering,
        key=lambda other: (
            other.label != solved.label,
            lengths[other.label],
            length(other.fragments & solved.fragments),
        ),
    )
    diagnosis = (
        None
        if symbol.candidate is None
        else diagnose_candidate(runner_up.scene, symbol.candidate, solved.fragments)
    )
    return _Competitor(runner_up, symbol, diagnosis)


def _compare_with_shape(
    solution: Solution,
    solved: SolvedSymbol,
    symbol: Symbol,
    own: Diagnosis | None,
    contrast: Diagnosis | None,
    has_scores: bool,
) -> Iterator[Remark]:
    """Yield why `symbol` is not the nearest other shape, which the runner-up solution does not have."""
    scene, own_rule = solution.scene, own.rule if own and not own.is_rejected else None
    options = [(solved.label, solved.candidate)]
    if contrast:
        options.append((contrast.form.label, None))
        if violations := contrast.list_violations(own_rule):
            yield complete_clause(violations[0], f"Not {phrase_label(contrast.form.label, scene.domain)}: ")
    if (
        has_scores
        and (scores := compare_scores(scene, solved.fragments, options))
        and scores.favors_first is not False
    ):
        has_decided = not own_rule or (contrast is not None and not contrast.has_major_violation)
        prototype = describe_prototype(scene, solved.label, symbol.ink) if has_decided else []
        text = make_sentence(scores.phrase("decided" if has_decided else "agrees"))
        yield Remark(text, symbols=(symbol.id,), children=tuple(prototype))


def _compare_with_competitor(
    solution: Solution, solved: SolvedSymbol, symbol: Symbol, own: Diagnosis | None, competitor: _Competitor
) -> Iterator[Remark]:
    scene, length = competitor.solution.scene, solution.scene.fragments.length
    name = phrase_label(competitor.symbol.label, scene.domain)
    probability_note = f"({format_probability(competitor.get_probability(solution))} likely)"
    own_rule = own.rule if own and not own.is_rejected else None
    violations = competitor.diagnosis.list_violations(own_rule) if competitor.diagnosis else []
    if own and own.is_rejected and violations:  # an objection to both labels does not tell them apart
        shared = {violation.text for violation in own.list_violations()}
        violations = [violation for violation in violations if violation.text not in shared]
    competitor_ink = scene.fragments.spans(competitor.symbol.fragments)
    if competitor.diagnosis and length(competitor.symbol.fragments) > 2 * length(solved.fragments):
        violations = []
        yield Remark(f"The next best reading {probability_note} makes it part of {name}.", competitor_ink)
    elif (
        competitor.diagnosis
        and not own
        and 2 * length(competitor.symbol.fragments) < length(solved.fragments)
    ):
        violations = []
        yield Remark(f"The next best reading {probability_note} makes part of it {name}.", competitor_ink)
    elif violations:
        yield complete_clause(violations[0], f"Not {name} {probability_note}: ")
    elif competitor.diagnosis and not competitor.diagnosis.is_rejected:
        file, line = competitor.diagnosis.form.source[:2]
        yield Remark(
            f"The rule for {name} fits too, and that is the next best reading {probability_note}.",
            competitor_ink,
            (),
            file,
            line,
        )
    else:
        yield Remark(f"The next best reading {probability_note} is that it is {name}.", symbols=(symbol.id,))

    if competitor.symbol.label == UNRECOGNIZED:
        return
    differences = _sum_cost_differences(solution, competitor.solution)
    totals = dict.fromkeys((RULE, LEARNED, CONTEXT), 0)
    for kind, amount, _ in differences:
        totals[kind] += amount
    options = [(solved.label, solved.candidate), (competitor.symbol.label, competitor.symbol.candidate)]
    has_decided = False
    if (scores := compare_scores(scene, solved.fragments, options)) and abs(
        totals[LEARNED]
    ) >= MIN_DECISIVE_COST:
        is_in_favor = totals[LEARNED] > 0 if scores.favors_first is None else scores.favors_first
        has_decided = (
            is_in_favor and totals[LEARNED] > 0 and totals[RULE] + totals[CONTEXT] < MIN_DECISIVE_COST
        )
        verb = "decided" if has_decided else "agrees" if is_in_favor else "disagrees, but was outweighed"
        prototype = describe_prototype(scene, solved.label, symbol.ink) if has_decided else []
        yield Remark(make_sentence(scores.phrase(verb)), symbols=(symbol.id,), children=tuple(prototype))
    main_kind = max((RULE, CONTEXT) if scores else totals, key=totals.__getitem__)
    clause = next((clause for kind, amount, clause in differences if kind == main_kind and amount > 0), None)
    has_other_parts = competitor.diagnosis is not None and competitor.diagnosis.has_other_parts
    is_explained = bool(violations) and (
        main_kind == RULE or (has_other_parts and not (clause and clause.file))
    )
    if clause and not (has_decided or is_explained):
        prefix = f"{'Also' if violations else 'What counted most'} against {name}: "
        yield complete_clause(replace(clause, symbols=(symbol.id,)), prefix)


def _sum_cost_differences(current: Solution, other: Solution) -> list[tuple[str, int, Remark]]:
    """Return the kind, extra cost in `other`, and clause of each reason, the largest extra cost first."""
    domain = current.scene.domain
    amounts, reasons = Counter[str](), {}
    for sign, solution in ((-1, current), (1, other)):
        for _, reason, amount in solution.atoms("paid", 3):
            name = format_reason(reason, domain)
            amounts[name] += sign * amount
            reasons[name] = reason
    differences = []
    for name, amount in sorted(amounts.items(), key=lambda item: (-item[1], item[0])):
        if source := find_domain_rule(reasons[name], domain):
            clause = Remark(
                f"the domain's rule '{name}' counts against it", file=source.file, line=source.line
            )
        else:
            clause = Remark(get_cost_clause(reasons[name]) or name)
        differences.append((classify_reason(reasons[name]), amount, clause))
    return differences
