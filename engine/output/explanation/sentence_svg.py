"""An answer as SVG: the ink in question on its page, then each sentence beside the ink it measured."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, get_box_center
from inklogic.core.printable import printable
from inklogic.core.sketch import Sketch, Span
from inklogic.geometry.drawing.canvas import (
    InkCanvas,
    create_svg_root,
    format_path_data,
    sample_nearest_points,
    serialize_svg,
)
from inklogic.output.explanation.remark import Remark

BACKGROUND_COLOR, FOCUS_COLOR, FLAW_COLOR, SUPPORT_COLOR = "#c8c8c8", "#111111", "#e6001a", "#0072b2"
# In pixels.
WIDTH, PAGE_HEIGHT, CONTEXT_MARGIN = 760, 300, 110
THUMBNAIL_SIZE, PADDING, INDENT, LINE_HEIGHT = 56, 10, 24, 18
CHARACTERS_PER_LINE = 84


class InkMark(NamedTuple):
    ink: Sequence[Span]
    text: str
    color: str = FOCUS_COLOR
    is_heading: bool = True  # labeled at its top left, not at its center


def draw_marks(sketch: Sketch, marks: Iterable[InkMark]) -> InkCanvas:
    """Return the page in gray, with `marks` colored and labeled."""
    canvas = InkCanvas(sketch)
    canvas.draw_all_ink(BACKGROUND_COLOR, "the rest of the page")
    for ink, text, color, is_heading in marks:
        if ink:
            canvas.draw_ink(ink, color, text)
            points = canvas.get_points(ink)
            anchor = points.min(axis=0) if is_heading else get_box_center(points)
            canvas.draw_label(text, sample_nearest_points(points, anchor), color)
    return canvas


def render_sentences(
    sketch: Sketch, marks: Sequence[InkMark], sentences: Sequence[Remark], inks: Mapping[str, Sequence[Span]]
) -> str:
    """Return SVG text. The first of `marks` is the ink in question, and `inks` has symbols' ink by id."""
    canvas, body, top = draw_marks(sketch, marks), Element("g"), PAGE_HEIGHT + PADDING
    for depth, sentence in _walk_with_depth(sentences):
        ink = [*sentence.ink, *(span for symbol_id in sentence.symbols for span in inks.get(symbol_id, ()))]
        row = SubElement(
            body, "g", {"class": "sentence"}, transform=f"translate({PADDING + INDENT * depth} {top})"
        )
        if sentence.paths:
            _draw_thumbnail(row, [], list(map(np.array, sentence.paths)), FOCUS_COLOR)
        else:
            context, highlighted = (
                [canvas.get_points([span]) for span in spans] for spans in (marks[0].ink, ink)
            )
            _draw_thumbnail(row, context, highlighted, FLAW_COLOR if sentence.is_flaw else SUPPORT_COLOR)
        top += max(THUMBNAIL_SIZE, _draw_text(row, sentence)) + PADDING
    root = create_svg_root(sketch.name, WIDTH, top)
    points = canvas.get_points([span for mark in marks for span in mark.ink])
    size = np.ptp(points, axis=0) + 2 * CONTEXT_MARGIN
    size = np.array([WIDTH, PAGE_HEIGHT]) * (size / [WIDTH, PAGE_HEIGHT]).max()
    view_box = " ".join(f"{value:.1f}" for value in (*(get_box_center(points) - size / 2), *size))
    page = SubElement(root, "svg", width=str(WIDTH), height=str(PAGE_HEIGHT), viewBox=view_box)
    page.extend([*canvas.root.iterfind("image"), canvas.lines, canvas.notes])
    root.append(body)
    return serialize_svg(root)


def _walk_with_depth(sentences: Iterable[Remark], depth: int = 0) -> Iterator[tuple[int, Remark]]:
    for sentence in sentences:
        yield depth, sentence
        yield from _walk_with_depth(sentence.children, depth + 1)


def _draw_thumbnail(
    row: Element, context: Sequence[Floats], highlighted: Sequence[Floats], color: str
) -> None:
    points = np.concatenate([*context, *highlighted])
    scale, center = THUMBNAIL_SIZE / (np.ptp(points, axis=0).max() + EPSILON), get_box_center(points)
    for name, paths, stroke, width in (
        ("context", context, BACKGROUND_COLOR, 1.2),
        ("measured", highlighted, color, 2.2),
    ):
        style = {"class": name, "fill": "none", "stroke-width": str(width), "stroke-linecap": "round"}
        group = SubElement(row, "g", style, stroke=stroke)
        for path in paths:
            pixels = (np.vstack([path, path[-1]]) - center) * scale + THUMBNAIL_SIZE / 2
            SubElement(group, "path", d=format_path_data(pixels))


def _draw_text(row: Element, sentence: Remark) -> int:
    """Draw the wrapped sentence and its location, and return their height."""
    lines = [(line, FOCUS_COLOR) for line in textwrap.wrap(printable(sentence.text), CHARACTERS_PER_LINE)]
    lines += [(printable(sentence.location), "#777777")] if sentence.location else []
    top = max(THUMBNAIL_SIZE - LINE_HEIGHT * len(lines), 0) / 2
    group = SubElement(row, "g", {"font-family": "sans-serif", "font-size": "14"})
    for index, (line, color) in enumerate(lines):
        position = {"x": str(THUMBNAIL_SIZE + 2 * PADDING), "y": f"{top + LINE_HEIGHT * index + 14:.0f}"}
        SubElement(group, "text", position, fill=color).text = line
    return LINE_HEIGHT * len(lines)
