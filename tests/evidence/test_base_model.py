import shutil
from dataclasses import replace

import numpy as np
import pytest

from inklogic import Sketch, load_domain, recognize, teach, why_not
from inklogic.core.arrays import as_complex
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.learning.training.augmentation.doodles import generate_junction
from inklogic.learning.training.augmentation.lettering import generate_word
from inklogic.learning.training.base_model.corpus import Corpus
from inklogic.learning.training.base_model.graphs import build_generated_graphs
from inklogic.models.evidence.base_model import load_base_network
from inklogic.models.evidence.graph_network import GraphOperations, compute_logits
from inklogic.recognition.layout.normalization import normalize_page
from inklogic.recognition.layout.rescaling import enlarge_units
from tests.support import automaton, schematics
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.handwriting import GLYPHS, write_text
from tests.support.held_out import HELD_OUT


@pytest.fixture(scope="module")
def state_machine():
    return load_domain("state_machine")


def list_shapes(strokes, domain, stroke_count):
    """Return the label and strokes of each shape that starts within the first `stroke_count` strokes."""
    diagram = recognize(strokes, domain, transcribe=False)
    return [
        (symbol.label, [span.stroke for span in symbol.ink])
        for symbol in diagram.symbols
        if symbol.label in diagram.domain.shape_labels and symbol.ink[0].stroke < stroke_count
    ]


def write_notes(x, y, line_count):
    rng = np.random.default_rng(0)
    return [
        20 * stroke + (x + 110 * column, y + 36 * row)
        for row in range(line_count)
        for column in range(6)
        for stroke in generate_word(rng)
    ]


def test_base_model_predicts_the_roles_of_new_generated_pages():
    rng = np.random.default_rng(0)
    words = [list(map(as_complex, generate_word(rng))) for _ in range(30)]
    characters = [[as_complex(stroke / 28) for stroke in write_text(character)] for character in GLYPHS]
    triangle = [np.exp(2j * np.pi * np.arange(4) / 3) / 2]
    dataset = build_generated_graphs(Corpus(characters, words, words, [triangle]), 12, seed=99)
    flags, results = dataset.pieces[np.cumsum(dataset.sizes) - 1, -1], []
    for has_wires in (False, True):
        batch, rows = dataset.build_batch(np.flatnonzero(flags == has_wires))
        operations = GraphOperations(
            load_base_network(has_wires), batch._replace(pieces=batch.pieces[:, :-1])
        )
        is_correct = compute_logits(operations)[0].argmax(axis=1) - 1 == dataset.classes[rows]
        results.append(np.average(is_correct, weights=dataset.weights[rows]))
    assert min(results) > 0.85


def test_much_handwriting_changes_no_shape_and_adds_none(state_machine):
    page = automaton.draw_automaton(final_label="final_state", has_trap=False)
    strokes = page.strokes
    annotated = [*strokes, *write_notes(-100, 90, 8)]
    expected = list_shapes(strokes, state_machine, len(strokes))
    assert [label for label, _ in expected] == [
        symbol.label for symbol in page.symbols if symbol.label != "text"
    ]
    assert list_shapes(annotated, state_machine, len(annotated)) == expected


def test_unit_is_enlarged_only_if_handwriting_has_shrunk_it(state_machine):
    strokes = automaton.draw_automaton(has_trap=False).strokes
    units = []
    for line_count in (0, 8):
        sketch = Sketch.from_strokes([*strokes, *write_notes(-100, 70, line_count)])
        page = normalize_page(sketch, state_machine, scale=100 if line_count == 0 else 30).page
        zones = enlarge_units(page, page.file_stroke < len(strokes), state_machine)
        units.append(zones and zones.units[0])
    assert units[0] is None
    assert 45 < units[1] < 100


