import os
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from inklogic import InklogicError, classify, recognize, train
from inklogic.learning.training import trainer
from inklogic.learning.training.network_fitting import fit_network
from inklogic.learning.training.record import build_training_record, resolve_training_record
from inklogic.models.evidence.parameter_file import load_parameters, serialize_parameters
from inklogic.models.network import predict_probabilities
from tests.support import schematics
from tests.support.ovals import OVAL_SHAPES, draw_ovals
from tests.support.photos import encode_image, fit_strokes, render_strokes


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "ink").mkdir()
    for seed in range(4):
        draw_ovals(seed).save(tmp_path / "ink" / f"{seed}.inkml", labelled=True, writer=f"w{seed}")
    return tmp_path / "ink"


def test_training_separates_identical_rules_and_is_deterministic(run, write_domain, labelled):
    directory, unseen = write_domain(OVAL_SHAPES), draw_ovals(99)
    expected = [symbol.label for symbol in unseen.symbols]
    assert [symbol.label for symbol in recognize(unseen.strokes, directory).symbols] != expected
    assert run("train", "--domain", directory, labelled).returncode == 0
    assert [symbol.label for symbol in recognize(unseen.strokes, directory).symbols] == expected
    assert load_parameters(directory / "parameters.npz").refines_base_model  # there are only four pages
    for symbol in unseen.symbols:
        if symbol.label != "note":
            assert (
                classify([unseen.strokes[span.stroke] for span in symbol.ink], directory).label
                == symbol.label
            )
    first = (directory / "parameters.npz").read_bytes()
    assert train(directory) == ["ball", "egg"]  # from the recorded ink
    assert (directory / "parameters.npz").read_bytes() == first


def test_traced_parameters_read_images_until_the_next_fit(write_domain, labelled, tmp_path, short_training):
    directory, photo = write_domain(OVAL_SHAPES), tmp_path / "photo.png"
    photo.write_bytes(encode_image(render_strokes(*fit_strokes(draw_ovals(99).strokes, 900)), "PNG"))
    train(directory, [labelled], traced=True)
    from_image, from_pen = (recognize(ink, directory) for ink in (photo, draw_ovals(99).strokes))
    assert sorted(symbol.label for symbol in from_image.symbols) == ["ball", "ball", "egg", "egg", "note"]
    # Traced ink has no drawing order, so only the pen's parameters have temporal models.
    assert from_pen.recognizer.parameters.temporal
    assert not pickle.loads(pickle.dumps(from_image)).recognizer.parameters.temporal
    assert recognize(photo, directory, "temporal").recognizer.parameters.temporal
    train(directory)
    assert not (directory / "traced_parameters.npz").exists()


def test_training_record_is_relative_and_survives_a_move(write_domain, labelled, tmp_path):
    directory, moved = write_domain(OVAL_SHAPES), tmp_path / "moved"
    with pytest.raises(InklogicError, match="no record of an earlier fit's ink"):
        train(directory)
    record = build_training_record(directory, [labelled], [labelled / "0.inkml"])
    assert record == (("../ink",), ("../ink/0.inkml",))
    parameters = load_parameters(Path(__file__).parents[1] / "stored" / "parameters_4.npz")
    (directory / "parameters.npz").write_bytes(
        serialize_parameters(replace(parameters, training_record=record))
    )
    moved.mkdir()
    directory = directory.move_into(moved)
    with pytest.raises(InklogicError, match="the ink of the last fit is not there"):
        train(directory)
    ink = labelled.move_into(moved).resolve()
    assert resolve_training_record(directory) == ([ink], [ink / "0.inkml"])


def test_labels_with_no_shape_are_declared_and_learned(run, tmp_path, short_training):
    (tmp_path / "ink").mkdir()
    for seed in range(6):
        page = schematics.logic(seed, first="nand" if seed else "xor")
        page.save(tmp_path / "ink" / f"{seed}.inkml", labelled=True, writer=f"w{seed}")
    result = run("train", "--domain", "new", "ink")
    assert "only their rules apply: xor (1)" in result.stderr
    assert (tmp_path / "new" / "labels.shapes").read_text().splitlines()[1:] == [
        'label "and"',
        'label "nand"',
        'label "nor"',
        'writing "text": inside node or beside node',
        'wiring "wire"',
    ]
    unseen = schematics.logic(99, first="nand")
    diagram = recognize(unseen.strokes, tmp_path / "new")
    assert [symbol.label for symbol in diagram.symbols if symbol.label != "wire"] == [
        "text",
        "text",
        "nand",
        "and",
        "nor",
        "text",
    ]
    assert sorted(len(net.terminals) for net in diagram.nets) == [1, 2, 2, 2, 2]
    assert classify(unseen.strokes[5:8], tmp_path / "new").label == "nand"


def test_too_little_ink_leaves_the_old_parameters(domain_copy, labelled):
    before = {path.name: path.read_bytes() for path in domain_copy.glob("*.*")}
    with pytest.raises(InklogicError, match="at least 3 labelled sketches"):
        train(domain_copy, [labelled / "0.inkml"])
    for path in labelled.iterdir():
        path.write_text(path.read_text().replace(">egg<", f">egg {path.stem}<").replace(">ball<", ">other<"))
    with pytest.raises(
        InklogicError, match="5 examples of some symbol; the ink has 8 other, 4 note, 2 egg 0"
    ):
        train(domain_copy, [labelled])
    assert {path.name: path.read_bytes() for path in domain_copy.glob("*.*")} == before


def test_handwriting_with_no_text_is_refused(domain_copy, labelled):
    with pytest.raises(InklogicError, match="is labelled 'text'"):
        train(domain_copy, [labelled], handwriting=[labelled])


@pytest.mark.parametrize("obstacle", ["file as parent", "directory as file", "read-only"])
def test_unwritable_directory_is_rejected_before_fitting(labelled, tmp_path, monkeypatch, obstacle):
    monkeypatch.setattr(trainer, "fit_parameters", lambda *_: pytest.fail("fitting started"))
    directory = tmp_path / "parent" / "domain"
    if obstacle == "file as parent":
        directory.parent.touch()
    elif obstacle == "directory as file":
        (directory / "parameters.npz").mkdir(parents=True)
    else:
        directory.mkdir(0o500, parents=True)
        if os.access(directory, os.W_OK):
            pytest.skip("this user ignores permissions")
    with pytest.raises(InklogicError, match="cannot write"):
        train(directory, [labelled])


def test_a_bundled_domain_is_not_refitted_by_name(labelled):
    with pytest.raises(InklogicError, match="copy"):
        train("flowchart", [labelled])


@pytest.mark.parametrize("seen", [[1], [0, 2], [0, 1, 3]])
def test_network_outputs_align_with_class_indices(seen):
    targets = np.repeat(seen, 100)
    features = np.eye(4)[targets] + np.random.default_rng(0).normal(0, 0.05, (len(targets), 4))
    network = fit_network(features, targets, class_count=4, hidden_sizes=(16,), seed=1)
    assert (predict_probabilities((network,), features).argmax(axis=1) == targets).all()
