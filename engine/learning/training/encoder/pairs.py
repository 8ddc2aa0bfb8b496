"""Samples batches of positive pairs: two drawings of one symbol, among drawings of others."""

import gzip
import json
from pathlib import Path

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.learning.training.encoder.distortions import distort_drawings
from inklogic.learning.training.encoder.glyphs import FAMILY_SIZE, Glyph, SymbolGenerator
from inklogic.matching.embedding.drawings import Drawings, build_rotations

FAMILIES_PER_BATCH = 44
DOODLES_PER_BATCH = 80
NEIGHBOR_COUNT = 4  # a doodle is paired only with this many nearest doodles of its class


def read_doodles(path: Path) -> tuple[list[Glyph], list[str]]:
    """Return the drawings and labels of a gzipped JSON Lines file with the keys `strokes` and `label`."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        samples = list(map(json.loads, lines))
    doodles = [[np.array(stroke, dtype=float)[:, :2] for stroke in sample["strokes"]] for sample in samples]
    return doodles, [sample["label"] for sample in samples]


class PairSampler:
    def __init__(self, doodles: list[Glyph], labels: list[str], families: int, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        generator = SymbolGenerator(doodles, self.rng)
        self.pool = Drawings.from_strokes(
            [*doodles, *(glyph for _ in range(families) for glyph in generator.generate_family())]
        )
        self.families, self.labels = families, np.unique(labels, return_inverse=True)[1]
        self.neighbors = np.zeros((len(doodles), NEIGHBOR_COUNT), dtype=int)
        for label in range(self.labels.max() + 1):
            members = np.flatnonzero(self.labels == label)
            coarse = (
                self.pool.take(members).render_images().reshape(len(members), 7, 4, 7, 4, -1).sum(axis=(2, 4))
            )
            descriptors = np.sqrt(coarse / coarse.sum(axis=(1, 2, 3), keepdims=True)).reshape(
                len(members), -1
            )
            nearest = np.argsort(-descriptors @ descriptors.T, axis=1)
            self.neighbors[members] = members[nearest[:, np.arange(1, NEIGHBOR_COUNT + 1) % len(members)]]

    def sample_batch(self) -> Floats:
        """Return images whose second half holds the positives of the first half."""
        rng = self.rng
        families = rng.integers(self.families, size=FAMILIES_PER_BATCH)
        generated = (len(self.neighbors) + FAMILY_SIZE * families[:, None] + np.arange(FAMILY_SIZE)).ravel()
        real = rng.integers(len(self.neighbors), size=DOODLES_PER_BATCH)
        others = self.neighbors[real, rng.integers(NEIGHBOR_COUNT, size=len(real))]
        count = FAMILIES_PER_BATCH + DOODLES_PER_BATCH
        quarters = rng.integers(4, size=count) + rng.random(count) * (rng.random(count) < 0.15)
        matrices = build_rotations(quarters * np.pi / 2) * rng.choice([-1, 1], (count, 2, 1))
        matrices = np.repeat(matrices, [FAMILY_SIZE] * FAMILIES_PER_BATCH + [1] * DOODLES_PER_BATCH, axis=0)
        drawings = self.pool.take(np.r_[generated, real, generated, others]).transform(
            np.r_[matrices, matrices]
        )
        return distort_drawings(drawings, rng).render_images()
