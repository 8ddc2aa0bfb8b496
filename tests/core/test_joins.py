"""The vectorized joins and fits, against their plain definitions."""

import numpy as np
import pytest
import shapely

from inklogic.core import proximity
from inklogic.core.pairs import PairSet, join_keys
from inklogic.core.proximity import find_neighbors
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT, fit_arc
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.relations.facts import find_neighbor_pairs
from inklogic.geometry.relations.figures import FIRST_END, WHOLE, Figures
from inklogic.geometry.relations.vocabulary import POINT, VOCABULARY


def generate_paths(count):
    random = np.random.default_rng(0)
    steps = random.normal(size=(count, SAMPLE_COUNT, 2)) * random.uniform(0.02, 0.4, (count, 1, 1))
    return random.uniform(0, 6, (count, 1, 2)) + steps.cumsum(axis=1)


def test_join_keys_returns_every_equal_pair_in_order():
    left, right = np.random.default_rng(0).integers(0, 9, (2, 30))
    expected = [(i, j) for i in range(30) for j in range(30) if left[i] == right[j]]
    assert list(zip(*join_keys(left, right), strict=True)) == expected


@pytest.mark.parametrize("size", [100, 100_000])  # a table, and sorted keys
def test_pair_set_is_ordered_and_may_be_empty(size):
    first, second, shape = np.array([1, 2, size - 2, 9]), np.array([2, 1, size - 1, 9]), (size, size)
    pairs = PairSet(first[::2], second[::2], shape)
    assert pairs.contains(first, second).tolist() == [True, False, True, False]
    assert not PairSet(first[:0], second[:0], shape).contains(first, second).any()


@pytest.mark.parametrize("max_dense_pair_count", [0, 10**6])
def test_find_neighbors_agrees_with_all_pairs(monkeypatch, max_dense_pair_count):
    monkeypatch.setattr(proximity, "MAX_DENSE_PAIR_COUNT", max_dense_pair_count)
    lines, radii = shapely.linestrings(generate_paths(40)), np.linspace(0.1, 1, 40)
    distances = shapely.distance(lines[:, None], lines)
    queries, targets, found = find_neighbors(lines, lines, radii)
    assert set(zip(queries, targets, strict=True)) == set(
        zip(*np.nonzero(distances <= radii[:, None]), strict=True)
    )
    assert found == pytest.approx(distances[queries, targets])


@pytest.mark.parametrize(
    "name",
    [name for name, relation in VOCABULARY.items() if relation.touch or relation.nested or name == "near"],
)
def test_neighbor_pairs_include_every_pair_that_a_join_relates(name):
    relation = VOCABULARY[name]
    figures = Figures(
        [Primitive("curve", frozenset([index]), path) for index, path in enumerate(generate_paths(60))]
    )
    first, second = (
        figures.rows(np.arange(60), FIRST_END if kind == POINT else WHOLE) for kind in relation.arguments
    )
    pairs = np.array([(a, b) for i, a in enumerate(first) for j, b in enumerate(second) if i != j])
    expected = set(map(tuple, pairs[relation.grades(figures, pairs) > 0].tolist()))
    assert expected
    assert expected <= set(
        map(tuple, find_neighbor_pairs(figures, first, second, max(1, relation.fails)).tolist())
    )


def test_arc_fit_is_the_least_squares_circle():
    paths = generate_paths(10)
    for path, error in zip(paths, fit_arc(paths)[0], strict=True):
        center = np.linalg.lstsq(np.column_stack([2 * path, np.ones(len(path))]), (path**2).sum(axis=1))[0][
            :2
        ]
        mean_radius = np.hypot(*(path - path.mean(axis=0)).T).mean()
        assert error == pytest.approx(np.hypot(*(path - center).T).std() / mean_radius, rel=1e-4)
