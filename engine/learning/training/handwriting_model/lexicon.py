"""Build the language model's arrays.

python -m inklogic.learning.training.handwriting_model.lexicon OUTPUT.npz

The words and their frequencies come from the `wordfreq` package by Robyn Speer, whose data is CC BY-SA 4.0.
"""

import argparse
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
lazy import wordfreq

from inklogic.core.arrays import Floats
from inklogic.models.handwriting.language_model import NGRAM_ORDER, NGRAM_STEPS_PER_NAT, SYMBOL_COUNT

WORD_COUNT = 250_000
MAX_RANK_BY_LENGTH = {1: 20, 2: 3_000, 3: 15_000, 4: 50_000, 5: 120_000}
"""Rare short entries are mostly abbreviations, which would make almost any short misreading a word."""
BACKOFF_COUNT = 8


def build_language_model(frequencies: Mapping[str, float]) -> dict[str, Floats]:
    """Return the arrays that `LanguageModel` takes, from the relative `frequencies` of words."""
    ranked = [
        word
        for word in sorted(frequencies, key=lambda word: -frequencies[word])
        if word.isascii() and word.isalpha()
    ]
    words = sorted(
        word for rank, word in enumerate(ranked) if rank < MAX_RANK_BY_LENGTH.get(len(word), WORD_COUNT)
    )
    return {
        "words": np.frombuffer(" ".join(words).encode(), dtype=np.uint8),
        "centibels": np.array(
            [round(-100 * math.log10(frequencies[word])) for word in words], dtype=np.uint16
        ),
        "ngram_costs": np.rint(-NGRAM_STEPS_PER_NAT * np.log(_fit_ngrams(words)))
        .clip(0, 255)
        .astype(np.uint8),
    }


def _fit_ngrams(words: Sequence[str]) -> Floats:
    """Return P(letter | preceding letters) over distinct words, smoothed towards each shorter context."""
    counts = np.zeros((SYMBOL_COUNT,) * NGRAM_ORDER)
    for word in words:
        symbols = [*[0] * (NGRAM_ORDER - 1), *(ord(letter) - ord("a") + 1 for letter in word), 0]
        for start in range(len(word) + 1):
            counts[*symbols[start : start + NGRAM_ORDER]] += 1
    probabilities: Floats = np.full(SYMBOL_COUNT, 1 / SYMBOL_COUNT)
    for order in range(1, NGRAM_ORDER + 1):
        marginal = counts.sum(axis=tuple(range(NGRAM_ORDER - order)))
        probabilities = (marginal + BACKOFF_COUNT * probabilities) / (
            marginal.sum(axis=-1, keepdims=True) + BACKOFF_COUNT
        )
    smoothed: Floats = 0.98 * probabilities + 0.02 / SYMBOL_COUNT
    return smoothed


def main() -> None:
    """Write the English language model to the path on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the .npz file to write")
    arrays = build_language_model(wordfreq.get_frequency_dict("en", "large"))
    np.savez_compressed(parser.parse_args().output, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
