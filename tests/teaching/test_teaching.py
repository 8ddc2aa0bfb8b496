import errno
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from inklogic import (
    DomainError,
    InklogicError,
    answer,
    classify,
    domain_graph,
    domains,
    load_domain,
    near_misses,
    read_inkml,
    recognize,
    teach,
    why,
)
from inklogic.matching.beam import BeamSearch
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.symbols import (
    draw_flag,
    draw_ground,
    draw_house,
    draw_paths,
    draw_plates,
    draw_resistor,
    mirror_strokes,
    rotate_strokes,
    save_strokes,
)
from tests.support.thesis import make_box, sample_figures


def measure_mismatch(ink, directory, label):
    return next(
        choice.mismatch for choice in classify(ink, directory, "conceptual").choices if choice.label == label
    )


def read_files(directory, pattern="*"):
    return {path: path.read_bytes() for path in directory.rglob(pattern) if path.is_file()}


@pytest.fixture
def directory(tmp_path):
    teach(tmp_path / "domain", [("flag", draw_flag()), ("house", draw_house())])
    return tmp_path / "domain"


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_taught_shape_is_recognized_without_training(directory, method):
    page = [
        *draw_flag(seed=3, pole=120),
        *(2 * stroke + [300, 0] for stroke in draw_house(seed=4, width=120)),
    ]
    assert [(symbol.label, len(symbol.ink)) for symbol in recognize(page, directory, method).symbols] == [
        ("flag", 1),
        ("house", 2),
    ]


def test_unrelated_ink_does_not_match_a_taught_shape(directory):
    assert {symbol.label for symbol in recognize(draw_resistor(6), directory).symbols} == {"unrecognised"}


def test_taught_shape_takes_links_and_outscores_its_parts(tmp_path):
    directory = shutil.copytree(domains.DIRECTORY / "whiteboard", tmp_path / "board")
    teach(directory, [("house", draw_house())])
    page = SketchBuilder(1)
    page.add("house", draw_house(seed=5))
    page.process(330, 40)
    page.arrow((104, 40), (246, 40))
    symbols = recognize(page.strokes, directory).symbols
    assert [symbol.label for symbol in symbols] == ["house", "rectangle", "arrow"]
    assert (symbols[2].source, symbols[2].target) == ("s1", "s2")


def test_why_reports_parts_similarity_and_missing_parts(tmp_path):
    teach(tmp_path, [("house", [*draw_house(), *draw_paths([(50, 80), (50, 45)])])])
    explanation = why(recognize([stroke[::-1] for stroke in draw_house(seed=2)], tmp_path), "s1")
    assert sorted(len(ink) for _, _, ink in explanation.rule.parts) == [0, 1, 1, 1, 1, 1, 1]
    assert 0.5 < explanation.likeness < 1
    assert all(
        words in str(explanation) for words in ["only 6 of the 7 parts", "similar to the taught house"]
    )
    assert "unlike its example" in explanation.text(full=True)


def test_example_is_stored_losslessly(tmp_path):
    ink = [
        np.column_stack([stroke * 1e-5 + 1 / 3, np.arange(len(stroke)) + 1.7e12]) for stroke in draw_house()
    ]
    teach(tmp_path, [("house", ink)])
    assert all(map(np.array_equal, read_inkml(tmp_path / "examples" / "house-1.inkml").strokes, ink))


def test_editing_the_description_changes_the_default_result(directory):
    file = directory / "flag.shapes"
    file.write_text(
        file.read_text() + "        pos-slope top_bar required\n        neg-slope top_bar required\n"
    )
    assert classify(draw_flag(seed=1), directory).label == "house"


@pytest.mark.parametrize(("draw", "counts"), [(draw_resistor, (4, 11)), (draw_ground, (4, 12))])
def test_repeated_part_generalizes_to_other_counts(tmp_path, draw, counts):
    teach(tmp_path, [("it", draw(7))])
    for member_count in counts:
        (choice,) = classify(draw(member_count, seed=1), tmp_path, "conceptual").choices
        assert (choice.mismatch < 2, choice.leftover < 0.2) == (True, True)


