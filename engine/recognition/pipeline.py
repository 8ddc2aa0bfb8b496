"""The recognition pipeline, from ink to a diagram. Start reading at `run_pipeline`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from inklogic import domains
from inklogic.core.errors import DomainError
from inklogic.core.methods import JOINT, MEASURED, Method
from inklogic.core.sketch import Sketch
from inklogic.formats.sources import Ink, load_sketch, prefix_limit_errors
from inklogic.language.domain import DomainLike
from inklogic.recognition.corrections.applying import (
    find_corrected_strokes,
    get_corrected_roles,
    solve_with_corrections,
)
from inklogic.recognition.corrections.store import Correction, get_stored_domain, load_corrections
from inklogic.recognition.diagram import Diagram, build_diagram, build_empty_diagram
from inklogic.recognition.interpretation.branches import split_branches
from inklogic.recognition.interpretation.candidate_generation import generate_candidates
from inklogic.recognition.interpretation.edges import extract_graph
from inklogic.recognition.interpretation.masks import Mask, expand_mask, limit_segmenters
from inklogic.recognition.interpretation.nets import extract_nets
from inklogic.recognition.interpretation.predictions import (
    build_scorer,
    predict_fragments,
    rescale_to_drawing,
)
from inklogic.recognition.interpretation.scene import Scene, score_candidates
from inklogic.recognition.layout.normalization import normalize_page
from inklogic.recognition.recognizer import Recognizer, load_recognizer
from inklogic.recognition.transcription.regrouping import split_name_rows
from inklogic.recognition.transcription.stage import transcribe_symbols
lazy from inklogic.recognition.interpretation.combination import combine_recognizers
lazy from inklogic.recognition.interpretation.fact_export import export_facts


def run_pipeline(
    sketch: Sketch,
    recognizer: Recognizer,
    corrections: Sequence[Correction] = (),
    *,
    scale: float | None = None,
    mask: Mask | None = None,
) -> Diagram:
    """Return the best diagram for `sketch` that satisfies `corrections`.

    `scale` fixes one unit for all the ink, in file units. With a `mask`, the diagram has only the ink of
    `mask.zones`, candidates are generated only in a part of that, and transcription is left to the caller.
    """
    domain, recognizer = recognizer.domain, recognizer.select_for_ink(sketch.is_traced)
    with prefix_limit_errors(sketch):
        required_strokes = find_corrected_strokes(sketch, corrections, domain)
        layout = normalize_page(sketch, domain, required_strokes, scale, mask.zones if mask else None)
        if layout.page is None:
            return build_empty_diagram(layout, recognizer, corrections)
        scene: Scene | None
        if recognizer.method.combines_recognizers:
            mask = mask and expand_mask(mask, layout.page)
            scene = combine_recognizers(layout.page, recognizer, mask)
        else:
            predictions = predict_fragments(layout.page, recognizer)
            if not (scale or mask):
                layout, predictions = rescale_to_drawing(layout, predictions, recognizer)
            if mask:
                mask = expand_mask(mask, predictions.fragments.page, predictions)
                predictions = limit_segmenters(predictions, mask)
            scorer = build_scorer(predictions, recognizer)
            candidates = generate_candidates(predictions, recognizer, scorer, mask)
            scene = score_candidates(candidates, predictions, recognizer, scorer)
        scene = scene.with_kept_symbols(mask) if scene and mask else scene
        if scene is None or (solved := solve_with_corrections(scene, corrections)) is None:
            raise DomainError(
                f"{sketch.name}: the .lp rules of {domain.directory} allow no reading of this page"
            )
        rerun = partial(run_pipeline, sketch, recognizer, tuple(corrections), scale=scale, mask=mask)
        constraints = list(solved.corrections.net_constraints.values())
        solution = split_branches(solved.solution)
        solution = split_name_rows(extract_nets(solution, constraints))
        graph = extract_graph(solution, get_corrected_roles(solution, solved.corrections))
        diagram = build_diagram(layout, solution, graph, solved.corrections, recognizer, rerun)
        if recognizer.method.transcribe and mask is None:
            return replace(diagram, symbols=transcribe_symbols(diagram.symbols, sketch, domain))
        return diagram


def recognize(
    path_or_strokes: Ink,
    domain: DomainLike | None = None,
    method: str = JOINT,
    *,
    presegment: bool = False,
    credibility: str = MEASURED,
    transcribe: bool = True,
) -> Diagram:
    """Return the diagram in an ink file, or in strokes of `(x, y)` or `(x, y, time)` points with y down.

    A file's corrections are applied. `domain` defaults to the one that they were made in, else the default.
    """
    sketch = load_sketch(path_or_strokes)
    domain = (get_stored_domain(sketch) or domains.DEFAULT) if domain is None else domain
    recognizer = load_recognizer(domain, Method(method, presegment, credibility, transcribe))
    return run_pipeline(sketch, recognizer, load_corrections(sketch))


def facts(path_or_strokes: Ink, domain: DomainLike | None = None, method: str = JOINT) -> list[str]:
    """Return the primitives, relations, candidates and evidence of a page, as lines of a clingo program."""
    solution = recognize(path_or_strokes, domain, method, transcribe=False).solution
    return list(export_facts(solution.scene)) if solution else []
