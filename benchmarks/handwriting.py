"""Measure transcription on held-out ink: python -m benchmarks.handwriting INK_DIRECTORY

Each label is read alone, with no domain or page. Texts are compared without letter case and spaces.
"""

import argparse
import gzip
import json
import random
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import inklogic
from inklogic.learning.training.handwriting_model import datasets
from inklogic.learning.training.handwriting_model.synthesis import LineComposer
from inklogic.models.handwriting.model import load_model


def count_edits(expected, actual):
    """Return the Levenshtein distance, capped at the length of `expected`."""
    row = list(range(len(actual) + 1))
    for index, character in enumerate(expected, 1):
        previous, row = row, [index]
        for column, other in enumerate(actual, 1):
            row.append(min(previous[column] + 1, row[-1] + 1, previous[column - 1] + (character != other)))
    return min(row[-1], len(expected))


def unpack_strokes(sample):
    return np.split(sample.ink.points, np.cumsum(sample.ink.counts)[:-1])


def transcribe_labels(labels):
    """Return (text, transcription, CPU seconds) for each (text, strokes) in `labels`."""
    rows = []
    for text, strokes in labels:
        start_time = time.process_time()
        rows.append((text, inklogic.transcribe(strokes), time.process_time() - start_time))
    return rows


def report_accuracy(name, labels):
    """Print one table row for `labels`, which come from `transcribe_labels`."""
    texts, results, seconds = zip(*labels, strict=True)
    milliseconds = 1000 * np.mean(seconds)
    expected = ["".join(text.lower().split()) for text in texts]
    edits = np.array(
        [
            count_edits(text, "".join(result.text.lower().split()))
            for text, result in zip(expected, results, strict=True)
        ]
    )
    is_confident = np.array([result.is_confident for result in results])
    fractions = (
        np.mean(edits == 0),
        1 - edits.sum() / sum(map(len, expected)),
        is_confident.mean(),
        np.mean(edits[is_confident] == 0),
    )
    print(
        f"{name:34}{len(labels):7}"
        + "".join(f"{100 * fraction:11.1f}" for fraction in fractions)
        + f"{milliseconds:7.1f}",
        flush=True,
    )


def compose_values(corpus, count):
    """Return component values written with the held-out writers' characters. The Ω and µ are generated."""
    rng = random.Random(0)
    composer = LineComposer(
        replace(
            corpus, characters=corpus.held_out["characters"], words=[], math_symbols=[], diagram_labels=[]
        ),
        rng,
    )
    numbers, units = (
        ("1", "2.2", "4.7", "10", "33", "68", "100", "470"),
        ("Ω", "kΩ", "MΩ", "k", "µF", "nF", "pF", "V", "mA"),
    )
    samples = [composer.compose_line(rng.choice(numbers) + rng.choice(units)) for _ in range(count)]
    return [(sample.text, unpack_strokes(sample)) for sample in samples]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ink_directory", type=Path)
    parser.add_argument("--export", type=Path, help="also write the held-out words to this file")
    options = parser.parse_args()
    start_time = time.process_time()
    language_model = load_model().language_model
    print(f"Loading the model takes {1000 * (time.process_time() - start_time):.0f} ms.")
    corpus = datasets.load_corpus(
        *(options.ink_directory / name for name in ("handwriting", "flowchart/train", "logic_nets/train"))
    )
    words = corpus.held_out["words"]
    if options.export:
        with gzip.open(options.export, "wt") as file:
            for sample in words:
                print(
                    json.dumps(
                        {
                            "text": sample.text,
                            "strokes": [stroke.tolist() for stroke in unpack_strokes(sample)],
                        }
                    ),
                    file=file,
                )
    print(f"{'':34} labels       text characters  confident  and right     ms")
    trained_texts = {sample.text.lower() for sample in corpus.words}
    rows = transcribe_labels((sample.text, unpack_strokes(sample)) for sample in words)
    for name, is_selected in {
        "words": lambda sample: True,
        "  by writers not used for tuning": lambda sample: int(sample.writer) % 20,
        "  not in the training words": lambda sample: sample.text.lower() not in trained_texts,
        "  not in the lexicon": lambda sample: (
            len(sample.text) > 1 and not language_model.has_word(sample.text)
        ),
    }.items():
        report_accuracy(name, [row for sample, row in zip(words, rows, strict=True) if is_selected(sample)])
    paths = sorted(options.ink_directory.glob("flowchart/dev/*.inkml"))
    for name, is_held_out in (
        ("flow charts, trained layouts", False),
        ("flow charts, held-out layouts", True),
    ):
        selected = (path for path in paths if datasets.is_held_out_layout(path) == is_held_out)
        report_accuracy(
            name, transcribe_labels(label for path in selected for label in datasets.read_labels(path))
        )
    report_accuracy("composed component values", transcribe_labels(compose_values(corpus, 300)))


if __name__ == "__main__":
    main()
