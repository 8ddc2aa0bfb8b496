"""Variations of a taught shape that test its least certain constraints (Veselova 2003, section 7.3.1)."""

from collections.abc import Mapping

from inklogic.core.errors import InklogicError
from inklogic.language.forms import Constraint, Form
from inklogic.language.names import format_suggestion
from inklogic.learning.teaching.acceptance import BoundExample
from inklogic.learning.teaching.draft import DirectoryPath, DomainDraft, lock_domain_directory
from inklogic.learning.teaching.variations import generate_variation
from inklogic.matching.perception.layout import PartLayout
from inklogic.matching.perception.near_miss import NearMiss

MAX_NEAR_MISSES = 4
MAX_TARGETS = 30
MAX_THRESHOLD_DISTANCE = 0.25  # a constraint whose relevance is farther from the threshold is not tested


def near_misses(folder: DirectoryPath, label: str) -> list[NearMiss]:
    """Return the near misses of a taught shape. They stay the same until its description changes."""
    return _generate_near_misses(DomainDraft(folder), label)


def answer(folder: DirectoryPath, label: str, answers: Mapping[int, bool]) -> list[str]:
    """Save whether each numbered near miss is still the shape, and return the changes in words."""
    with lock_domain_directory(folder):
        return _apply_answers(DomainDraft(folder), label, answers)


def _apply_answers(draft: DomainDraft, label: str, answers: Mapping[int, bool]) -> list[str]:
    misses = {miss.number: miss for miss in _generate_near_misses(draft, label)}
    if unknown := answers.keys() - misses.keys():
        raise InklogicError(f"{label!r} has no near miss {min(unknown)}; it has {len(misses)}")
    changes: dict[tuple[object, ...], tuple[Form, Constraint, float | str, str]] = {}
    # Rejections are applied last, so they win over an accepted variation that violates the same constraint.
    for number, is_accepted in sorted(answers.items(), key=lambda item: not item[1]):
        miss = misses[number]
        weight: float | str = 0 if is_accepted else "required"
        comment = f"a variation without it was {'accepted' if is_accepted else 'refused'}"
        for constraint in miss.constraints[: None if is_accepted else 1]:
            changes[miss.form.names, constraint.key] = miss.form, constraint, weight, comment
    for names in dict.fromkeys(form.names for form, *_ in changes.values()):
        current_form = draft.get_beam(label, names).form  # earlier amendments may have moved its lines
        current = {constraint.key: constraint for constraint in current_form.constraints}
        weights = [
            (current.get(constraint.key, constraint), weight, comment)
            for form, constraint, weight, comment in changes.values()
            if form.names == names
        ]
        draft.amend_form(current_form, weights)
    draft.save()
    return [
        f"{label} {'requires' if weight else 'does without'} {form.format_constraint(constraint)}"
        for form, constraint, weight, _ in changes.values()
    ]


def _generate_near_misses(draft: DomainDraft, label: str) -> list[NearMiss]:
    if label not in draft.beams:
        raise InklogicError(f"{draft.directory}: no shape {label!r}{format_suggestion(label, draft.beams)}")
    beams = [beam for beam in draft.beams[label] if beam.form.examples and not beam.form.is_mirror_image]
    if not beams:
        raise InklogicError(f"{label!r} has no example to vary; only a taught shape has")
    threshold, targets = draft.perception_rules.settings["least_relevance"] / 1000, []
    for example in (BoundExample(beam, draft, draft.perception_rules) for beam in beams):
        if parts := example.parts:
            active = [constraint for constraint in example.form.constraints if constraint.relevance]
            enforced = [
                (constraint.name, constraint.arguments) for constraint in active if not constraint.negated
            ]
            layout = PartLayout(parts, enforced)
            targets += [
                (distance, constraint, example.form, layout)
                for constraint in [*active, *example.find_unstated_constraints()]
                if (distance := abs(constraint.relevance - threshold)) <= MAX_THRESHOLD_DISTANCE
                and not constraint.required
                and constraint.name not in ("straight", "circular")
            ]
    misses: list[NearMiss] = []
    for _, target, form, layout in sorted(targets, key=lambda row: row[0])[:MAX_TARGETS]:
        is_tested = any(miss.form is form and target in miss.constraints for miss in misses)
        if (
            len(misses) < MAX_NEAR_MISSES
            and not is_tested
            and (variation := generate_variation(target, form, layout))
        ):
            original = tuple(path for paths in layout.straighten_parts() for path in paths)
            violated = (target, *variation.other_violations)
            misses.append(NearMiss(len(misses) + 1, variation.strokes, original, form, violated))
    return misses
