"""Selects the clusters whose embedding is similar to a taught example, and the forms to try on each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, Ints, flatten_sets, mask_top_k, max_by
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.zigzags import find_zigzags
from inklogic.language.domain import Domain
from inklogic.matching.cluster_context import ClusterContext
from inklogic.matching.clusters import Cluster
from inklogic.matching.embedding.drawings import Drawings
from inklogic.matching.embedding.prototypes import get_prototypes

MIN_COARSE_SIMILARITY = 0.35
MIN_SCORE = 0.32
MIN_SCORE_AMONG_WIRES = 0.47  # where far more clusters are tried
CLUSTER_MARGIN, FORM_MARGIN = 0.15, 0.06  # by which a score may trail the best
CLUSTERS_PER_FRAGMENT = 3
FORMS_PER_CLUSTER = 3
BATCH_SIZE = 256

# Adjustments added to the similarity. They only steer the search; rules/interpretation sets the costs.
COMPLEXITY_BONUS, MAX_COMPLEXITY = 0.06, 2.8  # complexity is ink length divided by size
REPEAT_BONUS, ZIGZAG_BONUS = 0.06, 0.12  # an example shows only one repeat count
PORTS_BONUS = 0.07


class SimilarForm(NamedTuple):
    form: int
    similarity: float
    commonness: float  # the page's mean similarity to this form, minus that to the competing forms


def find_similar_clusters(
    domain: Domain, fragments: Fragments, clusters: list[Cluster]
) -> Iterator[tuple[frozenset[int], ClusterContext, list[SimilarForm]]]:
    repeats = np.array([form.has_repeats and bool(form.examples) for form in domain.forms])
    zigzags = {
        zigzag.fragments
        for zigzag in find_zigzags(fragments, fragments.is_drawing[fragments.stroke] & repeats.any())
    }
    clusters = list(
        dict.fromkeys([*clusters, *(tuple(fragments.runs(ink)) for ink in sorted(zigzags, key=sorted))])
    )
    is_zigzag = np.array([frozenset[int]().union(*cluster) in zigzags for cluster in clusters], dtype=bool)
    if not (batches := [*_compute_similarities(domain, fragments, clusters, is_zigzag)]):
        return
    indices, similarity = map(np.concatenate, zip(*batches, strict=True))
    inks = [frozenset[int]().union(*clusters[index]) for index in indices]
    simplicity = np.array(
        [max(0, MAX_COMPLEXITY - _measure_complexity(fragments, clusters[index])) for index in indices]
    )
    scores = similarity - COMPLEXITY_BONUS * simplicity[:, None]
    scores += repeats * (REPEAT_BONUS + ZIGZAG_BONUS * is_zigzag[indices, None])
    min_score = MIN_SCORE_AMONG_WIRES if domain.wiring else MIN_SCORE
    if not len(rows := _select_top_clusters(inks, scores.max(axis=1), min_score)):
        return
    mean_similarity = similarity[_select_disjoint(inks, rows)].mean(axis=0)
    tree, ports = shapely.STRtree(fragments.geometry), np.array([len(form.ports) for form in domain.forms])
    for row in np.sort(rows):
        context = ClusterContext.measure(inks[row], fragments, tree)
        forms = _select_forms(domain, scores[row] + PORTS_BONUS * (ports == (context.wire_count or -1)))
        commonness = mean_similarity[forms] - mean_similarity[forms].mean()
        yield (
            inks[row],
            context,
            list(map(SimilarForm, forms, similarity[row, forms].tolist(), commonness.tolist())),
        )


def _compute_similarities(
    domain: Domain, fragments: Fragments, clusters: list[Cluster], is_forced: Bools
) -> Iterator[tuple[Ints, Floats]]:
    """Yield batches of cluster indices and their similarity to each form, after a coarse prefilter."""
    for start in range(0, len(clusters), BATCH_SIZE):
        paths = [list(map(fragments.path, cluster)) for cluster in clusters[start : start + BATCH_SIZE]]
        coarse = get_prototypes(domain).match_coarsely(Drawings.from_strokes(paths))
        is_similar = coarse.similarity.max(axis=1) >= MIN_COARSE_SIMILARITY
        if len(selected := np.flatnonzero(is_similar | is_forced[start : start + BATCH_SIZE])):
            yield start + selected, get_prototypes(domain).refine_similarity(coarse.take(selected))


def _measure_complexity(fragments: Fragments, cluster: Cluster) -> float:
    size = np.ptp(np.concatenate(list(map(fragments.path, cluster))), axis=0).max()
    return float(sum(map(fragments.length, cluster)) / size)


def _select_top_clusters(inks: list[frozenset[int]], scores: Floats, min_score: float) -> Ints:
    """Return the clusters that are among the best for some fragment, best first."""
    cluster, members = flatten_sets(inks)
    best = max_by(members, scores[cluster], members.max() + 1)[members]
    is_near_best = scores[cluster] >= np.maximum(best - CLUSTER_MARGIN, min_score)
    rows = np.unique(cluster[is_near_best & mask_top_k(members, -scores[cluster], CLUSTERS_PER_FRAGMENT)])
    ordered: Ints = rows[np.argsort(-scores[rows], kind="stable")]
    return ordered


def _select_disjoint(inks: list[frozenset[int]], rows: Ints) -> list[int]:
    """Return the rows that share no fragment with an earlier kept row."""
    taken: set[int] = set()
    kept = []
    for row in rows.tolist():
        if taken.isdisjoint(inks[row]):
            taken |= inks[row]
            kept.append(row)
    return kept


def _select_forms(domain: Domain, scores: Floats) -> list[int]:
    """Return the best-scoring form indices, with only the better of a form and its mirror image."""
    close = np.flatnonzero(scores >= scores.max() - FORM_MARGIN)
    by_source: dict[object, int] = {}
    for index in close[np.argsort(-scores[close], kind="stable")].tolist():
        form = domain.forms[index]
        by_source.setdefault(
            (form.source, form.absent, form.names[: -1 if form.is_mirror_image else None]), index
        )
    return list(by_source.values())[:FORMS_PER_CLUSTER]
