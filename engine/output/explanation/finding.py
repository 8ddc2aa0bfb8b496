"""The first sentence of an explanation: what a symbol is, and the features that show it."""

from dataclasses import replace

import numpy as np

from inklogic.core.arrays import EPSILON
from inklogic.core.sketch import Symbol
from inklogic.geometry.relations.vocabulary import FIT_OF_KIND
from inklogic.language.english import make_sentence, phrase_count
from inklogic.language.expander import UNRECOGNIZED
from inklogic.output.explanation.diagnosis import (
    Diagnosis,
    diagnose_candidate,
)
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.rule import MatchedRule, MeasuredConstraint
from inklogic.output.explanation.wording import (
    complete_clause,
    format_probability,
    phrase_label,
)
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

MAX_FEATURES = 2
MIN_FEATURE_GRADE = 0.75
MIN_MENTIONED_FLAW = 0.3
MIN_LETTER_RATIO = 2
_SIZE_RELATIONS = ("small", "large")
# These guard against degenerate bindings, and seldom tell one shape from another.
_GENERIC_RELATIONS = (
    *FIT_OF_KIND.values(),
    "tiny",
    "huge",
    "unbroken",
    "separate",
    "further-left",
    "higher",
    "leftward",
    "closed",
)


def state_finding(
    solution: Solution,
    solved: SolvedSymbol,
    symbol: Symbol,
    contrast: Diagnosis | None,
    is_brief: bool = False,
) -> Remark:
    """Return what `symbol` is. Its children have the features that tell it from `contrast`."""
    scene = solution.scene
    basis = "by a correction" if symbol.corrected else f"{format_probability(symbol.confidence)} sure"
    heading = f"{symbol.id} is {phrase_label(symbol.label, scene.domain)}" + f" ({basis})" * bool(
        symbol.corrected or solved.label != UNRECOGNIZED
    )
    finding = Remark(f"{heading}.", symbols=(symbol.id,))
    own = None if solved.candidate is None else diagnose_candidate(scene, solved.candidate)
    if own and own.rule and not own.is_rejected:
        rule = own.rule
        details = [
            Remark(
                make_sentence(feature.phrase_support()),
                rule.get_ink(feature.parts),
                file=feature.file,
                line=feature.line,
            )
            for feature in _select_features(rule, contrast)[: 1 if is_brief else MAX_FEATURES]
        ]
        if not is_brief and (own.missing_parts or (own.flaws and own.flaws[0].cost >= MIN_MENTIONED_FLAW)):
            details.append(complete_clause(own.list_violations()[0], "It is not perfect: "))
        return replace(
            finding,
            text=f"{heading}: {rule.summary}.",
            file=rule.file,
            line=rule.line,
            children=tuple(details),
        )
    if own:
        flaw = complete_clause(own.list_violations()[0], "Its rule does not match: ")
        return replace(
            finding, text=heading + ("." if symbol.corrected else ", by its appearance."), children=(flaw,)
        )
    if solved.words:
        strokes = solution.strokes(solved)
        extent = np.median(scene.fragments.page.extents[strokes])
        size = f"{extent:.0%} of the size of a typical stroke on this page"
        return replace(
            finding, text=f"{heading}: {phrase_count(len(strokes), 'letter-like stroke')}, about {size}."
        )
    return (
        replace(finding, text=f"{heading}: a line that is part of no symbol.") if solved.is_wire else finding
    )


def describe_letter_size(solution: Solution, ink: frozenset[int]) -> Remark | None:
    """Return how much larger `ink` is than the page's letters, or None if it is not, or there are none."""
    fragments = solution.scene.fragments
    texts = [symbol for symbol in solution.solved_symbols.values() if symbol.words]
    letters = [stroke for symbol in texts for stroke in solution.strokes(symbol)]
    if not letters:
        return None
    extents = fragments.page.extents
    ratio = extents[fragments.strokes(ink)].max() / (np.median(extents[letters]) + EPSILON)
    text = f"Its largest stroke is {ratio:.1f} times the size of a typical letter on this page."
    return Remark(text, fragments.spans(ink), is_flaw=True) if MIN_LETTER_RATIO <= ratio < 100 else None


def _select_features(rule: MatchedRule, contrast: Diagnosis | None) -> list[MeasuredConstraint]:
    """Return the satisfied constraints that tell `rule` from that of `contrast`, the most telling first."""
    other = contrast.rule if contrast else None
    shared = {constraint.text for constraint in other.constraints} if other else set()
    contested = rule.part_phrases.keys() - other.part_phrases.keys() if other else set()
    if contrast:
        contested |= {
            part for constraint in [*contrast.failures, *contrast.flaws[:1]] for part in constraint.parts
        }

    def rank_constraint(constraint: MeasuredConstraint) -> tuple[float, ...]:
        is_corner = constraint.relation == "connects" and constraint.phrases[0].startswith(
            ("the start", "the end")
        )
        return (
            is_corner or constraint.relation.startswith("at-"),
            constraint.negated,
            contested.isdisjoint(constraint.parts),
            constraint.relation in _SIZE_RELATIONS,
            not constraint.required,
            -constraint.relevance,
        )

    features: list[MeasuredConstraint] = []
    for constraint in sorted(rule.constraints, key=rank_constraint):
        is_informative = (
            constraint.relevance
            and constraint.text not in shared
            and constraint.relation not in _GENERIC_RELATIONS
        )
        is_repeated = any(
            constraint.relation == feature.relation or constraint.observation == feature.observation
            for feature in features
        )
        if is_informative and constraint.grade >= MIN_FEATURE_GRADE and not is_repeated:
            features.append(constraint)
    return features


def state_unrecognized(solution: Solution, symbol: Symbol, nearest: list[Diagnosis]) -> Remark:
    names = {
        diagnosis.form.label: phrase_label(diagnosis.form.label, solution.scene.domain)
        for diagnosis in nearest
    }
    rejections = tuple(
        complete_clause(diagnosis.list_violations()[0], f"Not {names[diagnosis.form.label]}: ")
        for diagnosis in nearest
        if diagnosis.is_rejected
    )
    fitting = " or ".join(names[diagnosis.form.label] for diagnosis in nearest if not diagnosis.is_rejected)
    reason = (
        f"its shape could be {fitting}, but the other evidence is against that"
        if fitting
        else "no rule matches it"
    )
    return Remark(f"{symbol.id} is {symbol.label}: {reason}.", symbols=(symbol.id,), children=rejections)
