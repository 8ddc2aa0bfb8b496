"""One symbol of a solution, and its confidence."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import exp

from inklogic.core.methods import JOINT
from inklogic.language.forms import COST_SCALE
from inklogic.recognition.interpretation.scene import Scene

UNFITTED_WIRE_CONFIDENCE = 0.5


@dataclass(frozen=True, eq=False)
class SolvedSymbol:
    """A symbol in the solver's terms: a chosen candidate, a text block, a wire, or unrecognized ink."""

    label: str
    fragments: frozenset[int]
    candidate: int | None = None  # an index into Scene.candidates
    words: tuple[int, ...] = ()  # indices into Scene.words
    owner: int | None = None  # the first fragment of the owning symbol
    is_wire: bool = False


def compute_confidence(scene: Scene, symbol: SolvedSymbol, costs: Mapping[int, tuple[float, float]]) -> float:
    """Return a confidence in [0, 1]. `costs` has each chosen candidate's evidence cost and other costs."""
    if symbol.words:
        return float(
            scene.predictions.evidence.get_writing_probabilities(
                scene.fragments.strokes(symbol.fragments)
            ).prod()
        )
    if symbol.is_wire:
        if (probabilities := scene.predictions.wire_probabilities) is None:
            return UNFITTED_WIRE_CONFIDENCE
        indices = list(symbol.fragments)
        lengths = scene.fragments.lengths[indices] + 1e-6
        return float(probabilities[indices] @ lengths / lengths.sum())
    if symbol.candidate is None:
        return 0.0
    if symbol.candidate in scene.kept_confidences:
        return scene.kept_confidences[symbol.candidate]
    appearance, match = scene.appearances[symbol.candidate], scene.candidates[symbol.candidate].match
    credibility = scene.parameters.credibility if scene.parameters else None
    if credibility and scene.method.name == JOINT and appearance.is_fitted_form:
        return credibility.confidence(appearance.label_probability or 0, *costs[symbol.candidate])
    if (
        match
        and not scene.is_combined
        and not (appearance.is_fitted_form and appearance.label_probability is not None)
    ):
        rule_confidence = exp(-match.whole.fit_error) if match.whole else exp(-match.cost / COST_SCALE)
        return max(rule_confidence, appearance.label_probability or 0)  # the scorer underrates unfitted forms
    if appearance.label_probability is not None:
        return appearance.label_probability
    return exp(-max(costs[symbol.candidate][0], 0))
