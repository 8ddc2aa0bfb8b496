"""Fits the classifier behind `--domain auto` on labeled sketches of each domain."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from inklogic.core.arrays import Floats, rotation_matrix
from inklogic.core.sketch import LabeledSketch
from inklogic.geometry.primitives.page import Page, estimate_unit
from inklogic.language.domain import load_domain
from inklogic.models.domain_classifier import DomainClassifier, measure_stroke_features

VARIANTS_PER_DOMAIN = 300
STROKES_PER_VARIANT = 24
HIDDEN_SIZE, EPOCH_COUNT, WEIGHT_DECAY = 64, 15, 0.05


def fit_domain_classifier(examples: Mapping[str, Sequence[LabeledSketch]], seed: int = 0) -> DomainClassifier:
    """Return a classifier over the keys of `examples`, which are domain names. Domains weigh equally."""
    random, names = np.random.default_rng(seed), sorted(examples)
    blocks = [np.concatenate(list(_sample_features(name, examples[name], random))) for name in names]
    features, labels = np.concatenate(blocks), np.repeat(np.arange(len(names)), list(map(len, blocks)))
    mean, scale = features.mean(axis=0), features.std(axis=0)
    network = MLPClassifier((HIDDEN_SIZE,), alpha=WEIGHT_DECAY, max_iter=EPOCH_COUNT, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((features - mean) / scale, labels)
    weights = network.coefs_[0] / scale[:, None]
    return DomainClassifier(
        names,
        np.vstack([weights, network.intercepts_[0] - mean @ weights]),
        np.vstack([network.coefs_[1], network.intercepts_[1]]),
    )


def _sample_features(
    name: str, examples: Sequence[LabeledSketch], random: np.random.Generator
) -> Iterator[Floats]:
    """Yield features of stretched, turned and mirrored variants. Some have their handwriting removed."""
    writing = load_domain(name).writing
    for index in range(VARIANTS_PER_DOMAIN):
        example = examples[index % len(examples)]
        text = [symbol for symbol in example.symbols if writing and symbol.label == writing.label]
        removed = {span.stroke for symbol in text for span in symbol.ink} if random.random() < 0.3 else set()
        stretch = np.diag([random.choice([1, 1, -1]) * random.lognormal(0, 0.15), 1])
        matrix = stretch @ rotation_matrix(random.normal(0, 0.05))
        strokes = [
            stroke[:, :2] @ matrix
            for number, stroke in enumerate(example.sketch.strokes)
            if number not in removed
        ]
        sketch = replace(example.sketch, strokes=tuple(strokes), pens=())
        if page := Page.from_sketch(sketch, estimate_unit(strokes) * random.lognormal(0, 0.12)):
            features = measure_stroke_features(page)
            yield features[random.integers(len(features), size=STROKES_PER_VARIANT)]
