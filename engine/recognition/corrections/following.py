"""Lets a correction follow its symbol when strokes are erased, rewritten, redrawn or retraced."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from inklogic.core.arrays import Bools
from inklogic.core.spans import count_points
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.recognition.corrections.store import ROLES, Correction, InkReference, StrokeDigests
from inklogic.recognition.interpretation.scene import Scene

# A correction lapses below this share of its points. Just under half, for a symbol of two equal strokes.
MIN_REMAINING_SHARE = 0.4
MAX_REPLACEMENT_RATIO = 3.0  # of the length of new ink to that of the erased ink
MIN_CANDIDATE_COVERAGE = 0.8  # of the remaining ink
MIN_CANDIDATE_PROBABILITY = 0.5
CONTACT_SHARE = 0.08  # of a symbol's diagonal
MAX_CONTACT_DISTANCE = 0.12  # in units
MIN_RETRACE_LENGTH = 3  # in contact distances; shorter strokes may be letters, dots or arrowheads
MAX_OVERHANG = 0.7  # in line heights, of a stroke that is part of a word
MAX_WORD_GAP = 1.0  # in line heights, between a word and its rewritten first or last letter
REWRITTEN_SHARE = 0.6  # of the erased length; once this much is replaced, further strokes are new writing


def follow_corrections(scene: Scene, corrections: Sequence[Correction]) -> list[Correction]:
    """Return `corrections` with references to the page's present ink. A lapsed reference stays as it is."""
    fragments, domain = scene.fragments, scene.domain
    digests = StrokeDigests(fragments.page.zones.sketch)
    readable = {span.stroke for span in fragments.spans(range(len(fragments)))}

    def find_fragments(reference: InkReference) -> frozenset[int]:
        spans = digests.find_remaining_spans(reference)
        return fragments.within(spans) if all(span.stroke in readable for span in spans) else frozenset()

    reserved = {fragment for correction in corrections for fragment in find_fragments(correction.ink)}

    def follow_reference(correction: Correction, name: str, reference: InkReference) -> InkReference:
        if not (ink := find_fragments(reference)):
            return reference
        share = count_points(digests.find_remaining_spans(reference)) / sum(
            last - first + 1 for *_, first, last in reference
        )
        if share < MIN_REMAINING_SHARE:
            return reference
        erased_length, followed = fragments.length(ink) * (1 / share - 1), ink
        if name == "ink" and correction.label in domain.symbol_labels:
            followed = _follow_symbol(scene, ink, erased_length, reserved)
        elif name == "ink" and is_about_writing(scene, correction, ink):
            followed = _follow_writing(scene, ink, erased_length, reserved)
        elif name in ROLES and erased_length:
            followed = _follow_symbol(scene, ink, erased_length, ())
        if name == "ink" and correction.label:
            reserved.update(followed)
        return (
            reference
            if share == 1 and followed == ink
            else digests.create_reference(fragments.spans(followed))
        )

    def follow_correction(correction: Correction) -> Correction:
        references = correction.ink_references
        followed: dict[str, Any] = {
            name: follow_reference(correction, name, references[name]) for name in references
        }
        return replace(correction, **followed)

    return list(map(follow_correction, corrections))


def is_about_writing(scene: Scene, correction: Correction, ink: frozenset[int]) -> bool:
    if not scene.domain.writing or correction.endpoints:
        return False
    if correction.label is not None:
        return correction.label == scene.domain.writing.label
    return bool(
        scene.predictions.evidence.get_writing_probabilities(scene.fragments.strokes(ink)).mean() > 0.5
    )


def remove_stale_roles(correction: Correction, digests: StrokeDigests) -> Correction:
    references = correction.ink_references
    stale_fields: dict[str, Any] = {
        role: None
        for role in ROLES
        if role in references and digests.resolve_reference(references[role]) is None
    }
    return replace(correction, **stale_fields)


