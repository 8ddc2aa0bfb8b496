from collections import Counter

import numpy as np
import pytest

import inklogic
from inklogic import InkError, InklogicError, LiveDiagram
from inklogic.core.methods import METHODS
from inklogic.recognition.live import live_diagram
from tests.support import military, schematics
from tests.support.drawing import SketchBuilder, draw_flow_chart


def summarize_structure(diagram):
    """Return the symbols, roles and nets, identified by label and strokes instead of ids."""
    signatures = {
        symbol.id: (symbol.label, frozenset(span.stroke for span in symbol.ink)) for symbol in diagram.symbols
    }
    symbols = Counter(
        (signatures[symbol.id], *map(signatures.get, (symbol.source, symbol.target, symbol.owner)))
        for symbol in diagram.symbols
    )
    return symbols, Counter(
        frozenset(signatures[symbol_id] for symbol_id, _ in net.terminals) for net in diagram.nets
    )


def find_symbol(diagram, stroke):
    return next(symbol for symbol in diagram.symbols if any(span.stroke == stroke for span in symbol.ink))


def assert_consistent(diagram):
    """Every point is in exactly one symbol, and every id that is referenced exists."""
    ids = [symbol.id for symbol in diagram.symbols]
    assert len(set(ids)) == len(ids) and len({net.id for net in diagram.nets}) == len(diagram.nets)
    points = [
        (index, point)
        for symbol in diagram.symbols
        for index, first, last in symbol.ink
        for point in range(first, last + 1)
    ]
    assert sorted(points) == [
        (index, point) for index, stroke in enumerate(diagram.sketch.strokes) for point in range(len(stroke))
    ]
    referenced = {name for symbol in diagram.symbols for name in (symbol.source, symbol.target, symbol.owner)}
    referenced |= {
        name
        for net in diagram.nets
        for name in (*net.wires, *(terminal.symbol for terminal in net.terminals))
    }
    assert referenced <= {*ids, None}


def test_incremental_result_matches_batch_and_ids_are_stable(flowchart, diagram):
    page, live, ids = draw_flow_chart(), LiveDiagram(flowchart), {}
    for index, stroke in enumerate(page.strokes):
        provisional = live.add(stroke)
        assert_consistent(provisional)
        for symbol in page.symbols:
            if symbol.label != "text" and symbol.ink[-1].stroke <= index:
                found = find_symbol(provisional, symbol.ink[0].stroke)
                ids.setdefault(symbol.id, set()).update([found.id] * (found.label == symbol.label))
    assert len(ids) == 12 and all(len(seen) == 1 for seen in ids.values())
    assert summarize_structure(provisional) == summarize_structure(diagram) and not provisional.optimal
    assert live.finish().to_dict() == diagram.to_dict()
    assert [symbol.id for symbol in live.diagram.symbols] == [symbol.id for symbol in provisional.symbols]


def test_removing_a_node_clears_roles_and_reinserting_restores_them(flowchart, diagram):
    page = draw_flow_chart()
    live, node = LiveDiagram(flowchart, page.strokes), find_symbol(diagram, 0)
    arrow = next(symbol for symbol in diagram.symbols if symbol.source == node.id)
    text = next(symbol for symbol in diagram.symbols if symbol.owner == node.id)
    after = live.remove(0)
    assert node.id not in {symbol.id for symbol in after.symbols}
    assert after.symbol(arrow.id).source is None and after.symbol(text.id).owner != node.id
    assert after.symbol(arrow.id).ink[0].stroke == arrow.ink[0].stroke - 1
    again = live.insert(0, page.strokes[0])
    assert summarize_structure(again) == summarize_structure(diagram)
    assert find_symbol(again, 0).id not in {symbol.id for symbol in diagram.symbols}


@pytest.mark.parametrize("name", ["circuit", "logic"])
def test_removing_a_wire_splits_its_net_and_reinserting_merges_it(name):
    domain, page = inklogic.load_domain(name), schematics.PAGES[name]()
    live = LiveDiagram(domain, page.strokes)
    final = live.finish()
    assert live.diagram.nets == final.nets and summarize_structure(live.diagram) == summarize_structure(final)
    wires = [symbol for symbol in page.symbols if symbol.label == "wire"]
    index = next(
        index
        for symbol in wires
        for index, first, last in symbol.ink
        if last - first + 1 == len(page.strokes[index])
    )
    net_ids = {net.id for net in final.nets}
    split = live.remove(index)
    assert (
        summarize_structure(split)[1]
        == summarize_structure(inklogic.recognize(split.sketch, domain))[1]
        != summarize_structure(final)[1]
    )
    joined = live.insert(index, page.strokes[index])
    assert summarize_structure(joined)[1] == summarize_structure(final)[1]
    assert len(net_ids - {net.id for net in joined.nets}) <= 1


