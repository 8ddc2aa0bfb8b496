"""The spatial scorer: label probabilities of a candidate from the appearance of its ink."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.domain import Domain
from inklogic.matching.candidates import Candidate
from inklogic.matching.merging import ProposalSources
from inklogic.models.evidence.parameters import LINK, NODE, Parameters
from inklogic.models.evidence.parts import PartPredictions
from inklogic.models.evidence.region_features import compute_part_features, render_aligned_images
from inklogic.models.evidence.role_costs import RoleCosts
from inklogic.models.evidence.spatial_features import SpatialFeatures
from inklogic.models.evidence.strokes import WRITING, StrokeEvidence

BATCH_SIZE = 250
MIN_ACCEPTED_PROBABILITY = 0.1
MAX_CLEAN_RANK = 30
UNSCORED_PROBABILITY = 0.5
MIN_LABEL_PROBABILITY = 0.002  # below this, a label is not offered to the rules


class Appearance(NamedTuple):
    """The scorer's result for a candidate. The probabilities are None if no model covers its kind."""

    label_probability: float | None = None  # also None for a label that the scorer was not fitted on
    symbol_probability: float | None = None  # that the ink is one whole symbol, of any label
    is_fitted_form: bool = False  # the training ink had this form, drawn in this way
    role_costs: RoleCosts | None = None  # from the base model, for an unfitted form


def _get_input_key(candidate: Candidate, domain: Domain) -> tuple[str, Hashable]:
    """Return the candidate's model and a key of its input, which does not depend on the label."""
    if candidate.label in domain.links:
        return LINK, (
            candidate.fragments,
            *candidate.ports["source"].position,
            *candidate.ports["target"].position,
        )
    return NODE, candidate.fragments


def group_candidates_by_input(candidates: Sequence[Candidate], domain: Domain) -> dict[str, list[list[int]]]:
    """Return, by model, lists of indices of the candidates that share an input."""
    regions: dict[str, dict[Hashable, list[int]]] = {NODE: defaultdict(list), LINK: defaultdict(list)}
    for index, candidate in enumerate(candidates):
        model, key = _get_input_key(candidate, domain)
        regions[model][key].append(index)
    return {model: list(groups.values()) for model, groups in regions.items()}


@dataclass(frozen=True, eq=False)
class Scorer:
    domain: Domain
    fragments: Fragments
    evidence: StrokeEvidence
    parts: PartPredictions | None
    parameters: Parameters
    _cache: dict[Hashable, dict[str | None, float]] = field(
        default_factory=dict
    )  # the key None is "no symbol"

    def compute_features(self, model: str, candidates: Sequence[Candidate]) -> Iterator[Floats]:
        """Yield the input rows of `model`, in batches."""
        for start in range(0, len(candidates), BATCH_SIZE):
            regions = SpatialFeatures(candidates[start : start + BATCH_SIZE], self.fragments, self.evidence)
            blocks = [regions.compute_link_features() if model == LINK else regions.compute_node_features()]
            if self.parts:
                blocks.append(compute_part_features(regions, self.parts))
            if self.parts and model == NODE:
                blocks.append(render_aligned_images(regions, regions.roles[:, WRITING] < 0.5))
            yield np.hstack(blocks)

    def predict_labels(self, candidates: Sequence[Candidate]) -> list[dict[str | None, float]]:
        """Return each candidate's label probabilities. Results are cached by input."""
        keys = [_get_input_key(candidate, self.domain) for candidate in candidates]
        for model in {NODE, LINK}.intersection(self.parameters.labels):
            unscored = {
                key: candidate
                for (kind, key), candidate in zip(keys, candidates, strict=True)
                if kind == model and key not in self._cache
            }
            batches = (
                self.parameters.predict(model, features)
                for features in self.compute_features(model, [*unscored.values()])
            )
            rows = (row for batch in batches for row in np.round(batch, 6).tolist())
            labels = (None, *self.parameters.labels[model])
            for key, row in zip(unscored, rows, strict=True):
                self._cache[key] = dict(zip(labels, row, strict=True))
        return [self._cache.get(key, {}) for _, key in keys]

    def score_proposals(self, offers: ProposalSources) -> dict[tuple[str, frozenset[int]], float]:
        """Return the probability of each proposal's label. Links have no ends yet, so they get a constant."""
        nodes = {
            ink: Candidate(label, ink, {}, False) for label, ink in offers if label not in self.domain.links
        }
        probabilities = dict(zip(nodes, self.predict_labels(list(nodes.values())), strict=True))
        return {
            (label, ink): probabilities.get(ink, {}).get(label, UNSCORED_PROBABILITY) for label, ink in offers
        }

    def score_appearances(self, candidates: Sequence[Candidate]) -> list[Appearance]:
        scores = [
            Appearance(
                probabilities.get(candidate.label),
                1 - probabilities[None],
                candidate.match is None or candidate.match.form.fingerprint in self.parameters.forms,
            )
            if probabilities
            else Appearance()
            for candidate, probabilities in zip(candidates, self.predict_labels(candidates), strict=True)
        ]
        if self.domain.wiring or self.fragments.page.sketch.is_traced:  # such training ink has many cuts
            return scores
        return _defer_to_rules(scores, candidates, self.fragments)


def _defer_to_rules(
    scores: list[Appearance], candidates: Sequence[Candidate], fragments: Fragments
) -> list[Appearance]:
    """Mark some candidates as unfitted where no other candidate is convincing, so that their rules decide.

    Those are the clean matches, and the ink on which the scorer is unreliable because training ink seldom
    has it: parts of a stroke, and ready-made shapes.
    """
    is_ready_made = fragments.page.is_ready_made[fragments.stroke]

    def may_defer(candidate: Candidate) -> bool:
        if candidate.is_cut or candidate.rank <= MAX_CLEAN_RANK:
            return True
        return candidate.match is not None and bool(is_ready_made[list(candidate.fragments)].all())

    pairs = list(zip(scores, candidates, strict=True))
    accepted_inks = (
        candidate.fragments
        for score, candidate in pairs
        if not candidate.is_cut
        and (score.label_probability or 0)
        > (MIN_ACCEPTED_PROBABILITY if candidate.match else 1 - MIN_ACCEPTED_PROBABILITY)
    )
    explained = frozenset[int]().union(*accepted_inks)
    return [
        score._replace(is_fitted_form=False)
        if explained.isdisjoint(candidate.fragments) and may_defer(candidate)
        else score
        for score, candidate in pairs
    ]
