"""Partitions a page's facts into independent regions, since solving time is superlinear in their size."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from inklogic.core.arrays import Bools, Floats, Ints, flatten_sets, label_components, pack_groups

STROKES_PER_REGION = 300
STROKES_PER_TILE, HALO_HOPS = 400, 2


class Fact(NamedTuple):
    """ASP text, and the strokes that it connects. With no strokes, it goes into every region."""

    text: str
    strokes: Sequence[int]


def partition_facts(facts: Sequence[Fact], stroke_zones: Ints) -> list[list[str]]:
    """Return the fact texts of each region. Zones stay apart, so that a hard one cannot spoil another."""
    stroke_count = len(stroke_zones)
    if stroke_count <= STROKES_PER_REGION and not np.ptp(stroke_zones):
        return [[fact.text for fact in facts]]
    global_texts = [fact.text for fact in facts if not fact.strokes]
    local_facts = [fact for fact in facts if fact.strokes]
    component = _label_strokes(local_facts, stroke_count)
    zone = stroke_zones[np.unique(component, return_index=True)[1]][component]
    region = (pack_groups(component, STROKES_PER_REGION) + stroke_count * zone).tolist()
    texts = {
        index: [*global_texts] for index in dict.fromkeys(region[fact.strokes[0]] for fact in local_facts)
    }
    for fact in local_facts:
        texts[region[fact.strokes[0]]].append(fact.text)
    return list(texts.values())


def _label_strokes(local_facts: Sequence[Fact], stroke_count: int) -> Ints:
    edges = np.array([(fact.strokes[0], stroke) for fact in local_facts for stroke in fact.strokes])
    return label_components(stroke_count, edges)


def find_oversized_strokes(facts: Sequence[Fact], stroke_count: int, max_fact_count: int) -> Bools:
    """Return whether each stroke is in a connected component with more than `max_fact_count` facts."""
    local_facts = [fact for fact in facts if fact.strokes]
    component = _label_strokes(local_facts, stroke_count)
    fact_counts = np.bincount(component[[fact.strokes[0] for fact in local_facts]], minlength=stroke_count)
    is_oversized: Bools = fact_counts[component] > max_fact_count
    return is_oversized


def generate_tiles(
    facts: Sequence[Fact], centers: Floats, strokes: Ints
) -> Iterator[tuple[Ints, list[Fact]]]:
    """Yield compact subsets of `strokes`, each with the facts within HALO_HOPS facts of it."""
    rows, columns = flatten_sets([fact.strokes for fact in facts])
    incidence = csr_array((np.ones(len(rows), dtype=bool), (rows, columns)), (len(facts), len(centers)))
    pending = [strokes]
    while pending:
        if len(tile := pending.pop()) > STROKES_PER_TILE:
            order = np.argsort(centers[tile, np.ptp(centers[tile], axis=0).argmax()], kind="stable")
            pending += np.array_split(tile[order], 2)
            continue
        is_inside = np.isin(np.arange(len(centers)), tile)
        for _ in range(HALO_HOPS):
            is_inside |= incidence.T @ (incidence @ is_inside)
        yield tile, [facts[index] for index in np.flatnonzero(~(incidence @ ~is_inside)).tolist()]
