"""Builds the portrait of a form, and writes a user's choice of its constraints to its file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from inklogic.core.errors import InklogicError
from inklogic.geometry.drawing.marks import MARK_KINDS, TICK_KINDS, build_marks
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.forms import Constraint, Form
from inklogic.learning.authoring.bundled import check_not_bundled
from inklogic.learning.authoring.portrait import Claim, DrawnPart, MarkPath, Portrait, PortraitGroup
from inklogic.learning.teaching.draft import DirectoryPath, DomainDraft
from inklogic.matching.perception.describing import describe_example
from inklogic.matching.perception.description import Description, straightened
from inklogic.matching.perception.elements import PART_OF_A_KNOWN_SHAPE, Finding
from inklogic.matching.perception.settings import get_perception_rules
from inklogic.matching.synthesis import synthesize_parts

THRESHOLD_SETTING = "least_relevance"
OUTCOME_TEXTS = {None: "Perception keeps it.", PART_OF_A_KNOWN_SHAPE: "It is left to a known shape to say."}
ROUNDING_MARGIN = 5  # thousandths: a score that shows as the threshold passes it


class _ConstraintEntry(NamedTuple):
    constraint: Constraint
    finding: Finding | None
    is_in_file: bool


def portrait(domain: DomainLike, shape: str, form: int = 0, threshold: float | None = None) -> Portrait:
    """Return one form of `shape`. A taught form is perceived in its example; a written one is drawn.

    A `threshold` other than the domain's keeps or drops the constraints whose relevance lies between the two.
    """
    loaded = load_domain(domain)
    forms = _get_forms(loaded, shape)
    selected_form = forms[form := min(form, len(forms) - 1)]
    description, parts = (
        _describe_example(loaded, selected_form, None),
        draw_form_parts(loaded, selected_form),
    )
    default_threshold = get_perception_rules(loaded).settings[THRESHOLD_SETTING] / 1000 if description else 0
    threshold = default_threshold if threshold is None else threshold
    adjusted = (
        _describe_example(loaded, selected_form, max(round(1000 * threshold) - ROUNDING_MARGIN, 0))
        if description and threshold != default_threshold
        else description
    )
    findings = {finding.text: finding for finding in adjusted.findings} if adjusted else {}
    entries = _collect_entries(selected_form, description)
    return Portrait(
        shape,
        tuple(", ".join(other.names) or shape for other in forms),
        form,
        *selected_form.source[:2],
        description is not None,
        threshold,
        parts,
        tuple(_find_groups(selected_form, description)),
        tuple(_attach_marks(entries, [_build_claim(entry, findings, threshold) for entry in entries], parts)),
        description.tension_lines if description else (),
        description.summary if description else "",
    )


def revise(folder: DirectoryPath, shape: str, form: int, keep: Mapping[str, bool]) -> None:
    """Keep or drop some constraints of a portrait, by their text. A dropped one stays, with the weight 0."""
    draft = DomainDraft(folder)
    check_not_bundled(folder)
    loaded = load_domain(folder)
    selected_form = _get_forms(loaded, shape)[form]
    entries = {
        entry.constraint.text: entry
        for entry in _collect_entries(selected_form, _describe_example(loaded, selected_form, None))
    }
    if unknown := keep.keys() - entries.keys():
        raise InklogicError(f"{shape!r} has no constraint {min(unknown)!r}")
    weights = [
        (
            entries[text].constraint,
            _get_relevance(entries[text]) * is_kept,
            f"{'kept' if is_kept else 'dropped'} by choice",
        )
        for text, is_kept in keep.items()
    ]
    draft.amend_form(selected_form, weights)
    draft.save()


def _get_forms(domain: Domain, shape: str) -> list[Form]:
    domain.check_shape(shape)
    return [form for form in domain.forms if form.label == shape and not form.is_mirror_image]


@lru_cache(maxsize=16)
def _describe_example(domain: Domain, form: Form, threshold: int | None) -> Description | None:
    """Return the description of the form's first example, or None if it has none with the form's parts."""
    if not form.examples:
        return None
    description = describe_example(
        domain, form, None if threshold is None else {THRESHOLD_SETTING: threshold}
    )
    return (
        description
        if {part.name for part in description.parts} == {part.name for part in form.parts}
        else None
    )


@lru_cache(maxsize=16)
def draw_form_parts(domain: Domain, form: Form) -> tuple[DrawnPart, ...]:
    """Return a taught form's straightened example, or a drawing synthesized from a written form."""
    description = _describe_example(domain, form, None)
    names = [part.name for part in (description or form).parts]
    paths = dict(
        zip(names, straightened(description) if description else synthesize_parts(form), strict=True)
    )
    return tuple(DrawnPart(part.name, part.kind, paths[part.name]) for part in form.parts)


