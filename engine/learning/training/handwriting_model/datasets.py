"""Load the real handwriting, and hold out the writers and layouts that the reported figures use."""

# ruff: noqa: RUF001, RUF003

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.models.handwriting.alphabet import CHARACTER_INDEX
from inklogic.models.handwriting.features import PackedInk, pack_strokes
from inklogic.models.handwriting.lines import split_lines

HELD_OUT_WRITER_MODULUS = 10
DIAGRAM_WRITER = "diagrams"
HELD_OUT_LAYOUTS = frozenset({3, 6, 9, 12})
LATEX_CHARACTERS = {
    **{
        "alpha": "α",
        "beta": "β",
        "gamma": "γ",
        "theta": "θ",
        "lambda": "λ",
        "mu": "µ",
        "pi": "π",
        "sigma": "σ",
    },
    **{"phi": "φ", "Delta": "Δ", "sum": "Σ", "leq": "≤", "geq": "≥", "neq": "≠", "times": "×", "div": "÷"},
    **{"pm": "±", "rightarrow": "→", "infty": "∞", "lt": "<", "gt": ">", "{": "{", "}": "}", "ldots": "..."},
    **{name: name for name in ("sin", "cos", "tan", "log", "lim")},
}


class Sample(NamedTuple):
    """One line of ink, its transcription, and an identifier of its writer."""

    text: str
    ink: PackedInk
    writer: str = ""
    is_case_known: bool = True


@dataclass(frozen=True)
class HandwritingCorpus:
    """The training samples by source, and the held-out samples by name."""

    words: list[Sample]
    characters: list[Sample]
    math_symbols: list[Sample]
    expressions: list[Sample]
    diagram_labels: list[Sample]
    held_out: dict[str, list[Sample]]


def is_held_out_writer(writer: str) -> bool:
    """Return whether the numbered `writer` of a handwriting set is excluded from training."""
    return int(writer) % HELD_OUT_WRITER_MODULUS == 0


def is_held_out_layout(path: Path) -> bool:
    """Return whether the diagram at `path`, named WRITER-LAYOUT[x], is excluded from training."""
    return int(path.stem.split("-")[1].rstrip("x")) in HELD_OUT_LAYOUTS


def load_corpus(
    handwriting_directory: Path, layout_directory: Path, label_directory: Path
) -> HandwritingCorpus:
    """Read the handwriting sets, and the transcribed labels of two directories of diagrams.

    The diagrams in `layout_directory` repeat numbered layouts, of which HELD_OUT_LAYOUTS are held out.
    """
    words, characters = (
        [
            Sample(record["text"], pack_strokes(record["strokes"]), record["writer"])
            for record in _read_records(handwriting_directory / f"{name}.jsonl.gz")
            if _is_encodable(record["text"])
        ]
        for name in ("words", "characters")
    )
    math_symbols, expressions = _load_math(handwriting_directory / "math.jsonl.gz")
    labels: list[Sample] = []
    held_out_labels: list[Sample] = []
    for path in sorted(layout_directory.glob("*.inkml")):
        (held_out_labels if is_held_out_layout(path) else labels).extend(_load_label_lines(path))
    for path in sorted(label_directory.glob("*.inkml")):
        labels.extend(_load_label_lines(path))
    return HandwritingCorpus(
        words=[sample for sample in words if not is_held_out_writer(sample.writer)],
        characters=[sample for sample in characters if not is_held_out_writer(sample.writer)],
        math_symbols=math_symbols,
        expressions=expressions,
        diagram_labels=labels,
        held_out={
            "words": [sample for sample in words if is_held_out_writer(sample.writer)],
            "characters": [sample for sample in characters if is_held_out_writer(sample.writer)],
            "layouts": held_out_labels,
        },
    )


def read_labels(path: Path) -> Iterator[tuple[str, list[Floats]]]:
    """Yield the transcription and the strokes of each transcribed trace group in the InkML file at `path`."""
    root = ElementTree.parse(path).getroot()
    traces = [trace.text or "" for trace in root.findall("{*}trace")]
    for group in root.findall("{*}traceGroup"):
        if text := group.findtext("{*}annotation[@type='text']"):
            indices = [int(view.attrib["traceDataRef"][2:]) for view in group.findall("{*}traceView")]
            yield (
                text,
                [
                    np.array([point.split()[:2] for point in traces[i].split(",")], dtype=float)
                    for i in indices
                ],
            )


