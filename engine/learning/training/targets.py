"""The ground truth of a labelled page, in terms of its fragments and candidates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from inklogic.core.arrays import Ints, norm
from inklogic.core.sketch import Symbol
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.language.domain import Domain
from inklogic.learning.training.dataset import AugmentedSketch
from inklogic.matching.candidates import Candidate
from inklogic.recognition.layout.normalization import normalize_example, resample_zones
from inklogic.recognition.layout.rescaling import enlarge_units

NO_TARGET = -1
# Overlap of a candidate with its symbol's spans: from the first value it may be that symbol,
# and from the second it is.
MIN_OVERLAP, CLEAR_OVERLAP = 0.68, 0.86
MIN_SYMBOL_COVERAGE = 0.6
MAX_EXTRA_OMISSION = 0.1


class PageTargets:
    """Maps the points of a normalized page to the labelled spans and symbols of `variant`."""

    def __init__(self, variant: AugmentedSketch, page: Page, domain: Domain) -> None:
        self.symbols, self.page, self.domain = variant.example.symbols, page, domain
        # Mirroring can turn one shape into another, so a label then counts only if its rule matches.
        self.needs_rule_match = variant.is_mirrored and not domain.is_rotation_invariant
        self.by_id = {symbol.id: index for index, symbol in enumerate(self.symbols)}
        spans = [(index, span) for index, symbol in enumerate(self.symbols) for span in symbol.ink]
        self.symbol_of_span = np.array([*(index for index, _ in spans), NO_TARGET])
        self.span_of_point = np.full(len(page.points), NO_TARGET)
        for span_index, (_, (file_stroke, first, last)) in enumerate(spans):
            stroke = np.searchsorted(page.file_stroke, file_stroke)
            points = slice(page.starts[stroke], page.starts[stroke + 1])
            self.span_of_point[points][
                np.abs(page.file_point[points] - (first + last) / 2) <= (last - first + 1) / 2
            ] = span_index

    def _find_majority_spans(self, first: Ints, last: Ints) -> Ints:
        counts = (
            np.bincount(self.span_of_point[a : b + 1] - NO_TARGET) for a, b in zip(first, last, strict=True)
        )
        return np.array([count.argmax() + NO_TARGET for count in counts], dtype=int)

    def find_owners(self, fragments: Fragments) -> Ints:
        """Return the index of each fragment's symbol, or NO_TARGET."""
        owners: Ints = self.symbol_of_span[self._find_majority_spans(fragments.first, fragments.last)]
        return owners

    def compute_edge_targets(self, a: Ints, b: Ints) -> Ints:
        """Return whether symbol indices `a` and `b` are equal; never for wires, which have no grouping."""
        wiring = self.domain.wiring
        is_wire = np.array(
            [*(wiring is not None and symbol.label == wiring.label for symbol in self.symbols), False]
        )
        return np.where(np.maximum(a, b) == NO_TARGET, NO_TARGET, (a == b) & ~is_wire[a])

    def label_candidates(self, candidates: Sequence[Candidate], fragments: Fragments) -> list[str | None]:
        """Return the true label of each candidate's ink: "" for no symbol, or None if ambiguous."""
        span_index = self._find_majority_spans(fragments.first, fragments.last)
        matches = {
            ink: self._match_symbol(ink, span_index, fragments)
            for ink in {candidate.fragments for candidate in candidates}
        }
        found = [
            match
            if match[0] == NO_TARGET or self._has_correct_direction(candidate, self.symbols[match[0]])
            else (NO_TARGET, 0, True)
            for candidate in candidates
            for match in [matches[candidate.fragments]]
        ]
        # Only the most complete candidates count as the symbol; touch-ups can add the rest.
        min_omission = {index: omission for index, omission, _ in sorted(found, key=lambda entry: -entry[1])}
        labels = [
            ""
            if index != NO_TARGET and omission > min_omission[index] + MAX_EXTRA_OMISSION
            else None
            if not is_clear
            else ""
            if index == NO_TARGET
            else self.symbols[index].label
            for index, omission, is_clear in found
        ]
        if not self.needs_rule_match:
            return labels
        pairs = list(zip(candidates, labels, strict=True))
        confirmed = {
            candidate.fragments for candidate, label in pairs if candidate.label == label and candidate.match
        }
        return [
            None if label in self.domain.shape_labels and candidate.fragments not in confirmed else label
            for candidate, label in pairs
        ]

    def _match_symbol(
        self, ink: frozenset[int], span_index: Ints, fragments: Fragments
    ) -> tuple[int, float, bool]:
        """Return the index of the ink's symbol, the length that it omits, and whether the match is
        unambiguous.
        """
        overlaps: dict[int, float] = defaultdict(float)
        for fragment in ink:
            overlaps[span_index[fragment]] += fragments.lengths[fragment] + 1e-6
        if (main := max(overlaps, key=overlaps.__getitem__)) == NO_TARGET:
            return NO_TARGET, 0, False
        index, sizes = (
            int(self.symbol_of_span[main]),
            np.bincount(span_index - NO_TARGET, fragments.lengths + 1e-6)[1:],
        )
        majority_spans = [
            span for span, length in overlaps.items() if span != NO_TARGET and 2 * length > sizes[span]
        ]
        if not majority_spans or (self.symbol_of_span[majority_spans] != index).any():
            return NO_TARGET, 0, True
        symbol_fragments, common = (
            np.flatnonzero(self.symbol_of_span[span_index] == index).tolist(),
            sum(overlaps[span] for span in majority_spans),
        )
        overlap = common / max(sum(overlaps.values()), sizes[majority_spans].sum())
        if overlap < MIN_OVERLAP or common < MIN_SYMBOL_COVERAGE * fragments.length(symbol_fragments):
            return NO_TARGET, 0, True
        return (
            index,
            fragments.length_not_retracing(
                [fragment for fragment in symbol_fragments if span_index[fragment] not in majority_spans], ink
            ),
            overlap >= CLEAR_OVERLAP,
        )

    def _has_correct_direction(self, candidate: Candidate, symbol: Symbol) -> bool:
        if (
            candidate.label not in self.domain.links
            or symbol.source not in self.by_id
            or symbol.target not in self.by_id
        ):
            return True
        ports = np.array([candidate.ports[end].position for end in ("source", "target")])
        (start_to_source, end_to_source), (start_to_target, end_to_target) = (
            norm(
                self.page.points[self.symbol_of_span[self.span_of_point] == self.by_id[node], None] - ports
            ).min(axis=0, initial=1e9)
            for node in (symbol.source, symbol.target)
        )
        return bool(start_to_source + end_to_target <= end_to_source + start_to_target)


def generate_targets(variants: Iterable[AugmentedSketch], domain: Domain) -> Iterator[PageTargets]:
    """Yield the targets of each variant that has a scale."""
    for variant in variants:
        page = normalize_example(variant.example.sketch, domain, variant.zoom)
        written = [
            span.stroke
            for symbol in variant.example.symbols
            if domain.writing and symbol.label == domain.writing.label
            for span in symbol.ink
        ]
        if page and (zones := enlarge_units(page, ~np.isin(page.file_stroke, written), domain)):
            page = resample_zones(zones, domain)
        if page:
            yield PageTargets(variant, page, domain)
