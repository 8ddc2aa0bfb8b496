"""Chooses the parts of a drawing from its overlapping candidate primitives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, Ints, cross, dot, norm
from inklogic.core.errors import InklogicError
from inklogic.geometry.primitives.corners import CERTAIN_CORNER_DEGREES, measure_turning
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT
from inklogic.geometry.primitives.normalized_ink import UNITS_ACROSS, NormalizedInk
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.primitives.repeats import MIN_REPEAT_COUNT, find_repeats
from inklogic.geometry.relations import curves, measures
from inklogic.geometry.relations.figures import FigureRows, Figures
from inklogic.language.names import MAX_PARTS
from inklogic.matching.perception.settings import PerceptionRules

DOT, REPEAT = "dot", "repeat"
TREMOR_DEGREES = 8
MIN_RETRACED_FRACTION = 0.75
WINDING_DEGREES = (450, 45)  # for the largest lobe, or the second


class PerceivedPart(NamedTuple):
    primitive: Primitive
    kind: str  # as named in rules/rules


def to_thousandths(lengths: Floats) -> Ints:
    """Return normalized `lengths` in integer to_thousandths of the drawing's longer side."""
    rounded: Ints = np.rint(np.nan_to_num(lengths) * (1000 / UNITS_ACROSS)).astype(int)
    return rounded


def find_parts(normalized_ink: NormalizedInk, rules: PerceptionRules) -> tuple[list[PerceivedPart], int]:
    """Return the parts, and the index of smallest parts that were omitted to stay within the limit."""
    primitives = normalized_ink.primitives
    facts = [f"offset({rules.get_offset(normalized_ink.size)}).", *_build_primitive_facts(normalized_ink)]
    chosen = rules.solve(facts, "segmentation")["part"]
    if not chosen:
        raise InklogicError("the drawing has no parts under these perception settings")
    parts = [PerceivedPart(primitives[index], kind) for index, kind in chosen]
    parts = _merge_repeats(
        sorted(parts, key=lambda part: min(part.primitive.fragments)), normalized_ink, rules
    )
    longest = sorted(parts, key=lambda part: -normalized_ink.fragments.length(part.primitive.fragments))[
        :MAX_PARTS
    ]
    return sorted(longest, key=lambda part: min(part.primitive.fragments)), len(parts) - len(longest)


def _build_primitive_facts(normalized_ink: NormalizedInk) -> Iterator[str]:
    fragments, primitives = normalized_ink.fragments, normalized_ink.primitives
    for index, length in enumerate(to_thousandths(fragments.lengths).clip(max=100_000)):
        yield f"fragment({index},{fragments.stroke[index]},{length})."
        others = fragments.retraces[index]
        yield from (
            f"retraces({index},{other})."
            for other, fraction in others.items()
            if fraction > MIN_RETRACED_FRACTION
        )

    figures = Figures(primitives)
    selection = FigureRows(figures, np.arange(len(primitives)))
    centered = figures.samples - figures.samples.mean(axis=1, keepdims=True)
    radius = norm(centered).mean(axis=1)
    fit_error = np.select(
        [figures.kinds == kind for kind in ("line", "arc", "ellipse")],
        [
            cross(selection.axis[:, None], centered).std(axis=1),
            figures.arc[0] * radius,
            figures.ellipse_error * radius,
        ],
    )
    ink_lengths = np.array([fragments.length(primitive.fragments) for primitive in primitives])
    columns = to_thousandths(
        np.array([selection.size, ink_lengths.clip(max=200), selection.length - ink_lengths])
    ).T.tolist()
    fit_errors = np.rint(1000 * fit_error / selection.size).clip(max=100).astype(int).tolist()
    is_winding = np.any(
        [curves.measure_lobe(selection, rank) > threshold for rank, threshold in enumerate(WINDING_DEGREES)],
        axis=0,
    )
    openings = measures.measure_opening(selection).tolist()
    # A wider window doubles an arc's turn and leaves a corner's alone.
    near, far = (measure_turning(fragments.page, windows)[fragments.first] for windows in (1, 2))
    sharpness = (
        np.maximum(near - CERTAIN_CORNER_DEGREES, np.minimum(near, 2 * near - far) - TREMOR_DEGREES)
        .clip(0)
        .tolist()
    )
    for index, (primitive, (size, length, gap)) in enumerate(zip(primitives, columns, strict=True)):
        ink = sorted(primitive.fragments)
        degrees = round(sum(sharpness[f] for f in ink if f - 1 in primitive.fragments))
        yield f"primitive({index},{primitive.kind},{size},{length},{fit_errors[index]})."
        yield f"made_of({index},({';'.join(map(str, ink))})). corner_degrees({index},{degrees})."
        if primitive.kind == "ellipse":
            yield f"opening({index},{round(1000 * openings[index])})."
        if primitive.pen_lifts:
            yield f"bridges({index},{primitive.pen_lifts},{gap})."
        elif len(ink) == len(fragments.siblings[ink[0]]):
            yield f"whole_stroke({index})."
        if is_winding[index] and not primitive.pen_lifts:
            yield f"winding({index})."


def _merge_repeats(
    parts: list[PerceivedPart], normalized_ink: NormalizedInk, rules: PerceptionRules
) -> list[PerceivedPart]:
    min_count = rules.settings["material_count"]
    primitives = [part.primitive for part in parts]
    zigzags = [zigzag for zigzag in normalized_ink.zigzags if _covers_whole_parts(zigzag, primitives)]
    runs = [run for run in (*zigzags, *find_repeats(primitives)) if len(run.members) >= min_count]
    if not runs:
        return parts
    facts = []
    for index, run in enumerate(runs):
        size = to_thousandths(norm(np.ptp(run.members, axis=1)).max())
        facts += [f"run({index},{len(run.members)},{size})."]
        facts += [
            f"in_run({index},{member})."
            for member, part in enumerate(parts)
            if part.primitive.fragments <= run.fragments
        ]
    material = [runs[index] for (index,) in rules.solve(facts, "material")["material"]]
    rest = [part for part in parts if not any(part.primitive.fragments <= run.fragments for run in material)]
    return rest + [PerceivedPart(run, REPEAT) for run in material]


def _covers_whole_parts(zigzag: Primitive, parts: list[Primitive]) -> bool:
    """Return whether `zigzag` consists of several whole parts. One smooth wave stays a curve."""
    overlapping = [part.fragments for part in parts if part.fragments & zigzag.fragments]
    return len(overlapping) >= MIN_REPEAT_COUNT and all(
        fragments <= zigzag.fragments for fragments in overlapping
    )


def idealize_parts(parts: Sequence[PerceivedPart]) -> list[Primitive]:
    """Return the primitives with exact lines and ellipses, so that tremor and overshoot are not measured."""
    figures, along = Figures([part.primitive for part in parts]), np.linspace(0, 1, SAMPLE_COUNT)[:, None]
    ideal = []
    for index, (primitive, kind) in enumerate(parts):
        samples, axis = primitive.samples, figures.columns["axis"][index]
        if kind == "line":
            samples = samples[0] + along * (samples[-1] - samples[0])
        elif kind == "ellipse":
            axes = np.array([axis, axis[::-1] * [-1, 1]])
            extents = dot(samples[:, None], axes)
            center, radii = (
                (extents.max(axis=0) + extents.min(axis=0)) / 2,
                np.ptp(extents, axis=0) / 2 + EPSILON,
            )
            samples = (
                center + radii * np.hstack([np.cos(2 * np.pi * along), np.sin(2 * np.pi * along)])
            ) @ axes
        ideal.append(primitive._replace(samples=samples))
    return ideal
