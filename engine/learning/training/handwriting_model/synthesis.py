"""Compose lines of handwriting from real characters and words, and distort them.

Composition uses typographic coordinates: the baseline is at 0 and the x-height at 1.
"""

# ruff: noqa: RUF001

import random
import re
from collections import defaultdict
from itertools import pairwise

import numpy as np

from inklogic.learning.training.handwriting_model.datasets import (
    DIAGRAM_WRITER,
    HandwritingCorpus,
    Sample,
    split_characters,
)
from inklogic.models.handwriting.features import PackedInk, pack_strokes

ASCENDER_HEIGHT = 1.75
_ASCENDER = re.compile(r"[A-Z0-9bdfhklt!?#$%&@/βθλΔΣΩ]")
_DESCENDER = re.compile(r"[gjpqyµγβφ]")
_VERTICAL_EXTENTS = {
    **dict.fromkeys("()[]{}|/", (-0.3, 1.85)),
    **dict.fromkeys("+<>×*÷", (0.05, 1.15)),
    **dict.fromkeys("≤≥≠±", (-0.15, 1.35)),
    **dict.fromkeys("'\"^", (1.3, 1.9)),
    **{
        ",": (-0.4, 0.2),
        ";": (-0.4, 0.9),
        ":": (0.05, 0.95),
        "i": (0, 1.55),
        "j": (-0.75, 1.5),
        "t": (0, 1.6),
    },
}
# Flat characters are scaled by width: (height of the centre, width).
_HORIZONTAL_EXTENTS = {
    **{"-": (0.6, 0.8), "_": (-0.1, 1.1), "=": (0.6, 1.0), "~": (0.6, 1.0), ".": (0.05, 0.13)},
    **dict.fromkeys("→←∞", (0.6, 1.6)),
}
_SPACED_CHARACTERS = frozenset("=<>≤≥≠+-*×÷±→←%")


class LineComposer:
    """Writes a text with glyphs from the corpus, by one writer where that writer has them."""

    def __init__(self, corpus: HandwritingCorpus, rng: random.Random) -> None:
        self._rng = rng
        self._glyphs: dict[str, list[PackedInk]] = defaultdict(list)
        self._glyphs_by_writer: dict[tuple[str, str], list[PackedInk]] = defaultdict(list)
        self._writers = [sample.writer for sample in corpus.characters]
        arrows = [sample.ink for sample in corpus.math_symbols if sample.text == "→"]
        generated = [
            *(Sample("←", PackedInk(ink.points * (-1, 1), ink.counts)) for ink in arrows),
            *(Sample("Ω", _generate_omega(rng)) for _ in range(400)),
            *(Sample("Δ", _generate_delta(rng)) for _ in range(150)),
            *(Sample("µ", _generate_mu(rng)) for _ in range(60)),
        ]
        # Reusing the labels' characters in other texts teaches their writers' styles, and not their phrases.
        label_characters = [
            character for label in corpus.diagram_labels for character in split_characters(label)
        ]
        for sample in (
            *label_characters,
            *corpus.characters,
            *corpus.math_symbols,
            *corpus.words,
            *generated,
        ):
            if glyph := _normalize_glyph(sample):
                self._glyphs[sample.text].append(glyph)
                self._glyphs_by_writer[sample.writer, sample.text].append(glyph)

    def compose_line(self, text: str) -> Sample:
        """Return `text` as ink. Some words are whole corpus samples, so that lines include cursive."""
        rng = self._rng
        writer = DIAGRAM_WRITER if rng.random() < 0.18 else rng.choice(self._writers)
        tokens = re.findall(r"[A-Za-z]+|." if rng.random() < 0.6 else ".", text)
        tokens = [part for token in tokens for part in ([token] if token in self._glyphs else token)]
        letter_gap, operator_gap = rng.uniform(0.02, 0.5), rng.choice((0.1, 0.3, 0.7)) * rng.uniform(0.3, 1.4)
        width_scale, tall_scale = rng.uniform(0.8, 1.2), rng.uniform(0.72, 1.2)
        parts, counts, cursor, script = [], [], 0.0, ""
        for index, token in enumerate(tokens):
            if token == " ":
                cursor += letter_gap + rng.uniform(0.6, 1.5)
                continue
            previous, following = "".join(tokens[index - 1 : index]), "".join(tokens[index + 1 : index + 3])
            is_short_script = previous.isalnum() and following[:1].isalnum() and not following[1:2].isalpha()
            if (
                is_short_script
                and not script
                and token in "^_"
                and rng.random() < (0.8 if token == "^" else 0.6)
            ):
                script = token
                continue
            if (
                token.isdigit()
                and index == 1
                and previous.isalpha()
                and len(text) == 2
                and rng.random() < 0.4
            ):
                script = "_"
            own_glyphs = self._glyphs_by_writer.get((writer, token)) if rng.random() < 0.6 else None
            glyph = rng.choice(own_glyphs or self._glyphs[token])
            scale = (
                rng.uniform(0.82, 1.2)
                * (tall_scale if _ASCENDER.match(token) else 1)
                * (0.6 if script else 1)
            )
            shift = rng.gauss(0, 0.09) + {"": 0, "^": -1.15, "_": 0.5}[script]
            padding = operator_gap if token in _SPACED_CHARACTERS else 0
            cursor += padding + letter_gap + rng.gauss(0, 0.1)
            points = glyph.points * (scale * width_scale, scale) + (cursor, shift)
            cursor, script = points[:, 0].max() + padding, ""
            parts.append(points)
            counts.append(glyph.counts)
        return Sample(text, PackedInk(np.concatenate(parts), np.concatenate(counts)))


