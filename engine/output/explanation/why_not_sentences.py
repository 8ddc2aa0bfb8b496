"""The sentences that say why some ink lacks a label, and what would change that."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from inklogic.core.arrays import EPSILON, get_box_center, norm
from inklogic.core.sketch import Sketch, Span
from inklogic.geometry.relations.vocabulary import VOCABULARY
from inklogic.language.english import join_phrases, make_sentence
from inklogic.matching.candidates import MAX_STRAY_FRACTION
from inklogic.matching.perception.summary import name_zone
from inklogic.output.explanation.cost_clauses import CONTEXT, LEARNED, RULE
from inklogic.output.explanation.diagnosis import Diagnosis
from inklogic.output.explanation.evidence import Scores
from inklogic.output.explanation.prototype import describe_prototype
from inklogic.output.explanation.refusal import FORBIDDEN, Reason, Refusal
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.rule import measure_match
from inklogic.output.explanation.wording import (
    complete_clause,
    convert_margin,
    format_probability,
    phrase_label,
)
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

MAX_VIOLATIONS = 2
MAX_OTHER_REASONS = 2
MIN_COST_FRACTION = 0.2  # of the reasons' total, for one to be mentioned
MAX_EDITS = 4
MAX_BOUND_PARTS = 3


def explain_refusal(
    refusal: Refusal,
    subject: str,
    scores: Scores | None,
    diagnosis: Diagnosis | None,
    scene: Scene,
    current: SolvedSymbol,
) -> list[Remark]:
    """Return the sentences for `refusal`, about the ink called `subject`, which now belongs to `current`.

    `scores` compare the asked label with the current one, and `diagnosis` is that of the asked label.
    """
    name, reasons = phrase_label(refusal.label, scene.domain), _rank_reasons(refusal)
    match = None if current.candidate is None else scene.candidates[current.candidate].match
    current_rule = measure_match(match) if match else None
    violations = diagnosis.list_violations(current_rule)[:MAX_VIOLATIONS] if diagnosis else []
    is_rejected = diagnosis is not None and diagnosis.is_rejected
    is_priced = refusal.alternative and all(reason.cost is not None for reason in reasons)
    probability_note = (
        f" ({format_probability(convert_margin(refusal.alternative.margin))} likely)"
        if refusal.alternative and is_priced
        else ""
    )
    prefix = f"{subject} is not {name}{probability_note}: "
    if scores and (scores.favors_first or all(reason.kind != LEARNED for reason in reasons)):
        scores = None
    main_kind = reasons[0].kind if reasons else None
    is_conclusive = bool(
        diagnosis
        and violations
        and (is_rejected or diagnosis.has_other_parts or diagnosis.omits_part_of(current_rule))
    )
    is_major = bool(diagnosis and violations and diagnosis.has_major_violation)
    is_stated = {RULE: bool(violations), LEARNED: bool(scores)}
    others = _list_other_reasons(refusal, is_stated, is_conclusive or (is_major and main_kind == RULE))

    is_learned_first = False
    if (
        diagnosis
        and violations
        and refusal.cause != FORBIDDEN
        and (is_conclusive or main_kind == RULE or (main_kind == LEARNED and is_major))
    ):
        if diagnosis.unused_fraction > MAX_STRAY_FRACTION:
            violations = violations[:1]  # the rest are about a small part of the ink
        details = [*map(complete_clause, violations[1:]), *_describe_binding(diagnosis, violations, refusal)]
        sentences = [complete_clause(violations[0], prefix, details)]
    elif is_learned_first := bool(scores and main_kind == LEARNED):
        assert scores
        is_largest = reasons[0].cost == max(reason.cost or 0 for reason in reasons)
        verb = "decided against it" if is_largest else "is against it"
        text = (
            prefix + "its rule fits, but " * (diagnosis is not None and not is_rejected) + scores.phrase(verb)
        )
        sentences = [
            Remark(
                f"{text}.", refusal.ink, children=tuple(describe_prototype(scene, current.label, refusal.ink))
            )
        ]
    elif others:
        sentences = [complete_clause(others.pop(0), prefix)]
        others = violations[: any(reason.kind == RULE for reason in reasons)] + others
    else:
        text = "it would be at least as good a reading, but it tied or was pruned before the search"
        sentences = [Remark(f"{subject} is not {name}: {text}.", refusal.ink)]
    if scores and not is_learned_first:
        has_decided = main_kind == LEARNED and not (is_rejected and diagnosis and diagnosis.rule)
        verb = "counts most against it" if has_decided else "is against it too"
        sentences.append(Remark(make_sentence(scores.phrase(verb)), refusal.ink))
    sentences += [complete_clause(other, "Also, ") for other in others[:MAX_OTHER_REASONS]]
    if (alternative := refusal.alternative) and (
        alternative.lost or alternative.gained or alternative.relinked
    ):
        sentences.append(alternative.build_side_effect_remark())
    # An objection to the rule as a whole, such as a part of another kind, remains after any weight is edited.
    is_editable = diagnosis and not (violations and violations[0].line == diagnosis.form.source.line)
    return [*sentences, *_suggest_changes(refusal, diagnosis if is_editable else None)]


def _rank_reasons(refusal: Refusal) -> list[Reason]:
    """Return prohibitions first, then the costs of this ink, then those of other ink, the largest first."""
    return sorted(
        refusal.reasons,
        key=lambda reason: (reason.cost is not None, reason.is_side_effect, -(reason.cost or 0)),
    )


def _list_other_reasons(refusal: Refusal, is_stated: Mapping[str, bool], is_conclusive: bool) -> list[Remark]:
    """Return clauses for the reasons of kinds not yet stated, the largest first.

    If the rule's objections are conclusive, only prohibitions are added. Small costs are always left out.
    """
    total = sum(reason.cost or 0 for reason in refusal.reasons)
    reasons = _rank_reasons(refusal)
    is_from_domain_only = all(reason.rule_name for reason in reasons)
    return [
        Remark(reason.text, refusal.ink, file=reason.file, line=reason.line, is_flaw=True)
        for rank, reason in enumerate(reasons)
        if not is_stated.get(reason.kind)
        and (
            reason.cost is None
            or is_from_domain_only
            or (not is_conclusive and (rank == 0 or reason.cost >= MIN_COST_FRACTION * total))
        )
    ]


def _describe_binding(
    diagnosis: Diagnosis, violations: Sequence[Remark], refusal: Refusal
) -> Iterator[Remark]:
    """Yield a sentence that says which ink the rule was bound to, by part for those in `violations`."""
    if not (rule := diagnosis.rule):
        return
    measured = {span for violation in violations for span in violation.ink}
    bound = [(rule.part_phrases[name], ink) for name, _, ink in rule.parts if ink]
    cited = [(phrase, ink) for phrase, ink in bound if measured.issuperset(ink)][:MAX_BOUND_PARTS]
    if not cited and len(bound) > 1:
        cited = [
            (
                f"its {'remaining ' * bool(diagnosis.missing_parts)}parts",
                tuple(span for _, ink in bound for span in ink),
            )
        ]
    parts_by_location = defaultdict(list)
    for phrase, ink in cited or bound:
        parts_by_location[_locate_ink(ink, refusal.ink, refusal.sketch)].append(phrase)
    phrases = [f"{location} as {join_phrases(parts)}" for location, parts in parts_by_location.items()]
    yield Remark(
        f"The rule was tried with {join_phrases(phrases)}.",
        tuple(span for _, ink in cited or bound for span in ink),
    )


def _locate_ink(ink: Sequence[Span], whole: Sequence[Span], sketch: Sketch) -> str:
    def measure_length(spans: Sequence[Span]) -> float:
        return sum(float(norm(np.diff(path, axis=0)).sum()) for path in sketch.get_paths(spans))

    fraction = measure_length(ink) / (measure_length(whole) + EPSILON)
    if fraction > 0.9:
        return "all of the ink"
    points = np.concatenate(sketch.get_paths(ink))
    zone = name_zone(get_box_center(points), np.concatenate(sketch.get_paths(whole)))
    return "most of the ink" if fraction > 0.6 else f"the ink at the {zone}"


def _suggest_changes(refusal: Refusal, diagnosis: Diagnosis | None) -> Iterator[Remark]:
    """Yield the edit to a rule that would help, if any, and the correction unless it is forbidden."""
    cited = [reason for reason in refusal.reasons if reason.kind == CONTEXT and reason.file]
    forbidding = [reason for reason in refusal.reasons if reason.kind == CONTEXT and reason.cost is None]
    if any(reason.file is None for reason in forbidding):
        if refusal.alternative:
            yield Remark("To change the result, undo that correction.", refusal.ink)
        return
    if forbidding or (cited and len(cited) == len(refusal.reasons)):
        goal = "change the result" if len(cited) == len(refusal.reasons) else "allow it"
        rules = join_phrases([f"'{reason.rule_name}'" for reason in forbidding or cited])
        first = (forbidding or cited)[0]
        yield Remark(f"To {goal}, remove or relax the rule {rules}.", file=first.file, line=first.line)
        return
    failures = diagnosis.failures if diagnosis and not diagnosis.is_structurally_unfit else []
    if (
        diagnosis
        and 0 < len(failures) <= MAX_EDITS
        and not any(VOCABULARY[constraint.relation].touch for constraint in failures)
    ):
        edits = join_phrases([f"`{constraint.text} 0`" for constraint in failures])
        source = diagnosis.form.source
        title = diagnosis.rule.title if diagnosis.rule else refusal.label
        text = f"To make the rule accept such ink, add {edits} to {title}."
        yield Remark(text, file=source.file, line=source.line)
    yield Remark(f"To change this one result, correct its label to '{refusal.label}'.", refusal.ink)
