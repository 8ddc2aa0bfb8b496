"""Clusters the strokes that may be handwriting into words and phrases."""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.geometry.primitives.page import Page
from inklogic.models.evidence.strokes import StrokeEvidence, compute_logit

# Merge thresholds, as logits. Separate words can rejoin through their owner, but a wrong merge is final.
WORD_THRESHOLD = 2.5
PHRASE_THRESHOLD = 0.5

Blocks = dict[tuple[int | None, int | None], list[int]]  # the indices of words, by owner and phrase


class Word(NamedTuple):
    strokes: list[int]
    phrase: int  # shared by words that are probably one text


def find_words(evidence: StrokeEvidence) -> list[Word]:
    phrases = _cluster_strokes(evidence, PHRASE_THRESHOLD)
    phrase_of_stroke = {stroke: phrase for phrase, strokes in enumerate(phrases) for stroke in strokes}
    words = _cluster_strokes(evidence, WORD_THRESHOLD)
    return [Word(strokes, phrase_of_stroke[strokes[0]]) for strokes in words]


def merge_overlapping_phrases(blocks: Blocks, words: list[Word], page: Page) -> Blocks:
    """Return `blocks` with the phrases of one owner merged where their boxes overlap."""

    def measure_box(indices: list[int]) -> Floats:
        strokes = [stroke for index in indices for stroke in words[index].strokes]
        return np.array([page.low[strokes].min(axis=0), page.high[strokes].max(axis=0)])

    merged: Blocks = {}
    keys_by_owner = defaultdict[int | None, list[tuple[int | None, int | None]]](list)
    for key, indices in blocks.items():
        earlier_keys = keys_by_owner[key[0]] if key[0] is not None else []
        for earlier_key in earlier_keys:
            (low, high), (other_low, other_high) = measure_box(indices), measure_box(merged[earlier_key])
            if (low <= other_high).all() and (other_low <= high).all():
                merged[earlier_key] = sorted([*merged[earlier_key], *indices])
                break
        else:
            merged[key] = indices
            earlier_keys.append(key)
    return merged


def _cluster_strokes(evidence: StrokeEvidence, threshold: float) -> list[list[int]]:
    """Return clusters from greedy edge contraction, where an edge weighs its logit minus `threshold`."""
    clusters = {stroke: [stroke] for stroke in np.flatnonzero(evidence.may_be_writing).tolist()}
    edges: dict[int, dict[int, float]] = {stroke: {} for stroke in clusters}
    is_eligible = evidence.may_be_writing[evidence.pairs].all(axis=1)
    weights = compute_logit(evidence.affinity[is_eligible]) - threshold
    heap = []
    for (a, b), weight in zip(evidence.pairs[is_eligible].tolist(), weights.tolist(), strict=True):
        edges[a][b] = edges[b][a] = weight
        heap.append((-weight, a, b))
    heapq.heapify(heap)
    while heap and heap[0][0] < 0:
        negated_weight, a, b = heapq.heappop(heap)
        if a not in clusters or edges[a].get(b) != -negated_weight:  # a stale entry
            continue
        if len(edges[a]) < len(edges[b]):
            a, b = b, a
        clusters[a] += clusters.pop(b)
        for neighbor, weight in edges.pop(b).items():
            del edges[neighbor][b]
            if neighbor != a:
                edges[a][neighbor] = edges[neighbor][a] = edges[a].get(neighbor, 0) + weight
                heapq.heappush(heap, (-edges[a][neighbor], a, neighbor))
    return sorted(map(sorted, clusters.values()))
