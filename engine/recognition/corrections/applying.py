"""Solves a page with its corrections as assumptions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from inklogic.core.errors import InklogicError
from inklogic.core.selection import describe_ink
from inklogic.core.sketch import Sketch, Symbol
from inklogic.language.domain import Domain
from inklogic.recognition.corrections.following import (
    follow_corrections,
    is_about_writing,
    remove_stale_roles,
)
from inklogic.recognition.corrections.store import Correction, StrokeDigests
from inklogic.recognition.interpretation.assumptions import (
    PROHIBITIVE_COST,
    assume_label,
    check_label,
    find_overlapping_candidates,
)
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solution import Solution, solve_page
from inklogic.recognition.wiring.nets import NetConstraint


class UnappliedCorrection(NamedTuple):
    """A correction that is not applied."""

    number: int  # among the page's corrections, from 1
    reason: str

    def __str__(self) -> str:
        return f"correction {self.number} is not applied: {self.reason}"


class ResolvedCorrection(NamedTuple):
    """A correction whose ink references are resolved to fragments."""

    correction: Correction
    ink: frozenset[int]
    role_inks: dict[str, frozenset[int]]  # includes the ink of a join or a split


class CorrectionStatus(NamedTuple):
    requested: tuple[Correction, ...]
    resolved: dict[int, ResolvedCorrection]  # by number
    unapplied: list[UnappliedCorrection]

    @property
    def net_constraints(self) -> dict[int, NetConstraint]:
        return {
            number: NetConstraint((ink, correction.port), (inks[role], correction.other_port), role == "join")
            for number, (correction, ink, inks) in self.resolved.items()
            for role in inks.keys() & {"join", "split"}
        }


class CorrectedSolution(NamedTuple):
    solution: Solution
    corrections: CorrectionStatus


def find_corrected_strokes(sketch: Sketch, corrections: Sequence[Correction], domain: Domain) -> set[int]:
    """Return the strokes that the applicable `corrections` refer to."""
    if not (applicable := [correction for correction in corrections if correction.applies_to(domain)]):
        return set()
    return set[int]().union(*map(StrokeDigests(sketch).find_strokes, applicable))


def solve_with_corrections(scene: Scene, corrections: Sequence[Correction]) -> CorrectedSolution | None:
    """Return the best solution, or None if there is none. An unsatisfiable correction is dropped."""
    _, resolved, unapplied = status = _resolve_corrections(scene, corrections)
    while (solution := solve_page(_add_assumptions(scene, resolved))) is not None:
        violated = [number for number in resolved if str(["correction", number]) in solution.cost_terms]
        if not violated:
            return CorrectedSolution(solution, status)
        for number in violated:
            correction, ink, _ = resolved.pop(number)
            if correction.typed_part:
                resolved[number] = ResolvedCorrection(correction.typed_part, ink, {})
            strokes = describe_ink(scene.fragments.spans(ink), scene.fragments.page.sketch)
            reason = (
                f"the domain's rules, or the rest of the page, allow no such reading of strokes {strokes}"
            )
            unapplied.append(_report_unapplied(number, reason, status))
    return None


def get_corrected_roles(solution: Solution, corrections: CorrectionStatus) -> dict[str, set[str]]:
    """Return, by symbol id, which of source, target and owner a correction fixes."""
    return {
        solution.symbol_id_by_fragment[min(resolved.ink)]: set(resolved.role_inks)
        for resolved in corrections.resolved.values()
        if resolved.role_inks and resolved.ink
    }


def annotate_symbols(
    solution: Solution, solved: Sequence[Symbol], corrections: CorrectionStatus
) -> tuple[tuple[Symbol, ...], tuple[UnappliedCorrection, ...]]:
    """Return the symbols with corrected flags, text and values, and all the unapplied corrections."""
    symbols, unapplied = {symbol.id: symbol for symbol in solved}, list(corrections.unapplied)
    measure_length, constraints = solution.scene.fragments.length, corrections.net_constraints
    for number, (correction, ink, _) in corrections.resolved.items():
        if number in constraints:
            if reason := solution.wiring.unmet_constraints.get(constraints[number]):
                unapplied.append(UnappliedCorrection(number, reason))
            continue
        symbol_ids = sorted({solution.symbol_id_by_fragment[fragment] for fragment in ink})
        overlaps = {
            name: measure_length(solution.solved_symbols[name].fragments & ink) for name in symbol_ids
        }
        main_id = max(overlaps, key=overlaps.__getitem__)
        if correction.label is not None:
            symbols |= {name: replace(symbols[name], confidence=1.0, corrected=True) for name in symbol_ids}
        elif 2 * overlaps[main_id] < measure_length(ink):
            unapplied.append(UnappliedCorrection(number, "its ink is no longer one symbol"))
            continue
        if correction.text is not None:
            symbols[main_id] = replace(symbols[main_id], text=correction.text)
        if correction.value is not None:
            symbols[main_id] = replace(symbols[main_id], value=correction.value)
    latest_reports = {report.number: report for report in unapplied}
    return tuple(symbols.values()), tuple(sorted(latest_reports.values()))


def _resolve_corrections(scene: Scene, corrections: Sequence[Correction]) -> CorrectionStatus:
    status = CorrectionStatus(tuple(corrections), {}, [])
    if not corrections:
        return status
    sketch = scene.fragments.page.zones.sketch
    stroke_index = StrokeDigests(sketch)
    for number, correction in enumerate(follow_corrections(scene, corrections), 1):
        # A correction of strokes that the user's selection leaves out is skipped without a report.
        if not all(len(sketch.strokes[stroke]) for stroke in stroke_index.find_strokes(correction)):
            continue
        reasons = []
        for variant in filter(
            None, (correction, remove_stale_roles(correction, stroke_index), correction.typed_part)
        ):
            try:
                status.resolved[number] = _resolve_correction(variant, stroke_index, scene)
                break
            except InklogicError as error:
                reasons.append(str(error))
        if reasons:
            status.unapplied.append(_report_unapplied(number, reasons[0], status))
    return status


def _report_unapplied(number: int, reason: str, status: CorrectionStatus) -> UnappliedCorrection:
    """Return the report. `status` still has the correction if part of it applies."""
    if (resolved := status.resolved.get(number)) is None:
        return UnappliedCorrection(number, reason)
    return UnappliedCorrection(
        number, f"{reason}; {'the rest' if resolved.correction.label else 'what was typed'} still holds"
    )


def _resolve_correction(
    correction: Correction, stroke_index: StrokeDigests, scene: Scene
) -> ResolvedCorrection:
    domain, inks = scene.domain, {}
    if not correction.applies_to(domain):
        raise InklogicError(f"it was made without a domain, on the ids of {correction.assumed_domain}")
    for name, reference in correction.ink_references.items():
        if (spans := stroke_index.resolve_reference(reference)) is None:
            subject = "its ink" if name == "ink" else f"the ink of its {name}"
            raise InklogicError(f"{subject} has been changed or erased")
        inks[name] = scene.fragments.within(spans) if spans else frozenset[int]()
    if correction.label is not None:
        check_label(scene, correction.label)
    if inks.keys() & {"source", "target"} and correction.label not in domain.links:
        raise InklogicError(f"{correction.label} is no link, so it has no source or target")
    if correction.endpoints and (correction.label is not None or not domain.wiring):
        raise InklogicError("a join or a split needs a domain with wires, and has no label")
    if "owner" in inks and not (domain.writing and correction.label == domain.writing.label):
        raise InklogicError("only writing can be given an owner")
    return ResolvedCorrection(correction, inks["ink"], {role: inks[role] for role in inks if role != "ink"})


def _add_assumptions(scene: Scene, resolved: dict[int, ResolvedCorrection]) -> Scene:
    """Return a scene in which violating a correction has a prohibitive cost."""
    typed_blocks = {
        stroke: number
        for number, (correction, ink, _) in resolved.items()
        if correction.text is not None and is_about_writing(scene, correction, ink)
        for stroke in scene.fragments.strokes(ink)
    }
    scene, assumptions = replace(scene, typed_blocks=typed_blocks) if typed_blocks else scene, {}
    for number, (correction, ink, _) in resolved.items():
        if correction.label is not None:
            assumptions[number] = assume_label(
                scene, f"settled({number})", correction.label, ink, exactly=True
            )
            scene = assumptions[number].scene
    facts = []
    for number, assumption in assumptions.items():
        _, ink, role_inks = resolved[number]
        head = f"cost(correction({number}),unmet,{PROHIBITIVE_COST})"
        rules, involved = [*assumption.rules, f"{head} :- not settled({number})."], set(ink)
        for role, role_ink in role_inks.items():
            targets = [
                index
                for index in (
                    find_overlapping_candidates(scene, role_ink, scene.shortlist) if role_ink else ()
                )
                if role == "owner" or scene.candidates[index].label not in scene.domain.links
            ]
            involved.update(role_ink, *(scene.candidates[index].fragments for index in targets))
            if role == "owner":
                rules += _encode_owner(scene, ink, role_ink, targets, head)
            else:
                rules += _encode_link_end(assumption.candidates, role, targets if role_ink else None, head)
        facts.append(Fact("\n".join(rules), scene.fragments.strokes(involved)))
    corrected_fragments = frozenset[int]().union(*(resolved[number].ink for number in assumptions))
    return replace(scene, assumptions=facts, corrected_fragments=corrected_fragments) if facts else scene


def _encode_link_end(links: list[int], end: str, nodes: list[int] | None, head: str) -> list[str]:
    """Return rules that derive `head` unless `end` attaches to one of `nodes`, or to nothing for None."""
    rules = [f"may_attach({link},{end},{node})." for link in links for node in nodes or ()]
    for link in links:
        if nodes is None:
            violation = [f"attached({link},{end},_)"]
        else:
            violation = [f"not attached({link},{end},{node})" for node in nodes]
        rules.append(f"{head} :- {', '.join([f'chosen({link})', *violation])}.")
    return rules


def _encode_owner(
    scene: Scene, ink: frozenset[int], owner_ink: frozenset[int], candidates: list[int], head: str
) -> list[str]:
    """Return rules that derive `head` unless the word on `ink` belongs to `owner_ink`, which may be empty."""
    strokes = scene.fragments.strokes(ink)
    word = next((index for index, word in enumerate(scene.words) if word.strokes == strokes), -1)
    wires = [f"wire({fragment})" for fragment in sorted(owner_ink)] if scene.domain.wiring else []
    owners = [*map(str, candidates), *wires]
    violation = (
        [f"not placed({word},_,{owner})" for owner in owners] if owner_ink else [f"placed({word},_,_)"]
    )
    permissions = [f"may_place({word},beside,{owner})." for owner in owners]
    return [*permissions, f"{head} :- {', '.join(violation) or '#true'}."]
