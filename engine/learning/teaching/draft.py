"""Pending changes to a domain's directory. They are saved together, and only if the domain still loads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from os import PathLike
from pathlib import Path

from inklogic import domains
from inklogic.core.arrays import Floats
from inklogic.core.errors import DomainError, InklogicError
from inklogic.core.files import lock_directory
from inklogic.core.sketch import Sketch
from inklogic.formats.inkml_writer import serialize_strokes
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.language.directories import (
    DomainContents,
    read_example,
    read_programs,
    read_texts,
    resolve_imports,
)
from inklogic.language.domain import Domain
from inklogic.language.expander import Expander
from inklogic.language.forms import Constraint, Form
from inklogic.language.parser import parse_shapes
from inklogic.language.syntax import Definitions, Example, Shape, find_block_lines
from inklogic.learning.teaching.amendment import amend_form_text
from inklogic.learning.teaching.checksum import add_checksum, has_valid_checksum
from inklogic.learning.teaching.history import save_with_history
from inklogic.matching.beam import BeamSearch
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.whole_matcher import WholeMatcher

EXAMPLE_DIRECTORY = "examples"
MAX_STEM_LENGTH = 50

DirectoryPath = str | PathLike[str]


@contextmanager
def lock_domain_directory(directory: DirectoryPath) -> Iterator[None]:
    """Hold the directory's lock. Create and save a draft within it, so that no concurrent change is lost."""
    with lock_directory(_validate_directory(directory)):
        yield


