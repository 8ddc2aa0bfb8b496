"""Set operations on the points that spans cover."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from inklogic.core.sketch import Span

type Spans = tuple[Span, ...]


class SpanIndex:
    """Finds which of a list of inks overlap a query ink. Results are indices into that list."""

    def __init__(self, inks: Iterable[Spans]) -> None:
        self._index_by_ink: dict[Spans, int] = {}
        self._ranges_by_stroke: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for index, ink in enumerate(inks):
            self._index_by_ink[ink] = index
            for stroke, first, last in ink:
                self._ranges_by_stroke[stroke].append((first, last, index))

    def count_overlaps(self, ink: Iterable[Span]) -> Counter[int]:
        """Return the number of points that each overlapping entry shares with `ink`."""
        overlaps: Counter[int] = Counter()
        for stroke, first, last in ink:
            for other_first, other_last, index in self._ranges_by_stroke.get(stroke, ()):
                if other_first <= last and first <= other_last:
                    overlaps[index] += min(last, other_last) - max(first, other_first) + 1
        return overlaps

    def find_best_match(self, ink: Spans) -> int | None:
        """Return the entry that shares the most points with `ink`, or None if none shares any."""
        if (index := self._index_by_ink.get(ink)) is not None:
            return index
        overlaps = self.count_overlaps(ink)
        return max(overlaps, key=overlaps.__getitem__, default=None)


def count_points(ink: Iterable[Span]) -> int:
    return sum(last - first + 1 for _, first, last in ink)


def subtract_spans(ink: Spans, removed: Iterable[Span]) -> Spans:
    for stroke, first, last in removed:
        remainder: list[Span] = []
        for span in ink:
            if span.stroke == stroke:
                remainder.append(span._replace(last=min(span.last, first - 1)))
                remainder.append(span._replace(first=max(span.first, last + 1)))
            else:
                remainder.append(span)
        ink = tuple(span for span in remainder if span.first <= span.last)
    return ink


def merge_spans(spans: Iterable[Span]) -> Spans:
    """Return the fewest sorted spans that cover the same points."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and merged[-1].stroke == span.stroke and span.first <= merged[-1].last + 1:
            merged[-1] = merged[-1]._replace(last=max(span.last, merged[-1].last))
        else:
            merged.append(span)
    return tuple(merged)