def test_any_orientation_and_mirrored_options_extend_matching(tmp_path):
    for name, options in {
        "upright": {},
        "turning": {"any_orientation": True},
        "mirror": {"mirrored": True},
    }.items():
        teach(tmp_path / name, [("flag", draw_flag())], **options)
    inks = {
        "upright": draw_flag(seed=1),
        "turning": rotate_strokes(draw_flag(seed=1), 127),
        "mirror": mirror_strokes(draw_flag(seed=1)),
    }
    for name in inks:
        choices = {kind: classify(ink, tmp_path / name).choices[0] for kind, ink in inks.items()}
        assert {kind for kind, choice in choices.items() if choice.mismatch < 1} == {"upright", name}
        assert choices[name].likeness > 0.85
        assert [symbol.label for symbol in recognize(inks[name], tmp_path / name).symbols] == ["flag"]


def test_second_drawing_drops_violated_constraints(directory):
    tall = draw_house(width=70, height=130)
    before = measure_mismatch(tall, directory, "house")
    (lesson,) = teach(directory, [("house", tall)])
    assert (lesson.change, before > 2, measure_mismatch(tall, directory, "house") < before / 2) == (
        "refined",
        True,
        True,
    )
    assert measure_mismatch(draw_house(), directory, "house") < 0.3
    assert "# fails in drawing 2" in (directory / "house.shapes").read_text()


def test_different_drawing_adds_a_form_without_breaking_dependents(directory):
    street = [*draw_house(), *draw_paths([(150, -45), (150, 80)])]
    teach(directory, [("street", street)])
    assert 'house "drawing 1"' in (directory / "street.shapes").read_text()
    (lesson,) = teach(directory, [("house", draw_plates(80))])
    assert lesson.change == "new form"
    assert [
        classify(ink, directory).label for ink in (draw_plates(80, seed=1), draw_house(seed=1), street)
    ] == [
        "house",
        "house",
        "street",
    ]
    before = read_files(directory)
    with pytest.raises(DomainError, match="would break the domain"):
        teach(directory, [("house", draw_resistor(6))], replace=True)
    assert read_files(directory) == before


def test_teaching_the_same_drawing_again_changes_nothing(directory):
    before = read_files(directory)
    assert [lesson.change for lesson in teach(directory, [("flag", draw_flag())])] == ["nothing"]
    assert read_files(directory) == before


def test_confusable_shapes_gain_a_distinguishing_constraint(tmp_path):
    """As in the thesis's section 7.2, the capacitor is learned without its plates' equal length."""
    scores = {"least_relevance": 860, "upright_score": 900}
    scores |= {f"{name}_score": 0 for name in ("symmetry", "position", "zone", "apart")}
    (tmp_path / "perception.lp").write_text(
        "".join(f"#const {name} = {n}. [override]\n" for name, n in scores.items())
    )
    teach(tmp_path, [("capacitor", draw_plates(80))])
    assert measure_mismatch(draw_plates(36), tmp_path, "capacitor") < 0.1
    (lesson,) = teach(tmp_path, [("battery", draw_plates(36))])
    assert "capacitor gains 'same-length left_stem right_stem', which tells it from battery" in lesson.notes
    assert [classify(draw_plates(n, seed=2), tmp_path, "conceptual").label for n in (76, 40)] == [
        "capacitor",
        "battery",
    ]


def test_domain_graph_lists_direct_supertypes(tmp_path):
    graph = domain_graph("whiteboard")
    assert [graph[label] for label in ("square", "rectangle", "quadrilateral")] == [
        ["rectangle"],
        ["parallelogram"],
        [],
    ]
    directory = shutil.copytree(domains.DIRECTORY / "whiteboard", tmp_path / "board")
    teach(directory, [("door", sample_figures(*make_box(0, 0, 60, 150)))])
    assert domain_graph(directory)["door"] == ["rectangle"]


