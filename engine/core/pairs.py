"""Relational operations on arrays of integer pairs and keys."""

import numpy as np
from scipy.sparse import csr_array

from inklogic.core.arrays import Bools, Ints, concatenate_ranges

MAX_TABLE_SIZE = 1_000_000


class PairSet:
    """A set of (row, column) pairs within `shape`, with a vectorized membership test."""

    def __init__(self, rows: Ints, columns: Ints, shape: tuple[int, int]) -> None:
        self._width, size = shape[1], shape[0] * shape[1]
        keys = rows * self._width + columns
        if size <= MAX_TABLE_SIZE:  # a lookup is faster than a binary search
            self._entries = np.zeros(size, dtype=bool)
            self._entries[keys] = True
        else:
            self._entries = np.sort(np.append(keys, size))

    @classmethod
    def from_matrix(cls, matrix: csr_array) -> PairSet:
        """Return the (row, column) pairs of the stored entries of `matrix`."""
        return cls(np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr)), matrix.indices, matrix.shape)

    def contains(self, rows: Ints, columns: Ints) -> Bools:
        keys, entries = rows * self._width + columns, self._entries
        is_member: Bools = (
            entries[keys] if entries.dtype == bool else entries[entries.searchsorted(keys)] == keys
        )
        return is_member


def join_keys(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Return the indices `(i, j)` of every pair with `left[i] == right[j]`, in lexicographic order."""
    order = right.argsort(kind="stable")
    sorted_right = right[order]
    starts = sorted_right.searchsorted(left)
    positions, left_indices = concatenate_ranges(starts, sorted_right.searchsorted(left, "right") - starts)
    return left_indices, order[positions]
