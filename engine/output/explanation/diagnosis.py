"""How well a label's rule fits some ink, and what it objects to."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from inklogic.core.arrays import EPSILON
from inklogic.core.sketch import Span
from inklogic.geometry.primitives.primitive import CHAINED, KINDS
from inklogic.geometry.relations.vocabulary import FIT_OF_KIND
from inklogic.language.english import join_phrases, phrase_count
from inklogic.language.forms import Form
from inklogic.matching.best_fit import find_best_fits
from inklogic.matching.candidates import MAX_STRAY_FRACTION
from inklogic.matching.grade_cache import MISSING
from inklogic.matching.whole import WholeMatch
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.rule import MatchedRule, MeasuredConstraint, measure_fit, measure_match
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.shape_search import extract_all_primitives

MIN_NOTABLE_COST = 0.1
MAX_NAMED_PARTS = 3
MIN_MAJOR_COST = 0.25
MAX_DOT_FRACTION = 0.04  # of the ink's length
MIN_NOTABLE_UNUSED, MIN_MAJOR_UNUSED = 0.08, 0.15  # of the ink's length
_KIND_PHRASES = {"line": "a straight line", "arc": "an arc", "ellipse": "an ellipse", "curve": "a free curve"}


@dataclass(frozen=True)
class Diagnosis:
    form: Form
    rule: MatchedRule | None  # None if no ink could be bound to any part
    unused_ink: tuple[Span, ...] = ()
    unused_fraction: float = 0
    wrong_kind: tuple[str, ...] = ()  # the parts whose ink is not the primitive that they declare
    is_drawing: bool = True  # False if recognition did not cut the ink into primitives

    @property
    def missing_parts(self) -> list[str]:
        return [name for name, _, ink in self.rule.parts if not ink] if self.rule else []

    @property
    def failures(self) -> list[MeasuredConstraint]:
        """The constraints that reject the ink on their own."""
        return [
            replace(
                constraint, required=True, limit=constraint.limit if constraint.required else None, grade=0
            )
            for constraint in (self.rule.constraints if self.rule else ())
            if constraint.measured is not None
            and (
                (constraint.required and constraint.grade == 0)
                or (
                    constraint.relation in FIT_OF_KIND.values()
                    and constraint.parts[0] in self.wrong_kind
                    and constraint.grade < 1
                )
            )
        ]

    @property
    def flaws(self) -> list[MeasuredConstraint]:
        """The other violated constraints, the most costly first."""
        failed = {constraint.text for constraint in self.failures}
        flaws = [
            constraint
            for constraint in (self.rule.constraints if self.rule else ())
            if constraint.measured is not None
            and constraint.cost >= MIN_NOTABLE_COST
            and constraint.text not in failed
        ]
        return sorted(flaws, key=lambda constraint: -constraint.cost)

    @property
    def is_past_tolerance(self) -> bool:
        if not self.rule or (self.form.is_loose and self.form.stated_tolerance is None):
            return False
        failed = {constraint.text for constraint in self.failures}
        return (
            sum(constraint.cost for constraint in self.rule.constraints if constraint.text not in failed)
            > self.form.tolerance
        )

    @property
    def is_structurally_unfit(self) -> bool:
        """Whether the ink is rejected for more than its `failures`."""
        lacks_parts = bool(self.missing_parts or self.wrong_kind) and not self.form.is_loose
        return (
            not self.rule
            or lacks_parts
            or self.is_past_tolerance
            or self.unused_fraction > MAX_STRAY_FRACTION
        )

    @property
    def is_rejected(self) -> bool:
        return self.is_structurally_unfit or bool(self.failures)

    @property
    def has_other_parts(self) -> bool:
        """Whether the ink lacks some of the form's parts, or has more."""
        return bool(self.missing_parts) or self.unused_fraction >= MIN_MAJOR_UNUSED

    @property
    def has_major_violation(self) -> bool:
        is_flawed = any(flaw.cost >= MIN_MAJOR_COST for flaw in self.flaws)
        return self.is_rejected or self.has_other_parts or is_flawed

    def omits_part_of(self, other: MatchedRule | None) -> bool:
        """Return whether it leaves the ink of a part unexplained that only the rule `other` has."""
        if not (self.rule and other) or self.form.is_loose:
            return False
        return not self.rule.part_phrases.keys() >= {*_find_parts_within(self.unused_ink, other)}

    def list_violations(self, other: MatchedRule | None = None) -> list[Remark]:
        """Return clauses, the most serious first.

        Unused ink is named by its parts in the rule `other`, and flaws that `other` has too are left out.
        """
        whole_rule = Remark("", file=self.form.source.file, line=self.form.source.line, is_flaw=True)
        if not (rule := self.rule):
            text = (
                f"its rule needs {_list_kinds(self.form)}, and no piece of this ink has such a form"
                if self.is_drawing
                else "this ink was taken for handwriting or a scribble, so no shape was looked for in it"
            )
            return [replace(whole_rule, text=text)]
        missing, unused = list(self._describe_missing_parts(rule, other, whole_rule)), []
        omits_part = self.omits_part_of(other)
        if omits_part or self.unused_fraction >= MIN_NOTABLE_UNUSED:
            text = f"its rule leaves {max(self.unused_fraction, 0.01):.0%} of the ink unexplained"
            parts = (
                [other.part_phrases[name] for name in _find_parts_within(self.unused_ink, other)]
                if other
                else []
            )
            names = join_phrases(parts) if len(parts) <= MAX_NAMED_PARTS else ""
            unused = [replace(whole_rule, text=text + f" ({names})" * bool(names), ink=self.unused_ink)]
        shared = (
            {constraint.text for constraint in other.constraints if constraint.grade < 1} if other else set()
        )
        failures, flaws = (
            [
                Remark(
                    constraint.phrase_violation(),
                    rule.get_ink(constraint.parts),
                    file=constraint.file,
                    line=constraint.line,
                    is_flaw=True,
                )
                for constraint in constraints
            ]
            for constraints in (self.failures, [flaw for flaw in self.flaws if flaw.text not in shared])
        )
        is_unrelated = other and rule.part_phrases.keys().isdisjoint(other.part_phrases)
        is_forced = (is_unrelated and (failures or flaws)) if missing else len(failures) > 1
        if other and is_forced and _has_other_kinds(rule, other):  # the binding's details are then arbitrary
            text = f"its rule needs {_list_kinds(self.form)}, but this ink is {other.summary}"
            (missing or failures).insert(0, replace(whole_rule, text=text))
        if self.unused_fraction > MAX_STRAY_FRACTION:
            return [*unused, *missing, *failures, *flaws]
        if missing and not self.form.is_loose:  # the other parts are then bound to whatever is left
            return [*missing, *unused]
        if self.unused_fraction < MIN_MAJOR_UNUSED and not (missing or omits_part) and flaws:
            return [*failures, *flaws[:1], *unused, *flaws[1:]]
        if violations := [*missing, *failures, *unused, *flaws]:
            return violations
        text = (
            "its ink is not the kind of primitive that the rule names"
            if self.wrong_kind
            else "its small flaws add up to more than the rule tolerates"
        )
        return [replace(whole_rule, text=text)] * self.is_rejected

    def _describe_missing_parts(
        self, rule: MatchedRule, other: MatchedRule | None, template: Remark
    ) -> Iterator[Remark]:
        """Yield clauses for the missing parts. A part that `other` binds by the same name is present."""
        kinds = {name: kind for name, kind, _ in rule.parts}
        present = {name: (kind, ink) for name, kind, ink in (other.parts if other else ()) if ink}
        is_misbound = bool(self.missing_parts or self.failures)
        retyped = [
            name
            for name in kinds
            if is_misbound
            and name in present
            and kinds[name] != "curve"  # any primitive can be one
            and len({kinds[name], present[name][0]} & _KIND_PHRASES.keys()) == 2
        ]
        is_extension = is_misbound and present and present.keys() <= kinds.keys()
        suspects = list(kinds) if is_extension else self.missing_parts
        absent = [name for name in suspects if name not in present]
        if not (absent or retyped):
            absent = self.missing_parts
        if phrases := [rule.part_phrases[name] for name in absent]:
            if len(phrases) > MAX_NAMED_PARTS:
                phrases[MAX_NAMED_PARTS - 1 :] = [
                    phrase_count(len(phrases) - MAX_NAMED_PARTS + 1, "more part")
                ]
            counts = f"only {len(rule.parts) - len(absent)} of the {len(rule.parts)} parts of its rule"
            yield replace(template, text=f"this ink has {counts}, and lacks {join_phrases(phrases)}")
        for name in retyped:
            kind, ink = present[name]
            claim = f"{rule.part_phrases[name]} must be {_KIND_PHRASES[kinds[name]]}"
            yield replace(template, text=f"{claim}, but it is {_KIND_PHRASES[kind]}", ink=ink)


