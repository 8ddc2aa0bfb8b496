"""Merges the diagram of a window into the state of the page, and keeps the ids stable."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from inklogic.core.arrays import label_components
from inklogic.core.sketch import Symbol
from inklogic.core.spans import SpanIndex
from inklogic.geometry.primitives.zones import UNREAD
from inklogic.language.domain import Domain
from inklogic.matching.ports import Port
from inklogic.recognition.corrections.store import ROLES
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.interpretation.masks import summarize_strokes
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.live.identifiers import inherit_ids
from inklogic.recognition.live.nets import merge_nets
from inklogic.recognition.live.state import LiveState, StrokeRecord
from inklogic.recognition.live.window import Window


def merge_update(state: LiveState, update: Diagram, window: Window | None, domain: Domain) -> LiveState:
    """Return `state` with the reliable part of `update`, which is of the whole page if `window` is None."""
    if window is None:
        state = state._replace(zones=update.zones, unzoned_edit_count=0)
    strokes = range(len(state.records))
    searched = get_searched_strokes(update, window) if window else strokes
    accepted = _select_accepted(state, update, window, searched) if window else strokes
    replaced = [symbol for symbol in state.symbols if symbol.ink[0].stroke in accepted]
    added = [symbol for symbol in update.symbols if symbol.ink[0].stroke in accepted]
    replaced_index = SpanIndex(symbol.ink for symbol in replaced)
    overlaps = [
        Counter(
            {replaced[index].id: count for index, count in replaced_index.count_overlaps(symbol.ink).items()}
        )
        for symbol in added
    ]
    added_ids, issued_count = inherit_ids(overlaps, "s", state.issued_symbol_count)
    ids: dict[str | None, str] = dict(zip((symbol.id for symbol in added), added_ids, strict=True))

    old_by_id = {symbol.id: symbol for symbol in state.symbols}
    symbols = {symbol.id: symbol for symbol in state.symbols if symbol.ink[0].stroke not in accepted}
    border = [symbol for symbol in symbols.values() if window and symbol.ink[0].stroke in window.visible]
    border_index = SpanIndex(symbol.ink for symbol in border)
    counterparts = {}
    for symbol in update.symbols:
        index = None if symbol.id in ids else border_index.find_best_match(symbol.ink)
        if index is not None and border[index].label == symbol.label:
            ids[symbol.id], counterparts[border[index].id] = border[index].id, symbol
    symbols |= {
        ids[symbol.id]: replace(symbol, id=ids[symbol.id], **_map_roles(symbol, ids)) for symbol in added
    }

    # A symbol on the border keeps its roles, except those that a searched or erased symbol loses or gains.
    searched_ids = {
        symbol.id for symbol in (*replaced, *symbols.values()) if symbol.ink[0].stroke in searched
    }
    for name, counterpart in counterparts.items():
        old = symbols[name]
        roles = {
            role: holder
            for role, holder in _map_roles(counterpart, ids).items()
            if (old_holder := getattr(old, role)) != holder
            and (
                holder in searched_ids
                or old_holder in searched_ids
                or (old_holder and old_holder not in symbols)
            )
        }
        symbols[name] = replace(old, **roles) if roles else old

    ports = {name: ports for name, ports in state.ports.items() if name in symbols and name not in added_ids}
    if solution := update.solution:
        ports |= {
            ids[symbol.id]: _get_file_ports(solution, symbol)
            for symbol in added
            if symbol.label in domain.symbol_labels
        }
    if window:
        for name in (*added_ids, *counterparts):
            symbols[name] = _reuse_transcription(symbols[name], symbols, old_by_id)
    merged = state._replace(
        records=_update_records(state, update, searched),
        symbols=tuple(sorted(symbols.values(), key=lambda symbol: symbol.ink[0])),
        ports=ports,
        issued_symbol_count=issued_count,
    )
    merged = clear_dangling_roles(merged, domain)
    return merge_nets(merged, update.nets, {symbol.id: ids[symbol.id] for symbol in added}, domain)


def get_searched_strokes(update: Diagram, window: Window) -> frozenset[int]:
    """Return the strokes that the pipeline searched, after it expanded the window's mask."""
    mask = update.solution.scene.mask if update.solution else None
    return mask.searched if mask else window.visible


