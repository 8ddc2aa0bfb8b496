"""Stages 2 to 4 for the methods that combine the three recognizers' own solutions (Cates 2009, 4.3)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inklogic.core.methods import CONCEPTUAL, RECOGNIZERS, SERIAL, SPATIAL, Method
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.core.solver.terms import quote_string
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.language.domain import Domain
from inklogic.matching.candidates import Candidate
from inklogic.models.evidence.credibility import Credibility, compute_distinctness, compute_product_factors
from inklogic.models.evidence.spatial import Appearance
from inklogic.recognition.interpretation.evidence_facts import compute_nll_cost
from inklogic.recognition.interpretation.masks import Mask
from inklogic.recognition.interpretation.predictions import Predictions
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene, build_scene
from inklogic.recognition.interpretation.solution import solve_page
from inklogic.recognition.interpretation.words import find_words
from inklogic.recognition.recognizer import Recognizer

MAX_WRITING_LOGIT = 8


def combine_recognizers(page: Page, recognizer: Recognizer, mask: Mask | None) -> Scene | None:
    """Return a scene whose candidates are the symbols of each recognizer, or None if one has no solution."""
    domain, parameters, method = recognizer.domain, recognizer.parameters, recognizer.method
    assert parameters
    assert parameters.credibility
    scenes = {}
    for name in RECOGNIZERS:
        single = Recognizer(
            domain, None if name == CONCEPTUAL else parameters, Method(name, method.presegment)
        )
        scenes[name] = build_scene(page, single, mask)
    fragments = _merge_fragmentations([scene.fragments for scene in scenes.values()])
    credibility_facts = list(_generate_credibility_facts(parameters.credibility, domain, method))
    order, experts = _plan_serial_order(credibility_facts) if method.name == SERIAL else (RECOGNIZERS, None)
    results: list[Candidate] = []
    for name in order:
        scene = scenes[name]
        refined = _map_to_refinement(scene.fragments, fragments)
        expert_results = [result for result in results if experts and experts[result.label] in result.sources]
        taken = frozenset[int]().union(*(result.fragments for result in expert_results))
        shortlist = [
            index
            for index in scene.shortlist
            if all(taken.isdisjoint(refined[fragment]) for fragment in scene.candidates[index].fragments)
        ]
        if (solution := solve_page(replace(scene, shortlist=shortlist))) is None:
            return None
        for index in sorted(solution.inks, key=lambda index: min(solution.inks[index])):
            ink = frozenset(part for fragment in solution.inks[index] for part in refined[fragment])
            results.append(replace(scene.candidates[index], fragments=ink, sources=frozenset([name])))
    logits = [scene.predictions.evidence.writing for scene in scenes.values()]
    mean_logits = np.mean(np.clip(logits, -MAX_WRITING_LOGIT, MAX_WRITING_LOGIT), axis=0)
    evidence = replace(scenes[SPATIAL].predictions.evidence, writing=mean_logits)
    return Scene(
        domain,
        parameters,
        replace(method, presegment=False),
        Predictions(evidence, fragments, wire_probabilities=np.ones(len(fragments))),
        results,
        [Appearance()] * len(results),
        list(range(len(results))),
        find_words(evidence) if domain.writing else [],
        combination_facts=[Fact(" ".join(credibility_facts), []), *_generate_vote_facts(results, fragments)],
    )


def _merge_fragmentations(fragmentations: list[Fragments]) -> Fragments:
    """Return the common refinement: the page cut wherever any of `fragmentations` cuts it."""
    return Fragments(
        fragmentations[0].page,
        np.any([fragments.is_drawing for fragments in fragmentations], axis=0),
        np.unique(np.concatenate([fragments.first for fragments in fragmentations])),
        np.unique(np.concatenate([fragments.last for fragments in fragmentations])),
    )


def _map_to_refinement(coarse: Fragments, fine: Fragments) -> list[range]:
    """Return the fragments of `fine` that make up each fragment of `coarse`."""
    starts, stops = fine.of_point[coarse.first], fine.of_point[coarse.last - 1] + 1
    return list(map(range, starts.tolist(), stops.tolist()))


def _generate_credibility_facts(credibility: Credibility, domain: Domain, method: Method) -> Iterator[str]:
    confusions = credibility.get_confusion_matrices(method.credibility)
    labels = [*map(quote_string, credibility.labels), "nothing"]
    yield from (f"label({quote_string(label)})." for label in sorted(domain.symbol_labels))
    for name, factors, scores in zip(
        RECOGNIZERS, compute_product_factors(confusions), compute_distinctness(confusions), strict=True
    ):
        for label, score in zip(labels, scores, strict=False):
            yield f"distinctness({name},{label},{round(1000 * score)})."
        for (actual, predicted), probability in np.ndenumerate(factors):
            cost = compute_nll_cost(probability)
            yield f"nll_given({name},{labels[predicted]},{labels[actual]},{cost})."


def _plan_serial_order(credibility_facts: list[str]) -> tuple[tuple[str, ...], dict[str, str]]:
    """Return the order in which the recognizers run, and the most credible recognizer for each label."""
    facts = Program.from_facts([*credibility_facts, "#show expert/2. #show turn/2."])
    atoms = derive_atoms([facts, Program.from_shared_rules("interpretation/methods/serial.lp")])
    return tuple(name for _, name in sorted(atoms["turn"])), {label: name for name, label in atoms["expert"]}


def _generate_vote_facts(results: list[Candidate], fragments: Fragments) -> Iterator[Fact]:
    """Yield each recognizer's label for each result with which its own result has an IoU above 0.5."""
    results_by_fragment = defaultdict(set)
    for index, result in enumerate(results):
        for fragment in result.fragments:
            results_by_fragment[fragment].add(index)
    for index, result in enumerate(results):
        overlapping = set[int]().union(*(results_by_fragment[fragment] for fragment in result.fragments))
        for other in map(results.__getitem__, sorted(overlapping)):
            intersection, union = result.fragments & other.fragments, result.fragments | other.fragments
            if other is result or 2 * fragments.length(intersection) > fragments.length(union):
                text = f"says({min(other.sources)},{index},{quote_string(other.label)})."
                yield Fact(text, fragments.strokes(intersection))
