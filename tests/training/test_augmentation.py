import numpy as np

from inklogic import load_domain
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.geometry.primitives.fitting import measure_bend
from inklogic.learning.training.augmentation.attachments import add_attachments, collect_attachments
from inklogic.learning.training.augmentation.straightening import straighten_strokes
from inklogic.learning.training.dataset import TrainingPage
from inklogic.learning.training.trainer import build_training_config
from inklogic.learning.training.variants import generate_extra_variants
from tests.support import schematics


def draw_gate(tmp_path, *bubbles):
    page = schematics.Schematic()
    ports = page.part("and", 300, 100)
    for name in ("in", "in "):
        page.wire((100, ports[name][1]), ports[name])
    page.wire(ports["out"], (500, 100))
    for name in bubbles:
        page.oval("bubble", ports[name][0] - 8, ports[name][1], 8, 8)
    page.save(tmp_path / f"{len(bubbles)}.inkml", labelled=True)
    return read_labeled(tmp_path / f"{len(bubbles)}.inkml")


def get_label_paths(example, label):
    strokes = example.sketch.strokes
    inks = (symbol.ink for symbol in example.symbols if symbol.label == label)
    return [strokes[stroke][first : last + 1, :2] for ink in inks for stroke, first, last in ink]


def test_attachment_is_added_only_on_its_observed_side(tmp_path):
    attachments, plain = (
        collect_attachments([draw_gate(tmp_path, "in")], load_domain("logic")),
        draw_gate(tmp_path),
    )
    assert [(attachment.label, attachment.host) for attachment in attachments] == [("bubble", "and")]
    variants = [
        add_attachments(plain, "wire", attachments, np.random.default_rng(seed)) for seed in range(30)
    ]
    positions = np.array(
        [path.mean(axis=0) for variant in variants for path in get_label_paths(variant, "bubble")]
    )
    assert len(positions) > 15
    assert positions[:, 0].max() < 300
    for variant in variants:
        labelled_point_count = sum(
            last - first + 1 for symbol in variant.symbols for _, first, last in symbol.ink
        )
        assert labelled_point_count == sum(map(len, variant.sketch.strokes))


def test_only_a_set_that_fills_the_page_budget_has_extra_variants(tmp_path):
    example, domain = draw_gate(tmp_path), load_domain("logic")
    page = TrainingPage(example, index=0, fold=0, variant_count=4, row_fraction=1, attachments=())
    few, many = (
        list(generate_extra_variants(page, build_training_config(domain, [example] * count, [], seed=1)))
        for count in (27, 28)
    )
    assert (len(few), len(many)) == (0, 7)
    assert not any(variant.example.sketch.is_traced for variant in many)


def test_straightening_changes_wires_and_keeps_curves(tmp_path):
    rough = draw_gate(tmp_path)
    tidy = straighten_strokes(rough, load_domain("logic"), 70)
    assert max(measure_bend(path[None])[0] for path in get_label_paths(rough, "wire")) > 1e-3
    assert max(measure_bend(path[None])[0] for path in get_label_paths(tidy, "wire")) < 1e-6
    assert (
        np.abs(np.vstack(get_label_paths(tidy, "and")) - np.vstack(get_label_paths(rough, "and"))).max() < 5
    )
