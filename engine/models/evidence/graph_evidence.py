"""The graph networks' predictions for a page's strokes and fragments."""

from collections.abc import Mapping, Sequence

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, find_unique_rows, mask_top_k, max_by, sum_by
from inklogic.core.pairs import join_keys
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.domain import Domain
from inklogic.models.evidence.base_model import ROLE_NAMES, load_base_network
from inklogic.models.evidence.graph_network import GraphBatch, GraphOperations, Weights, compute_logits
from inklogic.models.evidence.ink_graph import InkGraph
from inklogic.models.evidence.parameters import PART, Parameters
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.strokes import (
    LINK,
    NODE,
    WRITING,
    StrokeEvidence,
    compute_logit,
    select_drawing_fragments,
)
from inklogic.models.network import compute_sigmoid, compute_softmax

FULL_NETWORK_WEIGHT = 3  # in the ensemble: the last network was fitted on all writers, and for longer
MIN_CERTAIN_PROBABILITY, MAX_UNCERTAIN_FRACTION = 0.9, 0.01  # of a label, and of the pieces
FITTED_WEIGHT = 0.35  # of networks fitted on few pages, against the base model
MAX_CONNECTED_FRAGMENTS = 4  # per piece


class GraphEvidence:
    def __init__(
        self, graph: InkGraph, batch: GraphBatch, networks: Sequence[Weights], roles: Mapping[str, int]
    ) -> None:
        """`roles` has the role of each class of `networks` but the first, by label."""
        self.graph, self.batch, self.labels = graph, batch, tuple(roles)
        self.roles = np.eye(3)[[NODE, *roles.values()]]
        logits = _compute_ensemble_logits(networks, batch)
        member_weights = [*[1] * (len(logits) - 1), FULL_NETWORK_WEIGHT]
        piece_logits, edge_logits = (
            np.average(members, 0, member_weights) for members in zip(*logits, strict=True)
        )
        self.piece_probabilities: Floats = compute_softmax(piece_logits)
        edges = np.column_stack([np.nonzero(self.batch.is_edge)[0], self.batch.neighbors[self.batch.is_edge]])
        edges.sort(axis=1)
        first, pair_index = find_unique_rows(edges)
        self.pairs = edges[first]
        self.pair_probabilities: Floats = compute_sigmoid(
            np.bincount(pair_index, edge_logits[self.batch.is_edge, 0]) / np.bincount(pair_index)
        )

    @classmethod
    def from_parameters(
        cls, graph: InkGraph, batch: GraphBatch, domain: Domain, parameters: Parameters
    ) -> GraphEvidence:
        roles = {label: _get_role(label, domain, parameters) for label in parameters.labels[PART]}
        return cls(graph, batch, parameters.graph_networks, roles)

    @classmethod
    def from_base_model(cls, graph: InkGraph, batch: GraphBatch, domain: Domain) -> GraphEvidence:
        network = load_base_network(domain.wiring is not None)
        evidence = cls(graph, batch, [network], {name: role for role, name in enumerate(ROLE_NAMES)})
        if domain.writing is None:  # whatever resembles a letter is then a symbol
            evidence.piece_probabilities = (
                evidence.piece_probabilities @ np.eye(4)[[0, 1 + NODE, 1 + NODE, 1 + LINK]]
            )
        return evidence

    def refine_with(self, fitted: GraphEvidence) -> None:
        """Average the base model's logits with those of `fitted`, whose labels are pooled by role."""
        pooled = np.pad(fitted.piece_probabilities @ fitted.roles, [(0, 0), (1, 0)])
        weights = self.piece_probabilities ** (1 - FITTED_WEIGHT) * (pooled + EPSILON) ** FITTED_WEIGHT
        self.piece_probabilities = weights / weights.sum(axis=1, keepdims=True)
        own, other = compute_logit(self.pair_probabilities), compute_logit(fitted.pair_probabilities)
        self.pair_probabilities = compute_sigmoid((1 - FITTED_WEIGHT) * own + FITTED_WEIGHT * other)

    def predict_strokes(self) -> StrokeEvidence:
        page, stroke = self.graph.page, self.batch.stroke
        roles = sum_by(
            stroke, self.piece_probabilities @ self.roles * self.batch.stroke_fractions[:, None], len(page)
        ).clip(0, 1)
        strokes = stroke[self.pairs]
        is_cross_stroke, is_smaller = np.not_equal(*strokes.T), np.less(*page.extents[strokes].T)
        strokes = np.where(is_smaller[:, None], strokes[:, ::-1], strokes)[is_cross_stroke]
        first, pair_index = find_unique_rows(strokes)
        pairs = strokes[first]
        probabilities, writing = self.pair_probabilities[is_cross_stroke], roles[:, WRITING]
        # One piece can attach a drawn stroke to a symbol; a written stroke needs all of its pieces.
        mean, maximum = (
            np.bincount(pair_index, probabilities) / np.bincount(pair_index),
            max_by(pair_index, probabilities, len(pairs)),
        )
        return StrokeEvidence(
            compute_logit(writing), pairs, np.where(writing[pairs].max(axis=1) > 0.5, mean, maximum), roles
        )

    def predict_fragments(self, fragments: Fragments, evidence: StrokeEvidence) -> PartPredictions:
        """Map predictions from pieces to fragments: a small stroke is one piece, but may be several
        fragments.
        """
        chosen, count = select_drawing_fragments(fragments, evidence), len(self.piece_probabilities)
        piece = self.graph.pieces.of_point[(fragments.first + fragments.last)[chosen] // 2]
        probabilities = np.zeros((len(fragments), len(self.labels) + 1))
        probabilities[:, 0], probabilities[chosen] = 1, self.piece_probabilities[piece]
        is_longest = mask_top_k(piece, -fragments.lengths[chosen], MAX_CONNECTED_FRAGMENTS)
        members, member_pieces = chosen[is_longest], piece[is_longest]
        piece_pairs = np.vstack([self.pairs, np.arange(count).repeat(2).reshape(-1, 2)])
        edge, first = join_keys(piece_pairs[:, 0], member_pieces)
        row, second = join_keys(piece_pairs[edge, 1], member_pieces)
        edge, pairs = edge[row], members[np.column_stack([first[row], second])]
        edge_probabilities = np.concatenate([self.pair_probabilities + EPSILON, np.ones(count)])[edge]
        is_ascending = pairs[:, 0] < pairs[:, 1]
        minor = chosen[1:][(piece[1:] == piece[:-1]) & ~(is_longest[1:] & is_longest[:-1])]
        return PartPredictions(
            self.labels,
            probabilities,
            np.vstack([pairs[is_ascending], np.column_stack([minor - 1, minor])]),
            np.concatenate([edge_probabilities[is_ascending].clip(max=1), np.ones(len(minor))]),
        )


def _compute_ensemble_logits(networks: Sequence[Weights], batch: GraphBatch) -> list[tuple[Floats, Floats]]:
    """Return the logits of each network, or only the last one's if it is certain of nearly every piece."""
    last = compute_logits(GraphOperations(networks[-1], batch))
    if (compute_softmax(last[0]).max(axis=1) < MIN_CERTAIN_PROBABILITY).mean() < MAX_UNCERTAIN_FRACTION:
        return [last]
    return [*(compute_logits(GraphOperations(weights, batch)) for weights in networks[:-1]), last]


def _get_role(label: str, domain: Domain, parameters: Parameters) -> int:
    """Return the role of `label`. One that is neither symbol nor wire is writing, even if since renamed."""
    if label in parameters.symbol_labels:
        return LINK if label in domain.links else NODE
    return LINK if domain.wiring and label == domain.wiring.label else WRITING if domain.writing else NODE
