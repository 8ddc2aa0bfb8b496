import json
import shutil
from dataclasses import replace

import pytest

from inklogic import Report, evaluate
from inklogic.learning.evaluation.error_svg import render_errors_svg
from tests.support.drawing import draw_flow_chart
from tests.support.held_out import HELD_OUT

SHARED_FIGURES = (
    "sketches",
    "symbols",
    "strokes",
    "exact",
    "exact_recall",
    "located",
    "located_recall",
    "links",
    "whole",
)


@pytest.fixture
def mislabelled(tmp_path):
    """A file whose labels call the data a process, move a letter to the terminator, and reverse an arrow."""
    page = draw_flow_chart()
    terminator, start, data, _, arrow = page.symbols[:5]
    page.symbols[0] = replace(terminator, ink=terminator.ink + start.ink[:1])
    page.symbols[1] = replace(start, ink=start.ink[1:])
    page.symbols[2] = replace(data, label="process")
    page.symbols[4] = replace(arrow, source=arrow.target, target=arrow.source)
    return page.save(tmp_path / "a.inkml", labelled=True)


def test_metrics_of_a_mislabelled_page(mislabelled, flowchart):
    report = evaluate([mislabelled], flowchart)
    expected = {
        "located": 100 * 18 / 19,
        "exact": 100 * 16 / 19,
        "links": 100 * 4 / 6,
        "strokes": 100 * 58 / 62,
        "whole": 0,
    }
    assert {name: report.figures[name] for name in expected} == pytest.approx(expected, abs=0.05)
    assert {label: count for label, count in report.confusion["process"].items() if count} == {
        "process": 2,
        "data": 1,
    }
    picture = render_errors_svg(report.comparisons[0])
    assert all(note in picture for note in ("process read as data", "other strokes", "wrong ends"))


def test_missed_spurious_and_ignored(diagram, flowchart):
    terminator, start, data, *rest = draw_flow_chart().symbols
    fused = replace(terminator, ink=terminator.ink + data.ink + rest[2].ink)
    report = Report.from_trials(
        [(diagram, (fused, replace(start, label="other"), *rest[:2], *rest[3:]))], flowchart
    )
    assert report.confusion["terminator"]["(missed)"] == 1
    assert [label for label, count in report.confusion["(spurious)"].items() if count] == [
        "data",
        "process",
        "terminator",
        "text",
    ]


def test_the_command_writes_pictures(run, mislabelled, tmp_path):
    result = run("evaluate", "--domain", "flowchart", mislabelled, "--pictures", "errors")
    assert (result.returncode, "labelled \\ read as" in result.stdout) == (0, True)
    assert "read as data" in (tmp_path / "errors" / "a.svg").read_text()


@pytest.mark.parametrize("method", ["joint", "conceptual"])
def test_agreement_with_the_outside_scorer(run, judge, real_ink, tmp_path, method):
    for path in sorted(real_ink.glob("*.inkml"))[::3]:
        shutil.copy(path, tmp_path)
    actual = json.loads(
        run(
            "evaluate", "--domain", HELD_OUT["flowchart"], "--format", "json", "--method", method, tmp_path
        ).stdout
    )
    expected = judge("--", "--method", method, path=tmp_path)
    assert {name: actual[name] for name in SHARED_FIGURES} == {
        name: expected[name] for name in SHARED_FIGURES
    }
