"""Accuracy metrics over many labelled sketches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from inklogic import domains
from inklogic.core.labels import MISSED, SPURIOUS
from inklogic.core.methods import JOINT, MEASURED, Method
from inklogic.core.sketch import LabeledSketch, Symbol
from inklogic.formats.labeled_inkml import FilePath, list_inkml_files, read_labeled
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.learning.evaluation.comparison import Comparison, compare_diagram
from inklogic.models.domain_parameters import get_method_parameters
from inklogic.models.evidence.parameters import Parameters
from inklogic.output.text import format_columns
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import Recognizer

Trial = tuple[Diagram, tuple[Symbol, ...]]  # the prediction and the ground truth


def _compute_percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def _compute_percent_true(flags: Iterable[bool]) -> float | None:
    counts = Counter(flags)
    return _compute_percent(counts[True], counts.total())


@dataclass(frozen=True)
class Report:
    comparisons: tuple[Comparison, ...]

    @classmethod
    def from_trials(cls, trials: Sequence[Trial], domain: Domain) -> Report:
        """Return the report. Text is scored as symbols only if the ground truth gives it owners."""
        has_owners = any(truth.owner for _, truths in trials for truth in truths)
        unsegmented = [
            declaration.label
            for declaration in (None if has_owners else domain.writing, domain.wiring)
            if declaration
        ]
        return cls(tuple(compare_diagram(diagram, truths, unsegmented) for diagram, truths in trials))

    def _score_symbols(self, label: str | None = None) -> dict[str, Any]:
        outcomes = [
            outcome
            for comparison in self.comparisons
            for outcome in comparison.outcomes
            if label in (None, outcome.truth.label)
        ]
        found_count = sum(
            label in (None, symbol.label)
            for comparison in self.comparisons
            for symbol in comparison.predictions
        )
        figures: dict[str, Any] = {"symbols": len(outcomes), "found": found_count}
        for measure in ("exact", "located"):
            correct_count = sum(getattr(outcome, measure) for outcome in outcomes)
            figures[measure] = _compute_percent(2 * correct_count, len(outcomes) + found_count)
            figures[f"{measure}_recall"] = _compute_percent(correct_count, len(outcomes))
        return figures

    @property
    def figures(self) -> dict[str, Any]:
        """Counts and percentages by name; None where there is nothing to measure."""
        comparisons = self.comparisons
        return {
            "sketches": len(comparisons),
            **self._score_symbols(),
            "strokes": _compute_percent_true(
                is_correct for comparison in comparisons for is_correct in comparison.span_results
            ),
            "links": _compute_percent_true(
                is_correct for comparison in comparisons for is_correct in comparison.links.values()
            ),
            "owners": _compute_percent_true(
                is_correct for comparison in comparisons for is_correct in comparison.owners.values()
            ),
            "whole": _compute_percent_true(comparison.whole for comparison in comparisons),
        }

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """Counts by true label and predicted label."""
        pairs = Counter(
            (outcome.truth.label, outcome.found.label if outcome.found else MISSED)
            for comparison in self.comparisons
            for outcome in comparison.outcomes
        )
        pairs.update(
            (SPURIOUS, symbol.label) for comparison in self.comparisons for symbol in comparison.spurious
        )
        labels = self.labels
        return {
            truth: {found: pairs[truth, found] for found in [*labels, MISSED]}
            for truth in [*labels, SPURIOUS]
        }

    @property
    def labels(self) -> list[str]:
        truths = {outcome.truth.label for comparison in self.comparisons for outcome in comparison.outcomes}
        return sorted(
            truths | {symbol.label for comparison in self.comparisons for symbol in comparison.predictions}
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.figures,
            "labels": {label: self._score_symbols(label) for label in self.labels},
            "confusion": self.confusion,
        }

    def __str__(self) -> str:
        def format_value(value: object) -> object:
            return "-" if value is None else value

        overall = [
            (name, format_value(self.figures[name]))
            for name in ("sketches", "strokes", "exact", "located", "links", "owners", "whole")
        ]
        names = ("symbols", "found", "exact", "exact_recall", "located", "located_recall")
        rows = {label: self._score_symbols(label) for label in self.labels} | {"(all)": self._score_symbols()}
        by_label = [
            ("label", *names),
            *((label, *(format_value(row[name]) for name in names)) for label, row in rows.items()),
        ]
        confusion = [("labelled \\ read as", *self.labels, MISSED)]
        confusion += [
            (truth, *(str(count or ".") for count in row.values())) for truth, row in self.confusion.items()
        ]
        tables: list[Sequence[Sequence[object]]] = [overall, by_label, confusion]
        return "\n\n".join(
            "\n".join(format_columns(table, right=range(1, len(table[0])))) for table in tables
        )


def run_trial(file: str, domain: Domain, method: Method) -> Trial:
    example = read_labeled(file)
    parameters = get_method_parameters(domain, method, example.sketch.is_traced)
    return run_trial_with(example, domain, parameters, method)


def run_trial_with(
    example: LabeledSketch, domain: Domain, parameters: Parameters | None, method: Method
) -> Trial:
    diagram = run_pipeline(example.sketch, Recognizer(domain, parameters, method))
    return Diagram(diagram.sketch, diagram.symbols, diagram.optimal, diagram.nets), example.symbols


def evaluate(
    labelled: Iterable[FilePath],
    domain: DomainLike = domains.DEFAULT,
    method: str = JOINT,
    *,
    presegment: bool = False,
    credibility: str = MEASURED,
) -> Report:
    """Recognize labelled InkML files or directories, and score the results against their labels."""
    loaded, selected_method = load_domain(domain), Method(method, presegment, credibility)
    return Report.from_trials(
        [run_trial(file, loaded, selected_method) for path in labelled for file in list_inkml_files(path)],
        loaded,
    )
