"""A match of a form to all the ink of one symbol, and its facts for rules/matching/whole.lp."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inklogic.core.arrays import Floats, Ints
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.language.compiler import scale_cost
from inklogic.language.forms import Form
from inklogic.matching.beam import INK_WEIGHT, BeamSearch
from inklogic.matching.cluster_context import ClusterContext
from inklogic.matching.grade_cache import MISSING, GradeCache

MIN_EXPLAINED_FRACTION = 0.2


@dataclass(frozen=True, eq=False)
class WholeMatch:
    beam: BeamSearch
    normalized_ink: NormalizedInk
    grade_cache: GradeCache
    states: Ints
    constraint_costs: Floats
    credits: Floats
    similarity: float | None  # to the form's examples, at most 1
    context: ClusterContext | None = None  # set on a page
    commonness: float = 0.0

    @property
    def form(self) -> Form:
        return self.beam.form

    @property
    def mismatch(self) -> float:
        return float(self.constraint_costs.sum())

    @cached_property
    def leftover(self) -> float:
        """The fraction of the ink that no part explains."""
        return self._measure_unexplained(self.credits)

    @property
    def unused(self) -> float:
        """The fraction of the ink that is bound to no part."""
        return self._measure_unexplained(np.ones(len(self.states)))

    @property
    def unexplained_strokes(self) -> list[int]:
        """The sketch's strokes that are in the cluster but almost entirely unexplained."""
        fragments = self.normalized_ink.fragments
        explained = np.bincount(
            fragments.stroke, self.grade_cache.shares * self._credit_fragments(self.credits)
        )
        is_unexplained = explained < MIN_EXPLAINED_FRACTION * np.bincount(
            fragments.stroke, self.grade_cache.shares
        )
        return [self.normalized_ink.origins[stroke][0].stroke for stroke in np.flatnonzero(is_unexplained)]

    def _measure_unexplained(self, credits: Floats) -> float:
        return max(0.0, 1 - float(self.grade_cache.shares @ self._credit_fragments(credits)))

    def _credit_fragments(self, credits: Floats) -> list[float]:
        """Return each fragment's credit; a retrace gets that of the ink that it retraces."""
        credit = (credits @ self.grade_cache.ink[self.states]).tolist()
        return [
            own or min(1, sum(fraction * credit[other] for other, fraction in others.items()))
            for own, others in zip(credit, self.normalized_ink.fragments.retraces, strict=True)
        ]

    @property
    def fit_error(self) -> float:
        """A heuristic for choosing among the matches of one form; the rules compute the final cost."""
        return self.mismatch / (self.form.relevance + 1) + INK_WEIGHT * self.leftover

    @property
    def has_all_ports(self) -> bool:
        return all(self.states[port.parts[0]] != MISSING for port in self.form.ports.values())

    @property
    def is_complete(self) -> bool:
        return MISSING not in self.states

    def facts(self, index: int) -> Iterator[str]:
        form = self.form
        mismatch, relevance, cost = map(scale_cost, (self.mismatch, form.relevance, form.cost))
        yield f"described({index},{mismatch},{relevance},{cost})."
        yield f"leftover({index},{round(1000 * self.leftover)})."
        if not form.is_loose:
            yield f"strict({index})."
        if self.similarity is not None:
            yield f"likeness({index},{round(1000 * self.similarity)})."
        if self.context:
            yield from self.context.facts(index)
            yield f"ports({index},{len(form.ports)}). commonness({index},{round(1000 * self.commonness)})."
            if form.has_repeats:
                yield f"repeats({index})."
