"""Pipeline stage 2: splits strokes into fragments, and predicts what each one is part of."""

from dataclasses import dataclass, field, replace

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.core.methods import JOINT, RECOGNIZERS, SPATIAL, TEMPORAL, Method
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.language.domain import Domain
from inklogic.models.evidence.graph_evidence import GraphEvidence
from inklogic.models.evidence.graph_features import build_graph_batch
from inklogic.models.evidence.ink_graph import InkGraph
from inklogic.models.evidence.parameters import Parameters
from inklogic.models.evidence.parts import NEGLIGIBLE_PROBABILITY, PartPredictions
from inklogic.models.evidence.role_costs import discount_writing
from inklogic.models.evidence.spatial import Scorer
from inklogic.models.evidence.strokes import (
    LINK,
    StrokeEvidence,
    compute_logit,
    derive_stroke_evidence,
    select_drawing_fragments,
)
from inklogic.models.evidence.writing_bounds import bound_writing_logits, find_hatching
from inklogic.models.segmentation.breaks import FragmentSegmentation, find_breaks
from inklogic.models.stroke_measures import StrokeMeasures
from inklogic.models.temporal.lattice import SegmentLattice, SymbolModels
from inklogic.recognition.interpretation.hints import apply_file_hints, boost_routed_wires
from inklogic.recognition.layout.normalization import PageLayout, resample_zones
from inklogic.recognition.layout.rescaling import enlarge_units, shrink_traced_unit
from inklogic.recognition.recognizer import Recognizer
lazy from inklogic.matching.perception.settings import get_perception_rules
lazy from inklogic.models.evidence.version1_cascade import Version1Cascade

MIN_WRITING_PROBABILITY = 0.001
MAX_PATTERN_WRITING_LOGIT = -0.5  # of dashes and hatching


@dataclass(frozen=True, eq=False)
class Predictions:
    """The model outputs for a page's strokes and fragments, before any symbol is proposed."""

    evidence: StrokeEvidence
    fragments: Fragments
    strong_groups: dict[str, Ints] = field(default_factory=dict)  # by segmenter, if the method presegments
    segmentation: FragmentSegmentation | None = None
    parts: PartPredictions | None = None
    lattice: SegmentLattice | None = None
    wire_probabilities: Floats | None = None  # (fragments,)
    roles: PartPredictions | None = None  # the base model's, unless fitted parameters replace it

    @property
    def groups(self) -> dict[str, Ints]:
        """By segmenter, the group of each fragment."""
        return self.segmentation.groups if self.segmentation else {}

    def create_scorer(self, domain: Domain, parameters: Parameters) -> Scorer:
        """Return a new candidate scorer over these predictions."""
        return Scorer(domain, self.fragments, self.evidence, self.parts, parameters)


def predict_fragments(page: Page, recognizer: Recognizer) -> Predictions:
    """Return the page's fragments, with the predictions of the models that the method uses."""
    domain, parameters, method = recognizer.domain, recognizer.parameters, recognizer.method
    if parameters and method.name == TEMPORAL:
        return _predict_from_stroke_order(page, domain, parameters.temporal[-1], method)
    is_ordered = page.is_ordered and method.name != SPATIAL
    if not parameters or (parameters.refines_base_model and method.name == JOINT):
        return _predict_from_base_model(page, recognizer, is_ordered)
    model: GraphEvidence | Version1Cascade
    if parameters.graph_networks:
        graph = InkGraph.from_page(page)
        model = GraphEvidence.from_parameters(graph, build_graph_batch(graph, is_ordered), domain, parameters)
    else:
        model = Version1Cascade(page, parameters, is_ordered)
    predictions = _split_strokes(page, model.predict_strokes(), domain, method)
    evidence, fragments = predictions.evidence, predictions.fragments
    drawn = select_drawing_fragments(fragments, evidence)
    if not (parts := model.predict_fragments(fragments, evidence)):
        return predictions
    predictions = replace(predictions, parts=parts)
    if domain.wiring and domain.wiring.label in parts.labels:
        wire_probabilities = boost_routed_wires(parts.sum_probabilities({domain.wiring.label}), fragments)
        predictions = replace(predictions, wire_probabilities=wire_probabilities)
    if method.name == JOINT and parameters.temporal:
        drawn = drawn[parts.sum_probabilities(domain.symbol_labels)[drawn] > NEGLIGIBLE_PROBABILITY]
        predictions = replace(predictions, segmentation=FragmentSegmentation(fragments, drawn))
        if is_ordered and len(drawn):
            lattice = SegmentLattice(fragments, drawn, parameters.temporal[-1], ())
            predictions = replace(predictions, lattice=lattice)
    return predictions


