"""Turns matches into candidate symbols, which also absorb the hooks and retraces of their strokes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from math import dist

from inklogic.core.methods import CONCEPTUAL
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.compiler import scale_cost
from inklogic.matching.matcher import Match
from inklogic.matching.ports import Port

MAX_HOOK_LENGTH = 0.3
MAX_STRAY_FRACTION = 0.45
MAX_CUT_MATCH_COST = 60  # only a good match may claim part of a stroke
MAX_TRACED_CUT_MATCH_COST = 150  # tracing joins the strokes of symbols that touch
MAX_PORT_DISTANCE = 0.3
STRAY_WEIGHT = 2  # for ranking only; the rules set the cost
UNMATCHED_RANK = 300

_Completion = tuple[frozenset[int], int, bool]


@dataclass(frozen=True, eq=False)
class Candidate:
    label: str
    fragments: frozenset[int]
    ports: dict[str, Port]
    is_cut: bool  # it covers only part of some stroke
    match: Match | None = None
    stray: int = 0  # length of its ink that is neither a part nor a retrace, in hundredths of a unit
    sources: frozenset[str] = frozenset([CONCEPTUAL])

    @property
    def runs_backwards(self) -> bool:
        """Whether it has a source and a target, and the target is nearer to the top left of the page."""
        ports = self.ports
        return ports.keys() >= {"source", "target"} and sum(ports["source"].position) > sum(
            ports["target"].position
        )

    @property
    def rank(self) -> int:
        """A heuristic cost for ordering candidates; lower is better."""
        if self.match is None:
            return UNMATCHED_RANK
        if self.match.whole:
            return scale_cost(self.match.whole.fit_error + 1 - (self.match.whole.similarity or 1))
        return self.match.cost + STRAY_WEIGHT * self.stray


def build_candidates(matches: Sequence[Match], fragments: Fragments, has_wires: bool) -> list[Candidate]:
    """Return the best candidate for each combination of label, fragments and port positions."""
    completions = {
        ink: list((_complete_among_wires if has_wires else _complete_strokes)(ink, fragments))
        for ink in {match.fragments for match in matches}
    }
    max_cut_cost = MAX_TRACED_CUT_MATCH_COST if fragments.page.sketch.is_traced else MAX_CUT_MATCH_COST
    candidates = [
        Candidate(match.form.label, ink, match.ports, is_cut, match, stray)
        for match in matches
        for ink, stray, is_cut in completions[match.fragments]
        if has_wires or not is_cut or match.cost <= max_cut_cost
    ]
    kept: dict[tuple[str, frozenset[int]], list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda candidate: (candidate.rank, candidate.runs_backwards)):
        variants = kept[candidate.label, candidate.fragments]
        if not variants or not _has_duplicate(candidate.ports, variants):
            variants.append(candidate)
    return [candidate for variants in kept.values() for candidate in variants]


def _has_duplicate(ports: dict[str, Port], variants: list[Candidate]) -> bool:
    # On a short symbol, swapping two ports is also a small displacement.
    tolerance = min(
        [MAX_PORT_DISTANCE, *(dist(a.position, b.position) / 2 for a, b in combinations(ports.values(), 2))]
    )
    return any(
        all(
            dist(port.position, variant.ports.get(name, port).position) <= tolerance
            for name, port in ports.items()
        )
        for variant in variants
    )


def _complete_among_wires(core: frozenset[int], fragments: Fragments) -> Iterator[_Completion]:
    """Yield `core` plus its hooks and retraces, the stray length, and whether a stroke also has wire."""
    rests = fragments.runs(chain(*fragments.remainders(core)))
    hooks = [
        (rest, stray)
        for rest in rests
        if (stray := fragments.length_not_retracing(rest, core)) < MAX_HOOK_LENGTH / 2
    ]
    yield (
        core.union(*(rest for rest, _ in hooks)),
        round(100 * sum(stray for _, stray in hooks)),
        len(hooks) < len(rests),
    )


def _complete_strokes(core: frozenset[int], fragments: Fragments) -> Iterator[_Completion]:
    """Yield each extension of `core` along its strokes, its stray length, and whether a stroke stays cut."""
    strays = [(rest, fragments.length_not_retracing(rest, core)) for rest in fragments.remainders(core)]
    hooks = [(rest, stray) for rest, stray in strays if stray < MAX_HOOK_LENGTH]
    for taken in [strays] if len(hooks) == len(strays) else [strays, hooks]:
        ink = core.union(*(rest for rest, _ in taken))
        length = sum(stray for _, stray in taken)
        if length <= MAX_STRAY_FRACTION * fragments.length(ink):
            yield ink, round(100 * length), len(taken) < len(strays)
