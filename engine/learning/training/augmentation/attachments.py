"""Attachments are small symbols where a wire meets a larger one. They are copied to other writers' pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, as_complex
from inklogic.core.sketch import LabeledSketch, Span, Symbol
from inklogic.language.domain import Domain

MAX_RELATIVE_EXTENT, MAX_RELATIVE_GAP = 0.45, 0.2  # of the host's extent
MIN_ATTACHED_FRACTION = 0.7  # of a label's symbols, for any of them to count as attachments
MIN_SIDE_COSINE = 0.4
ATTACH_RATE, SAME_STROKE_RATE = 0.5, 0.4


class Attachment(NamedTuple):
    label: str
    host: str
    side: complex  # from the host's middle
    paths: list[Floats]  # complex, about its own middle, in extents of the host


class _AttachmentSite(NamedTuple):
    wire: int
    is_entering: bool  # the wire was drawn towards the host
    contact: complex
    size: float  # of the host
    host_last_stroke: int


def _get_paths(strokes: Sequence[Floats], symbol: Symbol) -> list[Floats]:
    return [
        as_complex(strokes[stroke_index][first : last + 1, :2]) for stroke_index, first, last in symbol.ink
    ]


def _measure_box(points: Floats) -> tuple[complex, float]:
    """Return the center and the diagonal of the bounding box."""
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, abs(high - low) + EPSILON


def _find_attachments(example: LabeledSketch, labels: frozenset[str]) -> Iterator[Attachment]:
    nodes = [
        (symbol, _get_paths(example.sketch.strokes, symbol))
        for symbol in example.symbols
        if symbol.label in labels
    ]
    inks = [np.concatenate(paths) for _, paths in nodes]
    boxes = list(map(_measure_box, inks))
    for (symbol, paths), (middle, extent) in zip(nodes, boxes, strict=True):
        for (host, _), ink, (center, size) in zip(nodes, inks, boxes, strict=True):
            if (
                extent < MAX_RELATIVE_EXTENT * size
                and np.abs(ink - middle).min() < extent / 2 + MAX_RELATIVE_GAP * size / 2
            ):
                yield Attachment(
                    symbol.label, host.label, middle - center, [(path - middle) / size for path in paths]
                )
                break


def collect_attachments(examples: Sequence[LabeledSketch], domain: Domain) -> list[Attachment]:
    labels = domain.symbol_labels.difference(domain.links) if domain.wiring else frozenset()
    found = [attachment for example in examples for attachment in _find_attachments(example, labels)]
    label_totals = Counter(symbol.label for example in examples for symbol in example.symbols)
    counts = Counter(attachment.label for attachment in found)
    return [
        attachment
        for attachment in found
        if counts[attachment.label] >= MIN_ATTACHED_FRACTION * label_totals[attachment.label]
    ]


def _find_sites(
    example: LabeledSketch, wire_label: str, attachments: Sequence[Attachment]
) -> Iterator[_AttachmentSite]:
    """Yield each contact of a whole wire stroke with a host, on the side where attachments occur."""
    strokes, hosts = example.sketch.strokes, {attachment.host for attachment in attachments}
    wires = [
        span.stroke
        for symbol in example.symbols
        for span in symbol.ink
        if symbol.label == wire_label and span.last - span.first + 1 == len(strokes[span.stroke])
    ]
    side = sum(attachment.side / (abs(attachment.side) + EPSILON) for attachment in attachments)
    for host in (symbol for symbol in example.symbols if symbol.label in hosts):
        ink = np.concatenate(_get_paths(strokes, host))
        (center, size), occupied = _measure_box(ink), [complex(np.inf)]
        for wire in wires:
            ends = as_complex(strokes[wire][[0, -1], :2])
            end = int(np.abs(ends - center).argmin())
            contact = ink[np.abs(ink - ends[end]).argmin()]
            is_free = (
                abs(contact - ends[end])
                < MAX_RELATIVE_GAP * size
                < np.abs(contact - np.array(occupied)).min()
            )
            if is_free and np.cos(np.angle((contact - center) * side.conjugate())) > MIN_SIDE_COSINE:
                occupied.append(contact)
                yield _AttachmentSite(wire, end == 1, contact, size, max(host.ink).stroke)


def add_attachments(
    example: LabeledSketch, wire_label: str, attachments: Sequence[Attachment], rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with attachments outside, on or inside host outlines, some drawn as the wire's end."""
    if any(symbol.label == attachment.label for symbol in example.symbols for attachment in attachments):
        return example
    strokes, added, wires = list(example.sketch.strokes), [], {}
    order_keys = list(map(float, range(len(strokes))))
    outward_offset, scale = rng.choice([1, 1, 1, 1, 2.5, 0.3, -1]), np.exp(rng.normal(0, 0.25))
    for stroke_index, is_entering, contact, size, host_last_stroke in _find_sites(
        example, wire_label, attachments
    ):
        if stroke_index in wires or rng.random() > ATTACH_RATE:
            continue
        attachment = attachments[int(rng.integers(len(attachments)))]
        paths = [path * scale * size * np.exp(1j * rng.normal(0, 0.6)) for path in attachment.paths]
        wire, radius = as_complex(strokes[stroke_index][:, :2]), np.abs(np.concatenate(paths)).max()
        outward = np.exp(1j * np.angle(wire[np.abs(np.abs(wire - contact) - size / 3).argmin()] - contact))
        position = contact + radius * (outward * outward_offset + complex(*rng.normal(0, 0.2, 2)))
        clear = np.flatnonzero(np.abs(wire - contact) > abs(position - contact) + 0.8 * radius)
        stops_short = 0 < outward_offset < 2 and len(clear) > 3 and rng.random() < 0.75
        if stops_short:
            strokes[stroke_index] = (
                strokes[stroke_index][: clear[-1] + 1] if is_entering else strokes[stroke_index][clear[0] :]
            )
        wires[stroke_index] = Span(stroke_index, 0, len(strokes[stroke_index]) - 1)
        if stops_short and is_entering and len(paths) == 1 and rng.random() < SAME_STROKE_RATE:
            loop = position + paths[0] * np.exp(
                1j * np.angle((wire[clear[-1]] - position) * paths[0][0].conjugate())
            )
            ink = [Span(stroke_index, len(strokes[stroke_index]), len(strokes[stroke_index]) + len(loop) - 1)]
            strokes[stroke_index] = np.vstack(
                [strokes[stroke_index][:, :2], np.column_stack([loop.real, loop.imag])]
            )
        else:
            ink = [Span(len(strokes) + offset, 0, len(path) - 1) for offset, path in enumerate(paths)]
            strokes += [
                np.column_stack([path.real + position.real, path.imag + position.imag]) for path in paths
            ]
            order_keys += [
                rng.choice([stroke_index - 0.5, stroke_index + 0.5, host_last_stroke + 0.5, len(order_keys)])
            ] * len(paths)
        added.append(Symbol(f"attachment on {stroke_index}", attachment.label, tuple(ink)))
    symbols = [
        replace(symbol, ink=tuple(wires.get(span.stroke, span) for span in symbol.ink))
        for symbol in example.symbols
    ]
    return example.replace_ink(strokes, symbols + added).reorder_strokes(
        np.argsort(order_keys, kind="stable").tolist()
    )
