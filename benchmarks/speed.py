"""Prints the table of speed: python -m benchmarks.speed SHARED_DIRECTORY MODELS_DIRECTORY [SECTION...]

The sections are batch, cold, live, scaling, asking, taught and train; by default, all. Everything runs on one
core, which should be idle. The plain baseline is fitted into MODELS_DIRECTORY the first time. The section
`taught` needs dollarpy.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import asking, live, refit, scaling, taught_speed
from benchmarks.timer import measure_seconds
from tests.support.held_out import HELD_OUT

INKLOGIC = [sys.executable, "-m", "inklogic"]
DOMAINS = ("flowchart", "family_tree", "circuit", "logic")


def run_command(*command_line, **environment):
    subprocess.run(
        list(map(str, command_line)), check=True, capture_output=True, env=os.environ | environment
    )


def generate_batch_rows(shared, models):
    """Yield the milliseconds per `dev` sketch, start-up included, and the ratio to the baseline's."""
    baseline = [sys.executable, shared / "peers" / "plain_baseline.py"]
    environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(shared / "tools")}
    models.mkdir(parents=True, exist_ok=True)
    for name in DOMAINS:
        ink, model = shared / "ink" / name, models / name
        if not model.exists():
            run_command(*baseline, "fit", model, *sorted(ink.glob("train*")), **environment)
        files = sorted((ink / "dev").glob("*.inkml"))
        own = [*INKLOGIC, "recognize", "--domain", HELD_OUT[name], "--jobs=1"]
        baseline_time, plain_time, transcribed_time = (
            1000
            * measure_seconds(run_command, *command, "--format", "json", *files, repeats=1, **environment)
            / len(files)
            for command in ([*baseline, "recognize", "--domain", model], [*own, "--no-transcribe"], own)
        )
        yield (
            f"a sketch, {name}",
            f"baseline {baseline_time:.0f} ms; {plain_time:.0f} ms, {baseline_time / plain_time:.1f} times; "
            f"with transcription {transcribed_time:.0f} ms, {baseline_time / transcribed_time:.1f} times",
        )


def generate_cold_start_rows(ink):
    yield "--help", f"{1000 * measure_seconds(run_command, *INKLOGIC, '--help', repeats=5):.0f} ms"
    for name in DOMAINS:
        file = min((ink / name / "dev").glob("*.inkml"))
        seconds = measure_seconds(run_command, *INKLOGIC, "recognize", "--domain", name, file)
        yield f"one sketch from a cold start, {name}", f"{1000 * seconds:.0f} ms"


def generate_training_rows(ink):
    for name in DOMAINS:
        with tempfile.TemporaryDirectory() as directory:
            arguments = refit.build_arguments("bundled", ink, name, Path(directory))
            arguments[2] = shutil.copytree(arguments[2], Path(directory) / "domain")
            yield f"train, {name}", f"{measure_seconds(run_command, *INKLOGIC, *arguments, repeats=1):.0f} s"


def print_table(shared, models, sections):
    ink = shared / "ink"
    rows_by_section = {
        "batch": generate_batch_rows(shared, models),
        "cold": generate_cold_start_rows(ink),
        "live": live.generate_rows(),
        "scaling": scaling.generate_rows(ink),
        "asking": asking.generate_rows(ink),
        "taught": (("taught shapes", line) for line in taught_speed.format_report(shared)),
        "train": generate_training_rows(ink),
    }
    if unknown := set(sections) - rows_by_section.keys():
        sys.exit(f"unknown section {min(unknown)}\n\n{__doc__}")
    for section in sections or rows_by_section:
        for title, result in rows_by_section[section]:
            print(f"{title}: {result}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print_table(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
