"""Split a row or column of names, such as `a b c` over three wires, into one text for each wire."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Ints, collect_geometries, measure_box_sides
from inklogic.models.handwriting.model import load_model
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

CONTACT_DISTANCE = 0.04  # in page units
MAX_DISTANCE_RATIO = 1.5
"""A wire's end is available to the nearest text, and to others that are at most this much farther."""

# Distances are in character sizes: the median extent of the clusters of strokes.
MAX_TIP_DISTANCE = 2.5
MAX_TIP_OFFSET = 1.3
"""Along the row, between a name's centre and its wire's end."""
MIN_WORD_GAP = 0.35
"""Closer letters stay together if they spell a word."""
MAX_STROKE_COUNT = 60
_UNREACHABLE = 1e6


def split_name_rows(solution: Solution) -> Solution:
    """Return `solution` with each text that spans the free ends of several wires split among them."""
    scene, fragments = solution.scene, solution.scene.fragments
    if not (scene.domain.wiring and scene.domain.writing):
        return solution
    texts = [symbol for symbol in solution.solved_symbols.values() if symbol.words]
    if not any(len(fragments.strokes(text.fragments)) > 1 for text in texts):
        return solution
    tips, tip_fragments = _find_free_tips(solution, texts)
    inks = collect_geometries(fragments.geometry, [text.fragments for text in texts])
    sizes = measure_box_sides(inks).min(axis=1)
    points = shapely.points(tips)
    text_indices, tip_indices = shapely.STRtree(points).query(
        inks, "dwithin", distance=3 * MAX_TIP_DISTANCE * sizes
    )
    distances = shapely.distance(inks[text_indices], points[tip_indices])
    nearest_distances = np.full(len(tips), np.inf)
    np.minimum.at(nearest_distances, tip_indices, distances)
    is_available = distances <= MAX_DISTANCE_RATIO * nearest_distances[tip_indices]
    candidate_tips = defaultdict(list)
    for text_index, tip_index in zip(
        text_indices[is_available].tolist(), tip_indices[is_available], strict=True
    ):
        candidate_tips[text_index].append(tip_index)
    named_wires: dict[int, int] = {}
    for text_index, indices in candidate_tips.items():
        if len(indices) < 2 or solution.is_corrected(texts[text_index]):
            continue
        strokes = fragments.strokes(texts[text_index].fragments)
        paths = [fragments.path(fragments.of_stroke[stroke]) for stroke in strokes]
        # Both ends of one stroke are the same wire, whichever of its fragments they are on.
        wire_strokes = fragments.stroke[tip_fragments[indices]].tolist()
        fragment_by_stroke = dict(zip(wire_strokes, tip_fragments[indices].tolist(), strict=True))
        for name, wire_stroke in split_wire_names(
            paths, tips[indices], wire_strokes, scene.method.transcribe
        ):
            named_wires |= {strokes[index]: fragment_by_stroke[wire_stroke] for index in name}
    return replace(solution, named_wires=named_wires) if named_wires else solution


def _find_free_tips(solution: Solution, texts: Sequence[SolvedSymbol]) -> tuple[Floats, Ints]:
    """Return the wire strokes' ends that touch no other drawing, as (tip_count, 2), and their fragments."""
    fragments = solution.scene.fragments
    wires = np.array(solution.wire_fragments, dtype=int)
    rows, ends = np.nonzero(fragments.ends_stroke[wires])
    tips, tip_fragments = fragments.ends[wires[rows], ends], wires[rows]
    drawn = np.setdiff1d(np.arange(len(fragments)), [index for text in texts for index in text.fragments])
    tip, other = shapely.STRtree(fragments.geometry[drawn]).query(
        shapely.points(tips), "dwithin", distance=CONTACT_DISTANCE
    )
    is_free = np.ones(len(tips), dtype=bool)
    is_free[tip[fragments.stroke[drawn[other]] != fragments.stroke[tip_fragments[tip]]]] = False
    return tips[is_free], tip_fragments[is_free]


def split_wire_names(
    strokes: Sequence[Floats], tips: Floats, tip_wires: Sequence[int], may_transcribe: bool
) -> list[tuple[list[int], int]]:
    """Return (stroke indices, wire) for each name in one text, or [] if it is a single label.

    `tips` is (tip_count, 2): the ends of nearby wires, each belonging to the wire in `tip_wires`. Unless
    `may_transcribe`, only widely spaced names are split.
    """
    if not (2 <= len(strokes) <= MAX_STROKE_COUNT and len(set(tip_wires)) >= 2):
        return []
    boxes = np.array([(stroke[:, :2].min(axis=0), stroke[:, :2].max(axis=0)) for stroke in strokes])
    for axis in (0, 1):
        names, gap = _assign_clusters(boxes, tips, tip_wires, axis)
        if len(names) > 1 and (
            gap >= MIN_WORD_GAP or (may_transcribe and _reads_as_names(strokes, names, axis))
        ):
            return names
    return []


