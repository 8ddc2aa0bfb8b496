"""How well shapes are recognised from their descriptions, with little or no ink of their own.

    python -m benchmarks.described INK_DIRECTORY MODEL_DIRECTORY [--tests TEST...] [--domains DOMAIN...]

MODEL_DIRECTORY is the output of benchmarks.base_model. Each domain gets the model that never saw its ink,
and is scored on its `dev` writers. Fitted domains are kept in MODEL_DIRECTORY, and are not fitted again.
"""

import re
import shutil
import time
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from inklogic import evaluate, load_domain, teach, train
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.learning.training.augmentation.excerpts import keep_symbols
from inklogic.learning.training.dataset import count_labels
from inklogic.models.evidence import base_model
from tests.support.held_out import HELD_OUT

REMOVED_LABELS = {
    "flowchart": ("data", "decision"),
    "family_tree": ("female", "marriage"),
    "circuit": ("diode", "ground"),
    "logic": ("xnor",),  # only logic_nets has it, so the fit is tests/held_out/logic_basic
}


def select_base_model(path):
    base_model.BASE_MODEL_PATH = path
    base_model.load_base_network.cache_clear()


def write_import(directory, name):
    directory.mkdir(exist_ok=True)
    (directory / "bundled.shapes").write_text(f"import {name}\n")
    return directory


def fit_once(directory, name, examples):
    if not (directory / "parameters.npz").exists():
        with TemporaryDirectory() as ink:
            for index, example in enumerate(examples):
                content = serialize_sketch(example.sketch, example.symbols, example.writer)
                Path(ink, f"{index:03}.inkml").write_bytes(content)
            start = time.perf_counter()
            train(write_import(directory, name), [ink])
            print(f"  fitted in {time.perf_counter() - start:.0f} s")
    return directory


def measure_conceptual(ink, name, models):
    print(f"  located {evaluate([ink / 'dev'], name, 'conceptual').figures['located']}")


def measure_three_pages(ink, name, models):
    """Fit on three writers' pages. Each is chosen to add the most labels, and then the most symbols."""
    remaining, chosen = read_all_labeled([ink / "train"]), []
    for _ in range(3):
        chosen.append(
            max(remaining, key=lambda page: (len(count_labels([*chosen, page])), len(page.symbols)))
        )
        remaining = [page for page in remaining if page.writer != chosen[-1].writer]
    domain = fit_once(models / f"three_pages_{name}", name, chosen)
    print(f"  located {evaluate([ink / 'dev'], domain).figures['located']}")


def fit_without_labels(ink, name, models):
    if name == "logic":
        return HELD_OUT["logic_basic"]
    examples = [
        keep_symbols(page, [symbol for symbol in page.symbols if symbol.label not in REMOVED_LABELS[name]])
        for page in read_all_labeled([ink / "train"])
    ]
    return fit_once(models / f"removed_{name}", name, map(drop_empty_strokes, examples))


def drop_empty_strokes(example):
    strokes, ids = example.sketch.strokes, {symbol.id: symbol.id for symbol in example.symbols}
    ordered = example.reorder_strokes(
        np.argsort([not len(stroke) for stroke in strokes], kind="stable").tolist()
    )
    symbols = (
        replace(symbol, **{role: ids.get(getattr(symbol, role)) for role in ("source", "target", "owner")})
        for symbol in ordered.symbols
    )
    return ordered.replace_ink([stroke for stroke in strokes if len(stroke)], symbols)


def print_recalls(ink, name, domain):
    outcomes = [outcome for page in evaluate([ink / "dev"], domain).comparisons for outcome in page.outcomes]
    for label in (*REMOVED_LABELS[name], None):
        flags = [
            outcome.located
            for outcome in outcomes
            if outcome.truth.label == label or not (label or outcome.truth.label in REMOVED_LABELS[name])
        ]
        print(f"  {label or 'other labels'}: {sum(flags)} of {len(flags)}, recall {100 * np.mean(flags):.1f}")


def measure_written(ink, name, models):
    print_recalls(ink, name, fit_without_labels(ink, name, models))


def teach_removed_labels(ink, name, fitted, directory):
    """Make `directory` a copy of `fitted` in which each removed node is taught from its first drawing."""
    bundled = load_domain(name)
    labels = [label for label in REMOVED_LABELS[name] if label not in bundled.links]
    shutil.copytree(bundled.directory, directory, ignore=shutil.ignore_patterns("*.npz", "examples"))
    shutil.copy(fitted / "parameters.npz", directory)
    for path in directory.glob("*.shapes"):
        path.write_text(re.sub(rf"(?m)^shape ({'|'.join(labels)})\b.*\n( .*\n|\n)*", "", path.read_text()))
    drawings = {
        symbol.label: [page.sketch.strokes[stroke][first : last + 1] for stroke, first, last in symbol.ink]
        for page in reversed(read_all_labeled([ink / "train"]))
        for symbol in reversed(page.symbols)
    }
    turns = name == "circuit"
    teach(directory, [(label, drawings[label]) for label in labels], any_orientation=turns, mirrored=turns)
    return directory


def measure_taught(ink, name, models):
    with TemporaryDirectory() as temporary:
        fitted = fit_without_labels(ink, name, models)
        print_recalls(ink, name, teach_removed_labels(ink, name, fitted, Path(temporary, "domain")))


TESTS = {
    "conceptual": measure_conceptual,
    "written": measure_written,
    "taught": measure_taught,
    "three-pages": measure_three_pages,
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("ink", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--tests", nargs="+", choices=TESTS, default=TESTS)
    parser.add_argument("--domains", nargs="+", choices=REMOVED_LABELS, default=REMOVED_LABELS)
    options = parser.parse_args()
    for domain_name in options.domains:
        select_base_model(options.models / f"without_{domain_name}.npz")
        for test in options.tests:
            print(f"{domain_name}, {test}", flush=True)
            has_xnor = domain_name == "logic" and test in ("written", "taught")
            TESTS[test](
                options.ink / ("logic_nets" if has_xnor else domain_name), domain_name, options.models
            )
