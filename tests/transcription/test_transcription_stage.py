import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import inklogic
from inklogic.apps.cli.arguments import build_parser
from inklogic.apps.cli.commands.transcribe import run_transcribe
from inklogic.core.transcription import TextCandidate, Transcription
from inklogic.recognition.transcription.regrouping import split_wire_names
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.handwriting import write_text

UNCERTAIN = Transcription((TextCandidate("SUN", 0.5), TextCandidate("SUM", 0.4)))


def find_text(diagram, text):
    return next(symbol for symbol in diagram.symbols if symbol.text == text)


@pytest.fixture(scope="module")
def uncertain_diagram(diagram):
    symbols = (
        replace(symbol, text="SUN", transcription=UNCERTAIN) if symbol.text == "SUM" else symbol
        for symbol in diagram.symbols
    )
    return replace(diagram, symbols=tuple(symbols))


def test_the_json_and_the_exports_have_the_words(diagram):
    symbols = [symbol for symbol in diagram.to_dict()["symbols"] if symbol["label"] == "text"]
    assert [symbol["text"] for symbol in symbols] == ["START", "READ", "SUM", "DONE", "MORE", "NO", "YES"]
    assert all(0 < symbol["text_confidence"] <= 1 and "text_alternatives" in symbol for symbol in symbols)
    mermaid = inklogic.export(diagram, "mermaid").decode()
    assert '(["START"])' in mermaid and '|"YES"|' in mermaid
    assert ">START<" in inklogic.export(diagram, "svg").decode()


def test_transcription_can_be_disabled(flowchart, diagram):
    plain = inklogic.recognize(draw_flow_chart().strokes, flowchart, transcribe=False)
    assert plain.symbols == tuple(
        replace(symbol, text=None, transcription=None) for symbol in diagram.symbols
    )
    assert not build_parser().parse_args(["recognize", "--no-transcribe", "a.inkml"]).transcribe


def test_uncertain_text_is_ink_in_drawings_a_guess_in_graphs_and_a_fault(uncertain_diagram):
    symbol = find_text(uncertain_diagram, "SUN")
    assert "SUN" not in inklogic.export(uncertain_diagram, "svg").decode()
    assert '["SUN"]' in inklogic.export(uncertain_diagram, "mermaid").decode()
    (fault,) = (fault for fault in uncertain_diagram.faults if symbol.id in fault.symbols)
    assert (fault.kind, fault.symbols) == ("uncertain_text", (symbol.id, symbol.owner))
    assert '"SUN" or "SUM"' in fault.message


@pytest.mark.parametrize("field", ["id", "owner"])
def test_a_correction_of_the_handwriting_or_its_owner_replaces_the_transcription(
    tmp_path, flowchart, diagram, field
):
    path, symbol = draw_flow_chart().save(tmp_path / "chart.inkml"), find_text(diagram, "SUM")
    inklogic.correct(path, flowchart, [getattr(symbol, field)], text="total")
    corrected = inklogic.recognize(path, flowchart)
    assert corrected.symbol(symbol.id).transcription is None
    assert nx.get_node_attributes(inklogic.to_networkx(corrected), "text")[symbol.owner] == "total"


def test_the_transcribe_command_prints_a_json_line_for_each_file(tmp_path, capsys):
    paths = []
    for text in ("start", "x=0"):
        drawing = SketchBuilder()
        drawing.strokes = write_text(text)
        paths.append(str(drawing.save(tmp_path / f"{len(paths)}.inkml")))
    assert (
        run_transcribe(build_parser().parse_args(["transcribe", "--format", "json", "--jobs", "1", *paths]))
        == 0
    )
    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(result["file"], result["text"]) for result in results] == list(
        zip(paths, ("start", "x=0"), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "spacing", "expected_count"),
    [("abc", 0.8, 3), ("abc", 0.15, 3), ("set", 0.15, 0), ("a\nb\nc", 0, 3)],
)
def test_letters_at_separate_wire_ends_are_names_unless_they_spell_a_word(text, spacing, expected_count):
    strokes = write_text(text, spacing=spacing)
    steps = np.arange(3)[:, None]
    tips = (35, 20) + steps * (0, 45) if "\n" in text else (10, 45) + steps * (17 + 28 * spacing, 0)
    names = split_wire_names(strokes, tips, [7, 8, 9], may_transcribe=True)
    assert [wire for _, wire in names] == [7, 8, 9][:expected_count]
    texts = [inklogic.transcribe([strokes[index] for index in indices]).text.lower() for indices, _ in names]
    assert texts == ["a", "b", "c"][:expected_count]


def test_a_live_diagram_reads_a_label_again_when_its_ink_changes(flowchart):
    page = SketchBuilder()
    page.text("TEA", 200, 100, page.process(200, 100))
    live = inklogic.LiveDiagram(flowchart, page.strokes)
    assert [symbol.text for symbol in live.diagram.symbols if symbol.transcription] == ["TEA"]
    page.text("M", 238, 100)
    assert [symbol.text for symbol in live.add(page.strokes[-1]).symbols if symbol.transcription] == ["TEAM"]


def test_why_gives_the_alternatives_and_what_chose_among_them(uncertain_diagram):
    uncertain, expected = (
        str(inklogic.why(uncertain_diagram, find_text(uncertain_diagram, text).id)) for text in ("SUN", "YES")
    )
    assert 'most probably reads "SUN" (0.50)' in uncertain and 'could also read "SUM" (0.40)' in uncertain
    assert 'reads "YES"' in expected and "the domain expects this text here" in expected


def test_doubts_lists_uncertain_text_with_its_alternatives(uncertain_diagram):
    doubts, symbol = inklogic.doubts(uncertain_diagram, 1), find_text(uncertain_diagram, "SUN")
    assert f'{symbol.id}: "SUN" (0.50), "SUM" (0.40)' in str(doubts)
    assert {"id": symbol.id, **UNCERTAIN.to_dict()} in doubts.to_dict()["texts"]
