from dataclasses import replace

import pytest

import inklogic
from inklogic.core.transcription import TextCandidate, Transcription
from tests.support import typed
from tests.support.handwriting import write_text


@pytest.fixture(scope="module")
def divider():
    labels = [*write_text("12V", -125, 185), *write_text("4.7kΩ", 340, 85), *write_text("10k", 340, 285)]
    return inklogic.recognize([*typed.divider(texts=[""] * 4).strokes, *labels], "circuit")


def list_values(netlist):
    return [line.split()[-1] for line in netlist.splitlines() if line[:1] in ("R", "V")]


def test_handwritten_values_reach_the_netlist_with_their_confidence(divider):
    netlist = inklogic.export(divider, "spice").decode()
    assert list_values(netlist) == ["12", "4.7k", "10k"]
    assert netlist.count("* Read from handwriting, with confidence") == 3


def test_uncertain_names_are_faults_and_do_not_connect_nets(divider):
    def name_two_wires(confidence):
        transcription = Transcription((TextCandidate("out", confidence),))
        owners = dict(
            zip(
                (symbol.id for symbol in divider.symbols if symbol.transcription),
                (net.wires[0] for net in divider.nets[:2]),
                strict=False,
            )
        )
        symbols = (
            replace(symbol, owner=owners[symbol.id], text="out", transcription=transcription)
            if symbol.id in owners
            else symbol
            for symbol in divider.symbols
        )
        return {fault.kind for fault in replace(divider, symbols=tuple(symbols)).faults}

    assert "shorted_by_name" in name_two_wires(0.95)
    assert name_two_wires(0.5) & {"shorted_by_name", "uncertain_text"} == {"uncertain_text"}


@pytest.mark.parametrize(("confidence", "fault_count"), [(0.9, 3), (0.96, 0)])
def test_a_component_value_needs_more_confidence_than_other_text(divider, confidence, fault_count):
    symbols = (
        replace(symbol, transcription=Transcription((TextCandidate(symbol.text, confidence),)))
        if symbol.transcription
        else symbol
        for symbol in divider.symbols
    )
    assert [fault.kind for fault in replace(divider, symbols=tuple(symbols)).faults].count(
        "uncertain_text"
    ) == fault_count
