import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inklogic import InkError, InklogicError, correct, domains, doubts, load_domain, recognize, why
from inklogic.geometry.primitives.tangles import MIN_TANGLE_STROKES
from inklogic.matching import search
from inklogic.recognition.interpretation import shape_search
from tests.support import schematics
from tests.support.drawing import draw_flow_chart

seeded = settings(max_examples=6, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)
RANDOM = np.random.default_rng(0)
DENSE = {
    "a scribble": [RANDOM.uniform(0, 400, (3000, 2))],
    "many scribbles": [RANDOM.uniform(0, 400, (30, 2)) for _ in range(300)],
    "parallel lines": [[(0, y), (1000, y)] for y in range(0, 1000, 2)],
    "a fine grid": [line for n in range(0, 401, 10) for line in ([(0, n), (400, n)], [(n, 0), (n, 400)])],
}


def add_timestamps(strokes):
    clock, result = 0, []
    for stroke in strokes:
        result.append(np.column_stack([stroke[:, :2], clock + 10 * np.arange(len(stroke))]))
        clock = result[-1][-1, 2] + 300
    return result


def summarize_diagram(diagram, map_stroke_index=int):
    """Return the symbols without their confidences and the exact points at which strokes are cut."""
    return [
        (
            symbol.id,
            symbol.label,
            {map_stroke_index(span.stroke) for span in symbol.ink},
            symbol.source,
            symbol.target,
            symbol.owner,
        )
        for symbol in diagram.symbols
    ]


def is_partitioned(diagram):
    owner_counts = [np.zeros(len(stroke), dtype=int) for stroke in diagram.sketch.strokes]
    for stroke, first, last in (span for symbol in diagram.symbols for span in symbol.ink):
        owner_counts[stroke][first : last + 1] += 1
    return all((counts == 1).all() for counts in owner_counts)


@pytest.fixture(scope="module", params=["flowchart", "circuit"])
def page(request):
    drawing = draw_flow_chart() if request.param == "flowchart" else schematics.PAGES["circuit"]()
    strokes, domain = add_timestamps(drawing.strokes), load_domain(request.param)
    return strokes, domain, recognize(strokes, domain)


@seeded
@given(seeds, st.sampled_from([np.nan, np.inf, -np.inf, 1e15, -1e300]))
def test_a_value_that_is_no_coordinate_is_refused_with_its_stroke(page, seed, value):
    random, strokes = np.random.default_rng(seed), [stroke.copy() for stroke in page[0]]
    index = random.integers(len(strokes))
    strokes[index][random.integers(len(strokes[index])), random.integers(2)] = value
    with pytest.raises(InkError, match=f"stroke {index} "):
        recognize(strokes, page[1])


@seeded
@given(st.floats(-1e11, 1e11), st.floats(-1e11, 1e11))
def test_translation_does_not_change_the_result(page, x, y):
    strokes, domain, before = page
    assert summarize_diagram(
        recognize([stroke + np.array([x, y, 0]) for stroke in strokes], domain)
    ) == summarize_diagram(before)


@seeded
@given(seeds)
def test_repeated_points_change_nothing(page, seed):
    (strokes, domain, before), random = page, np.random.default_rng(seed)
    after = recognize(
        [stroke.repeat(random.choice([1, 2, 40], len(stroke)), axis=0) for stroke in strokes], domain
    )
    assert summarize_diagram(after) == summarize_diagram(before)
    assert is_partitioned(after)


@seeded
@given(seeds, st.booleans())
def test_time_running_backwards_changes_nothing(page, seed, within_a_stroke):
    strokes, index = [stroke.copy() for stroke in page[0]], seed % len(page[0])
    if within_a_stroke:
        strokes[index][:, 2] = strokes[index][::-1, 2].copy()
    else:
        for later in strokes[index:]:
            later[:, 2] -= 3_600_000
    assert summarize_diagram(recognize(strokes, page[1])) == summarize_diagram(page[2])