def test_implicit_joins_connect_grounds_in_different_windows():
    page = schematics.circuit()
    count = len(page.strokes)
    schematics.circuit(drawing=page, x=1500)
    last = [symbol for symbol in page.symbols if symbol.label == "ground"][-1].ink[-1].stroke
    assert last >= count
    live = LiveDiagram("circuit", page.strokes[:last] + page.strokes[last + 1 :])
    provisional = live.insert(last, page.strokes[last])
    grounds = {symbol.id for symbol in provisional.symbols if symbol.label == "ground"}
    assert len(grounds) == 2 and any(
        grounds <= {terminal.symbol for terminal in net.terminals} for net in provisional.nets
    )


def test_taught_shapes_are_recognized_without_parameters():
    page = SketchBuilder(seed=3)
    military.draw_symbol(page, "armour", 0, 0)
    count = len(page.strokes)
    military.draw_symbol(page, "infantry", 300, 0)
    live = LiveDiagram("military", page.strokes[:count])
    for stroke in page.strokes[count:]:
        live.add(stroke)
    assert [symbol.label for symbol in live.diagram.symbols] == ["armour", "infantry"]


def test_window_size_is_bounded_on_a_large_page(flowchart, monkeypatch):
    page, run_pipeline, sizes = SketchBuilder(), live_diagram.run_pipeline, []
    for index in range(3):
        draw_flow_chart(drawing=page, x=700 * index)
    live = LiveDiagram(flowchart, page.strokes[:-6])

    def record_size(*arguments, mask):
        sizes.append(sum(len(stroke) > 0 for stroke in mask.zones.sketch.strokes))
        return run_pipeline(*arguments, mask=mask)

    monkeypatch.setattr(live_diagram, "run_pipeline", record_size)
    for stroke in page.strokes[-6:]:
        live.add(stroke)
    assert len(sizes) >= 6 and max(sizes) < 40 < len(page.strokes) / 4


@pytest.mark.parametrize("method", METHODS)
def test_provisional_diagram_has_the_symbols_and_confidences_of_its_method(flowchart, method):
    page = SketchBuilder()
    page.process(200, 100)
    page.decision(200, 300)
    count = len(page.strokes)
    page.arrow((200, 138), (200, 250))
    live = LiveDiagram(flowchart, page.strokes[:count], method)
    for stroke in page.strokes[count:]:
        provisional = live.add(stroke)
    final = live.finish()
    assert summarize_structure(provisional) == summarize_structure(final)
    assert find_symbol(provisional, count).confidence == pytest.approx(
        find_symbol(final, count).confidence, abs=0.002
    )


def test_distant_ink_is_searched_again_when_the_unit_changes(flowchart):
    page = SketchBuilder()
    page.text("O", 200, 100)
    live = LiveDiagram(flowchart, page.strokes)
    unit_alone = live._state.records[0].unit
    page.process(200, 330)
    page.process(400, 330)
    for stroke in page.strokes[1:]:
        provisional = live.add(stroke)
    searched_unit, final = live._state.records[0].unit, live.finish()
    assert searched_unit == pytest.approx(final.zones.unit_at(0), rel=0.05) and searched_unit > 2 * unit_alone
    assert provisional.symbols[0].label == final.symbols[0].label


def test_carried_zones_have_the_unit_and_the_dash_chains_of_a_batch_run(flowchart):
    page = draw_flow_chart()
    live = LiveDiagram(flowchart, page.strokes)
    for index in (3, 20):
        live.remove(index)
        assert live._state.unzoned_edit_count
        assert live._state.zones.units == pytest.approx(live.finish().zones.units)
    for x in range(330, 480, 25):
        provisional = live.add([(x, 60), (x + 7, 60), (x + 14, 60)])
    assert provisional.symbols[-1].line_style == live.finish().symbols[-1].line_style == "dashed"


@pytest.mark.parametrize("name", ["whiteboard", "circuit"])
def test_random_edits_stay_consistent_and_finish_matches_batch(name):
    domain, random = inklogic.load_domain(name), np.random.default_rng(5)
    pool = (schematics.circuit() if name == "circuit" else draw_flow_chart()).strokes
    strokes = pool[:12]
    live = LiveDiagram(domain, strokes)
    edge_cases = [[], [(300, 200)], pool[0], pool[3] + 4000]
    for stroke in [*edge_cases, *(pool[index] for index in random.integers(12, len(pool), 6))]:
        strokes.insert(index := int(random.integers(len(strokes) + 1)), stroke)
        assert_consistent(live.insert(index, stroke))
        del strokes[index := int(random.integers(len(strokes)))]
        assert_consistent(live.remove(index))
    assert live.finish().to_dict() == inklogic.recognize(strokes, domain).to_dict()


