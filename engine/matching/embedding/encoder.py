"""Inference of the convolutional encoder, whose embeddings are compared by cosine similarity."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inklogic.core.arrays import EPSILON, Floats
from inklogic.matching.embedding.drawings import Drawings

BUNDLED_ENCODER = Path(__file__).with_name("encoder.npz")
STRIDES = (2, 1, 2, 1, 2)  # of the 3 by 3 convolutions; one dense layer follows
BATCH_SIZE = 64


@cache
def _load_layers(path: Path) -> list[Floats]:
    """Return one matrix for each layer; its last row is the bias."""
    with np.load(path, allow_pickle=False) as arrays:
        return [arrays[f"arr_{index}"].astype(np.float32) for index in range(len(STRIDES) + 1)]


class Embeddings(NamedTuple):
    """Unit vectors, with a row for each drawing."""

    whole: Floats
    patches: Floats  # one for each cell of a square grid, row by row


def encode_drawings(drawings: Drawings, path: Path = BUNDLED_ENCODER) -> Embeddings:
    images, layers = drawings.render_images(), _load_layers(path)
    batches = [
        _run_network(images[start : start + BATCH_SIZE], layers)
        for start in range(0, len(images), BATCH_SIZE)
    ]
    vectors = map(np.concatenate, zip(*batches, strict=True))
    return Embeddings(
        *(array / (np.linalg.norm(array, axis=-1, keepdims=True) + EPSILON) for array in vectors)
    )


def _run_network(images: Floats, layers: list[Floats]) -> Embeddings:
    maps = [images]
    for layer, stride in zip(layers, STRIDES, strict=False):
        padded = np.pad(maps[-1], ((0, 0), (1, 1), (1, 1), (0, 0)))
        windows = sliding_window_view(padded, (3, 3), axis=(1, 2))[:, ::stride, ::stride]
        flat = windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, len(layer) - 1)
        maps.append(np.maximum(flat @ layer[:-1] + layer[-1], 0).reshape(*windows.shape[:3], -1))
    whole = maps[-1].reshape(len(images), -1) @ layers[-1][:-1] + layers[-1][-1]
    return Embeddings(whole, maps[-2].reshape(len(images), -1, maps[-2].shape[-1]))
