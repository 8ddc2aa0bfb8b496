"""Turns each drawing into a new shape, a new form, or a refinement of a form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inklogic.core.errors import DomainError, InklogicError
from inklogic.core.printable import counted
from inklogic.core.sketch import Sketch
from inklogic.formats.labeled_inkml import FilePath
from inklogic.formats.sources import Ink, ink_files, load_sketch, prefix_limit_errors
from inklogic.language.forms import DEFAULT_TOLERANCE_FRACTION, Form
from inklogic.language.parser import VERSION
from inklogic.learning.teaching.acceptance import COST_DIGITS, find_complete_match, find_violations
from inklogic.learning.teaching.checksum import has_checksum
from inklogic.learning.teaching.distinctions import distinguish_form
from inklogic.learning.teaching.draft import DirectoryPath, DomainDraft, lock_domain_directory
from inklogic.learning.teaching.examples import ExampleDrawing, read_drawings
from inklogic.learning.teaching.history import undo_last_step
from inklogic.learning.teaching.leads import format_port_statements, remove_leads
from inklogic.matching.perception.describing import build_closeup, get_shape_modifiers, validate_label
from inklogic.matching.perception.description import Description, straightened
from inklogic.matching.perception.inner_text import remove_inner_text
from inklogic.matching.perception.perceiver import build_description
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.perception.wording import INDENT
from inklogic.matching.whole import WholeMatch
from inklogic.matching.whole_matcher import WholeMatcher
from inklogic.output.braille import render_braille

MAX_FORMS = 8
MAX_EXAMPLES = 30
PREVIEW_ROWS = 6


@dataclass(frozen=True)
class Lesson:
    """What one drawing changed: "new shape", "new form", "refined", "example added" or "nothing"."""

    label: str
    drawing: str
    change: str
    notes: tuple[str, ...] = ()
    summary: str = ""  # of a new shape or form, in English
    preview: str = field(default="", repr=False)  # its straightened drawing in Braille, and its short text

    def __str__(self) -> str:
        return "; ".join([f"{self.label}: {self.change} from {self.drawing}", *self.notes])


class _Outcome(NamedTuple):
    change: str
    notes: list[str]
    form: Form | None = None  # if its constraints may have changed
    description: Description | None = None  # of a new form


class Teacher:
    """Applies drawings to `draft`, which the caller saves."""

    def __init__(
        self,
        directory: DirectoryPath,
        *,
        any_orientation: bool = False,
        mirrored: bool = False,
        leads: bool = False,
        keep_text: bool = False,
        only: Sequence[str] = (),
        force: bool = False,
        replace: bool = False,
        settings: Mapping[str, int] | None = None,
    ) -> None:
        self.draft = DomainDraft(directory)
        self._rules = PerceptionRules(self.draft.programs, settings)
        self._modifiers = get_shape_modifiers(any_orientation, mirrored)
        self._only, self._force, self._detect_leads, self._keep_text = only, force, leads, keep_text
        self._labels_to_replace = set(self.draft.shapes) if replace else set()

    def should_learn(self, drawing: ExampleDrawing) -> bool:
        """Return False for a label not in `only`, and for a labeled group of text or of a written shape."""
        label, draft = drawing.label, self.draft
        if self._only:
            return label in self._only
        is_written = label in draft.shapes and not has_checksum(draft.get_text(label))
        return not (drawing.is_group and (is_written or label in draft.text_and_wire_labels))

    def learn(self, drawing: ExampleDrawing) -> Lesson:
        sketch, label = drawing.sketch, validate_label(drawing.label, drawing.sketch)
        self._check_allowed(label, sketch)
        with prefix_limit_errors(sketch):
            leads = drawing.leads
            if self._detect_leads and not leads:
                sketch, leads = remove_leads(build_closeup(sketch), sketch)
            sketch, text_count = (
                (sketch, 0) if self._keep_text or drawing.is_group else remove_inner_text(sketch)
            )
            drawing = ExampleDrawing(label, sketch, leads=leads)
            matcher = WholeMatcher(build_closeup(sketch), self.draft.perception_rules)
            if label in self.draft.shapes and label not in self._labels_to_replace:
                change, notes, form, description = self._extend_shape(drawing, matcher)
            else:
                change, notes, form, description = self._add_form(drawing, matcher, is_first=True)
                self._labels_to_replace.discard(label)
            if text_count:
                notes.append(f"the handwriting inside it is left out ({counted(text_count, 'stroke')})")
            if form:
                notes += dict.fromkeys(distinguish_form(self.draft, form, matcher, self._rules))
        preview = (description.summary, _format_preview(description)) if description else ()
        return Lesson(label, sketch.name, change, tuple(notes), *preview)

    def _check_allowed(self, label: str, sketch: Sketch) -> None:
        draft, prefix = self.draft, f"{sketch.name}: "
        if label in draft.text_and_wire_labels:
            raise InklogicError(f"{prefix}{label!r} is this domain's label for writing or wires")
        if (shape := draft.shapes.get(label)) is None:
            return
        file, is_replaced = shape.source.file, label in self._labels_to_replace
        if not has_checksum(draft.get_text(label)) or label not in draft.beams:
            raise InklogicError(
                f"{prefix}{label!r} is written at {shape.source}; teach it under another name"
            )
        if not (self._force or draft.is_unedited(label)):
            raise InklogicError(
                f"{prefix}{file} was edited after it was taught; --force lets teach change it"
            )
        if is_replaced and sum(other.source.file == file for other in draft.shapes.values()) > 1:
            raise InklogicError(f"{prefix}{file} defines other shapes too, so it is not replaced")
        if not is_replaced and (added := set(self._modifiers[1:]) - shape.modifiers):
            raise InklogicError(
                f"{prefix}{label!r} was taught without '{min(added)}'; --replace teaches it afresh"
            )

    def _extend_shape(self, drawing: ExampleDrawing, matcher: WholeMatcher) -> _Outcome:
        label, draft = drawing.label, self.draft
        beams = draft.beams[label]
        forms = [beam.form for beam in beams if not beam.form.is_mirror_image]
        examples = [
            draft.get_matcher(example).normalized_ink.strokes for form in forms for example in form.examples
        ]
        strokes = matcher.normalized_ink.strokes
        if any(len(other) == len(strokes) and all(map(np.array_equal, other, strokes)) for other in examples):
            return _Outcome("nothing", ["it has this drawing already"])
        if len(examples) >= MAX_EXAMPLES:
            return _Outcome("nothing", [f"it has {MAX_EXAMPLES} drawings already"])

        def get_unmirrored_form(match: WholeMatch) -> Form:
            return forms[beams.index(match.beam) % len(forms)]

        def find_best(matches: Iterable[WholeMatch]) -> WholeMatch | None:
            return min(matches, key=lambda match: round(match.fit_error, COST_DIGITS), default=None)

        complete = [match for beam in beams if (match := find_complete_match(beam, matcher))]
        if best := find_best(
            match for match in complete if match.mismatch <= DEFAULT_TOLERANCE_FRACTION * match.form.relevance
        ):
            form = get_unmirrored_form(best)
            violated = [form.constraints[index] for index in find_violations(best)]
            weights = [(constraint, 0, f"fails in drawing {len(examples) + 1}") for constraint in violated]
            draft.amend_form(form, weights, draft.add_example(label, drawing.sketch.strokes, matcher))
            notes = [f"it drops {', '.join(map(form.format_constraint, violated))}"] * bool(violated)
            return _Outcome("refined" if violated else "example added", notes, form)
        if len(forms) < MAX_FORMS:
            return self._add_form(drawing, matcher, is_first=False)
        nearest = find_best(match for beam in beams for match in matcher.find_matches(beam))
        form = get_unmirrored_form(nearest) if nearest else forms[0]
        draft.amend_form(form, [], draft.add_example(label, drawing.sketch.strokes, matcher))
        return _Outcome("example added", [f"it has {MAX_FORMS} forms already"])

    def _add_form(self, drawing: ExampleDrawing, matcher: WholeMatcher, is_first: bool) -> _Outcome:
        label, sketch, draft = drawing.label, drawing.sketch, self.draft
        shape = draft.shapes.get(label)
        modifiers = self._modifiers if is_first or not shape else tuple(shape.modifiers)
        known_shapes = [
            beam for beams in draft.beams.values() for beam in beams if label not in beam.form.dependencies
        ]
        description = build_description(matcher.normalized_ink, label, self._rules, known_shapes, modifiers)
        used_names = [] if is_first or not shape else [alternative.name for alternative in shape.alternatives]
        name = next(name for number in count(1) if (name := f"drawing {number}") not in used_names)
        lines = [draft.add_example(label, sketch.strokes, matcher), *description.format_statements(full=True)]
        lines += format_port_statements(description, drawing.leads)
        text = "".join([f'{INDENT}form "{name}":\n', *(f"{INDENT * 2}{line}\n" for line in lines)])
        if is_first:
            file = shape.source.file if shape else draft.choose_shape_file(label)
            try:
                draft.set_text(
                    file, f"version {VERSION}\n\n{description.heading}\n{text}", update_checksum=True
                )
            except DomainError as error:
                raise DomainError(f"{sketch.name}: this {label!r} would break the domain: {error}") from None
        else:
            draft.append_form(label, text)
        form = next(beam.form for beam in draft.beams[label] if beam.form.names[0] == name)
        notes = [f"its {description.omitted_parts} smallest parts are left out"] * bool(
            description.omitted_parts
        )
        notes += [f"its leads give the ports {', '.join(form.ports)}"] * bool(drawing.leads)
        return _Outcome("new shape" if is_first else "new form", notes, form, description)


def _format_preview(description: Description) -> str:
    paths = [path for paths in straightened(description) for path in paths]
    return "\n".join([*(INDENT + line for line in render_braille(paths, PREVIEW_ROWS)), description.text()])


def teach(
    folder: DirectoryPath,
    examples: Iterable[FilePath | tuple[str, Ink]],
    *,
    any_orientation: bool = False,
    mirrored: bool = False,
    leads: bool = False,
    keep_text: bool = False,
    dry_run: bool = False,
    only: Sequence[str] = (),
    force: bool = False,
    replace: bool = False,
    settings: Mapping[str, int] | None = None,
) -> list[Lesson]:
    """Learn from files, directories, or pairs of a label and ink. On any exception nothing is written.

    With `dry_run`, the lessons are returned and nothing is written.
    """
    with lock_domain_directory(folder):
        teacher = Teacher(
            folder,
            any_orientation=any_orientation,
            mirrored=mirrored,
            leads=leads,
            keep_text=keep_text,
            only=only,
            force=force,
            replace=replace,
            settings=settings,
        )
        drawings = []
        for example in [examples] if isinstance(examples, str | PathLike) else examples:
            if isinstance(example, str | PathLike):
                for file in ink_files(example):
                    drawings += read_drawings(file, wire_label=teacher.draft.wire_label)
            else:
                drawings.append(ExampleDrawing(example[0], load_sketch(example[1])))
        lessons = [teacher.learn(drawing) for drawing in drawings if teacher.should_learn(drawing)]
        if dry_run:
            teacher.draft.validate()
        else:
            teacher.draft.save()
        return lessons


def undo_teach(folder: DirectoryPath) -> list[str]:
    """Undo the last saved `teach`, `answer` or `revise`, and return what was done to each file."""
    with lock_domain_directory(folder):
        return undo_last_step(Path(folder))
