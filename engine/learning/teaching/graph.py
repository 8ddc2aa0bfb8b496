"""Which shapes are special cases of which (Veselova 2003, section 5.5.2)."""

from inklogic.core.sketch import Sketch
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.language.directories import read_example
from inklogic.language.domain import DomainLike, load_domain
from inklogic.learning.teaching.acceptance import find_accepting_match
from inklogic.matching.beam import get_beam_searches
from inklogic.matching.perception.settings import get_perception_rules
from inklogic.matching.whole_matcher import WholeMatcher


def domain_graph(domain: DomainLike) -> dict[str, list[str]]:
    """Return, for each shape, its direct supertypes.

    A supertype is declared with `is`, or accepts all examples of the shape while the reverse is false.
    """
    loaded = load_domain(domain)
    labels = sorted(loaded.shape_labels)
    ancestors = {label: set[str]() for label in labels}
    accepting: dict[str, list[set[str]]] = {}
    for form in loaded.forms:
        ancestors[form.label].update(form.ancestors)
        peers = [beam for beam in get_beam_searches(loaded) if len(beam.form.parts) == len(form.parts)]
        for example in () if form.is_mirror_image else form.examples:
            if normalized_ink := NormalizedInk.from_sketch(Sketch(tuple(read_example(example)))):
                matcher = WholeMatcher(normalized_ink, get_perception_rules(loaded))
                accepted = {beam.form.label for beam in peers if find_accepting_match(beam, matcher)}
                accepting.setdefault(form.label, []).append(accepted)
    for label, accepted_by in accepting.items():
        ancestors[label] |= set.intersection(*accepted_by)
    strict_ancestors = {
        label: {other for other in ancestors[label] if label not in ancestors[other]} - {label}
        for label in labels
    }
    return {
        label: sorted(supertypes.difference(*(strict_ancestors[other] for other in supertypes)))
        for label, supertypes in strict_ancestors.items()
    }
