"""Pipeline stages 5 and 6: solves a scene, and connects the wires of the solution into nets."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import exp
from typing import Any

from inklogic.core.arrays import EPSILON
from inklogic.core.methods import Method
from inklogic.core.sketch import Symbol
from inklogic.core.solver.client import AnswerSet, Program, solve_programs
from inklogic.core.solver.slicing import slice_rules
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.forms import COST_SCALE
from inklogic.recognition.interpretation.evidence_facts import generate_global_facts
from inklogic.recognition.interpretation.facts import generate_scene_facts
from inklogic.recognition.interpretation.regions import (
    Fact,
    find_oversized_strokes,
    generate_tiles,
    partition_facts,
)
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol, compute_confidence
from inklogic.recognition.interpretation.words import Blocks, merge_overlapping_phrases
from inklogic.recognition.wiring.nets import Net, Wiring

RULE_FILES = (
    "input",
    "ink",
    "symbols",
    "roles",
    "loose",
    "extensions",
    "links",
    "wires",
    "plain_wires",
    "text",
    "nesting",
    "ready_made",
    "objective",
)
MAX_UNSELECTED_TRACED_FACT_COUNT = 2_500
MAX_TRACED_PROOF_FACT_COUNT, MAX_TRACED_QUICK_PROOF_FACT_COUNT = 4_000, 12_000
COST_OFFSET_FACT_COUNT = 20_000  # a region with more facts is first solved with cost_offsets.lp
MAX_PROOF_FACT_COUNT = 30_000  # the proof for a connected region takes more than quadratic time


def solve_page(
    scene: Scene,
    assumptions: Sequence[Fact] = (),
    rules: Sequence[Program] | None = None,
    verbatim: str | None = None,
) -> Solution | None:
    """Return the best solution of `scene` under `assumptions`, or None if the rules allow none.

    `rules` replaces the default programs. The atoms of the predicate `verbatim` are also kept as text.
    """
    rules = select_rules(scene) if rules is None else rules
    facts = [*generate_scene_facts(scene), *assumptions]
    if scene.fragments.page.sketch.is_traced:
        shortlist = _preselect_by_ink(scene, facts, [*scene.assumptions, *assumptions])
    else:
        shortlist = _preselect_by_tiles(scene, facts, rules)
    if shortlist is None:
        return solve_facts(scene, facts, rules, verbatim)
    facts = [*generate_scene_facts(replace(scene, shortlist=shortlist)), *assumptions]
    solution = solve_facts(scene, facts, rules, verbatim)
    return solution and replace(solution, answer=replace(solution.answer, is_proven=False))


def _preselect_by_ink(scene: Scene, facts: Sequence[Fact], assumptions: Sequence[Fact]) -> list[int] | None:
    """Return the candidates that win without links and text owners, or None for a small page or wires.

    Those rules connect all the ink of a photo, whose many near-ties then defeat the proof. The other labels
    and directions of a winner's ink are kept too, and so is every candidate on the ink of `assumptions`.
    """
    if len(facts) <= MAX_UNSELECTED_TRACED_FACT_COUNT or scene.domain.wiring or scene.is_combined:
        return None
    assumed_texts = {fact.text for fact in assumptions}
    texts = [*generate_global_facts(scene), *(fact.text for fact in facts if fact.text not in assumed_texts)]
    rules = select_rules(scene, excluded=("links", "text", "nesting"))
    shared_rules = [program for program in rules if program not in scene.domain.context_programs]
    if (answer := solve_programs([Program.from_facts(texts), *shared_rules])) is None:
        return None
    inks = {scene.candidates[index].fragments for (index,) in answer.atoms["chosen"]}
    assumed_strokes = {stroke for fact in assumptions for stroke in fact.strokes}
    return [
        index
        for index in scene.shortlist
        if (ink := scene.candidates[index].fragments) in inks
        or not assumed_strokes.isdisjoint(scene.fragments.strokes(ink))
    ]


def _preselect_by_tiles(scene: Scene, facts: Sequence[Fact], rules: Sequence[Program]) -> list[int] | None:
    """Return a shortlist with only the local winners in each oversized region, or None if there is none."""
    page, strokes = scene.fragments.page, scene.fragments.stroke
    if len(facts) <= MAX_PROOF_FACT_COUNT:
        return None
    if not (is_oversized := find_oversized_strokes(facts, len(page), MAX_PROOF_FACT_COUNT)).any():
        return None
    first_strokes = {index: strokes[min(scene.candidates[index].fragments)] for index in scene.shortlist}
    selected = [index for index in scene.shortlist if not is_oversized[first_strokes[index]]]
    for tile, tile_facts in generate_tiles(facts, page.centers, is_oversized.nonzero()[0]):
        if (solution := solve_facts(scene, tile_facts, rules)) is None:
            return None  # a hard constraint depends on ink beyond the tile
        selected += [index for index in solution.inks if first_strokes[index] in tile]
    return sorted(selected)


def solve_facts(
    scene: Scene, facts: Sequence[Fact], rules: Sequence[Program], verbatim: str | None = None
) -> Solution | None:
    """Return what `solve_page` does, for callers that reuse the scene's `facts` in several solves."""
    global_facts, merged = list(generate_global_facts(scene)), AnswerSet(defaultdict(list), 0, is_proven=True)
    for region in partition_facts(facts, scene.fragments.page.zone):
        programs = slice_rules(Program.from_facts([*global_facts, *region]), rules)
        # A crowded photo has so many near-ties that a proof takes minutes and then fails.
        greedy_only = scene.fragments.page.sketch.is_traced and len(region) > MAX_TRACED_PROOF_FACT_COUNT
        uses_offsets = len(region) > COST_OFFSET_FACT_COUNT and not greedy_only
        answer = _solve_with_cost_offsets(programs, verbatim) if uses_offsets else None
        if greedy_only and len(region) < MAX_TRACED_QUICK_PROOF_FACT_COUNT:
            answer = solve_programs(programs, verbatim=verbatim, quick_only=True)
        if (answer := answer or solve_programs(programs, verbatim=verbatim, greedy_only=greedy_only)) is None:
            return None
        for predicate, atoms in answer.atoms.items():
            merged.atoms[predicate] += atoms
        merged = AnswerSet(
            merged.atoms,
            merged.cost + answer.cost,
            merged.is_proven and answer.is_proven,
            [*merged.verbatim, *answer.verbatim],
        )
    return Solution(scene, merged)


