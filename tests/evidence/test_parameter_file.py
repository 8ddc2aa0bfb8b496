import io
import shutil
from pathlib import Path

import numpy as np
import pytest

from inklogic import DomainError, recognize
from inklogic.models.evidence.parameter_file import load_parameters, serialize_parameters
from tests.support.drawing import draw_flow_chart
from tests.support.held_out import HELD_OUT
from tests.support.ovals import OVAL_SHAPES, draw_ovals

STORED_DIRECTORY = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("version", [1, 4])
def test_every_array_of_a_released_file_is_loaded(version):
    path = STORED_DIRECTORY / f"parameters_{version}.npz"
    stored, serialized = dict(np.load(path)), np.load(io.BytesIO(serialize_parameters(load_parameters(path))))
    assert stored.pop("version") == version
    for name, array in stored.items():
        np.testing.assert_array_equal(serialized[name], array, name)


def test_version_1_parameters_recognize_a_page(domain_copy):
    shutil.copy(STORED_DIRECTORY / "parameters_1.npz", domain_copy / "parameters.npz")
    page = draw_flow_chart()
    symbols = recognize(page.strokes, domain_copy).symbols
    assert {(symbol.label, symbol.ink) for symbol in symbols} == {
        (symbol.label, symbol.ink) for symbol in page.symbols
    }


def test_version_4_parameters_recognize_a_page(write_domain):
    directory, page = write_domain(OVAL_SHAPES), draw_ovals(99)
    shutil.copy(STORED_DIRECTORY / "parameters_4.npz", directory / "parameters.npz")
    labels = [symbol.label for symbol in recognize(page.strokes, directory).symbols]
    assert labels == ["egg", "ball", "egg", "ball", "note"]


@pytest.mark.parametrize(
    ("version", "advice"),
    [(2, "run 'inklogic train'"), (3, "run 'inklogic train'"), (99, "upgrade inklogic")],
)
def test_unsupported_versions_are_rejected(tmp_path, version, advice):
    np.savez(tmp_path / "parameters.npz", version=version)
    with pytest.raises(DomainError, match=f"format version {version} .*{advice}"):
        load_parameters(tmp_path / "parameters.npz")


@pytest.mark.parametrize(
    "name", ["temporal/3/variances", "credibility/weights", "credibility/measured", "folds", "graph/3/1/in"]
)
@pytest.mark.parametrize("corrupt", [lambda array: array[:-1], lambda array: array.astype(float) - 1e12])
def test_corrupt_parameters_are_rejected(tmp_path, name, corrupt):
    arrays = dict(np.load(STORED_DIRECTORY / "parameters_4.npz"))
    np.savez(tmp_path / "parameters.npz", **arrays | {name: corrupt(arrays[name])})
    with pytest.raises(DomainError, match="not a file of fitted parameters"):
        load_parameters(tmp_path / "parameters.npz")


def test_corrupt_tagger_is_rejected(tmp_path):
    arrays = dict(np.load(HELD_OUT["logic"] / "parameters.npz"))
    arrays["temporal/0/tagger/2"] = arrays["temporal/0/tagger/2"][:, 1:]
    np.savez(tmp_path / "parameters.npz", **arrays)
    with pytest.raises(DomainError, match="'temporal/0/tagger' is corrupt"):
        load_parameters(tmp_path / "parameters.npz")


def test_committed_parameters_record_no_local_path():
    root = STORED_DIRECTORY.parents[1]
    paths = [*root.glob("domains/*/parameters.npz"), *root.glob("tests/held_out/*/parameters.npz")]
    assert len(paths) >= 8
    for path in paths:
        with np.load(path) as arrays:
            assert not any(arrays[name].size for name in arrays if name.startswith("training/")), path
