"""Read labels: split them into lines, run the network, and decode each line."""

import heapq
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.models.handwriting.alphabet import CHARACTER_INDEX
from inklogic.models.handwriting.decoding import BEAM_WIDTH, Hypothesis, score_texts, search_beam
from inklogic.models.handwriting.features import extract_features, pack_strokes
from inklogic.models.handwriting.language_model import LanguageModel
from inklogic.models.handwriting.layout import FRACTION_BAR, segment_label
from inklogic.models.handwriting.network import CtcNetwork

NETWORK_PATH = Path(__file__).with_name("network.npz")
TRACED_NETWORK_PATH = Path(__file__).with_name("traced_network.npz")
LANGUAGE_MODEL_PATH = Path(__file__).with_name("english.npz")
_REDUNDANT_BRACKETS = re.compile(r"(?<!sqrt)\((\d+|\w)\)(?=/)|(?<=/)\((\d+|\w)\)")


class DecodedLabel(NamedTuple):
    """A label's hypotheses, best first, and its segments: literal text or a line's probabilities."""

    hypotheses: list[Hypothesis]
    segments: list[str | Floats]


@dataclass(frozen=True)
class HandwritingModel:
    """The network and the language model."""

    network: CtcNetwork
    language_model: LanguageModel

    def decode_labels(self, labels: Sequence[Sequence[Floats]]) -> list[DecodedLabel]:
        """Decode each label, a non-empty sequence of strokes. All lines share the network's batches."""
        layouts = [segment_label(strokes) for strokes in labels]
        lines = [
            extract_features(pack_strokes([strokes[index] for index in segment]))
            for strokes, layout in zip(labels, layouts, strict=True)
            for segment in layout
            if not isinstance(segment, str)
        ]
        outputs = iter(self.network.predict_proba(lines))
        labels_segments = [
            [part if isinstance(part, str) else next(outputs) for part in layout] for layout in layouts
        ]
        return [DecodedLabel(self.search_label(segments), segments) for segments in labels_segments]

    def search_label(
        self, segments: Sequence[str | Floats], characters: Collection[str] | None = None
    ) -> list[Hypothesis]:
        """Return the best combinations of the segments' hypotheses, optionally using only `characters`."""
        combined = [Hypothesis("", 0.0)]
        for segment in segments:
            if isinstance(segment, str):
                options = [Hypothesis(segment, 0.0)]
            else:
                options = search_beam(segment, self.language_model, characters) or [Hypothesis("", 0.0)]
            pairs = (
                Hypothesis(text + option.text, score + option.score)
                for text, score in combined
                for option in options
            )
            combined = heapq.nlargest(BEAM_WIDTH, pairs, key=lambda hypothesis: hypothesis.score)
        if any(isinstance(segment, str) and segment == FRACTION_BAR for segment in segments):
            combined = [Hypothesis(_REDUNDANT_BRACKETS.sub(r"\1\2", text), score) for text, score in combined]
        return [Hypothesis(text.strip(), score) for text, score in combined if text.strip()]

    def score_words(self, label: DecodedLabel, words: Collection[str]) -> list[Hypothesis]:
        """Score each of `words` as the whole of a one-line `label`, in each usual letter case."""
        variants = {
            variant for word in words for variant in (word, word.lower(), word.capitalize(), word.upper())
        }
        texts = sorted(
            text for text in variants if text and all(character in CHARACTER_INDEX for character in text)
        )
        line, *others = label.segments
        if others or isinstance(line, str) or not texts:
            return []
        return score_texts(line, self.language_model, texts)


@cache
def load_model(is_traced: bool = False) -> HandwritingModel:
    """Return the bundled model for pen strokes, or that for strokes traced from an image."""
    network_path = TRACED_NETWORK_PATH if is_traced else NETWORK_PATH
    with np.load(network_path) as weights:
        return HandwritingModel(CtcNetwork(weights), _load_language_model())


@cache
def _load_language_model() -> LanguageModel:
    with np.load(LANGUAGE_MODEL_PATH) as arrays:
        return LanguageModel(arrays)
