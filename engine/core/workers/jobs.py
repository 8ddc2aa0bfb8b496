"""Lists of jobs that run on every core, with a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import batched, starmap
from typing import Any

lazy from tqdm import tqdm

from inklogic.core.workers.pool import WorkerPool, get_cpu_count

BATCH_COUNT = 24  # the arguments that jobs share are pickled once per batch

# Takes the progress bar's title, a function, and a tuple of arguments per job. Returns a result per job.
JobRunner = Callable[[str, Callable[..., Any], list[Any]], list[Any]]


@contextmanager
def open_job_runner(progress: bool, processes: bool = True) -> Iterator[JobRunner]:
    """Yield a function that runs jobs: on one worker pool if `processes` is true, or else in this process."""
    process_count = get_cpu_count() if processes else 1

    def run_jobs(title: str, function: Callable[..., Any], jobs: list[Any]) -> list[Any]:
        results: Iterator[Any] = starmap(function, jobs)
        if process_count > 1:
            batches = batched(jobs, 1 + len(jobs) // BATCH_COUNT, strict=False)
            futures = [pool.submit(_run_batch, function, batch) for batch in batches]
            results = (result for future in futures for result in future.result())
        return list(tqdm(results, title, len(jobs), leave=False, disable=None if progress else True))

    with WorkerPool(process_count) as pool:
        yield run_jobs


def _run_batch(function: Callable[..., Any], jobs: tuple[Any, ...]) -> list[Any]:
    return list(starmap(function, jobs))
