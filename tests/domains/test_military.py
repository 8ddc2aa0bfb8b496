import numpy as np
import pytest

from benchmarks.composited import extract_writing
from inklogic import classify, domains, load_domain, recognize
from inklogic.formats.labeled_inkml import read_labeled
from tests.support import military
from tests.support.drawing import SketchBuilder


@pytest.fixture(scope="module")
def domain():
    return load_domain("military")


def test_bundled_files_match_teach_output(tmp_path):
    military.teach_symbols(tmp_path)
    for path in (path for path in tmp_path.rglob("*") if path.is_file()):
        assert path.read_bytes() == (domains.DIRECTORY / "military" / path.relative_to(tmp_path)).read_bytes()


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_distorted_drawings_are_classified(domain, method):
    drawings = {
        label: military.generate_strokes(label, seed=9, tremor=1.6, stretch=(1.15, 0.9))
        for label in military.SYMBOLS
    }
    assert [classify(strokes, domain, method).label for strokes in drawings.values()] == list(drawings)


def test_page_with_shuffled_strokes_is_recognized(domain):
    page = SketchBuilder(seed=4, tremor=1.4)
    for index, label in enumerate(military.SYMBOLS):
        x, y = 330 * (index % 4), 240 * (index // 4)
        page.text("NORTH", x + 80, y + 165, military.draw_symbol(page, label, x, y))
    order = np.random.default_rng(0).permutation(len(page.strokes))
    symbols = recognize([page.strokes[stroke] for stroke in order], domain).symbols
    assert len({symbol.owner for symbol in symbols if symbol.label == "text"} - {None}) == len(
        military.SYMBOLS
    )
    assert {
        (symbol.label, frozenset(order[span.stroke] for span in symbol.ink))
        for symbol in symbols
        if symbol.label != "text"
    } == {
        (symbol.label, frozenset(span.stroke for span in symbol.ink))
        for symbol in page.symbols
        if symbol.label != "text"
    }


def test_false_positive_rate_on_real_handwriting(domain, real_ink):
    pages = [extract_writing(read_labeled(file)) for file in sorted(real_ink.glob("*.inkml"))]
    false_positives = [
        symbol
        for page in pages
        for symbol in recognize(page, domain, transcribe=False).symbols
        if symbol.label in domain.shape_labels
    ]
    assert 100 * len(false_positives) < sum(len(page.strokes) for page in pages)
