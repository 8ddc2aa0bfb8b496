"""One killable child process. This module imports little, so that a worker can start early."""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from inklogic.core.errors import InklogicError

_SCRIPT = Path(__file__).with_name("worker_main.py")
# The matrices are small, so BLAS threads would only compete with the other workers.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# A quarter of clingo's time is in malloc. These glibc settings keep freed memory, which saves a tenth.
_MALLOC_TUNABLES = {
    "tcache_count": 2**16 - 1,
    "mxfast": 0,
    "top_pad": 2**25,
    "trim_threshold": 2**27,
    "hugetlb": 1,
}
_DEFAULT_ENVIRONMENT = {
    "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC_TUNABLES.items())
}


class WorkerDiedError(InklogicError):
    """A worker process ended during a call: it timed out, ran out of memory or was killed."""


class WorkerProcess:
    """Runs picklable calls one at a time in a fresh interpreter.

    Unlike `multiprocessing`, it does not import the caller's main module, and a daemonic process may use it.
    The process starts on first use and again after a kill or a fork, and exits when its parent does.
    `initializer` runs after each start.
    """

    def __init__(self, initializer: Callable[[], object] | None = None) -> None:
        self._initializer = initializer
        self._is_closed = False
        self._reset()
        _WORKERS.add(self)

    def _reset(self) -> None:
        self._lock, self._load = threading.RLock(), 0
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        """Start the process unless it is running, without waiting for it to load."""
        with self._lock:
            if self.process is None or self.process.poll() is not None:
                self.stop()
                self.process = subprocess.Popen(
                    [sys.executable, "-P", _SCRIPT, *sys.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=_DEFAULT_ENVIRONMENT | os.environ | _ENVIRONMENT,
                )
                if self._is_closed:  # checked after the start, which a concurrent `close` may have missed
                    self.kill()
                elif self._initializer:
                    _send_request(self.process, self._initializer, expects_reply=False)
            return self.process

    def call[T](self, function: Callable[[], T], timeout: float | None = None) -> T:
        """Return the result of `function` in the process, or raise its exception.

        Raise WorkerDiedError if the process ends first; it is killed after `timeout` seconds.
        """
        with self._lock:
            watchdog, reply = threading.Timer(timeout or 0, self.kill), None
            try:
                process = self.start()
                assert process.stdout
                if timeout:
                    watchdog.start()
                _send_request(process, function, expects_reply=True)
                reply = pickle.load(process.stdout)
            except EOFError, pickle.UnpicklingError:
                raise WorkerDiedError("a worker process was killed, perhaps for lack of memory") from None
            finally:
                watchdog.cancel()
                if reply is None:
                    self.stop()
        result, error, messages = reply
        if messages:
            sys.stderr.write(messages)
        if error is not None:
            raise error
        return cast(T, result)

    def add_load(self, load: int, max_load: int) -> None:
        """Count `load` towards the next call. Past `max_load`, that call starts a new process."""
        with self._lock:
            if self._load and self._load + load > max_load:
                self.stop()
            self._load += load

    def kill(self) -> None:
        """Abort the running call, from any thread."""
        if process := self.process:
            process.kill()

    def close(self) -> None:
        """Stop the process for good: later calls raise WorkerDiedError."""
        self._is_closed = True
        self.stop()

    def stop(self) -> None:
        """Kill the process, reap it and close its pipes. The next call starts another."""
        self.kill()
        with self._lock:
            if process := self.process:
                self.process, self._load = None, 0
                with suppress(OSError), process:
                    process.kill()


def _send_request(process: subprocess.Popen[bytes], call: Callable[[], object], expects_reply: bool) -> None:
    assert process.stdin
    with suppress(OSError):  # if the process is dead, reading its reply reports that
        pickle.dump((call, expects_reply), process.stdin)
        process.stdin.flush()


def _reset_workers() -> None:
    """Detach a forked child from the worker processes of its parent."""
    for worker in _WORKERS:
        worker._reset()


_WORKERS: weakref.WeakSet[WorkerProcess] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_workers)
