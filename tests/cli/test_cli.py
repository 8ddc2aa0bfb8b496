import json
import os
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from tests.support.drawing import SketchBuilder, draw_flow_chart

VALID_INKML = draw_flow_chart().inkml()


@pytest.fixture
def sketch(tmp_path):
    return draw_flow_chart().save(tmp_path / "chart.inkml").name


def test_json_follows_the_contract(spawn, sketch):
    page = json.loads(spawn("recognize", "--domain", "flowchart", "--format", "json", sketch).stdout)
    assert (page["file"], page["strokes"], len(page["symbols"])) == (sketch, 62, 19)
    arrow = page["symbols"][4]
    assert 0.5 < arrow.pop("confidence") <= 1
    points = np.vstack([draw_flow_chart().strokes[span.stroke] for span in draw_flow_chart().symbols[4].ink])
    assert arrow.pop("box") == pytest.approx([*points.min(axis=0), *points.max(axis=0)], abs=0.11)
    ink = [list(span) for span in draw_flow_chart().symbols[4].ink]
    assert arrow == {"id": "s5", "label": "arrow", "ink": ink, "source": "s1", "target": "s3"}


def test_the_table_is_the_default(run, sketch):
    assert run("recognize", sketch).stdout.splitlines()[6].split()[-4:] == ["s1", "->", "s3", "21-22"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_bad_file_gets_one_error_line_and_the_batch_continues(spawn, sketch, tmp_path, jobs):
    bad = {
        "empty.inkml": (b"", "empty"),
        "cut.inkml": (VALID_INKML[:900].encode(), "cut off"),
        "photo.inkml": (b"\x89PNG\r\n\x1a\n\x00", "image is damaged"),
        "page.inkml": (b"<html/>", "<html>"),
        "missing.inkml": (None, "No such file"),
    }
    for name, (content, _) in bad.items():
        if content is not None:
            (tmp_path / name).write_bytes(content)
    result = spawn("recognize", "--format", "json", "--jobs", jobs, sketch, *bad, sketch)
    assert result.returncode == 1
    assert [json.loads(line)["file"] for line in result.stdout.splitlines()] == [sketch, sketch]
    for line, (name, (_, cause)) in zip(result.stderr.splitlines(), bad.items(), strict=True):
        assert line.startswith(f"inklogic: {name}: ")
        assert cause in line


@pytest.mark.parametrize("traces", ["", "<trace>5 5</trace>"])
def test_no_strokes_or_a_dot(run, tmp_path, traces):
    (tmp_path / "a.inkml").write_text(f"<ink>{traces}</ink>")
    result = run("recognize", "--format", "json", "a.inkml")
    assert (result.returncode, json.loads(result.stdout)["symbols"]) == (0, [])


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_the_same_input_gives_the_same_output(spawn, sketch, method):
    arguments = ("recognize", "--format", "json", "--method", method, sketch, sketch)
    outputs = [spawn(*arguments, "--jobs", n, env=os.environ | {"PYTHONHASHSEED": n}).stdout for n in "12"]
    lines = "".join(outputs).splitlines()
    assert (len(lines), len(set(lines))) == (4, 1)


def test_labels_in_the_file_are_not_read(run, sketch, tmp_path):
    plain = run("recognize", sketch).stdout
    (tmp_path / sketch).write_text(draw_flow_chart().inkml(labelled=True).replace("process", "decision"))
    assert run("recognize", sketch).stdout == plain != ""


def test_output_files(run, sketch, tmp_path):
    (tmp_path / "other").mkdir()
    draw_flow_chart().save(tmp_path / "other" / sketch)
    run("recognize", sketch, "-o", "one.svg")
    run("recognize", sketch, "other", "--format", "svg", "-o", "many")
    assert (tmp_path / "one.svg").read_text().startswith("<svg")
    assert sorted(path.name for path in (tmp_path / "many").iterdir()) == ["chart-2.svg", "chart.svg"]


@pytest.mark.parametrize("name", ["chart.inkml", "chart.txt"])
def test_ink_is_never_overwritten(run, tmp_path, name):
    (tmp_path / name).write_text(VALID_INKML)
    assert run("recognize", name, "-o", tmp_path / name).returncode == 1
    assert (tmp_path / name).read_text() == VALID_INKML


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["recognize", "--domain", "nowhere", "chart.inkml"],
            "bundled domain (circuit, family_tree, flowchart, logic, military, state_machine, whiteboard)",
        ),
        (["recognize", "chart.inkml", "-o", "chart.inkml/a.svg"], "cannot write"),
        (["why", "chart.inkml", "s0"], "no symbol 's0'"),
        (["evaluate", "chart.inkml"], "nothing is labelled"),
    ],
)
def test_usage_errors_print_one_line(spawn, sketch, arguments, cause):
    result = spawn(*arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr


def test_why_facts_and_demo(run, sketch):
    assert (
        "s3 is not a process" in run("why", "--domain", "flowchart", sketch, "s3", "--not", "process").stdout
    )
    assert "\nconnects(point(" in run("facts", sketch).stdout
    assert all(part in run("demo").stdout for part in ["19 symbols", "Not a process"])


def test_help_loads_no_numeric_library():
    code = "import sys, inklogic.apps.cli as cli; cli.build_parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_commands_default_to_the_domain_of_the_corrections(run, sketch):
    run("correct", "--domain", "flowchart", sketch, "s1", "--text", "begin")
    assert "those of flowchart" in run("correct", sketch, "s3", "--label", "process").stderr
    symbols = json.loads(run("recognize", "--format", "json", sketch).stdout)["symbols"]
    assert (symbols[0]["label"], symbols[2]["label"]) == ("terminator", "process")


def test_installed_console_script_runs():
    script = Path(sysconfig.get_path("scripts")) / "inklogic"
    assert "19 symbols" in subprocess.check_output([script, "demo"], encoding="utf-8")


def test_version_option_prints_the_installed_version(spawn):
    assert spawn("--version").stdout == f"inklogic {version('inklogic')}\n"


def test_faults_found_in_worker_processes_reach_standard_error(spawn, tmp_path):
    page = SketchBuilder()
    page.arrow((0, 0), (200, 0))
    page.process(285, 0)
    files = [page.save(tmp_path / name) for name in ("a.inkml", "b.inkml")]
    serial, parallel = (
        spawn(
            "recognize", "--domain", "flowchart", "--format", "dot", "-o", "out", "--jobs", jobs, *files
        ).stderr
        for jobs in (1, 2)
    )
    assert sorted(parallel.splitlines()) == sorted(serial.splitlines()) != []
