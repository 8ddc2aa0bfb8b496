"""The `inklogic` command."""

import errno
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext

from inklogic.apps.cli.arguments import build_parser
from inklogic.apps.cli.console import print_error
from inklogic.apps.cli.interrupts import EXIT_INTERRUPTED, exit_on_interrupt
from inklogic.apps.cli.startup import defer_numpy_tools, import_scipy_lazily
from inklogic.core.errors import InklogicError
lazy from inklogic.apps.cli.commands.authoring import run_check, run_import, run_init, run_show
lazy from inklogic.apps.cli.commands.convert import run_convert
lazy from inklogic.apps.cli.commands.demo import run_demo
lazy from inklogic.apps.cli.commands.evaluate import run_evaluate
lazy from inklogic.apps.cli.commands.pad import run_pad
lazy from inklogic.apps.cli.commands.questions import (
    run_correct,
    run_doubts,
    run_facts,
    run_net_correction,
    run_why,
)
lazy from inklogic.apps.cli.commands.recognize import run_recognize, run_segment
lazy from inklogic.apps.cli.commands.teaching import run_classify, run_describe, run_near_misses, run_teach
lazy from inklogic.apps.cli.commands.train import run_analyze, run_train
lazy from inklogic.apps.cli.commands.transcribe import run_transcribe
lazy from inklogic.core.solver.backend import SOLVER_PROCESS

EXIT_BROKEN_PIPE = 141
# Each command is behind a lambda, so that only the module of the one that runs is imported.
type CommandLoader = Callable[[], Callable[[Namespace], int]]
COMMANDS: dict[str, CommandLoader] = {
    "analyze": lambda: run_analyze,
    "check": lambda: run_check,
    "classify": lambda: run_classify,
    "convert": lambda: run_convert,
    "correct": lambda: run_correct,
    "demo": lambda: run_demo,
    "describe": lambda: run_describe,
    "doubts": lambda: run_doubts,
    "evaluate": lambda: run_evaluate,
    "facts": lambda: run_facts,
    "import": lambda: run_import,
    "init": lambda: run_init,
    "join": lambda: run_net_correction,
    "near-misses": lambda: run_near_misses,
    "pad": lambda: run_pad,
    "recognize": lambda: run_recognize,
    "segment": lambda: run_segment,
    "show": lambda: run_show,
    "split": lambda: run_net_correction,
    "teach": lambda: run_teach,
    "train": lambda: run_train,
    "transcribe": lambda: run_transcribe,
    "why": lambda: run_why,
}
INTERACTIVE_COMMANDS = ("pad", "tui")  # these handle Ctrl-C themselves
RECOGNIZING_COMMANDS = ("classify", "correct", "doubts", "facts", "join", "recognize", "split", "why")
COMMANDS_WITHOUT_SOLVER = ("convert", "import", "segment", "transcribe", "tui")


def main(arguments: Sequence[str] | None = None, commands: Mapping[str, CommandLoader] = COMMANDS) -> int:
    """Run a command, and return its exit status."""
    try:
        try:
            return _run_command(build_parser().parse_args(arguments), commands)
        finally:
            sys.stdout.flush()
    except InklogicError as error:
        print_error(error)
        return 1
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        if error.errno != errno.EPIPE:
            print_error(f"cannot write: {error.strerror}")
        for stream in (sys.stdout, sys.stderr):  # otherwise the flush at exit fails again
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return EXIT_BROKEN_PIPE if error.errno == errno.EPIPE else 1


def _run_command(options: Namespace, commands: Mapping[str, CommandLoader]) -> int:
    gc.set_threshold(50_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to gain from threads
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with nullcontext() if options.command in INTERACTIVE_COMMANDS else exit_on_interrupt():
        if options.command not in COMMANDS_WITHOUT_SOLVER:
            SOLVER_PROCESS.start()  # it loads clingo while this process loads its own libraries
        if options.command not in INTERACTIVE_COMMANDS:
            defer_numpy_tools()
        if options.command in RECOGNIZING_COMMANDS:
            import_scipy_lazily()
        run = commands[options.command]()
        gc.freeze()  # otherwise every collection traverses the loaded libraries
        return run(options)
