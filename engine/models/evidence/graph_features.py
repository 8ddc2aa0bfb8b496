"""The graph network's input features. Most are in a piece's own frame; none uses timestamps."""

from itertools import pairwise

import numpy as np

from inklogic.core.arrays import EPSILON, Bools, Floats, Ints, as_complex, max_by, split_batches, sum_by
from inklogic.geometry.primitives.fitting import sample_spans
from inklogic.geometry.primitives.page import STEP, Page
from inklogic.models.evidence.graph_network import GraphBatch
from inklogic.models.evidence.ink_graph import PIECE_SAMPLE_COUNT, InkGraph, measure_segment_distances
from inklogic.models.evidence.surroundings import bin_surrounding_ink
from inklogic.models.stroke_measures import log_length

PIECE_FEATURE_COUNT, EDGE_FEATURE_COUNT = 190, 45
MIN_BARRIER_EXTENT = 0.55
RADII = (0.15, 0.35, 0.65, 1.1)
BATCH_SIZE = 2000  # pieces
MIDDLE = PIECE_SAMPLE_COUNT // 2


def _split_complex(vectors: Floats) -> Floats:
    """Return each complex column as two float32 columns."""
    return np.ascontiguousarray(vectors, dtype=np.complex64).view(np.float32).reshape(len(vectors), -1)


def _compute_point_features(page: Page) -> Floats:
    """Return per point: the turn, its magnitude and square, the swept area, and two heading harmonics."""
    points, steps = as_complex(page.points), as_complex(page.steps)
    corner = (points[page.offset_indices(2)] - points) * (points - points[page.offset_indices(-2)]).conj()
    turn = np.angle(corner + EPSILON**2) / 2
    swept = ((points - as_complex(page.centers)[page.stroke_of]).conj() * steps).imag / 2
    doubled = (steps / (np.abs(steps) + EPSILON)) ** 2
    return np.column_stack(
        [turn, np.abs(turn), turn**2, swept, _split_complex(np.column_stack([doubled, doubled**2]))]
    )


def _compute_shape_features(
    point_features: Floats, first: Ints, last: Ints, lengths: Floats, sides: Floats, samples: Floats
) -> Floats:
    """Return a row for each span from point `first` to point `last`: a piece or a whole stroke."""
    totals = np.add.reduceat(point_features, np.column_stack([first, last]).ravel())[::2]
    extents, chords = np.hypot(*sides.T) + STEP, np.abs(samples[:, -1] - samples[:, 0])
    columns: list[Floats] = [
        log_length(np.column_stack([lengths, extents, sides, chords])),
        chords / (lengths + STEP),
        chords / extents,
        np.log(lengths / extents + 0.3),
        np.tanh(totals[:, 0] / 6),
        np.log1p(np.abs(totals[:, :3])),
        np.tanh(3 * np.abs(totals[:, 3]) / extents**2),
        totals[:, 4:] / (last - first)[:, None],
        np.hypot(totals[:, 4::2], totals[:, 5::2]) / (last - first)[:, None],
    ]
    return np.column_stack(columns)


def _compute_context_features(graph: InkGraph, batch: slice, orientations: Floats) -> Floats:
    """Return the parallel, perpendicular and diagonal ink in each polar bin around each piece."""
    page, rotations, middles = graph.page, graph.axes[batch], graph.samples[batch, MIDDLE]
    centers, axes = (vectors.view(float).reshape(-1, 2) for vectors in (middles.copy(), rotations.conj()))
    bins = bin_surrounding_ink(page, centers, axes, RADII, 4)
    alignment = (orientations[bins.point] * (rotations**2)[bins.center]).real
    channels = np.array([alignment.clip(0), (-alignment).clip(0), 1 - alignment**2])
    return (
        np.log1p(sum_by(bins.cell, channels.T, bins.cell_count)).reshape(len(centers), -1).astype(np.float32)
    )


def _compute_piece_features(graph: InkGraph, is_ordered: bool) -> Floats:
    page, pieces, samples, (low, high) = graph.page, graph.pieces, graph.samples, graph.boxes
    stroke, axes, point_features = pieces.stroke, graph.axes[:, None], _compute_point_features(page)
    paths = as_complex(sample_spans(page.points, page.first, page.last, PIECE_SAMPLE_COUNT))
    outline = (samples - samples.mean(axis=1, keepdims=True)) / (graph.extents[:, None] + STEP)
    stroke_outline = (paths[stroke] - samples[:, MIDDLE, None]) * axes / (page.extents[stroke, None] + STEP)
    pen_jumps = page.order.pen_jumps.clip(max=3) if is_ordered else np.full((len(page), 2), 3)
    to_ends = np.column_stack([pieces.first - page.first[stroke], page.last[stroke] - pieces.last])
    orientations = np.exp(2j * np.angle(as_complex(page.steps)))
    contexts = [
        _compute_context_features(graph, batch, orientations)
        for batch in split_batches(len(pieces), BATCH_SIZE)
    ]
    columns: list[Floats] = [
        _compute_shape_features(
            point_features, pieces.first, pieces.last, pieces.lengths, high - low, samples
        ),
        _compute_shape_features(
            point_features, page.first, page.last, page.lengths, page.high - page.low, paths
        )[stroke],
        _split_complex(np.hstack([outline * axes, outline[:, ::2], stroke_outline, axes])),
        pieces.ends_stroke,
        log_length(to_ends * STEP),
        np.log(np.bincount(stroke))[stroke],
        log_length(pen_jumps)[stroke],
        np.full(len(pieces), is_ordered),
    ]
    return np.hstack(
        [block.reshape(len(pieces), -1) for block in (*columns, np.concatenate(contexts))], dtype=np.float32
    )


