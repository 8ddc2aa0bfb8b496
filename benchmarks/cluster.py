"""`recognize_all` on a local Dask cluster: python -m benchmarks.cluster INK_DIRECTORY [PAGES]

The caller's and the scheduler's CPU time is serial, so it bounds the speed-up on any number of workers.
"""

import sys
import time
from pathlib import Path

from distributed import Client, LocalCluster

import inklogic
from benchmarks.timer import get_cpu_seconds

DOMAIN, WORKER_COUNT = "flowchart", 2


def recognize_files(files, **options):
    for result in inklogic.recognize_all(files, DOMAIN, **options):
        assert isinstance(result, inklogic.Diagram), result


def generate_rows(ink, page_count=50):
    """Yield a title and the milliseconds per page, in one process and on the cluster."""
    files = sorted((ink / DOMAIN / "dev").glob("*.inkml"))[:page_count]
    warm_up_files = sorted((ink / DOMAIN / "train").glob("*.inkml"))[: 2 * WORKER_COUNT]
    recognize_files(warm_up_files, jobs=1)
    wall, cpu, scale = time.perf_counter(), get_cpu_seconds(), 1000 / len(files)
    recognize_files(files, jobs=1)
    wall, cpu = time.perf_counter() - wall, get_cpu_seconds() - cpu
    yield "a page in one process", f"{scale * wall:.0f} ms, {scale * cpu:.0f} ms of CPU"

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=WORKER_COUNT, **options) as cluster, Client(cluster) as client:
        recognize_files(warm_up_files, executor=client.get_executor())
        starts, wall, cpu = client.run(get_cpu_seconds), time.perf_counter(), get_cpu_seconds()
        recognize_files(files, executor=client.get_executor())
        wall, cpu = time.perf_counter() - wall, get_cpu_seconds() - cpu
        shares = [scale * (stop - starts[worker]) for worker, stop in client.run(get_cpu_seconds).items()]
    yield (
        f"a page on {WORKER_COUNT} Dask workers",
        f"{scale * wall:.0f} ms; CPU {' + '.join(f'{share:.0f}' for share in shares)} ms in the workers"
        f" and {scale * cpu:.0f} ms in the caller",
    )


if __name__ == "__main__":
    for row in generate_rows(Path(sys.argv[1]), *map(int, sys.argv[2:])):
        print(*row, sep=": ")
