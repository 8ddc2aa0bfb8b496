import gc
import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import inklogic
from inklogic import domains
from tests.support.commands import call_command, call_script, spawn_command
from tests.support.drawing import draw_flow_chart
from tests.support.held_out import HELD_OUT
from tests.support.requirements import skip_missing

SHARED = Path(__file__).parents[2] / "shared"
FAST_DIRECTORIES = ("core", "evidence", "output", "primitives", "relations", "segmentation", "transcription")


def pytest_collection_modifyitems(items):
    """Start the slowest files first, so that all the workers finish at about the same time."""
    slow_paths = {item.path for item in items if {"judge", "open_tab"} & {*item.fixturenames}}
    slow_paths |= {item.path for item in items if item.path.parent.name in ("limits", "training", "tui")}
    items.sort(key=lambda item: (item.path not in slow_paths, item.path.parent.name in FAST_DIRECTORIES))


def pytest_collection_finish():
    gc.set_threshold(50_000)  # as the command does


@pytest.fixture(scope="session")
def real_ink():
    """The directory of real flow charts, which is not part of the project."""
    directory = SHARED / "ink" / "flowchart" / "dev"
    if not directory.is_dir():
        skip_missing("the real ink in ../shared")
    return directory


@pytest.fixture(scope="session")
def judge(real_ink):
    """Return a function that returns the figures of the external scorer."""

    def measure_figures(*options, job="diagrams", path=real_ink, domain="flowchart"):
        arguments = job, path, "--domain", HELD_OUT.get(domain, domain), "--command", "inklogic", *options
        return json.loads(call_script(SHARED / "tools" / "judge.py", *arguments).splitlines()[-1])

    return measure_figures


@pytest.fixture(scope="session")
def flowchart():
    return inklogic.load_domain("flowchart")


@pytest.fixture(scope="session")
def diagram(flowchart):
    return inklogic.recognize(draw_flow_chart().strokes, flowchart)


@pytest.fixture
def one_core(monkeypatch):
    """Run jobs in this process, without the start-up time of a worker pool."""
    monkeypatch.setattr("os.process_cpu_count", lambda: 1)


@pytest.fixture
def domain_copy(tmp_path):
    return shutil.copytree(domains.DIRECTORY / "flowchart", tmp_path / "my domain")


@pytest.fixture
def write_domain(tmp_path):
    def write(shapes, rules=None):
        directory = tmp_path / "domain"
        directory.mkdir(exist_ok=True)
        (directory / "a.shapes").write_text(shapes, encoding="utf-8")
        if rules is not None:
            (directory / "rules.lp").write_text(rules, encoding="utf-8")
        return directory

    return write


@pytest.fixture
def run(tmp_path):
    """Return a function that runs the command in this process, in `tmp_path`."""
    return partial(call_command, tmp_path)


@pytest.fixture
def spawn(tmp_path):
    """Return a function that runs the command in a new process, in `tmp_path`."""
    return partial(spawn_command, tmp_path)
