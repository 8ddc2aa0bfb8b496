"""Ranks a domain's shapes for a drawing of one symbol."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from inklogic import domains
from inklogic.core.arrays import Floats
from inklogic.core.errors import InklogicError
from inklogic.core.methods import CONCEPTUAL, JOINT
from inklogic.core.sketch import Sketch
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.core.solver.terms import quote_string
from inklogic.formats.sources import Ink, load_sketch, prefix_limit_errors
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.forms import COST_SCALE, Form
from inklogic.matching.beam import BeamSearch, get_beam_searches
from inklogic.matching.embedding.drawings import Drawings
from inklogic.matching.embedding.prototypes import NO_EXAMPLE, get_prototypes
from inklogic.matching.perception.settings import get_perception_rules
from inklogic.matching.whole import WholeMatch
from inklogic.matching.whole_matcher import WholeMatcher
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.ranking import Choice, MatchQuality, Ranking, measure_match_quality
from inklogic.recognition.recognizer import Recognizer, load_recognizer

__all__ = ["Choice", "Ranking", "classify"]

MAX_CHOICES = 5
MAX_LEFTOVER = 0.3
SOFTMAX_TEMPERATURE = 35  # in solver cost
SIMILARITY_MARGIN = 0.015  # within this of the best similarity, the shape descriptions decide


class _RankedForm(NamedTuple):
    cost: float
    form: Form
    similarity: float | None
    quality: MatchQuality | Callable[[], MatchQuality]


def classify(path_or_strokes: Ink, domain: DomainLike = domains.DEFAULT, method: str = JOINT) -> Ranking:
    """Return the domain's most likely shapes for all the ink, taken as one symbol."""
    if method not in (JOINT, CONCEPTUAL):
        raise InklogicError(
            f"unknown method {method!r}; for one symbol the methods are {JOINT} and {CONCEPTUAL}"
        )
    sketch, domain, uses_models = load_sketch(path_or_strokes), load_domain(domain), method == JOINT
    with prefix_limit_errors(sketch):
        ink = NormalizedInk.from_sketch(sketch)
        choices = _classify_with_pipeline(sketch, load_recognizer(domain)) if ink and uses_models else ()
    if ink and not choices:
        choices = _classify_by_matching(WholeMatcher(ink, get_perception_rules(domain)), domain, uses_models)
    return Ranking(sketch.file, choices, sketch.page)


def _classify_with_pipeline(sketch: Sketch, recognizer: Recognizer) -> tuple[Choice, ...]:
    """Return the fitted scorer's choices, or none if it does not know the symbol. Wires are not leftover."""
    parameters = recognizer.parameters
    if not (parameters and parameters.credibility) or any(form.examples for form in recognizer.domain.forms):
        return ()
    solution = run_pipeline(sketch, recognizer).solution
    if solution is None or not solution.inks:
        return ()
    scene, measure_length = solution.scene, solution.scene.fragments.length
    symbol_inks = (symbol.fragments for symbol in solution.solved_symbols.values() if not symbol.is_wire)
    total_length = measure_length(fragment for ink in symbol_inks for fragment in ink) + 1e-6
    main = max(solution.inks, key=lambda index: measure_length(solution.inks[index]))
    scene = scene.with_competitors(
        scene.candidates[main].label, scene.candidates[main].fragments, MAX_CHOICES - 1
    )
    probabilities = [appearance.label_probability for appearance in scene.appearances]
    choices: dict[str, Choice] = {}
    for index in sorted(range(len(probabilities)), key=lambda i: (i != main, -(probabilities[i] or 0))):
        candidate, probability = scene.candidates[index], probabilities[index]
        leftover = max(0, 1 - measure_length(solution.inks.get(index, candidate.fragments)) / total_length)
        is_scored = scene.appearances[index].is_fitted_form or parameters.refines_base_model
        if is_scored and probability is not None and leftover < MAX_LEFTOVER:
            mismatch = (candidate.match.cost if candidate.match else candidate.rank) / COST_SCALE
            quality = MatchQuality(mismatch, round(leftover, 3))
            choices.setdefault(candidate.label, Choice(candidate.label, round(probability, 3), None, quality))
        elif index == main:
            return ()
    return tuple(choices.values())[:MAX_CHOICES]


