"""The training configuration, and the assignment of sketches to folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inklogic.core.errors import InklogicError
from inklogic.core.sketch import LabeledSketch
from inklogic.language.domain import Domain
from inklogic.learning.training.augmentation.attachments import Attachment, collect_attachments
from inklogic.learning.training.augmentation.handwriting import Handwriting
from inklogic.learning.training.augmentation.rare_links import LinkPattern
from inklogic.models.evidence.parameters import LINK, NODE, PART, Parameters, hash_writer

FOLD_COUNT = 3
MIN_LABEL_EXAMPLES = 5
# A stage processes about this many pages or strokes, whichever is less, which bounds its time.
MAX_PAGES, MAX_STROKES = 1100, 90_000
MAX_VARIANTS, MAX_STROKES_PER_SKETCH = 40, 5000  # means over the sketches, with their variants
RARITY_FLOOR = 20  # a label with fewer examples gets no more variants than with this many
MIN_WRITING_FRACTION = 0.5  # of the strokes; below it, handwriting is pasted in


@dataclass(frozen=True)
class TrainingConfig:
    domain: Domain
    seed: int
    texts: Sequence[Handwriting] | None  # handwriting to paste in; None if the ink has enough
    patterns: Sequence[LinkPattern]
    traced_rate: float = 0.25  # the fraction of variants that are rendered and traced
    has_extra_variants: bool = False  # further variants, which only the graph networks are fitted on


class AugmentedSketch(NamedTuple):
    example: LabeledSketch
    is_mirrored: bool = False
    zoom: float = 1.0  # the estimated unit is divided by this


@dataclass(frozen=True)
class TrainingPage:
    example: LabeledSketch
    index: int
    fold: int
    variant_count: int
    row_fraction: float  # of the rows that a scorer is fitted on
    attachments: Sequence[Attachment]  # collected from its fold
    variants: Sequence[AugmentedSketch] = ()  # all stages share them; the first is the unchanged sketch


def assign_folds(examples: Sequence[LabeledSketch], domain: Domain) -> list[TrainingPage]:
    """Return a page for each example. Folds are by writer, or by sketch if there are too few writers.

    Sketches with rare labels get more variants.
    """
    if len(examples) < FOLD_COUNT:
        raise InklogicError(
            f"training needs at least {FOLD_COUNT} labelled sketches; there are {len(examples)}"
        )
    sizes: Counter[str] = Counter()
    for example in examples:
        sizes[example.writer] += len(example.symbols)
    writers = [writer for writer, _ in sizes.most_common()]
    stroke_counts = np.array([len(example.sketch.strokes) for example in examples])
    counts = count_labels(examples)
    rarity = [
        sum(max(counts[symbol.label], RARITY_FLOOR) ** -0.75 for symbol in example.symbols)
        for example in examples
    ]
    weights = np.sqrt(
        np.multiply(rarity, [len({symbol.label for symbol in example.symbols}) for example in examples])
    )
    max_strokes = min(MAX_STROKES, MAX_STROKES_PER_SKETCH * len(examples))
    scale = min(
        MAX_PAGES / weights.sum(), max_strokes / (weights @ stroke_counts), MAX_VARIANTS / weights.mean()
    )
    variant_counts = np.maximum(np.rint(weights * scale), 1).astype(int)
    row_fractions = variant_counts * stroke_counts / (variant_counts @ stroke_counts)
    folds = [
        (writers.index(example.writer) if len(writers) >= FOLD_COUNT else index) % FOLD_COUNT
        for index, example in enumerate(examples)
    ]
    attachments = [
        collect_attachments(
            [example for example, example_fold in zip(examples, folds, strict=True) if example_fold == fold],
            domain,
        )
        for fold in range(FOLD_COUNT)
    ]
    return [
        TrainingPage(
            example,
            index,
            folds[index],
            variant_counts[index],
            row_fractions[index],
            attachments[folds[index]],
        )
        for index, example in enumerate(examples)
    ]


def lacks_writing(domain: Domain, examples: Sequence[LabeledSketch]) -> bool:
    strokes = Counter(symbol.label for example in examples for symbol in example.symbols for _ in symbol.ink)
    return (
        domain.writing is not None and strokes[domain.writing.label] < MIN_WRITING_FRACTION * strokes.total()
    )


def count_labels(examples: Sequence[LabeledSketch]) -> Counter[str]:
    return Counter(symbol.label for example in examples for symbol in example.symbols)


def create_empty_parameters(domain: Domain, pages: Sequence[TrainingPage]) -> Parameters:
    """Return parameters with the labels to fit and no models. Rarer labels are left to their rules."""
    counts = count_labels([page.example for page in pages])
    common = [label for label in sorted(domain.symbol_labels) if counts[label] >= MIN_LABEL_EXAMPLES]
    if not common:
        raise InklogicError(
            f"training needs {MIN_LABEL_EXAMPLES} examples of some symbol; "
            f"the ink has {', '.join(f'{count} {label}' for label, count in counts.most_common())}"
        )
    bulk = [
        label
        for label in domain.bulk_labels
        if counts[label] or (domain.writing and label == domain.writing.label)
    ]
    labels = {
        NODE: tuple(label for label in common if label not in domain.links),
        LINK: tuple(label for label in common if label in domain.links),
        PART: (*common, *bulk),
    }
    forms = {
        label: frozenset(form.fingerprint for form in domain.forms if form.label == label)
        for label in domain.shape_labels
    }
    folds = {hash_writer(page.example.writer): page.fold for page in pages}
    return Parameters(
        {},
        {model: model_labels for model, model_labels in labels.items() if model_labels},
        frozenset(form.fingerprint for form in domain.forms if form.label in common),
        forms,
        folds=folds if len(folds) >= FOLD_COUNT else {},
    )
