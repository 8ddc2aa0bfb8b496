import numpy as np
import pytest

from inklogic import InklogicError, domains, recognize
from inklogic.recognition.interpretation import regions, solution
from tests.support.drawing import SketchBuilder, draw_flow_chart


def summarize_structure(symbols):
    """Return a description that is independent of ids and order."""
    inks = {symbol.id: symbol.ink for symbol in symbols}
    return {
        (symbol.label, symbol.ink, inks.get(symbol.source), inks.get(symbol.target), inks.get(symbol.owner))
        for symbol in symbols
    }


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_flow_chart_is_recognized_exactly(flowchart, method):
    page = draw_flow_chart()
    diagram = recognize(page.strokes, flowchart, method)
    assert summarize_structure(diagram.symbols) == summarize_structure(page.symbols)
    assert diagram.optimal


@pytest.mark.parametrize("scale", [0.001, 7.3, 1e5])
def test_result_is_invariant_under_scaling(flowchart, diagram, scale):
    moved = [(stroke - 900) * scale for stroke in draw_flow_chart().strokes]
    assert summarize_structure(recognize(moved, flowchart).symbols) == summarize_structure(diagram.symbols)


def test_result_is_invariant_under_stroke_order(flowchart):
    page = draw_flow_chart()
    order = np.random.default_rng(0).permutation(len(page.strokes))
    symbols = recognize([page.strokes[number] for number in order], flowchart).symbols
    found = {(symbol.label, frozenset(order[span.stroke] for span in symbol.ink)) for symbol in symbols}
    assert found == {(symbol.label, frozenset(span.stroke for span in symbol.ink)) for symbol in page.symbols}


def draw_two_boxes():
    page = SketchBuilder()
    first, second = page.process(0, 0), page.process(330, 220)
    page.text("ONE", 0, 0, first)
    page.text("TWO", 330, 220, second)
    return page, first, second


CURVE = [(83 + 247 * np.sin(a), 182 - 182 * np.cos(a)) for a in np.linspace(0, np.pi / 2, 14)]


@pytest.mark.parametrize("head", ["apart", "barbs", "joined"])
@pytest.mark.parametrize(
    "path",
    [[(60, 38), (270, 182)], [(83, 0), (330, 0), (330, 182)], CURVE],
    ids=["straight", "bent", "curved"],
)
@pytest.mark.parametrize("backwards", [False, True])
def test_arrow_connects_its_source_and_target(flowchart, path, head, backwards):
    page, *ends = draw_two_boxes()
    step = -1 if backwards else 1
    page.arrow(*path[::step], head=head, source=ends[::step][0], target=ends[::step][1])
    assert summarize_structure(recognize(page.strokes, flowchart).symbols) == summarize_structure(
        page.symbols
    )


def test_arrow_ending_on_another_shares_its_target(flowchart):
    page, first, second = draw_two_boxes()
    third = page.process(330, -120)
    page.arrow((330, -82), (330, 182), source=third, target=second)
    page.arrow((83, 0), (326, 0), source=first, target=second)
    assert summarize_structure(recognize(page.strokes, flowchart).symbols) == summarize_structure(
        page.symbols
    )


def test_unattached_arrow_has_no_target(flowchart):
    page, first, _ = draw_two_boxes()
    page.arrow((0, 38), (0, 170), source=first)
    assert summarize_structure(recognize(page.strokes, flowchart).symbols) == summarize_structure(
        page.symbols
    )


def test_stroke_is_split_between_two_symbols(flowchart):
    page = draw_flow_chart()
    box = [(490, 690), (410, 690), (410, 620), (570, 620), (570, 690), (490, 690)]
    page.add("process", [page.pen(*box, (490, 800)), page.pen((478, 782), (490, 800), (502, 782))])
    page.process(490, 838)
    shared = [
        symbol
        for symbol in recognize(page.strokes, flowchart).symbols
        if any(span.stroke == 62 for span in symbol.ink)
    ]
    assert [symbol.label for symbol in shared] == ["process", "arrow"]
    assert shared[1].source == shared[0].id


