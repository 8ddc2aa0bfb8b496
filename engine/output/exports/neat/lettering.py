"""Handwriting, unrecognized ink and typed text, each moved with its owner."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from inklogic.core.arrays import Floats, get_box_center, norm
from inklogic.core.sketch import Caption, Symbol
from inklogic.core.xml_text import sanitize_lines
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.picture import (
    DEFAULT_COLOR,
    LETTER_WIDTH,
    Figure,
    InkGroup,
    InkStroke,
    Style,
    TextBlock,
)
from inklogic.output.exports.neat.text_layout import (
    MIN_FONT_SIZE,
    contains_point,
    fit_text,
    measure_text,
    wrap_lines,
)

# By symbol id: (n, 2) positions as drawn, and their displacements.
Displacements = dict[str, tuple[Floats, Floats]]
FONT_SHARE = 0.16  # of a unit
MIN_COLUMNS, FREE_COLUMNS = 16, 32  # the range of line lengths for text that no figure encloses
HANDWRITING_WIDTH_SHARE = 0.75  # of the default line width
MAX_CENTER_OFFSET = 0.15  # of a figure's size: a label this near to its center is centered


def _get_displacement(displacements: Displacements, owner: str | None, position: Floats) -> Floats:
    if owner not in displacements:
        return np.zeros(2)
    positions, shifts = displacements[owner]
    shift: Floats = shifts[norm(positions - position).argmin()]
    return shift


def build_ink_groups(
    context: ExportContext, symbols: list[Symbol], displacements: Displacements, default_width: float
) -> list[InkGroup]:
    ink_groups = []
    for symbol in symbols:
        ink = context.get_ink(symbol)
        shift = _get_displacement(displacements, symbol.owner, ink[0][0])
        styles = (
            Style.from_pen(context.get_stroke_pen(span.stroke), HANDWRITING_WIDTH_SHARE * default_width)
            for span in symbol.ink
        )
        ink_groups.append(InkGroup(symbol, list(map(InkStroke, (path + shift for path in ink), styles))))
    return ink_groups


def build_caption_text(context: ExportContext, caption: Caption) -> TextBlock:
    low, high = np.array([[caption.left, caption.top], [caption.right, caption.bottom]]) * context.scale
    lines = sanitize_lines(caption.text)
    size = _fit_font_size(lines, high - low) or FONT_SHARE * context.typical_unit
    return TextBlock(lines, (low + high) / 2, high - low, size, caption.colour or DEFAULT_COLOR, None)


def build_texts(
    context: ExportContext, figures: dict[str, Figure], displacements: Displacements
) -> list[TextBlock]:
    """Return the captions where they were typed, and other text in or beside its symbol."""
    texts, shown = [], defaultdict[str | None, set[str]](set)
    for caption, owner in context.captions:
        text = build_caption_text(context, caption)
        shown[owner].update(line.strip() for line in text.lines)
        texts.append(
            replace(
                text, center=text.center + _get_displacement(displacements, owner, text.center), owner=owner
            )
        )
    writing = {block.id for block in context.writing}
    for symbol in context.diagram.symbols:
        fields = context.get_drawn_text(symbol), symbol.value
        lines = [line for field in fields for line in sanitize_lines(field or "")]
        if lines := [line for line in lines if line.strip() not in shown[symbol.id]]:
            goes_inside = symbol.id in writing or (symbol.id in figures and not context.domain.wiring)
            texts.append(_place_text(context, symbol, lines, figures, displacements, goes_inside))
    counts = Counter(block.owner for block in texts) + Counter(
        block.owner for block in context.writing if not context.get_drawn_text(block)
    )
    return [
        _center_text(block, figures.get(block.owner or "")) if counts[block.owner] == 1 else block
        for block in texts
    ]


def _place_text(
    context: ExportContext,
    symbol: Symbol,
    lines: list[str],
    figures: dict[str, Figure],
    displacements: Displacements,
    is_inside: bool,
) -> TextBlock:
    owner = symbol.id if symbol.id in displacements else symbol.owner
    ink, size = np.concatenate(context.get_ink(symbol)), max(MIN_FONT_SIZE, FONT_SHARE * context.typical_unit)
    center, extent = get_box_center(ink), np.ptp(ink, axis=0)
    if symbol.id not in figures and not is_inside:  # beside the middle of a line
        path = max(context.get_ink(symbol), key=len)
        center, extent = path[len(path) // 2], np.zeros(2)
        is_vertical = bool(np.ptp(path[len(path) // 3 : -(len(path) // 3) or None], axis=0).argmax())
    else:
        is_vertical = bool(context.domain.wiring and extent[1] > extent[0])
    center = center + _get_displacement(displacements, owner, center)
    figure = figures.get(owner or "")
    if is_inside and figure and contains_point(figure, center):
        lines, size = fit_text(lines, figure, center, size)
    elif is_inside:
        lines = wrap_lines(lines, max(FREE_COLUMNS, int(extent[0] / (LETTER_WIDTH * size))))
    else:
        column_count = FREE_COLUMNS if is_vertical else int(np.ptp(ink[:, 0]) / (LETTER_WIDTH * size))
        lines = wrap_lines(lines, int(np.clip(column_count, MIN_COLUMNS, FREE_COLUMNS)))
    color = context.get_pen(symbol).colour or DEFAULT_COLOR
    text = TextBlock(lines, center, size * measure_text(lines), size, color, owner, symbol=symbol.id)
    if is_inside:
        return text
    return replace(
        text, center=text.center + ((extent + text.size + size) / 2 * ([1, 0] if is_vertical else [0, 1]))
    )


def _fit_font_size(lines: list[str], box_size: Floats) -> float:
    return float((box_size * [1.15, 1] / measure_text(lines)).min())


def _center_text(text: TextBlock, figure: Figure | None) -> TextBlock:
    if figure is None or (np.abs(text.center - figure.center) > MAX_CENTER_OFFSET * figure.extent).any():
        return text
    return replace(text, center=figure.center, is_inside=True)
