"""The base model's training graphs, in which each piece of ink is labelled with its role alone."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from inklogic.core.arrays import as_vectors
from inklogic.core.labels import IGNORED
from inklogic.core.sketch import LabeledSketch
from inklogic.language.directories import DomainContents
from inklogic.language.domain import Domain
from inklogic.language.parser import parse_shapes
from inklogic.language.syntax import Definitions
from inklogic.learning.training.base_model.composer import LINK_LABEL, NODE_LABEL, TEXT_LABEL, WIRE_LABEL
from inklogic.learning.training.base_model.corpus import Corpus
from inklogic.learning.training.base_model.linked_pages import compose_linked_page
from inklogic.learning.training.base_model.wired_pages import compose_wired_page
from inklogic.learning.training.dataset import TrainingConfig, TrainingPage
from inklogic.learning.training.graph_dataset import GraphDataset, build_labelled_graph
from inklogic.learning.training.targets import NO_TARGET, PageTargets, generate_targets
from inklogic.learning.training.variants import augment_sketch
from inklogic.models.evidence.strokes import get_label_role

WIRED_PAGE_RATE = 0.55
VARIANT_COUNT = 2
PASTED_TEXT_COUNT = 400  # of each kind
_CONTEXTS = {
    False: f'label {NODE_LABEL}\nlabel "{LINK_LABEL}"\nlink "{LINK_LABEL}": from node to node\n'
    f"writing {TEXT_LABEL}: inside node or beside node",
    True: f"label {NODE_LABEL}\nwiring {WIRE_LABEL}\nwriting {TEXT_LABEL}: beside node",
}


@cache
def build_generic_domain(has_wires: bool) -> Domain:
    """Return the domain of the generated pages, which has one label for each role."""
    definitions = Definitions()
    parse_shapes(_CONTEXTS[has_wires], "generated pages", definitions)
    return Domain.from_contents(DomainContents(definitions, [], [Path()]))


def build_generated_graphs(corpus: Corpus, page_count: int, seed: int) -> GraphDataset:
    """Return `page_count` graphs, which are variants of fewer composed pages."""
    rng, graphs = np.random.default_rng(seed), []
    for _ in range(page_count // VARIANT_COUNT):
        has_wires = rng.random() < WIRED_PAGE_RATE
        example = (compose_wired_page if has_wires else compose_linked_page)(corpus, rng)
        config = TrainingConfig(build_generic_domain(has_wires), seed, None, ())
        graphs += _build_variant_graphs(example, config, VARIANT_COUNT, rng)
    return GraphDataset.concatenate(graphs)


def build_real_graphs(
    examples: Sequence[LabeledSketch], domain: Domain, corpus: Corpus, page_count: int, seed: int
) -> GraphDataset:
    """Return `page_count` variants of `examples`, with handwriting from `corpus` pasted among the symbols."""
    rng, graphs = np.random.default_rng(seed), []
    texts = [
        list(map(as_vectors, paths))
        for samples in (corpus.characters, corpus.words, corpus.equations)
        for paths in samples[:PASTED_TEXT_COUNT]
    ]
    config = TrainingConfig(domain, seed, texts, ())
    for index in np.resize(rng.permutation(len(examples)), page_count).tolist():
        graphs += _build_variant_graphs(examples[index], config, 1, rng)
    return GraphDataset.concatenate(graphs)


def _build_variant_graphs(
    example: LabeledSketch, config: TrainingConfig, count: int, rng: np.random.Generator
) -> list[GraphDataset]:
    page = TrainingPage(example, index=0, fold=0, variant_count=count, row_fraction=1, attachments=())
    variants = [augment_sketch(page, config, rng) for _ in range(count)]
    return list(map(_build_role_graph, generate_targets(variants, config.domain)))


def _build_role_graph(targets: PageTargets) -> GraphDataset:
    """Return the page's graph. The last piece feature is whether the domain has wires."""
    domain = targets.domain
    classes = {symbol.label: get_label_role(symbol.label, domain) for symbol in targets.symbols}
    graph = build_labelled_graph(targets, classes | {IGNORED: NO_TARGET}, fold=0)
    flags = np.full((len(graph.pieces), 1), domain.wiring is not None, graph.pieces.dtype)
    return graph._replace(pieces=np.hstack([graph.pieces, flags]))