def _classify_by_matching(matcher: WholeMatcher, domain: Domain, uses_examples: bool) -> tuple[Choice, ...]:
    similarities = np.full(len(domain.forms), NO_EXAMPLE)
    if uses_examples:
        similarities = get_prototypes(domain).compute_similarity(
            Drawings.from_strokes([matcher.normalized_ink.strokes])
        )[0]
    order = np.argsort(-similarities, kind="stable").tolist()
    best_by_label: dict[str, int] = {}
    for index in order:
        if len(best_by_label) < MAX_CHOICES or similarities[index] == NO_EXAMPLE:
            best_by_label.setdefault(domain.forms[index].label, index)
    indices = list(best_by_label.values())
    if (
        similarities.min() == NO_EXAMPLE
        or domain.own_programs
        or any(_can_overrule_similarity(domain.forms[index]) for index in indices)
    ):
        return _build_choices(_rank_forms(matcher, domain, similarities, order))
    return _build_choices(_rank_by_similarity(matcher, domain, similarities, indices))


def _can_overrule_similarity(form: Form) -> bool:
    is_strict = any(constraint.required or constraint.relevance > 1 for constraint in form.constraints)
    return bool(is_strict or form.cost or form.ancestors or form.stated_tolerance is not None)


def _rank_by_similarity(
    matcher: WholeMatcher, domain: Domain, similarities: Floats, indices: list[int]
) -> list[_RankedForm]:
    """Rank the forms `indices`. Matching is slow, so only near-ties are matched now, and the rest lazily."""
    tied = [index for index in indices if similarities[index] > similarities[indices[0]] - SIMILARITY_MARGIN]
    ranked = _rank_forms(matcher, domain, similarities, tied) if len(tied) > 1 else []
    base_cost = ranked[-1].cost if ranked else 0
    for index in indices[len(ranked) :]:
        cost = base_cost + 1000 * (similarities[tied[-1]] - similarities[index])
        quality = partial(_measure_best_match, matcher, get_beam_searches(domain)[index])
        ranked.append(_RankedForm(cost, domain.forms[index], similarities[index], quality))
    return ranked


def _measure_best_match(matcher: WholeMatcher, search: BeamSearch) -> MatchQuality:
    return measure_match_quality(min(matcher.find_matches(search), key=lambda match: match.fit_error))


def _rank_forms(
    matcher: WholeMatcher, domain: Domain, similarities: Floats, indices: list[int]
) -> list[_RankedForm]:
    """Return each label's best match, cheapest first. Only MAX_CHOICES labels with examples are matched."""
    matches: list[WholeMatch] = []
    example_labels: set[str] = set()
    for index in indices:
        if similarities[index] == NO_EXAMPLE:
            matches += matcher.find_matches(get_beam_searches(domain)[index])
        elif len(example_labels) < MAX_CHOICES:
            found = matcher.find_matches(get_beam_searches(domain)[index], float(similarities[index]))
            example_labels.update(match.form.label for match in found)
            matches += found
    facts = [fact for index, match in enumerate(matches) for fact in match.facts(index)]
    facts += [f"labelled({index},{quote_string(match.form.label)})." for index, match in enumerate(matches)]
    facts += [f"special_case({index},{len(match.form.ancestors)})." for index, match in enumerate(matches)]
    rules = [Program.from_shared_rules(f"matching/{name}.lp") for name in ("whole", "ranking")]
    atoms = derive_atoms([Program.from_facts(facts), *rules, *get_perception_rules(domain).programs])
    ranked: list[tuple[int, WholeMatch]] = [(cost, matches[index]) for cost, index in sorted(atoms["ranked"])]
    return [
        _RankedForm(cost, match.form, match.similarity, measure_match_quality(match))
        for cost, match in ranked
    ]


def _build_choices(ranked: Sequence[_RankedForm]) -> tuple[Choice, ...]:
    weights = np.exp([(ranked[0].cost - entry.cost) / SOFTMAX_TEMPERATURE for entry in ranked])
    choices = []
    for entry, probability in zip(ranked[:MAX_CHOICES], weights / weights.sum(), strict=False):
        similarity = None if entry.similarity is None else round(float(entry.similarity), 3)
        choices.append(Choice(entry.form.label, round(float(probability), 3), similarity, entry.quality))
    return tuple(choices)