def load_interpretation_rules(
    domain: Domain, method: Method, excluded: Collection[str] = ()
) -> list[Program]:
    """Return the shared interpretation programs, except those named in `excluded`, and the domain's own."""
    names = [name for name in (*RULE_FILES, f"methods/{method.name}") if name not in excluded]
    paths = [f"interpretation/{name}.lp" for name in names]
    if "loose" in names:
        paths.append("matching/whole.lp")
    return [*map(Program.from_shared_rules, paths), *domain.context_programs]


def select_rules(scene: Scene, excluded: Collection[str] = ()) -> list[Program]:
    """Return the programs that can apply to `scene`. Parsing the rest would slow down small pages."""
    domain = scene.domain
    is_used = {
        "loose": any(candidate.match and candidate.match.whole for candidate in scene.candidates),
        "roles": scene.predictions.roles,
        "links": domain.links,
        "wires": domain.wiring,
        "plain_wires": domain.wiring and scene.predictions.wire_probabilities is None,
        "nesting": domain.nests,
        "ready_made": scene.fragments.page.is_ready_made.any(),
    }
    return load_interpretation_rules(
        domain, scene.method, [*excluded, *(name for name in is_used if not is_used[name])]
    )


def _solve_with_cost_offsets(programs: list[Program], verbatim: str | None) -> AnswerSet | None:
    """Return an answer only if it is proven quickly. With many near-ties, the offsets slow the proof."""
    offsets = Program.from_shared_rules("interpretation/cost_offsets.lp")
    return solve_programs([*programs, offsets], verbatim=verbatim, quick_only=True)


