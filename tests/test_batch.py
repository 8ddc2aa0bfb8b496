import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, islice

import pytest

import inklogic
from inklogic.core.workers.streaming import map_in_order
from inklogic.recognition.batch import recognize_all
from tests.support.drawing import draw_flow_chart


@pytest.fixture(scope="module")
def inks(tmp_path_factory, flowchart):
    """A corrected file, a missing one, strokes, and a directory."""
    directory = tmp_path_factory.mktemp("batch")
    path = draw_flow_chart(1).save(directory / "a.inkml")
    expected = inklogic.correct(path, flowchart, "s1", text="Begin").to_dict()
    return [path, directory / "missing.inkml", draw_flow_chart().strokes, directory], expected


def assert_batch_results(inks, diagram, domain, **options):
    first, missing, third, fourth = recognize_all(inks[0], domain, **options)
    assert (first.to_dict(), third.to_dict(), fourth.to_dict()) == (inks[1], diagram.to_dict(), inks[1])
    assert isinstance(missing, inklogic.InkError)
    assert (
        str(inklogic.why(third, "s3")).splitlines()[-1] == str(inklogic.why(diagram, "s3")).splitlines()[-1]
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order(inks, diagram, flowchart, jobs):
    assert_batch_results(inks, diagram, flowchart, jobs=jobs)


def test_threads_and_a_domain_in_a_directory(inks, diagram, domain_copy):
    with ThreadPoolExecutor(2) as executor:
        assert_batch_results(inks, diagram, domain_copy, executor=executor)


def test_a_local_dask_cluster(inks, diagram, tmp_path):
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as client:
        assert_batch_results(inks, diagram, "flowchart", executor=client.get_executor())


def test_results_stream_from_endless_input():
    assert [result for _, result in islice(map_in_order(abs, count(), jobs=2), 100)] == list(range(100))


def test_a_killed_process_is_an_error():
    with pytest.raises(inklogic.InklogicError, match="was killed"):
        list(map_in_order(os._exit, [1, 1], jobs=2))


def test_progress_shows_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(map_in_order(abs, [1, 2, 3], jobs=1, progress=True))
    assert "2/3" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_batch_waits_for_no_work(stop_signal):
    """The workers inherit the command's pipes, so end-of-file means that all have exited."""
    code = "import time; from inklogic.core.workers.streaming import map_in_order\n"
    code += "for _ in map_in_order(time.sleep, [0] + [600] * 9, jobs=2): print(flush=True)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as batch:
        try:
            batch.stdout.readline()
            time.sleep(0.1)
            batch.send_signal(stop_signal)
            batch.communicate(timeout=60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(batch.pid, signal.SIGKILL)
    assert batch.returncode == -stop_signal


BATCH_SCRIPT = """
import multiprocessing, sys
from inklogic import recognize_all

def count_symbols(path):
    return [len(diagram.symbols) for diagram in recognize_all([path, path], "flowchart", jobs=2)]
"""


@pytest.mark.parametrize(
    "main_block",
    [
        "print(count_symbols(sys.argv[1]))",
        "if __name__ == '__main__':\n"
        "    with multiprocessing.Pool(1) as pool:\n"
        "        print(pool.apply(count_symbols, [sys.argv[1]]))",
    ],
    ids=["without a main guard", "in a daemonic worker"],
)
def test_a_batch_runs_from_any_script(tmp_path, diagram, main_block):
    (script := tmp_path / "script.py").write_text(BATCH_SCRIPT + main_block)
    command = [sys.executable, script, draw_flow_chart().save(tmp_path / "chart.inkml")]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (f"{[len(diagram.symbols)] * 2}\n", "")
