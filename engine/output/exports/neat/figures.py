"""Builds a clean figure for each node, at the position where it was drawn."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np

from inklogic.core.arrays import Floats, get_box_center
from inklogic.core.errors import DomainError, InklogicError
from inklogic.core.sketch import Symbol
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.lines import measure_distances, sample_paths, simplify_path
from inklogic.output.exports.neat.outlines import SAMPLES, Placement, fit_outline
from inklogic.output.exports.neat.picture import Figure, Path, Style
from inklogic.output.exports.neat.polygons import fit_polygon
lazy from inklogic.output.exports.neat.straightening import straighten_ink

MAX_SIZE_RATIO = 1.15  # figures within this ratio get one size
MAX_WIRED_SIZE_RATIO = 1.6  # among wires, where nothing is written inside
MAX_ERROR, MAX_ERROR_SHARE = 0.08, 0.12  # in units, and of the ink's size
MAX_READY_MADE_ERROR_SHARE = 0.025
MAX_OUTLIER_SHARE = 0.15
MAX_OUTLIER_FACTOR = 2.5
SMOOTHING = 0.01  # of the figure's size


def build_figures(
    context: ExportContext, tips: dict[str, list[tuple[str, Floats]]], default_width: float
) -> dict[str, Figure]:
    placements = {}
    for node in context.nodes:
        if context.get_look(node).outlines and not context.is_doubtful(node):
            parsed = context.component_values.get(node.id)
            try:
                placements[node.id] = fit_outline(
                    context.get_look(node),
                    context.get_ink(node),
                    tips.get(node.id, []),
                    parsed and parsed.value,
                )
            except ValueError:
                raise DomainError(f"an outline of {node.label!r} is no SVG path: run 'check'") from None
    placements = {
        node_id: placement
        for node_id, placement in placements.items()
        if placement.look.ports or _is_close_to_ink(placement.build_polylines(), context, node_id)
    }
    hand_drawn = [
        node_id for node_id in placements if not context.get_pen(context.symbols[node_id]).is_ready_made
    ]
    _equalize_sizes(context, placements, hand_drawn)
    figures = {}
    for node in context.nodes:
        look, style = context.get_look(node), Style.from_pen(context.get_pen(node), default_width)
        if placement := placements.get(node.id):
            figures[node.id] = placement.build_figure(node, style)
        else:
            paths = _build_fallback_paths(context, node)
            points = np.concatenate(paths)
            center, size = get_box_center(points), np.ptp(points, axis=0)
            figures[node.id] = Figure(
                node, look, style, center, size, [Path(path - center) for path in paths]
            )
    return figures


def _is_close_to_ink(paths: list[Floats], context: ExportContext, node_id: str) -> bool:
    """Return whether `paths` may replace the node's ink, so that a wrong label loses no drawing."""
    symbol = context.symbols[node_id]
    ink = context.get_ink(symbol)
    if symbol.corrected or context.get_look(symbol).filled:
        return True
    size = np.ptp(np.concatenate(ink), axis=0).mean()
    tolerance = np.clip(
        MAX_ERROR * context.get_unit(symbol), MAX_ERROR_SHARE * size, 2 * MAX_ERROR_SHARE * size
    )
    if context.get_pen(symbol).is_ready_made:
        tolerance = MAX_READY_MADE_ERROR_SHARE * size
    errors = (
        measure_distances(sample_paths(one, SAMPLES), other) for one, other in ((ink, paths), (paths, ink))
    )
    return all(
        np.quantile(error, 1 - MAX_OUTLIER_SHARE) < tolerance and error.max() < MAX_OUTLIER_FACTOR * tolerance
        for error in errors
    )


def _build_fallback_paths(context: ExportContext, node: Symbol) -> list[Floats]:
    """Return paths for a node that no outline fits: a polygon, its straightened description, or its ink."""
    ink, count = context.get_ink(node), context.get_look(node).corners
    if context.get_pen(node).is_ready_made or context.is_doubtful(node):
        return ink
    corners = fit_polygon(ink, count) if count else None
    if corners is not None and _is_close_to_ink([corners], context, node.id):
        return [corners]
    if count or context.get_look(node).outlines:
        return ink
    with suppress(InklogicError):  # a dot, or too intricate
        if _is_close_to_ink(paths := straighten_ink(ink), context, node.id):
            size = np.ptp(np.concatenate(ink), axis=0).max()
            return [simplify_path(path, SMOOTHING * size) for path in paths]
    return ink


def _equalize_sizes(context: ExportContext, placements: dict[str, Placement], node_ids: list[str]) -> None:
    """Give figures of one label and similar width the same width, and likewise for height."""
    groups, max_ratio = defaultdict(list), MAX_WIRED_SIZE_RATIO if context.domain.wiring else MAX_SIZE_RATIO
    for node_id in node_ids:
        groups[context.symbols[node_id].label, placements[node_id].outline_index].append(node_id)
    for group in groups.values():
        sizes = np.array([placements[node_id].size for node_id in group])
        for column in sizes.T:
            order = column.argsort(kind="stable")
            while len(order):
                count = np.searchsorted(column[order], max_ratio * column[order[0]], side="right")
                column[order[:count]], order = column[order[:count]].mean(), order[count:]
        for node_id, size in zip(group, sizes, strict=True):
            placements[node_id] = replace(placements[node_id], size=size)