@pytest.mark.parametrize("options", [{}, {"replace": True}])
def test_edited_file_is_not_overwritten_without_force(directory, options):
    file = directory / "house.shapes"
    file.write_text(file.read_text() + "        # mine\n")
    before = read_files(directory)
    with pytest.raises(InklogicError, match="was edited"):
        teach(directory, [("new", draw_plates(80)), ("house", draw_house(width=70, height=130))], **options)
    assert read_files(directory) == before
    teach(directory, [("house", draw_house(width=70, height=130))], force=True, **options)
    assert file.read_bytes() != before[file]
    assert ("# mine" in file.read_text()) == (not options)


def test_checksum_ignores_encoding_and_line_endings(directory):
    file = directory / "house.shapes"
    file.write_text(file.read_text() + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert [lesson.change for lesson in teach(directory, [("house", draw_house(seed=1))])] == [
        "example added"
    ]


def test_written_shapes_and_bundled_domains_are_not_modified(domain_copy):
    with pytest.raises(InklogicError, match=r"is written at .*nodes.shapes"):
        teach(domain_copy, [("process", draw_house())], force=True, replace=True)
    with pytest.raises(InklogicError, match="copy"):
        teach("military", [("house", draw_house())])


@pytest.mark.parametrize(
    "name", ["line", "left", "not", "3 way switch", "../up", "дом", "a#b:c", "CON.x", "form"]
)
def test_special_characters_in_labels_are_escaped(tmp_path, name):
    directory = tmp_path / "domain"
    teach(
        directory,
        [(name, draw_house()), (name.upper() + "!", [*draw_house(), *draw_paths([(150, -45), (150, 80)])])],
    )
    assert [classify(draw_house(seed=1), directory).label, list(tmp_path.iterdir())] == [name, [directory]]


def test_files_with_one_stem_are_one_shape(tmp_path):
    files = [
        save_strokes(tmp_path / parent / "my house.inkml", draw_house(seed))
        for seed, parent in enumerate("ab")
    ]
    teach(tmp_path / "domain", files)
    (form,) = load_domain(tmp_path / "domain").forms
    assert (form.label, len(form.examples)) == ("my house", 2)


def test_a_labelled_sketch_teaches_its_symbols(tmp_path):
    file = draw_flow_chart().save(tmp_path / "chart.inkml", labelled=True)
    teach(tmp_path / "all", [file])
    teach(tmp_path / "one", [file], only=["data"])
    assert load_domain(tmp_path / "all").shape_labels == {
        "terminator",
        "data",
        "process",
        "decision",
        "connection",
    }
    assert load_domain(tmp_path / "one").shape_labels == {"data"}
    page = SketchBuilder(5)
    page.decision(0, 0)
    assert classify(page.strokes, tmp_path / "all").label == "decision"


@pytest.mark.parametrize("file", ["../outside.inkml", "examples/gone.inkml"])
def test_example_outside_the_directory_is_rejected(directory, file):
    save_strokes(directory.parent / "outside.inkml", draw_flag())
    shapes = directory / "flag.shapes"
    shapes.write_text(shapes.read_text().replace("examples/flag-1.inkml", file))
    with pytest.raises(DomainError, match=r"flag.shapes:6: .*not a regular file within"):
        classify(draw_flag(), directory)


def test_near_misses_test_uncertain_constraints(directory):
    misses = near_misses(directory, "house")
    assert [miss.number for miss in misses] == [1, 2]
    assert not any(miss.tests.startswith(("connects", "vertical")) for miss in misses)
    assert [miss.tests for miss in near_misses(directory, "house")] == [miss.tests for miss in misses]


def test_near_miss_answers_relax_or_require_the_constraint(directory, tmp_path):
    miss = next(miss for miss in near_misses(directory, "house") if miss.is_described)
    before, other = (
        measure_mismatch(miss.strokes, directory, "house"),
        shutil.copytree(directory, tmp_path / "other"),
    )
    answer(directory, "house", {miss.number: True})
    answer(other, "house", {miss.number: False})
    assert measure_mismatch(miss.strokes, directory, "house") <= before - 0.45
    assert all(
        choice.mismatch > before
        for choice in classify(miss.strokes, other).choices
        if choice.label == "house"
    )
    for answered in (directory, other):
        assert miss.tests not in [again.tests for again in near_misses(answered, "house")]
        assert measure_mismatch(draw_house(), answered, "house") < 0.3


def test_classify_defers_matching_when_similarity_is_decisive(directory, monkeypatch):
    domain = load_domain(directory)
    with monkeypatch.context() as patch:
        patch.delattr("inklogic.matching.whole_matcher.WholeMatcher.find_matches")
        ranking = classify(draw_flag(seed=1), domain)
        assert list(ranking.to_dict(brief=True)) == [
            "file",
            "label",
            "confidence",
            "likeness",
            "alternatives",
        ]
    sent = pickle.loads(pickle.dumps(ranking))
    assert sent.to_dict() == ranking.to_dict()
    assert sent.choices[0].mismatch == measure_mismatch(draw_flag(seed=1), directory, "flag")


def test_a_full_disk_changes_no_file(directory, monkeypatch):
    before, remaining_writes = read_files(directory), [None] * 3

    def fsync(_):
        if not remaining_writes:
            raise OSError(errno.ENOSPC, "No space left on device")
        remaining_writes.pop()

    monkeypatch.setattr("os.fsync", fsync)
    with pytest.raises(InklogicError, match="No space left"):
        teach(directory, [("flag", draw_flag(seed=2, pole=100)), ("plates", draw_plates(80))])
    assert read_files(directory) == before


def test_concurrent_teach_calls_keep_both_examples(tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda seed: teach(tmp_path, [("flag", draw_flag(seed))]), range(2)))
    assert sum(len(form.examples) for form in load_domain(tmp_path).forms) == 2


