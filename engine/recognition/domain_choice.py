"""Chooses a bundled domain for ink. A classifier orders the domains, and recognition verifies them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np
import shapely

from inklogic import domains
from inklogic.core.arrays import Floats, group_by_key, label_components, norm
from inklogic.core.errors import LimitError
from inklogic.core.methods import JOINT, Method
from inklogic.core.sketch import Sketch, measure_box
from inklogic.formats.sources import Ink, load_sketch
from inklogic.geometry.primitives.page import Page
from inklogic.language.syntax import NOTHING
from inklogic.models.domain_classifier import load_domain_classifier, measure_stroke_features
from inklogic.recognition.corrections.store import load_corrections
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.layout.stroke_components import TooManyNeighborsError, find_near_pairs
from inklogic.recognition.layout.zoning import find_zones
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import Recognizer, load_recognizer
from inklogic.recognition.transcription.stage import transcribe_symbols

# A fit is the fraction of the ink that a domain explains.
MIN_ACCEPTED_FIT, MIN_FIT = 0.95, 0.7
CLASSIFIER_WEIGHT, MIN_DECISIVE_PROBABILITY, FIT_TOLERANCE = 0.05, 0.95, 0.03
FAULT_PENALTY = 0.01  # in fit, against a runner-up with no fault
FREE_TEXT_CREDIT, UNCONNECTED_CREDIT = 0.5, 0.3
MAX_HINTED_FIT, MIN_HINT_FIT, MIN_HINT_GAIN, MAX_HINT_TRIALS = 0.75, 0.8, 0.2, 2
POOR_FIT = 0.7  # below it, every domain that the classifier knows is tried
MIN_HINT_STROKES, MAX_HINT_STROKES = 5, 300  # a few strokes fit some symbol of some domain by chance
MIN_DIAGRAM_STROKES = 8
MIN_DIAGRAM_GAP = 1.0  # in units
TRIAL_METHOD = Method(transcribe=False)


class DomainFit(NamedTuple):
    name: str
    fit: float
    diagram: Diagram | None = None  # by the default method, with no transcription

    @property
    def has_graph_faults(self) -> bool:
        return bool(self.diagram and self.diagram.edges and self.diagram.faults)


@cache
def load_bundled_recognizer(name: str) -> Recognizer:
    return load_recognizer(name, TRIAL_METHOD)


def recognize_auto(path_or_strokes: Ink, method: str | Method = JOINT) -> list[Diagram]:
    """Return one diagram for each bundled domain that some drawing on the page fits best; usually just one.

    Stroke numbers are the page's. The strokes of the other diagrams are empty in each one's sketch.
    """
    sketch, method = load_sketch(path_or_strokes), Method(method) if isinstance(method, str) else method
    corrections, diagrams = load_corrections(sketch), []
    can_reuse_trial = not corrections and replace(method, transcribe=False) == TRIAL_METHOD
    for name, (part, trial) in split_by_domain(sketch).items():
        recognizer = load_recognizer(load_bundled_recognizer(name).domain, method)
        if trial and can_reuse_trial:
            symbols = (
                transcribe_symbols(trial.symbols, part, recognizer.domain)
                if method.transcribe
                else trial.symbols
            )
            diagrams.append(replace(trial, symbols=symbols, recognizer=recognizer))
        else:
            diagrams.append(run_pipeline(part, recognizer, corrections))
    return diagrams


def split_by_domain(
    sketch: Sketch, get_recognizer: Callable[[str], Recognizer] = load_bundled_recognizer
) -> dict[str, tuple[Sketch, Diagram | None]]:
    """Return the part of `sketch` for each chosen domain, and its trial diagram if it was tried whole.

    Notes go with the nearest diagram.
    """
    boxes = _get_stroke_boxes(sketch)
    clusters = _find_diagrams(sketch, boxes, get_recognizer(domains.DEFAULT))
    parts = [_select_strokes(sketch, cluster) for cluster in clusters] if len(clusters) > 1 else [sketch]
    names, winning_fits = [], dict[str, float]()
    for part in parts:
        choice = choose_domain(part, get_recognizer, winning_fits)
        names.append(choice.name if choice else None)
        if choice and choice.fit >= MIN_FIT:
            winning_fits.setdefault(choice.name, choice.fit)
    if len(chosen := list(dict.fromkeys(filter(None, names)))) < 2:
        trial = choice.diagram if choice and len(parts) == 1 else None
        return {chosen[0] if chosen else domains.DEFAULT: (sketch, trial)}
    name_by_stroke = {
        stroke: name for cluster, name in zip(clusters, names, strict=True) if name for stroke in cluster
    }
    tree, tree_names = (
        shapely.STRtree([boxes[stroke] for stroke in name_by_stroke]),
        list(name_by_stroke.values()),
    )

    def find_nearest_name(box: shapely.Geometry) -> str:
        return tree_names[int(tree.nearest(box))]

    name_by_stroke |= {
        stroke: find_nearest_name(box) for stroke, box in boxes.items() if stroke not in name_by_stroke
    }
    return {
        name: (
            replace(
                _select_strokes(sketch, [stroke for stroke in boxes if name_by_stroke[stroke] == name]),
                captions=tuple(
                    text for text in sketch.captions if find_nearest_name(shapely.box(*text[1:5])) == name
                ),
            ),
            None,
        )
        for name in chosen
    }


def choose_domain(
    sketch: Sketch, get_recognizer: Callable[[str], Recognizer], winning_fits: Mapping[str, float]
) -> DomainFit | None:
    """Return the first domain with MIN_ACCEPTED_FIT, or else the best. Return None for ink with no node.

    `winning_fits` are those with which domains won other diagrams of the page. A domain with
    MIN_DECISIVE_PROBABILITY is also accepted within FIT_TOLERANCE of that fit.
    """
    probabilities, scores = _predict_domains(sketch), {}
    others = sorted(domains.list_domain_names(), key=lambda name: name != domains.DEFAULT)
    results = _measure_fits(sketch, list(dict.fromkeys([*probabilities, *others])), get_recognizer)
    for result in results:
        name, fit, _ = result
        is_decisive = probabilities.get(name, 0) > MIN_DECISIVE_PROBABILITY
        if fit >= MIN_ACCEPTED_FIT or (is_decisive and fit >= winning_fits.get(name, inf) - FIT_TOLERANCE):
            # Boxes and links fit several domains, which only their faults tell apart.
            competitor = next(results, None) if result.has_graph_faults else None
            if competitor and competitor.name in probabilities and not competitor.has_graph_faults:
                return competitor if competitor.fit > fit - FAULT_PENALTY else result
            return result
        if fit >= MIN_FIT or (fit and name == domains.DEFAULT):
            scores[result] = fit + CLASSIFIER_WEIGHT * probabilities.get(name, 1)  # 1 if it was not fitted
    return max(scores, key=scores.__getitem__, default=None)


def suggest_domain(diagram: Diagram) -> DomainFit | None:
    """Return a bundled domain that fits much better than the diagram's own, trying the likeliest first."""
    sketch = diagram.sketch
    if not MIN_HINT_STROKES <= sum(len(stroke) > 0 for stroke in sketch.strokes) <= MAX_HINT_STROKES:
        return None
    if (own_fit := measure_fit(diagram)) > MAX_HINTED_FIT or _is_mostly_text(diagram):
        return None
    fits = _measure_fits(sketch, list(_predict_domains(sketch)), load_bundled_recognizer)
    best = None
    for candidate in islice(fits, None if 0 < own_fit < POOR_FIT else MAX_HINT_TRIALS):
        best = max(best or candidate, candidate, key=lambda entry: entry.fit)
        if best.fit >= MIN_ACCEPTED_FIT:
            break
    return best if best and best.fit >= max(own_fit + MIN_HINT_GAIN, MIN_HINT_FIT) else None