def test_filled_dots_are_found_with_no_training(write_domain):
    directory = write_domain(
        "import state_machine\nshape dot:\n    curve scribble\n    filled scribble required\n"
        "    small scribble required\n"
    )
    page, rng = SketchBuilder(), np.random.default_rng(1)
    for y in (0, 200):
        page.add("dot", [26 * generate_junction(rng) + (0, y)])
        page.text("S", 240, y, page.oval("state", 240, y, 52, 52))
        page.arrow((18, y), (185, y))
    symbols = recognize(page.strokes, directory, transcribe=False).symbols
    assert [symbol.label for symbol in symbols] == ["dot", "state", "text", "transition"] * 2
    assert (symbols[3].source, symbols[3].target) == ("s1", "s2")


@pytest.mark.parametrize("domain", ["flowchart", "whiteboard"])
def test_added_stars_change_no_other_shape(domain):
    page = draw_flow_chart()
    strokes, angles = list(page.strokes), 0.8 * np.pi * np.arange(6)
    corners = 55 * np.column_stack([np.sin(angles), -np.cos(angles)])
    stars = [page.pen(*(corners + position)) for position in ((480, 30), (480, 190))]
    assert list_shapes(strokes + stars, domain, len(strokes)) == list_shapes(strokes, domain, len(strokes))


@pytest.mark.parametrize(
    ("domain", "page"),
    [
        ("state_machine", automaton.draw_automaton(has_trap=False)),
        (HELD_OUT["logic_basic"], schematics.logic(first="xnor")),
    ],
)
def test_no_why_not_finds_a_cheaper_page_than_an_optimal_one(domain, page):
    diagram = recognize(page.strokes, domain, transcribe=False)
    labels = diagram.domain.shape_labels
    margins = [
        refusal.alternative.margin
        for symbol in diagram.symbols
        if symbol.label in labels
        for label in sorted(labels - {symbol.label})
        if (refusal := why_not(diagram, label, symbol.ink)).cause != "never proposed" and refusal.alternative
    ]
    assert diagram.optimal
    assert len(margins) > 3
    assert min(margins) >= 0


def test_dense_handwriting_does_not_entangle_the_drawing():
    page = SketchBuilder()
    page.process(0, 0)
    rng = np.random.default_rng(0)
    notes = [page.pen(start, start + rng.normal(0, 20, 2)) for start in rng.uniform(100, 300, (200, 2))]
    sketch = Sketch.from_strokes([*page.strokes, *notes])
    normalized = normalize_page(sketch, load_domain("flowchart"), scale=100).page
    fragments = Fragments.from_page(normalized, np.ones(len(normalized), dtype=bool))
    is_written = normalized.file_stroke >= len(page.strokes)
    assert fragments.is_tangled.all()
    assert (replace(fragments, is_written=is_written).is_tangled == is_written).all()


def test_longer_description_wins_on_equal_mismatch(write_domain):
    directory = write_domain(
        "shape blob:\n    curve outline\n    closed outline required\n"
        "shape box:\n    curve outline\n    closed outline required\n    boxy outline required\n"
        "    polygonal outline required\n"
    )
    stroke = SketchBuilder().pen((0, 0), (150, 0), (150, 90), (0, 90), (0, 0))
    assert [symbol.label for symbol in recognize([stroke], directory).symbols] == ["box"]


def test_shape_taught_with_an_inner_bar_takes_neither_text_nor_arrowheads(tmp_path):
    directory = shutil.copytree(HELD_OUT["flowchart"], tmp_path / "domain")
    example, page = SketchBuilder(seed=1), SketchBuilder(seed=2)
    example.process(0, 0)
    teach(directory, [("subroutine", [*example.strokes, example.pen((-58, -35), (-58, 35))])])
    page.process(0, 0)
    box = page.process(0, 180)
    outline = [span.stroke for span in page.symbols[-1].ink]
    page.arrow((0, 38), (0, 146))
    page.text("SORT", 12, 180, box)
    strokes = [*page.strokes, page.pen((-58, 145), (-58, 215))]
    shapes = dict(list_shapes(strokes, directory, len(strokes)))
    assert shapes.keys() == {"process", "subroutine", "arrow"}
    assert shapes["subroutine"] == [*outline, len(strokes) - 1]