def _follow_symbol(
    scene: Scene, ink: frozenset[int], erased_length: float, reserved: Collection[int]
) -> frozenset[int]:
    """Return `ink` with the strokes that replace its erased part or retrace it, except `reserved`."""
    fragments = scene.fragments
    outline = shapely.multilinestrings(fragments.geometry[sorted(ink)])
    low, high = shapely.bounds(outline).reshape(2, 2)
    tolerance = min(MAX_CONTACT_DISTANCE, CONTACT_SHARE * float(np.hypot(*(high - low))))
    if erased_length:
        max_length = MAX_REPLACEMENT_RATIO * erased_length
        ink |= _find_completion(scene, ink, max_length, reserved) or _find_bridges(
            fragments, ink, max_length, 2 * tolerance, reserved
        )
        outline = shapely.multilinestrings(fragments.geometry[sorted(ink)])
    corridor = shapely.buffer(outline, tolerance)
    retraces = [
        run
        for run in _list_free_strokes(
            fragments, shapely.dwithin(fragments.geometry, outline, tolerance), reserved
        )
        if fragments.length(run) > MIN_RETRACE_LENGTH * tolerance
        and shapely.covers(corridor, fragments.geometry[run]).all()
    ]
    return ink.union(*retraces)


def _list_free_strokes(fragments: Fragments, is_near: Bools, reserved: Collection[int]) -> list[range]:
    """Return the fragments of each stroke that has one where `is_near`, and none in `reserved`."""
    runs = (fragments.of_stroke[stroke] for stroke in fragments.strokes(np.flatnonzero(is_near).tolist()))
    return [run for run in runs if not any(fragment in reserved for fragment in run)]


def _find_completion(
    scene: Scene, ink: frozenset[int], max_length: float, reserved: Collection[int]
) -> frozenset[int]:
    """Return the other fragments of the likeliest candidate, of any label, that contains most of `ink`."""
    measure_length, best, best_probability = (
        scene.fragments.length,
        frozenset[int](),
        MIN_CANDIDATE_PROBABILITY,
    )
    for index in scene.shortlist:
        candidate_ink, probability = (
            scene.candidates[index].fragments,
            scene.appearances[index].label_probability or 0,
        )
        if probability > best_probability and not candidate_ink.isdisjoint(ink):
            added = frozenset(fragment for fragment in candidate_ink - ink if fragment not in reserved)
            covers_ink = measure_length(candidate_ink & ink) >= MIN_CANDIDATE_COVERAGE * measure_length(ink)
            if covers_ink and 0 < measure_length(added) <= max_length:
                best, best_probability = added, probability
    return best


def _find_bridges(
    fragments: Fragments, ink: frozenset[int], max_length: float, tolerance: float, reserved: Collection[int]
) -> frozenset[int]:
    """Return the fragments of the strokes that start and end at the ends of `ink`."""
    tips = shapely.multipoints(np.concatenate([fragments.path(run)[[0, -1]] for run in fragments.runs(ink)]))
    return frozenset(
        fragment
        for run in _list_free_strokes(
            fragments, shapely.dwithin(fragments.geometry, tips, tolerance), reserved
        )
        if tolerance < fragments.length(run) <= max_length
        and shapely.dwithin(shapely.points(fragments.path(run)[[0, -1]]), tips, tolerance).all()
        for fragment in run
    )


def _follow_writing(
    scene: Scene, ink: frozenset[int], erased_length: float, reserved: Collection[int]
) -> frozenset[int]:
    """Return `ink` with the writing inside its box, and as much beside it as replaces erased letters."""
    fragments, may_be_writing = scene.fragments, scene.predictions.evidence.may_be_writing
    low, high = shapely.total_bounds(fragments.geometry[sorted(ink)]).reshape(2, 2)
    height = high[1] - low[1]
    reach = np.array([erased_length + MAX_OVERHANG * height, MAX_OVERHANG * height])
    region = shapely.box(*(low - reach), *(high + reach))
    is_near = shapely.intersects(region, fragments.geometry) & may_be_writing[fragments.stroke]
    boxes = {
        run: shapely.total_bounds(fragments.geometry[run]).reshape(2, 2)
        for run in _list_free_strokes(fragments, is_near, reserved)
        if shapely.covers(region, fragments.geometry[run]).all()
    }

    def measure_gap(run: range) -> float:
        """Return the horizontal distance of the stroke's center outside the box; 0 inside it."""
        return float(max(0, low[0] - boxes[run][:, 0].mean(), boxes[run][:, 0].mean() - high[0]))

    budget = REWRITTEN_SHARE * erased_length
    pending = [run for run, box in boxes.items() if low[1] <= box[:, 1].mean() <= high[1]]
    while pending:
        run = min(pending, key=measure_gap)
        if measure_gap(run) > (MAX_WORD_GAP * height if budget > 0 else 0):
            break
        pending.remove(run)
        ink, budget = ink.union(run), budget - fragments.length(run)
        low[0], high[0] = min(low[0], boxes[run][0, 0]), max(high[0], boxes[run][1, 0])
    return ink