@seeded
@given(seeds, st.floats(3.5, 13), st.sampled_from([1, 2, 7]))
def test_a_stray_dot_changes_nothing_else(page, seed, power, points):
    (strokes, domain, before), random = page, np.random.default_rng(seed)
    index = random.integers(len(strokes) + 1)
    dot = 10**power * random.choice([-1, 1], 2) + random.uniform(0, 2, (points, 2))
    after = recognize([*strokes[:index], dot, *strokes[index:]], domain)
    assert summarize_diagram(after, lambda n: n - (n > index))[:-1] == summarize_diagram(before)
    assert [symbol.confidence for symbol in after.symbols[:-1]] == [
        symbol.confidence for symbol in before.symbols
    ]
    assert (after.symbols[-1].label, after.symbols[-1].ink) == ("unrecognised", ((index, 0, points - 1),))


@seeded
@given(seeds, st.floats(4, 14))
def test_an_outlier_point_affects_only_nearby_symbols(page, seed, power):
    strokes, domain, before = [stroke.copy() for stroke in page[0]], page[1], page[2]
    outlier_stroke = strokes[seed % len(strokes)]
    outlier_stroke[len(outlier_stroke) // 2, :2] = 10**power
    after = recognize(strokes, domain)
    kept = [row[1:3] for row in summarize_diagram(after)]
    assert sum(row[1:3] not in kept for row in summarize_diagram(before) if row[1] != "wire") <= 3
    assert is_partitioned(after)


def test_a_stray_dot_can_be_asked_about_and_corrected(flowchart, tmp_path):
    drawing = draw_flow_chart()
    drawing.strokes.append(np.array([(9e4, 9e4)]))
    diagram = recognize(file := drawing.save(tmp_path / "a.inkml"), flowchart)
    with pytest.raises(InklogicError, match="stray dot"):
        why(diagram, dot := diagram.symbols[-1].id)
    assert doubts(diagram, 1).symbols
    assert correct(file, flowchart, dot, text="a speck").symbols[-1].text == "a speck"


@pytest.mark.parametrize("name", domains.list_domain_names())
def test_dense_ink_is_recognized_but_not_proven_optimal(name):
    domain = load_domain(name)
    for kind, strokes in DENSE.items():
        diagram = recognize(strokes, domain)
        assert is_partitioned(diagram), kind
        assert not diagram.optimal, kind


@pytest.mark.parametrize("kind", DENSE)
def test_dense_ink_leaves_the_diagram_beside_it_alone(flowchart, diagram, kind):
    dense = [np.add(stroke, (1500, 0)) for stroke in DENSE[kind]]
    after = recognize([*diagram.sketch.strokes, *dense], flowchart)
    assert summarize_diagram(after)[: len(diagram.symbols)] == summarize_diagram(diagram)


def test_hatching_is_searched_only_for_simple_shapes():
    diagram = recognize([[(0, 20 * n), (300, 20 * n + 9)] for n in range(2 * MIN_TANGLE_STROKES)])
    assert diagram.solution.scene.fragments.is_tangled.any()
    assert not diagram.optimal
    assert is_partitioned(diagram)


def test_search_in_blocks_finds_the_same_candidates(monkeypatch):
    page = schematics.circuit(1, schematics.circuit(), x=2000)

    def list_candidates():
        scene = recognize(page.strokes, "circuit", transcribe=False).solution.scene
        candidates = [(found.label, sorted(found.fragments), found.rank) for found in scene.candidates]
        return sorted(candidates), shape_search.assign_blocks(scene.fragments).max() + 1

    expected, block_count = list_candidates()
    assert block_count == 1
    monkeypatch.setattr(shape_search, "FRAGMENTS_PER_BLOCK", 10)
    candidates, block_count = list_candidates()
    assert block_count > 1
    assert candidates == expected


def test_search_in_batches_finds_the_same_candidates(monkeypatch):
    def list_candidates():
        scene = recognize(schematics.circuit().strokes, "circuit", transcribe=False).solution.scene
        return [(candidate.label, candidate.fragments, candidate.rank) for candidate in scene.candidates]

    expected = list_candidates()
    monkeypatch.setattr(search, "SEED_BATCH_SIZE", 7)
    assert list_candidates() == expected