def find_unverified_strokes(state: LiveState, update: Diagram, window: Window, domain: Domain) -> set[int]:
    """Return the strokes of the shapes that `update` creates or dissolves without all of their context."""
    old, new = (
        {
            (symbol.label, frozenset(span.stroke for span in symbol.ink))
            for symbol in symbols
            if symbol.label in domain.symbol_labels and symbol.ink[0].stroke in window.visible
        }
        for symbols in (state.symbols, update.symbols)
    )
    return set[int]().union(*(strokes for _, strokes in old ^ new if not strokes <= window.interior))


def clear_dangling_roles(state: LiveState, domain: Domain) -> LiveState:
    """Return `state` without the roles whose holder is gone, or now has a label that cannot hold them."""
    shape_ids = {symbol.id for symbol in state.symbols if symbol.label in domain.symbol_labels}
    wire_label = domain.wiring and domain.wiring.label
    holders = {None, *shape_ids, *(symbol.id for symbol in state.symbols if symbol.label == wire_label)}
    symbols = []
    for symbol in state.symbols:
        cleared: dict[str, Any] = {role: None for role in ROLES if getattr(symbol, role) not in holders}
        symbols.append(replace(symbol, **cleared) if cleared else symbol)
    return state._replace(symbols=tuple(symbols))


def _select_accepted(
    state: LiveState, update: Diagram, window: Window, searched: Collection[int]
) -> set[int]:
    """Return the strokes whose symbols are replaced: whole symbols, both of `state` and of `update`."""
    symbols = [
        *(symbol for symbol in state.symbols if symbol.ink[0].stroke in window.visible),
        *update.symbols,
    ]
    edges = [(symbol.ink[0].stroke, span.stroke) for symbol in symbols for span in symbol.ink]
    component = label_components(len(state.records), np.array(edges, dtype=int).reshape(-1, 2)).tolist()
    on_border = {component[stroke] for stroke in window.visible - window.interior}
    on_border -= {component[stroke] for stroke in searched}
    return {stroke for stroke in window.visible if component[stroke] not in on_border}


def _map_roles(symbol: Symbol, ids: dict[str | None, str]) -> dict[str, Any]:
    return {role: ids.get(getattr(symbol, role)) for role in ROLES}


def _get_file_ports(solution: Solution, symbol: Symbol) -> dict[str, Port]:
    solved, page = solution.solved_symbols[symbol.id], solution.scene.fragments.page
    assert solved.candidate is not None
    unit = page.unit_at(symbol.ink[0].stroke)
    ports = solution.scene.candidates[solved.candidate].ports
    ports = ports or solution.wiring.ports.get((solved.label, solved.fragments), {})
    return {
        name: Port(page.to_file_coordinates(np.array(position)).tolist(), inward, radius * unit)
        for name, (position, inward, radius) in ports.items()
    }


def _reuse_transcription(
    symbol: Symbol, symbols: dict[str, Symbol], old_symbols: dict[str, Symbol]
) -> Symbol:
    """Return `symbol` with its old transcription if its ink and its owner are the same, or else with none."""
    if (old := old_symbols.get(symbol.id)) is None or old.transcription is None:
        return symbol
    if symbol.text is not None and symbol.transcription is None:  # typed
        return symbol
    owners = symbols.get(symbol.owner or ""), old_symbols.get(old.owner or "")
    if (old.label, old.ink) == (symbol.label, symbol.ink) and len(
        {owner and (owner.label, owner.text) for owner in owners}
    ) == 1:
        return replace(symbol, text=old.text, transcription=old.transcription)
    return replace(symbol, text=None, transcription=None)


def _update_records(state: LiveState, update: Diagram, searched: Collection[int]) -> tuple[StrokeRecord, ...]:
    records, zones = list(state.records), state.zones
    for stroke in searched:
        is_read = zones is not None and zones.of_stroke[stroke] != UNREAD  # the update may skip it as dense
        records[stroke] = StrokeRecord(
            records[stroke].line, zones.unit_at(stroke) if zones and is_read else 0
        )
    if solution := update.solution:
        page, summaries = solution.scene.fragments.page, summarize_strokes(solution.scene.predictions)
        for stroke, index in page.stroke_by_file_stroke.items():
            if stroke in searched:
                records[stroke] = StrokeRecord(
                    records[stroke].line, page.unit_at(stroke), page.is_ordered, summaries[index]
                )
    return tuple(records)
