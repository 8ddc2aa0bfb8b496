from itertools import pairwise

import numpy as np
import pytest

from inklogic import Sketch
from inklogic.geometry.primitives.page import Page
from inklogic.learning.training.gradients import RecordingOperations
from inklogic.models.evidence.graph_features import EDGE_FEATURE_COUNT, PIECE_FEATURE_COUNT, build_graph_batch
from inklogic.models.evidence.graph_network import (
    GraphOperations,
    LayerSizes,
    compute_logits,
    get_layer_shapes,
)
from inklogic.models.evidence.ink_graph import InkGraph
from tests.support import schematics
from tests.support.drawing import draw_flow_chart


def build_graph(strokes, unit=100):
    return InkGraph.from_page(Page.from_sketch(Sketch.from_strokes(strokes), unit))


def draw_line(*corners):
    return np.concatenate([np.linspace(a, b, 12) for a, b in pairwise(corners)])


def test_long_zigzag_does_not_fill_the_neighbor_list():
    zigzag = draw_line(*((4 * index, 30 * (index % 2)) for index in range(30)))
    graph = build_graph([zigzag, draw_line((40, 70), (80, 70))])
    middle, other = len(graph.pieces) // 2, len(graph.pieces) - 1
    assert {middle - 1, middle + 1, other} <= set(graph.neighbors[middle].tolist())


def test_distant_ink_is_not_a_neighbor():
    graph = build_graph([draw_line((0, 0), (100, 0)), draw_line((0, 300), (100, 300))])
    assert not graph.is_edge.any()
    assert build_graph_batch(graph, True).edges.shape == (2, 12, EDGE_FEATURE_COUNT)


def test_barrier_stroke_changes_one_edge_feature():
    ticks = [draw_line((0, 0), (0, 15)), draw_line((30, 0), (30, 15))]

    def get_edge_features(third):
        batch = build_graph_batch(build_graph([*ticks, third]), False)
        return batch.edges[0, batch.neighbors[0].tolist().index(1)]

    between, beside = (
        get_edge_features(draw_line((15, -40), (15, 50))),
        get_edge_features(draw_line((45, -40), (45, 50))),
    )
    assert np.count_nonzero(np.abs(between - beside) > 1e-3) == 1


def test_features_are_translation_invariant():
    strokes = draw_flow_chart().strokes
    here = build_graph_batch(build_graph(strokes), False)
    far = build_graph_batch(build_graph([*strokes, *(array + 400_000 for array in strokes)]), False)
    assert far.pieces.shape == (2 * len(here.pieces), PIECE_FEATURE_COUNT)
    for name in ("pieces", "edges"):
        near_copy, far_copy = np.split(getattr(far, name), 2)
        assert np.mean(np.abs(near_copy - far_copy) > 0.01) < 0.002
        assert np.mean(np.abs(near_copy - getattr(here, name)) > 0.01) < 0.002


def test_gradients_agree_with_finite_differences():
    rng, batch = np.random.default_rng(0), build_graph_batch(build_graph(schematics.logic().strokes), True)
    weights = {
        name: rng.normal(0, input_size**-0.5, (input_size + 1, output_size))
        for name, (input_size, output_size) in get_layer_shapes(
            PIECE_FEATURE_COUNT, EDGE_FEATURE_COUNT, 4, LayerSizes(2, 6, 8, 5, 2)
        ).items()
    }
    operations = RecordingOperations(weights, batch)
    logits = compute_logits(operations)
    coefficients = [rng.normal(size=array.shape) for array in logits]
    gradients = operations.backpropagate(logits, coefficients)

    def compute_loss(name, perturbation):
        perturbed = compute_logits(GraphOperations(weights | {name: weights[name] + perturbation}, batch))
        return sum(
            np.vdot(array, coefficient) for array, coefficient in zip(perturbed, coefficients, strict=True)
        )

    for name, array in weights.items():
        perturbation = rng.normal(0, 1e-8, array.shape)
        assert compute_loss(name, perturbation) - compute_loss(name, -perturbation) == pytest.approx(
            2 * np.vdot(gradients[name], perturbation), 1e-3
        )
