"""Compares one diagram with its ground truth. Overlap is measured by ink length."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from inklogic.core.arrays import Floats, norm
from inklogic.core.labels import IGNORED
from inklogic.core.sketch import Span, Symbol
from inklogic.language.expander import UNRECOGNIZED
from inklogic.recognition.diagram import Diagram

MIN_EXACT_FRACTION = 0.9
_UNASSIGNED = -1


@dataclass(frozen=True)
class SymbolOutcome:
    """A true symbol, and the predicted one whose intersection over union exceeds one half."""

    truth: Symbol
    found: Symbol | None
    has_same_spans: bool

    @property
    def located(self) -> bool:
        return self.found is not None and self.found.label == self.truth.label

    @property
    def exact(self) -> bool:
        return self.located and self.has_same_spans


@dataclass(frozen=True)
class Comparison:
    diagram: Diagram
    outcomes: list[SymbolOutcome]
    predictions: list[Symbol]  # the predicted symbols that are scored
    span_results: list[bool]  # for each labelled span, whether most of it got the true label

    def _check_references(self, *roles: str) -> dict[str, bool]:
        located = {
            outcome.truth.id: outcome.found for outcome in self.outcomes if outcome.located and outcome.found
        }

        def is_correct(truth: Symbol, role: str) -> bool:
            found, other = located.get(truth.id), located.get(getattr(truth, role))
            return found is not None and other is not None and getattr(found, role) == other.id

        truths = (
            outcome.truth for outcome in self.outcomes if all(getattr(outcome.truth, role) for role in roles)
        )
        return {truth.id: all(is_correct(truth, role) for role in roles) for truth in truths}

    @property
    def links(self) -> dict[str, bool]:
        """By true link id: whether it is located, with both ends on the correct located symbols."""
        return self._check_references("source", "target")

    @property
    def owners(self) -> dict[str, bool]:
        return self._check_references("owner")

    @property
    def spurious(self) -> list[Symbol]:
        paired = {outcome.found.id for outcome in self.outcomes if outcome.found}
        return [symbol for symbol in self.predictions if symbol.id not in paired]

    @property
    def whole(self) -> bool:
        return (
            all(outcome.located for outcome in self.outcomes)
            and not self.spurious
            and all(self.links.values())
        )


def _measure_point_lengths(stroke: Floats) -> Floats:
    """Return half of the steps on either side of each point, plus an epsilon so that dots count."""
    padded = np.concatenate([stroke[:1], stroke, stroke[-1:]])[:, :2]
    steps = norm(np.diff(padded, axis=0))
    lengths: Floats = (steps[:-1] + steps[1:]) / 2 + 1e-9
    return lengths


def compare_diagram(diagram: Diagram, truths: Sequence[Symbol], unsegmented: Collection[str]) -> Comparison:
    """Return the comparison with `truths`. Labels in `unsegmented` are scored by span, but not as symbols."""
    found = diagram.symbols
    lengths = [_measure_point_lengths(stroke) for stroke in diagram.sketch.strokes]
    owners = [np.full(len(stroke), _UNASSIGNED) for stroke in diagram.sketch.strokes]
    for index, symbol in enumerate(found):
        for stroke, first, last in symbol.ink:
            owners[stroke][first : last + 1] = index

    def measure_overlaps(ink: Sequence[Span]) -> dict[int, float]:
        overlaps: dict[int, float] = defaultdict(float)
        for stroke, first, last in ink:
            points = slice(first, last + 1)
            for index in dict.fromkeys(owners[stroke][points].tolist()):
                overlaps[index] += lengths[stroke][points][owners[stroke][points] == index].sum()
        return overlaps

    scored = [truth for truth in truths if truth.label != IGNORED]
    sizes = measure_overlaps([span for truth in scored for span in truth.ink])
    majority_spans: dict[int, set[Span]] = defaultdict(set)
    span_results = []
    for truth in scored:
        for span in truth.ink:
            overlaps = measure_overlaps([span])
            if 2 * overlaps[winner := max(overlaps, key=overlaps.__getitem__)] > sum(overlaps.values()):
                majority_spans[winner].add(span)
            by_label: dict[str | None, float] = defaultdict(float)
            for index, length in overlaps.items():
                by_label[None if index == _UNASSIGNED else found[index].label] += length
            span_results.append(max(by_label, key=by_label.__getitem__) == truth.label)

    labelled_overlaps = measure_overlaps([span for truth in truths for span in truth.ink])
    uncounted = {*unsegmented, IGNORED, UNRECOGNIZED}
    predictions = {
        index: symbol
        for index, symbol in enumerate(found)
        if index in labelled_overlaps and symbol.label not in uncounted
    }
    outcomes = []
    for truth in (symbol for symbol in scored if symbol.label not in unsegmented):
        overlaps = measure_overlaps(truth.ink)
        size = sum(overlaps.values())
        best = next(
            (
                candidate
                for candidate, overlap in overlaps.items()
                if candidate in predictions and 3 * overlap > size + sizes[candidate]
            ),
            _UNASSIGNED,
        )
        is_whole_strokes = all(span[1:] == (0, len(lengths[span.stroke]) - 1) for span in truth.ink)
        has_same_spans = majority_spans[best] == set(truth.ink) and (
            not is_whole_strokes or overlaps[best] >= MIN_EXACT_FRACTION * size
        )
        outcomes.append(SymbolOutcome(truth, predictions.get(best), bool(has_same_spans)))
    return Comparison(diagram, outcomes, list(predictions.values()), span_results)
