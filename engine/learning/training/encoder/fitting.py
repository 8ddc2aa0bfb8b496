"""Contrastive training of the encoder with PyTorch, by the InfoNCE loss."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from tqdm import trange

from inklogic.core.files import write_atomically
from inklogic.learning.training.encoder.pairs import PairSampler
from inklogic.matching.embedding.drawings import CHANNELS
from inklogic.matching.embedding.encoder import STRIDES

WIDTHS = (CHANNELS, 48, 64, 96, 96, 128)
FINAL_CELL_COUNT = 16
EMBEDDING_SIZE = 192
TEMPERATURE = 0.08


def fit_encoder(pairs: PairSampler, steps: int, seed: int) -> Any:
    torch.manual_seed(seed)
    blocks = [
        nn.Sequential(nn.Conv2d(a, b, 3, stride, 1, bias=False), nn.BatchNorm2d(b), nn.ReLU(inplace=True))
        for a, b, stride in zip(WIDTHS, WIDTHS[1:], STRIDES, strict=False)
    ]
    network = nn.Sequential(*blocks, nn.Flatten(), nn.Linear(FINAL_CELL_COUNT * WIDTHS[-1], EMBEDDING_SIZE))
    network = network.to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=steps, pct_start=0.1)
    # Without these instructions, bfloat16 is emulated and is many times slower than float32.
    has_bfloat16 = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16", "bf16")))
    for _ in trange(steps, desc="fitting", leave=False, disable=None):
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            vectors = network(torch.from_numpy(pairs.sample_batch()).permute(0, 3, 1, 2))
        vectors = nn.functional.normalize(vectors.float())
        logits = vectors @ vectors.T / TEMPERATURE - 1e4 * torch.eye(len(vectors))
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, torch.arange(len(vectors)).roll(len(vectors) // 2)).backward()
        optimizer.step()
        schedule.step()
    return network.eval()


def save_encoder(network: Any, path: Path) -> None:
    """Write the layers as matrices over (row, column, channel), the order that `encode_drawings` uses."""
    layers = [fuse_conv_bn_eval(block[0], block[1]) for block in network[: len(STRIDES)]] + [network[-1]]
    arrays = []
    for layer, channels in zip(layers, WIDTHS, strict=True):
        weights = (
            layer.weight.detach().reshape(len(layer.weight), channels, -1).permute(2, 1, 0).flatten(0, 1)
        )
        arrays.append(np.vstack([weights.numpy(), layer.bias.detach().numpy()]).astype(np.float16))
    content = io.BytesIO()
    np.savez_compressed(content, *arrays)
    write_atomically(path, content.getvalue())
