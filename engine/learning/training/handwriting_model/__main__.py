"""Train the handwriting network.

python -m inklogic.learning.training.handwriting_model HANDWRITING LAYOUTS LABELS OUTPUT.npz
"""

import argparse
import itertools
import random
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from inklogic.learning.training.handwriting_model.batches import (
    LineExample,
    generate_batches,
    group_by_length,
)
from inklogic.learning.training.handwriting_model.datasets import load_corpus
from inklogic.learning.training.handwriting_model.network import Muon, TrainableNetwork
from inklogic.learning.training.handwriting_model.tracing import trace_sample
from inklogic.models.handwriting.alphabet import ALPHABET, BLANK, CHARACTER_INDEX
from inklogic.models.handwriting.features import FEATURE_COUNT, extract_features

WARMUP_STEPS = 60
REPORT_INTERVAL_SECONDS = 300


def stack_frames(batch: list[LineExample]) -> Tensor:
    """Return the frames of `batch`, each line followed by at least one frame of zeros, as in inference."""
    frames = np.zeros(
        (max(len(example.frames) for example in batch) + 1, len(batch), FEATURE_COUNT), np.float32
    )
    for index, example in enumerate(batch):
        frames[: len(example.frames), index] = example.frames
    return torch.from_numpy(frames)


def merge_cases(outputs: Tensor) -> Tensor:
    """Return log probabilities in which each lower-case letter also has the probability of its capital."""
    lower, upper = (slice(CHARACTER_INDEX[first], CHARACTER_INDEX[first] + 26) for first in "aA")
    merged = outputs.clone()
    merged[..., lower], merged[..., upper] = torch.logaddexp(outputs[..., lower], outputs[..., upper]), -100
    return merged


def compute_loss(network: TrainableNetwork, batch: list[LineExample]) -> Tensor:
    """Return the CTC loss of `batch`, per frame."""
    frame_counts = [len(example.frames) + 1 for example in batch]
    texts = (example.text if example.is_case_known else example.text.lower() for example in batch)
    targets = torch.tensor([CHARACTER_INDEX[character] for text in texts for character in text])
    target_lengths = [len(example.text) for example in batch]
    outputs = network(stack_frames(batch))
    if caseless := [index for index, example in enumerate(batch) if not example.is_case_known]:
        outputs = outputs.index_copy(1, torch.tensor(caseless), merge_cases(outputs[:, caseless]))
    loss = functional.ctc_loss(
        outputs, targets, frame_counts, target_lengths, reduction="sum", zero_infinity=True
    )
    return loss / sum(frame_counts)


def measure_accuracy(network: TrainableNetwork, examples: list[LineExample]) -> float:
    """Return the percentage of `examples` that greedy decoding reads exactly, ignoring case and spaces."""
    network.eval()
    correct_count = 0
    for batch in group_by_length(examples):
        with torch.no_grad():
            paths = network(stack_frames(batch)).argmax(dim=2).T.tolist()
        for example, path in zip(batch, paths, strict=True):
            indices = [
                index for index, _ in itertools.groupby(path[: len(example.frames) + 1]) if index != BLANK
            ]
            text = "".join(ALPHABET[index - 1] for index in indices)
            correct_count += text.lower().replace(" ", "") == example.text.lower().replace(" ", "")
    network.train()
    return 100 * correct_count / len(examples)


def train_network(options: argparse.Namespace) -> None:
    """Train for `options.minutes` of CPU time, and write `options.output` at each report."""
    start_time = report_time = time.process_time()
    corpus = load_corpus(options.handwriting, options.layouts, options.labels)
    rng = random.Random(options.seed)
    held_out = {
        name: [
            LineExample(
                extract_features((trace_sample(sample, rng) if options.traced else sample).ink), sample.text
            )
            for sample in samples[:: 1 + len(samples) // 900]
        ]
        for name, samples in corpus.held_out.items()
    }
    network = TrainableNetwork()
    if options.resume:
        network.load_state_dict(
            {name: torch.from_numpy(array) for name, array in np.load(options.resume).items()}
        )
    parameters = dict(network.named_parameters())
    matrices = [
        parameters.pop(name) for name in list(parameters) if "weight" in name and "output" not in name
    ]
    muon, adam = Muon(matrices, weight_decay=0.06), torch.optim.AdamW(parameters.values(), betas=(0.9, 0.98))
    sample_count, losses = 0, []
    for step, batch in enumerate(generate_batches(corpus, rng, options.traced), start=1):
        remaining = max(0.0, 1 - (time.process_time() - start_time) / (60 * options.minutes))
        learning_rate = options.learning_rate * min(step / WARMUP_STEPS, remaining)
        network.zero_grad()
        loss = compute_loss(network, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        adam.param_groups[0]["lr"] = learning_rate
        adam.step()
        muon.update_parameters(learning_rate)
        sample_count += len(batch)
        losses.append(loss.item())
        if (
            not remaining
            or step == 2 * WARMUP_STEPS
            or time.process_time() - report_time > REPORT_INTERVAL_SECONDS
        ):
            network.save_weights(options.output)
            accuracies = ", ".join(
                f"{name} {measure_accuracy(network, examples):.1f}" for name, examples in held_out.items()
            )
            print(
                f"step {step}, {sample_count} samples, {time.process_time():.0f} CPU s, "
                f"loss {np.mean(losses):.4f}, {accuracies}",
                flush=True,
            )
            report_time, losses = time.process_time(), []
        if not remaining:
            return


def main() -> None:
    """Parse the command line and train on one thread."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("handwriting", type=Path, help="has words, characters and math as .jsonl.gz files")
    parser.add_argument("layouts", type=Path, help="transcribed diagrams, named WRITER-LAYOUT.inkml")
    parser.add_argument("labels", type=Path, help="more transcribed diagrams, with none held out")
    parser.add_argument("output", type=Path, help="the .npz file to write")
    parser.add_argument("--minutes", type=float, default=110, help="CPU time of the run")
    parser.add_argument("--learning-rate", type=float, default=0.0035)
    parser.add_argument("--resume", type=Path, help="an .npz file with the initial weights")
    parser.add_argument("--traced", action="store_true", help="render and trace the ink, as in an image")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    train_network(options)


if __name__ == "__main__":
    main()
