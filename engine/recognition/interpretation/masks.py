"""A mask limits a pipeline run to the ink that an edit can affect, and carries the other symbols over."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import EPSILON, Bools, Floats, sum_by
from inklogic.core.spans import Spans, count_points, subtract_spans
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.geometry.primitives.zones import Zones
from inklogic.language.domain import Domain
from inklogic.matching.candidates import Candidate
from inklogic.matching.ports import Port
from inklogic.models.evidence.strokes import CERTAIN_WRITING_LOGIT
from inklogic.models.segmentation.breaks import FragmentSegmentation
from inklogic.models.temporal.lattice import SegmentLattice
from inklogic.recognition.interpretation.predictions import Predictions

MAX_PROBABILITY_DRIFT = 0.15  # averaged over a stroke, or over one unit of a longer stroke
CONTACT_DISTANCE = 0.2  # in units
MIN_AFFINITY = 0.05
MAX_REASSIGNED_FRACTION = 0.1  # of a kept symbol's points, when its strokes are fragmented again


class KeptSymbol(NamedTuple):
    """A shape from an earlier run, which links, wires and text may attach to."""

    label: str
    ink: Spans
    confidence: float
    ports: Mapping[str, Port]  # in file coordinates

    def to_candidate(self, fragments: Fragments) -> Candidate:
        page, stroke = fragments.page, self.ink[0].stroke
        ports = {
            name: Port(
                page.to_page_coordinates(np.array(position), stroke).tolist(),
                inward,
                radius / page.unit_at(stroke),
            )
            for name, (position, inward, radius) in self.ports.items()
        }
        return Candidate(self.label, fragments.within(self.ink), ports, is_cut=False)


@dataclass(frozen=True, eq=False)
class Mask:
    """Candidates are generated only in the searched strokes, without the ink of `kept`."""

    zones: Zones  # those of the whole page, restricted to the strokes that are evidence
    changed: frozenset[int]  # strokes that are searched, with those that they touch
    searched: frozenset[int] = frozenset()  # with those that are predicted to be in one symbol with them
    kept: tuple[KeptSymbol, ...] = ()
    # Rows of `summarize_strokes` from the last search. A stroke whose row has drifted is searched again.
    summaries: Mapping[int, Floats] = field(default_factory=dict)


def summarize_strokes(predictions: Predictions) -> Floats:
    """Return for each stroke of the page its probability of being writing, and of having each label."""
    fragments, parts = predictions.fragments, predictions.parts or predictions.roles
    writing = predictions.evidence.get_writing_probabilities(list(range(len(fragments.page))))[:, None]
    if parts is None:
        return writing
    lengths = fragments.lengths[:, None] + EPSILON
    totals = sum_by(fragments.stroke, np.hstack([lengths, lengths * parts.probabilities]), len(writing))
    return np.hstack([writing, totals[:, 2:] / totals[:, :1] * (1 - writing)])


def expand_mask(mask: Mask, page: Page, predictions: Predictions | None = None) -> Mask:
    """Return `mask` with all the strokes to search in `searched`, and the symbols on them no longer kept."""
    is_changed = _select_strokes(page, mask.changed)
    is_searched = is_changed | _select_strokes(page, mask.searched)
    if predictions:
        is_searched |= _find_drifted_strokes(mask, predictions)
        is_changed &= predictions.evidence.may_be_drawing
        pairs = predictions.evidence.pairs[predictions.evidence.affinity > MIN_AFFINITY]
        is_searched[pairs[(is_searched & predictions.evidence.may_be_drawing)[pairs].any(axis=1)]] = True
    _, touched = shapely.STRtree(page.geometry).query(page.geometry[is_changed], "dwithin", CONTACT_DISTANCE)
    is_searched[touched] = True
    searched = {stroke for stroke, index in page.stroke_by_file_stroke.items() if is_searched[index]}
    kept, reopened = [], set[int]()
    for symbol in mask.kept:
        strokes = {span.stroke for span in symbol.ink}
        if (
            searched.isdisjoint(strokes)
            and page.stroke_by_file_stroke.keys() >= strokes
            and (predictions is None or _has_same_ink(symbol, predictions.fragments))
        ):
            kept.append(symbol)
        else:
            reopened |= strokes
    return replace(mask, searched=frozenset(searched | reopened | mask.changed), kept=tuple(kept))


def limit_segmenters(predictions: Predictions, mask: Mask) -> Predictions:
    """Return `predictions` whose segmenters and HMM process only the searched strokes."""
    if predictions.segmentation is None:
        return predictions
    fragments, lattice, chosen = predictions.fragments, predictions.lattice, predictions.segmentation.chosen
    is_searched = _select_strokes(fragments.page, mask.searched)[fragments.stroke[chosen]]
    # The HMM's observation of a fragment depends on the two before it.
    chosen = chosen[is_searched | np.roll(is_searched, -1) | np.roll(is_searched, -2)]
    lattice = SegmentLattice(fragments, chosen, lattice.models, ()) if lattice and len(chosen) else None
    return replace(predictions, segmentation=FragmentSegmentation(fragments, chosen), lattice=lattice)


def mask_predictions(predictions: Predictions, mask: Mask, domain: Domain) -> tuple[Predictions, Bools]:
    """Return predictions by which only the searched ink is part of a symbol, and that ink per fragment."""
    fragments, evidence, parts = predictions.fragments, predictions.evidence, predictions.parts
    is_stroke_searched = _select_strokes(fragments.page, mask.searched)
    is_searched = is_stroke_searched[fragments.stroke]
    for symbol in mask.kept:
        if not mask.searched.isdisjoint(span.stroke for span in symbol.ink):
            is_searched[list(fragments.within(symbol.ink))] = False
    if parts:
        columns = [parts.labels.index(label) + 1 for label in domain.bulk_labels if label in parts.labels]
        non_symbol = np.eye(len(parts.labels) + 1)[max(columns, default=0)]
        parts = replace(parts, probabilities=np.where(is_searched[:, None], parts.probabilities, non_symbol))
    if roles := predictions.roles:
        no_role = np.eye(len(roles.labels) + 1)[0]
        roles = replace(roles, probabilities=np.where(is_searched[:, None], roles.probabilities, no_role))
    masked = replace(
        predictions,
        fragments=replace(fragments, is_drawing=fragments.is_drawing & is_stroke_searched),
        evidence=replace(
            evidence, writing=np.where(is_stroke_searched, evidence.writing, CERTAIN_WRITING_LOGIT)
        ),
        parts=parts,
        roles=roles,
    )
    return masked, is_searched


def _select_strokes(page: Page, file_strokes: Iterable[int]) -> Bools:
    is_selected, indices = np.zeros(len(page), dtype=bool), page.stroke_by_file_stroke
    is_selected[[indices[stroke] for stroke in file_strokes if stroke in indices]] = True
    return is_selected


def _find_drifted_strokes(mask: Mask, predictions: Predictions) -> Bools:
    page, summaries = predictions.fragments.page, summarize_strokes(predictions)
    rows = [
        mask.summaries.get(stroke, summaries[row]) for row, stroke in enumerate(page.file_stroke.tolist())
    ]
    has_drifted: Bools = np.abs(summaries - rows).max(axis=1) * page.lengths.clip(1) > MAX_PROBABILITY_DRIFT
    return has_drifted


def _has_same_ink(symbol: KeptSymbol, fragments: Fragments) -> bool:
    """Return whether `fragments`, which depend on the unit, still have boundaries where `symbol` ends."""
    ink = fragments.spans(fragments.within(symbol.ink))
    if ink == symbol.ink:
        return True
    reassigned = subtract_spans(ink, symbol.ink) + subtract_spans(symbol.ink, ink)
    return count_points(reassigned) <= MAX_REASSIGNED_FRACTION * count_points(symbol.ink)
