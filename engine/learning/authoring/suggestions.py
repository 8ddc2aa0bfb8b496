"""Suggests edits to a domain's shapes from its errors on labelled ink, and measures each edit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from math import ceil
from pathlib import Path
from typing import Any

from inklogic.core.errors import InklogicError
from inklogic.core.methods import JOINT, Method
from inklogic.core.printable import counted, printable
from inklogic.core.sketch import LabeledSketch, Symbol
from inklogic.formats.labeled_inkml import FilePath, list_inkml_files, read_labeled
from inklogic.language.directories import read_programs, read_texts
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.forms import Form
from inklogic.learning.authoring.constraint_analysis import (
    ConstraintFinding,
    find_rejecting_constraints,
    find_separating_constraints,
)
from inklogic.learning.authoring.recovery import load_with_recovery
from inklogic.learning.evaluation.comparison import Comparison
from inklogic.learning.evaluation.report import Report
from inklogic.learning.teaching.amendment import amend_form_text
from inklogic.matching.best_fit import find_best_fits
from inklogic.matching.whole import WholeMatch
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import load_recognizer

MAX_SKETCHES = 12  # each edit is measured by recognising these again
MAX_EDITS = 5
MAX_MATCHES_PER_FORM = 40
MAX_UNUSED_INK = 0.2  # a binding that leaves more of a symbol aside says nothing about its constraints


@dataclass(frozen=True)
class RuleEdit:
    """A change to one constraint, with its effect on the `located` figure of the sampled sketches."""

    shape: str
    constraint: str
    kind: str  # "rejects_true" or "rejects_false"
    count: int  # of the symbols that the constraint rejects
    file: str
    old_text: str  # of the whole file
    new_text: str
    sketch_count: int
    located_before: float
    located_after: float

    @property
    def summary(self) -> str:
        if self.kind == "rejects_true":
            finding = f"rejects {counted(self.count, 'true symbol')}. Relaxed"
        else:
            finding = f"would reject {counted(self.count, 'false symbol')} and no true one. Required"
        effect = f"located goes from {self.located_before:g} to {self.located_after:g}"
        return f"{self.shape}: '{self.constraint}' {finding}, {effect}."

    @property
    def diff(self) -> str:
        name, old_lines, new_lines = (
            Path(self.file).name,
            self.old_text.splitlines(),
            self.new_text.splitlines(),
        )
        return "\n".join(unified_diff(old_lines, new_lines, name, name, n=1, lineterm=""))

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if not name.endswith("_text")}
        return fields | {"diff": self.diff}

    def __str__(self) -> str:
        return "\n    ".join(map(printable, [self.summary, *self.diff.splitlines()]))


def suggest_edits(labelled: Iterable[FilePath], domain: DomainLike, method: str = JOINT) -> list[RuleEdit]:
    """Return edits to the domain's own shapes that address its errors on labelled InkML, best first."""
    domain = load_domain(domain)
    texts = {program.name: program.text for program in read_texts(domain.directory, "shapes")}
    forms = [form for form in domain.forms if form.source.file in texts and not form.is_mirror_image]
    files = [file for path in labelled for file in list_inkml_files(path)]
    if not (forms and files):
        return []
    examples = [read_labeled(file) for file in files[:: ceil(len(files) / MAX_SKETCHES)]]
    report = _evaluate_examples(examples, domain, method)
    findings = sorted(_analyze_errors(report, forms, domain), key=lambda finding: -finding.symbol_count)
    edits = []
    for form, constraint, kind, count in findings[:MAX_EDITS]:
        file = form.source.file
        weight: float | str = (
            "required" if kind == "rejects_false" else constraint.relevance * constraint.required
        )
        new_text = amend_form_text(texts[file], form, [(constraint, weight, "")])
        programs = read_programs(domain.directory)
        edited, errors = load_with_recovery(domain.directory, texts | {file: new_text}, programs)
        if edited and not errors:
            before, after = (
                report.figures["located"],
                _evaluate_examples(examples, edited, method).figures["located"],
            )
            edits.append(
                RuleEdit(
                    form.label,
                    constraint.text,
                    kind,
                    count,
                    file,
                    texts[file],
                    new_text,
                    len(examples),
                    before,
                    after,
                )
            )
    return sorted(edits, key=lambda edit: -edit.located_after)


def _evaluate_examples(examples: Sequence[LabeledSketch], domain: Domain, method: str) -> Report:
    recognizer = load_recognizer(domain, Method(method))
    trials = [(run_pipeline(example.sketch, recognizer), example.symbols) for example in examples]
    return Report.from_trials(trials, domain)


def _analyze_errors(report: Report, forms: list[Form], domain: Domain) -> Iterator[ConstraintFinding]:
    missed, located, false = (list[tuple[Comparison, Symbol]]() for _ in range(3))
    for comparison in report.comparisons:
        correct = [outcome.found for outcome in comparison.outcomes if outcome.located]
        false += [(comparison, symbol) for symbol in comparison.predictions if symbol not in correct]
        for outcome in comparison.outcomes:
            (located if outcome.located else missed).append((comparison, outcome.truth))
    missed_matches, false_matches = (
        _match_symbols(missed, forms, domain),
        _match_symbols(false, forms, domain),
    )
    labels = {form.label for form in false_matches}
    true_matches = _match_symbols([pair for pair in located if pair[1].label in labels], forms, domain)
    for form in forms:
        yield from find_rejecting_constraints(form, missed_matches[form])
        yield from find_separating_constraints(
            form, true_matches[form] + missed_matches[form], false_matches[form]
        )


def _match_symbols(
    symbols: list[tuple[Comparison, Symbol]], forms: list[Form], domain: Domain
) -> defaultdict[Form, list[WholeMatch]]:
    """Return the best binding of each symbol to a form of its label, grouped by form."""
    matches: defaultdict[Form, list[WholeMatch]] = defaultdict(list)
    for comparison, symbol in symbols:
        label_forms = [form for form in forms if form.label == symbol.label]
        if sum(len(matches[form]) for form in label_forms) >= MAX_MATCHES_PER_FORM * len(label_forms):
            continue
        if solution := comparison.diagram.solution:
            fragments = solution.scene.fragments
            with suppress(InklogicError):  # the ink is a stray dot or a dense scribble
                fits = find_best_fits(label_forms, fragments.within(symbol.ink), fragments, domain)
                if fit := next((fit for fit in fits if fit[1].unused <= MAX_UNUSED_INK), None):
                    matches[fit[0]].append(fit[1])
    return defaultdict(list, {form: found for form, found in matches.items() if found})
