"""CTC prefix beam search (Hannun et al. 2014) with a language model."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.models.handwriting.alphabet import ALPHABET, BLANK, CHARACTER_INDEX
from inklogic.models.handwriting.language_model import INITIAL_STATE, LanguageModel

BEAM_WIDTH = 16
BEAM_RATIO = 3e-5
"""A prefix is dropped when its probability is below this fraction of the best prefix's."""
MIN_CHARACTER_PROBABILITY = 0.0005
MAX_CHARACTERS_PER_FRAME = 8
LANGUAGE_MODEL_WEIGHT = 0.8
CHARACTER_BONUS = 3.5
"""Multiplies a hypothesis's probability once for each character, against the prior's bias to short texts."""


class Hypothesis(NamedTuple):
    """A text and its score: the network's log probability plus the weighted log prior."""

    text: str
    score: float


def search_beam(
    probabilities: Floats, language_model: LanguageModel, characters: Collection[str] | None = None
) -> list[Hypothesis]:
    """Return the most probable non-empty texts of one line, best first.

    `probabilities` is the network's (frame_count, len(ALPHABET) + 1) output. If `characters` is given, the
    texts use only those.
    """
    advance_state = language_model.advance_state
    # Each prefix has two probabilities: of the paths that end in a blank, and in its last character.
    beam: dict[str, tuple[float, float]] = {"": (1.0, 0.0)}
    states = {"": INITIAL_STATE}
    log_scale = 0.0
    for blank, candidates in _list_candidates(probabilities, characters):
        if not candidates:
            beam = {text: (in_blank + in_character, 0.0) for text, (in_blank, in_character) in beam.items()}
            log_scale += math.log(blank)
            continue
        blanks = {text: (in_blank + in_character) * blank for text, (in_blank, in_character) in beam.items()}
        totals = blanks.copy()
        for text, (in_blank, in_character) in beam.items():
            state = states[text]
            for character, probability in candidates:
                if text.endswith(character):
                    totals[text] += in_character * probability
                    probability *= in_blank
                else:
                    probability *= in_blank + in_character
                if probability > BEAM_RATIO * MIN_CHARACTER_PROBABILITY:
                    prior, states[extended := text + character] = advance_state(state, character)
                    probability *= prior**LANGUAGE_MODEL_WEIGHT * CHARACTER_BONUS
                    totals[extended] = totals.get(extended, 0.0) + probability
        best_texts = sorted(totals, key=totals.__getitem__, reverse=True)[:BEAM_WIDTH]
        best = totals[best_texts[0]]
        log_scale += math.log(best)
        beam = {
            text: ((in_blank := blanks.get(text, 0.0)) / best, (totals[text] - in_blank) / best)
            for text in best_texts
            if totals[text] > BEAM_RATIO * best
        }
    hypotheses = [
        Hypothesis(
            text.strip(),
            log_scale + math.log(sum(parts) * advance_state(states[text], "")[0] ** LANGUAGE_MODEL_WEIGHT),
        )
        for text, parts in beam.items()
        if text.strip()
    ]
    return sorted(hypotheses, key=lambda hypothesis: -hypothesis.score)


def score_texts(probabilities: Floats, language_model: LanguageModel, texts: list[str]) -> list[Hypothesis]:
    """Score non-empty `texts` over ALPHABET by the CTC forward algorithm, as `search_beam` would."""
    labels = np.full((len(texts), 2 * max(map(len, texts)) + 1), BLANK)
    for row, text in zip(labels, texts, strict=True):
        row[1 : 2 * len(text) : 2] = [CHARACTER_INDEX[character] for character in text]
    can_skip = labels[:, 2:] != labels[:, :-2]
    forward = np.zeros(labels.shape)
    forward[:, 0] = 1
    for emissions in probabilities[:, labels]:
        reached = forward.copy()
        reached[:, 1:] += forward[:, :-1]
        reached[:, 2:] += forward[:, :-2] * can_skip
        forward = reached * emissions
    return [
        Hypothesis(text, math.log(likelihood) + compute_log_prior(text, language_model))
        for text, row in zip(texts, forward.tolist(), strict=True)
        if (likelihood := row[2 * len(text) - 1] + row[2 * len(text)]) > 0
    ]


def compute_log_prior(text: str, language_model: LanguageModel) -> float:
    """Return the language model's part of the score of `text`."""
    state, log_prior = INITIAL_STATE, 0.0
    for character in (*text, ""):
        probability, state = language_model.advance_state(state, character)
        log_prior += math.log(probability)
    return LANGUAGE_MODEL_WEIGHT * log_prior + len(text) * math.log(CHARACTER_BONUS)


def _list_candidates(
    probabilities: Floats, characters: Collection[str] | None
) -> list[tuple[float, list[tuple[str, float]]]]:
    """Return each frame's blank probability, and the characters that are probable enough to try in it."""
    blanks = np.maximum(probabilities[:, BLANK], 1e-30)
    scores = probabilities[:, 1:]
    if characters is not None:
        scores = scores * np.array([character in characters for character in ALPHABET])
    thresholds = MIN_CHARACTER_PROBABILITY * np.maximum(blanks, scores.max(axis=1))
    frames, indices = np.nonzero(scores > thresholds[:, None])
    candidates: list[list[tuple[str, float]]] = [[] for _ in blanks]
    for probability, frame, index in sorted(
        zip(scores[frames, indices].tolist(), frames.tolist(), indices.tolist(), strict=True), reverse=True
    ):
        if len(candidates[frame]) < MAX_CHARACTERS_PER_FRAME:
            candidates[frame].append((ALPHABET[index], probability))
    return list(zip(blanks.tolist(), candidates, strict=True))
