"""python -m inklogic.learning.training.encoder DOODLES.jsonl.gz ENCODER.npz"""

from argparse import ArgumentParser
from pathlib import Path

import torch

from inklogic.learning.training.encoder.fitting import fit_encoder, save_encoder
from inklogic.learning.training.encoder.pairs import PairSampler, read_doodles

VALIDATION_STRIDE = 8  # every eighth class is held out for model selection

parser = ArgumentParser(description="Fit the encoder that compares a drawing with a taught example.")
parser.add_argument("doodles", type=Path, help="gzipped lines of JSON, each with a label and strokes")
parser.add_argument("encoder", type=Path, help="the .npz file to write")
parser.add_argument("--steps", type=int, default=5000)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

torch.set_num_threads(1)  # so that a seed gives the same file on any number of cores
doodles, labels = read_doodles(options.doodles)
validation_labels = set(sorted(set(labels))[::VALIDATION_STRIDE])
kept = [index for index, label in enumerate(labels) if label not in validation_labels]
pairs = PairSampler(
    [doodles[index] for index in kept], [labels[index] for index in kept], 10 * options.steps, options.seed
)
save_encoder(fit_encoder(pairs, options.steps, options.seed), options.encoder)
