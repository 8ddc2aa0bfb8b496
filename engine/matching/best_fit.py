"""The best binding of a form to given ink, with every required constraint relaxed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from inklogic.core.errors import LimitError
from inklogic.geometry.primitives.finder import find_primitives
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.normalized_ink import UNITS_ACROSS, NormalizedInk
from inklogic.geometry.primitives.primitive import KINDS, Primitive
from inklogic.language.domain import Domain
from inklogic.language.forms import Form
from inklogic.matching.beam import BeamSearch
from inklogic.matching.diagnosis import find_closest_bindings
from inklogic.matching.loose import locate_ports
from inklogic.matching.perception.settings import get_perception_rules
from inklogic.matching.ports import Port
from inklogic.matching.whole import WholeMatch
from inklogic.matching.whole_matcher import WholeMatcher

REQUIRED_WEIGHT = 2
UNNAMED_PORT = "any"
MIN_UNITS, MAX_UNITS = 0.3, 8


@lru_cache(maxsize=256)
def _build_relaxed_search(form: Form) -> BeamSearch:
    constraints = tuple(
        replace(
            constraint,
            required=False,
            relevance=constraint.relevance * (REQUIRED_WEIGHT if constraint.required else 1),
        )
        for constraint in form.constraints
    )
    return BeamSearch(replace(form, is_loose=True, stated_tolerance=None, constraints=constraints))


def find_best_fits(
    forms: list[Form],
    ink: frozenset[int],
    fragments: Fragments,
    domain: Domain,
    primitives: Sequence[Primitive] | None = None,
) -> list[tuple[Form, WholeMatch]]:
    """Return (form, match) pairs, best first, each measured as recognition measures that form.

    A strict form is bound to the page's `primitives`, by default all those of `ink`.
    """
    strict_forms = [form for form in forms if not form.is_loose]
    if primitives is None:
        mask = np.isin(np.arange(len(fragments)), list(ink))
        kinds = [*KINDS, *(part.kind for form in strict_forms for part in form.parts)]
        primitives = find_primitives(fragments, masks=dict.fromkeys(kinds, mask))
    fits = find_closest_bindings(strict_forms, ink, primitives, fragments)
    fits += _fit_normalized_ink(
        [form for form in forms if form.is_loose], ink, fragments, domain, thorough=True
    )
    return sorted(fits, key=lambda fit: fit[1].fit_error)


def _fit_normalized_ink(
    forms: list[Form], ink: frozenset[int], fragments: Fragments, domain: Domain, thorough: bool = False
) -> list[tuple[Form, WholeMatch]]:
    """Return (form, match) pairs, best first, on `ink` segmented anew. A curve may replace any part.

    `thorough` also tries the perceived parts, among which a form that lacks parts is bound more reliably.
    """
    page = fragments.page
    spans = fragments.spans(ink)
    strokes = [page.sketch.strokes[stroke][first : last + 1] for stroke, first, last in spans]
    units = np.ptp(np.concatenate([stroke[:, :2] for stroke in strokes]), axis=0).max() / page.unit
    results = []
    with suppress(LimitError):
        for is_loose in {form.is_loose for form in forms}:
            across = UNITS_ACROSS if is_loose else float(np.clip(units, MIN_UNITS, MAX_UNITS))
            if normalized := NormalizedInk.from_sketch(page.sketch, spans, across):
                matcher = WholeMatcher(normalized, get_perception_rules(domain))
                searches = [matcher.find_bindings, *[matcher.find_perceived_bindings] * thorough]
                results += [
                    (form, match)
                    for form in forms
                    if form.is_loose == is_loose
                    for search in searches
                    for match in search(_build_relaxed_search(form))
                ]
    return sorted(results, key=lambda fit: fit[1].fit_error)


def find_ports_by_best_fit(
    label: str, ink: frozenset[int], fragments: Fragments, domain: Domain
) -> dict[str, Port]:
    """Return the ports of the label's best fit, or else one port that surrounds the symbol."""
    forms = [form for form in domain.forms if form.label == label and form.ports]
    for _, match in _fit_normalized_ink(forms, ink, fragments, domain):
        if match.has_all_ports:
            return locate_ports(match, fragments.page)
    return {UNNAMED_PORT: Port(fragments.ends[min(ink), 0].tolist(), [0, 0], radius=1)}
