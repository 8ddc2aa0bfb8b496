"""Candidates for loosely matched shapes, each on one cluster of stroke sections."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from inklogic.core.arrays import Bools
from inklogic.core.errors import LimitError
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.geometry.primitives.page import Page
from inklogic.language.compiler import scale_cost
from inklogic.language.domain import Domain
from inklogic.matching.beam import get_beam_searches
from inklogic.matching.candidates import Candidate
from inklogic.matching.clusters import Cluster, find_clusters
from inklogic.matching.grade_cache import MISSING, states_to_bindings
from inklogic.matching.matcher import Match
from inklogic.matching.perception.settings import get_perception_rules
from inklogic.matching.ports import Port, build_ports
from inklogic.matching.similar_clusters import find_similar_clusters
from inklogic.matching.whole import WholeMatch
from inklogic.matching.whole_matcher import WholeMatcher

EXTRA_STROKES = 3
MAX_UNUSED_FRACTION = 0.45


def generate_loose_candidates(
    domain: Domain,
    fragments: Fragments,
    is_drawing: Bools,
    use_embedding: bool,
    predicted: set[frozenset[int]],
) -> Iterator[Candidate]:
    """Yield the matches on the clusters that geometry suggests, and on the `predicted` ones."""
    part_counts = {
        index: sum(3 * part.min_count or 1 for part in form.parts)
        for index, form in enumerate(domain.forms)
        if form.is_loose
    }
    with_examples = [index for index in part_counts if use_embedding and domain.forms[index].examples]
    described = {index: part_counts[index] for index in sorted(part_counts.keys() - with_examples)}
    if with_examples:
        max_count = max(map(part_counts.__getitem__, with_examples)) + EXTRA_STROKES
        clusters = find_clusters(fragments, is_drawing, max_count, True, domain.wiring is not None, predicted)
        yield from _match_by_embedding(domain, fragments, clusters)
    if described:
        for cluster in find_clusters(
            fragments, is_drawing, max(described.values()) + EXTRA_STROKES, predicted=predicted
        ):
            yield from _match_by_description(domain, fragments, cluster, described)


def _match_by_embedding(domain: Domain, fragments: Fragments, clusters: list[Cluster]) -> Iterator[Candidate]:
    for ink, context, similar_forms in find_similar_clusters(domain, fragments, clusters):
        if matcher := _build_matcher(domain, fragments, ink):
            for form, similarity, commonness in similar_forms:
                matches = matcher.find_matches(get_beam_searches(domain)[form], similarity)
                if domain.forms[form].label in domain.links:
                    matches = [match for match in matches if match.has_all_ports]
                if best := min(
                    matches, key=lambda match: (not match.has_all_ports, match.fit_error), default=None
                ):
                    yield _build_candidate(
                        replace(best, context=context, commonness=commonness), ink, fragments
                    )


def _match_by_description(
    domain: Domain, fragments: Fragments, cluster: Cluster, part_counts: dict[int, int]
) -> Iterator[Candidate]:
    """Yield candidates on `cluster` for the forms that are keys of `part_counts`."""
    ink = frozenset[int]().union(*cluster)
    form_indices = [index for index, count in part_counts.items() if len(cluster) <= count + EXTRA_STROKES]
    if form_indices and (matcher := _build_matcher(domain, fragments, ink)):
        for index in form_indices:
            if matcher.count_part_difference(domain.forms[index]) <= 1 + part_counts[index] // 4:
                matches = matcher.find_matches(get_beam_searches(domain)[index])
                if matches := [
                    match for match in matches if match.unused <= MAX_UNUSED_FRACTION and match.has_all_ports
                ]:
                    yield _build_candidate(min(matches, key=lambda match: match.fit_error), ink, fragments)


def _build_matcher(domain: Domain, fragments: Fragments, ink: frozenset[int]) -> WholeMatcher | None:
    with suppress(LimitError):  # a cluster past the limit is skipped; it does not fail the page
        normalized = NormalizedInk.from_sketch(fragments.page.sketch, fragments.spans(ink))
        return WholeMatcher(normalized, get_perception_rules(domain)) if normalized else None
    return None


def locate_ports(whole: WholeMatch, page: Page) -> dict[str, Port]:
    """Return the match's ports in page units; the port of a missing part surrounds the symbol."""
    figures, binding, normalized = (
        whole.grade_cache.figures,
        states_to_bindings(whole.states[None]),
        whole.normalized_ink,
    )
    points = normalized.fragments.page.points
    fallback = Port(points.mean(axis=0).tolist(), [0, 0], np.ptp(points, axis=0).max() / 2)
    ports = {}
    for name, point in whole.form.ports.items():
        is_missing = whole.states[point.parts[0]] == MISSING
        ((position, inward, radius),) = (
            [fallback] if is_missing else build_ports(figures, binding.rows(figures, point), point)
        )
        position = ((normalized.to_file_coordinates(np.array(position)) - page.origin) / page.unit).tolist()
        ports[name] = Port(position, inward, radius * normalized.unit / page.unit)
    return ports


def _build_candidate(whole: WholeMatch, ink: frozenset[int], fragments: Fragments) -> Candidate:
    form, ports = whole.form, locate_ports(whole, fragments.page)
    costs = list(map(scale_cost, whole.constraint_costs.tolist()))
    part_inks = [
        frozenset[int]()
        if state == MISSING
        else fragments.within(whole.normalized_ink.spans(whole.grade_cache.primitives[state // 2].fragments))
        for state in whole.states.tolist()
    ]
    match = Match(form, sum(costs) + scale_cost(form.cost), costs, part_inks, ink, ports, fragments, whole)
    return Candidate(form.label, ink, ports, bool(fragments.remainders(ink)), match)
