"""An asyncio client of one worker process. A thread would compete with the interface for the GIL."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from inklogic.core.errors import InklogicError
from inklogic.core.workers.process import WorkerProcess

CANCEL_GRACE_SECONDS = 1.0  # a cancelled job may run this long; restarting the process takes about as long


def _run_job[R](job: Callable[[], R]) -> R:
    """Return the result of `job`, or raise any failure as an InklogicError. This runs in the worker."""
    try:
        return job()
    except InklogicError as error:
        raise InklogicError(str(error)) from None
    except Exception as error:  # the app holds unsaved work, so it must survive a bug in the engine
        raise InklogicError(f"internal error in inklogic: {type(error).__name__}: {error}") from None


def _load_engine() -> None:
    import_module("inklogic.core.sketch")  # and so numpy, before the first job arrives


class Backend:
    """Runs module-level functions one at a time. Every failure is raised as an InklogicError."""

    def __init__(self) -> None:
        self._worker = WorkerProcess(_load_engine)
        self._executor = ThreadPoolExecutor(1)
        self._shielded: set[Future[Any]] = set()
        self._lock = threading.Lock()
        self._running: object = None

    def start(self) -> None:
        self._worker.start()

    async def call[**P, R](self, job: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.wrap_future(self._submit(partial(job, *args, **kwargs)))

    async def call_cancellable[**P, R](self, job: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Return the result of `job`. If the caller is cancelled, a long job is killed with its process."""
        call = partial(job, *args, **kwargs)
        try:
            return await asyncio.wrap_future(self._submit(call))
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(CANCEL_GRACE_SECONDS, self._kill_if_running, call)
            raise

    async def call_shielded[**P, R](self, job: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Return the result of `job`, which completes even if the caller is cancelled or the app quits."""
        future = self._submit(partial(job, *args, **kwargs))
        self._shielded = {future, *(pending for pending in self._shielded if not pending.done())}
        return await asyncio.shield(asyncio.wrap_future(future))

    def close(self) -> None:
        wait(self._shielded)
        self._executor.shutdown(wait=False, cancel_futures=True)
        self._worker.close()

    def _submit[R](self, job: Callable[[], R]) -> Future[R]:
        def call_worker() -> R:
            self._running = job
            try:
                return self._worker.call(partial(_run_job, job))
            finally:
                with self._lock:  # so that a kill cannot hit the next job
                    self._running = None

        return self._executor.submit(call_worker)

    def _kill_if_running(self, job: object) -> None:
        with self._lock:
            if self._running is job:
                self._worker.stop()


class Backends(NamedTuple):
    """Each process starts on first use."""

    page: Backend  # caches the diagram that is shown
    domain: Backend  # for quick queries about the domain
    slow: Backend

    @classmethod
    def create(cls) -> Backends:
        return cls(Backend(), Backend(), Backend())

    def close(self) -> None:
        for backend in self:
            backend.close()
