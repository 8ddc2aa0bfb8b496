"""A pool of worker processes."""

import os
import queue
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Self

from inklogic.core.workers.process import WorkerProcess


def get_cpu_count() -> int:
    return os.process_cpu_count() or 1


class WorkerPool:
    """Runs calls on up to `size` processes, started on demand. Leaving its context drops unfinished calls."""

    def __init__(self, size: int, initializer: Callable[[], object] | None = None) -> None:
        self._workers = [WorkerProcess(initializer) for _ in range(size)]
        self._idle_workers: queue.LifoQueue[WorkerProcess] = queue.LifoQueue()
        for worker in self._workers:
            self._idle_workers.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def submit[**P, T](self, function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> Future[T]:
        return self._threads.submit(self._run_call, partial(function, *arguments, **keywords))

    def _run_call[T](self, call: Callable[[], T]) -> T:
        worker = self._idle_workers.get()
        try:
            return worker.call(call)
        finally:
            self._idle_workers.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
