"""Jobs about a domain. `inklogic` imports lazily, so the interface can import this module cheaply."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import inklogic
from inklogic import InklogicError, Portrait, Remark
from inklogic.apps.session.session import Session
from inklogic.tui.backend.messages import Array, Ink

SESSION = Session()  # one per worker process


class Diagnostic(NamedTuple):
    file: str
    line: int
    column: int
    is_error: bool
    message: str


class EditRecord(NamedTuple):
    summary: str
    path: Path
    old_text: str
    new_text: str


class NearMissRecord(NamedTuple):
    number: int
    tests: str
    strokes: tuple[Array, ...]
    original: tuple[Array, ...]


def copy_domain(directory: str, domain: str) -> None:
    inklogic.check_not_bundled(directory)
    inklogic.init(directory, domain)


def build_shape_tree(domain: str) -> tuple[Remark, ...]:
    """Return a forest in which a shape is under its base shapes or, without any, under its direct parts."""
    loaded = SESSION.get_domain(domain)
    bases, dependencies = (
        inklogic.domain_graph(loaded),
        {form.label: form.dependencies for form in loaded.forms},
    )
    parts = {label: dependencies[label].intersection(bases) - {label} for label in bases}
    parents = {
        label: bases[label] or parts[label].difference(*(parts[part] for part in parts[label]))
        for label in bases
    }

    def build_subtree(label: str) -> Remark:
        text = f"+ {label}" if parents[label] and not bases[label] else label
        children = tuple(build_subtree(child) for child in parents if label in parents[child])
        return Remark(text, symbols=(label,), children=children)

    return tuple(build_subtree(label) for label in parents if not parents[label])


def build_portrait(domain: str, shape: str, form: int, threshold: float | None) -> Portrait:
    return inklogic.portrait(SESSION.get_domain(domain), shape, form, threshold)


def revise_shape(directory: str, shape: str, form: int, keep: Mapping[str, bool]) -> None:
    inklogic.revise(directory, shape, form, keep)


def generate_near_misses(domain: str, shape: str) -> list[NearMissRecord]:
    misses = inklogic.near_misses(SESSION.get_domain(domain).directory, shape)
    return [NearMissRecord(miss.number, miss.tests, miss.strokes, miss.original) for miss in misses]


def answer_near_misses(directory: str, shape: str, answers: Mapping[int, bool]) -> list[str]:
    inklogic.check_not_bundled(directory)
    return inklogic.answer(directory, shape, answers)


def describe_drawing(
    domain: str, strokes: list[Array], name: str, **options: Any
) -> tuple[str, list[tuple[str, Ink]]]:
    """Return the description's text, and the name and ink of each part in drawing order."""
    try:
        loaded = SESSION.get_domain(domain)
    except InklogicError:  # a new directory has no shapes yet, and saving reports a broken one
        loaded = None
    description = inklogic.describe(strokes, loaded, name=name or None, **options)
    parts = sorted(description.parts, key=lambda part: part.ink)
    return description.text(), [(part.name, part.ink) for part in parts]


def teach_shape(directory: str, strokes: list[Array], name: str, **options: Any) -> tuple[str, str]:
    return SESSION.teach_shape(directory, name, strokes, **options)


def list_rule_files(domain: str) -> list[Path]:
    return inklogic.rule_files(domain)


def read_rules(file: Path) -> str:
    return inklogic.read_rules(file)


def write_rules(file: Path, text: str) -> None:
    inklogic.write_rules(file, text)


def check_domain(domain: str, unsaved: Mapping[str, str], quick: bool) -> list[Diagnostic]:
    return [
        Diagnostic(
            problem.file,
            problem.line,
            problem.column,
            problem.severity == "error",
            "; ".join(filter(None, (problem.message, problem.suggestion))),
        )
        for problem in inklogic.check(domain, unsaved=unsaved, quick=quick)
    ]


def suggest_edits(domain: str, labeled_path: str) -> list[EditRecord]:
    edits = inklogic.suggest_edits([labeled_path], SESSION.get_domain(domain))
    return [EditRecord(edit.summary, Path(edit.file), edit.old_text, edit.new_text) for edit in edits]


def analyze_domain(domain: str, labeled_paths: list[str]) -> dict[str, Any]:
    return inklogic.analyze(SESSION.get_domain(domain), labeled_paths).to_dict()