def rescale_to_drawing(
    layout: PageLayout, predictions: Predictions, recognizer: Recognizer
) -> tuple[PageLayout, Predictions]:
    """Return both arguments, computed again at another unit if handwriting or traced wires distorted it."""
    fragments, domain = predictions.fragments, recognizer.domain
    zones = shrink_traced_unit(fragments, predictions.parts, domain)
    zones = zones or enlarge_units(fragments.page, predictions.evidence.writing < 0, domain)
    if zones and (page := resample_zones(zones, domain)):
        return layout._replace(zones=zones, page=page), predict_fragments(page, recognizer)
    return layout, predictions


def _split_strokes(page: Page, evidence: StrokeEvidence, domain: Domain, method: Method) -> Predictions:
    """Return `evidence` with the file's hints, and the fragments of the strokes that may be drawing."""
    evidence = apply_file_hints(evidence, page)
    patterned = [*page.dash_chains, *np.flatnonzero(find_hatching(page)).tolist()]
    evidence.writing[patterned] = evidence.writing[patterned].clip(max=MAX_PATTERN_WRITING_LOGIT)
    fragments = Fragments.from_page(page, evidence.may_be_drawing | (domain.writing is None))
    if domain.writing:
        fragments = replace(fragments, is_written=evidence.writing > 0)
    drawn = select_drawing_fragments(fragments, evidence)
    return Predictions(evidence, fragments, _find_strong_groups(fragments, drawn, method))


def _predict_from_base_model(page: Page, recognizer: Recognizer, is_ordered: bool) -> Predictions:
    """Return the base model's predictions, refined by the recognizer's parameters if it has any."""
    domain, parameters, method = recognizer.domain, recognizer.parameters, recognizer.method
    graph = InkGraph.from_page(page)
    batch = build_graph_batch(graph, is_ordered)
    model = GraphEvidence.from_base_model(graph, batch, domain)
    fitted = GraphEvidence.from_parameters(graph, batch, domain, parameters) if parameters else None
    if fitted:
        model.refine_with(fitted)
    unbounded = model.predict_strokes()
    bounded = bound_writing_logits(unbounded, page, domain.wiring is not None)
    predictions = _split_strokes(page, bounded, domain, method)
    fragments, evidence = predictions.fragments, predictions.evidence
    shifts = (evidence.writing - unbounded.writing).clip(max=0)[fragments.stroke]
    roles = discount_writing(model.predict_fragments(fragments, evidence), shifts)
    if domain.wiring:
        wire_probabilities = boost_routed_wires(roles.probabilities[:, 1 + LINK], predictions.fragments)
        predictions = replace(predictions, wire_probabilities=wire_probabilities)
    parts = fitted.predict_fragments(fragments, evidence) if fitted else None
    return replace(predictions, roles=roles, parts=parts)


def build_scorer(predictions: Predictions, recognizer: Recognizer) -> Scorer | None:
    """Return the scorer that candidate generation and scoring share, or None if the method has none."""
    if recognizer.parameters and recognizer.method.includes(SPATIAL):
        return predictions.create_scorer(recognizer.domain, recognizer.parameters)
    return None


def _predict_from_stroke_order(
    page: Page, domain: Domain, models: SymbolModels, method: Method
) -> Predictions:
    fragments = Fragments.from_page(page, np.ones(len(page), dtype=bool))
    order = np.arange(len(fragments))
    strong_groups = _find_strong_groups(fragments, order, method)
    lattice = SegmentLattice(fragments, order, models, list(strong_groups.values()), use_tagger=True)
    evidence, wire_probabilities = _predict_from_rules(page, domain), None
    if domain.writing and domain.writing.label in models.labels:
        totals = np.bincount(fragments.stroke, lattice.compute_fragment_probabilities(domain.writing.label))
        means = totals / np.bincount(fragments.stroke)
        logits = compute_logit(means.clip(MIN_WRITING_PROBABILITY, 1 - MIN_WRITING_PROBABILITY))
        evidence = replace(evidence, writing=logits)
    if domain.wiring and domain.wiring.label in models.labels:
        wire_probabilities = lattice.compute_fragment_probabilities(domain.wiring.label)
    evidence = apply_file_hints(evidence, page)
    return Predictions(
        evidence, fragments, strong_groups, lattice=lattice, wire_probabilities=wire_probabilities
    )


def _predict_from_rules(page: Page, domain: Domain) -> StrokeEvidence:
    return derive_stroke_evidence(
        StrokeMeasures(page), domain.wiring is not None, get_perception_rules(domain).programs
    )


def _find_strong_groups(fragments: Fragments, selected: Ints, method: Method) -> dict[str, Ints]:
    segmenters = [name for name in RECOGNIZERS if method.presegment and name != method.name]
    return find_breaks(fragments, selected, segmenters, strong=True)
