"""Adds isolated copies of symbols; otherwise the models learn that isolated ink is writing."""

from dataclasses import replace

import numpy as np

from inklogic.core.arrays import norm, rotation_matrix
from inklogic.core.sketch import LabeledSketch, Span
from inklogic.language.domain import Domain

MAX_ATTEMPTS = 6


def add_isolated_copies(
    example: LabeledSketch, domain: Domain, unit: float, rng: np.random.Generator
) -> LabeledSketch:
    """Return `example` with copies of nodes and stubs of their wires, at random stroke indices."""
    strokes, symbols = list(example.sketch.strokes), list(example.symbols)
    nodes = [symbol for symbol in symbols if symbol.label in domain.symbol_labels.difference(domain.links)]
    wires = [symbol for symbol in symbols if domain.wiring and symbol.label == domain.wiring.label]
    order_keys = list(range(len(strokes)))
    for attempt in range(MAX_ATTEMPTS if nodes else 0):
        node, points = nodes[rng.integers(len(nodes))], np.concatenate([stroke[:, :2] for stroke in strokes])
        node_points = np.concatenate(
            [strokes[stroke_index][first : last + 1, :2] for stroke_index, first, last in node.ink]
        )
        center, radius = node_points.mean(axis=0), norm(node_points - node_points.mean(axis=0)).max()
        stub_radius = radius + unit * rng.uniform(0.4, 1.8)
        position = rng.uniform(points.min(axis=0) - 4 * unit, points.max(axis=0) + 4 * unit)
        if norm(points - position).min() < stub_radius + unit / 2:
            continue
        spans = [(span, node) for span in node.ink]
        for wire, (stroke_index, first, last) in ((symbol, span) for symbol in wires for span in symbol.ink):
            distances = norm(strokes[stroke_index][first : last + 1, :2] - center)
            for end in (0, -1):
                if norm(node_points - strokes[stroke_index][(first, last)[end], :2]).min() < unit / 3:
                    count = int(np.argmax(np.r_[distances[:: end or 1] > stub_radius, True]))
                    stub = (
                        Span(stroke_index, last - count + 1, last)
                        if end
                        else Span(stroke_index, first, first + count - 1)
                    )
                    spans += [(stub, wire)] * (count > 1)
                    break
        matrix = rotation_matrix(
            rng.uniform(0, 2 * np.pi) * (domain.is_rotation_invariant and rng.random() < 0.5)
        )
        inks: dict[str, list[Span]] = {}
        previous, order_key = (
            None,
            len(order_keys) if rng.random() < 0.5 else int(rng.integers(len(example.sketch.strokes))),
        )
        for span, owner in sorted(spans, key=lambda entry: entry[0]):
            path = (strokes[span.stroke][span.first : span.last + 1, :2] - center) @ matrix + position
            if previous and previous.stroke == span.stroke and span.first - previous.last <= 1:
                strokes[-1] = np.vstack([strokes[-1], path])
            else:
                strokes.append(path)
                order_keys.append(order_key)
            inks.setdefault(owner.id, []).append(
                Span(len(strokes) - 1, len(strokes[-1]) - len(path), len(strokes[-1]) - 1)
            )
            previous = span
        symbols += [
            replace(symbol, id=f"{symbol.id} again {attempt}", ink=tuple(inks[symbol.id]), owner=None)
            for symbol in (node, *wires)
            if symbol.id in inks
        ]
    return example.replace_ink(strokes, symbols).reorder_strokes(
        np.argsort(order_keys, kind="stable").tolist()
    )