def build_graph_batch(graph: InkGraph, is_ordered: bool) -> GraphBatch:
    pieces, edges = graph.pieces, np.zeros((*graph.neighbors.shape, EDGE_FEATURE_COUNT), np.float32)
    for batch in split_batches(len(pieces), BATCH_SIZE):
        is_edge = np.zeros_like(graph.is_edge)
        is_edge[batch] = graph.is_edge[batch]
        edges[is_edge] = _compute_edge_features(graph, is_edge, is_ordered)
    lengths = pieces.lengths + EPSILON
    shares = (lengths / np.bincount(pieces.stroke, lengths)[pieces.stroke]).astype(np.float32)
    return GraphBatch(
        _compute_piece_features(graph, is_ordered),
        edges,
        graph.neighbors,
        graph.is_edge,
        pieces.stroke,
        shares,
    )


def _measure_barriers(graph: InkGraph, is_edge: Bools) -> Floats:
    """Return, shaped (piece, neighbor), the extent of the largest third piece between their midpoints."""
    middles, table = graph.samples[:, MIDDLE], graph.neighbors
    source, slot = np.nonzero(is_edge & (graph.extents[table] > MIN_BARRIER_EXTENT))
    third = table[source, slot]
    directions = (middles[table[source]] - middles[source, None]).astype(np.complex64).conj()
    corners = (graph.samples[third, ::2] - middles[source, None]).astype(np.complex64).T
    is_between, lengths = np.zeros(directions.shape, dtype=bool), np.abs(directions)
    rotated = corners[..., None] * (directions / (lengths + EPSILON))  # each direction becomes the real axis
    for start, end in pairwise(rotated):
        rise = end.imag - start.imag
        crossing = (start.conj() * end).imag * np.sign(rise)  # times the rise
        is_between |= (start.imag * end.imag < 0) & (crossing > 0) & (crossing < lengths * np.abs(rise))
    return max_by(
        source, (is_between & (table[source] != third[:, None])) * graph.extents[third, None], len(table)
    )


def _compute_edge_features(graph: InkGraph, is_edge: Bools, is_ordered: bool) -> Floats:
    """Return a row for each edge in `is_edge`, in the order of `graph.neighbors`."""
    page, stroke, (source, slot) = graph.page, graph.pieces.stroke, np.nonzero(is_edge)
    target, middles = graph.neighbors[source, slot], graph.samples[:, MIDDLE]
    # Relative to each piece's midpoint, float32 suffices anywhere on the page.
    paths = np.ascontiguousarray((graph.samples[:, ::2] - middles[:, None]).T, dtype=np.complex64)
    offset = (middles[target] - middles[source]).astype(np.complex64)
    source_path, target_path = paths.take(source, axis=1), paths.take(target, axis=1) + offset
    axes, extents = graph.axes.astype(np.complex64), graph.extents.astype(np.float32) + np.float32(STEP)
    source_size, target_size, source_axis, target_axis = (
        extents[source],
        extents[target],
        axes[source],
        axes[target],
    )
    gaps = np.vstack(
        [
            measure_segment_distances(a[::2, None], b[:-1], b[1:] - b[:-1]).min(axis=1)
            for a, b in ((source_path, target_path), (target_path, source_path))
        ]
    )
    heading, centers = source_axis * target_axis.conj(), as_complex(page.centers)
    source_stroke, target_stroke = stroke[source], stroke[target]
    target_center = (centers[target_stroke] - middles[source]).astype(np.complex64) * source_axis
    vectors = [
        *((target_path[::2] * source_axis) / source_size),
        *((source_path[::2] - offset) * target_axis / target_size),
        target_center / page.extents[target_stroke].clip(0.1),
        1.5 * offset * source_axis,
        2 * offset,
        heading,
        heading**2,
    ]
    is_sibling, steps, order_distance = (
        source_stroke == target_stroke,
        target - source,
        (page.order.positions[target_stroke] - page.order.positions[source_stroke]) * is_ordered,
    )
    stroke_sizes = np.maximum(page.extents[source_stroke], page.extents[target_stroke]).clip(0.1)
    stroke_distances = np.abs(centers[target_stroke] - centers[source_stroke])
    min_gaps, min_sizes = gaps.min(axis=0), np.minimum(source_size, target_size)
    order_gaps = np.log1p(np.abs(order_distance).clip(max=20))
    columns: list[Floats] = [
        *(np.tanh(part) for vector in vectors for part in (vector.real, vector.imag)),
        *log_length(gaps),
        log_length(min_gaps),
        np.tanh(2 * min_gaps / min_sizes),
        *log_length(np.abs(source_path[::4, None] - target_path[::4]).reshape(4, len(source))),
        np.tanh(2 * np.log(source_size / target_size)),
        np.tanh(log_length(page.extents)[source_stroke] - log_length(page.extents)[target_stroke]),
        np.tanh(2 * stroke_distances / stroke_sizes),
        np.tanh(_measure_barriers(graph, is_edge)[source, slot]),
        is_sibling,
        *(is_sibling & (steps == shift) for shift in (-1, 1)),
        *(order_distance == shift for shift in (-1, 1)),
        np.abs(order_distance) == 2,
        np.where(is_sibling | is_ordered, order_gaps, 2),
    ]
    return np.array(columns, dtype=np.float32).T
