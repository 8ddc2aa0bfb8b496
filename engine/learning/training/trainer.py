"""The public `train` function: fits a domain and saves the result in its directory."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.core.files import lock_directory, write_together
from inklogic.core.labels import IGNORED
from inklogic.core.sketch import LabeledSketch
from inklogic.core.workers.jobs import open_job_runner
from inklogic.formats.labeled_inkml import FilePath, read_all_labeled
from inklogic.language.directories import read_contents
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.parser import parse_shapes
from inklogic.learning.training import declarations
from inklogic.learning.training.augmentation.handwriting import extract_handwriting
from inklogic.learning.training.augmentation.rare_links import build_link_patterns
from inklogic.learning.training.dataset import (
    MAX_PAGES,
    MAX_VARIANTS,
    MIN_LABEL_EXAMPLES,
    TrainingConfig,
    TrainingPage,
    assign_folds,
    count_labels,
    lacks_writing,
)
from inklogic.learning.training.record import build_training_record, resolve_training_record
from inklogic.learning.training.stages import fit_parameters
from inklogic.learning.training.variants import generate_variants
from inklogic.models.evidence.parameter_file import serialize_parameters
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME, TRACED_PARAMETERS_FILE_NAME, Parameters


class TrainingSummary(NamedTuple):
    labels: list[str]
    too_rare: dict[str, int]  # the other labels of the domain or the ink, with their counts
    declared: list[str]  # the statements that the domain lacked
    declared_in: Path


def train(
    domain: DomainLike,
    labelled: Iterable[FilePath] = (),
    seed: int = 1,
    progress: bool = False,
    handwriting: Iterable[FilePath] = (),
    traced: bool = False,
) -> list[str]:
    """Fit a domain's models to labelled InkML files or directories, and save them in the domain's directory.

    The text of the labelled files in `handwriting` is pasted among the symbols. Without `labelled`, the paths
    of the last fit are used. `traced` also fits separate models for images, which doubles the time. Returns
    the labels that had enough examples.
    """
    return fit_domain_directory(domain, labelled, seed, progress, handwriting, traced).labels


def fit_domain_directory(
    domain: DomainLike,
    labelled: Iterable[FilePath],
    seed: int,
    progress: bool,
    handwriting: Iterable[FilePath],
    traced: bool = False,
) -> TrainingSummary:
    if isinstance(domain, str) and domain in domains.list_domain_names():
        raise InklogicError(
            f"{domain}: to refit a bundled domain, copy {load_domain(domain).directory} and name the copy"
        )
    directory = domain.directory if isinstance(domain, Domain) else Path(domain)
    if directory.exists() and not directory.is_dir():
        raise InklogicError(f"{directory}: not a directory")
    _check_writable(directory)
    labelled, handwriting = list(labelled), list(handwriting)
    if not labelled:
        labelled, recorded_handwriting = resolve_training_record(directory)
        handwriting = handwriting or recorded_handwriting
    examples, path = read_all_labeled(labelled), directory / declarations.DECLARATIONS_FILE_NAME
    loaded = load_domain_with_labels(examples, directory)
    config, pages = build_training_config(loaded, examples, handwriting, seed), assign_folds(examples, loaded)
    parameters, traced_path = fit_parameters(config, pages, progress), directory / TRACED_PARAMETERS_FILE_NAME
    traced_file = (
        {traced_path: serialize_parameters(fit_traced_parameters(config, pages, progress))} if traced else {}
    )
    parameters = replace(parameters, training_record=build_training_record(directory, labelled, handwriting))
    with lock_directory(directory):
        current_domain = Domain.from_contents(read_contents(directory))  # it may have changed during the fit
        added = declarations.generate_missing_statements(current_domain, examples)
        existing = path.read_bytes().rstrip() + b"\n" if path.exists() else declarations.HEADING.encode()
        declared = {path: existing + added.encode()} if added else {}
        write_together(
            declared | traced_file | {directory / PARAMETERS_FILE_NAME: serialize_parameters(parameters)}
        )
        if not traced:
            traced_path.unlink(missing_ok=True)  # it belongs to the fit that was replaced
    counts, fitted = count_labels(examples), parameters.symbol_labels
    rare = {*counts, *loaded.symbol_labels}.difference(fitted, loaded.bulk_labels, [IGNORED, UNRECOGNIZED])
    return TrainingSummary(fitted, {label: counts[label] for label in sorted(rare)}, added.splitlines(), path)


def fit_traced_parameters(
    config: TrainingConfig, pages: Sequence[TrainingPage], progress: bool
) -> Parameters:
    """Return parameters for images, fitted on variants of `pages` that are all rendered and traced."""
    config = replace(config, traced_rate=1, has_extra_variants=False)
    with open_job_runner(progress) as run:
        variants = run("tracing", generate_variants, [(page, config) for page in pages])
    pages = [
        replace(page, example=own[0].example, variants=own) for page, own in zip(pages, variants, strict=True)
    ]
    return fit_parameters(config, pages, progress)


def _check_writable(directory: Path) -> None:
    """Raise InklogicError if the results cannot be saved in `directory`."""
    with lock_directory(directory):  # creates a file in the directory
        for name in (PARAMETERS_FILE_NAME, TRACED_PARAMETERS_FILE_NAME, declarations.DECLARATIONS_FILE_NAME):
            if (path := directory / name).is_dir():
                raise InklogicError(f"{path}: cannot write: Is a directory")


def load_domain_with_labels(examples: Sequence[LabeledSketch], directory: Path) -> Domain:
    """Return the domain in `directory`, with declarations of the labels of `examples` that it lacks."""
    contents = read_contents(directory)
    added = declarations.generate_missing_statements(Domain.from_contents(contents), examples)
    parse_shapes(added, str(directory / declarations.DECLARATIONS_FILE_NAME), contents.definitions)
    return Domain.from_contents(contents)


def build_training_config(
    domain: Domain, examples: list[LabeledSketch], handwriting: list[FilePath], seed: int
) -> TrainingConfig:
    labels = [declarations.WRITING, *([domain.writing.label] if domain.writing else [])]
    extra_texts = extract_handwriting(read_all_labeled(handwriting), labels, seed)
    if handwriting and not (extra_texts and domain.writing):
        raise InklogicError(
            f"no ink of {handwriting[0]} is labelled {labels[-1]!r}"
            if domain.writing
            else "the domain has no 'writing' line, so it has no use for handwriting"
        )
    common = [label for label, count in count_labels(examples).items() if count >= MIN_LABEL_EXAMPLES]
    texts = extra_texts if extra_texts or lacks_writing(domain, examples) else None
    patterns = build_link_patterns(domain, common)
    has_few_variants = len(examples) * MAX_VARIANTS > MAX_PAGES
    return TrainingConfig(domain, seed, texts, patterns, has_extra_variants=has_few_variants)
