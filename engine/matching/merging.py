"""Merges the rule matches with the ink that the learned recognizers propose."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from inklogic.core.methods import CONCEPTUAL
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.matching.candidates import MAX_HOOK_LENGTH, MAX_STRAY_FRACTION, UNMATCHED_RANK, Candidate
from inklogic.matching.ports import estimate_link_ports

MAX_MATCHES_TRIED = 3
COVERAGE_WEIGHT = 150
MAX_LINK_STRAY = 50  # hundredths of a unit

ProposalSources = Mapping[
    tuple[str, frozenset[int]], set[str]
]  # by label and ink, the recognizers that propose it


def add_hooks(ink: frozenset[int], fragments: Fragments, whole_strokes: bool) -> frozenset[int]:
    """Return `ink` plus the remainder of each of its strokes, if `whole_strokes` or if that is a hook."""
    rests = fragments.remainders(ink)
    return ink.union(
        *(rest for rest in rests if whole_strokes or fragments.length(rest) < MAX_HOOK_LENGTH / 2)
    )


def merge_proposals(
    matched: Sequence[Candidate], sources: ProposalSources, fragments: Fragments, links: Collection[str]
) -> list[Candidate]:
    """Return `matched` plus a candidate a proposal, scored by the best match of its label within its ink."""
    by_first_fragment: dict[tuple[str, int], dict[frozenset[int], Candidate]] = defaultdict(dict)
    for candidate in sorted(matched, key=lambda candidate: candidate.rank):
        if candidate.match and not candidate.match.whole:
            by_first_fragment[candidate.label, min(candidate.match.fragments)].setdefault(
                candidate.match.fragments, candidate
            )
    candidates = [
        replace(candidate, sources=frozenset([CONCEPTUAL, *recognizers]))
        if (recognizers := sources.get((candidate.label, candidate.fragments)))
        else candidate
        for candidate in matched
    ]
    estimate_ports = cache(partial(estimate_link_ports, fragments=fragments))  # links share their inks
    known = {(candidate.label, candidate.fragments) for candidate in matched}
    for label, ink in sorted(sources.keys() - known, key=lambda key: (key[0], sorted(key[1]))):
        is_cut = any(
            fragment not in ink
            for run in {fragments.siblings[fragment] for fragment in ink}
            for fragment in (run[0], run[-1])
        )
        cores = [
            item
            for fragment in sorted(ink)
            for item in by_first_fragment.get((label, fragment), {}).items()
            if item[0] <= ink
        ]
        cores.sort(key=lambda item: item[1].rank - COVERAGE_WEIGHT * fragments.length(item[0]))
        contained = [
            (round(100 * stray), candidate)
            for core, candidate in cores[:MAX_MATCHES_TRIED]
            if (stray := fragments.length_not_retracing(ink - core, core))
            <= MAX_STRAY_FRACTION * fragments.length(ink)
        ]
        proposers = frozenset(sources[label, ink])
        options = [
            replace(candidate, fragments=ink, stray=stray, is_cut=is_cut, sources=proposers)
            for stray, candidate in contained
        ]
        best = sorted(options, key=lambda candidate: candidate.rank)[:1]
        candidates += best
        # A poor match, or one of part of the shaft, may have its ends wrong.
        if not best or (label in links and (best[0].rank > UNMATCHED_RANK or best[0].stray > MAX_LINK_STRAY)):
            ports = estimate_ports(ink) if label in links else {}
            candidates.append(Candidate(label, ink, ports, is_cut, sources=proposers))
    return candidates