def test_several_edits_take_one_update(flowchart, diagram, monkeypatch):
    strokes, calls, run_pipeline = draw_flow_chart().strokes, [], live_diagram.run_pipeline
    live = LiveDiagram(flowchart, [strokes[0] + 40, *strokes[:-5]])
    monkeypatch.setattr(
        live_diagram,
        "run_pipeline",
        lambda *arguments, mask: calls.append(mask) or run_pipeline(*arguments, mask=mask),
    )
    insertions = [(index, strokes[index], inklogic.Pen()) for index in range(len(strokes) - 5, len(strokes))]
    assert summarize_structure(live.apply_edits([0], insertions)) == summarize_structure(diagram)
    assert len(calls) <= 2  # the second verifies a change at the border


def test_dense_scribble_keeps_the_unit_and_is_not_searched_at_each_edit(flowchart, monkeypatch):
    strokes, run_pipeline, updates = draw_flow_chart().strokes, live_diagram.run_pipeline, []
    live = LiveDiagram(flowchart, strokes[:-1])

    def record_update(*arguments, mask):
        updates.append((mask, run_pipeline(*arguments, mask=mask)))
        return updates[-1][1]

    monkeypatch.setattr(live_diagram, "run_pipeline", record_update)
    scribble = np.random.default_rng(0).uniform(0, 60, (900, 2)) + strokes[0][:, :2].max(axis=0) + (60, -60)
    assert live.add(scribble).symbols[-1].label == "unrecognised"
    mask, update = updates[-1]
    assert update.zones.unread == [len(strokes) - 1] and update.zones.units == mask.zones.units
    live.add(strokes[-1])
    assert updates[-1][0].changed == {len(strokes)}


def test_last_branch_of_a_fork_reassigns_the_earlier_links(flowchart):
    page = SketchBuilder()
    for x, y in (0, 0), (-260, 330), (260, 330):
        page.text("SUM", x, y, page.process(x, y))
    page.add("arrow", [page.pen((0, 38), (0, 165), step=3), page.pen((-260, 165), (260, 165), step=3)])
    page.arrow((-260, 165), (-260, 292))
    count = len(page.strokes)
    page.arrow((260, 165), (260, 292))
    live = LiveDiagram(flowchart, page.strokes[:count])
    for stroke in page.strokes[count:]:
        provisional = live.add(stroke)
    assert summarize_structure(provisional) == summarize_structure(live.finish())


def test_pages_that_are_empty_or_only_dots_have_no_symbols(flowchart):
    live = LiveDiagram(flowchart)
    assert live.add([(5, 5)]).symbols == ()
    assert_consistent(live.add(draw_flow_chart().strokes[0]))
    assert live.remove().symbols == live.remove().symbols == live.finish().symbols == ()


def test_correction_survives_retracing(flowchart, tmp_path):
    page = SketchBuilder()
    page.process(200, 100)
    page.decision(200, 300)
    file = page.save(tmp_path / "page.inkml")
    inklogic.correct(file, flowchart, "s1", label="data", text="in")
    symbol = LiveDiagram(flowchart, file).add(page.strokes[0] + 2).symbol("s1")
    assert (symbol.label, symbol.text, symbol.corrected) == ("data", "in", True)


def test_failed_edit_has_no_effect(flowchart):
    live = LiveDiagram(flowchart, draw_flow_chart().strokes[:1])
    before = live.diagram
    with pytest.raises(InkError, match="not a number"):
        live.add([(0, 0), (np.nan, 1)])
    with pytest.raises(InklogicError, match="no stroke 1"):
        live.remove(1)
    with pytest.raises(InklogicError, match="no position 2"):
        live.insert(2, [(0, 0)])
    assert live.diagram is before and len(live.finish().sketch.strokes) == 1


def test_explanations_and_exports_reject_a_provisional_diagram(flowchart):
    live = LiveDiagram(flowchart, draw_flow_chart().strokes[:1])
    for operation in (
        lambda diagram: inklogic.why(diagram, "s1"),
        lambda diagram: inklogic.export(diagram, "svg"),
    ):
        with pytest.raises(InklogicError, match="provisional"):
            operation(live.diagram)
        assert operation(live.finish())
