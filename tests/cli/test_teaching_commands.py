import json
from xml.etree.ElementTree import fromstring

import pytest

from tests.support.symbols import draw_flag, draw_house, draw_paths, save_strokes

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def files(tmp_path):
    return [
        save_strokes(tmp_path / f"{name}.inkml", draw()).name
        for name, draw in (("flag", draw_flag), ("house", draw_house))
    ]


def test_teach_then_classify(run, files, tmp_path):
    taught = run("teach", "--domain", "new/symbols", *files)
    assert (taught.returncode, taught.stdout, taught.stderr.splitlines()[0]) == (
        0,
        "",
        "flag: new shape from flag.inkml",
    )
    (tmp_path / "dot.inkml").write_text("<ink><trace>1 1</trace></ink>")
    lines = run(
        "classify", "--domain", "new/symbols", "--format", "json", "--jobs", 2, *files, "dot.inkml"
    ).stdout.splitlines()
    first, second, dot = map(json.loads, lines)
    assert (first["file"], first["label"], second["label"], dot["label"]) == (
        "flag.inkml",
        "flag",
        "house",
        "unrecognised",
    )
    assert [item["label"] for item in first["alternatives"]] == ["house"]
    assert first["confidence"] > 0.9 > first["alternatives"][0]["confidence"]
    assert run("classify", "--domain", "new/symbols", "house.inkml").stdout.startswith("house.inkml: house\n")
    full = run("classify", "--domain", "new/symbols", "--format", "json", "--full", "house.inkml")
    assert json.loads(full.stdout)["leftover"] < 0.1


def test_one_bad_drawing_stops_no_other(run, files, tmp_path):
    (tmp_path / "empty.inkml").write_text("<ink/>")
    result = run("teach", "--domain", "symbols", "missing.inkml", "empty.inkml", *files)
    assert (result.returncode, result.stderr.count("inklogic: ")) == (1, 2)
    assert sorted(path.name for path in (tmp_path / "symbols").glob("*.shapes")) == [
        "flag.shapes",
        "house.shapes",
    ]


def test_describe(run, files):
    plain, trails = (run("describe", "house.inkml", *more).stdout for more in ([], ["--trails"]))
    assert plain.startswith("shape house, loosely:\n")
    assert ("dropped: below the cut" in plain, "dropped: below the cut" in trails) == (False, True)
    assert "symmetry" in trails
    assert "symmetry" not in run("describe", "house.inkml", "--full", "--set", "extensions=0").stdout
    data = json.loads(run("describe", "house.inkml", "--format", "json").stdout)
    assert [item["text"] in plain for item in data["constraints"]] == [
        item["shown"] for item in data["constraints"]
    ]
    full = run("describe", "house.inkml", "--full").stdout
    assert all((item["text"] in full) == (not item["dropped"]) for item in data["constraints"])


def test_the_picture_has_the_notation_and_keeps_names_as_text(run, tmp_path):
    save_strokes(
        tmp_path / "a.inkml", draw_paths([(0, 60), (60, 0)], [(50, 90), (110, 30)], [(60, 20), (140, 100)])
    )
    run("describe", "a.inkml", "--name", "<b>&", "-o", "a.svg")
    picture = fromstring((tmp_path / "a.svg").read_text())
    assert {"parallel", "perpendicular", "same-length", "longer"} <= {
        item.get("class") for item in picture.iter(f"{SVG}g")
    }
    assert {"<b>&", "left_diagonal", "right_diagonal"} <= {item.text for item in picture.iter(f"{SVG}text")}


def test_near_misses(run, files, tmp_path):
    run("teach", "--domain", "symbols", *files)
    listed = run("near-misses", "--domain", "symbols", "house", "-o", "misses.svg").stdout
    assert (
        len(listed.splitlines())
        == len(list(fromstring((tmp_path / "misses.svg").read_text()).iter(f"{SVG}text")))
        > 2
    )
    result = run("near-misses", "--domain", "symbols", "house", "--yes", 1, "--no", 2)
    assert all(words in result.stderr for words in ["house does without", "house requires"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["describe", "flag.inkml", "-o", "flag.inkml"], "not written over"),
        (["describe", "flag.inkml", "--set", "noise=3"], "unknown setting"),
        (["teach", "--domain", "flag.inkml", "house.inkml"], "not a directory"),
        (["teach", "--domain", "symbols", "--only", "boat", "house.inkml"], "nothing to teach"),
        (["near-misses", "--domain", "symbols", "boat"], "no shape 'boat'"),
    ],
)
def test_mistakes_get_one_line(run, files, arguments, cause):
    result = run(*arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr
