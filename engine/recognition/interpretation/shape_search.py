"""Finds the primitives of the searched ink, and matches the strict forms to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from inklogic.core.arrays import (
    Bools,
    Floats,
    Ints,
    find_unique_rows,
    group_by_key,
    label_components,
    pack_groups,
)
from inklogic.core.proximity import find_overlapping_boxes
from inklogic.geometry.primitives.finder import FragmentMasks, find_primitives
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import STEP, Page
from inklogic.geometry.primitives.primitive import DEFAULT_LETTER_HEIGHT, KINDS, Primitive
from inklogic.geometry.relations.measures import MAX_REACH
from inklogic.geometry.relations.vocabulary import VOCABULARY
from inklogic.language.domain import Domain
from inklogic.matching.candidates import Candidate, build_candidates
from inklogic.matching.joins import SearchScope
from inklogic.matching.matcher import find_matches
from inklogic.recognition.interpretation.predictions import Predictions
from inklogic.recognition.interpretation.search_scopes import build_search_scopes
from inklogic.recognition.recognizer import Recognizer

MIN_WRITTEN_STROKES = 3
FRAGMENTS_PER_BLOCK = 2000  # a block's primitives are freed before the next is searched
MAX_JOIN_DISTANCE = VOCABULARY["near"].fails * MAX_REACH  # in units
BOX_GRID = 0.5  # boxes grow to this grid, so that a heap of small strokes has few pairs


def assign_blocks(fragments: Fragments) -> Ints:
    """Return each fragment's block index. No shape's parts can be joined across two blocks."""
    page = fragments.page
    if len(fragments) <= FRAGMENTS_PER_BLOCK:
        return np.zeros(len(fragments), dtype=int)
    drawn = np.flatnonzero(fragments.is_drawing)
    boxes = np.hstack([np.floor(page.low / BOX_GRID), np.ceil(page.high / BOX_GRID)])[drawn] * BOX_GRID
    distinct, inverse = find_unique_rows(boxes)
    near = np.column_stack(find_overlapping_boxes(boxes[distinct], boxes[distinct], MAX_JOIN_DISTANCE))
    pairs = drawn[np.vstack([distinct[near], np.column_stack([np.arange(len(drawn)), distinct[inverse]])])]
    return pack_groups(label_components(len(page), pairs)[fragments.stroke], FRAGMENTS_PER_BLOCK)


def match_masked_ink(
    form_masks: Sequence[Bools], predictions: Predictions, recognizer: Recognizer
) -> list[Candidate]:
    """Return the matches of each of the domain's joined forms within its (fragments,) mask."""
    domain, kind_masks = recognizer.domain, dict[str, Bools]()
    for form, mask in zip(domain.joined_forms, form_masks, strict=True):
        kind_masks |= {part.kind: mask | kind_masks.get(part.kind, False) for part in form.parts}
    if not (primitives := extract_primitives(predictions, domain, kind_masks)):
        return []
    scopes = build_search_scopes(form_masks, primitives, predictions, domain, recognizer.parameters)
    return _match_shapes(primitives, scopes, predictions.fragments, domain)


def match_inks(
    labels_by_ink: Mapping[frozenset[int], Collection[str]], predictions: Predictions, domain: Domain
) -> list[Candidate]:
    """Return the matches within each set of fragments that have one of its labels, without pruning."""
    primitives = extract_all_primitives(predictions, domain, frozenset[int]().union(*labels_by_ink))
    by_first_fragment = defaultdict(list)
    for index, primitive in enumerate(primitives):
        by_first_fragment[min(primitive.fragments)].append(index)
    masks = defaultdict[str, Bools](lambda: np.zeros(len(primitives), dtype=bool))
    for ink, labels in labels_by_ink.items():
        within = [
            index
            for fragment in ink
            for index in by_first_fragment[fragment]
            if primitives[index].fragments <= ink
        ]
        for label in labels:
            masks[label][within] = True
    scopes = [SearchScope(masks[form.label]) for form in domain.joined_forms]
    return _match_shapes(primitives, scopes, predictions.fragments, domain)


def _match_shapes(
    primitives: Sequence[Primitive], scopes: Sequence[SearchScope], fragments: Fragments, domain: Domain
) -> list[Candidate]:
    matches = find_matches(domain, fragments, primitives, scopes)
    return build_candidates(matches, fragments, domain.wiring is not None)


def extract_all_primitives(predictions: Predictions, domain: Domain, ink: Iterable[int]) -> list[Primitive]:
    """Return the primitives on the fragments `ink`, of the basic kinds and of each kind that a form has."""
    mask = np.zeros(len(predictions.fragments), dtype=bool)
    mask[list(ink)] = True
    kinds = [*KINDS, *(part.kind for form in domain.joined_forms for part in form.parts)]
    return extract_primitives(predictions, domain, dict.fromkeys(kinds, mask))


def extract_primitives(predictions: Predictions, domain: Domain, masks: FragmentMasks) -> list[Primitive]:
    """Return the primitives of each kind in `masks`, among the fragments that its mask selects."""
    fragments, evidence = predictions.fragments, predictions.evidence
    is_tangled = fragments.is_tangled
    primitives = find_primitives(
        fragments, lambda a, b: 0 if is_tangled[a] or is_tangled[b] else evidence.get_affinity(a, b), masks
    )
    if not any(
        constraint.name.endswith("-writing") for form in domain.forms for constraint in form.constraints
    ):
        return primitives
    heights = _measure_letter_heights(fragments.page, evidence.writing > 0)[fragments.stroke].tolist()
    return [primitive._replace(letter_height=heights[min(primitive.fragments)]) for primitive in primitives]


def _measure_letter_heights(page: Page, is_writing: Bools) -> Floats:
    """Return for each stroke the upper quartile of the heights of the written strokes in its zone."""
    heights, strokes = np.full(page.zone.max() + 1, DEFAULT_LETTER_HEIGHT), np.flatnonzero(is_writing)
    for group in group_by_key(page.zone[strokes], strokes):
        if len(group) >= MIN_WRITTEN_STROKES:
            heights[page.zone[group[0]]] = max(np.quantile((page.high - page.low)[group, 1], 0.75), STEP)
    return heights[page.zone]
