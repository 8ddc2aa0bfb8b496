"""The base model: one graph network for all domains, which predicts roles and grouping but knows no label."""

import io
from functools import cache
from pathlib import Path

import numpy as np

from inklogic.models.evidence.graph_network import Weights

BASE_MODEL_PATH = Path(__file__).with_name("base_model.npz")
ROLE_NAMES = ("writing", "node", "link")  # indexed by WRITING, NODE and LINK
TEMPERATURE = 1.25  # the network is overconfident on a domain that it was not fitted on
IMPOSSIBLE_LOGIT = -30


def serialize_base_model(weights: Weights) -> bytes:
    content = io.BytesIO()
    np.savez_compressed(
        content, allow_pickle=False, **{name: matrix.astype(np.float16) for name, matrix in weights.items()}
    )
    return content.getvalue()


@cache
def load_base_network(has_wires: bool) -> Weights:
    """Return the network for domains with or without wires. Its classes are "none", then ROLE_NAMES.

    The stored network takes `has_wires` as its last piece feature, which is folded into the bias here.
    """
    with np.load(BASE_MODEL_PATH) as arrays:
        weights = {name: matrix.astype(np.float32) for name, matrix in arrays.items()}
    *rows, flag_row, bias = weights["start/in"]
    classes = np.pad(weights["part"] / TEMPERATURE, [(0, 0), (1, 0)])
    classes[-1, 0] = IMPOSSIBLE_LOGIT
    return weights | {
        "start/in": np.array([*rows, bias + has_wires * flag_row]),
        "part": classes,
        "bond": weights["bond"] / TEMPERATURE,
    }