def measure_fit(diagram: Diagram) -> float:
    """Return the mean confidence of the ink, discounted for loose links, loose wires and free text.

    It is 0 if the diagram has no node.
    """
    domain, lengths = diagram.domain, _measure_symbol_lengths(diagram)
    if not domain or domain.symbol_labels.difference(domain.links).isdisjoint(
        symbol.label for symbol in diagram.symbols
    ):
        return 0.0
    credits = dict.fromkeys(
        (wire for net in diagram.nets if not net.terminals for wire in net.wires), UNCONNECTED_CREDIT
    )
    labels = {symbol.id: symbol.label for symbol in diagram.symbols}
    for edge in diagram.edges:
        allowed = domain.links[labels[edge.links[0]]].ends
        if any(getattr(edge, end) is None and NOTHING not in allowed[end] for end in ("source", "target")):
            credits |= dict.fromkeys(edge.links, UNCONNECTED_CREDIT)
    if domain.writing:
        texts = (symbol for symbol in diagram.symbols if symbol.label == domain.writing.label)
        credits |= {text.id: FREE_TEXT_CREDIT for text in texts if not text.owner}
    scores = [symbol.confidence * credits.get(symbol.id, 1) for symbol in diagram.symbols]
    return float(lengths @ scores / lengths.sum())


