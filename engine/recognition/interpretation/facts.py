"""Encodes a scene as the facts that rules/interpretation/input.lp declares."""

from collections.abc import Iterator
from functools import cache, partial

from inklogic.core.arrays import EPSILON
from inklogic.core.solver.terms import format_pool, quote_string, to_hundredths
from inklogic.models.evidence.strokes import select_drawing_fragments
from inklogic.recognition.interpretation.evidence_facts import compute_nll_cost, generate_evidence_facts
from inklogic.recognition.interpretation.hints import generate_ready_made_facts
from inklogic.recognition.interpretation.neighbor_facts import generate_neighbor_facts
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.role_facts import generate_role_facts
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.wire_facts import generate_wire_facts

MIN_AFFINITY, MIN_UNTRAINED_AFFINITY = 0.05, 0.7
# Bounds on the ink of a touch-up stroke that does not retrace the symbol.
MAX_NEW_INK_LENGTH = 0.8  # in units, if the model gives the stroke an affinity to the symbol
MAX_NEW_INK_FRACTION = 0.2  # of the stroke, if not


def generate_scene_facts(scene: Scene, include_match_costs: bool = True) -> Iterator[Fact]:
    """Yield the solver's input. Without `include_match_costs`, the compiled shape rules must derive those."""
    yield from _generate_ink_facts(scene)
    yield from generate_ready_made_facts(scene.fragments.page)
    yield from scene.assumptions
    for generate_facts in scene.fact_generators:
        yield from generate_facts(scene)
    yield from generate_candidate_facts(scene, include_match_costs)
    if not scene.is_combined:
        yield from _generate_touch_up_facts(scene)
    yield from scene.combination_facts
    if scene.domain.wiring:
        yield from generate_wire_facts(scene)
    yield from generate_neighbor_facts(scene)


def generate_candidate_facts(scene: Scene, include_match_costs: bool = True) -> Iterator[Fact]:
    """Yield the facts about each shortlisted candidate in isolation."""
    yield from (_encode_candidate(scene, index, include_match_costs) for index in scene.shortlist)
    yield from generate_evidence_facts(scene)
    yield from generate_role_facts(scene)


def _generate_ink_facts(scene: Scene) -> Iterator[Fact]:
    fragments, evidence = scene.fragments, scene.predictions.evidence
    lengths = to_hundredths(fragments.lengths)
    percents = to_hundredths(
        (fragments.lengths + EPSILON) / (fragments.page.lengths[fragments.stroke] + EPSILON)
    )
    for stroke, logit in enumerate(to_hundredths(evidence.writing)):
        atoms = [f"writing_odds({stroke},{logit})."]
        atoms += [
            f"fragment({fragment},{stroke},{lengths[fragment]},{percents[fragment]})."
            for fragment in fragments.of_stroke[stroke]
        ]
        yield Fact(" ".join(atoms), [stroke])
    if parts := scene.predictions.parts:
        for fragment in select_drawing_fragments(fragments, evidence).tolist():
            cost = compute_nll_cost(parts.probabilities[fragment, 0])
            yield Fact(f"nll_as_nothing({fragment},{cost}).", [fragments.stroke[fragment]])


def _encode_candidate(scene: Scene, index: int, include_match_cost: bool) -> Fact:
    candidate, page = scene.candidates[index], scene.fragments.page
    strokes = scene.fragments.strokes(candidate.fragments)
    atoms = [
        f"candidate({index},{quote_string(candidate.label)}).",
        f"covers({index},{format_pool(candidate.fragments)}).",
    ]
    if index in scene.reversed_links:
        atoms.append(f"reversed_link({index}).")
    if index in scene.kept_confidences:
        atoms.append(f"kept({index}).")
    if (match := candidate.match) and not scene.is_combined:
        if include_match_cost or match.whole:
            atoms.append(f"matched({index},{match.cost}).")
        atoms.append(f"stray({index},{candidate.stray}).")
        if (
            scene.domain.has_dashes
            and not match.form.dashed
            and scene.fragments.get_line_style(candidate.fragments)
        ):
            atoms.append(f"undeclared_dashes({index}).")
        if depth := len(match.form.ancestors):
            atoms.append(f"special_case({index},{depth}).")
        if match.whole:
            unexplained = [page.stroke_by_file_stroke[stroke] for stroke in match.whole.unexplained_strokes]
            atoms += match.whole.facts(index)
            for stroke in sorted(strokes, key=page.extents.__getitem__)[:-1]:
                atoms.append(f"{'idle' if stroke in unexplained else 'lesser'}_stroke({index},{stroke}).")
    return Fact(" ".join(atoms), strokes)


def _generate_touch_up_facts(scene: Scene) -> Iterator[Fact]:
    find_touch_ups = cache(partial(_find_touch_ups, scene))  # candidates differ in their ports too
    for index in scene.contested:
        candidate = scene.candidates[index]
        for stroke, new_length, affinity in find_touch_ups(candidate.label, candidate.fragments):
            text = f"beside_stroke({index},{stroke},{round(100 * new_length)})."
            if scene.predictions.evidence.roles is not None:
                cost = compute_nll_cost(max(affinity, MIN_AFFINITY / 5))
                text += f" nll_as_touch_up({index},{stroke},{cost})."
            yield Fact(text, [*scene.fragments.strokes([min(candidate.fragments)]), stroke])


def _find_touch_ups(scene: Scene, label: str, ink: frozenset[int]) -> list[tuple[int, float, float]]:
    """Return each stroke that may join `ink`, with its length that is no retrace and its affinity."""
    fragments, evidence, parts = scene.fragments, scene.predictions.evidence, scene.predictions.parts
    strokes = fragments.strokes(ink)
    if fragments.is_tangled[strokes[0]]:
        return []
    retraced = set[int]().union(*map(fragments.retraces.__getitem__, ink))
    affinities = dict.fromkeys(fragments.strokes(retraced), 0.0)
    column = parts.labels.index(label) + 1 if parts and label in parts.labels else None
    min_affinity = MIN_UNTRAINED_AFFINITY if parts and column is None else MIN_AFFINITY
    for stroke in strokes if evidence.roles is not None else ():
        for other, affinity in evidence.neighbor_affinities[stroke].items():
            if affinity > min_affinity and affinity > affinities.get(other, 0):
                affinities[other] = affinity
    touch_ups = []
    for stroke in sorted(affinities.keys() - strokes):
        run, affinity = fragments.of_stroke[stroke], affinities[stroke]
        if not fragments.is_drawing[stroke]:
            continue
        if (
            parts
            and column
            and parts.probabilities[run.start : run.stop, column].sum() < MIN_AFFINITY * len(run)
        ):
            continue
        new_length = fragments.length_not_retracing(run, ink)
        if new_length <= (
            MAX_NEW_INK_LENGTH if affinity else MAX_NEW_INK_FRACTION * fragments.page.lengths[stroke]
        ):
            touch_ups.append((stroke, new_length, affinity))
    return touch_ups
