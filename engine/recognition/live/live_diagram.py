"""The public API for incremental recognition. Each edit runs the pipeline with a mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

import shapely
from numpy.typing import ArrayLike

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.core.limits import check_ink_size
from inklogic.core.methods import JOINT, Method
from inklogic.core.sketch import Pen, Sketch
from inklogic.formats.sources import Ink, load_sketch, prefix_limit_errors
from inklogic.language.domain import DomainLike
from inklogic.recognition.corrections.applying import find_corrected_strokes
from inklogic.recognition.corrections.store import Correction, load_corrections
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.layout.normalization import assign_zones
from inklogic.recognition.live.merging import clear_dangling_roles, find_unverified_strokes, merge_update
from inklogic.recognition.live.nets import merge_nets
from inklogic.recognition.live.state import LiveState
from inklogic.recognition.live.window import WindowSelector
from inklogic.recognition.live.zoning import carry_zones
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import load_recognizer
from inklogic.recognition.transcription.stage import transcribe_symbols

DEFAULT_PEN = Pen()


@dataclass(frozen=True, eq=False, repr=False)
class ProvisionalDiagram(Diagram):
    """Merged from many solutions, so no single answer set can explain it."""

    def get_solved_symbol(self, symbol_id: str) -> NoReturn:
        raise InklogicError("this diagram is provisional; use the one that finish() returns")


class LiveDiagram:
    """A page that is being drawn. Each edit returns a provisional diagram with stable ids.

    Strokes are indexed as in a list. An edit that raises leaves the page unchanged.
    """

    diagram: Diagram  # the latest provisional diagram

    def __init__(
        self,
        domain: DomainLike = domains.DEFAULT,
        ink: Ink = (),
        method: str = JOINT,
        *,
        corrections: Sequence[Correction] = (),
    ) -> None:
        self._recognizer = load_recognizer(domain, Method(method))
        sketch = load_sketch(ink)
        self.corrections = corrections or load_corrections(sketch)  # internal: call `finish` after a change
        self._state = LiveState.from_sketch(sketch)
        self._final: tuple[Diagram, tuple[Correction, ...]] | None = None
        self.finish()

    def add(self, stroke: ArrayLike, pen: Pen = DEFAULT_PEN) -> Diagram:
        """Append a stroke of `(x, y)` or `(x, y, time)` points."""
        return self.insert(len(self._state.records), stroke, pen)

    def insert(self, number: int, stroke: ArrayLike, pen: Pen = DEFAULT_PEN) -> Diagram:
        """Insert a stroke at index `number`, as when an erasure is undone."""
        return self.apply_edits((), [(number, stroke, pen)])

    def remove(self, number: int = -1) -> Diagram:
        """Remove the stroke at index `number`. Later strokes move up by one."""
        return self.apply_edits([number], ())

    def apply_edits(
        self, removals: Sequence[int], insertions: Sequence[tuple[int, ArrayLike, Pen]]
    ) -> Diagram:
        """Internal: do what `remove` and then `insert` do for each argument, with a single update."""
        state, erased = self._state, []
        for number in removals:
            if not -(count := len(state.records)) <= number < count:
                raise InklogicError(f"no stroke {number}; there are {count}, counted from 0")
            erased.append(state.records[number].line)
            state = self._carry_zones(state, state.remove_stroke(number % count), number % count)
        for number, stroke, pen in insertions:
            strokes, (points,) = state.sketch.strokes, Sketch.from_strokes([stroke]).strokes
            if not 0 <= number <= len(strokes):
                raise InklogicError(f"no position {number} among {len(strokes)} strokes, counted from 0")
            check_ink_size(len(strokes) + 1, len(points) + sum(map(len, strokes)))
            state = self._carry_zones(state, state.insert_stroke(number, points, pen), number)
        return self._commit(self._update_state(state, [line for line in erased if line is not None]))

    def finish(self) -> Diagram:
        """Return exactly what `recognize` returns for these strokes, with its ids.

        Editing may continue. `diagram` then has the same symbols under their stable ids.
        """
        corrections = tuple(self.corrections)
        if self._final is None or self._final[1] != corrections:
            final = run_pipeline(self._state.sketch, self._recognizer, corrections)
            self._commit(merge_update(self._state, final, None, self._recognizer.domain))
            self._final = final, corrections
        return self._final[0]

    def _carry_zones(self, before: LiveState, after: LiveState, index: int) -> LiveState:
        zones = carry_zones(before, after, index, self._recognizer.domain)
        return after._replace(zones=zones, unzoned_edit_count=before.unzoned_edit_count + 1)

    def _update_state(self, state: LiveState, erased: Sequence[shapely.Geometry]) -> LiveState:
        """Return `state` recognized again around its unsearched strokes and the `erased` lines."""
        sketch, recognizer, corrections = state.sketch, self._recognizer, self.corrections
        domain = recognizer.domain
        if (zones := state.zones) is None:
            with prefix_limit_errors(sketch):
                zones = assign_zones(sketch, domain, find_corrected_strokes(sketch, corrections, domain))
            state = state._replace(zones=zones, unzoned_edit_count=0)
        if not zones.has_scale or sum(record.line is not None for record in state.records) < 2:
            return merge_update(state, run_pipeline(sketch, recognizer, corrections), None, domain)
        selector = WindowSelector(state, zones, domain, corrections)
        if (window := selector.select_window(erased)) is None:
            return merge_nets(clear_dangling_roles(state, domain), (), {}, domain)
        update = run_pipeline(sketch, recognizer, corrections, mask=window.mask)
        if unverified := find_unverified_strokes(state, update, window, domain):
            window = selector.extend_window(window, unverified)
            update = run_pipeline(sketch, recognizer, corrections, mask=window.mask)
        state = merge_update(state, update, window, domain)
        return state._replace(symbols=transcribe_symbols(state.symbols, sketch, domain))

    def _commit(self, state: LiveState) -> Diagram:
        self._state, self._final = state, None
        self.diagram = ProvisionalDiagram(
            state.sketch, state.symbols, optimal=False, nets=state.nets, recognizer=self._recognizer
        )
        return self.diagram
