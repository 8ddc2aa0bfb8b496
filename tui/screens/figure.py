"""Convert a shape's portrait to canvas layers and annotations."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from inklogic import Claim, Portrait, Remark
from inklogic.tui import tones
from inklogic.tui.backend.messages import Array, Box
from inklogic.tui.widgets.plot import Annotation, PackedPaths, PlotLayer, compute_box

TENSION = "tension lines"
MARK_TONES = {
    "centred": tones.get_hue(1),
    "beside": tones.get_hue(1),
    "diagonal": tones.get_hue(1),
    "perpendicular": tones.get_hue(2),
    "parallel": tones.get_hue(2),
    "same length": tones.get_hue(3),
    "longer": tones.get_hue(3),
}
MARK_DOTS = 5
TENSION_LINE_MARGIN = 0.06  # as a fraction of the drawing's size


def compute_portrait_box(portrait: Portrait) -> Box:
    return compute_box(np.concatenate([path for part in portrait.parts for path in part.paths]))


def build_figure(
    portrait: Portrait, highlighted: Collection[int], claims: Iterable[Claim], with_tension: bool
) -> tuple[list[PlotLayer], list[Annotation]]:
    """Return the parts of `portrait`, the marks of `claims` and optionally the tension lines."""
    layers, annotations = [], []
    for index, part in enumerate(portrait.parts):
        layers.append(
            PlotLayer(PackedPaths(part.paths), tones.HIGHLIGHT if index in highlighted else tones.INK)
        )
        points = np.concatenate(part.paths)
        anchor = compute_box(points[[len(points) // 3]])
        names = (part.name.rpartition(".")[2],) if index not in highlighted else (part.name,)
        annotations.append(
            Annotation(
                names, anchor, tones.HIGHLIGHT if index in highlighted else tones.get_hue(0), is_forced=True
            )
        )
    for claim in claims:
        for points, dot_offsets, is_dashed in claim.marks:
            layers.append(
                PlotLayer(
                    PackedPaths([points], MARK_DOTS * dot_offsets), MARK_TONES[str(claim.notation)], is_dashed
                )
            )
    if with_tension:
        corners = np.reshape(compute_portrait_box(portrait), (2, 2))
        (left, top), (right, bottom) = corners + TENSION_LINE_MARGIN * np.ptp(
            corners, axis=0
        ).max() * np.array([[-1], [1]])
        lines = [
            np.array(
                [(position, top), (position, bottom)]
                if axis == "x"
                else [(left, position), (right, position)]
            )
            for axis, position in portrait.tension_lines
        ]
        layers.append(PlotLayer(PackedPaths(lines), tones.GUIDE, dashed=True))
    return layers, sorted(annotations, key=lambda note: note.tone != tones.HIGHLIGHT)


def find_nearest_part(portrait: Portrait, point: Array) -> str:
    """Return the name of the part nearest to `point`."""
    distances = [np.hypot(*(np.concatenate(part.paths) - point).T).min() for part in portrait.parts]
    return portrait.parts[int(np.argmin(distances))].name


def build_hierarchy(portrait: Portrait) -> Remark:
    """Return the tree of groups and parts. Each remark's `symbols` holds its part names."""

    def build_children(parent: str | None, parts: Iterable[int]) -> Iterator[Remark]:
        subgroups = [group for group in portrait.groups if group.parent == parent]
        for group in subgroups:
            names = tuple(portrait.parts[index].name for index in group.parts)
            yield Remark(
                f"{group.name} ({group.principle})",
                (),
                names,
                children=tuple(build_children(group.name, group.parts)),
            )
        for index in parts:
            if all(index not in group.parts for group in subgroups):
                name, kind, _ = portrait.parts[index]
                yield Remark(f"{name.removeprefix(f'{parent}.')} {kind}", (), (name,))

    return Remark("all parts", children=tuple(build_children(None, range(len(portrait.parts)))))
