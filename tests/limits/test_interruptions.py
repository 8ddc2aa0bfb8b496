import json
import os
import signal
import subprocess
import sys

import pytest

from inklogic import correct, list_corrections, load_domain, teach
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.processes import list_process_group, start_command, wait_for_child, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")

RING = "shape ring:\n    ellipse outline\n"
STOP_TIMEOUT = 5  # seconds, on a busy machine; each of these commands would run far longer if left alone


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def limit_file_size(max_bytes):
    def set_limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes))

    return {"preexec_fn": set_limit, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}


def save_polygon(path, *corners):
    page = SketchBuilder()
    page.polygon("shape", list(corners))
    return page.save(path)


@pytest.fixture
def chart(tmp_path):
    return draw_flow_chart().save(tmp_path / "chart.inkml")


@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_inside_the_solver_leaves_no_child(write_domain, chart, stop_signal):
    endless = write_domain(RING, "n(0) :- fragment(_,_,_,_). n(X+1) :- n(X).")
    with start_command("recognize", "--domain", endless, chart) as process:
        wait_for_child(process, "worker_main.py", 0.5)
        process.send_signal(stop_signal)
        wait_until(lambda: not list_process_group(process), STOP_TIMEOUT)
        assert (process.wait(), process.stderr.read()) == (
            130 if stop_signal == signal.SIGINT else -stop_signal,
            "",
        )


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2 if sys.platform == "linux" else True, reason="one core")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_inside_train_leaves_no_child_and_the_old_files(domain_copy, tmp_path, stop_signal):
    (ink := tmp_path / "ink").mkdir()
    for seed in range(4):
        draw_flow_chart(seed).save(ink / f"{seed}.inkml", labelled=True, writer=f"w{seed}")
    before = read_files(domain_copy)
    with start_command("train", "--domain", domain_copy, ink) as process:
        wait_for_child(process, "worker_main.py", 0.6)
        process.send_signal(stop_signal)
        wait_until(lambda: not list_process_group(process), STOP_TIMEOUT)
    assert read_files(domain_copy) == before


def test_ctrl_c_does_not_wait_for_a_library():
    script = (
        "import hashlib\nfrom inklogic.apps.cli.interrupts import exit_on_interrupt\n"
        "with exit_on_interrupt():\n"
        "    print(flush=True)\n    hashlib.pbkdf2_hmac('sha512', b'', b'', 10**9)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, process_group=0) as process:
        try:
            process.stdout.readline()
            wait_for_child(process, "pbkdf2", 0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(STOP_TIMEOUT) == 130
        finally:
            process.kill()


@pytest.mark.parametrize("command", ["recognize", "facts"])
def test_a_closed_pipe_is_quiet(chart, command):
    with start_command(command, "--domain", "flowchart", chart, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_full_disk_under_standard_output_is_one_line(chart):
    with (
        open("/dev/full", "w") as full,  # noqa: PTH123
        start_command("recognize", "--domain", "flowchart", chart, stdout=full) as process,
    ):
        assert process.stderr.read() == "inklogic: cannot write: No space left on device\n"
        assert process.wait() == 1


def test_a_full_disk_leaves_the_old_corrections(spawn, chart, tmp_path):
    correct(chart, "flowchart", "s1", text="begin")
    before = read_files(tmp_path)
    result = spawn(
        "correct", "--domain", "flowchart", chart, "s3", "--text", "x" * 999, **limit_file_size(500)
    )
    assert (result.returncode, "cannot write" in result.stderr) == (1, True)
    assert read_files(tmp_path) == before


def test_a_full_disk_leaves_a_taught_domain_as_it_was(spawn, tmp_path):
    directory = tmp_path / "domain"
    teach(directory, [save_polygon(tmp_path / "wedge.inkml", (0, 0), (90, 0), (0, 60))])
    (tmp_path / "tick.json").write_text(json.dumps([[[0, 0], [10, 10], [30, -20]]]))
    before, large = (
        read_files(directory),
        save_polygon(tmp_path / "box.inkml", (0, 0), (900, 0), (900, 600), (0, 600)),
    )
    result = spawn("teach", "--domain", directory, "tick.json", large, **limit_file_size(3000))
    assert (result.returncode, "cannot write" in result.stderr) == (1, True)
    assert read_files(directory) == before


def test_concurrent_corrections_are_both_kept(chart):
    command = ("correct", "--domain", "flowchart", chart)
    with (
        start_command(*command, "s1", "--text", "one") as first,
        start_command(*command, "s3", "--text", "two") as second,
    ):
        assert (first.wait(), second.wait()) == (0, 0)
    assert sorted(line.split(": ")[1] for line in list_corrections(chart)) == ["text 'one'", "text 'two'"]


def test_concurrent_teach_commands_are_both_kept(tmp_path):
    directory, files = tmp_path / "domain", []
    for name, corners in ("a", [(0, 0), (90, 0), (0, 60)]), ("b", [(0, 0), (90, 0), (90, 60), (0, 60)]):
        (tmp_path / name).mkdir()
        files.append(save_polygon(tmp_path / name / "mark.inkml", *corners))
    with (
        start_command("teach", "--domain", directory, files[0]) as first,
        start_command("teach", "--domain", directory, files[1]) as second,
    ):
        assert (first.wait(), second.wait()) == (0, 0)
    assert len({example.file for form in load_domain(directory).forms for example in form.examples}) == 2


def test_a_lock_is_held_against_others_until_its_holder_is_killed(tmp_path):
    script = (
        "import pathlib, sys\nfrom inklogic.core.files import lock_directory\n"
        "with lock_directory(pathlib.Path(sys.argv[1])):\n    print('in', flush=True)\n    sys.stdin.read()"
    )
    command, pipe = [sys.executable, "-c", script, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as holder:
        assert holder.stdout.readline() == b"in\n"
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe) as waiter:
            with pytest.raises(subprocess.TimeoutExpired):
                waiter.wait(1)
            holder.kill()
            assert waiter.wait(30) == 0
    assert not any(tmp_path.iterdir())
