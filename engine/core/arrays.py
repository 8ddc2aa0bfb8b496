"""Array types, and the few array idioms that every stage uses."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import shapely
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components

# numpy's stubs lose the element type in most arithmetic, so these names inform readers only.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]
Geometries = NDArray[Any]

EPSILON = 1e-9


def norm(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(dot(vectors, vectors))
    return lengths


def normalize_vectors(vectors: Floats) -> Floats:
    directions: Floats = vectors / (norm(vectors)[..., None] + EPSILON)
    return directions


def dot(a: Floats, b: Floats) -> Floats:
    products: Floats = a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]
    return products


def cross(a: Floats, b: Floats) -> Floats:
    products: Floats = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return products


def signed_angle(a: Floats, b: Floats) -> Floats:
    """Return the signed angle from `a` to `b`, in radians."""
    angles: Floats = np.arctan2(cross(a, b), dot(a, b))
    return angles


def degrees_between(a: Floats, b: Floats) -> Floats:
    angles: Floats = np.degrees(np.abs(signed_angle(a, b)))
    return angles


def project_onto_axes(axes: Floats, vectors: Floats) -> Floats:
    """Return `vectors` in the frames of the unit `axes`, as (parallel, perpendicular) components."""
    return np.stack([dot(axes, vectors), cross(axes, vectors)], axis=-1)


def as_complex(vectors: Floats) -> Floats:
    """Return (..., 2) vectors as (...) complex numbers, which are faster to index and rotate."""
    numbers: Floats = np.ascontiguousarray(vectors, dtype=float).view(complex)[..., 0]
    return numbers


def as_vectors(numbers: Floats) -> Floats:
    """Return (...) complex numbers as (..., 2) vectors: the inverse of `as_complex`."""
    vectors: Floats = np.ascontiguousarray(numbers).view(float).reshape(*numbers.shape, 2)
    return vectors


def measure_segment_offsets(points: Floats, starts: Floats, chords: Floats) -> Floats:
    """Return the vector to each point from the nearest point of its line segment. All are complex."""
    relative = points - starts
    fractions = (relative * chords.conj()).real / (chords.real**2 + chords.imag**2 + EPSILON)
    offsets: Floats = relative - np.minimum(np.maximum(fractions, 0), 1) * chords
    return offsets


def get_box_center(points: Floats) -> Floats:
    """Return the center of the bounding box of (n, 2) `points`."""
    center: Floats = (points.min(axis=0) + points.max(axis=0)) / 2
    return center


def rotation_matrix(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def simplify_path_indices(path: Floats, tolerance: float) -> Ints:
    """Return the indices of the points of `path` that Douglas-Peucker simplification keeps."""
    indexed_path = shapely.linestrings(np.column_stack([path, np.arange(len(path))]))
    simplified = shapely.simplify(indexed_path, tolerance, preserve_topology=False)
    indices: Ints = shapely.get_coordinates(simplified, include_z=True)[:, 2].astype(int)
    return indices


def label_components(count: int, pairs: Ints) -> Ints:
    """Return the connected-component label of each of `count` nodes, given (n, 2) edges."""
    sources, targets = pairs.reshape(-1, 2)[np.argsort(pairs.ravel()[::2])].T
    starts = np.searchsorted(sources, np.arange(count + 1))
    graph = csr_array(
        (np.ones(len(sources)), targets.astype(np.int32), starts.astype(np.int32)), (count, count)
    )
    labels: Ints = connected_components(graph, directed=False)[1]
    return labels


def find_unique_rows(table: Floats) -> tuple[Ints, Ints]:
    """Return the index of each distinct row's first occurrence, and each row's position among those.

    Integers must not be negative. Their rows are packed into one number if they fit, which is faster.
    """
    if table.dtype.kind == "i" and (bound := int(table.max(initial=0)) + 1) ** table.shape[1] < 2**63:
        keys = table @ bound ** np.arange(table.shape[1])[::-1]
    else:
        keys = np.ascontiguousarray(table).view(f"V{table.itemsize * table.shape[1]}").ravel()
    _, indices, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return indices, inverse


def pack_groups(groups: Ints, size: int) -> Ints:
    """Return each entry's batch index. A batch has consecutive whole `groups`, of about `size` entries."""
    counts = np.bincount(groups)
    batches: Ints = np.unique((counts.cumsum() - counts) // size, return_inverse=True)[1][groups]
    return batches


def group_by_key(keys: Ints, values: Ints) -> list[list[int]]:
    """Return `values` grouped by `keys`, in order of first occurrence."""
    groups = defaultdict(list)
    for key, value in zip(keys.tolist(), values.tolist(), strict=True):
        groups[key].append(value)
    return list(groups.values())


def flatten_sets(sets: Sequence[Collection[int]]) -> tuple[Ints, Ints]:
    """Return the set index of each entry, and the entries, sorted within each set."""
    owner = np.arange(len(sets)).repeat(np.fromiter(map(len, sets), int, len(sets)))
    return owner, np.fromiter(chain.from_iterable(map(sorted, sets)), int, len(owner))


def collect_geometries(geometry: Geometries, groups: Sequence[Collection[int]]) -> Geometries:
    if not groups:
        return geometry[:0]
    owner, indices = flatten_sets(groups)
    collections: Geometries = shapely.geometrycollections(geometry[indices], indices=owner)
    return collections


def measure_box_sides(geometries: Geometries) -> Floats:
    """Return the width and height of each geometry's bounding box."""
    bounds = shapely.bounds(geometries)
    sides: Floats = bounds[:, 2:] - bounds[:, :2]
    return sides


def split_batches(count: int, batch_size: int) -> list[slice]:
    """Return at least one slice, which together cover `count` rows. Batches bound temporary memory."""
    return [slice(start, start + batch_size) for start in range(0, max(count, 1), batch_size)]


def concatenate_ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Return every `range(start, start + count)` concatenated, and the range index of each entry."""
    owner = np.arange(len(counts)).repeat(counts)
    return np.arange(len(owner)) + (starts + counts - counts.cumsum()).repeat(counts), owner


def sum_by(owner: Ints, values: Floats, count: int) -> Floats:
    """Sum the rows of a table by owner."""
    sums = np.empty((count, values.shape[1]))
    for column, column_values in enumerate(values.T):
        sums[:, column] = np.bincount(owner, column_values, count)
    return sums


def max_by(owner: Ints, values: Floats, count: int, floor: float = 0.0) -> Floats:
    largest = np.full((count, *values.shape[1:]), floor, dtype=float)
    np.maximum.at(largest, owner, values)
    return largest


def min_by(owner: Ints, values: Floats, count: int, ceiling: float = np.inf) -> Floats:
    return -max_by(owner, -values, count, -ceiling)


def rank_within_groups(owner: Ints, scores: Floats) -> Ints:
    """Return each entry's rank among the entries of its owner, from 0 for the lowest score."""
    order, ranks = np.lexsort([scores, owner]), np.empty(len(owner), dtype=int)
    sorted_owner: Ints = owner[order]
    group_starts: Ints = np.searchsorted(sorted_owner, sorted_owner)
    ranks[order] = np.arange(len(owner)) - group_starts
    return ranks


def mask_top_k(owner: Ints, scores: Floats, count: int) -> Bools:
    """Return a mask of the `count` lowest-scored entries of each owner."""
    if np.bincount(owner).max(initial=0) <= count:
        return np.ones(len(owner), dtype=bool)
    best: Bools = rank_within_groups(owner, scores) < count
    return best
