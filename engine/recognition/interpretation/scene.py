"""Pipeline stage 4: scores the candidates and shortlists them. The result is the solver's input."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import exp

import numpy as np
import shapely

from inklogic.core.arrays import Geometries, collect_geometries
from inklogic.core.methods import TEMPORAL, Method
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.language.domain import Domain
from inklogic.matching.candidates import Candidate
from inklogic.models.evidence.parameters import Parameters
from inklogic.models.evidence.role_costs import RoleCosts, compute_role_costs
from inklogic.models.evidence.spatial import MIN_LABEL_PROBABILITY, Appearance, Scorer
from inklogic.recognition.interpretation.candidate_generation import (
    generate_candidates,
    generate_candidates_for_inks,
)
from inklogic.recognition.interpretation.extensions import EXTENDS, BaseComparison, compare_with_bases
from inklogic.recognition.interpretation.hints import boost_exact_matches
from inklogic.recognition.interpretation.masks import Mask
from inklogic.recognition.interpretation.predictions import Predictions, build_scorer, predict_fragments
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.undirected_links import equalize_directions, find_reversed_links
from inklogic.recognition.interpretation.words import Word, find_words
from inklogic.recognition.recognizer import Recognizer

SHORTLIST_WIDTH = 3  # candidates for each label and fragment
FITTED_RANK_WEIGHT = 0.003  # in nats per unit of Candidate.rank, about as `joint` weighs a mismatch
ROLE_RANK_WEIGHT, RELEVANCE_RANK_WEIGHT = 80, 4  # per nat, and per unit of relevance
MAX_CLEAN_RANK, MAX_COST_MARGIN = 60, 250  # in the units of Candidate.rank
MAX_WHOLE_SYMBOL_COST, MAX_CLOSEST_ROLE_COST, MAX_ROLE_COST = 0.3, 4, 8  # in nats


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything that is measured on a page before the solver chooses among the candidates."""

    domain: Domain
    parameters: Parameters | None
    method: Method
    predictions: Predictions
    candidates: list[Candidate]
    appearances: list[Appearance]  # one for each candidate
    shortlist: list[int]  # the indices of the candidates that the solver is given
    words: list[Word]
    reversed_links: Collection[int] = ()  # the candidates that have an equal one with the ends swapped
    combination_facts: Sequence[Fact] = ()  # only for a method that combines the single recognizers
    assumptions: Sequence[Fact] = ()  # the assumptions that every solve of this scene keeps: its corrections
    # Assumptions that depend on the shortlist, so that they also cover the candidates which a why-not adds.
    fact_generators: Sequence[Callable[[Scene], Iterable[Fact]]] = ()
    corrected_fragments: frozenset[int] = frozenset()
    # The number of the correction whose text replaces each stroke. Other writing forms a separate symbol.
    typed_blocks: Mapping[int, int] = field(default_factory=dict)
    mask: Mask | None = None
    kept_confidences: Mapping[int, float] = field(default_factory=dict)  # by the candidate of a kept symbol

    @property
    def fragments(self) -> Fragments:
        return self.predictions.fragments

    @property
    def is_combined(self) -> bool:
        """Whether the candidates are the single recognizers' results, whose matches are already priced."""
        return bool(self.combination_facts)

    @property
    def contested(self) -> list[int]:
        """The shortlist without the kept symbols, which are chosen whatever their evidence."""
        return [index for index in self.shortlist if index not in self.kept_confidences]

    @cached_property
    def outlines(self) -> tuple[Geometries, Geometries]:
        """The ink of each shortlisted candidate as one geometry, and its convex hull."""
        inks = [self.candidates[index].fragments for index in self.shortlist]
        rows = {ink: row for row, ink in enumerate(dict.fromkeys(inks))}
        outlines, order = collect_geometries(self.fragments.geometry, list(rows)), [rows[ink] for ink in inks]
        return outlines[order], shapely.convex_hull(outlines)[order]

    @cached_property
    def base_comparisons(self) -> dict[int, BaseComparison]:
        return compare_with_bases(self.candidates, self.appearances, self.fragments, self.domain)

    def with_kept_symbols(self, mask: Mask) -> Scene:
        """Return a copy with a shortlisted candidate for each symbol that `mask` keeps."""
        kept = [symbol.to_candidate(self.fragments) for symbol in mask.kept]
        if self.is_combined:  # no single recognizer is responsible for them
            kept = [replace(candidate, sources=frozenset()) for candidate in kept]
        confidences = {
            index: symbol.confidence for index, symbol in enumerate(mask.kept, len(self.candidates))
        }
        return replace(
            self,
            candidates=self.candidates + kept,
            appearances=self.appearances + [Appearance(1.0, 1.0, is_fitted_form=True)] * len(kept),
            shortlist=[*self.shortlist, *confidences],
            mask=mask,
            kept_confidences=confidences,
        )

    def with_competitors(self, label: str, ink: frozenset[int], count: int) -> Scene:
        """Return a copy with candidates on `ink` for the `count` likeliest labels other than `label`."""
        return self.with_all_competitors({ink: label}, count)

    def with_all_competitors(self, label_by_ink: Mapping[frozenset[int], str], count: int) -> Scene:
        """Return what `with_competitors` does for several inks, with a single search."""
        if (parts := self.predictions.parts) is None or not label_by_ink:
            return self
        present = {(candidate.label, candidate.fragments) for candidate in self.candidates}
        orders = np.argsort(-parts.pool_probabilities(list(label_by_ink), self.fragments), kind="stable")
        missing = {}
        for (ink, label), order in zip(label_by_ink.items(), orders, strict=True):
            ranked = (parts.labels[column] for column in order)
            competitors = [other for other in ranked if other != label and other in self.domain.symbol_labels]
            if labels := {
                competitor for competitor in competitors[:count] if (competitor, ink) not in present
            }:
                missing[ink] = labels
        return self.add_candidates(missing)

    def with_candidates(self, labels: Collection[str], ink: frozenset[int]) -> Scene:
        """Return a copy with the unpruned candidates for `labels` on `ink`. They are not shortlisted."""
        return self.add_candidates({ink: labels} if labels else {})

    def add_candidates(self, labels_by_ink: Mapping[frozenset[int], Collection[str]]) -> Scene:
        """Return what `with_candidates` does for several inks, with a single search."""
        if not (labels_by_ink and (self.predictions.parts or self.predictions.roles)):
            return self
        recognizer = Recognizer(self.domain, self.parameters, self.method)
        added = generate_candidates_for_inks(labels_by_ink, self.predictions, recognizer)
        scorer = self.predictions.create_scorer(self.domain, self.parameters) if self.parameters else None
        scores = _score_appearances(added, self.predictions, self.domain, scorer)
        return replace(self, candidates=self.candidates + added, appearances=self.appearances + scores)


