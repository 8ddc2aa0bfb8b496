"""A diagram's primitives, and its errors against the labels in its file."""

import numpy as np

from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Span
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.geometry.primitives.primitive import KINDS
from inklogic.language.domain import DomainLike, load_domain
from inklogic.learning.evaluation.mistakes import WRONG, find_mistakes
from inklogic.learning.evaluation.report import Report
from inklogic.output.explanation.remark import Remark
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.interpretation.shape_search import extract_primitives


def page_primitives(diagram: Diagram) -> list[tuple[str, tuple[Span, ...]]]:
    """Return the kind and ink of the longest disjoint primitives in drawing order. Curves fill gaps."""
    if diagram.solution is None:
        return []
    scene, chosen, covered = diagram.solution.scene, [], set[int]()
    fragments = scene.fragments
    primitives = extract_primitives(
        scene.predictions, scene.domain, dict.fromkeys(KINDS, np.ones(len(fragments), dtype=bool))
    )
    for primitive in sorted(
        primitives, key=lambda primitive: (primitive.kind == "curve", -fragments.length(primitive.fragments))
    ):
        if covered.isdisjoint(primitive.fragments):
            covered |= primitive.fragments
            chosen.append((primitive.kind, fragments.spans(primitive.fragments)))
    return sorted(chosen, key=lambda item: item[1])


def label_errors(diagram: Diagram, domain: DomainLike) -> list[Remark]:
    """Return the errors against the labels in the diagram's InkML file, ignoring ink that was not picked."""
    sketch = diagram.sketch
    if sketch.file is None:
        raise InklogicError("only a file has labels")
    truths = [
        symbol
        for symbol in read_labeled(sketch.file).symbols
        if all(len(sketch.strokes[span.stroke]) for span in symbol.ink)
    ]
    (comparison,) = Report.from_trials([(diagram, tuple(truths))], load_domain(domain)).comparisons
    return [
        Remark(text, symbol.ink, is_flaw=kind == WRONG) for symbol, kind, text in find_mistakes(comparison)
    ]
