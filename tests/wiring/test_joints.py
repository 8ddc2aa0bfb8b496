"""Joints as weighed choices, and corrections that join and split nets."""

import math

import pytest

from inklogic import (
    InklogicError,
    correct,
    doubts,
    export,
    join_nets,
    list_corrections,
    load_domain,
    recognize,
    split_net,
    undo_correction,
)
from inklogic.apps.cli import main
from inklogic.output.explanation.explainer import why_net
from tests.support import schematics, typed
from tests.support.schematics import Schematic


@pytest.fixture(scope="module")
def logic():
    return load_domain("logic")


@pytest.fixture
def adder_file(logic, tmp_path):
    """s1 is the xor and s2 the and. Strokes 5 and 6 are the inputs, and 7 and 8 their branches."""
    (file := tmp_path / "adder.inkml").write_bytes(export(recognize(typed.half_adder(), logic), "inkml"))
    return file


def list_terminals(diagram):
    return sorted(sorted(f"{symbol}.{port}" for symbol, port in net.terminals) for net in diagram.nets)


ADDER_NETS = [["s1.in", "s2.in"], ["s1.in", "s2.in"], ["s1.out"], ["s2.out"]]


def draw_broken_wire(gap):
    """Two gates whose connecting wire has a gap, and three free inputs."""
    page = Schematic()
    first, second = page.part("and", 150, 0), page.part("or", 480, 15)
    page.wire((0, -15), first["in"]), page.wire((0, 15), first["in "])
    page.wire(first["out"], (300, 0)), page.wire((300 + gap, 0), second["in"])
    page.wire((0, 120), (400, 120), (400, 30), second["in "]), page.wire(second["out"], (620, 15))
    return page


def test_gap_is_certain_then_doubtful_then_open(logic):
    diagrams = [recognize(draw_broken_wire(gap).strokes, logic) for gap in (5, *range(20, 36, 3), 90)]
    assert (len(diagrams[0].nets), diagrams[0].joints) == (5, ())
    assert (len(diagrams[-1].nets), diagrams[-1].joints) == (6, ())
    doubtful = next(diagram for diagram in diagrams if diagram.faults)
    assert [fault.kind for fault in doubtful.faults] == ["doubtful_joint"]
    assert doubtful.joints[0].position == pytest.approx((313, 0), abs=8)
    assert str(doubtful.joints[0]) in doubtful.faults[0].message
    assert str(doubtful.joints[0]) in str(doubts(doubtful))


def test_electrical_rules_close_a_gap_that_the_evidence_leaves_open(write_domain):
    page = Schematic()
    page.oval("lamp", 0, 0, 30, 30), page.oval("lamp", 400, 0, 30, 30)
    page.wire((31, 0), (180, 0)), page.wire((212, 0), (369, 0))
    directory = write_domain("wiring flex\nshape lamp:\n    ellipse bulb\n    port side = bulb\n")
    assert len(recognize(page.strokes, directory).nets) == 2
    (directory / "nets.lp").write_text("net_violation(net(Net),dead_end(End),400) :- free_end(Net,End,_).")
    assert len(recognize(page.strokes, directory).nets) == 1


def test_misread_rule_lowers_the_odds_of_a_label_that_stays(write_domain):
    page = schematics.circuit()
    page.with_leads("resistor", 850, 100, 0)
    directory = write_domain("import circuit\n")

    def compute_odds():
        symbols = recognize(page.strokes, directory, transcribe=False).symbols
        confidence = min(symbol.confidence for symbol in symbols if symbol.label == "resistor")
        return confidence / (1.0005 - confidence)

    odds = compute_odds()
    (directory / "nets.lp").write_text('misread(Part,is_suspect,200) :- symbol(Part,"resistor").')
    assert compute_odds() == pytest.approx(odds * math.exp(-2), rel=0.3)


def test_hop_does_not_join(logic):
    page = schematics.logic()
    page.wire((22, -60), (22, -24), (31, -20), (31, -10), (22, -6), (22, 30))
    assert ["s3.in", "s4.in"] in list_terminals(diagram := recognize(page.strokes, logic))
    assert len(diagram.nets) == 6


def test_named_wire_that_barely_crosses_another_stays_separate(logic):
    page = schematics.logic()
    page.wire((22, -23), (22, 240)), page.text("E", 22, -45)
    assert len(recognize(page.strokes, logic, transcribe=False).nets) == 6


def test_split_and_join_are_stored_and_undone(logic, adder_file):
    assert ["s1.in"] in list_terminals(split_net(adder_file, logic, "5", "7"))
    assert len(recognize(adder_file).nets) == 5
    joined = join_nets(adder_file, logic, "s1.out", "s2.out")
    assert ["s1.out", "s2.out"] in list_terminals(joined)
    assert "by a correction" in str(
        why_net(joined, next(net.id for net in joined.nets if ("s1", "out") in net.terminals))
    )
    assert list_corrections(adder_file)[0] == "strokes 5: split strokes 7"
    undo_correction(adder_file), undo_correction(adder_file)
    assert list_terminals(recognize(adder_file, logic)) == ADDER_NETS


def test_split_does_not_move_a_wire_to_another_port(tmp_path):
    schematics.circuit().save(file := tmp_path / "circuit.inkml")
    before = list_terminals(recognize(file, "circuit"))
    net = next(net for net in before if "s1.plus" in net)
    after = list_terminals(split_net(file, "circuit", *net))
    assert [other for other in after if len(other) > 1] == [other for other in before if other != net]


def test_split_replaces_a_join_of_the_same_endpoints(logic, adder_file):
    assert len(join_nets(adder_file, logic, "5", "6").nets) == 3
    assert list_terminals(split_net(adder_file, logic, "6", "5")) == ADDER_NETS
    assert len(list_corrections(adder_file)) == 1


@pytest.mark.parametrize(
    ("correct_nets", "first", "second", "message"),
    [
        (join_nets, "5", "7", "already on one net"),
        (join_nets, "s1.in", "s1.in", "already on one net"),
        (split_net, "n1", "n2", "already on different nets"),
        (split_net, "5", "5", "unbroken wire"),
        (join_nets, "s1", "n2", "s1.in, s1.out"),
        (join_nets, "0", "n2", "must be a wire"),
        (join_nets, "n9", "n2", "no net"),
    ],
)
def test_invalid_net_correction_is_not_saved(logic, adder_file, correct_nets, first, second, message):
    with pytest.raises(InklogicError, match=message):
        correct_nets(adder_file, logic, first, second)
    assert list_corrections(adder_file) == []


def test_correction_that_changes_nothing_says_so(logic, adder_file):
    with pytest.raises(InklogicError, match="use 'join'"):
        correct(adder_file, logic, ["s3", "s4"])
    assert "changes nothing" in correct(adder_file, logic, "s2", label="and").sketch.notices[0]
    assert correct(adder_file, logic, "s1", label="or").sketch.notices == ()
    assert "changes nothing" in correct(adder_file, logic, "s1", label="or").sketch.notices[0]


def test_join_command_reports_conflicting_names(adder_file, capsys):
    assert main(["join", "--domain", "logic", str(adder_file), "n1", "n2"]) == 0
    assert "has several names: A, B" in capsys.readouterr().out