class DomainDraft:
    def __init__(self, directory: DirectoryPath) -> None:
        self.directory = _validate_directory(directory)
        self.texts = {file.name: file.text + "\n" for file in read_texts(self.directory, "shapes")}
        self._saved_texts = dict(self.texts)
        self._definitions = {file: _parse_definitions(text, file) for file, text in self.texts.items()}
        self._own_programs = read_programs(self.directory)
        self.programs = self._load_contents().programs
        self.perception_rules = PerceptionRules(self.programs)
        self._new_examples: dict[str, list[Floats]] = {}
        self._matchers: dict[str, WholeMatcher] = {}
        self._expand_shapes()

    def _load_contents(self) -> DomainContents:
        definitions = Definitions.concatenate(self._definitions.values())
        return resolve_imports(DomainContents(definitions, self._own_programs, [self.directory]))

    def _expand_shapes(self) -> None:
        definitions = self._load_contents().definitions
        wire_labels = [statement.label for statement in definitions.wirings]
        self.text_and_wire_labels = [statement.label for statement in definitions.writings] + wire_labels
        self.wire_label = next(iter(wire_labels), None)
        self._expander = Expander(definitions.shapes)
        self.beams: dict[str, list[BeamSearch]] = {}
        for shape in self.shapes.values():
            self._add_beams(shape)

    def _add_beams(self, shape: Shape) -> None:
        forms = self._expander.forms(shape.name, shape.source)
        if shape.is_symbol:
            self.beams[shape.name] = [BeamSearch(form) for form in forms]

    @property
    def shapes(self) -> dict[str, Shape]:
        return self._expander.shapes

    def get_beam(self, label: str, form_names: tuple[str, ...]) -> BeamSearch:
        return next(beam for beam in self.beams[label] if beam.form.names == form_names)

    def get_text(self, label: str) -> str:
        """Return the text of the file that defines `label`, or "" if it is imported."""
        return self.texts.get(self.shapes[label].source.file, "")

    def is_unedited(self, label: str) -> bool:
        return has_valid_checksum(self.get_text(label))

    def get_matcher(self, example: Example) -> WholeMatcher:
        if example.file not in self._matchers:
            strokes = self._new_examples.get(example.file) or read_example(example)
            normalized_ink = NormalizedInk.from_sketch(Sketch(tuple(strokes)))
            if normalized_ink is None:
                raise example.source.error(f"{example.file} has only a dot")
            self._matchers[example.file] = WholeMatcher(normalized_ink, self.perception_rules)
        return self._matchers[example.file]

    def add_example(self, label: str, strokes: Sequence[Floats], matcher: WholeMatcher) -> str:
        """Return the `example` statement for `strokes`. An identical example file is reused."""
        strokes = [stroke for stroke in strokes if len(stroke)]
        prefix, content = f"{EXAMPLE_DIRECTORY}/{_make_file_stem(label)}-", serialize_strokes(strokes)
        paths = sorted((self.directory / EXAMPLE_DIRECTORY).glob("*"))
        existing = {f"{EXAMPLE_DIRECTORY}/{path.name}": path for path in paths}
        identical = (
            file
            for file, path in existing.items()
            if re.fullmatch(re.escape(prefix) + r"\d+\.inkml", file)
            and path.is_file(follow_symlinks=False)
            and path.read_bytes() == content
        )
        names = (f"{prefix}{number}.inkml" for number in count(1))
        file = next(identical, None) or _find_unused_name(names, [*self._new_examples, *existing])
        self._new_examples[file], self._matchers[file] = strokes, matcher
        return f'example "{file}"'

    def choose_shape_file(self, label: str) -> str:
        names = (f"{_make_file_stem(label)}{f'-{number}' * (number > 1)}.shapes" for number in count(1))
        return str(self.directory / _find_unused_name(names, (Path(file).name for file in self.texts)))

    def set_text(self, file: str, text: str, update_checksum: bool) -> None:
        """Replace or add `file`. On a `DomainError` the draft is unchanged."""
        previous_texts, previous_definitions = dict(self.texts), dict(self._definitions)
        text = add_checksum(text) if update_checksum else text
        try:
            self.texts[file], self._definitions[file] = text, _parse_definitions(text, file)
            if file in previous_texts:
                self._expand_shapes()
                return
            for shape in self._definitions[file].shapes:
                self._expander.add(shape)
                self._add_beams(shape)
        except DomainError:
            self.texts, self._definitions = previous_texts, previous_definitions
            self._expand_shapes()
            raise

    def amend_form(
        self, form: Form, weights: Iterable[tuple[Constraint, float | str, str]], *statements: str
    ) -> None:
        """Set each constraint's weight and comment, in place or on a new line, and append `statements`."""
        file = form.source.file
        if file not in self.texts:
            raise form.source.error(f"{form.label!r} is imported", "change it in its own domain")
        text = amend_form_text(self.texts[file], form, weights, *statements)
        self.set_text(file, text, has_valid_checksum(self.texts[file]))

    def append_form(self, label: str, text: str) -> None:
        shape = self.shapes[label]
        if not shape.alternatives:
            raise shape.source.error(
                f"put the lines of {label!r} under a 'form' line, so that it can have another"
            )
        lines = self.texts[shape.source.file].splitlines()
        end = find_block_lines(lines, shape.source.line)[-1] + 1
        lines[end:end] = ["", *text.splitlines()]
        self.set_text(shape.source.file, "\n".join([*lines, ""]), self.is_unedited(label))

    def validate(self) -> None:
        """Raise `DomainError` unless the domain would load with these changes."""
        Domain.from_contents(self._load_contents())

    def save(self) -> None:
        self.validate()
        forms = [beam.form for beams in self.beams.values() for beam in beams]
        referenced = {example.file for form in forms for example in form.examples}
        examples = {
            self.directory / file: serialize_strokes(strokes)
            for file, strokes in self._new_examples.items()
            if file in referenced
        }
        texts = {
            Path(file): text.encode()
            for file, text in self.texts.items()
            if text != self._saved_texts.get(file)
        }
        save_with_history(self.directory, examples | texts)  # in dependency order, so it loads after a kill
        self._new_examples, self._saved_texts = {}, dict(self.texts)


def _validate_directory(directory: DirectoryPath) -> Path:
    if isinstance(directory, str) and directory in domains.list_domain_names():
        raise InklogicError(
            f"{directory}: to change a bundled domain, copy {domains.DIRECTORY / directory} and name the copy"
        )
    if Path(directory).exists() and not Path(directory).is_dir():
        raise DomainError(f"{directory}: not a directory")
    return Path(directory)


def _parse_definitions(text: str, file: str) -> Definitions:
    definitions = Definitions()
    parse_shapes(text, file, definitions)
    return definitions


def _make_file_stem(label: str) -> str:
    return re.sub(r"[^\w-]+", "_", label)[:MAX_STEM_LENGTH]


def _find_unused_name(names: Iterable[str], used: Iterable[str]) -> str:
    """Return the first of `names` that is not in `used`, ignoring case as some file systems do."""
    folded = {name.casefold() for name in used}
    return next(name for name in names if name.casefold() not in folded)
