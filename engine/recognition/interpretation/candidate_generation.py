"""Pipeline stage 3: generates candidate symbols, from shape rules and from the fitted models."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from inklogic.core.methods import CONCEPTUAL, SPATIAL
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.matching.candidates import Candidate
from inklogic.matching.merging import ProposalSources, merge_proposals
from inklogic.models.evidence.spatial import MIN_LABEL_PROBABILITY, Scorer
from inklogic.recognition.interpretation.masks import Mask, mask_predictions
from inklogic.recognition.interpretation.predictions import Predictions
from inklogic.recognition.interpretation.region_proposals import (
    find_rule_free_labels,
    propose_clusters,
    propose_regions,
    propose_role_regions,
)
from inklogic.recognition.interpretation.search_scopes import build_form_masks
from inklogic.recognition.interpretation.shape_search import assign_blocks, match_inks, match_masked_ink
from inklogic.recognition.recognizer import Recognizer
lazy from inklogic.matching.loose import generate_loose_candidates

MIN_UNMATCHED_PROBABILITY = 0.3  # for a scorer that only refines the base model to propose a symbol
MAX_DETAIL_LENGTH, MAX_DETAIL_FRACTION = 0.8, 0.25  # in units, and of the candidate's ink


def generate_candidates(
    predictions: Predictions, recognizer: Recognizer, scorer: Scorer | None, mask: Mask | None = None
) -> list[Candidate]:
    """Return the candidates of each recognizer in the method. `scorer` and `mask` prune them."""
    domain, parameters, method = recognizer.domain, recognizer.parameters, recognizer.method
    if mask is not None:
        masked, is_masked = mask_predictions(predictions, mask, domain)
        candidates = generate_candidates(masked, recognizer, scorer)
        return [found for found in candidates if is_masked[list(found.fragments)].all()]
    fragments, uses_rules = predictions.fragments, method.includes(CONCEPTUAL)
    regions = propose_regions(predictions, domain, parameters, method) if parameters else {}
    form_masks = build_form_masks(predictions, domain, parameters, regions, scorer) if uses_rules else []
    loose = _match_loose_forms(predictions, recognizer) if uses_rules else []
    regions = _select_likely_regions(regions, predictions, scorer) if scorer else regions
    proposed = {**propose_role_regions(predictions, domain), **regions} if predictions.roles else regions
    candidates, blocks = [], assign_blocks(fragments)
    proposed_by_block = defaultdict[int, dict[tuple[str, frozenset[int]], set[str]]](dict)
    for (label, ink), sources in proposed.items():
        proposed_by_block[blocks.item(min(ink))][label, ink] = sources
    for block in range(blocks.max() + 1):
        masks = [form_mask & (blocks == block) for form_mask in form_masks]
        matched = match_masked_ink(masks, predictions, recognizer) if masks else []
        matched += [found for found in loose if blocks[min(found.fragments)] == block]
        merged = merge_proposals(matched, proposed_by_block[block], fragments, domain.links)
        if predictions.roles:
            candidates += [
                found
                for found in merged
                if _is_mostly_matched(found, fragments) or (found.label, found.fragments) in regions
            ]
        else:
            candidates += _drop_implausible(merged, scorer) if scorer else merged
    return candidates


def generate_candidates_for_inks(
    labels_by_ink: Mapping[frozenset[int], Collection[str]], predictions: Predictions, recognizer: Recognizer
) -> list[Candidate]:
    """Return the candidates within each set of fragments that have one of its labels, without pruning."""
    domain, parameters = recognizer.domain, recognizer.parameters
    uses_rules = recognizer.method.includes(CONCEPTUAL)
    matched = match_inks(labels_by_ink, predictions, domain) if uses_rules else []
    rule_free_labels = find_rule_free_labels(domain, parameters, uses_rules) if parameters else ()
    regions = {
        (label, ink): {SPATIAL}
        for ink, labels in labels_by_ink.items()
        for label in rule_free_labels
        if label in labels
    }
    return merge_proposals(matched, regions, predictions.fragments, domain.links)


def _match_loose_forms(predictions: Predictions, recognizer: Recognizer) -> list[Candidate]:
    domain, is_drawing = recognizer.domain, predictions.evidence.writing < 0
    if not any(form.is_loose for form in domain.forms):
        return []
    predicted = propose_clusters(predictions, domain)
    uses_evidence = recognizer.method.uses_evidence
    return list(
        generate_loose_candidates(domain, predictions.fragments, is_drawing, uses_evidence, predicted)
    )


def _select_likely_regions(
    regions: ProposalSources, predictions: Predictions, scorer: Scorer
) -> ProposalSources:
    threshold = MIN_UNMATCHED_PROBABILITY if predictions.roles else MIN_LABEL_PROBABILITY
    return {key: regions[key] for key, score in scorer.score_proposals(regions).items() if score >= threshold}


def _is_mostly_matched(candidate: Candidate, fragments: Fragments) -> bool:
    """Return whether a rule explains most of `candidate`. An unknown symbol may have a known part."""
    limit = max(MAX_DETAIL_LENGTH, MAX_DETAIL_FRACTION * fragments.length(candidate.fragments))
    return candidate.match is not None and candidate.stray <= 100 * limit


def _drop_implausible(candidates: list[Candidate], scorer: Scorer) -> list[Candidate]:
    """Drop implausible matches of fitted forms. Among wires there are too many of them to score."""
    if not (scorer.domain.wiring and scorer.parts and scorer.parameters.graph_networks):
        return candidates
    inks = [candidate.fragments for candidate in candidates]
    plausible = scorer.parts.are_plausible(inks, scorer.fragments, scorer.domain.symbol_labels)
    return [
        candidate
        for candidate, is_plausible in zip(candidates, plausible, strict=True)
        if is_plausible
        or not (candidate.match and candidate.match.form.fingerprint in scorer.parameters.forms)
    ]
