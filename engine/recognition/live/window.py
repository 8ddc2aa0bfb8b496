"""Selects the strokes that an update searches for shapes, and those that are its evidence."""

from collections.abc import Collection, Iterable, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import collect_geometries
from inklogic.core.proximity import find_box_neighbors, find_neighbors
from inklogic.core.sketch import Symbol
from inklogic.geometry.primitives.zones import UNREAD, Zones
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.recognition.corrections.store import ROLES, Correction, StrokeDigests
from inklogic.recognition.interpretation.masks import CONTACT_DISTANCE, KeptSymbol, Mask
from inklogic.recognition.live.state import LiveState

CONTEXT_DISTANCE = 1.0  # in units; the range of the graph's edges, of link ends and of wire gaps
JOINT_DISTANCE = 0.06
MIN_CONFIDENCE = 0.9
# A stroke is stale once the page's unit has changed by this log ratio since it was searched.
DRAWING_DRIFT_LIMITS, WRITING_DRIFT_LIMITS = (0.05, 0.007), (0.25, 0.05)  # if confident, if uncertain
WIRED_DRIFT_LIMITS = (0.02, 0.004)  # for drawing among wires, whose nets are more sensitive
ORDER_DRIFT = 0.1  # added if the page has begun or ceased to be in drawing order
# An update also refreshes stale strokes while its cost is within this. It counts strokes, so results repeat.
COST_BUDGET, SEARCH_COST = 80, 3  # a visible stroke costs 1
WIRED_COST_BUDGET = 140  # for stale strokes in the schematic that is visible in any case
MAX_REFRESH_ATTEMPTS = 12
URGENT_DRIFT = 0.1  # the stalest symbol is then refreshed whatever it costs


class Window(NamedTuple):
    mask: Mask
    visible: frozenset[int]  # whole symbols of the previous state
    interior: frozenset[int]  # the visible strokes that have no hidden stroke within CONTEXT_DISTANCE


