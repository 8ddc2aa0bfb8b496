"""What is known about a page between two edits. It is immutable, so that a failed edit has no effect."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import Floats
from inklogic.core.sketch import Pen, Sketch, Symbol
from inklogic.geometry.primitives.zones import Zones
from inklogic.matching.ports import Port
from inklogic.recognition.wiring.nets import Net


class StrokeRecord(NamedTuple):
    """A stroke's geometry, and the conditions under which it was last searched for shapes."""

    line: shapely.Geometry | None  # simplified, in file coordinates; None for a stroke without points
    unit: float | None = None  # None if the stroke must be searched, and 0 if it was not read
    is_ordered: bool = True
    summary: Floats | None = None  # its row of `summarize_strokes`


class LiveState(NamedTuple):
    sketch: Sketch
    records: tuple[StrokeRecord, ...]  # by stroke
    symbols: tuple[Symbol, ...] = ()
    nets: tuple[Net, ...] = ()
    ports: Mapping[str, Mapping[str, Port]] = {}  # by the id of a shape, in file coordinates
    zones: Zones | None = None
    unzoned_edit_count: int = 0  # since the zones were last found on the whole page
    # Retired ids are never reused.
    issued_symbol_count: int = 0
    issued_net_count: int = 0

    @classmethod
    def from_sketch(cls, sketch: Sketch) -> LiveState:
        return cls(sketch, tuple(StrokeRecord(_build_line(stroke)) for stroke in sketch.strokes))

    def insert_stroke(self, index: int, points: Floats, pen: Pen) -> LiveState:
        old = self.sketch
        pens = [old.get_pen(stroke) for stroke in range(len(old.strokes))]
        sketch = replace(
            old,
            strokes=(*old.strokes[:index], points, *old.strokes[index:]),
            pens=(*pens[:index], pen, *pens[index:]) if old.pens or pen != Pen() else (),
            stored=old.stored and (*old.stored[:index], points, *old.stored[index:]),
        )
        records = (*self.records[:index], StrokeRecord(_build_line(points)), *self.records[index:])
        symbols = tuple(_shift_strokes(symbol, index, 1) for symbol in self.symbols)
        return self._replace(sketch=sketch, records=records, symbols=symbols)

    def remove_stroke(self, index: int) -> LiveState:
        """Return the state without a stroke. References to an emptied symbol are left dangling."""
        old = self.sketch
        sketch = replace(
            old,
            strokes=old.strokes[:index] + old.strokes[index + 1 :],
            pens=old.pens[:index] + old.pens[index + 1 :],
            stored=old.stored[:index] + old.stored[index + 1 :],
        )
        symbols, records = [], list(self.records)
        for symbol in self.symbols:
            if any(span.stroke == index for span in symbol.ink):
                ink = tuple(span for span in symbol.ink if span.stroke != index)
                symbol = replace(symbol, ink=ink, text=None, transcription=None)
                for span in ink if symbol.id in self.ports else ():  # the rest of a shape is searched again
                    records[span.stroke] = records[span.stroke]._replace(unit=None)
            if symbol.ink:
                symbols.append(_shift_strokes(symbol, index, -1))
        del records[index]
        return self._replace(sketch=sketch, records=tuple(records), symbols=tuple(symbols))


def _shift_strokes(symbol: Symbol, first_stroke: int, offset: int) -> Symbol:
    """Return `symbol` with `offset` added to each stroke index from `first_stroke` on."""
    if symbol.ink[-1].stroke < first_stroke:
        return symbol
    ink = (span._replace(stroke=span.stroke + offset * (span.stroke >= first_stroke)) for span in symbol.ink)
    return replace(symbol, ink=tuple(ink))


def _build_line(stroke: Floats) -> shapely.Geometry | None:
    if not len(stroke):
        return None
    if not (extent := np.ptp(stroke[:, :2], axis=0).max()):
        return shapely.points(stroke[0, :2])
    return shapely.simplify(shapely.linestrings(stroke[:, :2]), extent / 100, preserve_topology=False)
