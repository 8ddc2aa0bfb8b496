"""The fitted models of a domain."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from inklogic.core.arrays import Floats
from inklogic.core.errors import DomainError
from inklogic.language.forms import Form
from inklogic.models.evidence.credibility import Credibility
from inklogic.models.evidence.graph_network import Weights
from inklogic.models.network import Network, predict_probabilities
from inklogic.models.temporal.lattice import SymbolModels

PARAMETERS_FILE_NAME = "parameters.npz"
TRACED_PARAMETERS_FILE_NAME = "traced_parameters.npz"  # optional; for ink that was traced from an image

PART, NODE, LINK = "part", "node", "link"


class TrainingRecord(NamedTuple):
    """The paths that `train` was given, relative to the domain's directory."""

    labelled: tuple[str, ...] = ()
    handwriting: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Parameters:
    """What `train` fits. A version 1 file has only the first three fields."""

    ensembles: dict[str, tuple[Network, ...]]
    labels: dict[str, tuple[str, ...]]  # each model's classes, after class 0, which is "none of these"
    forms: frozenset[str]  # fingerprints of the forms that the training ink had examples of
    forms_by_label: dict[str, frozenset[str]] = field(
        default_factory=dict
    )  # fingerprints of all forms at training
    temporal: tuple[SymbolModels, ...] = ()  # one with each fold held out, then one fitted on all the ink
    credibility: Credibility | None = None
    folds: dict[str, int] = field(default_factory=dict)  # by `hash_writer`
    graph_networks: tuple[Weights, ...] = ()  # in the order of `temporal`
    training_record: TrainingRecord = field(default_factory=TrainingRecord)  # empty before version 5
    refines_base_model: bool = False  # fitted on too few pages to replace the base model and the rules

    @property
    def symbol_labels(self) -> list[str]:
        return sorted([*self.labels.get(NODE, ()), *self.labels.get(LINK, ())])

    def is_rare_form(self, form: Form) -> bool:
        """Return whether `form` existed at training time but had too few examples."""
        return (
            form.fingerprint in self.forms_by_label.get(form.label, ()) and form.fingerprint not in self.forms
        )

    def predict(self, model: str, features: Floats) -> Floats:
        """Return the class probabilities of the ensemble `model`, shaped (row of `features`, class)."""
        if features.shape[1] != len(self.ensembles[model][0].mean):
            raise DomainError(
                f"{PARAMETERS_FILE_NAME}: its {model!r} model has the wrong inputs; "
                "run 'inklogic train' again"
            )
        return predict_probabilities(self.ensembles[model], features)

    def exclude_fold(self, fold: int) -> Parameters:
        """Return only the ensemble members that were fitted with `fold` held out."""
        ensembles = {model: members[fold : fold + 1] for model, members in self.ensembles.items()}
        temporal, graph_networks = self.temporal[fold : fold + 1], self.graph_networks[fold : fold + 1]
        return replace(self, ensembles=ensembles, temporal=temporal, folds={}, graph_networks=graph_networks)

    def exclude_writer(self, writer: str) -> Parameters:
        """Return only the ensemble members that were not fitted on `writer`."""
        fold = self.folds.get(hash_writer(writer))
        return self if fold is None else self.exclude_fold(fold)


def hash_writer(writer: str) -> str:
    """Return a short digest, so that a shared parameter file holds no writer's name."""
    return hashlib.sha256(writer.encode(errors="replace")).hexdigest()[:8]