@pytest.mark.parametrize("rename_count", [0, 2, 4, 5])
def test_ctrl_c_between_renames_rolls_back_every_file(directory, monkeypatch, rename_count):
    before, calls, replace = read_files(directory), count(), Path.replace

    def interrupt_once(path, target):
        if next(calls) == rename_count:
            raise KeyboardInterrupt
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        teach(
            directory,
            [("flag", draw_flag(seed=2, pole=100)), ("plates", draw_plates(80)), ("ground", draw_ground(3))],
        )
    assert read_files(directory) == before


@pytest.mark.parametrize("replace", [False, True])
def test_teach_is_idempotent_even_after_a_kill(tmp_path, replace):
    examples = [("flag", draw_flag()), ("house", draw_house()), ("house", draw_house(width=70, height=130))]
    teach(tmp_path, examples)
    expected = read_files(tmp_path, "[!.]*")
    (tmp_path / "house.shapes").unlink()  # a kill can leave examples without their shape
    for _ in range(2):
        teach(tmp_path, examples, replace=replace)
        assert read_files(tmp_path, "[!.]*") == expected


def test_learned_text_does_not_depend_on_rounding_error_or_tie_order(tmp_path, monkeypatch):
    scores = {"least_relevance": 860, "upright_score": 900}
    scores |= {f"{name}_score": 0 for name in ("symmetry", "position", "zone", "apart")}
    examples = [
        ("capacitor", draw_plates(80)),
        ("battery", draw_plates(36)),
        ("capacitor", draw_plates(70, seed=3)),
    ]

    def teach_shapes(name):
        teach(tmp_path / name, examples, settings=scores)
        return [path.read_text() for path in sorted((tmp_path / name).glob("*.shapes"))]

    expected, find_best = teach_shapes("forward"), BeamSearch.best
    monkeypatch.setattr(BeamSearch, "best", lambda beam, tables: find_best(beam, tables)[::-1])
    assert teach_shapes("reversed") == expected
    assert "same-length left_stem right_stem" in expected[1]