def diagnose_candidate(scene: Scene, index: int, ink: frozenset[int] = frozenset()) -> Diagnosis | None:
    """Return the candidate's own match, or else its label's best fit. None if the label has no shape.

    What the candidate leaves out of `ink` counts as unused.
    """
    candidate, fragments = scene.candidates[index], scene.fragments
    ink |= candidate.fragments
    if not (match := candidate.match):
        return next(iter(diagnose_labels(scene, [candidate.label], ink)), None)
    rule, used = measure_match(match), candidate.fragments if match.whole else match.fragments
    unused_ink = fragments.spans(ink - used) if ink - used else ()
    length = fragments.length_not_retracing(ink - used, used) if unused_ink else 0
    if match.whole:
        within = _diagnose_fit(match.form, match.whole)
        unused_ink, length = (
            unused_ink + within.unused_ink,
            length + within.unused_fraction * fragments.length(used),
        )
    return Diagnosis(match.form, rule, unused_ink, length / (fragments.length(ink) + EPSILON))


def diagnose_labels(scene: Scene, labels: Collection[str], ink: frozenset[int]) -> list[Diagnosis]:
    """Return the best fit to `ink` of each of `labels` that has a shape, the nearest to matching first."""
    domain = scene.domain
    forms = [form for form in domain.forms if form.label in labels]
    primitives = extract_all_primitives(scene.predictions, domain, ink) if forms else []
    best: dict[str, Diagnosis] = {}
    for form, fit in find_best_fits(forms, ink, scene.fragments, domain, primitives):
        if form.label not in best and (fit.states != MISSING).any():
            best[form.label] = _diagnose_without_dots(form, fit)
    is_drawing = bool(scene.fragments.is_drawing[scene.fragments.strokes(ink)].all())
    for form in forms:
        best.setdefault(form.label, Diagnosis(form, None, is_drawing=is_drawing))
    return list(best.values())


