"""Adds constraints so that two shapes do not accept each other's examples (Veselova 2003, section 7.2)."""

from collections.abc import Iterator

from inklogic.language.forms import Form
from inklogic.language.mirror import mirror_constraint
from inklogic.learning.teaching.acceptance import (
    MIN_PASSING_GRADE,
    BoundExample,
    find_accepting_match,
    grade_constraint,
)
from inklogic.learning.teaching.draft import DomainDraft
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.whole_matcher import WholeMatcher

DISTINGUISHING_RELEVANCE = 2.0
MAX_ADDITIONS = 3  # a symmetric shape can satisfy one new constraint with another binding


def distinguish_form(
    draft: DomainDraft, taught: Form, drawing: WholeMatcher, rules: PerceptionRules
) -> Iterator[str]:
    """Separate `taught`, just learned from `drawing`, from other shapes. Yield a note for each overlap."""
    others = [beam.form for label, beams in draft.beams.items() if label != taught.label for beam in beams]
    for other in others:
        if len(other.parts) == len(taught.parts):
            yield from _exclude_drawing(draft, other, taught.label, drawing, rules)
            for example in () if other.is_mirror_image else other.examples:
                yield from _exclude_drawing(draft, taught, other.label, draft.get_matcher(example), rules)


def _exclude_drawing(
    draft: DomainDraft, form: Form, label: str, drawing: WholeMatcher, rules: PerceptionRules
) -> Iterator[str]:
    """Add constraints to `form` until it rejects `drawing`, which is an example of `label`."""
    if not find_accepting_match(draft.get_beam(form.label, form.names), drawing):
        return
    if not form.examples:
        yield f"{label} is a kind of {form.label}"
        return
    if not draft.is_unedited(form.label):
        yield f"{form.label} accepts a drawing of {label} too, but its file was edited and is left alone"
        return
    original_text = draft.texts[form.source.file]
    added: list[str] = []
    unmirrored_names = form.names[: -1 if form.is_mirror_image else None]
    while match := find_accepting_match(draft.get_beam(form.label, form.names), drawing):
        if len(added) == MAX_ADDITIONS:
            break
        example = BoundExample(draft.get_beam(form.label, unmirrored_names), draft, rules)
        for constraint in example.find_unstated_constraints():
            oriented = mirror_constraint(constraint) if form.is_mirror_image else constraint
            if grade_constraint(match, oriented) < MIN_PASSING_GRADE:
                draft.amend_form(
                    example.form, [(constraint, DISTINGUISHING_RELEVANCE, f"tells it from {label}")]
                )
                added.append(constraint.text)
                break
        else:
            break
    if match:
        if added:
            draft.set_text(form.source.file, original_text, update_checksum=True)
        yield f"{form.label} accepts a drawing of {label} too, and nothing seen in it rules that out"
    else:
        yield f"{form.label} gains '{', '.join(added)}', which tells it from {label}"
