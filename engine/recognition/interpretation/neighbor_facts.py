"""Encodes proximity: link ends near symbols, words near symbols and wires, and symbols inside symbols."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from inklogic.core.arrays import (
    Bools,
    Floats,
    Geometries,
    Ints,
    collect_geometries,
    concatenate_ranges,
    mask_top_k,
    measure_box_sides,
    min_by,
)
from inklogic.core.proximity import find_neighbors
from inklogic.core.solver.terms import format_pool, to_hundredths
from inklogic.language.expander import ANY_NODE
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene

# Distances are in units.
MAX_END_DISTANCE = 1.0
END_RAY_LENGTH = 0.8
MAX_TEXT_DISTANCE = 1.0
MAX_SYMBOL_GAP = 1.0
MAX_TIP_DETOUR = 15  # in hundredths of a unit
MIN_INSIDE_PERCENT = 15
MIN_ENCLOSED_FRACTION = 0.85
MAX_INNER_AREA_RATIO = 0.9
MAX_NEIGHBORS = 6  # links, and as many nodes, for each link end or word


def generate_neighbor_facts(scene: Scene) -> Iterator[Fact]:
    shortlist = _ShortlistGeometry(scene)
    yield from shortlist.generate_link_end_facts()
    if scene.words:
        yield from shortlist.generate_word_facts()
    if scene.domain.context.has_containment:
        yield from shortlist.generate_enclosure_facts()
    if scene.domain.context.proximity_expectations:
        yield from shortlist.generate_gap_facts()


class _ShortlistGeometry:
    """The geometry of the shortlisted candidates. Arrays are indexed by position in the shortlist."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.indices = scene, scene.shortlist
        self.candidates = [scene.candidates[index] for index in scene.shortlist]
        self.inks = [candidate.fragments for candidate in self.candidates]
        self.outlines, self.hulls = scene.outlines
        self.is_link = np.array([found.label in scene.domain.links for found in self.candidates], dtype=int)
        self.first_stroke = scene.fragments.stroke[list(map(min, self.inks))].tolist()
        first_positions: dict[frozenset[int], int] = {}
        ink_ids = [
            position if self.is_link[position] else first_positions.setdefault(ink, position)
            for position, ink in enumerate(self.inks)
        ]
        self.ink_ids = np.array(ink_ids, dtype=int)  # equal for nodes on the same ink
        # Without this penalty, poor matches and letters would displace the likely neighbor.
        is_letter = scene.predictions.evidence.writing[self.first_stroke] > 0
        self.penalty = is_letter + np.array([candidate.rank / 500 for candidate in self.candidates])

    def _select_nearest(self, queries: Ints, positions: Ints, distances: Floats) -> Bools:
        """Return which (query, candidate) pairs to keep. Nodes on the same ink count as one neighbor."""
        groups = 2 * queries + self.is_link[positions]
        keys = groups * len(self.ink_ids) + self.ink_ids[positions]
        _, first, neighbors = np.unique(keys, return_index=True, return_inverse=True)
        ranks = min_by(neighbors, distances + self.penalty[positions], len(first))
        return mask_top_k(groups[first], ranks, MAX_NEIGHBORS)[neighbors]

    def generate_link_end_facts(self) -> Iterator[Fact]:
        ends = [(link, end) for link in np.flatnonzero(self.is_link).tolist() for end in ("source", "target")]
        if not ends:
            return
        ports = np.array([self.candidates[link].ports[end][:2] for link, end in ends]).reshape(-1, 2, 2)
        tips, inward = ports[:, 0], ports[:, 1]
        points, links = shapely.points(tips), self.scene.domain.links
        end_labels = {label for link in links.values() for labels in link.ends.values() for label in labels}
        eligible = np.flatnonzero(
            [candidate.label in end_labels or candidate.label not in links for candidate in self.candidates]
        )
        queries, hits, distances = find_neighbors(points, self.outlines[eligible], MAX_END_DISTANCE)
        positions = eligible[hits]
        is_disjoint = [
            self.inks[ends[query][0]].isdisjoint(self.inks[position])
            for query, position in zip(queries.tolist(), positions.tolist(), strict=True)
        ]
        queries, positions, distances = queries[is_disjoint], positions[is_disjoint], distances[is_disjoint]
        is_kept = self._select_nearest(queries, positions, distances)
        queries, positions = queries[is_kept], positions[is_kept]
        rays = shapely.linestrings(np.stack([tips, tips - END_RAY_LENGTH * inward], axis=1))
        ray_distances = to_hundredths(shapely.distance(rays[queries], self.outlines[positions]))
        for query, other, distance, ray_distance in zip(
            queries.tolist(),
            positions.tolist(),
            to_hundredths(distances[is_kept]),
            ray_distances,
            strict=True,
        ):
            link, end = ends[query]
            text = (
                f"end_distance({self.indices[link]},{end},{self.indices[other]},{distance},{ray_distance})."
            )
            yield Fact(text, [self.first_stroke[link], self.first_stroke[other]])

    def generate_enclosure_facts(self) -> Iterator[Fact]:
        nodes = np.flatnonzero(self.is_link == 0)
        hulls = self.hulls[nodes]
        inners, outers = shapely.STRtree(hulls).query(hulls, "intersects")
        areas = shapely.area(hulls)
        is_smaller = areas[inners] < MAX_INNER_AREA_RATIO * areas[outers]
        inners, outers = inners[is_smaller], outers[is_smaller]
        is_inside = (
            _measure_inside_fraction(self.outlines[nodes], inners, hulls[outers]) > MIN_ENCLOSED_FRACTION
        )
        for outer, inner in zip(nodes[outers[is_inside]], nodes[inners[is_inside]], strict=True):
            if self.inks[outer].isdisjoint(self.inks[inner]):
                text = f"encloses({self.indices[outer]},{self.indices[inner]})."
                yield Fact(text, [self.first_stroke[outer], self.first_stroke[inner]])

    def generate_gap_facts(self) -> Iterator[Fact]:
        """Yield the gaps between the candidates that a `touches` or `near` expectation relates."""
        labels = np.array([candidate.label for candidate in self.candidates], dtype=str)

        def select(kinds: Sequence[str]) -> Ints:
            return np.flatnonzero(np.isin(labels, kinds) | ((self.is_link == 0) & (ANY_NODE in kinds)))

        pairs: set[tuple[int, int]] = set()
        for expectation in self.scene.domain.context.proximity_expectations:
            subjects, others = select(expectation.kinds), select(expectation.others)
            tree = shapely.STRtree(self.outlines[others])
            queries, hits = tree.query(self.outlines[subjects], "dwithin", MAX_SYMBOL_GAP)
            pairs.update(zip(subjects[queries].tolist(), others[hits].tolist(), strict=True))
        for subject, other in sorted(pairs):
            if self.inks[subject].isdisjoint(self.inks[other]):
                gap = round(100 * self.outlines[subject].distance(self.outlines[other]))
                text = f"symbol_gap({self.indices[subject]},{self.indices[other]},{gap})."
                yield Fact(text, [self.first_stroke[subject], self.first_stroke[other]])

    def generate_word_facts(self) -> Iterator[Fact]:
        words, fragments = self.scene.words, self.scene.fragments
        word_inks = collect_geometries(fragments.page.geometry, [word.strokes for word in words])
        sizes = to_hundredths(measure_box_sides(word_inks).max(axis=1))
        phrase_starts: dict[int, int] = {}
        for index, ((strokes, phrase), size) in enumerate(zip(words, sizes, strict=True)):
            text = (
                f"word({index},{size}). in_word({index},{format_pool(strokes)}). in_phrase({index},{phrase})."
            )
            yield Fact(text, [phrase_starts.setdefault(phrase, strokes[0]), *strokes])
        if self.scene.domain.wiring:
            yield from _generate_word_wire_facts(self.scene, word_inks)

        queries, positions, hull_distances = find_neighbors(word_inks, self.hulls, MAX_TEXT_DISTANCE)
        # A loose candidate that includes part of the word would displace the symbol beside the word.
        loose_strokes = [
            set(fragments.strokes(candidate.fragments) if candidate.match and candidate.match.whole else ())
            for candidate in self.candidates
        ]
        is_disjoint = [
            loose_strokes[position].isdisjoint(words[query].strokes)
            for query, position in zip(queries.tolist(), positions.tolist(), strict=True)
        ]
        queries, positions = queries[is_disjoint], positions[is_disjoint]
        distances = shapely.distance(word_inks[queries], self.outlines[positions])
        is_inside = (hull_distances[is_disjoint] == 0) & (self.is_link[positions] == 0)
        is_kept = self._select_nearest(queries, positions, np.where(is_inside, 0, distances))
        queries, positions = queries[is_kept], positions[is_kept]
        percents = to_hundredths(_measure_inside_fraction(word_inks, queries, self.hulls[positions]))
        for word, other, distance, percent in zip(
            queries.tolist(), positions.tolist(), to_hundredths(distances[is_kept]), percents, strict=True
        ):
            strokes = [words[word].strokes[0], self.first_stroke[other]]
            if distance <= 100 * MAX_TEXT_DISTANCE:
                yield Fact(f"word_distance({word},{self.indices[other]},{distance}).", strokes)
            if percent >= MIN_INSIDE_PERCENT:
                yield Fact(f"word_inside({word},{self.indices[other]},{percent}).", strokes)


