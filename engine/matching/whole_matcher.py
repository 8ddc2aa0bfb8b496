"""Matches forms to all the ink of one symbol, sharing measurements between the forms."""

from functools import cached_property

import numpy as np

from inklogic.geometry.primitives.dashes import find_dashed_primitives
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.geometry.primitives.repeats import find_repeats
from inklogic.language.forms import Form
from inklogic.matching.beam import BeamSearch
from inklogic.matching.grade_cache import GradeCache
from inklogic.matching.perception.parts import find_parts
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.whole import WholeMatch

MAX_PRIMITIVES = 400
GOOD_FIT_ERROR = 0.03
MAX_PART_COUNT_DIFFERENCE = 1


class WholeMatcher:
    def __init__(self, normalized_ink: NormalizedInk, perception: PerceptionRules) -> None:
        self.normalized_ink, self.perception = normalized_ink, perception

    @cached_property
    def _basic_cache(self) -> GradeCache:
        primitives, length = self.normalized_ink.primitives, self.normalized_ink.fragments.length
        if len(primitives) > MAX_PRIMITIVES:
            primitives = sorted(
                primitives, key=lambda primitive: (primitive.kind == "curve", -length(primitive.fragments))
            )
        return GradeCache(primitives[:MAX_PRIMITIVES], self.normalized_ink.fragments)

    @cached_property
    def _repeat_cache(self) -> GradeCache:
        plain, fragments = self._basic_cache.primitives, self.normalized_ink.fragments
        repeats = [*self.normalized_ink.zigzags, *find_repeats(plain, include_trimmed=True)]
        return GradeCache([*plain, *repeats[:MAX_PRIMITIVES]], fragments)

    @cached_property
    def _dash_cache(self) -> GradeCache:
        return GradeCache(
            [*find_dashed_primitives(self.normalized_ink.fragments), *self._repeat_cache.primitives],
            self.normalized_ink.fragments,
        )

    @cached_property
    def _perceived_cache(self) -> GradeCache:
        parts, _ = find_parts(self.normalized_ink, self.perception)
        return GradeCache([part.primitive for part in parts], self.normalized_ink.fragments)

    def count_part_difference(self, form: Form) -> int:
        """Return the absolute difference between the perceived part count and the form's."""
        return abs(len(self._perceived_cache.primitives) - len(form.parts))

    def _search(
        self, grade_cache: GradeCache, beam: BeamSearch, similarity: float | None
    ) -> list[WholeMatch]:
        return [
            WholeMatch(beam, self.normalized_ink, grade_cache, *binding, similarity)
            for binding in beam.best(grade_cache)
        ]

    def find_bindings(self, beam: BeamSearch, similarity: float | None = None) -> list[WholeMatch]:
        """Return the best bindings, regardless of the form's tolerance."""
        if beam.form.dashed:
            return self._search(self._dash_cache, beam, similarity)
        return self._search(
            self._repeat_cache if beam.form.has_repeats else self._basic_cache, beam, similarity
        )

    def find_perceived_bindings(self, beam: BeamSearch, similarity: float | None = None) -> list[WholeMatch]:
        """Return the best bindings among the disjoint parts that perception chooses."""
        return self._search(self._perceived_cache, beam, similarity)

    def find_matches(self, beam: BeamSearch, similarity: float | None = None) -> list[WholeMatch]:
        """Return the best bindings that are within the form's tolerance."""
        form, matches = beam.form, self.find_bindings(beam, similarity)
        # The beam can prune the best binding among overlapping primitives, but rarely among perceived parts.
        if (
            form.is_loose
            and all(match.fit_error > GOOD_FIT_ERROR for match in matches)
            and self.count_part_difference(form) <= MAX_PART_COUNT_DIFFERENCE
        ):
            matches += self.find_perceived_bindings(beam, similarity)
        # The default tolerance would overrule a loose form's example.
        limit = np.inf if form.is_loose and form.stated_tolerance is None else form.tolerance
        return [match for match in matches if match.mismatch <= limit]
