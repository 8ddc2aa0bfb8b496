"""Fits the base model on the training writers: python -m benchmarks.base_model INK_DIRECTORY OUTPUT_DIRECTORY

It writes base_model.npz, and without_DOMAIN.npz for each domain with real ink. Intermediate results stay in
OUTPUT_DIRECTORY, and an existing file there is not computed again.
"""

import pickle
import sys
from pathlib import Path

import numpy as np

from inklogic import load_domain
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.learning.training.base_model.corpus import load_corpus
from inklogic.learning.training.base_model.graphs import build_generated_graphs, build_real_graphs
from inklogic.learning.training.graph_dataset import GraphDataset
from inklogic.learning.training.graph_fitting import fit_graph_network, initialize_graph_network
from inklogic.models.evidence.base_model import serialize_base_model

DESCRIBED_DOMAINS = ("whiteboard", "military", "state_machine")  # they have no real ink
REAL_INK = {  # the directories of each domain, and the number of variants made from them
    "flowchart": (["flowchart/train"], 650),
    "family_tree": (["family_tree/train"], 350),
    "circuit": (["circuit/train", "circuit/train_single"], 650),
    "logic": (["logic/train", "logic_nets/train"], 750),
}
GENERATED_PAGE_COUNT = 4000
ROLE_COUNT, SEED = 3, 1
PRETRAINING_EPOCHS, EPOCHS = 5, 2.5


def compute_cached(path, compute):
    if not path.exists():
        print("computing", path.name, flush=True)
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())


def build_graphs(ink, output):
    """Return the generated graphs, and the real ones by domain."""
    corpus = compute_cached(
        output / "corpus.pkl",
        lambda: load_corpus(
            ink / "handwriting",
            ink / "symbols/quickdraw.jsonl.gz",
            [*map(load_domain, DESCRIBED_DOMAINS)],
            SEED,
        ),
    )

    def load_real_graphs(name, directories, count):
        return compute_cached(
            output / f"{name}.pkl",
            lambda: build_real_graphs(
                read_all_labeled([ink / directory for directory in directories]),
                load_domain(name),
                corpus,
                count,
                SEED,
            ),
        )

    generated = compute_cached(
        output / "generated.pkl", lambda: build_generated_graphs(corpus, GENERATED_PAGE_COUNT, SEED)
    )
    return generated, {name: load_real_graphs(name, *source) for name, source in REAL_INK.items()}


def main(ink, output):
    output.mkdir(parents=True, exist_ok=True)
    generated, real = build_graphs(ink, output)
    pretrained = compute_cached(
        output / "pretrained.pkl",
        lambda: fit_graph_network(
            generated, None, initialize_graph_network(generated, ROLE_COUNT, SEED), PRETRAINING_EPOCHS, SEED
        ),
    )
    generated = generated._replace(folds=np.arange(len(generated.folds)) % 2)  # half is used from here on
    for excluded in (*REAL_INK, None):
        path = output / (f"without_{excluded}.npz" if excluded else "base_model.npz")
        if not path.exists():
            print("fitting", path.name, flush=True)
            dataset = GraphDataset.concatenate(
                [generated, *(real[name] for name in real if name != excluded)]
            )
            weights = fit_graph_network(dataset, 1, pretrained, EPOCHS, SEED, rate_factor=0.6)
            path.write_bytes(serialize_base_model(weights))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else sys.exit(__doc__)
