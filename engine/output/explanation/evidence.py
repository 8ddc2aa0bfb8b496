"""States what the learned models say about some ink."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inklogic.language.english import join_phrases
from inklogic.output.explanation.wording import format_probability, phrase_label
from inklogic.recognition.interpretation.scene import Scene


class Scores(NamedTuple):
    """What the evidence other than the shape rules says of two labels."""

    source: str  # in English
    clause: str
    favors_first: bool | None  # None unless both have a score of the same kind

    def phrase(self, verb: str) -> str:
        return f"{self.source} {verb}: {self.clause}"


def compare_scores(
    scene: Scene, ink: frozenset[int], options: Sequence[tuple[str, int | None]]
) -> Scores | None:
    """Return the scores on `ink` of two options, each a label and its candidate. None if neither has one."""
    probabilities, similarities, phrases = [], [], []
    for label, index in options:
        match = scene.candidates[index].match if index is not None else None
        if match and match.whole and (similarity := match.whole.similarity) is not None:
            similarities.append(similarity)
            phrases.append(f"{max(similarity, 0):.0%} similar to the taught {label}")
        elif (probability := _get_probability(scene, ink, label, index)) is not None:
            probabilities.append(probability)
            phrases.append(
                f"{format_probability(probability)} likely to be {phrase_label(label, scene.domain)}"
            )
    source = "the learned model" if scene.parameters else "the base model"
    comparable = max(probabilities, similarities, key=len)
    return (
        Scores(
            "learned similarity" if similarities else source,
            f"this ink is {join_phrases(phrases)}",
            comparable[0] > comparable[1] if len(comparable) == 2 else None,
        )
        if phrases
        else None
    )


def _get_probability(scene: Scene, ink: frozenset[int], label: str, index: int | None) -> float | None:
    domain, predictions, fragments = scene.domain, scene.predictions, scene.fragments
    if domain.writing and label == domain.writing.label:
        return float(predictions.evidence.get_writing_probabilities(fragments.strokes(ink)).mean())
    if domain.wiring and label == domain.wiring.label:
        if predictions.wire_probabilities is None:
            return None
        indices = sorted(ink)
        return float(
            np.average(predictions.wire_probabilities[indices], weights=fragments.lengths[indices] + 1e-6)
        )
    if index is not None and (appearance := scene.appearances[index]).label_probability is not None:
        has_match = scene.candidates[index].match is not None  # the scorer is not trusted on an unfitted form
        return appearance.label_probability if appearance.is_fitted_form or not has_match else None
    if predictions.parts and label in predictions.parts.labels:
        pooled = predictions.parts.pool_probabilities([ink], fragments)[0]
        return float(pooled[predictions.parts.labels.index(label)])
    return None
