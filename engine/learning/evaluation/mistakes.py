"""Describes the errors in one comparison."""

from collections.abc import Iterator

from inklogic.core.sketch import Symbol
from inklogic.learning.evaluation.comparison import Comparison

WRONG, INEXACT, MISLINKED = "wrong", "inexact", "mislinked"


def find_mistakes(comparison: Comparison) -> Iterator[tuple[Symbol, str, str]]:
    """Yield the symbol, kind and description of each error."""
    links, owners = comparison.links, comparison.owners
    yield from ((symbol, WRONG, f"spurious {symbol.label} {symbol.id}") for symbol in comparison.spurious)
    for outcome in comparison.outcomes:
        truth, found = outcome.truth, outcome.found
        if found is None:
            yield truth, WRONG, f"missed {truth.label}"
        elif not outcome.located:
            yield truth, WRONG, f"{truth.label} read as {found.label} {found.id}"
        elif not outcome.exact:
            yield truth, INEXACT, f"{truth.label} {found.id}: other strokes"
        elif not links.get(truth.id, True) or not owners.get(truth.id, True):
            yield truth, MISLINKED, f"{truth.label} {found.id}: wrong {'owner' if truth.owner else 'ends'}"