@dataclass(frozen=True, eq=False)
class Solution:
    """An answer set for a scene. The properties decode its atoms."""

    scene: Scene
    answer: AnswerSet
    extracted_wiring: Wiring | None = None  # set by `extract_nets`
    # Set by `split_name_rows`: for each stroke of a split text, a fragment of the wire that it names.
    named_wires: Mapping[int, int] = field(default_factory=dict)

    def atoms(self, predicate: str, arity: int) -> list[list[Any]]:
        """Return the arguments of each atom of `predicate`/`arity`. A domain may show other arities."""
        return [arguments for arguments in self.answer.atoms[predicate] if len(arguments) == arity]

    @cached_property
    def inks(self) -> dict[int, frozenset[int]]:
        """The fragments of each chosen candidate, including its touch-up strokes."""
        inks = {index: self.scene.candidates[index].fragments for (index,) in self.atoms("chosen", 1)}
        for index, stroke in self.atoms("touched_up", 2):
            inks[index] = inks[index].union(self.scene.fragments.of_stroke[stroke])
        return inks

    @property
    def wire_fragments(self) -> list[int]:
        return [fragment for (fragment,) in self.atoms("wired", 1)]

    @cached_property
    def wiring(self) -> Wiring:
        """Before `extract_nets`, each run of wire fragments is a separate wire, and there are no nets."""
        return self.extracted_wiring or Wiring(
            list(map(frozenset, self.scene.fragments.runs(self.wire_fragments))), []
        )

    @cached_property
    def solved_symbols(self) -> dict[str, SolvedSymbol]:
        """The symbols by id, numbered in the order of their first fragment. They partition the ink."""
        candidates, wire = self.scene.candidates, self.scene.domain.wiring
        owners = {inner: min(self.inks[outer]) for inner, outer in sorted(self.atoms("nested", 2))}
        symbols = [
            SolvedSymbol(candidates[index].label, ink, index, owner=owners.get(index))
            for index, ink in self.inks.items()
        ]
        if wire:
            symbols += [SolvedSymbol(wire.label, ink, is_wire=True) for ink in self.wiring.wires]
        symbols += self._build_text_blocks()
        claimed = frozenset[int]().union(*(symbol.fragments for symbol in symbols))
        for stroke_fragments in self.scene.fragments.of_stroke:
            if unclaimed := frozenset(stroke_fragments) - claimed:
                symbols.append(SolvedSymbol(UNRECOGNIZED, unclaimed))
        symbols.sort(key=lambda symbol: min(symbol.fragments))
        return {f"s{number}": symbol for number, symbol in enumerate(symbols, 1)}

    def _build_text_blocks(self) -> list[SolvedSymbol]:
        """Return a block for all the words inside one symbol, and for each other phrase with one owner.

        A frame, which has several symbols nested in it, has a block for each phrase.
        """
        if not (writing := self.scene.domain.writing):
            return []
        written = {stroke for (stroke,) in self.atoms("written", 1)}
        wire_starts = {fragment: min(ink) for ink in self.wiring.wires for fragment in ink}
        placements = {
            word: (placement, wire_starts[owner[1]] if isinstance(owner, list) else min(self.inks[owner]))
            for word, placement, owner in self.atoms("placed", 3)
        }
        nested_counts = Counter(min(self.inks[outer]) for _, outer in self.atoms("nested", 2))
        blocks: Blocks = defaultdict(list)
        for word, (strokes, phrase) in enumerate(self.scene.words):
            if not written.isdisjoint(strokes):
                placement, owner = placements.get(word, (None, None))
                is_label = placement == "inside" and owner is not None and nested_counts[owner] < 2
                blocks[owner, None if is_label else phrase].append(word)
        if self.scene.domain.wiring:
            blocks = merge_overlapping_phrases(blocks, self.scene.words, self.scene.fragments.page)
        symbols = []
        for (owner, _), words in blocks.items():
            strokes = [
                stroke for word in words for stroke in self.scene.words[word].strokes if stroke in written
            ]
            inks = defaultdict[tuple[int | None, int | None], set[int]](set)
            for stroke in strokes:
                key = self.named_wires.get(stroke), self.scene.typed_blocks.get(stroke)
                inks[key].update(self.scene.fragments.of_stroke[stroke])
            symbols += [
                SolvedSymbol(
                    writing.label,
                    frozenset(ink),
                    words=tuple(words),
                    owner=owner if wire is None else wire_starts[wire],
                )
                for (wire, _), ink in inks.items()
            ]
        return symbols

    @cached_property
    def symbol_id_by_fragment(self) -> dict[int | None, str]:
        """The id of the symbol that owns each fragment."""
        return {
            fragment: name for name, symbol in self.solved_symbols.items() for fragment in symbol.fragments
        }

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        link_ends = {(link, end): min(self.inks[node]) for link, end, node in self.atoms("joins", 3)}
        return tuple(
            Symbol(
                symbol_id,
                symbol.label,
                self.scene.fragments.spans(symbol.fragments),
                round(self._compute_confidence(symbol), 3),
                source=self.symbol_id_by_fragment.get(link_ends.get((symbol.candidate, "source"))),
                target=self.symbol_id_by_fragment.get(link_ends.get((symbol.candidate, "target"))),
                owner=self.symbol_id_by_fragment.get(symbol.owner),
                variant=self.wiring.variants.get(symbol.fragments),
            )
            for symbol_id, symbol in self.solved_symbols.items()
        )

    def _compute_confidence(self, symbol: SolvedSymbol) -> float:
        """Return the symbol's confidence, with lower odds where the wiring rules contradict its label."""
        confidence = compute_confidence(self.scene, symbol, self.costs)
        cost = self._contradiction_costs[symbol.fragments]
        if not cost or symbol.candidate in self.scene.kept_confidences:
            return confidence
        discounted = confidence * exp(-cost / COST_SCALE)
        return discounted / (discounted + 1 - confidence + EPSILON)

    @cached_property
    def _contradiction_costs(self) -> Counter[frozenset[int]]:
        costs = Counter[frozenset[int]]()
        for violation in self.wiring.label_violations:
            costs[violation.ink] += max(violation.cost, 0) * violation.is_misrecognition
        return costs

    @cached_property
    def nets(self) -> tuple[Net, ...]:
        return self.wiring.build_nets(self.symbol_id_by_fragment)

    def strokes(self, symbol: SolvedSymbol) -> list[int]:
        return self.scene.fragments.strokes(symbol.fragments)

    def is_corrected(self, symbol: SolvedSymbol) -> bool:
        return not self.scene.corrected_fragments.isdisjoint(symbol.fragments)

    @cached_property
    def cost_terms(self) -> dict[str, list[tuple[Any, int]]]:
        """The (reason, amount) terms of the objective, keyed by `str()` of their subject."""
        terms = defaultdict(list)
        for subject, reason, amount in self.atoms("paid", 3):
            terms[str(subject)].append((reason, amount))
        return dict(terms)

    @cached_property
    def costs(self) -> dict[int, tuple[float, float]]:
        """For each chosen candidate: the cost of its weighted evidence, and the sum of its other costs."""
        evidence = dict.fromkeys(self.inks, 0)
        for index, _, _, amount in self.atoms("weighed", 4):
            evidence[index] += amount
        costs = {}
        for index, evidence_cost in evidence.items():
            total = sum(amount for _, amount in self.cost_terms.get(str(["symbol", index]), ()))
            costs[index] = evidence_cost / COST_SCALE, (total - evidence_cost) / COST_SCALE
        return costs