def _diagnose_without_dots(form: Form, fit: WholeMatch) -> Diagnosis:
    """Return the diagnosis of `fit`, with each part that is bound to a speck and fails counted as missing."""
    diagnosis = _diagnose_fit(form, fit)
    failed = {name for constraint in (*diagnosis.failures, *diagnosis.flaws) for name in constraint.parts}
    is_speck = (fit.grade_cache.covered[fit.states] < MAX_DOT_FRACTION) & (fit.states != MISSING)
    is_speck &= [part.name in failed for part in form.parts]
    states = np.where(is_speck, MISSING, fit.states)
    if is_speck.any() and (states != MISSING).any():
        return _diagnose_fit(form, replace(fit, states=states))
    return diagnosis


def _diagnose_fit(form: Form, fit: WholeMatch) -> Diagnosis:
    cache = fit.grade_cache
    wrong_kind = tuple(
        part.name
        for part, state in zip(form.parts, fit.states.tolist(), strict=True)
        if state != MISSING and not (form.is_loose or cache.eligible(part, False)[state // 2])
    )
    unused = np.flatnonzero((cache.shares > 0) & ~cache.ink[fit.states].any(axis=0)).tolist()
    return Diagnosis(form, measure_fit(form, fit), fit.normalized_ink.spans(unused), fit.unused, wrong_kind)


def _has_other_kinds(rule: MatchedRule, other: MatchedRule) -> bool:
    """Return whether the rules have different primitives. A rule of only curves can take any ink."""
    kinds, other_kinds = (sorted(kind for _, kind, _ in matched.parts) for matched in (rule, other))
    return kinds != other_kinds and set(kinds) != {"curve"}


def _list_kinds(form: Form) -> str:
    """Return the number of parts of each kind, such as "two lines and an arc"."""
    nouns = {f"line, {CHAINED}": "zigzag", f"arc, {CHAINED}": "coil", **{kind: kind for kind in KINDS}}
    counts = Counter(nouns.get(part.kind, "repeated pattern") for part in form.parts)
    corner_count = sum(constraint.name == "connects" for constraint in form.constraints)
    is_polygon = corner_count == counts["line"] == len(form.parts) > 2
    return "a closed outline of " * is_polygon + join_phrases(
        [phrase_count(count, noun) for noun, count in counts.items()]
    )


def _find_parts_within(ink: tuple[Span, ...], rule: MatchedRule) -> list[str]:
    """Return the names of the parts of `rule` that lie mostly within `ink`."""

    def count_shared_points(span: Span) -> int:
        overlaps = (
            min(span.last, last) - max(span.first, first) + 1
            for stroke, first, last in ink
            if stroke == span.stroke
        )
        return sum(max(overlap, 0) for overlap in overlaps)

    return [
        name
        for name, _, spans in rule.parts
        if 2 * sum(map(count_shared_points, spans)) > sum(span.last - span.first + 1 for span in spans)
    ]
