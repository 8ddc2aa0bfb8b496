"""A domain that 0.5.0 wrote (`.shapes` 1 and `exports.toml` 1) gives the results that 0.5.0 gave."""

import shutil
from pathlib import Path

import pytest

from inklogic import check, export, load_domain, recognize, teach
from tests.support.drawing import SketchBuilder

STORED_DOMAIN = Path(__file__).parents[1] / "stored" / "domain_1"
ZED = [(300, -50), (400, -50), (300, 50), (400, 50)]


@pytest.fixture(scope="module")
def stored_diagram():
    page = SketchBuilder(seed=5)
    page.process(0, 0)
    page.add("zed", [page.pen(*ZED)])
    page.arrow((83, 0), (335, 0))
    page.oval("ring", 0, 250, 50, 50)
    return recognize(page.strokes, STORED_DOMAIN)


def test_forms_keep_their_fingerprints():
    assert check(STORED_DOMAIN) == []
    assert {form.label: form.fingerprint for form in load_domain(STORED_DOMAIN).forms} == {
        "box": "2488d2bfee16ed8e",
        "ring": "e2f3d66c2e17cd87",
        "arrow": "5bc00c93fd4c637c",
        "zed": "185cca1e7d0774c4",
    }


def test_written_and_taught_shapes_are_recognized(stored_diagram):
    assert [(symbol.label, symbol.source, symbol.target) for symbol in stored_diagram.symbols] == [
        ("box", None, None),
        ("zed", None, None),
        ("arrow", "s1", "s2"),
        ("ring", None, None),
    ]


@pytest.mark.parametrize(
    ("export_format", "expected"),
    [
        ("dot", ['shape="box3d"', 'shape="hexagon"', "s1 -> s2"]),
        ("mermaid", ["s1[[", "s1 --> s2"]),
        ("gedcom", ["1 SEX M", "1 SEX F", "1 HUSB @S1@", "1 CHIL @S2@"]),
    ],
)
def test_export_declarations_apply(stored_diagram, export_format, expected):
    document = export(stored_diagram, export_format).decode()
    assert [text for text in expected if text not in document] == []


def test_taught_shape_accepts_another_example(tmp_path):
    directory = shutil.copytree(STORED_DOMAIN, tmp_path / "domain")
    teach(directory, [("zed", [SketchBuilder(seed=7).pen(*ZED)])])
    assert sum(len(form.examples) for form in load_domain(directory).forms) == 2