def _read_records(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt") as lines:
        yield from map(json.loads, lines)


def _is_encodable(text: str) -> bool:
    return bool(text) and all(character in CHARACTER_INDEX for character in text)


def _load_label_lines(path: Path) -> Iterator[Sample]:
    """Yield the lines of each label in `path` whose transcription can be aligned with its lines."""
    for text, strokes in read_labels(path):
        # These transcriptions are the prompt, which writers copied as Δ, ≤, ≥ or × as often as literally.
        if re.search(r"delta|[<>]=|[.*]", text):
            continue
        lines = split_lines(strokes)
        texts = [text] if len(lines) == 1 else text.split()
        if len(texts) == len(lines):
            for line_text, line in zip(texts, lines, strict=True):
                # The transcription has the prompt's letter case, which the writer often changed.
                yield Sample(line_text, pack_strokes([strokes[index] for index in line]), is_case_known=False)


def split_characters(sample: Sample) -> list[Sample]:
    """Return the characters of a printed line, or [] unless it has one column of strokes for each."""
    strokes = sorted(
        np.split(sample.ink.points, np.cumsum(sample.ink.counts)[:-1]), key=lambda stroke: stroke[:, 0].min()
    )
    tolerance = 0.06 * np.ptp(sample.ink.points[:, 1])
    columns: list[list[Floats]] = []
    right_edge = -np.inf
    for stroke in strokes:
        left, right = stroke[:, 0].min(), stroke[:, 0].max()
        if left + min(0.25 * (right - left), 2 * tolerance) > right_edge + tolerance * (
            right - left < 3 * tolerance
        ):
            columns.append([])
        columns[-1].append(stroke)
        right_edge = max(right_edge, right)
    characters = sample.text.replace(" ", "")
    if len(columns) != len(characters):
        return []
    return [
        Sample(character, pack_strokes(column), DIAGRAM_WRITER)
        for character, column in zip(characters, columns, strict=True)
        if not (character.isupper() and re.search(rf"{character}[A-Za-z]|[A-Za-z]{character}", sample.text))
    ]


def _load_math(path: Path) -> tuple[list[Sample], list[Sample]]:
    """Return the isolated symbols, and the expressions that can be written on one line."""
    symbols, expressions = [], []
    for record in _read_records(path):
        strokes = [np.array(stroke, dtype=float) for stroke in record["strokes"]]
        for symbol in record["symbols"]:
            text = LATEX_CHARACTERS.get(symbol["text"].removeprefix("\\"), symbol["text"])
            if symbol["strokes"] and "\\" not in text and _is_encodable(text):
                ink = pack_strokes([strokes[index] for index in symbol["strokes"]])
                if (
                    np.ptp(ink.points, axis=0).max() >= 14
                ):  # Smaller symbols are distorted by integer coordinates.
                    symbols.append(Sample(text, ink, record["writer"]))
        if line := convert_latex(record["text"]):
            expressions.append(Sample(line, pack_strokes(strokes), record["writer"]))
    return symbols, expressions


def convert_latex(latex: str) -> str | None:
    """Return `latex` as plain text, or None unless it is one line with one-character scripts.

    A superscript follows `^` and a letter subscript `_`. A digit subscript has no marker, as in `R1`.
    """
    latex = re.sub(r"\\(mbox|mathrm|left|right(?![a-z]))|[\s$]", " ", latex)
    if re.search(r"\\(sum|lim|[{}])", latex):
        return None
    text = re.sub(r"\\([A-Za-z]+)", lambda match: LATEX_CHARACTERS.get(match[1], "\\"), latex).replace(
        " ", ""
    )
    for _ in range(3):
        text = re.sub(r"\{(.)\}", r"\1", text)
    if re.search(r"[_^]\{|[_^].\}*[_^]", text):
        return None
    text = re.sub(r"[{}]|_(?=\d)", "", text)
    return text if _is_encodable(text) and len(text) <= 24 else None
