"""Per-stroke handwriting logits and stroke affinities, from fitted models or from rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import Bools, Floats, Ints, max_by, norm
from inklogic.core.errors import DomainError
from inklogic.core.solver.client import Program, solve_programs
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.domain import Domain
from inklogic.language.forms import COST_SCALE
from inklogic.models.network import compute_sigmoid
from inklogic.models.stroke_measures import StrokeMeasures

WRITING, NODE, LINK = range(3)

# Beyond these logits, the rules are not offered the other interpretation of a stroke.
CERTAIN_WRITING_LOGIT = 5.0
CERTAIN_DRAWING_LOGIT = -5.0
MIN_ROLE_PROBABILITY = 0.005
STRONG_AFFINITY = 0.8


@dataclass(frozen=True, eq=False)
class StrokeEvidence:
    writing: Floats  # each stroke's logit of being handwriting
    pairs: Ints  # neighboring strokes
    affinity: Floats  # each pair's probability of lying within one symbol
    roles: Floats | None = None  # probabilities of WRITING, NODE and LINK by stroke; None without a fit

    @property
    def may_be_drawing(self) -> Bools:
        return self.writing < CERTAIN_WRITING_LOGIT

    @property
    def may_be_writing(self) -> Bools:
        return self.writing > CERTAIN_DRAWING_LOGIT

    def get_writing_probabilities(self, strokes: list[int]) -> Floats:
        return compute_sigmoid(self.writing[strokes])

    @cached_property
    def neighbor_affinities(self) -> list[dict[int, float]]:
        """For each stroke, its affinity by neighbor."""
        table: list[dict[int, float]] = [{} for _ in self.writing]
        for (a, b), probability in zip(self.pairs.tolist(), self.affinity.tolist(), strict=True):
            table[a][b] = table[b][a] = probability
        return table

    @property
    def possible_roles(self) -> Bools:
        """Shaped (stroke, role): whether the stroke, or a strongly attached one, may have the role."""
        if self.roles is None:
            return np.ones((len(self.writing), 3), dtype=bool)
        strong_pairs = self.pairs[self.affinity > STRONG_AFFINITY]
        stroke, other = np.r_[strong_pairs, strong_pairs[:, ::-1]].T
        return (self.roles > MIN_ROLE_PROBABILITY) | (
            max_by(stroke, self.roles[other], len(self.roles)) > 0.5
        )

    def get_affinity(self, a: int, b: int) -> float:
        """Return the probability that strokes `a` and `b` are in one symbol; 1 if no model predicted it."""
        return 1 if self.roles is None else self.neighbor_affinities[a].get(b, 0)


def get_label_role(label: str, domain: Domain) -> int:
    """Return WRITING, NODE or LINK. A wire has the role LINK."""
    if domain.writing and label == domain.writing.label:
        return WRITING
    return LINK if label in domain.links or (domain.wiring and label == domain.wiring.label) else NODE


def compute_logit(probability: Floats) -> Floats:
    logits: Floats = np.log((probability + 1e-6) / (1 - probability + 1e-6))
    return logits


def select_drawing_fragments(fragments: Fragments, evidence: StrokeEvidence) -> Ints:
    """Return the indices of the fragments that may be drawing, including those too dense to be split."""
    return np.flatnonzero((evidence.may_be_drawing | fragments.is_drawing)[fragments.stroke])


def derive_stroke_evidence(
    features: StrokeMeasures, has_wires: bool, domain_rules: Sequence[Program]
) -> StrokeEvidence:
    """Return the evidence that perception/handwriting.lp and `domain_rules` derive, with no fitted model."""
    page, (big, small) = features.page, features.pairs.T
    bridge = features.bridges[:, 1] - features.bridges[:, 0]
    end_gap = shapely.distance(shapely.points(page.ends[big]), page.geometry[small, None]).min(axis=1)
    is_long = (page.extents > 0.7)[:, None].astype(float)
    straightness = norm(page.ends[:, 1] - page.ends[:, 0]) / (page.lengths + 1e-9)
    strokes = np.column_stack([page.extents * 100, np.degrees(features.turning[:, 1]), straightness * 100])
    pairs = np.column_stack([big, small, norm(bridge) * 100, end_gap * 100])
    facts = [
        f"stroke({stroke},{str(row)[1:-1]})."
        for stroke, row in enumerate(np.minimum(strokes, 1e6).astype(int).tolist())
    ]
    facts += [f"neighbours({str(row)[1:-1]})." for row in pairs.astype(int).tolist()]
    facts += [
        f"parted({a},{b})." for a, b in features.pairs[features.measure_barriers(is_long)[:, 0] > 0].tolist()
    ]
    facts += ["has_wires."] * has_wires
    answer = solve_programs(
        [Program.from_facts(facts), Program.from_shared_rules("perception/handwriting.lp"), *domain_rules]
    )
    if answer is None:
        raise DomainError("the domain's perception.lp has no answer set for this page's handwriting")
    atoms = answer.atoms
    logits = np.array([score for _, score in sorted(atoms["writing_odds"])]) / COST_SCALE
    percents = {(a, b): percent for a, b, percent in atoms["affinity"]}
    return StrokeEvidence(
        logits, features.pairs, np.array([percents[a, b] / 100 for a, b in features.pairs.tolist()])
    )