def test_retrace_joins_its_symbol(flowchart):
    page, *_ = draw_two_boxes()
    strokes = [*page.strokes, page.pen((-70, 36), (70, 36))]
    assert [span.stroke for span in recognize(strokes, flowchart).symbols[0].ink] == [0, 1, len(strokes) - 1]


TURNS = np.linspace(0, 20, 200)
UNMATCHED_INK = {
    "spiral": np.column_stack([700 + 4 * TURNS * np.cos(TURNS), 100 + 4 * TURNS * np.sin(TURNS)]),
    "triangle": SketchBuilder().pen((600, 200), (760, 200), (680, 80), (600, 200)),
    "dot": [(500, 100)],
    "far dot": [(1e9, 1e9)],
}


@pytest.mark.parametrize("name", UNMATCHED_INK)
def test_unmatched_ink_is_unrecognized_and_changes_no_other_symbol(flowchart, diagram, name):
    *rest, unmatched = recognize([*draw_flow_chart().strokes, UNMATCHED_INK[name]], flowchart).symbols
    assert unmatched.label == "unrecognised"
    assert summarize_structure(rest) == summarize_structure(diagram.symbols)


@pytest.mark.parametrize(
    "strokes", [[], [[]], [[(3, 4)]], [[(3, 4)] * 5], [[(90, 90), (90.4, 90), (90.2, 90.3)]]]
)
def test_no_ink_or_a_dot_is_an_empty_diagram(flowchart, strokes):
    assert recognize(strokes, flowchart).symbols == ()


@pytest.mark.parametrize("method", ["joint", "conceptual"])
@pytest.mark.parametrize("seed", range(12))
def test_symbols_partition_the_points_of_random_ink(flowchart, method, seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 25, random.integers(2, 9))
    strokes = [np.cumsum(random.integers(-9, 10, (size, 2 + seed % 2)), axis=0) for size in sizes]
    symbols = recognize(strokes, flowchart, method).symbols
    held = sorted(
        (s, point) for symbol in symbols for s, first, last in symbol.ink for point in range(first, last + 1)
    )
    assert held == [(number, point) for number, size in enumerate(sizes) for point in range(size)]


def test_partitioning_into_regions_preserves_the_solution(flowchart, monkeypatch):
    page = draw_flow_chart(drawing=draw_flow_chart(), x=1200)
    together = recognize(page.strokes, flowchart)
    monkeypatch.setattr(regions, "STROKES_PER_REGION", 10)
    apart = recognize(page.strokes, flowchart)
    assert (apart.symbols, apart.solution.answer.cost) == (together.symbols, together.solution.answer.cost)


def test_oversized_region_is_solved_by_tiles_and_not_called_optimal(flowchart, diagram, monkeypatch):
    monkeypatch.setattr(solution, "MAX_PROOF_FACT_COUNT", 50)
    monkeypatch.setattr(regions, "STROKES_PER_TILE", 10)
    tiled = recognize(diagram.sketch, flowchart)
    assert tiled.symbols == diagram.symbols and diagram.optimal and not tiled.optimal


@pytest.mark.parametrize("name", ["flowchart", "family_tree", "circuit", "logic"])
def test_cost_offsets_preserve_the_solution_and_its_cost(name, monkeypatch):
    file = domains.DIRECTORY / name / "examples" / "generated.inkml"
    plain = recognize(file, name)
    monkeypatch.setattr(solution, "COST_OFFSET_FACT_COUNT", 0)
    with_offsets = recognize(file, name)
    assert (with_offsets.solution.answer.cost, with_offsets.optimal) == (plain.solution.answer.cost, True)
    assert [(symbol.label, symbol.ink) for symbol in with_offsets.symbols] == [
        (symbol.label, symbol.ink) for symbol in plain.symbols
    ]


def test_unknown_method_raises(flowchart):
    with pytest.raises(InklogicError, match="joint, spatial, temporal, conceptual"):
        recognize([], flowchart, "guess")
