"""Timing that the benchmarks share."""

import resource
import time
from pathlib import Path
from statistics import median

from inklogic.core.solver.backend import SOLVER_PROCESS


def get_cpu_seconds():
    """Return the CPU time of this process, of its finished children and, on Linux, of the running solver."""
    child, finished = SOLVER_PROCESS.process, resource.getrusage(resource.RUSAGE_CHILDREN)
    statistics = Path(f"/proc/{child.pid if child else 0}/schedstat")
    running = int(statistics.read_text().split()[0]) / 1e9 if statistics.exists() else 0
    return time.process_time() + finished.ru_utime + finished.ru_stime + running


def measure_cpu_seconds(function, *arguments, repeats=3):
    """Return the median CPU time of `function(*arguments)`, including that of the commands that it runs."""
    times = []
    for _ in range(repeats):
        start = get_cpu_seconds()
        function(*arguments)
        times.append(get_cpu_seconds() - start)
    return median(times)


def measure_seconds(function, *arguments, repeats=3, **options):
    """Return the median time of `function(*arguments, **options)`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return median(times)
