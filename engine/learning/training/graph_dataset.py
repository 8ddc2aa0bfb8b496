"""The graph network's training set: labelled graphs packed into flat arrays."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints, concatenate_ranges
from inklogic.learning.training.dataset import TrainingConfig, TrainingPage
from inklogic.learning.training.targets import NO_TARGET, PageTargets, generate_targets
from inklogic.learning.training.variants import generate_extra_variants
from inklogic.models.evidence.graph_features import build_graph_batch
from inklogic.models.evidence.graph_network import GraphBatch
from inklogic.models.evidence.ink_graph import InkGraph


class GraphDataset(NamedTuple):
    """Every array has a row for each piece, except `sizes` and `folds`, which have one for each graph."""

    pieces: Floats
    edges: Floats
    neighbor_offsets: Ints  # each neighbor's index minus the piece's own
    stroke_fractions: Floats
    starts_stroke: Ints
    classes: Ints
    edge_targets: Ints
    weights: Floats  # so that a symbol of many pieces does not count as many
    sizes: Ints  # piece counts
    folds: Ints

    @classmethod
    def concatenate(cls, datasets: Sequence[GraphDataset]) -> GraphDataset:
        return cls(*map(np.concatenate, zip(*datasets, strict=True)))

    def build_batch(self, graphs: Ints) -> tuple[GraphBatch, Ints]:
        """Return `graphs` as one disjoint graph, and its row indices in this dataset."""
        rows, _ = concatenate_ranges((np.cumsum(self.sizes) - self.sizes)[graphs], self.sizes[graphs])
        pieces, edges = (array.take(rows, axis=0).astype(np.float32) for array in (self.pieces, self.edges))
        offsets, stroke = self.neighbor_offsets[rows], np.cumsum(self.starts_stroke[rows]) - 1
        return GraphBatch(
            pieces,
            edges,
            offsets + np.arange(len(rows))[:, None],
            offsets != 0,
            stroke,
            self.stroke_fractions[rows],
        ), rows


def build_graph_dataset(page: TrainingPage, config: TrainingConfig, labels: Sequence[str]) -> GraphDataset:
    classes = {label: index for index, label in enumerate(labels, 1)}
    variants = [*page.variants, *generate_extra_variants(page, config)]
    return GraphDataset.concatenate(
        [
            build_labelled_graph(targets, classes, page.fold)
            for targets in generate_targets(variants, config.domain)
        ]
    )


def build_labelled_graph(targets: PageTargets, classes: Mapping[str, int], fold: int) -> GraphDataset:
    """Return the page's graph. A label that is not in `classes` has class 0."""
    graph = InkGraph.from_page(targets.page)
    batch, owners = build_graph_batch(graph, targets.page.is_ordered), targets.find_owners(graph.pieces)
    indices = np.arange(len(owners))[:, None]
    expected = np.array([*(classes.get(symbol.label, 0) for symbol in targets.symbols), NO_TARGET])[owners]
    edge_targets = np.where(
        graph.is_edge, targets.compute_edge_targets(owners[indices], owners[graph.neighbors]), NO_TARGET
    )
    weights = np.bincount(owners - NO_TARGET)[owners - NO_TARGET] ** -0.5 * (expected != NO_TARGET)
    return GraphDataset(
        batch.pieces.astype(np.float16),
        batch.edges.astype(np.float16),
        (graph.neighbors - indices).astype(np.int32),
        batch.stroke_fractions,
        graph.pieces.ends_stroke[:, 0],
        expected,
        edge_targets.astype(np.int8),
        weights.astype(np.float32),
        np.array([len(owners)]),
        np.array([fold]),
    )