class WindowSelector:
    """Spatial and structural queries on a page, after an edit and before its update."""

    def __init__(
        self, state: LiveState, zones: Zones, domain: Domain, corrections: Sequence[Correction]
    ) -> None:
        self._state, self._zones, self._domain = state, zones, domain
        self._lines = np.array([record.line for record in state.records], dtype=object)
        self._tree = shapely.STRtree(self._lines)
        self._units = zones.units[zones.of_stroke.clip(0)]
        self._is_ordered = zones.order.is_drawing_order
        self._symbols = {symbol.id: symbol for symbol in state.symbols}
        self._symbols_by_stroke: list[list[Symbol]] = [[] for _ in state.records]
        for symbol in state.symbols:
            for span in symbol.ink:
                self._symbols_by_stroke[span.stroke].append(symbol)
        self._nodes = [
            symbol
            for symbol in state.symbols
            if symbol.id in state.ports and symbol.label not in domain.links
        ]
        self._node_tree = shapely.STRtree(
            collect_geometries(self._lines, [{span.stroke for span in node.ink} for node in self._nodes])
        )
        digests = StrokeDigests(state.sketch) if corrections else None
        # Strokes that are read together or not at all.
        self._groups = [set(chain.strokes) for chain in zones.dash_chains]
        self._groups += [digests.find_strokes(correction) for correction in corrections if digests]

    def select_window(self, erased: Sequence[shapely.Geometry]) -> Window | None:
        """Return the window for the unsearched strokes and the `erased` lines, or None if it is empty."""
        drifts = self._measure_drifts()
        changed = {stroke for stroke, drift in drifts.items() if drift == inf}
        nearby, touched = self._find_nearby(changed, CONTEXT_DISTANCE), []
        for line in erased:
            gaps = shapely.distance(line, self._lines) / self._units
            is_enclosed = shapely.intersects(shapely.convex_hull(line), self._lines)
            nearby.update(np.flatnonzero((gaps < CONTEXT_DISTANCE) | is_enclosed).tolist())
            touched += np.flatnonzero(gaps < CONTACT_DISTANCE).tolist()
        searched = set(filter(self._is_uncertain, nearby))
        searched.update(stroke for stroke in touched if not self._is_writing(stroke))
        # A link or a joined stroke is likely to gain the new ink, so it needs its context too.
        joined = self._find_nearby(changed, JOINT_DISTANCE).union(
            filter(self._is_link, self._find_nearby(changed, CONTACT_DISTANCE))
        )
        searched = self._add_shapes(searched | joined)
        visible = self._find_visible(searched, nearby)
        for rank, stroke in enumerate(self._rank_stale(drifts, searched)):
            added = self._add_shapes({stroke}) - searched
            is_urgent = rank == 0 and drifts[stroke] > URGENT_DRIFT
            budget = WIRED_COST_BUDGET if self._domain.wiring and added <= visible else COST_BUDGET
            max_visible = inf if is_urgent else budget - SEARCH_COST * len(searched | added)
            if added and len(visible) <= max_visible:
                extended = visible | self._find_visible(added, closed=visible)
                if len(extended) <= max_visible:
                    searched, visible = searched | added, extended
        return self._build_window(changed, searched, visible) if visible else None

    def extend_window(self, window: Window, searched: set[int]) -> Window:
        """Return a window that also has the context of `searched`."""
        visible = self._find_visible(searched, window.visible)
        return self._build_window(window.mask.changed, searched | window.mask.searched, visible)

    def _find_visible(
        self, searched: set[int], nearby: Collection[int] = (), closed: Collection[int] = ()
    ) -> set[int]:
        """Return `nearby` and the evidence for `searched`, in whole symbols. `closed` is a past result."""
        visible = self._add_symbols({*nearby, *self._find_nearby(searched, CONTEXT_DISTANCE)})
        visible |= self._add_symbols(self._find_enclosed(searched) | self._find_role_holders(visible))
        added = visible.difference(closed)
        while added:  # a wire's net depends on all that it connects, so a schematic is never cut
            reached = self._find_box_neighbors(added) if self._domain.wiring else set()
            reached.update(*(group for group in self._groups if not group.isdisjoint(added)))
            added = self._add_symbols(reached - visible) - visible
            visible |= added
        return visible

    def _build_window(self, changed: Collection[int], searched: set[int], visible: set[int]) -> Window:
        hidden = list(self._find_box_neighbors(visible) - visible)
        shown, margins = np.fromiter(visible, int), CONTEXT_DISTANCE * self._units[hidden]
        _, border, _ = find_neighbors(self._lines[hidden], self._lines[shown], margins)
        interior = visible.difference(shown[border].tolist())
        records, ports = self._state.records, self._state.ports
        mask = Mask(
            self._zones.restrict(visible),
            frozenset(changed),
            frozenset(searched),
            tuple(
                KeptSymbol(symbol.label, symbol.ink, symbol.confidence, ports[symbol.id])
                for symbol in self._state.symbols
                if symbol.id in ports and symbol.ink[0].stroke in visible
            ),
            {stroke: summary for stroke in interior if (summary := records[stroke].summary) is not None},
        )
        return Window(mask, frozenset(visible), frozenset(interior))

    def _measure_drifts(self) -> dict[int, float]:
        """Return by stroke how much its conditions have changed since it was searched; inf if it is new."""
        drifts = {}
        units = np.where(self._zones.of_stroke == UNREAD, 0, self._units).tolist()
        for stroke, (record, unit) in enumerate(zip(self._state.records, units, strict=True)):
            if record.line is None or record.unit == unit == 0:
                continue
            drift = abs(log(unit / record.unit)) if unit and record.unit else inf
            drifts[stroke] = drift + ORDER_DRIFT * (record.is_ordered != self._is_ordered)
        return drifts

    def _rank_stale(self, drifts: dict[int, float], excluded: set[int]) -> list[int]:
        """Return the stalest strokes, the stalest first."""
        ranks, drawing_limits = {}, WIRED_DRIFT_LIMITS if self._domain.wiring else DRAWING_DRIFT_LIMITS
        for stroke, drift in drifts.items():
            if drift > min(drawing_limits) and stroke not in excluded:
                limits = WRITING_DRIFT_LIMITS if self._is_writing(stroke) else drawing_limits
                if (rank := drift / limits[self._is_uncertain(stroke)]) > 1:
                    ranks[stroke] = rank
        return sorted(ranks, key=ranks.__getitem__, reverse=True)[:MAX_REFRESH_ATTEMPTS]

    def _is_link(self, stroke: int) -> bool:
        return any(symbol.label in self._domain.links for symbol in self._symbols_by_stroke[stroke])

    def _is_writing(self, stroke: int) -> bool:
        writing = self._domain.writing
        return any(writing and symbol.label == writing.label for symbol in self._symbols_by_stroke[stroke])

    def _is_uncertain(self, stroke: int) -> bool:
        if self._is_writing(stroke):  # a text's confidence is the product over its strokes
            summary = self._state.records[stroke].summary
            return summary is None or bool(summary[0] < MIN_CONFIDENCE)
        return any(
            symbol.label == UNRECOGNIZED or symbol.confidence < MIN_CONFIDENCE
            for symbol in self._symbols_by_stroke[stroke]
        )

    def _find_nearby(self, strokes: Collection[int], distance: float) -> set[int]:
        indices = np.fromiter(strokes, int)
        _, hits, _ = find_neighbors(self._lines[indices], self._lines, distance * self._units[indices])
        return {*strokes, *hits.tolist()}

    def _find_box_neighbors(self, strokes: Collection[int]) -> set[int]:
        """Return a superset of the strokes within CONTEXT_DISTANCE, which is quicker to find."""
        indices = np.fromiter(strokes, int)
        margins = CONTEXT_DISTANCE * self._units[indices]
        return set(find_box_neighbors(self._lines[indices], self._lines, margins)[1].tolist())

    def _find_enclosed(self, strokes: Collection[int]) -> set[int]:
        """Return the strokes within the box of `strokes`' shapes, and the nodes whose box has one of them."""
        lines = self._lines[np.fromiter(strokes, int)]
        enclosing = self._node_tree.query(lines)[1].tolist()  # by bounding box
        enclosed = self._tree.query(shapely.convex_hull(lines), "intersects")[1].tolist()
        return {*enclosed, *(self._nodes[index].ink[0].stroke for index in enclosing)}

    def _find_role_holders(self, strokes: Iterable[int]) -> set[int]:
        ids = {getattr(symbol, role) for symbol in self._list_symbols(strokes) for role in ROLES}
        return {self._symbols[name].ink[0].stroke for name in ids & self._symbols.keys()}

    def _list_symbols(self, strokes: Iterable[int]) -> Iterable[Symbol]:
        return {
            symbol.id: symbol for stroke in strokes for symbol in self._symbols_by_stroke[stroke]
        }.values()

    def _add_shapes(self, strokes: set[int]) -> set[int]:
        shapes = (symbol for symbol in self._list_symbols(strokes) if symbol.id in self._state.ports)
        return strokes | {span.stroke for symbol in shapes for span in symbol.ink}

    def _add_symbols(self, strokes: set[int]) -> set[int]:
        """Return `strokes`, extended until every symbol is wholly inside or outside."""
        closure, added = set(strokes), strokes
        while added:
            added = {span.stroke for symbol in self._list_symbols(added) for span in symbol.ink} - closure
            closure |= added
        return closure
