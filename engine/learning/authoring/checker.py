"""Finds all the errors and warnings of a domain in one pass."""

from collections.abc import Iterator, Mapping
from itertools import chain
from os import PathLike
from pathlib import Path

from inklogic.core.errors import DomainError, InklogicError, SourceError
from inklogic.core.sketch import Sketch
from inklogic.core.solver.client import Program
from inklogic.core.workers.jobs import open_job_runner
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.language.directories import list_text_files, read_example, read_text, resolve_domain_directory
from inklogic.language.domain import Domain
from inklogic.language.forms import DEFAULT_TOLERANCE_FRACTION, Form
from inklogic.language.text_expectations import find_expectation_problems
from inklogic.learning.authoring.contradictions import find_contradictions
from inklogic.learning.authoring.lp_checks import find_standalone_errors, find_undefined_names
from inklogic.learning.authoring.problems import ERROR, WARNING, Problem
from inklogic.learning.authoring.recovery import load_with_recovery
from inklogic.learning.authoring.shadowing import find_shadowed_shapes
from inklogic.matching.beam import BeamSearch
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.whole_matcher import WholeMatcher
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME
from inklogic.output.exports.checking import find_export_problems

MIN_FORMS_FOR_POOL = 8


def check(
    domain: str | PathLike[str],
    progress: bool = False,
    *,
    unsaved: Mapping[str, str] | None = None,
    quick: bool = False,
) -> list[Problem]:
    """Return the domain's problems by file and line. A warning is about a valid rule that has no effect.

    `unsaved` maps file names to texts that replace their content. A `quick` check draws no shape.
    """
    directory, texts, problems, programs = (
        resolve_domain_directory(domain),
        dict[str, str](),
        set[Problem](),
        list[Program](),
    )

    def add_problem(error: InklogicError, file: Path, severity: str = ERROR) -> None:
        problems.add(Problem.from_error(error, str(file), texts, severity))

    for path in [*list_text_files(directory, "shapes"), *list_text_files(directory, "lp")]:
        is_program = path.suffix.lower() == ".lp"
        try:
            text = (unsaved or {}).get(path.name)
            program = read_text(path) if text is None else Program(str(path), "\n".join(text.splitlines()))
            texts[program.name] = program.text
            file_errors = find_standalone_errors(program) if is_program else []
        except InklogicError as read_error:
            file_errors = [read_error]
        for error in file_errors:
            add_problem(error, path)
        programs += [program] if is_program and not file_errors else []
    try:
        loaded, errors = load_with_recovery(
            directory,
            {name: text for name, text in texts.items() if name.lower().endswith(".shapes")},
            programs,
        )
        for error in errors:
            add_problem(error, directory)
        if loaded is None:
            return sorted(problems)
        if not (loaded.symbol_labels or problems):
            raise DomainError("no .shapes file in this directory defines a shape")
        own_forms = [form for form in loaded.forms if form.source.file in texts and not form.is_mirror_image]
        own_forms = [] if quick else own_forms
        with open_job_runner(progress, processes=len(own_forms) > MIN_FORMS_FOR_POOL) as run_jobs:
            errors_by_form = run_jobs(
                "trying to draw each shape", _check_form, [(form, loaded.own_programs) for form in own_forms]
            )
        for error in chain.from_iterable(errors_by_form):
            add_problem(error, directory)
        for warning in () if errors else find_undefined_names(loaded):
            add_problem(warning, directory, WARNING)
        for error, file, is_error in (
            () if errors else (*find_export_problems(loaded), *find_expectation_problems(loaded))
        ):
            add_problem(error, file, ERROR if is_error else WARNING)
        for error in () if errors or quick else _find_shadowing_errors(loaded):
            add_problem(error, directory / PARAMETERS_FILE_NAME)
    except InklogicError as load_error:
        add_problem(load_error, directory)
    return sorted(problems)


def _find_shadowing_errors(domain: Domain) -> list[InklogicError]:
    try:
        return list(find_shadowed_shapes(domain))
    except InklogicError as error:  # in the parameters
        return [error]


def _check_form(form: Form, programs: tuple[Program, ...]) -> list[InklogicError]:
    return [*find_contradictions(form), *_find_rejected_examples(form, PerceptionRules(programs))]


def _find_rejected_examples(form: Form, perception: PerceptionRules) -> Iterator[InklogicError]:
    for example in form.examples:
        try:
            normalized_ink = NormalizedInk.from_sketch(Sketch(tuple(read_example(example))))
        except InklogicError as error:
            yield error if isinstance(error, SourceError) else example.source.error(str(error))
            continue
        matches = (
            WholeMatcher(normalized_ink, perception).find_matches(BeamSearch(form)) if normalized_ink else []
        )
        best = min(matches, key=lambda match: match.mismatch, default=None)
        if best is None:
            yield example.source.error(
                f"{form.label} rejects its example {example.file!r}",
                "something that is 'required' fails in it, or the 'tolerance' is too low",
            )
        elif example is form.examples[0] and best.mismatch > max(
            form.tolerance, DEFAULT_TOLERANCE_FRACTION * form.relevance
        ):
            worst = form.constraints[int(best.constraint_costs.argmax())]
            yield example.source.error(
                f"{form.label} fits its example {example.file!r} badly",
                f"look first at line {worst.source.line}: {worst.text}",
            )
