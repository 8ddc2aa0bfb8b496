"""The public `segment` function: a page's groups under each segmenter."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from inklogic.core.arrays import group_by_key
from inklogic.core.methods import RECOGNIZERS
from inklogic.core.sketch import Sketch, Span
from inklogic.formats.sources import Ink, load_sketch, prefix_limit_errors
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.page import Page
from inklogic.models.segmentation.breaks import combine_breaks, find_breaks

UNION = "union"

SpanGroup = tuple[Span, ...]


@dataclass(frozen=True, eq=False)
class Segmentation:
    sketch: Sketch = field(repr=False)
    groups: dict[str, tuple[SpanGroup, ...]]  # by segmenter, and for the union of their breaks
    is_timed: bool

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `segment --format json` prints."""
        groups = {
            name: [[list(span) for span in group] for group in groups_of_segmenter]
            for name, groups_of_segmenter in self.groups.items()
        }
        return {
            "file": self.sketch.file,
            "strokes": len(self.sketch.strokes),
            "timed": self.is_timed,
            **groups,
        }


def segment(path_or_strokes: Ink, strong: bool = False) -> Segmentation:
    """Return each segmenter's groups. With `strong`, use only the breaks that presegmenting uses."""
    sketch = load_sketch(path_or_strokes)
    with prefix_limit_errors(sketch):
        page = Page.from_sketch(sketch)
    if page is None:
        return Segmentation(sketch, dict.fromkeys([*RECOGNIZERS, UNION], ()), False)
    fragments = Fragments.from_page(page.smoothed(), np.ones(len(page), dtype=bool))
    indices = np.arange(len(fragments))
    groupings = find_breaks(fragments, indices, RECOGNIZERS, strong)
    groupings[UNION] = combine_breaks(list(groupings.values()))
    groups = {
        name: tuple(map(fragments.spans, group_by_key(grouping, indices)))
        for name, grouping in groupings.items()
    }
    return Segmentation(sketch, groups, page.pauses is not None)