def _find_groups(form: Form, description: Description | None) -> Iterator[PortraitGroup]:
    principles = (
        {group.name: group.shape.label if group.shape else group.principle for group in description.groups}
        if description
        else {}
    )
    named = [(name, set(group.parts)) for name, group in form.scope.items() if len(group.parts) > 1]
    named = [group for group in named if group[0] in principles or not description]
    named.sort(key=lambda group: -len(group[1]))
    for index, (name, parts) in enumerate(named):
        parent = next((other for other, other_parts in reversed(named[:index]) if parts <= other_parts), None)
        yield PortraitGroup(name, principles.get(name, "written"), tuple(sorted(parts)), parent)


def _collect_entries(form: Form, description: Description | None) -> list[_ConstraintEntry]:
    def get_key(constraint: Constraint) -> object:
        return (
            constraint.name,
            constraint.negated,
            frozenset(constraint.arguments) if constraint.relation.symmetric else constraint.arguments,
        )

    entries = {
        get_key(constraint): _ConstraintEntry(constraint, None, True) for constraint in form.constraints
    }
    for finding in description.findings if description else ():
        words = finding.text.removeprefix(finding.name).split()
        if form.scope.keys() >= set(words):
            name = finding.name.removeprefix("not ")
            arguments = tuple(form.scope[word] for word in words)
            new = Constraint(form.source, name, arguments, finding.text, 0, negated=name != finding.name)
            entries[get_key(new)] = entries.get(get_key(new), _ConstraintEntry(new, None, False))._replace(
                finding=finding
            )
    return list(entries.values())


def _get_relevance(entry: _ConstraintEntry) -> float:
    constraint, finding, _ = entry
    return constraint.relevance or (finding and finding.relevance) or constraint.relation.relevance


def _build_claim(entry: _ConstraintEntry, findings: Mapping[str, Finding], threshold: float) -> Claim:
    constraint, finding, is_in_file = entry
    is_stated, trail = bool(constraint.relevance or constraint.required), []
    note = constraint.source.text.partition("#")[2].strip() if is_in_file else ""
    if finding:
        adjusted = findings.get(finding.text, finding)
        is_fixed = note or constraint.required or bool(adjusted.dropped) == bool(finding.dropped)
        is_kept = is_stated if is_fixed else not adjusted.dropped
        trail = [
            f"{step.score:.2f} {'after' if index else 'by'} {step.cause}"
            for index, step in enumerate(adjusted.steps)
        ]
        trail.append(OUTCOME_TEXTS.get(adjusted.dropped, f"Perception drops it: {adjusted.dropped}."))
    else:
        is_kept = constraint.required or (is_stated and constraint.relevance >= threshold)
    if is_in_file:
        weight = "required" if constraint.required else f"{constraint.relevance:g}"
        trail.append(f"Its file has it as {weight}" + (f": {note}" if note else "."))
    return Claim(
        constraint.text,
        constraint.parts,
        _get_relevance(entry),
        is_stated,
        is_kept,
        constraint.required,
        tuple(trail),
        constraint.source.file if is_in_file else None,
        constraint.source.line if is_in_file else None,
        None if constraint.negated else MARK_KINDS.get(constraint.name),
        (),
        bool(finding and not finding.is_shown and not note and not constraint.required),
    )


def _attach_marks(
    entries: list[_ConstraintEntry], claims: list[Claim], parts: tuple[DrawnPart, ...]
) -> Iterator[Claim]:
    """Yield the claims with their marks. Ticks on one part get distinct slots along it."""
    points = [np.concatenate(part.paths) for part in parts]
    used_slots: dict[int, set[int]] = defaultdict(set)
    for entry, claim in zip(entries, claims, strict=True):
        if not claim.notation:
            yield claim
            continue
        slot = next(index for index in count() if all(index not in used_slots[part] for part in claim.parts))
        for part in claim.parts if claim.notation in TICK_KINDS else ():
            used_slots[part].add(slot)
        a, b = (
            np.concatenate([points[part] for part in argument.parts])
            for argument in entry.constraint.arguments
        )
        sized = zip(*(build_marks(entry.constraint.name, a, b, size, slot) for size in (0, 1)), strict=True)
        yield replace(
            claim,
            marks=tuple(
                MarkPath(points_at_zero, points_at_one - points_at_zero, is_dashed)
                for (points_at_zero, is_dashed), (points_at_one, _) in sized
            ),
        )