def _cluster_strokes(boxes: Floats, axis: int) -> list[list[int]]:
    """Group the strokes whose extents along `axis` overlap. A dot joins the nearest group."""
    sizes = (boxes[:, 1] - boxes[:, 0]).max(axis=1)
    is_dot = sizes < 0.25 * sizes.max()
    clusters: list[list[int]] = []
    edge = -np.inf
    for index in sorted(np.flatnonzero(~is_dot).tolist(), key=lambda index: boxes[index, 0, axis]):
        low, high = boxes[index, :, axis]
        if low + 0.1 * (high - low) > edge:
            clusters.append([])
        clusters[-1].append(index)
        edge = max(edge, high)
    centers = boxes.mean(axis=1)[:, axis]
    cluster_centers = np.array([centers[cluster].mean() for cluster in clusters])
    for index in np.flatnonzero(is_dot).tolist():
        clusters[np.abs(cluster_centers - centers[index]).argmin()].append(index)
    return clusters


def _assign_clusters(
    boxes: Floats, tips: Floats, tip_wires: Sequence[int], axis: int
) -> tuple[list[tuple[list[int], int]], float]:
    """Return the names along `axis` with their wires, and the smallest gap between two names."""
    clusters = _cluster_strokes(boxes, axis)
    low = np.array([boxes[cluster, 0].min(axis=0) for cluster in clusters])
    high = np.array([boxes[cluster, 1].max(axis=0) for cluster in clusters])
    sides: Floats = high - low
    extents: Floats = np.maximum(sides[:, 1], sides[:, 0] * (axis == 0))
    size = float(np.median(extents)) or 1.0
    centers = (low + high) / 2
    offsets = np.abs(centers[:, None, axis] - tips[:, axis]) / size
    gaps: Floats = np.maximum(low[:, None] - tips, tips - high[:, None])
    across = gaps[..., 1 - axis] / size
    # A wire that ends level with the row is beside one label; it cannot belong to one name of several.
    costs = np.where((across > -0.15) & (across < MAX_TIP_DISTANCE), offsets**2 + 0.3 * across, _UNREACHABLE)
    nearest = _match_tips(costs, np.argsort(tips[:, axis]))
    groups = [
        list(group)
        for _, group in groupby(range(len(clusters)), lambda index: tip_wires[int(nearest[index])])
    ]
    wires = [tip_wires[nearest[group[0]]] for group in groups]
    if costs.min(axis=1).max() >= _UNREACHABLE or len(set(wires)) < max(len(wires), 2):
        return [], 0.0
    for group in groups:
        if abs(centers[group, axis].mean() - tips[nearest[group[0]], axis]) > MAX_TIP_OFFSET * size:
            return [], 0.0
    gap = min(low[group[0], axis] - high[group[0] - 1, axis] for group in groups[1:]) / size
    names = [sorted(index for cluster in group for index in clusters[cluster]) for group in groups]
    return list(zip(names, wires, strict=True)), float(gap)


def _match_tips(costs: Floats, order: Ints) -> Ints:
    """Return a tip for each cluster: distinct and in `order` if enough are in range, or else the nearest."""
    ordered_costs = np.where(costs < MAX_TIP_OFFSET**2 + 0.3 * MAX_TIP_DISTANCE, costs, np.inf)[:, order]
    totals = [ordered_costs[0]]  # totals[i][j] is the least cost of clusters 0 to i, with cluster i at tip j
    for row in ordered_costs[1:]:
        totals.append(row + np.concatenate([[np.inf], np.minimum.accumulate(totals[-1])[:-1]]))
    if not np.isfinite(totals[-1]).any():
        nearest: Ints = costs.argmin(axis=1)
        return nearest
    positions = [len(order)]
    for row in reversed(totals):
        positions.append(int(row[: positions[-1]].argmin()))
    matched: Ints = order[positions[:0:-1]]
    return matched


def _reads_as_names(strokes: Sequence[Floats], names: list[tuple[list[int], int]], axis: int) -> bool:
    """Return whether the parts are distinct names, and the row as a whole is not a word."""
    model = load_model()
    labels = model.decode_labels([strokes, *([strokes[index] for index in indices] for indices, _ in names)])
    whole, *parts = (label.hypotheses[0].text.lower() if label.hypotheses else "" for label in labels)
    if len(set(parts)) < len(parts) or not all(part[:1].isalpha() for part in parts):
        return False
    is_alphabetical = all(part[0] == chr(ord(parts[0][0]) + index) for index, part in enumerate(parts))
    return (
        axis == 1
        or is_alphabetical
        or not (model.language_model.has_word(whole) or len(whole) != len("".join(parts)))
    )
