"""Similarity of drawings to the examples of each form."""

from collections.abc import Callable, Sequence
from functools import cache
from math import isqrt
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.language.directories import read_example
from inklogic.language.domain import Domain, cache_per_domain
from inklogic.language.forms import Form
from inklogic.language.syntax import Example
from inklogic.matching.embedding.drawings import Drawings, build_rotations
from inklogic.matching.embedding.encoder import Embeddings, encode_drawings
from inklogic.matching.embedding.outlines import build_outlines

ROTATION_COUNT = 24
REFINED_EXAMPLE_COUNT = 6
WHOLE_WEIGHT, PATCH_WEIGHT, OUTLINE_WEIGHT = 0.3, 0.4, 0.6
NO_EXAMPLE = -np.inf


class CoarseMatch(NamedTuple):
    """Drawings compared with the examples by their whole-image embeddings; a row for each drawing."""

    drawings: Drawings
    patches: Floats
    views: Ints  # the most similar rotation of each example
    similarity: Floats  # its cosine similarity

    def take(self, indices: Ints) -> CoarseMatch:
        return CoarseMatch(self.drawings.take(indices), *(array[indices] for array in self[1:]))


class Prototypes:
    """The examples of `forms`, embedded in every rotation that their form allows."""

    def __init__(self, forms: Sequence[Form], read_strokes: Callable[[Example], Sequence[Floats]]) -> None:
        self.count = len(forms)
        form_examples = [(index, example) for index, form in enumerate(forms) for example in form.examples]
        self.form_of = np.array([index for index, _ in form_examples], dtype=int)
        if not form_examples:
            return
        counts = np.array(
            [ROTATION_COUNT if forms[index].is_rotation_invariant else 1 for index in self.form_of]
        )
        matrices = [
            build_rotations(np.arange(count) * 2 * np.pi / count)
            * [-1 if forms[index].is_mirror_image else 1, 1]
            for index, count in zip(self.form_of, counts, strict=True)
        ]
        examples = Drawings.from_strokes([read_strokes(example) for _, example in form_examples])
        self.views = examples.take(np.repeat(np.arange(len(form_examples)), counts)).transform(
            np.concatenate(matrices)
        )
        self.views_of = (np.cumsum(counts) - counts)[:, None] + np.arange(counts.max()) % counts[:, None]
        self.embeddings: Embeddings = encode_drawings(self.views)
        self.outlines = build_outlines(self.views)

    def compute_similarity(self, drawings: Drawings) -> Floats:
        """Return similarities shaped (drawing, form): 1 for an identical drawing, or NO_EXAMPLE."""
        if not len(self.form_of):
            return np.full((drawings.drawing_count, self.count), NO_EXAMPLE)
        return self.refine_similarity(self.match_coarsely(drawings))

    def match_coarsely(self, drawings: Drawings) -> CoarseMatch:
        embeddings = encode_drawings(drawings)
        view_similarity = (embeddings.whole @ self.embeddings.whole.T)[:, self.views_of]
        views = self.views_of[np.arange(len(self.views_of)), view_similarity.argmax(axis=2)]
        return CoarseMatch(drawings, embeddings.patches, views, view_similarity.max(axis=2))

    def refine_similarity(self, coarse: CoarseMatch) -> Floats:
        """Return similarities shaped (drawing, form).

        Patches and outlines are compared only for the nearest examples; the others get the worst of those
        distances.
        """
        nearest = np.argsort(-coarse.similarity, axis=1, kind="stable")[:, :REFINED_EXAMPLE_COUNT]
        rows, views = (
            np.indices(nearest.shape)[0].ravel(),
            np.take_along_axis(coarse.views, nearest, 1).ravel(),
        )
        patches = 1 - _compute_patch_similarity(coarse.patches[rows], self.embeddings.patches[views])
        outlines = self.outlines.take(views).measure_distances(build_outlines(coarse.drawings).take(rows))
        distances = (PATCH_WEIGHT * patches + OUTLINE_WEIGHT * outlines).reshape(nearest.shape)
        detail = np.repeat(distances.max(axis=1, keepdims=True), len(self.form_of), axis=1)
        np.put_along_axis(detail, nearest, distances, axis=1)
        similarity = np.full((len(detail), self.count), NO_EXAMPLE)
        forms, firsts = np.unique(self.form_of, return_index=True)
        similarity[:, forms] = np.maximum.reduceat(
            1 - WHOLE_WEIGHT * (1 - coarse.similarity) - detail, firsts, 1
        )
        return similarity


@cache
def _compute_patch_distances(patches: int) -> Floats:
    side = isqrt(patches)
    positions = np.indices((side, side), dtype=np.float32).reshape(2, -1) / side
    squares: Floats = ((positions[:, None] - positions[..., None]) ** 2).sum(axis=0)
    return squares


def _compute_patch_similarity(first: Floats, second: Floats) -> Floats:
    """Return the mean similarity of each patch to the best nearby patch of the other drawing."""
    scores = first @ second.transpose(0, 2, 1) - _compute_patch_distances(first.shape[1])
    mean: Floats = (scores.max(axis=1) + scores.max(axis=2)).mean(axis=1) / 2
    return mean


@cache_per_domain
def get_prototypes(domain: Domain) -> Prototypes:
    """Return the embeddings of the examples of `domain`."""
    return Prototypes(domain.forms, read_example)
