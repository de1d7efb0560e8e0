"""The nearest rows of a sparse matrix, found without holding all the distances."""

import numpy as np
from scipy import sparse

from gadcore.compiled import kernel

COMMON_FROM = 0.04  # a column that this share of the rows fill is quicker dense


def nearest_distance(
    rows: sparse.csr_array, among: sparse.csr_array, lengths: np.ndarray, excluded: np.ndarray
) -> np.ndarray:
    """From each row to the nearest one `among` others, but for its `excluded` one.

    `lengths` are the rows' squared lengths, which may count columns that `among` does not have.
    """
    columns = sparse.csr_array(among.T)
    is_common = np.diff(columns.indptr) >= max(COMMON_FROM * among.shape[0], 8)
    dense_row = np.where(is_common, np.cumsum(is_common) - 1, -1)
    others = among.power(2).sum(axis=1).astype(np.float32)
    nearest = _nearest(
        (rows.indptr, rows.indices, rows.data),
        (columns.indptr, columns.indices, columns.data),
        columns[is_common].toarray(),
        dense_row,
        others,
        excluded,
    )
    # The search's sums are too coarse to tie equal graphs.
    chosen = among[nearest].astype(np.float64)
    squared = lengths + chosen.power(2).sum(axis=1) - 2 * (chosen * rows).sum(axis=1)
    return np.sqrt(np.where(squared > 1e-6 * lengths, squared, 0))


@kernel
def _nearest(
    rows: tuple[np.ndarray, ...],
    columns: tuple[np.ndarray, ...],
    dense: np.ndarray,
    dense_row: np.ndarray,
    others: np.ndarray,
    excluded: np.ndarray,
) -> np.ndarray:
    (starts, column_of, values), (column_starts, row_of, column_values) = rows, columns
    nearest, gaps = np.empty(len(excluded), np.int64), np.empty_like(others)
    for row in range(len(excluded)):
        for other in range(len(gaps)):
            gaps[other] = others[other]
        for cell in range(starts[row], starts[row + 1]):
            column, twice = column_of[cell], np.float32(2) * values[cell]
            place = dense_row[column]
            if place >= 0:
                for other in range(len(gaps)):
                    gaps[other] -= twice * dense[place, other]
            else:
                for own in range(column_starts[column], column_starts[column + 1]):
                    gaps[row_of[own]] -= twice * column_values[own]
        if excluded[row] >= 0:
            gaps[excluded[row]] = np.inf
        best, least = 0, gaps[0]
        for other in range(len(gaps)):
            if gaps[other] < least:
                best, least = other, gaps[other]
        nearest[row] = best
    return nearest
