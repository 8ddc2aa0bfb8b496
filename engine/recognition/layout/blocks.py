"""Groups glyphs, the components that may be letters, into blocks, and tests which blocks are writing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, Ints, label_components, measure_box_sides
from inklogic.recognition.layout.stroke_components import StrokeComponents, find_near_pairs

MAX_GLYPH_GAP = 1.3  # relative to the size of the smaller glyph
MAX_STROKES_PER_GLYPH = 2.3
MAX_OUTLINE_FRACTION = 0.8
MAX_FLAT_FRACTION, MAX_FLAT_SLOPE = 0.27, 0.3  # the leads of symbols are flat
MAX_SIZE_VARIATION = 2.0
MIN_TORTUOSITY = 1.25  # length over extent
MIN_CERTAIN_WRITING_GLYPHS = 15  # fewer may be a row of small shapes
MAX_FORMULA_HEIGHT, MAX_FORMULA_INK_FRACTION = 3.5, 0.3  # relative to the block around it


@dataclass(frozen=True, eq=False)
class GlyphBlocks:
    """The properties have an entry per block, unless noted."""

    components: StrokeComponents
    glyphs: Ints  # component indices
    of_glyph: Ints  # the block of each glyph

    def sum_by_block(self, component_values: Floats) -> Floats:
        return np.bincount(self.of_glyph, component_values[self.glyphs])

    @cached_property
    def drawings(self) -> Ints:
        """The indices of the components that are not glyphs."""
        return np.setdiff1d(np.arange(len(self.components)), self.glyphs)

    @cached_property
    def glyph_counts(self) -> Ints:
        return np.bincount(self.of_glyph)

    @cached_property
    def sizes(self) -> Floats:
        return self.components.compute_group_sizes(self.glyphs, self.of_glyph)

    @cached_property
    def resembles_writing(self) -> Bools:
        """Whether its glyphs are curved, open, of few strokes and of similar size."""
        ink, counts = self.components, self.glyph_counts
        width, height = measure_box_sides(ink.lines).T
        is_flat = (height < MAX_FLAT_SLOPE * width) & (
            shapely.length(ink.lines) < MIN_TORTUOSITY * ink.extents
        )
        extents = self.sum_by_block(ink.total_extents)
        flat_extents = self.sum_by_block(np.bincount(ink.of_stroke, is_flat * ink.extents))
        resembles_writing: Bools = (
            (self.sum_by_block(ink.stroke_counts) < MAX_STROKES_PER_GLYPH * counts)
            & (self.sum_by_block(ink.is_outline) < MAX_OUTLINE_FRACTION * counts)
            & (flat_extents < MAX_FLAT_FRACTION * extents)
            & (self.sum_by_block(ink.lengths) > MIN_TORTUOSITY * extents)
            & (self.sizes * counts < MAX_SIZE_VARIATION * self.sum_by_block(ink.sizes))
        )
        return resembles_writing


def find_glyph_blocks(ink: StrokeComponents) -> GlyphBlocks:
    """Return the blocks. A drawing component counts as a glyph if it lies amid writing of its size."""
    blocks = _cluster_glyphs(ink, ~ink.is_drawing)
    formulas = _find_formulas(blocks)
    if not len(formulas):
        return blocks
    return _cluster_glyphs(ink, ~ink.is_drawing | np.isin(np.arange(len(ink)), formulas))


def _cluster_glyphs(ink: StrokeComponents, is_glyph: Bools) -> GlyphBlocks:
    glyphs = np.flatnonzero(is_glyph)
    pairs = find_near_pairs(ink.hulls[glyphs], MAX_GLYPH_GAP * ink.sizes[glyphs])
    return GlyphBlocks(ink, glyphs, label_components(len(glyphs), pairs))


def _find_formulas(blocks: GlyphBlocks) -> Ints:
    """Return the small drawing components, such as fractions, that are next to a block of writing."""
    ink = blocks.components
    freehand = blocks.drawings[~ink.is_ready_made[blocks.drawings]]
    is_writing = blocks.resembles_writing & (blocks.glyph_counts >= MIN_CERTAIN_WRITING_GLYPHS)
    letters = np.flatnonzero(is_writing[blocks.of_glyph])
    if not len(letters):
        return letters
    block = blocks.of_glyph[letters]
    queries, hits = shapely.STRtree(ink.hulls[freehand]).query(
        ink.hulls[blocks.glyphs[letters]], "dwithin", distance=MAX_GLYPH_GAP * blocks.sizes[block]
    )
    block, neighbors = block[queries], freehand[hits]
    heights = measure_box_sides(ink.hulls[neighbors])[:, 1]
    is_short = ink.lengths[neighbors] < MAX_FORMULA_INK_FRACTION * blocks.sum_by_block(ink.lengths)[block]
    formulas: Ints = neighbors[(heights < MAX_FORMULA_HEIGHT * blocks.sizes[block]) & is_short]
    return formulas
