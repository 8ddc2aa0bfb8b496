"""Reads the labeled example drawings in a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from inklogic.core.arrays import Floats
from inklogic.core.labels import IGNORED
from inklogic.core.picking import ALL_INK, Pick
from inklogic.core.sketch import LabeledSketch, Sketch, Symbol
from inklogic.formats.labeled_inkml import FilePath, read_labeled_pages
from inklogic.language.expander import UNRECOGNIZED
from inklogic.learning.teaching.leads import find_wire_contacts


class ExampleDrawing(NamedTuple):
    label: str
    sketch: Sketch
    is_group: bool = False  # whether it is one labeled group of a larger sketch
    leads: Sequence[Floats] = ()  # the points at which wires meet it


def read_drawings(
    path: FilePath, selection: Pick = ALL_INK, wire_label: str | None = None
) -> list[ExampleDrawing]:
    """Return each page's labeled groups if it has several, or else the page, labeled by the file's stem."""
    pages = read_labeled_pages(path, selection)
    drawings = []
    for page in [page for page in pages if any(map(len, page.sketch.strokes))] or pages[:1]:
        has_groups = len(page.symbols) > 1
        drawings += (
            _split_groups(page, wire_label) if has_groups else [ExampleDrawing(Path(path).stem, page.sketch)]
        )
    return drawings


def _split_groups(page: LabeledSketch, wire_label: str | None) -> list[ExampleDrawing]:
    def get_strokes(symbol: Symbol) -> tuple[Floats, ...]:
        spans = (page.sketch.strokes[stroke][first : last + 1] for stroke, first, last in symbol.ink)
        return tuple(filter(len, spans))

    # Wires, links and text have no fixed shape.
    excluded = {wire_label, IGNORED, UNRECOGNIZED}
    excluded |= {symbol.label for symbol in page.symbols if symbol.source or symbol.target or symbol.owner}
    symbols = [symbol for symbol in page.symbols if symbol.label not in excluded and get_strokes(symbol)]
    wires = [
        stroke for symbol in page.symbols if symbol.label == wire_label for stroke in get_strokes(symbol)
    ]
    leads = find_wire_contacts(list(map(get_strokes, symbols)), wires) if symbols else []
    return [
        ExampleDrawing(
            symbol.label, Sketch(get_strokes(symbol), f"{page.sketch.name}, {symbol.id}"), True, points
        )
        for symbol, points in zip(symbols, leads, strict=True)
    ]
