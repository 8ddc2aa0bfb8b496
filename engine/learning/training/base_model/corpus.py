"""Real handwriting, real doodles and described shapes, from which pages are composed."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.interpolate import PchipInterpolator

from inklogic.core.arrays import Floats, as_complex
from inklogic.language.domain import Domain
from inklogic.learning.training.base_model.glyphs import Paths
from inklogic.learning.training.base_model.paths import measure_path_box
from inklogic.matching.synthesis import synthesize_strokes

SAMPLE_COUNT = 2500  # of each kind
MAX_DOODLE_STROKES = 5
POINTS_PER_SEGMENT = 3
MIN_STRAIGHTNESS = 0.88


@dataclass(frozen=True, eq=False)
class Corpus:
    """Text is scaled so that tall letters are 1 high, and drawings so that they are 1 across."""

    characters: list[Paths]
    words: list[Paths]
    equations: list[Paths]
    drawings: list[Paths]

    @cached_property
    def lines(self) -> Paths:
        """The nearly straight strokes of the characters, each moved to run from 0 to 1."""
        return [
            (path - path[0]) / chord
            for paths in self.characters
            for path in paths
            if abs(chord := path[-1] - path[0]) > max(0.4, MIN_STRAIGHTNESS * np.abs(np.diff(path)).sum())
        ]


def load_corpus(handwriting_directory: Path, doodle_path: Path, described: list[Domain], seed: int) -> Corpus:
    """Return a random sample of each file, and a synthesized drawing of each node form of `described`."""
    rng = np.random.default_rng(seed)
    characters, words, equations = (
        [
            [path / height for path in paths]
            for paths in _sample_records(handwriting_directory / f"{name}.jsonl.gz", rng)
            if (height := np.quantile([np.ptp(path.imag) for path in paths], 0.85))
            > measure_path_box(paths)[1].real / 40
        ]
        for name in ("characters", "words", "math")
    )
    doodles = [paths for paths in _sample_records(doodle_path, rng) if len(paths) <= MAX_DOODLE_STROKES]
    shapes = [
        list(map(as_complex, synthesize_strokes(form)))
        for domain in described
        for form in domain.forms
        if form.label not in domain.links
    ]
    drawings = doodles + shapes * (len(doodles) // max(len(shapes), 1))
    characters = [paths for paths in characters if measure_path_box(paths)[1].real < 2]
    return Corpus(characters, words, equations, list(map(_scale_to_unit_box, drawings)))


def _sample_records(path: Path, rng: np.random.Generator) -> Iterator[Paths]:
    with gzip.open(path, "rt") as file:
        lines = file.readlines()
    for index in rng.permutation(len(lines))[:SAMPLE_COUNT]:
        paths = [
            _interpolate_stroke(np.array(stroke, float)) for stroke in json.loads(lines[index])["strokes"]
        ]
        if measure_path_box(paths)[1]:
            yield paths


def _interpolate_stroke(stroke: Floats) -> Floats:
    """Return a smooth path through the points of a simplified stroke."""
    if len(stroke) < 3:
        return as_complex(np.linspace(stroke[0, :2], stroke[-1, :2], 4))
    positions = np.linspace(0, len(stroke) - 1, POINTS_PER_SEGMENT * (len(stroke) - 1) + 1)
    return as_complex(PchipInterpolator(np.arange(len(stroke)), stroke[:, :2])(positions))


def _scale_to_unit_box(paths: Paths) -> Paths:
    center, size = measure_path_box(paths)
    return [(path - center) / max(size.real, size.imag) for path in paths]
