"""All the facts of a page as one program, for use with the clingo command."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from inklogic.core.methods import CONCEPTUAL
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.relations.facts import generate_all_facts
from inklogic.geometry.relations.figures import Figures
from inklogic.matching.bindings import Bindings
from inklogic.matching.measuring import generate_binding_facts, measure_bindings
from inklogic.recognition.interpretation.evidence_facts import generate_global_facts
from inklogic.recognition.interpretation.facts import generate_scene_facts
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.shape_search import extract_all_primitives


def export_facts(scene: Scene) -> Iterator[str]:
    """Yield lines of facts. A match of a written shape is a measured binding, which the shape rules price."""
    for fragment in range(len(scene.fragments)):
        for stroke, first, last in scene.fragments.spans([fragment]):
            yield f"fragment_ink({fragment},{stroke},{first},{last})."
    if scene.method.includes(CONCEPTUAL) or scene.is_combined:
        yield from _generate_shape_facts(scene)
    yield from generate_global_facts(scene)
    yield from (fact.text for fact in generate_scene_facts(scene, include_match_costs=False) if fact.text)


def _generate_shape_facts(scene: Scene) -> Iterator[str]:
    """Yield every primitive with its relations, and the measured binding of each shortlisted match."""
    matches = {
        index: match
        for index in scene.shortlist
        if (match := scene.candidates[index].match) and not (match.whole or scene.is_combined)
    }
    primitives = extract_all_primitives(scene.predictions, scene.domain, range(len(scene.fragments)))
    # A search of less ink can fit other samples to the same fragments, so a match brings its own primitives.
    bound = [primitive for match in matches.values() for primitive in match.primitives]
    distinct = {_get_primitive_key(primitive): primitive for primitive in (*primitives, *bound)}
    indices = {key: index for index, key in enumerate(distinct)}
    yield from generate_all_facts(figures := Figures(list(distinct.values())))
    form_indices = {form: index for index, form in enumerate(scene.domain.joined_forms)}
    rows_by_form = defaultdict[int, list[tuple[list[int], Sequence[int]]]](list)
    for index, match in matches.items():
        form = form_indices[match.form]
        yield f"bound({index},({form},{len(rows_by_form[form])}))."
        rows_by_form[form].append(
            ([indices[_get_primitive_key(part)] for part in match.primitives], match.starts)
        )
    bindings = {
        form: Bindings(*map(np.array, zip(*rows, strict=True))) for form, rows in rows_by_form.items()
    }
    yield from generate_binding_facts(
        scene.domain, figures, measure_bindings(scene.domain, figures, bindings)
    )


def _get_primitive_key(primitive: Primitive) -> Hashable:
    return primitive.kind, primitive.fragments, primitive.samples.tobytes()
