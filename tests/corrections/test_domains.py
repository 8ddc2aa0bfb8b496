"""Corrections store their domain, and files of format version 2 still load."""

import shutil
from pathlib import Path

import pytest

from inklogic import InklogicError, correct, domains, list_corrections, recognize

VERSION_2_FILE = Path(__file__).parents[1] / "stored" / "corrections_2.json"  # written by inklogic 0.5.0


@pytest.fixture
def ink_file(tmp_path):
    return shutil.copy(domains.DIRECTORY / "flowchart/examples/generated.inkml", tmp_path / "chart.inkml")


def test_omitted_domain_defaults_to_domain_of_latest_correction(ink_file, flowchart):
    first = correct(ink_file, flowchart, "s1", text="first")
    second = correct(ink_file, symbols="s3", label="process")
    assert second.domain.directory == flowchart.directory
    assert second.symbol("s3").ink == first.symbol("s3").ink
    assert recognize(ink_file).symbols == second.symbols


def test_correction_with_no_domain_is_not_applied_in_another_domain(ink_file, flowchart):
    correct(ink_file, symbols="s1", text="whiteboard id")
    diagram = correct(ink_file, flowchart, "s1", value="flowchart id")
    typed = [symbol for symbol in diagram.symbols if not symbol.transcription]
    assert [(symbol.text, symbol.value) for symbol in typed if symbol.text or symbol.value] == [
        (None, "flowchart id")
    ]
    assert diagram.misfits == ((1, "it was made without a domain, on the ids of whiteboard"),)
    assert recognize(ink_file, "whiteboard").symbol("s1").text == "whiteboard id"


def test_correction_with_explicit_domain_applies_in_a_copy(ink_file, flowchart, domain_copy):
    correct(ink_file, flowchart, "s1", text="kept")
    assert recognize(ink_file, domain_copy).symbol("s1").text == "kept"


def test_moved_domain_directory_must_be_specified(ink_file, domain_copy, tmp_path):
    correct(ink_file, domain_copy, "s1", text="kept")
    moved = shutil.move(domain_copy, tmp_path / "elsewhere" / domain_copy.name)
    with pytest.raises(InklogicError, match="does not exist; specify the domain"):
        correct(ink_file, symbols="s3", text="not saved")
    assert recognize(ink_file, moved).symbol("s1").text == "kept"


def test_version_2_file_loads_every_field_and_survives_an_update(ink_file, flowchart):
    shutil.copy(VERSION_2_FILE, f"{ink_file}.corrections.json")
    listed = list_corrections(ink_file)
    diagram = recognize(ink_file, flowchart)
    node, link = diagram.symbol("s3"), diagram.symbol("s5")
    assert (node.label, node.text, node.value) == ("process", "read Ω", "10k")
    assert (link.source, link.target, diagram.symbol("s2").owner) == ("s3", None, "s6")
    assert not correct(ink_file, flowchart, "s1", text="new").misfits
    assert list_corrections(ink_file)[:-1] == listed
