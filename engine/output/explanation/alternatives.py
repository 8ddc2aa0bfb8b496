"""Solves a page again with some ink labeled differently, and compares the solutions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from inklogic.core.selection import describe_ink
from inklogic.core.sketch import Sketch, Span
from inklogic.language.english import join_phrases, phrase_symbol
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.forms import COST_SCALE
from inklogic.output.explanation.remark import Remark
from inklogic.recognition.interpretation.assumptions import find_overlapping_candidates
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solution import Solution, solve_page
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

COMPETITOR_LABEL_COUNT, COMPETITORS_PER_LABEL = 2, 2

LabeledInk = tuple[str, tuple[Span, ...]]


@dataclass(frozen=True)
class Alternative:
    symbols: tuple[LabeledInk, ...]  # the symbols that then cover the ink in question
    margin: float  # the increase in the page's cost
    lost: tuple[str, ...] = ()  # the ids of the other symbols that disappear
    gained: tuple[LabeledInk, ...] = ()  # the symbols that replace those
    relinked: tuple[str, ...] = ()  # the ids of the links that remain, with a different end

    def describe_symbols(self, sketch: Sketch) -> str:
        change = "less" if self.margin < 0 else "more"
        return (
            f"{_format_symbols(self.symbols, sketch)}; the page would cost {abs(self.margin):.2f} {change}."
        )

    def describe_side_effects(self, sketch: Sketch) -> str:
        changes = [f"{', '.join(self.lost)} would go"] * bool(self.lost)
        changes += [f"there would be {_format_symbols(self.gained, sketch)}"] * bool(self.gained)
        changes += [f"{', '.join(self.relinked)} would join something else"] * bool(self.relinked)
        return f"Elsewhere, {'; '.join(changes)}." if changes else "Nothing else on the page would change."

    def build_side_effect_remark(self) -> Remark:
        """Return the side effects as a sentence without stroke numbers."""
        gained = join_phrases([phrase_symbol(label) for label, _ in self.gained])
        changes = [f"{join_phrases(self.lost)} would go"] * bool(self.lost)
        changes += [f"there would be {gained} instead" if self.lost else f"{gained} would appear"] * bool(
            gained
        )
        changes += [f"{join_phrases(self.relinked)} would join something else"] * bool(self.relinked)
        ink = tuple(span for _, spans in self.gained for span in spans)
        return Remark(f"In that reading, {join_phrases(changes)}.", ink, self.lost + self.relinked)


def _format_symbols(symbols: Sequence[LabeledInk], sketch: Sketch) -> str:
    """Return `symbols` in words, with all unrecognised strokes merged into one item."""
    leftover = tuple(sorted(span for label, ink in symbols if label == UNRECOGNIZED for span in ink))
    merged = [(label, ink) for label, ink in symbols if label != UNRECOGNIZED]
    merged += [(UNRECOGNIZED, leftover)] * bool(leftover)
    return " and ".join(f"{label} on {describe_ink(ink, sketch)}" for label, ink in merged)


def restrict_shortlist(solution: Solution, scene: Scene, ink: frozenset[int], extra: Iterable[int]) -> Scene:
    """Return `scene` with only the chosen candidates, `extra`, and those within two overlaps of `ink`."""
    inks = {index: scene.candidates[index].fragments for index in scene.shortlist}
    kept, affected = set(extra), ink.union(*(scene.candidates[index].fragments for index in extra))
    for _ in range(2):
        affected = affected.union(
            *(other for other in solution.inks.values() if not other.isdisjoint(affected))
        )
        kept.update(index for index, other in inks.items() if not other.isdisjoint(affected))
        affected = affected.union(*(inks[index] for index in kept & inks.keys()))
    if (
        scene.predictions.parts
    ):  # unfitted candidates affect the cost of unrecognised ink even when not chosen
        kept.update(index for index in inks if not scene.appearances[index].is_fitted_form)
    return replace(scene, shortlist=sorted(kept | solution.inks.keys()))


def solve_runner_up(solution: Solution, solved: SolvedSymbol) -> Solution | None:
    """Return the best solution in which the ink of `solved` has another label, shortlisted or not."""
    scene, counts = solution.scene, Counter[str]()
    if solved.candidate is not None:
        scene = scene.with_competitors(solved.label, solved.fragments, COMPETITOR_LABEL_COUNT)
    competitors = find_overlapping_candidates(scene, solved.fragments, range(len(scene.candidates)))
    extra = []
    for index in competitors:
        counts[label := scene.candidates[index].label] += 1
        extra += [index] * (counts[label] <= COMPETITORS_PER_LABEL and label != solved.label)
    if solved.words:
        rules = [":- " + ", ".join(f"written({stroke})" for stroke in solution.strokes(solved)) + "."]
    elif solved.is_wire:
        rules = [f":- wired({max(sorted(solved.fragments), key=scene.fragments.lengths.__getitem__)})."]
    elif solved.candidate is None:
        rules = [
            ":- " + ", ".join(f"not claims(_,{fragment})" for fragment in sorted(solved.fragments)) + "."
        ]
    else:
        same_label = (
            index
            for index in {*competitors, solved.candidate}
            if scene.candidates[index].label == solved.label
        )
        rules = [f":- chosen({index})." for index in same_label]
    uncorrected = replace(scene, assumptions=()) if solution.is_corrected(solved) else scene
    local = restrict_shortlist(solution, uncorrected, solved.fragments, extra)
    strokes = scene.fragments.strokes(
        solved.fragments.union(*(scene.candidates[index].fragments for index in competitors))
    )
    return solve_page(local, [Fact("\n".join(sorted(rules)), strokes)])


def compare_solutions(current: Solution, other: Solution, ink: frozenset[int], margin: int) -> Alternative:
    """Return how `other` differs from `current` on the fragments `ink` and elsewhere."""
    get_spans = current.scene.fragments.spans
    before, after = (
        {
            (solved.label, solved.fragments): name
            for name, solved in solution.solved_symbols.items()
            if solved.candidate is not None
        }
        for solution in (current, other)
    )
    old_ends, new_ends = (
        {(solution.inks[link], end): solution.inks[node] for link, end, node in solution.atoms("joins", 3)}
        for solution in (current, other)
    )

    def is_relinked(link: frozenset[int]) -> bool:
        keys = {(link, "source"), (link, "target")}
        return any(
            old_ends.get(key, frozenset()).isdisjoint(new_ends.get(key, ()))
            for key in keys
            if key in old_ends or key in new_ends
        )

    covering = [solved for solved in other.solved_symbols.values() if not solved.fragments.isdisjoint(ink)]
    added = [key for key in after if key not in before and key[1].isdisjoint(ink)]
    return Alternative(
        tuple((solved.label, get_spans(solved.fragments)) for solved in covering),
        margin / COST_SCALE,
        tuple(name for key, name in before.items() if key not in after and key[1].isdisjoint(ink)),
        tuple((label, get_spans(fragments)) for label, fragments in added),
        tuple(name for key, name in before.items() if key in after and is_relinked(key[1])),
    )
