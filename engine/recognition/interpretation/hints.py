"""Evidence from the file and its layout, which models fitted on single freehand diagrams lack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, norm
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import STEP, Page
from inklogic.matching.candidates import Candidate
from inklogic.models.evidence.spatial import Appearance
from inklogic.models.evidence.strokes import CERTAIN_DRAWING_LOGIT, WRITING, StrokeEvidence
from inklogic.models.evidence.writing_bounds import are_attached_at_both_ends
from inklogic.recognition.interpretation.regions import Fact

NOTES_WRITING_LOGIT = 3.0
ROLE_PROBABILITY_FLOOR = 0.1
CERTAIN_AFFINITY = 0.999
MAX_HEAD_TO_SHAFT_RATIO = 0.5
MIN_ROUTED_WIRE_LENGTH, MIN_SIDE_LENGTH, MAX_WIRE_END_GAP = 4.0, 0.8, 0.3  # in units
MAX_WIRE_SLOPE, MIN_SIDE_STRAIGHTNESS = 0.25, 0.95
ROUTED_WIRE_PROBABILITY = 0.85
MAX_EXACT_MATCH_COST, MIN_EXACT_MATCH_PROBABILITY = 30, 0.5


def apply_file_hints(evidence: StrokeEvidence, page: Page) -> StrokeEvidence:
    """Return `evidence` with ink in notes more likely to be writing, and ready-made shapes never writing."""
    is_ready_made, roles = page.is_ready_made, evidence.roles
    writing = evidence.writing + NOTES_WRITING_LOGIT * np.isin(page.zone, page.zones.notes)
    if not is_ready_made.any():
        return replace(evidence, writing=writing)
    if roles is not None:
        weights = (roles + ROLE_PROBABILITY_FLOOR) * (np.arange(roles.shape[1]) != WRITING)
        roles = np.where(is_ready_made[:, None], weights / weights.sum(axis=1, keepdims=True), roles)
    writing = np.where(is_ready_made, 2 * CERTAIN_DRAWING_LOGIT, writing)
    return replace(evidence, writing=writing, roles=roles, affinity=_override_affinities(evidence, page))


def _is_ready_made_outline(page: Page) -> Bools:
    is_outline: Bools = page.is_ready_made & (norm(page.ends[:, 0] - page.ends[:, 1]) < STEP / 10)
    return is_outline


def _override_affinities(evidence: StrokeEvidence, page: Page) -> Floats:
    """Return affinities that join a ready-made arrowhead only to its shaft, and an outline to nothing."""
    shaft, head = evidence.pairs.T
    is_outline = _is_ready_made_outline(page)
    is_at_end = shapely.dwithin(shapely.points(page.ends[shaft]), page.geometry[head, None], STEP).any(axis=1)
    is_arrow = (
        page.is_ready_made[evidence.pairs].all(axis=1)
        & ~is_outline[shaft]
        & np.isin(head - shaft, (1, 2))
        & (page.extents[head] < MAX_HEAD_TO_SHAFT_RATIO * page.extents[shaft])
        & is_at_end
    )
    is_complete = is_outline | np.isin(np.arange(len(page)), evidence.pairs[is_arrow])
    affinities = np.where(is_complete[evidence.pairs].any(axis=1), 1 - CERTAIN_AFFINITY, evidence.affinity)
    return np.where(is_arrow, CERTAIN_AFFINITY, affinities)


def boost_routed_wires(wire_probabilities: Floats, fragments: Fragments) -> Floats:
    """Return the probabilities with a floor on the straight sides of a long stroke attached at both ends.

    The model takes a wire that turns several corners for a frame, since its training ink has few of them.
    """
    page = fragments.page
    long_strokes = np.flatnonzero(page.lengths > MIN_ROUTED_WIRE_LENGTH)
    is_attached = are_attached_at_both_ends(page, long_strokes, MAX_WIRE_END_GAP)
    dx, dy = np.abs(fragments.chords).T
    is_side = (np.minimum(dx, dy) < MAX_WIRE_SLOPE * np.maximum(dx, dy)) & (
        fragments.lengths > MIN_SIDE_LENGTH
    )
    is_side &= np.isin(fragments.stroke, long_strokes[is_attached])
    is_side &= np.hypot(dx, dy) > MIN_SIDE_STRAIGHTNESS * fragments.lengths
    return np.where(is_side, np.maximum(wire_probabilities, ROUTED_WIRE_PROBABILITY), wire_probabilities)


def boost_exact_matches(
    appearances: list[Appearance], candidates: Sequence[Candidate], fragments: Fragments
) -> list[Appearance]:
    """Return scores with a floor for exact matches of ready-made ink, which the scorer was not fitted on."""
    ready_made = frozenset(np.flatnonzero(fragments.page.is_ready_made[fragments.stroke]).tolist())

    def boost_score(appearance: Appearance, candidate: Candidate) -> Appearance:
        if appearance.label_probability is None or candidate.is_cut or not candidate.fragments <= ready_made:
            return appearance
        if candidate.rank > MAX_EXACT_MATCH_COST:
            return appearance
        return Appearance(max(appearance.label_probability, MIN_EXACT_MATCH_PROBABILITY), *appearance[1:])

    return list(map(boost_score, appearances, candidates, strict=True))


def generate_ready_made_facts(page: Page) -> Iterator[Fact]:
    is_outline = _is_ready_made_outline(page)
    for stroke in np.flatnonzero(page.is_ready_made).tolist():
        yield Fact(f"ready_made({stroke},{'closed' if is_outline[stroke] else 'open'}).", [stroke])
