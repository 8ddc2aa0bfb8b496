import json

import pytest

from inklogic import InklogicError, Sketch
from inklogic.core.sketch import LabeledSketch
from inklogic.learning.training.cross_validation import cross_validate, generate_splits
from tests.support.drawing import SketchBuilder

OVAL_SHAPES = "part ring:\n    ellipse outline\nshape egg is ring\nshape ball is ring\n"


def build_named_sketches(*names):
    return [LabeledSketch(Sketch((), f"{name}.inkml"), (), name.split("-")[0]) for name in names]


GRID = build_named_sketches(*(f"w{writer}-{layout}" for writer in range(5) for layout in range(4)))


def test_each_sketch_is_scored_once_by_a_fit_without_its_writer():
    sheets, scored = build_named_sketches("w0-sheet", "stranger-sheet"), []
    for training, held_out in generate_splits(GRID, sheets, 3, layouts=False):
        assert {example.writer for example in training}.isdisjoint(example.writer for example in held_out)
        assert sheets[1] in training
        scored += held_out
    assert sorted(map(GRID.index, scored)) == list(range(len(GRID)))


def test_layouts_can_be_held_out_too():
    for training, held_out in generate_splits(GRID, [], 2, layouts=True):
        assert training and held_out
        for part in (0, 1):
            seen, unseen = (
                {example.sketch.file.split("-")[part] for example in examples}
                for examples in (training, held_out)
            )
            assert seen.isdisjoint(unseen)


@pytest.mark.parametrize("folds", [1, 6])
def test_there_must_be_a_writer_for_each_fold(folds):
    with pytest.raises(InklogicError, match="writers, of which there are 5"):
        list(generate_splits(GRID, [], folds, layouts=False))


def test_cross_validation_learns_labels_and_writes_no_file(run, write_domain, tmp_path, short_training):
    (ink := tmp_path / "ink").mkdir()
    for seed in range(6):
        page = SketchBuilder(seed)
        for x in (0, 500):
            page.oval("egg", x, 0, 75, 38)
            page.oval("ball", x + 230, 0, 50, 50)
        page.save(ink / f"{seed}.inkml", labelled=True, writer=f"w{seed}")
    directory = write_domain(OVAL_SHAPES)
    assert json.loads(run("evaluate", "--domain", directory, "--format=json", ink).stdout)["exact"] < 75
    figures = cross_validate([ink], directory, 2).figures
    assert (figures["sketches"], figures["exact"]) == (6, 100)
    assert [path.name for path in directory.iterdir()] == ["a.shapes"]
    assert "writers, of which there are 6" in run("evaluate", "--domain", directory, "--folds=7", ink).stderr
