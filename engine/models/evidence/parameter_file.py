"""Reads and writes parameters.npz, a versioned archive of plain arrays."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import DomainError
from inklogic.core.files import read_bytes
from inklogic.core.methods import RECOGNIZERS
from inklogic.models.evidence.credibility import SOURCES, Credibility
from inklogic.models.evidence.graph_features import EDGE_FEATURE_COUNT, PIECE_FEATURE_COUNT
from inklogic.models.evidence.graph_network import LayerSizes, Weights, get_layer_shapes
from inklogic.models.evidence.parameters import LINK, NODE, PART, Parameters, TrainingRecord
from inklogic.models.network import Network
from inklogic.models.temporal.hmm import Hmms
from inklogic.models.temporal.lattice import SymbolModels
from inklogic.models.temporal.observations import OBSERVATION_SIZE
from inklogic.models.temporal.tagger import POSITION_COUNT, TAGGER_FEATURE_COUNT
lazy from inklogic.models.evidence.version1_cascade import CASCADE_CLASS_COUNTS

VERSION = 5  # adds the temporal taggers and the training record to version 4
READABLE_VERSIONS = (1, 4, 5)
MAX_MEGABYTES = 200
MAX_MAGNITUDE = 1e9
HMM_ARRAY_NAMES = ("starts", "moves", "means", "variances")

NamedArrays = dict[str, Floats]


def serialize_parameters(parameters: Parameters) -> bytes:
    """Return the content of the file that stores `parameters`."""
    forms = sorted((label, form) for label, forms in parameters.forms_by_label.items() for form in forms)
    arrays = {
        "version": np.array(VERSION),
        "forms": np.array(sorted(parameters.forms), dtype=str),
        "forms/all": np.array([form for _, form in forms], dtype=str),
        "forms/labels": np.array([label for label, _ in forms], dtype=str),
        "refines_base_model": np.array(parameters.refines_base_model),
        "folds/writers": np.array(list(parameters.folds), dtype=str),
        "folds": np.array(list(parameters.folds.values()), dtype=int),
    }
    arrays |= {f"{model}/labels": np.array(labels, dtype=str) for model, labels in parameters.labels.items()}
    for model, ensemble in parameters.ensembles.items():
        for member, network in enumerate(ensemble):
            arrays |= _serialize_network(network, f"{model}/{member}")
    for member, layers in enumerate(parameters.graph_networks):
        arrays |= {f"graph/{member}/{name}": matrix.astype(np.float16) for name, matrix in layers.items()}
    for member, (labels, log_priors, hmms, tagger) in enumerate(parameters.temporal):
        arrays |= _serialize_network(tagger, f"temporal/{member}/tagger") if tagger else {}
        fields = {
            "labels": np.array(labels, dtype=str),
            "log_priors": log_priors,
            **dict(zip(HMM_ARRAY_NAMES, hmms, strict=True)),
        }
        arrays |= {f"temporal/{member}/{name}": array for name, array in fields.items()}
    if parameters.credibility:
        arrays |= {
            f"credibility/{name}": np.array(value) for name, value in parameters.credibility._asdict().items()
        }
    for name, paths in parameters.training_record._asdict().items():
        arrays[f"training/{name}"] = np.array(paths, dtype=str)
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **arrays)
    return content.getvalue()


def _serialize_network(network: Network, prefix: str) -> NamedArrays:
    arrays = {f"{prefix}/scaling": np.array([network.mean, network.std], dtype=np.float32)}
    for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True)):
        arrays[f"{prefix}/{layer}"] = np.vstack([weights, biases]).astype(np.float16)
    return arrays


def load_parameters(path: Path) -> Parameters:
    """Return the parameters in `path`. Raise DomainError if the file is corrupt or of another version."""
    content = io.BytesIO(read_bytes(path, MAX_MEGABYTES, DomainError))
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > MAX_MEGABYTES * 2**20:
            raise ValueError(f"over {MAX_MEGABYTES} MB unpacked")
        content.seek(0)
        arrays = dict(np.load(content, allow_pickle=False))
        if (version := int(arrays["version"])) not in READABLE_VERSIONS:
            advice = "upgrade inklogic" if version > VERSION else "delete the file and run 'inklogic train'"
            raise DomainError(f"{path}: format version {version} is not supported; {advice}")
        return _parse_version_1(arrays) if version == 1 else _parse_parameters(arrays)
    except (ValueError, TypeError, KeyError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as cause:
        raise DomainError(f"{path}: not a file of fitted parameters ({cause})") from None


def _parse_strings(array: Floats) -> tuple[str, ...]:
    return tuple(map(str, array.tolist()))


def _parse_scorers(arrays: NamedArrays) -> tuple[dict[str, tuple[Network, ...]], dict[str, tuple[str, ...]]]:
    """Return the ensemble and the labels of the node scorer and of the link scorer, where present."""
    labels = {
        model: _parse_strings(arrays[f"{model}/labels"])
        for model in (NODE, LINK)
        if f"{model}/labels" in arrays
    }
    return {model: _parse_ensemble(arrays, model, len(names) + 1) for model, names in labels.items()}, labels


def _parse_version_1(arrays: NamedArrays) -> Parameters:
    ensembles, labels = _parse_scorers(arrays)
    ensembles |= {
        model: _parse_ensemble(arrays, model, count) for model, count in CASCADE_CLASS_COUNTS.items()
    }
    return Parameters(ensembles, labels, frozenset(_parse_strings(arrays["forms"])))


def _parse_parameters(arrays: NamedArrays) -> Parameters:
    ensembles, labels = _parse_scorers(arrays)
    labels[PART] = _parse_strings(arrays[f"{PART}/labels"])
    fold_count = min(map(len, ensembles.values()))
    folds = dict(zip(_parse_strings(arrays["folds/writers"]), map(int, arrays["folds"]), strict=True))
    if not set(folds.values()) <= set(range(fold_count)):
        raise ValueError("the array 'folds' is corrupt")
    forms_by_label: dict[str, frozenset[str]] = {}
    for label, form in zip(*map(_parse_strings, (arrays["forms/labels"], arrays["forms/all"])), strict=True):
        forms_by_label[label] = forms_by_label.get(label, frozenset()) | {form}
    members = range(fold_count + 1)
    has_temporal = any(name.startswith("temporal/") for name in arrays)  # traced ink has no drawing order
    return Parameters(
        ensembles,
        labels,
        frozenset(_parse_strings(arrays["forms"])),
        forms_by_label,
        tuple(_parse_symbol_models(arrays, f"temporal/{member}") for member in members if has_temporal),
        _parse_credibility(arrays),
        folds,
        tuple(_parse_graph_network(arrays, f"graph/{member}", len(labels[PART]) + 1) for member in members),
        TrainingRecord(
            *(_parse_strings(arrays.get(f"training/{name}", np.array([]))) for name in TrainingRecord._fields)
        ),
        bool(arrays.get("refines_base_model", False)),
    )


def _get_array(arrays: NamedArrays, name: str, *shape: int, above: float = -MAX_MAGNITUDE) -> Floats:
    """Return the array `name` as floats. Raise ValueError unless it has `shape` and values in range."""
    array = arrays[name].astype(float)
    if array.shape != shape or not (array.size and above < array.min() and array.max() < MAX_MAGNITUDE):
        raise ValueError(f"the array {name!r} is corrupt")
    return array


def _parse_graph_network(arrays: NamedArrays, prefix: str, class_count: int) -> Weights:
    (hidden, state), (edge, gates) = (arrays[f"{prefix}/0/{name}"][:-1].shape for name in ("out", "gate"))
    rounds = sum(name.startswith(f"{prefix}/") and name.endswith("/gate") for name in arrays)
    expected = get_layer_shapes(
        PIECE_FEATURE_COUNT, EDGE_FEATURE_COUNT, class_count, LayerSizes(rounds, state, hidden, edge, gates)
    )
    return {
        name: _get_array(arrays, f"{prefix}/{name}", input_size + 1, output_size).astype(np.float32)
        for name, (input_size, output_size) in expected.items()
    }


def _parse_symbol_models(arrays: NamedArrays, prefix: str) -> SymbolModels:
    labels = _parse_strings(arrays[f"{prefix}/labels"])
    _, state_count = arrays[f"{prefix}/starts"].shape
    shape = len(labels), state_count
    hmms = Hmms(
        _get_array(arrays, f"{prefix}/starts", *shape, above=0),
        _get_array(arrays, f"{prefix}/moves", *shape, state_count + 1, above=0),
        _get_array(arrays, f"{prefix}/means", *shape, OBSERVATION_SIZE),
        _get_array(arrays, f"{prefix}/variances", *shape, OBSERVATION_SIZE, above=0),
    )
    tagger = None
    if f"{prefix}/tagger/scaling" in arrays:
        tagger = _parse_network(
            arrays, f"{prefix}/tagger", TAGGER_FEATURE_COUNT, len(labels) * POSITION_COUNT
        )
    return SymbolModels(labels, _get_array(arrays, f"{prefix}/log_priors", len(labels)), hmms, tagger)


def _parse_credibility(arrays: NamedArrays) -> Credibility:
    labels = _parse_strings(arrays["credibility/labels"])
    confusion_shape = len(RECOGNIZERS), len(labels) + 1, len(labels) + 1
    return Credibility(
        labels,
        _get_array(arrays, "credibility/weights", len(SOURCES), len(labels)),
        _get_array(arrays, "credibility/measured", *confusion_shape, above=-1e-9),
        _get_array(arrays, "credibility/predicted", *confusion_shape, above=-1e-9),
        _get_array(arrays, "credibility/calibration", 4),
    )


def _parse_ensemble(arrays: NamedArrays, model: str, class_count: int) -> tuple[Network, ...]:
    _, feature_count = arrays[f"{model}/0/scaling"].shape
    networks: list[Network] = []
    while (prefix := f"{model}/{len(networks)}") + "/scaling" in arrays:
        networks.append(_parse_network(arrays, prefix, feature_count, class_count))
    return tuple(networks)


def _parse_network(arrays: NamedArrays, prefix: str, feature_count: int, class_count: int) -> Network:
    layers: list[Floats] = []
    while not layers or f"{prefix}/{len(layers)}" in arrays:
        layers.append(arrays[f"{prefix}/{len(layers)}"].astype(np.float32))
    mean, std = arrays[f"{prefix}/scaling"]
    network = Network(mean, std, tuple(layer[:-1] for layer in layers), tuple(layer[-1] for layer in layers))
    logits = network.compute_logits(np.zeros((1, feature_count)))
    if logits.shape != (1, class_count) or not np.isfinite(logits).all():
        raise ValueError(f"the network {prefix!r} is corrupt")
    return network