def _generate_word_wire_facts(scene: Scene, word_inks: Geometries) -> Iterator[Fact]:
    fragments = scene.fragments
    drawn = np.flatnonzero(scene.predictions.evidence.writing[fragments.stroke] < 0)
    words, hits, distances = find_neighbors(word_inks, fragments.geometry[drawn], MAX_TEXT_DISTANCE)
    pairs = zip(words.tolist(), fragments.stroke[drawn[hits]].tolist(), strict=True)
    is_other = np.array([stroke not in scene.words[word].strokes for word, stroke in pairs], dtype=bool)
    words, hits, distances = words[is_other], hits[is_other], distances[is_other]
    is_kept = mask_top_k(words, distances, MAX_NEIGHBORS // 2)
    for word, fragment, distance in zip(
        words[is_kept], drawn[hits[is_kept]], to_hundredths(distances[is_kept]), strict=True
    ):
        strokes = [scene.words[word].strokes[0], fragments.stroke[fragment]]
        yield Fact(f"word_distance({word},wire({fragment}),{distance}).", strokes)
        tips = shapely.multipoints(fragments.ends[fragment, fragments.ends_stroke[fragment]])
        if 100 * shapely.distance(tips, word_inks[word]) < distance + MAX_TIP_DETOUR:
            yield Fact(f"word_at_tip({word},{fragment}).", strokes)


def _measure_inside_fraction(inks: Geometries, indices: Ints, polygons: Geometries) -> Floats:
    """Return, for each i, the fraction of the points of `inks[indices[i]]` that are in `polygons[i]`."""
    points, owners = shapely.get_coordinates(inks, return_index=True)
    counts = np.bincount(owners)
    point_indices, pairs = concatenate_ranges((np.cumsum(counts) - counts)[indices], counts[indices])
    shapely.prepare(polygons)
    is_inside = shapely.contains_xy(polygons[pairs], *points[point_indices].T)
    fractions: Floats = np.bincount(pairs, is_inside, len(indices)) / counts[indices]
    return fractions
