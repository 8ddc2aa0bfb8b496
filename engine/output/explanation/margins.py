"""Finds the runner-ups of many symbols at once: each neighborhood is grounded once and solved per symbol."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from inklogic.core.solver.client import AnswerSet, Program, solve_scenarios
from inklogic.recognition.interpretation.assumptions import find_overlapping_candidates
from inklogic.recognition.interpretation.evidence_facts import generate_global_facts
from inklogic.recognition.interpretation.facts import generate_scene_facts
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solution import Solution, select_rules
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol

COMPETITOR_LABEL_COUNT, COMPETITORS_PER_LABEL = 2, 2
NEIGHBORHOOD_HOPS = 2
MAX_BATCH_STROKES = 150


class RunnerUp(NamedTuple):
    margin: int  # the increase in solver cost
    get_solution: Callable[[], Solution]  # decoding takes time linear in the page


def find_runner_ups(solution: Solution, symbol_ids: Sequence[str], count: int) -> dict[str, RunnerUp]:
    """Return the best nearby change that gives a symbol's ink another label, by symbol id.

    The result includes at least the symbols with the `count` smallest distinct margins.
    """
    symbols = {symbol_id: solution.solved_symbols[symbol_id] for symbol_id in symbol_ids}
    labels = {symbol.fragments: symbol.label for symbol in symbols.values() if symbol.candidate is not None}
    scene = solution.scene.with_all_competitors(labels, COMPETITOR_LABEL_COUNT)
    rules, extras = _encode_scenarios(solution, scene, symbols)
    scene = replace(scene, shortlist=sorted({*scene.shortlist, *extras}))
    facts = list(generate_scene_facts(scene))
    programs, global_facts = select_rules(scene), list(generate_global_facts(scene))
    runner_ups = {}
    for batch, strokes in _batch_neighborhoods(solution, facts, symbols):
        texts = [*global_facts, *(fact.text for fact in facts if strokes.issuperset(fact.strokes))]
        texts += [rules[symbol_id] for symbol_id in batch]
        texts += [f"is_allowed({index})." for index in solution.inks]
        texts.append(":- chosen(Symbol), not is_allowed(Symbol).")
        atoms = [f"doubted({symbol_id})" for symbol_id in batch]
        baseline, *results = solve_scenarios([Program.from_facts(texts), *programs], atoms, count)
        for symbol_id, result in zip(batch, results, strict=True):
            if baseline and result:
                get_solution = partial(_apply_change, solution, scene, baseline.decode, result.decode)
                runner_ups[symbol_id] = RunnerUp(result.cost - baseline.cost, get_solution)
    return runner_ups


def _encode_scenarios(
    solution: Solution, scene: Scene, symbols: Mapping[str, SolvedSymbol]
) -> tuple[dict[str, str], set[int]]:
    """Return each symbol's rules, and the rivals to add to the shortlist.

    Under doubted/1, the rules forbid the symbol, and allow the candidates within two overlaps of it.
    """
    candidates_by_fragment = defaultdict(list)
    for index, candidate in enumerate(scene.candidates):
        for fragment in candidate.fragments:
            candidates_by_fragment[fragment].append(index)

    def find_candidates(ink: frozenset[int]) -> set[int]:
        return set[int]().union(*(candidates_by_fragment[fragment] for fragment in ink))

    rules, extras, shortlist = {}, set[int](), set(scene.shortlist)
    for symbol_id, symbol in symbols.items():
        competitors = find_overlapping_candidates(
            scene, symbol.fragments, sorted(find_candidates(symbol.fragments))
        )
        allowed, counts = [], Counter[str]()
        for index in competitors:
            counts[label := scene.candidates[index].label] += 1
            if counts[label] <= COMPETITORS_PER_LABEL and label != symbol.label:
                allowed.append(index)
        lines = []
        if symbol.words:
            strokes = scene.fragments.strokes(symbol.fragments)
            bodies = [", ".join(f"written({stroke})" for stroke in strokes)]
            # A text's strokes often cost the same to lose. The first is lost, whatever else is in the batch.
            lines += [
                f":~ doubted({symbol_id}), not written({stroke}). [{rank}@-1,{stroke}]"
                for rank, stroke in enumerate(strokes, 1)
            ]
        elif symbol.candidate is None:
            bodies = [", ".join(f"not claims(_,{fragment})" for fragment in sorted(symbol.fragments))]
        else:
            indices = sorted({*competitors, symbol.candidate})
            bodies = [
                f"chosen({index})" for index in indices if scene.candidates[index].label == symbol.label
            ]
        lines += [f":- doubted({symbol_id}), {body}." for body in bodies]
        extras.update(allowed)
        local, ink = set(allowed), symbol.fragments
        for _ in range(2):
            ink = ink.union(*(scene.candidates[index].fragments for index in local))
            ink = ink.union(*(solution.inks[index] for index in find_candidates(ink) & solution.inks.keys()))
            local |= find_candidates(ink) & shortlist
        lines += [f"is_allowed({index}) :- doubted({symbol_id})." for index in sorted(local)]
        rules[symbol_id] = "\n".join(lines)
    return rules, extras


def _batch_neighborhoods(
    solution: Solution, facts: Sequence[Fact], symbols: Mapping[str, SolvedSymbol]
) -> Iterator[tuple[list[str], set[int]]]:
    """Yield symbol ids with the strokes within NEIGHBORHOOD_HOPS facts of them, in whole symbols."""
    stroke_count = len(solution.scene.fragments.page)
    if stroke_count <= MAX_BATCH_STROKES:
        yield list(symbols), set(range(stroke_count))
        return
    neighbors, siblings = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    for fact in facts:
        for stroke in fact.strokes[1:]:
            neighbors[stroke].update(fact.strokes)
        if fact.strokes:
            neighbors[fact.strokes[0]].update(fact.strokes)
    for symbol in solution.solved_symbols.values():
        for stroke in (own := [] if symbol.is_wire else solution.strokes(symbol)):
            siblings[stroke].update(own)
    batch, batch_strokes = list[str](), set[int]()
    for symbol_id in sorted(symbols, key=lambda symbol_id: min(symbols[symbol_id].fragments)):
        strokes = set(solution.strokes(symbols[symbol_id]))
        for _ in range(NEIGHBORHOOD_HOPS):
            strokes = strokes.union(*(neighbors[stroke] for stroke in strokes))
            strokes = strokes.union(*(siblings[stroke] for stroke in strokes))
        if batch and len(batch_strokes | strokes) > max(MAX_BATCH_STROKES, len(batch_strokes)):
            yield batch, batch_strokes
            batch, batch_strokes = [], set()
        batch.append(symbol_id)
        batch_strokes |= strokes
    yield batch, batch_strokes


def _apply_change(
    solution: Solution,
    scene: Scene,
    decode_before: Callable[[], AnswerSet],
    decode_after: Callable[[], AnswerSet],
) -> Solution:
    """Return the page's solution with the difference between two answers of one neighborhood applied."""
    before, after, atoms = decode_before().atoms, decode_after().atoms, defaultdict(list)
    for predicate in ("chosen", "touched_up", "written", "wired"):
        current, old, new = (
            {*map(tuple, rows[predicate])} for rows in (solution.answer.atoms, before, after)
        )
        atoms[predicate] = [list(row) for row in sorted(current - (old - new) | (new - old))]
    chosen = {index for (index,) in atoms["chosen"]}
    atoms["touched_up"] = [row for row in atoms["touched_up"] if row[0] in chosen]
    wired = {fragment for (fragment,) in atoms["wired"]}
    for predicate in ("joins", "placed"):
        current_rows, old_rows, new_rows = (
            {str(row): row for row in rows[predicate]} for rows in (solution.answer.atoms, before, after)
        )
        rows = [row for key, row in current_rows.items() if key in new_rows or key not in old_rows]
        rows += [row for key, row in new_rows.items() if key not in old_rows]
        atoms[predicate] = [
            row
            for row in rows
            if (row[2][1] in wired if isinstance(row[2], list) else row[2] in chosen)
            and (predicate == "placed" or row[0] in chosen)
        ]
    return Solution(scene, AnswerSet(atoms, solution.answer.cost, is_proven=False))
