"""Text that was typed on a figure which already has handwriting or other text inside."""

from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, get_box_center
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.picture import Figure, InkGroup, TextBlock
from inklogic.output.exports.neat.text_layout import compute_max_scale, contains_point
lazy from inklogic.recognition.transcription.stage import MAX_LABEL_STROKES, transcribe

type FigureContent = InkGroup | TextBlock

MIN_SIMILARITY = 0.6
MAX_EXTRA_CHARACTERS = 1  # longer handwriting says more than the typed text
ROW_GAP = 3
MIN_SCALE = 0.4


def stack_typed_texts(
    context: ExportContext, figures: dict[str, Figure], ink_groups: list[InkGroup], texts: list[TextBlock]
) -> tuple[list[InkGroup], list[TextBlock]]:
    """Return `ink_groups` and `texts` without overlaps inside the figures that have typed text.

    Typed text replaces handwriting that says much the same. Anything else is kept, in rows above it.
    """
    contents: defaultdict[str, list[FigureContent]] = defaultdict(list)
    writing_ids = {symbol.id for symbol in context.writing}
    all_contents: list[FigureContent] = [*ink_groups, *texts]
    typed = {
        text.symbol: text
        for text in texts
        if text.symbol and text.symbol in figures and contains_point(figures[text.symbol], text.center)
    }
    for content in all_contents:
        if isinstance(content, InkGroup) and content.symbol.id not in writing_ids:
            continue
        owner = content.owner if isinstance(content, TextBlock) else content.symbol.owner
        is_candidate = owner in typed and content is not typed[owner]
        if owner and is_candidate and contains_point(figures[owner], _measure_box(content)[0]):
            contents[owner].append(content)
    replacements: dict[FigureContent, FigureContent | None] = {}
    for owner, others in contents.items():
        text, figure = typed[owner], figures[owner]
        repeated = [other for other in others if _is_repeated_by(other, text, context)]
        replacements |= dict.fromkeys(repeated)
        if rows := sorted(
            (other for other in others if other not in repeated), key=lambda row: _measure_box(row)[0][1]
        ):
            replacements |= _arrange_rows([*rows, text], figure)
        else:
            replacements[text] = replace(text, is_inside=True)
    results = [replacements.get(content, content) for content in all_contents]
    return (
        [content for content in results if isinstance(content, InkGroup)],
        [content for content in results if isinstance(content, TextBlock)],
    )


def _is_repeated_by(content: FigureContent, text: TextBlock, context: ExportContext) -> bool:
    recognizer = context.diagram.recognizer
    if isinstance(content, TextBlock) or not (recognizer and recognizer.method.transcribe):
        return False
    strokes = [stroke.points for stroke in content.strokes[:MAX_LABEL_STROKES]]
    written, typed = (
        "".join(words.casefold().split()) for words in (transcribe(strokes).text, " ".join(text.lines))
    )
    is_similar = SequenceMatcher(None, written, typed).ratio() >= MIN_SIMILARITY
    return is_similar and len(written) <= len(typed) + MAX_EXTRA_CHARACTERS


def _measure_box(content: FigureContent) -> tuple[Floats, Floats]:
    """Return the center and the size."""
    if isinstance(content, TextBlock):
        return content.center, content.size
    points = np.concatenate([stroke.points for stroke in content.strokes])
    return get_box_center(points), np.ptp(points, axis=0)


def _arrange_rows(rows: list[FigureContent], figure: Figure) -> dict[FigureContent, FigureContent]:
    """Return each row's replacement in a stack. It starts at the first row, such as a title, if it fits."""
    centers, sizes = map(np.array, zip(*map(_measure_box, rows), strict=True))
    heights = sizes[:, 1] + ROW_GAP
    size = np.array([sizes[:, 0].max() + EPSILON, heights.sum()])
    center = centers[0] + [0, (size[1] - heights[0]) / 2]
    if not contains_point(figure, center) or compute_max_scale(figure, center, size) < 1:
        center = figure.center
    scale = float(np.clip(compute_max_scale(figure, center, size), MIN_SCALE, 1))
    offsets, arranged = np.cumsum(heights) - (heights + size[1]) / 2, dict[FigureContent, FigureContent]()
    for row, old_center, offset in zip(rows, centers, offsets, strict=True):
        new_center = center + np.array([0, scale * offset])
        if isinstance(row, TextBlock):
            arranged[row] = replace(
                row, center=new_center, size=scale * row.size, font_size=scale * row.font_size
            )
        else:
            strokes = [
                replace(stroke, points=new_center + scale * (stroke.points - old_center))
                for stroke in row.strokes
            ]
            arranged[row] = replace(row, strokes=strokes)
    return arranged
