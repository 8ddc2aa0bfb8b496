"""Mix the sources of training samples, and group them into batches of similar length."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from inklogic.core.arrays import Floats
from inklogic.learning.training.handwriting_model.datasets import HandwritingCorpus, Sample
from inklogic.learning.training.handwriting_model.synthesis import LineComposer, distort_ink
from inklogic.learning.training.handwriting_model.texts import TextGenerator
from inklogic.learning.training.handwriting_model.tracing import trace_sample
from inklogic.models.handwriting.features import extract_features

FRAMES_PER_BATCH = 2000
MAX_FRAME_COUNT = 130
POOL_SIZE = 3000
NEW_TRACED_COUNT = 1000  # in each pool; the rest are reused, since tracing is slower than a training step


class LineExample(NamedTuple):
    """The network's input for one line, and the expected text."""

    frames: Floats
    text: str
    is_case_known: bool = True


def generate_batches(
    corpus: HandwritingCorpus, rng: random.Random, is_traced: bool
) -> Iterator[list[LineExample]]:
    """Yield batches of about FRAMES_PER_BATCH frames of newly distorted samples, without end."""
    composer = LineComposer(corpus, rng)
    texts = TextGenerator(
        sorted({sample.text for sample in corpus.words if sample.text.islower() and len(sample.text) <= 6}),
        rng,
    )
    characters = [sample for sample in corpus.characters if sample.text.isalnum()]
    weights: dict[Callable[[], Sample], float] = {
        lambda: rng.choice(corpus.words): 52,
        lambda: composer.compose_line(texts.generate_text()): 27,
        lambda: rng.choice(characters): 9,
        lambda: rng.choice(corpus.expressions): 5,
        lambda: rng.choice(corpus.diagram_labels): 7,
    }
    traced: list[Sample] = []
    while True:
        count = NEW_TRACED_COUNT if is_traced else POOL_SIZE
        samples = [source() for source in rng.choices(list(weights), list(weights.values()), k=count)]
        if is_traced:
            reused = rng.sample(traced, min(len(traced), POOL_SIZE - count))
            traced += [trace_sample(sample, rng) for sample in samples]
            samples = reused + traced[-count:]
        examples = [
            LineExample(extract_features(distort_ink(sample.ink, rng)), sample.text, sample.is_case_known)
            for sample in samples
        ]
        batches = group_by_length([example for example in examples if len(example.frames) <= MAX_FRAME_COUNT])
        rng.shuffle(batches)
        yield from batches


def group_by_length(examples: list[LineExample]) -> list[list[LineExample]]:
    """Sort `examples` by frame count, and cut them into batches of at most FRAMES_PER_BATCH padded frames."""
    batches: list[list[LineExample]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.frames)):
        if batches[-1] and (len(batches[-1]) + 1) * len(example.frames) > FRAMES_PER_BATCH:
            batches.append([])
        batches[-1].append(example)
    return batches
