"""A description as SVG in the notation of Veselova (2003, section 5.8.2), with one panel for each part."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import SubElement

import numpy as np

from inklogic.core.arrays import Floats, dot, get_box_center, normalize_vectors
from inklogic.core.printable import printable
from inklogic.geometry.drawing.marks import MARK_KINDS, TICK_KINDS, build_marks
from inklogic.geometry.drawing.panel_grid import Panel, PanelGrid
from inklogic.matching.perception.elements import DescribedPart, Finding
from inklogic.matching.perception.near_miss import NearMiss

INK_COLOR, HIGHLIGHT_COLOR, FAINT_COLOR = "#222222", "#0072b2", "#aaaaaa"
POSITION_COLOR, ANGLE_COLOR, LENGTH_COLOR = "#d55e00", "#009e73", "#aa3377"
MARK_COLORS = {"parallel": ANGLE_COLOR, "perpendicular": ANGLE_COLOR} | dict.fromkeys(
    TICK_KINDS, LENGTH_COLOR
)
MARK_SIZE = 7  # in pixels


def render_parts(
    title: str,
    parts: Sequence[DescribedPart],
    part_paths: Sequence[Sequence[Floats]],
    findings: Iterable[Finding],
) -> str:
    """Return the drawing with its parts named, then each part with the marks of its `findings`."""
    all_paths = [path for paths in part_paths for path in paths]
    marked = [finding for finding in findings if finding.name in MARK_KINDS]
    findings_by_part = [
        [finding for finding in marked if (index,) in (argument.parts for argument in finding.arguments)]
        for index in range(len(part_paths))
    ]
    grid = PanelGrid(title, 1 + sum(map(bool, findings_by_part)))
    panel = grid.add_panel(title, all_paths)
    for part, paths in zip(parts, part_paths, strict=True):
        _draw_paths(panel, paths, INK_COLOR)
        points = panel.to_pixels(np.concatenate(paths))
        anchor = len(points) // 3
        outward = normalize_vectors(points[min(anchor + 1, len(points) - 1)] - points[anchor])[::-1] * [1, -1]
        outward *= 1 if dot(outward, points[anchor] - panel.to_pixels(panel.center)) >= 0 else -1
        name = part.name.rpartition(".")[2] if len(part.name) > 12 else part.name
        panel.draw_text(name, points[anchor] + outward * [4 + 3.5 * len(name), 10], HIGHLIGHT_COLOR)
    for index, part_findings in enumerate(findings_by_part):
        if part_findings:
            panel = grid.add_panel(f"constraints on {parts[index].name}", all_paths)
            for other, paths in enumerate(part_paths):
                _draw_paths(panel, paths, HIGHLIGHT_COLOR if other == index else FAINT_COLOR)
            _draw_marks(
                panel, part_findings, [panel.to_pixels(np.concatenate(paths)) for paths in part_paths]
            )
    return grid.to_svg()


def near_misses_svg(label: str, misses: Sequence[NearMiss]) -> str:
    """Return a grid of each form's straightened example, then each of `misses`."""
    originals = {id(miss.form): miss.original for miss in misses}
    grid = PanelGrid(label, len(originals) + len(misses))
    for paths in originals.values():
        _draw_paths(grid.add_panel(label, paths), paths, HIGHLIGHT_COLOR)
    for miss in misses:
        _draw_paths(
            grid.add_panel(f"{miss.number}: without {miss.tests}", miss.strokes), miss.strokes, INK_COLOR
        )
    return grid.to_svg()


def _draw_paths(panel: Panel, paths: Sequence[Floats], color: str) -> None:
    for pixels in map(panel.to_pixels, paths):
        if np.ptp(pixels, axis=0).max() < MARK_SIZE:
            panel.draw_dot(get_box_center(pixels), color)
        else:
            panel.draw_line(pixels, color, 2)


def _draw_marks(panel: Panel, findings: Sequence[Finding], part_pixels: list[Floats]) -> None:
    parent, tick_count = panel.group, 0
    for finding in findings:
        panel.group = SubElement(parent, "g", {"class": finding.name})
        SubElement(panel.group, "title").text = printable(f"{finding.text}: {finding.trail}")
        a, b = (np.concatenate([part_pixels[part] for part in parts]) for parts, _ in finding.arguments)
        kind = MARK_KINDS[finding.name]
        color = MARK_COLORS.get(kind, POSITION_COLOR)
        tick_count += kind in TICK_KINDS
        for points, is_dashed in build_marks(finding.name, a, b, MARK_SIZE, tick_count - 1):
            if len(points) == 1:
                panel.draw_dot(points[0], color)
            else:
                panel.draw_line(points, color, dashed=is_dashed)
    panel.group = parent
