"""Connects a solution's wires, and lets the domain's electrical rules revise its labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType

from inklogic.models.evidence.spatial import MIN_LABEL_PROBABILITY
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solution import Solution, solve_page
from inklogic.recognition.wiring.contacts import PortsBySymbol, Schematic, build_schematic
from inklogic.recognition.wiring.nets import LabelViolation, NetConstraint, build_wiring

MIN_COVERED_FRACTION = 0.7  # of a symbol's ink, for a candidate to count as a reading of the same ink
NO_PORTS: PortsBySymbol = MappingProxyType({})


def extract_nets(
    solution: Solution,
    constraints: Sequence[NetConstraint] = (),
    *,
    known_ports: PortsBySymbol = NO_PORTS,
) -> Solution:
    """Return `solution` with its nets, or a solution with other labels if that is cheaper with its nets.

    `known_ports` saves estimating the ports of symbols that match no rule.
    """
    domain = solution.scene.domain
    if not (domain.wiring and (solution.inks or solution.wire_fragments)):
        return solution

    def connect_wires(unwired: Solution, ports: PortsBySymbol) -> Solution:
        wiring = build_wiring(get_schematic(unwired, ports), domain, constraints)
        return replace(unwired, extracted_wiring=wiring)

    solution = connect_wires(solution, known_ports)
    if (revised := _revise_labels(solution)) is None:
        return solution
    revised = connect_wires(revised, solution.wiring.ports)
    return min(solution, revised, key=lambda option: option.answer.cost + option.wiring.penalty)


def get_schematic(solution: Solution, known_ports: PortsBySymbol = NO_PORTS) -> Schematic:
    scene = solution.scene
    symbols = [(scene.candidates[index], ink) for index, ink in sorted(solution.inks.items())]
    return build_schematic(scene.domain, scene.fragments, solution.wire_fragments, symbols, known_ports)


def _revise_labels(solution: Solution) -> Solution | None:
    """Solve again with each violation charged to its label. Return None unless the symbols change."""
    kept_inks = [solution.inks.get(index) for index in solution.scene.kept_confidences]
    violations = [
        violation for violation in solution.wiring.label_violations if violation.ink not in kept_inks
    ]
    if not violations:
        return None
    labels = _get_labels_by_ink(solution)
    scene = _add_competitors(solution.scene, [violation.ink for violation in violations])
    charges = partial(_charge_labels, labels=labels, violations=violations)
    revised = solve_page(replace(scene, fact_generators=[*scene.fact_generators, charges]))
    # Dropping a symbol would only hide its violation, unless the violation is about its ink.
    min_count = len(solution.inks) - len(
        {violation.ink for violation in violations if violation.is_misrecognition}
    )
    if revised and len(revised.inks) >= min_count and _get_labels_by_ink(revised) != labels:
        return revised
    return None


def _get_labels_by_ink(solution: Solution) -> dict[frozenset[int], str]:
    return {ink: solution.scene.candidates[index].label for index, ink in solution.inks.items()}


def _add_competitors(scene: Scene, inks: Iterable[frozenset[int]]) -> Scene:
    """Return a copy whose shortlist also has the plausible readings of each ink that were pruned."""
    if scene.is_combined or scene.parameters is None:
        return scene
    labels = scene.domain.symbol_labels.intersection(scene.parameters.symbol_labels)
    extended = scene.add_candidates(dict.fromkeys(inks, labels))
    shortlist = {
        (scene.candidates[index].label, scene.candidates[index].fragments) for index in scene.shortlist
    }
    competitors: dict[tuple[str, frozenset[int]], int] = {}
    added = range(len(scene.candidates), len(extended.candidates))
    for index in sorted(added, key=lambda index: extended.candidates[index].rank):
        key = extended.candidates[index].label, extended.candidates[index].fragments
        probability = extended.appearances[index].label_probability or 0
        if probability >= MIN_LABEL_PROBABILITY and key not in shortlist:
            competitors.setdefault(key, index)
    return replace(extended, shortlist=sorted([*scene.shortlist, *competitors.values()]))


def _charge_labels(
    scene: Scene, labels: Mapping[frozenset[int], str], violations: Sequence[LabelViolation]
) -> Iterator[Fact]:
    """Yield a cost for each candidate that keeps a blamed label, or merges its ink with another symbol."""
    fragments, violations_by_ink = scene.fragments, defaultdict(list)
    for violation in violations:
        violations_by_ink[violation.ink].append(violation)
    ink_by_fragment = {fragment: ink for ink in labels for fragment in ink}
    for index in scene.shortlist:
        candidate = scene.candidates[index]
        covered = [
            ink
            for ink in dict.fromkeys(filter(None, map(ink_by_fragment.get, sorted(candidate.fragments))))
            if fragments.length(candidate.fragments & ink) >= MIN_COVERED_FRACTION * fragments.length(ink)
        ]
        for ink in covered:
            for _, reason, cost, _ in violations_by_ink[ink]:
                if candidate.label == labels[ink] or len(covered) > 1:
                    strokes = fragments.strokes(candidate.fragments)
                    yield Fact(f"cost(symbol({index}),{reason},{cost}) :- chosen({index}).", strokes)