def score_candidates(
    candidates: list[Candidate], predictions: Predictions, recognizer: Recognizer, scorer: Scorer | None
) -> Scene:
    """Return the scene: each candidate's appearance score, the shortlist, and the words."""
    domain, method = recognizer.domain, recognizer.method
    appearances = _score_appearances(candidates, predictions, domain, scorer)
    if not domain.wiring:
        appearances = boost_exact_matches(appearances, candidates, predictions.fragments)
    reversed_links = find_reversed_links(candidates) if domain.links else {}
    appearances = equalize_directions(appearances, reversed_links)
    if method.name == TEMPORAL:
        shortlist = list(range(len(candidates)))
    else:
        shortlist = _select_shortlist(candidates, appearances, predictions.fragments, domain)
    words = find_words(predictions.evidence) if domain.writing else []
    return Scene(
        domain,
        recognizer.parameters,
        method,
        predictions,
        candidates,
        appearances,
        shortlist,
        words,
        reversed_links.keys(),
    )


def build_scene(page: Page, recognizer: Recognizer, mask: Mask | None = None) -> Scene:
    """Return the result of stages 2 to 4, for callers that need none of the intermediate values."""
    predictions = predict_fragments(page, recognizer)
    scorer = build_scorer(predictions, recognizer)
    candidates = generate_candidates(predictions, recognizer, scorer, mask)
    return score_candidates(candidates, predictions, recognizer, scorer)


def _score_appearances(
    candidates: list[Candidate], predictions: Predictions, domain: Domain, scorer: Scorer | None
) -> list[Appearance]:
    if predictions.roles is None:
        return scorer.score_appearances(candidates) if scorer else [Appearance()] * len(candidates)
    keys = [(candidate.fragments, candidate.label in domain.links) for candidate in candidates]
    costs = compute_role_costs(keys, predictions.roles, predictions.fragments, domain)
    appearances = [Appearance(role_costs=cost) for cost in costs]
    if scorer:  # it refines the base model, and is too slow to run on every match
        dominated = _find_dominated(candidates, appearances)
        kept = [index for index in range(len(candidates)) if index not in dominated]
        for index, score in zip(kept, scorer.score_appearances([candidates[i] for i in kept]), strict=True):
            appearances[index] = score._replace(is_fitted_form=False, role_costs=costs[index])
    return appearances


def _estimate_role_cost(candidate: Candidate, costs: RoleCosts, is_bounded: bool = False) -> float:
    """Return about what rules/interpretation/roles.lp charges, in nats; less for regularly repeated parts."""
    regularity = max(candidate.match.regularity, 0) if candidate.match else 0
    return (costs.role / 2 if is_bounded else sum(costs)) / (1 + regularity / 2)


