"""Runs the `inklogic` command, in this process or in a new one."""

import contextlib
import io
import runpy
import subprocess
import sys
from unittest.mock import patch

from inklogic.__main__ import main

_run_process = subprocess.run


def spawn_command(directory, *arguments, **options):
    """Run the command in a new interpreter. `options` are those of `subprocess.run`."""
    command = [sys.executable, "-m", "inklogic", *map(str, arguments)]
    return _run_process(command, capture_output=True, encoding="utf-8", cwd=directory, **options)


def call_command(directory, *arguments):
    """Return what `spawn_command` would, without the start-up time of an interpreter or a worker pool."""
    command = ["inklogic", *map(str, arguments)]
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        contextlib.chdir(directory),
        patch.multiple(sys, argv=command, stdout=stdout, stderr=stderr),
        patch("os.process_cpu_count", return_value=1),
        patch("gc.freeze"),  # it would keep the garbage of earlier tests
    ):
        try:
            status = main()
        except SystemExit as exit_request:
            status = exit_request.code
    outputs = (stream.buffer.getvalue().decode() for stream in (stdout, stderr))
    return subprocess.CompletedProcess(command, status, *outputs)


def call_script(path, *arguments):
    """Return the standard output of a Python script. It and its `inklogic` commands run in this process."""

    def run_process(command, **options):
        if command[0] != "inklogic":
            return _run_process(command, **options)
        result = call_command(".", *command[1:])
        sys.stderr.write(result.stderr)
        return result

    with (
        patch.multiple(sys, argv=[str(path), *map(str, arguments)], stdout=(stdout := io.StringIO())),
        patch("subprocess.run", run_process),
    ):
        try:
            runpy.run_path(str(path), run_name="__main__")
        except SystemExit as exit_request:
            assert not exit_request.code, exit_request.code
    return stdout.getvalue()
