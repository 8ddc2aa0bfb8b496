"""Assigns each stroke component to a group: a diagram with its labels, or a block of notes."""

from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, Ints, mask_top_k, max_by
from inklogic.recognition.layout.blocks import MIN_CERTAIN_WRITING_GLYPHS, GlyphBlocks, find_glyph_blocks
from inklogic.recognition.layout.diagrams import (
    MAX_JOIN_GAP,
    cluster_diagrams,
    find_attachments,
    pool_by_size,
)
from inklogic.recognition.layout.stroke_components import StrokeComponents, collect_by_group

NO_GROUP = -1
MIN_NOTES_GLYPHS = 6  # on a page that also has a diagram
MAX_LABEL_SIZE = 0.6  # relative to the diagram's stroke size
MAX_SIMILAR_SIZE_RATIO = 2.0
# A block that is neither drawing nor writing gets its own unit if it is small, large or has many glyphs.
SMALL_BLOCK_BOUNDS = ((4, 0.1), (12, 0.22))  # (min strokes, max size relative to the nearest group)
MIN_LARGE_BLOCK_STROKES, MIN_LARGE_BLOCK_SIZE = 4, 2.5
MIN_INDEPENDENT_GLYPHS = 25


class ComponentGroups(NamedTuple):
    of_component: Ints
    affects_unit: Bools  # per component; False for writing that is in a group only because that is nearest
    is_notes: Bools  # per group


def group_components(ink: StrokeComponents, may_be_all_notes: bool) -> ComponentGroups:
    blocks = find_glyph_blocks(ink)
    drawings, glyphs, block = blocks.drawings, blocks.glyphs, blocks.of_glyph
    group, affects_unit = np.full(len(ink), NO_GROUP), np.ones(len(ink), dtype=bool)
    diagram = cluster_diagrams(ink, drawings)
    group[drawings] = pool_by_size(ink, drawings, diagram)
    sizes = ink.compute_group_sizes(drawings, group[drawings])
    if not len(glyphs):
        return ComponentGroups(group, affects_unit, np.zeros(len(sizes), dtype=bool))

    # Each block becomes a group of notes, or joins the diagram that most of its glyphs are near.
    glyph_group = _find_nearest_groups(blocks, diagram, group[drawings])
    if len(drawings):
        is_label = (glyph_group != NO_GROUP) & (blocks.sizes[block] < MAX_LABEL_SIZE * sizes[glyph_group])
        is_separate = np.bincount(block, is_label) <= blocks.glyph_counts / 2
        is_notes = blocks.resembles_writing & (blocks.glyph_counts >= MIN_NOTES_GLYPHS) & is_separate
        if is_notes.any():
            is_notes &= ~_continues_drawing(blocks)
    else:
        is_long = blocks.glyph_counts >= MIN_CERTAIN_WRITING_GLYPHS
        is_notes = blocks.resembles_writing & is_long & may_be_all_notes
    block_group = _vote_by_block(block, glyph_group)
    block_group[is_notes] = len(sizes) + np.arange(is_notes.sum())
    group[glyphs] = block_group[block]
    if (group == NO_GROUP).all():
        return ComponentGroups(np.zeros_like(group), affects_unit, np.zeros(1, dtype=bool))

    # Each remaining block joins the nearest group, or becomes a group if its size is very different.
    diagram_count, is_remaining = len(sizes), block_group == NO_GROUP
    sizes = np.r_[sizes, blocks.sizes[is_notes]]
    assigned, hulls = np.flatnonzero(group != NO_GROUP), collect_by_group(ink.hulls[glyphs], block)
    block_group[is_remaining] = group[
        assigned[shapely.STRtree(ink.hulls[assigned]).nearest(hulls[is_remaining])]
    ]
    is_independent = is_remaining & _needs_own_unit(blocks, sizes[block_group])
    block_group[is_independent] = len(sizes) + np.arange(is_independent.sum())
    group[glyphs] = block_group[block]
    is_member = is_notes | is_independent | ~blocks.resembles_writing
    affects_unit[glyphs] = is_member[block] | (glyph_group == block_group[block])
    kinds = np.repeat([False, True, False], [diagram_count, int(is_notes.sum()), int(is_independent.sum())])
    return ComponentGroups(group, affects_unit, kinds)


def _find_nearest_groups(blocks: GlyphBlocks, diagram: Ints, group: Ints) -> Ints:
    """Return, for each glyph, the group of the nearest diagram that it may attach to, or NO_GROUP."""
    ink, nearest_groups = blocks.components, np.full(len(blocks.glyphs), NO_GROUP)
    if len(diagram):
        inks, hulls = collect_by_group(ink.inks[blocks.drawings], diagram), ink.hulls[blocks.glyphs]
        sizes = ink.compute_group_sizes(blocks.drawings, diagram)
        glyph, parent = find_attachments(hulls, shapely.convex_hull(inks), sizes)
        gaps, is_ambiguous = np.zeros(len(parent)), np.bincount(glyph)[glyph] > 1
        gaps[is_ambiguous] = shapely.distance(hulls[glyph[is_ambiguous]], inks[parent[is_ambiguous]])
        is_nearest = mask_top_k(glyph, gaps, 1)
        nearest_groups[glyph[is_nearest]] = group[np.unique(diagram, return_index=True)[1]][
            parent[is_nearest]
        ]
    return nearest_groups


def _continues_drawing(blocks: GlyphBlocks) -> Bools:
    """Return whether each block is directly beside a drawing component of a similar size."""
    inks, sizes = blocks.components.inks, blocks.components.sizes
    glyph, drawing = shapely.STRtree(inks[blocks.drawings]).query(
        inks[blocks.glyphs], "dwithin", distance=MAX_JOIN_GAP * sizes[blocks.glyphs]
    )
    ratios = sizes[blocks.glyphs[glyph]] / sizes[blocks.drawings[drawing]]
    is_similar = np.abs(np.log(ratios)) < np.log(MAX_SIMILAR_SIZE_RATIO)
    return np.bincount(blocks.of_glyph[glyph], is_similar, len(blocks.glyph_counts)) > 0


def _needs_own_unit(blocks: GlyphBlocks, neighbor_sizes: Floats) -> Bools:
    stroke_counts = blocks.sum_by_block(blocks.components.stroke_counts)
    largest = max_by(blocks.of_glyph, blocks.components.sizes[blocks.glyphs], len(neighbor_sizes))
    is_small = np.any(
        [
            (stroke_counts >= count) & (largest < ratio * neighbor_sizes)
            for count, ratio in SMALL_BLOCK_BOUNDS
        ],
        axis=0,
    )
    is_large = (stroke_counts >= MIN_LARGE_BLOCK_STROKES) & (
        blocks.sizes > MIN_LARGE_BLOCK_SIZE * neighbor_sizes
    )
    needs_own_unit: Bools = is_small | is_large | (blocks.glyph_counts >= MIN_INDEPENDENT_GLYPHS)
    return needs_own_unit


def _vote_by_block(block: Ints, group: Ints) -> Ints:
    """Return the most frequent `group` in each block, ignoring NO_GROUP."""
    block_group, stride = np.full(block.max() + 1, NO_GROUP), group.max() + 2
    keys, counts = np.unique((block * stride + group)[group != NO_GROUP], return_counts=True)
    winners = keys[mask_top_k(keys // stride, -counts, 1)]
    block_group[winners // stride] = winners % stride
    return block_group