def _find_dominated(candidates: list[Candidate], appearances: list[Appearance]) -> set[int]:
    """Return the matches that the base model rejects, or whose every fragment has a far cheaper match.

    A clean match is exempt from its grouping costs, which rules/interpretation/roles.lp bounds.
    """
    role_costs, costs_by_index = {}, {}
    for index, candidate in enumerate(candidates):
        if (costs := appearances[index].role_costs) and candidate.match and not candidate.match.whole:
            rank = candidate.rank - RELEVANCE_RANK_WEIGHT * candidate.match.form.relevance
            is_clean = rank <= MAX_CLEAN_RANK and not candidate.is_cut
            role_costs[index] = _estimate_role_cost(candidate, costs, is_clean)
            costs_by_index[index] = rank + ROLE_RANK_WEIGHT * role_costs[index]
    lowest: dict[int, float] = {}
    for index in sorted(costs_by_index, key=costs_by_index.__getitem__, reverse=True):
        lowest |= dict.fromkeys(candidates[index].fragments, costs_by_index[index])
    return {
        index
        for index, cost in costs_by_index.items()
        if role_costs[index] > MAX_ROLE_COST
        or cost > MAX_COST_MARGIN + max(map(lowest.__getitem__, candidates[index].fragments))
    }


def _find_closest_matches(
    candidates: list[Candidate], appearances: list[Appearance], indices: list[int]
) -> set[int]:
    """Return those of `indices` that longer and worse matches of an unfitted form must not displace.

    They are the loose matches, which are few, and for each label and fragment the best of whole strokes.
    """
    unfitted = [index for index in indices if not appearances[index].is_fitted_form]
    best: dict[tuple[str, int], int] = {}
    for index in sorted(unfitted, key=lambda index: -candidates[index].rank):
        candidate, costs = candidates[index], appearances[index].role_costs
        if not candidate.is_cut and sum(costs or ()) < MAX_CLOSEST_ROLE_COST:
            best |= {(candidate.label, fragment): index for fragment in candidate.fragments}
    return {
        *best.values(),
        *(index for index in unfitted if (match := candidates[index].match) and match.whole),
    }


def _select_shortlist(
    candidates: list[Candidate], appearances: list[Appearance], fragments: Fragments, domain: Domain
) -> list[int]:
    """Return the candidates that are among the SHORTLIST_WIDTH best of their label for some fragment."""
    dominated = _find_dominated(candidates, appearances)
    ranked, comparisons = [], compare_with_bases(candidates, appearances, fragments, domain)
    for index, (candidate, appearance) in enumerate(zip(candidates, appearances, strict=True)):
        probability = appearance.label_probability or 0
        if index in comparisons and comparisons[index].relation == EXTENDS:
            probability = 1
        is_likely = probability >= (0.5 if appearance.role_costs else MIN_LABEL_PROBABILITY)
        if is_likely or not appearance.is_fitted_form:
            costs = appearance.role_costs
            role_cost = ROLE_RANK_WEIGHT * _estimate_role_cost(candidate, costs) if costs else 0
            cost_per_length = (50 + candidate.rank + role_cost) / (
                fragments.length(candidate.fragments) + 0.01
            )
            score = probability * exp(-FITTED_RANK_WEIGHT * candidate.rank)
            ranked.append((-score if is_likely else 0, cost_per_length, index))
    ranked = [entry for entry in ranked if entry[2] not in dominated]
    closest = _find_closest_matches(candidates, appearances, [index for _, _, index in ranked])
    counts: Counter[tuple[str, Hashable]] = Counter()
    shortlist, has_ready_made = [], not domain.wiring and fragments.page.is_ready_made.any()
    for _, _, index in sorted(ranked):
        keys: list[tuple[str, Hashable]] = [
            (candidates[index].label, fragment) for fragment in candidates[index].fragments
        ]
        if (role_costs := appearances[index].role_costs) and sum(role_costs) < MAX_WHOLE_SYMBOL_COST:
            # What the base model takes for one symbol has extra slots, or longer matches would displace it.
            keys.append((candidates[index].label, candidates[index].fragments))
        if has_ready_made and not candidates[index].is_cut:
            # A ready-made line on its own has extra slots, or paths through several would displace it.
            first, *others = fragments.strokes(candidates[index].fragments)
            if not others and fragments.page.is_ready_made[first]:
                keys.append((candidates[index].label, -1 - first))
        if any(counts[key] < SHORTLIST_WIDTH for key in keys):
            counts.update(keys)
            shortlist.append(index)
    return sorted({*shortlist, *closest})
