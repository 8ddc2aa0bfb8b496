"""Cross-validation: each sketch is recognized with parameters that were not fitted on its writer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from inklogic.core.errors import InklogicError
from inklogic.core.methods import Method
from inklogic.core.sketch import LabeledSketch
from inklogic.core.workers.jobs import open_job_runner
from inklogic.formats.labeled_inkml import FilePath, read_all_labeled
from inklogic.language.directories import resolve_domain_directory
from inklogic.language.domain import Domain, DomainLike
from inklogic.learning.evaluation.report import Report, run_trial_with
from inklogic.learning.training.dataset import assign_folds
from inklogic.learning.training.stages import fit_parameters
from inklogic.learning.training.trainer import build_training_config, load_domain_with_labels

Split = tuple[list[LabeledSketch], list[LabeledSketch]]  # training and test sketches


def _get_layout_id(example: LabeledSketch) -> str:
    """Return the last number in the file name."""
    numbers = re.findall(r"\d+", Path(example.sketch.name).stem)
    if not numbers:
        raise InklogicError(f"{example.sketch.name}: its name has no number to tell its layout by")
    return str(int(numbers[-1]))


def _balance_folds(names: Iterable[str], folds: int, kind: str) -> dict[str, int]:
    """Return a fold for each name: the most frequent first, each to the smallest fold so far."""
    counts, sizes, assignment = Counter(sorted(names)), [0] * folds, {}
    if not 2 <= folds <= len(counts):
        raise InklogicError(
            f"there must be from 2 folds to as many as {kind}, of which there are {len(counts)}"
        )
    for name, count in counts.most_common():
        assignment[name] = sizes.index(min(sizes))
        sizes[assignment[name]] += count
    return assignment


def generate_splits(
    scored: Sequence[LabeledSketch], also: Sequence[LabeledSketch], folds: int, layouts: bool
) -> Iterator[Split]:
    """Yield each fold's split. With `layouts`, test sketches have both a held-out writer and a held-out
    layout.
    """
    writer_folds = _balance_folds((example.writer for example in scored), folds, "writers")
    layout_folds = _balance_folds(map(_get_layout_id, scored), folds, "layouts") if layouts else {}

    def match_fold(example: LabeledSketch, fold: int) -> list[bool]:
        return [
            writer_folds.get(example.writer) == fold,
            *([layout_folds.get(_get_layout_id(example)) == fold] if layouts else []),
        ]

    for fold in range(folds):
        yield (
            [example for example in (*scored, *also) if not any(match_fold(example, fold))],
            [example for example in scored if all(match_fold(example, fold))],
        )


def cross_validate(
    labelled: Iterable[FilePath],
    domain: DomainLike,
    folds: int,
    method: Method | None = None,
    *,
    layouts: bool = False,
    also: Iterable[FilePath] = (),
    handwriting: Iterable[FilePath] = (),
    seed: int = 1,
    progress: bool = False,
) -> Report:
    """Fit `folds` times as `train` would, and score each fit on the writers that it left out.

    The ink in `also` is fitted on but not scored. Nothing is saved.
    """
    scored, others, texts = read_all_labeled(labelled), read_all_labeled(also), list(handwriting)
    directory = domain.directory if isinstance(domain, Domain) else resolve_domain_directory(domain)
    loaded, trials = load_domain_with_labels([*scored, *others], directory), []
    selected_method = method or Method()
    for training, held_out in generate_splits(scored, others, folds, layouts):
        parameters = fit_parameters(
            build_training_config(loaded, training, texts, seed), assign_folds(training, loaded), progress
        )
        with open_job_runner(progress) as run:
            jobs = [
                (example, loaded, parameters if selected_method.uses_evidence else None, selected_method)
                for example in held_out
            ]
            trials += run("recognizing", run_trial_with, jobs)
    return Report.from_trials(trials, loaded)
