"""The tests that need PyTorch. They share a file, so that only one worker imports it."""

import gzip
import json
import os
import runpy
import subprocess
import sys

import numpy as np
import pytest

from inklogic.matching.embedding.drawings import Drawings
from inklogic.matching.embedding.encoder import encode_drawings
from inklogic.models.handwriting.features import extract_features, pack_strokes
from inklogic.models.handwriting.model import NETWORK_PATH, load_model
from tests.support import military
from tests.support.handwriting import write_text
from tests.support.symbols import draw_house


@pytest.fixture(scope="module")
def torch():
    if os.environ.get("INKLOGIC_NEEDS_SHARED"):
        return __import__("torch")
    return pytest.importorskip("torch", reason="needs PyTorch: pip install '.[likeness]'")


DOODLES = [
    (label, military.generate_strokes(label, seed, tremor=2))
    for label in military.SYMBOLS
    for seed in range(3)
]


def test_encoder_inference_matches_pytorch(torch, tmp_path):
    from inklogic.learning.training.encoder.fitting import fit_encoder, save_encoder
    from inklogic.learning.training.encoder.pairs import PairSampler

    labels, doodles = zip(*DOODLES, strict=True)
    network = fit_encoder(PairSampler(list(doodles), list(labels), families=20, seed=1), steps=3, seed=1)
    save_encoder(network, tmp_path / "encoder.npz")
    drawings = Drawings.from_strokes(doodles)
    vectors = torch.nn.functional.normalize(
        network(torch.from_numpy(drawings.render_images()).permute(0, 3, 1, 2))
    )
    assert encode_drawings(drawings, tmp_path / "encoder.npz").whole == pytest.approx(
        vectors.detach().numpy(), abs=2e-3
    )


def test_encoder_training_is_deterministic(torch, tmp_path, monkeypatch):
    with gzip.open(tmp_path / "doodles.gz", "wt") as file:
        for label, strokes in DOODLES:
            print(json.dumps({"label": label, "strokes": [stroke.tolist() for stroke in strokes]}), file=file)
    module, options = "inklogic.learning.training.encoder", ["--steps", "3", str(tmp_path / "doodles.gz")]
    subprocess.run([sys.executable, "-m", module, *options, tmp_path / "a.npz"], check=True)
    monkeypatch.setattr(sys, "argv", [module, *options, str(tmp_path / "b.npz")])
    runpy.run_module(module, run_name="__main__")
    assert np.array_equal(
        *(
            encode_drawings(Drawings.from_strokes([draw_house()]), tmp_path / f"{name}.npz").whole
            for name in "ab"
        )
    )


def test_batched_handwriting_inference_equals_pytorch(torch):
    from inklogic.learning.training.handwriting_model.network import TrainableNetwork

    network = TrainableNetwork().eval()
    network.load_state_dict({name: torch.from_numpy(array) for name, array in np.load(NETWORK_PATH).items()})
    lines = [extract_features(pack_strokes(write_text(text))) for text in ("a", "update list", "R1")]
    for frames, actual in zip(lines, load_model().network.predict_proba(lines), strict=True):
        expected = network(torch.from_numpy(np.pad(frames, ((0, 1), (0, 0))))[:, None]).exp()[:, 0]
        assert actual == pytest.approx(expected.detach().numpy(), abs=1e-4)
