import json

import pytest

from inklogic import (
    InklogicError,
    correct,
    evaluate,
    labelled_inkml,
    list_corrections,
    recognize,
    teach,
    undo_correction,
    why,
)
from tests.support import schematics
from tests.support.drawing import draw_flow_chart


@pytest.fixture
def file(tmp_path):
    return draw_flow_chart().save(tmp_path / "chart.inkml")


def list_labeled_ink(diagram):
    return [(symbol.label, symbol.ink) for symbol in diagram.symbols]


@pytest.mark.parametrize("method", ["joint", "conceptual", "temporal", "product"])
@pytest.mark.parametrize("label", ["decision", "text", "unrecognised", "arrow"])
def test_corrected_label_persists_under_every_method(file, flowchart, label, method):
    ink = file.read_bytes()
    correct(file, flowchart, "s3", label=label)
    owners = [
        symbol
        for symbol in recognize(file, flowchart, method).symbols
        if any(span.stroke == 11 for span in symbol.ink)
    ]
    assert [(symbol.label, symbol.corrected) for symbol in owners] == [(label, True)]
    assert file.read_bytes() == ink


def test_the_rest_of_the_page_is_solved_again(file, flowchart, diagram):
    assert diagram.symbol("s5").target == "s3"
    after = correct(file, flowchart, "s3", label="unrecognised")
    assert next(symbol for symbol in after.symbols if symbol.ink == diagram.symbol("s5").ink).target is None
    undo_correction(file)
    assert recognize(file, flowchart).symbols == diagram.symbols


def test_corrections_merge_and_split_symbols(file, flowchart, diagram):
    merged = correct(file, flowchart, ["s1", "s2"])
    assert list_labeled_ink(merged)[0] == ("terminator", diagram.symbol("s1").ink + diagram.symbol("s2").ink)
    split = correct(file, flowchart, strokes="0", label="connection")
    assert list_labeled_ink(split)[:2] == [
        ("connection", diagram.symbol("s1").ink),
        ("text", diagram.symbol("s2").ink),
    ]
    assert list_corrections(file) == ["strokes 0: label 'connection'"]


def test_corrections_set_link_ends_and_text_owners(file, flowchart):
    link = correct(file, flowchart, "s5", source="s3", target="s1").symbol("s5")
    assert (link.source, link.target) == ("s3", "s1")
    link = correct(file, flowchart, "s5", target="nothing").symbol("s5")
    assert (link.source, link.target) == ("s3", None)
    assert correct(file, flowchart, "s2", owner="s6").symbol("s2").owner == "s6"


def test_typed_text_is_escaped_and_survives_relabeling(tmp_path, run):
    file = schematics.circuit().save(tmp_path / "c.inkml")
    typed = '"). :- \x1b[31m<b>Ω'
    process = run("correct", "--domain", "circuit", file, "s3", "--text", typed, "--value", "10k")
    assert "\x1b" not in process.stdout
    correct(file, "circuit", "s3", label="diode")
    symbol = json.loads(run("recognize", "--domain", "circuit", "--format", "json", file).stdout)["symbols"][
        2
    ]
    assert (symbol["label"], symbol["text"], symbol["value"]) == ("diode", typed, "10k")
    assert any(
        terminal == ("s3", "anode") for net in recognize(file, "circuit").nets for terminal in net.terminals
    )


def test_correction_follows_its_ink_and_is_reported_once_that_has_changed(file, flowchart, run):
    correct(file, flowchart, "s3", label="process")
    page = draw_flow_chart()
    page.strokes[:] = page.strokes[10:] + page.strokes[:10]
    page.save(file)
    moved = recognize(file, flowchart)
    assert (moved.symbols[0].label, moved.symbols[0].corrected, moved.misfits) == ("process", True, ())
    page.strokes[:3] = [stroke + 1 for stroke in page.strokes[:3]]
    page.save(file)
    process = run("recognize", "--domain", "flowchart", "--format", "json", file)
    result = json.loads(process.stdout)
    assert "correction 1 is not applied: its ink has been changed" in process.stderr
    assert (result["symbols"][0]["label"], result["misfits"][0]["number"]) == ("data", 1)


def test_forbidden_correction_is_neither_saved_nor_applied(file, domain_copy):
    correct(file, domain_copy, "s3", label="connection")
    (domain_copy / "mine.lp").write_text(':- chosen(Symbol), candidate(Symbol,"connection").')
    assert "allow no such reading" in recognize(file, domain_copy).misfits[0].reason
    with pytest.raises(InklogicError, match="not corrected"):
        correct(file, domain_copy, "s1", label="connection")
    assert len(list_corrections(file)) == 1


def test_explanation_names_the_correction(file, flowchart):
    explanation = why(correct(file, flowchart, "s3", label="process"), "s3", "data")
    assert "by a correction" in str(explanation)
    assert [str(reason) for reason in explanation.why_not.reasons] == [
        "a correction of this page says otherwise"
    ]


@pytest.mark.parametrize(
    ("symbols", "options", "message"),
    [
        ("s3", {}, "say what to correct"),
        ("s3", {"label": "proces"}, "did you mean 'process'"),
        ("s3", {"target": "s1"}, "is no link"),
        ("s5", {"target": "s2"}, "allow no such reading"),
        ("s99", {"label": "data"}, "no symbol 's99'"),
        ((), {"strokes": "3-4"}, "need a label"),
        ((), {"strokes": "99", "label": "data"}, "no stroke 99"),
        ((), {"strokes": "1[5:900]", "label": "data"}, "has no points 5 to 900"),
        ((), {"strokes": "one", "label": "data"}, "names no strokes"),
    ],
)
def test_invalid_correction_raises_and_saves_nothing(file, flowchart, symbols, options, message):
    with pytest.raises(InklogicError, match=message):
        correct(file, flowchart, symbols, **options)
    assert [path.name for path in file.parent.iterdir()] == [file.name]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"version": 2}',
        '{"version": 2, "corrections": [{"ink": [["a", 0, -1, 2]]}]}',
        '{"version": 3, "corrections": [{}]}',
        '{"version": 1, "corrections": []}',
    ],
)
def test_damaged_file_is_refused_and_kept(file, flowchart, text):
    path = file.with_name("chart.inkml.corrections.json")
    path.write_text(text)
    with pytest.raises(InklogicError, match=r"corrections\.json"):
        correct(file, flowchart, "s3", label="data")
    assert path.read_text() == text


def test_corrected_page_is_saved_for_training_and_teaching(file, flowchart, tmp_path, run):
    diagram = correct(file, flowchart, "s3", label="decision")
    assert run("recognize", "--domain", "flowchart", file, "-o", "saved.inkml").returncode == 0
    assert (tmp_path / "saved.inkml").read_text().strip() == labelled_inkml(diagram)
    report = evaluate([tmp_path / "saved.inkml"], flowchart)
    assert (report.confusion["decision"]["data"], report.figures["links"] < 100) == (1, True)
    assert len(teach(tmp_path / "taught", [tmp_path / "saved.inkml"], only=["decision"])) == 2
    assert "not written over" in run("recognize", file, "-o", "saved.inkml").stderr
