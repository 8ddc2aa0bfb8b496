"""Assigns typed text to symbols. This module measures; rules/layout/captions.lp decides."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from inklogic.core.arrays import Floats, mask_top_k, measure_box_sides, norm
from inklogic.core.sketch import Caption, Symbol
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.core.solver.terms import quote_string, to_hundredths
from inklogic.language.expander import ANY_NODE
from inklogic.recognition.interpretation.link_ends import PageElements

MAX_DISTANCE = 1.0  # in units
BOX_PADDING = 0.001  # in units; gives a degenerate box an area
TIP_TOLERANCE = 0.02  # in units
MAX_NEIGHBORS = 8
MIN_INSIDE_PERCENT = 40
RULE_PATHS = ("interpretation/text.lp", "layout/captions.lp")


def attach_captions(
    symbols: Sequence[Symbol], captions: Sequence[Caption], owners: Mapping[int, str]
) -> tuple[Symbol, ...]:
    """Return `symbols` with their captions as text, joined from the top down. Existing text is kept."""
    lines = defaultdict(list)
    for index in sorted(owners, key=lambda index: (captions[index].top, captions[index].left)):
        lines[owners[index]].append(captions[index].text)
    return tuple(
        replace(symbol, text="\n".join(lines[symbol.id]))
        if symbol.text is None and symbol.id in lines
        else symbol
        for symbol in symbols
    )


def find_caption_owners(elements: PageElements, end_ids: Collection[str]) -> dict[int, str]:
    """Return the id of the symbol that each caption labels, by caption index.

    Free captions are omitted, as are those in `end_ids`, which are the ends of links.
    """
    if not elements.captions:
        return {}
    symbols = elements.solution.solved_symbols
    symbol_ids = [name for name, symbol in symbols.items() if symbol.candidate is not None or symbol.is_wire]
    if not symbol_ids:
        return {}
    facts, owners = list(_generate_caption_facts(elements, symbol_ids)), {}
    for index, caption_id in enumerate(elements.captions):
        if caption_id in elements.bound_labels:
            owners[index] = elements.bound_labels[caption_id]
        elif caption_id not in end_ids:
            facts.append(f"needs_owner({index}).")
    atoms = derive_atoms([Program.from_facts(facts), *map(Program.from_shared_rules, RULE_PATHS)])
    return owners | {caption: symbol_ids[symbol] for caption, _, symbol in atoms["placed"]}


def _generate_caption_facts(elements: PageElements, symbol_ids: list[str]) -> Iterator[str]:
    scene = elements.solution.scene
    domain, captions = scene.domain, scene.fragments.page.zones.sketch.captions
    symbols = [elements.solution.solved_symbols[symbol_id] for symbol_id in symbol_ids]
    is_node = np.array([not (symbol.is_wire or symbol.label in domain.links) for symbol in symbols])
    for index, symbol in enumerate(symbols):
        category = f";{quote_string(ANY_NODE)}" if is_node[index] else ";wire" if symbol.is_wire else ""
        yield f"kind({index},({quote_string(symbol.label)}{category}))."
    if domain.writing:
        yield from (
            f"may_write({placement},{quote_string(kind)})." for placement, kind in domain.writing.placements
        )
    else:
        yield "writes_anywhere."

    inks, units = elements.get_inks(symbol_ids), elements.get_units(symbol_ids)
    hulls, corners = shapely.convex_hull(inks), np.array(list(elements.captions.values()), dtype=float)
    boxes = shapely.box(*(corners + units.min() * np.array([0, 0, BOX_PADDING, BOX_PADDING])).T)
    owner, caption = shapely.STRtree(boxes).query(hulls, "dwithin", distance=MAX_DISTANCE * units)
    gaps = shapely.distance(boxes[caption], inks[owner]) / units[owner]
    overlaps = shapely.area(shapely.intersection(boxes[caption], hulls[owner])) / shapely.area(boxes[caption])
    percents = np.array(to_hundredths(np.nan_to_num(overlaps))) * is_node[owner]
    is_inside = percents >= MIN_INSIDE_PERCENT
    is_kept = mask_top_k(2 * caption + is_inside, gaps, MAX_NEIGHBORS)
    sizes = dict(
        zip(caption.tolist(), (norm(measure_box_sides(boxes))[caption] / units[owner]).tolist(), strict=True)
    )
    for index, size in sizes.items():
        yield f"caption({index},{round(100 * min(size, 1000))},{len(captions[index].text)})."
    tips = dict(zip(elements.links, shapely.multipoints(elements.ports[:, :, 0]), strict=True))
    for pair in np.flatnonzero(is_kept):
        yield f"caption_gap({caption[pair]},{owner[pair]},{round(100 * min(gaps[pair], 1000))})."
        if gaps[pair] > 0 and (link_tips := tips.get(symbol_ids[owner[pair]])) is not None:
            tip_gap = link_tips.distance(boxes[caption[pair]]) / units[owner[pair]]
            if tip_gap < gaps[pair] + TIP_TOLERANCE and _is_beyond_tips(link_tips, corners[caption[pair]]):
                yield f"beyond_ends({caption[pair]},{owner[pair]})."
        if is_inside[pair]:
            yield f"word_inside({caption[pair]},{owner[pair]},{percents[pair]})."
    nodes = np.unique(owner[is_kept & is_inside])
    outer, inner = shapely.STRtree(shapely.centroid(hulls)).query(hulls[nodes], "contains")
    is_smaller = shapely.area(hulls[inner]) < shapely.area(hulls[nodes[outer]])
    is_enclosed = is_smaller & (is_node[inner] | shapely.contains(hulls[nodes[outer]], hulls[inner]))
    for container, content in zip(nodes[outer[is_enclosed]], inner[is_enclosed], strict=True):
        yield f"encloses({container},{content})."


def _is_beyond_tips(tips: shapely.Geometry, box: Floats) -> bool:
    """Return whether all of `box` projects onto the line through two `tips` outside their segment."""
    start, end = shapely.get_coordinates(tips)
    positions = (box[[[0, 1], [0, 3], [2, 1], [2, 3]]] - start) @ (end - start)
    return bool(positions.max() < 0 or positions.min() > (end - start) @ (end - start))
