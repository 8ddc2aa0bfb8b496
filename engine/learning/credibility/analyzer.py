"""Computes the credibility analysis of a domain."""

from collections.abc import Iterable, Sequence

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import InklogicError
from inklogic.core.methods import DRAWN, IDEAL, RECOGNIZERS
from inklogic.core.sketch import LabeledSketch
from inklogic.core.workers.jobs import JobRunner, open_job_runner
from inklogic.formats.labeled_inkml import FilePath, read_all_labeled
from inklogic.language.directories import read_example
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.forms import Form
from inklogic.learning.credibility.analysis import Analysis
from inklogic.learning.credibility.complexity import measure_complexity, measure_pauses
from inklogic.learning.credibility.instances import SymbolInstance, build_instance, sample_drawn_instances
from inklogic.learning.credibility.measured import collect_label_pairs, count_confusions
from inklogic.learning.credibility.predicted import compute_mean_distances, estimate_confusion_rates
from inklogic.matching.synthesis import synthesize_strokes
from inklogic.models.domain_parameters import get_parameters
from inklogic.models.evidence.credibility import SOURCES

MAX_LABELS = 100  # the time is quadratic in the label count


def analyze(
    domain: DomainLike,
    labelled: Iterable[FilePath] = (),
    instances: str | None = None,
    progress: bool = False,
) -> Analysis:
    """Return the complexity of `domain` and the confusion matrices of its recognizers.

    `instances` is "ideal" or "drawn"; the default is "drawn" if `labelled` has any files.
    """
    loaded, examples = load_domain(domain), read_all_labeled(labelled)
    instances, labels = instances or (DRAWN if examples else IDEAL), tuple(sorted(loaded.symbol_labels))
    if instances not in (IDEAL, DRAWN):
        raise InklogicError(f"instances are {IDEAL} or {DRAWN}, not {instances!r}")
    if instances == DRAWN and not examples:
        raise InklogicError("drawn instances need labelled ink")
    if examples and loaded.symbol_labels.isdisjoint(
        symbol.label for example in examples for symbol in example.symbols
    ):
        raise InklogicError(
            f"the ink has none of the labels of {loaded.directory.name} ({', '.join(labels)})"
        )
    if len(labels) > MAX_LABELS:
        raise InklogicError(f"{loaded.directory}: too many labels to analyse; the limit is {MAX_LABELS}")
    parameters = get_parameters(loaded)
    credibility = parameters.credibility if parameters else None
    with open_job_runner(progress) as run:
        by_label = (
            sample_drawn_instances(examples, labels)
            if instances == DRAWN
            else {label: [] for label in labels}
        )
        undrawn_forms = [
            next(form for form in loaded.forms if form.label == label)
            for label in labels
            if not by_label[label] and label in loaded.shape_labels
        ]
        for form, ideal in zip(
            undrawn_forms,
            run("drawing the shapes", _build_ideal_instance, [(form,) for form in undrawn_forms]),
            strict=True,
        ):
            by_label[form.label] = [ideal] if ideal else []
        measured = _measure_confusions(loaded, examples, labels, run)
    distances, has_instance = (
        compute_mean_distances(by_label, labels),
        np.array([bool(by_label[label]) for label in labels]),
    )
    weights = (
        dict(zip(credibility.labels, credibility.weights.T.tolist(), strict=True)) if credibility else {}
    )
    return Analysis(
        loaded.directory.name,
        labels,
        len(examples),
        measure_complexity(loaded, examples),
        measure_pauses(loaded, examples),
        measured,
        "on this ink" if examples else "by 'train' on held-out writers",
        {
            name: (100 * estimate_confusion_rates(table, has_instance)).round(1)
            for name, table in zip(RECOGNIZERS, distances, strict=True)
        },
        instances,
        dict(zip(RECOGNIZERS, distances.round(3), strict=True)),
        {label: dict(zip(SOURCES, row, strict=True)) for label, row in weights.items() if label in labels},
    )


def _build_ideal_instance(form: Form) -> SymbolInstance | None:
    return build_instance(read_example(form.examples[0]) if form.examples else synthesize_strokes(form))


def _measure_confusions(
    domain: Domain, examples: Sequence[LabeledSketch], labels: Sequence[str], run: JobRunner
) -> dict[str, Floats]:
    """Return confusion counts by recognizer. A training writer is scored by the models that held it out."""
    parameters = get_parameters(domain)
    if examples:
        label_pairs = run(
            "trying each recogniser",
            collect_label_pairs,
            [
                (example, domain, parameters and parameters.exclude_writer(example.writer))
                for example in examples
            ],
        )
        counts, names = count_confusions(label_pairs, labels), list(label_pairs[0])
    elif parameters and (stored := parameters.credibility):
        # A label that the domain no longer has is counted in the last row and column.
        indices = np.array([*(labels.index(label) if label in labels else -1 for label in stored.labels), -1])
        counts, names = np.zeros((len(RECOGNIZERS), len(labels) + 1, len(labels) + 1)), list(RECOGNIZERS)
        for matrix, stored_matrix in zip(counts, stored.measured, strict=True):
            np.add.at(matrix, (indices[:, None], indices), stored_matrix)
    else:
        return {}
    counts[:, -1, -1] = 0
    return {name: counts[RECOGNIZERS.index(name)].astype(int) for name in names}