def distort_ink(ink: PackedInk, rng: random.Random) -> PackedInk:
    """Return `ink` slanted, stretched, rotated and warped, sometimes with strokes joined, cut or reversed."""
    points, counts = ink
    height = np.ptp(points[:, 1]) or 1.0
    points = (points - points[0]) / height
    frequencies = [[rng.gauss(0, deviation) for deviation in (1, 3.5, 3.5, 1)] for _ in range(2)]
    waves = np.sin(points @ frequencies + [rng.uniform(0, 7) for _ in range(4)])
    points = points + waves @ [[0.06, 0], [0.03, 0], [0, 0.03], [0, 0.05]]
    rotation = rng.gauss(0, 0.1) / max(1.0, np.ptp(points[:, 0]) / 2)
    points = points @ [[rng.lognormvariate(0, 0.17), rotation], [rng.gauss(0, 0.2) - rotation, 1]]
    if rng.random() < 0.5:
        points += np.repeat([(rng.gauss(0, 0.035), rng.gauss(0, 0.025)) for _ in counts], counts, axis=0)
    variant = rng.random()
    if variant < 0.1:
        return _join_strokes(PackedInk(points, counts), rng)
    if variant < 0.2:
        cuts = {rng.randrange(len(points)) for _ in range(1 + len(points) // 40)}
        edges = sorted({0, *cuts, *np.cumsum(counts).tolist()})
        counts = np.diff(edges)
    if 0.16 < variant < 0.22:
        strokes = np.split(points, np.cumsum(counts)[:-1])
        return pack_strokes([stroke[:: rng.choice((1, -1))] for stroke in strokes])
    return PackedInk(points, counts)


def _join_strokes(ink: PackedInk, rng: random.Random) -> PackedInk:
    """Omit some of the pen lifts that span a short distance. The ink's height is about 1."""
    ends = np.cumsum(ink.counts)
    jumps = np.hypot(*(ink.points[ends[:-1]] - ink.points[ends[:-1] - 1]).T)
    is_kept = [jump > rng.uniform(0, 0.6) for jump in jumps]
    return PackedInk(ink.points, np.diff(ends[[*is_kept, True]], prepend=0))


def _normalize_glyph(sample: Sample) -> PackedInk | None:
    """Return a character or word in typographic coordinates (y down), or None if it is implausible."""
    points = sample.ink.points - sample.ink.points.min(axis=0)
    width, height = points.max(axis=0)
    if sample.text in _HORIZONTAL_EXTENTS:
        center, size = _HORIZONTAL_EXTENTS[sample.text]
        return PackedInk(
            (points - (0, height / 2)) * size / max(width, height, 1) - (0, center), sample.ink.counts
        )
    if not height or width > 2.5 * height * len(sample.text):
        return None
    top = ASCENDER_HEIGHT if _ASCENDER.search(sample.text) else 1.4 if re.search("[ij]", sample.text) else 1
    bottom, top = _VERTICAL_EXTENTS.get(sample.text, (-0.75 if _DESCENDER.search(sample.text) else 0, top))
    if sample.text == "i" and len(sample.ink.counts) == 1:
        top = 1
    return PackedInk(points * (top - bottom) / height - (0, top), sample.ink.counts)


def _generate_omega(rng: random.Random) -> PackedInk:
    """Return an ohm sign, which no data set has: an open ellipse between two feet."""
    opening, radius = rng.uniform(0.3, 1.1), rng.uniform(0.65, 1.15)
    angles = np.linspace(opening, 2 * np.pi - opening * rng.uniform(0.8, 1.2), 16)
    arc = np.stack([-radius * np.sin(angles), np.cos(angles)], axis=1)
    baseline = arc[0, 1] + rng.uniform(0.05, 0.5)
    left_foot, right_foot = (
        [
            (x + side * rng.uniform(0.5, 1.1), baseline + rng.gauss(0, 0.1)),
            (x - side * rng.uniform(0, 0.15), baseline),
        ]
        for x, side in ((arc[0, 0], -1), (arc[-1, 0], 1))
    )
    return pack_strokes([50 * np.concatenate([left_foot, arc, right_foot[::-1]])])


def _generate_delta(rng: random.Random) -> PackedInk:
    """Return a triangle in one to three strokes, to add to the few real capital deltas."""
    corners = [(rng.gauss(0, 0.12), -1.0), (-0.55, 0.0), (0.55, 0.0)]
    rng.shuffle(corners)
    outline = np.array([(x + rng.gauss(0, 0.06), y + rng.gauss(0, 0.05)) for x, y in (*corners, corners[0])])
    cuts = [0, *rng.choice(((), (), (1,), (2,), (1, 2))), 3]
    return pack_strokes([50 * outline[first : last + 1] for first, last in pairwise(cuts)])


def _generate_mu(rng: random.Random) -> PackedInk:
    """Return a micro sign in one stroke, to add to the few real ones."""
    outline = [
        (-0.15, 0.8),
        (0, -0.1),
        (0.1, -1),
        (0.1, -0.4),
        (0.2, -0.1),
        (0.4, 0),
        (0.65, -0.2),
        (0.8, -1),
        (0.8, -0.3),
        (0.9, -0.05),
        (1.1, 0),
    ]
    return pack_strokes(
        [50 * np.array([(x + rng.gauss(0, 0.04), y + rng.gauss(0, 0.05)) for x, y in outline])]
    )
