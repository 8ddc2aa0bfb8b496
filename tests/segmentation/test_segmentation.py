import json
from xml.etree.ElementTree import fromstring

import networkx
import numpy as np
import pytest

from inklogic import segment
from inklogic.models.segmentation.cuts import partition_by_min_cuts
from tests.support.drawing import SketchBuilder, draw_flow_chart


def get_group_strokes(groups):
    return [sorted({span.stroke for span in group}) for group in groups]


def draw_bars(pauses=None, heights=range(0, 120, 20)):
    """Return horizontal strokes; with `pauses` in ms, they are timed and take 300 ms each."""
    strokes = [np.linspace((0, y), (100, y), 31) for y in heights]
    if pauses is None:
        return strokes
    starts = np.cumsum([0, *np.add(pauses, 300)])
    return [
        np.column_stack([stroke, start + np.linspace(0, 300, 31)])
        for stroke, start in zip(strokes, starts, strict=True)
    ]


def cut_recursively(graph, min_weight):
    for part in map(graph.subgraph, networkx.connected_components(graph)):
        weight, sides = networkx.stoer_wagner(part) if len(part) > 1 else (min_weight, None)
        if weight >= min_weight:
            yield sorted(part)
        else:
            for side in sides:
                yield from cut_recursively(part.subgraph(side), min_weight)


@pytest.mark.parametrize("seed", range(30))
def test_partition_matches_recursive_stoer_wagner(seed):
    rng = np.random.default_rng(seed)
    graph = networkx.random_geometric_graph(30, 0.27, seed=seed)
    weights, min_weight = rng.integers(1, 4, len(graph.edges)), rng.integers(2, 9)
    networkx.set_edge_attributes(graph, dict(zip(graph.edges, weights.tolist(), strict=True)), "weight")
    groups = partition_by_min_cuts(30, np.array(graph.edges), weights, min_weight)
    actual = sorted(np.flatnonzero(groups == group).tolist() for group in set(groups))
    assert actual == sorted(cut_recursively(graph, min_weight))


def test_a_long_pause_is_a_break():
    assert get_group_strokes(segment(draw_bars([80, 80, 2000, 80, 80])).groups["temporal"]) == [
        [0, 1, 2],
        [3, 4, 5],
    ]
    assert get_group_strokes(segment(draw_bars([80, 2000, 80, 80, 80])).groups["temporal"]) == [
        [0, 1],
        [2, 3, 4, 5],
    ]


def test_a_pause_is_relative_to_the_time_spent_drawing():
    fast = draw_bars([80, 80, 2000, 80, 80])
    slow = [
        np.column_stack([stroke[:, :2], stroke[:, 2] + 3000 * (index + np.linspace(0, 1, 31))])
        for index, stroke in enumerate(fast)
    ]
    assert len(segment(slow).groups["temporal"]) == 1


def test_without_times_a_long_jump_of_the_pen_is_a_break():
    alternating = [
        stroke[:: (-1) ** index] for index, stroke in enumerate(draw_bars(heights=[0, 20, 40, 900, 920, 940]))
    ]
    segmentation = segment(alternating)
    assert not segmentation.is_timed
    assert get_group_strokes(segmentation.groups["temporal"]) == [[0, 1, 2], [3, 4, 5]]


def test_dense_ink_is_separated_from_adjacent_sparse_ink():
    page = SketchBuilder()
    hatching = [page.pen((x, -40), (x, 40)) for x in range(0, 80, 5)]
    groups = get_group_strokes(segment([*hatching, page.pen((80, 0), (400, 0))]).groups["spatial"])
    assert [16] in groups
    assert max(map(len, groups)) > 8


def test_a_line_is_cut_from_the_boxes_that_it_joins():
    page = SketchBuilder()
    for x in (0, 400):
        page.polygon("box", [(x - 80, -80), (x - 80, 80), (x + 80, 80), (x + 80, -80)])
    groups = segment([*page.strokes, page.pen((80, 0), (320, 0))]).groups["conceptual"]
    assert get_group_strokes(groups) == [[0], [1], [2]]


def test_each_grouping_holds_every_point_once_and_the_union_has_every_break():
    strokes = draw_flow_chart().strokes
    default, strong = segment(strokes).groups, segment(strokes, strong=True).groups
    points = {
        name: [
            {(stroke, point) for stroke, first, last in group for point in range(first, last + 1)}
            for group in groups
        ]
        for name, groups in default.items()
    }
    for name, groups in points.items():
        assert sum(map(len, groups)) == len(set().union(*groups)) == sum(map(len, strokes))
        assert all(any(piece <= group for group in groups) for piece in points["union"])
        assert len(strong[name]) < len(groups)


@pytest.mark.parametrize("strokes", [[], [[(3, 4)]], [[(0, 0), (50, 0)]]])
def test_empty_and_minimal_pages(strokes):
    assert [len(groups) for groups in segment(strokes).groups.values()] == [
        len(strokes and strokes[0]) // 2
    ] * 4


def test_segment_command_writes_json_and_svg(run, tmp_path):
    draw_flow_chart().save(tmp_path / "a.inkml")
    assert json.loads(run("segment", "a.inkml").stdout).keys() >= {
        "spatial",
        "temporal",
        "conceptual",
        "union",
    }
    assert run("segment", "a.inkml", "-o", "a.svg").returncode == 0
    captions = [
        element.text.split(":")[0]
        for element in fromstring((tmp_path / "a.svg").read_text()).iterfind(".//{*}text")
    ]
    assert captions == ["spatial", "temporal", "conceptual", "union"]
