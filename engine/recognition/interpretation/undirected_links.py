"""Stabilizes the direction of a link without a head, which matches equally well in both directions."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from inklogic.matching.candidates import Candidate
from inklogic.models.evidence.spatial import Appearance


def find_reversed_links(candidates: Sequence[Candidate]) -> dict[int, int]:
    """Map the index of each candidate that runs backwards to that of an equal one with its ends swapped."""
    directions: dict[Hashable, dict[bool, int]] = defaultdict(dict)
    for index, candidate in enumerate(candidates):
        if candidate.match and candidate.ports.keys() == {"source", "target"}:
            ends = frozenset(
                (round(x, 3), round(y, 3)) for x, y in (port.position for port in candidate.ports.values())
            )
            key = candidate.label, candidate.fragments, candidate.rank, ends
            directions[key][candidate.runs_backwards] = index
    return {indices[True]: indices[False] for indices in directions.values() if len(indices) == 2}


def equalize_directions(
    appearances: Sequence[Appearance], reversed_links: dict[int, int]
) -> list[Appearance]:
    """Return `appearances` with the better score of each pair for both, since they differ only by noise."""
    equalized = list(appearances)
    for backward, forward in reversed_links.items():
        equalized[backward] = equalized[forward] = max(
            appearances[forward], appearances[backward], key=lambda score: score.label_probability or 0
        )
    return equalized
