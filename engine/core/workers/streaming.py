"""Maps a function over a stream of items, on every core or on any executor, and yields results in order."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing
from functools import partial
from itertools import chain, islice
from operator import length_hint
from typing import Any

lazy from tqdm import tqdm

from inklogic.core.errors import InklogicError
from inklogic.core.workers.pool import WorkerPool, get_cpu_count

MIN_ITEMS_PER_PROCESS = 4  # a worker takes about as long to start as this many pages take to recognise
# Bounds on the items submitted ahead of the awaited result: workers stay busy, and memory is bounded.
MAX_PENDING_PER_PROCESS, MAX_PENDING_ON_EXECUTOR = 16, 256

type Outcomes[Item, Result] = Generator[tuple[Item | InklogicError, Result | InklogicError]]

_worker_function: Callable[[Any], Any]  # in a worker process; sent once, not with each item


def capture_error[Item, Result](
    function: Callable[[Item], Result], item: Item | InklogicError
) -> Result | InklogicError:
    """Return `function(item)`, or the InklogicError that it raises. An error item passes through."""
    try:
        return item if isinstance(item, InklogicError) else function(item)
    except InklogicError as error:
        return error


def map_in_order[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item | InklogicError],
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Outcomes[Item, Result]:
    """Yield each item with its result or its error, as soon as it and those before it are done."""
    results: Outcomes[Item, Result]
    call: Callable[[Any], Any] = partial(capture_error, function)
    if executor is None:
        results = _map_on_pool(function, iter(items), jobs)
    else:
        results = _map_submitted(lambda item: executor.submit(call, item), items, MAX_PENDING_ON_EXECUTOR)
    return _show_progress(results, items) if progress and sys.stderr.isatty() else results


def _show_progress[Item, Result](results: Outcomes[Item, Result], items: object) -> Outcomes[Item, Result]:
    with closing(results), tqdm(total=length_hint(items), unit=" pages", leave=False) as bar:
        for outcome in results:
            bar.clear()  # the caller may print
            yield outcome
            bar.total, bar.n = length_hint(items), bar.n + 1
            bar.refresh()


def _map_on_pool(
    function: Callable[[Any], Any], items: Iterator[Any], jobs: int | None
) -> Outcomes[Any, Any]:
    max_processes, items_per_process = (jobs, 1) if jobs else (get_cpu_count(), MIN_ITEMS_PER_PROCESS)
    first_items = list(islice(items, max_processes * items_per_process if max_processes > 1 else 0))
    process_count, items = len(first_items) // items_per_process, chain(first_items, items)
    if process_count <= 1:
        yield from ((item, capture_error(function, item)) for item in items)
        return
    with WorkerPool(process_count, partial(_set_worker_function, function)) as pool:
        max_pending = MAX_PENDING_PER_PROCESS * process_count
        yield from _map_submitted(lambda item: pool.submit(_call_worker_function, item), items, max_pending)


def _map_submitted(
    submit: Callable[[Any], Future[Any]], items: Iterable[Any], max_pending: int
) -> Outcomes[Any, Any]:
    pending: deque[tuple[Any, Future[Any]]] = deque()

    def pop_outcome() -> tuple[Any, Any]:
        result = pending[0][1].result()
        return pending.popleft()[0], result

    try:
        for item in items:
            pending.append((item, submit(item)))
            while pending and (len(pending) > max_pending or pending[0][1].done()):
                yield pop_outcome()
        while pending:
            yield pop_outcome()
    except BrokenExecutor:
        raise InklogicError("a process of the batch was killed, perhaps for lack of memory") from None
    finally:
        for _, future in pending:
            future.cancel()


def _set_worker_function(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function


def _call_worker_function(item: Any) -> Any:
    return capture_error(_worker_function, item)
