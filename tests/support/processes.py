"""Runs the command in a process group of its own, as a shell does, and watches that group. Linux only."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def start_command(*arguments, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    command = [sys.executable, "-m", "inklogic", *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if list_process_group(process):
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def list_process_group(process):
    """Return the command line and CPU seconds of each live process in the group of `process`."""
    processes = []
    for directory in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (directory / "stat").read_text().rpartition(")")[2].split()
            if int(fields[2]) == process.pid and fields[0] != "Z":
                processes.append(
                    ((directory / "cmdline").read_text(), int(fields[11]) / os.sysconf("SC_CLK_TCK"))
                )
    return processes


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for_child(process, name, cpu_seconds):
    def is_child_running():
        assert process.poll() is None, process.stderr.read()
        return any(
            name in line and used_seconds >= cpu_seconds for line, used_seconds in list_process_group(process)
        )

    wait_until(is_child_running)
