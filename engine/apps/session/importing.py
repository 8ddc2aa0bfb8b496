"""Copies the pages of an ink file, with their corrections, into the PageStore."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from inklogic.apps.session.changes import transfer_corrections
from inklogic.apps.session.store import PageElement, PageStore, build_sketch, serialize_source
from inklogic.apps.session.stored_document import generate_id
from inklogic.core.errors import InkError
from inklogic.core.sketch import Binding, Pen, Sketch, Span
from inklogic.formats.sources import read_pages
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.recognition.corrections.store import StrokeDigests, load_corrections

# Ink keeps its coordinates if they suit a screen. The unit is roughly the size of a symbol.
MIN_UNIT, TARGET_UNIT, MAX_UNIT = 30, 100, 400
MAX_OFFSET = 1e4
ID_STEP = 1000  # leaves room for the parts of a stroke that is split


def import_file(
    store: PageStore, path: Path, default_domain: str, domains: list[str]
) -> tuple[list[int], list[str]]:
    """Return the ids of the new pages, and the reader's notices.

    A page gets the domain that its corrections name if that is among `domains`, or else `default_domain`.
    """
    sketches = [sketch for sketch in read_pages(path) if sketch.captions or any(map(len, sketch.strokes))]
    if not sketches:
        raise InkError(f"{path}: it has no ink")
    pages = [(sketch, *_convert_page(sketch), load_corrections(sketch)) for sketch in sketches]
    # The list of pages is in descending order of id, which should show the file's first page first.
    first_id = generate_id()
    page_ids = [first_id - index for index in range(len(pages))]
    with store.begin() as transaction:
        for page_id, (sketch, elements, source, corrections) in zip(page_ids, pages, strict=True):
            imported, stroke_ids = build_sketch(elements)
            sources = {
                index: Span(stroke_id // ID_STEP, 0, len(imported.strokes[index]) - 1)
                for index, stroke_id in enumerate(stroke_ids)
            }
            transaction.replace_elements(page_id, (), elements)
            transaction.write_corrections(
                page_id,
                page_id,
                transfer_corrections(corrections, StrokeDigests(sketch), StrokeDigests(imported), sources),
            )
            named = (
                correction.domain for correction in reversed(corrections) if correction.domain in domains
            )
            name = f"{path.stem}, page {sketch.page}" if sketch.page else path.stem
            transaction.update_page(page_id, domain=next(named, default_domain), name=name, source=source)
    return page_ids, list(dict.fromkeys(notice for sketch in sketches for notice in sketch.notices))


def _convert_page(sketch: Sketch) -> tuple[list[PageElement], str]:
    """Return the elements, with ids from their indices, and the page's source, at a scale for the screen."""
    elements = [
        PageElement(ID_STEP * index, 0, stroke, sketch.get_pen(index))
        for index, stroke in enumerate(sketch.strokes)
        if len(stroke)
    ]
    unit = estimate_unit([element.points for element in elements]) if elements else 0
    for index, (text, left, top, right, bottom, color) in enumerate(sketch.captions, len(sketch.strokes)):
        elements.append(
            PageElement(
                ID_STEP * index, 0, np.array([[left, top], [right, bottom]], dtype=float), Pen(color), text
            )
        )
    # A power of two scales without rounding.
    scale = 2.0 ** round(math.log2(TARGET_UNIT / unit)) if unit and not MIN_UNIT <= unit <= MAX_UNIT else 1.0
    corner = np.min([element.points[:, :2].min(axis=0) for element in elements], axis=0)
    origin = corner if np.abs(corner).max() * scale > MAX_OFFSET else np.zeros(2)

    def transform_coordinates(coordinates: tuple[float, ...]) -> Any:
        return tuple(((np.reshape(coordinates, (-1, 2)) - origin) * scale).ravel().tolist())

    def transform_element(element: PageElement) -> PageElement:
        points = element.points.copy()
        points[:, :2] = (points[:, :2] - origin) * scale
        return element._replace(
            points=points, pen=element.pen._replace(width=element.pen.width and element.pen.width * scale)
        )

    bindings = [
        Binding._make(field and transform_coordinates(field) for field in binding)
        for binding in sketch.bindings
    ]
    return list(map(transform_element, elements)), serialize_source(sketch.is_traced, bindings)