def _is_mostly_text(diagram: Diagram) -> bool:
    writing, lengths = diagram.domain and diagram.domain.writing, _measure_symbol_lengths(diagram)
    is_text = [bool(writing and symbol.label == writing.label) for symbol in diagram.symbols]
    return bool(lengths @ is_text >= MIN_FIT * lengths.sum())


def _measure_symbol_lengths(diagram: Diagram) -> Floats:
    strokes = diagram.sketch.strokes

    def measure_span(stroke: int, first: int, last: int) -> float:
        return float(norm(np.diff(strokes[stroke][first : last + 1, :2], axis=0)).sum())

    return np.array([sum(measure_span(*span) for span in symbol.ink) for symbol in diagram.symbols])


def _predict_domains(sketch: Sketch) -> dict[str, float]:
    """Return the classifier's probabilities, highest first, or none for ink unlike what it was fitted on."""
    if 2 * sum(pen.is_ready_made for pen in sketch.pens) > len(sketch.strokes):
        return {}
    try:
        page = Page.from_sketch(sketch)
    except LimitError:
        return {}
    probabilities = (
        load_domain_classifier().predict_probabilities(measure_stroke_features(page)) if page else {}
    )
    return dict(sorted(probabilities.items(), key=lambda item: -item[1]))


def _measure_fits(
    sketch: Sketch, names: Sequence[str], get_recognizer: Callable[[str], Recognizer]
) -> Iterator[DomainFit]:
    for name in names:
        try:
            diagram = run_pipeline(sketch, get_recognizer(name))
            yield DomainFit(name, measure_fit(diagram), diagram)
        except LimitError:  # ink can be too ambiguous for a domain that it is not from
            yield DomainFit(name, 0.0)


def _get_stroke_boxes(sketch: Sketch) -> dict[int, shapely.Geometry]:
    return {
        index: shapely.box(*measure_box(stroke)) for index, stroke in enumerate(sketch.strokes) if len(stroke)
    }


def _find_diagrams(
    sketch: Sketch, boxes: dict[int, shapely.Geometry], recognizer: Recognizer
) -> list[list[int]]:
    """Return the clusters of at least MIN_DIAGRAM_STROKES strokes, other than notes."""
    if len(boxes) < 2 * MIN_DIAGRAM_STROKES:
        return []
    zones = find_zones(sketch, recognizer.domain)
    strokes = np.array([stroke for stroke in boxes if zones.of_stroke[stroke] not in zones.notes], dtype=int)
    if not len(strokes):
        return []
    radii = MIN_DIAGRAM_GAP * np.array([zones.unit_at(stroke) for stroke in strokes])
    try:
        pairs = find_near_pairs(np.array([boxes[stroke] for stroke in strokes], dtype=object), radii)
    except TooManyNeighborsError:
        return []
    clusters = group_by_key(label_components(len(strokes), pairs), strokes)
    return [cluster for cluster in clusters if len(cluster) >= MIN_DIAGRAM_STROKES]


def _select_strokes(sketch: Sketch, indices: Sequence[int]) -> Sketch:
    kept = set(indices)
    strokes = tuple(stroke if index in kept else stroke[:0] for index, stroke in enumerate(sketch.strokes))
    return replace(sketch, strokes=strokes, stored=sketch.stored or sketch.strokes)
