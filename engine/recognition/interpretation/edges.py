"""Pipeline stage 7: turns links into the edges of a graph, and assigns text to nodes, links or nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import label_components
from inklogic.core.sketch import Symbol
from inklogic.recognition.interpretation.captions import find_caption_owners
from inklogic.recognition.interpretation.link_ends import (
    ENDS,
    PageElements,
    get_link_heads,
    resolve_link_ends,
)
from inklogic.recognition.interpretation.solution import Solution

MAX_BRANCHING_LINKS = 64  # a larger group of touching links is a tangle, and its inner ends stay loose
MAX_LABEL_STROKES = 40  # handwriting with more is a paragraph
MAX_PARAGRAPH_GAP = 0.2  # in units


class Edge(NamedTuple):
    """An end is the id of a symbol, a caption (c1) or a junction of lines (j1), or None if it is loose."""

    links: tuple[str, ...]  # the link that gives the edge its label, then those that lead into it
    source: str | None
    target: str | None
    heads: tuple[str, ...] = ()  # the ends that have an arrowhead


class PageGraph(NamedTuple):
    symbols: tuple[Symbol, ...]
    edges: tuple[Edge, ...]
    caption_owners: dict[int, str]  # by caption index


def extract_graph(solution: Solution, corrected_roles: Mapping[str, Collection[str]]) -> PageGraph:
    """Return the edges, with the symbols and captions made consistent with them.

    `corrected_roles` has, by symbol id, the roles that a correction fixes: source, target or owner.
    """
    elements, domain = PageElements(solution), solution.scene.domain
    if not elements.links:
        return PageGraph(solution.symbols, (), find_caption_owners(elements, ()))
    ends = resolve_link_ends(elements, corrected_roles)
    links, nodes, end_ids = set(elements.links), set(elements.nodes), set(ends.values())
    non_labels = end_ids | _find_paragraphs(elements)
    symbols, heads = [], {}
    for symbol in solution.symbols:
        if symbol.id in links:
            heads[symbol.id] = get_link_heads(domain, symbol.label)
            source, target = (ends.get((symbol.id, end)) for end in ENDS)
            symbol = replace(
                symbol, source=source if source in nodes else None, target=target if target in nodes else None
            )
        elif symbol.id in non_labels and symbol.owner in links and symbol.id not in corrected_roles:
            symbol = replace(symbol, owner=None)
        symbols.append(symbol)
    return PageGraph(tuple(symbols), build_edges(heads, ends), find_caption_owners(elements, end_ids))


def _find_paragraphs(elements: PageElements) -> set[str]:
    """Return the handwriting outside nodes that, with the handwriting next to it, is too long for a label."""
    solution, nodes = elements.solution, set(elements.nodes)
    texts = {
        symbol.id: len(symbol.ink)
        for symbol in solution.symbols
        if solution.solved_symbols[symbol.id].words and symbol.owner not in nodes
    }
    if sum(texts.values()) <= MAX_LABEL_STROKES:
        return set()
    boxes = shapely.envelope(elements.get_inks(list(texts)))
    pairs = shapely.STRtree(boxes).query(
        boxes, "dwithin", MAX_PARAGRAPH_GAP * elements.get_units(list(texts))
    )
    block = label_components(len(texts), pairs.T)
    stroke_counts = np.bincount(block, list(texts.values()))[block]
    return {name for name, count in zip(texts, stroke_counts, strict=True) if count > MAX_LABEL_STROKES}


def build_edges(
    heads: Mapping[str, Collection[str]], ends: Mapping[tuple[str, str], str]
) -> tuple[Edge, ...]:
    """Return the edges of the links in `heads`, given what each (link, end) is on, which may be a link.

    A directed link gets an edge from every tail that leads to it via other links. Lines that branch and lead
    to no head meet at a junction.
    """
    links = list(heads)
    indices = {link: index for index, link in enumerate(links)}
    contacts = [(indices[link], indices[other]) for (link, _), other in ends.items() if other in indices]
    groups = defaultdict(list)
    components = label_components(len(links), np.array(contacts, dtype=int).reshape(-1, 2))
    for link, component in zip(links, components.tolist(), strict=True):
        groups[component].append(link)
    edges, junction_count = list[Edge](), 0
    for group in groups.values():
        terminals = {
            link: {end: ends[link, end] for end in ENDS if ends.get((link, end), link) not in heads}
            for link in group
        }
        all_terminals = [(link, element) for link in group for element in terminals[link].values()]
        is_branching = 1 < len(group) <= MAX_BRANCHING_LINKS
        if is_branching and any(heads[link] for link in group):
            edges += _trace_arrows(group, heads, ends, terminals)
        elif is_branching and len(all_terminals) == 2:
            edges.append(Edge(tuple(group), all_terminals[0][1], all_terminals[1][1]))
        elif is_branching and len(all_terminals) > 2:
            junction_count += 1
            edges += [Edge((link,), element, f"j{junction_count}") for link, element in all_terminals]
        else:
            edges += [_build_own_edge(link, heads, terminals) for link in group]
    return tuple(sorted(edges, key=lambda edge: indices[edge.links[0]]))


def _build_own_edge(
    link: str, heads: Mapping[str, Collection[str]], terminals: Mapping[str, Mapping[str, str]]
) -> Edge:
    return Edge((link,), terminals[link].get("source"), terminals[link].get("target"), tuple(heads[link]))


def _trace_arrows(
    group: list[str],
    heads: Mapping[str, Collection[str]],
    ends: Mapping[tuple[str, str], str],
    terminals: Mapping[str, Mapping[str, str]],
) -> Iterable[Edge]:
    upstream = defaultdict(list)
    for link in group:
        for end in ENDS:
            if (other := ends.get((link, end), "")) in heads:
                if end not in heads[link]:
                    upstream[link].append(other)
                if end in heads[link] or not heads[link]:
                    upstream[other].append(link)
    edges = []
    for link, head in ((member, end) for member in group for end in heads[member]):
        if ends.get((link, head)) in heads:
            continue
        tip, queue = terminals[link].get(head), [link]
        paths: dict[str, tuple[str, ...]] = {link: (link,)}
        sources: dict[str, tuple[str, ...]] = {}
        for current in queue:  # a breadth-first search, which appends to `queue`
            for end, element in terminals[current].items():
                if end not in heads[current] and (element != tip or current == link):
                    sources.setdefault(element, paths[current])
            for other in upstream[current]:
                if other not in paths:
                    paths[other] = (*paths[current], other)
                    queue.append(other)
        for tail, path in sources.items():
            # A link with its own two ends keeps its own edge, and its label.
            path = (link, *(other for other in path[1:] if len(terminals[other]) < 2))
            edges.append(Edge(path, tail, tip, ("target",)))
    traced = {link for edge in edges for link in edge.links}
    return edges + [_build_own_edge(link, heads, terminals) for link in group if link not in traced]
