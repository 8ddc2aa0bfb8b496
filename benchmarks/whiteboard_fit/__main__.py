"""Fits the whiteboard domain: python -m benchmarks.whiteboard_fit pen|traced INK_DIRECTORY [OUTPUT_DIRECTORY]

It uses generated pages, and the training writers' flow charts and family trees with each label renamed to
the shape that it looks like. `pen` writes parameters.npz, and `traced` writes traced_parameters.npz.
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.scans import label_scans
from benchmarks.whiteboard_fit.pages import compose_page
from inklogic import load_domain
from inklogic.core.files import write_atomically
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.learning.training.augmentation.drawing_style import vary_strokes
from inklogic.learning.training.augmentation.excerpts import select_excerpt
from inklogic.learning.training.augmentation.jitter import jitter_strokes
from inklogic.learning.training.augmentation.pen_lifts import join_symbol_strokes
from inklogic.learning.training.augmentation.straightening import straighten_strokes
from inklogic.learning.training.augmentation.tracing import trace_example
from inklogic.learning.training.base_model.corpus import load_corpus
from inklogic.learning.training.dataset import AugmentedSketch, TrainingConfig, TrainingPage, assign_folds
from inklogic.learning.training.stages import fit_parameters
from inklogic.learning.training.variants import LOG_ZOOM_STD, generate_variants
from inklogic.models.evidence.parameter_file import serialize_parameters
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME, TRACED_PARAMETERS_FILE_NAME

SEED = 1
GENERATED_GROUP_COUNT, GENERATED_VARIANT_COUNT = 300, 4
NODE_SIZE = 100  # of a generated page, in its coordinates
# Each pair is for pen ink and for traced ink.
PROCESS_RATES = 0.2, 0.6
VARIANT_COUNTS = {"flowchart": (4, 1), "family_tree": (6, 3)}
SHAPE_BY_LABEL = {
    "process": "rectangle", "male": "rectangle", "data": "parallelogram", "decision": "diamond",
    "terminator": "ellipse", "connection": "circle", "female": "circle", "arrow": "arrow",
    "child_link": "arrow", "marriage": "line", "divorce": "line", "text": "text",
}  # fmt: skip
MAX_SQUARE_ASPECT, MAX_FEMALE_CIRCLE_ASPECT = 1.22, 1.35
MAX_ELLIPSE_FILL = 0.85  # of its bounding rectangle; an ellipse fills 0.79


def select_shape(symbol, sketch):
    """Return the whiteboard's label for a symbol of another domain."""
    shape = SHAPE_BY_LABEL[symbol.label]
    hull = cv2.convexHull(np.vstack(sketch.get_paths(symbol.ink), dtype=np.float32))
    short, long = sorted(cv2.minAreaRect(hull)[1])
    if shape == "rectangle" and long < MAX_SQUARE_ASPECT * short:
        return "square"
    if symbol.label == "female" and long > MAX_FEMALE_CIRCLE_ASPECT * short:
        return "ellipse"
    if shape == "ellipse" and cv2.contourArea(hull) > MAX_ELLIPSE_FILL * short * long:
        return "rounded_rectangle"
    return shape


def rename_labels(variant):
    """Return `variant` with the whiteboard's labels. Doodles lose theirs, since many of them are polygons."""
    sketch = variant.example.sketch
    symbols = tuple(
        replace(symbol, label=select_shape(symbol, sketch))
        for symbol in variant.example.symbols
        if symbol.label in SHAPE_BY_LABEL
    )
    return variant._replace(example=replace(variant.example, symbols=symbols), is_mirrored=False)


def build_real_groups(directory, domain_name, variant_count, traced_rate):
    """Return the variants of each sketch in `directory`."""
    config = TrainingConfig(load_domain(domain_name), SEED, None, (), traced_rate)
    groups = []
    for index, example in enumerate(read_all_labeled([directory])):
        variants = generate_variants(TrainingPage(example, index, 0, variant_count, 1, ()), config)
        groups.append([variant for variant in map(rename_labels, variants) if variant.example.symbols])
    return groups


def generate_variant(corpus, domain, is_traced, rng):
    """Return a new page. `augment_sketch` would stretch a square into a rectangle, so it is not used."""
    example = compose_page(corpus, PROCESS_RATES[is_traced], rng)
    example = example.replace_ink([NODE_SIZE * stroke for stroke in example.sketch.strokes], example.symbols)
    if not is_traced and rng.random() < 0.5:
        example = select_excerpt(example, "text", rng)
    if rng.random() < 0.15:
        example = join_symbol_strokes(example, domain, rng)
    if rng.random() < 0.25:
        example = vary_strokes(example, domain, rng)
    if rng.random() < 0.4:
        example = jitter_strokes(example, "text", NODE_SIZE / 2, rng)
    elif rng.random() < 0.25:
        example = straighten_strokes(example, domain, NODE_SIZE)
    if is_traced:
        example = trace_example(example, 0.5 * NODE_SIZE, rng)
    elif rng.random() < 0.15:
        example = example.reorder_strokes(rng.permutation(len(example.sketch.strokes)).tolist())
    return AugmentedSketch(example, zoom=np.exp(rng.normal(0, 0.7 * LOG_ZOOM_STD)))


def build_groups(ink, domain, is_traced):
    """Return lists of variants. Those of one list are in one fold."""
    rng = np.random.default_rng(SEED)
    corpus = load_corpus(ink / "handwriting", ink / "symbols/quickdraw.jsonl.gz", [], SEED)
    groups = []
    for index in range(GENERATED_GROUP_COUNT):
        first, *others = (
            generate_variant(corpus, domain, is_traced, rng)
            for _ in range(GENERATED_VARIANT_COUNT - is_traced)
        )
        groups.append([AugmentedSketch(replace(first.example, writer=f"generated {index % 3}")), *others])
    for name, counts in VARIANT_COUNTS.items():
        groups += build_real_groups(ink / name / "train", name, counts[is_traced], float(is_traced))
    if is_traced:
        with TemporaryDirectory() as temporary:
            label_scans(ink / "flowchart_scans/train", Path(temporary))
            groups += build_real_groups(Path(temporary), "flowchart", 2, 0)
    return [groups[index] for index in rng.permutation(len(groups))]


def fit_groups(groups, domain):
    pages = assign_folds([group[0].example for group in groups], domain)
    pages = [  # equal counts, so that the weights are fitted on a random sample of the pages
        replace(page, variants=group, variant_count=1, row_fraction=1 / len(pages))
        for page, group in zip(pages, groups, strict=True)
    ]
    parameters = fit_parameters(TrainingConfig(domain, SEED, None, ()), pages, progress=True)
    # Every form is generated, though that sample may lack some.
    return replace(parameters, forms=frozenset(form.fingerprint for form in domain.forms))


def main(kind, ink, output=None):
    domain, is_traced = load_domain("whiteboard"), kind == "traced"
    parameters = fit_groups(build_groups(Path(ink), domain, is_traced), domain)
    name = TRACED_PARAMETERS_FILE_NAME if is_traced else PARAMETERS_FILE_NAME
    write_atomically(Path(output or domain.directory) / name, serialize_parameters(parameters))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in ("pen", "traced"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
