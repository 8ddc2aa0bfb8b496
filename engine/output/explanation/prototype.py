"""Finds the prototype of a label that is most similar to some ink."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from inklogic.core.arrays import EPSILON, Floats
from inklogic.core.errors import InklogicError
from inklogic.core.resampling import resample_path
from inklogic.core.sketch import Span
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.language.directories import read_example
from inklogic.language.domain import Domain
from inklogic.language.forms import Form
from inklogic.language.syntax import Example
from inklogic.matching.embedding.drawings import Drawings
from inklogic.matching.embedding.prototypes import Prototypes
from inklogic.matching.synthesis import synthesize_strokes
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.wording import phrase_label
from inklogic.recognition.interpretation.scene import Scene

MAX_SYNTHESIZED_FORMS = 2  # each takes up to a second
MAX_LABELED, MAX_EXAMPLE_FILES = 20, 20
POINT_SPACING = 0.03  # in the unit square


def describe_prototype(scene: Scene, label: str, ink: tuple[Span, ...]) -> list[Remark]:
    """Return a sentence with the prototype of `label` that is most similar to `ink`.

    It is empty for a label without a fixed shape: a link, text or a wire.
    """
    domain, sketch = scene.domain, scene.fragments.page.zones.sketch
    strokes = sketch.get_paths(ink)
    if (
        label not in domain.shape_labels
        or label in domain.links
        or not np.ptp(np.concatenate(strokes), axis=0).any()
    ):
        return []
    drawings, prototypes = _load_prototypes(domain, label)
    similarities = prototypes.compute_similarity(Drawings.from_strokes([strokes]))[0]
    origin, paths = drawings[int(similarities.argmax())]
    text = f"The most similar prototype of {phrase_label(label, domain)} is {origin}"
    return [Remark(f"{text} ({max(similarities.max(), 0):.0%} similar):", ink, paths=_normalize_paths(paths))]


@lru_cache(maxsize=64)
def _load_prototypes(domain: Domain, label: str) -> tuple[list[tuple[str, Sequence[Floats]]], Prototypes]:
    """Return the origin and strokes of each prototype of `label`, and their embeddings.

    They are its taught drawings; or else its labeled symbols in examples/; or else drawings of its rule.
    """
    forms = [form for form in domain.forms if form.label == label]
    found: list[tuple[Form, str, Sequence[Floats]]] = [
        (form, f"the taught drawing {example.file}", read_example(example))
        for form in forms
        for example in form.examples
    ]
    found = found or [
        (forms[0], *drawing) for drawing in islice(_find_labeled_symbols(domain, label), MAX_LABELED)
    ]
    found = found or [
        (form, "drawn from its rule", synthesize_strokes(form)) for form in forms[:MAX_SYNTHESIZED_FORMS]
    ]
    single = [
        replace(form, examples=(Example(form.source, str(index)),))
        for index, (form, _, _) in enumerate(found)
    ]
    return [(origin, strokes) for _, origin, strokes in found], Prototypes(
        single, lambda example: found[int(example.file)][2]
    )


def _find_labeled_symbols(domain: Domain, label: str) -> Iterator[tuple[str, list[Floats]]]:
    files = [file for directory in domain.directories for file in sorted(directory.glob("examples/*.inkml"))]
    for file in files[:MAX_EXAMPLE_FILES]:
        with suppress(InklogicError):  # a sample that does not load is no reason to refuse the question
            page = read_labeled(file)
            for symbol in page.symbols:
                if symbol.label == label and (strokes := page.sketch.get_paths(symbol.ink)):
                    yield f"one in examples/{file.name}", strokes


def _normalize_paths(paths: Sequence[Floats]) -> tuple[tuple[tuple[float, float], ...], ...]:
    points = np.concatenate(paths)[:, :2]
    corner, size = points.min(axis=0), np.ptp(points, axis=0).max() + EPSILON
    resampled = (
        resample_path((path[:, :2] - corner) / size, lambda length: int(length / POINT_SPACING) + 2)
        for path in paths
    )
    return tuple(tuple((x, y) for x, y in path.round(3).tolist()) for path in resampled)
