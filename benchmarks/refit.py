"""Fits the bundled domains again, or cross-validates them.

python -m benchmarks.refit JOB INK_DIRECTORY [DOMAIN...]

`bundled` fits on all the ink. `held-out` fits the domains in tests/held_out on the training writers alone,
so that the others can be scored. `folds` prints the cross-validated figures. `logic_basic` is a held-out
domain only: it is fitted on the `logic` set alone, which has no xnor and no buffer.
`bundled-traced` and `held-out-traced` fit the parameters for images, which the first two jobs remove.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scans import label_scans
from inklogic import load_domain
from inklogic.core.files import write_atomically
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.formats.labeled_inkml import read_all_labeled, read_labeled
from inklogic.learning.training.dataset import assign_folds
from inklogic.learning.training.trainer import build_training_config, fit_traced_parameters
from inklogic.models.evidence.parameter_file import load_parameters, serialize_parameters
from inklogic.models.evidence.parameters import (
    PARAMETERS_FILE_NAME,
    TRACED_PARAMETERS_FILE_NAME,
    TrainingRecord,
)
from tests.support.composites import convert_to_buffers_and_xnors

ROOT = Path(__file__).parents[1]
FOLDS = {"flowchart": 3, "family_tree": 3, "circuit": 3, "logic": 3}
JOBS = ("bundled", "held-out", "folds", "bundled-traced", "held-out-traced")
TRACED_VARIANT_FACTORS = {"circuit": 1, "logic": 2}
BUFFER_SAMPLE_STEP = 4
WRITER_WITHOUT_BUBBLES = "w140-"  # this writer's bare triangles are labeled `not`


def write_buffer_sketches(files, output_directory):
    """Write a sample of `files` with each `not` converted to a buffer, which no data set has."""
    for file in files[::BUFFER_SAMPLE_STEP]:
        example = convert_to_buffers_and_xnors(read_labeled(file))
        if any(symbol.label == "buffer" for symbol in example.symbols):
            content = serialize_sketch(example.sketch, example.symbols, example.writer)
            (output_directory / f"{file.stem}-buffers.inkml").write_bytes(content)


def list_extra_logic_ink(ink, splits, temporary_directory):
    """Return the sketches with nets, and `temporary_directory` with composited buffers."""

    def list_files(name):
        files = sorted(file for split in splits for file in (ink / name / split).glob("*.inkml"))
        return [file for file in files if not file.name.startswith(WRITER_WITHOUT_BUBBLES)]

    write_buffer_sketches([*list_files("logic"), *list_files("logic_nets")], temporary_directory)
    return [*list_files("logic_nets"), temporary_directory]


def build_arguments(job, ink, name, temporary_directory):
    data, splits = (
        ink / name.removesuffix("_basic"),
        ["train"] if job == "held-out" else ["train", "dev"],
    )
    diagrams = [data / split for split in splits]
    extras = [path for split in splits for path in data.glob(f"{split}_single")]
    writing = [] if name == "flowchart" else ["--handwriting", ink / "flowchart" / "train"]
    if name == "logic":
        extras += list_extra_logic_ink(ink, splits, temporary_directory)
    if name == "flowchart":  # never the `dev` scans, on which the bundled domain is scored
        label_scans(ink / "flowchart_scans" / "train", temporary_directory)
        extras.append(temporary_directory)
    if job != "folds":
        parent = ROOT / ("tests/held_out" if job == "held-out" else "domains")
        return ["train", "--domain", parent / name, *diagrams, *extras, *writing]
    options = [argument for path in extras for argument in ("--fit-also", path)]
    options += ["--layouts"] * (name == "flowchart")
    return ["evaluate", "--domain", name, "--folds", FOLDS[name], *diagrams, *options, *writing]


def fit_traced(job, ink, name, temporary_directory):
    _, _, directory, *labelled, _, handwriting = build_arguments(job, ink, name, temporary_directory)
    domain, examples = load_domain(name), read_all_labeled(labelled)
    pages = [
        replace(page, variant_count=TRACED_VARIANT_FACTORS[name] * page.variant_count)
        for page in assign_folds(examples, domain)
    ]
    config = build_training_config(domain, examples, [handwriting], seed=1)
    parameters = fit_traced_parameters(config, pages, progress=True)
    write_atomically(directory / TRACED_PARAMETERS_FILE_NAME, serialize_parameters(parameters))


def remove_training_record(directory):
    """Remove the local paths of the ink from a parameter file that will be committed."""
    path = directory / PARAMETERS_FILE_NAME
    parameters = replace(load_parameters(path), training_record=TrainingRecord())
    write_atomically(path, serialize_parameters(parameters))


def main(job, ink, *names):
    is_traced = job.endswith("-traced")
    for name in names or (TRACED_VARIANT_FACTORS if is_traced else FOLDS):
        print(name, flush=True)
        with TemporaryDirectory() as temporary:
            if is_traced:
                fit_traced(job.removesuffix("-traced"), Path(ink), name, Path(temporary))
                continue
            arguments = build_arguments(job, Path(ink), name, Path(temporary))
            subprocess.run([sys.executable, "-m", "inklogic", *map(str, arguments)], check=True)
        if arguments[0] == "train":
            remove_training_record(arguments[2])


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 and sys.argv[1] in JOBS else sys.exit(__doc__)
