"""A user's own domain exports and finds faults as a bundled one does."""

import pytest

from inklogic import DomainError, InklogicError, check, export, export_formats, init, recognize
from tests.support import typed
from tests.support.schematics import Schematic

LAMP = "wiring flex\nshape lamp:\n    ellipse bulb\n    port side = bulb\n"


@pytest.fixture
def lamps(write_domain):
    def write(declarations, faults=""):
        directory = write_domain(LAMP)
        (directory / "exports.toml").write_text(declarations)
        (directory / "faults").mkdir()
        (directory / "faults" / "a.lp").write_text(faults)
        return directory

    return write


def recognize_lamps(directory):
    page = Schematic()
    page.oval("lamp", 0, 0, 30, 30), page.oval("lamp", 250, 0, 30, 30)
    page.wire((31, 0), (219, 0)), page.wire((281, 0), (400, 0))
    return recognize(page.strokes, directory)


def test_custom_domain_exports_and_reports_faults(lamps):
    directory = lamps(
        'version = 1\nlook.lamp.dot = "octagon"\n'
        'spice.lamp = { element = "R", pins = ["side", "side"], value = "60" }',
        'says(unlit,"{it} is dark"). fault(unlit,L) :- node(L,"lamp"), #count { N : terminal(N,L,_) } < 2.',
    )
    diagram = recognize_lamps(directory)
    assert b"R_s2 n1 n2 60" in export(diagram, "spice")
    assert b'shape="octagon"' in export(diagram, "dot")
    assert diagram.to_dict()["faults"] == [
        {"kind": "missing_value", "symbols": ["s1"], "message": "s1 has no value"},
        {"kind": "unlit", "symbols": ["s1"], "message": "s1 is dark"},
        {"kind": "missing_value", "symbols": ["s2"], "message": "s2 has no value"},
    ]
    assert check(directory) == []
    with pytest.raises(InklogicError, match=r"no \[verilog\] in exports.toml"):
        export(diagram, "verilog")


def test_declarations_are_copied_and_imported(tmp_path, write_domain):
    for directory in (init(tmp_path / "copy", "circuit"), write_domain("import circuit\n")):
        assert export_formats(directory)["spice"] == ".cir"
        unnamed_tap = typed.divider(texts=("", "", "", ""))
        broken = typed.Sketch(unnamed_tap.strokes[:4] + unnamed_tap.strokes[5:])
        assert {fault.kind for fault in recognize(broken, directory).faults} == {
            "open_terminal",
            "missing_value",
        }


@pytest.mark.parametrize(
    ("declarations", "faults", "message"),
    [
        ("[look.lamp", "", "Expected ']'"),
        ("version = 2", "", "version = 1"),
        ("version = 1\n[look.lamp]\noutline = []", "", "did you mean 'outlines'"),
        ("version = 1\n[look.lamp]\nstretch = 'far'", "", "stretch must be"),
        ("version = 1\n[look.lamp]\noutlines = ['a circle']", "", "not an SVG path"),
        ("version = 1\n[look.lamb]", "", "did you mean 'lamp'"),
        ("version = 1\n[spice.lamp]\nelement = 'R'", "", "it needs pins"),
        ("version = 1\n[spice.lamp]\nelement = 'R'\npins = ['a']", "", "no port 'a'"),
        ("version = 1", "fault(a,X) :- nodes(X,_).", "nodes"),
        ("version = 1", "fault(a,X) :- node(X,_)", "syntax error"),
        ("version = 1", '#include "b.lp".', "not allowed"),
    ],
)
def test_check_finds_mistakes(lamps, declarations, faults, message):
    assert [message in str(problem) for problem in check(lamps(declarations, faults), quick=True)] == [True]


def test_invalid_outline_raises_domain_error(lamps):
    with pytest.raises(DomainError, match="no SVG path"):
        export(recognize_lamps(lamps("version = 1\n[look.lamp]\noutlines = ['M 1 1 L']")), "svg")
